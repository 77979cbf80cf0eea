//! Parry and Dodge, which are chosen before the attack is rolled.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        checks::{Check, Lower, halved, tell},
        content::{Class, Grade, Rule, Special, Weapon},
        fighter::{Fighter, fighter},
        magic,
        scene::Arc,
        state::*,
        statuses,
    },
    allowance,
    attack::{Attack, mounted},
    impale,
};
use crate::battle::{Asking, Flow, Narrator, Offer, Prompt, Sum, Table, Tone, Worth};

pub const DEFEND: &str = "Parry or dodge";
/// What a fist blocks in the hands of a martial artist.
const MARTIAL_BLOCK: i32 = 6;
const SPLIT: &str = "Parries Over 100%";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Share {
    Whole,
    FirstHalf,
    SecondHalf,
}

#[derive(Clone, Copy, Default)]
pub struct Defense {
    dodge: Option<Share>,
    parry: Option<(Weapon, Share)>,
}

#[derive(Clone, Copy)]
pub struct Parry {
    pub weapon: Weapon,
    pub grade: Grade,
    pub blocks: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Defended {
    pub dodge: Option<Grade>,
    pub parry: Option<Parry>,
}

pub fn is_martial(figure: &Fighter, roll: i32) -> bool {
    roll <= figure.skill_for(Rule::MartialArts).total()
}

pub fn parry_chance(figure: &Fighter, weapon: &Weapon) -> Sum {
    let chance = impale::weighed_down(figure, weapon, mounted(figure, figure.weapon_skill(weapon, true).1));
    figure.tire(chance).plus(-figure.power(State::Dazzled), "After a fumble", "The Fumble")
}

pub fn dodge_chance(figure: &Fighter) -> Sum {
    figure.tire(mounted(figure, figure.skill_for(Rule::Dodge)))
}

fn shared(chance: Sum, share: Share) -> Sum {
    if share == Share::Whole { chance } else { halved(chance, "Split", SPLIT) }
}

/// Why it can make no defense at all.
fn hindrance(attack: &Attack, by: &Fighter, target: &Fighter) -> Option<&'static str> {
    let is_rising = target.pending().is_some_and(|act| matches!(act.action, Action::Stand | Action::Climb));
    [
        (!target.has_wits(), "it is helpless"),
        (attack.arc(by, target) == Arc::Rear, "the attack is from its rear"),
        (target.is(State::Berserk), "it is Berserk"),
        (is_rising, "it is getting up"),
        (magic::is_absorbed(target), "it is concentrating on a spell"),
    ]
    .into_iter()
    .find_map(|(is_so, why)| is_so.then_some(why))
}

fn can_parry_with(figure: &Fighter, weapon: &Weapon, attack: &Weapon) -> bool {
    let rule = match weapon.class {
        Class::Shield if impale::weight_in_shield(figure) >= impale::CLOGGED => return false,
        Class::Shield => Rule::ShieldParry,
        _ if attack.is_missile() => return false,
        Class::Natural if weapon.special == Special::Hold => return attack.special == Special::Hold,
        Class::Natural => Rule::FistParry,
        _ => Rule::WeaponParry,
    };
    let is_tangled =
        figure.doings.tangled.is_some_and(|(name, free)| name == weapon.name && count(figure.world).rank < free);
    weapon.can_parry() && attack.class != Class::Projectile && figure.allows(rule) && !is_tangled
}

/// Nobody dodges on the strike rank of its own shot.
fn is_loosing(figure: &Fighter) -> bool {
    let (now, doings) = (count(figure.world).rank, figure.doings);
    let mut shots = doings.acts.iter().filter(|act| act.action.is_shot());
    shots.any(|act| act.done.unwrap_or_else(|| doings.timing.rank(figure, act, None)) == now)
}

/// The Dodge that already covers this attack, if one does.
fn standing_dodge(attack: &Attack, target: &Fighter) -> Option<Share> {
    let source = Some(attack.by).filter(|_| !attack.weapon.is_missile());
    let found = target.doings.dodging.iter().find(|(covered, _)| *covered == source);
    found.filter(|_| !is_loosing(target)).map(|&(_, is_half)| if is_half { Share::SecondHalf } else { Share::Whole })
}

