//! What is drawn over the ground: the grid, walls, doors and labels.

use super::{
    BLACK, Colour, Drawing, INK, Pen, Shape, WHITE, Window, cells_in, extent, is_near,
    lettering::{Align, Text, wrap},
    outlines, sides,
};
use crate::{
    art::{ROW_HEIGHT, place},
    map::{Footing, Label, Map, Tile, Wall, WallKind},
};

const STONE: Colour = [196, 188, 170, 255];
const TIMBER: Colour = [208, 132, 56, 255];
const GOLD: Colour = [240, 192, 84, 255];
const PARCHMENT: Colour = [240, 226, 190, 255];
const SECRET: Colour = [150, 24, 24, 255];

/// In letters.
pub(super) const LONGEST_LABEL: usize = 200;
const LONGEST_LINE: usize = 28;
const LABEL_SIZE: f32 = 28.0;
/// Thousands of walls in one path are slow to paint where they cross.
const WALLS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// The drawing then stands in for the ground too.
    pub is_low_ink: bool,
    /// Pixels to a unit of the plane.
    pub scale: f32,
}

impl Style {
    fn paint(self, colour: Colour) -> Colour {
        if self.is_low_ink { WHITE } else { colour }
    }
}

/// All that shows in a window, in the plane's units. Some of it spills over.
pub(crate) fn overlay(map: &Map, window: Window, style: Style) -> Drawing {
    let mut drawing = Drawing::default();
    grid(&mut drawing, map, window, style);
    if style.is_low_ink {
        outlines::draw(&mut drawing, map, window, style);
    }
    walls(&mut drawing, map, map.wall_list().iter(), window, style);
    map.labels.iter().for_each(|it| label(&mut drawing, map, it, window, style));
    drawing
}

/// The walls alone, for programs that draw their own grid and doors.
pub(crate) fn masonry(map: &Map, window: Window, scale: f32) -> Drawing {
    let (mut drawing, fixed) = (Drawing::default(), map.wall_list().iter().filter(|wall| !wall.kind.is_door()));
    walls(&mut drawing, map, fixed, window, Style { is_low_ink: false, scale });
    drawing
}

fn grid(drawing: &mut Drawing, map: &Map, window: Window, style: Style) {
    let is_rock = |tile: &Tile| tile.terrain.footing == Footing::Solid;
    let mut lines = Shape::default();
    for (cell, tile) in cells_in(map, window) {
        for (side, beyond) in sides(map.grid, cell) {
            if map.tile(beyond).is_none_or(|other| cell < beyond && !(is_rock(tile) && is_rock(other))) {
                lines.line(side);
            }
        }
    }
    let (width, colour) = if style.is_low_ink { (1.2_f32, [150, 150, 150, 255]) } else { (2.2, [20, 16, 10, 150]) };
    drawing.draw(&lines, Pen::Line(width.max(0.5 / style.scale)), colour);
}

fn walls<'a>(drawing: &mut Drawing, map: &Map, walls: impl Iterator<Item = &'a Wall>, window: Window, style: Style) {
    let ends = |wall: &Wall| [wall.line.0, wall.line.1].map(|end| place(map.grid, end));
    let length = |[from, to]: [[f32; 2]; 2]| (to[0] - from[0]).hypot(to[1] - from[1]);
    let is_shown =
        |wall: &&Wall| is_near(window, ends(wall), 16.0 + if wall.is_open { length(ends(wall)) } else { 0.0 });
    let (walls, openings): (Vec<&Wall>, Vec<&Wall>) =
        walls.filter(is_shown).partition(|wall| wall.kind == WallKind::Wall);
    for (width, colour) in [(18.0, INK), (12.0, style.paint(STONE))] {
        for some in walls.chunks(WALLS_AT_ONCE) {
            let mut shape = Shape::default();
            some.iter().for_each(|wall| _ = shape.line(ends(wall)));
            drawing.draw(&shape, Pen::Line(width), colour);
        }
    }
    for door in openings.iter().filter(|wall| wall.kind.is_door()) {
        let [from, mut to] = ends(door);
        if door.is_open {
            to = [from[0] + (to[1] - from[1]) * 0.8, from[1] - (to[0] - from[0]) * 0.8];
        }
        let half = if door.is_open { 8.5 } else { 12.5 } / length([from, to]).max(1.0);
        let out = |[x, y]: [f32; 2], way: f32| [x + (to[1] - from[1]) * way, y - (to[0] - from[0]) * way];
        let leaf = [out(from, half), out(to, half), out(to, -half), out(from, -half)];
        drawing.outlined(Shape::default().polygon(leaf), style.paint(TIMBER), 3.0, INK);
        if !door.is_open {
            let middle = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
            let boss = if door.kind == WallKind::Door { style.paint(GOLD) } else { INK };
            drawing.outlined(Shape::default().circle(middle, 6.0), boss, 1.5, INK);
        }
    }
    // Posts would turn a curve of short walls into a string of beads.
    let long = walls.iter().filter(|wall| !style.is_low_ink && length(ends(wall)) > ROW_HEIGHT / 2.0);
    for post in long.chain(&openings).flat_map(|wall| ends(wall)).filter(|&post| is_near(window, [post; 2], 16.0)) {
        drawing.outlined(Shape::default().circle(post, 10.5), style.paint(STONE), 3.0, INK);
    }
}

/// On a plaque. A secret one's has a broken edge, so that colour is not all that tells it apart.
fn label(drawing: &mut Drawing, map: &Map, label: &Label, window: Window, style: Style) {
    let (at, whole) = (place(map.grid, label.at), extent(map));
    let mut words: String = label.text.chars().take(LONGEST_LABEL).collect();
    words.extend((words.len() < label.text.len()).then_some('…'));
    let (lines, leading) = (wrap(&words, LONGEST_LINE), LABEL_SIZE * 1.2);
    let height = lines.len() as f32 * leading + 8.0;
    // Letters are the slow part, so only those that may show are measured.
    let reach = [2.0 * LABEL_SIZE * LONGEST_LINE as f32, height];
    let bounds = [-1.0, 1.0].map(|way| [0, 1].map(|axis| at[axis] + way * reach[axis]));
    if lines.is_empty() || !is_near(window, bounds, 8.0) || !is_near(whole, [at; 2], ROW_HEIGHT) {
        return;
    }
    let lines: Vec<Text> = lines.iter().map(|line| Text::new(line)).collect();
    let half = [lines.iter().map(|line| line.width).fold(0.0, f32::max) * LABEL_SIZE / 2.0 + 10.0, height / 2.0];
    let [x, y] =
        [0, 1].map(|axis| at[axis].min(whole[1][axis] - half[axis] - 4.0).max(whole[0][axis] + half[axis] + 4.0));
    let corners = [[x - half[0], y - half[1]], [x + half[0], y + half[1]]];
    if !is_near(window, corners, 4.0) {
        return;
    }
    let (pen, colour) = match label.is_secret {
        true => (Pen::Dashes { width: 3.0, dash: 8.0 }, if style.is_low_ink { BLACK } else { SECRET }),
        false => (Pen::Line(2.0), INK),
    };
    drawing.draw(Shape::default().rectangle(corners), Pen::Fill, style.paint(PARCHMENT));
    drawing.draw(Shape::default().rectangle(corners), pen, colour);
    for (index, line) in lines.iter().enumerate() {
        let down = y + (index as f32 - (lines.len() - 1) as f32 / 2.0) * leading;
        drawing.draw(&line.at([x, down], LABEL_SIZE, Align::Middle), Pen::Fill, colour);
    }
}
