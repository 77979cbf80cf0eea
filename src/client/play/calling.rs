//! Calling out real dice: a key or a tap for each, or their total.

use bevy_egui::egui::{self, Context, Sense, Ui, Vec2, vec2};

use super::{
    super::{
        Frame, dice, probe,
        table::{Key, Press},
        theme::{self, Button},
    },
    Session,
};
use crate::battle::{Die, Question, Throw};

/// Past this many, numbers are typed and not picked.
const MOST_KEYS: usize = 24;

#[derive(Default)]
pub struct Calling {
    /// It stays as it is left, for those who always call totals.
    pub is_total: bool,
    /// A number that is waiting for Enter.
    typed: String,
}

impl Calling {
    fn wants_total(&self, throw: &Throw) -> bool {
        self.is_total && throw.takes_total()
    }

    /// Adds a digit to the number, or with none, takes one off.
    pub fn spell(&mut self, digit: Option<char>) {
        match digit {
            Some(digit) if self.typed.len() < 4 => self.typed.push(digit),
            Some(_) => {}
            None => _ = self.typed.pop(),
        }
    }

    fn pad(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = ('0'..='9').map(|digit| Key::new(digit, Press::Digit(Some(digit)))).collect();
        if !self.typed.is_empty() {
            keys.push(Key::new("←", Press::Digit(None)));
            keys.push(Key::new(format!("It is {}", self.typed), Press::Call(self.typed.clone())).primary());
        }
        keys
    }

    pub fn title(&self, throw: &Throw) -> String {
        match &throw.set {
            Some((sides, _)) if self.wants_total(throw) => format!("Roll {} dice, and give their total", sides.len()),
            Some((sides, nth)) if sides.len() > 1 => {
                format!("Roll a {}: die {} of {}", throw.die, nth + 1, sides.len())
            }
            _ if matches!(throw.die, Die::Number(_)) => format!("Roll a {}", throw.die),
            _ => format!("Roll the {}", throw.die),
        }
    }

    pub fn keys(&self, throw: &Throw) -> Vec<Key> {
        let mut keys: Vec<Key> = match throw.set.as_ref().filter(|_| self.wants_total(throw)) {
            Some((sides, _)) => {
                let totals = sides.len()..=sides.iter().copied().map(usize::from).sum();
                totals.map(|total| Key::new(total.to_string(), Press::Call(total.to_string()))).collect()
            }
            None => {
                let key = |face: dice::Callable| Key {
                    die: Some(face.shown),
                    ..Key::new(&face.word, Press::Call(face.word.clone()))
                };
                dice::faces(throw.die).into_iter().map(key).collect()
            }
        };
        if keys.len() > MOST_KEYS {
            keys = self.pad();
        }
        keys.extend(
            throw.takes_total().then(|| Key::new(if self.is_total { "Die by die" } else { "Total" }, Press::Total)),
        );
        keys.push(Key::new("Roll it for me", Press::RollForMe));
        keys
    }
}

/// Percentile dice show 7 as 07, and 100 as 00.
fn percentile(called: &str) -> &str {
    if called == "00" { "100" } else { called.strip_prefix('0').filter(|rest| !rest.is_empty()).unwrap_or(called) }
}

impl Session {
    fn throw(&self) -> Option<Throw> {
        self.game.question()?.throw().cloned()
    }

    pub(super) fn call_out(&mut self, called: &str) {
        let is_total = self.throw().is_some_and(|throw| self.calling.wants_total(&throw));
        let is_percentile = self.throw().is_some_and(|throw| throw.die == Die::Number(100));
        let called = if is_percentile && !is_total { percentile(called) } else { called };
        self.calling.typed.clear();
        self.minis_are_placed();
        let result = self.game.call_out(called, is_total);
        self.absorb(result);
    }

