//! Casting a spell of any of the three kinds: what it costs, and whether it works.

mod concentration;
mod effects;
pub mod spirits;
mod wards;

use bevy_ecs::prelude::*;
pub use concentration::{abort, carried, drop_active_spells, in_progress, is_absorbed, test_concentration};
pub use wards::resist_damage;

use super::{
    action::Action,
    camp,
    checks::{Check, earn_pow_check, halved, tell},
    content::{self, Grade, Rule, School, Spell, SpellEffect},
    fighter::{Fighter, fighter},
    health, intent, movement,
    permit::{self, Verdict, need},
    scene::Scene,
    state::*,
    timing::LAST_RANK,
};
use crate::{
    battle::{
        Aim, Asking, Event, Flow, Foresight, Id, Missile, Narrator, Offer, Prompt, Refusal, Reply, Sum, Table, Tone,
        Worth, refuse,
    },
    files::Name,
};

pub const HEAL_SELF: &str = "Heal oneself when down";
const MOST_BOOST: i32 = 8;

/// In magic points, which is also how many strike ranks it adds.
pub fn cost(spell: &Spell, points: u8, boost: u8) -> i32 {
    i32::from(boost) + if spell.school == School::Divine { 0 } else { points.into() }
}

/// The most points that a figure can put into a spell.
pub fn most_points(figure: &Fighter, spell: &Spell) -> u8 {
    let known = figure.sheet.spells.get(&spell.name).copied().unwrap_or(0);
    let most = match spell.school {
        School::Spirit => known,
        School::Divine => known.saturating_sub(figure.sheet.spent.get(&spell.name).copied().unwrap_or(0)),
        School::Sorcery if known > 0 && figure.allows(Rule::Intensity) => {
            1 + figure.sheet.free_int(figure.content).clamp(0, 99) as u8
        }
        School::Sorcery => known.min(1),
    };
    if spell.varies { most } else { most.min(spell.points) }
}

#[derive(Clone, Copy)]
pub struct Casting<'c> {
    pub caster: Id,
    pub spell: &'c Spell,
    pub points: u8,
    pub boost: u8,
}

impl<'c> Casting<'c> {
    pub fn new(figure: &Fighter<'c>, name: Name, points: u8, boost: u8) -> Result<Self, Refusal> {
        let Some(spell) = figure.content.spells.get(name).filter(|_| figure.sheet.spells.contains_key(&name)) else {
            return refuse("It does not know that spell.");
        };
        let (most, is_fed) = (most_points(figure, spell), spell.has(SpellEffect::HealWound));
        need(!figure.is(State::Berserk), "A berserker casts no spells.")?;
        need(!figure.vitals.plight.is_senseless, "It is senseless.")?;
        need(most >= spell.points, "It has used that spell up.")?;
        need((spell.points..=most).contains(&points), "It cannot cast the spell at that strength.")?;
        need(boost == 0 || is_fed || figure.allows(Rule::Boost), "Spells cannot be boosted.")?;
        need(boost > 0 || !is_fed, "It takes a magic point for each hit point.")?;
        need(cost(spell, points, boost) <= figure.vitals.magic_points, "It has too few magic points.")?;
        Ok(Self { caster: figure.id, spell, points, boost })
    }

    pub fn least(figure: &Fighter<'c>, name: Name) -> Result<Self, Refusal> {
        let spell = figure.content.spells.get(name);
        Self::new(
            figure,
            name,
            spell.map_or(1, |it| it.points),
            spell.is_some_and(|it| it.has(SpellEffect::HealWound)).into(),
        )
    }

    pub fn cost(&self) -> i32 {
        cost(self.spell, self.points, self.boost)
    }

    /// Against other magic.
    pub fn strength(&self) -> i32 {
        i32::from(self.boost) + i32::from(self.points) * if self.spell.school == School::Divine { 2 } else { 1 }
    }

    pub fn action(&self) -> Action {
        Action::Spell(self.spell.name, self.points, self.boost)
    }

