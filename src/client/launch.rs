//! Opening the window, letting it sleep, and saying what to do when it cannot be opened.

use std::{
    panic,
    sync::Mutex,
    time::{Duration, Instant},
};

use bevy::{
    camera::visibility::RenderLayers,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderPlugin,
    window::WindowResizeConstraints,
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiInput, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};

use super::{Client, board, table, theme, touch};

const NO_DISPLAY: &str = "no window can be opened, because there is no display to open it on.\n\
    Run Embattle from a desktop session (on Linux, X11 or XWayland, with DISPLAY set).\n\
    Every command but play and edit works without one.";
const NO_LIBRARY: &str = "no window can be opened, because a system library is missing.\n\
    On Debian or Ubuntu: apt-get install libxkbcommon-x11-0 libxcursor1 libxi6";
const NO_DRIVER: &str = "no graphics driver was found.\n\
    Install the Vulkan driver for your graphics card, or a software one.\n\
    On Debian or Ubuntu: apt-get install libvulkan1 mesa-vulkan-drivers";

pub(crate) fn run(client: Client) -> Result<(), String> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(NO_DISPLAY.into());
    }
    // Bevy and winit report a missing display, library or driver only by panicking.
    static FAILURE: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|info| {
        if let Ok(mut failure) = FAILURE.lock()
            && failure.is_empty()
        {
            *failure = info.to_string();
        }
    }));
    let exit = panic::catch_unwind(panic::AssertUnwindSafe(|| app(client).run()));
    drop(panic::take_hook());
    let failure = FAILURE.lock().map(|failure| failure.clone()).unwrap_or_default();
    let mentions = |words: &[&str]| words.iter().any(|word| failure.contains(word));
    match exit {
        Ok(AppExit::Success) => Ok(()),
        _ if mentions(&["Unable to find a GPU", "adapter"]) => Err(NO_DRIVER.into()),
        _ if mentions(&["libxkbcommon", "LibraryOpenError"]) => Err(NO_LIBRARY.into()),
        _ if mentions(&["event loop", "XOpenDisplay"]) => Err(NO_DISPLAY.into()),
        _ => Err(format!(
            "the window closed unexpectedly. Every finished step is saved, and Continue will resume it.\n{failure}"
        )),
    }
}

fn app(client: Client) -> App {
    let window = Window {
        title: "Embattle".into(),
        // The desktop entry finds the window by it.
        name: Some("embattle".into()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: theme::LEAST_ROOM.x,
            min_height: theme::LEAST_ROOM.y,
            ..default()
        },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off".into(), ..default() })
        // A sleeping window would never show a picture whose pipeline was still compiling.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    let [red, green, blue, _] = theme::TABLE.to_array();
    let mut app = App::new();
    app.add_plugins((plugins, EguiPlugin::default(), board::plugin, table::plugin))
        .insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep })
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_non_send(client)
        .add_systems(Startup, super::job::set_alarm)
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn((camera(board::MASTER_LAYER), PrimaryEguiContext))
        })
        .add_systems(
            PreUpdate,
            (mend_clock, mend_modifiers, mend_pointers)
                .chain()
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, super::draw);
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
    app
}

/// egui smooths its own edges, so nothing here needs multisampling.
pub(super) fn camera(layer: RenderLayers) -> impl Bundle {
    (Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled, layer)
}

/// Bevy's clock reads the end of the frame before. A press that wakes the window would seem to have been
/// held for the whole sleep, which is too long to be a click.
fn mend_clock(mut inputs: Query<&mut EguiInput>, time: Res<Time<Real>>) {
    let now = Instant::now().duration_since(time.startup()).as_secs_f64();
    inputs.iter_mut().for_each(|mut input| input.time = Some(now));
}

/// Fingers become the mouse. Keys work the game even if a tap has given the TV the keyboard.
fn mend_pointers(mut contexts: Query<(&mut EguiContext, &mut EguiInput, Has<PrimaryEguiContext>)>) {
    let mut keys = Vec::new();
    for (mut context, mut input, is_main) in &mut contexts {
        let now = input.time.unwrap_or_default();
        touch::translate(context.get_mut(), &mut input.events, now);
        keys.extend(
            input
                .events
                .extract_if(.., |event| !is_main && matches!(event, egui::Event::Key { .. } | egui::Event::Text(_))),
        );
    }
    contexts.iter_mut().filter(|(.., is_main)| *is_main).for_each(|(_, mut input, _)| input.events.append(&mut keys));
}

/// `bevy_egui` reports the modifier keys every frame, and egui takes any report as a reason to repaint.
/// It also reads them once a frame, so a chord let go within a slow frame would lose its modifier.
fn mend_modifiers(mut contexts: Query<(&mut EguiContext, &mut EguiInput)>, keys: Res<ButtonInput<KeyCode>>) {
    use KeyCode::*;
    let command = if cfg!(target_os = "macos") { [SuperLeft, SuperRight] } else { [ControlLeft, ControlRight] };
    for (mut context, mut input) in &mut contexts {
        for event in &mut input.events {
            if let egui::Event::Key { modifiers, pressed: true, .. } = event {
                modifiers.command |= keys.any_just_released(command);
                modifiers.shift |= keys.any_just_released([ShiftLeft, ShiftRight]);
            }
        }
        let held = context.get_mut().input(|input| input.modifiers);
        input.events.retain(|event| *event != egui::Event::ModifiersChanged(held));
    }
}
