//! Whom a figure can attack, and whom it prefers to.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::facing::Sector,
    super::{
        action::Action,
        aim::{self, Mode},
        attack::{self, Manner},
        content::{Priority, Reach},
        magic::{casting, repertoire},
        scene::{Piece, Scene},
        scores::{Combatant, combatant},
        state::{Blurred, Defending, Grudges, Poisoned},
    },
    Outlook,
};
use crate::battle::{Goal, Id, Table};

pub(super) type Targets<'s> = SmallVec<[&'s Piece; 8]>;

impl Priority {
    fn because(self) -> &'static str {
        match self {
            Self::Nearest => "who is nearest",
            Self::FewestHp => "who has the fewest HP",
            Self::MostHp => "who has the most HP",
            Self::LeastArmor => "who has the least armor",
            Self::Exposed => "who is prone or facing away",
            Self::Caster => "who casts spells",
            Self::HurtMeMost => "who has hurt it most",
            Self::HardestHitter => "who hits hardest",
            Self::LeastMight => "who has the least Might",
            Self::Unpoisoned => "who is not yet poisoned",
            Self::Straggler => "who is farthest from help",
            Self::Easiest => "who is easiest to fell",
        }
    }
}

impl<'s> Outlook<'s> {
    /// Lower is preferred.
    fn measure(&self, priority: Priority, foe: &Piece, figure: &Combatant) -> i32 {
        match priority {
            Priority::Nearest => self.me.gap(foe),
            Priority::FewestHp => figure.hp(),
            Priority::MostHp => -figure.hp(),
            Priority::LeastArmor => {
                figure.protection().total() + figure.shield().map_or(0, |shield| shield.armor.into())
            }
            Priority::Exposed => (!foe.is_down() && foe.sector(self.me.pose.at) == Sector::Front).into(),
            Priority::Caster => figure.stats.spells.is_empty().into(),
            Priority::HurtMeMost => -i32::from(
                self.figure.get::<Grudges>().and_then(|grudges| grudges.damage.get(&foe.id)).copied().unwrap_or(0),
            ),
            Priority::HardestHitter => -self.heaviest_blow(foe),
            Priority::LeastMight => figure.might(),
            Priority::Unpoisoned => figure.is::<Poisoned>().into(),
            Priority::Straggler => -self.scene.allies(foe).map(|ally| foe.gap(ally)).min().unwrap_or(0),
            Priority::Easiest => self.blows_to_fell(foe, figure),
        }
    }

    /// In hundredths, from where it stands.
    fn blows_to_fell(&self, foe: &Piece, figure: &Combatant) -> i32 {
        let is_exposed = foe.is_down() || foe.sector(self.me.pose.at) != Sector::Front;
        let shield = figure.shield().filter(|_| !is_exposed).map_or(0, |shield| shield.armor.into());
        // Dice come to about five eighths of their most.
        let blow = *self.blow.get_or_init(|| self.heaviest_blow(self.me).max(self.best_bolt()));
        let eighths = (5 * blow - 8 * (figure.protection().total() + shield)).max(4);
        let hits = if is_exposed && self.me.gap(foe) <= 2 { 9 } else { 7 };
        let guard = 1 + i32::from(figure.is::<Defending>() || figure.is::<Blurred>());
        8000 * figure.hp() * guard / (eighths * hits)
    }

