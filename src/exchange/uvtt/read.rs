//! Reading Universal VTT, whichever program wrote it.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use serde::Deserialize;

use super::{
    File, Lamp, Ours, Spot, hash,
    layout::{Layout, listed},
};
use crate::{
    art,
    draft::Draft,
    exchange::{
        Imported,
        picture::{bare_name, open_ground, pixels, stem, stored},
        regrid::{checked_size, clip},
    },
    files::{LARGEST_FILE, Problem, Source, counted, read_at_most},
    grid::{Grid, Point},
    map::{LONGEST_SIDE, Light, MOST_MARKS, MOST_WALLS, Map, Picture, Scenery, Wall, WallKind},
};

/// As much RON as a file of our own may have.
const LONGEST_MAP_TEXT: usize = 16 << 20;
/// Of lists and objects, each of which takes many times the room of its text.
const MOST_PARTS: usize = 3_000_000;
const LAMPLIGHT: [u8; 3] = [0xff, 0xcc, 0x80];

pub fn import(path: &Path) -> Result<Imported, Problem> {
    let source = Source::from_bytes(path.display().to_string(), &read_at_most(path, LARGEST_FILE)?);
    if source.text.bytes().filter(|byte| b"[{".contains(byte)).count() > MOST_PARTS {
        return Err(Problem::new(
            path.display(),
            format!("this JSON is over the limit of {MOST_PARTS} lists and objects"),
        ));
    }
    let file: File = serde_json::from_str(&source.text).map_err(|error| explain(path, &error))?;
    let (scenery, name, mut left_out) = (Scenery::shipped()?, stem(path), Vec::new());
    let map = match file.embattle.and_then(|_| our_map(&source, &file, &scenery, &mut left_out)) {
        Some(map) => map,
        None => {
            if file.embattle.is_some() {
                left_out.push("Embattle's own terrain and labels are left out: the file has changed since.".into());
            }
            their_map(&file, &name, &scenery, &mut left_out).map_err(|cause| Problem::new(path.display(), cause))?
        }
    };
    Ok(Imported { draft: Draft::of_map(map, &name), left_out, attachments: Default::default() })
}

fn explain(path: &Path, error: &serde_json::Error) -> Problem {
    if error.is_eof() {
        return Problem::new(path.display(), "the file ends too soon: it may have been cut short");
    }
    let words = error.to_string();
    let words: String = words.rsplit_once(" at line ").map_or(&*words, |(words, _)| words).chars().take(200).collect();
    let problem = Problem::new(path.display(), format!("this is not a Universal VTT map: {words}"));
    Problem { at: Some((error.line(), error.column().max(1))), ..problem }
}

/// The map that this file was written from, if it can be read and the rest of the file still agrees with it.
fn our_map(source: &Source, file: &File, scenery: &Scenery, left_out: &mut Vec<String>) -> Option<Map> {
    #[derive(Deserialize)]
    struct Keyed {
        embattle: Ours,
    }
    let ours = serde_json::from_str::<Keyed>(&source.text).ok()?.embattle;
    if ours.map.len() > LONGEST_MAP_TEXT || ours.image_hash != hash(file.image.as_deref()?) {
        return None;
    }
    let mut map =
        Map::read(Source::new("", &ours.map).root(), scenery).ok().filter(|map| Layout::of(map).fits(file))?;
    if let Some(picture) = &mut map.picture {
        picture.file = bare_name(&picture.file).into();
        picture.bytes = Ok(stored(from_base64(&ours.picture?).ok()?, left_out).ok()?);
    }
    Some(map)
}

fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let text = text.strip_prefix("data:").and_then(|rest| rest.split_once(',')).map_or(text, |(_, data)| data);
    let decode = |text: &str| BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('='));
    decode(text)
        .or_else(|_| decode(&text.split_ascii_whitespace().collect::<String>()))
        .map_err(|_| "its picture is damaged or cut short: it is not base64".into())
}

/// How a file's squares lie on the map.
struct Frame {
    /// The centre of the top left cell, as the file measures.
    first: [f64; 2],
    /// The picture's top left and bottom right, in columns and rows.
    edges: [[f64; 2]; 2],
}

impl Frame {
    fn cells(&self, spot: Spot) -> [f64; 2] {
        [spot.x - self.first[0], spot.y - self.first[1]]
    }
}

fn their_map(file: &File, name: &str, scenery: &Scenery, left_out: &mut Vec<String>) -> Result<Map, String> {
    let [origin, extent] = [file.resolution.map_origin, file.resolution.map_size].map(|spot| [spot.x, spot.y]);
    // The grid's lines are at whole numbers even where the picture was cropped between them.
    let line = |value: f64| (value + 0.5).floor();
    let [columns, rows] = checked_size([0, 1].map(|axis| line(origin[axis] + extent[axis]) - line(origin[axis])))?;
    let first = origin.map(|value| line(value) + 0.5);
    let edges = [[0.0; 2], extent].map(|far| [0, 1].map(|axis| origin[axis] - first[axis] + far[axis]));
    let frame = Frame { first, edges };
    let walls = walls(file, &frame, left_out)?;
    let mut lights = lights(file, &frame, left_out)?;
    let picture = picture(file, &frame, name, left_out)?;
    let is_baked = file.environment.as_ref().is_some_and(|around| around.baked_lighting == Some(true));
    lights.iter_mut().for_each(|light| light.is_painted = is_baked && picture.is_some());
    let ground = if picture.is_some() { open_ground()? } else { scenery.tile("Flagstones")? };
    let mut map = Map::new(Grid::Square, (0, 0), columns, vec![ground; (columns * rows) as usize], walls);
    (map.lights, map.picture) = (lights, picture);
    Ok(map)
}

