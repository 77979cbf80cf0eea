//! The player's preferences, and the folders where things are kept.

mod form;
mod keys;

use std::path::PathBuf;

use directories::ProjectDirs;
use serde::{Deserialize, Serialize};

pub(super) use form::Form;
pub(super) use keys::{Chord, Keys, Scope, Shortcut};

use super::{
    palette::Colours,
    table::{Calibration, Output},
};
use crate::files::{Problem, Source, write_atomically};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Speed {
    #[default]
    Normal,
    Fast,
    Instant,
}

impl Speed {
    pub fn factor(self) -> f32 {
        match self {
            Self::Normal => 1.0,
            Self::Fast => 2.5,
            Self::Instant => 1000.0,
        }
    }
}

/// Of the interface, against what suits the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Size {
    Small,
    #[default]
    Usual,
    Large,
    Largest,
}

impl Size {
    pub fn factor(self) -> f32 {
        match self {
            Self::Small => 0.8,
            Self::Usual => 1.0,
            Self::Large => 1.2,
            Self::Largest => 1.4,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    version: u32,
    #[serde(default)]
    pub speed: Speed,
    #[serde(default)]
    pub(super) interface: Size,
    #[serde(default)]
    pub(super) colours: Colours,
    #[serde(default)]
    pub(super) keys: Keys,
    /// Where the table last was.
    #[serde(default)]
    pub(super) table: Option<Output>,
    #[serde(default)]
    pub(super) screens: Vec<Calibration>,
    /// A second folder, in which a copy of each game at the table is kept up to date.
    #[serde(default)]
    pub(super) copies: Option<PathBuf>,
    /// The file could not be read, so it must not be written over.
    #[serde(skip)]
    is_damaged: bool,
}

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "Embattle")
}

pub(crate) fn data_folder() -> PathBuf {
    folders().map(|folders| folders.data_dir().to_owned()).unwrap_or_default()
}

pub(super) fn saves_folder() -> PathBuf {
    data_folder().join("saves")
}

fn path() -> PathBuf {
    folders().map(|folders| folders.config_dir().to_owned()).unwrap_or_default().join("settings.ron")
}

impl Settings {
    pub fn read(source: &Source) -> Result<Self, Problem> {
        let settings: Self = source.root().document("Settings", VERSION)?;
        source.root().each("screens", &settings.screens, Calibration::check)?;
        source.root().field("keys").blame(settings.keys.check())?;
        Ok(settings)
    }

    /// The settings, and what to tell the player if their file is unreadable.
    pub(super) fn load() -> (Self, Option<String>) {
        match Some(path()).filter(|path| path.exists()).map(|path| Self::read(&Source::read(&path)?)).transpose() {
            Ok(settings) => (settings.unwrap_or_default(), None),
            Err(problem) => (
                Self { is_damaged: true, ..Self::default() },
                Some(format!("{problem}\n\nThe usual settings are in use, and the file has been left as it is.")),
            ),
        }
    }

    pub(super) fn store(&self) -> Result<(), Problem> {
        if self.is_damaged {
            return Ok(());
        }
        let text = ron::ser::to_string_pretty(
            &Self { version: VERSION, ..self.clone() },
            ron::ser::PrettyConfig::new().struct_names(true),
        );
        write_atomically(&path(), text.map_err(|error| Problem::new(path().display(), error))?)
    }
}