    /// With no aim, it is cast on the caster.
    pub fn check(&self, figure: &Fighter, scene: &Scene, aim: &Aim) -> Verdict {
        let target = if *aim == Aim::Nothing { *figure } else { permit::aimed(figure, aim)? };
        let (from, to, is_over) = (figure.pose.at, target.pose.at, camp::is_over(figure.world));
        need(!target.is(State::Dead), "It is dead.")?;
        need(!self.spell.is_hostile || target.side != figure.side, "That is a friend.")?;
        need(
            self.spell.is_hostile || target.side == figure.side || self.spell.has(SpellEffect::Neutralize),
            "That is a foe.",
        )?;
        if !self.spell.is_touch && !is_over {
            need(scene.distance(from, to) <= self.spell.school.range(), "Out of range.")?;
            need(scene.sees(from, to), "It cannot see its target.")?;
        }
        effects::suits(self, figure, &target)
    }

    pub fn chance(&self, figure: &Fighter) -> Sum {
        let chance = match self.spell.school {
            School::Spirit => {
                let lost = figure.body.hands.iter().filter(|&&hand| figure.vitals.maimed.contains(&hand));
                let whole = Sum::of(5 * figure.stat(content::Stat::Pow), "POW × 5", "Spirit Magic");
                lost.fold(whole, |chance, _| halved(chance, "A maimed arm", "The Focus"))
            }
            School::Divine => Sum::of(100, "Divine magic", "Divine Magic"),
            School::Sorcery => {
                let own =
                    figure.content.skills.get(self.spell.name).map(|skill| figure.skill(skill)).unwrap_or_default();
                let excess =
                    if self.points > 1 { (own.total() - figure.skill_for(Rule::Intensity).total()).max(0) } else { 0 };
                own.plus(-excess, "No better than its Intensity", "Sorcery")
            }
        };
        figure.tire(chance.plus(-figure.enc(), "ENC", "Spell Strike Rank"))
    }

    fn pay(&self, world: &mut World, grade: Grade) -> Flow {
        let cost = match (self.spell.school, grade) {
            (School::Divine, Grade::Failure | Grade::Fumble) => 0,
            (School::Spirit, Grade::Failure | Grade::Fumble) | (School::Sorcery, Grade::Failure | Grade::Critical) => 1,
            _ => self.cost(),
        };
        if self.spell.school == School::Divine && grade.succeeds() {
            rewrite(world, self.caster, |sheet| {
                let spent = sheet.spent.entry(self.spell.name).or_default();
                *spent = spent.saturating_add(self.points);
            });
        }
        health::drain(world, self.caster, cost)
    }

    /// The caster's roll to overcome its target, on the magic points that it had before paying.
    fn overcome(&self, world: &mut World, target: Id, magic_points: i32) -> Flow<Grade> {
        let (caster, theirs) = (fighter(world, self.caster)?, fighter(world, target)?.vitals.magic_points);
        let is_graded = self.spell.has(SpellEffect::Fear) || self.spell.gives() == Some(State::Befuddled);
        let check = Check {
            is_graded,
            ..Check::contest(&caster, "magic points against magic points", (magic_points, theirs), target)
        };
        let roll = check.roll(world)?;
        if roll.grade.succeeds() {
            earn_pow_check(world, self.caster, magic_points, theirs);
        }
        Ok(roll.grade)
    }
}

