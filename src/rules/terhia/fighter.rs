//! One figure as the rules see it, and all the traits that bear on it.

use std::cell::OnceCell;

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    board::Block,
    content::{Condition, Content, Denial, Grade, Knack, Rulebook, Tag, Trait},
    doing::Occasion,
    judge::Eyes,
    profile::Profile,
    state::{Budget, Dead, Extent, Memory, Nature, Origin, Sheet, Status, StatusKey, Statuses, Summoned, Vitals, Zone},
};
use crate::{
    battle::{Figure, Id, Out, Position, Refusal, Side, Table, refuse},
    files::Name,
    grid::Cell,
};

/// Tests inside traits can ask about traits, so content could otherwise go round for ever.
const DEEPEST: u8 = 4;

pub struct Fighter<'w> {
    pub world: &'w World,
    pub content: &'w Content,
    pub id: Id,
    pub side: Side,
    pub profile: &'w Profile,
    pub vitals: Vitals,
    pub statuses: &'w [Status],
    pub block: Block,
    /// Every zone on the board.
    zones: OnceCell<SmallVec<[Id; 4]>>,
    piece: EntityRef<'w>,
}

/// What ends when a trigger says `End`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vessel {
    #[default]
    Nothing,
    Status(StatusKey),
    Zone(Id),
}

/// Whatever a trait comes with.
#[derive(Clone, Copy)]
pub struct Holder<'w> {
    pub origin: Origin,
    pub stacks: i32,
    pub area: &'w [Cell],
    pub vessel: Vessel,
    /// As a sum gives its reason.
    pub reason: &'static str,
}

pub fn fighter(world: &World, id: Id) -> Result<Fighter<'_>, Refusal> {
    world
        .piece(id)
        .and_then(|piece| Fighter::new(world, id, piece))
        .map_or_else(|| refuse("That is not on the board."), Ok)
}

/// Living or not.
pub fn fighters(world: &World) -> impl Iterator<Item = Fighter<'_>> {
    world.pieces().filter_map(|(id, piece)| Fighter::new(world, id, piece))
}

impl Zone {
    pub fn covers(&self, world: &World, block: Block) -> bool {
        match self.extent {
            Extent::Cells => block.touches(&self.cells),
            Extent::Around(radius) => {
                Block::of(world, self.origin.by).is_some_and(|maker| maker.gap(block) <= radius.into())
            }
            Extent::Everywhere => true,
        }
    }

    pub fn holder(&self, id: Id) -> Holder<'_> {
        Holder {
            origin: self.origin,
            stacks: 0,
            area: &self.cells,
            vessel: Vessel::Zone(id),
            reason: self.origin.name.as_str(),
        }
    }
}

impl<'w> Fighter<'w> {
    fn new(world: &'w World, id: Id, piece: EntityRef<'w>) -> Option<Self> {
        let (profile, vitals) = (&*piece.get::<Sheet>()?.0, *piece.get::<Vitals>()?);
        let block = Block::new(piece.get::<Position>()?.0, *piece.get()?, vitals.feet.into());
        Some(Self {
            world,
            content: &world.resource::<Rulebook>().0,
            id,
            side: piece.get::<Figure>()?.side,
            profile,
            vitals,
            statuses: &piece.get::<Statuses>()?.0,
            block,
            zones: OnceCell::new(),
            piece,
        })
    }

