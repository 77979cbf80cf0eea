//! How a fight goes on: sending commands, showing what came of them, and going back.

use super::{
    super::{log::Log, show::Show},
    Dialog, Options, Session,
};
use crate::battle::{Command, Event, Id, Player, Question, Refusal, Ruling, Side, Subject, Table, Turn};

/// How long an offer that does not stop the game stays beside the dice, in seconds. People at a table need longer.
const OFFER_LINGERS: f32 = 1.5;
const OFFER_LINGERS_AT_TABLE: f32 = 4.0;
/// How much longer it stays when a hint about it has just come up.
const READING_TIME: f32 = 7.0;
/// The most steps taken in one frame, so that the window stays alive while skipping.
const STEPS_A_FRAME: usize = 12;

pub const WAIVE: &str = "Not this round";

/// An offer that a player will not have again this round.
#[derive(PartialEq)]
pub struct Waiver {
    kind: &'static str,
    side: Side,
    figure: Option<Id>,
    round: u32,
}

impl Session {
    pub(super) fn offer_lingers(&self) -> f32 {
        if self.table.is_some() { OFFER_LINGERS_AT_TABLE } else { OFFER_LINGERS }
    }

    /// While paused: on to the next thing that there is to see.
    pub(super) fn step(&mut self) {
        for _ in 0..200 {
            if !self.game.can_advance() {
                return;
            }
            self.send(Command::Advance);
            let mut events = self.game.events_from(self.game.history().done.saturating_sub(1)).flatten();
            if self.refusal.is_some() || events.any(|event| matches!(event, Event::Said { .. })) {
                return;
            }
        }
    }

    /// Whoever the show is about, or else the selected figure.
    pub(super) fn spotlight(&self) -> Option<Id> {
        match self.game.question() {
            Some(question) if !self.show.is_playing() => question.figure().or(self.show.actor),
            question if question.is_some() || self.is_busy() => self.show.actor,
            _ => self.options.figure,
        }
    }

    /// Whether something will happen without a person doing anything.
    pub(super) fn is_busy(&self) -> bool {
        let runs_on = self.may_advance()
            || self.game.question().is_some_and(|question| !question.stops || self.ready_reply(question).is_some());
        self.show.is_playing() || self.is_view_stale || (runs_on && !self.toggles.paused)
    }

    fn may_advance(&self) -> bool {
        self.game.can_advance() && self.steering.is_none() && !self.is_waiting_on_table()
    }

    fn waiver(&self, question: &Question) -> Option<Waiver> {
        let Subject::Offer(kind) = question.subject else { return None };
        Some(Waiver { kind, side: question.side, figure: question.figure(), round: self.game.battle().round() })
    }

    pub(super) fn can_waive(&self, question: &Question) -> bool {
        question.stops && self.waiver(question).is_some()
    }

    pub(super) fn waive(&mut self) {
        self.waivers.extend(self.game.question().and_then(|question| self.waiver(question)));
        self.answer(0);
    }

    /// The reply to a question that nobody need see: it was waived, or its side has just been handed to the computer.
    pub(super) fn ready_reply(&self, question: &Question) -> Option<usize> {
        match question.subject {
            Subject::Choice | Subject::Offer(_) if self.player(question.side) == Player::Computer => {
                Some(question.advice)
            }
            _ => self.waiver(question).filter(|waiver| self.waivers.contains(waiver)).map(|_| 0),
        }
    }

    pub(super) fn player(&self, side: Side) -> Player {
        let queued = self.queued.iter().rev().find_map(|command| match *command {
            Command::Seat { side: seated, player } if seated == side => Some(player),
            _ => None,
        });
        queued.unwrap_or_else(|| self.game.battle().world().player(side))
    }

    /// Plays events, and takes every step that needs nobody.
    pub(super) fn run(&mut self, elapsed: f32, speed: f32, is_blocked: bool) {
        let mut seconds = elapsed * if self.toggles.skipping { 1000.0 } else { speed };
        for _ in 0..STEPS_A_FRAME {
            let hints = self.log.hints.len();
            self.table.iter_mut().for_each(|table| table.play(seconds, &self.game));
            seconds = self.show.play(seconds, &mut self.view, &mut self.log, &self.scenario);
            if self.table.is_some()
                || (0..self.scenario.sides.len()).all(|side| self.player(Side(side as u8)) == Player::Computer)
            {
                self.log.put_hints_away();
            } else if self.log.hints.len() > hints {
                self.offer_age = -READING_TIME;
            }
            if self.show.is_playing() {
                return;
            }
            if std::mem::take(&mut self.is_view_stale) {
                self.refresh();
                if self.is_view_stale {
                    continue;
                }
            }
            let is_held = is_blocked || self.toggles.paused;
            match self.game.question() {
                Some(question) if let Some(reply) = self.ready_reply(question) => self.answer(reply),
                Some(question) if !question.stops && !is_held => {
                    // People read no faster for a quicker show.
                    let is_being_read = self.offer_age < 0.0 && !self.toggles.skipping;
                    self.offer_age += if is_being_read { elapsed } else { seconds };
                    if self.offer_age < self.offer_lingers() {
                        return;
                    }
                    self.answer(0);
                }
                None if !self.queued.is_empty() => {
                    let command = self.queued.remove(0);
                    self.send(command);
                }
                None if self.may_advance() && !is_held => {
                    self.send(Command::Advance);
                    self.toggles.paused |= self.refusal.is_some();
                }
                _ => return self.toggles.skipping = false,
            }
        }
    }

