//! One audience's picture of a fight: what is on the ground, who stands on it, and what is in the air.

mod area;
mod plans;

use bevy_egui::egui::{Color32, Shape, Stroke, Vec2, epaint::CircleShape, vec2};

use super::{
    board::{Board, Posture},
    probe,
    show::Show,
    theme,
};
use crate::{
    art,
    battle::{Aim, Audience, FigureView, Id, Missile, Scenario, Side, Stance, View},
    grid::{Cell, Pose},
    map::{Footing, Prop},
};

enum Upright<'a> {
    Prop(Cell, Prop),
    Figure(&'a FigureView),
}

pub struct Tableau<'a> {
    pub scenario: &'a Scenario,
    pub identity: u64,
    pub audience: Audience,
    pub view: &'a View,
    pub show: &'a Show,
    pub spotlight: Option<Id>,
    /// Those who are drawn as rings.
    pub minis: &'a [Id],
}

impl Tableau<'_> {
    /// Whether the audience may be shown a cell's ground.
    pub fn knows(&self, cell: Cell) -> bool {
        let chart = self.view.chart.as_ref().filter(|_| self.audience == Audience::Players);
        chart.is_none_or(|chart| self.scenario.map.index(cell).is_some_and(|index| chart.explored.has(index)))
    }

    fn is_in_sight(&self, cell: Cell) -> bool {
        self.view
            .chart
            .as_ref()
            .is_none_or(|chart| self.scenario.map.index(cell).is_some_and(|index| chart.in_sight.has(index)))
    }

    /// Those who lie in one hex are fanned out, so that each can be seen and pointed at.
    pub fn posture(&self, figure: &FigureView) -> Posture {
        let mut posture = self.show.posture(figure, self.scenario.map.grid);
        if !self.scenario.rules.has_facing() && !self.show.is_moving(figure.id) {
            posture.looks_left = self.has_foe_to_the_left(figure);
        }
        if figure.portrait.stance != Stance::Prone {
            return posture;
        }
        let pile = || {
            self.view
                .figures
                .iter()
                .filter(|other| other.portrait.stance == Stance::Prone && other.pose.at == figure.pose.at)
        };
        let place = pile().position(|other| other.id == figure.id).unwrap_or(0) as f32
            - (pile().count().max(1) - 1) as f32 / 2.0;
        Posture { at: posture.at + vec2(34.0, 40.0) * place, ..posture }
    }

    /// Where no rule turns a figure, it looks at whoever it is after, or else at the nearest foe.
    fn has_foe_to_the_left(&self, figure: &FigureView) -> Option<bool> {
        let at = |figure: &FigureView| Posture::of(self.scenario.map.grid, figure.size, figure.pose).at;
        let is_aimed_at =
            |foe: &FigureView| figure.portrait.plan.as_ref().is_some_and(|plan| plan.aim == Aim::Figure(foe.id));
        let foes =
            self.view.figures.iter().filter(|foe| foe.side != figure.side && figure.portrait.stance != Stance::Out);
        let foe = foes.min_by_key(|foe| {
            (!is_aimed_at(foe), foe.portrait.stance == Stance::Out, at(foe).distance(at(figure)) as i32)
        })?;
        Some(at(foe).x < at(figure).x - 1.0)
    }

    pub fn paint_ground(&self, board: &mut Board) {
        board.distant_ground((self.identity, 0));
        board.ledges();
        for (cell, tile) in board.visible_tiles().filter(|(cell, _)| self.knows(*cell)) {
            if self.view.razed.contains(&cell) {
                board.ruin(cell, tile);
            } else if let Some(prop) = tile.prop.filter(|prop| prop.footing.is_walkable()) {
                board.prop(cell, prop, 1.0);
            }
        }
        for (index, side) in self.scenario.sides.iter().enumerate() {
            board.goal(side.goal.cells(), if index == 0 { theme::GOLD } else { theme::BAD });
        }
        let mut things: Vec<_> = self.view.things.iter().filter(|thing| !thing.is_item).collect();
        things.sort_by_key(|thing| art::centre(board.map.grid, thing.at)[1] as i32);
        things.into_iter().for_each(|thing| board.thing(thing));
        self.view.gloom.iter().for_each(|gloom| board.gloom(gloom));
        board.glows();
        board.walls(&self.view.open_doors);
        board.labels(self.audience == Audience::Master);
        if let Some(chart) = &self.view.chart {
            board.fog(chart, self.audience);
            self.paint_doors(board);
        }
    }

    /// Those that are known, whole, since the fog or a ring would hide half of each.
    fn paint_doors(&self, board: &Board) {
        let known = board.visible_tiles().filter(|(cell, _)| self.knows(*cell));
        let beside: Vec<_> = known.flat_map(|(cell, _)| board.map.crossings(cell)).map(|(_, wall)| *wall).collect();
        board.some_walls(&self.view.open_doors, |id, wall| wall.kind.is_door() && beside.contains(&id));
    }

    /// `planned` is where a figure is about to be sent.
    pub fn paint_uprights(&self, board: &mut Board, planned: Option<(Id, Pose)>) {
        let on_show = self.view.figures.iter().filter(|figure| board.is_visible(figure.pose.at));
        if board.lens.is_far() {
            on_show.for_each(|figure| self.paint_counter(board, figure));
            return;
        }
        let (minis, figures): (Vec<_>, Vec<_>) = on_show.partition(|figure| self.minis.contains(&figure.id));
        for figure in figures.iter().filter(|figure| figure.portrait.stance == Stance::Out) {
            board.standee(figure, self.posture(figure), 1.0);
        }
        let glow = |figure: &FigureView| {
            let turn = self.view.turn.as_ref().filter(|_| !self.scenario.rules.is_free());
            match self.spotlight == Some(figure.id) {
                true => Some(theme::GOLD),
                false => turn.filter(|turn| turn.figures.contains(&figure.id)).map(|_| Color32::from_white_alpha(150)),
            }
        };
        figures.iter().for_each(|figure| board.base(figure, self.posture(figure), glow(figure)));
        self.view.things.iter().filter(|thing| thing.is_item).for_each(|thing| board.thing(thing));
        let tall = board
            .visible_tiles()
            .filter(|(cell, _)| self.knows(*cell) && !self.view.razed.contains(cell))
            .filter_map(|(cell, tile)| Some((cell, tile.prop.filter(|prop| !prop.footing.is_walkable())?)));
        let mut uprights: Vec<(f32, Upright)> =
            tall.map(|(cell, prop)| (art::centre(board.map.grid, cell)[1], Upright::Prop(cell, prop))).collect();
        let depth =
            |figure: &FigureView| self.posture(figure).at.y + (figure.portrait.stance as u8 as f32 - 2.0) * 30.0;
        uprights.extend(
            figures
                .iter()
                .filter(|figure| figure.portrait.stance != Stance::Out)
                .map(|figure| (depth(figure), Upright::Figure(figure))),
        );
        uprights.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, upright) in uprights {
            match upright {
                Upright::Figure(figure) => board.standee(figure, self.posture(figure), 1.0),
                Upright::Prop(cell, prop) => {
                    let behind = art::cell_at(
                        board.map.grid,
                        (Vec2::from(art::centre(board.map.grid, cell)) - vec2(1.0, art::ROW_HEIGHT)).into(),
                    );
                    let hides =
                        prop.footing == Footing::Solid && figures.iter().any(|figure| figure.cells().contains(&behind));
                    board.prop(cell, prop, if hides || !self.is_in_sight(cell) { 0.6 } else { 1.0 });
                }
            }
        }
        minis.iter().for_each(|figure| {
            board.ring(figure, self.posture(figure), glow(figure).filter(|&glow| glow == theme::GOLD))
        });
        if !minis.is_empty() {
            self.paint_doors(board);
        }
        board.ring_marks(&minis.iter().map(|&figure| (figure, self.posture(figure))).collect::<Vec<_>>());
        if let Some((figure, end)) = planned.and_then(|(id, end)| Some((self.view.figure(id)?, end))) {
            let looks_left = self.posture(figure).looks_left;
            let ghost = Posture { looks_left, ..Posture::of(board.map.grid, figure.size, end) };
            if end.at != figure.pose.at {
                board.standee(figure, ghost, 0.55);
            }
            board.nose(figure.size, ghost);
        }
        for figure in &figures {
            let posture = self.posture(figure);
            if figure.portrait.stance >= Stance::Standing {
                board.nose(figure.size, posture);
            }
            board.badges(figure, posture);
        }
        figures.iter().for_each(|figure| board.health_plate(figure, self.posture(figure)));
        for figure in figures.into_iter().chain(minis) {
            let posture = self.posture(figure);
            if figure.portrait.stance != Stance::Out {
                probe::note(if figure.side.0 == 0 { "hero" } else { "foe" }, board.lens.to_screen(posture.at), || {
                    figure.name.to_string()
                });
            }
        }
    }

    /// From far off a plate would hide its standee. The party's counters are round, and others' are diamonds.
    fn paint_counter(&self, board: &Board, figure: &FigureView) {
        let (at, is_ours) = (board.lens.to_screen(self.posture(figure).at), figure.side == Side::PARTY);
        let radius = board.scaled(60.0 * (figure.cells().len() as f32).sqrt()).max(4.5);
        let is_out = figure.portrait.stance == Stance::Out;
        let fill = theme::side_colour(figure.side).gamma_multiply(if is_out { 0.3 } else { 1.0 });
        let edge = match self.spotlight == Some(figure.id) {
            true => Stroke::new(2.5, theme::GOLD),
            false => Stroke::new(1.0, Color32::WHITE),
        };
        let corners = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| at + way * radius * 1.25);
        board.painter.add(match is_ours {
            true => CircleShape { center: at, radius, fill, stroke: edge }.into(),
            false => Shape::convex_polygon(corners.into(), fill, edge),
        });
        if !is_out {
            probe::note(if is_ours { "hero" } else { "foe" }, at, || figure.name.to_string());
        }
    }

    pub fn paint_effects(&self, board: &mut Board) {
        if let Some((missile, from, to, done)) = self.show.missile(self.view, board.map.grid) {
            let at = |done: f32| {
                let lift = 45.0
                    + (done.max(0.0) * std::f32::consts::PI).sin()
                        * from.distance(to)
                        * if missile == Missile::Bolt { 0.0 } else { 0.09 };
                board.lens.to_screen(from.lerp(to, done.max(0.0)) - vec2(0.0, lift))
            };
            let (tip, heading) = (at(done), (at(done + 0.02) - at(done)).normalized());
            if missile == Missile::Bolt {
                for trail in (0..7).rev().map(|step| step as f32) {
                    let colour = Color32::from_rgb(150, 110, 255)
                        .lerp_to_gamma(Color32::from_rgb(200, 250, 255), 1.0 - trail / 4.0);
                    board.painter.circle_filled(
                        at(done - trail * 0.03),
                        board.scaled(17.0 - trail * 1.8),
                        colour.gamma_multiply(1.0 - trail / 8.0),
                    );
                }
            } else {
                let tail = tip - heading * board.scaled(if missile == Missile::Arrow { 62.0 } else { 84.0 });
                board.painter.line_segment([tail, tip], Stroke::new(board.scaled(9.0), theme::INK));
                board.painter.line_segment([tail, tip], Stroke::new(board.scaled(4.5), theme::PARCHMENT));
                board.arrowhead(
                    tip + heading * board.scaled(10.0),
                    heading,
                    board.scaled(20.0),
                    Color32::from_gray(215),
                );
            }
        }
        for floater in &self.show.floaters {
            let at = board.lens.to_screen(floater.at - vec2(0.0, 70.0)) - vec2(0.0, 62.0 * floater.age);
            let size = if floater.text.len() < 5 { 26.0 } else { 17.0 };
            theme::outlined(
                &board.painter,
                at,
                &floater.text,
                theme::bold(size),
                floater.colour.gamma_multiply((3.0 - 3.0 * floater.age).min(1.0)),
            );
        }
    }
}
