//! The effects that change something.

use bevy_ecs::prelude::*;

use super::run;
use crate::{
    battle::{Figure, Flow, Id, Narrator, Out, Reply, Table, Tone},
    grid::Cell,
    rules::terhia::{
        aim, asking,
        attack::{self, Assault},
        board::shapes,
        checks::Check,
        content::{
            self, Allowance, Amount, Attribute, Condition, Defense, Denial, Effect, Kind, Lasting, Moment, Shape, Sort,
            Stat, Term,
        },
        doing::{Doing, Happening},
        doses,
        fighter::{Vessel, fighter},
        forced::{self, Shove},
        harm::{self, Packet},
        health, joins, mobs, movement, off_turn, readings, signature,
        state::{Budget, Enlisted, Extent, Memory, Nature, StatusKey, Vitals, change, is_turn_of, note},
        statuses::{self, Stacking},
        structures, summons, sustain, turn, zones,
    },
};

const BURNING: StatusKey = StatusKey::Named(Condition::Burning, None);

/// Those that do not go target by target.
pub fn apply(world: &mut World, doing: &mut Doing, targets: &[Id], effect: &Effect) -> Flow {
    let (user, first) = (doing.user(), targets.first().copied());
    match *effect {
        Effect::Strike(more, ref on_hit) => {
            let Ok(assault) = fighter(world, user).map(|user| Assault::strike(&user, doing, targets, more, on_hit))
            else {
                return Ok(());
            };
            attack::make(world, doing, targets, assault)?;
        }
        Effect::Attack(defense, damage, ref on_hit) => {
            attack::make(world, doing, targets, Assault::plain(defense, damage, on_hit))?
        }
        Effect::Cleave => attack::cleave(world, doing, targets)?,
        Effect::Swarm => mobs::swarm(world, doing)?,
        Effect::ThrowDose => doses::throw(world, doing, targets)?,
        Effect::Count(amount) => doing.stacks = asking::roll(world, doing, amount, first)?,
        Effect::CountOf(condition) => {
            doing.stacks = first.and_then(|id| fighter(world, id).ok()).map_or(0, |it| it.stacks(condition))
        }
        Effect::Harm(amount)
        | Effect::Heal(amount)
        | Effect::Number(_, amount, _)
        | Effect::Cohesion(amount)
        | Effect::Rally(amount) => {
            return by_amount(world, doing, targets, effect, amount);
        }
        Effect::End => end(world, doing)?,
        Effect::Decay => {
            let is_held = fighter(world, doing.bearer)
                .is_ok_and(|bearer| doing.vessel == Vessel::Status(BURNING) && bearer.is_denied(Denial::Decay));
            if let (Vessel::Status(key), false) = (doing.vessel, is_held) {
                statuses::wear(world, doing.bearer, key, 1)?;
            }
        }
        Effect::Go => {
            let is_leap = content::of(world)
                .entries
                .get(doing.act.entry)
                .is_some_and(|it| matches!(it.shape(doing.origin.form), Shape::Landing(_)));
            let (from, route) = (world.pose(user).at, doing.route.clone());
            let gone = movement::walk(world, doing, user, &route, is_leap)?;
            (doing.stacks, doing.area) = (gone.len() as i32, [from].into_iter().chain(gone).collect());
        }
        Effect::Zone(lasting, art, ref whom, ref traits) => {
            // What is left behind on a way is not left under the one who went it.
            let mut laid = doing.clone();
            laid.area.retain(|&cell| doing.route.is_empty() || cell != world.pose(user).at);
            zones::make(world, &laid, (Extent::Cells, Some(art)), lasting, whom, traits);
        }
        Effect::Aura(radius, lasting, ref whom, ref traits) => {
            zones::make(world, doing, (Extent::Around(radius), None), lasting, whom, traits)
        }
        Effect::Field(lasting, ref whom, ref traits) => {
            zones::make(world, doing, (Extent::Everywhere, None), lasting, whom, traits)
        }
        Effect::Later(art, ref effects) => zones::later(world, doing, art, effects),
        Effect::MoveZone(squares) => zones::steer(world, doing, squares)?,
        Effect::Follow => {
            let by = first.map_or(Cell::default(), |id| world.pose(id).at - doing.at);
            zones::shift(world, doing, by);
        }
        Effect::Advance(squares, ref effects) => zones::advance(world, doing, squares, effects)?,
        Effect::Broaden(ref effects) => {
            let heading = shapes::direction(doing.at - world.pose(user).at);
            let steps = [Cell::default(), heading, Cell::new(heading.x, heading.y * (1 - heading.x.abs())) + heading];
            let mut wide: Vec<Cell> =
                steps.iter().flat_map(|&step| doing.area.iter().map(move |&cell| cell + step)).collect();
            wide.retain(|&cell| world.map().index(cell).is_some());
            (doing.area, doing.heading, doing.shape) = (wide, Some(heading), None);
            run(world, doing, &aim::caught(world, &doing.area.clone()), effects)?;
        }
        Effect::Sweep(ref arts) => {
            zones::sweep(world, &doing.area, |zone| zone.art.is_some_and(|art| arts.contains(&art)))
        }
        Effect::Gate(range) => {
            let mut far = doing.clone();
            if aim::ask(world, &mut far, &Shape::Spot(range), &Default::default())?.is_some() && far.at != doing.at {
                doing.area.push(far.at);
            }
        }
        Effect::Smash(times) => structures::smash(world, doing, times)?,
        Effect::Collapse(length) => structures::collapse(world, doing, length),
        Effect::Force => structures::force(world, doing)?,
        Effect::Work => structures::work(world, doing)?,
        Effect::Sustain { strain, quick, rounds, ref upkeep } => {
            sustain::begin(world, doing, targets, (strain, quick), rounds, upkeep)?
        }
        Effect::Drop => sustain::end(world, user)?,
        Effect::Gain(amount) => signature::gain(world, doing, doing.flat(world, amount, first), None),
        Effect::Overfill(cap) => signature::gain(world, doing, 1, Some(cap)),
        Effect::Reset => change(world, user, |vitals: &mut Vitals| vitals.resource = 0),
        Effect::Stoke(most) => signature::stoke(world, doing, most)?,
        Effect::Ready => off_turn::ready(world, doing)?,
        Effect::Loose(name) => off_turn::loose(world, doing, first, name)?,
        Effect::Summon(name, count, lasting) => {
            summons::call(world, doing, name, doing.flat(world, count, first), lasting)?
        }
        Effect::MakeRoom => summons::make_room(world, doing)?,
        Effect::Improvise => doses::improvise(world, user)?,
        Effect::CompleteJoin => joins::complete(world, user)?,
        Effect::Cancel | Effect::Stop | Effect::Hinder | Effect::Shield(_) | Effect::Redirect => {
            alter(world, doing, first, effect)?
        }
        Effect::Absorb | Effect::Reduce(_) | Effect::Share | Effect::Floor => alter(world, doing, first, effect)?,
        _ => targets
            .iter()
            .try_for_each(|&id| if world.has::<Figure>(id) { on_one(world, doing, id, effect) } else { Ok(()) })?,
    }
    Ok(())
}

