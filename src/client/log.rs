//! The story so far: log lines with their arithmetic, the computer's reasons, hints and totals.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, RichText, Sense, Ui};

use super::{probe, theme};
use crate::battle::{Audience, Event, Game, Id, Scenario, Tone};

/// Older lines are shown on request, so that a long fight draws as quickly as a short one.
const LINES_SHOWN: usize = 120;

struct Line {
    text: String,
    /// None for a round's heading.
    tone: Option<Tone>,
    details: Vec<String>,
    is_open: bool,
}

#[derive(Default)]
pub struct Log {
    lines: Vec<Line>,
    details: Vec<String>,
    extra_shown: usize,
    /// How many lines came before this phase.
    before_phase: usize,
    /// The latest reason that the computer gave for each figure.
    pub reasons: BTreeMap<Id, String>,
    pub damage_dealt: BTreeMap<Id, i64>,
    /// The hints that have come up, in order.
    pub hints: Vec<(usize, Reading)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Waiting,
    Shown,
    Done,
}

impl Log {
    /// Tells the whole history again. Hints stay as they were.
    pub fn of(game: &Game, audience: Audience, earlier: Self) -> Self {
        let mut log = Self::default();
        log.add(None, "Round 1".into());
        let rewound =
            |log: &mut Self, step: usize| match game.history().rewinds.iter().filter(|&&at| at == step).count() {
                0 => {}
                1 => log.add(Some(Tone::Grave), "Rewound to here.".into()),
                times => log.add(Some(Tone::Grave), format!("Rewound to here {times} times.")),
            };
        rewound(&mut log, 0);
        for (step, events) in game.events_from(0).enumerate() {
            events
                .iter()
                .filter_map(|event| event.told_to(audience))
                .for_each(|event| log.hear(event, game.battle().scenario()));
            rewound(&mut log, step + 1);
        }
        log.hints.iter_mut().for_each(|(_, reading)| *reading = Reading::Done);
        if earlier.hints.is_empty() { log } else { Self { hints: earlier.hints, ..log } }
    }

    /// A blow is not pushed aside by the next figure's merely waiting, nor by what came of it.
    pub fn latest(&self) -> String {
        let is_news = |&(nth, line): &(usize, &Line)| match line.tone {
            Some(Tone::Ruling) => nth >= self.before_phase,
            tone => tone.is_some(),
        };
        let said: Vec<&Line> =
            self.lines.iter().enumerate().rev().filter(is_news).take(3).map(|(_, line)| line).collect();
        let telling = said.iter().take(2).position(|line| line.tone != Some(Tone::Quiet)).unwrap_or(0);
        match said[telling..] {
            [fate, blow, ..] if [blow.tone, fate.tone] == [Tone::Blow, Tone::Grave].map(Some) => {
                format!("{} {}", blow.text, fate.text)
            }
            [line, ..] => line.text.clone(),
            [] => String::new(),
        }
    }

    pub fn put_hints_away(&mut self) {
        self.hints_on_show().for_each(|(_, reading)| *reading = Reading::Shown);
        let shown = self.hints.iter_mut().filter(|(_, reading)| *reading == Reading::Shown);
        shown.for_each(|(_, reading)| *reading = Reading::Done);
    }

    /// The two latest that are unread. Any that they pushed aside unseen come after them.
    pub fn hints_on_show(&mut self) -> impl Iterator<Item = &mut (usize, Reading)> {
        self.hints.iter_mut().rev().filter(|(_, reading)| *reading != Reading::Done).take(2)
    }

    fn add(&mut self, tone: Option<Tone>, text: String) {
        self.lines.push(Line { text, tone, details: std::mem::take(&mut self.details), is_open: false });
    }

    pub fn hear(&mut self, event: &Event, scenario: &Scenario) {
        match event {
            Event::Phase { round, first, .. } => {
                self.details.clear();
                self.before_phase = self.lines.len();
                if *first {
                    self.add(None, format!("Round {round}"));
                }
            }
            Event::Said { tone, text } => self.add(Some(*tone), text.clone()),
            Event::Detail(text) => self.details.push(text.clone()),
            Event::Why { figure, text } => {
                // A figure that stayed put said nothing, and its reason must not cling to the next.
                self.details.retain(|detail| !detail.starts_with("Why: "));
                self.details.push(format!("Why: {text}"));
                self.reasons.insert(*figure, text.clone());
            }
            &Event::Hurt { by: Some(by), amount, .. } => *self.damage_dealt.entry(by).or_default() += i64::from(amount),
            Event::Moment(moment) => {
                let due = scenario
                    .hints
                    .iter()
                    .enumerate()
                    .filter(|(_, hint)| hint.when.key() == moment)
                    .map(|(index, _)| (index, Reading::Waiting));
                let new: Vec<_> = due.filter(|(index, _)| self.hints.iter().all(|(seen, _)| seen != index)).collect();
                self.hints.extend(new);
            }
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().stick_to_bottom(true).animated(false).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let hidden = self.lines.len().saturating_sub(LINES_SHOWN + self.extra_shown);
            if hidden > 0 && ui.button("Show earlier lines").clicked() {
                self.extra_shown += LINES_SHOWN;
            }
            self.lines[hidden..].iter_mut().for_each(|line| line.show(ui));
        });
    }
}

impl Line {
    fn show(&mut self, ui: &mut Ui) {
        let colour = match self.tone {
            None => return drop(ui.label(theme::title(&self.text, 14.0))),
            Some(Tone::Quiet) => theme::FAINT,
            Some(Tone::Plain) => theme::TEXT,
            Some(Tone::Blow) => theme::BAD.lerp_to_gamma(theme::TEXT, 0.4),
            Some(Tone::Grave) => theme::GOLD,
            Some(Tone::Ruling) => theme::SKY,
        };
        let marker = match (self.details.is_empty(), self.is_open) {
            (true, _) => "",
            (_, true) => "▾ ",
            (_, false) => "▸ ",
        };
        let response = ui.add(
            egui::Label::new(RichText::new(format!("{marker}{}", self.text)).size(13.0).color(colour))
                .sense(Sense::click()),
        );
        if self.details.is_empty() {
            return;
        }
        if ui.clip_rect().contains(response.rect.center()) {
            probe::note("log", response.rect.center(), || self.text.clone());
        }
        self.is_open ^= response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
        if self.is_open {
            egui::Frame::new().fill(theme::TABLE).corner_radius(4).inner_margin(6).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(theme::faint(self.details.join("\n")));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_news_tells_a_killing_blow_whole_and_no_ruling_of_an_earlier_phase() {
        let mut log = Log::default();
        for (tone, text) in [(Tone::Blow, "A hits B for 8."), (Tone::Grave, "B dies."), (Tone::Quiet, "C waits.")] {
            log.add(Some(tone), text.into());
        }
        assert_eq!(log.latest(), "A hits B for 8. B dies.");
        log.add(Some(Tone::Ruling), "Allowed.".into());
        assert_eq!(log.latest(), "Allowed.");
        log.before_phase = 4;
        assert_eq!(log.latest(), "A hits B for 8. B dies.");
    }

    #[test]
    fn a_hint_that_was_pushed_aside_comes_back_only_if_it_was_never_seen() {
        use Reading::*;
        let mut log = Log { hints: vec![(0, Shown), (1, Waiting), (2, Shown), (3, Waiting)], ..Log::default() };
        log.put_hints_away();
        assert_eq!(log.hints_on_show().map(|(index, _)| *index).collect::<Vec<_>>(), [1]);
    }
}
