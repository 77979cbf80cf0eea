//! An attack: declared, rolled once for all its targets, and then landed on each (§2, §7).

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    aim, asking,
    board::Block,
    bosses, checks,
    content::{Amount, Defense, Effect, Kind, Knack, Moment, Rank, Term, Via},
    damage,
    doing::{Blow, Doing, Happening, Ids, Span},
    effects,
    fighter::{Fighter, fighter},
    harm, marks,
    odds::{self, Prospect},
    state::{Memory, change, note},
    structures, triggers,
};
use crate::{
    battle::{Checking, Event, Flow, Foresight, Id, Missile, Narrator, Out, Table, Tone, Tweak},
    grid::Cell,
};

/// What is thrown at the targets.
#[derive(Clone, Copy)]
pub struct Assault<'a> {
    pub defense: Defense,
    pub damage: Amount,
    pub is_weapon: bool,
    /// A Cleave adds the Key to its first hit alone.
    pub key_once: bool,
    pub on_hit: &'a [Effect],
}

pub struct Mark {
    pub id: Id,
    pub prospect: Prospect,
    pub is_halved: bool,
    pub total: i32,
    pub is_hit: bool,
    pub is_crit: bool,
}

impl<'a> Assault<'a> {
    pub fn plain(defense: Defense, damage: Amount, on_hit: &'a [Effect]) -> Self {
        Self { defense, damage, is_weapon: false, key_once: false, on_hit }
    }

    pub fn strike(user: &Fighter, doing: &Doing, targets: &[Id], more: u8, on_hit: &'a [Effect]) -> Self {
        let weapon = user.weapon(doing.on(None));
        let is_on_mob = user.profile.rank == Rank::Guru
            && targets.iter().all(|&id| fighter(user.world, id).is_ok_and(|it| it.is_mob()));
        Self { is_weapon: true, ..Self::plain(weapon.against, user.strike_damage(&weapon, more, is_on_mob), on_hit) }
    }

    pub fn cleave(user: &Fighter) -> Self {
        let (weapon, is_martial) = (user.profile.weapon, user.profile.is_martial());
        let rank_dice = u8::from(is_martial && user.profile.rank >= Rank::Master);
        let damage = Amount { rank_dice, kind: weapon.damage.kind.or(Some(Kind::Physical)), ..weapon.damage };
        Self { is_weapon: true, key_once: is_martial, ..Self::plain(Defense::Guard, damage, &[]) }
    }

    /// Says in `doing` what kind of attack this is, for the tests that ask.
    pub fn describe(&self, user: &Fighter, doing: &mut Doing) {
        let is_thrown = user.has_knack(Knack::Thrown, doing.on(None));
        doing.act.span = match doing.act.span {
            _ if self.is_weapon && user.weapon(doing.on(None)).range.is_some() => Span::Ranged,
            _ if self.is_weapon => Span::Melee,
            _ if doing.is_area => Span::Area,
            Span::Melee => Span::Melee,
            _ => Span::Ranged,
        };
        (doing.act.is_weapon, doing.act.is_thrown, doing.act.defense) = (self.is_weapon, is_thrown, Some(self.defense));
        (doing.act.kind, doing.act.blow) = (self.damage.kind.unwrap_or(doing.origin.element), None);
    }
}

pub fn make(world: &mut World, doing: &mut Doing, targets: &[Id], assault: Assault) -> Flow {
    let Ok(user) = fighter(world, doing.user()) else { return Ok(()) };
    // What a fallen figure has left behind still goes off, but it swings no weapon.
    if assault.is_weapon && (!user.is_up() || doing.act.chain > 1) {
        return Ok(());
    }
    let before = doing.act;
    assault.describe(&user, doing);
    let is_open = |&id: &Id| {
        fighter(world, id).is_ok_and(|target| !target.is_dead() && aim::may_attack(&user, doing, &target).is_ok())
    };
    let targets: Ids = targets.iter().copied().filter(is_open).collect();
    drop(user);
    let rolled = if targets.is_empty() { Ok(None) } else { press(world, doing, &targets, assault) };
    let is_blast = doing.act.span == Span::Area && assault.defense == Defense::Guard && !assault.damage.is_nothing();
    let flow = rolled
        .and_then(|rolled| if is_blast { structures::blast(world, doing, assault.damage, rolled) } else { Ok(()) });
    doing.act = before;
    flow
}

