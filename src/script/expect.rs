//! What a script can expect to be true.

use std::fmt::Debug;

use serde::Deserialize;

use super::{Player, file::Target};
use crate::{
    battle::{Deed, Event, FigureView, Table},
    files::Name,
    grid::{Cell, Pose},
};

#[derive(Deserialize)]
pub(super) enum Expectation {
    Hp(Name, i32),
    Pose(Name, Pose),
    At(Name, Cell),
    /// A condition, as its badge is named.
    Has(Name, Name),
    Lacks(Name, Name),
    /// A field of the figure's sheet, and its value. A hit location's reads `3 of 4, armor 2`.
    Sheet(Name, Name, String),
    Gone(Name),
    /// Part of a line of the log, or of its arithmetic, since the last step.
    Said(String),
    NotSaid(String),
    /// Part of what a zone or a dropped item says of itself.
    Lies(Cell, String),
    Order(Vec<Name>),
    /// The ranks that a figure has on the track, done or still to come.
    Ranks(Name, Vec<i32>),
    /// Those who may decide now.
    Up(Vec<Name>),
    /// The exact chance of success, as a fraction in its lowest terms.
    Odds(Name, Deed, Target, String),
    /// Every cell that a deed's routes end on.
    Reaches(Name, Deed, Vec<Cell>),
    Winner(u8),
}

fn same<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("expected {what} to be {expected:?}, but found {found:?}")) }
}

impl Player {
    fn seen(&self, name: Name) -> Result<FigureView, String> {
        self.game.battle().view().figure(self.figure(name)?).cloned().ok_or_else(|| format!("{name} cannot be seen"))
    }

    fn log(&self) -> String {
        self.events[self.heard..].iter().filter_map(Event::text).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn check(&mut self, expectation: &Expectation) -> Result<(), String> {
        if matches!(expectation, Expectation::Up(_) | Expectation::Odds(..) | Expectation::Reaches(..)) {
            self.settle()?;
        }
        let battle = self.game.battle();
        let names = |ids: Vec<_>| ids.into_iter().map(|id| Name::new(battle.world().name(id))).collect::<Vec<_>>();
        let has = |name, badge| {
            self.seen(name).map(|figure| figure.portrait.badges.iter().any(|shown| Name::new(shown.name) == badge))
        };
        match expectation {
            &Expectation::Hp(name, hp) => same(&format!("{name}'s HP"), self.seen(name)?.portrait.health, hp),
            &Expectation::Pose(name, pose) => {
                same::<(i32, i32, u8)>(&format!("{name}'s pose"), self.seen(name)?.pose.into(), pose.into())
            }
            &Expectation::At(name, cell) => {
                same::<(i32, i32)>(&format!("{name}'s cell"), self.seen(name)?.pose.at.into(), cell.into())
            }
            &Expectation::Has(name, badge) => same(&format!("\"{name} is {badge}\""), has(name, badge)?, true),
            &Expectation::Lacks(name, badge) => same(&format!("\"{name} is {badge}\""), has(name, badge)?, false),
            Expectation::Sheet(name, label, value) => {
                let mut fields = battle
                    .rules()
                    .sheet(battle.world(), self.figure(*name)?)
                    .into_iter()
                    .flat_map(|section| section.fields);
                let field = fields.find(|field| Name::new(&field.label) == *label).map(|field| field.value);
                let location = || {
                    let body = self.seen(*name).ok()?.portrait.body;
                    let region = body.into_iter().find(|region| Name::new(region.name) == *label)?;
                    Some(format!("{} of {}, armor {}", region.left, region.full, region.armor))
                };
                let found = field.or_else(location).unwrap_or("absent".into());
                same(&format!("{name}'s {label}"), &found, value)
            }
            &Expectation::Gone(name) => same(&format!("\"{name} is gone\""), self.figure(name).is_err(), true),
            Expectation::Said(text) if !self.log().contains(text) => {
                Err(format!("expected the log to say \"{text}\", but it says:\n{}", self.log()))
            }
            Expectation::NotSaid(text) if self.log().contains(text) => {
                Err(format!("expected the log not to say \"{text}\", but it says:\n{}", self.log()))
            }
            Expectation::Said(_) | Expectation::NotSaid(_) => Ok(()),
            Expectation::Lies(cell, text) => same(
                &format!("\"{text} lies there\""),
                battle.view().things.iter().any(|thing| thing.at == *cell && thing.about.contains(text)),
                true,
            ),
            Expectation::Order(order) => {
                same("the order", &names(battle.view().order.iter().map(|slot| slot.figure).collect()), order)
            }
            Expectation::Ranks(name, ranks) => {
                let (id, track) = (self.figure(*name)?, battle.rules().track(battle.world()));
                let own = track.into_iter().flat_map(|track| track.beats).filter(|beat| beat.figure == id);
                same(&format!("{name}'s ranks"), &own.map(|beat| beat.rank).collect(), ranks)
            }
            Expectation::Up(up) => {
                same("those up", &names(battle.turn().map(|turn| turn.figures).unwrap_or_default()), up)
            }
            Expectation::Odds(name, deed, target, odds) => {
                let forecast = self.game.forecast(&self.command(*name, deed, target)?, crate::battle::Audience::Master);
                let exact =
                    forecast.chance.filter(|chance| chance.is_exact).map(|chance| chance.of_success.to_string());
                same(
                    "the odds",
                    &exact.or(forecast.refusal.map(|refusal| refusal.to_string())).unwrap_or_default(),
                    odds,
                )
            }
            Expectation::Reaches(name, deed, cells) => {
                let routes = battle.rules().routes(battle.world(), self.figure(*name)?, deed, &[]);
                let sorted = |cells: Vec<Cell>| {
                    cells.into_iter().map(<(i32, i32)>::from).collect::<std::collections::BTreeSet<_>>()
                };
                same(
                    "the cells reached",
                    sorted(routes.iter().filter_map(|route| route.poses.last()).map(|pose| pose.at).collect()),
                    sorted(cells.clone()),
                )
            }
            &Expectation::Winner(side) => {
                same("the winner", battle.outcome().and_then(|outcome| outcome.winner).map(|side| side.0), Some(side))
            }
        }
    }
}
