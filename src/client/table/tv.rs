//! What the TV shows. Nothing here can reach the game: it is given only what the players know.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use resvg::tiny_skia::Pixmap;

use super::{
    super::{
        board::{Board, Lens, Posture},
        probe,
        tableau::Tableau,
        textures::Textures,
        theme,
    },
    Errand, Glass, PING_SECONDS, Press, Table,
    turned::Turn,
};
use crate::{
    art,
    battle::{Audience, Scenario, Side, Stance},
    files::counted,
};

impl Table {
    /// Gives where each of the prompt's keys is.
    pub fn paint_tv(
        &self,
        painter: &Painter,
        textures: &mut Textures,
        glass: Glass,
        scenario: &Scenario,
        picture: &[Pixmap],
    ) -> Vec<(Rect, Press)> {
        painter.rect_filled(glass.rect(), 0, theme::TABLE);
        let tableau = Tableau {
            scenario,
            identity: self.identity,
            audience: Audience::Players,
            view: &self.view,
            show: &self.show,
            spotlight: self.acting,
            minis: self.rings(),
        };
        self.top.turn(glass).paint(painter, |painter| {
            let lens = self.lens(scenario, glass, painter.clip_rect());
            let mut board =
                Board { painter, lens, map: &scenario.map, has_facing: scenario.rules.has_facing(), textures };
            board.ground(picture, self.identity, |cell| tableau.knows(cell));
            tableau.paint_ground(&mut board);
            self.paint_trail(&board);
            self.aimed.iter().for_each(|(_, forecast)| tableau.paint_area(&board, forecast));
            tableau.paint_plan_lines(&board);
            tableau.paint_uprights(&mut board, None);
            tableau.paint_plans(&mut board);
            if let Some((_, forecast)) = &self.aimed {
                tableau.paint_caught(&board, forecast, |figure| figure.side != Side::PARTY);
            }
            tableau.paint_effects(&mut board);
            self.paint_marks(&board);
            self.paint_errands(&board);
            self.ruler.iter().for_each(|&(from, to)| board.ruler(from, to));
        });
        self.paint_card(painter, textures, glass, scenario).1
    }

    /// Gives where it lies, and where each of its keys does.
    pub fn paint_card(
        &self,
        painter: &Painter,
        textures: &mut Textures,
        glass: Glass,
        scenario: &Scenario,
    ) -> (Rect, Vec<(Rect, Press)>) {
        let turn = self.top.turn(glass);
        let lens = self.lens(scenario, glass, turn.rect(glass.rect()));
        let standing = self.view.figures.iter().filter(|figure| figure.portrait.stance != Stance::Out);
        let centres = standing.flat_map(|it| it.cells()).map(|cell| art::centre(scenario.map.grid, cell).into());
        let room =
            |at| Rect::from_center_size(turn.point(lens.to_screen(at)), Vec2::splat(1.5 * art::CELL_WIDTH * lens.zoom));
        let occupied: Vec<_> = centres.chain(self.errands.iter().filter_map(|it| it.from)).map(room).collect();
        self.card.paint(painter, textures, &self.view, self.acting, &occupied)
    }

    /// True scale, or for an overview, all that the party knows.
    pub fn lens(&self, scenario: &Scenario, glass: Glass, area: Rect) -> Lens {
        let map = &scenario.map;
        match &self.view.chart {
            _ if !self.is_overview => self.top.lens(glass),
            None => Lens::fitting(map, area),
            Some(chart) => {
                let known = map.tiles().enumerate().filter(|(index, _)| chart.explored.has(*index));
                let mut bounds = Rect::from_center_size(self.top.middle(), Vec2::ZERO);
                known.for_each(|(_, (cell, _))| bounds.extend_with(art::centre(map.grid, cell).into()));
                Lens::showing(bounds.expand(2.0 * art::CELL_WIDTH), area)
            }
        }
    }

    /// The way that the last of the party went, and how far that was.
    fn paint_trail(&self, board: &Board) {
        let Some((figure, path)) = self.trail.as_ref().and_then(|(id, path)| Some((self.view.figure(*id)?, path)))
        else {
            return;
        };
        let mut points: Vec<Pos2> =
            path.iter().map(|&pose| board.lens.to_screen(Posture::of(board.map.grid, figure.size, pose).at)).collect();
        points.dedup();
        if figure.side == Side::PARTY && points.len() > 1 && !self.show.is_playing() {
            board.arrow(&points, 3.5, theme::GOLD);
            let cost: i32 = path.windows(2).map(|leg| board.map.grid.distance(leg[0].at, leg[1].at)).sum();
            let words = format!("{}: {}", figure.name, counted(cost, "cell"));
            theme::chip(&board.painter, points[0], &words, 15.0, theme::GOLD, theme::INK);
            probe::note("trail", points[0], || cost.to_string());
        }
    }

    /// Templates and pings, which every screen shows.
    pub fn paint_marks(&self, board: &Board) {
        self.view.templates.iter().for_each(|&template| board.template(template));
        for &(at, age) in &self.pings {
            for wave in [0.0, 0.33, 0.66].map(|lead| (age / PING_SECONDS * 2.0 + lead).fract()) {
                let stroke = Stroke::new(5.0, theme::SKY.gamma_multiply(1.0 - wave));
                board.painter.circle_stroke(board.lens.to_screen(at), 6.0 + 60.0 * wave, stroke);
            }
            probe::note("ping", board.lens.to_screen(at), String::new);
        }
    }