/// Gives each target its chance to answer, and returns those that the attack still goes against.
fn declare(world: &mut World, doing: &Doing, targets: &[Id]) -> Flow<SmallVec<[(Happening, bool); 4]>> {
    let (user, mut declared) = (doing.user(), SmallVec::new());
    let (was_up, from) = (!world.has::<Out>(user), world.pose(user).at);
    for &id in targets {
        let at = world.pose(id).at;
        let mut event = triggers::tell(world, doing.happening(Moment::Attacked, id, Some(user)))?;
        let has_slipped = event.redirect.is_none() && world.pose(id).at != at && doing.act.span != Span::Area;
        event.subject = event.redirect.unwrap_or(id);
        if event.is_absorbed {
            return Ok(smallvec::smallvec![(event, false)]);
        }
        declared.extend((!event.is_cancelled).then_some((event, has_slipped)));
    }
    let is_lost = (was_up && world.has::<Out>(user)) || (doing.act.span == Span::Melee && world.pose(user).at != from);
    declared.retain(|(event, _): &mut (Happening, bool)| {
        !is_lost && fighter(world, event.subject).is_ok_and(|it| !it.is_dead())
    });
    Ok(declared)
}

/// Gives the damage, if any was rolled.
fn press(world: &mut World, doing: &mut Doing, targets: &[Id], assault: Assault) -> Flow<Option<i32>> {
    let id = doing.user();
    let declared = declare(world, doing, targets)?;
    let mut marks: SmallVec<[Mark; 4]> = SmallVec::new();
    for (event, has_slipped) in &declared {
        let mut prospect = odds::of(&fighter(world, id)?, doing, &fighter(world, event.subject)?, targets, Some(event));
        prospect.futile = prospect.futile.or(has_slipped.then_some("its square is empty"));
        marks.push(Mark {
            id: event.subject,
            prospect,
            is_halved: event.is_absorbed,
            total: 0,
            is_hit: false,
            is_crit: false,
        });
    }
    if marks.is_empty() {
        world.say(Tone::Plain, |world| format!("{}'s attack comes to nothing.", world.name(id)));
        return Ok(None);
    }
    if doing.act.via != Via::Cleave {
        let origin = if doing.is_placed { Block::spot(doing.at, 0) } else { fighter(world, id)?.block };
        marks.sort_by_key(|mark| Block::of(world, mark.id).map(|block| (block.span(origin), block.at.y, block.at.x)));
    }
    world.foresee(|world, forecast| odds::foretell(world, doing, &marks, assault, forecast));
    animate(world, doing, marks[0].id);
    let is_maximized = roll(world, doing, &mut marks, assault)?;
    for mark in marks.iter_mut().filter(|mark| mark.is_hit) {
        mark.is_hit = !triggers::tell(world, doing.happening(Moment::Landing, mark.id, Some(id)))?.is_cancelled;
    }
    let rolled = damage::Rolled::new(world, doing, &marks, assault, is_maximized)?;
    let plain = rolled.plain();
    land(world, doing, &marks, assault, rolled).map(|()| plain)
}

fn animate(world: &mut World, doing: &Doing, first: Id) {
    let (act, figure) = (doing.act, doing.user());
    let missile = match act.span {
        _ if act.is_thrown => Some(Missile::Thrown),
        Span::Ranged if act.is_weapon && act.kind == Kind::Physical => Some(Missile::Arrow),
        Span::Ranged | Span::Area => Some(Missile::Bolt),
        _ => None,
    };
    if act.via != Via::Trigger || act.is_weapon {
        let at = |world: &World| {
            Block::of(world, first).map_or(Cell::default(), |block| block.nearest(world.pose(figure).at))
        };
        world.emit(|world| Event::Struck {
            figure,
            at: if act.span == Span::Area && doing.is_placed { doing.at } else { at(world) },
            missile,
        });
    }
}

