//! The TV's window: opened where it is wanted, closed when its monitor goes, and opened again when that is back.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::schedule::ScheduleLabel,
    prelude::*,
    window::{self, OnMonitor, PrimaryWindow, RequestRedraw, WindowCloseRequested, WindowMode, WindowRef},
};
use bevy_egui::{EguiContext, EguiSchedule, PrimaryEguiContext, egui};

use super::{
    super::{Client, Screen, launch, probe, textures::Textures, theme},
    Monitor, Output, Setup,
    awake::Vigil,
    tv,
};

const TV_LAYER: RenderLayers = RenderLayers::layer(2);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct TvPass;

/// The monitor that a window was last seen on.
#[derive(Component)]
struct LastOn(Entity);

#[derive(Resource, Default)]
struct Opened {
    /// The window and its camera, and where they were opened.
    tv: Option<(Entity, Entity, Output)>,
    /// A new window has a new egui context, which knows none of the old one's art.
    textures: Option<Textures>,
    vigil: Option<Vigil>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Opened>().add_systems(Update, tend).add_systems(TvPass, draw);
    // Bevy would close a window along with its monitor, and closing the main one ends the program.
    app.add_observer(|placed: On<Insert, OnMonitor>, links: Query<&OnMonitor>, mut commands: Commands| {
        if let Ok(link) = links.get(placed.entity) {
            commands.entity(placed.entity).try_insert(LastOn(link.0)).try_remove::<OnMonitor>();
        }
    });
}

fn tend(
    mut commands: Commands,
    mut client: NonSendMut<Client>,
    mut opened: ResMut<Opened>,
    monitors: Query<(Entity, &window::Monitor)>,
    mut windows: Query<(Entity, &mut Window, Option<&LastOn>, Has<PrimaryWindow>)>,
    mut closings: MessageReader<WindowCloseRequested>,
    (mut redraw, mut quit): (MessageWriter<RequestRedraw>, MessageWriter<AppExit>),
) {
    let describe = |(entity, monitor): (Entity, &window::Monitor)| {
        let name = monitor.name.clone().unwrap_or_else(|| "Screen".into());
        (entity, Monitor { name, pixels: [monitor.physical_width, monitor.physical_height] })
    };
    let mut monitors: Vec<_> = monitors.iter().map(describe).filter(|(_, monitor)| monitor.pixels[0] > 0).collect();
    monitors.sort_by(|a, b| a.1.name.cmp(&b.1.name));
    let tv = &mut client.tv;
    let before = (std::mem::take(&mut tv.monitors), tv.shown.take());
    tv.monitors = monitors.iter().map(|(_, monitor)| monitor.clone()).collect();
    for closing in closings.read() {
        match opened.tv.as_ref().is_some_and(|(window, ..)| *window == closing.window) {
            true => tv.is_closed = true,
            false => _ = quit.write(AppExit::Success),
        }
    }
    let named = |name: &String| monitors.iter().find(|(_, monitor)| monitor.name == *name);
    let wanted = tv.output.clone().filter(|output| match output {
        Output::Monitor(name) => !tv.is_closed && named(name).is_some(),
        Output::Window => !tv.is_closed,
        Output::OneScreen => false,
    });
    if wanted.as_ref() != opened.tv.as_ref().map(|(.., output)| output) {
        if let Some((window, camera, _)) = opened.tv.take() {
            [camera, window].into_iter().for_each(|entity| commands.entity(entity).try_despawn());
        }
        opened.textures = None;
        opened.tv = wanted.map(|output| {
            let mode = match &output {
                Output::Monitor(name) if let Some((monitor, _)) = named(name) => {
                    WindowMode::BorderlessFullscreen(MonitorSelection::Entity(*monitor))
                }
                _ => WindowMode::Windowed,
            };
            let window = Window {
                title: "Embattle TV".into(),
                mode,
                resolution: (1280, 720).into(),
                focused: false,
                ..default()
            };
            let window = commands.spawn(window).id();
            let camera =
                (launch::camera(TV_LAYER), RenderTarget::Window(WindowRef::Entity(window)), EguiSchedule::new(TvPass));
            (window, commands.spawn(camera).id(), output)
        });
        redraw.write(RequestRedraw);
    }
    let is_one_screen = tv.output == Some(Output::OneScreen);
    for (entity, mut window, last_on, is_main) in &mut windows {
        let mode = if is_one_screen {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        };
        if is_main && window.mode != mode {
            window.mode = mode;
        }
        if if is_main { is_one_screen } else { opened.tv.as_ref().is_some_and(|(tv, ..)| *tv == entity) } {
            let monitor = match &tv.output {
                Some(Output::Monitor(name)) => named(name),
                _ => monitors
                    .iter()
                    .find(|(monitor, _)| last_on.is_some_and(|last| last.0 == *monitor))
                    .or(monitors.first()),
            };
            let pixels = egui::vec2(window.physical_width() as f32, window.physical_height() as f32);
            tv.shown = monitor.map(|(_, monitor)| (monitor.clone(), pixels));
        }
    }
    opened.vigil = tv.shown.is_some().then(|| opened.vigil.take().unwrap_or_else(Vigil::keep));
    if (&before.0, &before.1) != (&tv.monitors, &tv.shown) {
        redraw.write(RequestRedraw);
    }
}

fn draw(
    mut context: Single<&mut EguiContext, Without<PrimaryEguiContext>>,
    mut client: NonSendMut<Client>,
    mut opened: ResMut<Opened>,
) {
    let (ctx, client) = (&*context.get_mut(), &mut *client);
    let Some(textures) = &mut opened.textures else {
        opened.textures = Some(Textures::default());
        theme::dress(ctx);
        return ctx.request_repaint();
    };
    textures.begin_frame();
    let painter = egui::Painter::new(ctx.clone(), egui::LayerId::background(), egui::Rect::EVERYTHING);
    // Until the interface has its true size, nothing is shown at a false one.
    let glass = client.tv.glass().filter(|glass| theme::zoom_to(ctx, glass.pixels_per_point));
    // egui learns of a new size a frame after the window does.
    if glass.is_some_and(|glass| (glass.size - ctx.viewport_rect().size()).length() > 2.0) && client.tv.shown.is_some()
    {
        ctx.request_repaint();
    }
    match (glass, &mut client.screen) {
        (Some(glass), _) if matches!(client.tv.setup, Some(Setup::Scale(_))) => {
            tv::paint_rule(&painter, glass, glass.rect().center())
        }
        (Some(glass), Screen::Play(session)) if client.tv.is_uncovered && session.is_at_table() => {
            session.show_on_tv(&painter.with_clip_rect(glass.rect()), textures, glass, &client.picture);
        }
        _ => tv::paint_cover(&painter.with_clip_rect(ctx.viewport_rect()), textures, ctx.viewport_rect()),
    }
    probe::publish(ctx, "tv");
}
