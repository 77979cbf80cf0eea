//! Universal VTT: JSON that holds a picture, with walls, doors and lights measured in squares.

mod layout;
mod read;
mod write;

use serde::{Deserialize, Serialize, de::IgnoredAny};

pub use read::import;
pub use write::export;

/// In squares, with y growing downward.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Spot {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct Resolution {
    #[serde(default)]
    map_origin: Spot,
    map_size: Spot,
    #[serde(default)]
    pixels_per_grid: f64,
}

/// A door or a window. Its `position` and `rotation` are not to be relied on.
#[derive(Deserialize)]
struct Portal {
    bounds: Vec<Spot>,
    closed: Option<bool>,
}

#[derive(Deserialize)]
struct Lamp {
    position: Spot,
    range: Option<f64>,
    intensity: Option<f64>,
    /// `AARRGGBB`.
    color: Option<String>,
}

#[derive(Default, Deserialize)]
struct Environment {
    baked_lighting: Option<bool>,
    ambient_light: Option<String>,
}

/// Programs leave out the keys that they have no use for.
#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    line_of_sight: Option<Vec<Vec<Spot>>>,
    objects_line_of_sight: Option<Vec<Vec<Spot>>>,
    portals: Option<Vec<Portal>>,
    lights: Option<Vec<Lamp>>,
    environment: Option<Environment>,
    image: Option<String>,
    /// It is read apart, so that a fault in it spoils nothing else.
    embattle: Option<IgnoredAny>,
}

/// What the format cannot hold, under the key `embattle`. Other programs pass over it.
#[derive(Serialize, Deserialize)]
struct Ours {
    /// As RON.
    map: String,
    /// The map's own picture, in base64. The file's `image` has terrain painted over it.
    picture: Option<String>,
    /// Of the file's `image`, to tell whether something else has changed it.
    image_hash: String,
}

fn hash(image: &str) -> String {
    blake3::hash(image.as_bytes()).to_string()
}
