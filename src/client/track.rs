//! A round's ranks as numbered columns, each holding those who act on it.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::{board, probe, textures::Textures, theme};
use crate::battle::{Beat, FigureView, Id, Track, View};

const HEAD: f32 = 16.0;
const NARROWEST: f32 = 22.0;
const PAD: f32 = 2.0;
/// A likeness's width, as a part of its height.
const SLIMNESS: f32 = 0.82;

/// A beat, and where its figure's likeness is.
pub struct Token<'a> {
    pub beat: &'a Beat,
    pub figure: &'a FigureView,
    pub rect: Rect,
    is_late: bool,
    /// It is done, and so is its rank. One that is being resolved counts as done.
    is_past: bool,
}

impl Token<'_> {
    pub fn words(&self) -> String {
        let when = if self.is_late { "after the last rank".into() } else { format!("rank {}", self.beat.rank) };
        let state = match () {
            () if self.is_past => " (done)",
            () if !self.beat.is_stated => " (not declared)",
            () => "",
        };
        format!("{}, {when}: {}{state}", self.figure.name, self.beat.words)
    }

    fn paint(&self, painter: &Painter, textures: &mut Textures, ring: Option<Color32>) {
        let (beat, rect) = (self.beat, self.rect);
        let mut painter = painter.clone();
        if !beat.is_stated {
            painter.multiply_opacity(if ring.is_some() { 0.9 } else { 0.62 });
        }
        board::numbered_likeness(&painter, textures, self.figure, rect, self.is_past);
        let edge = ring.map_or(Stroke::new(1.0, theme::INK), |ring| Stroke::new(2.5, ring));
        painter.rect_stroke(rect, 4, edge, StrokeKind::Inside);
        let sign = Rect::from_center_size(rect.left_bottom() + vec2(10.0, -9.0), Vec2::splat(16.0));
        painter.circle_filled(sign.center(), 9.5, theme::INK);
        if beat.is_stated {
            let tint = Color32::from_gray(if self.is_past { 110 } else { 255 });
            textures.paint(&painter, "icons", beat.icon, sign, tint);
        } else {
            painter.text(sign.center(), Align2::CENTER_CENTER, "?", theme::bold(13.0), theme::TEXT);
        }
        probe::note("beat", rect.center(), || self.words());
    }
}

/// How far apart likenesses are, and each column's width, given how many each holds. Crowded, they overlap.
fn share_out(counts: &[usize], room: f32, token: f32) -> (f32, Vec<f32>) {
    let least = |&count: &usize| if count == 0 { NARROWEST } else { token + 2.0 * PAD };
    let spare = (room - counts.iter().map(least).sum::<f32>()).max(0.0);
    let followers: usize = counts.iter().map(|count| count.saturating_sub(1)).sum();
    let step = (spare / followers.max(1) as f32).min(token + PAD);
    let needs: Vec<f32> = counts.iter().map(|count| least(count) + step * count.saturating_sub(1) as f32).collect();
    let extra = (room - needs.iter().sum::<f32>()) / counts.len().max(1) as f32;
    (step, needs.into_iter().map(|need| need + extra).collect())
}

/// `ring` gives the colour round a figure that is singled out.
pub fn paint<'a>(
    painter: &Painter,
    textures: &mut Textures,
    rect: Rect,
    (view, track): (&'a View, &'a Track),
    ring: impl Fn(Id) -> Option<Color32>,
) -> Vec<Token<'a>> {
    let last = track.ranks + i32::from(track.beats.iter().any(|beat| beat.rank > track.ranks));
    let on = |rank: i32| track.beats.iter().filter(move |beat| beat.rank.max(1).min(last) == rank);
    let counts: Vec<usize> = (1..=last).map(|rank| on(rank).count()).collect();
    let size = vec2(SLIMNESS, 1.0) * (rect.height() - HEAD - 2.0 * PAD);
    let (step, widths) = share_out(&counts, rect.width(), size.x);
    let (mut tokens, mut left) = (Vec::new(), rect.left());
    for ((rank, width), count) in (1..).zip(widths).zip(counts) {
        let column = Rect::from_x_y_ranges(left + 1.0..=left + width - 1.0, rect.y_range());
        paint_column(painter, column, rank, track);
        let first = column.center().x - (size.x + step * count.saturating_sub(1) as f32) / 2.0;
        tokens.extend(on(rank).enumerate().filter_map(|(nth, beat)| {
            let rect = Rect::from_min_size(pos2(first + step * nth as f32, rect.top() + HEAD + PAD), size);
            let is_past = beat.is_done && track.now != Some(rank);
            Some(Token { beat, figure: view.figure(beat.figure)?, rect, is_late: rank > track.ranks, is_past })
        }));
        left += width;
    }
    tokens.iter().for_each(|token| token.paint(painter, textures, ring(token.figure.id)));
    tokens
}

fn paint_column(painter: &Painter, column: Rect, rank: i32, track: &Track) {
    let (head, words) = match track.now {
        Some(now) if rank == now => (theme::GOLD, theme::INK),
        Some(now) if rank < now => (theme::PANEL, theme::FAINT.gamma_multiply(0.6)),
        _ => (theme::RAISED, theme::TEXT),
    };
    painter.rect_filled(column, 4, theme::PANEL.lerp_to_gamma(head, 0.25));
    let plate = column.with_max_y(column.top() + HEAD);
    painter.rect_filled(plate, 4, head);
    let label = if rank > track.ranks { "Later".into() } else { rank.to_string() };
    painter.text(plate.center(), Align2::CENTER_CENTER, &label, theme::bold(12.5), words);
    if track.now == Some(rank) {
        painter.rect_stroke(column, 4, Stroke::new(1.5, theme::GOLD), StrokeKind::Outside);
        probe::note("rank", plate.center(), || label);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_fill_their_room_and_hold_their_figures_however_crowded() {
        for counts in [[0; 10], [0, 0, 4, 0, 0, 3, 5, 0, 2, 0], [0, 0, 0, 0, 0, 0, 60, 0, 0, 1]] {
            let (step, widths) = share_out(&counts, 680.0, 34.0);
            assert!((widths.iter().sum::<f32>() - 680.0).abs() < 0.1, "{widths:?}");
            for (width, count) in widths.into_iter().zip(counts).filter(|(_, count)| *count > 0) {
                assert!(step > 0.0 && width >= 34.0 + step * (count - 1) as f32);
            }
        }
    }
}
