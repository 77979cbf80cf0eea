//! Standees from the user's own pictures.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use resvg::tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{FIGURE_CANVAS, FIGURE_FEET, decode, trimmed};
use crate::files::{Name, Problem, own};

/// Sharp in print at the largest size of figure.
const LONGEST_SIDE: u32 = 1024;
/// The room above its feet, which leaves its base in sight.
const ROOM: [f32; 2] = [FIGURE_CANVAS[0] - 28.0, FIGURE_FEET[1] - 10.0];

type Found = Option<Result<Arc<Pixmap>, Problem>>;

/// A picture is read once, since every zoom draws it again.
static KNOWN: LazyLock<Mutex<HashMap<Name, Found>>> = LazyLock::new(Mutex::default);

/// For a picture that has just arrived. True if it had been looked for before.
pub(crate) fn forget_standee(body: Name) -> bool {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner).remove(&body).is_some()
}

/// For a picture that came with a fight.
pub(crate) fn lend_standee(body: Name, picture: Arc<[u8]>) {
    own::lend(body, picture);
    forget_standee(body);
}

/// None for a body that is drawn as it ships.
pub(crate) fn own_standee(body: Name) -> Found {
    let load = || {
        Some(own::standee(body)?.and_then(|(path, bytes)| {
            let whole = decode(&bytes, LONGEST_SIDE).map_err(|cause| Problem::new(path.display(), cause))?;
            trimmed(&whole).map(Arc::new).ok_or_else(|| Problem::new(path.display(), "this picture is blank"))
        }))
    };
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(body).or_insert_with(load).clone()
}

fn redrawn(picture: &Pixmap, onto: &mut Pixmap, place: Transform) {
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    onto.draw_pixmap(0, 0, picture.as_ref(), &paint, place, None);
}

/// Stands it on the canvas's feet, as large as fits.
pub(super) fn stand(picture: &Pixmap, onto: &mut Pixmap, canvas: Transform) {
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let scale = (ROOM[0] / width).min(ROOM[1] / height);
    // Shrunk by more than half at once, it would sparkle.
    match Pixmap::new(picture.width() / 2, picture.height() / 2).filter(|_| scale * canvas.sx < 0.5) {
        Some(mut half) => {
            redrawn(picture, &mut half, Transform::from_scale(0.5, 0.5));
            stand(&half, onto, canvas);
        }
        None => {
            let corner = canvas.pre_translate(FIGURE_FEET[0] - width * scale / 2.0, FIGURE_FEET[1] - height * scale);
            redrawn(picture, onto, corner.pre_scale(scale, scale));
        }
    }
}
