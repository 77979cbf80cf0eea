//! What a click would do where the pointer is. The preview and the click both ask here.

use bevy_egui::egui::Pos2;

use super::{super::board::Posture, Session};
use crate::{
    art,
    battle::{Aim, Aims, Command, Forecast, Id, Role, Route, Ruling, Stance},
    grid::{Cell, Facing, Pose},
};

#[derive(Default)]
pub struct Intent {
    pub title: String,
    pub click: Option<Click>,
    pub forecast: Forecast,
    /// The way that a figure would go, ending in the pose that it would take.
    pub path: Option<(Id, Vec<Pose>)>,
}

pub enum Click {
    Select(Id),
    Send(Command),
    Reply(usize),
    /// It is refused, and this would allow it.
    Object(Ruling),
}

impl Intent {
    fn refused(why: String) -> Self {
        Self {
            forecast: Forecast { refusal: Some(crate::battle::Refusal(why.into())), ..Forecast::default() },
            ..Self::default()
        }
    }
}

impl Session {
    /// The figure that Shift+click and the turning arrows act on.
    pub(super) fn turner(&self) -> Option<Id> {
        self.just_moved.or(self.options.figure)
    }

    /// Turning a figure where it stands, if its ruleset has a way to just now.
    pub(super) fn turning(&self, id: Id, facing: Facing) -> Option<Command> {
        let battle = self.battle();
        let choices = if self.options.figure == Some(id) {
            self.options.choices.clone()
        } else {
            battle.rules().choices(battle.world(), id)
        };
        let turn = choices
            .into_iter()
            .find(|choice| choice.role == Role::Turn && choice.refusal.is_none() && self.view.turn.is_some())?;
        Some(Command::Do {
            figure: id,
            deed: turn.deed,
            aim: Aim::Route(vec![Pose { facing, ..self.view.figure(id)?.pose }]),
        })
    }

