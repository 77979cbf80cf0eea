//! A figure as the rules read it: its numbers as they are now.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    character::Character,
    content::{Body, Class, Content, Enc, Mount, Organ, Part, Rule, Shared, Skill, Special, Stat, Weapon},
    state::*,
};
use crate::{
    battle::{Figure, Id, Out, Position, Refusal, Side, Sum, Table, refuse},
    files::Name,
    grid::{Facing, Pose},
};

const HUMAN_PACE: u8 = 3;
const MISSILES_TO_AN_ENC: i32 = 20;

#[derive(Clone, Copy)]
pub struct Fighter<'w> {
    pub world: &'w World,
    pub content: &'w Content,
    pub id: Id,
    pub side: Side,
    pub pose: Pose,
    pub is_out: bool,
    pub sheet: &'w Character,
    pub body: &'w Body,
    pub kit: &'w Kit,
    pub vitals: &'w Vitals,
    pub doings: &'w Doings,
}

pub fn fighter(world: &World, id: Id) -> Result<Fighter<'_>, Refusal> {
    let read = || {
        let (piece, content) = (world.piece(id)?, &*world.resource::<Shared>().0);
        let sheet = &*piece.get::<Sheet>()?.0;
        Some(Fighter {
            world,
            content,
            id,
            side: piece.get::<Figure>()?.side,
            pose: Pose::new(piece.get::<Position>()?.0, *piece.get::<Facing>()?),
            is_out: piece.contains::<Out>(),
            sheet,
            body: content.bodies.get(sheet.body)?,
            kit: piece.get()?,
            vitals: piece.get()?,
            doings: piece.get()?,
        })
    };
    read().map_or_else(|| refuse("That figure is gone."), Ok)
}

pub fn fighters(world: &World) -> impl Iterator<Item = Fighter<'_>> {
    world.figures().filter_map(|id| fighter(world, id).ok())
}