fn picture(file: &File, frame: &Frame, name: &str, left_out: &mut Vec<String>) -> Result<Option<Picture>, String> {
    let Some(image) = file.image.as_deref().map(str::trim).filter(|image| !image.is_empty()) else {
        left_out.push("The file has no picture, so the ground is plain.".into());
        return Ok(None);
    };
    let bytes = from_base64(image)?;
    let ([from, mut to], pixels) = (frame.edges, pixels(&bytes)?);
    // A picture that was only scaled still covers the map. One of another shape goes by the stated size of a cell.
    let (cell, stated) = (pixels[0] / (to[0] - from[0]), file.resolution.pixels_per_grid);
    if (pixels[1] - cell * (to[1] - from[1])).abs() > 2.0 + pixels[1] / 200.0 && stated >= 1.0 {
        to = [0, 1].map(|axis| from[axis] + pixels[axis] / stated);
        left_out.push("The picture is not the shape of the map, and may not cover it.".into());
    }
    let corners = Point::from_cells(from[0], from[1]).zip(Point::from_cells(to[0], to[1]));
    let corners = corners.filter(|(from, to)| from.x < to.x && from.y < to.y).ok_or("its picture fits no map")?;
    let bytes = stored(bytes, left_out)?;
    let file = format!("{name}.{}", art::ending_of(&bytes).unwrap_or("png"));
    Ok(Some(Picture { file, corners: corners.into(), bytes: Ok(bytes) }))
}

/// Adds a line such as "Left out 3 doors off the picture.", unless there are none.
fn tally(left_out: &mut Vec<String>, count: usize, thing: &str, why: &str) {
    left_out.extend((count > 0).then(|| format!("Left out {} {why}.", counted(count, thing))));
}

fn walls(file: &File, frame: &Frame, left_out: &mut Vec<String>) -> Result<Vec<Wall>, String> {
    // A wall along the very edge may be written a hair outside it.
    const HAIR: f64 = 0.0005;
    let inside = [frame.edges[0].map(|edge| edge - HAIR), frame.edges[1].map(|edge| edge + HAIR)];
    let lines = listed(&file.line_of_sight).iter().chain(listed(&file.objects_line_of_sight));
    let segments = lines.flat_map(|line| line.windows(2)).map(|ends| (ends, WallKind::Wall, false));
    let doors = listed(&file.portals).iter().map(|door| (&*door.bounds, WallKind::Door, door.closed == Some(false)));
    // Each is counted for walls, and then for doors.
    let (mut walls, mut empty, mut outside) = (Vec::new(), [0; 2], [0; 2]);
    for (ends, kind, is_open) in segments.chain(doors) {
        let [from, to] = [ends.first(), ends.last()].map(|end| frame.cells(end.copied().unwrap_or_default()));
        let has_length = (to[0] - from[0]).hypot(to[1] - from[1]) * f64::from(Point::PER_CELL) >= 1.5;
        match clip([from, to], inside) {
            Some(_) if walls.len() == MOST_WALLS => {
                return Err(format!("a map has at most {MOST_WALLS} walls and doors, and this has more"));
            }
            Some(line) => walls.push(Wall { kind, line, is_open }),
            None if has_length => outside[usize::from(kind.is_door())] += 1,
            None => empty[usize::from(kind.is_door())] += 1,
        }
    }
    for (index, thing) in ["wall", "door"].into_iter().enumerate() {
        tally(left_out, outside[index], thing, "off the picture");
        tally(left_out, empty[index], thing, "of no length");
    }
    if walls.iter().any(|wall| wall.is_open) {
        left_out.push("The format does not tell windows from open doors, so each is an open door.".into());
    }
    Ok(walls)
}

impl Lamp {
    pub(super) fn colour(&self) -> Option<[u8; 3]> {
        let digits = self.color.as_deref()?.trim().trim_start_matches('#');
        let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        matches!(digits.len(), 6 | 8).then_some(colour)
    }
}

fn lights(file: &File, frame: &Frame, left_out: &mut Vec<String>) -> Result<Vec<Light>, String> {
    let lamps = listed(&file.lights);
    if lamps.len() > MOST_MARKS {
        return Err(format!("a map has at most {MOST_MARKS} lights, and this has {}", lamps.len()));
    }
    let light = |lamp: &Lamp| {
        let [x, y] = frame.cells(lamp.position);
        let range = lamp.range.unwrap_or(0.0).clamp(0.0, LONGEST_SIDE as f64) as f32;
        Some(Light {
            at: Point::from_cells(x, y)?,
            range,
            colour: lamp.colour().unwrap_or(LAMPLIGHT),
            is_painted: false,
        })
    };
    let lights: Vec<_> = lamps.iter().filter_map(light).collect();
    tally(left_out, lamps.len() - lights.len(), "light", "thousands of cells off the picture");
    let unread = lamps.iter().filter(|lamp| lamp.color.is_some() && lamp.colour().is_none());
    tally(left_out, unread.count(), "light colour", "that could not be read");
    if lamps.iter().any(|lamp| lamp.intensity.is_some_and(|intensity| intensity != 1.0)) {
        left_out.push("Left out how bright each light is.".into());
    }
    let ambient = file.environment.as_ref().and_then(|around| around.ambient_light.as_deref());
    if ambient.is_some_and(|colour| !colour.to_lowercase().ends_with("ffffff")) {
        left_out.push("Left out the ambient light.".into());
    }
    Ok(lights)
}
