//! The buttons that a figure is offered, each legal or refused with a reason.

use super::{
    ability,
    action::{self, Action},
    aim::{self, Pointer},
    camp,
    content::{Condition, Entry, Grade, Kind, Slot, Sort},
    doing::Doing,
    fighter::Fighter,
    movement, readings, signature,
    state::{Elements, Sustaining},
};
use crate::battle::{Aim, Aims, Choice, Refusal, Role, refuse};

/// With more abilities than this, each kind goes in a menu.
const MOST_IN_THE_OPEN: usize = 6;

fn choice(
    action: &Action,
    (label, icon): (String, &'static str),
    about: String,
    role: Role,
    verdict: Result<(), Refusal>,
) -> Choice {
    Choice { icon, about, role, ..Choice::plain(action, label, verdict) }
}

/// Whether there is anything that it could be used on, and how it is aimed.
fn feasibility(user: &Fighter, entry: &Entry, form: u8) -> (Aims, Result<(), Refusal>) {
    let (shape, mut doing) = (entry.shape(form), Doing::of(user, entry, form));
    let is_reading = entry.sort == Sort::Reading;
    let priced = if is_reading {
        user.may_read(entry)
    } else {
        ability::price(user, entry, &doing).and_then(|_| signature::prepare(user, entry, &mut doing))
    };
    let tried = |aim: &Aim| match is_reading {
        true => aim::resolve(user, &mut doing.clone(), shape, aim).map(drop),
        false => ability::permit(user, entry, form, aim).map(drop),
    };
    match aim::pointer(user, shape) {
        Pointer::Nothing => (Aims::Nothing, priced.and_then(|()| tried(&Aim::Nothing))),
        Pointer::Route => (
            Aims::Route,
            priced.and_then(|()| user.may_move()).and_then(|()| ability::check_needs(user, entry, &doing, None)),
        ),
        Pointer::Figure => {
            let wants_foes = entry.is_attack() || is_reading;
            let mut figures: Vec<_> = super::fighter::fighters(user.world)
                .map(|it| {
                    (
                        (it.side != user.side) != wants_foes,
                        it.id == user.id,
                        !it.is_up(),
                        it.block.gap(user.block),
                        it.id,
                    )
                })
                .collect();
            figures.sort_unstable();
            let any = || {
                figures
                    .iter()
                    .map(|it| tried(&Aim::Figure(it.4)))
                    .reduce(|first, next| first.or_else(|why| next.map_err(|_| why)))
                    .unwrap_or(Ok(()))
            };
            (Aims::Figure, priced.and_then(|()| any()))
        }
        Pointer::Square => {
            let mut sites = if priced.is_ok() { aim::sites(user, &doing, shape) } else { Vec::new() };
            let first = sites
                .first()
                .map_or_else(|| refuse("There is nothing here to use it on."), |&cell| tried(&Aim::Cell(cell)));
            sites.retain(|&cell| (entry.needs.is_empty() && first.is_ok()) || tried(&Aim::Cell(cell)).is_ok());
            let verdict = priced.and(if sites.is_empty() { first } else { Ok(()) });
            (Aims::Cell(sites), verdict)
        }
    }
}

fn is_clicks_attack(user: &Fighter, entry: &Entry) -> bool {
    let is_plain = entry.sort == Sort::Core && entry.strain == 0 && entry.resource == 0 && entry.is_attack();
    (is_plain || entry.name.key() == "strike") && aim::pointer(user, entry.shape(0)) == Pointer::Figure
}

fn entry_choices(user: &Fighter, entry: &Entry, is_crowded: bool) -> Vec<Choice> {
    let is_hero = user.profile.grade == Grade::Hero;
    let role = match entry.sort {
        Sort::Core if entry.forms.len() > 2 && is_crowded => Role::Under(entry.name.as_str()),
        Sort::Core => Role::Other,
        Sort::Adaptation => Role::Under("Somas"),
        Sort::Join => Role::Under("Joins"),
        Sort::Basic | Sort::Heroic if entry.name.key() == "cleave" || (entry.occasional && !entry.shunned) => {
            Role::Other
        }
        Sort::Basic | Sort::Heroic => Role::Extra,
        Sort::Reading => Role::Other,
        _ if entry.story => Role::Extra,
        _ if is_crowded && is_hero => Role::Under(if entry.slot == Slot::Action { "Actions" } else { "Quick" }),
        _ => Role::Other,
    };
    let each = |form: u8| {
        let (aims, verdict) = feasibility(user, entry, form);
        let role = match () {
            () if form == 0 && is_clicks_attack(user, entry) => Role::Attack,
            () if form > 0 && entry.sort == Sort::Reading => Role::Extra,
            () => role,
        };
        let label = if entry.sort == Sort::Reading && form == 0 { "Read".into() } else { entry.label(form) };
        let about = format!(
            "{}\n{}",
            if entry.sort == Sort::Reading { entry.name.to_string() } else { entry.price(user.resource_name()) },
            user.explain(entry)
        );
        let is_shown = verdict.is_ok() || !(entry.occasional || (entry.name.key() == "strike" && user.is_mob()));
        is_shown.then(|| Choice {
            aims,
            ..choice(&Action::of(entry, form), (label, user.content.icon(entry)), about, role, verdict)
        })
    };
    entry.each_form().filter_map(each).collect()
}

pub fn of(user: &Fighter) -> Vec<Choice> {
    if !user.is_up() {
        return Vec::new();
    }
    let mut repertoire = user.repertoire();
    if ability::is_peace(user.world) {
        let cures = repertoire
            .into_iter()
            .filter(|entry| entry.outside.is_some())
            .flat_map(|entry| entry_choices(user, entry, false));
        return camp::choices(user).into_iter().chain(cures).collect();
    }
    let about = "Up to its Speed, in one go. Leaving a square that a foe threatens lets that foe Punish it.";
    let walk = choice(&Action::Move, ("Move".into(), "move"), about.into(), Role::Move, user.check_move().map(drop));
    let mut choices = vec![Choice { aims: Aims::Route, ..walk }];
    let mut add = |action: Action, label: &str, icon, about: &str, role, verdict| {
        choices.push(choice(&action, (label.into(), icon), about.into(), role, verdict))
    };
    if user.status(Condition::Prone).is_some() {
        add(
            Action::Stand,
            "Stand",
            "stand",
            "It takes half its Speed.",
            Role::Other,
            movement::check_stand(user).map(drop),
        );
    }
    for (by, label) in [(1, "Fly higher"), (-1, "Fly lower")].into_iter().filter(|_| user.is_flying()) {
        add(
            Action::Soar(by),
            label,
            "flying",
            "A square of its Move.",
            Role::Extra,
            movement::check_soar(user, by).map(drop),
        );
    }
    for (elements, (kind, icon)) in user.get::<Elements>().into_iter().flat_map(|it| {
        Kind::ELEMENTS.into_iter().zip(["fire", "frost", "lightning", "stone"]).map(move |kind| (it, kind))
    }) {
        let about = "The element of its spells from now on. Momentum builds only while it keeps to one.";
        add(Action::Attune(kind), kind.word(), icon, about, Role::Under(elements.chosen.word()), Ok(()));
    }
    for soma in user.somas() {
        add(
            Action::Shed(soma.origin.name),
            &format!("Drop {}", soma.origin.name),
            "remove",
            "It takes no action.",
            Role::Under("Somas"),
            Ok(()),
        );
    }
    if let Some(kept) = user.get::<Sustaining>() {
        add(Action::Drop, &format!("End {}", kept.origin.name), "remove", "It takes no action.", Role::Extra, Ok(()));
    }
    // A click on a foe tries the newest Core first.
    repertoire.sort_by_key(|entry| {
        (
            entry.sort != Sort::Core,
            entry.name.key() != "strike",
            std::cmp::Reverse((entry.sort == Sort::Core).then_some(entry.rank)),
        )
    });
    let is_crowded = repertoire
        .iter()
        .filter(|it| matches!(it.sort, Sort::Core | Sort::Ability | Sort::Feature) && !it.occasional)
        .map(|it| it.each_form().len())
        .sum::<usize>()
        > MOST_IN_THE_OPEN;
    for entry in repertoire {
        choices.extend(entry_choices(user, entry, is_crowded));
        if entry.sort == Sort::Reading && user.memory().reading.is_some() {
            let about = format!("Quick\n{}", entry.about);
            choices.push(choice(
                &Action::Exploit,
                ("Exploit".into(), "quarry"),
                about,
                Role::Other,
                readings::permit(user).map(drop),
            ));
        }
    }
    if let Err(why) = action::check_timing(user) {
        choices.iter_mut().for_each(|choice| choice.refusal = Some(why.to_string()));
    }
    choices
}