/// What the d20 must show. One roll serves targets that may each need a different face.
fn needs(marks: &[Mark]) -> String {
    let faces = || marks.iter().map(|mark| mark.prospect.least_face());
    match (marks, faces().min().unwrap_or(0), faces().max().unwrap_or(0)) {
        ([only], ..) => only.prospect.needs(),
        (_, least, most) if least == most => format!("Needs {least} on the d20"),
        (_, least, most) => format!("Needs {least} on the d20 to hit any, and {most} to hit all"),
    }
}

/// Settles who is hit, and says whether a Push has maximized the damage.
fn roll(world: &mut World, doing: &mut Doing, marks: &mut SmallVec<[Mark; 4]>, assault: Assault) -> Flow<bool> {
    let (id, name) = (doing.user(), doing.origin.name);
    let is_certain = marks.iter().all(|mark| mark.prospect.is_certain);
    let tweak = if is_certain { Tweak::default() } else { world.begin_check() };
    marks.iter_mut().for_each(|mark| mark.prospect.bonus.add(tweak.modifier, Tweak::REASON, Tweak::RULE));
    let caption = |world: &World, marks: &[Mark]| match marks {
        [only] => {
            format!("{name} against {}'s {} {}", world.name(only.id), assault.defense, only.prospect.defense.total())
        }
        _ => format!("{name} against the {} of {} targets", assault.defense, marks.len()),
    };
    let count = marks.iter().map(|mark| mark.prospect.edge.dice()).max().unwrap_or(1);
    let faces = match doing.kept_roll {
        _ if is_certain => [10; 2],
        Some(faces) => faces,
        None => {
            let class = |face: i32| marks.iter().filter(|mark| mark.prospect.hits(face)).count().min(255) as u8;
            let purpose = |world: &World| format!("{}: {}\n{}", world.name(id), caption(world, marks), needs(marks));
            checks::d20s(world, id, count, &class, &purpose)?
        }
    };
    let settle = |marks: &mut [Mark]| {
        let mut has_crit = false;
        for mark in marks {
            let face = mark.prospect.edge.pick(faces);
            mark.total = face + mark.prospect.bonus.total();
            mark.is_hit = tweak.result.unwrap_or(mark.prospect.hits(face));
            mark.is_crit = mark.is_hit && face >= mark.prospect.crit_from && !std::mem::replace(&mut has_crit, true);
        }
    };
    let tell = |world: &mut World, marks: &[Mark]| {
        let hits = marks.iter().filter(|mark| mark.is_hit).count();
        let word = match marks {
            [only] if only.is_crit => "a critical hit".into(),
            [only] => (if only.is_hit { "a hit" } else { "a miss" }).into(),
            _ => format!("{hits} hit"),
        };
        checks::show(
            world,
            id,
            &faces[..count],
            |world| caption(world, marks),
            || format!("{}: {word}", marks[0].total),
            hits > 0,
        );
    };
    settle(marks);
    if doing.depth == 0 {
        let is_foe = |mark: &&Mark| world.side(mark.id) != world.side(id);
        let is_hit = marks.iter().filter(is_foe).any(|mark| mark.is_hit);
        world.verdict(is_hit)?;
    }
    doing.kept_roll = doing.kept_damage.map(|_| faces);
    if is_certain {
        return Ok(false);
    }
    tell(world, marks);
    let push = marks::offer_push(world, doing, marks, faces, assault)?;
    if matches!(push, Some(marks::Push::Reach | marks::Push::Widen)) {
        settle(marks);
        tell(world, marks);
    }
    Ok(push == Some(marks::Push::Maximize))
}

