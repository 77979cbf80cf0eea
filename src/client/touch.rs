//! Fingers as the mouse. Miniatures and sleeves rest on a flat screen, so a touch counts only once it lifts or slides.

use bevy_egui::egui::{Context, Event, Id, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchId, TouchPhase};

/// In seconds: a touch this long is a press, and one this long is something resting there.
const PRESS: f64 = 0.5;
const RESTING: f64 = 2.0;
/// Two fingers that land within this many seconds are one gesture.
const TOGETHER: f64 = 0.25;
/// How far a finger slides, in points, before it is a drag.
const SLIDE: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Waiting,
    Dragging,
    Pinching(TouchId),
    Resting,
}

#[derive(Clone, Copy)]
struct Finger {
    id: TouchId,
    since: f64,
    start: Pos2,
    at: Pos2,
    doing: Doing,
}

#[derive(Clone, Default)]
struct Fingers {
    down: Vec<Finger>,
    /// Whether the pointer was last moved by a finger.
    are_in_use: bool,
}

/// A finger cannot hover, so its first tap on the board only previews.
pub fn is_in_use(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp::<Fingers>(Id::NULL)).is_some_and(|fingers| fingers.are_in_use)
}

pub fn translate(ctx: &Context, events: &mut Vec<Event>, now: f64) {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Fingers>(Id::NULL).translate(events, now));
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

impl Fingers {
    fn translate(&mut self, events: &mut Vec<Event>, now: f64) {
        let is_pointer =
            |event: &Event| matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. } | Event::PointerGone);
        if !events.iter().any(|event| matches!(event, Event::Touch { .. })) {
            return self.are_in_use &= !events.iter().any(is_pointer);
        }
        self.are_in_use = true;
        // The pointer events beside them are `bevy_egui`'s own, which follow whatever touched first.
        for event in std::mem::take(events).into_iter().filter(|event| !is_pointer(event)) {
            match event {
                Event::Touch { id, phase: TouchPhase::Start, pos, .. } => self.land(id, pos, now),
                Event::Touch { id, phase: TouchPhase::Move, pos, .. } => self.slide(id, pos, now, events),
                Event::Touch { id, phase, .. } => self.lift(id, phase == TouchPhase::End, now, events),
                other => events.push(other),
            }
        }
    }

    fn land(&mut self, id: TouchId, at: Pos2, now: f64) {
        let partner = self.down.iter_mut().find(|other| other.doing == Doing::Waiting && now - other.since < TOGETHER);
        let doing = partner.map_or(Doing::Waiting, |partner| {
            partner.doing = Doing::Pinching(id);
            Doing::Pinching(partner.id)
        });
        self.down.push(Finger { id, since: now, start: at, at, doing });
    }

    fn slide(&mut self, id: TouchId, to: Pos2, now: f64, events: &mut Vec<Event>) {
        let others = self.down.clone();
        let Some(finger) = self.down.iter_mut().find(|finger| finger.id == id) else { return };
        let from = std::mem::replace(&mut finger.at, to);
        match finger.doing {
            Doing::Waiting if now - finger.since > RESTING => finger.doing = Doing::Resting,
            Doing::Waiting
                if to.distance(finger.start) > SLIDE && others.iter().all(|it| it.doing != Doing::Dragging) =>
            {
                finger.doing = Doing::Dragging;
                let press = button(finger.start, PointerButton::Primary, true);
                events.extend([Event::PointerMoved(finger.start), press, Event::PointerMoved(to)]);
            }
            Doing::Dragging => events.push(Event::PointerMoved(to)),
            Doing::Pinching(partner) if let Some(other) = others.iter().find(|other| other.id == partner) => {
                let (unit, modifiers) = (MouseWheelUnit::Point, Modifiers::NONE);
                events.extend([
                    Event::PointerMoved(to.lerp(other.at, 0.5)),
                    Event::MouseWheel { unit, delta: (to - from) / 2.0, phase: TouchPhase::Move, modifiers },
                    Event::Zoom(to.distance(other.at).max(1.0) / from.distance(other.at).max(1.0)),
                ]);
            }
            _ => {}
        }
    }

    fn lift(&mut self, id: TouchId, is_meant: bool, now: f64, events: &mut Vec<Event>) {
        let Some(Finger { since, at, doing, .. }) = self.down.extract_if(.., |finger| finger.id == id).last() else {
            return;
        };
        match doing {
            Doing::Dragging => events.push(button(at, PointerButton::Primary, false)),
            Doing::Waiting if is_meant && now - since < RESTING => {
                let which = if now - since < PRESS { PointerButton::Primary } else { PointerButton::Secondary };
                events.extend([Event::PointerMoved(at), button(at, which, true), button(at, which, false)]);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::*;
    use bevy_egui::egui::{TouchDeviceId, pos2, vec2};

    use super::*;

    /// Each touch is a time, a finger, a phase and how far along the top edge it is.
    fn played(touches: &[(f64, u64, TouchPhase, f32)]) -> Vec<Event> {
        let mut fingers = Fingers::default();
        let frame = |&(now, id, phase, x)| {
            let touch =
                Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos: pos2(x, 0.0), force: None };
            let mut events = vec![touch, button(pos2(x, 0.0), PointerButton::Primary, true)];
            fingers.translate(&mut events, now);
            events
        };
        touches.iter().flat_map(frame).filter(|event| !matches!(event, Event::PointerMoved(_))).collect()
    }

    fn click(x: f32, which: PointerButton) -> [Event; 2] {
        [true, false].map(|pressed| button(pos2(x, 0.0), which, pressed))
    }

    #[test]
    fn a_resting_miniature_does_nothing_and_does_not_get_in_a_tap_s_way() {
        let touches = [
            (0.0, 1, Start, 50.0),
            (3.0, 1, Move, 90.0),
            (5.0, 2, Start, 300.0),
            (5.1, 2, End, 300.0),
            (9.0, 1, End, 90.0),
        ];
        assert_eq!(played(&touches), click(300.0, PointerButton::Primary));
    }

    #[test]
    fn half_a_second_inspects_and_a_slide_drags() {
        assert_eq!(played(&[(0.0, 1, Start, 50.0), (0.6, 1, End, 50.0)]), click(50.0, PointerButton::Secondary));
        let drag = [
            button(pos2(50.0, 0.0), PointerButton::Primary, true),
            button(pos2(90.0, 0.0), PointerButton::Primary, false),
        ];
        assert_eq!(played(&[(0.0, 1, Start, 50.0), (0.2, 1, Move, 90.0), (0.9, 1, End, 90.0)]), drag);
    }

    #[test]
    fn two_fingers_pan_and_pinch_and_click_nothing() {
        let events = played(&[
            (0.0, 1, Start, 100.0),
            (0.1, 2, Start, 200.0),
            (0.2, 2, Move, 300.0),
            (0.3, 1, End, 100.0),
            (0.3, 2, End, 300.0),
        ]);
        assert!(
            matches!(events[..], [Event::MouseWheel { delta, .. }, Event::Zoom(2.0)] if delta == vec2(50.0, 0.0)),
            "{events:?}"
        );
    }
}
