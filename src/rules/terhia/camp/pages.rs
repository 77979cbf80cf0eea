//! What a player sees of a hero between fights.

use super::{
    character,
    errands::{self, BREATHERS, Errand},
};
use crate::{
    battle::{Choice, Page, Refusal, Row},
    rules::terhia::{
        action::Action,
        content::{Attribute, Entry, Kind, Piece, Rank, Sort},
        doses,
        fighter::Fighter,
        hero::{Character, PROOFS_TO_A_LEVEL},
        sheet,
    },
};

const RESTS: [(Errand, &str, &str, &str); 3] = [
    (
        Errand::Breather,
        "Breather",
        "breath",
        "Ten minutes. Everyone's Strain is full, and each regains a quarter of its Vigor.",
    ),
    (
        Errand::Rest,
        "Full Rest",
        "rest",
        "A night. All Vigor and Strain come back, hexes end, Doses and Devices are prepared, and five Proofs become a level.",
    ),
    (
        Errand::PhaseTurn,
        "Wait for the phase turn",
        "moon",
        "With five Proofs and the gate open, the next rank takes effect.",
    ),
];

fn choice(figure: &Fighter, label: impl Into<String>, errand: Errand) -> Choice {
    let verdict = errands::permit(figure, &errand).map(drop);
    Choice::plain(&Action::Camp(errand), label, verdict)
}

/// On the board, once a fight is won.
pub fn choices(figure: &Fighter) -> Vec<Choice> {
    RESTS
        .into_iter()
        .map(|(errand, label, icon, about)| Choice { icon, about: about.into(), ..choice(figure, label, errand) })
        .collect()
}

fn row(name: impl ToString, note: impl ToString, about: impl ToString, choices: Vec<Choice>) -> Row {
    Row { name: name.to_string(), note: note.to_string(), about: about.to_string(), choices }
}

pub fn of(figure: &Fighter) -> Result<Vec<Page>, Refusal> {
    let hero = character(figure)?;
    Ok(vec![resting(figure, &hero), training(figure, &hero), kit(figure, &hero)])
}

fn resting(figure: &Fighter, hero: &Character) -> Page {
    let rests =
        RESTS.into_iter().map(|(errand, name, _, about)| row(name, "", about, vec![choice(figure, "Take it", errand)]));
    let all = crate::rules::terhia::choices::of(figure).into_iter().skip(RESTS.len());
    let cures = all.map(|cure| {
        row(&cure.label, "", cure.about.replace('\n', ". "), vec![Choice { label: "Use".into(), ..cure.clone() }])
    });
    let note = format!("{} of {BREATHERS} Breathers are left.", BREATHERS.saturating_sub(hero.career.breathers));
    Page {
        title: "Rest",
        icon: "rest",
        note,
        groups: vec![("The whole party", rests.collect()), ("Healing", cures.collect())],
    }
}

