//! What the benchmark times inside the library. It is no part of the interface.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    battle::{Command, Game, Id, Ruling, Weather},
    map::WallId,
    rules,
    saves::SaveFile,
    sim,
};

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times.get(times.len() / 2).copied().unwrap_or_default()
}

fn rule(game: &mut Game, ruling: Ruling) -> Result<(), String> {
    game.send(Command::Rule(ruling)).map(drop).map_err(|refusal| refusal.to_string())
}

/// The longest that any one step takes, over some fights of an encounter played by the computer.
pub fn slowest_step(encounter: &Path, fights: u64) -> Result<Duration, String> {
    let mut arena = sim::Arena::new(&rules::open(encounter)?.into());
    Ok((0..fights).map(|seed| arena.slowest_step(seed)).max().unwrap_or_default())
}

/// The whole of a step that opens or shuts the map's first wall, a door, in fog: sight, history and the players' copy.
pub fn fog_update(encounter: &Path) -> Result<Duration, String> {
    let mut game = Game::new(Arc::new(rules::open(encounter)?), 1);
    rule(&mut game, Ruling::Weather(Weather::Fog))?;
    let timed = |_| {
        let start = Instant::now();
        rule(&mut game, Ruling::Door(WallId(0))).map(|()| start.elapsed())
    };
    (0..51).map(timed).collect::<Result<_, _>>().map(median)
}

/// How long saving takes round each of some steps of a game in fog.
pub fn saving(encounter: &Path, folder: &Path, steps: [usize; 2]) -> Result<[Duration; 2], String> {
    const ROUND: usize = 25;
    let mut game = Game::new(Arc::new(rules::open(encounter)?), 1);
    let (mut file, mut times) = (SaveFile::create(folder, &game)?, Vec::new());
    rule(&mut game, Ruling::Weather(Weather::Fog))?;
    for step in 0..steps[0].max(steps[1]) + ROUND {
        rule(&mut game, Ruling::Health { figure: Id(1), change: if step % 2 == 0 { -1 } else { 1 } })?;
        let start = Instant::now();
        file.write(&game)?;
        times.push(start.elapsed());
    }
    Ok(steps.map(|step| median(times[step.saturating_sub(ROUND)..step + ROUND].to_vec())))
}