fn land(world: &mut World, doing: &mut Doing, marks: &[Mark], assault: Assault, mut rolled: damage::Rolled) -> Flow {
    let id = doing.user();
    let (mut blows, mut key) = (
        SmallVec::<[Blow; 4]>::new(),
        if assault.key_once { doing.flat(world, Amount::default().plus(Term::Key), None) } else { 0 },
    );
    for mark in marks {
        let Ok(target) = fighter(world, mark.id) else { continue };
        let blow = Blow {
            target: mark.id,
            total: mark.total,
            margin: mark.total - mark.prospect.defense.total(),
            is_crit: mark.is_crit,
            was_half: target.is_down_to(2),
        };
        let is_grazed = doing.act.span == Span::Area && !target.is_mighty() && !mark.prospect.is_sheltered;
        drop(target);
        doing.act.blow = mark.is_hit.then_some(blow);
        mark.prospect.explain(world, mark.total);
        let bonus = if mark.is_hit { std::mem::take(&mut key) } else { 0 };
        match (mark.is_hit || is_grazed).then(|| rolled.packet(world, doing, mark, bonus)).transpose()?.flatten() {
            Some(packet) => harm::deal(world, doing, mark.id, packet)?,
            None => world.say(Tone::Plain, |world| {
                let why = mark.prospect.futile.map_or_else(String::new, |why| format!(": {why}"));
                format!(
                    "{} {} {}{why}.",
                    world.name(id),
                    if mark.is_hit { "hits" } else { "misses" },
                    world.name(mark.id)
                )
            }),
        }
        if !mark.is_hit {
            world.call(mark.id, "Miss");
        }
        blows.extend((mark.is_hit && !mark.prospect.is_sheltered).then_some(blow));
    }
    doing.has_hit = !blows.is_empty();
    // The farthest first, so that a push has room.
    for &blow in blows.iter().rev() {
        doing.act.blow = Some(blow);
        effects::run(world, doing, &[blow.target], assault.on_hit)?;
        if blow.is_crit {
            bosses::be_crit(world, doing, blow.target)?;
        }
        if doing.partners.is_some() {
            bosses::exploit(world, doing, blow.target, None)?;
        }
    }
    follow_through(world, doing, marks, &blows)
}

fn follow_through(world: &mut World, doing: &mut Doing, marks: &[Mark], blows: &[Blow]) -> Flow {
    let id = doing.user();
    for mark in marks {
        change(world, id, |memory: &mut Memory| note(&mut memory.attacked, mark.id));
        change(world, mark.id, |memory: &mut Memory| note(&mut memory.attackers, id));
        doing.act.blow = blows.iter().find(|blow| blow.target == mark.id).copied();
        if mark.is_hit {
            triggers::tell(world, doing.happening(Moment::Hits, id, Some(mark.id)))?;
        }
        triggers::tell(
            world,
            doing.happening(if mark.is_hit { Moment::IsHit } else { Moment::Missed }, mark.id, Some(id)),
        )?;
        triggers::tell(world, doing.happening(Moment::HasAttacked, id, Some(mark.id)))?;
    }
    change(world, id, |memory: &mut Memory| {
        memory.last_hit = blows.iter().map(|blow| blow.target).collect();
        blows.iter().for_each(|blow| note(&mut memory.struck, blow.target));
    });
    Ok(())
}

/// The user picks its targets, if there are more than its count, and the one that the Key goes to.
pub fn cleave(world: &mut World, doing: &mut Doing, targets: &[Id]) -> Flow {
    let user = fighter(world, doing.user())?;
    let (count, assault, id) = (user.cleave_count().max(2) as usize, Assault::cleave(&user), user.id);
    drop(user);
    let (mut left, mut picked): (Vec<Option<Id>>, Ids) = (targets.iter().copied().map(Some).collect(), Ids::new());
    while picked.len() < count && (picked.len() + left.len() > count || (picked.is_empty() && assault.key_once)) {
        let advice = asking::best(&left, |id| id.and_then(|id| fighter(world, id).ok()).map_or(0, |it| -it.vigor()));
        let what = if picked.is_empty() && assault.key_once { "first, with the Key added" } else { "next" };
        let Some(next) = asking::pick_figure(world, id, (&left, advice), |world| {
            format!("{}: Cleave whom {what}?", world.name(id))
        })?
        else {
            break;
        };
        left.retain(|other| *other != Some(next));
        picked.push(next);
    }
    picked.extend(left.into_iter().flatten());
    picked.truncate(count);
    doing.act.via = Via::Cleave;
    make(world, doing, &picked, assault)
}
