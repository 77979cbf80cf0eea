//! Art as textures, drawn at the size that the screen needs and kept while it is in use.

use std::collections::HashMap;

use bevy_egui::egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureId, TextureOptions, pos2};
use resvg::tiny_skia::{IntRect, Pixmap};

use crate::{
    art,
    battle::Look,
    files::{Name, Problem},
    grid::Grid,
    map::{Map, Terrain, Tile},
};

/// Past this many pixels in all, textures that are not on screen are let go.
const MOST_PIXELS: usize = 8 << 20;
/// A picture is cut into squares of this size, which any graphics card will take.
pub const PIECE: u32 = 2048;
pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Picture(&'static str, String),
    Standee(Look),
    Item(Name),
    Map(Name),
    Tile(Name, Grid, u32),
    Piece((u64, usize), (u32, u32)),
}

#[derive(Default)]
pub struct Textures {
    /// By art and width in pixels, with the frame in which each was last used.
    kept: HashMap<(Key, u32), (TextureHandle, u64)>,
    frame: u64,
    /// Each body that has been asked for, with what is wrong with its picture until that has been told.
    bodies: HashMap<Name, Option<Problem>>,
    distant: Option<((u64, u64), TextureHandle)>,
    /// What each terrain, bare or under a prop, looks like from far off.
    colours: HashMap<(Name, Option<Name>), Color32>,
}

impl Textures {
    pub fn begin_frame(&mut self) {
        if self.kept.values().map(|(texture, _)| texture.size()[0] * texture.size()[1]).sum::<usize>() > MOST_PIXELS {
            self.kept.retain(|_, (_, used)| *used == self.frame);
        }
        self.frame += 1;
    }

    /// Widths come in steps, so that zooming redraws now and then and not every frame.
    fn get(&mut self, ctx: &Context, key: Key, width: f32, draw: impl FnOnce(f32) -> Option<Pixmap>) -> TextureId {
        let pixels = (((width * ctx.pixels_per_point()).max(8.0).log2() * 3.0).ceil() / 3.0).exp2().min(1800.0).round();
        let (texture, used) = self.kept.entry((key, pixels as u32)).or_insert_with(|| {
            let image = draw(pixels).map_or_else(
                || ColorImage::filled([1, 1], Color32::TRANSPARENT),
                |pixmap| {
                    ColorImage::from_rgba_premultiplied(
                        [pixmap.width() as usize, pixmap.height() as usize],
                        pixmap.data(),
                    )
                },
            );
            (ctx.load_texture("art", image, TextureOptions::LINEAR), 0)
        });
        *used = self.frame;
        texture.id()
    }

    pub fn picture(&mut self, ctx: &Context, folder: &'static str, name: &str, width: f32) -> TextureId {
        self.get(ctx, Key::Picture(folder, name.into()), width, |pixels| {
            art::picture(&format!("{folder}/{name}"), pixels)
        })
    }

    pub fn paint(&mut self, painter: &Painter, folder: &'static str, name: &str, rect: Rect, tint: Color32) {
        painter.image(self.picture(painter.ctx(), folder, name, rect.width()), rect, WHOLE, tint);
    }

    pub fn icon(&mut self, painter: &Painter, name: &str, rect: Rect) {
        self.paint(painter, "icons", name, rect, Color32::WHITE);
    }

    pub fn take_trouble(&mut self) -> Option<String> {
        let problem = self.bodies.values_mut().find_map(Option::take)?;
        Some(format!("{problem}\n\nOne of our own figures stands in for it."))
    }

    pub fn standee(&mut self, ctx: &Context, look: &Look, width: f32) -> TextureId {
        self.bodies.entry(look.body).or_insert_with(|| art::own_standee(look.body)?.err());
        self.get(ctx, Key::Standee(*look), width, |pixels| {
            art::standee(look, pixels / (art::FIGURE_CANVAS[0] + 2.0 * art::RIM))
        })
    }

    pub fn item(&mut self, ctx: &Context, name: Name, width: f32) -> TextureId {
        self.get(ctx, Key::Item(name), width, |pixels| art::item(name, pixels))
    }

    pub fn tile(&mut self, ctx: &Context, grid: Grid, terrain: &Terrain, variant: u32, width: f32) -> TextureId {
        self.get(ctx, Key::Tile(terrain.name, grid, variant), width, |pixels| {
            art::tile(grid, terrain, variant, pixels as u32)
        })
    }

    /// The square of a picture that starts at a pixel.
    pub fn piece(&mut self, ctx: &Context, picture: (u64, usize), whole: &Pixmap, (x, y): (u32, u32)) -> TextureId {
        self.get(ctx, Key::Piece(picture, (x, y)), 0.0, |_| {
            whole.clone_rect(IntRect::from_xywh(x as i32, y as i32, PIECE, PIECE)?)
        })
    }

    /// Drawn again only for another edition of the map.
    pub fn distant(
        &mut self,
        ctx: &Context,
        edition: (u64, u64),
        draw: impl FnOnce(&mut Self) -> ColorImage,
    ) -> TextureId {
        let kept = self.distant.take().filter(|(drawn, _)| *drawn == edition);
        let fresh = kept.unwrap_or_else(|| (edition, ctx.load_texture("ground", draw(self), TextureOptions::LINEAR)));
        self.distant.insert(fresh).1.id()
    }

    pub fn colour_of(&mut self, tile: &Tile) -> Color32 {
        let mean = |name: String| {
            let pixmap = art::picture(&name, 16.0)?;
            let sum = |channel| pixmap.data().iter().skip(channel).step_by(4).map(|&byte| u32::from(byte)).sum::<u32>();
            let [red, green, blue] = [0, 1, 2].map(|channel| (255 * sum(channel) / sum(3).max(1)) as u8);
            Some(Color32::from_rgb(red, green, blue))
        };
        *self.colours.entry((tile.terrain.name, tile.prop.map(|prop| prop.name))).or_insert_with(|| {
            let ground = mean(format!("terrain/{}-1", tile.terrain.name.key())).unwrap_or_default();
            let prop = tile.prop.and_then(|prop| mean(format!("props/{}", prop.name.key())));
            prop.map_or(ground, |prop| ground.lerp_to_gamma(prop, 0.7))
        })
    }

    pub fn map(&mut self, ctx: &Context, name: Name, map: &Map, width: f32) -> TextureId {
        self.get(ctx, Key::Map(name), width, |pixels| art::map_picture(map, pixels))
    }
}