    pub(super) fn goal(&self) -> &'s Goal {
        self.world.stage().sides.get(self.me.side.index()).map_or(&Goal::Rout, |side| &side.goal)
    }

    fn foes(&self) -> impl Iterator<Item = &'s Piece> {
        self.scene.foes(self.me).filter(|foe| self.quarry.is_none_or(|id| id == foe.id))
    }

    /// Its foes, the most preferred first.
    pub(super) fn ranked_foes(&self) -> Targets<'s> {
        let mut foes: Targets = self.foes().collect();
        let goal = self.goal();
        let measures = |foe: &Piece| {
            let figure = combatant(self.world, foe.id).ok()?;
            let all = self.tactics.targets.iter().map(|&priority| self.measure(priority, foe, &figure));
            Some(all.collect::<SmallVec<[i32; 4]>>())
        };
        foes.sort_by_cached_key(|foe| (*goal != Goal::Defeat(foe.id), measures(foe)));
        foes
    }

    /// Narrows targets by each priority in turn. Gives those left, and what decided it.
    pub(super) fn narrow(&self, mut targets: Targets<'s>) -> (SmallVec<[Id; 4]>, &'static str) {
        let mut because = "the only one that it can";
        if targets.len() > 1 && targets.iter().any(|foe| *self.goal() == Goal::Defeat(foe.id)) {
            targets.retain(|foe| *self.goal() == Goal::Defeat(foe.id));
            because = "whom its side is here for";
        }
        for &priority in &self.tactics.targets {
            if targets.len() > 1 {
                let measure = |foe: &&Piece| {
                    combatant(self.world, foe.id).map_or(i32::MAX, |it| self.measure(priority, foe, &it))
                };
                let measures: SmallVec<[i32; 8]> = targets.iter().map(measure).collect();
                let best = targets.iter().zip(&measures).filter(|(_, it)| Some(*it) == measures.iter().min());
                targets = best.map(|(foe, _)| *foe).collect();
                because = priority.because();
            }
        }
        (
            targets.iter().map(|foe| foe.id).collect(),
            if targets.len() > 1 { "picked by a die from equals" } else { because },
        )
    }

    /// The foes that it could attack in this way. It leaves out those whose friends it might hit,
    /// unless there are no others and it has nothing better to do than shoot past them.
    pub(super) fn targets(&self, mode: Mode) -> Targets<'s> {
        let lines = self.foes().filter_map(|foe| Some((foe, self.scene.line_up(self.me, foe, mode).ok()?)));
        let hazard = |line: &aim::Line| match line.into_pile {
            Some(_) => 3,
            None if !mode.is_melee() && line.sight.figures.iter().any(|&id| self.world.side(id) == self.me.side) => 2,
            None => line.sight.cover as i32,
        };
        let rated: SmallVec<[(&Piece, i32); 8]> = lines.map(|(foe, line)| (foe, hazard(&line))).collect();
        let least = rated.iter().map(|(_, hazard)| *hazard).min().filter(|&least| mode.is_melee() || least < 3);
        rated.into_iter().filter(|(_, hazard)| Some(*hazard) == least).map(|(foe, _)| foe).collect()
    }

    /// The hardest-hitting attack of a kind that it may make and that has a target.
    pub(super) fn attack(&self, manner: Manner) -> Option<(Action, Targets<'s>)> {
        let mut weapons: SmallVec<[_; 4]> = self
            .figure
            .weapons()
            .filter(|weapon| !weapon.sweeps && attack::permit(&self.figure, weapon, manner).is_ok())
            .collect();
        weapons.sort_by_key(|weapon| -weapon.damage.most());
        weapons.iter().find_map(|weapon| {
            let action = match manner {
                Manner::Strike => Action::Strike(weapon.name),
                Manner::Throw => Action::Throw(weapon.name),
                Manner::Shoot => Action::Shoot(weapon.name),
            };
            Some((action, self.targets(manner.mode(weapon)))).filter(|(_, targets)| !targets.is_empty())
        })
    }

    pub(super) fn foes_in_front(&self) -> usize {
        self.scene
            .foes(self.me)
            .filter(|foe| self.scene.line_up(self.me, foe, Mode::Melee(Reach::Adjacent)).is_ok())
            .count()
    }
}

/// Whether a figure has any attack to make, by weapon or by spell.
pub fn has_a_target(world: &World, id: Id) -> bool {
    let scene = Scene::of(world);
    Outlook::of(&scene, id).is_ok_and(|outlook| {
        let spells = outlook.figure.stats.spells.iter().filter_map(|&name| outlook.figure.content.spells.get(name));
        let mut bolts =
            spells.filter(|spell| spell.damage(0).is_some() && repertoire::permit(&outlook.figure, spell.name).is_ok());
        [Manner::Strike, Manner::Shoot].into_iter().any(|manner| outlook.attack(manner).is_some())
            || bolts.any(|spell| !outlook.targets(casting::mode(spell)).is_empty())
    })
}
