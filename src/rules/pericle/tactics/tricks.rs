//! Choosing a use for the Disciplines that are deeds of their own.

use super::{
    super::{
        action::Action,
        aim::Mode,
        content::{Effect, Intent, Reach, Score},
        disciplines::{minions, shove},
        facing::Sector,
        force::Landing,
        magic::fields,
        scene::Piece,
        scores::{combatant, effects},
        state::*,
    },
    Decision, Outlook,
    acting::Proposal,
    moving::are_opposite,
};
use crate::{
    battle::{Aim, Table},
    grid::Grid,
};

/// What a hex must gain to be worth a tumble's checks.
const TUMBLE_GAIN: i32 = 15;

impl Outlook<'_> {
    /// What is better than moving, if anything is.
    pub(super) fn instead_of_moving(&self) -> Option<Decision> {
        let figure = &self.figure;
        if figure.stats.abilities.is_empty() && figure.stats.spells.is_empty() {
            return None;
        }
        let decision =
            if let Some(order) = self.direct(&[Bond::Pact, Bond::Undeath, Bond::Friendship], |it| self.may(it)) {
                order
            } else if self.me.is_down() {
                Decision::new(Action::Stand, Aim::Route(Vec::new()), "springs up")
            } else if figure.is::<Berserk>() {
                (figure.hp() <= 4).then(|| Decision::new(Action::Berserk, Aim::Nothing, "calms down while it can"))?
            } else if !figure.is::<Embattled>() {
                return None;
            } else if figure.hp() >= 12 && self.may(&Action::Berserk) {
                Decision::new(Action::Berserk, Aim::Nothing, "flies into a rage")
            } else if figure.melee_weapon().is_none()
                && let Some((draw, _)) = self.ready(|weapon| weapon.strikes())
            {
                draw
            } else {
                // With two foes on it, a tumble is the only step that it has.
                self.taunt().or_else(|| self.tumble().filter(|_| self.threats(self.me) > 1))?
            };
        Some(decision).filter(|decision| self.may(&decision.action))
    }

    /// What it can still do once its Movement is over.
    pub(super) fn after_moving(&self) -> Option<Decision> {
        self.taunt().or_else(|| self.tumble())
    }

    /// Sets an idle servant on the foe nearest to it.
    fn direct(&self, bonds: &[Bond], may: impl Fn(&Action) -> bool) -> Option<Decision> {
        self.world.all::<Minion>().next()?;
        let mut servants = bonds
            .iter()
            .filter_map(|&bond| Some((bond, combatant(self.world, minions::of(self.world, self.me.id, bond)?).ok()?)));
        let (bond, servant) =
            servants.find(|(bond, it)| it.is_conscious() && minions::is_inert(it) && may(&Action::Direct(*bond)))?;
        let piece = self.scene.piece(servant.id).ok()?;
        let foe = self.scene.foes(self.me).min_by_key(|foe| piece.gap(foe))?;
        Some(Decision::new(Action::Direct(bond), Aim::Figure(foe.id), "sets its servant on"))
    }

    /// Draws a foe's blow off a friend who can bear it less, or keeps a caster from its spells.
    fn taunt(&self) -> Option<Decision> {
        if !self.figure.has_effect(Effect::Taunt) || !self.may(&Action::Taunt) {
            return None;
        }
        let hp = self.figure.hp();
        let is_worth = |foe: &&Piece| {
            let is_new = self.world.of::<Taunted>(foe.id).is_none_or(|it| it.by != self.me.id && !it.is_goaded);
            let spares = |ally: &Piece| self.scene.threatens(foe, ally) && self.hp_of(ally) < hp;
            let casts = || combatant(self.world, foe.id).is_ok_and(|foe| !foe.stats.spells.is_empty());
            is_new && self.scene.threatens(foe, self.me) && (self.scene.allies(self.me).any(spares) || casts())
        };
        let foe = self.scene.foes(self.me).filter(is_worth).max_by_key(|foe| self.heaviest_blow(foe))?;
        Some(Decision::new(Action::Taunt, Aim::Figure(foe.id), "taunts"))
    }

    /// Round a foe that a friend holds, or out from under a second foe, if it is nimble enough for the checks.
    fn tumble(&self) -> Option<Decision> {
        if !self.figure.has_effect(Effect::Tumble)
            || self.figure.score(Score::Athletics).total() <= self.threats(self.me) as i32
        {
            return None;
        }
        let merit = |there: &Piece| {
            let flank = |foe: &Piece| {
                let partners = self.scene.allies(there).filter(|ally| ally.is_standing() && ally.gap(foe) == 1);
                let is_behind = foe.sector(there.pose.at) != Sector::Front;
                partners.map(|ally| if are_opposite(there, foe, ally) { 30 } else { 10 * i32::from(is_behind) }).max()
            };
            let beside = || self.scene.foes(there).filter(|foe| foe.is_standing() && there.gap(foe) == 1);
            let best = beside().map(|foe| (flank(foe).unwrap_or(0), Some(foe.id))).max();
            best.map_or((-100, None), |(worth, whom)| (worth - 20 * beside().count() as i32, whom))
        };
        let (score, decision) = self.best(Action::Tumble, "tumbles round", 1, |_, there, _| merit(there))?;
        (score >= merit(self.me).0 + TUMBLE_GAIN).then_some(decision)
    }

    /// Into a pit, a drop or a spell, or against something that it must fall over.
    pub(super) fn shove(&self) -> Option<Proposal> {
        self.figure.has_effect(Effect::Shove).then_some(())?;
        let mut targets = self.targets(Mode::Melee(Reach::Adjacent));
        targets.retain(|foe| {
            let Some(back) = Grid::Hex.direction(self.me.pose.at, foe.pose.at) else { return false };
            let behind = Grid::Hex.step(foe.pose.at, back);
            let is_perilous = self.scene.landing(foe, behind) != Landing::Ground
                || fields::hazards(self.world, foe.id, &[behind]).next().is_some();
            let is_movable = combatant(self.world, foe.id).is_ok_and(|foe| foe.might() <= self.figure.might());
            foe.is_standing() && !foe.size.is_large() && is_perilous && is_movable
        });
        self.at(Action::Shove, "shoves", targets)
    }

    /// A weapon heavier than its own, while a friend is there to do the hurting.
    pub(super) fn hook(&self) -> Option<Proposal> {
        let (own, _) = shove::hooker(&self.figure)?;
        let mut targets = self.targets(Mode::Melee(own.reach));
        targets.retain(|foe| {
            let Ok(figure) = combatant(self.world, foe.id) else { return false };
            let held = figure.melee_weapon().filter(|weapon| weapon.hand == Some(0));
            held.is_some_and(|weapon| weapon.damage.most() > own.damage.most())
                && self.scene.allies(self.me).any(|ally| self.scene.threatens(ally, foe))
        });
        self.at(Action::Hook, "hooks the weapon of", targets)
    }

    /// Whether it must stay still, to give its whole turn to its animal.
    pub(super) fn is_handling(&self) -> bool {
        self.tactics.free.actions.iter().any(|order| order.then == Intent::Befriend)
            && self.figure.doings().moved.is_none()
            && self.direct(&[Bond::Friendship], |_| self.figure.has_effect(Effect::Command)).is_some()
    }

    /// Wins over the healthiest animal in range, or sets the one that it has on a foe.
    pub(super) fn befriend(&self) -> Option<Proposal> {
        let range = effects!(self.figure, Effect::Befriend(hexes) => i32::from(hexes)).max()?;
        let is_wild = |foe: &&Piece| {
            let is_loose = combatant(self.world, foe.id).is_ok_and(|it| {
                minions::is_animal(&it) && !it.is::<Summoned>() && !it.is::<Controlled>() && !it.is::<Minion>()
            });
            is_loose && !foe.size.is_large() && self.me.gap(foe) <= range
        };
        let decision = self.direct(&[Bond::Friendship], |it| self.may(it)).or_else(|| {
            let animal = self.scene.foes(self.me).filter(is_wild).max_by_key(|foe| self.hp_of(foe))?;
            Some(Decision::new(Action::Befriend, Aim::Figure(animal.id), "tries to befriend"))
        })?;
        Some((decision, Default::default()))
    }
}
