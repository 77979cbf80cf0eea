//! Casting, Exhaustion, upkeep and scrolls (Pericle, "Cast a Spell").

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Mode},
    attack,
    checks::{Check, Rolled},
    content::{Class, Content, Delivery, Item, School, Spell, SpellEffect, Weapon},
    cover::Cover,
    damage::land_blow,
    flux, grapple, health, items,
    scene::Scene,
    scores::{Combatant, combatant},
    setup,
    state::{Blurred, Flux, Lucky, Ongoing, Summoned},
};
use crate::{
    battle::{
        Aim, Asking, Event, Flow, Foresight, Id, Missile, Narrator, Offer, Player, Position, Prompt, Refusal, Roller,
        Table, Tone, Worth, refuse,
    },
    files::{Name, Named},
    grid::{Cell, Grid, Pose},
    map::Footing,
};

pub const UPKEEP: &str = "Dropping a spell";
const CREATION_RANGE: i32 = 3;
/// With this few hit points left, keeping a spell up is worth a second thought.
const LOW_HP: i32 = 3;

/// The spell, and the scroll in hand that it comes from if the figure does not know it.
pub fn source<'w>(figure: &Combatant<'w>, name: Name) -> Result<(&'w Spell, Option<Name>), Refusal> {
    let scroll =
        figure.held().find(|item| matches!(item, Item::Scroll(scroll) if scroll.spell == name)).map(Named::name);
    match figure.content.spells.get(name) {
        Some(spell) if figure.stats.spells.contains(&name) => Ok((spell, None)),
        Some(spell) if scroll.is_some() => Ok((spell, scroll)),
        _ => refuse("It does not know that spell."),
    }
}

pub fn mode(spell: &Spell) -> Mode {
    if spell.delivery == Delivery::Ranged { Mode::RangedSpell } else { Mode::ThrownSpell }
}

/// Whether a Creation spell may be put on a hex.
pub fn site(scene: &Scene, caster: Id, spell: &Spell, cell: Cell) -> Result<(), Refusal> {
    let piece = scene.piece(caster)?;
    let from = piece.nearest_cell(cell);
    let there = scene
        .pieces
        .iter()
        .find(|other| other.is_standing() && other.cells.contains(&cell))
        .map_or(caster, |other| other.id);
    let size = spell
        .summons()
        .and_then(|name| scene.world.resource::<Content>().creatures.get(name))
        .map(|creature| creature.size.unwrap_or_default());
    if from.hexes_to(cell) > CREATION_RANGE {
        refuse("That is too far: this spell works within three hexes.")
    } else if !scene.map.footing(cell).is_some_and(Footing::is_walkable) {
        refuse("There is no open ground there.")
    } else if size.is_some_and(|size| {
        size.cells(Pose::new(cell, piece.pose.facing)).iter().any(|&cell| !scene.is_empty(cell, Id::TABLE))
    }) {
        refuse("A summoned creature needs an empty hex.")
    } else if scene.sight(from, cell, [caster, there], piece.is_flying()).cover == Cover::Complete {
        refuse("That hex is behind Complete Cover.")
    } else {
        Ok(())
    }
}

pub fn sites(scene: &Scene, caster: Id, spell: &Spell) -> Vec<Cell> {
    Grid::Hex
        .within(scene.world.pose(caster).at, CREATION_RANGE + 2)
        .filter(|&cell| site(scene, caster, spell, cell).is_ok())
        .collect()
}

struct Casting {
    caster: Id,
    spell: Spell,
    scroll: Option<Name>,
}

pub fn cast(world: &mut World, caster: Id, name: Name, aim: &Aim) -> Flow {
    let (spell, scroll) = source(&combatant(world, caster)?, name)?;
    let casting = Casting { caster, spell: spell.clone(), scroll };
    world.foresee(|world, forecast| {
        let Spell { cost, upkeep, .. } = casting.spell;
        let upkeep = if upkeep > 0 { format!(", then {upkeep} a turn") } else { String::new() };
        forecast.notes.push(format!("Costs {cost} Exhaustion if it works{upkeep}"));
        if combatant(world, caster).is_ok_and(|figure| figure.hp() <= cost.into()) {
            forecast.warnings.push("The caster will pass out.".into());
        }
    });
    let landed = match (casting.spell.delivery, aim) {
        (Delivery::Creation, &Aim::Cell(cell)) => casting.create(world, cell)?,
        (Delivery::Creation, _) => return refuse("That spell is cast on a hex."),
        (_, &Aim::Figure(target)) => casting.throw(world, target)?,
        _ => return refuse("That spell is cast on a figure."),
    };
    if let Some(rolled) = landed {
        casting.pay(world, &rolled);
    }
    Ok(())
}

