//! Plays events one after another, at a pace that a person can follow.

use std::collections::VecDeque;

use bevy_egui::egui::{Color32, Pos2};

use super::{board::Posture, log::Log, theme};
use crate::{
    art,
    battle::{Audience, Event, FigureView, Id, Missile, Scenario, View},
    grid::Grid,
};

const FLOAT_SECONDS: f32 = 1.3;
/// How long dice stay on show once nothing more is happening.
const DICE_SECONDS: f32 = 1.6;

/// A word or a number drifting up from a figure.
pub struct Floater {
    pub at: Pos2,
    pub text: String,
    pub colour: Color32,
    /// From 0 to 1.
    pub age: f32,
}

#[derive(Default)]
pub struct Show {
    queue: VecDeque<Event>,
    /// How many seconds of the first event have been played, once it has begun.
    clock: Option<f32>,
    pub floaters: Vec<Floater>,
    /// The last set of dice, and for how long the show has been over.
    pub dice: Option<(Event, f32)>,
    /// Whoever the show is about.
    pub actor: Option<Id>,
}

fn seconds(event: &Event) -> f32 {
    match event {
        Event::Moved { path, .. } => 0.08 + 0.085 * path.len() as f32,
        Event::Struck { missile: Some(_), .. } => 0.38,
        Event::Struck { .. } => 0.26,
        Event::Rolled { .. } => 0.85,
        Event::Hurt { .. } | Event::Healed { .. } => 0.35,
        Event::Called { .. } => 0.3,
        Event::Phase { first: true, .. } => 0.7,
        _ => 0.0,
    }
}

impl Show {
    pub fn add(&mut self, events: &[Event], audience: Audience) {
        self.queue.extend(events.iter().filter_map(|event| event.told_to(audience)).cloned());
    }

    /// Puts back the figure and the dice that an open question is about.
    pub fn recall(&mut self, events: &[Event], audience: Audience) {
        let mut events = events.iter().filter_map(|event| event.told_to(audience));
        self.actor = events.clone().rev().find_map(|event| match *event {
            Event::Moved { figure, .. } | Event::Struck { figure, .. } => Some(figure),
            _ => None,
        });
        self.dice = events.rfind(|event| event.is_roll()).map(|event| (event.clone(), 0.0));
    }

    pub fn is_moving(&self, id: Id) -> bool {
        matches!(self.current(), Some((Event::Moved { figure, .. }, _)) if *figure == id)
    }

