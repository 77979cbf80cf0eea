//! What is declared, the roll, and the price (Pericle, "Cast a Spell").

use std::ops::RangeInclusive;

use bevy_ecs::prelude::*;

use super::{
    super::{
        action,
        aim::{self, Line, Mode},
        attack,
        checks::{Check, Rolled},
        content::{Class, Delivery, Effect, Mark, School, Score, Spell, SpellEffect, Weapon},
        damage::{Hit, Toll},
        grapple, health, items,
        protection::Cause,
        scene::Scene,
        scores::{Combatant, combatant, effects, note},
        state::*,
    },
    limits,
    repertoire::{Source, is_able, is_recast, source},
    sites,
};
use crate::{
    battle::{Aim, Asking, Dice, Event, Flow, Foresight, Id, Missile, Narrator, Prompt, Roller, Table, Tone, refuse},
    files::Name,
    grid::Cell,
};

const MOST_TRANSFERRED: i32 = 40;

pub fn mode(spell: &Spell) -> Mode {
    if spell.delivery == Delivery::Ranged { Mode::RangedSpell } else { Mode::ThrownSpell }
}

pub fn cause(spell: &Spell) -> Cause {
    if spell.school == School::Arcane { Cause::Arcane } else { Cause::Spell }
}

pub struct Casting {
    pub caster: Id,
    pub spell: Spell,
    source: Source,
    /// The Exhaustion that the caster chose to put into it.
    pub power: i32,
    cost: i32,
    pub lasts: Option<u8>,
    pub chosen: Option<Effect>,
    is_overcharged: bool,
}

pub fn cast(world: &mut World, caster: Id, name: Name, aim: &Aim) -> Flow {
    let figure = combatant(world, caster)?;
    let (spell, is_recast) = (source(&figure, name)?.0, is_recast(&figure, name));
    match (spell.mark(), aim) {
        _ if spell.delves().is_some() => return refuse("Pick the spell to delve for, and cast that."),
        (Mark::Figure, &Aim::Figure(target)) => at_figure(world, caster, name, target)?,
        (Mark::Hex, &Aim::Cell(cell)) => at_hex(world, caster, name, cell)?,
        (Mark::Nothing, Aim::Nothing) => on_itself(world, caster, name)?,
        (Mark::Hex, _) => return refuse("That spell is cast on a hex."),
        (Mark::Figure, _) => return refuse("That spell is cast on a figure."),
        (Mark::Nothing, _) => return refuse("That spell is cast on the caster alone."),
    }
    let is_moving = action::task(world) == Some(Task::Move);
    note(world, caster, |doings| {
        (doings.cast_moving, doings.recast) = (doings.cast_moving || is_moving, doings.recast || is_recast)
    });
    Ok(())
}

fn at_figure(world: &mut World, caster: Id, name: Name, target: Id) -> Flow {
    let spell = source(&combatant(world, caster)?, name)?.0;
    let (is_hostile, mode) = (limits::aim_at(world, caster, spell, target)?, mode(spell));
    if spell.does(&SpellEffect::TransferWounds) {
        // A refusal must come before the question of how many.
        super::outcomes::takers_of_wounds(world, caster, spell)?;
    }
    let line = aim::trace(world, caster, target, mode)?;
    let casting = Casting::begin(world, caster, name, Some(target))?;
    if casting.is_still_chanting(world, target) {
        return Ok(());
    } else if casting.spell.does(&SpellEffect::TransferWounds) {
        return casting.transfer_wounds(world, &line);
    }
    let own = casting.check(world, &line)?;
    let (rolled, landed) = if is_hostile {
        if let Some(bolt) = casting.bolt(world).filter(|_| world.is_foreseeing()) {
            Toll::of_blow(world, &line, target, &bolt, &casting.hit(Hit::default()))?.foresee(world, bolt.damage);
        }
        attack::roll_to_hit(world, &line, name, own)?
    } else {
        let bystanders = aim::bystanders(world, &line, false);
        aim::warn_of_bystanders(world, &bystanders);
        let rolled = casting.roll(world, own.clone(), line.to)?;
        let on = if rolled.passed { Some(target) } else { aim::stray(world, &own, &bystanders)? };
        let hit = Hit { is_stray: !rolled.passed, ..Hit::default() };
        (rolled, on.map(|on| (on, hit)))
    };
    let Some((on, hit)) = landed else { return Ok(()) };
    casting.land(world, &line, on, hit)?;
    casting.finish(world, &rolled)
}

