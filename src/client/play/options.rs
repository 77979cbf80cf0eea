//! What the selected figure can do, worked out once for each state of the game.

use crate::{
    battle::{Aim, Aims, Audience, Choice, Command, Deed, Forecast, Game, Id, Role, Route, Threat},
    grid::{Cell, Facing, Pose},
};

#[derive(Default)]
pub struct Options {
    /// Reach, odds and refusals go by what they know.
    audience: Audience,
    pub figure: Option<Id>,
    pub choices: Vec<Choice>,
    /// The choice that was clicked, and now waits for its target.
    pub armed: Option<usize>,
    /// Those of the choice that a click on the ground would use.
    pub routes: Vec<Route>,
    /// The way to the last waypoint.
    pub via: Vec<Pose>,
    /// A facing picked in place of the suggested one.
    pub facing: Option<Facing>,
    /// The hex picked with the arrow keys.
    pub cursor: Option<Cell>,
    forecasts: Vec<(Command, Forecast)>,
    threats: Vec<(Id, Threat)>,
}

impl Options {
    pub fn of(game: &Game, audience: Audience, figure: Option<Id>, is_ours: bool) -> Self {
        let battle = game.known_to(audience);
        let choices =
            figure.filter(|_| is_ours).map(|id| battle.rules().choices(battle.world(), id)).unwrap_or_default();
        let mut options = Self { audience, figure, choices, ..Self::default() };
        options.plot(game);
        options
    }

    pub fn armed(&self) -> Option<&Choice> {
        self.choices.get(self.armed?)
    }

    pub fn arm(&mut self, game: &Game, index: Option<usize>) {
        (self.armed, self.via, self.facing) = (index, Vec::new(), None);
        self.plot(game);
    }

    /// The choice that a click on the ground would use.
    pub fn ground_choice(&self) -> Option<&Choice> {
        let usable = |role| self.choices.iter().find(|choice| choice.role == role && choice.refusal.is_none());
        let has_moves = self.choices.iter().any(|choice| choice.role == Role::Move);
        self.armed().or(usable(Role::Move)).or(usable(Role::Turn).filter(|_| !has_moves))
    }

    pub fn plot(&mut self, game: &Game) {
        let battle = game.known_to(self.audience);
        let moving = self
            .figure
            .zip(self.ground_choice().filter(|choice| choice.aims == Aims::Route && choice.role != Role::Turn));
        self.routes = moving
            .map(|(id, choice)| battle.rules().routes(battle.world(), id, &choice.deed, &self.via))
            .unwrap_or_default();
    }

    pub fn command(&self, deed: &Deed, aim: Aim) -> Option<Command> {
        Some(Command::Do { figure: self.figure?, deed: deed.clone(), aim })
    }

    pub fn forecast(&mut self, game: &mut Game, command: &Command) -> Forecast {
        remembered(&mut self.forecasts, command, || game.forecast(command, self.audience))
    }

    pub fn threat(&mut self, game: &Game, id: Id) -> Threat {
        let battle = game.known_to(self.audience);
        remembered(&mut self.threats, &id, || battle.rules().threat(battle.world(), id))
    }

    /// What a click on a figure would do: the armed choice, or else the first attack that is allowed.
    pub fn against(&mut self, game: &mut Game, target: Id) -> Option<(String, Command, Forecast)> {
        let is_candidate = |(index, choice): &(usize, &Choice)| {
            choice.aims == Aims::Figure && self.armed.map_or(choice.role == Role::Attack, |armed| armed == *index)
        };
        let candidates = self.choices.iter().enumerate().filter(is_candidate);
        let candidates: Vec<_> = candidates
            .filter_map(|(_, choice)| Some((choice.label.clone(), self.command(&choice.deed, Aim::Figure(target))?)))
            .collect();
        let mut tried: Vec<_> =
            candidates.into_iter().map(|(label, command)| (label, self.forecast(game, &command), command)).collect();
        // Of refusals, one with lines to draw says the most.
        tried.sort_by_key(|(_, forecast, _)| {
            (forecast.refusal.is_some(), forecast.refusal.is_some() && forecast.lines.is_empty())
        });
        tried.into_iter().next().map(|(label, forecast, command)| (label, command, forecast))
    }
}

fn remembered<K: PartialEq + Clone, V: Clone>(known: &mut Vec<(K, V)>, key: &K, work_out: impl FnOnce() -> V) -> V {
    known.iter().find(|(other, _)| other == key).map(|(_, value)| value.clone()).unwrap_or_else(|| {
        let value = work_out();
        known.push((key.clone(), value.clone()));
        value
    })
}
