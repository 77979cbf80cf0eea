//! Whether a test passes.

use bevy_ecs::prelude::*;

use super::{
    board::{Block, Board},
    content::{Condition, Tag, Test, Who},
    doing::{Doing, Ids, Occasion, Span},
    fighter::{Fighter, Holder, fighter, fighters},
    hiding,
    state::{Dead, Downed, Initiative, StatusKey, is_turn_of, options},
};
use crate::{
    battle::{Id, Table},
    grid::Cell,
};

const COUNTED_WITHIN: i32 = 12;
const FAMILIAR_SIGHT: i32 = 24;

/// The point of view from which tests are asked.
#[derive(Clone, Copy)]
pub struct Eyes<'a> {
    world: &'a World,
    holder: Holder<'a>,
    bearer: Id,
    /// The bearer, where it has been looked up already.
    known: Option<&'a Fighter<'a>>,
    on: Occasion<'a>,
}

impl<'a> Eyes<'a> {
    pub fn of(bearer: &'a Fighter<'a>, holder: &Holder<'a>, on: Occasion<'a>) -> Self {
        Self { world: bearer.world, holder: *holder, bearer: bearer.id, known: Some(bearer), on }
    }

    pub fn doing(world: &'a World, doing: &'a Doing) -> Self {
        Self { world, holder: doing.holder(), bearer: doing.bearer, known: None, on: doing.on(None) }
    }

    /// For a zone that watches from nowhere in particular.
    pub fn watching(world: &'a World, holder: &Holder<'a>, on: Occasion<'a>) -> Self {
        Self { world, holder: *holder, bearer: holder.origin.by, known: None, on }
    }

    pub fn pass(&self, tests: &[Test], it: Option<Id>) -> bool {
        self.failure(tests, it).is_none()
    }

