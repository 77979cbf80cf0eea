//! Writing Universal VTT.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD};
use resvg::tiny_skia::Transform;
use serde_json::{Value, json};

use super::{Ours, Spot, hash, layout::Layout};
use crate::{
    art::{self, MOST_PIXELS},
    draft::Draft,
    exchange::{
        Exporting,
        picture::{bare_name, to_png},
    },
    files::{LARGEST_FILE, Problem, write_atomically},
    map::{Light, Map, Wall, WallKind},
};

pub fn export(draft: &Draft, path: &Path, how: &Exporting) -> Result<Vec<String>, Problem> {
    let (mut map, mut remarks) = (draft.map.clone(), Vec::new());
    if let Some(Err(problem)) = map.picture.take_if(|picture| picture.bytes.is_err()).map(|picture| picture.bytes) {
        remarks.push(format!("The picture is left out: {problem}."));
    }
    if let Some(picture) = &mut map.picture {
        picture.file = bare_name(&picture.file).into();
    }
    let text = text(&map, how.cell_pixels).map_err(|cause| Problem::new(path.display(), cause))?;
    write_atomically(path, text)?;
    let has_lock = map.wall_list().iter().any(|wall| wall.kind == WallKind::LockedDoor);
    let warnings = [
        (map.grid.is_hex(), "Universal VTT cannot express hexes: other programs will lay squares over this map."),
        (draft.is_encounter(), "Universal VTT holds only the map: figures, goals and the story are left out."),
        (has_lock, "Other programs will show locked doors as plain ones."),
        (!map.labels.is_empty(), "Other programs will not show the labels."),
    ];
    remarks.extend(warnings.into_iter().filter(|(is_so, _)| *is_so).map(|(_, warning)| warning.into()));
    Ok(remarks)
}

fn text(map: &Map, cell_pixels: u32) -> Result<String, String> {
    let layout = Layout::of(map);
    let [columns, rows] = layout.size;
    let most = (MOST_PIXELS / u64::from(columns * rows)).isqrt();
    if !(1..=most).contains(&cell_pixels.into()) {
        let limit = MOST_PIXELS / 1_000_000;
        return Err(format!("a picture has at most {limit} megapixels: use {most} or fewer pixels to a cell"));
    }
    let window @ [[left, top], [right, _]] = layout.window();
    let mut ground = art::print::ground(map, window, (columns * cell_pixels, rows * cell_pixels))?;
    // Other programs do not show walls to players. A picture has its own.
    if map.picture.is_none() {
        let scale = ground.width() as f32 / (right - left);
        let onto = Transform::from_scale(scale, scale).pre_translate(-left, -top);
        art::print::masonry(map, window, scale).paint(&mut ground, onto);
    }
    let image = BASE64_STANDARD.encode(to_png(ground)?);
    let picture = map.picture.as_ref().and_then(|picture| picture.bytes.as_ref().ok());
    let ours = Ours {
        map: map.to_text(),
        picture: picture.map(|bytes| BASE64_STANDARD.encode(bytes)),
        image_hash: hash(&image),
    };
    let is_baked = !map.lights.is_empty() && map.lights.iter().all(|light| light.is_painted);
    let mut file = json!({
        "format": 0.3,
        "resolution": {
            "map_origin": { "x": 0, "y": 0 },
            "map_size": { "x": columns, "y": rows },
            "pixels_per_grid": cell_pixels,
        },
        "line_of_sight": layout.lines_of_sight(),
        "objects_line_of_sight": [],
        "portals": layout.doors().map(portal).collect::<Value>(),
        "environment": { "baked_lighting": is_baked, "ambient_light": "ffffffff" },
        "lights": map.lights.iter().map(|light| lamp(layout.spot(light.at), light)).collect::<Value>(),
        "embattle": ours,
    });
    file["image"] = image.into();
    let text = serde_json::to_string(&file).map_err(|error| error.to_string())?;
    match text.len() as u64 <= LARGEST_FILE {
        true => Ok(text),
        false => Err(format!("would be over the limit of {} MiB: use fewer pixels to a cell", LARGEST_FILE >> 20)),
    }
}

fn portal(([from, to], door): ([Spot; 2], &Wall)) -> Value {
    json!({
        "position": Spot { x: from.x.midpoint(to.x), y: from.y.midpoint(to.y) },
        "bounds": [from, to],
        "rotation": (to.y - from.y).atan2(to.x - from.x),
        "closed": !door.is_open,
        "freestanding": false,
    })
}

fn lamp(position: Spot, light: &Light) -> Value {
    let [red, green, blue] = light.colour;
    json!({
        "position": position,
        "range": (f64::from(light.range) * 1e4).round() / 1e4,
        "intensity": 1.0,
        "color": format!("ff{red:02x}{green:02x}{blue:02x}"),
        "shadows": true,
    })
}
