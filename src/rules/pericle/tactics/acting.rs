//! Choosing an Action: scenario conditions, then the plan, then common sense.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::{
        action::{self, Action},
        aim::Mode,
        attack::{self, Manner},
        content::{Condition, Effect, Intent, Item, Order, Reach, Weapon},
        disciplines::minions,
        items,
        magic::flux,
        order, permit,
        scene::Scene,
        scores::{Combatant, UNARMED, combatant, combatants},
        state::{Defending, Embattled, Grappled, Task, Unconscious},
    },
    Decision, Outlook, declaring, tactics_of,
    targets::Targets,
};
use crate::{
    battle::{Aim, Die, Event, Flow, Halt, Id, Narrator, Proposing, Roller, Rolls, Side, Table},
    files::{Name, Named},
};

/// A decision, and the targets that a die must still choose between.
pub(super) type Proposal = (Decision, SmallVec<[Id; 4]>);

fn orders_of<'w>(figure: &Combatant<'w>) -> impl Iterator<Item = &'w Order> + use<'w> {
    let is_embattled = figure.is::<Embattled>();
    tactics_of(figure).into_iter().flat_map(move |tactics| {
        tactics.conditions.iter().chain(&if is_embattled { &tactics.embattled } else { &tactics.free }.actions)
    })
}

fn rolls_under(world: &mut World, id: Id, most: Option<u8>) -> Flow<bool> {
    let Some(most) = most else { return Ok(true) };
    let purpose = |world: &World| format!("{}'s tactics\nNeeds {most} or less", world.name(id));
    let rolled = world.roll(Roller::Tactics(id), Die::Number(6), &purpose)? + 1;
    world.detail(|world| format!("{}'s tactics call for {most} or less on a d6: rolled {rolled}", world.name(id)));
    Ok(rolled <= most.into())
}

pub fn declare_defenders(world: &mut World, side: Side) -> Flow {
    let might_defend = |figure: &Combatant| orders_of(figure).any(|order| order.then == Intent::Defend);
    let able = combatants(world).filter(|figure| {
        might_defend(figure) && figure.side() == side && order::can_defend(figure) && !figure.is::<Defending>()
    });
    for id in able.map(|figure| figure.id).collect::<Vec<_>>() {
        let scene = Scene::of(world);
        let outlook = Outlook::of(&scene, id)?;
        let chance = orders_of(&outlook.figure)
            .find(|order| order.then == Intent::Defend && outlook.applies(order))
            .map(|order| order.d6);
        if let Some(most) = chance
            && rolls_under(world, id, most)?
        {
            world.emit(|_| Event::Why {
                figure: id,
                text: "Its tactics call for Defending when it is hard pressed.".into(),
            });
            order::defend(world, id);
        }
    }
    Ok(())
}

/// True if it can do nothing at all, so that its turn must be passed.
pub fn play(world: &mut World, id: Id) -> Flow<bool> {
    let has_options = declaring::has_options(&combatant(world, id)?);
    if has_options {
        declaring::take_stance(world, id)?;
        // That may have moved its slot.
        if action::task(world) != Some(Task::Act) {
            return Ok(false);
        }
    }
    let mut tried = 0;
    loop {
        let scene = Scene::of(world);
        let outlook = Outlook::of(&scene, id)?;
        // One that has been taunted or set on a foe has no other plans.
        tried = if minions::quarry(&outlook.figure).is_some() { usize::MAX } else { tried };
        let mut untried =
            orders_of(&outlook.figure).enumerate().skip(tried).filter(|(_, order)| outlook.applies(order));
        let ordered = untried.find_map(|(index, order)| Some((index, order.d6, outlook.propose(order.then)?)));
        drop(untried);
        let (chance, (mut decision, tied)) = match ordered {
            Some((index, chance, proposal)) => {
                tried = index + 1;
                (chance, proposal)
            }
            None => (None, outlook.common_sense()),
        };
        if !rolls_under(world, id, chance)? {
            continue;
        }
        if tied.len() > 1 {
            let purpose = |world: &World| format!("{} picks among {} targets", world.name(id), tied.len());
            let whom = tied[world.roll(Roller::Tactics(id), Die::Number(tied.len().min(100) as u8), &purpose)?];
            (decision.aim, decision.whom) = (Aim::Figure(whom), Some(whom));
        }
        if has_options {
            declaring::prepare(world, id, &decision)?;
        }
        for decision in [decision, Decision::new(Action::Wait, Aim::Nothing, "finds nothing to do")] {
            match decision.carry_out(world, id) {
                Err(Halt::Refused(_)) => {}
                flow => return flow.map(|()| false),
            }
        }
        return Ok(true);
    }
}