fn training(figure: &Fighter, hero: &Character) -> Page {
    let content = figure.content;
    let entry = |entry: &Entry, label: &str, errand| {
        row(
            entry.name,
            format!("{} · {}", entry.rank, entry.price(figure.resource_name())),
            &entry.about,
            vec![choice(figure, label, errand)],
        )
    };
    let left = hero.left_to_choose(content);
    let unspent = sheet::unspent(hero, content).map_or_else(String::new, |words| format!(" To choose: {words}."));
    let mut open: Vec<_> =
        hero.pool(content).filter(|it| !hero.picks.contains(&it.name) && it.rank <= hero.rank()).collect();
    open.sort_by_key(|it| std::cmp::Reverse(it.rank));
    let talents = content.of_sort(Sort::Talent).filter(|it| !hero.talents.contains(&it.name) && left[1] > 0);
    let raises = Attribute::ALL
        .iter()
        .filter(|_| left[2] > 0)
        .map(|&it| row(it, format!("now {}", hero.score(it)), "", vec![choice(figure, "Raise", Errand::Raise(it))]));
    let elements = Kind::ELEMENTS.into_iter().filter(|&it| Some(it) != hero.discipline).map(|it| {
        row(
            it,
            "",
            "Its Master and Guru spells of one element must be of this.",
            vec![choice(figure, "Choose", Errand::Discipline(it))],
        )
    });
    let gate = match (hero.level.is_multiple_of(4), hero.career.has_gate) {
        _ if hero.rank() == Rank::Guru => "",
        (_, true) => " The gate to the next rank is open.",
        (true, false) => " The next rank needs a Boss beaten through its structure.",
        _ => "",
    };
    Page {
        title: "Train",
        icon: "xp",
        note: format!(
            "Level {}, with {} of {PROOFS_TO_A_LEVEL} Proofs.{gate}{unspent}",
            hero.level, hero.career.proofs
        ),
        groups: vec![
            ("Sub-discipline", elements.filter(|row| row.choices[0].refusal.is_none()).collect()),
            ("Attributes", raises.collect()),
            (
                "Talents",
                talents
                    .map(|it| row(it.name, "", &it.about, vec![choice(figure, "Learn", Errand::Talent(it.name))]))
                    .collect(),
            ),
            ("To learn", open.into_iter().map(|it| entry(it, "Learn", Errand::Pick(it.name))).collect()),
            ("Held", hero.held(content).map(|it| entry(it, "Retrain", Errand::Retrain(it.name))).collect()),
        ],
    }
}

fn kit(figure: &Fighter, hero: &Character) -> Page {
    let (content, [brews, primes], next) =
        (figure.content, hero.prepares(figure.content), hero.prepared(figure.content));
    let relic = |(index, relic): (usize, &crate::rules::terhia::hero::Relic)| {
        let seat = |piece: Piece| choice(figure, format!("Seat in {}", piece.word()), Errand::Seat(index, Some(piece)));
        let sockets = Piece::ALL
            .into_iter()
            .filter(|&piece| hero.check_seat(index, piece).is_ok())
            .take(2)
            .map(seat)
            .collect::<Vec<_>>();
        let choices = match relic.seat {
            Some(_) => vec![choice(figure, "Unseat", Errand::Seat(index, None))],
            None if sockets.is_empty() => vec![seat(Piece::Trinket)],
            None => sockets,
        };
        row(relic.name, relic.seat.map_or("", Piece::word), relic.describe(content), choices)
    };
    let times = |count: usize| if count > 0 { format!("×{count} at its next Rest") } else { String::new() };
    let devices = hero.held(content).filter(|it| primes && it.is_device()).map(|it| {
        row(
            it.name,
            times(next.primed.iter().filter(|&&name| name == it.name).count()),
            &it.about,
            vec![choice(figure, "Prime", Errand::Prime(it.name))],
        )
    });
    let known: Vec<&Entry> = doses::known(content, hero.rank()).filter(|_| brews).collect();
    let pairs = known.iter().enumerate().flat_map(|(nth, first)| {
        known[nth + 1..].iter().filter(|it| it.is_draught() == first.is_draught()).map(move |second| [first, second])
    });
    let mixes = pairs.map(|pair| {
        let dose = pair.map(|it| it.name).to_vec();
        let count =
            next.doses.iter().filter(|other| other.len() == 2 && dose.iter().all(|name| other.contains(name))).count();
        row(
            doses::label(&dose),
            times(count),
            format!("{} {}", pair[0].about, pair[1].about),
            vec![choice(figure, "Compound", Errand::Compound(dose))],
        )
    });
    let gear = Piece::ALL
        .into_iter()
        .filter_map(|piece| Some(row(piece.word(), hero.tier(piece), &hero.intrinsic(piece, content)?.0, Vec::new())));
    Page {
        title: "Kit",
        icon: "pack",
        note: if hero.gear.is_empty() {
            "Starting gear has no bonuses and no sockets."
        } else {
            "Seating a relic takes a Breather."
        }
        .into(),
        groups: vec![
            ("Relics", hero.relics.iter().enumerate().map(relic).collect()),
            ("Devices", devices.collect()),
            ("Doses", mixes.collect()),
            ("Gear", gear.collect()),
        ],
    }
}