fn at_hex(world: &mut World, caster: Id, name: Name, cell: Cell) -> Flow {
    let (scene, spell) = (Scene::of(world), source(&combatant(world, caster)?, name)?.0);
    sites::check(&scene, caster, spell, cell)?;
    let line = Line::at_hex(caster, mode(spell), scene.piece(caster)?.nearest_cell(cell), cell);
    let casting = Casting::begin(world, caster, name, None)?;
    world.foresee(|world, forecast| sites::foresee(world, &casting, cell, forecast));
    let rolled = casting.roll(world, casting.check(world, &line)?, cell)?;
    if rolled.passed {
        world.say(Tone::Plain, |world| format!("{} casts {name}.", world.name(caster)));
        casting.spread(world, cell, rolled.is_crit)?;
        casting.finish(world, &rolled)?;
    }
    Ok(())
}

fn on_itself(world: &mut World, caster: Id, name: Name) -> Flow {
    let (spell, at) = (source(&combatant(world, caster)?, name)?.0, world.pose(caster).at);
    limits::admit(world, caster, spell, caster, true)?;
    let (line, casting) =
        (Line::at_hex(caster, mode(spell), at, at), Casting::begin(world, caster, name, Some(caster))?);
    let rolled = casting.roll(world, casting.check(world, &line)?, at)?;
    if rolled.passed {
        casting.land(world, &line, caster, Hit::default())?;
        casting.finish(world, &rolled)?;
    }
    Ok(())
}

/// Between fights, where nothing is out of range or in the way.
pub fn at_leisure(world: &mut World, caster: Id, name: Name, target: Id) -> Flow {
    let (casting, at) = (Casting::begin(world, caster, name, Some(target))?, world.pose(caster).at);
    let line = Line::at_hex(caster, mode(&casting.spell), at, at);
    let rolled = casting.roll(world, casting.check(world, &line)?, at)?;
    if rolled.passed {
        casting.land(world, &line, target, Hit::default())?;
        super::lasting::run_out(world, &casting, target)?;
        casting.pay(world, &rolled);
    }
    Ok(())
}

/// A Spell Strike, after its blow has hit. Nothing of the target's hinders the roll.
pub fn ride(world: &mut World, blow: &Line) -> Flow {
    let Some(figure) =
        combatant(world, blow.by).ok().filter(|it| it.is_conscious() && it.has_effect(Effect::SpellStrike))
    else {
        return Ok(());
    };
    let is_fit = |&name: &Name| {
        is_able(&figure, name).is_ok()
            && source(&figure, name).is_ok_and(|(it, _)| limits::aim_at(world, blow.by, it, blow.target).is_ok())
    };
    let Some(name) = figure.declared().spell_strike.filter(is_fit) else { return Ok(()) };
    let line =
        Line { mode: Mode::ThrownSpell, to: if blow.is_through_gate { blow.from } else { blow.to }, ..blow.clone() };
    let casting = Casting::begin(world, blow.by, name, Some(blow.target))?;
    let rolled =
        casting.roll(world, casting.check(world, &Line { is_through_gate: false, ..line.clone() })?, blow.to)?;
    if rolled.passed {
        casting.land(world, &line, blow.target, Hit { is_crit: rolled.is_crit, ..Hit::default() })?;
        casting.pay(world, &rolled);
    }
    Ok(())
}