    pub fn get<C: Component>(&self) -> Option<&'w C> {
        self.piece.get()
    }

    pub fn is<C: Component>(&self) -> bool {
        self.piece.contains::<C>()
    }

    pub fn name(&self) -> &'static str {
        self.world.name(self.id)
    }

    pub fn is_up(&self) -> bool {
        !self.is::<Out>()
    }

    pub fn is_dead(&self) -> bool {
        self.is::<Dead>()
    }

    pub fn is_mob(&self) -> bool {
        self.profile.grade == Grade::Mob
    }

    pub fn is_mighty(&self) -> bool {
        matches!(self.profile.grade, Grade::Elite | Grade::Boss)
    }

    pub fn is_tagged(&self, tag: Tag) -> bool {
        self.profile.tags.contains(&tag)
    }

    pub fn owner(&self) -> Option<Id> {
        self.get::<Summoned>().map(|summoned| summoned.owner)
    }

    pub fn budget(&self) -> Budget {
        self.get().copied().unwrap_or_default()
    }

    pub fn memory(&self) -> &'w Memory {
        static BLANK: std::sync::LazyLock<Memory> = std::sync::LazyLock::new(Memory::default);
        self.get().unwrap_or(&BLANK)
    }

    pub fn status(&self, condition: Condition) -> Option<&'w Status> {
        self.statuses.iter().find(|status| status.condition() == Some(condition))
    }

    pub fn stacks(&self, condition: Condition) -> i32 {
        self.status(condition).map_or(0, |status| status.stacks)
    }

    pub fn is_under(&self, name: Name) -> bool {
        self.statuses.iter().any(|status| status.key() == StatusKey::Own(name))
    }

    pub fn holds(&self, name: Name) -> bool {
        self.profile.holds(name) && self.content.entries.get(name).is_some_and(|entry| !entry.is_blank())
    }

    fn every_zone(&self) -> impl Iterator<Item = (Id, &'w Zone)> {
        let ids = self.zones.get_or_init(|| self.world.with::<Zone>().collect());
        ids.iter().filter_map(|&id| Some((id, self.world.of(id)?)))
    }

    fn is_in(&self, zone: &Zone) -> bool {
        zone.covers(self.world, self.block) && !zone.bosses.contains(&(self.id, true))
    }

    /// The zones that it stands in, and that work on it.
    pub fn zones(&self) -> impl Iterator<Item = (Id, &'w Zone)> {
        let works = |&(id, zone): &(Id, &Zone)| {
            self.is_in(zone) && Eyes::of(self, &zone.holder(id), Occasion::default()).pass(&zone.whom, Some(self.id))
        };
        self.every_zone().filter(works)
    }

    pub fn own(&self, name: Name) -> Holder<'w> {
        let origin = Origin { by: self.id, entry: name, name, named: None, element: self.profile.deals, form: 0 };
        Holder { origin, stacks: 0, area: &[], vessel: Vessel::Nothing, reason: name.as_str() }
    }

    /// Gives `found` each trait that `wants` picks and that holds on this occasion.
    pub fn scan<'a>(
        &self,
        on: Occasion<'a>,
        wants: &impl Fn(&Trait) -> bool,
        found: &mut impl FnMut(&'a Trait, &Holder<'a>),
    ) where
        'w: 'a,
    {
        if on.depth > DEEPEST {
            return;
        }
        let counted = self.statuses.iter().filter_map(Status::condition).fold(0, |mask, it| mask | 1 << it as u32);
        let mut scan = Scan { bearer: self, on, wants, found, counted };
        for status in self.statuses {
            let traits = match &status.nature {
                Nature::Named(condition) => &self.content.condition(*condition).traits,
                Nature::Boon(traits) | Nature::Hex(traits) | Nature::Mark(traits) => traits,
            };
            let vessel = Vessel::Status(status.key());
            scan.list(
                traits,
                &Holder { origin: status.origin, stacks: status.stacks, area: &[], vessel, reason: status.name() },
            );
        }
        for (id, zone) in self.every_zone() {
            let (holder, deeper) = (zone.holder(id), Occasion { depth: on.depth + 1, ..Occasion::default() });
            if scan.is_wanted(&zone.traits)
                && self.is_in(zone)
                && Eyes::of(self, &holder, deeper).pass(&zone.whom, Some(self.id))
            {
                scan.list(&zone.traits, &holder);
            }
        }
        for entry in self.profile.passives.iter().filter_map(|&name| self.content.entries.get(name)) {
            scan.list(&entry.traits, &self.own(entry.name));
        }
        self.profile.innate.iter().for_each(|(name, traits)| scan.list(traits, &self.own(*name)));
        if let Some(doing) = on.doing.filter(|doing| doing.user() == self.id) {
            doing.with.iter().for_each(|traits| scan.list(traits, &doing.holder()));
        }
        let owner = (self.profile.grade == Grade::Summon).then(|| self.world.of::<Sheet>(self.owner()?)).flatten();
        for entry in owner.iter().flat_map(|owner| &owner.0.passives).filter_map(|&name| self.content.entries.get(name))
        {
            for lent in
                entry.traits.iter().filter_map(|it| if let Trait::Minions(lent) = it { Some(lent) } else { None })
            {
                scan.list(lent, &self.own(entry.name));
            }
        }
    }

    /// The reason for the first trait that is wanted.
    pub fn find(&self, on: Occasion, wants: impl Fn(&Trait) -> bool) -> Option<&'static str> {
        let mut reason = None;
        self.scan(on, &wants, &mut |_, holder| reason = reason.or(Some(holder.reason)));
        reason
    }

    pub fn has_knack(&self, knack: Knack, on: Occasion) -> bool {
        self.find(on, |it| matches!(it, Trait::Knack(own) if *own == knack)).is_some()
    }

    pub fn can(&self, knack: Knack) -> bool {
        self.has_knack(knack, Occasion::default())
    }

    /// What forbids it.
    pub fn bar(&self, denial: Denial, on: Occasion) -> Option<&'static str> {
        self.find(on, |it| matches!(it, Trait::No(own) if *own == denial))
    }

    pub fn is_denied(&self, denial: Denial) -> bool {
        self.bar(denial, Occasion::default()).is_some()
    }

    pub fn has_on(&self, condition: Condition, on: Occasion) -> bool {
        self.status(condition).is_some()
            || self.find(on, |it| matches!(it, Trait::Counts(own) if *own == condition)).is_some()
    }

    pub fn has(&self, condition: Condition) -> bool {
        self.has_on(condition, Occasion::default())
    }
}

