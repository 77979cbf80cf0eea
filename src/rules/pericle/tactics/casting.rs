//! Choosing a use for a spell.

use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        content::{Effect, Hazard, Mark, School, Spell, SpellEffect, Whom},
        magic::{casting, fields, lasting, limits, repertoire, sites},
        scene::Piece,
        scores::combatant,
        state::*,
    },
    Decision, Outlook,
    acting::Proposal,
};
use crate::battle::{Aim, Id, Stance, Table};

/// Past this, a thrown spell is too unlikely to land.
pub(super) const THROWING_RANGE: i32 = 6;
/// Delving costs more, so it is for those with this many hit points to spare.
const FIT_TO_DELVE: i32 = 8;

/// Whether a spell lets its caster fight without closing.
pub(super) fn fights_from_afar(spell: &Spell) -> bool {
    spell.is_hostile() || spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Summon(_)))
}

impl<'s> Outlook<'s> {
    pub(super) fn best_spell(&self) -> Option<Proposal> {
        let mut spells: Vec<&Spell> = repertoire::spells(&self.figure).collect();
        spells.sort_by_key(|spell| std::cmp::Reverse(spell.kn));
        let bolt_is_idle = |spell: &Spell| {
            let Some(bolt) = spell.damage(self.figure.might()) else { return false };
            self.figure.melee_weapon().is_some_and(|weapon| weapon.damage.most() >= bolt.most())
                && self.foes_in_front() > 0
        };
        let cast = |spell: &Spell| {
            (self.may(&Action::Cast(spell.name)) && !bolt_is_idle(spell)).then(|| self.cast(spell)).flatten()
        };
        spells.iter().find_map(|spell| cast(spell)).or_else(|| {
            let (decision, tied) = self.delvable(&spells).into_iter().find_map(cast)?;
            Some((Decision { because: "with a spell that it has delved for", ..decision }, tied))
        })
    }

