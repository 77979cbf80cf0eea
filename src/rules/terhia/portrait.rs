//! How figures, their boons and hexes, and zones are shown on the board.

use bevy_ecs::prelude::*;

use super::{
    board::{Block, Board},
    bosses::POOLS,
    content::{Condition, Defense, Grade, Knack, Rulebook, Trait},
    fighter::Fighter,
    profile::Profile,
    state::{Boss, Dead, Downed, Elements, Extent, Initiative, Pools, Ruins, Status, Sustaining, Zone},
    stride::Stride,
};
use crate::{
    battle::{self, Aim, Badge, Emphasis, Id, Look, Plan, Player, Portrait, Stance, Table, Thing, Threat},
    files::{Name, counted},
    grid::{Cell, Pose},
};

pub fn look(profile: &Profile, is_armed: bool) -> Look {
    Look {
        armor: profile.wears[0],
        main_hand: profile.weapon.art.filter(|_| is_armed),
        off_hand: profile.wears[1],
        ..profile.look
    }
}

/// What it is, as in "Level 5 Warden" or "Adept Elite".
pub fn title(figure: &Fighter) -> String {
    let profile = figure.profile;
    match (profile.class, figure.owner()) {
        (Some(class), _) => format!("Level {} {class}", profile.level),
        (_, Some(owner)) => format!("{}'s summon", figure.world.name(owner)),
        _ if figure.is::<Pools>() => format!("{} Grand Beast", profile.rank),
        _ if profile.grade == Grade::Standard => format!("{} foe", profile.rank),
        _ => format!("{} {}", profile.rank, profile.grade),
    }
}