/// What it could spend an action on, the best first.
fn options(attack: &Attack, target: &Fighter) -> SmallVec<[Defense; 4]> {
    let (committed, halves) = (allowance::committed(target), &target.doings.halves);
    let fits = |more: &[Use]| {
        allowance::check(target, &committed.iter().chain(more).copied().collect::<SmallVec<[Use; 4]>>()).is_ok()
    };
    let shares = |used: Use, can_split: bool| match () {
        () if halves.contains(&used) => &[Share::SecondHalf][..],
        () if !fits(&[used]) => &[],
        () if can_split => &[Share::Whole, Share::FirstHalf],
        () => &[Share::Whole],
    };
    let (mut found, mut means) = (SmallVec::<[Defense; 4]>::new(), target.means());
    means.dedup_by_key(|weapon| weapon.name);
    means.retain(|weapon| {
        !target.is(State::NoParry) && !target.is(State::Blinded) && can_parry_with(target, weapon, &attack.weapon)
    });
    for weapon in means {
        let can_split = target.allows(Rule::SplitParry) && parry_chance(target, weapon).total() >= 100;
        found.extend(
            shares(Use::Parry(weapon.name), can_split)
                .iter()
                .map(|&share| Defense { dodge: None, parry: Some((*weapon, share)) }),
        );
    }
    let dodge = dodge_chance(target).total();
    if dodge > 0 && !is_loosing(target) && standing_dodge(attack, target).is_none() {
        let both = found.iter().filter(|it| {
            it.parry
                .is_some_and(|(weapon, share)| share == Share::Whole && fits(&[Use::Dodge, Use::Parry(weapon.name)]))
        });
        let both = both
            .max_by_key(|it| it.worth(target))
            .filter(|_| !attack.weapon.is_missile())
            .map(|it| Defense { dodge: Some(Share::Whole), ..*it });
        let alone = match attack.weapon.is_missile() {
            true if committed.is_empty() && !target.doings.was_active && target.pending().is_none() => {
                &[Share::Whole][..]
            }
            true => &[],
            false => shares(Use::Dodge, target.allows(Rule::SplitDodge) && dodge >= 100),
        };
        found.extend(alone.iter().map(|&share| Defense { dodge: Some(share), parry: None }).chain(both));
    }
    found.sort_by_cached_key(|it| -it.worth(target));
    found
}

/// What the target might do about an attack, for its forecast.
pub fn outlook(attack: &Attack, by: &Fighter, target: &Fighter) -> String {
    match (hindrance(attack, by, target), options(attack, target).first()) {
        (Some(why), _) => format!("No defense: {why}"),
        (_, Some(best)) => format!("It may answer: {}", best.label(target)),
        _ if standing_dodge(attack, target).is_some() => "It is dodging already".into(),
        _ => "It can neither parry nor Dodge this".into(),
    }
}

pub fn choose(world: &mut World, attack: &Attack) -> Flow<Defense> {
    let (by, target) = (fighter(world, attack.by)?, fighter(world, attack.target)?);
    if hindrance(attack, &by, &target).is_some() {
        return Ok(Defense::default());
    }
    let (id, side, standing, mut options) =
        (target.id, target.side, standing_dodge(attack, &target), options(attack, &target));
    let lost = [(State::LostParries, "parry"), (State::LostDodges, "Dodge")]
        .map(|(state, word)| (state, word, target.is(state)));
    for (state, word, is_lost) in lost {
        let uses = |it: &Defense| if state == State::LostParries { it.parry.is_some() } else { it.dodge.is_some() };
        if is_lost && options.iter().any(uses) {
            options.retain(|it| !uses(it));
            statuses::pay(world, id, state);
            tell(world, Tone::Quiet, id, format_args!("loses this {word} to its fumble"));
        }
    }
    let offer = Offer { kind: DEFEND, worth: Worth::Matters, replies: options.len() + 1, best: 1 };
    let prompt = |world: &World| {
        let labels = fighter(world, id).into_iter().flat_map(|target| options.iter().map(move |it| it.label(&target)));
        let (name, weapon) = (world.name(attack.by), Lower(attack.weapon.name));
        let text = format!("{name} attacks {} with the {weapon}, at {}%.", world.name(id), attack.percent(world));
        Prompt::new(
            text,
            [if standing.is_some() { "Only dodge" } else { "No defense" }.into()].into_iter().chain(labels),
        )
        .put_to(id)
    };
    if !options.is_empty() && world.player(side) == crate::battle::Player::Person {
        world.moment("parry");
    }
    let reply = if options.is_empty() { 0 } else { world.offer(side, offer, prompt)? };
    let chosen = reply.checked_sub(1).and_then(|nth| options.get(nth)).copied().unwrap_or_default();
    change(world, id, |doings: &mut Doings| chosen.spend(doings, attack));
    Ok(Defense { dodge: chosen.dodge.or(standing), ..chosen })
}