    pub fn is_playing(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether the dice now tumbling are the last thing that there is to show.
    pub fn is_on_last_roll(&self) -> bool {
        matches!(self.current(), Some((Event::Rolled { .. }, 0.3..)))
            && self.queue.iter().skip(1).all(|event| seconds(event) == 0.0)
    }

    pub fn is_fading(&self) -> bool {
        !self.floaters.is_empty() || self.are_dice_fresh()
    }

    pub fn are_dice_fresh(&self) -> bool {
        self.dice.as_ref().is_some_and(|(_, idle)| *idle < DICE_SECONDS)
    }

    /// The event being played, and how far through it is, from 0 to 1.
    pub fn current(&self) -> Option<(&Event, f32)> {
        let event = self.queue.front()?;
        Some((event, (self.clock? / seconds(event)).min(1.0)))
    }

    /// Plays on for so long, and gives back the time left over.
    pub fn play(&mut self, mut time: f32, view: &mut View, log: &mut Log, scenario: &Scenario) -> f32 {
        self.floaters.retain_mut(|floater| {
            floater.age += time / FLOAT_SECONDS;
            floater.age < 1.0
        });
        if let Some((_, idle)) =
            self.dice.as_mut().filter(|_| !matches!(self.queue.front(), Some(Event::Rolled { .. })))
        {
            *idle += time;
        }
        while let Some(event) = self.queue.front().cloned() {
            if self.clock.is_none() {
                self.begin(&event, view, scenario.map.grid);
                log.hear(&event, scenario);
            }
            let played = self.clock.unwrap_or(0.0) + time;
            if played < seconds(&event) {
                self.clock = Some(played);
                return 0.0;
            }
            (time, self.clock) = (played - seconds(&event), None);
            self.queue.pop_front();
            if let Event::Moved { figure, path } = event {
                view.figures
                    .iter_mut()
                    .filter(|moved| moved.id == figure)
                    .zip(path.last())
                    .for_each(|(moved, end)| moved.pose = *end);
            }
        }
        time
    }

    fn begin(&mut self, event: &Event, view: &mut View, grid: Grid) {
        let mut float = |id: Id, text: String, colour, change: i32| {
            if let Some(figure) = view.figures.iter_mut().find(|figure| figure.id == id) {
                figure.portrait.health = figure.portrait.health.saturating_add(change);
                self.floaters.push(Floater {
                    at: Posture::of(grid, figure.size, figure.pose).at,
                    text,
                    colour,
                    age: 0.0,
                });
            }
        };
        match event {
            &Event::Hurt { figure, amount: 0, .. } => float(figure, "No damage".into(), theme::TEXT, 0),
            &Event::Hurt { figure, amount, .. } => {
                float(figure, format!("-{amount}"), theme::BAD, amount.saturating_neg())
            }
            &Event::Healed { figure, amount } => float(figure, format!("+{amount}"), theme::palette().good, amount),
            Event::Called { figure, word } => float(*figure, word.clone(), theme::GOLD, 0),
            Event::Rolled { .. } => self.dice = Some((event.clone(), 0.0)),
            &(Event::Moved { figure, .. } | Event::Struck { figure, .. }) => {
                (self.actor, self.dice) = (Some(figure), None)
            }
            Event::Phase { round, name, .. } => {
                self.actor = None;
                self.dice = self.dice.take().filter(|(_, idle)| *idle < DICE_SECONDS);
                (view.round, view.phase) =
                    (*round, view.phases.iter().find(|phase| *phase == name).unwrap_or(&view.phase));
            }
            _ => {}
        }
    }

    pub fn posture(&self, figure: &FigureView, grid: Grid) -> Posture {
        let of = |pose| Posture::of(grid, figure.size, pose);
        let rest = of(figure.pose);
        match self.current() {
            Some((Event::Moved { figure: id, path }, done)) if *id == figure.id && !path.is_empty() => {
                let along = done * path.len() as f32;
                let leg = (along as usize).min(path.len() - 1);
                let (from, to, part) =
                    (leg.checked_sub(1).map_or(rest, |before| of(path[before])), of(path[leg]), along - leg as f32);
                let stride = to.at - from.at;
                let hop = (part * std::f32::consts::PI).sin() * stride.length() * 0.08;
                let turned = from.ahead * (1.0 - part) + to.ahead * part;
                let ahead = if figure.size.is_large() || stride.length() < 1.0 { turned } else { stride };
                Posture {
                    at: from.at.lerp(to.at, part) - bevy_egui::egui::vec2(0.0, hop),
                    ahead: if ahead.length() > 0.01 { ahead.normalized() } else { to.ahead },
                    flinch: 0.0,
                    looks_left: (figure.size.is_block() && stride.x != 0.0).then_some(stride.x < 0.0),
                }
            }
            Some((&Event::Struck { figure: id, at, missile: None }, done)) if id == figure.id => {
                let lunge = (Pos2::from(art::centre(grid, at)) - rest.at).normalized()
                    * 44.0
                    * (done * std::f32::consts::PI).sin();
                Posture { at: rest.at + lunge, ..rest }
            }
            Some((&Event::Hurt { figure: id, amount: 1.., .. }, done)) if id == figure.id => {
                Posture { flinch: 1.0 - done, ..rest }
            }
            _ => rest,
        }
    }

    /// Something in flight: what, from where, to where, and how far along.
    pub fn missile(&self, view: &View, grid: Grid) -> Option<(Missile, Pos2, Pos2, f32)> {
        let (&Event::Struck { figure, at, missile }, done) = self.current()? else { return None };
        let figure = view.figure(figure)?;
        Some((missile?, Posture::of(grid, figure.size, figure.pose).at, art::centre(grid, at).into(), done))
    }
}
