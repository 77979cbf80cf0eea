//! The prompt on the TV, which lies at a chair's edge and is the right way up for whoever sits there.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::{
    super::{board, body, dice, probe, textures::Textures, theme, track},
    Chair,
    turned::Turn,
};
use crate::battle::{Id, ShownDie, View};

const WIDTH: f32 = 560.0;
const MARGIN: f32 = 10.0;
const KEY_HEIGHT: f32 = 38.0;
const PORTRAIT: f32 = 32.0;
const TRACK_HEIGHT: f32 = 54.0;
const BODY: f32 = 124.0;

/// What a tap on the card asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Press {
    Reply(usize),
    /// Decline an offer for the rest of the round.
    Waive,
    Call(String),
    /// On the pad for a die of many faces. With none, it rubs out the last.
    Digit(Option<char>),
    /// Switch between calling die by die and calling a total.
    Total,
    RollForMe,
    Placed,
    Choose(usize),
    More,
    Delegate(Id),
    Pass,
    Allow,
    Cancel,
    Resume,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub label: String,
    /// Shown in place of the label.
    pub die: Option<ShownDie>,
    pub press: Press,
    pub is_primary: bool,
}

impl Key {
    pub fn new(label: impl Into<String>, press: Press) -> Self {
        Self { label: label.into(), die: None, press, is_primary: false }
    }

