use resvg::tiny_skia::Pixmap;

use crate::map::Map;

/// The bare ground, with no grid, walls or labels: picture, terrain and props. `window` is the top left and bottom
/// right on the plane of `place`, and it fills exactly `size` pixels.
pub(crate) fn ground(_map: &Map, _window: [[f32; 2]; 2], size: (u32, u32)) -> Result<Pixmap, String> {
    Pixmap::new(size.0, size.1).ok_or_else(|| "unwritten".into())
}
