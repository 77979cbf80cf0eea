//! How a figure, its intent, its arcs and what it has dropped are shown on the board.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    badges, captions,
    checks::Lower,
    combat::proficiency,
    fighter::Fighter,
    scene::{Arc, arc},
    sheet,
    state::{Lying, State},
};
use crate::{
    battle::{Aim, Emphasis, Plan, Portrait, Region, Stance, Table, Thing, Zone},
    files::Name,
    grid::Pose,
};

pub fn of(figure: &Fighter) -> Portrait {
    let region = |part: &super::content::Part| Region {
        name: part.name.as_str(),
        drawn: part.drawn,
        left: figure.left(part),
        full: figure.full(part),
        armor: figure.armor(part.name),
        is_useless: figure.is_useless(part.name),
    };
    let weapon = figure.held().find(|it| it.is_missile()).or(figure.main_weapon());
    let arms = weapon.map_or_else(String::new, |it| format!("\n{} {}%", it.name, proficiency(figure, it).total()));
    let (pow, is_spirit) = (figure.stat(super::content::Stat::Pow), figure.is_spirit());
    Portrait {
        look: figure.sheet.dressed(
            figure.content,
            figure.kit.hands.map(|item| item.map(|it| it.name)),
            figure.kit.mount,
        ),
        stance: match () {
            () if figure.is_out => Stance::Out,
            () if figure.is(State::Prone) => Stance::Prone,
            () => Stance::Standing,
        },
        health: if is_spirit { figure.vitals.magic_points } else { figure.hit_points() },
        full_health: if is_spirit { pow } else { figure.sheet.hit_points() },
        health_word: if is_spirit { "MP" } else { "HP" },
        badges: badges::of(figure),
        summary: match is_spirit {
            true => "A spirit. Weapons pass through it.".into(),
            false => format!(
                "MP {} · Fatigue {} · DEX rank {}{arms}",
                sheet::magic_points(figure),
                figure.fatigue(),
                figure.dex_rank()
            ),
        },
        plan: plan(figure),
        body: figure.body.parts.iter().map(region).collect(),
    }
}

fn plan(figure: &Fighter) -> Option<Plan> {
    let pending: Vec<_> = figure.doings.acts.iter().filter(|act| act.done.is_none()).collect();
    let Some(main) = pending.iter().find(|act| !act.action.is_preliminary()).or(pending.first()) else {
        let is_defending = figure.doings.is_stated && figure.doings.acts.is_empty() && figure.has_wits();
        let (icon, words) = captions::of(figure, Action::Defend);
        return is_defending.then_some(Plan { icon, words, aim: Aim::Nothing });
    };
    let words: Vec<_> = pending.iter().map(|act| captions::of_act(figure, act.action, &act.aim).1).collect();
    let aim = match &main.aim {
        Aim::Route(poses) => Aim::Route(
            poses[poses.iter().rposition(|it| it.at == figure.pose.at).map_or(0, |here| here + 1)..].to_vec(),
        ),
        aim => aim.clone(),
    };
    Some(Plan { icon: captions::of(figure, main.action).0, words: words.join(", then "), aim })
}

pub fn arcs(figure: &Fighter, pose: Pose) -> Vec<Zone> {
    let (grid, reach) = (figure.world.map().grid, figure.main_weapon().map_or(1, |weapon| weapon.reach.into()));
    let zone = |(which, word, emphasis): (Arc, _, _)| {
        let near = grid.within(pose.at, if which == Arc::Front { reach } else { 1 });
        Zone {
            word,
            cells: near.filter(|&cell| cell != pose.at && arc(grid, pose, cell) == which).collect(),
            emphasis,
            is_outline: false,
        }
    };
    [
        (Arc::Front, "Front", Emphasis::Strong),
        (Arc::Flank, "Flank", Emphasis::Middling),
        (Arc::Rear, "Rear", Emphasis::Weak),
    ]
    .map(zone)
    .into()
}

pub fn things(world: &World) -> Vec<Thing> {
    let content = super::content::of(world);
    let thing = |(id, lying): (_, &Lying)| Thing {
        at: world.pose(id).at,
        art: content.weapons.get(lying.item.name).and_then(|weapon| weapon.art).unwrap_or(Name::new("club")),
        is_item: true,
        about: format!("{}'s {}", world.name(lying.owner), Lower(lying.item.name)),
    };
    world.all::<Lying>().map(thing).collect()
}
