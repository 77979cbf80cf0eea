//! Choosing a use for the spells that get someone somewhere.

use super::{
    super::{action::Action, content::Spell, magic::sites, scene::Piece, scores::combatant, state::Embattled},
    Decision, Outlook,
};
use crate::{
    battle::Aim,
    grid::{Cell, Grid},
    map::Walker,
};

/// A walk that is worth a Gateway: more than a turn's Move and Action together.
const LONG_WAY: i32 = 12;
/// With fewer hit points, one that a spell holds up comes down before the spell fails.
pub(super) const FIT_TO_FLY: i32 = 6;

impl Outlook<'_> {
    pub(super) fn teleport(&self, spell: &Spell) -> Option<Decision> {
        let room = |cell: &Cell| self.scene.foes(self.me).map(|foe| foe.pose.at.hexes_to(*cell)).min().min(Some(7));
        let cells = self.figure.is::<Embattled>().then(|| sites::all(self.scene, self.me.id, spell))?;
        Some(Decision::new(Action::Cast(spell.name), Aim::Cell(cells.into_iter().max_by_key(room)?), "slips away"))
    }

    /// On itself, if it has a bolt to throw from the air and no foe could answer it there.
    pub(super) fn fly(&self, spell: &Spell, nearest: &Piece) -> Option<Decision> {
        let is_grounded = |foe: &Piece| {
            combatant(self.world, foe.id).is_ok_and(|it| it.flight().is_none()) && !self.strikes_from_afar(foe)
        };
        let is_worth = self.figure.flight().is_none()
            && self.figure.hp() >= FIT_TO_FLY + 3
            && self.best_bolt() > 0
            && !self.figure.is::<Embattled>()
            && self.me.gap(nearest) <= LONG_WAY
            && self.scene.foes(self.me).all(is_grounded)
            && self.can_reach(self.me, spell);
        is_worth.then(|| Decision::new(Action::Cast(spell.name), Aim::Figure(self.me.id), "gives flight to"))
    }

    /// To just short of a far-off foe, for friends at hand who must close to fight.
    pub(super) fn gateway(&self, spell: &Spell, nearest: &Piece) -> Option<Decision> {
        let way = self.scene.map.distances_to(nearest.pose.at, Walker::Leaping);
        let would_use = |ally: &Piece| self.me.gap(ally) <= 3 && !ally.size.is_large() && !self.strikes_from_afar(ally);
        if way.from(self.me.pose.at) <= LONG_WAY
            || !self.scene.gates().is_empty()
            || !self.scene.allies(self.me).any(would_use)
        {
            return None;
        }
        let is_fit = |&cell: &Cell| way.from(cell) == 3 && sites::check(self.scene, self.me.id, spell, cell).is_ok();
        let far = Grid::Hex.within(nearest.pose.at, 3).filter(is_fit).min_by_key(|it| it.hexes_to(self.me.pose.at))?;
        let decision = Decision::new(Action::Cast(spell.name), Aim::Cell(far), "opens a way to");
        Some(Decision { whom: Some(nearest.id), ..decision })
    }

    /// With a friend, when one of the two is in melee and the other is clear of it and much the healthier.
    pub(super) fn swap(&self, spell: &Spell) -> Option<Decision> {
        let hp = self.figure.hp() - i32::from(spell.cost);
        let gain = |ally: &Piece| match (self.threats(self.me) > 0, self.threats(ally) > 0) {
            (true, false) => self.hp_of(ally) - hp,
            (false, true) if self.hp_of(ally) <= 4 => hp - self.hp_of(ally),
            _ => 0,
        };
        let fit = self.scene.allies(self.me).filter(|ally| {
            ally.is_standing() && self.me.gap(ally) <= 6 && gain(ally) >= 4 && self.can_reach(ally, spell)
        });
        let ally = fit.max_by_key(|ally| gain(ally))?;
        Some(Decision::new(Action::Cast(spell.name), Aim::Figure(ally.id), "changes places with"))
    }
}
