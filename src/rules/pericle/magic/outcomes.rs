//! What a spell does once it has been cast.

use bevy_ecs::prelude::*;

use super::{
    super::{
        afflictions,
        aim::{self, Line},
        asking::{pick, pick_figure},
        charms,
        content::{Effect, School, Spell, SpellEffect},
        damage::{Hit, Toll, land_blow},
        force, health, items, order,
        protection::Cause,
        scene::Scene,
        scores::combatant,
        state::*,
        travel,
    },
    casting::{self, Casting},
    conjuring, fields, guise, lasting, limits,
};
use crate::{
    battle::{Flow, Id, Narrator, Table, Tone, refuse},
    grid::Cell,
};

impl Casting {
    /// On one figure.
    pub fn land(&self, world: &mut World, line: &Line, on: Id, hit: Hit) -> Flow {
        let name = self.spell.name;
        if let Some(bolt) = self.bolt(world) {
            if land_blow(world, line, on, &bolt, self.hit(hit))?.amount > 0 && self.spell.school == School::Arcane {
                let element = combatant(world, self.caster).ok().and_then(|caster| caster.element());
                afflictions::chill(world, self.caster, on, element);
            }
            if self.spell.effects.len() == 1 || world.piece(on).is_none() {
                return Ok(());
            }
        } else {
            world.call(on, name.as_str());
            world.say(Tone::Plain, |world| match (hit.is_stray, on == self.caster) {
                (true, _) => format!("{name} lands on {} instead.", world.name(on)),
                (_, true) => format!("{} casts {name}.", world.name(on)),
                _ => format!("{} casts {name} on {}.", world.name(self.caster), world.name(on)),
            });
        }
        self.affect(world, on, true)?;
        let shares =
            combatant(world, self.caster).is_ok_and(|caster| caster.has_effect(Effect::Shared(self.spell.school)));
        if shares && on != self.caster && !hit.is_stray && world.side(on) == world.side(self.caster) {
            self.affect(world, self.caster, true)?;
        }
        Ok(())
    }

    /// On a hex, and whatever else it covers.
    pub fn spread(&self, world: &mut World, cell: Cell, is_crit: bool) -> Flow {
        let cells = self.area(world, cell)?;
        for effect in &self.spell.effects {
            match effect {
                SpellEffect::Field(hazard) => fields::lay(world, self, *hazard, &cells, is_crit)?,
                SpellEffect::Summon(_) | SpellEffect::Image(_) => conjuring::conjure(world, self, cell)?,
                SpellEffect::Teleport => force::teleport(world, self.caster, cell)?,
                SpellEffect::Dispel(range) => lasting::dispel(world, self.caster, cell, *range),
                _ => {}
            }
        }
        let is_for_figures = |effect: &SpellEffect| {
            self.spell.is_charm()
                || matches!(
                    effect,
                    SpellEffect::Terrify | SpellEffect::Trip | SpellEffect::DropItem | SpellEffect::ShatterItem
                )
        };
        let caught =
            if self.spell.effects.iter().any(is_for_figures) { fields::figures_in(world, &cells) } else { Vec::new() };
        caught.iter().try_for_each(|&id| self.affect(world, id, caught.len() == 1))
    }