impl Casting {
    /// Adds what is true of every casting: a scroll's difficulty, and foes in the pile.
    fn hindered(&self, world: &World, mut check: Check) -> Flow<Check> {
        if self.scroll.is_some() {
            let knowledge = i32::from(combatant(world, self.caster)?.stats.kn);
            check.ad.add(knowledge - i32::from(self.spell.kn), "Knowledge, less the scroll's", "Spell Scrolls");
        }
        check
            .defenses
            .extend(grapple::holders(world, self.caster).into_iter().map(|foe| (foe, "grappling the caster")));
        Ok(check)
    }

    fn roll(&self, world: &mut World, check: Check, at: Cell) -> Flow<Rolled> {
        check.foresee(world);
        world.foresee(|_, forecast| forecast.effect.clone_from(&self.spell.summary));
        world.emit(|_| Event::Struck { figure: self.caster, at, missile: Some(Missile::Bolt) });
        let rolled = check.roll(world)?;
        world.verdict(rolled.passed)?;
        if !rolled.passed {
            world.call(self.caster, "Fizzles");
            world.say(Tone::Plain, |world| format!("{} fails to cast {}.", world.name(self.caster), self.spell.name));
        }
        Ok(rolled)
    }

    /// The roll, if the spell came to anything.
    fn create(&self, world: &mut World, cell: Cell) -> Flow<Option<Rolled>> {
        site(&Scene::of(world), self.caster, &self.spell, cell)?;
        let check =
            Check::new(Roller::Figure(self.caster), "Casting", aim::casting_ad(&combatant(world, self.caster)?));
        let rolled = self.roll(world, self.hindered(world, check)?, cell)?;
        if !rolled.passed {
            return Ok(None);
        }
        world.say(Tone::Plain, |world| format!("{} casts {}.", world.name(self.caster), self.spell.name));
        for effect in &self.spell.effects {
            match *effect {
                SpellEffect::Flux { entering, staying, ad } => {
                    let flux = Flux { entering, staying, ad };
                    let zone = world.create((flux, Position(cell)));
                    world.put(zone, self.ongoing(world, zone));
                    flux::kindle(world, self.caster, cell, flux);
                }
                SpellEffect::Summon(creature) => {
                    let summoned = setup::summon(world, self.caster, creature, cell);
                    world.create(self.ongoing(world, summoned));
                    flux::enter(world, summoned, &[]);
                }
                _ => {}
            }
        }
        Ok(Some(rolled))
    }

    fn throw(&self, world: &mut World, target: Id) -> Flow<Option<Rolled>> {
        let line = aim::line_up(world, self.caster, target, mode(&self.spell), self.spell.is_hostile())?;
        let damage = self.spell.damage(combatant(world, self.caster)?.stats.mt.into());
        let bolt = damage.map(|dice| Weapon::plain(self.spell.name, dice, Class::Other));
        let own = self.hindered(world, aim::own_check(world, &line, bolt.as_ref(), "Casting")?)?;
        if let Some(bolt) = bolt {
            let (rolled, Some((victim, hit))) = attack::roll_to_hit(world, &line, &bolt, own)? else { return Ok(None) };
            // Only Arcane spells roll the Crit Die; the others are free on a Crit instead.
            land_blow(
                world,
                &line,
                victim,
                &bolt,
                super::damage::Hit { is_crit: hit.is_crit && self.spell.school == School::Arcane, ..hit },
            )?;
            self.enchant(world, victim);
            return Ok(Some(rolled));
        }
        let bystanders = aim::bystanders(world, &line, false);
        aim::warn_of_bystanders(world, &bystanders);
        let rolled = self.roll(world, own.clone(), line.to)?;
        let Some(on) = (if rolled.passed { Some(target) } else { aim::stray(world, &own, &bystanders)? }) else {
            return Ok(None);
        };
        world.call(on, self.spell.name.as_str());
        world.say(Tone::Plain, |world| match rolled.passed {
            true => format!("{} casts {} on {}.", world.name(self.caster), self.spell.name, world.name(on)),
            false => format!("{} lands on {} instead.", self.spell.name, world.name(on)),
        });
        self.enchant(world, on);
        Ok(Some(rolled))
    }

    fn ongoing(&self, world: &World, on: Id) -> Ongoing {
        Ongoing { spell: self.spell.name, caster: self.caster, on, since: world.round() }
    }

    /// Recasting refreshes.
    fn enchant(&self, world: &mut World, on: Id) {
        if self.spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Blur | SpellEffect::Fortune))
            && world.piece(on).is_some()
        {
            end_all(world, |earlier| earlier.on == on && earlier.spell == self.spell.name);
            world.create(self.ongoing(world, on));
            refresh(world, on);
        }
    }

    /// Exhaustion comes after the spell has done its work.
    fn pay(&self, world: &mut World, rolled: &Rolled) {
        if let Some(scroll) = self.scroll {
            items::use_up(world, self.caster, scroll);
        }
        if rolled.is_crit && self.spell.school != School::Arcane {
            world.say(Tone::Quiet, |_| "A Crit: the casting costs no Exhaustion.".into());
        } else if self.spell.cost > 0 {
            world
                .say(Tone::Quiet, |world| format!("{} takes {} Exhaustion.", world.name(self.caster), self.spell.cost));
            health::exhaust(world, self.caster, self.spell.cost);
        }
    }
}

