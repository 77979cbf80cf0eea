//! The one place where the world is turned into what players are shown.

use serde::{Deserialize, Serialize};

use super::{
    Aim, Battle, Chart, Figure, Id, Outcome, Side, Table, Template, Turn, Weather, fog, goal, pieces::Standee,
    templates::Templates,
};
use crate::{
    files::Name,
    grid::{Cell, Cells, Pose, Size},
    map::WallId,
};

/// The layers of a standee, named as under `assets/art/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Look {
    pub body: Name,
    /// As a percentage of a human's.
    #[serde(default = "full_height")]
    pub height: u8,
    #[serde(skip)]
    pub armor: Option<Name>,
    #[serde(skip)]
    pub main_hand: Option<Name>,
    #[serde(skip)]
    pub off_hand: Option<Name>,
    #[serde(skip)]
    pub mount: Option<Name>,
}

fn full_height() -> u8 {
    100
}

impl Look {
    /// Another body may have no hands to hold its gear in.
    pub fn or_standee(self, body: Option<Name>) -> Self {
        body.map_or(self, |body| Self { height: self.height, ..Self::bare(body) })
    }

    pub fn bare(body: Name) -> Self {
        Self { body, height: full_height(), armor: None, main_hand: None, off_hand: None, mount: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    Out,
    Prone,
    Standing,
    Flying,
}

/// Ground round a figure that means something to it, such as its front or its weapon's range.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Zone {
    pub word: &'static str,
    pub cells: Vec<Cell>,
    pub emphasis: Emphasis,
    /// One line round all of it, where otherwise each cell is marked.
    pub is_outline: bool,
}

/// How well a figure fights there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Emphasis {
    Strong,
    Middling,
    Weak,
}

/// What a figure has said that it will do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    pub icon: &'static str,
    pub words: String,
    pub aim: Aim,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Badge {
    pub icon: &'static str,
    pub name: &'static str,
    pub about: String,
    /// Left off the board, where it would only be clutter.
    pub is_minor: bool,
}

impl Badge {
    pub const TORCH: &'static str = "Light";
}

/// A part of a body that is armored and wounded on its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    pub name: &'static str,
    /// Left, top, width and height, on a diagram 100 square.
    pub drawn: [u8; 4],
    pub left: i32,
    pub full: i32,
    pub armor: i32,
    pub is_useless: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Portrait {
    pub look: Look,
    pub stance: Stance,
    pub health: i32,
    pub full_health: i32,
    /// What the rulebook calls it.
    pub health_word: &'static str,
    pub badges: Vec<Badge>,
    /// What it is and what it holds, in a line or two.
    pub summary: String,
    pub plan: Option<Plan>,
    /// Empty where the rules do not ask where a blow lands.
    pub body: Vec<Region>,
}

impl Portrait {
    pub fn health_words(&self) -> String {
        format!("{} of {} {}", self.health, self.full_health, self.health_word)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FigureView {
    pub id: Id,
    pub name: Name,
    pub side: Side,
    pub pose: Pose,
    pub size: Size,
    pub portrait: Portrait,
}

impl FigureView {
    pub fn cells(&self) -> Cells {
        self.size.cells(self.pose)
    }

    /// What tells it from its namesakes.
    pub fn number(&self) -> Option<&'static str> {
        self.name.as_str().rsplit_once(' ').map(|(_, number)| number).filter(|number| number.parse::<u16>().is_ok())
    }
}

/// A zone or a dropped item.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Thing {
    pub at: Cell,
    pub art: Name,
    pub is_item: bool,
    pub about: String,
}

/// Darkness that hampers figures, and hides nothing from the people playing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gloom {
    pub lights: Vec<Cell>,
    /// How many cells each light drives it back.
    pub reach: i32,
}

/// A figure's place in the order of actions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slot {
    pub figure: Id,
    /// The number that puts it there.
    pub rank: String,
    pub is_done: bool,
}

/// A round that is counted out in ranks, in which a figure may act more than once.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub title: &'static str,
    pub ranks: i32,
    pub now: Option<i32>,
    /// In order of acting.
    pub beats: Vec<Beat>,
}

/// One thing that a figure does on a track.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Beat {
    pub figure: Id,
    /// From 1. One past the track's last is too late for this round.
    pub rank: i32,
    pub icon: &'static str,
    pub words: String,
    pub is_done: bool,
    /// Otherwise it is only where the figure would act if it struck.
    pub is_stated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct View {
    pub round: u32,
    pub phase: &'static str,
    pub phases: Vec<&'static str>,
    pub figures: Vec<FigureView>,
    pub things: Vec<Thing>,
    pub razed: Vec<Cell>,
    pub templates: Vec<Template>,
    pub order: Vec<Slot>,
    /// Shown in place of the order.
    pub track: Option<Track>,
    pub open_doors: Vec<WallId>,
    /// How far each side has got with its goal, where that can be counted.
    pub progress: Vec<Option<String>>,
    /// What a person is being waited on for.
    pub turn: Option<Turn>,
    pub outcome: Option<Outcome>,
    pub weather: Weather,
    pub gloom: Option<Gloom>,
    /// What the party sees and remembers, if there is fog.
    pub chart: Option<Chart>,
}

impl View {
    pub fn figure(&self, id: Id) -> Option<&FigureView> {
        self.figures.iter().find(|figure| figure.id == id)
    }
}

impl Battle {
    pub fn has_fog(&self) -> bool {
        fog::chart(&self.world).is_some()
    }

    pub fn view(&self) -> View {
        let (world, rules) = (&self.world, self.rules());
        let figure = |(id, figure): (Id, &Figure)| {
            let mut portrait = rules.portrait(world, id)?;
            portrait.look = portrait.look.or_standee(world.of::<Standee>(id).map(|standee| standee.0));
            let torch = || Badge {
                icon: "light",
                name: Badge::TORCH,
                about: "It lights the ground round it.".into(),
                is_minor: false,
            };
            portrait.badges.extend(world.has::<fog::Torch>(id).then(torch));
            Some(FigureView {
                id,
                name: figure.name,
                side: figure.side,
                pose: world.pose(id),
                size: world.size(id),
                portrait,
            })
        };
        View {
            round: self.round(),
            phase: self.phase(),
            phases: self.phases.iter().map(|phase| phase.name).collect(),
            figures: world.all::<Figure>().filter_map(figure).collect(),
            things: rules.things(world),
            razed: rules.razed(world),
            templates: world.of::<Templates>(Id::TABLE).cloned().unwrap_or_default().0,
            order: rules.order(world),
            track: rules.track(world).map(|mut track| {
                // The players' copy of a fight in fog lacks figures that the rules' state may still name.
                track.beats.retain(|beat| world.has::<Figure>(beat.figure));
                track
            }),
            open_doors: world.open_doors().to_vec(),
            progress: (0..self.scenario.sides.len()).map(|side| goal::progress(world, Side(side as u8))).collect(),
            turn: self.turn(),
            outcome: self.outcome().cloned(),
            weather: fog::weather(world),
            gloom: rules.gloom(world),
            chart: fog::chart(world).cloned(),
        }
    }
}
