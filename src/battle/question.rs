//! Questions that resolving may raise, and where their answers come from.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Aim, Flow, Halt, Id, Player, Roller, Seats, Side, Table, Throw, Tweak, odds::Oracle};
use crate::grid::Cell;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reply {
    pub label: String,
    /// Stands in for the label among many buttons.
    pub brief: Option<String>,
    /// A cell to mark on the board, which can be clicked to give this reply.
    pub cell: Option<Cell>,
}

impl Reply {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), brief: None, cell: None }
    }

    pub fn naming(world: &World, figure: Id) -> Self {
        Self::new(world.name(figure)).at(world.pose(figure).at)
    }

    pub fn at(self, cell: Cell) -> Self {
        Self { cell: Some(cell), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prompt {
    pub text: String,
    pub replies: Vec<Reply>,
    /// Whose decision it is, where that may not be the figure that is acting.
    pub figure: Option<Id>,
}

impl Prompt {
    pub fn new(text: impl Into<String>, replies: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::of(text, replies.into_iter().map(Reply::new))
    }

    pub fn of(text: impl Into<String>, replies: impl IntoIterator<Item = Reply>) -> Self {
        Self { text: text.into(), replies: replies.into_iter().collect(), figure: None }
    }

    pub fn put_to(self, figure: Id) -> Self {
        Self { figure: Some(figure), ..self }
    }

    /// The replies that get a button. One with no label is a secret, or is given only by a click on its cell.
    pub fn buttons(&self) -> impl Iterator<Item = (usize, &Reply)> {
        self.replies.iter().enumerate().filter(|(_, reply)| !reply.label.is_empty())
    }

    pub fn is_crowded(&self) -> bool {
        self.buttons().count() > 5
    }

    /// What a reply's button says.
    pub fn caption<'a>(&self, reply: &'a Reply) -> &'a str {
        reply.brief.as_ref().filter(|_| self.is_crowded()).unwrap_or(&reply.label)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub side: Side,
    pub prompt: Prompt,
    /// The reply that the computer would give.
    pub advice: usize,
    pub subject: Subject,
    /// An offer that does not stop the game may be declined for the player after a moment.
    pub stops: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    Choice,
    /// Of this kind. Reply 0 declines it.
    Offer(&'static str),
    Roll(Throw),
    /// What the computer would have a figure do. The one reply accepts it.
    Proposal(Id, Aim),
}

impl Question {
    /// Whom it is about.
    pub fn figure(&self) -> Option<Id> {
        match self.subject {
            Subject::Proposal(id, _) | Subject::Roll(Throw { roller: Roller::Figure(id), .. }) => Some(id),
            _ => self.prompt.figure,
        }
    }

    pub fn throw(&self) -> Option<&Throw> {
        if let Subject::Roll(throw) = &self.subject { Some(throw) } else { None }
    }
}

/// How the people at a game like to play. It changes who is asked and never what happens, so it is no part of the state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Customs {
    /// The sides that throw real dice, and the figures that may do otherwise than their side.
    pub real_dice: Vec<Side>,
    pub own_dice: Vec<(Id, bool)>,
    /// The computer's decisions are proposed before they are made.
    pub has_proposals: bool,
}

impl Customs {
    pub(super) fn are_real(&self, roller: Roller, side: Side) -> bool {
        let own = self.own_dice.iter().find(|(id, _)| roller == Roller::Figure(*id));
        roller != Roller::Tray && own.map_or(self.real_dice.contains(&side), |(_, are_real)| *are_real)
    }
}

/// A chance that a side may let go by.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    pub kind: &'static str,
    pub worth: Worth,
    /// How many replies there are, counting the first, which declines.
    pub replies: usize,
    /// The reply to give if it is taken.
    pub best: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Worth {
    Pointless,
    Possible,
    Matters,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StandingOrder {
    #[default]
    WhenItMatters,
    Ask,
    Always,
    Never,
}

/// A reply, with enough of its question to notice when it is given to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    key: Cow<'static, str>,
    whose: u32,
    of: usize,
    reply: usize,
}

/// Hands out the answers to the command being resolved.
#[derive(Resource, Default)]
pub(super) struct Dealer {
    pub seed: u64,
    /// Present while odds are being worked out.
    pub oracle: Option<Oracle>,
    pub customs: Customs,
    /// The game master's changes to this command's checks, and how many checks it has begun.
    pub tweaks: Vec<Tweak>,
    pub checks: u8,
    /// A ruling has changed the command's course, so an answer that no longer fits is dropped with all after it.
    pub is_lenient: bool,
    pub is_interrupted: bool,
    /// Tactics are running on only what their side knows, so they may choose but not act.
    pub is_veiled: bool,
    answers: Vec<Answer>,
    used: usize,
    /// What the last question needs to become an answer.
    open: Option<Answer>,
}

impl Dealer {
    pub fn begin(&mut self, answers: Vec<Answer>) {
        (self.answers, self.used, self.open, self.checks) = (answers, 0, None, 0);
        self.tweaks.clear();
    }

    /// The answers given, and whether every one found its question.
    pub fn finish(&mut self) -> (Vec<Answer>, bool) {
        if std::mem::take(&mut self.is_lenient) {
            self.answers.truncate(self.used);
        }
        let all_used = self.used == self.answers.len();
        (std::mem::take(&mut self.answers), all_used)
    }

    /// Makes an answer to the question that stopped the last command.
    pub fn reply(&self, reply: usize) -> Option<Answer> {
        self.open.clone().filter(|open| reply < open.of).map(|open| Answer { reply, ..open })
    }

    /// A recorded answer if there is one, then a `ready` one; failing both, a person is asked.
    pub fn answer(
        world: &mut World,
        key: &'static str,
        whose: u32,
        of: usize,
        ready: Option<usize>,
        question: impl FnOnce(&World) -> Question,
    ) -> Flow<usize> {
        let dealer = world.resource_mut::<Self>().into_inner();
        let answer = Answer { key: key.into(), whose, of, reply: ready.unwrap_or(0) };
        let fits = |given: &Answer| given.key == key && given.whose == whose && given.of == of && given.reply < of;
        if dealer.is_lenient && !dealer.answers.get(dealer.used).is_some_and(fits) {
            dealer.answers.truncate(dealer.used);
        }
        if dealer.used == dealer.answers.len() {
            if ready.is_none() {
                dealer.open = Some(answer);
                return Err(Halt::Ask(Box::new(question(world))));
            }
            dealer.answers.push(answer);
        }
        let given = &dealer.answers[dealer.used];
        dealer.used += 1;
        if fits(given) { Ok(given.reply) } else { Err(Halt::Misfit) }
    }
}

pub(crate) trait Asking {
    /// One of `replies` things, which the computer settles by `advice`.
    fn choose(
        &mut self,
        side: Side,
        key: &'static str,
        replies: usize,
        advice: usize,
        prompt: impl FnOnce(&World) -> Prompt,
    ) -> Flow<usize>;

    /// The reply taken, or 0. Odds assume that every offer is declined.
    fn offer(&mut self, side: Side, offer: Offer, prompt: impl FnOnce(&World) -> Prompt) -> Flow<usize>;
}

impl Asking for World {
    fn choose(
        &mut self,
        side: Side,
        key: &'static str,
        replies: usize,
        advice: usize,
        prompt: impl FnOnce(&World) -> Prompt,
    ) -> Flow<usize> {
        if replies < 2 || self.resource::<Dealer>().oracle.is_some() {
            return Ok(advice);
        }
        let ready = (self.player(side) == Player::Computer).then_some(advice);
        Dealer::answer(self, key, side.0.into(), replies, ready, |world| Question {
            side,
            prompt: prompt(world),
            advice,
            subject: Subject::Choice,
            stops: true,
        })
    }

    fn offer(&mut self, side: Side, offer: Offer, prompt: impl FnOnce(&World) -> Prompt) -> Flow<usize> {
        let seat = self.of::<Seats>(Id::TABLE).and_then(|seats| seats.get(side));
        let Some(seat) = seat.filter(|_| self.resource::<Dealer>().oracle.is_none()) else { return Ok(0) };
        let order = seat.order(offer.kind);
        let advice = if offer.worth == Worth::Matters { offer.best } else { 0 };
        let ready = match (seat.player, order, offer.worth) {
            (Player::Computer, ..) => Some(advice),
            (_, StandingOrder::Ask, _) => None,
            (_, StandingOrder::Never, _) | (_, _, Worth::Pointless) => Some(0),
            (_, StandingOrder::Always, _) => Some(offer.best),
            (_, StandingOrder::WhenItMatters, _) => None,
        };
        Dealer::answer(self, offer.kind, side.0.into(), offer.replies, ready, |world| {
            let stops = order == StandingOrder::Ask || offer.worth == Worth::Matters;
            Question { side, prompt: prompt(world), advice, subject: Subject::Offer(offer.kind), stops }
        })
    }
}