    /// The first that does not pass.
    pub fn failure<'t>(&self, tests: &'t [Test], it: Option<Id>) -> Option<&'t Test> {
        tests.iter().find(|test| !self.passes(test, it))
    }

    /// Everyone who passes, in the order of their ids. The fallen count only if they are asked for.
    pub fn everyone(&self, tests: &[Test]) -> Ids {
        let wants_the_fallen = tests.iter().any(Test::wants_the_fallen);
        let is_counted = |&id: &Id| wants_the_fallen || !self.world.has::<crate::battle::Out>(id);
        self.world.figures().filter(is_counted).filter(|&id| self.pass(tests, Some(id))).collect()
    }

    pub fn who(&self, who: Who, it: Option<Id>) -> Option<Id> {
        match who {
            Who::Me => Some(self.me()),
            Who::Bearer => Some(self.bearer),
            Who::Named => self.holder.origin.named,
            Who::Subject => Some(self.on.event?.subject),
            Who::Other => self.on.event?.other,
            Who::Killer => self.world.of::<Dead>(it?)?.killer,
        }
    }

    fn me(&self) -> Id {
        self.holder.origin.by
    }

    fn about(&self, id: Option<Id>, ask: impl FnOnce(&Fighter) -> bool) -> bool {
        match self.known {
            Some(known) if Some(known.id) == id => ask(known),
            _ => id.and_then(|id| fighter(self.world, id).ok()).is_some_and(|figure| ask(&figure)),
        }
    }

    fn block(&self, id: Option<Id>) -> Option<Block> {
        Block::of(self.world, id?)
    }

    fn is_near(&self, a: Option<Id>, b: Option<Id>, squares: i32) -> bool {
        self.block(a).zip(self.block(b)).is_some_and(|(a, b)| a.gap(b) <= squares)
    }

    /// Where the target is, or else where the ability is aimed.
    fn square(&self, it: Option<Id>) -> Option<Cell> {
        let aimed = self.on.doing.filter(|doing| doing.is_placed).map(|doing| doing.at);
        aimed.or_else(|| Some(self.world.pose(it?).at))
    }

    fn passes(&self, test: &Test, it: Option<Id>) -> bool {
        let (world, me, act) = (self.world, self.me(), self.on.act);
        let is_friend = || it.is_some_and(|it| world.side(it) == world.side(me));
        match *test {
            Test::Not(ref tests) => !self.pass(tests, it),
            Test::Any(ref tests) => tests.iter().any(|test| self.passes(test, it)),
            Test::My(ref tests) => self.pass(tests, Some(me)),
            Test::Of(who, ref tests) => self.who(who, it).is_some_and(|id| self.pass(tests, Some(id))),
            Test::Anyone(ref tests) => !self.everyone(tests).is_empty(),
            Test::Beside(ref tests) => {
                self.everyone(tests).iter().any(|&other| Some(other) != it && self.is_near(Some(other), it, 1))
            }
            Test::Me => it == Some(me),
            Test::Named => it == self.holder.origin.named,
            Test::Subject => it.is_some() && it == self.who(Who::Subject, it),
            Test::Ally => it != Some(me) && is_friend(),
            Test::Friend => is_friend(),
            Test::Foe => it.is_some() && !is_friend(),
            Test::Down => it.is_some_and(|it| world.has::<Downed>(it)),
            Test::Dead => it.and_then(|it| world.of::<Dead>(it)).is_some_and(|dead| !dead.has_fled),
            Test::JustDied => {
                let since = world.of::<Initiative>(me).map_or(0, |it| it.waiting_since);
                it.and_then(|it| world.of::<Dead>(it)).is_some_and(|dead| dead.turn >= since && !dead.has_fled)
            }
            Test::Within(squares) => self.is_near(Some(self.bearer), it, squares.into()),
            Test::Near(who, squares) => self.is_near(self.who(who, it), it, squares.into()),
            Test::InReach => self.about(Some(self.bearer), |bearer| {
                let reach =
                    bearer.reach(&bearer.profile.weapon, Occasion { depth: self.on.depth + 1, ..Occasion::default() });
                self.block(it).is_some_and(|block| {
                    block.gap(bearer.block) <= reach && Board::of(world).is_open_between(bearer.block, block)
                })
            }),
            Test::Seen => {
                let is_up = it.is_some_and(|it| !world.has::<Dead>(it));
                let eye = if it == Some(self.bearer) { me } else { self.bearer };
                is_up
                    && self
                        .block(Some(eye))
                        .zip(self.block(it))
                        .is_some_and(|(from, to)| Board::of(world).sees(from, to))
            }
            Test::Inside(squares) => {
                self.block(it).is_some_and(|block| block.grown(squares.into()).touches(self.holder.area))
            }
            Test::Across(who) => self.block(self.who(who, it)).zip(self.block(it)).is_some_and(|(from, to)| {
                let way = crate::grid::Grid::Square.line(from.middle(), to.middle());
                way.chain([from.middle()]).any(|cell| self.holder.area.contains(&cell))
            }),
            Test::Arrives(squares) => self.block(it).zip(self.block(Some(self.bearer))).is_some_and(|(now, bearer)| {
                let before = self.on.event.and_then(|event| event.from).map(|from| now.moved_to(from));
                now.gap(bearer) <= squares.into() && before.is_some_and(|before| before.gap(bearer) > squares.into())
            }),
            Test::OnSoil => self.square(it).is_some_and(|cell| Board::of(world).is_soil(cell)),
            Test::Outdoors => it.is_some_and(|it| Board::of(world).is_outdoors(world.pose(it).at)),
            Test::Answers => {
                let element = act.map_or(self.holder.origin.element, |act| act.kind);
                it.is_some_and(|it| Board::of(world).answer(world.pose(it).at) == element)
            }
            Test::Waterside => Board::of(world).has_water_near(self.holder.area),
            Test::Bodies => {
                world.with::<Dead>().any(|id| self.block(Some(id)).is_some_and(|block| block.touches(self.holder.area)))
            }
            Test::Read if it.is_none() => {
                self.about(Some(me), |me| self.square(None).is_some_and(|at| me.memory().read_squares.contains(&at)))
            }
            Test::Read => self.about(Some(me), |me| me.memory().read.iter().any(|&id| Some(id) == it)),
            Test::Struck => self.about(Some(me), |me| me.memory().struck.iter().any(|&id| Some(id) == it)),
            Test::Fresh => self.about(Some(me), |me| me.memory().last_hit.iter().all(|&id| Some(id) != it)),
            Test::Spent => self.about(Some(me), |me| {
                [None, it].iter().any(|&whom| me.memory().count(self.holder.origin.name, whom) > 0)
            }),
            Test::Provoked => {
                self.about(Some(self.bearer), |bearer| bearer.memory().attackers.iter().any(|&id| Some(id) == it))
            }
            Test::Queued(most) => self.about(Some(self.bearer), |bearer| {
                let before = &bearer.memory().attackers;
                before.len() >= most.into() && before.iter().all(|&id| Some(id) != it)
            }),
            Test::Harried => self.about(Some(self.bearer), |bearer| {
                let is_bonded = |other: &Fighter| bearer.owner() == Some(other.id) || other.owner() == Some(bearer.id);
                is_turn_of(world, bearer.id)
                    && fighters(world)
                        .filter(is_bonded)
                        .any(|other| other.memory().attacked.iter().any(|&id| Some(id) == it))
            }),
            Test::Witnessed => {
                let readers = self.on.doing.and_then(|doing| doing.partners).map(|[_, reader]| reader);
                let is_witness = |(body, dead): (Id, &Dead)| {
                    dead.killer == it
                        && self.about(readers, |reader| self.is_near(readers, Some(body), reader.threat()))
                };
                world.all::<Dead>().any(is_witness)
            }
            Test::MyTurn => it.is_some_and(|it| is_turn_of(world, it)),

            Test::Melee => act.is_some_and(|act| act.span == Span::Melee),
            Test::Ranged => act.is_some_and(|act| act.span == Span::Ranged),
            Test::Area => act.is_some_and(|act| act.span == Span::Area),
            Test::Weapon => act.is_some_and(|act| act.is_weapon),
            Test::Spell => act.is_some_and(|act| act.is_spell),
            Test::Thrown => act.is_some_and(|act| act.is_thrown),
            Test::Projectile => act.is_some_and(|act| act.is_thrown || (act.is_weapon && act.span == Span::Ranged)),
            Test::Using(name) => act.is_some_and(|act| act.entry == name),
            Test::Via(via) => act.is_some_and(|act| act.via == via),
            Test::Costs(strain) => act.is_some_and(|act| act.cost >= strain),
            Test::Vs(defense) => act.is_some_and(|act| act.defense == Some(defense)),
            Test::Deals(kind) => act.is_some_and(|act| act.kind == kind),
            Test::Hit => act.is_some_and(|act| act.blow.is_some()),
            Test::Crit => act.and_then(|act| act.blow).is_some_and(|blow| blow.is_crit),
            Test::Margin(least) => act.and_then(|act| act.blow).is_some_and(|blow| blow.margin >= least.into()),
            Test::Half if let Some(blow) = act.and_then(|act| act.blow).filter(|blow| Some(blow.target) == it) => {
                blow.was_half
            }
            Test::Over(amount) => self.about(Some(me), |me| {
                let terms = amount.terms().map(|(times, term)| times * me.term(term, Occasion::default()));
                self.on.event.is_some_and(|event| event.amount >= amount.flat + terms.sum::<i32>())
            }),
            Test::At(moment) => self.on.event.is_some_and(|event| event.moment == moment),
            Test::Inflicts(condition) => self.on.event.is_some_and(|event| event.condition == Some(condition)),
            Test::Element(kind) => self.holder.origin.element == kind,
            Test::Stacks(least) => self.holder.stacks >= least.into(),
            Test::Dim => options(world).dim,
            Test::Scouted => options(world).scouted,
            _ => self.about(it, |figure| self.is_true_of(test, figure)),
        }
    }

    fn is_true_of(&self, test: &Test, it: &Fighter) -> bool {
        let (world, me) = (self.world, self.me());
        let foes = || fighters(world).filter(|other| other.side != it.side && other.is_up());
        // Traits that hang on the other party are read as from the side of whoever is asked about.
        let on = Occasion {
            it: if it.id == self.bearer { self.on.it } else { Some(self.bearer) },
            depth: self.on.depth + 1,
            ..self.on
        };
        match *test {
            Test::Mine => it.owner() == Some(me),
            Test::Is(grade) => it.profile.grade == grade,
            Test::Tagged(tag) => it.is_tagged(tag),
            Test::Art(art) => it.profile.art == Some(art),
            Test::Rank(rank) => it.profile.rank >= rank,
            Test::Holds(name) => it.holds(name),
            Test::Wider(squares) => it.block.width > squares.into(),
            Test::Twice => it.strikes_twice(),
            Test::Has(condition) => it.has_on(condition, on),
            Test::Under(name) => it.is_under(name),
            Test::MyQuarry => {
                it.statuses.iter().any(|status| status.key() == StatusKey::Named(Condition::Quarry, Some(me)))
            }
            Test::Knack(knack) => it.has_knack(knack, on),
            Test::Resource(least) => it.resource() >= least.into(),
            _ if on.depth > 3 => false,
            Test::Vigor(least) => it.vigor() >= least.into(),
            Test::Half => it.is_down_to(2),
            Test::Quarter => it.is_down_to(4),
            Test::Weakest => {
                let is_rival = |other: &Fighter| {
                    other.side == it.side && other.is_up() && self.is_near(Some(me), Some(other.id), COUNTED_WITHIN)
                };
                fighters(world)
                    .filter(is_rival)
                    .all(|other| other.vigor() * it.full_vigor() >= it.vigor() * other.full_vigor())
            }
            Test::Closing => self.on.event.and_then(|event| event.from).is_some_and(|from| {
                let nearest = |block: Block| foes().map(|foe| foe.block.gap(block)).min();
                nearest(it.block) < nearest(it.block.moved_to(from))
            }),
            Test::Sheltered => hiding::is_sheltered(it),
            Test::Watched(least) => {
                let is_watching = |other: &Fighter| {
                    let is_ours = other.is_tagged(Tag::Familiar) && other.is_up() && other.side == world.side(me);
                    is_ours
                        && other.block.gap(it.block) <= FAMILIAR_SIGHT
                        && Board::of(world).sees(other.block, it.block)
                };
                fighters(world).filter(is_watching).count() >= least.into()
            }
            Test::Moved(least) => it.budget().moved >= least,
            Test::HasAttacked => !it.memory().attacked.is_empty(),
            Test::Strayed => it.memory().attacked.iter().any(|&id| id != me),
            Test::Killer => it.memory().has_killed,
            Test::Unaware => {
                let is_blind =
                    self.about(Some(me), |me| me.has(Condition::Hidden) || !Board::of(world).sees(it.block, me.block));
                is_blind || it.get::<Initiative>().is_some_and(|it| it.last_round == 0)
            }
            _ => false,
        }
    }
}
