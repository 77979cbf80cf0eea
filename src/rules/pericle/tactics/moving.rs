//! Choosing where to go: every reachable hex is given a score, so the work is bounded.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        aim::Mode,
        content::{Approach, Condition, Delivery, Effect, Intent, Item, Mind, Spell},
        cover::Cover,
        disciplines::minions,
        facing::{Sector, gap},
        overrun, reposition,
        scene::{Piece, Scene},
        scores::{combatant, note},
        state::{Doings, Embattled},
        stride::{LEAP_RISK, Stride},
    },
    Decision, Outlook,
    casting::{THROWING_RANGE, fights_from_afar},
    declaring,
    passage::FIT_TO_FLY,
};
use crate::{
    battle::{Aim, Flow, Goal, Halt, Id, Stance, Table},
    grid::{Grid, Pose, Size, Step},
    map::Walker,
};

/// What things are worth, against 10 for each hex nearer to the target.
const HEX: i32 = 10;
const ATTACK: i32 = 100;
const RISK: i32 = 15;
const EXTRA_FOE: i32 = 12;
/// How many of its preferred foes a figure weighs.
const FOES_WEIGHED: usize = 8;
/// The rounds after which it would rather cross a hazard than stand idle.
const PATIENCE: u32 = 3;
const ROUNDS_SCREENED: u32 = 2;
const MOST_FOLLOW_UPS: usize = 8;

/// Those nearest to the foe move first, so as not to block the rest.
pub fn play(world: &mut World, figures: &[Id]) -> Flow {
    let scene = Scene::of(world);
    let urgency = |id: &&Id| {
        (
            world.of::<Doings>(**id).is_some_and(|doings| doings.moved.is_none()),
            scene.piece(**id).ok().and_then(|piece| scene.foes(piece).map(|foe| piece.gap(foe)).min()),
        )
    };
    let Some(&id) = figures.iter().min_by_key(urgency) else { return Ok(()) };
    let scene = if declaring::has_options(&combatant(world, id)?) {
        declaring::take_stance(world, id)?;
        Scene::of(world)
    } else {
        scene
    };
    let outlook = Outlook::of(&scene, id)?;
    let is_nimble = outlook.figure.effects().any(|(_, effect)| matches!(effect, Effect::Tumble | Effect::TauntMany));
    let has_moved = outlook.figure.doings().moved.is_some();
    let decision = if has_moved {
        outlook.choose_overrun()
    } else {
        outlook.instead_of_moving().or_else(|| outlook.choose_move())
    };
    match decision.map(|decision| decision.carry_out(world, id)) {
        None | Some(Err(Halt::Refused(_))) => {
            note(world, id, |doings| (doings.moved, doings.may_overrun) = (doings.moved.or(Some(0)), false));
        }
        Some(flow) => flow?,
    }
    if is_nimble { follow_up(world, id) } else { Ok(()) }
}

/// Nobody waits for a figure that has moved, so what it does besides must follow at once.
fn follow_up(world: &mut World, id: Id) -> Flow {
    for _ in 0..MOST_FOLLOW_UPS {
        let scene = Scene::of(world);
        let decision = Outlook::of(&scene, id).ok().filter(|it| it.figure.doings().moved.is_some());
        match decision.and_then(|outlook| outlook.after_moving()).map(|it| it.carry_out(world, id)) {
            None | Some(Err(Halt::Refused(_))) => break,
            Some(flow) => flow?,
        }
    }
    Ok(())
}

/// Whether two figures are on either side of a third, which then cannot face them both.
pub(super) fn are_opposite(one: &Piece, middle: &Piece, other: &Piece) -> bool {
    one.pose.at - middle.pose.at == middle.pose.at - other.pose.at
}

/// A place's score, and the foe that it has to do with.
type Merit = (i32, Option<Id>);

