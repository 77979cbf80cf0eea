//! A fight with its history: open questions, undo and redo.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Answer, Battle, Checkpoint, Command, Event, Forecast, Halt, Question, Refusal, Scenario, Stored, question::Dealer,
    refuse,
};

const ANSWER_FIRST: &str = "A question is waiting for its answer.";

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
        self.steps[..self.done].last().map_or(&self.start, |step| &step.state)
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
}

impl Game {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        let battle = Battle::new(scenario, seed);
        let start = battle.registry.store(&battle.world, &Stored::new());
        Self { battle, history: History { start, ..History::default() }, open: None }
    }

    /// Takes up a stored fight. No finished command is run again. The flag is false if `pending`
    /// no longer fitted the rules and was dropped.
    pub fn resume(
        scenario: Arc<Scenario>,
        seed: u64,
        history: History,
        pending: Option<Pending>,
    ) -> Result<(Self, bool), String> {
        if history.done > history.steps.len() {
            return Err("some of its steps are missing".into());
        }
        let mut game = Self { battle: Battle::new(scenario, seed), history, open: None };
        game.load()?;
        let fitted = pending.is_none_or(|pending| game.attempt(pending, game.battle.checkpoint(), 0).is_ok());
        Ok((game, fitted))
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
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
        if self.open.is_some() {
            return refuse(ANSWER_FIRST);
        }
        let decided = command != Command::Advance;
        self.attempt(Pending { command, answers: Vec::new(), decided }, self.battle.checkpoint(), 0)
    }

    /// Answers the open question, and returns only what is new.
    pub fn answer(&mut self, reply: usize) -> Result<Vec<Event>, Refusal> {
        let answer = self.battle.world.resource::<Dealer>().reply(reply);
        let Some((answer, mut open)) = answer.and_then(|answer| Some((answer, self.open.take()?))) else {
            return refuse("That is not an answer to any open question.");
        };
        open.pending.answers.push(answer);
        open.pending.decided |= open.question.stops || reply != 0;
        self.battle.restore(&open.checkpoint);
        self.attempt(open.pending, open.checkpoint, open.events.len())
    }

    fn attempt(&mut self, pending: Pending, checkpoint: Checkpoint, shown: usize) -> Result<Vec<Event>, Refusal> {
        let Pending { command, answers, decided } = pending;
        let (flow, answers, events) = self.battle.run(&command, answers);
        let new = events.get(shown..).unwrap_or_default().to_vec();
        match flow {
            Ok(()) => {
                let state = self.battle.registry.store(&self.battle.world, self.history.state());
                self.history.steps.truncate(self.history.done);
                self.history.steps.push(Arc::new(Step { command, answers, events, decided, state }));
                self.history.done += 1;
            }
            // The world stays as it is at the question, so that sheets are current.
            Err(Halt::Ask(question)) => {
                self.open = Some(Open {
                    pending: Pending { command, answers, decided },
                    checkpoint,
                    question: *question,
                    events,
                });
            }
            Err(halt) => {
                self.battle.restore(&checkpoint);
                return if let Halt::Refused(refusal) = halt {
                    Err(refusal)
                } else {
                    refuse("The recorded answers no longer fit the rules.")
                };
            }
        }
        Ok(new)
    }

    pub fn forecast(&mut self, command: &Command) -> Forecast {
        match self.open {
            Some(_) => Forecast { refusal: Some(Refusal(ANSWER_FIRST.into())), ..Forecast::default() },
            None => self.battle.forecast(command),
        }
    }

    /// How many steps would stand after going back to just before a person's last decision.
    fn undo_point(&self) -> Option<usize> {
        if self.pending().is_some_and(|pending| pending.decided) {
            return Some(self.history.done);
        }
        self.history.steps[..self.history.done].iter().rposition(|step| step.decided)
    }

    pub fn can_undo(&self) -> bool {
        self.undo_point().is_some()
    }

    /// Whether undoing would take back dice, which makes it a rewind.
    pub fn undo_is_rewind(&self) -> bool {
        self.undo_point()
            .is_some_and(|point| self.events_from(point).flatten().any(|event| matches!(event, Event::Rolled { .. })))
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        let Some(point) = self.undo_point() else { return refuse("There is nothing to undo.") };
        let is_rewind = self.undo_is_rewind();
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
        let before = std::mem::replace(&mut self.history.done, done);
        self.load().map_err(|cause| {
            self.history.done = before;
            Refusal(format!("That part of the saved game is damaged: {cause}").into())
        })
    }

    fn load(&mut self) -> Result<(), String> {
        let checkpoint = self.battle.registry.unpack(self.history.state())?;
        self.battle.restore(&checkpoint);
        self.open = None;
        Ok(())
    }

    /// The world as it is this moment, even part-way through a command.
    #[cfg(test)]
    pub fn present_state(&self) -> Stored {
        self.battle.registry.store(&self.battle.world, &Stored::new())
    }
}
