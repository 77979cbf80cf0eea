//! A party on its way through a campaign. Each scene is a camp of its own, made from the members' files.

use std::{collections::VecDeque, sync::Arc};

use super::{Campaign, Party, Scene, Switches, Way, party::Fighting};
use crate::{
    battle::{
        Aim, Audience, Battle, Command, Deed, Event, Forecast, Game, Glimpse, Id, Joining, Keepsake, Refusal, Scenario,
        Side, Table, Tone, Verdict, member_file, refuse,
    },
    files::{Name, Problem, Source},
};

const JOURNAL_LINES: usize = 300;

enum Chore {
    Do(Id, Deed),
    /// Goes the way that was chosen, now that any test has been rolled.
    Follow(usize),
    /// What the story has done is not for undoing.
    Settle,
}

pub(crate) struct Journey {
    pub campaign: Arc<Campaign>,
    party: Party,
    game: Game,
    chores: VecDeque<Chore>,
    news: Vec<Event>,
}

fn trouble(problem: Problem) -> Refusal {
    Refusal(problem.to_string().into())
}

fn pitch(campaign: &Campaign, party: &Party) -> Result<Game, Problem> {
    let scene = campaign.scenes.find(party.scene).map_err(|cause| Problem::new(campaign.name, cause))?;
    Ok(Game::new(campaign.camp(&party.members, &party.switches, &scene.camp)?.into(), party.seed))
}

impl Journey {
    pub fn begin(campaign: Arc<Campaign>, members: &[Source], switches: Switches, seed: u64) -> Result<Self, Problem> {
        let muster = campaign.muster(members)?;
        let enlist = |member: &Source| {
            let text = campaign.camping.recruit(muster.world(), member, Joining::AtTheStart)?;
            Ok(Source::new(&member.name, &text))
        };
        let members = members.iter().map(enlist).collect::<Result<_, Problem>>()?;
        let (scene, marks, journal) = (campaign.first, Vec::new(), Vec::new());
        let party = Party { scene, seed, marks, switches, has_glimpse: false, fight: None, members, journal };
        let mut journey = Self::resume(campaign, party)?;
        journey.enter(scene).and_then(|()| journey.pump()).map_err(|why| Problem::new(journey.campaign.name, why))?;
        Ok(journey)
    }

    pub fn resume(campaign: Arc<Campaign>, party: Party) -> Result<Self, Problem> {
        let news = party.journal.iter().map(|line| Event::Said { tone: Tone::Quiet, text: line.clone() }).collect();
        Ok(Self { game: pitch(&campaign, &party)?, campaign, party, chores: VecDeque::new(), news })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn party(&self) -> &Party {
        &self.party
    }

    /// The party's file, unless something is half done.
    pub fn to_text(&self) -> Option<String> {
        self.game.question().is_none().then(|| self.party.to_text(&self.campaign))
    }

    /// What has happened since this was last asked.
    pub fn take_news(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.news)
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.campaign.scenes.get(self.party.scene)
    }

    /// Those that the party's marks leave open, each with its place among the scene's.
    pub fn ways(&self) -> impl Iterator<Item = (usize, &Way)> {
        let has = |mark: &Name| self.party.marks.contains(mark);
        let all = self.scene().into_iter().flat_map(|scene| scene.ways.iter().enumerate());
        all.filter(move |(_, way)| way.entry.needs.iter().all(has) && !way.entry.unless.iter().any(has))
    }

    fn way(&self, index: usize) -> Result<&Way, Refusal> {
        self.ways().find(|(it, _)| *it == index).map_or_else(|| refuse("That way is not open."), |(_, way)| Ok(way))
    }

    pub fn members(&self) -> impl Iterator<Item = Id> + use<> {
        (1..=self.party.members.len() as u32).map(Id)
    }

    fn keepsake(&self, id: Id) -> Option<Keepsake> {
        self.campaign.rules.keepsake(self.game.battle().world(), id)
    }

    pub fn is_dead(&self, id: Id) -> bool {
        self.keepsake(id).is_none_or(|keepsake| keepsake.is_dead)
    }

    pub fn forecast(&mut self, command: &Command) -> Forecast {
        self.game.forecast(command, Audience::Master)
    }

