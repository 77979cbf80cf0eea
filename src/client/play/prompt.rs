//! What the TV's prompt says and offers. It is worded from the players' view alone.

use super::{
    super::table::{Card, Key, Press, Table},
    Session,
    flow::WAIVE,
};
use crate::battle::{Audience, Command, Event, Id, Question, Roller, Side};

impl Session {
    /// The card, and whom it is about.
    pub(super) fn prompt(&self) -> (Card, Option<Id>) {
        let Some(table) = &self.table else { return Default::default() };
        let (view, is_one_screen) = (table.view(), table.top.is_one_screen);
        let is_theirs = |question: &Question| is_one_screen || question.side == Side::PARTY;
        let question = self.shown_question().and(self.game.question_for(Audience::Players)).filter(is_theirs);
        let turn = view.turn.as_ref().filter(|_| self.game.question().is_none() && !table.show().is_playing());
        let selected =
            self.options.figure.filter(|id| is_one_screen || turn.is_some_and(|turn| turn.figures.contains(id)));
        let up = turn.and_then(|turn| {
            if is_one_screen || !self.scenario.rules.is_free() { selected } else { None }
                .or(turn.figures.first().copied())
        });
        let acting = match question.as_ref().and_then(Question::throw).map(|throw| throw.roller) {
            Some(Roller::Figure(id)) => Some(id),
            _ if !table.show().is_playing() && self.game.question().is_some() => self.spotlight(),
            _ => up.or(table.show().actor),
        };
        let acting = acting.and_then(|id| view.figure(id));
        let mut card = Card { text: table.latest_news(), ..Card::default() };
        if let Some((Event::Rolled { caption, dice, result, .. }, _)) = &table.show().dice {
            let is_current = table.show().is_playing() || table.show().are_dice_fresh();
            let is_asked_about = question.as_ref().is_some_and(|it| it.throw().is_none()) && self.is_about_dice();
            if is_current || is_asked_about {
                (card.title, card.text, card.dice) = (result.clone(), caption.clone(), dice.clone());
            }
        }
        if let Some(question) = &question {
            self.ask(&mut card, question);
        } else if table.show().is_playing() {
        } else if !table.errands.is_empty() {
            errands(&mut card, table);
        } else if let Some(outcome) = &view.outcome {
            let winners = outcome.winner.and_then(|side| self.scenario.sides.get(side.index()));
            (card.title, card.dice) =
                (winners.map_or("A draw".into(), |side| format!("The {} win", side.name)), Vec::new());
            card.text.clone_from(&outcome.why);
        } else if (turn.is_some() || self.game.question().is_some()) && card.dice.is_empty() {
            card.title = acting.map_or(String::new(), |figure| format!("{}'s turn", figure.name));
        }
        if table.is_overview && question.is_none() {
            (card.title, card.text) = ("Overview".into(), "This is not to scale. Leave the miniatures be.".into());
            (card.dice, card.keys) = (Vec::new(), Vec::new());
        } else if is_one_screen && question.is_none() && table.errands.is_empty() && !self.is_busy() {
            self.offer_choices(&mut card);
        }
        let chairs = &self.seating.chairs;
        let stays = Some(table.card.chair).filter(|chair| chairs.contains(chair)).or(chairs.first().copied());
        card.chair = acting.and_then(|figure| table.top.chair(figure.id, view, chairs)).or(stays).unwrap_or_default();
        (card, acting.map(|figure| figure.id))
    }

    /// A prompt for damage would otherwise be the only word of a hit.
    pub(super) fn last_result(&self, audience: Audience) -> String {
        let events = self.game.events_from(self.game.history().done).flatten();
        match events
            .filter_map(|event| event.told_to(audience))
            .filter(|event| event.is_roll() || matches!(event, Event::Check(_)))
            .last()
        {
            Some(Event::Rolled { result, passed: Some(_), .. }) => format!("{}. ", result.trim_end_matches(['.', '!'])),
            _ => String::new(),
        }
    }

