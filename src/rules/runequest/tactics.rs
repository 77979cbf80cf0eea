//! The computer's intents: the first thing on its list that it can do.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    camp::{self, Errand},
    character::Habit,
    combat::{can_split, impale, missiles},
    content::{Class, Rate, School, SpellEffect, Weapon},
    fighter::{Fighter, fighter, fighters},
    intent,
    items::{self, Grip},
    magic::{self, Casting},
    routes,
    scene::{Piece, Scene},
    state::*,
    timing::LAST_RANK,
    track,
};
use crate::{
    battle::{Aim, Deed, Event, Flow, Id, Narrator, Proposing, Table},
    grid::{Cell, Size},
    map::Walker,
};

/// A foe this near can be on it before a slow spell is done.
const NEAR: i32 = 5;
/// It stops waiting for foes to come after this round, so that two patient sides still meet.
const PATIENCE: u32 = 2;

type Decision = (Action, Aim, &'static str);

struct Mind<'a> {
    /// With what it is about to hold.
    me: Fighter<'a>,
    now: Fighter<'a>,
    scene: &'a Scene<'a>,
    is_engaged: bool,
    /// To the nearest foe.
    gap: i32,
}

pub fn play(world: &mut World, id: Id) -> Flow {
    if camp::is_over(world) {
        return tend(world, id);
    }
    let (now, scene) = (fighter(world, id)?, Scene::of(world));
    let kit = items::once_ready(&now);
    let me = Fighter { kit: kit.as_ref().unwrap_or(now.kit), ..now };
    let gap = scene.nearest_foe(me.side, me.pose.at).map_or(0, |foe| scene.distance(me.pose.at, foe.pose.at));
    let mind = Mind { me, now, scene: &scene, is_engaged: !scene.engagers(&me, me.pose.at).is_empty(), gap };
    let ((action, aim, why), habit) =
        (mind.decide().unwrap_or((Action::Defend, Aim::Nothing, "keeps its guard up")), me.sheet.habit);
    drop(scene);
    let is_idle = action == Action::AndThen;
    if !is_idle {
        world.emit(|world| {
            let whom = if let Aim::Figure(other) = aim
                && other != id
            {
                format!(" {}", world.name(other))
            } else {
                String::new()
            };
            Event::Why { figure: id, text: format!("{} tactics: {why}{whom}.", habit.word()) }
        });
    }
    world.propose(id, || Deed::of(&action), &aim, is_idle)?;
    intent::perform(world, id, action, &aim)
}

/// After the fight: First Aid and healing for whoever needs them, and then its experience rolls.
fn tend(world: &mut World, id: Id) -> Flow {
    let attempt = |world: &mut World, action, aim: Aim| match intent::check(
        &fighter(world, id)?,
        &Scene::of(world),
        action,
        &aim,
    ) {
        Ok(()) => intent::perform(world, id, action, &aim),
        Err(_) => Ok(()),
    };
    for patient in fighters(world).filter(|it| it.side == world.side(id)).map(|it| it.id).collect::<Vec<_>>() {
        let (me, other) = (fighter(world, id)?, fighter(world, patient)?);
        if let Some(spell) = magic::cure(&me, &other)
            .filter(|it| it.spell.school != School::Divine || other.is_out)
            .map(|it| it.action())
        {
            attempt(world, spell, Aim::Figure(patient))?;
        }
        // A failure costs a hit point, which the nearly dead cannot spare.
        if fighter(world, patient)?.hit_points() > 3
            && fighter(world, id)?.skill_for(super::content::Rule::FirstAid).total() >= 40
        {
            attempt(world, Action::FirstAid, Aim::Figure(patient))?;
        }
    }
    attempt(world, Action::Camp(Errand::Experience), Aim::Nothing)
}