    /// What would come of a way's test, if this member took it.
    pub fn chances(&mut self, index: usize, figure: Id) -> Forecast {
        match self.way(index).map(|way| way.test.as_ref().map(|test| test.deed.clone())) {
            _ if self.members().all(|id| self.is_dead(id)) => Forecast {
                refusal: Some(Refusal("Nobody is left. A new hero must join first.".into())),
                ..Forecast::default()
            },
            Ok(Some(deed)) => self.forecast(&Command::Do { figure, deed, aim: Aim::Nothing }),
            way => Forecast { refusal: way.err(), ..Forecast::default() },
        }
    }

    pub fn choose(&mut self, index: usize, figure: Id) -> Result<(), Refusal> {
        self.check_idle()?;
        self.chances(index, figure).refusal.map_or(Ok(()), Err)?;
        let way = self.way(index)?;
        let (text, test) =
            (format!("› {}", way.entry.say), way.test.as_ref().map(|test| Chore::Do(figure, test.deed.clone())));
        self.hear(vec![Event::Said { tone: Tone::Ruling, text }]);
        self.chores.push_back(Chore::Do(figure, self.campaign.camping.departure()));
        self.chores.extend(test.into_iter().chain([Chore::Follow(index)]));
        self.pump()
    }

    fn check_idle(&self) -> Result<(), Refusal> {
        match (self.game.question(), &self.party.fight) {
            (Some(_), _) => refuse("A question is waiting for its answer."),
            (_, Some(_)) => refuse("There is a fight to finish first."),
            _ => Ok(()),
        }
    }

    pub fn send(&mut self, command: Command) -> Result<(), Refusal> {
        self.check_idle()?;
        let events = self.game.send(command)?;
        self.hear(events);
        self.pump()
    }

    pub fn answer(&mut self, reply: usize) -> Result<(), Refusal> {
        let events = self.game.answer(reply)?;
        self.hear(events);
        self.pump()
    }

    /// Only what a member did for itself, and never past a roll.
    pub fn can_undo(&self) -> bool {
        self.check_idle().is_ok() && self.game.can_undo() && !self.game.undo_is_rewind()
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        if !self.can_undo() {
            return refuse("There is nothing to undo.");
        }
        self.game.undo()?;
        self.hear(vec![Event::Said { tone: Tone::Quiet, text: "That is undone.".into() }]);
        self.pump()
    }

    fn hear(&mut self, events: Vec<Event>) {
        let said = |event: &Event| if let Event::Said { text, .. } = event { Some(text.clone()) } else { None };
        self.party.journal.extend(events.iter().filter_map(said));
        self.party.journal.drain(..self.party.journal.len().saturating_sub(JOURNAL_LINES));
        self.news.extend(events);
    }

    /// Does what is queued, up to the first question.
    fn pump(&mut self) -> Result<(), Refusal> {
        while self.game.question().is_none() {
            let done = match self.chores.pop_front() {
                Some(Chore::Do(figure, deed)) => {
                    self.game.send(Command::Do { figure, deed, aim: Aim::Nothing }).map(|it| self.hear(it))
                }
                Some(Chore::Follow(index)) => self.follow(index),
                Some(Chore::Settle) => {
                    self.game.forget_decisions();
                    Ok(())
                }
                None => {
                    self.take_stock();
                    break;
                }
            };
            if done.is_err() {
                self.chores.clear();
                self.take_stock();
                return done;
            }
        }
        Ok(())
    }

    fn take_stock(&mut self) {
        take_keepsakes(&mut self.party, self.game.battle());
        self.party.has_glimpse |= self.game.battle().world().has::<Glimpse>(Id::TABLE);
        self.party.seed = self.party.seed.wrapping_add(1);
    }

    fn follow(&mut self, index: usize) -> Result<(), Refusal> {
        self.take_stock();
        self.game.forget_decisions();
        if self.way(index)?.fight.is_none() {
            return self.go(index, self.game.battle().world().of::<Verdict>(Id::TABLE).is_none_or(|verdict| verdict.0));
        }
        let has_fighters = self.members().any(|id| !self.is_dead(id));
        self.party.fight = has_fighters.then_some(Fighting { choice: index, save: None });
        Ok(())
    }

    fn go(&mut self, index: usize, has_succeeded: bool) -> Result<(), Refusal> {
        let entry = self.way(index)?.entry.clone();
        let new = entry.marks.iter().filter(|mark| has_succeeded && !self.party.marks.contains(mark));
        self.party.marks.extend(new.copied().collect::<Vec<_>>());
        self.enter(entry.otherwise.filter(|_| !has_succeeded).unwrap_or(entry.to))
    }