impl Defense {
    /// Two actions on one blow are worth it only if they are much surer than one.
    fn worth(&self, figure: &Fighter) -> i32 {
        let dodge = self.dodge.map_or(0, |share| shared(dodge_chance(figure), share).total().min(95) * 12);
        let parry = self.parry.map_or(0, |(weapon, share)| {
            shared(parry_chance(figure, &weapon), share).total().min(95) * figure.weapon_armor(&weapon).clamp(1, 13)
        });
        dodge.max(parry) + if dodge > 0 && parry > 0 { dodge.min(parry) / 2 - 200 } else { 0 }
    }

    fn label(&self, figure: &Fighter) -> String {
        let word = |share, whole: &str| {
            if share == Share::Whole { whole.to_owned() } else { format!("Split {}", whole.to_lowercase()) }
        };
        let dodge = self.dodge.map(|share| {
            format!("{} ({}%)", word(share, "Dodge"), shared(dodge_chance(figure), share).total().clamp(1, 95))
        });
        let parry = self.parry.map(|(weapon, share)| {
            let (chance, name) =
                (shared(parry_chance(figure, &weapon), share).total().clamp(1, 95), Lower(weapon.name));
            let blocks =
                if weapon.is_item() { format!(", blocks {}", figure.weapon_armor(&weapon)) } else { String::new() };
            match dodge {
                Some(_) => format!("then parry ({name}, {chance}%{blocks})"),
                None => format!("{} with the {name} ({chance}%{blocks})", word(share, "Parry")),
            }
        });
        dodge.into_iter().chain(parry).collect::<Vec<_>>().join(", ")
    }

    fn spend(&self, doings: &mut Doings, attack: &Attack) {
        let (dodge, parry) = (
            self.dodge.map(|share| (Use::Dodge, share)),
            self.parry.map(|(weapon, share)| (Use::Parry(weapon.name), share)),
        );
        for (used, share) in dodge.into_iter().chain(parry) {
            doings.halves.retain(|&half| half != used);
            doings.halves.extend((share == Share::FirstHalf).then_some(used));
            doings.uses.extend((share != Share::SecondHalf).then_some(used));
        }
        if let Some(share) = self.dodge {
            // Dodging missiles takes both actions.
            doings.uses.extend(attack.weapon.is_missile().then_some(Use::Dodge));
            doings.dodging.push((Some(attack.by).filter(|_| !attack.weapon.is_missile()), share != Share::Whole));
        }
    }

    /// A parry is rolled only if the Dodge before it was not enough.
    pub fn roll(self, world: &mut World, attack: &Attack, attacked: Grade) -> Flow<Defended> {
        let (id, mut defended) = (attack.target, Defended::default());
        if let Some(share) = self.dodge {
            let figure = fighter(world, id)?;
            let teaches = figure.content.skill_for(Rule::Dodge).map(|skill| skill.name);
            defended.dodge =
                Some(Check::graded(id, "Dodge", shared(dodge_chance(&figure), share), teaches).roll(world)?.grade);
        }
        if let Some((weapon, share)) =
            self.parry.filter(|_| defended.dodge.is_none_or(|dodge| dodge < attacked.max(Grade::Success)))
        {
            let figure = fighter(world, id)?;
            let (chance, teaches) =
                (shared(parry_chance(&figure, &weapon), share), figure.weapon_skill(&weapon, true).0);
            let roll = Check::graded(id, "parry", chance, teaches).roll(world)?;
            if share != Share::FirstHalf {
                allowance::spend_hand(world, id, weapon.name);
            }
            let figure = fighter(world, id)?;
            let is_martial = !weapon.is_item() && is_martial(&figure, roll.number);
            let blocks = if is_martial { MARTIAL_BLOCK } else { figure.weapon_armor(&weapon) };
            defended.parry = Some(Parry { weapon, grade: roll.grade, blocks });
        }
        Ok(defended)
    }
}
