//! What the computer thinks some effects are worth, in tenths of a point of damage to a foe.

use std::cell::RefCell;

use smallvec::SmallVec;

use crate::{
    battle::{Id, Table},
    rules::terhia::{
        aim,
        attack::Assault,
        board::Block,
        content::{
            Allowance, Condition, Defense, Effect, Entry, Habit, Knack, Lasting, Moment, Roll, Stat, Test, Trait,
        },
        doing::{Doing, Ids, Span},
        doses,
        effects::by_key,
        fighter::{Fighter, fighter},
        harm,
        judge::Eyes,
        scores::Edge,
        state::{Downed, Nature, Sustaining, Zone},
        statuses, summons,
    },
};

const DEEPEST: u8 = 10;

/// What is known of a figure, looked up once.
#[derive(Clone, Copy)]
pub struct Known {
    pub id: Id,
    pub block: Block,
    pub is_foe: bool,
    pub is_up: bool,
    pub is_mob: bool,
    pub is_mighty: bool,
    pub is_caster: bool,
    pub vigor: i32,
    pub full: i32,
    defenses: [i32; 2],
    is_hidden: bool,
}

pub struct Scales<'a> {
    pub user: &'a Fighter<'a>,
    /// A point of a Novice's damage, at this rank.
    pub unit: i32,
    attack: i32,
    known: RefCell<SmallVec<[Known; 12]>>,
}

impl<'a> Scales<'a> {
    pub fn new(user: &'a Fighter<'a>) -> Self {
        Self {
            user,
            unit: 10 * user.profile.rank.number(),
            attack: user.total(Stat::Attack),
            known: RefCell::default(),
        }
    }

    pub fn know(&self, id: Id) -> Option<Known> {
        if let Some(known) = self.known.borrow().iter().find(|known| known.id == id) {
            return Some(*known);
        }
        let it = fighter(self.user.world, id).ok().filter(|it| !it.is_dead())?;
        let (is_foe, full) = (it.side != self.user.side, it.full_vigor());
        let known = Known {
            id,
            block: it.block,
            is_foe,
            is_up: it.is_up(),
            is_mob: it.is_mob(),
            is_mighty: it.is_mighty(),
            is_caster: it.profile.art.is_some() && !it.profile.is_martial(),
            vigor: if it.is_up() { full - it.vitals.wounds } else { 0 },
            full,
            defenses: [Defense::Guard, Defense::Ward]
                .map(|defense| if is_foe { it.plain_defense(defense).total() } else { 10 + self.attack }),
            is_hidden: it.status(Condition::Hidden).is_some_and(|hidden| hidden.at != it.block.at),
        };
        self.known.borrow_mut().push(known);
        Some(known)
    }

    /// How much its habit draws it to a foe, in percent.
    pub fn appeal(&self, it: Known) -> i32 {
        let is_intended = self.user.memory().intent == Some(it.id);
        100 + 100 * i32::from(is_intended)
            + match self.user.profile.habit {
                Habit::Nearest => 60 - 15 * it.block.span(self.user.block).min(8),
                Habit::Weakest => 80 - 80 * it.vigor / it.full.max(1),
                Habit::Casters => 60 * i32::from(it.is_caster),
                Habit::Shrewd | Habit::Skirmish => 20 - 20 * it.vigor / it.full.max(1),
            }
    }

    fn damage(&self, it: Known, tenths: i32) -> i32 {
        let kill = if tenths >= 10 * it.vigor { 3 * self.unit } else { 0 };
        match (it.is_foe, it.is_up) {
            (true, true) => (tenths.min(10 * it.vigor) + kill) * self.appeal(it) / 100,
            (true, false) => 0,
            (false, true) => -2 * (tenths + kill),
            (false, false) => -10 * self.unit,
        }
    }

    /// For a boon, a hex or a zone: good on one side and bad on the other.
    fn favour(&self, it: Known, worth: i8, is_boon: bool) -> i32 {
        i32::from(worth) * self.unit * i32::from(it.is_up) * if is_boon == it.is_foe { -1 } else { 1 }
    }

