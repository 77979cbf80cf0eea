//! Each piece of art that a Tiled map draws, and where, as Tiled's own renderer has it.

use std::{collections::BTreeMap, path::Path, rc::Rc};

use resvg::tiny_skia::Transform;

use super::{
    Pixels,
    cells::{Gid, Laid},
    document::{Backdrop, Contents, Document, Style},
    notes::Notes,
    object::{Object, Shape},
    tileset::{Image, TileRef},
};
use crate::{
    art,
    files::{LARGEST_FILE, Problem, read_at_most},
};

const MOST_REPEATS: usize = 1_000_000;

/// Part of an image, as it is tinted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut {
    /// Its place in `Stamps::images`.
    pub image: usize,
    pub corner: [i32; 2],
    pub size: [i32; 2],
    pub tint: [u8; 4],
}

pub struct Stamp {
    pub cut: Cut,
    pub centre: Pixels,
    /// Its scale, flips and rotation, about that centre.
    pub turn: Transform,
    pub opacity: f32,
}

impl Stamp {
    /// From its centre to the sides of the box round it.
    pub fn reach(&self) -> Pixels {
        let ([width, height], turn) = (self.cut.size.map(|side| f64::from(side) / 2.0), self.turn);
        [(turn.sx, turn.kx), (turn.ky, turn.sy)].map(|(x, y)| f64::from(x.abs()) * width + f64::from(y.abs()) * height)
    }
}

#[derive(Default)]
pub struct Stamps {
    /// From the bottom up.
    pub list: Vec<Stamp>,
    /// Those that are drawn from, each with its size.
    pub images: Vec<(Image, [i32; 2])>,
    places: BTreeMap<Image, usize>,
    /// The same by address, since comparing paths for every cell is slow.
    addresses: BTreeMap<*const Path, usize>,
    repeats: usize,
}

impl Stamps {
    pub fn of(document: &Document, notes: &mut Notes) -> Result<Self, Problem> {
        let mut stamps = Self::default();
        for layer in &document.layers {
            let style = &layer.style;
            match &layer.contents {
                Contents::Tiles(_) if style.is_hidden => notes.leave_out("the art of hidden tile layers"),
                Contents::Tiles(laid) => stamps.add_tiles(document, style, laid, notes)?,
                Contents::Objects(all) => all.iter().try_for_each(|object| stamps.add_object(object, style, notes))?,
                Contents::Image(backdrop) => stamps.add_backdrop(document, style, backdrop)?,
            }
        }
        Ok(stamps)
    }

    /// Its place in `images`, and its size.
    fn measure(&mut self, image: &Image) -> Result<(usize, [i32; 2]), Problem> {
        let address = Rc::as_ptr(&image.path);
        let place = match self.addresses.get(&address).or_else(|| self.places.get(image)) {
            Some(&place) => place,
            None => {
                let (width, height) = art::dimensions(&read_at_most(&image.path, LARGEST_FILE)?)
                    .map_err(|cause| Problem::new(image.path.display(), cause))?;
                self.places.insert(image.clone(), self.images.len());
                self.images.push((image.clone(), [width as i32, height as i32]));
                self.images.len() - 1
            }
        };
        self.addresses.insert(address, place);
        Ok((place, self.images[place].1))
    }

    fn cut(&mut self, tile: &TileRef, tint: [u8; 4], notes: &mut Notes) -> Result<Option<Cut>, Problem> {
        let (set, frame) = (&tile.set, tile.special().and_then(|special| special.first_frame));
        if set.is_stand_in {
            return Ok(None);
        } else if frame.is_some() {
            notes.leave_out("tiles' animations, after the first frame");
        }
        let id = frame.unwrap_or(tile.id);
        let own = set.specials.get(&id).and_then(|special| Some((special.image.as_ref()?, special.part)));
        let cut = match (own, &set.sheet) {
            (Some((image, [left, top, width, height])), _) => {
                let (image, whole) = self.measure(image)?;
                let fit = |side: i32, room: i32| if side == 0 { room } else { side.min(room) };
                let size = [fit(width, whole[0] - left), fit(height, whole[1] - top)];
                (size[0] > 0 && size[1] > 0).then_some(Cut { image, corner: [left, top], size, tint })
            }
            (None, Some(sheet)) => {
                let (image, whole) = self.measure(sheet)?;
                let pitch = set.tile.map(|side| side + set.spacing);
                let [columns, rows] = [0, 1].map(|axis| (whole[axis] - set.margin + set.spacing) / pitch[axis]);
                (columns > 0 && id as i32 / columns < rows).then(|| {
                    let at = [id as i32 % columns, id as i32 / columns];
                    Cut { image, corner: [0, 1].map(|axis| set.margin + at[axis] * pitch[axis]), size: set.tile, tint }
                })
            }
            (None, None) => None,
        };
        if cut.is_none() {
            notes.leave_out(UNKNOWN_TILES);
        }
        Ok(cut)
    }