impl<'w> Fighter<'w> {
    pub fn name(&self) -> &'static str {
        self.world.name(self.id)
    }

    pub fn stat(&self, stat: Stat) -> i32 {
        self.sheet.stat(stat)
    }

    pub fn allows(&self, rule: Rule) -> bool {
        self.content.allows(rule)
    }

    pub fn status(&self, state: State) -> Option<&'w Status> {
        self.vitals.statuses.iter().find(|status| status.state == state)
    }

    pub fn is(&self, state: State) -> bool {
        self.status(state).is_some()
    }

    pub fn power(&self, state: State) -> i32 {
        self.status(state).map_or(0, |status| status.power)
    }

    /// The power of a spell that is on one weapon.
    pub fn power_on(&self, state: State, weapon: Name) -> i32 {
        self.status(state).filter(|status| status.on == Some(weapon)).map_or(0, |status| status.power)
    }

    pub fn is_spirit(&self) -> bool {
        self.body.parts.is_empty()
    }

    pub fn is_standing(&self) -> bool {
        !self.is_out && !self.is(State::Prone)
    }

    /// It is in the fight, and knows what it is about.
    pub fn has_wits(&self) -> bool {
        !self.is_out && !self.is(State::Befuddled) && !self.is(State::Stupefied)
    }

    pub fn hit_points(&self) -> i32 {
        self.sheet.hit_points() - self.vitals.wounds.iter().map(|wound| i32::from(wound.size)).sum::<i32>()
    }

    pub fn full(&self, part: &Part) -> i32 {
        part.hit_points(self.sheet.hit_points())
    }

    pub fn lost(&self, part: Name) -> i32 {
        self.vitals.wounds.iter().filter(|wound| wound.at == Some(part)).map(|wound| i32::from(wound.size)).sum()
    }

    pub fn left(&self, part: &Part) -> i32 {
        self.full(part) - self.lost(part.name)
    }

    pub fn is_useless(&self, part: Name) -> bool {
        let (useless, parts) = (self.vitals.plight.useless, &self.body.parts);
        useless != 0 && parts.iter().position(|it| it.name == part).is_some_and(|nth| useless >> nth & 1 == 1)
    }

    /// The armor points that it has from spells.
    pub fn magical_armor(&self) -> i32 {
        self.power(State::Protection) + 2 * self.power(State::Shield)
    }

    pub fn armor(&self, part: Name) -> i32 {
        let worn = self.sheet.armor_on(self.content, part).filter(|_| !self.kit.bare.contains(&part));
        worn.map_or(0, |armor| armor.points.into()) + i32::from(self.sheet.hide) + self.magical_armor()
    }

    /// Of armor and arms alone.
    pub fn war_gear(&self) -> Enc {
        let items = self.kit.hands.iter().flatten().chain(&self.kit.pack);
        let arms = items.filter_map(|item| self.content.weapons.get(item.name)).map(|weapon| weapon.enc);
        let piece = |part: &Part| {
            let armor = self.sheet.armor_on(self.content, part.name).filter(|_| !self.kit.bare.contains(&part.name))?;
            Some(Enc(armor.suit(self.stat(Stat::Siz)).0 * i32::from(part.tenths) / 10))
        };
        let missiles = Enc(100 * i32::from(self.kit.missiles) / MISSILES_TO_AN_ENC);
        arms.chain(self.body.parts.iter().filter_map(piece)).chain([missiles]).sum()
    }

    pub fn enc(&self) -> i32 {
        self.war_gear().whole() + i32::from(self.sheet.baggage)
    }

    pub fn fatigue(&self) -> i32 {
        self.sheet.fatigue() - self.enc() - self.vitals.tired
    }

    /// Negative fatigue comes off every roll.
    pub fn tire(&self, chance: Sum) -> Sum {
        let is_immune = self.is(State::Berserk) || self.is_spirit();
        chance.plus(if is_immune { 0 } else { self.fatigue().min(0) }, "Fatigue", "Fatigue")
    }

    /// With its encumbrance, but not its fatigue.
    pub fn skill(&self, skill: &Skill) -> Sum {
        let chance = self.sheet.skill(self.content, skill, None);
        if skill.burden == 0 || self.sheet.chances.contains_key(&skill.name) {
            return chance;
        }
        let is_stealthy = skill.category == Some(super::content::Category::Stealth);
        let enc = if is_stealthy { self.war_gear().whole() } else { self.enc() };
        chance.plus(-enc * i32::from(skill.burden), "ENC", "Encumbrance")
    }

    pub fn skill_for(&self, rule: Rule) -> Sum {
        self.content.skill_for(rule).map(|skill| self.skill(skill)).unwrap_or_default()
    }

    /// The skill with which it would attack or parry, which is another in the off hand.
    pub fn weapon_skill(&self, weapon: &Weapon, is_parry: bool) -> (Option<Name>, Sum) {
        let is_off_hand = weapon.class == Class::OneHanded
            && self.kit.hands[0].is_none_or(|item| item.name != weapon.name || self.doings.is_right_spent)
            && self.kit.hands[1].is_some_and(|item| item.name == weapon.name);
        let nth = usize::from(is_parry) + 2 * usize::from(is_off_hand);
        let skill = weapon.skills[nth].and_then(|name| self.content.skills.get(name));
        let base = weapon.skill.is_none().then(|| weapon.base_of(nth));
        (weapon.skills[nth], skill.map(|skill| self.sheet.skill(self.content, skill, base)).unwrap_or_default())
    }

    pub fn dex_rank(&self) -> i32 {
        self.content.tables.dex_rank(self.stat(Stat::Dex))
    }

    pub fn siz_rank(&self) -> i32 {
        self.content.tables.siz_rank(self.stat(Stat::Siz))
    }

    pub fn mount(&self) -> Option<&'w Mount> {
        self.content.mounts.get(self.kit.mount?).filter(|_| self.allows(Rule::Ride))
    }

    pub fn is_concentrating(&self) -> bool {
        let is_kept_up = |status: &Status| {
            status.magic.is_some_and(|magic| {
                magic.caster == self.id && self.content.spells.get(magic.spell).is_some_and(|spell| spell.is_active)
            })
        };
        self.sheet.school == super::content::School::Sorcery
            && self.world.all::<Vitals>().any(|(_, vitals)| vitals.statuses.iter().any(is_kept_up))
    }

    /// Half cells in a strike rank.
    pub fn pace(&self) -> i32 {
        let pace = i32::from(self.mount().map_or(self.sheet.pace.unwrap_or(HUMAN_PACE), |mount| mount.pace));
        match () {
            () if self.is_concentrating() => 1,
            () if self.is(State::Prone) => 2,
            () if self.is(State::Lamed) && self.mount().is_none() => pace,
            () => 2 * pace,
        }
    }

    /// Whoever has hold of it, and how.
    pub fn held_by(&self) -> Option<(Id, Holding)> {
        self.world.all::<Holding>().find(|(_, hold)| hold.victim == self.id).map(|(id, hold)| (id, *hold))
    }

    fn is_pinned(&self, part: Option<Name>) -> bool {
        self.held_by().is_some_and(|(_, hold)| hold.is_locked && hold.part == part)
    }

    pub fn can_use(&self, part: Name) -> bool {
        !self.is_useless(part) && !self.is_pinned(Some(part))
    }

    pub fn has_hand(&self, hand: usize) -> bool {
        self.body.hands.get(hand).is_some_and(|&part| self.can_use(part))
    }

    pub fn in_hand(&self, hand: usize) -> Option<&'w Weapon> {
        self.content.weapons.get(self.kit.hands[hand]?.name)
    }

    pub fn item(&self, name: Name) -> Option<&'w Item> {
        self.kit.hands.iter().flatten().chain(&self.kit.pack).find(|item| item.name == name)
    }

    /// What is left of the armor points of one that it has.
    pub fn weapon_armor(&self, weapon: &Weapon) -> i32 {
        i32::from(weapon.armor) - self.item(weapon.name).map_or(0, |item| item.dents.into())
    }

    pub fn is_broken(&self, weapon: &Weapon) -> bool {
        self.item(weapon.name).is_some_and(|item| item.dents >= weapon.armor.max(1))
    }

    /// What it holds and can use.
    pub fn held(&self) -> impl Iterator<Item = &'w Weapon> + use<'_, 'w> {
        (0..2).filter_map(|hand| {
            let (item, weapon) = (self.kit.hands[hand]?, self.in_hand(hand)?);
            let has_hands = self.has_hand(hand) && (!weapon.needs_both_hands() || self.has_hand(1));
            let is_caught = weapon.class == Class::Shield && self.is_pinned(None);
            (has_hands && !is_caught && item.dents < weapon.armor.max(1)).then_some(weapon)
        })
    }

    /// Each natural weapon that it can use, with its location.
    pub fn natural(&self) -> impl Iterator<Item = (&'w Weapon, Name)> + use<'_, 'w> {
        let is_full =
            |hand: usize| self.kit.hands[hand].is_some() || self.in_hand(0).is_some_and(Weapon::needs_both_hands);
        self.body.weapons.iter().chain(&self.sheet.natural).filter_map(move |&(name, part)| {
            let is_busy = self.body.hands.iter().position(|&hand| hand == part).is_some_and(is_full);
            let is_kick = self.body.part(part)?.is == Organ::Leg && !self.body.hands.is_empty();
            let is_footless = is_kick && (self.is(State::Prone) || self.kit.mount.is_some());
            let weapon = self.content.weapons.get(name).filter(|it| it.rule.is_none_or(|rule| self.allows(rule)))?;
            let is_armless = weapon.special == Special::Hold
                && !self.body.hands.is_empty()
                && !self.has_hand(0)
                && !self.has_hand(1);
            (!is_busy && !is_footless && !is_armless && self.can_use(part)).then_some((weapon, part))
        })
    }

    /// All that it could attack or parry with just now, once for each that it has.
    pub fn means(&self) -> SmallVec<[&'w Weapon; 8]> {
        self.held().chain(self.natural().map(|(weapon, _)| weapon)).collect()
    }

    /// One of those, or something to pick up and throw.
    pub fn wielding(&self, name: Name) -> Option<&'w Weapon> {
        let weapon = self.content.weapons.get(name)?;
        let is_ready = match weapon.class {
            Class::Improvised => {
                let is_free = |hand| self.has_hand(hand) && self.kit.hands[hand].is_none();
                weapon.rule.is_none_or(|rule| self.allows(rule))
                    && (is_free(0) || is_free(1))
                    && !self.in_hand(0).is_some_and(Weapon::needs_both_hands)
            }
            Class::Natural => self.natural().any(|(it, _)| it.name == name),
            _ => self.held().any(|it| it.name == name),
        };
        is_ready.then_some(weapon)
    }

    /// A weapon as it is used for a blow. One that is made for throwing borrows the skill of its melee counterpart.
    pub fn gripped(&self, weapon: &Weapon) -> Weapon {
        match weapon.in_melee.and_then(|name| self.content.weapons.get(name)) {
            Some(like) => Weapon { class: Class::OneHanded, skills: like.skills, base: like.base, ..*weapon },
            None => *weapon,
        }
    }

    /// What it would strike with if nothing were said.
    pub fn main_weapon(&self) -> Option<&'w Weapon> {
        let is_melee = |weapon: &&Weapon| !weapon.is_missile() && weapon.special != Special::Hold;
        let worth = |weapon: &&Weapon| self.weapon_skill(weapon, false).1.total() * weapon.damage.most();
        let held = self.held().filter(is_melee).find(|weapon| weapon.class != Class::Shield);
        held.or_else(|| self.means().into_iter().filter(is_melee).max_by_key(worth))
    }

    pub fn impales_with(&self, weapon: &Weapon) -> bool {
        self.allows(Rule::Impale)
            && (weapon.special == Special::Impale || (weapon.special == Special::Either && self.kit.thrusts))
    }

    /// The act that comes next.
    pub fn pending(&self) -> Option<&'w Act> {
        self.doings.acts.iter().find(|act| act.done.is_none())
    }
}