    fn entry(&self, doing: &Doing) -> Option<&'a Entry> {
        self.user.content.entries.get(doing.origin.entry)
    }

    fn own_worth(&self, doing: &Doing) -> i8 {
        self.entry(doing).map_or(0, |entry| entry.worth)
    }

    fn assault(&self, doing: &mut Doing, targets: &[Id], assault: Assault, depth: u8) -> i32 {
        let (world, before) = (self.user.world, doing.act);
        assault.describe(self.user, doing);
        let own = doing.with.iter().flat_map(|traits| traits.iter());
        let has = |wanted: Trait| own.clone().any(|it| *it == wanted).then_some("");
        let more = own
            .clone()
            .map(|it| if let Trait::Add(Stat::Attack, more) = it { i32::from(*more) } else { 0 })
            .sum::<i32>();
        let (edge, is_certain) = (
            Edge {
                advantage: has(Trait::Advantage(Roll::Attacks)),
                disadvantage: has(Trait::Disadvantage(Roll::Attacks)),
            },
            has(Trait::Knack(Knack::Certain)),
        );
        let extra = 5 * i32::from(doing.extra_dice) * (i32::from(self.user.profile.rank.die()) + 1);
        let mean = if assault.damage.is_nothing() || has(Trait::Knack(Knack::Harmless)).is_some() {
            0
        } else {
            doing.mean(world, assault.damage, None) + extra
        };
        let (span, mut total) = (doing.act.span, 0);
        for it in targets.iter().filter_map(|&id| self.know(id)) {
            let is_cramped = span == Span::Ranged
                && it.block.gap(self.user.block) <= 1
                && !(assault.is_weapon && self.user.profile.weapon.is_focus);
            let edge = Edge { disadvantage: edge.disadvantage.or(is_cramped.then_some("")), ..edge };
            let chance = match () {
                () if is_certain.is_some() => 100,
                () if it.is_hidden && span != Span::Area => 5,
                () => edge.chance((21 - it.defenses[assault.defense as usize] + self.attack + more).clamp(1, 19)),
            };
            let halves = match fighter(world, it.id).ok().filter(|_| mean > 0 && doing.act.kind != Default::default()) {
                Some(target) => harm::susceptibility(&target, doing, doing.act.kind),
                None => 2,
            };
            let mean = mean * halves / 2 * if it.is_mob && span == Span::Area { 2 } else { 1 };
            let riders = if mean >= 10 * it.vigor && it.is_foe {
                0
            } else {
                self.weigh(doing, &[it.id], assault.on_hit, depth + 1)
            };
            let graze = if span == Span::Area && !it.is_mighty && mean > 0 { self.damage(it, mean / 2) } else { 0 };
            total +=
                (chance * (if mean > 0 { self.damage(it, mean) } else { 0 } + riders) + (100 - chance) * graze) / 100;
        }
        doing.act = before;
        total
    }

    fn condition(&self, doing: &Doing, it: Known, condition: Condition, stacks: i32) -> i32 {
        let Ok(target) = fighter(self.user.world, it.id) else { return 0 };
        let room = match condition.is_numbered() {
            true => stacks.min(statuses::stack_cap(&target) - target.stacks(condition)),
            false => i32::from(target.status(condition).is_none()),
        };
        if room <= 0 || statuses::is_proof_against(&target, doing, &Nature::Named(condition)) {
            return 0;
        }
        let worth = self.favour(it, self.user.content.condition(condition).worth, condition.is_boon());
        if condition.is_numbered() { room * worth / self.user.profile.rank.number() } else { worth }
    }

    fn healing(&self, it: Known, tenths: i32) -> i32 {
        let is_hurt = 2 * it.vigor <= it.full;
        let worth = tenths.min(10 * (it.full - it.vigor)) * if is_hurt { 3 } else { 1 } / 2
            + if it.is_up { 0 } else { 14 * self.unit };
        if it.is_foe { -worth } else { worth }
    }

    fn zone(&self, doing: &Doing, whom: &[Test], inside: &[Id], traits: &[Trait]) -> i32 {
        let world = self.user.world;
        let is_there = |(_, zone): (Id, &Zone)| {
            (zone.origin.by, zone.origin.name) == (self.user.id, doing.origin.name)
                && (zone.art.is_none() || zone.cells.contains(&doing.at))
        };
        if world.all::<Zone>().any(is_there) {
            return 0;
        }
        let (eyes, is_trap) = (Eyes::doing(world, doing), traits.contains(&Trait::Knack(Knack::Concealed)));
        let worked = inside.iter().filter(|&&id| eyes.pass(whom, Some(id))).filter_map(|&id| self.know(id));
        let worth = |it: Known| self.favour(it, self.own_worth(doing), !whom.is_empty() && !it.is_foe);
        worked.map(worth).sum::<i32>() * i32::from(!is_trap)
    }

    /// The worth of changing the moment that is under way.
    fn alteration(&self, doing: &Doing, effect: &Effect, first: Option<Id>) -> i32 {
        let Some((event, subject)) = doing.event.and_then(|event| Some((event, self.know(event.subject)?))) else {
            return 0;
        };
        let is_in_danger = !subject.is_foe && 2 * subject.vigor <= subject.full;
        let blow = self.unit * if is_in_danger { 8 } else { 4 };
        match *effect {
            Effect::Floor => 20 * self.unit,
            Effect::Cancel if event.moment == Moment::Landing || event.moment == Moment::Begins => 2 * blow,
            Effect::Cancel | Effect::Stop => blow,
            Effect::Hinder | Effect::Absorb => blow / 2,
            Effect::Shield(amount) => blow * doing.mean(self.user.world, amount, None) / 120,
            Effect::Reduce(amount) => {
                doing.mean(self.user.world, amount, None).min(10 * event.amount) * (1 + i32::from(is_in_danger))
            }
            _ => {
                let taker =
                    if *effect == Effect::Redirect { first } else { Some(self.user.id) }.and_then(|id| self.know(id));
                taker.map_or(0, |taker| {
                    if taker.is_foe || taker.vigor > subject.vigor + event.amount { blow / 2 } else { -blow }
                })
            }
        }
    }

    pub fn weigh(&self, doing: &mut Doing, targets: &[Id], effects: &[Effect], depth: u8) -> i32 {
        if depth > DEEPEST { 0 } else { effects.iter().map(|effect| self.one(doing, targets, effect, depth + 1)).sum() }
    }

    fn one(&self, doing: &mut Doing, targets: &[Id], effect: &Effect, depth: u8) -> i32 {
        let (world, user, first) = (self.user.world, self.user, targets.first().copied());
        let eyes = Eyes::doing(world, doing);
        let near = |block: Block| -> Ids {
            world.figures().filter(|&id| self.know(id).is_some_and(|it| it.block.span(block) == 0)).collect()
        };
        let inner = |doing: &mut Doing, targets: &[Id], effects: &[Effect]| self.weigh(doing, targets, effects, depth);
        match *effect {
            Effect::If(ref tests, ref then, ref otherwise) => {
                let effects = if eyes.pass(tests, first) { then } else { otherwise };
                inner(doing, targets, effects)
            }
            Effect::First(ref cases) => {
                cases.iter().find(|case| eyes.pass(&case.0, first)).map_or(0, |case| inner(doing, targets, &case.1))
            }
            Effect::By(key, ref lists) => {
                let effects = by_key(world, doing, key, lists);
                inner(doing, targets, effects)
            }
            Effect::Choose(ref modes) => modes.iter().map(|mode| inner(doing, targets, &mode.1)).max().unwrap_or(0),
            // Whoever is to be approached is taken to be in reach.
            Effect::Only(ref tests, ref effects) => {
                let is_reach = **tests == [Test::InReach];
                let passing: Ids =
                    targets.iter().copied().filter(|&id| is_reach || eyes.pass(tests, Some(id))).collect();
                if passing.is_empty() { 0 } else { inner(doing, &passing, effects) }
            }
            Effect::To(who, ref effects) => eyes.who(who, first).map_or(0, |id| inner(doing, &[id], effects)),
            Effect::All(ref tests, ref effects) => {
                let found = eyes.everyone(tests);
                if found.is_empty() { 0 } else { inner(doing, &found, effects) }
            }
            Effect::Pick(most, ref tests, ref effects) => {
                let mut each: Vec<i32> =
                    eyes.everyone(tests).into_iter().map(|id| inner(doing, &[id], effects)).collect();
                each.sort_unstable_by(|a, b| b.cmp(a));
                each.into_iter().take(most.into()).sum()
            }
            Effect::Each(ref effects) => targets.iter().map(|&id| inner(doing, &[id], effects)).sum(),
            Effect::Again(ref effects) => {
                let foes: Ids = targets.iter().copied().filter(|&id| world.side(id) != user.side).collect();
                let foes = if foes.is_empty() { aim::in_weapon_range(user, doing) } else { foes };
                inner(doing, &foes[..foes.len().min(1)], effects)
            }
            Effect::Around(radius, ref effects) | Effect::Burst(radius, ref effects) => {
                let mut caught = near(Block::spot(doing.at, 0).grown(radius.into()));
                caught.retain(|id| matches!(effect, Effect::Burst(..)) || Some(*id) != first);
                inner(&mut Doing { is_area: true, ..doing.clone() }, &caught, effects)
            }
            Effect::Along(reach, ref effects) => {
                let mut caught: Ids = doing
                    .route
                    .iter()
                    .chain([&user.block.at])
                    .flat_map(|&cell| near(Block::spot(cell, 0).grown(reach.into())))
                    .collect();
                caught.sort_unstable();
                caught.dedup();
                inner(doing, &caught, effects)
            }
            Effect::With(ref traits, ref effects) => {
                doing.with.push(traits.clone());
                let worth = inner(doing, targets, effects);
                doing.with.pop();
                worth
            }
            Effect::As(name, ref effects) => inner(&mut doing.renamed(doing.origin.entry, name), targets, effects),
            Effect::Do(name) => user
                .content
                .entries
                .get(name)
                .map_or(0, |entry| inner(&mut doing.renamed(name, name), targets, &entry.effects)),
            Effect::Partner(class, ref effects) => {
                let partner = doing
                    .partners
                    .into_iter()
                    .flatten()
                    .filter_map(|id| fighter(world, id).ok())
                    .find(|it| it.profile.class == Some(class));
                partner.map_or(0, |partner| Scales::new(&partner).weigh(doing, targets, effects, depth))
            }
            Effect::Limit(_, ref effects) | Effect::OnceEach(ref effects) | Effect::Broaden(ref effects) => {
                inner(doing, targets, effects)
            }
            Effect::Arc(.., ref effects) => inner(doing, targets, effects) * 3 / 2,
            Effect::Later(_, ref effects) | Effect::Onset(ref effects) | Effect::Check(.., ref effects) => {
                inner(doing, targets, effects) / 2
            }
            Effect::Try(.., ref effects) => inner(doing, targets, effects) * 2 / 3,
            Effect::Cast(_) | Effect::FreeAttack(_) => 6 * self.unit * targets.len().max(1) as i32,
            Effect::Aim(..) | Effect::CompleteJoin => {
                i32::from(!user.is::<Sustaining>()) * i32::from(self.own_worth(doing)) * self.unit
            }
            Effect::Count(amount) => {
                doing.stacks = doing.mean(world, amount, first) / 10;
                0
            }
            Effect::CountOf(condition) => {
                doing.stacks = first.and_then(|id| fighter(world, id).ok()).map_or(0, |it| it.stacks(condition));
                0
            }
            Effect::Strike(more, ref on_hit) => {
                self.assault(doing, targets, Assault::strike(user, doing, targets, more, on_hit), depth)
            }
            Effect::Attack(defense, damage, ref on_hit) => {
                self.assault(doing, targets, Assault::plain(defense, damage, on_hit), depth)
            }
            Effect::Cleave => {
                let foes: Ids = targets
                    .iter()
                    .copied()
                    .filter(|&id| self.know(id).is_some_and(|it| it.is_foe && it.is_up))
                    .take(user.cleave_count().max(0) as usize)
                    .collect();
                if foes.len() < 2 {
                    0
                } else {
                    self.assault(doing, &foes, Assault::cleave(user), depth)
                        + 6 * i32::from(user.profile.key) * i32::from(user.profile.is_martial())
                }
            }
            Effect::Swarm => 20 * self.unit,
            Effect::ThrowDose => {
                doses::at_hand(user, false).next().filter(|_| doing.origin.form == 0).map_or(0, |dose| {
                    let (damage, effects) = doses::split(user.content, dose);
                    self.assault(doing, targets, Assault::plain(Defense::Ward, damage, &effects), depth) + self.unit
                })
            }
            Effect::Coat => {
                i32::from(
                    first
                        .and_then(|id| fighter(world, id).ok())
                        .is_some_and(|it| it.profile.is_martial() && !it.is_under(doing.origin.name)),
                ) * 5
                    * self.unit
            }
            Effect::Drink => doses::at_hand(user, true)
                .next()
                .map_or(0, |dose| dose.iter().map(|&name| inner(doing, targets, &[Effect::Do(name)])).sum()),
            Effect::Zone(_, _, ref whom, ref traits) => self.zone(doing, whom, targets, traits),
            Effect::Aura(radius, _, ref whom, ref traits) => {
                self.zone(doing, whom, &near(user.block.grown(i32::from(radius) + 1)), traits)
            }
            Effect::Field(_, ref whom, ref traits) if !whom.is_empty() => {
                self.zone(doing, whom, &world.figures().collect::<Ids>(), traits)
            }
            Effect::Sustain { .. } if user.is::<Sustaining>() => -100 * self.unit,
            Effect::Sustain { ref upkeep, .. } => inner(doing, targets, upkeep).max(0),
            Effect::Summon(..) => 16 * self.unit,
            Effect::MakeRoom => {
                let deployed = summons::deployed(world, doing).len() as i32;
                if deployed > user.total(Stat::Gadgets) { -20 * self.unit } else { 0 }
            }
            Effect::Gain(_) => self.unit / 2,
            Effect::Cancel | Effect::Stop | Effect::Hinder | Effect::Shield(_) | Effect::Redirect => {
                self.alteration(doing, effect, first)
            }
            Effect::Absorb | Effect::Reduce(_) | Effect::Share | Effect::Floor => self.alteration(doing, effect, first),
            _ => targets.iter().map(|&id| self.on_one(doing, id, effect)).sum(),
        }
    }

    fn on_one(&self, doing: &Doing, id: Id, effect: &Effect) -> i32 {
        let (world, unit) = (self.user.world, self.unit);
        let Some(it) = self.know(id) else {
            return if matches!(effect, Effect::Raise(_)) && world.side(id) == self.user.side { 20 * unit } else { 0 };
        };
        let (mean, target) = (|amount| doing.mean(world, amount, Some(id)), || fighter(world, id).ok());
        let hexes = |is_cured: &dyn Fn(Condition) -> bool| {
            let conditions = target()
                .into_iter()
                .flat_map(|it| it.statuses)
                .filter_map(|status| status.condition())
                .filter(|&it| is_cured(it));
            conditions
                .map(|condition| -self.favour(it, self.user.content.condition(condition).worth, condition.is_boon()))
                .sum::<i32>()
        };
        let is_new = || target().is_some_and(|target| !target.is_under(doing.origin.name));
        let toward_foe = |worth: i32| if it.is_foe { worth } else { -worth };
        match *effect {
            Effect::Harm(amount) => self.damage(it, mean(amount)),
            Effect::Cohesion(amount) if it.is_mob => self.damage(it, mean(amount)),
            Effect::Cull(amount) if it.is_mob => self.damage(it, mean(amount).max(20) * it.full / 25),
            Effect::Heal(amount) => self.healing(it, mean(amount)),
            Effect::Raise(percent) => self.healing(it, it.full * i32::from(percent) / 10),
            Effect::Stabilize => {
                i32::from(world.of::<Downed>(id).is_some_and(|downed| !downed.is_stable) && !it.is_foe) * 8 * unit
            }
            Effect::Refresh(amount) => mean(amount).min(10 * self.user.vitals.spent) * unit / 25 - 4 * unit,
            Effect::Give(Condition::Quarry, _) => {
                i32::from(Eyes::doing(world, doing).everyone(&[Test::MyQuarry]).is_empty()) * (4 * unit + it.vigor)
            }
            Effect::Give(condition, _) | Effect::Until(_, condition) => self.condition(doing, it, condition, 0),
            Effect::Stack(condition, amount) => self.condition(doing, it, condition, mean(amount) / 10),
            Effect::Number(condition, amount, lasting)
                if it.is_up && target().is_some_and(|it| it.status(condition).is_none()) =>
            {
                let is_pressed = world
                    .figures()
                    .filter_map(|other| self.know(other))
                    .any(|other| other.is_foe && other.is_up && other.block.gap(it.block) <= 2);
                -toward_foe(mean(amount)) / if is_pressed || lasting != Lasting::Rounds(1) { 2 } else { 8 }
            }
            Effect::Bless(..) | Effect::Accrue(..) if is_new() => {
                self.favour(it, self.own_worth(doing), !it.is_foe || matches!(effect, Effect::Bless(..)))
            }
            Effect::Hex(..) if is_new() && !it.is_mob => self.favour(it, self.own_worth(doing), false),
            Effect::Mark(..) if is_new() => i32::from(self.own_worth(doing)) * unit,
            Effect::Clear(ref conditions) | Effect::ClearOne(ref conditions) => {
                hexes(&|condition| conditions.contains(&condition))
            }
            Effect::ClearHexes => hexes(&|condition| !condition.is_boon()),
            Effect::Remove(name) if target().is_some_and(|it| it.is_under(name)) => -toward_foe(3 * unit),
            Effect::Escape => 2 * unit,
            Effect::Push(_) | Effect::Slide(_) | Effect::Place(_) | Effect::Repel(_) | Effect::Aside if it.is_foe => {
                unit
            }
            Effect::Flee | Effect::Slay => self.damage(it, 10 * it.vigor),
            Effect::Rout(_) if it.is_mob => self.damage(it, 5 * it.vigor),
            Effect::LoseAction => toward_foe(8 * unit),
            Effect::Grant(Allowance::Action) => 8 * unit,
            Effect::LendSoma(_) | Effect::LendDevice | Effect::EverySoma | Effect::ActNext => unit * 2,
            _ => 0,
        }
    }
}