    /// Catches up with the game, and selects whoever is to decide.
    pub(super) fn refresh(&mut self) {
        self.view = self.battle().view();
        if let Some(figure) = self.steering {
            let turn = self.battle().any_turn().filter(|turn| turn.figures.contains(&figure));
            self.steering = turn.as_ref().map(|_| figure);
            self.view.turn = turn.map(|turn| Turn { figures: vec![figure], ..turn }).or(self.view.turn.take());
        }
        if self.game.question().is_some() {
            self.view.turn = None;
        }
        self.just_moved = self.just_moved.filter(|_| self.view.turn.is_some());
        let figures = self.view.turn.as_ref().map_or(&[][..], |turn| &turn.figures);
        let is_asking = self.game.question().is_some() && self.view.outcome.is_some();
        let selected = self
            .options
            .figure
            .filter(|id| is_asking || figures.contains(id))
            .or(figures.first().copied())
            .or(self.just_moved);
        self.options = self.options_for(selected);
        self.refresh_table();
    }

    pub(super) fn select(&mut self, id: Option<Id>) {
        (self.just_moved, self.refusal, self.allowance) = (None, None, None);
        self.options = self.options_for(id);
    }

    fn options_for(&self, figure: Option<Id>) -> Options {
        let world = self.battle().world();
        let is_ours = |id: Id| self.steering == Some(id) || world.player(world.side(id)) == Player::Person;
        Options::of(&self.game, self.audience, figure, self.game.question().is_none() && figure.is_some_and(is_ours))
    }

    /// Drops the computer's proposal, for the game master to decide instead.
    pub(super) fn steer_figure(&mut self, figure: Id) {
        self.game.withdraw();
        (self.steering, self.options.figure) = (Some(figure), Some(figure));
        self.retell();
        self.save();
    }

    pub(super) fn rule(&mut self, ruling: Ruling) {
        self.just_moved =
            if let Ruling::Place { figure, is_its_move: true, .. } = ruling { Some(figure) } else { None };
        self.send(Command::Rule(ruling));
    }

    pub(super) fn send(&mut self, command: Command) {
        if self.game.question().is_some() && matches!(command, Command::Seat { .. } | Command::Order { .. }) {
            return self.queued.push(command);
        }
        let result = self.game.send(command.clone());
        if result.is_ok() {
            self.note_for_table(&command);
            // A deed may ask something before it has shown anything.
            if let Command::Do { figure, .. } = command {
                self.show.actor = Some(figure);
            }
            if matches!(command, Command::Do { .. } | Command::Pass) {
                self.steering = None;
            }
            // In free play a move ends nobody's turn, but passing does.
            if command == Command::Pass && self.scenario.rules.is_free() {
                self.options.figure = None;
            }
        }
        self.absorb(result);
    }

    pub(super) fn answer(&mut self, reply: usize) {
        if self.game.question().is_some_and(|question| question.stops) {
            self.log.put_hints_away();
            self.minis_are_placed();
        }
        let result = self.game.answer(reply);
        self.absorb(result);
    }

    pub(super) fn absorb(&mut self, result: Result<Vec<Event>, Refusal>) {
        self.refusal = result.as_ref().err().map(Refusal::to_string);
        if let Ok(events) = result {
            self.show.add(&events, self.audience);
            self.table.iter_mut().for_each(|table| table.hear(&events));
            self.allowance = None;
            (self.is_view_stale, self.offer_age, self.view.turn) = (true, 0.0, None);
            self.save();
        }
    }

    /// Rebuilds the log from the history, after a jump in it.
    pub(super) fn retell(&mut self) {
        self.show = Show::default();
        self.log = Log::of(&self.game, self.audience, std::mem::take(&mut self.log));
        if let Some(events) = self.game.events_from(self.game.history().done).next() {
            self.show.recall(events, self.audience);
        }
        self.table.iter_mut().for_each(|table| table.retell(&self.game));
        (self.allowance, self.waivers) = (None, Vec::new());
        (self.is_view_stale, self.just_moved, self.refusal) = (true, None, None);
        self.toggles.ending_hidden &= self.game.battle().outcome().is_some();
    }

    pub(super) fn undo(&mut self) {
        let result = self.game.undo();
        let history = self.game.history();
        if let Some(&Command::Do { figure, .. }) = history.steps.get(history.done).map(|step| &step.command) {
            self.options.figure = Some(figure);
        }
        self.after_jump(result);
    }

    pub(super) fn redo(&mut self) {
        let result = self.game.redo();
        self.after_jump(result);
    }

    pub(super) fn after_jump(&mut self, result: Result<(), Refusal>) {
        match result {
            Ok(()) => {
                let had_fog = self.table.as_ref().is_some_and(|table| table.view().chart.is_some());
                self.seating.is_laid_bare |= had_fog && !self.game.battle().has_fog();
                self.steering = None;
                self.retell();
                self.save();
            }
            Err(refusal) => self.refusal = Some(refusal.to_string()),
        }
    }

    /// Warns only if an action would be thrown away.
    pub(super) fn pass(&mut self, is_confirmed: bool) {
        match &self.view.turn {
            _ if self.view.outcome.is_some() => self.toggles.ending_hidden = false,
            Some(turn) if turn.wasteful && !is_confirmed => self.dialog = Some(Dialog::Waste),
            Some(_) => {
                self.just_moved = None;
                self.log.put_hints_away();
                self.send(Command::Pass);
            }
            None => {}
        }
    }
}
