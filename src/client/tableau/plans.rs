//! What figures have declared, shown on the board before it happens.

use bevy_egui::egui::{Color32, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::{
    super::{
        board::{Board, Posture},
        probe, theme,
    },
    Tableau,
};
use crate::battle::{Aim, FigureView};

fn colour(figure: &FigureView) -> Color32 {
    theme::side_colour(figure.side).lerp_to_gamma(Color32::WHITE, 0.3)
}

impl Tableau<'_> {
    /// The figures with a plan, and the line that each plan follows on screen.
    fn plan_lines(&self, board: &Board) -> Vec<(&FigureView, Vec<Pos2>)> {
        let place = |figure: &FigureView, pose| board.lens.to_screen(Posture::of(board.map.grid, figure.size, pose).at);
        let line = |figure: &FigureView| {
            let onward = match &figure.portrait.plan.as_ref()?.aim {
                Aim::Route(poses) => poses.iter().map(|&pose| place(figure, pose)).collect(),
                Aim::Figure(id) => self.view.figure(*id).map(|other| place(other, other.pose)).into_iter().collect(),
                Aim::Cell(cell) => vec![board.centre(*cell)],
                Aim::Nothing => Vec::new(),
            };
            let mut points = [vec![place(figure, figure.pose)], onward].concat();
            points.dedup();
            Some(points)
        };
        // While events play, the view is behind the game, and the plans in it may have been carried out.
        let is_current = |figure: &&FigureView| !self.show.is_playing() || self.show.actor != Some(figure.id);
        self.view.figures.iter().filter(is_current).filter_map(|figure| Some((figure, line(figure)?))).collect()
    }

    /// A dashed line for a move, and a solid arrow for whatever is aimed at a figure.
    pub fn paint_plan_lines(&self, board: &Board) {
        for (figure, mut points) in self.plan_lines(board) {
            let [.., before, end] = points[..] else { continue };
            let heading = (end - before).normalized();
            let is_move = matches!(figure.portrait.plan.as_ref().map(|plan| &plan.aim), Some(Aim::Route(_)));
            // A large figure's step would end under its own base.
            let end = end + heading * if is_move && figure.size.is_large() { board.scaled(70.0) } else { 0.0 };
            // An arrow keeps to its right, so that two who aim at each other do not hide each other's.
            let (short, aside) =
                if is_move { (0.0, Vec2::ZERO) } else { (board.scaled(50.0), -heading.rot90() * board.scaled(11.0)) };
            let (tip, size) = (end - heading * short + aside, board.scaled(30.0).max(11.0));
            points.pop();
            points[0] += aside;
            points.push(tip - heading * size * 0.8);
            let is_friend = |id: &_| self.view.figure(*id).is_some_and(|other| other.side == figure.side);
            let is_help =
                matches!(figure.portrait.plan.as_ref().map(|plan| &plan.aim), Some(Aim::Figure(id)) if is_friend(id));
            let colour = if is_help { theme::palette().good } else { colour(figure) };
            for stroke in [Stroke::new(6.0, theme::INK.gamma_multiply(0.8)), Stroke::new(3.0, colour)] {
                match is_move {
                    true => board.painter.extend(Shape::dashed_line(&points, stroke, 9.0, 6.0)),
                    false => board.painter.extend([Shape::line(points.clone(), stroke)]),
                }
            }
            board.arrowhead(tip, heading, size, colour);
        }
    }

    /// A token at each figure's shoulder, which is all that shows of a plan with no target.
    pub fn paint_plans(&self, board: &mut Board) {
        for (figure, points) in self.plan_lines(board) {
            let (Some(plan), side) = (&figure.portrait.plan, board.scaled(36.0).clamp(15.0, 26.0).round()) else {
                continue;
            };
            let at = points[0] + vec2(1.0, -1.0) * board.scaled(if figure.size.is_large() { 80.0 } else { 38.0 });
            board.painter.circle(at, side * 0.62, theme::INK, Stroke::new(2.0, colour(figure)));
            board.textures.icon(&board.painter, plan.icon, Rect::from_center_size(at, Vec2::splat(side * 0.9)));
            probe::note("plan", at, || format!("{}: {}", figure.name, plan.words));
        }
    }
}
