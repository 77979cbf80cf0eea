//! The keys that a player can change.

use std::{collections::BTreeMap, fmt};

use bevy_egui::egui::{Context, Event, Key, Modifiers};
use serde::{Deserialize, Serialize};

/// The names are those of the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Shortcut {
    Help,
    Undo,
    Redo,
    WholeMap,
    EndTurn,
    NextFigure,
    Threat,
    Ruler,
    Sheet,
    Cover,
    Overview,
    GridLines,
    Select,
    Erase,
    Brush,
    Line,
    Rectangle,
    Fill,
    Room,
    Wall,
    Door,
    Figure,
    Light,
    Label,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    Fight,
    Editor,
}

impl Scope {
    fn meets(self, other: Self) -> bool {
        self == other || self == Self::Everywhere || other == Self::Everywhere
    }
}

/// A key, and what is held with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    key: Key,
    command: bool,
    shift: bool,
}

const fn bare(key: Key) -> Chord {
    Chord { key, command: false, shift: false }
}

const fn ctrl(key: Key) -> Chord {
    Chord { command: true, ..bare(key) }
}

pub struct Binding {
    pub shortcut: Shortcut,
    pub scope: Scope,
    pub label: &'static str,
    usual: &'static [Chord],
}

const fn binding(shortcut: Shortcut, scope: Scope, label: &'static str, usual: &'static [Chord]) -> Binding {
    Binding { shortcut, scope, label, usual }
}

/// In the order of [`Shortcut`].
pub const BINDINGS: [Binding; 24] = [
    binding(Shortcut::Help, Scope::Everywhere, "Help", &[bare(Key::F1)]),
    binding(Shortcut::Undo, Scope::Everywhere, "Undo", &[ctrl(Key::Z)]),
    binding(Shortcut::Redo, Scope::Everywhere, "Redo", &[ctrl(Key::Y), Chord { shift: true, ..ctrl(Key::Z) }]),
    binding(Shortcut::WholeMap, Scope::Everywhere, "Whole map", &[ctrl(Key::Num0)]),
    binding(Shortcut::EndTurn, Scope::Fight, "End the turn", &[ctrl(Key::Space)]),
    binding(Shortcut::NextFigure, Scope::Fight, "Next figure", &[bare(Key::Tab), bare(Key::N)]),
    binding(Shortcut::Threat, Scope::Fight, "Foes' reach", &[bare(Key::T)]),
    binding(Shortcut::Ruler, Scope::Fight, "Ruler", &[bare(Key::M)]),
    binding(Shortcut::Sheet, Scope::Fight, "Sheet", &[bare(Key::C)]),
    binding(Shortcut::Cover, Scope::Fight, "Cover the TV", &[bare(Key::F2)]),
    binding(Shortcut::Overview, Scope::Fight, "TV overview", &[bare(Key::F3)]),
    binding(Shortcut::GridLines, Scope::Editor, "Grid lines", &[ctrl(Key::G)]),
    binding(Shortcut::Select, Scope::Editor, "Select", &[bare(Key::V)]),
    binding(Shortcut::Erase, Scope::Editor, "Erase", &[bare(Key::E)]),
    binding(Shortcut::Brush, Scope::Editor, "Brush", &[bare(Key::B)]),
    binding(Shortcut::Line, Scope::Editor, "Line", &[bare(Key::L)]),
    binding(Shortcut::Rectangle, Scope::Editor, "Rectangle", &[bare(Key::R)]),
    binding(Shortcut::Fill, Scope::Editor, "Fill", &[bare(Key::F)]),
    binding(Shortcut::Room, Scope::Editor, "Room", &[bare(Key::O)]),
    binding(Shortcut::Wall, Scope::Editor, "Wall", &[bare(Key::W)]),
    binding(Shortcut::Door, Scope::Editor, "Door", &[bare(Key::D)]),
    binding(Shortcut::Figure, Scope::Editor, "Figure", &[bare(Key::P)]),
    binding(Shortcut::Light, Scope::Editor, "Light", &[bare(Key::I)]),
    binding(Shortcut::Label, Scope::Editor, "Label", &[bare(Key::T)]),
];

impl Shortcut {
    pub fn binding(self) -> &'static Binding {
        &BINDINGS[self as usize]
    }
}

impl Chord {
    /// The key that an event presses, unless it is only a modifier.
    pub fn of(event: &Event) -> Option<Self> {
        let &Event::Key { key, pressed: true, modifiers: Modifiers { command, shift, .. }, .. } = event else {
            return None;
        };
        let is_modifier = ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
        (!is_modifier).then_some(Self { key, command, shift })
    }