    /// Those worth the price: help first, then a bolt, the most learned of each kind.
    fn delvable(&self, known: &[&Spell]) -> Vec<&'s Spell> {
        let deepest = known.iter().filter(|spell| spell.delves().is_some()).max_by_key(|spell| spell.delves());
        let Some(by) = deepest.filter(|_| self.figure.hp() >= FIT_TO_DELVE) else { return Vec::new() };
        let is_worth = |spell: &&Spell| {
            repertoire::is_delvable(spell, by) && (spell.school == School::Summoning || spell.damage(0).is_some())
        };
        let has_help = lasting::all(self.world).any(|(_, it, spell)| it.caster == self.me.id && spell.upkeep > 0);
        let all = self.figure.content.spells.iter().filter(is_worth);
        let mut spells: Vec<_> = all.filter(|spell| spell.cost <= 2 && (spell.upkeep == 0 || !has_help)).collect();
        spells.sort_by_key(|spell| std::cmp::Reverse((spell.school == School::Summoning, spell.kn)));
        spells
    }

    /// Whether a hostile spell would do anything to a foe.
    pub(super) fn would_tell(&self, spell: &Spell, foe: &Piece) -> bool {
        let is_idle = match spell.effects.first() {
            Some(SpellEffect::Damage(_)) => false,
            Some(SpellEffect::Trip) => foe.is_down(),
            Some(SpellEffect::WordOfDeath) => self.hp_of(foe) >= self.figure.hp() - 2,
            _ => {
                self.is_under(foe.id, spell) || self.world.has::<Terrified>(foe.id) || self.me.gap(foe) > THROWING_RANGE
            }
        };
        !is_idle && limits::aim_at(self.world, self.me.id, spell, foe.id).is_ok()
    }

    /// Whether the foes have what a ward is against.
    fn is_called_for(&self, effect: &SpellEffect) -> bool {
        let foes = || self.scene.foes(self.me).filter_map(|foe| combatant(self.world, foe.id).ok());
        let any_knows = |test: fn(&Spell) -> bool| foes().any(|foe| repertoire::spells(&foe).any(test));
        match effect {
            SpellEffect::Grant(Effect::ArcaneWard) => any_knows(|spell| spell.school == School::Arcane),
            SpellEffect::Grant(Effect::SpellWard) => any_knows(Spell::is_hostile),
            SpellEffect::Grant(Effect::Reflects) => foes().any(|foe| super::strikes_from_afar(&foe)),
            SpellEffect::Grant(Effect::TrueSight) => foes().any(|foe| foe.is::<Blurred>()),
            SpellEffect::Grant(Effect::Slippery) => self.scene.pieces.iter().any(|piece| piece.pile.is_some()),
            _ => true,
        }
    }

    fn is_under(&self, id: Id, spell: &Spell) -> bool {
        lasting::all(self.world).any(|(_, ongoing, _)| ongoing.on == id && ongoing.spell == spell.name)
    }

    pub(super) fn can_reach(&self, piece: &Piece, spell: &Spell) -> bool {
        limits::aim_at(self.world, self.me.id, spell, piece.id).is_ok()
            && self.scene.line_up(self.me, piece, casting::mode(spell)).is_ok()
    }

    pub(super) fn cast(&self, spell: &Spell) -> Option<Proposal> {
        let (action, hp) = (Action::Cast(spell.name), self.figure.hp());
        let is_kept_up =
            || lasting::all(self.world).any(|(_, it, _)| it.caster == self.me.id && it.spell == spell.name);
        if hp <= i32::from(spell.cost) + i32::from(spell.life) || (spell.upkeep > 0 && is_kept_up()) {
            return None;
        }
        let on = |piece: &Piece, what| Decision::new(action.clone(), Aim::Figure(piece.id), what);
        let nearest = self.scene.foes(self.me).min_by_key(|foe| self.me.gap(foe))?;
        let decision = match spell.effects.first()? {
            SpellEffect::Delve(_) => return None,
            SpellEffect::Swap(_) => self.swap(spell)?,
            SpellEffect::Field(Hazard::Gateway) => self.gateway(spell, nearest)?,
            SpellEffect::Guise(_) if self.me.gap(nearest) > 7 => return None,
            SpellEffect::Guise(_) => Decision::new(action, Aim::Nothing, "changes shape"),
            SpellEffect::Summon(_) | SpellEffect::Image(_) => {
                let cell = sites::all(self.scene, self.me.id, spell)
                    .into_iter()
                    .min_by_key(|it| it.hexes_to(nearest.pose.at))?;
                Decision { whom: Some(nearest.id), ..Decision::new(action, Aim::Cell(cell), "summons help against") }
            }
            SpellEffect::Teleport => self.teleport(spell)?,
            _ if spell.mark() == Mark::Hex => self.cast_on_ground(spell)?,
            _ if spell.is_hostile() => {
                let mut targets = self.targets(casting::mode(spell));
                targets.retain(|foe| self.would_tell(spell, foe));
                return self.at(action, "casts at", targets);
            }
            SpellEffect::Telekinesis => {
                on(Some(nearest).filter(|foe| self.me.gap(foe) == 1 && self.can_reach(foe, spell))?, "hurls back")
            }
            _ if matches!(spell.whom(), Whom::Corpse | Whom::DeadFriend) => {
                let is_worth = |body: &&Piece| {
                    body.stance == Stance::Out && (spell.whom() == Whom::Corpse || hp + self.hp_of(body) > 1)
                };
                on(self.scene.pieces.iter().filter(is_worth).find(|body| self.can_reach(body, spell))?, "raises")
            }
            SpellEffect::TransferWounds | SpellEffect::Grant(Effect::Regenerates(_)) => {
                let wounds = |piece: &&Piece| self.world.of::<Harm>(piece.id).map_or(0, |harm| harm.wounds);
                let hurt = self
                    .scene
                    .allies(self.me)
                    .chain([self.me])
                    .filter(|ally| wounds(ally) >= 4 && self.can_reach(ally, spell));
                on(hurt.max_by_key(wounds)?, "mends")
            }
            SpellEffect::Grant(Effect::Flight(_)) => self.fly(spell, nearest)?,
            SpellEffect::Grant(Effect::Light) => self.figure.darkness().map(|_| on(self.me, "makes a light for"))?,
            effect if !self.is_called_for(effect) => return None,
            SpellEffect::Grant(Effect::Reflects) if !self.is_under(self.me.id, spell) => {
                self.can_reach(self.me, spell).then(|| on(self.me, "protects"))?
            }
            _ => {
                let is_unwarded =
                    |id| !self.world.has::<Blurred>(id) && !self.world.has::<Lucky>(id) && !self.is_under(id, spell);
                let wards = self
                    .scene
                    .allies(self.me)
                    .chain([self.me])
                    .filter(|ally| is_unwarded(ally.id) && ally.pile.is_none());
                let pressed = wards.map(|ally| (self.threats(ally), ally));
                let in_sight = pressed.filter(|(foes, ally)| {
                    *foes > 0 && self.me.gap(ally) <= THROWING_RANGE && self.can_reach(ally, spell)
                });
                let (_, ward) = in_sight.max_by_key(|(foes, ally)| (*foes, -self.hp_of(ally)))?;
                Decision { because: "who is hardest pressed", ..on(ward, "protects") }
            }
        };
        Some((decision, SmallVec::new()))
    }

    /// Under a foe, where it would catch no friend. One hex is worth it only under a foe that cannot walk off.
    fn cast_on_ground(&self, spell: &Spell) -> Option<Decision> {
        let is_worth = |foe: &&Piece| {
            let (cell, is_lone) = (foe.pose.at, spell.area.is_none());
            let catches_friend = || {
                let area = sites::usual_area(self.scene, spell, cell);
                self.scene
                    .allies(self.me)
                    .chain([self.me])
                    .any(|ally| ally.cells.iter().any(|cell| area.contains(cell)))
            };
            let is_wanted = match spell.effects.first() {
                Some(SpellEffect::Dispel(_)) => self.world.has::<Summoned>(foe.id),
                _ => fields::over(self.world, &[cell]).next().is_none() && !self.is_under(foe.id, spell),
            };
            (!is_lone || self.world.has::<Embattled>(foe.id))
                && foe.pile.is_none()
                && sites::check(self.scene, self.me.id, spell, cell).is_ok()
                && is_wanted
                && (is_lone || !catches_friend())
        };
        let foe = self.ranked_foes().into_iter().find(is_worth)?;
        Some(Decision {
            whom: Some(foe.id),
            ..Decision::new(Action::Cast(spell.name), Aim::Cell(foe.pose.at), "lays a spell under")
        })
    }
}
