//! Having somewhere to hide, and being found (§6.3).

use bevy_ecs::prelude::*;

use super::{
    board::{Board, Cover},
    checks::Check,
    content::{Attribute, Condition, Knack, Roll, Stat, Tag},
    doing::{Ids, Occasion},
    fighter::{Fighter, fighter, fighters},
    state::Statuses,
    statuses,
};
use crate::battle::{Flow, Id, Table};

pub fn is_sheltered(hider: &Fighter) -> bool {
    let board = Board::of(hider.world);
    let is_screened = |foe: Fighter| {
        board.terrain_cover(foe.block, hider.block) != Cover::None || !board.sees(foe.block, hider.block)
    };
    hider.block.cells().any(|cell| board.is_brush(cell))
        || fighters(hider.world).filter(|it| it.side != hider.side && it.is_up()).all(is_screened)
}

/// As its turn starts, it looks for each Hidden foe that it has a line to.
pub fn notice(world: &mut World, id: Id) -> Flow {
    let is_hidden =
        |(_, all): &(Id, &Statuses)| all.0.iter().any(|status| status.condition() == Some(Condition::Hidden));
    let hiders: Ids = world
        .all::<Statuses>()
        .filter(is_hidden)
        .map(|(hider, _)| hider)
        .filter(|&hider| world.side(hider) != world.side(id))
        .collect();
    for hider_id in hiders {
        let (seeker, hider) = (fighter(world, id)?, fighter(world, hider_id)?);
        if seeker.is_up() && hider.can(Knack::Unseen) && Board::of(world).sees(seeker.block, hider.block) {
            let stealth = hider.limited(Stat::Stealth, 10 + hider.check_bonus(Attribute::Poise, true).total());
            let mut check = Check::best(&seeker, &[Attribute::Reckoning, Attribute::Attunement], stealth, true);
            check.edge = check.edge.and(seeker.edge(Occasion::default(), |roll| roll == Roll::Notice));
            check.edge.advantage = check.edge.advantage.or(hider.is_tagged(Tag::Heavy).then_some("heavy armor"));
            let doing = seeker.plain_doing("Notice");
            drop((seeker, hider));
            if check.roll(world, &doing, "Notice")? {
                statuses::clear(world, hider_id, Condition::Hidden)?;
            }
        }
    }
    Ok(())
}