impl<'s> Outlook<'s> {
    /// The best place that `action` can reach.
    pub(super) fn best(
        &self,
        action: Action,
        what: &'static str,
        most_steps: i32,
        merit: impl Fn(&Stride, &Piece, Step) -> Merit,
    ) -> Option<(i32, Decision)> {
        let mut stride = Stride::new(self.scene, self.me.id, action.gait().filter(|_| self.may(&action))?).ok()?;
        stride.budget = stride.budget.min(most_steps);
        let (search, _) = stride.search(&[]);
        // A jump is a last resort, for when nobody has found a fight.
        let may_leap = self.world.all::<Embattled>().next().is_none();
        let is_wary = self.figure.stats.mind != Mind::Mindless;
        let score = |(node, step): (usize, Step), dread: i32| {
            let there = Piece { stance: Stance::Standing, ..self.me.posed(step.to) };
            let (merit, whom) = merit(&stride, &there, step);
            let lingers = is_wary && there.cells.iter().any(|&cell| stride.mark(cell).hazard);
            let risk = step.risk % LEAP_RISK + step.risk / LEAP_RISK * 4 + 3 * i32::from(lingers);
            (merit - dread * risk - step.cost, whom, node, step.to)
        };
        let is_sensible = |(_, step): &(usize, Step)| {
            (may_leap || step.risk < LEAP_RISK) && (step.cost == 0 || !stride.mark(step.to.at).pile)
        };
        let best = |dread| {
            let places = search.reached().filter(is_sensible).filter(|(_, step)| stride.may_end(step.to).is_ok());
            places.map(|place| score(place, dread)).min_by_key(|(score, ..)| -score)
        };
        // Otherwise two who are parted by a lasting hazard would stand there for ever.
        let is_restless = may_leap && most_steps > 1 && self.world.round() > PATIENCE;
        let (score, whom, node, end) = match best(RISK)? {
            (..=0, .., end) if is_restless && end.at == self.me.pose.at => best(1)?,
            place => place,
        };
        let mut route = search.path(node);
        route.pop();
        let facing =
            if self.me.size.is_large() { end.facing } else { reposition::best_facing(self.scene, &self.me.posed(end)) };
        route.push(Pose { facing, ..end });
        Some((score, Decision { whom, ..Decision::new(action, Aim::Route(route), what) }))
    }

    pub(super) fn goes_somewhere(&self, decision: &Decision) -> bool {
        let moves = |route: &[Pose]| route.last().is_some_and(|&end| self.me.size.cells(end) != self.me.cells);
        matches!(&decision.aim, Aim::Route(route) if moves(route) || (decision.action == Action::Land && self.me.is_flying()))
    }

    /// One step that leaves it as little threatened as can be.
    pub(super) fn step_away(&self, action: Action, what: &'static str) -> Option<Decision> {
        let is_withdrawal = action == Action::Withdraw;
        let keeps_range = super::keeps_range(&self.figure);
        let (score, decision) = self.best(action, what, 1, |_, there, _| {
            let threats = self.threats(there) as i32;
            let room = self.scene.foes(there).map(|foe| there.gap(foe)).min().unwrap_or(0).min(3);
            (if is_withdrawal || keeps_range { room * 2 - threats * ATTACK } else { 0 }, None)
        })?;
        (!is_withdrawal || score > -ATTACK / 2).then_some(decision)
    }

    pub(super) fn choose_move(&self) -> Option<Decision> {
        let plan = if self.figure.is::<Embattled>() { &self.tactics.embattled } else { &self.tactics.free };
        let is_racing =
            matches!(self.goal(), Goal::Reach { .. }) && self.me.id.0 as usize <= self.world.stage().figures.len();
        // More than a hex of crawling would cost it the chance to stand.
        let most_steps = if self.me.is_down() { 0 } else { i32::MAX };
        let walk = if self.me.is_flying() { Action::Fly } else { Action::Move };
        let stand = || Some(Decision::new(walk.clone(), Aim::Route(Vec::new()), "holds its ground"));
        let has_blade = minions::taunter(&self.figure).is_some() && self.figure.melee_weapon().is_some();
        // A taunted shooter comes on only as far as still lets it shoot.
        let is_shooter = !has_blade && self.has_launcher() && !self.figure.is::<Embattled>();
        if let Some(foe) =
            minions::taunter(&self.figure).filter(|_| is_shooter).and_then(|id| self.scene.piece(id).ok())
        {
            let merit = |_: &Stride, there: &Piece, _| {
                (-HEX * there.gap(foe) - ATTACK * self.threats(there) as i32, Some(foe.id))
            };
            return self.best(walk, "closes on", most_steps.min(1), merit).map(|(_, decision)| decision);
        }
        let is_driven =
            has_blade || (self.quarry.is_some() && self.figure.weapons().all(|weapon| !self.figure.can_shoot(&weapon)));
        let best = match if is_driven { Approach::Charge } else { super::approach_of(&self.figure, plan) } {
            _ if is_racing => self.best(walk, "makes for the marked ground", most_steps, |_, there, _| {
                (-4 * HEX * self.goal_distance(there), None)
            }),
            Approach::Stand => return stand(),
            Approach::Guard(hexes)
                if self.nearest_foe() > hexes.into() && self.figure.hp() == self.figure.full_hp().total() =>
            {
                return stand();
            }
            Approach::Screen(hexes) if self.is_screening(hexes.into()) => return stand(),
            _ if self.is_handling() => return stand(),
            _ if let Some(decision) = self.go_to_fallen() => return Some(decision),
            Approach::KeepRange(range) if self.has_missile() => {
                self.keep_range(self.gait_at_range(walk), range.into(), most_steps)
            }
            Approach::Swoop if self.may(&Action::Fly) => {
                let landing = self.close_in(Action::Land, Approach::Flank, most_steps).filter(|(score, _)| *score > 0);
                landing.or_else(|| self.close_in(Action::Fly, Approach::Charge, most_steps))
            }
            approach => self.close_in(if self.me.is_flying() { Action::Land } else { walk }, approach, most_steps),
        };
        best.map(|(_, decision)| decision)
    }

