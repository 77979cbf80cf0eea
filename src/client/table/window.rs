//! The TV's window: opened where it is wanted, closed when its monitor goes, and opened again when that is back.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::schedule::ScheduleLabel,
    prelude::*,
    window::{
        self, OnMonitor, PrimaryWindow, RequestRedraw, WindowCloseRequested, WindowLevel, WindowMode, WindowRef,
        WindowResolution,
    },
};
use bevy_egui::{EguiContext, EguiSchedule, PrimaryEguiContext, egui};

use super::{
    super::{Client, Screen, launch, probe, textures::Textures, theme},
    Monitor, Output, Setup, tv, x11,
};

const SETTLING_FRAMES: u8 = 3;
const TV_LAYER: RenderLayers = RenderLayers::layer(2);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct TvPass;

#[derive(Resource, Default)]
struct Opened {
    /// The window and its camera, and the monitor that they were opened to fill.
    tv: Option<(Entity, Entity, Option<Monitor>)>,
    /// egui learns of a new size a frame after the window does, so some frames follow each.
    settling: (UVec2, u8),
    /// A new window has a new egui context, which knows none of the old one's art.
    textures: Option<Textures>,
    vigil: Option<std::sync::Arc<()>>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Opened>().add_systems(Update, tend).add_systems(TvPass, draw);
    // Bevy would close a window along with its monitor, and closing the main one ends the program.
    app.add_observer(|placed: On<Insert, OnMonitor>, mut commands: Commands| {
        commands.entity(placed.entity).try_remove::<OnMonitor>();
    });
}

/// `known` is Bevy's own entity for the monitor, which it lacks for one that X11 gained after the start.
fn new_window(monitor: Option<&Monitor>, known: Option<Entity>) -> Window {
    let plain = Window { title: "Embattle TV".into(), resolution: (1280, 720).into(), focused: false, ..default() };
    match (monitor, known) {
        (None, _) => plain,
        (_, Some(known)) => Window { mode: WindowMode::BorderlessFullscreen(MonitorSelection::Entity(known)), ..plain },
        (Some(monitor), None) => Window {
            position: WindowPosition::At(monitor.corner.into()),
            resolution: WindowResolution::from(monitor.pixels).with_scale_factor_override(1.0),
            decorations: false,
            window_level: WindowLevel::AlwaysOnTop,
            ..plain
        },
    }
}

type OtherWindows<'w, 's> = Query<'w, 's, &'static Window, Without<PrimaryWindow>>;

fn tend(
    mut commands: Commands,
    mut client: NonSendMut<Client>,
    mut opened: ResMut<Opened>,
    known: Query<(Entity, &window::Monitor)>,
    (mut main, others): (Single<&mut Window, With<PrimaryWindow>>, OtherWindows),
    mut closings: MessageReader<WindowCloseRequested>,
    (mut redraw, mut quit): (MessageWriter<RequestRedraw>, MessageWriter<AppExit>),
) {
    let describe = |monitor: &window::Monitor| Monitor {
        name: monitor.name.clone().unwrap_or_else(|| "Screen".into()),
        corner: monitor.physical_position.into(),
        pixels: monitor.physical_size().into(),
    };
    let monitors = x11::monitors().unwrap_or_else(|| known.iter().map(|(_, monitor)| describe(monitor)).collect());
    let under = |window: &Window| {
        let corner = if let WindowPosition::At(corner) = window.position { corner } else { IVec2::ZERO };
        monitors
            .iter()
            .find(|it| it.holds((corner + window.physical_size().as_ivec2() / 2).into()))
            .or(monitors.first())
    };
    let tv = &mut client.tv;
    for closing in closings.read() {
        match opened.tv.as_ref().is_some_and(|(window, ..)| *window == closing.window) {
            true => tv.is_closed = true,
            false => _ = quit.write(AppExit::Success),
        }
    }
    let wanted = match tv.output.as_ref().filter(|_| !tv.is_closed) {
        Some(Output::Monitor(name)) => monitors.iter().find(|monitor| monitor.name == *name).map(Some),
        Some(Output::Window) => Some(None),
        Some(Output::OneScreen) | None => None,
    };
    if wanted != opened.tv.as_ref().map(|(.., monitor)| monitor.as_ref()) {
        if let Some((window, camera, _)) = opened.tv.take() {
            [camera, window].into_iter().for_each(|entity| commands.entity(entity).try_despawn());
        }
        (opened.textures, opened.settling.1) = (None, SETTLING_FRAMES);
        opened.tv = wanted.map(|monitor| {
            let known = known.iter().find(|(_, known)| Some(&describe(known)) == monitor).map(|(entity, _)| entity);
            let window = commands.spawn(new_window(monitor, known)).id();
            let camera =
                (launch::camera(TV_LAYER), RenderTarget::Window(WindowRef::Entity(window)), EguiSchedule::new(TvPass));
            (window, commands.spawn(camera).id(), monitor.cloned())
        });
    }
    let is_one_screen = tv.output == Some(Output::OneScreen);
    let mode =
        if is_one_screen { WindowMode::BorderlessFullscreen(MonitorSelection::Current) } else { WindowMode::Windowed };
    if main.mode != mode {
        main.mode = mode;
    }
    let window =
        if is_one_screen { Some(&**main) } else { opened.tv.as_ref().and_then(|(tv, ..)| others.get(*tv).ok()) };
    let shown = match wanted {
        Some(Some(monitor)) => Some((monitor, monitor.pixels.into())),
        _ => window.and_then(|window| Some((under(window)?, window.physical_size()))),
    };
    let shown = shown.map(|(monitor, size): (_, UVec2)| (monitor.clone(), egui::vec2(size.x as f32, size.y as f32)));
    let mut listed = monitors.clone();
    listed.sort_by_key(|monitor| Some(monitor) == under(&main));
    let size = window.map(Window::physical_size).unwrap_or_default();
    if (&tv.shown, &tv.monitors, opened.settling.0) != (&shown, &listed, size) {
        (tv.shown, tv.monitors, opened.settling) = (shown, listed, (size, SETTLING_FRAMES));
    }
    opened.vigil = tv.shown.is_some().then(|| opened.vigil.take().unwrap_or_else(x11::keep_awake));
    if let Some(left) = opened.settling.1.checked_sub(1) {
        opened.settling.1 = left;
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
