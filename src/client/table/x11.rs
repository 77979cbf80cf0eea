//! What winit does not do on X11: notice monitors coming and going, and keep the screens awake.
//! Either failing loses nothing, so failures are let go.

use std::{
    sync::{Arc, Mutex, Once},
    time::Duration,
};

use x11rb::{
    connection::Connection,
    protocol::{
        randr::{ConnectionExt as _, NotifyMask},
        xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, ScreenSaver},
    },
};

use super::{super::job, Monitor};

/// Shorter than any desktop's shortest time to blanking.
const STIR_EVERY: Duration = Duration::from_secs(20);

static MONITORS: Mutex<Option<Vec<Monitor>>> = Mutex::new(None);

/// None until the server has said, or if it cannot.
pub fn monitors() -> Option<Vec<Monitor>> {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| _ = std::thread::spawn(watch));
    MONITORS.lock().ok()?.clone()
}

fn watch() -> Option<()> {
    let (server, screen) = x11rb::connect(None).ok()?;
    let root = server.setup().roots.get(screen)?.root;
    server.randr_select_input(root, NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE).ok()?;
    server
        .change_window_attributes(root, &ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY))
        .ok()?;
    loop {
        let listed = server.randr_get_monitors(root, true).ok()?.reply().ok()?.monitors;
        let described = listed.iter().map(|it| {
            let name = String::from_utf8_lossy(&server.get_atom_name(it.name).ok()?.reply().ok()?.name).into_owned();
            Some(Monitor { name, corner: [it.x, it.y].map(i32::from), pixels: [it.width, it.height].map(u32::from) })
        });
        let described = described.collect();
        *MONITORS.lock().ok()? = described;
        job::wake();
        server.wait_for_event().ok()?;
    }
}

/// The screens may sleep again once this is dropped.
pub fn keep_awake() -> Arc<()> {
    let vigil = Arc::new(());
    let watched = Arc::downgrade(&vigil);
    std::thread::spawn(move || {
        let (server, _) = x11rb::connect(None).ok()?;
        while watched.strong_count() > 0 {
            server.force_screen_saver(ScreenSaver::RESET).ok()?.check().ok()?;
            std::thread::sleep(STIR_EVERY);
        }
        Some(())
    });
    vigil
}