pub fn cast(world: &mut World, id: Id, (name, points, boost): (Name, u8, u8), target: Id) -> Flow {
    let (content, at, foe) = (content::of(world), world.pose(target).at, world.name(target));
    let Some(spell) = content.spells.get(name) else { return Ok(()) };
    let (casting, figure) = (Casting { caster: id, spell, points, boost }, fighter(world, id)?);
    let (magic_points, is_sorcery) = (figure.vitals.magic_points, spell.school == School::Sorcery);
    let check = Check {
        is_graded: is_sorcery,
        ..Check::graded(id, name.as_str(), casting.chance(&figure), is_sorcery.then_some(name))
    };
    if !concentration::can_begin(world, id)? {
        return world.verdict(false);
    }
    movement::face(world, id, at);
    world.foresee(|_, forecast| {
        forecast.effect = spell.about.clone();
        forecast.notes.extend(spell.is_hostile.then(|| "The odds include overcoming its magic points".into()));
    });
    let grade = check.foretell(world).roll(world)?.grade;
    casting.pay(world, grade)?;
    world.moment("spell");
    if !grade.succeeds() {
        tell(world, Tone::Plain, id, format_args!("fails to cast {name}"));
        return world.verdict(false);
    }
    if points > 1 && is_sorcery {
        content
            .skill_for(Rule::Intensity)
            .into_iter()
            .for_each(|skill| super::checks::earn_check(world, id, skill.name));
    }
    let strength = if spell.varies { format!(" {points}") } else { String::new() };
    match target == id {
        true => tell(world, Tone::Plain, id, format_args!("casts {name}{strength}")),
        false => {
            world.emit(|_| Event::Struck { figure: id, at, missile: Some(Missile::Bolt).filter(|_| !spell.is_touch) });
            tell(world, Tone::Plain, id, format_args!("casts {name}{strength} on {foe}"));
        }
    }
    if !wards::let_through(world, &casting, target)? {
        return world.verdict(false);
    }
    let grade = if spell.is_hostile { casting.overcome(world, target, magic_points)? } else { Grade::Success };
    world.verdict(grade.succeeds())?;
    if !grade.succeeds() {
        tell(world, Tone::Plain, target, format_args!("resists"));
        world.call(target, "Resisted");
    }
    effects::apply(world, &casting, target, grade)
}

/// As strong as it can afford, and no stronger than the wound needs.
pub fn advised<'c>(figure: &Fighter<'c>, name: Name, target: &Fighter) -> Result<Casting<'c>, Refusal> {
    let least = Casting::least(figure, name)?;
    let (spell, spare) = (least.spell, (figure.vitals.magic_points - 1).clamp(1, 99));
    let wound = health::worst_first(target).first().map_or(1, |part| target.lost(part.name));
    let in_time = if camp::is_over(figure.world) { spare } else { spare.min(LAST_RANK - figure.dex_rank()) };
    let wanted = if spell.heals() {
        wound.clamp(1, in_time.max(1))
    } else if spell.school == School::Divine {
        99
    } else {
        in_time
    };
    match spell.has(SpellEffect::HealWound) {
        true => Casting::new(figure, name, least.points, wanted as u8),
        false => Casting::new(figure, name, most_points(figure, spell).min(wanted as u8).max(least.points), 0),
    }
}

