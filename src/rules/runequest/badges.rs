//! Conditions, as the board and the sheet name them.

use super::{
    checks::Lower,
    combat::{grapple, impale},
    fighter::Fighter,
    magic::{self, spirits},
    state::{Holding, State, Status},
};
use crate::battle::{Badge, Table};
use crate::files::counted;

/// Its icon, its name, and what it does, where `#` stands for its power.
pub const fn words(state: State) -> (&'static str, &'static str, &'static str) {
    match state {
        State::Dead => ("dead", "Dead", "Past all help."),
        State::Prone => ("prone", "Prone", "It crawls, attacks badly, and is easier to hit."),
        State::Bleeding => {
            ("bleed", "Bleeding", "Loses 1 HP each round that it fails CON × 5. First Aid or healing stops it.")
        }
        State::Exhausted => ("tired", "Exhausted", "It can do nothing until its fatigue is above 0."),
        State::Heroic => ("courage", "Heroic", "It fights on from the ground, for this round."),
        State::Surprised => ("surprised", "Surprised", "3 strike ranks late, and easier to hit."),
        State::Unseen => ("hidden", "Unseen", "Attacks on it are made nearly blind."),
        State::Poisoned => ("poison", "Poisoned", "A poison of potency # works three rounds after it was taken."),
        State::Burning => ("fire", "Burning", "One location burns as each round ends."),
        State::Choking => ("smoke", "Choking", "It holds its breath with a CON roll, which gets harder each round."),
        State::Tending => ("first-aid", "Giving First Aid", "Five rounds of it heal a wound."),
        State::Studied => ("book", "Has studied", "It has spent this week."),
        State::LostAttacks => ("dazed", "Loses attacks", "Its next #, to a fumble."),
        State::LostParries => ("exposed", "Loses parries", "Its next #, to a fumble."),
        State::LostDodges => ("exposed", "Loses a Dodge", "To a fumble."),
        State::NoAttacks => ("dazed", "Cannot attack", "After a fumble."),
        State::NoParry => ("exposed", "Cannot parry", "After a fumble."),
        State::Floored => ("tumble", "Floored", "It cannot get up yet."),
        State::Lamed => ("slow", "Lamed", "It moves at half speed."),
        State::Dazzled => ("blur", "Dazzled", "-#% to attack and parry, until it has had time out of melee."),
        State::Blinded => ("blind", "Blinded", "No attack or parry, until it has had time out of melee."),
        State::Exposed => ("exposed", "Exposed", "Foes attack it at +#%."),
        State::Shaken => ("weakened", "Shaken", "-#% to attack."),
        State::Befuddled => ("dazed", "Befuddled", "No action and no defense, until it rolls INT × 5 as a round ends."),
        State::Maddened => ("control", "Maddened", "It attacks its own side, until it rolls INT × 5 as a round ends."),
        State::Bladesharp => ("attack", "Bladesharp", "# points, each adding 5% to attack and 1 to damage."),
        State::Countermagic => ("reflect", "Countermagic", "Strength #. It stops a spell that is not 2 stronger."),
        State::Demoralized => ("terror", "Demoralized", "It attacks at half its chance."),
        State::Protection => ("protection", "Protection", "+# armor everywhere."),
        State::Speedart => ("shoot", "Speedart", "+15% and +3 damage with missiles."),
        State::Absorption => ("flux", "Absorption", "# points, each turning 2 of a foe's spell into magic points."),
        State::Berserk => ("berserk", "Berserk", "Double attack chance, and no defense, spell, shock or fatigue."),
        State::Commanded => ("control", "Commanded", "It fights for whoever cast the spell."),
        State::Commanding => ("voice", "Commanding", "It spends a round giving a beast its orders."),
        State::Collapsed => ("terror", "Collapsed", "Senseless from Fear."),
        State::Shield => ("ward", "Shield", "# points, each giving 2 armor and 2 Countermagic."),
        State::SoulSight => ("eye", "Soul Sight", "Foes' magic points show on their sheets."),
        State::TrueWeapon => ("sun", "True Weapon", "The weapon's dice are rolled twice."),
        State::DamageResistance => {
            ("fortified", "Damage Resistance", "A blow must overcome # on the resistance table.")
        }
        State::MysticVision => ("eye", "Mystic Vision", "Foes' magic points show on their sheets, to the nearest ten."),
        State::Palsy => ("paralysis", "Palsy", "The location is useless."),
        State::SpellResistance => ("reflect", "Spell Resistance", "A spell must overcome # on the resistance table."),
        State::Stupefied => ("sleep", "Stupefied", "No action and no defense, until it is hurt."),
        State::Tapping => ("flux", "Tapping", "It keeps what it took for as long as it concentrates."),
        State::Treated => ("leaf", "Treated", "The location heals # HP when the party rests."),
        State::Visible => ("eye", "Visible", "It can attack the living."),
        State::Haunting => ("spirit", "In spirit combat", "It fights on until one of the two has no magic points."),
        State::Haunted => ("spirit", "Beset by a spirit", "It cannot attack, and must roll INT × 3 to cast a spell."),
        State::Possessed => ("spirit", "Open to possession", "The game master says what comes of it."),
    }
}