fn summary(figure: &Fighter) -> String {
    let [guard, ward] = [Defense::Guard, Defense::Ward].map(|defense| figure.plain_defense(defense).total());
    let mut lines = vec![format!("{} · Guard {guard} · Ward {ward}", title(figure))];
    let capacity = figure.capacity().total();
    let parts = [
        (capacity > 0).then(|| format!("Strain {}/{capacity}", figure.strain())),
        figure
            .profile
            .class
            .filter(|_| figure.cap(None) > 0)
            .map(|_| format!("{} {}", figure.resource_name(), figure.resource())),
        figure.get::<Elements>().map(|elements| elements.chosen.to_string()),
        (figure.vitals.marks > 0).then(|| format!("Marks {}", figure.vitals.marks)),
        figure.get::<Boss>().map(|boss| format!("Phase {}", boss.phase + 1)),
        figure.profile.class.is_none().then(|| format!("{} · Speed {}", figure.profile.weapon.name, figure.speed())),
    ];
    lines.push(parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    if super::state::is_turn_of(figure.world, figure.id) && figure.is_up() {
        let budget = figure.budget();
        let actions = budget.actions + budget.plain_actions;
        lines.push(format!(
            "Left: {}, {} Quick, {}",
            counted(actions, "Action"),
            budget.quicks,
            counted(figure.movement(), "square")
        ));
    }
    lines.join("\n")
}

pub fn of(figure: &Fighter) -> Portrait {
    let stance = match () {
        () if !figure.is_up() => Stance::Out,
        () if figure.vitals.aloft > 0 => Stance::Flying,
        () if figure.has(Condition::Prone) => Stance::Prone,
        () => Stance::Standing,
    };
    let intent = figure.memory().intent.filter(|&id| figure.is_up() && figure.world.has::<battle::Figure>(id));
    Portrait {
        look: look(figure.profile, !figure.can(Knack::EmptyHanded)),
        stance,
        health: figure.vigor(),
        full_health: figure.full_vigor(),
        health_word: figure.vigor_word(),
        badges: badges(figure),
        body: Vec::new(),
        summary: summary(figure),
        plan: intent.map(|id| Plan {
            icon: "eye",
            words: format!("to go for {}", figure.world.name(id)),
            aim: Aim::Figure(id),
        }),
    }
}

fn status_badge(figure: &Fighter, status: &Status) -> Badge {
    let content = figure.content;
    let entry = status.condition().map(|it| content.condition(it)).or_else(|| content.entries.get(status.origin.entry));
    let stacks = if status.stacks > 0 && (status.condition().is_some() || status.stacks > 1) {
        format!("At {}. ", status.stacks)
    } else {
        String::new()
    };
    let is_sourced = matches!(
        status.condition(),
        Some(Condition::Frightened | Condition::Grabbed | Condition::Bound | Condition::Quarry)
    );
    let source = if is_sourced && status.origin.by != figure.id {
        format!("By {}. ", figure.world.name(status.origin.by))
    } else {
        String::new()
    };
    Badge {
        icon: entry.map_or("boon", |entry| content.icon(entry)),
        name: status.name(),
        about: format!("{stacks}{source}{}{}", entry.map_or("", |entry| &entry.about), status.term.words()),
        is_minor: status.condition() == Some(Condition::Prone) || !figure.is_up(),
    }
}

pub fn badges(figure: &Fighter) -> Vec<Badge> {
    let (mut badges, content) = (Vec::new(), figure.content);
    let mut add = |icon, name, about: String, is_minor| badges.push(Badge { icon, name, about, is_minor });
    match (figure.get::<Dead>(), figure.get::<Downed>()) {
        (Some(Dead { has_fled: true, .. }), _) => add("ran", "Gone", "It has left the fight.".into(), true),
        (Some(_), _) => add("dead", "Dead", "Only a Guru can do anything about it.".into(), true),
        (_, Some(Downed { clock, is_stable: true })) => {
            add("first-aid", "Stable", format!("Downed, with its Death Clock stopped at {clock}."), false)
        }
        (_, Some(Downed { clock, .. })) => add(
            "unconscious",
            "Downed",
            format!("Its Death Clock is at {clock}, and drops with each turn and each wound."),
            false,
        ),
        _ => {}
    }
    if figure.get::<Initiative>().is_some_and(|it| it.is_surprised) {
        add("surprised", "Surprised", "It loses its first turn, and has no Reaction until then.".into(), false);
    }
    if let Some(kept) = figure.get::<Sustaining>() {
        add("strain", "Sustaining", format!("{}.", kept.origin.name), false);
    }
    if figure.vitals.aloft > 0 {
        add("flying", "Flying", format!("{} up.", figure.vitals.aloft), true);
    }
    if let Some(pools) = figure.get::<Pools>().filter(|_| figure.is_up()) {
        let pool = |nth: usize| {
            format!(
                "{} {}{}",
                POOLS[nth],
                pools.left[nth],
                if pools.key == Some(nth as u8) { " (the key)" } else { "" }
            )
        };
        add("heart", "Pools", format!("Its {}.", [0, 1, 2].map(pool).join(", ")), true);
    }
    badges.extend(figure.statuses.iter().map(|status| status_badge(figure, status)));
    for &condition in
        Condition::ALL.iter().filter(|&&it| figure.is_up() && figure.status(it).is_none() && figure.has(it))
    {
        let entry = content.condition(condition);
        badges.push(Badge {
            icon: content.icon(entry),
            name: condition.word(),
            about: entry.about.clone(),
            is_minor: false,
        });
    }
    for entry in figure
        .zones()
        .filter(|(_, zone)| zone.extent != Extent::Cells && figure.is_up())
        .filter_map(|(_, zone)| content.entries.get(zone.origin.entry))
    {
        if badges.iter().all(|badge| badge.name != entry.name.as_str()) {
            badges.push(Badge {
                icon: content.icon(entry),
                name: entry.name.as_str(),
                about: entry.about.clone(),
                is_minor: true,
            });
        }
    }
    badges
}

pub fn things(world: &World) -> Vec<Thing> {
    let (content, mut things) = (&world.resource::<Rulebook>().0, Vec::new());
    let razed = world.of::<Ruins>(Id::TABLE).map_or(&[][..], |ruins| &ruins.razed);
    let rubble = |&at: &Cell| Thing { at, art: Name::new("rubble"), is_item: false, about: "Broken down.".into() };
    things.extend(razed.iter().map(rubble));
    for (_, zone) in world.all::<Zone>() {
        // The computer's traps are not shown to the people who play against it.
        let is_secret = zone.traits.contains(&Trait::Knack(Knack::Concealed))
            && world.side(zone.origin.by) != battle::Side::PARTY
            && world.player(world.side(zone.origin.by)) == Player::Computer;
        let (art, cells): (_, Vec<Cell>) = match zone.extent {
            Extent::Around(radius) => (
                Some(Name::new("halo")),
                Block::of(world, zone.origin.by).into_iter().flat_map(|it| it.grown(radius.into()).cells()).collect(),
            ),
            _ => (zone.art, zone.cells.clone()),
        };
        let about = format!(
            "{}. {}{}",
            zone.origin.name,
            content.entries.get(zone.origin.entry).map_or("", |entry| &entry.about),
            zone.term.words()
        );
        let on_map = cells.into_iter().filter(|&cell| !is_secret && world.map().index(cell).is_some());
        things.extend(art.into_iter().flat_map(|art| on_map.clone().map(move |at| (art, at))).map(|(art, at)| Thing {
            at,
            art,
            is_item: false,
            about: about.clone(),
        }));
    }
    things.sort_by_key(|thing| thing.at.y);
    things
}

pub fn reach(figure: &Fighter, pose: Pose) -> Vec<battle::Zone> {
    let cells = figure.block.moved_to(pose.at).grown(figure.threat()).cells().collect();
    vec![battle::Zone { word: "reach", cells, emphasis: Emphasis::Middling, is_outline: true }]
}

pub fn threat(figure: &Fighter) -> Threat {
    let (stride, board) = (Stride::new(figure, None), Board::of(figure.world));
    let around = |block: Block, reach: i32| block.grown(reach).cells().filter(|&cell| !board.square(cell).is_solid);
    let search = stride.search(figure.block.at, if figure.may_move().is_ok() { figure.speed() } else { 0 });
    let ends = search.reached().map(|(_, step)| stride.landed(step.to.at)).filter(|&block| stride.can_stop(block));
    let mut after_moving: Vec<Cell> = ends.flat_map(|block| around(block, figure.threat())).collect();
    let range = figure.profile.weapon.range.map_or(0, i32::from);
    after_moving.extend(around(figure.block, range).filter(|&cell| board.sees(figure.block, board.spot(cell))));
    after_moving.sort_unstable();
    after_moving.dedup();
    Threat {
        now: around(figure.block, figure.threat()).filter(|&cell| !figure.block.contains(cell)).collect(),
        after_moving,
    }
}
