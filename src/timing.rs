//! What the benchmark times inside the library. It is no part of the interface.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    battle::{Aim, Audience, Command, Event, Game, Id, Player, Role, Ruling, Side, Weather},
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

/// A wound, and on the next step its cure.
fn scratch(step: usize) -> Ruling {
    Ruling::Health { figure: Id(1), change: if step.is_multiple_of(2) { -1 } else { 1 } }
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
        rule(&mut game, scratch(step))?;
        let start = Instant::now();
        file.write(&game)?;
        times.push(start.elapsed());
    }
    Ok(steps.map(|step| median(times[step.saturating_sub(ROUND)..step + ROUND].to_vec())))
}

/// The advice is taken, and people pass.
pub(crate) fn drift(game: &mut Game) -> Result<Vec<Event>, String> {
    let step = match game.question().map(|question| question.advice) {
        Some(advice) => game.answer(advice),
        None => game.send(if game.can_advance() { Command::Advance } else { Command::Pass }),
    };
    step.map_err(|refusal| refusal.to_string())
}

/// What the pointer costs: every route of the first figure with the forecast of its longest, and then the odds of
/// the fifth figure's attack on the sixth.
pub fn pointing(encounter: &Path) -> Result<[Duration; 2], String> {
    let mut game = Game::new(Arc::new(rules::open(encounter)?), 1);
    let mut timed = |figure, role| {
        let deed = loop {
            let (battle, is_asking) = (game.battle(), game.question().is_some());
            let is_up = !is_asking && battle.turn().is_some_and(|turn| turn.figures.contains(&figure));
            let mut choices = battle.rules().choices(battle.world(), figure).into_iter();
            match choices.find(|choice| is_up && choice.role == role && choice.refusal.is_none()) {
                Some(choice) => break choice.deed,
                None => drop(drift(&mut game)?),
            }
        };
        let once = |_| {
            let (start, battle) = (Instant::now(), game.battle());
            let routes = (role == Role::Move).then(|| battle.rules().routes(battle.world(), figure, &deed, &[]));
            let longest = routes.into_iter().flatten().max_by_key(|route| route.cost);
            let aim = longest.map_or(Aim::Figure(Id(6)), |route| Aim::Route(route.poses));
            let forecast = game.forecast(&Command::Do { figure, deed: deed.clone(), aim }, Audience::Master);
            forecast.refusal.map_or(Ok(start.elapsed()), |refusal| Err(refusal.to_string()))
        };
        (0..21).map(once).collect::<Result<_, _>>().map(median)
    };
    Ok([timed(Id(1), Role::Move)?, timed(Id(5), Role::Attack)?])
}

/// Plays the computer's first round, or else so many rulings, and then saves the game and opens it again.
pub fn play_save_and_reopen(encounter: &Path, steps: usize, folder: &Path) -> Result<(), String> {
    let mut game = Game::new(Arc::new(rules::open(encounter)?), 1);
    game.send(Command::Seat { side: Side::PARTY, player: Player::Computer }).map_err(|why| why.to_string())?;
    while steps == 0 && game.battle().round() == 1 && game.battle().outcome().is_none() {
        drift(&mut game)?;
    }
    (0..steps).try_for_each(|step| rule(&mut game, scratch(step)))?;
    let mut file = SaveFile::create(folder, &game)?;
    file.write(&game)?;
    let path = file.path().to_owned();
    drop((file, game));
    Ok(SaveFile::open(&path).map(drop)?)
}