impl Casting {
    /// Asks what the caster must declare, and works out the price.
    fn begin(world: &mut World, caster: Id, name: Name, target: Option<Id>) -> Flow<Self> {
        let figure = combatant(world, caster)?;
        let (spell, source) = source(&figure, name)?;
        let victim = target.map(|id| combatant(world, id)).transpose()?;
        let mighty = spell.mighty.filter(|mighty| victim.is_some_and(|it| it.might() >= mighty.mt.into()));
        let has_dice =
            spell.damage(0).is_some() || matches!(spell.hazard(), Some(super::super::content::Hazard::Storm(_)));
        let overcharge = effects!(figure, Effect::Overcharge(cost) => i32::from(cost))
            .find(|_| figure.declared().overcharges && spell.school == School::Arcane && has_dice);
        let is_light = spell.does(&SpellEffect::Grant(Effect::Light));
        let cost = i32::from(mighty.and_then(|mighty| mighty.cost).unwrap_or(spell.cost))
            + if let Source::Delved(more) = source { more.into() } else { 0 }
            + overcharge.unwrap_or(0)
            + i32::from(is_light && world.of::<Darkness>(Id::TABLE).is_some_and(|darkness| darkness.is_deep))
            - effects!(figure, Effect::Cheaper(school, by) if school == spell.school => i32::from(by)).sum::<i32>();
        let (is_free, hp, powers) = (figure.has_effect(Effect::FreeSpells), figure.hp(), powers(spell, victim));
        let mut casting = Self {
            caster,
            spell: spell.clone(),
            source,
            power: 0,
            cost: 0,
            lasts: mighty.and_then(|mighty| mighty.lasts).or(spell.lasts),
            chosen: None,
            is_overcharged: overcharge.is_some(),
        };
        casting.chosen = casting.ask_effect(world, target)?;
        casting.power = casting.ask_power(world, powers, hp - cost)?;
        casting.cost = if is_free { 0 } else { (cost + casting.power).max(0) };
        world.foresee(|_, forecast| {
            let upkeep = casting.upkeep_words().map_or_else(String::new, |words| format!(", then {words}"));
            forecast.effect.clone_from(&casting.spell.summary);
            forecast.notes.push(format!("Costs {} Exhaustion if it works{upkeep}", casting.cost));
            forecast.notes.extend(casting.spell.spends.map(|_| "More can be spent: you will be asked".into()));
            forecast.warnings.extend(
                (hp <= casting.cost + i32::from(casting.spell.life)).then(|| "The caster will pass out.".into()),
            );
        });
        Ok(casting)
    }

    fn upkeep_words(&self) -> Option<String> {
        let when = if self.spell.slow_upkeep { "every second turn" } else { "a turn" };
        (self.spell.upkeep > 0).then(|| format!("{} {when}", i32::from(self.spell.upkeep) * self.power.max(1)))
    }

    fn ask_effect(&self, world: &mut World, target: Option<Id>) -> Flow<Option<Effect>> {
        let options =
            self.spell.effects.iter().find_map(|it| if let SpellEffect::GrantOne(all) = it { Some(all) } else { None });
        let Some(options) = options else { return Ok(None) };
        let is_friend = target.is_some_and(|id| world.side(id) == world.side(self.caster));
        let advice = options.iter().position(|(_, effect)| (*effect == Effect::Slowed) != is_friend).unwrap_or(0);
        let prompt = |_: &World| {
            Prompt::new(format!("{}: which?", self.spell.name), options.iter().map(|(label, _)| label.as_str()))
        };
        Ok(options.get(world.choose(world.side(self.caster), "effect", options.len(), advice, prompt)?).map(|it| it.1))
    }

    /// The computer mends all that it can afford to, and otherwise spends the least.
    fn ask_power(&self, world: &mut World, powers: RangeInclusive<i32>, spare: i32) -> Flow<i32> {
        let (least, count) = (*powers.start(), powers.clone().count());
        let advice = if self.spell.spends.is_some() {
            0
        } else {
            ((spare - 1 - least).max(0) as usize).min(count.saturating_sub(1))
        };
        let prompt = |_: &World| {
            Prompt::new(
                format!("How much Exhaustion goes into {}?", self.spell.name),
                powers.map(|power| format!("{power}E")),
            )
        };
        Ok(least + world.choose(world.side(self.caster), "power", count, advice, prompt)? as i32)
    }

    /// True if this Action only brings the roll nearer.
    fn is_still_chanting(&self, world: &mut World, on: Id) -> bool {
        let (spell, round, needed) = (self.spell.name, world.round(), self.spell.actions);
        if needed < 2 {
            return false;
        }
        let so_far =
            world.of::<Chanting>(self.caster).filter(|it| (it.spell, it.on, it.round + 1) == (spell, on, round));
        let done = so_far.map_or(0, |chanting| chanting.done) + 1;
        super::super::charms::mark(world, self.caster, done < needed, Chanting { spell, on, round, done });
        world.foresee(|_, forecast| forecast.notes.push(format!("Action {done} of {needed}, which must run on")));
        world.say(Tone::Plain, |world| {
            format!("{} works at {spell}: Action {done} of {needed}.", world.name(self.caster))
        });
        done < needed
    }

    pub fn dice(&self, dice: Dice) -> Dice {
        if self.is_overcharged { dice.and(dice) } else { dice }
    }

    /// The spell as a weapon, if it does damage.
    pub fn bolt(&self, world: &World) -> Option<Weapon> {
        let dice = self.spell.damage(combatant(world, self.caster).ok()?.might())?;
        Some(Weapon::plain(self.spell.name, self.dice(dice), Class::Other))
    }