    fn ask(&self, card: &mut Card, question: &Question) {
        card.text.clone_from(&question.prompt.text);
        if let Some(throw) = question.throw() {
            (card.title, card.keys, card.dice) = (self.calling.title(throw), self.calling.keys(throw), Vec::new());
            card.text.insert_str(0, &self.last_result(Audience::Players));
            return;
        }
        let key = |(index, reply): (usize, &crate::battle::Reply)| {
            Key::new(question.prompt.caption(reply), Press::Reply(index))
        };
        card.keys = question.prompt.buttons().map(key).collect();
        card.keys.extend(self.can_waive(question).then(|| Key::new(WAIVE, Press::Waive)));
    }

    /// With one screen there is no action bar, so its buttons are here.
    fn offer_choices(&self, card: &mut Card) {
        let Some(turn) = &self.view.turn else {
            return card.keys.extend(self.toggles.paused.then(|| Key::new("Resume", Press::Resume).primary()));
        };
        let (who, what, _) = self.instruction();
        (card.title, card.text, card.dice) = (who.unwrap_or_default().into(), what, Vec::new());
        card.keys.extend(self.allowance.as_ref().map(|_| Key::new("Allow it anyway", Press::Allow)));
        if self.can_cancel() {
            return card.keys.push(Key::new("Cancel", Press::Cancel));
        }
        let usable = || self.options.choices.iter().enumerate().filter(|(_, choice)| choice.refusal.is_none());
        let shown = usable().filter(|(_, choice)| choice.role.menu().is_some() == self.toggles.extras);
        card.keys.extend(shown.map(|(index, choice)| Key::new(&choice.label, Press::Choose(index))));
        if self.toggles.extras || usable().any(|(_, choice)| choice.role.menu().is_some()) {
            card.keys.push(Key::new(if self.toggles.extras { "Back" } else { "More…" }, Press::More));
        }
        card.keys.extend(self.delegable().map(|figure| Key::new("Auto", Press::Delegate(figure))));
        card.keys.push(Key::new(turn.pass, Press::Pass).primary());
    }

    pub(super) fn press(&mut self, press: Press) {
        self.toggles.extras = press == Press::More && !self.toggles.extras;
        match press {
            Press::Reply(reply) => self.answer(reply),
            Press::Waive => self.waive(),
            Press::Call(called) => self.call_out(&called),
            Press::Digit(digit) => self.calling.spell(digit),
            Press::Total => self.calling.is_total ^= true,
            Press::RollForMe => self.roll_for_me(),
            Press::Placed => self.minis_are_placed(),
            Press::Choose(index) => self.choose(index),
            Press::More => {}
            Press::Delegate(figure) => self.send(Command::Delegate { figure }),
            Press::Pass => self.pass(false),
            Press::Allow => self.allowance.take().into_iter().for_each(|ruling| self.rule(ruling)),
            Press::Cancel => self.cancel(),
            Press::Resume => self.toggles.paused = false,
        }
    }
}

fn errands(card: &mut Card, table: &Table) {
    (card.title, card.text) = match &table.errands[..] {
        [only] if only.to.is_none() => (only.words(), table.latest_news()),
        [only] => (only.words(), String::new()),
        all if all.iter().all(|errand| errand.to.is_none()) => {
            (format!("{} miniatures to take off", all.len()), "Each is crossed out.".into())
        }
        all if all.iter().all(|errand| errand.from.is_none()) => {
            ("Place the miniatures".into(), "Each goes on its ring, facing its arrow if it has one.".into())
        }
        all if all.iter().all(|errand| errand.way().is_some() && errand.way() == all[0].way()) => {
            ("Slide every miniature".into(), "They all go the same way and as far, as the white arrows show.".into())
        }
        all if all.len() > 4 => (
            format!("{} miniatures to move", all.len()),
            "Follow the white arrows. Take off any that is crossed out.".into(),
        ),
        all => (format!("{} miniatures to move", all.len()), all.iter().map(|errand| errand.words() + ". ").collect()),
    };
    (card.dice, card.keys) = (Vec::new(), vec![Key::new("Done", Press::Placed).primary()]);
}