    /// One that keeps its range only by reason of what it has, and finds no use for that, closes in instead.
    pub(super) fn press_on(&self) -> Option<Decision> {
        let is_idle = self.tactics.free.movement == Approach::Suited
            && self.world.round() > ROUNDS_SCREENED
            && super::keeps_range(&self.figure)
            && !self.figure.ran()
            && !self.me.is_down();
        let walk = if self.me.is_flying() { Action::Land } else { Action::Move };
        let (_, decision) = is_idle.then(|| self.close_in(walk, Approach::Flank, i32::MAX))??;
        Some(decision).filter(|decision| self.goes_somewhere(decision))
    }

    /// At the start of a fight it lets foes come to it, through its friends' missiles.
    fn is_screening(&self, hexes: i32) -> bool {
        let shoots = |ally: &Piece| {
            self.me.gap(ally) <= hexes && combatant(self.world, ally.id).is_ok_and(|it| super::keeps_range(&it))
        };
        self.world.round() <= ROUNDS_SCREENED
            && self.nearest_foe() > hexes
            && self.goal().cells().is_empty()
            && self.scene.allies(self.me).any(shoots)
    }

    /// One that can cast from the air takes to it, and lands before a spell of flight can fail.
    fn gait_at_range(&self, walk: Action) -> Action {
        let is_failing = self.figure.stats.flight.is_none() && self.figure.hp() < FIT_TO_FLY;
        match walk {
            Action::Fly if is_failing => Action::Land,
            _ if self.figure.flight().is_some() && !is_failing && self.best_bolt() > 0 && self.may(&Action::Fly) => {
                Action::Fly
            }
            _ => walk,
        }
    }

    fn goal_distance(&self, there: &Piece) -> i32 {
        let is_free = |cell: &&crate::grid::Cell| self.scene.allies(there).all(|ally| !ally.cells.contains(cell));
        let cells = self.goal().cells().iter().filter(is_free).take(24);
        cells.map(|&cell| self.scene.map.distances_to(cell, walker(there.size)).from(there.pose.at)).min().unwrap_or(0)
    }

    fn has_launcher(&self) -> bool {
        self.figure
            .held()
            .chain(self.figure.packed())
            .any(|item| matches!(item, Item::Weapon(it) if self.figure.can_shoot(it)))
    }

    /// The spells that its plan would have it fight with from afar, while it has the strength.
    fn artillery(&self) -> impl Iterator<Item = &Spell> {
        let hp = self.figure.hp();
        let is_ordered = move |spell: &Spell| {
            self.tactics.free.actions.iter().any(|order| {
                (order.then == Intent::Magic || order.then == Intent::Cast(spell.name))
                    && !order.when.iter().any(|&it| matches!(it, Condition::HpAtLeast(least) if hp < least.into()))
            })
        };
        let known = self.figure.stats.spells.iter().filter_map(|&name| self.figure.content.spells.get(name));
        known.filter(move |spell| fights_from_afar(spell) && hp > spell.cost.into() && is_ordered(spell))
    }

