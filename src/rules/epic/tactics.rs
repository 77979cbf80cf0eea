//! The computer's declarations: the first of a figure's orders that can be carried out.

use bevy_ecs::prelude::*;

use super::{
    action::{self, Action},
    aftermath, blessings,
    content::{Band, Effect, Order, Priority, Weapon},
    movement::{self, Stride},
    rebuke, riding,
    scene::{Piece, Scene},
    scores::{Fighter, fighter, fighters},
    state::{Doings, ExtraAction, Grace, Unconscious},
};
use crate::{
    battle::{Aim, Deed, Event, Flow, Id, Narrator, Proposing, Table},
    grid::Cell,
    map::Walker,
};

/// Tried after its own orders, so that it always does something sensible.
const LAST_RESORTS: [Order; 5] = [Order::Strike, Order::Rearm, Order::Advance, Order::Meet, Order::Defend];
/// How many of the nearest foes or marked cells it weighs the way to.
const MOST_AIMS: usize = 4;
/// A rider likes to start its charge about this far off.
const CHARGING_GAP: i32 = 9;

type Decision = (Action, Aim, &'static str);

struct Mind<'a> {
    world: &'a World,
    scene: &'a Scene<'a>,
    me: Fighter<'a>,
    piece: &'a Piece,
    priority: Priority,
}

pub fn play(world: &mut World, id: Id) -> Flow {
    if aftermath::is_over(world) {
        return tend(world, id);
    }
    let (scene, me) = (Scene::of(world), fighter(world, id)?);
    let tactics = me.content.tactics.get(me.sheet.tactics);
    let mind = Mind {
        world,
        scene: &scene,
        me,
        piece: scene.piece(id)?,
        priority: tactics.map(|tactics| tactics.targets).unwrap_or_default(),
    };
    let regroup = movement::is_regrouping(world, &me).then_some(Order::Wheel);
    let mut orders = regroup
        .into_iter()
        .chain(tactics.iter().flat_map(|tactics| tactics.orders.iter().copied()))
        .chain(LAST_RESORTS);
    let (action, aim, why) =
        orders.find_map(|order| mind.follow(order)).unwrap_or((Action::Defend, Aim::Nothing, "waits"));
    let name = me.sheet.tactics;
    drop(scene);
    world.emit(|world| {
        let whom = if let Aim::Figure(other) = aim { format!(" {}", world.name(other)) } else { String::new() };
        Event::Why { figure: id, text: format!("{name} tactics: {why}{whom}.") }
    });
    world.propose(id, || Deed::of(&action), &aim, false)?;
    action::perform(world, id, action, &aim)
}

/// After the fight: whatever First Aid and Heal it can still give, and then its own repairs.
fn tend(world: &mut World, id: Id) -> Flow {
    let patients: Vec<Id> = world.figures().collect();
    let aids = patients.iter().map(|&patient| (Action::FirstAid, Aim::Figure(patient)));
    let breaks = patients
        .iter()
        .filter(|&&other| world.side(other) == world.side(id))
        .map(|&other| (Action::BreakCurse, Aim::Figure(other)));
    let chores: Vec<_> =
        breaks.chain(aids).chain([(Action::Heal, Aim::Nothing), (Action::Repair, Aim::Nothing)]).collect();
    for (action, aim) in chores {
        if action::check(world, &Scene::of(world), &fighter(world, id)?, action, &aim).is_ok() {
            action::perform(world, id, action, &aim)?;
        }
    }
    Ok(())
}