/// One roll serves every target that it can do anything to.
fn by_amount(world: &mut World, doing: &mut Doing, targets: &[Id], effect: &Effect, amount: Amount) -> Flow {
    let is_for_mobs = matches!(effect, Effect::Cohesion(_) | Effect::Rally(_));
    let is_open = |&id: &Id| fighter(world, id).is_ok_and(|it| !it.is_dead() && (it.is_mob() || !is_for_mobs));
    let targets: Vec<Id> = targets.iter().copied().filter(is_open).collect();
    let Some(&first) = targets.first() else { return Ok(()) };
    let rolled = asking::roll(world, doing, amount, Some(first))?;
    let is_cure = matches!(effect, Effect::Heal(_)) && doing.act.via != content::Via::Trigger;
    let healing = fighter(world, doing.user()).ok().filter(|_| is_cure).map_or(0, |user| user.total(Stat::Healing));
    targets.into_iter().try_for_each(|id| match *effect {
        Effect::Harm(_) => {
            let packet = Packet {
                is_doubled: doing.is_doubled,
                ..Packet::of(amount.kind.unwrap_or(doing.origin.element), rolled)
            };
            harm::deal(world, doing, id, packet)
        }
        Effect::Number(condition, _, lasting) => {
            statuses::lay(world, doing, id, Nature::Named(condition), lasting, (rolled, Stacking::Higher))
        }
        Effect::Cohesion(_) => mobs::shake(world, doing, id, rolled),
        _ => health::heal(world, doing, id, rolled + healing),
    })
}

