//! What a map holds that no step or line of sight depends on: lights, labels and a picture.

use std::sync::Arc;

use crate::{files::Problem, grid::Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Light {
    pub at: Point,
    /// In cells.
    pub range: f32,
    pub colour: [u8; 3],
    /// Its glow is in the picture already.
    pub is_painted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub at: Point,
    pub text: String,
    /// For the game master alone.
    pub is_secret: bool,
}

/// A PNG, JPEG or WebP that lies under the terrain.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    /// Beside the map's own file.
    pub file: String,
    /// Top left and bottom right, so each axis stretches by itself.
    pub corners: [Point; 2],
    /// The file's contents. A map still opens without them.
    pub bytes: Result<Arc<[u8]>, Problem>,
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, self.corners) == (&other.file, other.corners)
    }
}
