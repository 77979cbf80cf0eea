//! The script file. Scripts play on an open field, in axial coordinates on hexes, with (0, 0) at its middle.

use std::sync::Arc;

use serde::{Deserialize, de::IgnoredAny};

use super::expect::Expectation;
use crate::{
    battle::{
        Deed, Entrance, Goal, Library, Placement, Player, Ruleset, Scenario, Setting, Side, SideSetup, StandingOrder,
    },
    files::{Name, Place, Problem, Source},
    grid::{Cell, Compass, Grid, Pose},
    map::{Along, Map, SCENERY_FILE, Scenery, Tile, Wall, WallKind},
    rules::RULESETS,
};

const VERSION: u32 = 1;
/// The field reaches so far from its middle, or further if a figure does.
const RADII: std::ops::RangeInclusive<i32> = 20..=60;
const MOST_ENTRIES: usize = 500;

#[derive(Deserialize)]
#[serde(rename = "Script", deny_unknown_fields)]
struct ScriptFile {
    #[serde(rename = "version")]
    _version: u32,
    name: String,
    rules: Name,
    /// The entries that this case stands or falls by.
    #[serde(default)]
    proves: Vec<Name>,
    /// Every run is played on each of these.
    #[serde(default = "flat_hexes")]
    grids: Vec<Grid>,
    figures: Vec<FigureEntry>,
    #[serde(default)]
    ground: Vec<Ground>,
    #[serde(default)]
    walls: Vec<(WallKind, (i16, i16), Compass)>,
    /// The sides that the computer plays.
    #[serde(default)]
    computer: Vec<u8>,
    /// The fight ends when a side has nobody left.
    #[serde(default)]
    ends: bool,
    #[serde(default, rename = "options")]
    _options: IgnoredAny,
    #[serde(default, rename = "content")]
    _content: IgnoredAny,
    runs: Vec<Vec<Step>>,
}