impl<'s> Outlook<'s> {
    fn applies(&self, order: &Order) -> bool {
        order.when.iter().all(|&condition| match condition {
            Condition::Embattled => self.figure.is::<Embattled>(),
            Condition::Grappled => self.figure.is::<Grappled>(),
            Condition::Unarmed => self.figure.melee_weapon().is_none(),
            Condition::Unloaded => self.figure.kit.held.iter().any(|item| item.unloaded),
            Condition::InHazard => flux::under(self.world, self.me.id).is_some(),
            Condition::TargetDefending => self.usual_target().is_some_and(|id| self.world.has::<Defending>(id)),
            Condition::HpAtMost(hp) => self.figure.hp() <= hp.into(),
            Condition::HpAtLeast(hp) => self.figure.hp() >= hp.into(),
            Condition::FoesInFront(count) => self.foes_in_front() >= count.into(),
            Condition::FoeWithin(hexes) => self.nearest_foe() <= hexes.into(),
            Condition::NoFoeWithin(hexes) => self.nearest_foe() > hexes.into(),
            Condition::Threats(count) => self.threats(self.me) >= count.into(),
            Condition::Knows(ability) => self.figure.stats.abilities.contains(&ability),
        })
    }

    fn usual_target(&self) -> Option<Id> {
        self.narrow(self.attack(Manner::Strike)?.1).0.first().copied()
    }

    pub(super) fn at(&self, action: Action, what: &'static str, targets: Targets<'s>) -> Option<Proposal> {
        let (tied, because) = self.narrow(targets);
        Some((Decision { because, ..Decision::new(action, Aim::Figure(*tied.first()?), what) }, tied))
    }

    fn plain(action: Action, what: &'static str) -> Proposal {
        (Decision::new(action, Aim::Nothing, what), SmallVec::new())
    }

    fn propose(&self, intent: Intent) -> Option<Proposal> {
        let alone = |decision| (decision, SmallVec::new());
        let proposal = match intent {
            Intent::Strike => {
                self.attack(Manner::Strike).and_then(|(action, targets)| self.at(action, "strikes", targets))
            }
            Intent::Shoot => match self.attack(Manner::Shoot) {
                Some((action, targets)) => self.at(action, "shoots at", targets),
                None => Some(Self::plain(Action::Reload, "loads")),
            },
            Intent::Throw => {
                self.attack(Manner::Throw).and_then(|(action, targets)| self.at(action, "throws at", targets))
            }
            Intent::Special(name) => {
                let weapon = attack::weapon_named(&self.figure, name).ok()?;
                self.at(Action::Strike(name), "uses its special attack on", self.targets(Mode::Melee(weapon.reach)))
            }
            Intent::SwitchTarget => {
                let (usual, (action, mut targets)) = (self.usual_target(), self.attack(Manner::Strike)?);
                targets.retain(|foe| Some(foe.id) != usual);
                self.at(action, "changes its mind and strikes", targets)
            }
            Intent::Grapple => self.at(Action::Grapple, "grapples", self.targets(Mode::Melee(Reach::Adjacent))),
            Intent::Shove => self.shove(),
            Intent::Hook => self.hook(),
            Intent::Befriend => self.befriend(),
            Intent::Cast(name) => {
                self.cast(self.figure.content.spells.get(name).filter(|_| self.may(&Action::Cast(name)))?)
            }
            Intent::Magic => self.best_spell(),
            Intent::Heal => self.wake().or_else(|| self.heal()),
            Intent::ReadyMelee => {
                self.ready(|weapon| weapon.strikes() && (!self.figure.is::<Grappled>() || weapon.suits_a_pile()))
            }
            Intent::ReadyMissile => self.ready(|weapon| self.figure.can_shoot(weapon)),
            Intent::Escape => self.step_away(Action::Escape, "tries to break free").map(alone),
            Intent::Withdraw => self.step_away(Action::Withdraw, "backs away").map(alone),
            Intent::Advance => self.choose_move().filter(|decision| self.goes_somewhere(decision)).map(alone),
            Intent::Defend => None,
        };
        proposal.filter(|(decision, _)| self.may(&decision.action))
    }

    /// What anyone would do when its tactics are silent.
    fn common_sense(&self) -> Proposal {
        let alone = |decision| (decision, SmallVec::new());
        let door = || {
            let is_hunting = self.scene.foes(self.me).next().is_some() || self.world.has_lead(self.me.side);
            (is_hunting || !self.goal().cells().is_empty()).then_some(())?;
            let is_shut = |door| {
                self.scene.map.wall(door).is_some_and(|wall| wall.kind == crate::map::WallKind::Door)
                    && !self.scene.open_doors.contains(&door)
            };
            let (beyond, _) = items::doors_beside(self.world, self.me.id)
                .into_iter()
                .find(|&(_, door)| is_shut(door) && self.may(&Action::Door))?;
            Some(alone(Decision::new(Action::Door, Aim::Cell(beyond), "opens the door in its way")))
        };
        if let Some(answer) = self.answer_taunt() {
            return alone(answer);
        } else if self.figure.doings().is_early {
            return Self::plain(Action::Delay, "has no shot, and waits for its usual slot");
        }
        self.step_away(Action::Stand, "gets up")
            .or_else(|| self.step_away(Action::Climb, "climbs out"))
            .map(alone)
            .or_else(|| {
                self.propose(Intent::ReadyMelee).filter(|_| {
                    self.figure.is::<Grappled>() || self.figure.weapons().all(|weapon| weapon.name == *UNARMED)
                })
            })
            .or_else(|| self.propose(Intent::Strike))
            .or_else(|| minions::quarry(&self.figure).and_then(|_| self.propose(Intent::Shoot)))
            .or_else(|| self.propose(Intent::Escape))
            .or_else(door)
            .or_else(|| self.propose(Intent::Advance))
            .or_else(|| self.press_on().map(alone))
            .unwrap_or_else(|| Self::plain(Action::Wait, "has nothing to do"))
    }

