//! A map as RON that people can read and compare.

use std::collections::HashMap;

use super::{Map, Tile, Wall, WallKind};
use crate::{
    files::{Name, quoted},
    grid::Point,
};

/// Three decimals tell every 600th apart.
fn pair(point: Point) -> String {
    let short = |value: f64| format!("{:?}", (value * 1000.0).round() / 1000.0 + 0.0);
    let (x, y) = point.in_cells();
    format!("({}, {})", short(x), short(y))
}

/// Terrain, prop and height: what one symbol stands for.
type Kind = (Name, Option<Name>, i8);

fn kind(tile: &Tile) -> Kind {
    (tile.terrain.name, tile.prop.map(|prop| prop.name), tile.height)
}

impl Map {
    /// With no line ending, so that it can stand inside an encounter.
    pub fn to_text(&self) -> String {
        let (legend, symbols) = self.legend();
        let row = |tiles: &[Tile]| {
            quoted(&tiles.iter().map(|tile| symbols[&kind(tile)].to_string()).collect::<Vec<_>>().join(" "))
        };
        let flag = |name: &str, is_so: bool| if is_so { format!(", {name}: true") } else { String::new() };
        let lights = self.lights.iter().map(|light| {
            let [red, green, blue] = light.colour;
            format!(
                "(at: {}, range: {:?}, colour: \"#{red:02x}{green:02x}{blue:02x}\"{})",
                pair(light.at),
                light.range,
                flag("painted", light.is_painted)
            )
        });
        let labels = self.labels.iter().map(|label| {
            format!("(at: {}, text: {}{})", pair(label.at), quoted(&label.text), flag("secret", label.is_secret))
        });
        let walls = self.walls.iter().map(|wall| {
            let kind = if wall.kind == WallKind::Wall { String::new() } else { format!("kind: {:?}, ", wall.kind) };
            format!("({kind}along: {}{})", self.along(wall), flag("open", wall.is_open))
        });
        let mut text = format!("Map(\n    version: 1,\n    grid: {:?},\n", self.grid);
        if let Some(picture) = &self.picture {
            text += &format!(
                "    picture: (file: {}, from: {}, to: {}),\n",
                quoted(&picture.file),
                pair(picture.corners[0]),
                pair(picture.corners[1])
            );
        }
        let rows = self.tiles.chunks(self.columns as usize).map(row).collect();
        let lists = [
            ("legend", "{}", legend),
            ("rows", "[]", rows),
            ("walls", "[]", walls.collect()),
            ("lights", "[]", lights.collect()),
            ("labels", "[]", labels.collect()),
        ];
        for (name, brackets, lines) in lists.into_iter().filter(|(.., lines)| !lines.is_empty()) {
            let lines: String = lines.iter().map(|line| format!("        {line},\n")).collect();
            text += &format!("    {name}: {}\n{lines}    {},\n", &brackets[..1], &brackets[1..]);
        }
        text + ")"
    }

    /// Each kind of tile takes a symbol that suggests it, if that is free.
    fn legend(&self) -> (Vec<String>, HashMap<Kind, char>) {
        let (mut lines, mut symbols) = (Vec::new(), HashMap::new());
        for tile in &self.tiles {
            if symbols.contains_key(&kind(tile)) {
                continue;
            }
            let initial = tile.prop.map_or(tile.terrain.name, |prop| prop.name).as_str().chars().next().unwrap_or('x');
            let plain = match tile.terrain.footing.is_walkable() {
                _ if tile.prop.is_some() => String::from(initial),
                true => format!(".{}", initial.to_lowercase()),
                false if tile.terrain.footing == super::Footing::Solid => "#%".into(),
                false => "~_".into(),
            };
            let spare =
                ('a'..='z').chain('A'..='Z').chain('0'..='9').chain('\u{4e00}'..='\u{9fff}').chain('\u{20000}'..);
            let symbol =
                plain.chars().chain(spare).find(|symbol| !symbols.values().any(|taken| taken == symbol)).unwrap_or('?');
            symbols.insert(kind(tile), symbol);
            let prop = tile.prop.map_or_else(String::new, |prop| format!(", prop: {}", quoted(prop.name.as_str())));
            let height = if tile.height == 0 { String::new() } else { format!(", height: {}", tile.height) };
            lines.push(format!("'{symbol}': (terrain: {}{prop}{height})", quoted(tile.terrain.name.as_str())));
        }
        (lines, symbols)
    }

    /// As a cell's edge where it is one.
    fn along(&self, wall: &Wall) -> String {
        let (grid, end) = (self.grid, wall.line.0);
        let near = grid.within(grid.cell(end.x.div_euclid(Point::PER_CELL), end.y.div_euclid(Point::PER_CELL)), 2);
        let mut edges = near.flat_map(|cell| grid.facings().map(move |facing| (cell, facing)));
        match edges.find(|&(cell, facing)| grid.edge(cell, facing) == Some(wall.line)) {
            Some((cell, facing)) => {
                format!("Edge({:?}, {:?})", grid.column_and_row(cell), grid.compass()[usize::from(facing.0)])
            }
            None => format!("Line({}, {})", pair(wall.line.0), pair(wall.line.1)),
        }
    }
}