    fn has_missile(&self) -> bool {
        self.has_launcher() || self.artillery().next().is_some()
    }

    /// A healer with a potion goes to a fallen friend who is not in the thick of it.
    fn go_to_fallen(&self) -> Option<Decision> {
        if !self.tactics.free.actions.iter().any(|order| order.then == Intent::Heal)
            || self.figure.is::<Embattled>()
            || !self.has_potion()
        {
            return None;
        }
        let fallen = self.scene.pieces.iter().find(|ally| {
            ally.side == self.me.side
                && ally.stance == Stance::Out
                && self.me.gap(ally) <= 6
                && self.can_revive(ally.id)
        })?;
        let merit = |stride: &Stride, there: &Piece, _| {
            (if there.gap(fallen) <= 1 && !stride.is_threatened(there.pose.at) { ATTACK } else { 0 }, Some(fallen.id))
        };
        self.best(Action::Move, "goes to help", i32::MAX, merit)
            .filter(|(score, _)| *score > 0)
            .map(|(_, decision)| decision)
    }

    fn close_in(&self, action: Action, approach: Approach, most_steps: i32) -> Option<(i32, Decision)> {
        let flanks = matches!(approach, Approach::Flank | Approach::Screen(_));
        // A second Move ends with no blow of its own, so it would give a free one to any foe still to act.
        let is_wary = matches!(approach, Approach::Screen(_)) && self.figure.doings().is_up;
        let crowding = if approach == Approach::Wade { -2 * EXTRA_FOE } else { EXTRA_FOE };
        let mut foes = self.ranked_foes();
        let can_be_struck = action != Action::Fly;
        let field = |foe: &Piece| self.scene.map.distances_to(foe.pose.at, walker(self.me.size));
        let quarry = foes.iter().copied().min_by_key(|foe| {
            field(foe).from(self.me.pose.at) - if *self.goal() == Goal::Defeat(foe.id) { 6 } else { 0 }
        })?;
        let to_quarry = field(quarry);
        foes.retain(|foe| !foe.is_flying() && self.me.gap(foe) <= 16);
        foes.truncate(FOES_WEIGHED);
        let holds_ground = matches!(self.goal(), Goal::Hold { .. });
        let reach = self.me.reach.distances();
        // An ally beside a foe will keep it from turning to face a second attacker.
        let partner =
            |foe: &Piece| self.scene.allies(self.me).find(|ally| flanks && ally.is_standing() && ally.gap(foe) == 1);
        let weighed: SmallVec<[_; FOES_WEIGHED]> =
            (0..).zip(foes).map(|(rank, foe)| (rank, foe, partner(foe))).collect();
        let is_unspent = |foe: &&Piece| {
            is_wary
                && combatant(self.world, foe.id)
                    .is_ok_and(|it| !it.doings().acted && !it.is::<Embattled>() && it.melee_weapon().is_some())
        };
        let unspent: SmallVec<[_; 4]> = self.scene.foes(self.me).filter(is_unspent).collect();
        self.best(action, if flanks { "looks for the flank of" } else { "closes with" }, most_steps, |_, there, _| {
            let approach = if holds_ground {
                -2 * HEX * self.goal_distance(there)
            } else {
                -HEX * there.cells.iter().map(|&cell| to_quarry.from(cell)).min().unwrap_or(0)
            };
            if unspent.iter().any(|foe| foe.reach.distances().contains(&there.gap(foe))) {
                return (approach - ATTACK, Some(quarry.id));
            }
            let (mut best, mut beside) = (None, 0);
            for &(rank, foe, partner) in &weighed {
                let distance = there.gap(foe);
                beside += i32::from(distance == 1 && foe.is_standing());
                if !can_be_struck || !reach.contains(&distance) {
                    continue;
                }
                let is_open = || match there.size.is_large() {
                    true => self.scene.threatens(there, foe),
                    false => {
                        self.scene
                            .sight(there.pose.at, foe.nearest_cell(there.pose.at), [there.id, foe.id], false)
                            .cover
                            != Cover::Complete
                    }
                };
                let flank = partner.map_or(0, |ally| {
                    (if are_opposite(there, foe, ally) { 25 } else { 10 * i32::from(ally.gap(there) > 1) })
                        + if foe.sector(there.pose.at) == Sector::Front { 0 } else { 15 }
                });
                let merit =
                    (ATTACK - 6 * rank + flank + 4 * (distance - 1) - 30 * i32::from(foe.pile.is_some()), Some(foe.id));
                if best < Some(merit) && is_open() {
                    best = Some(merit);
                }
            }
            match best {
                Some((merit, whom)) => {
                    (merit - crowding * (beside - 1).max(0) + if holds_ground { approach } else { 0 }, whom)
                }
                None => (approach, Some(quarry.id)),
            }
        })
    }

