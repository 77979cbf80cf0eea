//! Writing a draft as RON, with its picture beside it.

use std::path::{Path, PathBuf};

use super::{Draft, Fields, Placed};
use crate::{
    battle::{Entrance, GoalEntry, Player, SideEntry, find},
    files::{LARGEST_FILE, Problem, quoted, read_at_most, write_atomically},
};

impl Fields {
    fn to_text(&self) -> String {
        format!("({})", self.0.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", "))
    }
}

fn side_text(side: &SideEntry) -> String {
    let player = if side.player == Player::Person { ", player: Person" } else { "" };
    let spaced = ron::ser::PrettyConfig::new().depth_limit(0);
    let goal = (side.goal != GoalEntry::Rout)
        .then(|| format!(", goal: {}", ron::ser::to_string_pretty(&side.goal, spaced).unwrap_or_default()));
    let orders = side.orders.as_ref().map(|orders| format!(", orders: {}", quoted(orders)));
    format!("(name: {}{player}{}{})", quoted(side.name.as_str()), goal.unwrap_or_default(), orders.unwrap_or_default())
}

impl Draft {
    fn figure_text(&self, figure: &Placed) -> String {
        let (grid, setup) = (self.map.grid, &self.setup);
        let side = setup.sides.get(figure.side.index()).map_or("", |side| side.name.as_str());
        let facing = grid.compass().get(usize::from(figure.pose.facing.0)).filter(|_| setup.rules().has_facing());
        let fields = [
            Some(format!("is: {}", quoted(figure.is.as_str()))),
            figure.name.map(|name| format!("name: {}", quoted(name.as_str()))),
            Some(format!("side: {}, at: {:?}", quoted(side), grid.column_and_row(figure.pose.at))),
            facing.map(|way| format!("facing: {way:?}")),
            match figure.entrance {
                Entrance::AtOnce => None,
                Entrance::Ambush => Some("hidden: true".into()),
                Entrance::Round(round) => Some(format!("arrives: {round}")),
            },
            figure.standee.map(|body| format!("standee: {}", quoted(body.as_str()))),
            (!figure.with.is_empty()).then(|| format!("with: {}", figure.with.to_text())),
        ];
        format!("({})", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// The map is named, or else written in place.
    pub fn encounter_text(&self, map_file: Option<&str>) -> String {
        let setup = &self.setup;
        let list = |lines: Vec<String>| {
            format!("[\n{}    ]", lines.iter().map(|line| format!("        {line},\n")).collect::<String>())
        };
        let fields = [
            ("version", Some("1".into())),
            ("name", Some(quoted(setup.name.as_str()))),
            ("rules", Some(quoted(setup.rules().name()))),
            ("story", (!setup.story.is_empty()).then(|| quoted(&setup.story))),
            ("options", (!setup.options.is_empty()).then(|| setup.options.to_text())),
            ("sides", Some(list(setup.sides.iter().map(side_text).collect()))),
            ("figures", Some(list(setup.figures.iter().map(|figure| self.figure_text(figure)).collect()))),
            ("map", Some(map_file.map_or_else(|| self.map.to_text().replace('\n', "\n    "), quoted))),
        ];
        let kept = setup.kept.0.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let fields = fields.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(kept);
        format!("Encounter(\n{})\n", fields.map(|(name, value)| format!("    {name}: {value},\n")).collect::<String>())
    }

    /// Whether there is more to it than a map.
    pub fn is_encounter(&self) -> bool {
        let setup = &self.setup;
        !(setup.figures.is_empty() && setup.story.is_empty() && setup.options.is_empty() && setup.kept.is_empty())
    }

    /// As one file: an encounter with its map in place, or a bare map.
    pub fn to_text(&self) -> String {
        if self.is_encounter() { self.encounter_text(None) } else { self.map.to_text() + "\n" }
    }

    /// The files that hold it, to be watched for changes.
    pub fn files(&self) -> Vec<PathBuf> {
        let map = self
            .home
            .as_ref()
            .zip(self.map_file.as_ref())
            .and_then(|(home, name)| find(home.with_file_name(name)).ok());
        self.home.iter().cloned().chain(map).collect()
    }

    /// Makes `path` its home. A map that had its own file keeps it, unless this is a copy somewhere else.
    pub fn save(&mut self, path: &Path) -> Result<(), Problem> {
        let map_path = self.files().into_iter().nth(1).filter(|_| self.home.as_deref() == Some(path));
        self.place_picture(map_path.as_deref().unwrap_or(path))?;
        match &map_path {
            Some(map_path) => {
                write_atomically(map_path, self.map.to_text() + "\n")?;
                write_atomically(path, self.encounter_text(self.map_file.as_deref()))?;
            }
            None => write_atomically(path, self.to_text())?,
        }
        (self.home, self.map_file) = (Some(path.into()), self.map_file.take().filter(|_| map_path.is_some()));
        Ok(())
    }

    /// Sees that the picture is beside a file, under a name that no other picture there has.
    fn place_picture(&mut self, beside: &Path) -> Result<(), Problem> {
        let Some(picture) = &mut self.map.picture else { return Ok(()) };
        let Ok(bytes) = &picture.bytes else { return Ok(()) };
        let holds_it =
            |name: &str| read_at_most(&beside.with_file_name(name), LARGEST_FILE).is_ok_and(|there| *there == **bytes);
        if holds_it(&picture.file) {
            return Ok(());
        }
        let stem = beside.file_name().unwrap_or_default().to_string_lossy();
        let (stem, ending) =
            (stem.split('.').next().unwrap_or_default(), crate::art::ending_of(bytes).unwrap_or("png"));
        let mut names =
            (1..).map(|nth| if nth == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{nth}.{ending}") });
        let name = names.find(|name| !beside.with_file_name(name).exists() || holds_it(name)).unwrap_or_default();
        if !holds_it(&name) {
            write_atomically(&beside.with_file_name(&name), bytes)?;
        }
        picture.file = name;
        Ok(())
    }
}
