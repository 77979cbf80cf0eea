//! Ground in little ink: what each cell does to figures, as outlines and hatching.

use std::{collections::HashMap, f32::consts::FRAC_1_SQRT_2};

use resvg::tiny_skia::Transform;

use super::{
    BLACK, Drawing, Pen, Shape, Style, WHITE, Window, cells_in,
    lettering::{Align, Text},
    sides,
};
use crate::{
    art::centre,
    grid::{Cell, Grid},
    map::{Footing, Map},
};

const HATCH_GAP: f32 = 20.0;
const NAME_SIZE: f32 = 17.0;
/// Smaller letters than this many pixels are only dirt.
const LEGIBLE: f32 = 5.0;

pub fn draw(drawing: &mut Drawing, map: &Map, window: Window, style: Style) {
    let [mut hatching, mut changes, mut brinks, mut solid, mut low, mut words] = [(); 6].map(|()| Shape::default());
    let mut written = HashMap::new();
    let mut write = |text: String, [x, y]: [f32; 2]| {
        if NAME_SIZE * style.scale >= LEGIBLE {
            let shape = written.entry(text).or_insert_with_key(|text| {
                let text = Text::new(text);
                text.at([0.0; 2], text.fit(NAME_SIZE, 70.0), Align::Middle)
            });
            words.add(shape, Transform::from_translate(x, y));
        }
    };
    for (cell, tile) in cells_in(map, window) {
        let [x, y] = centre(map.grid, cell);
        hatch(&mut hatching, map.grid, cell, tile.terrain.footing);
        for (side, beyond) in sides(map.grid, cell).filter(|(_, beyond)| cell < *beyond) {
            let Some(beyond) = map.tile(beyond) else { continue };
            let [here, there] = [tile, beyond].map(|tile| (tile.terrain.footing.max(Footing::Cluttered), tile.height));
            if here != there {
                brinks.line(side);
            } else if tile.terrain != beyond.terrain {
                changes.line(side);
            }
        }
        if let Some(prop) = tile.prop {
            match prop.footing {
                Footing::Solid => _ = solid.circle([x, y], 42.0),
                Footing::Low => _ = low.rectangle([[x - 39.0, y - 22.0], [x + 39.0, y + 22.0]]),
                footing => hatch(&mut hatching, map.grid, cell, footing),
            }
            write(prop.name.to_string(), [x, y]);
        }
        if tile.height != 0 {
            write(format!("{:+}", tile.height), [x, y - 32.0]);
        }
    }
    drawing.draw(&hatching, Pen::Line(1.1), [150, 150, 150, 255]);
    drawing.draw(&changes, Pen::Line(2.0), [120, 120, 120, 255]);
    drawing.draw(&brinks, Pen::Line(3.5), BLACK);
    drawing.outlined(&solid, WHITE, 3.0, BLACK);
    drawing.outlined(&low, WHITE, 1.5, BLACK);
    drawing.draw(&words, Pen::Fill, [80, 80, 80, 255]);
}

fn hatch(shape: &mut Shape, grid: Grid, cell: Cell, footing: Footing) {
    let [x, y] = centre(grid, cell);
    match footing {
        Footing::Open => {}
        Footing::Cluttered => {
            for (across, down) in [(-26.0, -22.0), (20.0, -28.0), (32.0, 18.0), (-4.0, 32.0), (-32.0, 20.0)] {
                shape.circle([x + across, y + down], 3.5);
            }
        }
        Footing::Water => {
            for (left, down) in [(x - 32.0, y - 20.0), (x - 12.0, y + 4.0), (x - 28.0, y + 28.0)] {
                shape.0.move_to(left, down);
                shape.0.quad_to(left + 11.0, down - 12.0, left + 22.0, down);
                shape.0.quad_to(left + 33.0, down + 12.0, left + 44.0, down);
            }
        }
        Footing::Pit => {
            rule(shape, grid, cell, [FRAC_1_SQRT_2; 2]);
            rule(shape, grid, cell, [FRAC_1_SQRT_2, -FRAC_1_SQRT_2]);
        }
        Footing::Low => rule(shape, grid, cell, [1.0, 0.0]),
        Footing::Solid => rule(shape, grid, cell, [FRAC_1_SQRT_2; 2]),
    }
}

/// Lines square to `across`, which run on from one cell into the next.
fn rule(shape: &mut Shape, grid: Grid, cell: Cell, across: [f32; 2]) {
    let count = |[x, y]: [f32; 2]| (x * across[0] + y * across[1]) / HATCH_GAP;
    let sides: Vec<_> = sides(grid, cell).map(|(side, _)| (side, side.map(count))).collect();
    let middle = count(centre(grid, cell)).round();
    for line in (-4..=4).map(|offset| middle + offset as f32) {
        let mut ends = sides.iter().filter(|(_, [first, last])| (*first < line) != (*last < line)).map(
            |([from, to], [first, last])| {
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (line - first) / (last - first))
            },
        );
        if let (Some(from), Some(to)) = (ends.next(), ends.next()) {
            shape.line([from, to]);
        }
    }
}
