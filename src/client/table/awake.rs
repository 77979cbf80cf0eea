//! Keeping the screens on while a table is in use, since nobody touches the laptop during a break.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

/// Shorter than any desktop's shortest time to blanking.
const EVERY: Duration = Duration::from_secs(20);

/// The screens may sleep again once this is dropped.
pub struct Vigil {
    _alive: Arc<()>,
}

impl Vigil {
    pub fn keep() -> Self {
        let alive = Arc::new(());
        let watched = Arc::downgrade(&alive);
        std::thread::spawn(move || stir(&watched));
        Self { _alive: alive }
    }
}

/// A screen that sleeps anyway loses nothing, so a failure is let go.
#[cfg(target_os = "linux")]
fn stir(alive: &Weak<()>) -> Option<()> {
    use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};
    let (connection, _) = x11rb::connect(None).ok()?;
    while alive.strong_count() > 0 {
        connection.force_screen_saver(ScreenSaver::RESET).ok()?.check().ok()?;
        std::thread::sleep(EVERY);
    }
    None
}

#[cfg(not(target_os = "linux"))]
fn stir(_: &Weak<()>) -> Option<Duration> {
    Some(EVERY)
}