fn flat_hexes() -> Vec<Grid> {
    vec![Grid::Hex]
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FigureEntry {
    is: Name,
    #[serde(default)]
    name: Option<Name>,
    side: u8,
    at: Pose,
    #[serde(default, rename = "with")]
    _with: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ground {
    at: Cell,
    #[serde(default)]
    terrain: Option<Name>,
    #[serde(default)]
    prop: Option<Name>,
    #[serde(default)]
    height: i8,
}

#[derive(Deserialize)]
pub(super) enum Step {
    /// The faces of the next dice, with commas between.
    Dice(String),
    /// Part of the label to pick, or a cell as `(1, -2)`, when a question next has it. Any other gets its first reply.
    Reply(String),
    Do(Name, Deed, Target),
    Refused(Name, Deed, Target, String),
    /// The computer decides for this figure.
    Auto(Name),
    Pass,
    /// A side's standing order for a kind of offer.
    Order(u8, Name, StandingOrder),
    /// Everyone passes until this round and phase begin.
    Reach(u32, Name),
    /// Everyone passes until a figure is to decide in this round and phase.
    Until(u32, Name, Name),
    Expect(Vec<Expectation>),
}

#[derive(Deserialize)]
pub(super) enum Target {
    Nothing,
    At(Name),
    On(i16, i16),
    Via(Vec<Pose>),
}

pub(crate) struct Script {
    pub name: String,
    /// One for each grid.
    pub(super) scenarios: Vec<Arc<Scenario>>,
    pub(super) runs: Vec<Vec<Step>>,
}

impl Script {
    pub(super) fn read_with(source: &Source, mut library: Library) -> Result<Self, Problem> {
        let place = source.root();
        let file: ScriptFile = place.document("Script", VERSION)?;
        let rules = place.field("rules").blame(Scenario::find_rules(file.rules.as_str(), RULESETS))?;
        if file.figures.len().max(file.walls.len()).max(file.runs.len()) > MOST_ENTRIES {
            return Err(place.problem(format!("a script has at most {MOST_ENTRIES} figures, walls or runs")));
        }
        let entries: Vec<Name> =
            if file.proves.is_empty() { Vec::new() } else { rules.entries()?.iter().map(|entry| entry.name).collect() };
        if let Some(index) = file.proves.iter().position(|name| !entries.contains(name)) {
            return Err(place.field("proves").item(index).problem(format!("unknown entry \"{}\"", file.proves[index])));
        }
        if !(1..=3).contains(&file.grids.len()) {
            return Err(place.field("grids").problem("a script is played on one to three grids"));
        }
        let scenarios = file.grids.iter().map(|&grid| file.stage(source, rules, grid, &mut library).map(Arc::new));
        Ok(Self { scenarios: scenarios.collect::<Result<_, _>>()?, name: file.name, runs: file.runs })
    }
}

impl ScriptFile {
    fn stage(
        &self,
        source: &Source,
        rules: &'static dyn Ruleset,
        grid: Grid,
        library: &mut Library,
    ) -> Result<Scenario, Problem> {
        let (file, place) = (self, source.root());
        let map = field(place, file, grid, &Scenery::read(&library.asset(SCENERY_FILE)?)?)?;
        let side = |(index, name): (u8, &str)| {
            let player = if file.computer.contains(&index) { Player::Computer } else { Player::Person };
            SideSetup { name: Name::new(name), player, typed_dice: true, goal: Goal::Rout, orders: String::new() }
        };
        let sides: Vec<_> = (0..).zip(["Heroes", "Enemies"]).map(side).collect();
        let mut figures = Vec::new();
        for (index, entry) in file.figures.iter().enumerate() {
            if entry.side > 1 || grid.turn(entry.at.facing, 0) != entry.at.facing || map.index(entry.at.at).is_none() {
                return Err(place.field("figures").item(index).problem(
                    "a side is 0 or 1, a facing is 0 to 5 (or 7 on squares), and a figure must be on the field",
                ));
            }
            figures.push(Placement {
                standee: None,
                is: entry.is,
                name: entry.name.unwrap_or(entry.is),
                side: Side(entry.side),
                pose: entry.at,
                entrance: Entrance::AtOnce,
            });
        }
        let populate = rules.prepare(&Setting { place, map: &map, sides: &sides, figures: &figures }, library)?;
        Ok(Scenario {
            name: Name::new("Script"),
            story: String::new(),
            difficulty: 0,
            rules,
            map,
            sides,
            figures,
            hints: Vec::new(),
            is_endless: !file.ends,
            source: source.clone(),
            files: Vec::new(),
            populate,
        })
    }
}

fn field(place: Place, file: &ScriptFile, grid: Grid, scenery: &Scenery) -> Result<Map, Problem> {
    let farthest =
        file.figures.iter().map(|entry| grid.column_and_row(entry.at.at)).map(|(x, y)| x.abs().max(y.abs())).max();
    let radius = farthest.unwrap_or(0).clamp(*RADII.start(), *RADII.end());
    let across = 2 * radius + 1;
    let grass = Tile { terrain: *place.blame(scenery.terrains.find(Name::new("Grass")))?, prop: None, height: 0 };
    let mut tiles = vec![grass; (across * across) as usize];
    let blank = Map::new(grid, (-radius, -radius), across, tiles.clone(), Vec::new());
    for (index, ground) in file.ground.iter().enumerate() {
        let place = place.field("ground").item(index);
        tiles[blank.index(ground.at).ok_or_else(|| place.problem("this is off the field"))?] = Tile {
            terrain: place
                .blame(ground.terrain.map(|name| scenery.terrains.find(name)).transpose())?
                .map_or(grass.terrain, |terrain| *terrain),
            prop: place.blame(ground.prop.map(|name| scenery.props.find(name)).transpose())?.copied(),
            height: ground.height,
        };
    }
    let wall = |(index, &(kind, at, side)): (usize, &(WallKind, (i16, i16), Compass))| {
        Ok(Wall::new(kind, place.field("walls").item(index).blame(Along::Edge(at, side).segment(grid, Cell::from))?))
    };
    let walls = file.walls.iter().enumerate().map(wall).collect::<Result<_, _>>()?;
    Ok(Map::new(grid, (-radius, -radius), across, tiles, walls))
}