    fn add_tiles(&mut self, map: &Document, style: &Style, laid: &[Laid], notes: &mut Notes) -> Result<(), Problem> {
        let layout = map.frame.layout;
        let cell = layout.tile.map(f64::from);
        let mut laid: Vec<_> = laid.iter().map(|laid| (layout.centre(laid.at), laid.gid)).collect();
        let [across, down] = map.is_reversed.map(|is_reversed| if is_reversed { -2.0 } else { 2.0 });
        laid.sort_by_key(|([x, y], _)| ((y * down) as i64, (x * across) as i64));
        for (centre, gid) in laid {
            let Some(tile) = map.tilesets.tile(gid) else {
                notes.leave_out(UNKNOWN_TILES);
                continue;
            };
            let Some(cut) = self.cut(&tile, style.tint, notes)? else { continue };
            let mut size = if tile.set.fits_grid { cell } else { cut.size.map(f64::from) };
            let (mut turn, offset) = fitted(&tile, &cut, size);
            if layout.grid.is_hex() {
                let sixths = u8::from(gid.has(Gid::DIAGONAL)) + 2 * u8::from(gid.has(Gid::THIRD_TURN));
                turn = flipped(turn, gid).post_rotate(60.0 * f32::from(sixths));
            } else if gid.has(Gid::DIAGONAL) {
                turn = flipped(turn.post_concat(Transform::from_row(0.0, 1.0, 1.0, 0.0, 0.0, 0.0)), gid);
                size.reverse();
            } else {
                turn = flipped(turn, gid);
            }
            // It hangs from the cell's bottom left corner.
            let [x, y] = style.shift(centre);
            let centre = [x + (size[0] - cell[0]) / 2.0 + offset[0], y + (cell[1] - size[1]) / 2.0 + offset[1]];
            self.list.push(Stamp { cut, centre, turn, opacity: style.opacity });
        }
        Ok(())
    }

    fn add_object(&mut self, object: &Object, style: &Style, notes: &mut Notes) -> Result<(), Problem> {
        let Shape::Tile(tile) = &object.shape else { return Ok(()) };
        if object.is_hidden {
            notes.leave_out("the art of hidden tile objects");
        } else if let Some(cut) = self.cut(tile, style.tint, notes)? {
            let size = if object.size.contains(&0.0) { cut.size.map(f64::from) } else { object.size };
            let (turn, offset) = fitted(tile, &cut, size);
            let centre = object.place([0, 1].map(|axis| (0.5 - tile.set.anchor[axis]) * size[axis] + offset[axis]));
            let turn = flipped(turn, tile.gid).post_rotate(object.rotation as f32);
            self.list.push(Stamp { cut, centre, turn, opacity: style.opacity });
        }
        Ok(())
    }

    fn add_backdrop(&mut self, map: &Document, style: &Style, backdrop: &Backdrop) -> Result<(), Problem> {
        let ((image, size), bounds) = (self.measure(&backdrop.image)?, map.frame.bounds());
        let [columns, rows] = [0, 1].map(|axis| {
            let [first, last] = bounds.map(|corner| (corner[axis] - style.offset[axis]) / f64::from(size[axis]));
            if backdrop.repeats[axis] { first.floor() as i64..last.ceil() as i64 } else { 0..1 }
        });
        self.repeats += ((columns.end - columns.start) * (rows.end - rows.start)) as usize;
        if self.repeats > MOST_REPEATS {
            let cause = format!("it is repeated more than {MOST_REPEATS} times");
            return Err(Problem::new(backdrop.image.path.display(), cause));
        }
        self.list.extend(rows.flat_map(|row| columns.clone().map(move |column| [column, row])).map(|at| Stamp {
            cut: Cut { image, corner: [0; 2], size, tint: style.tint },
            centre: style.shift([0, 1].map(|axis| (at[axis] as f64 + 0.5) * f64::from(size[axis]))),
            turn: Transform::identity(),
            opacity: style.opacity,
        }));
        Ok(())
    }
}

const UNKNOWN_TILES: &str = "tiles that no tileset has an image for";

/// The scale that brings a tile to a size, and its tileset's offset at that scale.
fn fitted(tile: &TileRef, cut: &Cut, size: Pixels) -> (Transform, Pixels) {
    let mut scale = [0, 1].map(|axis| size[axis] / f64::from(cut.size[axis]));
    if tile.set.keeps_aspect {
        scale = [scale[0].min(scale[1]); 2];
    }
    (Transform::from_scale(scale[0] as f32, scale[1] as f32), [0, 1].map(|axis| tile.set.offset[axis] * scale[axis]))
}

fn flipped(turn: Transform, gid: Gid) -> Transform {
    let sign = |flag| if gid.has(flag) { -1.0 } else { 1.0 };
    turn.post_scale(sign(Gid::MIRRORED), sign(Gid::UPSIDE_DOWN))
}