    /// The computer throws what is left of the set.
    pub(super) fn roll_for_me(&mut self) {
        self.calling.typed.clear();
        let left = self.throw().map_or(0, |throw| throw.set.map_or(1, |(sides, nth)| sides.len() - nth));
        for _ in 0..left {
            self.game.question().map(|question| question.advice).into_iter().for_each(|face| self.answer(face));
        }
    }

    /// While dice are wanted, the keyboard is theirs. False if none are.
    pub(super) fn read_dice_keys(&mut self, ctx: &Context) -> bool {
        let were_wanted = self.throw().is_some();
        for event in ctx.input(|input| input.events.clone()) {
            let Some(throw) = self.throw() else { break };
            let (faces, typed) = (dice::faces(throw.die), self.calling.typed.clone());
            let is_spelt = self.calling.wants_total(&throw) || faces.iter().any(|face| face.key.is_none());
            match event {
                egui::Event::Key { key: egui::Key::Enter, pressed: true, .. } if !typed.is_empty() => {
                    self.call_out(&typed)
                }
                egui::Event::Key { key: egui::Key::Backspace, pressed: true, .. } => self.calling.spell(None),
                egui::Event::Text(text) => match text.to_lowercase().chars().next() {
                    Some('r') => self.roll_for_me(),
                    Some('=') => self.calling.is_total ^= true,
                    Some(digit @ '0'..='9') if is_spelt => self.calling.spell(Some(digit)),
                    Some(key) if key.is_alphanumeric() && !is_spelt => {
                        let face = faces.into_iter().find(|face| face.key == Some(key));
                        self.call_out(&face.map_or(key.to_string(), |face| face.word));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        were_wanted
    }

    pub(super) fn ask_for_dice(&mut self, ui: &mut Ui, frame: &mut Frame, question: &Question, throw: &Throw) {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.horizontal(|ui| {
            ui.label(theme::title(self.calling.title(throw), 16.0));
            let words = match &self.refusal {
                _ if !self.calling.typed.is_empty() => theme::strong(format!("{}   (Enter)", self.calling.typed)),
                Some(refusal) => egui::RichText::new(refusal).color(theme::BAD),
                None => (self.last_result(self.audience) + &question.prompt.text.replace('\n', ". ")).into(),
            };
            probe::note("asked", ui.cursor().min, || words.text().into());
            ui.add(egui::Label::new(words).truncate());
        });
        let (faces, mut pressed) = (dice::faces(throw.die), None);
        ui.horizontal_wrapped(|ui| {
            for key in self.calling.keys(throw) {
                let response = match &key.die {
                    Some(die) => {
                        let (rect, response) = ui.allocate_exact_size(Vec2::splat(44.0), Sense::click());
                        ui.painter().rect_filled(rect, 5, if response.hovered() { theme::EDGE } else { theme::RAISED });
                        dice::paint(ui.painter(), frame.textures, die, rect.shrink(2.0));
                        let letter = faces.iter().find(|face| face.word == key.label).and_then(|face| face.key);
                        if let Some(letter) = letter.filter(|_| die.number.is_none()) {
                            theme::chip(
                                ui.painter(),
                                rect.max - vec2(6.0, 4.0),
                                &letter.to_uppercase().to_string(),
                                11.0,
                                theme::INK,
                                theme::TEXT,
                            );
                        }
                        probe::note("face", rect.center(), || key.label.clone());
                        response.on_hover_text(&key.label)
                    }
                    None => {
                        let tip = match key.press {
                            Press::RollForMe => "R",
                            _ if throw.takes_total() => "The = key switches. Type a total, then Enter",
                            _ => "Or type the number, then Enter",
                        };
                        Button::new(&key.label)
                            .primary_if(key.is_primary)
                            .at_least(30.0, 44.0)
                            .show(ui, frame.textures)
                            .on_hover_text(tip)
                    }
                };
                pressed = pressed.take().or(response.clicked().then_some(key.press));
            }
        });
        pressed.into_iter().for_each(|press| self.press(press));
    }
}