impl Mind<'_> {
    fn follow(&self, order: Order) -> Option<Decision> {
        let plain = |action, why| self.if_allowed((action, Aim::Nothing, why));
        match order {
            Order::Curse => plain(Action::Curse, "speaks the curse that it prepared"),
            Order::Rebuke(least) => {
                rebuke::targets(self.scene, &self.me).ok().filter(|foes| foes.len() >= least.into())?;
                plain(Action::Rebuke, "rebukes the foes round it")
            }
            Order::Protection(clear) => self.pray(Grace::Protection, clear),
            Order::Courage(clear) => self.pray(Grace::Courage, clear),
            Order::Aid => self.on_the_fallen(Action::FirstAid, "gives First Aid to"),
            Order::Finish if self.scene.is_engaged(self.piece) => None,
            Order::Finish => self.on_the_fallen(Action::CoupDeGrace, "finishes off"),
            Order::Choke => plain(Action::Choke, "tightens its hold"),
            Order::Grapple => self.attack(Action::Grapple, "grapples"),
            Order::Use(maneuver) => self.attack(Action::Strike(maneuver), "throws its weight at"),
            Order::Charge => self.attack(Action::Charge, "charges"),
            Order::Wheel => self.wheel(),
            Order::Rearm => self.rearm(),
            Order::Meet => self.meet(),
            Order::Brace => self.brace(),
            Order::Strike => self
                .attack(Action::Strike(self.me.main_weapon()?.name), "attacks")
                .or_else(|| plain(Action::Reload, "reloads")),
            Order::Advance => self.advance(self.me.main_weapon()?),
            Order::CloseIn => self.advance(self.me.weapons().find(|weapon| weapon.optimal() == Some(Band::Close))?),
            Order::Defend if self.me.shield().is_none() => {
                plain(Action::Hold, "waits with its weapon ready").or_else(|| plain(Action::Defend, "waits"))
            }
            Order::Defend => plain(Action::Defend, "waits behind its shield"),
        }
    }

    fn if_allowed(&self, decision: Decision) -> Option<Decision> {
        let checked = action::check_timing(self.world, &self.me, decision.0);
        checked
            .and_then(|()| action::check(self.world, self.scene, &self.me, decision.0, &decision.1))
            .ok()
            .map(|()| decision)
    }

    fn nearest(&self, piece: &Piece) -> Option<&Piece> {
        self.scene.foes(piece).min_by_key(|foe| self.scene.gap(piece, foe))
    }

    fn gap(&self, piece: &Piece) -> i32 {
        self.nearest(piece).map_or(0, |foe| self.scene.gap(piece, foe))
    }

    fn attack(&self, action: Action, why: &'static str) -> Option<Decision> {
        action::check_means(self.world, self.scene, &self.me, action).ok()?;
        let rank = |foe: &Piece| {
            let (other, gap) = (fighter(self.world, foe.id).ok()?, self.scene.gap(self.piece, foe));
            Some(match self.priority {
                Priority::Nearest => (gap, other.hp()),
                Priority::Weakest => (other.hp(), gap),
                Priority::Easiest => (other.defense(Some(gap)).total() + other.dr(), other.hp()),
            })
        };
        let open = self
            .scene
            .foes(self.piece)
            .filter_map(|foe| Some((foe, self.if_allowed((action, Aim::Figure(foe.id), why))?)));
        open.min_by_key(|(foe, _)| rank(foe)).map(|(_, decision)| decision)
    }

    fn on_the_fallen(&self, action: Action, why: &'static str) -> Option<Decision> {
        let mut fallen = self.world.all::<Unconscious>();
        fallen.find_map(|(id, _)| self.if_allowed((action, Aim::Figure(id), why)))
    }

    /// It shares the blessing with the friend who is nearest to a foe.
    fn pray(&self, grace: Grace, clear: u8) -> Option<Decision> {
        let others = blessings::scope(&self.me, grace)
            .filter(|_| self.me.blessing(grace).is_none() && self.gap(self.piece) > clear.into())?;
        let friends = fighters(self.world)
            .filter(|friend| friend.is_up() && friend.side() == self.piece.side && friend.id != self.me.id);
        let lacking = friends
            .filter(|friend| others > 0 && friend.blessing(grace).is_none())
            .filter_map(|friend| self.scene.piece(friend.id).ok());
        match lacking.min_by_key(|friend| self.gap(friend)) {
            Some(friend) => self.if_allowed((Action::Pray(grace), Aim::Figure(friend.id), "prays for itself and")),
            None => self.if_allowed((Action::Pray(grace), Aim::Nothing, "prays while there is time")),
        }
    }

    /// Steel once a foe is at Close, and a missile again when none is near.
    fn rearm(&self) -> Option<Decision> {
        let (gap, held) = (self.gap(self.piece), self.me.in_hand());
        let prefers_missiles = self
            .me
            .sheet
            .holds
            .and_then(|name| self.me.content.weapons.get(name))
            .is_some_and(|weapon| !weapon.is_melee());
        let wants_melee = match held {
            None => true,
            Some(weapon) if !weapon.is_melee() && gap <= Band::Close.cells() => true,
            Some(weapon) if weapon.is_melee() && prefers_missiles && gap > Band::Long.cells() + 1 => false,
            Some(_) => return None,
        };
        let mut carried = self.me.kit.carries.iter().filter_map(|&name| self.me.content.weapons.get(name));
        let weapon = carried.find(|weapon| weapon.is_melee() == wants_melee)?;
        self.if_allowed((Action::Draw(weapon.name), Aim::Nothing, "changes to a weapon that suits the distance"))
    }

    fn meet(&self) -> Option<Decision> {
        let weapon = self.me.main_weapon().filter(|weapon| weapon.is_melee())?;
        let is_coming = |foe: &Piece| {
            let Ok(other) = fighter(self.world, foe.id) else { return false };
            let end = movement::destination(other.doings).filter(|_| !movement::is_regrouping(self.world, &other));
            end.is_some_and(|end| self.scene.line_up(self.piece, &foe.at(end), weapon).is_ok())
                || other.doings.intent == super::state::Intent::Declared(Action::Charge, Aim::Figure(self.me.id))
        };
        self.scene.foes(self.piece).find(|foe| is_coming(foe))?;
        self.if_allowed((Action::Hold, Aim::Nothing, "holds its attack for a foe that is stepping in"))
    }

    /// Every third round it gives up waiting, so that two patient sides still meet.
    fn brace(&self) -> Option<Decision> {
        let (weapon, foe) = (self.me.main_weapon()?, self.nearest(self.piece)?);
        let other = fighter(self.world, foe.id).ok()?;
        let will_come = other
            .main_weapon()
            .is_some_and(|theirs| theirs.is_melee() && (theirs.range() < weapon.range() || other.mount().is_some()));
        let is_near = self.scene.gap(self.piece, foe) <= weapon.range() + other.movement().total();
        (weapon.is_melee() && will_come && is_near && !self.world.round().is_multiple_of(3)).then_some(())?;
        self.if_allowed((Action::Hold, Aim::Nothing, "sets its weapon against the approach"))
    }

    /// The move whose end scores lowest, if that beats staying put.
    fn best_move(&self, why: &'static str, score: impl Fn(&Piece) -> i32) -> Option<Decision> {
        let stride = Stride::new(self.world, self.scene, &self.me).ok()?;
        let friends = self
            .world
            .all::<Doings>()
            .filter_map(|(id, doings)| Some(self.scene.piece(id).ok()?.at(movement::destination(doings)?)));
        let claimed: Vec<Cell> =
            friends.filter(|other| other.side == self.piece.side).flat_map(|other| other.cells).collect();
        let ends = stride.paths(&[]).into_iter().filter_map(|path| Some((self.piece.at(*path.last()?), path)));
        let free = ends.filter(|(there, _)| !there.cells.iter().any(|cell| claimed.contains(cell)));
        let (least, path) =
            free.map(|(there, path)| (score(&there), path)).min_by_key(|(score, path)| (*score, path.len()))?;
        self.if_allowed((Action::Move, Aim::Route(movement::poses(&path)), why)).filter(|_| least < score(self.piece))
    }

    fn advance(&self, weapon: &Weapon) -> Option<Decision> {
        let (map, side) = (self.scene.map, self.world.stage().sides.get(self.piece.side.index())?);
        let marked = side.goal.cells();
        if self.piece.cells.iter().any(|cell| marked.contains(cell)) {
            return None;
        }
        let is_free = |cell: &Cell| {
            map.is_walkable(*cell)
                && self.scene.in_the_way(&self.piece.at(*cell)).all(|other| other.side != self.piece.side)
        };
        let mut aims: Vec<Cell> = marked.iter().copied().filter(is_free).collect();
        let seeks_ground = !aims.is_empty();
        if !seeks_ground {
            aims.extend(self.scene.foes(self.piece).map(|foe| foe.pose.at));
        }
        aims.sort_by_key(|&cell| map.grid.distance(self.piece.pose.at, cell));
        let fields: Vec<_> =
            aims.iter().take(MOST_AIMS).map(|&cell| map.distances_to(cell, Walker::Sliding(self.piece.size))).collect();
        let walk = |at: Cell| fields.iter().map(|field| field.from(at)).min().unwrap_or(0);
        // Between cells as far from a foe, the straighter line is nearer. That gets it round a friend in the way.
        let askew = |at: Cell| aims.first().map_or(0, |aim| (aim.x - at.x).abs() + (aim.y - at.y).abs()).min(63);
        let score = |there: &Piece| {
            let lines = self
                .scene
                .foes(there)
                .filter(|_| !seeks_ground)
                .filter_map(|foe| self.scene.line_up(there, foe, weapon).ok());
            let fit = lines.map(|line| weapon.fit(line.gap).map_or(0, |fit| fit as i32)).min();
            fit.unwrap_or_else(|| 64 * (1 + walk(there.pose.at)) + askew(there.pose.at))
        };
        let leads_on = |&(beyond, _): &(Cell, _)| walk(beyond) < walk(self.piece.pose.at);
        if movement::doors(self.scene, self.piece).iter().any(leads_on) {
            return self.if_allowed((Action::OpenDoor, Aim::Nothing, "opens the door in its way"));
        }
        self.best_move(if seeks_ground { "makes for the marked ground" } else { "closes with the nearest foe" }, score)
    }

    /// Only when it must Regroup, or is in the open with no charge to make. Every third round it closes in instead,
    /// or two riders could mirror each other for ever.
    fn wheel(&self) -> Option<Decision> {
        let stays_close = self.scene.is_engaged(self.piece) || self.world.round().is_multiple_of(3);
        if (stays_close && !movement::is_regrouping(self.world, &self.me))
            || self.me.mount().is_none()
            || !self.me.content.allows(Effect::Charge)
            || self.world.has::<ExtraAction>(Id::TABLE)
        {
            return None;
        }
        let score = |there: &Piece| {
            let (foe, gap) = (self.nearest(there), self.gap(there));
            let is_open = foe.is_some_and(|foe| riding::course(self.scene, &self.me, there, foe).is_ok());
            if is_open { (gap - CHARGING_GAP).abs() } else { 100 }
        };
        self.best_move("rides to where it can charge from", score)
    }
}