fn does(world: &World, ongoing: &Ongoing, effect: &SpellEffect) -> bool {
    world.resource::<Content>().spells.get(ongoing.spell).is_some_and(|spell| spell.effects.contains(effect))
}

/// Gives a figure the conditions of the spells that are on it, and no others.
fn refresh(world: &mut World, id: Id) {
    let has = |effect| world.all::<Ongoing>().any(|(_, ongoing)| ongoing.on == id && does(world, ongoing, &effect));
    let (is_blurred, is_lucky) = (has(SpellEffect::Blur), has(SpellEffect::Fortune));
    world.strip::<(Blurred, Lucky)>(id);
    if is_blurred {
        world.put(id, Blurred);
    }
    if is_lucky {
        world.put(id, Lucky);
    }
}

fn end(world: &mut World, id: Id) {
    let Some(&ongoing) = world.of::<Ongoing>(id) else { return };
    let is_summoning =
        world.resource::<Content>().spells.get(ongoing.spell).is_some_and(|spell| spell.summons().is_some());
    world.destroy(id);
    if is_summoning && world.has::<Summoned>(ongoing.on) {
        health::vanish(world, ongoing.on);
    } else {
        refresh(world, ongoing.on);
    }
}

fn matching(world: &World, test: impl Fn(&Ongoing) -> bool) -> Vec<Id> {
    world.all::<Ongoing>().filter(|(_, ongoing)| test(ongoing)).map(|(id, _)| id).collect()
}

pub fn end_all(world: &mut World, test: impl Fn(&Ongoing) -> bool) {
    for id in matching(world, test) {
        end(world, id);
    }
}

pub fn spend_luck(world: &mut World, figure: Id) {
    for id in matching(world, |ongoing| ongoing.on == figure && does(world, ongoing, &SpellEffect::Fortune)) {
        end(world, id);
    }
}

/// Ends a caster's spell: on one figure or hex, or wherever it is.
pub fn cancel(world: &mut World, caster: Id, spell: Name, aim: &Aim) -> Flow {
    let is_aimed_at = |on: Id| match aim {
        Aim::Figure(target) => on == *target,
        Aim::Cell(cell) => world.pose(on).at == *cell,
        _ => true,
    };
    let ids = matching(world, |ongoing| ongoing.caster == caster && ongoing.spell == spell && is_aimed_at(ongoing.on));
    if ids.is_empty() {
        return refuse("It has no such spell there.");
    }
    world.say(Tone::Plain, |world| format!("{} lets {spell} go.", world.name(caster)));
    ids.into_iter().for_each(|id| end(world, id));
    Ok(())
}

/// At the start of the caster's slot: spells run out, or are paid for, or are let go.
pub fn upkeep(world: &mut World, caster: Id) -> Flow {
    for id in matching(world, |ongoing| ongoing.caster == caster && ongoing.since < world.round()) {
        let (Some(&ongoing), Ok(figure)) = (world.of::<Ongoing>(id), combatant(world, caster)) else { continue };
        let Some(&Spell { name, upkeep, lasts, .. }) = figure.content.spells.get(ongoing.spell) else { continue };
        let has_run_out = lasts.is_some_and(|turns| world.round() - ongoing.since >= turns.into());
        let (is_conscious, left) = (figure.is_conscious(), figure.hp() - i32::from(upkeep));
        let side = world.side(caster);
        // A person is only troubled when it matters, having the spell's own button to end it with.
        let worth = if left < LOW_HP { Worth::Matters } else { Worth::Pointless };
        let prompt = |world: &World| {
            Prompt::new(
                format!("Keeping {name} up would leave {} on {left} HP.", world.name(caster)),
                [format!("Pay {upkeep} Exhaustion"), "Let it go".into()],
            )
        };
        let is_idle = world.player(side) == Player::Computer && super::tactics::is_idle(world, &ongoing);
        let offer = Offer { kind: UPKEEP, worth, replies: 2, best: 1 };
        if has_run_out || (upkeep > 0 && (!is_conscious || is_idle || world.offer(side, offer, prompt)? == 1)) {
            world.say(Tone::Quiet, |world| format!("{}'s {name} ends.", world.name(caster)));
            end(world, id);
        } else if upkeep > 0 {
            world.say(Tone::Quiet, |world| {
                format!("{} takes {upkeep} Exhaustion to keep up {name}.", world.name(caster))
            });
            health::exhaust(world, caster, upkeep);
        }
    }
    Ok(())
}