    /// One hex keeps the shot, so it runs only when no hex nearby has one.
    fn keep_range(&self, action: Action, range: i32, most_steps: i32) -> Option<(i32, Decision)> {
        let mut foes = self.ranked_foes();
        foes.sort_by_key(|foe| self.me.gap(foe));
        let nearest = *foes.first()?;
        let to_nearest = self.scene.map.distances_to(nearest.pose.at, Walker::Leaping);
        let holds_ground = matches!(self.goal(), Goal::Hold { .. });
        let carries_far = self.has_launcher() || self.artillery().any(|spell| spell.delivery == Delivery::Ranged);
        let (mode, farthest) = if carries_far { (Mode::Shot, i32::MAX) } else { (Mode::ThrownSpell, THROWING_RANGE) };
        let is_aloft = action == Action::Fly;
        let merit = |weighed: usize, stride: &Stride, there: &Piece| {
            let at = there.pose.at;
            let shot = |foe: &&Piece| {
                let sight = self.scene.sight(at, foe.nearest_cell(at), [there.id, foe.id], is_aloft || foe.is_flying());
                let is_risky = || self.scene.allies(there).any(|ally| sight.figures.contains(&ally.id));
                let worth = match sight.cover {
                    _ if foe.pile.is_some() || there.gap(foe) > farthest => return None,
                    Cover::None => ATTACK,
                    Cover::Partial => ATTACK - if is_risky() { 45 } else { 30 },
                    Cover::Complete => return None,
                };
                Some((worth + HEX * mode.range_penalty(gap(&[at], &foe.cells)), Some(foe.id)))
            };
            let room = self.scene.foes(there).map(|foe| there.gap(foe)).min().unwrap_or(0);
            let danger = i32::from(!is_aloft && stride.is_threatened(at)) * ATTACK
                + 6 * (range - room).max(0)
                + if holds_ground { 3 * self.goal_distance(there) } else { 0 };
            let mut best = None;
            for foe in foes.iter().take(weighed) {
                best = best.max(shot(foe));
                // Nothing betters a clear shot at short range.
                if best.is_some_and(|(worth, _)| worth == ATTACK) {
                    break;
                }
            }
            let (worth, whom) = best.unwrap_or((-HEX * to_nearest.from(at).max(range), Some(nearest.id)));
            (worth - danger, whom)
        };
        let near = self.best(action.clone(), "keeps its distance from", most_steps.min(1), |stride, there, _| {
            merit(4, stride, there)
        });
        match near {
            Some((score, _)) if score <= 0 && !self.figure.is::<Embattled>() => {
                self.best(action, "looks for a shot at", most_steps, |stride, there, _| merit(2, stride, there))
            }
            near => near,
        }
    }

    /// It overruns as many foes as it can, and otherwise stays put.
    fn choose_overrun(&self) -> Option<Decision> {
        let slides = Grid::Hex.neighbours(self.me.pose.at).map(|at| Pose { at, ..self.me.pose });
        let conscious = |victims: Vec<Id>| {
            victims.into_iter().filter(|&id| self.scene.foes(self.me).any(|foe| foe.id == id)).collect::<Vec<_>>()
        };
        let crushes =
            slides.filter_map(|to| Some((to, conscious(overrun::victims(self.scene, self.me.id, to).ok()?.1))));
        let (to, victims) = crushes.max_by_key(|(_, victims)| victims.len())?;
        Some(Decision {
            whom: Some(*victims.first()?),
            ..Decision::new(Action::Overrun, Aim::Route(vec![to]), "overruns")
        })
    }
}

fn walker(size: Size) -> Walker {
    if size.is_large() { Walker::Wide } else { Walker::Leaping }
}