fn end(world: &mut World, doing: &Doing) -> Flow {
    match doing.vessel {
        Vessel::Status(key) => statuses::remove(world, doing.bearer, |status| status.key() == key),
        Vessel::Zone(id) => {
            world.destroy(id);
            Ok(())
        }
        Vessel::Nothing => Ok(()),
    }
}

fn alter(world: &mut World, doing: &mut Doing, first: Option<Id>, effect: &Effect) -> Flow {
    let rolled = if let Effect::Shield(amount) | Effect::Reduce(amount) = *effect {
        asking::roll(world, doing, amount, first)?
    } else {
        0
    };
    let (user, reason) = (doing.user(), doing.origin.name.as_str());
    let Some(event) = &mut doing.event else { return Ok(()) };
    match effect {
        Effect::Cancel | Effect::Floor => event.is_cancelled = true,
        Effect::Stop => event.is_stopped = true,
        Effect::Hinder => event.hindrance = Some(reason),
        Effect::Shield(_) => event.shield = Some((rolled + event.shield.map_or(0, |it| it.0), reason)),
        Effect::Redirect => event.redirect = first,
        Effect::Absorb => (event.redirect, event.is_absorbed) = (Some(user), true),
        Effect::Share => event.sharer = Some(user),
        _ => event.amount = (event.amount - rolled).max(0),
    }
    Ok(())
}

fn check(
    world: &mut World,
    doing: &Doing,
    id: Id,
    attributes: &[Attribute],
    difficulty: i32,
    adds_rank: bool,
) -> Flow<bool> {
    let Some(roller) = fighter(world, id).ok().filter(|roller| roller.is_up()) else { return Ok(true) };
    let mut check = Check::best(&roller, attributes, difficulty, adds_rank);
    let is_hazard = matches!(doing.vessel, Vessel::Zone(_)) && !adds_rank;
    check.bonus.add(if is_hazard { roller.total(Stat::Hazards) } else { 0 }, "Boots", "§15.1");
    drop(roller);
    check.roll(world, doing, doing.origin.name.as_str())
}