    /// Only Arcane spells roll the Crit Die; the others are free on a Crit instead.
    pub fn hit(&self, hit: Hit) -> Hit {
        Hit { is_crit: hit.is_crit && self.spell.school == School::Arcane, cause: cause(&self.spell), ..hit }
    }

    /// The caster's own part of the roll.
    pub fn check(&self, world: &World, line: &Line) -> Flow<Check> {
        let figure = combatant(world, self.caster)?;
        let mut check = match self.spell.delivery {
            Delivery::Creation | Delivery::Own => {
                Check::new(Roller::Figure(self.caster), "Casting", aim::casting_ad(&figure))
            }
            Delivery::Thrown | Delivery::Ranged => aim::own_check(world, line, self.bolt(world).as_ref(), "Casting")?,
        };
        if matches!(self.source, Source::Scroll(_)) {
            let margin = figure.attribute(Score::Knowledge) - i32::from(self.spell.kn);
            check.ad.add(margin, "Knowledge, less the scroll's", "Spell Scrolls");
        }
        check
            .defenses
            .extend(grapple::holders(world, self.caster).into_iter().map(|foe| (foe, "grappling the caster")));
        Ok(check)
    }

    pub fn roll(&self, world: &mut World, check: Check, at: Cell) -> Flow<Rolled> {
        check.foresee(world);
        world.emit(|_| Event::Struck { figure: self.caster, at, missile: Some(Missile::Bolt) });
        let rolled = check.roll(world)?;
        world.verdict(rolled.passed)?;
        if !rolled.passed {
            world.call(self.caster, "Fizzles");
            world.say(Tone::Plain, |world| format!("{} fails to cast {}.", world.name(self.caster), self.spell.name));
        }
        Ok(rolled)
    }

    pub fn ongoing(&self, world: &World, on: Id) -> Ongoing {
        let (spell, power) = (self.spell.name, self.power.clamp(0, 255) as u8);
        Ongoing {
            spell,
            caster: self.caster,
            on,
            since: world.round(),
            lasts: self.lasts,
            power,
            chosen: self.chosen,
            lent: 0,
        }
    }

    /// Exhaustion comes after the spell has done its work.
    fn pay(&self, world: &mut World, rolled: &Rolled) {
        if let Source::Scroll(scroll) = self.source {
            items::use_up(world, self.caster, scroll);
        }
        if world.has::<Dead>(self.caster) {
            return;
        } else if rolled.is_crit && self.spell.school != School::Arcane {
            world.say(Tone::Quiet, |_| "A Crit: the casting costs no Exhaustion.".into());
        } else if self.cost > 0 {
            world.say(Tone::Quiet, |world| format!("{} takes {} Exhaustion.", world.name(self.caster), self.cost));
            health::exhaust(world, self.caster, self.cost);
        }
        if self.spell.life > 0 {
            world.say(Tone::Quiet, |world| format!("{} gives up {} HP.", world.name(self.caster), self.spell.life));
            health::wound(world, self.caster, self.spell.life.into(), None);
        }
    }

    /// Pays, and does what a wand or staff lets follow.
    pub fn finish(&self, world: &mut World, rolled: &Rolled) -> Flow {
        self.pay(world, rolled);
        let Some(figure) = combatant(world, self.caster).ok().filter(Combatant::is_conscious) else { return Ok(()) };
        let attacks = figure.has_effect(Effect::AttackAfter(self.spell.school));
        if figure.has_effect(Effect::Recast(self.spell.school)) {
            world.put(self.caster, LastSpell { spell: self.spell.name, round: world.round() });
        }
        if attacks { attack::free_attack(world, self.caster) } else { Ok(()) }
    }
}

/// The Exhaustion that may be put into a spell, beyond its cost.
fn powers(spell: &Spell, target: Option<Combatant>) -> RangeInclusive<i32> {
    match (spell.spends, target) {
        (Some((least, most)), _) => least.into()..=most.into(),
        (_, Some(dead)) if spell.does(&SpellEffect::Revive) => health::revival(&dead),
        (_, Some(foe)) if spell.does(&SpellEffect::WordOfDeath) => foe.hp().max(0)..=foe.hp().max(0),
        (_, Some(friend)) if spell.does(&SpellEffect::TransferWounds) => {
            1..=friend.get::<Harm>().map_or(1, |harm| i32::from(harm.wounds)).clamp(1, MOST_TRANSFERRED)
        }
        _ => 0..=0,
    }
}
