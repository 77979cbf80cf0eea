//! What a story gives, takes and asks (Pericle, "Skills").

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    super::{
        action::Action,
        asking::{pick, pick_figure},
        career,
        checks::Check,
        content::{Content, Effect, Feat, Score, SpellEffect},
        damage::{Toll, roll_damage},
        health, locks,
        protection::Cause,
        scores::combatant,
    },
    change, conscious, errands, living, rest,
};
use crate::{
    battle::{Deed, Dice, Flow, Foresight, Id, Narrator, Out, Table, Telling, Tone, Verdict, refuse},
    files::Name,
};

/// After this many, a hero is taken to have got there in the end.
const MOST_TRIES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Story {
    Xp(u16),
    Ardence(u8),
    Karma(u8),
    Gold(u32),
    Find(Name),
    Hurt(Dice),
    Tire(u8),
    Pay(u32),
    Check {
        score: Score,
        #[serde(default)]
        difficulty: i8,
        #[serde(default)]
        task: Option<Feat>,
        #[serde(default)]
        who: Who,
        /// To whoever fails.
        #[serde(default)]
        hurts: Option<Dice>,
        #[serde(default)]
        retry: bool,
    },
    Arrive,
    Depart,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    #[default]
    One,
    /// Everyone rolls, animals too, and one success is enough.
    Any,
    /// Everyone rolls, and half must pass.
    Most,
}

fn hardness(difficulty: i8) -> &'static str {
    const WORDS: [&str; 9] =
        ["Simple", "Easy", "Moderate", "Trying", "Hard", "Difficult", "Very Difficult", "Arduous", "Colossal"];
    WORDS[(2 - difficulty.clamp(-6, 2)) as usize]
}

impl Story {
    pub(super) fn telling(self, content: &Content) -> Result<Telling, String> {
        let deed = Deed::of(&Action::Story(self));
        let plain = Telling { deed, words: String::new(), icon: "dice", is_personal: false, can_fail: false };
        Ok(match self {
            Self::Arrive | Self::Depart => return Err("that happens in every scene by itself".into()),
            Self::Find(name) => content.find_goods(name).map(|_| plain)?,
            Self::Pay(gold) => Telling { words: format!("{gold} gold"), icon: "coin", ..plain },
            Self::Check { difficulty: ..-6 | 3.., .. } => return Err("a difficulty is from -6 to 2".into()),
            Self::Check { score, difficulty, who, hurts, retry, .. } => {
                let whose = match who {
                    Who::One => "",
                    Who::Any => ", by anyone",
                    Who::Most => ", by half of you",
                };
                let risk = hurts.map_or_else(String::new, |dice| format!("; {dice} damage for each failure"));
                let words =
                    format!("{} {score:?} ({difficulty:+}){whose}{risk}", hardness(difficulty)).replace(" (+0)", "");
                Telling { words, is_personal: who == Who::One, can_fail: !retry, ..plain }
            }
            _ => plain,
        })
    }
}

pub fn tell(world: &mut World, id: Id, story: Story) -> Flow {
    if super::respite(world).is_none() {
        return refuse("That happens between fights.");
    }
    let everyone = living(world);
    let mut grant = |what: String, give: &dyn Fn(&mut super::Character)| {
        everyone.iter().for_each(|&id| change(world, id, |hero, _| give(hero)));
        world.say(Tone::Plain, |_| format!("Each hero gains {what}."));
    };
    match story {
        Story::Xp(xp) => grant(format!("{xp} XP"), &|hero| hero.earned_xp = hero.earned_xp.saturating_add(xp)),
        Story::Ardence(more) => {
            grant(format!("{more} Ardence"), &|hero| hero.ardence = hero.ardence.saturating_add(more))
        }
        Story::Karma(more) => {
            grant(format!("{more} Karma"), &|hero| hero.karma = hero.karma.saturating_add(more).min(99))
        }
        Story::Gold(gold) => {
            let count = everyone.len() as u32;
            for (nth, &id) in (0..).zip(&everyone) {
                change(world, id, |hero, _| {
                    hero.gold = hero.gold.saturating_add(gold / count + u32::from(nth < gold % count))
                });
            }
            world.say(Tone::Plain, |_| format!("The party shares {gold} gold."));
        }
        Story::Find(name) => find(world, name)?,
        Story::Hurt(dice) => standing(world).into_iter().try_for_each(|id| hurt(world, id, dice))?,
        Story::Tire(amount) => {
            world.say(Tone::Blow, |_| format!("Each hero takes {amount} Exhaustion."));
            everyone.iter().for_each(|&id| health::exhaust(world, id, amount.into()));
        }
        Story::Pay(gold) => {
            errands::afford(world, gold)?;
            errands::pay(world, id, gold);
            world.say(Tone::Plain, |_| format!("The party pays {gold} gold."));
            world.put(Id::TABLE, Verdict(true));
        }
        Story::Check { score, difficulty, task, who, hurts, retry } => {
            let trial = Trial { score, difficulty, task, hurts, retry };
            let passed = trial.put_to(world, id, who)?;
            world.verdict(passed)?;
            world.put(Id::TABLE, Verdict(passed));
        }
        Story::Arrive => rest::arrive(world)?,
        Story::Depart => rest::depart(world),
    }
    Ok(())
}

/// Heroes and their animals.
fn standing(world: &World) -> Vec<Id> {
    world.figures().filter(|&id| world.side(id) == super::HEROES && !world.has::<Out>(id)).collect()
}