fn on_one(world: &mut World, doing: &mut Doing, id: Id, effect: &Effect) -> Flow {
    let user = doing.user();
    let flat = |amount: Amount| doing.flat(world, amount, Some(id));
    let lay = |world: &mut World, doing: &mut Doing, nature, lasting| {
        statuses::lay(world, doing, id, nature, lasting, (doing.stacks, Stacking::Higher))
    };
    match *effect {
        Effect::Check(attribute, amount, ref effects) => {
            let (difficulty, adds_rank) = (flat(amount), amount.terms().any(|(_, term)| term == Term::Guard));
            if !check(world, doing, id, &[attribute], difficulty, adds_rank)? {
                run(world, doing, &[id], effects)?;
            }
        }
        Effect::Try(ref attributes, amount, ref effects) => {
            let is_passed = check(world, doing, user, attributes, flat(amount), false)?;
            if is_passed {
                run(world, doing, &[id], effects)?;
            }
        }
        Effect::Contest(attribute, ref effects) => {
            let guard = fighter(world, id)?.defense(Defense::Guard, doing.on(Some(user)), [true; 2]).total();
            doing.stacks = 1 + i32::from(fighter(world, user)?.profile.modifier(attribute) >= 3);
            if check(world, doing, user, &[attribute], guard, true)? {
                run(world, doing, &[id], effects)?;
            }
        }
        Effect::Drain(amount) => {
            let most = fighter(world, id).map_or(0, |it| it.vigor() - i32::from(it.side == world.side(user)));
            doing.stacks = asking::roll(world, doing, amount, Some(id))?.min(most).max(0);
            world.say(Tone::Blow, |world| format!("{} gives up {} Vigor.", world.name(id), doing.stacks));
            health::wound(world, Happening { amount: doing.stacks, ..doing.happening(Moment::Hurt, id, Some(user)) })?;
        }
        Effect::Raise(percent) => health::raise(world, doing, id, percent)?,
        Effect::Stabilize => health::stabilize(world, id),
        Effect::Slay => {
            health::fell(world, doing.happening(Moment::Dies, id, Some(user)), 0)?;
            health::die(world, doing.happening(Moment::Dies, id, Some(user)))?;
        }
        Effect::Fell(at_most, clock) if fighter(world, id)?.vigor() <= at_most.into() => {
            health::fell(world, Happening::new(Moment::Drops, id, None), clock)?
        }
        Effect::Sap => {
            let amount = fighter(world, id)?.vigor() / 2;
            harm::deal(world, doing, id, Packet::of(Kind::Force, amount))?;
        }
        Effect::Flee => health::flee(world, id, "gives up the fight")?,
        Effect::Refresh(amount) => {
            let (regained, capacity) =
                (asking::roll(world, doing, amount, Some(id))?, fighter(world, id)?.capacity().total());
            change(world, id, |vitals: &mut Vitals| vitals.spent = (vitals.spent.min(capacity) - regained).max(0));
            world.say(Tone::Plain, |world| {
                format!("{} has {} Strain.", world.name(id), fighter(world, id).map_or(0, |it| it.strain()))
            });
        }
        Effect::Give(condition, rounds) => statuses::give(
            world,
            doing,
            id,
            condition,
            if rounds == 0 { Lasting::Fight } else { Lasting::Rounds(rounds) },
        )?,
        Effect::Until(lasting, condition) => statuses::give(world, doing, id, condition, lasting)?,
        Effect::Stack(condition, amount) => {
            statuses::stack(world, doing, id, condition, doing.flat(world, amount, Some(id)))?
        }
        Effect::Bless(lasting, ref traits) => lay(world, doing, Nature::Boon(traits.clone()), lasting)?,
        Effect::Hex(lasting, ref traits) => lay(world, doing, Nature::Hex(traits.clone()), lasting)?,
        Effect::Mark(lasting, ref traits) => lay(world, doing, Nature::Mark(traits.clone()), lasting)?,
        Effect::Accrue(most, lasting, ref traits) => {
            statuses::lay(world, doing, id, Nature::Mark(traits.clone()), lasting, (1, Stacking::Adding(most.into())))?
        }
        Effect::Clear(ref conditions) => {
            statuses::remove(world, id, |status| status.condition().is_some_and(|it| conditions.contains(&it)))?
        }
        Effect::ClearOne(ref conditions) => {
            let had: Vec<Condition> = conditions
                .iter()
                .copied()
                .filter(|&it| fighter(world, id).is_ok_and(|target| target.status(it).is_some()))
                .collect();
            let picked = asking::pick(
                world,
                user,
                "cure",
                (&had, 0),
                |_, it| Reply::new(it.word()),
                |world| format!("Cure {} of what?", world.name(id)),
            )?;
            picked.map_or(Ok(()), |condition| statuses::clear(world, id, condition))?;
        }
        Effect::ClearHexes => statuses::remove(world, id, |status| {
            status.is_hex() && !(status.condition() == Some(Condition::Prone) && status.origin.by == id)
        })?,
        Effect::Remove(name) => signature::shed(world, id, name)?,
        Effect::Escape => statuses::escape(world, doing, id)?,
        Effect::Enlist | Effect::Release => turn_coat(world, id, (*effect == Effect::Enlist).then(|| world.side(user))),
        Effect::Push(amount) => forced::shove(world, doing, id, doing.flat(world, amount, Some(id)), Shove::Push)?,
        Effect::Pull(squares) => forced::shove(world, doing, id, squares.into(), Shove::Pull)?,
        Effect::Repel(squares) => forced::shove(world, doing, id, squares.into(), Shove::Repel)?,
        Effect::Aside => forced::aside(world, doing, id)?,
        Effect::Slide(squares) => forced::slide(world, doing, id, squares.into())?,
        Effect::Place(within) => forced::place(world, doing, id, within.into())?,
        Effect::Swap => forced::swap(world, doing, id)?,
        Effect::Approach(amount) => movement::approach(world, doing, id, doing.flat(world, amount, Some(id)))?,
        Effect::Walk(amount) => {
            let squares = fighter(world, id).map_or(0, |walker| walker.plain_doing("Move").flat(world, amount, None));
            doing.stacks = movement::wander(world, doing, id, squares, false)?;
        }
        Effect::Shift(squares) => doing.stacks = movement::wander(world, doing, id, squares.into(), true)?,
        Effect::Lure => movement::come(world, id, user)?,
        Effect::EnterMob => mobs::enter(world, doing, id)?,
        Effect::Grant(allowance) => change(world, id, |budget: &mut Budget| {
            let Budget { actions, plain_actions, reactions, moves, .. } = budget;
            let count = match allowance {
                Allowance::Action => actions,
                Allowance::PlainAction => plain_actions,
                Allowance::Reaction => reactions,
                Allowance::Move => moves,
            };
            *count = count.saturating_add(1);
        }),
        Effect::LoseAction => {
            let is_acting = is_turn_of(world, id);
            change(world, id, |it: &mut Budget| {
                if is_acting && it.actions > 0 { it.actions -= 1 } else { it.owed = it.owed.saturating_add(1) }
            });
            world.say(Tone::Plain, |world| format!("{} loses its next Action.", world.name(id)));
        }
        Effect::FreeAttack(takes_reaction) => off_turn::free_attack(world, doing, id, takes_reaction)?,
        Effect::Reroll => turn::roll_initiative(world, &[id], true)?,
        Effect::ActNext => turn::bring_forward(world, id),
        Effect::Reveal(ref facts) => readings::reveal(world, doing, id, facts),
        Effect::Study => change(world, user, |memory: &mut Memory| note(&mut memory.read, id)),
        Effect::Cull(amount) if fighter(world, id)?.is_mob() && !world.has::<Out>(id) => {
            mobs::cull(world, doing, id, doing.flat(world, amount, Some(id)))?
        }
        Effect::Rout(more) => mobs::check(world, id, more.into(), Some(doing.origin.name.as_str()))?,
        Effect::LendSoma(rounds) => signature::lend_soma(world, doing, id, rounds)?,
        Effect::EverySoma => {
            let content = content::of(world);
            content
                .of_sort(Sort::Adaptation)
                .try_for_each(|soma| signature::wear_soma(world, doing, id, soma, Lasting::Sustained))?;
        }
        Effect::LendDevice => signature::lend_device(world, doing, id)?,
        Effect::Coat => doses::coat(world, doing, id)?,
        Effect::Drink => doses::drink(world, doing, id)?,
        Effect::Onset(ref effects) => doses::onset(world, doing, id, effects)?,
        Effect::OfferJoin => joins::offer(world, doing, id)?,
        _ => {}
    }
    Ok(())
}

/// To a side, or with none back to its own.
pub fn turn_coat(world: &mut World, id: Id, to: Option<crate::battle::Side>) {
    let own = world.of::<Enlisted>(id).map_or(world.side(id), |it| it.0);
    if to.is_some() {
        world.put(id, Enlisted(own))
    } else {
        world.strip::<Enlisted>(id)
    }
    change(world, id, |figure: &mut Figure| figure.side = to.unwrap_or(own));
    world.say(Tone::Plain, |world| format!("{} fights for the {}.", world.name(id), world.side_name(world.side(id))));
}
