//! The encounter file, and the checked scenario that it becomes.

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{Entrance, Goal, Id, Library, Player, Populate, Ruleset, Setting, Side};
use crate::{
    files::{Name, Place, Problem, Source, own, quoted, suggestion},
    grid::{Cell, Compass, Grid, Pose},
    map::Map,
};

const VERSION: u32 = 1;
pub(crate) const MOST_FIGURES: usize = 1000;
pub(crate) const MOST_SIDES: usize = 8;

/// `map`, `options`, `content` and a figure's `with` are read apart, by whoever knows their shape.
#[derive(Deserialize)]
#[serde(rename = "Encounter", deny_unknown_fields)]
pub(crate) struct EncounterFile {
    #[serde(rename = "version")]
    _version: u32,
    pub name: Name,
    pub rules: Name,
    #[serde(default)]
    pub story: String,
    /// Easier fights come first in the menu.
    #[serde(default)]
    pub difficulty: u8,
    #[serde(rename = "map")]
    _map: IgnoredAny,
    pub sides: Vec<SideEntry>,
    pub figures: Vec<FigureEntry>,
    #[serde(default)]
    pub hints: Vec<Hint>,
    #[serde(default, rename = "options")]
    _options: IgnoredAny,
    #[serde(default, rename = "content")]
    _content: IgnoredAny,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SideEntry {
    pub name: Name,
    #[serde(default)]
    pub player: Player,
    #[serde(default)]
    pub goal: GoalEntry,
    /// The goal in one sentence.
    #[serde(default)]
    pub orders: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum GoalEntry {
    #[default]
    Rout,
    Defeat(Name),
    Survive {
        rounds: u16,
    },
    Reach {
        cells: Vec<(i16, i16)>,
        figures: u16,
    },
    Hold {
        cells: Vec<(i16, i16)>,
        rounds: u16,
    },
}

impl GoalEntry {
    pub fn cells(&self, grid: Grid) -> Vec<Cell> {
        let (Self::Reach { cells, .. } | Self::Hold { cells, .. }) = self else { return Vec::new() };
        cells.iter().map(|&(column, row)| grid.cell(column.into(), row.into())).collect()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FigureEntry {
    pub is: Name,
    #[serde(default)]
    pub name: Option<Name>,
    pub side: Name,
    pub at: (i16, i16),
    #[serde(default)]
    pub facing: Option<Compass>,
    #[serde(default)]
    pub hidden: bool,
    /// The round in which it joins the fight.
    #[serde(default)]
    pub arrives: Option<u16>,
    #[serde(default)]
    pub standee: Option<Name>,
    #[serde(default, rename = "with")]
    _with: IgnoredAny,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hint {
    pub when: Name,
    pub text: String,
}

#[derive(Clone)]
pub(crate) struct SideSetup {
    pub name: Name,
    pub player: Player,
    pub typed_dice: bool,
    pub goal: Goal,
    pub orders: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// What it is, in the ruleset's content.
    pub is: Name,
    pub name: Name,
    pub side: Side,
    pub pose: Pose,
    pub entrance: Entrance,
    /// The body that it is drawn with, in place of its own.
    pub standee: Option<Name>,
}

/// An encounter that is ready to play.
pub(crate) struct Scenario {
    pub name: Name,
    pub story: String,
    pub difficulty: u8,
    pub rules: &'static dyn Ruleset,
    pub map: Map,
    pub sides: Vec<SideSetup>,
    pub figures: Vec<Placement>,
    pub hints: Vec<Hint>,
    /// No goal ends it, so that a script can go on after its last foe falls.
    pub is_endless: bool,
    /// The encounter's own text, and every other file that it used.
    pub source: Source,
    pub files: Vec<(String, Source)>,
    pub populate: Populate,
}

impl EncounterFile {
    pub fn read(place: Place) -> Result<Self, Problem> {
        place.document("Encounter", VERSION)
    }
}

impl Scenario {
    pub fn read(source: Source, library: Library, rulesets: &[&'static dyn Ruleset]) -> Result<Self, Problem> {
        Self::read_as(source, library, rulesets, false)
    }

    pub(super) fn read_as(
        source: Source,
        mut library: Library,
        rulesets: &[&'static dyn Ruleset],
        is_camp: bool,
    ) -> Result<Self, Problem> {
        let place = source.root();
        let file = EncounterFile::read(place)?;
        let rules = place.field("rules").blame(Self::find_rules(file.rules.as_str(), rulesets))?;
        let is_endless = is_camp || rules.is_free();
        let map = library.map(place.field("map"))?;
        let figures = read_figures(place.field("figures"), &file, &map)?;
        let sides = read_sides(place.field("sides"), &file.sides, &figures, &map, is_endless)?;
        for (index, hint) in file.hints.iter().enumerate() {
            if !rules.moments().contains(&hint.when.key()) {
                let cause = format!(
                    "unknown moment \"{}\"{}",
                    hint.when,
                    suggestion(hint.when.key(), rules.moments().iter().copied())
                );
                return Err(place.field("hints").item(index).field("when").problem(cause));
            }
        }
        let populate = rules.prepare(&Setting { place, map: &map, sides: &sides, figures: &figures }, &mut library)?;
        let EncounterFile { name, story, difficulty, hints, .. } = file;
        Ok(Self {
            name,
            story,
            difficulty,
            rules,
            map,
            sides,
            figures,
            hints,
            is_endless,
            source,
            files: library.used,
            populate,
        })
    }

    /// The same encounter, with some of its figures played by characters from files: place, file and name.
    pub fn recast(&self, cast: &[(usize, &str, Name)]) -> Source {
        let change = |&(index, file, name): &(usize, &str, Name)| {
            let figure = self.source.root().field("figures").item(index);
            let kept = ["side", "at", "facing", "hidden", "arrives", "with"]
                .into_iter()
                .filter_map(|field| Some((field, figure.get(field)?)));
            let kept: String = kept.map(|(field, value)| format!(", {field}: {}", value.text())).collect();
            (figure, format!("(is: {}, name: {}{kept})", quoted(file), quoted(name.as_str())))
        };
        self.source.replacing(cast.iter().map(change).collect())
    }

    /// The copy that it holds of a file that the encounter names.
    pub fn file_named(&self, name: &str) -> Option<&Source> {
        self.files.iter().find(|(key, _)| key.strip_prefix("./") == Some(name)).map(|(_, source)| source)
    }

    /// What it has read from the user's content folder.
    pub fn own_content(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().filter(|(key, _)| key.contains(super::library::OWN)).map(|(_, source)| source)
    }

    pub fn find_rules(name: &str, rulesets: &[&'static dyn Ruleset]) -> Result<&'static dyn Ruleset, String> {
        let found = rulesets.iter().find(|rules| rules.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            format!("unknown ruleset \"{name}\"{}", suggestion(name, rulesets.iter().map(|rules| rules.name())))
        })
    }
}

fn cell_on(map: &Map, (column, row): (i16, i16)) -> Result<Cell, String> {
    let cell = map.grid.cell(column.into(), row.into());
    map.index(cell).map(|_| cell).ok_or_else(|| {
        format!("({column}, {row}) is off the map, which runs from (0, 0) to ({}, {})", map.columns - 1, map.rows - 1)
    })
}

fn read_figures(place: Place, file: &EncounterFile, map: &Map) -> Result<Vec<Placement>, Problem> {
    if file.figures.len() > MOST_FIGURES {
        return Err(place.problem(format!("an encounter has at most {MOST_FIGURES} figures")));
    }
    let called = |entry: &FigureEntry| entry.name.unwrap_or(entry.is);
    let read = |(index, entry): (usize, &FigureEntry)| {
        let place = place.item(index);
        let side = file.sides.iter().position(|side| side.name == entry.side).ok_or_else(|| {
            let hint = suggestion(entry.side.as_str(), file.sides.iter().map(|side| side.name.as_str()));
            place.field("side").problem(format!("unknown side \"{}\"{hint}", entry.side))
        })?;
        let pose = Pose::new(
            place.field("at").blame(cell_on(map, entry.at))?,
            place.field("facing").blame(entry.facing.map(|way| map.grid.facing(way)).transpose())?.unwrap_or_default(),
        );
        // Namesakes are numbered, those on the board first, so that no number gives away one that is not.
        let is_late = |entry: &FigureEntry| entry.hidden || entry.arrives > Some(1);
        let count = |entries: &[FigureEntry], late| {
            entries.iter().filter(|it| called(it) == called(entry) && is_late(it) == late).count()
        };
        let (late, plain) = (is_late(entry), count(&file.figures, false));
        let number = count(&file.figures[..=index], late) + if late { plain } else { 0 };
        let name = match number == 1 && count(&file.figures, late) == 1 {
            true => called(entry),
            false => called(entry).numbered(number),
        };
        let entrance = match (entry.hidden, entry.arrives) {
            (true, Some(_)) => {
                return Err(place.field("arrives").problem("a figure is hidden or arrives later, not both"));
            }
            (_, Some(0)) => return Err(place.field("arrives").problem("rounds count from 1")),
            (true, None) => Entrance::Ambush,
            (false, Some(round @ 2..)) => Entrance::Round(round.into()),
            (false, _) => Entrance::AtOnce,
        };
        place.field("standee").blame(entry.standee.map(own::check_body).transpose())?;
        Ok(Placement { is: entry.is, name, side: Side(side as u8), pose, entrance, standee: entry.standee })
    };
    file.figures.iter().enumerate().map(read).collect()
}

fn read_sides(
    place: Place,
    entries: &[SideEntry],
    figures: &[Placement],
    map: &Map,
    may_be_empty: bool,
) -> Result<Vec<SideSetup>, Problem> {
    if !(2..=MOST_SIDES).contains(&entries.len()) {
        return Err(place.problem(format!("an encounter has 2 to {MOST_SIDES} sides")));
    }
    let read = |(index, entry): (usize, &SideEntry)| {
        let place = place.item(index);
        let side = Side(index as u8);
        if entries[..index].iter().any(|earlier| earlier.name == entry.name) {
            return Err(place.field("name").problem(format!("two sides are named \"{}\"", entry.name)));
        }
        if !may_be_empty && figures.iter().all(|figure| figure.side != side) {
            return Err(place.problem(format!("the side \"{}\" has no figures", entry.name)));
        }
        let (goal, plain_orders) = place.field("goal").blame(read_goal(&entry.goal, side, figures, map))?;
        let orders = entry.orders.clone().unwrap_or(plain_orders);
        Ok(SideSetup { name: entry.name, player: entry.player, typed_dice: false, goal, orders })
    };
    entries.iter().enumerate().map(read).collect()
}

fn read_goal(entry: &GoalEntry, side: Side, figures: &[Placement], map: &Map) -> Result<(Goal, String), String> {
    let ground = |pairs: &[(i16, i16)]| {
        let cells = pairs.iter().map(|&pair| cell_on(map, pair)).collect::<Result<Vec<_>, _>>()?;
        let is_usable = cells.iter().any(|&cell| map.is_walkable(cell));
        if is_usable { Ok(cells) } else { Err("this goal has no cell that can be stood on".to_owned()) }
    };
    Ok(match *entry {
        GoalEntry::Survive { rounds: 0 } | GoalEntry::Hold { rounds: 0, .. } | GoalEntry::Reach { figures: 0, .. } => {
            return Err("a goal's count is at least 1".into());
        }
        GoalEntry::Rout => (Goal::Rout, "Defeat every foe.".into()),
        GoalEntry::Defeat(name) => {
            let foes = || (1..).map(Id).zip(figures).filter(|(_, figure)| figure.side != side);
            let unknown = || {
                format!(
                    "no foe is named \"{name}\"{}",
                    suggestion(name.as_str(), foes().map(|(_, foe)| foe.name.as_str()))
                )
            };
            (Goal::Defeat(foes().find(|(_, foe)| foe.name == name).ok_or_else(unknown)?.0), format!("Defeat {name}."))
        }
        GoalEntry::Survive { rounds } => {
            (Goal::Survive { rounds: rounds.into() }, format!("Hold out for {rounds} rounds."))
        }
        GoalEntry::Reach { ref cells, figures: count } => {
            if usize::from(count) > figures.iter().filter(|figure| figure.side == side).count().min(cells.len()) {
                return Err(format!("this goal needs {count} figures and as many cells, and there are fewer"));
            }
            (
                Goal::Reach { cells: ground(cells)?, figures: count.into() },
                format!("Get {count} onto the marked ground."),
            )
        }
        GoalEntry::Hold { ref cells, rounds } => (
            Goal::Hold { cells: ground(cells)?, rounds: rounds.into() },
            format!("Hold the marked ground for {rounds} rounds."),
        ),
    })
}