fn hurt(world: &mut World, id: Id, dice: Dice) -> Flow {
    let amount = roll_damage(world, id, id, "Mishap", dice, &Toll::on(world, id, Cause::Blow)?)?;
    world.say(Tone::Blow, |world| format!("{} is hurt for {amount}.", world.name(id)));
    health::wound(world, id, amount, None);
    // No Healer mends what no fight did.
    change(world, id, |hero, _| {
        hero.old_wounds = hero.old_wounds.saturating_add(amount.max(0) as u16).min(hero.wounds)
    });
    Ok(())
}

fn find(world: &mut World, name: Name) -> Flow {
    let has_room =
        |&id: &Id| career::character(world, id).is_ok_and(|mut hero| hero.gain(world.resource(), name).is_ok());
    let takers: Vec<Id> = living(world).into_iter().filter(has_room).collect();
    let keenest =
        takers.iter().rev().copied().max_by_key(|&id| super::advice::want(world, id, name)).unwrap_or(Id::TABLE);
    let text = |world: &World| {
        let about = world.resource::<Content>().find_goods(name).map(super::super::sheet::describe_goods);
        format!("Who takes the {name}?\n{}", about.unwrap_or_default())
    };
    let Some(id) = pick_figure(world, keenest, "taker", (&takers, keenest), text)? else {
        world.say(Tone::Plain, |_| format!("Nobody has room for the {name}."));
        return Ok(());
    };
    change(world, id, |hero, content| {
        if hero.gain(content, name).is_ok() && content.wearable(name).is_ok() {
            hero.equip_if_free(content, name);
        }
    });
    world.say(Tone::Plain, |world| format!("{} takes the {name}.", world.name(id)));
    Ok(())
}

struct Trial {
    score: Score,
    difficulty: i8,
    task: Option<Feat>,
    hurts: Option<Dice>,
    retry: bool,
}

impl Trial {
    fn put_to(&self, world: &mut World, id: Id, who: Who) -> Flow<bool> {
        // With nobody awake it simply fails, so that the story can go on.
        if who == Who::One && world.has::<Out>(id) && !conscious(world).is_empty() {
            return refuse("It is in no state to try.");
        }
        let mut rollers = standing(world);
        rollers.retain(|&other| who != Who::One || other == id);
        let needed = if who == Who::Most { rollers.len().div_ceil(2).max(1) } else { 1 };
        let mut passes = 0;
        for (nth, &roller) in rollers.iter().enumerate() {
            let left = rollers.len() - nth - 1;
            passes += usize::from(self.attempt(world, roller, passes + left < needed)?);
            // Once the result is sure, the rest roll only for their own skins.
            let is_idle = world.is_foreseeing() || (self.hurts.is_none() && !self.retry);
            if is_idle && (passes >= needed || passes + left < needed) {
                break;
            }
        }
        Ok(passes >= needed || self.retry)
    }

    fn attempt(&self, world: &mut World, id: Id, is_decisive: bool) -> Flow<bool> {
        if self.bypass(world, id)? {
            return Ok(true);
        }
        for _ in 0..MOST_TRIES {
            if self.task == Some(Feat::Locks) && locks::may_pick(&combatant(world, id)?).is_err() {
                world.foresee(|_, forecast| forecast.warnings.push("It has no lockpick.".into()));
                world.say(Tone::Plain, |world| format!("{} has no lockpick.", world.name(id)));
                return Ok(false);
            }
            let check = Check::of_feat(world, id, "Check", self.score, self.difficulty.into(), self.task)?;
            check.foresee(world);
            let rolled = Check { is_trifling: !is_decisive && self.hurts.is_none(), ..check }.roll(world)?;
            if world.is_foreseeing() {
                return Ok(rolled.passed);
            }
            let how = if rolled.passed { "passes" } else { "fails" };
            world.say(Tone::Plain, |world| format!("{} {how} the {:?} check.", world.name(id), self.score));
            if self.task == Some(Feat::Locks) {
                locks::wear_pick(world, id, &rolled);
            }
            if let Some(dice) = self.hurts.filter(|_| !rolled.passed) {
                hurt(world, id, dice)?;
            }
            if rolled.passed || !self.retry || world.has::<Out>(id) {
                return Ok(rolled.passed);
            }
        }
        Ok(true)
    }

    /// Fly or Teleport gets past a climb or a jump, for the spell's cost.
    fn bypass(&self, world: &mut World, id: Id) -> Flow<bool> {
        let figure = combatant(world, id)?;
        let lifts =
            |effect: &SpellEffect| matches!(effect, SpellEffect::Teleport | SpellEffect::Grant(Effect::Flight(_)));
        let mut known = figure.stats.spells.iter().filter_map(|&name| figure.content.spells.get(name));
        let spell = known.find(|spell| spell.effects.iter().any(lifts)).map(|spell| (spell.name, spell.cost));
        let Some((name, cost)) = spell.filter(|_| matches!(self.task, Some(Feat::Climbing | Feat::Jumping))) else {
            return Ok(false);
        };
        let label = |casts| if casts { format!("Cast {name} ({cost}E)") } else { "Roll for it".into() };
        let text = |world: &World| format!("{} could get past by magic.", world.name(id));
        if pick(world, id, "bypass", &[false, true], label, text)? != Some(true) {
            return Ok(false);
        }
        world.say(Tone::Plain, |world| format!("{} gets past with {name}.", world.name(id)));
        health::exhaust(world, id, cost.into());
        Ok(true)
    }
}
