//! How a game is laid out on the table. It is saved with the game, but undo leaves it alone.

use bevy_egui::egui::{Pos2, Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::{
    super::board::{Lens, Posture},
    Chair, Glass,
    turned::Turn,
};
use crate::{
    art,
    battle::{Customs, FigureView, Id, Scenario, Side, Stance, View},
    grid::{Grid, Pose},
};

/// Whoever throws dice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Person {
    At(Chair),
    /// Whoever rolls for the foes.
    Master,
}

/// Where a miniature was last known to stand: its figure's pose, and where the view was then.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    figure: FigureView,
    middle: Pos2,
}

/// Something to be done with a miniature. Places are on the map's plane as the view now lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Errand {
    pub figure: FigureView,
    pub from: Option<Pos2>,
    pub to: Option<Pos2>,
}

impl Errand {
    /// To the nearest unit, if it is to be moved across the glass.
    pub fn way(&self) -> Option<Vec2> {
        Some((self.to? - self.from?).round()).filter(|&way| way != Vec2::ZERO)
    }

    pub fn words(&self) -> String {
        let name = self.figure.name;
        match (self.from, self.to) {
            (None, _) => format!("Place {name}"),
            (_, None) => format!("Take {name} off"),
            (from, to) if from == to => format!("Turn {name}"),
            _ => format!("Move {name}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tabletop {
    pub is_one_screen: bool,
    /// The point of the map's plane that is in the middle of the TV, once there is a TV to say so.
    pub middle: Option<(f32, f32)>,
    pub quarter_turns: u8,
    pub is_locked: bool,
    /// The computer's turns are played without being proposed.
    pub is_trusting: bool,
    /// The sides that have no miniatures, and the figures that differ from their side.
    pub without_minis: Vec<Side>,
    pub own_minis: Vec<(Id, bool)>,
    pub own_chairs: Vec<(Id, Chair)>,
    pub real_dice: Vec<Person>,
}

impl Tabletop {
    pub fn new(is_one_screen: bool) -> Self {
        Self {
            is_one_screen,
            is_locked: is_one_screen,
            real_dice: Chair::ALL.map(Person::At).into(),
            ..Self::default()
        }
    }

    pub fn middle(&self) -> Pos2 {
        self.middle.unwrap_or_default().into()
    }

    pub fn turn(&self, glass: Glass) -> Turn {
        Turn { about: glass.rect().center(), quarters: self.quarter_turns }
    }

    pub fn lens(&self, glass: Glass) -> Lens {
        Lens { origin: glass.rect().center() - self.middle().to_vec2() * glass.zoom, zoom: glass.zoom }
    }

    /// The part of the map's plane that the TV shows.
    pub fn outline(&self, glass: Glass) -> Rect {
        Rect::from_center_size(self.middle(), self.turn(glass).rect(glass.rect()).size() / glass.zoom)
    }

    /// On the whole map if it fits, and otherwise as near to the party as the map allows.
    pub fn frame(&mut self, scenario: &Scenario, view: &View, glass: Glass) {
        let (bounds, grid) = (Lens::bounds(&scenario.map), scenario.map.grid);
        let party = view.figures.iter().filter(|figure| figure.side == Side::PARTY);
        let party =
            Rect::from_points(&party.map(|figure| art::centre(grid, figure.pose.at).into()).collect::<Vec<_>>());
        let slack = (bounds.size() - self.outline(glass).size()).max(Vec2::ZERO);
        let wanted = if party.is_finite() { party.center() } else { bounds.center() };
        self.middle = Some(Rect::from_center_size(bounds.center(), slack).clamp(wanted).into());
    }

    /// By whole columns and rows, so that the grid stays where it is on the glass.
    pub fn shift(&mut self, grid: Grid, (columns, rows): (i32, i32)) {
        self.middle = Some((self.middle() + Vec2::from(art::centre(grid, grid.cell(columns, rows)))).into());
    }

    pub fn has_mini(&self, figure: &FigureView) -> bool {
        let own = self.own_minis.iter().find(|(id, _)| *id == figure.id);
        own.map_or(!self.without_minis.contains(&figure.side), |(_, has_mini)| *has_mini)
    }

    /// The party is dealt round the chairs in its order, until told otherwise.
    pub fn chair(&self, figure: Id, view: &View, chairs: &[Chair]) -> Option<Chair> {
        let nth = view.figures.iter().filter(|it| it.side == Side::PARTY).position(|it| it.id == figure)?;
        let own = self.own_chairs.iter().find(|(id, chair)| *id == figure && chairs.contains(chair));
        Some(own.map(|(_, chair)| chair).or(chairs.get(nth % chairs.len().max(1))).copied().unwrap_or_default())
    }

    /// A roll for the whole party is thrown if anyone in it throws.
    pub fn customs(&self, view: &View, chairs: &[Chair], sides: usize) -> Customs {
        let throws = |figure: &FigureView| {
            Some((figure.id, self.real_dice.contains(&Person::At(self.chair(figure.id, view, chairs)?))))
        };
        let own_dice: Vec<_> = view.figures.iter().filter_map(throws).collect();
        let is_real = |side: &Side| match *side {
            Side::PARTY => own_dice.iter().any(|(_, throws)| *throws),
            _ => self.real_dice.contains(&Person::Master),
        };
        let real_dice = (0..sides as u8).map(Side).filter(is_real).collect();
        Customs { real_dice, own_dice, has_proposals: !self.is_one_screen && !self.is_trusting }
    }

    /// Where the miniatures should be. The fallen, and those beyond the TV's edge, have theirs taken off.
    pub fn spots(&self, view: &View, grid: Grid, glass: Glass) -> Vec<Spot> {
        let is_on_glass = |figure: &&FigureView| self.outline(glass).contains(place(grid, figure));
        let standing =
            view.figures.iter().filter(|figure| self.has_mini(figure) && figure.portrait.stance != Stance::Out);
        standing.filter(is_on_glass).map(|figure| Spot { figure: figure.clone(), middle: self.middle() }).collect()
    }

    pub fn errands(&self, placed: &[Spot], wanted: &[Spot], grid: Grid, has_facing: bool) -> Vec<Errand> {
        let at = |spot: &Spot| place(grid, &spot.figure) + (self.middle() - spot.middle);
        let key = |spot: &Spot| {
            (
                spot.middle,
                Pose {
                    facing: if has_facing { spot.figure.pose.facing } else { Default::default() },
                    ..spot.figure.pose
                },
            )
        };
        let moves = wanted.iter().filter_map(|spot| {
            let old = placed.iter().find(|old| old.id() == spot.id());
            (old.map(key) != Some(key(spot))).then(|| Errand {
                figure: spot.figure.clone(),
                from: old.map(at),
                to: Some(at(spot)),
            })
        });
        let gone = placed.iter().filter(|old| wanted.iter().all(|spot| spot.id() != old.id()));
        moves.chain(gone.map(|old| Errand { figure: old.figure.clone(), from: Some(at(old)), to: None })).collect()
    }
}

impl Spot {
    pub fn id(&self) -> Id {
        self.figure.id
    }
}

fn place(grid: Grid, figure: &FigureView) -> Pos2 {
    Posture::of(grid, figure.size, figure.pose).at
}