struct Scan<'s, 'w, 'a, W, F> {
    bearer: &'s Fighter<'w>,
    on: Occasion<'a>,
    wants: &'s W,
    found: &'s mut F,
    /// The named conditions already met, since none counts twice.
    counted: u32,
}

impl<'w: 'a, 'a, W: Fn(&Trait) -> bool, F: FnMut(&'a Trait, &Holder<'a>)> Scan<'_, 'w, 'a, W, F> {
    fn is_wanted(&self, traits: &[Trait]) -> bool {
        traits.iter().any(|it| match it {
            Trait::When(_, inner) => self.is_wanted(inner),
            Trait::Counts(_) => true,
            _ => (self.wants)(it),
        })
    }

    #[inline]
    fn list(&mut self, traits: &'a [Trait], holder: &Holder<'a>) {
        for found in traits {
            match found {
                Trait::When(..) | Trait::Counts(_) => self.nested(found, holder),
                _ if (self.wants)(found) => (self.found)(found, holder),
                _ => {}
            }
        }
    }

    fn nested(&mut self, found: &'a Trait, holder: &Holder<'a>) {
        let deeper = Occasion { depth: self.on.depth + 1, ..self.on };
        match *found {
            Trait::When(ref tests, ref inner)
                if self.is_wanted(inner) && Eyes::of(self.bearer, holder, deeper).pass(tests, self.on.it) =>
            {
                self.list(inner, holder);
            }
            Trait::Counts(condition) if self.counted & 1 << condition as u32 == 0 => {
                let traits = &self.bearer.content.condition(condition).traits;
                if ((self.wants)(found) || self.is_wanted(traits))
                    && (condition.is_boon() || !self.bearer.ignores(condition, deeper))
                {
                    self.counted |= 1 << condition as u32;
                    if (self.wants)(found) {
                        (self.found)(found, holder);
                    }
                    self.list(traits, &Holder { vessel: Vessel::Nothing, reason: condition.word(), ..*holder });
                }
            }
            _ => {}
        }
    }
}