    fn turning_toward(&mut self, id: Id, cell: Cell) -> Option<Intent> {
        let (figure, grid) = (self.view.figure(id)?, self.scenario.map.grid);
        let toward = Pos2::from(art::centre(grid, cell)) - Posture::of(grid, figure.size, figure.pose).at;
        let alignment =
            |facing: &Facing| Posture::of(grid, figure.size, Pose { facing: *facing, ..figure.pose }).ahead.dot(toward);
        let facing = grid
            .facings()
            .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))
            .filter(|_| !figure.cells().contains(&cell))?;
        let (title, path) =
            (format!("Turn {} this way", figure.name), Some((id, vec![Pose { facing, ..figure.pose }])));
        Some(Intent { path, ..self.sending(title, self.turning(id, facing)?) })
    }

    fn sending(&mut self, title: String, command: Command) -> Intent {
        Intent {
            title,
            forecast: self.options.forecast(&mut self.game, &command),
            click: Some(Click::Send(command)),
            path: None,
        }
    }

    /// A large figure may have several ways to a cell: the first that faces as asked.
    pub(super) fn route_to(&self, cell: Cell) -> Option<Route> {
        let size = self.view.figure(self.options.figure.filter(|_| self.tableau().knows(cell))?)?.size;
        let ends_there = |route: &&Route| route.poses.last().is_some_and(|&end| size.cells(end).contains(&cell));
        let askew = |route: &&Route| {
            self.options.facing.is_some_and(|facing| route.poses.last().is_some_and(|end| end.facing != facing))
        };
        let mut route = self.options.routes.iter().filter(ends_there).min_by_key(askew)?.clone();
        if let Some((end, facing)) = route.poses.last_mut().zip(self.options.facing).filter(|_| !size.is_large()) {
            end.facing = facing;
        }
        Some(route)
    }

    pub(super) fn intent(&mut self, cell: Cell, figure: Option<Id>, is_turning: bool) -> Intent {
        if let Some(question) = self.game.question_for(self.audience) {
            let cells = figure.and_then(|id| self.view.figure(id)).map(|figure| figure.cells()).unwrap_or_default();
            let reply = question
                .prompt
                .replies
                .iter()
                .position(|reply| reply.cell.is_some_and(|its| its == cell || cells.contains(&its)));
            return Intent { click: reply.map(Click::Reply), ..Intent::default() };
        }
        let Some(side) = self.view.turn.as_ref().map(|turn| turn.side) else { return Intent::default() };
        if is_turning && let Some(intent) = self.turner().and_then(|id| self.turning_toward(id, cell)) {
            return intent;
        }
        let target = figure
            .and_then(|id| self.view.figure(id))
            .map(|figure| (figure.id, figure.side == side || self.scenario.rules.is_free(), figure.portrait.stance));
        let armed = self.options.armed().map(|choice| choice.aims.clone());
        let is_walkable = self.route_to(cell).is_some();
        match (target, &armed) {
            (Some((id, true, stance)), None)
                if self.options.figure != Some(id) && (stance == Stance::Standing || !is_walkable) =>
            {
                return Intent { click: Some(Click::Select(id)), ..Intent::default() };
            }
            (Some((id, _, _)), Some(Aims::Figure))
            | (Some((id, false, Stance::Prone | Stance::Standing | Stance::Flying)), None) => {
                if let Some((title, command, forecast)) = self.options.against(&mut self.game, id) {
                    return Intent { title, forecast, click: Some(Click::Send(command)), path: None };
                }
            }
            _ => {}
        }
        self.intent_on_ground(cell).unwrap_or_default()
    }

    fn intent_on_ground(&mut self, cell: Cell) -> Option<Intent> {
        let id = self.options.figure?;
        let choice = self.options.ground_choice()?.clone();
        match choice.aims {
            Aims::Route if choice.role == Role::Turn => self.turning_toward(id, cell),
            Aims::Cell(_) => Some(self.sending(choice.label, self.options.command(&choice.deed, Aim::Cell(cell))?)),
            Aims::Route => match self.route_to(cell) {
                // A click on the selected figure is too easy to make to let it spend the move.
                Some(_)
                    if self.view.figure(id)?.cells().contains(&cell)
                        && self.options.armed.is_none()
                        && self.options.facing.is_none()
                        && self.view.figure(id)?.portrait.stance == Stance::Standing =>
                {
                    None
                }
                Some(route) => {
                    let command = self.options.command(&choice.deed, Aim::Route(route.poses.clone()))?;
                    Some(Intent { path: Some((id, route.poses)), ..self.sending(choice.label, command) })
                }
                None if self.view.figure(id)?.cells().contains(&cell) => None,
                None if !self.tableau().knows(cell) => Some(Intent::refused("Nobody has seen that ground yet.".into())),
                None => {
                    let (battle, grid, from) = (self.battle(), self.scenario.map.grid, self.view.figure(id)?.pose);
                    let heading = grid.line(cell, from.at).next().and_then(|before| grid.direction(before, cell));
                    let to = Pose::new(cell, heading.unwrap_or(from.facing));
                    let click = Some(Click::Object(Ruling::Place { figure: id, to, is_its_move: true }));
                    Some(Intent {
                        click,
                        ..Intent::refused(battle.rules().why_no_route(battle.world(), id, &choice.deed, cell))
                    })
                }
            },
            Aims::Nothing | Aims::Figure => None,
        }
    }

    pub(super) fn act_on(&mut self, intent: Intent) {
        match (intent.forecast.refusal, intent.click) {
            (Some(refusal), click) => {
                self.allowance = if let Some(Click::Object(ruling)) = click { Some(ruling) } else { None };
                self.refusal = Some(refusal.to_string());
            }
            (_, Some(Click::Select(id))) => self.select(Some(id)),
            (_, Some(Click::Reply(reply))) => self.answer(reply),
            (_, Some(Click::Send(command))) => {
                self.just_moved = intent
                    .path
                    .map(|(id, _)| id)
                    .filter(|_| self.scenario.rules.has_facing())
                    .filter(|_| self.options.choices.iter().any(|choice| choice.role == Role::Move));
                self.send(command);
                // The decision that they were about has been made.
                if self.game.can_advance() {
                    self.log.put_hints_away();
                }
            }
            (_, None | Some(Click::Object(_))) => {}
        }
    }
}