    /// What it does that cannot be changed.
    fn fixed_use(self) -> Option<&'static str> {
        Some(match (self.key, self.command) {
            (Key::Escape, _) => "cancelling",
            (Key::Enter, _) => "confirming",
            (Key::Delete | Key::Backspace, _) => "deleting",
            (Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown, _) => "stepping",
            (Key::Plus | Key::Equals | Key::Minus, _) => "zooming",
            (Key::Space, false) => "panning",
            (Key::N | Key::O | Key::S, true) => "files",
            (Key::C | Key::X | Key::V, true) => "the clipboard",
            _ => return None,
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let held = |is_held, name| if is_held { name } else { "" };
        write!(f, "{}{}{}", held(self.command, "Ctrl+"), held(self.shift, "Shift+"), self.key.name())
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut words: Vec<&str> = text.split('+').map(str::trim).collect();
        let mut is_held = |name: &str| words.extract_if(.., |word| word.eq_ignore_ascii_case(name)).count() > 0;
        let (command, shift) = (is_held("Ctrl"), is_held("Shift"));
        let key = Key::ALL.iter().find(|key| matches!(words[..], [word] if word.eq_ignore_ascii_case(key.name())));
        let unknown = || format!("{text:?} is not a key; write one such as \"G\", \"F5\" or \"Ctrl+Shift+Space\"");
        key.map(|&key| Self { key, command, shift }).ok_or_else(unknown)
    }
}

/// Those that differ from the usual.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Keys(BTreeMap<Shortcut, Chord>);

impl Keys {
    fn chords(&self, shortcut: Shortcut) -> &[Chord] {
        self.0.get(&shortcut).map_or(shortcut.binding().usual, std::slice::from_ref)
    }

    /// Such as "Tab or N".
    pub fn of(&self, shortcut: Shortcut) -> String {
        self.chords(shortcut).iter().map(Chord::to_string).collect::<Vec<_>>().join(" or ")
    }

    pub fn tip(&self, words: &str, shortcut: Shortcut) -> String {
        format!("{words} ({})", self.of(shortcut))
    }

    fn holders(&self, scope: Scope, chord: Chord) -> impl Iterator<Item = Shortcut> {
        let is_holder = move |it: &&Binding| it.scope.meets(scope) && self.chords(it.shortcut).contains(&chord);
        BINDINGS.iter().filter(is_holder).map(|binding| binding.shortcut)
    }

    pub fn meaning(&self, scope: Scope, event: &Event) -> Option<Shortcut> {
        let chord = Chord::of(event)?;
        // Some keyboards need Shift for a digit.
        self.holders(scope, chord).chain(self.holders(scope, Chord { shift: false, ..chord })).next()
    }

    /// A key that types is left to the field that has the keyboard.
    pub fn is_pressed(&self, ctx: &Context, shortcut: Shortcut) -> bool {
        let is_typing = ctx.text_edit_focused();
        let is_meant = |event: &Event| {
            let is_function_key = matches!(event, Event::Key { key, .. } if (Key::F1..=Key::F35).contains(key));
            (is_function_key || !is_typing) && self.meaning(shortcut.binding().scope, event) == Some(shortcut)
        };
        ctx.input(|input| input.events.iter().any(is_meant))
    }

    fn check_one(&self, shortcut: Shortcut, chord: Chord) -> Result<(), String> {
        let rival = self.holders(shortcut.binding().scope, chord).find(|&other| other != shortcut);
        match (chord.fixed_use(), rival) {
            (Some(purpose), _) => Err(format!("{chord} is kept for {purpose}")),
            (_, Some(rival)) => Err(format!("{chord} is already the key for {}", rival.binding().label)),
            _ => Ok(()),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        self.0.iter().try_for_each(|(&shortcut, &chord)| self.check_one(shortcut, chord))
    }

    pub fn bind(&mut self, shortcut: Shortcut, chord: Chord) -> Result<(), String> {
        self.check_one(shortcut, chord).map(|()| _ = self.0.insert(shortcut, chord))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(text: &str) -> Event {
        let Chord { key, command, shift } = Chord::try_from(text.to_owned()).unwrap();
        let modifiers = Modifiers { command, shift, ..Modifiers::NONE };
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
    }

    #[test]
    fn the_usual_keys_do_not_clash_and_read_back_as_they_are_written() {
        for (nth, binding) in BINDINGS.iter().enumerate() {
            assert_eq!(binding.shortcut as usize, nth);
            for &chord in binding.usual {
                assert_eq!(Keys::default().check_one(binding.shortcut, chord), Ok(()));
                assert_eq!(Chord::try_from(format!(" {} ", chord.to_string().to_lowercase())), Ok(chord));
            }
        }
        assert!(["", "Ctrl", "G+H", "Meta+G"].iter().all(|&text| Chord::try_from(text.to_owned()).is_err()));
    }

    #[test]
    fn a_new_key_replaces_the_old_one_and_a_clash_is_refused() {
        let mut keys = Keys::default();
        assert_eq!(keys.meaning(Scope::Fight, &press("Ctrl+Shift+Z")), Some(Shortcut::Redo));
        assert_eq!(keys.meaning(Scope::Editor, &press("T")), Some(Shortcut::Label));
        keys.bind(Shortcut::Threat, bare(Key::B)).unwrap();
        assert_eq!(["B", "T"].map(|key| keys.meaning(Scope::Fight, &press(key))), [Some(Shortcut::Threat), None]);
        assert_eq!(keys.bind(Shortcut::Undo, bare(Key::W)).unwrap_err(), "W is already the key for Wall");
        assert_eq!(keys.bind(Shortcut::EndTurn, bare(Key::Space)).unwrap_err(), "Space is kept for panning");
        assert_eq!(keys.tip("Undo", Shortcut::Undo), "Undo (Ctrl+Z)");
    }
}