    fn enter(&mut self, name: Name) -> Result<(), Refusal> {
        let party = Party { scene: name, has_glimpse: false, fight: None, ..self.party.clone() };
        (self.game, self.party) = (pitch(&self.campaign, &party).map_err(trouble)?, party);
        let campaign = Arc::clone(&self.campaign);
        let Some(scene) = campaign.scenes.get(name) else { return Ok(()) };
        self.hear(vec![Event::Said { tone: Tone::Grave, text: scene.title.to_string() }]);
        let teller = self.members().find(|&id| !self.is_dead(id)).unwrap_or(Id(1));
        let deeds = scene.happens.iter().cloned().chain([campaign.camping.arrival()]);
        self.chores.extend(deeds.map(|deed| Chore::Do(teller, deed)).chain([Chore::Settle]));
        Ok(())
    }

    /// The fight that has been chosen, and its seed.
    pub fn fight(&self) -> Option<Result<(Scenario, u64), Problem>> {
        let fight = self.scene()?.ways.get(self.party.fight.as_ref()?.choice)?.fight.as_ref()?;
        let world = self.game.battle().world();
        let living = self.members().enumerate().filter(|&(_, id)| !self.is_dead(id));
        let living: Vec<_> = living.map(|(index, id)| (index, Name::new(world.name(id)))).collect();
        Some(
            fight
                .cast(&self.campaign, &self.party.members, &living, &self.party.switches)
                .map(|it| (it, self.party.seed)),
        )
    }

    pub fn note_save(&mut self, save: String) {
        self.party.fight.iter_mut().for_each(|fight| fight.save = Some(save.clone()));
    }

    /// Goes back to before the fight, as after one that is lost with nowhere else to go.
    pub fn retreat(&mut self) {
        self.party.fight = None;
        self.take_stock();
    }

    /// Goes on from a fight that is over.
    pub fn conclude(&mut self, battle: &Battle) -> Result<(), Refusal> {
        let Some(choice) = self.party.fight.as_ref().map(|fight| fight.choice) else {
            return refuse("There is no fight.");
        };
        let has_won = battle.outcome().is_some_and(|outcome| outcome.winner == Some(Side::PARTY));
        let goes_on = has_won || self.way(choice)?.entry.otherwise.is_some();
        let result = match (has_won, goes_on) {
            (true, _) => "won",
            (_, true) => "lost",
            _ => "lost, and you may try it again",
        };
        self.hear(vec![Event::Said { tone: Tone::Plain, text: format!("{} is {result}.", battle.scenario().name) }]);
        if !goes_on {
            self.retreat();
            return Ok(());
        }
        take_keepsakes(&mut self.party, battle);
        self.party.seed = self.party.seed.wrapping_add(1);
        self.go(choice, has_won)?;
        self.pump()
    }

    pub fn may_recruit(&self) -> Result<(), Refusal> {
        self.check_idle()?;
        self.campaign.camping.may_recruit(self.game.battle().world())
    }

    pub fn has_room(&self) -> bool {
        self.party.members.len() < self.campaign.ready_made.len()
    }

    pub fn recruit(&mut self, newcomer: &Source, joining: Joining) -> Result<(), Refusal> {
        self.may_recruit()?;
        let text = self.campaign.camping.recruit(self.game.battle().world(), newcomer, joining).map_err(trouble)?;
        let (mut party, member) = (self.party.clone(), Source::new(&newcomer.name, &text));
        let place = match joining {
            Joining::InPlaceOf(id) | Joining::Inheriting(id) => self.members().position(|member| member == id),
            Joining::AtTheStart | Joining::Beside(_) => None,
        };
        match place {
            Some(index) => party.members[index] = member,
            None if self.has_room() => party.members.push(member),
            None => return refuse("The party is full."),
        }
        let id = Id(place.map_or(party.members.len(), |index| index + 1) as u32);
        (self.game, self.party) = (pitch(&self.campaign, &party).map_err(trouble)?, party);
        let text = format!("{} joins the party.", self.game.battle().world().name(id));
        self.hear(vec![Event::Said { tone: Tone::Plain, text }]);
        self.pump()
    }
}

/// Each member becomes what it is in a fight or a camp.
fn take_keepsakes(party: &mut Party, battle: &Battle) {
    for keepsake in battle.world().figures().filter_map(|id| battle.rules().keepsake(battle.world(), id)) {
        let place = (0..party.members.len()).find(|&index| member_file(index) == keepsake.file.as_str());
        if let Some(member) = place.map(|index| &mut party.members[index]) {
            *member = Source::new(&member.name, &keepsake.text);
        }
    }
}