    pub fn paint_errands(&self, board: &Board) {
        if self.show.is_playing() || self.is_overview {
            return;
        }
        let (clear, screen) = (board.scaled(74.0), |at| board.lens.to_screen(at));
        for Errand { from, to, .. } in &self.errands {
            match (from.map(screen), to.map(screen)) {
                (Some(from), Some(to)) if from != to => {
                    let tip = to - (to - from).normalized() * clear.min(to.distance(from) * 0.45);
                    board.painter.extend(Shape::dashed_line(
                        &circle(from, clear * 0.85),
                        Stroke::new(2.0, Color32::WHITE),
                        5.0,
                        4.0,
                    ));
                    board.arrow(&[from, tip], 4.0, Color32::WHITE);
                }
                (Some(from), None) => {
                    for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|arm| arm * clear) {
                        board.painter.line_segment([from - arm, from + arm], Stroke::new(5.0, theme::BAD));
                    }
                }
                _ => {}
            }
        }
        // Names go beside their rings, or further out on a line where those are crowded.
        let standing = self.view.figures.iter().filter(|figure| figure.portrait.stance != Stance::Out);
        let mut taken: Vec<Rect> = standing
            .flat_map(|figure| figure.cells())
            .map(|cell| Rect::from_center_size(board.centre(cell), Vec2::splat(clear * 2.4)))
            .collect();
        for errand in &self.errands {
            let Some(at) = errand.to.or(errand.from).map(screen) else { continue };
            let name = errand.figure.name.as_str();
            let size = board.painter.layout_no_wrap(name.into(), theme::bold(16.0), theme::INK).size() + vec2(8.0, 1.0);
            let out = size / 2.0 + Vec2::splat(clear * if errand.figure.size.is_large() { 2.1 } else { 1.4 });
            let ways = [(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]
                .map(|(x, y)| vec2(x as f32, y as f32));
            let ring = |nth: u8| {
                ways.map(|way| Rect::from_center_size(at + way * (out + Vec2::splat(clear * f32::from(nth))), size))
            };
            let is_free = |place: &Rect| {
                board.painter.clip_rect().contains_rect(*place) && taken.iter().all(|other| !other.intersects(*place))
            };
            let place = (0..5).flat_map(ring).find(is_free).unwrap_or(ring(0)[0]);
            let end = place.clamp(at);
            let start = at + (end - at).normalized() * clear * 0.5;
            board.painter.line_segment([start, end], Stroke::new(4.5, theme::INK));
            board.painter.line_segment([start, end], Stroke::new(2.0, Color32::WHITE));
            if errand.from == errand.to {
                board.painter.circle_stroke(at, out.y - size.y / 2.0, Stroke::new(2.5, Color32::WHITE));
            }
            theme::chip(&board.painter, place.center(), name, 16.0, Color32::WHITE, theme::INK);
            probe::note("errand", at, || errand.words());
            taken.push(place);
        }
    }
}

fn circle(centre: Pos2, radius: f32) -> Vec<Pos2> {
    (0..=32).map(|step| centre + Vec2::angled(step as f32 * std::f32::consts::TAU / 32.0) * radius).collect()
}

/// It hides everything, and reads from both long sides.
pub fn paint_cover(painter: &Painter, textures: &mut Textures, screen: Rect) {
    painter.rect_filled(screen, 0, theme::TABLE);
    textures.paint(
        painter,
        "ui",
        "emblem",
        Rect::from_center_size(screen.center(), Vec2::splat(190.0)),
        Color32::WHITE,
    );
    for quarters in [0, 2] {
        Turn { about: screen.center(), quarters }.paint(painter, |painter| {
            painter.text(
                screen.center() + vec2(0.0, 150.0),
                Align2::CENTER_CENTER,
                "EMBATTLE",
                theme::display(54.0),
                theme::GOLD,
            );
        });
    }
    probe::note("cover", screen.center(), String::new);
}

/// A rule in millimetres and ten cells, to lay a real ruler against.
pub fn paint_rule(painter: &Painter, glass: Glass, middle: Pos2) {
    let (cell, line) = (glass.zoom * art::ROW_HEIGHT, Stroke::new(1.5, theme::TEXT));
    let (left, tall) = (middle - vec2(5.0 * cell, 0.0), cell.min(50.0));
    let backing = Rect::from_min_max(left - vec2(24.0, tall + 42.0), left + vec2(10.0 * cell + 24.0, 46.0));
    painter.rect_filled(backing, 8, theme::TABLE);
    for nth in 0..10 {
        let square = Rect::from_min_size(left + vec2(nth as f32 * cell, -tall), vec2(cell, tall));
        painter.rect_filled(square, 0, if nth % 2 == 0 { theme::GOLD } else { theme::EDGE });
    }
    let length = 10.0 * cell / glass.points_per_mm;
    for mm in (0..=length as u32).step_by(5) {
        let top = left + vec2(mm as f32 * glass.points_per_mm, 2.0);
        painter.line_segment(
            [
                top,
                top + vec2(
                    0.0,
                    if mm % 50 == 0 {
                        20.0
                    } else if mm % 10 == 0 {
                        12.0
                    } else {
                        6.0
                    },
                ),
            ],
            line,
        );
        if mm % 50 == 0 {
            painter.text(top + vec2(0.0, 22.0), Align2::CENTER_TOP, mm, FontId::proportional(17.0), theme::TEXT);
        }
    }
    let words = format!("Ten cells: {length:.0} mm, or {:.1} inches", length / 25.4);
    painter.text(middle - vec2(0.0, tall + 8.0), Align2::CENTER_BOTTOM, words, theme::display(22.0), theme::GOLD);
}
