//! Prints each speed figure beside its target, with baselines from the same run. Needs Linux and Xvfb.

#[path = "../tests/program/screen.rs"]
mod screen;

use std::{
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use bevy::{asset::RenderAssetUsages, prelude::*, render::render_resource, winit::WinitSettings};
use bevy_ecs_tilemap::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use embattle::timing;
use screen::{PROGRAM, Running, Screen};

const ENCOUNTER: &str = "pericle-crossroads";
const FIGHTS: u32 = 3000;
const LAUNCHES: usize = 5;
const IDLE_SECONDS: u64 = 10;

fn main() {
    if std::env::args().any(|argument| argument == "--bare-window") {
        return bare_window();
    }
    let (one, two) = (fights_a_second(ENCOUNTER, 1), fights_a_second(ENCOUNTER, 2));
    println!("Fights a second, one core:   {one:7.0}    target 300");
    println!("Two cores against one:       {:7.2}x", two / one);
    println!("1,000 fights on two cores:   {:7.2} s  target 3", 1000.0 / two);
    let slowest = |id: &str| timing::slowest_step(id.as_ref(), 200).unwrap().as_secs_f64() * 1000.0;
    println!(
        "Slowest decision:            {:7.2} ms target 20 ({:.2} ms with a 4-hex drake)",
        slowest(ENCOUNTER),
        slowest("pericle-lair")
    );

    println!("Terhia's Novice fights:      {:7.0}    target 200 a second", fights_a_second("terhia-shingle", 1));
    let guru = slowest("terhia-causeway").max(slowest("terhia-harbor"));
    println!("Terhia's slowest at Guru:    {guru:7.2} ms target 100");
    println!("RuneQuest fights, 4 a side:  {:7.0}    target 200 a second", fights_a_second("runequest-ford", 1));

    let screen = Screen::new("benchmark");
    let mut bare = screen.command(std::env::current_exe().unwrap());
    let (bare_start, bare_window) = first_picture(&screen, bare.arg("--bare-window"));
    let bare_memory = peak_megabytes(&bare_window);
    drop(bare_window);
    let (start, window) = first_picture(&screen, screen.command(PROGRAM).args(["play", ENCOUNTER, "--seed", "1"]));
    println!(
        "First picture:               {:7.2}x   target 3 ({start:.2} s against {bare_start:.2} s)",
        start / bare_start
    );
    // The opening dice must have come to rest.
    sleep(Duration::from_secs(12));
    println!("Still board, share of a core:{:7.1}%   target 2", idle_share(&window));
    println!("Peak memory:                 {:7} MB target 400 (bare window {bare_memory} MB)", peak_megabytes(&window));
    drop(window);

    table(&screen);
    for (zoom, keys) in [("as it opens:", "b"), ("zoomed out: ", "b ctrl+0")] {
        let [small, large] = ["20x20", "200x200"].map(|size| painting_frame(&screen, size, keys));
        println!("Painting 200x200, {zoom}{:6.2}x   target 2 ({large:.0} ms against {small:.0} ms)", large / small);
    }
}

fn idle_share(window: &Running) -> f64 {
    let before = cpu_ticks(window);
    sleep(Duration::from_secs(IDLE_SECONDS));
    (cpu_ticks(window) - before) as f64 / IDLE_SECONDS as f64
}

fn table(screen: &Screen) {
    screen.calibrate(952.0);
    let mut command = screen.command(PROGRAM);
    command.args(["play", "pericle-crypt", "--table"]).env("EMBATTLE_PROBE", "probe").stderr(Stdio::null());
    let windows = Running(command.spawn().unwrap());
    sleep(Duration::from_secs(5));
    let lift_the_cover = ["search", "--name", "^Embattle$", "windowfocus", "sleep", "1", "key", "F2", "sleep", "4"];
    assert!(screen.command("xdotool").args(lift_the_cover).status().unwrap().success());
    assert!(std::fs::read_to_string(screen.folder.join("probe.tv")).unwrap().contains("Aldric"));
    println!("Both windows of a table:     {:7.1}%   target 2", idle_share(&windows));
    drop(windows);

    let (maze, milliseconds) = (screen.folder.join("maze.ron"), |time: Duration| time.as_secs_f64() * 1000.0);
    std::fs::write(&maze, maze_of_walls()).unwrap();
    println!("Fog, 100x100, 1,500 walls:   {:7.2} ms target 5", milliseconds(timing::fog_update(&maze).unwrap()));
    let [early, late] = timing::saving("pericle-crypt".as_ref(), &screen.folder, [50, 5000]).unwrap().map(milliseconds);
    println!(
        "Saving step 5,000:           {:7.2}x   target 2 ({late:.2} ms against {early:.2} ms at step 50)",
        late / early
    );
}

/// Five heroes and twenty foes among scattered walls, which leave far more in sight than rooms would.
fn maze_of_walls() -> String {
    let wall = |nth: usize| {
        let (place, kind) = (nth * 6131 % 10_000, if nth == 0 { "Door" } else { "Wall" });
        format!("(kind: {kind}, along: Edge(({}, {}), {})),", place % 100, place / 100, ["N", "NE", "SE"][nth % 3])
    };
    let figure = |nth: usize| match nth {
        0..5 => format!(r#"(is: "Aldric", side: "Heroes", at: ({}, 50)),"#, 44 + 3 * nth),
        _ => format!(r#"(is: "Goblin", side: "Foes", at: ({}, {})),"#, nth * 4, nth * 37 % 100),
    };
    format!(
        r#"Encounter(version: 1, name: "Maze", rules: "pericle", sides: [(name: "Heroes"), (name: "Foes")], figures: [{}],
            map: Map(version: 1, grid: Hex, legend: {{'.': (terrain: "Flagstones")}}, rows: [{}], walls: [{}]))"#,
        (0..25).map(figure).collect::<String>(),
        format!("\"{}\",", ".".repeat(100)).repeat(100),
        (0..1500).map(wall).collect::<String>(),
    )
}

/// The mean frame, in milliseconds, while the brush is dragged across a generated forest.
fn painting_frame(screen: &Screen, size: &str, keys: &str) -> f64 {
    let run = |command: &mut Command| assert!(command.output().unwrap().status.success());
    run(screen.command(PROGRAM).args(["generate", "forest", "--size", size, "-o", &format!("{size}.ron")]));
    let probe = screen.folder.join(size);
    let mut editor = screen.command(PROGRAM);
    editor.args(["edit", &format!("{size}.ron")]).env("EMBATTLE_PROBE", &probe);
    let _window = Running(editor.stderr(Stdio::null()).spawn().unwrap());
    sleep(Duration::from_secs(6));
    let mut script = format!("search --name Embattle windowfocus key {keys} sleep 1.5");
    for y in (160..560).step_by(50) {
        script += &format!(" mousemove 400 {y} mousedown 1");
        (400..800).step_by(3).for_each(|x| script += &format!(" sleep 0.008 mousemove {x} {y}"));
        script += " mouseup 1";
    }
    let mut strokes = Running(screen.command("xdotool").args(script.split(' ')).spawn().unwrap());
    sleep(Duration::from_millis(1600));
    // The probe is written once a frame.
    let (start, mut frames) = (Instant::now(), std::collections::HashSet::new());
    while strokes.0.try_wait().unwrap().is_none() {
        frames.insert(probe.metadata().unwrap().modified().unwrap());
        sleep(Duration::from_millis(3));
    }
    assert!(std::fs::read_to_string(&probe).unwrap().contains("Brush (on)"));
    start.elapsed().as_secs_f64() * 1000.0 / frames.len() as f64
}

fn fights_a_second(encounter: &str, jobs: u32) -> f64 {
    let start = Instant::now();
    let arguments = ["sim", encounter, "--fights", &FIGHTS.to_string(), "--jobs", &jobs.to_string()];
    assert!(Command::new(PROGRAM).args(arguments).output().unwrap().status.success());
    f64::from(FIGHTS) / start.elapsed().as_secs_f64()
}

/// The median time until terrain is on the screen, and the last window, still open.
fn first_picture(screen: &Screen, command: &mut Command) -> (f64, Running) {
    let mut times = Vec::new();
    loop {
        while screen.greenness() > 0.01 {
            sleep(Duration::from_millis(50));
        }
        let start = Instant::now();
        let window = Running(command.stderr(Stdio::null()).spawn().unwrap());
        while screen.greenness() < 0.1 {
            assert!(start.elapsed().as_secs() < 60, "no picture appeared");
            sleep(Duration::from_millis(15));
        }
        times.push(start.elapsed().as_secs_f64());
        if times.len() == LAUNCHES {
            times.sort_by(f64::total_cmp);
            return (times[LAUNCHES / 2], window);
        }
    }
}

fn process_file(window: &Running, name: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{name}", window.0.id())).unwrap()
}

/// User and system time, in hundredths of a second.
fn cpu_ticks(window: &Running) -> u64 {
    process_file(window, "stat").split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

fn peak_megabytes(window: &Running) -> u64 {
    let status = process_file(window, "status");
    status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()).unwrap().parse::<u64>().unwrap()
        / 1024
}

/// The baseline: Bevy with a plain tilemap and one panel.
fn bare_window() {
    fn lay(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
        commands.spawn((Camera2d, Msaa::Off));
        let extent = render_resource::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 };
        let (dimension, format) =
            (render_resource::TextureDimension::D2, render_resource::TextureFormat::Rgba8UnormSrgb);
        let texture = TilemapTexture::Single(images.add(Image::new_fill(
            extent,
            dimension,
            &[90, 140, 60, 255],
            format,
            RenderAssetUsages::default(),
        )));
        let (size, tilemap) = (TilemapSize { x: 20, y: 14 }, commands.spawn_empty().id());
        let mut storage = TileStorage::empty(size);
        fill_tilemap(TileTextureIndex(0), size, TilemapId(tilemap), &mut commands, &mut storage);
        let tile_size = TilemapTileSize { x: 64.0, y: 64.0 };
        let map_type = TilemapType::Hexagon(HexCoordSystem::ColumnEven);
        let anchor = TilemapAnchor::Center;
        commands.entity(tilemap).insert(TilemapBundle {
            grid_size: tile_size.into(),
            tile_size,
            map_type,
            size,
            storage,
            texture,
            anchor,
            ..default()
        });
    }
    fn panel(mut contexts: EguiContexts) -> Result {
        egui::Window::new("Panel").show(contexts.ctx_mut()?, |ui| ui.label("A bare window"));
        Ok(())
    }
    App::new()
        .add_plugins((DefaultPlugins, TilemapPlugin, EguiPlugin::default()))
        .insert_resource(WinitSettings::desktop_app())
        .add_systems(Startup, lay)
        .add_systems(EguiPrimaryContextPass, panel)
        .run();
}