impl Mind<'_> {
    fn decide(&self) -> Option<Decision> {
        let me = &self.me;
        let has_said_enough =
            me.doings.acts.iter().filter(|act| act.done.is_none() && !act.action.is_preliminary()).count() > 0;
        if magic::carried(me).is_some() {
            return None;
        } else if has_said_enough {
            return self.strike();
        } else if me.is_spirit() {
            return self.haunt();
        }
        let plain = |action, why| self.allowed(action, Aim::Nothing, why);
        plain(Action::Climb, "tries to get out")
            .or_else(|| plain(Action::Stand, "gets up"))
            .or_else(|| plain(Action::Throw, "throws the foe that it holds"))
            .or_else(|| self.heal())
            .or_else(|| self.cast())
            .or_else(|| self.rearm())
            .or_else(|| self.shoot())
            .or_else(|| self.seek_ground())
            .or_else(|| self.wait())
            .or_else(|| self.strike())
    }

    fn allowed(&self, action: Action, aim: Aim, why: &'static str) -> Option<Decision> {
        intent::check(&self.now, self.scene, action, &aim).is_ok().then_some((action, aim, why))
    }

    /// The likeliest target first.
    fn foes(&self) -> smallvec::SmallVec<[&Piece; 8]> {
        let (me, map) = (&self.me, self.scene.map);
        let worth = |foe: &&Piece| {
            let Ok(other) = fighter(me.world, foe.id) else { return i32::MAX };
            let walk = map.distances_to(foe.pose.at, Walker::Sliding(Size::One)).from(me.pose.at);
            let is_on_it = self.scene.engages(foe, me.pose.at);
            let is_its_mark =
                |doings: &Doings| doings.acts.iter().any(|act| act.action.is_melee() && act.target() == Some(foe.id));
            let crowd = if self.is_engaged {
                0
            } else {
                me.world.all::<Doings>().filter(|(_, doings)| is_its_mark(doings)).count() as i32
            };
            let frailty = other.hit_points() * if me.sheet.habit == Habit::Hunt { 4 } else { 1 };
            let is_at_hand = self.scene.reaches(me.pose.at, foe.pose.at, 1);
            8 * walk - 100 * i32::from(is_at_hand) + 20 * crowd + frailty - 200 * i32::from(is_on_it)
                + 30 * i32::from(!other.has_wits())
        };
        let mut foes: smallvec::SmallVec<[&Piece; 8]> = self.scene.foes(me.side).collect();
        foes.sort_by_cached_key(worth);
        foes
    }

    fn at_a_foe(&self, action: Action, why: &'static str) -> Option<Decision> {
        super::permit::means(&self.me, self.scene, action).ok()?;
        self.foes().iter().find_map(|foe| self.allowed(action, Aim::Figure(foe.id), why))
    }

    fn haunt(&self) -> Option<Decision> {
        self.allowed(Action::Manifest, Aim::Nothing, "makes itself visible")
            .or_else(|| self.at_a_foe(Action::Haunt, "goes for the soul of"))
    }

    fn heal(&self) -> Option<Decision> {
        let me = &self.me;
        me.sheet.spells.keys().next()?;
        let is_in_need = |it: &Fighter| {
            let is_near =
                it.id == me.id || (!self.is_engaged && self.scene.distance(me.pose.at, it.pose.at) <= 2 * NEAR);
            let can_mend =
                it.body.parts.iter().any(|part| it.left(part) <= 0 && !it.vitals.maimed.contains(&part.name));
            it.side == me.side && is_near && can_mend
        };
        fighters(me.world)
            .filter(is_in_need)
            .find_map(|patient| self.allowed(magic::cure(me, &patient)?.action(), Aim::Figure(patient.id), "heals"))
    }

    /// It keeps a third of its magic points to resist with.
    fn cast(&self) -> Option<Decision> {
        let (me, is_caster) = (&self.me, self.me.sheet.habit == Habit::Cast);
        if (self.is_engaged && !is_caster) || me.sheet.spells.is_empty() || !me.doings.acts.is_empty() {
            return None;
        }
        let spare = me.vitals.magic_points - me.stat(super::content::Stat::Pow) / 3;
        let known = me.sheet.spells.keys().filter_map(|&name| magic::advised(me, name, me).ok());
        let mut known: Vec<Casting> = known.filter(|it| it.cost() <= spare && it.chance(me).total() >= 25).collect();
        known.retain(|it| !self.is_engaged || it.cost() <= 1);
        known.sort_by_key(|it| (it.spell.is_hostile != (is_caster && me.world.round() > 1), -it.strength()));
        known.iter().find_map(|it| if it.spell.is_hostile { self.curse(it) } else { self.bless(it) })
    }

    fn curse(&self, casting: &Casting) -> Option<Decision> {
        let me = &self.me;
        if (me.sheet.habit != Habit::Cast && me.world.round() > 1) || casting.spell.is_touch {
            return None;
        }
        let is_open = |foe: &&&Piece| {
            fighter(me.world, foe.id).is_ok_and(|it| {
                let is_fresh = casting.spell.gives().is_none_or(|state| state == State::Palsy || !it.is(state));
                let is_enough = match casting.spell.gives() {
                    Some(State::Stupefied) => i32::from(casting.points) >= it.sheet.free_int(it.content),
                    Some(State::Palsy) => 3 * i32::from(casting.points) > it.sheet.hit_points(),
                    _ => true,
                };
                is_fresh && is_enough && it.has_wits()
            })
        };
        self.foes()
            .iter()
            .filter(is_open)
            .find_map(|foe| self.allowed(casting.action(), Aim::Figure(foe.id), "casts a spell at"))
    }

    fn bless(&self, casting: &Casting) -> Option<Decision> {
        use State::*;
        let (me, state) = (&self.me, casting.spell.gives()?);
        let is_useful = match state {
            Bladesharp | TrueWeapon | Berserk => !matches!(me.sheet.habit, Habit::Shoot | Habit::Cast),
            Protection | Shield | DamageResistance => true,
            Countermagic | Absorption | SpellResistance => {
                fighters(me.world).any(|it| it.side != me.side && it.sheet.habit == Habit::Cast)
            }
            _ => false,
        };
        let clashes = me
            .vitals
            .statuses
            .iter()
            .any(|it| it.state == state || it.magic.is_some_and(|it| Some(it.spell) == casting.spell.clashes));
        let is_blocked = !matches!(state, Bladesharp | TrueWeapon)
            && (me.is(Countermagic) || me.is(Shield) || me.is(SpellResistance));
        let has_time = self.gap > NEAR && me.world.round() <= PATIENCE && !casting.spell.has(SpellEffect::Story);
        (is_useful && !clashes && !is_blocked && has_time).then_some(())?;
        self.allowed(casting.action(), Aim::Figure(me.id), "works its magic while there is time")
    }

    fn has_shots(&self, weapon: &Weapon) -> bool {
        weapon.is_missile() && (weapon.class != Class::Projectile || self.me.kit.missiles > 0)
    }

    /// Steel when a foe is on it or its quiver is empty, and whatever it has lost if that is all there is.
    fn rearm(&self) -> Option<Decision> {
        let me = &self.me;
        let is_steel = |it: &Weapon| !it.is_missile() && it.class != Class::Shield;
        let can_shoot = self.shoot().is_some();
        if me.body.hands.is_empty()
            || !me.doings.acts.iter().all(|act| act.action == Action::Stand)
            || me.held().any(is_steel)
            || can_shoot
        {
            return None;
        }
        let weapon = |item: &Item| me.content.weapons.get(item.name).filter(|it| is_steel(it));
        let lying = items::at_hand(me)
            .into_iter()
            .filter(|(_, it)| it.owner == me.id && me.kit.hands[0].is_none())
            .filter_map(|(_, it)| weapon(&it.item));
        let mut ways = lying
            .map(|it| Action::PickUp(it.name))
            .chain(me.kit.pack.iter().filter_map(weapon).map(|it| Action::Ready(it.name, Grip::Dropping)));
        ways.find_map(|action| self.allowed(action, Aim::Nothing, "arms itself")).or_else(|| {
            let mut stuck = fighters(me.world).filter(|it| impale::stuck_in(me, it).is_ok_and(|(_, is_own)| is_own));
            stuck.find_map(|it| self.allowed(Action::Extract, Aim::Figure(it.id), "pulls its weapon out of"))
        })
    }

    fn shoot(&self) -> Option<Decision> {
        let me = &self.me;
        let weapon = me.held().find(|it| self.has_shots(it)).filter(|_| !self.is_engaged)?;
        if weapon.rate != Rate::ByRank
            && let Some(reload) = self.allowed(Action::Reload, Aim::Nothing, "reloads")
        {
            return Some(reload);
        }
        let (scene, foes) = (self.scene, self.foes());
        let clear = || foes.iter().filter(|foe| !foe.is_spirit && scene.melee(foe.id, me.id).len() == 1);
        clear().find_map(|foe| self.allowed(Action::Shoot(weapon.name), Aim::Figure(foe.id), "shoots at")).or_else(
            || {
                let (goal, range) = (clear().next()?.pose.at, missiles::range(me, weapon).1);
                let mut path = routes::toward(me, scene, goal, 1);
                path.truncate(
                    1 + path.iter().position(|&at| scene.distance(at, goal) <= range && scene.sees(at, goal))?,
                );
                self.walk(path, "looks for a clear shot")
            },
        )
    }

    fn walk(&self, mut path: Vec<Cell>, why: &'static str) -> Option<Decision> {
        let (me, scene) = (&self.me, self.scene);
        routes::cut_short(me, scene, me.doings.timing, Action::Move, &mut path);
        self.allowed(Action::Move, Aim::Route(routes::posed(me, scene, &path)), why)
    }

    fn seek_ground(&self) -> Option<Decision> {
        let (me, scene) = (&self.me, self.scene);
        let marked = me.world.stage().sides.get(me.side.index())?.goal.cells();
        if marked.contains(&me.pose.at) && self.gap > 1 {
            return self.allowed(Action::Guard(me.main_weapon()?.name), Aim::Nothing, "holds the marked ground");
        }
        let free = marked
            .iter()
            .filter(|&&cell| scene.is_walkable(cell) && scene.occupant(cell, me.id).is_none() && !self.is_engaged);
        let goal = *free.min_by_key(|&&cell| scene.distance(me.pose.at, cell))?;
        self.walk(routes::toward(me, scene, goal, 0), "makes for the marked ground")
            .or_else(|| self.allowed(Action::OpenDoor, Aim::Nothing, "opens the door in its way"))
    }

    fn wait(&self) -> Option<Decision> {
        let (me, weapon) = (&self.me, self.me.main_weapon()?);
        let is_patient =
            matches!(me.sheet.habit, Habit::Hold | Habit::Cast) && me.world.round() <= PATIENCE && !self.is_engaged;
        let action = if weapon.can_be_set { Action::Set(weapon.name) } else { Action::Guard(weapon.name) };
        is_patient.then(|| self.allowed(action, Aim::Nothing, "lets the foe come to it")).flatten()
    }

    /// One with no parry to keep back attacks twice.
    fn strike(&self) -> Option<Decision> {
        let (me, main) = (&self.me, self.me.main_weapon()?);
        let stated = me.doings.acts.iter().rfind(|act| act.done.is_none() && !act.action.is_preliminary());
        let is_plain = |it: &&&Weapon| !it.is_missile() && it.rule.is_none() && it.class != Class::Shield;
        let second = me
            .means()
            .iter()
            .filter(is_plain)
            .map(|it| it.name)
            .enumerate()
            .find(|&(nth, name)| name != main.name || nth > 0);
        let second = second.map(|(_, name)| name).filter(|_| me.sheet.beast);
        match stated.map(|act| (act.action, &act.aim)) {
            Some((half @ Action::Split(_), _)) => return self.at_a_foe(half, "splits its attack, at"),
            Some((Action::Strike(_), aim)) => {
                return self.allowed(Action::Strike(second?), aim.clone(), "also attacks");
            }
            Some(_) => return None,
            None => {}
        }
        let beside = self
            .scene
            .foes(me.side)
            .filter(|foe| !foe.is_spirit && self.scene.reaches(me.pose.at, foe.pose.at, main.reach.into()))
            .count();
        let has_time = || {
            track::plan(me, self.scene).is_empty()
                && me.doings.timing.blow(me, main.rank.into(), false) + items::TASK <= LAST_RANK
        };
        let grip =
            super::combat::grapple::grip(me).filter(|_| me.sheet.habit == Habit::Wrestle && me.world.round() % 3 == 2);
        let first = match grip {
            Some(grip) => self.at_a_foe(Action::Strike(grip.name), "grabs at"),
            None if beside > 1 && can_split(me, main) && has_time() => {
                self.at_a_foe(Action::Split(main.name), "splits its attack, at")
            }
            None => None,
        };
        let first = first.or_else(|| self.at_a_foe(Action::Strike(main.name), "attacks"))?;
        let strikes_twice = second.is_some()
            && beside > 0
            && !me.doings.wants_more
            && first.0 == Action::Strike(main.name)
            && has_time();
        strikes_twice.then(|| self.allowed(Action::AndThen, Aim::Nothing, "")).flatten().or(Some(first))
    }
}