    fn affect(&self, world: &mut World, on: Id, is_alone: bool) -> Flow {
        if world.piece(self.caster).is_none() {
            return Ok(());
        } else if let Err(why) = limits::admit(world, self.caster, &self.spell, on, is_alone) {
            world.say(Tone::Quiet, |world| format!("{} is untouched. {why}", world.name(on)));
            return Ok(());
        } else if lasting::disturb(world, on) || self.is_resisted(world, on)? {
            return Ok(());
        }
        if self.spell.is_charm() {
            lasting::bind(world, self, on)?;
        }
        for effect in &self.spell.effects {
            match *effect {
                _ if world.piece(on).is_none() => {}
                SpellEffect::Guise(form) => guise::assume(world, self, form)?,
                SpellEffect::Control => conjuring::control(world, self, on),
                SpellEffect::Raise { deft_up_to } => conjuring::raise(world, self, on, deft_up_to)?,
                SpellEffect::Revive => health::revive(world, on, self.power),
                SpellEffect::Augur => world.put(Id::TABLE, crate::battle::Glimpse),
                SpellEffect::Terrify => order::terrify(world, on),
                SpellEffect::Trip => travel::knock_prone(world, on),
                SpellEffect::DropItem => self.take_item(world, on, false)?,
                SpellEffect::ShatterItem => self.take_item(world, on, true)?,
                SpellEffect::Swap(range) => {
                    let partners = limits::swap_partners(world, self.caster, on, range);
                    let text = |world: &World| format!("Who changes places with {}?", world.name(on));
                    let partner = pick_figure(world, self.caster, "swap", (&partners, self.caster), text)?;
                    partner.map_or(Ok(()), |partner| force::swap(world, partner, on))?;
                }
                SpellEffect::Telekinesis => force::hurl(world, self.caster, on, self.power + 1)?,
                SpellEffect::WordOfDeath => {
                    match combatant(world, self.caster)?.hp().cmp(&combatant(world, on)?.hp()) {
                        std::cmp::Ordering::Greater => health::lose(world, on),
                        std::cmp::Ordering::Less => health::lose(world, self.caster),
                        std::cmp::Ordering::Equal => {
                            world.say(Tone::Plain, |_| "They are matched, and neither dies.".into())
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn take_item(&self, world: &mut World, on: Id, shatters: bool) -> Flow {
        let figure = combatant(world, on)?;
        let armor = figure.stats.armor.filter(|_| shatters);
        let mut names: Vec<_> = figure.in_hand().iter().map(|item| item.name).chain(armor).collect();
        names.sort_by_key(|&name| figure.content.weapon(name).is_none());
        let text = |world: &World| format!("Which of {}'s things?", world.name(on));
        let Some(name) = pick(world, self.caster, "item", &names, |name| name.to_string(), text)? else {
            return Ok(());
        };
        world.say(Tone::Blow, |world| match shatters {
            true => format!("{}'s {name} shatters.", world.name(on)),
            false => format!("{} drops the {name}.", world.name(on)),
        });
        if let Some(stats) = world.edit::<Stats>(on).filter(|_| armor == Some(name)) {
            (stats.armor, stats.armor_stones) = (None, Stones::default());
            charms::refresh(world, on);
        } else if shatters {
            items::use_up(world, on, name);
        } else {
            items::let_go(world, on, name, world.pose(on).at);
        }
        Ok(())
    }

    /// It does and costs nothing unless both rolls succeed.
    pub fn transfer_wounds(&self, world: &mut World, to_patient: &Line) -> Flow {
        let (lines, patient) = (takers_of_wounds(world, self.caster, &self.spell)?, to_patient.target);
        let foes: Vec<Id> = lines.iter().map(|line| line.target).collect();
        let victim =
            pick_figure(world, self.caster, "victim", (&foes, Id::TABLE), |_| "Who is to take the wounds?".into())?;
        let Some(line) = lines.iter().find(|line| Some(line.target) == victim) else { return Ok(()) };
        if patient != self.caster && !self.check(world, to_patient)?.roll(world)?.passed {
            crate::battle::Foresight::verdict(world, false)?;
            world.say(Tone::Plain, |world| format!("{} fails to cast {}.", world.name(self.caster), self.spell.name));
            return Ok(());
        }
        let rolled = self.roll(world, aim::against_target(world, line, self.check(world, line)?), line.to)?;
        if !rolled.passed {
            return Ok(());
        }
        let victim = if combatant(world, line.target)?.has_charm(Effect::Reflects) { self.caster } else { line.target };
        let amount = Toll::on(world, victim, Cause::Spell)?.after(self.power);
        world.say(Tone::Blow, |world| {
            format!("{} wounds pass from {} to {}.", self.power, world.name(patient), world.name(victim))
        });
        health::heal(world, patient, self.power);
        if !lasting::disturb(world, victim) {
            health::wound(world, victim, amount, Some(self.caster));
        }
        self.finish(world, &rolled)
    }
}

/// The lines to the foes that Transfer Wounds could reach, the shortest first.
pub fn takers_of_wounds(world: &World, caster: Id, spell: &Spell) -> Flow<Vec<Line>> {
    let scene = Scene::of(world);
    let piece = scene.piece(caster)?;
    let is_open = |id| combatant(world, id).is_ok_and(|foe| foe.ward(Cause::Spell).is_none());
    let foes = scene.foes(piece).filter(|foe| is_open(foe.id));
    let mut lines: Vec<Line> = foes.filter_map(|foe| scene.line_up(piece, foe, casting::mode(spell)).ok()).collect();
    lines.sort_by_key(Line::distance);
    if lines.is_empty() { refuse("There is no foe in sight to take the wounds.") } else { Ok(lines) }
}
