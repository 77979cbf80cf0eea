//! A map as other programs are to see it: on squares, with a line round whatever blocks sight.

use std::collections::BTreeMap;

use super::{File, Spot};
use crate::{
    art::{self, ROW_HEIGHT},
    grid::{Grid, Point, Segment},
    map::{Footing, Map, Wall, WallKind},
};

pub struct Layout<'a> {
    map: &'a Map,
    /// The top left, in squares from the centre of the first cell.
    corner: [f64; 2],
    /// In squares.
    pub size: [u32; 2],
}

impl<'a> Layout<'a> {
    pub fn of(map: &'a Map) -> Self {
        // In columns and rows: how far the cells reach before the first centre, and after the last.
        let (before, after) = match map.grid {
            Grid::Hex => ([2.0 / 3.0, 0.5], [2.0 / 3.0, 1.0]),
            Grid::PointedHex => ([0.5, 2.0 / 3.0], [1.0, 2.0 / 3.0]),
            Grid::Square => ([0.5; 2], [0.5; 2]),
        };
        let squares = |axis: usize, cells: f64| cells * step(map.grid)[axis];
        let last = [map.columns - 1, map.rows - 1].map(f64::from);
        Self {
            map,
            corner: [0, 1].map(|axis| -squares(axis, before[axis])),
            size: [0, 1].map(|axis| squares(axis, before[axis] + last[axis] + after[axis]).ceil() as u32),
        }
    }

    /// On the plane that art is drawn on.
    pub fn window(&self) -> [[f32; 2]; 2] {
        [[0; 2], self.size].map(|far| [0, 1].map(|axis| (self.corner[axis] as f32 + far[axis] as f32) * ROW_HEIGHT))
    }

    pub fn spot(&self, point: Point) -> Spot {
        let cells: [f64; 2] = point.in_cells().into();
        let [x, y] = [0, 1]
            .map(|axis| ((cells[axis] * step(self.map.grid)[axis] - self.corner[axis]) * 1e5).round() / 1e5 + 0.0);
        Spot { x, y }
    }

    pub fn doors(&self) -> impl Iterator<Item = ([Spot; 2], &Wall)> {
        let doors = self.map.wall_list().iter().filter(|wall| wall.kind.is_door());
        doors.map(|door| ([self.spot(door.line.0), self.spot(door.line.1)], door))
    }

    pub fn lines_of_sight(&self) -> Vec<Vec<Spot>> {
        let (map, grid) = (self.map, self.map.grid);
        let is_solid = |cell| map.footing(cell) == Some(Footing::Solid);
        let outlines = map.tiles().filter(|(cell, _)| is_solid(*cell)).flat_map(|(cell, _)| {
            let open = grid.facings().filter(move |&facing| !is_solid(grid.step(cell, facing)));
            open.filter_map(move |facing| grid.edge(cell, facing))
        });
        let walls = map.wall_list().iter().filter(|wall| wall.kind == WallKind::Wall).map(|wall| wall.line);
        let lines = joined(walls.collect()).into_iter().chain(joined(outlines.collect()));
        lines.map(|line| line.into_iter().map(|point| self.spot(point)).collect()).collect()
    }

    /// Whether a file still says what was written for this map.
    pub fn fits(&self, file: &File) -> bool {
        let is_near = |a: f64, b: f64| (a - b).abs() < 0.01;
        let is_at = |a: &Spot, b: &Spot| is_near(a.x, b.x) && is_near(a.y, b.y);
        let is_along = |a: &[Spot], b: &[Spot]| all_match(a, b, is_at);
        is_at(&file.resolution.map_origin, &Spot::default())
            && is_at(&file.resolution.map_size, &Spot { x: self.size[0].into(), y: self.size[1].into() })
            && file.objects_line_of_sight.as_ref().is_none_or(Vec::is_empty)
            && all_match(listed(&file.line_of_sight), &self.lines_of_sight(), |a, b| is_along(a, b))
            && all_match(listed(&file.portals), &self.doors().collect::<Vec<_>>(), |portal, (ends, door)| {
                is_along(&portal.bounds, ends) && portal.closed == Some(!door.is_open)
            })
            && all_match(listed(&file.lights), &self.map.lights, |lamp, light| {
                is_at(&lamp.position, &self.spot(light.at))
                    && lamp.range.is_some_and(|range| is_near(range, light.range.into()))
                    && lamp.colour() == Some(light.colour)
            })
    }
}

pub fn listed<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

fn all_match<A, B>(a: &[A], b: &[B], is_match: impl Fn(&A, &B) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_match(a, b))
}

/// A column and a row, in squares.
fn step(grid: Grid) -> [f64; 2] {
    art::spacing(grid).map(|step| f64::from(step) / f64::from(ROW_HEIGHT))
}

/// End to end where they meet, with no point in the middle of a straight run.
fn joined(segments: Vec<Segment>) -> Vec<Vec<Point>> {
    let mut onward = BTreeMap::<_, Vec<Point>>::new();
    segments.iter().rev().for_each(|Segment(from, to)| onward.entry((from.x, from.y)).or_default().push(*to));
    let way = |from: Point, to: Point| (i64::from(to.x - from.x), i64::from(to.y - from.y));
    let mut lines = Vec::new();
    for Segment(start, _) in segments {
        let (mut line, mut at) = (vec![start], start);
        while let Some(next) = onward.get_mut(&(at.x, at.y)).and_then(Vec::pop) {
            if let [.., before, _] = line[..]
                && let (a, b) = (way(before, at), way(at, next))
                && a.0 * b.1 == a.1 * b.0
                && a.0 * b.0 + a.1 * b.1 > 0
            {
                line.pop();
            }
            line.push(next);
            at = next;
        }
        if line.len() > 1 {
            lines.push(line);
        }
    }
    lines
}
