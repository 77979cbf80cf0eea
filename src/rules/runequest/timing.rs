//! Strike ranks: when a figure's next step, blow or spell falls.

use super::{
    action::Action,
    combat::impale,
    content::Rule,
    fighter::{Fighter, fighter},
    items::{self, TASK},
    magic, permit,
    scene::Scene,
    state::{Act, Timing},
};
use crate::battle::Id;

pub const LAST_RANK: i32 = 10;

impl Timing {
    fn start(self, figure: &Fighter) -> i32 {
        (self.delay + figure.dex_rank()).max(self.stepped + 1)
    }

    /// The next rank on which it could move.
    pub fn step(self, figure: &Fighter) -> i32 {
        self.start(figure).max(self.last.map_or(0, |last| last + 1)).max(self.floor)
    }

    /// SIZ counts only where neither of the two has moved.
    pub fn blow(self, figure: &Fighter, weapon_rank: i32, is_met: bool) -> i32 {
        let siz = if self.stepped > 0 || is_met { 0 } else { figure.siz_rank() };
        (self.start(figure) + siz + weapon_rank).max(self.last.map_or(0, |last| last + TASK)).max(self.floor)
    }

    /// A spell or a further shot, which begins afresh after anything else that it has done.
    fn release(self, figure: &Fighter, ranks: i32) -> i32 {
        let afresh = self.last.map_or(0, |last| last + TASK + figure.dex_rank());
        (self.start(figure).max(afresh) + ranks).max(self.floor)
    }

    fn task(self, ranks: i32) -> i32 {
        self.delay.max(self.stepped).max(self.last.unwrap_or(0)) + ranks
    }

    /// When an act falls, once its target is within reach. The game master can put its first one first or last.
    pub fn rank(self, figure: &Fighter, act: &Act, target: Option<Id>) -> i32 {
        match figure.doings.precedence {
            ..=-1 if self.last.is_none() => 1,
            1.. => self.usual_rank(figure, act, target).max(LAST_RANK),
            _ => self.usual_rank(figure, act, target),
        }
    }

    fn usual_rank(self, figure: &Fighter, act: &Act, target: Option<Id>) -> i32 {
        let other = || target.and_then(|id| fighter(figure.world, id).ok());
        let blow = |name| {
            let free = figure.doings.tangled.filter(|(tangled, _)| *tangled == name).map_or(0, |(_, rank)| rank);
            let weapon_rank = figure.content.weapons.get(name).map_or(TASK, |weapon| weapon.rank.into());
            self.blow(figure, weapon_rank, other().is_some_and(|it| it.doings.timing.stepped > 0)).max(free)
        };
        match act.action {
            _ if act.is_carried => self.floor,
            action if action.is_shot() && self.has_shot => self.release(figure, 0),
            action if action.is_shot() => {
                self.start(figure).max(self.last.map_or(0, |last| last + TASK)).max(self.floor)
            }
            action if let Some(name) = action.weapon() => blow(name),
            Action::Immobilize | Action::Throw => self.blow(figure, TASK, false),
            Action::Extract => match other().and_then(|it| impale::stuck_in(figure, &it).ok()) {
                Some((lodged, true)) => blow(lodged.item.name),
                _ => self.task(LAST_RANK),
            },
            Action::Move | Action::RunPast => self.step(figure),
            Action::Stand => self.task(figure.dex_rank() + TASK),
            Action::Ready(..) if figure.doings.combines => self.task(0),
            Action::Ready(name, grip) => self.task(items::ranks_to_ready(figure, name, grip)),
            Action::OpenDoor | Action::PickUp(_) => self.task(TASK),
            Action::Spell(name, points, boost) => self
                .release(figure, figure.content.spells.get(name).map_or(0, |spell| magic::cost(spell, points, boost))),
            Action::Haunt => self.release(figure, 0),
            _ => self.task(LAST_RANK),
        }
    }

    pub fn after(self, figure: &Fighter, action: Action, rank: i32) -> Self {
        match action {
            Action::Ready(..) if figure.doings.combines => self,
            _ if action.is_move() => self,
            _ if action.is_preliminary() => Self { delay: rank, ..self },
            _ => Self { last: Some(rank), has_shot: action.is_shot(), ..self },
        }
    }

    /// After walking so many half cells.
    pub fn walked(self, figure: &Fighter, cost: i32) -> Self {
        let ranks = (cost + figure.pace() - 1) / figure.pace();
        if ranks > 0 { Self { stepped: self.step(figure) + ranks - 1, ..self } } else { self }
    }
}

/// How near it must be to its target, for an act that it would walk up to do.
pub fn reach(figure: &Fighter, action: Action) -> Option<i32> {
    match action {
        _ if action.is_melee() => {
            action.weapon().and_then(|name| figure.content.weapons.get(name)).map(|it| it.reach.into())
        }
        Action::Spell(name, ..) => figure.content.spells.get(name).filter(|spell| spell.is_touch).map(|_| 1),
        Action::FirstAid | Action::Haunt | Action::Extract => Some(1),
        _ => None,
    }
}

/// The figure that it has still to get to, and how near.
pub fn quarry<'w>(figure: &Fighter<'w>, scene: &Scene, act: &Act) -> Option<(Fighter<'w>, i32)> {
    let (reach, target) = (reach(figure, act.action)?, fighter(figure.world, act.target()?).ok()?);
    (!scene.reaches(figure.pose.at, target.pose.at, reach)).then_some((target, reach))
}

/// What a figure does next.
#[derive(Clone, Copy)]
pub struct Due {
    pub rank: i32,
    pub is_step: bool,
    pub target: Option<Id>,
}

pub fn next(figure: &Fighter, scene: &Scene) -> Option<Due> {
    let (act, timing) = (figure.pending()?, figure.doings.timing);
    if act.action.is_waiting() {
        let reach = reach(figure, act.action)?;
        let near =
            scene.foes(figure.side).filter(|foe| !foe.is_spirit && scene.reaches(figure.pose.at, foe.pose.at, reach));
        let due =
            near.map(|foe| Due { rank: timing.rank(figure, act, Some(foe.id)), is_step: false, target: Some(foe.id) });
        return due.min_by_key(|due| due.rank);
    }
    let is_free = || !figure.doings.is_stopped && timing.step(figure) <= LAST_RANK && permit::may_move(figure).is_ok();
    let is_step =
        act.action.is_move() || (quarry(figure, scene, act).is_some_and(|(it, _)| is_worth(act, &it)) && is_free());
    let is_barred = act.action.is_melee() && timing.stepped > 0 && !figure.allows(Rule::MovingAttack);
    let rank = if is_step { timing.step(figure) } else { timing.rank(figure, act, act.target()) };
    (is_step || !is_barred).then_some(Due { rank, is_step, target: act.target() })
}

/// A foe who has gone down since the statement is left alone.
pub fn is_worth(act: &Act, target: &Fighter) -> bool {
    !target.is_out || act.is_merciless
}