fn of_status(figure: &Fighter, status: &Status) -> Badge {
    let (icon, name, about) = words(status.state);
    let on = status.on.map_or_else(String::new, |on| format!("On the {}. ", Lower(on)));
    let until = match status.until.map(|until| until.saturating_sub(figure.world.round())) {
        Some(rounds @ 2..) => format!(" {rounds} more rounds."),
        _ => String::new(),
    };
    let is_minor = matches!(status.state, State::Dead | State::Prone | State::Studied | State::Visible);
    let about = about.replace("# points", &counted(status.power, "point")).replace('#', &status.power.to_string());
    Badge { icon, name, about: format!("{on}{about}{until}"), is_minor }
}

pub fn of(figure: &Fighter) -> Vec<Badge> {
    let shown = figure.vitals.statuses.iter().filter(|it| it.state != State::Haunted || spirits::is_beset(figure));
    let mut badges: Vec<Badge> = shown.map(|status| of_status(figure, status)).collect();
    if figure.is(State::Dead) {
        badges.retain(|badge| badge.name == words(State::Dead).1);
        return badges;
    }
    let mut add = |icon, name, about: String| badges.push(Badge { icon, name, about, is_minor: name == "Disengaged" });
    let plight = figure.vitals.plight;
    let is_engaged = || !super::scene::Scene::of(figure.world).engagers(figure, figure.pose.at).is_empty();
    let plain = [
        (
            figure.hit_points() <= 0 && !figure.is_spirit(),
            "skull",
            "Dying",
            "It dies as the round ends, unless magic heals it.",
        ),
        (plight.is_senseless, "unconscious", "Unconscious", "It can do nothing."),
        (plight.is_disabled, "weakened", "Disabled", "With its chest or abdomen at 0, it can only heal itself."),
        (plight.is_in_shock, "stun", "In shock", "With a limb maimed, it can only heal itself."),
        (magic::carried(figure).is_some(), "spell", "Casting", "Its spell runs on from the last round."),
        (
            figure.doings.is_clear && !figure.is_out && is_engaged(),
            "withdraw",
            "Disengaged",
            "It can leave this round with no parting blow.",
        ),
    ];
    plain.into_iter().filter(|it| it.0).for_each(|(_, icon, name, about)| add(icon, name, about.into()));
    let limbs = figure.body.parts.iter().filter(|part| part.is.is_limb() && figure.is_useless(part.name));
    let (maimed, useless): (Vec<_>, Vec<_>) =
        limbs.map(|part| part.name).partition(|name| figure.vitals.maimed.contains(name));
    for (name, parts) in
        [("Useless limb", useless), ("Maimed", maimed)].into_iter().filter(|(_, parts)| !parts.is_empty())
    {
        add(
            "limb",
            name,
            format!("Its {}.", parts.into_iter().map(|it| Lower(it).to_string()).collect::<Vec<_>>().join(" and ")),
        );
    }
    if !figure.vitals.lodged.is_empty() {
        let all: Vec<_> = figure.vitals.lodged.iter().map(|it| impale::words(figure, it)).collect();
        add(
            "impale",
            "Impaled",
            format!("A {}. One in a wound stops healing, and hurts when it moves.", all.join(", and a ")),
        );
    }
    if figure.tire(Default::default()).total() < 0 && !figure.is_out {
        add("tired", "Tired", format!("{}% on every roll.", figure.fatigue()));
    }
    if let Some((by, hold)) = figure.held_by() {
        let name = if hold.is_locked { "Immobilized" } else { "Held" };
        add("held", name, format!("{} has its {}. It cannot move.", figure.world.name(by), grapple::held_words(&hold)));
    }
    if let Some(hold) = figure.world.of::<Holding>(figure.id) {
        add(
            "grapple",
            "Holding",
            format!("It has {}'s {}.", figure.world.name(hold.victim), grapple::held_words(hold)),
        );
    }
    if figure.is_out {
        // What has put it out of the fight comes first, and is all that the board needs.
        let fates = ["Dying", "Unconscious", "In shock", "Disabled", "Exhausted"];
        badges.sort_by_key(|badge| fates.iter().position(|&fate| fate == badge.name).unwrap_or(fates.len()));
        badges.iter_mut().skip(1).for_each(|badge| badge.is_minor |= badge.name != words(State::Bleeding).1);
    }
    badges
}