    /// It must attack if it can, even with a fist or into a pile.
    fn answer_taunt(&self) -> Option<Decision> {
        let foe = self.scene.piece(minions::taunter(&self.figure)?).ok()?;
        let ways = self.figure.weapons().flat_map(|it| [(it, Action::Strike(it.name)), (it, Action::Shoot(it.name))]);
        let open = ways.filter(|(weapon, action)| {
            let reaches = |(_, manner): (Name, Manner)| self.scene.line_up(self.me, foe, manner.mode(weapon)).is_ok();
            self.may(action) && action.attack().is_some_and(reaches)
        });
        let (_, action) = open.min_by_key(|(weapon, _)| -weapon.damage.most())?;
        Some(Decision::new(action, Aim::Figure(foe.id), "rises to the taunt of"))
    }

    /// Draws or picks up a weapon of the wanted kind, unless it holds one.
    pub(super) fn ready(&self, is_wanted: impl Fn(&Weapon) -> bool) -> Option<Proposal> {
        let wanted = |name: Name| {
            self.figure
                .content
                .weapon(name)
                .filter(|weapon| is_wanted(weapon))
                .map(|weapon| (weapon.damage.most(), name))
        };
        if self.figure.weapons().any(|weapon| weapon.name != *UNARMED && is_wanted(&weapon)) {
            return None;
        }
        let lying = items::within_reach(self.world, self.me.id).into_iter().filter_map(|(_, item)| wanted(item.name));
        let lying = lying.map(|(most, name)| (most, Action::PickUp(name)));
        let packed = self.figure.kit.pack.iter().filter_map(|item| wanted(item.name));
        let packed = packed.map(|(most, name)| (most, Action::Ready(items::hands_with(&self.figure, name))));
        let (_, action) = lying.chain(packed).filter(|(_, action)| self.may(action)).max_by_key(|(most, _)| *most)?;
        Some(Self::plain(action, "takes up a weapon that it can use"))
    }

    pub(super) fn has_potion(&self) -> bool {
        let within_reach = self.figure.packed().filter(|_| self.figure.kit.held.len() < 2);
        permit::can_use_gear(&self.figure) && self.figure.held().chain(within_reach).any(|item| is_cure(&item))
    }

    fn wake(&self) -> Option<Proposal> {
        let is_asleep = |id| combatant(self.world, id).is_ok_and(|ally| ally.has_charm(Effect::Asleep));
        let mut beside = self.scene.allies(self.me).filter(|ally| ally.is_down() && self.me.gap(ally) <= 1);
        let sleeper = beside.find(|ally| is_asleep(ally.id))?;
        Some((Decision::new(Action::Wake, Aim::Figure(sleeper.id), "wakes"), SmallVec::new()))
    }

    fn heal(&self) -> Option<Proposal> {
        let fallen = self
            .scene
            .pieces
            .iter()
            .find(|ally| ally.side == self.me.side && self.me.gap(ally) <= 1 && self.can_revive(ally.id));
        let wounds = self.figure.get::<super::super::state::Harm>().map_or(0, |harm| harm.wounds);
        let is_hurt = wounds >= 4 && self.figure.hp() * 5 <= self.figure.full_hp().total() * 2;
        let patient =
            fallen.filter(|_| !self.figure.is::<Embattled>()).map(|ally| ally.id).or(is_hurt.then_some(self.me.id))?;
        match self.figure.held().find(is_cure) {
            Some(potion) => {
                Some((Decision::new(Action::Use(potion.name()), Aim::Figure(patient), "heals"), SmallVec::new()))
            }
            None => {
                let potion = self.figure.packed().find(is_cure).filter(|_| self.figure.kit.held.len() < 2)?;
                Some(Self::plain(Action::Ready(items::hands_with(&self.figure, potion.name())), "fetches a potion"))
            }
        }
    }

    pub(super) fn can_revive(&self, id: Id) -> bool {
        combatant(self.world, id).is_ok_and(|ally| ally.is::<Unconscious>() && ally.hp() > -4)
    }
}

fn is_cure(item: &&Item) -> bool {
    matches!(item, Item::Potion(potion) if potion.heals.most() > 0)
}
