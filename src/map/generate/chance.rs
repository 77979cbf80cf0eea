//! Random choices, smooth noise and winding lines.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::grid::Point;

pub(super) const CELL: i32 = Point::PER_CELL;

/// It draws only raw numbers, because `rand` may change how it makes ranges and shuffles.
pub(super) struct Chance(Pcg32);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Another, for use while this one is borrowed.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }

    /// Both ends count. It is `least` if `most` is lower.
    pub fn between(&mut self, least: i32, most: i32) -> i32 {
        let choices = (most - least).max(0) as u64 + 1;
        least + ((u64::from(self.0.next_u32()) * choices) >> 32) as i32
    }

    pub fn percent(&mut self, percent: i32) -> bool {
        self.between(1, 100) <= percent
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.between(0, N as i32 - 1) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0, last as i32) as usize);
        }
    }

    /// `count` choices, with none coming again until all have come.
    pub fn deal<T: Copy, const N: usize>(&mut self, mut choices: [T; N], count: usize) -> Vec<T> {
        let mut dealt = Vec::new();
        while dealt.len() < count {
            self.shuffle(&mut choices);
            dealt.extend(choices);
        }
        dealt.truncate(count);
        dealt
    }

    /// Its patches are about `cells` across.
    pub fn noise(&mut self, cells: i32) -> Noise {
        let span = cells * CELL;
        Noise { salt: self.0.next_u32(), span, shift: (self.between(0, span), self.between(0, span)) }
    }

    /// Points at most half a cell apart on a winding way, both ends included.
    pub fn wander(&mut self, from: Point, to: Point) -> Vec<Point> {
        let mut points = vec![from];
        self.wander_on(from, to, &mut points);
        points
    }

    fn wander_on(&mut self, from: Point, to: Point, points: &mut Vec<Point>) {
        let (x, y) = (to.x - from.x, to.y - from.y);
        if x.abs().max(y.abs()) <= CELL / 2 {
            return points.push(to);
        }
        let bend = self.between(-22, 22);
        let middle = from.plus((x / 2 - y * bend / 100, y / 2 + x * bend / 100));
        self.wander_on(from, middle, points);
        self.wander_on(middle, to, points);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Noise {
    salt: u32,
    span: i32,
    shift: (i32, i32),
}

impl Noise {
    /// From 0 to 100, and mostly from 25 to 75.
    pub fn at(self, point: Point) -> i32 {
        let split = |value: i32| {
            let part = value.rem_euclid(self.span) * 256 / self.span;
            (value.div_euclid(self.span), part * part * (768 - 2 * part) / 65536)
        };
        let point = point.plus(self.shift);
        let ((x, across), (y, down)) = (split(point.x), split(point.y));
        let blend = |from: i32, to: i32, part: i32| from + (to - from) * part / 256;
        let row = |y: i32| blend(self.knot(x, y), self.knot(x + 1, y), across);
        blend(row(y), row(y + 1), down)
    }

    fn knot(self, x: i32, y: i32) -> i32 {
        let stir = |value: u32| (value ^ (value >> 15)).wrapping_mul(0x85EB_CA6B);
        let mixed = stir(stir(stir(self.salt.wrapping_add(x as u32)).wrapping_add(y as u32)));
        ((mixed >> 16) % 101) as i32
    }
}
