//! A fight with its history: open questions, undo and redo.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Answer, Audience, Battle, Checked, Checkpoint, Command, Customs, Event, Forecast, Halt, Question, Refusal,
    Scenario, Stored, Tweak, question::Dealer, refuse,
};

const ANSWER_FIRST: &str = "A question is waiting for its answer.";

fn damaged(cause: String) -> Refusal {
    Refusal(format!("That part of the saved game is damaged: {cause}").into())
}

/// A finished command and the state that it left.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    pub command: Command,
    pub answers: Vec<Answer>,
    pub events: Vec<Event>,
    /// A person decided something, so undo stops here.
    pub decided: bool,
    pub state: Stored,
}

/// A command that is waiting on a question. With the state before it, this is all there is to save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pending {
    command: Command,
    answers: Vec<Answer>,
    decided: bool,
    /// For each ruling slipped in before it since its last answer, the answers that it had until then.
    /// Undo takes those rulings back first.
    rulings: Vec<Vec<Answer>>,
    /// The command that this ruling went in ahead of, which goes on when it is over.
    interrupted: Option<Box<Pending>>,
    /// How many of its events have been given out.
    #[serde(skip)]
    shown: usize,
}

impl Pending {
    fn new(command: Command, answers: Vec<Answer>) -> Self {
        let decided = command != Command::Advance;
        Self { command, answers, decided, rulings: Vec::new(), interrupted: None, shown: 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    pub start: Stored,
    pub steps: Vec<Arc<Step>>,
    /// How many steps stand. Any after them can be redone.
    pub done: usize,
    /// The value of `done` after each undo that took back dice.
    pub rewinds: Vec<usize>,
}

impl History {
    fn state(&self) -> &Stored {
        self.state_after(self.done)
    }

    fn state_after(&self, steps: usize) -> &Stored {
        self.steps[..steps.min(self.done)].last().map_or(&self.start, |step| &step.state)
    }
}

struct Open {
    pending: Pending,
    checkpoint: Checkpoint,
    question: Question,
    events: Vec<Event>,
}

pub(crate) struct Game {
    battle: Battle,
    history: History,
    open: Option<Open>,
    /// A copy of the fight with only what the party knows, while there is fog.
    known: Option<Battle>,
}

impl Game {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        let battle = Battle::new(scenario, seed);
        let start = battle.registry.store(&battle.world);
        Self { battle, history: History { start, ..History::default() }, open: None, known: None }
    }

    /// Takes up a stored fight. No finished command is run again. The flag is false if `pending`
    /// no longer fitted the rules and was dropped.
    pub fn resume(
        scenario: Arc<Scenario>,
        seed: u64,
        history: History,
        pending: Option<(Pending, Customs)>,
    ) -> Result<(Self, bool), String> {
        if history.done > history.steps.len() {
            return Err("some of its steps are missing".into());
        }
        let mut game = Self { battle: Battle::new(scenario, seed), history, open: None, known: None };
        game.load(&Stored::new())?;
        let fitted = pending.is_none_or(|(pending, customs)| {
            game.battle.world.resource_mut::<Dealer>().customs = customs;
            game.attempt(pending, game.battle.checkpoint()).is_ok()
        });
        Ok((game, fitted))
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The fight as far as an audience may know it.
    pub fn known_to(&self, audience: Audience) -> &Battle {
        self.known.as_ref().filter(|_| audience == Audience::Players).unwrap_or(&self.battle)
    }

    pub fn question_for(&self, audience: Audience) -> Option<Question> {
        let question = self.question()?;
        if audience == Audience::Players { self.battle.veil_question(question) } else { Some(question.clone()) }
    }

    pub fn customs(&self) -> &Customs {
        &self.battle.world.resource::<Dealer>().customs
    }

    /// Gives what happens if an open question no longer needs asking.
    pub fn set_customs(&mut self, customs: Customs) -> Result<Vec<Event>, Refusal> {
        self.battle.world.resource_mut::<Dealer>().customs = customs;
        self.open.take().map_or(Ok(Vec::new()), |open| {
            self.battle.restore(&open.checkpoint);
            self.attempt_anew(open.pending)
        })
    }

    /// The command after so many steps, finished or open, with its answers and events.
    pub(super) fn step(&self, before: usize) -> Option<(&Command, &[Answer], &[Event])> {
        match self.history.steps[..self.history.done].get(before) {
            Some(step) => Some((&step.command, &step.answers, &step.events)),
            None => self.open.as_ref().map(|open| (&open.pending.command, &*open.pending.answers, &*open.events)),
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn pending(&self) -> Option<&Pending> {
        self.open.as_ref().map(|open| &open.pending)
    }

    pub fn question(&self) -> Option<&Question> {
        self.open.as_ref().map(|open| &open.question)
    }

    /// Whether the next thing to send is [`Command::Advance`].
    pub fn can_advance(&self) -> bool {
        self.open.is_none() && self.battle.outcome().is_none() && self.battle.turn().is_none()
    }

    /// What has happened since step `from`, by step, ending with any command still open.
    pub fn events_from(&self, from: usize) -> impl Iterator<Item = &[Event]> {
        let finished = self.history.steps[..self.history.done].iter().skip(from).map(|step| step.events.as_slice());
        finished.chain(self.open.as_ref().map(|open| open.events.as_slice()))
    }

    /// Resolves a command as far as it will go, and returns what happened. A refusal changes nothing.
    pub fn send(&mut self, command: Command) -> Result<Vec<Event>, Refusal> {
        let is_amending = self.pending().is_some_and(|pending| matches!(pending.command, Command::Amend { .. }));
        if self.open.is_some() && (is_amending || !matches!(command, Command::Rule(_))) {
            return refuse(ANSWER_FIRST);
        }
        let command = Pending::new(command, Vec::new());
        let Some(Open { pending, checkpoint, .. }) = self.open.take() else {
            return self.attempt(command, self.battle.checkpoint());
        };
        self.battle.restore(&checkpoint);
        self.attempt(Pending { interrupted: Some(Box::new(pending)), ..command }, checkpoint)
    }

    /// Changes a check, and plays its command again as a new step. Whatever followed it is set aside.
    pub fn amend(&mut self, checked: &Checked, tweak: Tweak) -> Result<Vec<Event>, Refusal> {
        let Some((command, answers, _)) = self.step(checked.step) else { return refuse("That roll is gone.") };
        let pending = Pending::new(command.amended(checked.step, tweak), answers.to_vec());
        self.withdraw();
        self.attempt_anew(pending)
    }

    /// Drops the open command, such as a proposal that the game master will not have.
    pub fn withdraw(&mut self) {
        if let Some(open) = self.open.take() {
            self.battle.restore(&open.checkpoint);
            self.refresh_known();
        }
    }

    fn attempt_anew(&mut self, pending: Pending) -> Result<Vec<Event>, Refusal> {
        self.battle.world.resource_mut::<Dealer>().is_lenient = true;
        self.attempt(pending, self.battle.checkpoint())
    }

    fn refresh_known(&mut self) {
        if !self.battle.copy_known(&mut self.known) {
            self.known = None;
        }
    }

    /// Answers a roll with what was thrown: a face, or if `is_total`, the sum of all its dice.
    pub fn call_out(&mut self, called: &str, is_total: bool) -> Result<Vec<Event>, Refusal> {
        let Some(throw) = self.question().and_then(Question::throw) else { return refuse("No dice are wanted.") };
        let faces = match is_total {
            true => called
                .trim()
                .parse()
                .map_err(|_| "A total is a whole number.".into())
                .and_then(|total| throw.faces_for(total)),
            false => throw.face(called).map(|face| vec![face]),
        };
        let answered = faces.or_else(refuse)?.into_iter().map(|face| self.answer(face));
        Ok(answered.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Answers the open question, and returns only what is new.
    pub fn answer(&mut self, reply: usize) -> Result<Vec<Event>, Refusal> {
        let answer = self.battle.world.resource::<Dealer>().reply(reply);
        let Some((answer, mut open)) = answer.and_then(|answer| Some((answer, self.open.take()?))) else {
            return refuse("That is not an answer to any open question.");
        };
        open.pending.answers.push(answer);
        open.pending.rulings.clear();
        open.pending.decided |= open.question.stops || reply != 0;
        self.battle.restore(&open.checkpoint);
        self.attempt(open.pending, open.checkpoint)
    }

    fn attempt(&mut self, pending: Pending, checkpoint: Checkpoint) -> Result<Vec<Event>, Refusal> {
        let Pending { command, answers, decided, rulings, interrupted, shown } = pending;
        if let Command::Amend { from, .. } = command {
            self.battle.restore(&self.battle.registry.unpack(self.history.state_after(from)).map_err(damaged)?);
        }
        self.battle.world.resource_mut::<Dealer>().is_interrupted = interrupted.as_ref().is_some_and(|it| it.decided);
        let (flow, answers, events) = self.battle.run(&command, answers);
        self.battle.world.resource_mut::<Dealer>().is_interrupted = false;
        let new = events.get(shown..).unwrap_or_default().to_vec();
        let result = match flow {
            Ok(()) => {
                let state = self.battle.registry.store_since(&self.battle.world, &checkpoint, self.history.state());
                self.history.steps.truncate(self.history.done);
                self.history.steps.push(Arc::new(Step { command, answers, events, decided, state }));
                self.history.done += 1;
                Ok(new)
            }
            // The world stays as it is at the question, so that sheets are current.
            Err(Halt::Ask(question)) => {
                let pending = Pending { command, answers, decided, rulings, interrupted, shown: events.len() };
                self.open = Some(Open { pending, checkpoint, question: *question, events });
                self.refresh_known();
                return Ok(new);
            }
            Err(halt) => {
                self.battle.restore(&checkpoint);
                match halt {
                    Halt::Refused(refusal) => Err(refusal),
                    _ => refuse("The recorded answers no longer fit the rules."),
                }
            }
        };
        let Some(mut pending) = interrupted else {
            self.refresh_known();
            return result;
        };
        // It runs again on those of its answers that still fit.
        pending.rulings.extend(result.is_ok().then(|| pending.answers.clone()));
        let after = self.attempt_anew(*pending).unwrap_or_default();
        result.map(|events| [events, after].concat())
    }

    pub fn forecast(&mut self, command: &Command, audience: Audience) -> Forecast {
        match self.open {
            Some(_) => Forecast { refusal: Some(Refusal(ANSWER_FIRST.into())), ..Forecast::default() },
            None => self
                .known
                .as_mut()
                .filter(|_| audience == Audience::Players)
                .unwrap_or(&mut self.battle)
                .forecast(command),
        }
    }

    /// How many steps would stand after going back to just before a person's last decision.
    fn undo_point(&self) -> Option<usize> {
        if self.pending().is_some_and(|pending| pending.decided && pending.rulings.is_empty()) {
            return Some(self.history.done);
        }
        self.history.steps[..self.history.done].iter().rposition(|step| step.decided)
    }

    /// What has been done so far was setting up, which undo is not to take back.
    pub fn forget_decisions(&mut self) {
        self.history.steps.iter_mut().for_each(|step| *step = Arc::new(Step { decided: false, ..Step::clone(step) }));
    }

    pub fn can_undo(&self) -> bool {
        self.undo_point().is_some()
    }

    /// Whether undoing would take back dice, which makes it a rewind.
    pub fn undo_is_rewind(&self) -> bool {
        !self.has_fresh_ruling() && self.undo_point().is_some_and(|point| self.has_rolled_since(point))
    }

    fn has_fresh_ruling(&self) -> bool {
        self.pending().is_some_and(|pending| !pending.rulings.is_empty())
    }

    fn has_rolled_since(&self, point: usize) -> bool {
        self.events_from(point).flatten().any(Event::is_roll)
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        let last_is_open = self.open.as_mut().filter(|open| open.pending.rulings.is_empty());
        if let Some(pending) = last_is_open.and_then(|open| open.pending.interrupted.take()) {
            self.withdraw();
            return self.attempt_anew(*pending).map(drop);
        }
        let Some(point) = self.undo_point() else { return refuse("There is nothing to undo.") };
        match self.pending().filter(|_| self.has_fresh_ruling()).cloned() {
            Some(mut pending) => {
                self.go_to(point)?;
                pending.answers = pending.rulings.pop().unwrap_or_default();
                // If it no longer runs, the fight simply stands before it.
                let _ = self.attempt_anew(pending);
                Ok(())
            }
            None => self.rewind(point),
        }
    }

    /// Goes back, or forward again, to where so many steps stand.
    pub fn rewind(&mut self, point: usize) -> Result<(), Refusal> {
        let (point, takes_back_dice) = (point.min(self.history.steps.len()), self.has_rolled_since(point));
        let is_rewind = takes_back_dice && point <= self.history.done;
        self.go_to(point)?;
        self.history.rewinds.iter_mut().for_each(|earlier| *earlier = point.min(*earlier));
        self.history.rewinds.extend(is_rewind.then_some(point));
        Ok(())
    }

    pub fn can_redo(&self) -> bool {
        self.history.done < self.history.steps.len()
    }

    /// Puts back one decision and all that followed from it.
    pub fn redo(&mut self) -> Result<(), Refusal> {
        if !self.can_redo() {
            return refuse("There is nothing to redo.");
        }
        let following = self.history.steps[self.history.done + 1..].iter().take_while(|step| !step.decided).count();
        self.go_to(self.history.done + 1 + following)
    }

    fn go_to(&mut self, done: usize) -> Result<(), Refusal> {
        // Part-way through a command, the world is in no stored state.
        let now = if self.open.is_some() { Stored::new() } else { self.history.state().clone() };
        let before = std::mem::replace(&mut self.history.done, done);
        self.load(&now).map_err(|cause| {
            self.history.done = before;
            damaged(cause)
        })
    }

    fn load(&mut self, now: &Stored) -> Result<(), String> {
        self.battle.registry.load_since(&mut self.battle.world, now, self.history.state())?;
        self.open = None;
        self.refresh_known();
        Ok(())
    }

    /// The world as it is this moment, even part-way through a command.
    #[cfg(test)]
    pub fn present_state(&self) -> Stored {
        self.battle.registry.store(&self.battle.world)
    }
}