/// Asks for its points, and for a boost if there is magic to get through.
pub fn ask_strength(world: &mut World, id: Id, name: Name, aim: &Aim) -> Flow<Action> {
    let figure = fighter(world, id)?;
    let target = permit::aimed(&figure, aim).unwrap_or(figure);
    let advice = advised(&figure, name, &target)?;
    let (spell, side, has, rank) =
        (advice.spell, figure.side, figure.vitals.magic_points, figure.doings.timing.step(&figure));
    let is_fed = spell.has(SpellEffect::HealWound);
    let strengths: Vec<u8> =
        (spell.points..=most_points(&figure, spell)).filter(|&points| cost(spell, points, 0) <= has).collect();
    let (is_warded, advised) = (figure.allows(Rule::Boost) && wards::is_warded(&target), (advice.points, advice.boost));
    let (content, is_over) = (content::of(world), camp::is_over(world));
    let Some(spell) = content.spells.get(name) else { return refuse("There is no such spell.") };
    let ask =
        |world: &mut World, what: &str, options: &[(u8, u8)], advice: (u8, u8), word: &dyn Fn(u8, u8) -> String| {
            let is_boost = options.iter().any(|&(_, boost)| boost > 0);
            let reply = |&(points, boost): &(u8, u8)| Reply {
                brief: Some(if is_boost { boost } else { points }.to_string()),
                ..Reply::new(match rank + cost(spell, points, boost) {
                    rank if !is_over && (spell.school != School::Divine || boost > 0) => {
                        format!("{} (rank {rank})", word(points, boost))
                    }
                    _ => word(points, boost),
                })
            };
            let prompt = |world: &World| {
                let is_paid = options.iter().any(|&(points, boost)| cost(spell, points, boost) > 0);
                let means = if is_paid { format!("has {has} magic points") } else { format!("calls on {name}") };
                let mut text = format!("{} {means}. {what}", world.name(id));
                if is_paid && !is_over {
                    text += &format!("\nIt falls on strike rank {rank}, plus 1 for each magic point. ");
                    text += &format!("Past rank {LAST_RANK} it runs into the next round.");
                }
                Prompt::of(text, options.iter().map(reply)).put_to(id)
            };
            let advice = options.iter().position(|&it| it == advice).unwrap_or(0);
            world
                .choose(side, "strength", options.len(), advice, prompt)
                .map(|nth| options.get(nth).copied().unwrap_or((1, 0)))
        };
    let options: Vec<_> = strengths.iter().map(|&points| (points, 0)).collect();
    let question = match spell.school {
        School::Divine => "How many of the spell's points does it use up?".into(),
        _ => format!("How many go into {name}?"),
    };
    let (points, _) = ask(world, &question, &options, (advised.0, 0), &|points, _| format!("{name} {points}"))?;
    let most =
        if is_fed || is_warded { (has - cost(spell, points, 0)).min(if is_fed { 12 } else { MOST_BOOST }) } else { 0 };
    let options: Vec<_> = (u8::from(is_fed)..=most as u8).map(|boost| (points, boost)).collect();
    let (_, boost) = match is_fed {
        true => ask(world, "How many hit points?", &options, advised, &|_, boost| format!("{boost} HP"))?,
        false => ask(world, "Magic guards the target. Boost the spell?", &options, advised, &|_, boost| {
            format!("Boost {boost}")
        })?,
    };
    Ok(Action::Spell(name, points, boost))
}

/// The best healing that a figure has for a patient.
pub fn cure<'c>(figure: &Fighter<'c>, patient: &Fighter) -> Option<Casting<'c>> {
    let known = figure.sheet.spells.keys().filter(|&&name| figure.content.spells.get(name).is_some_and(Spell::heals));
    let able = known
        .filter_map(|&name| advised(figure, name, patient).ok())
        .filter(|it| it.cost() < figure.vitals.magic_points);
    let worth = |it: &Casting| match it.spell.has(SpellEffect::HealBody) {
        true => (patient.sheet.hit_points() - patient.hit_points()) / 2,
        false => it.cost(),
    };
    able.filter(|it| effects::suits(it, figure, patient).is_ok()).max_by_key(worth)
}

/// One who is down but awake can still heal itself.
pub fn offer_self_healing(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let Some(casting) = cure(&figure, &figure).filter(|_| figure.pending().is_none()) else { return Ok(()) };
    let (action, cost, chance) = (casting.action(), casting.cost(), casting.chance(&figure).total().clamp(1, 95));
    let offer = Offer { kind: HEAL_SELF, worth: Worth::Matters, replies: 2, best: 1 };
    let prompt = |world: &World| {
        let spell = fighter(world, id).map(|figure| super::captions::of(&figure, action).1).unwrap_or_default();
        let replies = ["Lie still".into(), format!("Cast {spell} ({chance}%, {cost} MP)")];
        Prompt::new(format!("{} is down, but can still cast a healing spell.", world.name(id)), replies).put_to(id)
    };
    if world.offer(world.side(id), offer, prompt)? == 1 {
        intent::state(world, id, action, &Aim::Figure(id))
    } else {
        Ok(())
    }
}
