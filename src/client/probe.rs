//! Tells a test that drives the real window where things are on it. Off unless `EMBATTLE_PROBE` names a file.

use std::{
    path::PathBuf,
    sync::{LazyLock, Mutex},
};

use bevy_egui::egui::{Context, Pos2};

static FILE: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::var_os("EMBATTLE_PROBE").map(Into::into));
static SEEN: Mutex<Vec<(&str, String, Pos2)>> = Mutex::new(Vec::new());

pub fn note(kind: &'static str, at: Pos2, label: impl FnOnce() -> String) {
    if let Some(mut seen) = FILE.as_ref().and_then(|_| SEEN.lock().ok()) {
        seen.push((kind, label(), at));
    }
}

/// Forgets whatever `paint` notes, as it is only a picture of something else.
pub fn unnoticed(paint: impl FnOnce()) {
    let before = SEEN.lock().map_or(0, |seen| seen.len());
    paint();
    SEEN.lock().iter_mut().for_each(|seen| seen.truncate(before));
}

/// A line for each thing drawn this frame: kind, x and y in pixels, and label.
/// The TV's go in a file of their own, with that ending.
pub fn publish(ctx: &Context, ending: &str) {
    let (Some(path), Ok(mut seen)) = (FILE.as_ref(), SEEN.lock()) else { return };
    let scale = ctx.pixels_per_point();
    let lines: String = seen
        .drain(..)
        .map(|(kind, label, at)| format!("{kind}\t{:.0}\t{:.0}\t{label}\n", at.x * scale, at.y * scale))
        .collect();
    let part = path.with_extension("part");
    let _ = std::fs::write(&part, lines).and_then(|()| std::fs::rename(&part, path.with_extension(ending)));
}
