//! Choosing a use for a spell, and for the Disciplines of the Movement phase.

use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        content::{Effect, Hazard, Mark, Spell, SpellEffect, Whom},
        disciplines::minions,
        magic::{casting, fields, lasting, limits, repertoire, sites},
        scene::Piece,
        scores::combatant,
        state::*,
    },
    Decision, Outlook,
    acting::Proposal,
};
use crate::battle::{Aim, Id, Stance, Table};

impl<'s> Outlook<'s> {
    pub(super) fn best_spell(&self) -> Option<Proposal> {
        let mut spells: Vec<&Spell> = repertoire::spells(&self.figure).collect();
        spells.sort_by_key(|spell| std::cmp::Reverse(spell.kn));
        spells.into_iter().filter(|spell| self.may(&Action::Cast(spell.name))).find_map(|spell| self.cast(spell))
    }

    fn is_under(&self, id: Id, spell: &Spell) -> bool {
        lasting::all(self.world).any(|(_, ongoing, _)| ongoing.on == id && ongoing.spell == spell.name)
    }

    fn can_reach(&self, piece: &Piece, spell: &Spell) -> bool {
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
        let hp_of = |piece: &Piece| combatant(self.world, piece.id).map_or(0, |figure| figure.hp());
        let on = |piece: &Piece, what| Decision::new(action.clone(), Aim::Figure(piece.id), what);
        let nearest = self.scene.foes(self.me).min_by_key(|foe| self.me.gap(foe))?;
        let decision = match spell.effects.first()? {
            SpellEffect::Swap(_) | SpellEffect::Delve(_) | SpellEffect::Field(Hazard::Gateway) => return None,
            SpellEffect::Guise(_) if self.me.gap(nearest) > 7 => return None,
            SpellEffect::Guise(_) => Decision::new(action, Aim::Nothing, "changes shape"),
            SpellEffect::Summon(_) | SpellEffect::Image(_) => {
                let cell = sites::all(self.scene, self.me.id, spell)
                    .into_iter()
                    .min_by_key(|it| it.hexes_to(nearest.pose.at))?;
                Decision { whom: Some(nearest.id), ..Decision::new(action, Aim::Cell(cell), "summons help against") }
            }
            SpellEffect::Teleport => {
                let room = |cell: &crate::grid::Cell| {
                    self.scene.foes(self.me).map(|foe| foe.pose.at.hexes_to(*cell)).min().min(Some(7))
                };
                let cells = self.figure.is::<Embattled>().then(|| sites::all(self.scene, self.me.id, spell))?;
                Decision::new(action, Aim::Cell(cells.into_iter().max_by_key(room)?), "slips away")
            }
            _ if spell.mark() == Mark::Hex => self.cast_on_ground(spell)?,
            effect if spell.is_hostile() => {
                let mut targets = self.targets(casting::mode(spell));
                targets.retain(|foe| {
                    let is_idle = match effect {
                        SpellEffect::Damage(_) => false,
                        SpellEffect::Trip => foe.is_down(),
                        SpellEffect::WordOfDeath => hp_of(foe) >= hp - 2,
                        _ => {
                            self.is_under(foe.id, spell) || self.world.has::<Terrified>(foe.id) || self.me.gap(foe) > 6
                        }
                    };
                    !is_idle && limits::aim_at(self.world, self.me.id, spell, foe.id).is_ok()
                });
                return self.at(action, "casts at", targets);
            }
            SpellEffect::Telekinesis => {
                on(Some(nearest).filter(|foe| self.me.gap(foe) == 1 && self.can_reach(foe, spell))?, "hurls back")
            }
            _ if matches!(spell.whom(), Whom::Corpse | Whom::DeadFriend) => {
                let is_worth = |body: &&Piece| {
                    body.stance == Stance::Out && (spell.whom() == Whom::Corpse || hp + hp_of(body) > 1)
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
            SpellEffect::Grant(Effect::Flight(_)) => return None,
            SpellEffect::Grant(Effect::Light) => self.figure.darkness().map(|_| on(self.me, "makes a light for"))?,
            _ => {
                let is_unwarded =
                    |id| !self.world.has::<Blurred>(id) && !self.world.has::<Lucky>(id) && !self.is_under(id, spell);
                let wards = self
                    .scene
                    .allies(self.me)
                    .chain([self.me])
                    .filter(|ally| is_unwarded(ally.id) && ally.pile.is_none());
                let pressed = wards
                    .map(|ally| (self.scene.foes(ally).filter(|foe| self.scene.threatens(foe, ally)).count(), ally));
                let in_sight =
                    pressed.filter(|(foes, ally)| *foes > 0 && self.me.gap(ally) <= 6 && self.can_reach(ally, spell));
                let (_, ward) = in_sight.max_by_key(|(foes, ally)| (*foes, -hp_of(ally)))?;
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

    /// What is better than moving, if anything is.
    pub(super) fn instead_of_moving(&self) -> Option<Decision> {
        let figure = &self.figure;
        if figure.stats.abilities.is_empty() && figure.stats.spells.is_empty() {
            return None;
        }
        let orders = [Bond::Pact, Bond::Undeath, Bond::Friendship]
            .into_iter()
            .filter(|_| self.world.all::<Minion>().next().is_some());
        let mut idle = orders
            .filter_map(|bond| Some((bond, combatant(self.world, minions::of(self.world, self.me.id, bond)?).ok()?)));
        let decision = if let Some((bond, servant)) = idle.find(|(_, servant)| minions::is_inert(servant)) {
            let piece = self.scene.piece(servant.id).ok()?;
            let foe = self.scene.foes(self.me).min_by_key(|foe| piece.gap(foe))?;
            Decision::new(Action::Direct(bond), Aim::Figure(foe.id), "sets its servant on")
        } else if self.me.is_down() {
            Decision::new(Action::Stand, Aim::Route(Vec::new()), "springs up")
        } else if figure.is::<Berserk>() {
            (figure.hp() <= 4).then(|| Decision::new(Action::Berserk, Aim::Nothing, "calms down while it can"))?
        } else if !figure.is::<Embattled>() {
            return None;
        } else if figure.hp() >= 12 && self.may(&Action::Berserk) {
            Decision::new(Action::Berserk, Aim::Nothing, "flies into a rage")
        } else {
            self.ready(|weapon| weapon.strikes())?.0
        };
        Some(decision).filter(|decision| self.may(&decision.action))
    }
}