    pub fn primary(self) -> Self {
        Self { is_primary: true, ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub chair: Chair,
    pub title: String,
    pub text: String,
    /// What has just been rolled.
    pub dice: Vec<ShownDie>,
    pub keys: Vec<Key>,
}

impl Card {
    /// It keeps off `occupied` parts of the screen if it can. Gives where it lies, and where each key does.
    pub fn paint(
        &self,
        painter: &Painter,
        textures: &mut Textures,
        view: &View,
        acting: Option<Id>,
        occupied: &[Rect],
    ) -> (Rect, Vec<(Rect, Press)>) {
        let (about, align) = self.chair.anchor(painter.clip_rect().shrink(6.0));
        let turn = Turn { about, quarters: self.chair.turns() };
        let (rect, keys) = turn.paint(painter, |painter| {
            let width = WIDTH.min(painter.clip_rect().width() - 12.0) - 2.0 * MARGIN;
            let regions = acting.and_then(|id| view.figure(id)).map_or(&[][..], |figure| &figure.portrait.body);
            // The card hides ground, so it grows only for wounds.
            let regions = if regions.iter().any(|region| region.left < region.full) { regions } else { &[] };
            let diagram = if regions.is_empty() { 0.0 } else { BODY };
            let beside_dice = width - diagram - self.dice.len().min(5) as f32 * (KEY_HEIGHT + 4.0);
            let title = painter.layout(self.title.clone(), theme::display(21.0), theme::GOLD, beside_dice);
            let text = painter.layout(self.text.clone(), FontId::proportional(18.0), theme::TEXT, beside_dice);
            let height_of = |words: &str, size: Vec2| if words.is_empty() { 0.0 } else { size.y + 3.0 };
            let heights = [height_of(&self.title, title.size()), height_of(&self.text, text.size())];
            let words = (heights[0] + heights[1]).max(if self.dice.is_empty() { 0.0 } else { KEY_HEIGHT });
            let keys = self.lay_keys(&painter, width - diagram);
            let head = if view.track.is_some() { TRACK_HEIGHT + 22.0 } else { PORTRAIT };
            let height = head + 4.0 + diagram.max(words + keys.last().map_or(0.0, |key| key.bottom() + 3.0));
            let rect = align.anchor_size(about, vec2(width, height) + Vec2::splat(2.0 * MARGIN));
            let occupied: Vec<_> = occupied.iter().map(|&rect| turn.back().rect(rect)).collect();
            let rect = slid_clear(rect, painter.clip_rect(), &occupied);
            painter.rect(rect, 9, theme::PANEL.gamma_multiply(0.96), Stroke::new(1.5, theme::EDGE), StrokeKind::Inside);
            let inner = rect.shrink(MARGIN);
            heading(&painter, textures, inner.with_max_y(inner.top() + head), view, acting);
            let top = inner.min + vec2(0.0, head + 4.0);
            body::paint(&painter, regions, Rect::from_min_size(top + vec2(width - BODY, 0.0), Vec2::splat(BODY)));
            painter.galley(top, title, theme::GOLD);
            painter.galley(top + vec2(0.0, heights[0]), text, theme::TEXT);
            for (nth, die) in self.dice.iter().take(5).enumerate() {
                let corner = top + vec2(beside_dice + 4.0 + nth as f32 * (KEY_HEIGHT + 4.0), 0.0);
                dice::paint(&painter, textures, die, Rect::from_min_size(corner, Vec2::splat(KEY_HEIGHT)));
            }
            let keys: Vec<Rect> =
                keys.iter().map(|key| key.translate(top.to_vec2() + vec2(0.0, words + 3.0))).collect();
            self.keys.iter().zip(&keys).for_each(|(key, &rect)| key.paint(&painter, textures, rect));
            (rect, keys)
        });
        probe::note("card", turn.rect(rect).center(), || {
            format!("{:?}: {}. {}", self.chair, self.title, self.text.replace('\n', ". "))
        });
        let placed = self.keys.iter().zip(keys).map(|(key, rect)| {
            probe::note("button", turn.point(rect.center()), || key.label.clone());
            (turn.rect(rect), key.press.clone())
        });
        (turn.rect(rect), placed.collect())
    }

    fn lay_keys(&self, painter: &Painter, width: f32) -> Vec<Rect> {
        let mut next = Pos2::ZERO;
        let lay = |key: &Key| {
            let words = || painter.layout_no_wrap(key.label.clone(), key.font(), theme::TEXT).size().x + 20.0;
            let wide = if key.die.is_some() { KEY_HEIGHT + 8.0 } else { words().max(KEY_HEIGHT) };
            let corner = if next.x + wide > width { pos2(0.0, next.y + KEY_HEIGHT + 5.0) } else { next };
            next = corner + vec2(wide + 5.0, 0.0);
            Rect::from_min_size(corner, vec2(wide, KEY_HEIGHT))
        };
        self.keys.iter().map(lay).collect()
    }
}

/// Along its own edge of the screen, no further than it takes to cover the fewest.
fn slid_clear(card: Rect, screen: Rect, occupied: &[Rect]) -> Rect {
    let shifts = occupied.iter().flat_map(|it| [it.right() + 1.0 - card.left(), it.left() - 1.0 - card.right()]);
    let places = shifts.map(|shift| card.translate(vec2(shift, 0.0))).filter(|&place| screen.contains_rect(place));
    let cost = |place: &Rect| {
        (occupied.iter().filter(|it| it.intersects(*place)).count(), (place.left() - card.left()).abs() as u32)
    };
    places.chain([card]).min_by_key(cost).unwrap_or(card)
}

impl Key {
    fn font(&self) -> FontId {
        if self.is_primary { theme::bold(17.0) } else { FontId::proportional(17.0) }
    }

    fn paint(&self, painter: &Painter, textures: &mut Textures, rect: Rect) {
        let (fill, colour) = if self.is_primary { (theme::GOLD, theme::INK) } else { (theme::RAISED, theme::TEXT) };
        painter.rect(rect, 6, fill, Stroke::new(1.0, theme::EDGE), StrokeKind::Inside);
        match &self.die {
            Some(die) => dice::paint(
                painter,
                textures,
                die,
                Rect::from_center_size(rect.center(), Vec2::splat(KEY_HEIGHT - 2.0)),
            ),
            None => _ = painter.text(rect.center(), Align2::CENTER_CENTER, &self.label, self.font(), colour),
        }
    }
}

/// The round and phase, and those who are still to act.
fn heading(painter: &Painter, textures: &mut Textures, rect: Rect, view: &View, acting: Option<Id>) {
    let words = format!("Round {} · {}", view.round, view.phase);
    if let Some(track) = &view.track {
        painter.text(rect.left_top(), Align2::LEFT_TOP, words, theme::bold(16.0), theme::FAINT);
        painter.text(rect.right_top(), Align2::RIGHT_TOP, track.title, FontId::proportional(16.0), theme::FAINT);
        let ring = |id| (acting == Some(id)).then_some(theme::GOLD);
        track::paint(painter, textures, rect.with_min_y(rect.bottom() - TRACK_HEIGHT), (view, track), ring);
        return;
    }
    let used = painter.text(rect.left_center(), Align2::LEFT_CENTER, words, theme::bold(16.0), theme::FAINT);
    let room = ((rect.right() - used.right() - 8.0) / (PORTRAIT + 2.0)) as usize;
    let waiting =
        view.order.iter().position(|slot| !slot.is_done).unwrap_or(0).min(view.order.len().saturating_sub(room));
    let slots: Vec<_> = view.order.iter().skip(waiting).take(room).collect();
    for (back, slot) in slots.iter().rev().enumerate() {
        let Some(figure) = view.figure(slot.figure) else { continue };
        let at = pos2(rect.right() - PORTRAIT - back as f32 * (PORTRAIT + 2.0), rect.top());
        let frame = Rect::from_min_size(at, Vec2::splat(PORTRAIT));
        board::numbered_likeness(painter, textures, figure, frame, slot.is_done);
        let edge = if acting == Some(figure.id) { theme::GOLD } else { Color32::TRANSPARENT };
        painter.rect_stroke(frame, 4, Stroke::new(2.5, edge), StrokeKind::Inside);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_slides_off_figures_and_stays_on_the_screen() {
        let at = |left: f32, top: f32, size: f32| Rect::from_min_size(pos2(left, top), Vec2::splat(size));
        let (screen, card) = (at(0.0, 0.0, 500.0), at(0.0, 400.0, 100.0));
        let left = |occupied: &[Rect]| slid_clear(card, screen, occupied).left();
        assert_eq!(left(&[at(50.0, 300.0, 30.0), at(200.0, 450.0, 30.0)]), 0.0);
        assert_eq!(left(&[at(50.0, 450.0, 30.0)]), 81.0);
        assert_eq!(left(&[at(50.0, 450.0, 30.0), at(150.0, 450.0, 30.0)]), 181.0);
        assert_eq!(left(&[at(20.0, 30.0, 460.0)]), 0.0);
    }
}
