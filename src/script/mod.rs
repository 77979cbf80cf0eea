//! Scripted fights: a set-up, commands, dice and expectations.

mod expect;
mod file;

use std::{collections::VecDeque, sync::Arc};

use crate::{
    battle::{Aim, Command, Deed, Event, Figure, Game, Id, Library, Side, Table},
    files::{Name, Problem, Source, suggestion},
};
use file::{Step, Target};

pub(crate) use file::Script;

/// A script that goes this long without reaching what it waits for never will.
const MOST_COMMANDS: usize = 2000;

impl Script {
    pub fn read(source: &Source) -> Result<Self, Problem> {
        Self::read_with(source, Library::shipped())
    }

    /// Plays every run, each from the same start, and gives all that happened.
    pub fn run(&self) -> Result<Vec<Event>, Problem> {
        let mut events = Vec::new();
        let runs =
            self.scenarios.iter().flat_map(|scenario| self.runs.iter().enumerate().map(move |run| (scenario, run)));
        for (scenario, (index, run)) in runs {
            let place = scenario.source.root().field("runs").item(index);
            let mut player = Player {
                game: Game::new(Arc::clone(scenario), 0),
                dice: VecDeque::new(),
                replies: VecDeque::new(),
                events,
                heard: 0,
            };
            player.heard = player.events.len();
            for (index, step) in run.iter().enumerate() {
                let grid = Some(scenario.map.grid).filter(|_| self.scenarios.len() > 1);
                let on = grid.map_or_else(String::new, |grid| format!("on {grid:?}: "));
                place.item(index).blame(player.take(step).map_err(|cause| on + &cause))?;
            }
            place.item(run.len().saturating_sub(1)).blame(player.all_used())?;
            events = player.events;
        }
        Ok(events)
    }
}

struct Player {
    game: Game,
    dice: VecDeque<Name>,
    replies: VecDeque<String>,
    events: Vec<Event>,
    /// Where the events of the latest step begin.
    heard: usize,
}

impl Player {
    fn figure(&self, name: Name) -> Result<Id, String> {
        let figures = || self.game.battle().world().all::<Figure>();
        let unknown = || {
            format!(
                "there is no figure named \"{name}\"{}",
                suggestion(name.as_str(), figures().map(|(_, figure)| figure.name.as_str()))
            )
        };
        figures().find(|(_, figure)| figure.name == name).map(|(id, _)| id).ok_or_else(unknown)
    }

    fn command(&self, name: Name, deed: &Deed, target: &Target) -> Result<Command, String> {
        let aim = match target {
            Target::Nothing => Aim::Nothing,
            Target::At(name) => Aim::Figure(self.figure(*name)?),
            Target::On(q, r) => Aim::Cell((*q, *r).into()),
            Target::Via(poses) => Aim::Route(poses.clone()),
        };
        Ok(Command::Do { figure: self.figure(name)?, deed: deed.clone(), aim })
    }

    fn all_used(&self) -> Result<(), String> {
        match (self.dice.front(), self.replies.front()) {
            (Some(die), _) => Err(format!("the die \"{die}\" was given but never rolled")),
            (_, Some(reply)) => Err(format!("the reply \"{reply}\" was given but never asked for")),
            _ => Ok(()),
        }
    }

    fn take(&mut self, step: &Step) -> Result<(), String> {
        if !matches!(step, Step::Expect(_)) {
            self.heard = self.events.len();
        }
        match step {
            Step::Dice(faces) => {
                self.all_used()?;
                self.dice.extend(faces.split(',').map(Name::new));
            }
            Step::Reply(reply) => self.replies.push_back(reply.clone()),
            Step::Do(name, deed, target) => {
                self.settle()?;
                self.send(self.command(*name, deed, target)?)?;
            }
            Step::Auto(name) => {
                self.settle()?;
                self.send(Command::Delegate { figure: self.figure(*name)? })?;
            }
            Step::Pass => {
                self.settle()?;
                self.send(Command::Pass)?;
            }
            &Step::Order(side, offer, order) => self.send(Command::Order { side: Side(side), offer, order })?,
            Step::Until(round, phase, name) => self.until(*round, *phase, Some(*name))?,
            Step::Reach(round, phase) => self.until(*round, *phase, None)?,
            Step::Refused(name, deed, target, reason) => {
                self.settle()?;
                match self.game.send(self.command(*name, deed, target)?) {
                    Err(refusal) if refusal.0.to_lowercase().contains(&reason.to_lowercase()) => {}
                    Err(refusal) => {
                        return Err(format!("expected a refusal saying \"{reason}\", but it said \"{refusal}\""));
                    }
                    Ok(_) => return Err("expected a refusal, but it was allowed".into()),
                }
            }
            Step::Expect(expectations) => expectations.iter().try_for_each(|expectation| self.check(expectation))?,
        }
        Ok(())
    }

    /// Lets the fight run until someone must decide.
    fn settle(&mut self) -> Result<(), String> {
        for _ in 0..MOST_COMMANDS {
            if !self.game.can_advance() {
                return Ok(());
            }
            self.send(Command::Advance)?;
        }
        Err("the fight goes on and on without anyone to decide anything".into())
    }

    /// Passes for everyone up to a phase, or to a figure's decision in it.
    fn until(&mut self, round: u32, phase: Name, name: Option<Name>) -> Result<(), String> {
        for _ in 0..MOST_COMMANDS {
            let battle = self.game.battle();
            let is_up = |name| {
                battle
                    .turn()
                    .is_some_and(|turn| turn.figures.iter().any(|&id| Name::new(battle.world().name(id)) == name))
            };
            if battle.round() == round && Name::new(battle.phase()) == phase && name.is_none_or(is_up) {
                return Ok(());
            }
            if battle.round() > round || battle.outcome().is_some() {
                break;
            }
            self.send(if self.game.can_advance() { Command::Advance } else { Command::Pass })?;
        }
        Err(format!(
            "round {round} never reached {phase}{}",
            name.map_or_else(String::new, |name| format!(" with {name} to decide"))
        ))
    }

    /// Sends a command and answers what it asks: dice in order, and a reply where one fits.
    fn send(&mut self, command: Command) -> Result<(), String> {
        let refused = |refusal| format!("refused: {refusal}");
        self.events.extend(self.game.send(command).map_err(refused)?);
        while let Some(question) = self.game.question() {
            let mut labels = question.prompt.replies.iter().map(|reply| match reply.cell {
                Some(cell) => format!("{} {:?}", reply.label.to_lowercase(), <(i32, i32)>::from(cell)),
                None => reply.label.to_lowercase(),
            });
            let reply = if question.throw().is_some() {
                let face =
                    self.dice.pop_front().ok_or_else(|| format!("no die is left for \"{}\"", question.prompt.text))?;
                labels
                    .position(|label| Name::new(&label) == face)
                    .ok_or_else(|| format!("\"{face}\" is no answer to \"{}\"", question.prompt.text))?
            } else {
                let given = self
                    .replies
                    .front()
                    .and_then(|reply| labels.position(|label| label.contains(&reply.to_lowercase())));
                given.inspect(|_| drop(self.replies.pop_front())).unwrap_or(0)
            };
            self.events.extend(self.game.answer(reply).map_err(refused)?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
