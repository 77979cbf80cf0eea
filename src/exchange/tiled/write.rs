//! A map as TMX, with its images beside it.

use std::{io::Write, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use resvg::tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{
    Pixels,
    layout::{Frame, Layout},
    sheet::{COLUMNS, Sheet, Swatch},
};
use crate::{
    art,
    draft::Draft,
    exchange::Exporting,
    files::{LARGEST_FILE, Problem, read_at_most, write_atomically},
    grid::{Cell, Grid},
    map::{Footing, Map, Picture, Scenery, Tile, WallKind},
};

/// These keep both images within what Tiled will load.
const LARGEST_CELL: u32 = 256;
const LARGEST_IMAGE: f64 = 32e6;
const LONGEST_IMAGE: f64 = 16_000.0;

pub fn export(draft: &Draft, path: &Path, how: &Exporting) -> Result<Vec<String>, Problem> {
    let (map, scenery, mut remarks) = (&draft.map, Scenery::shipped()?, Vec::new());
    let blame = |cause: String| Problem::new(path.display(), cause);
    let picture = map.picture.as_ref().and_then(|picture| Some((picture, picture.bytes.as_ref().ok()?)));
    let frame = |pixels| Frame::new(Layout::regular(map.grid, pixels), [0, 0], [map.columns, map.rows]);
    let fits = |pixels: &u32| {
        let [width, height] = picture.map_or([0.0; 2], |(picture, _)| span(frame(*pixels), picture));
        width * height <= LARGEST_IMAGE && width.max(height) <= LONGEST_IMAGE
    };
    let pixels = (4..=how.cell_pixels.clamp(4, LARGEST_CELL)).rev().find(fits);
    let frame = frame(pixels.ok_or_else(|| blame("the picture covers too many cells for Tiled to show".into()))?);
    let cell = frame.layout.tile[0].min(frame.layout.tile[1]);
    if cell as u32 != how.cell_pixels {
        remarks.push(format!("A cell is {cell} pixels and not {}, to suit Tiled.", how.cell_pixels));
    }
    if draft.is_encounter() {
        remarks.push("TMX holds only the map: figures, sides, goals and the story are left out.".into());
    }
    if let Some(Err(problem)) = map.picture.as_ref().map(|picture| &picture.bytes) {
        remarks.push(format!("The picture is left out: {problem}."));
    }
    if !map.labels.iter().all(|label| label.text.chars().all(is_xml)) {
        remarks.push("Control characters in labels are left out, since XML cannot hold them.".into());
    }
    let sheet = Sheet::new(map, &scenery, frame.layout);
    let mut writer = Writer { map, frame, path, text: String::new(), layers: 0, images: Vec::new() };
    writer.tileset(&sheet).map_err(blame)?;
    if let Some((picture, bytes)) = picture {
        writer.picture(picture, bytes).map_err(|cause| Problem::new(&picture.file, cause))?;
    }
    writer.ground(&sheet, &scenery).map_err(|error| blame(error.to_string()))?;
    writer.walls();
    writer.marks();
    for (name, bytes) in writer.images.iter().filter(|(name, _)| !path.with_file_name(name).exists()) {
        write_atomically(&path.with_file_name(name), bytes)?;
    }
    write_atomically(path, writer.finish())?;
    Ok(remarks)
}

fn span(frame: Frame, picture: &Picture) -> Pixels {
    let [from, to] = picture.corners.map(|corner| frame.pixels(corner));
    [to[0] - from[0], to[1] - from[1]]
}

fn is_xml(letter: char) -> bool {
    matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' | '\u{a0}' => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    };
    text.chars().filter(|&letter| is_xml(letter)).map(escape).collect()
}

/// Four decimals tell every 600th of the smallest cell apart.
fn short(pixels: Pixels) -> Pixels {
    pixels.map(|value| (value * 1e4).round() / 1e4 + 0.0)
}

/// Each has a name, one of Tiled's types, and a value.
fn properties(list: impl IntoIterator<Item = (&'static str, &'static str, String)>) -> String {
    let one = |(name, kind, value): (_, _, String)| {
        format!(r#"<property name="{name}" type="{kind}" value="{}"/>"#, escaped(&value))
    };
    format!("<properties>{}</properties>", list.into_iter().map(one).collect::<String>())
}

struct Writer<'a> {
    map: &'a Map,
    frame: Frame,
    path: &'a Path,
    /// All that is inside the map's own tags.
    text: String,
    layers: usize,
    /// The files to go beside it.
    images: Vec<(String, Vec<u8>)>,
}

impl Writer<'_> {
    fn finish(self) -> String {
        let (map, Layout { tile: [width, height], side, .. }) = (self.map, self.frame.layout);
        let hexes = |axis| format!(r#""hexagonal" hexsidelength="{side}" staggeraxis="{axis}" staggerindex="odd""#);
        let orientation = match map.grid {
            Grid::Hex => hexes("x"),
            Grid::PointedHex => hexes("y"),
            Grid::Square => r#""orthogonal""#.into(),
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.10\" orientation={orientation} \
             renderorder=\"right-down\" width=\"{}\" height=\"{}\" tilewidth=\"{width}\" tileheight=\"{height}\" \
             infinite=\"0\" nextlayerid=\"{}\" nextobjectid=\"{}\">\n{}</map>\n",
            map.columns,
            map.rows,
            self.layers + 1,
            map.wall_list().len() + map.lights.len() + map.labels.len() + 1,
            self.text
        )
    }

    /// Gives the image a name like `wanted` that no different file has.
    fn attach(&mut self, wanted: &str, bytes: Vec<u8>) -> String {
        let wanted = wanted.replace(|letter| !is_xml(letter) || "\\:".contains(letter), "_");
        let (stem, ending) = wanted.rsplit_once('.').unwrap_or((&wanted, "png"));
        let is_free = |name: &String| {
            let path = self.path.with_file_name(name);
            let holds_it = || path.is_file() && read_at_most(&path, LARGEST_FILE).is_ok_and(|there| there == bytes);
            let is_ours = path == self.path || self.images.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(name));
            !is_ours && (path.symlink_metadata().is_err() || holds_it())
        };
        let others = (2..).map(|nth| format!("{stem}-{nth}.{ending}"));
        let name = [format!("{stem}.{ending}")].into_iter().chain(others).find(is_free).unwrap_or_default();
        self.images.push((name.clone(), bytes));
        name
    }

    fn attach_drawn(&mut self, what: &str, pixmap: Option<Pixmap>) -> Result<String, String> {
        let bytes = pixmap.and_then(|it| it.encode_png().ok()).ok_or_else(|| format!("the {what} cannot be drawn"))?;
        Ok(self.attach(&format!("{}-{what}.png", self.path.file_stem().unwrap_or_default().to_string_lossy()), bytes))
    }

    fn layer(&mut self, tag: &str, name: &str, attributes: &str, lines: &[String]) {
        self.layers += 1;
        self.text += &format!(" <{tag} id=\"{}\" name=\"{}\" {attributes}>\n", self.layers, escaped(name));
        self.text.extend(lines.iter().map(|line| format!("  {line}\n")));
        self.text += &format!(" </{tag}>\n");
    }

    fn tileset(&mut self, sheet: &Sheet) -> Result<(), String> {
        let source = escaped(&self.attach_drawn("tiles", sheet.draw())?);
        let ([width, height], [x, y], [across, down]) = (sheet.slot, sheet.offset, sheet.size());
        self.text += &format!(
            " <tileset firstgid=\"1\" name=\"Embattle\" tilewidth=\"{width}\" tileheight=\"{height}\" \
             tilecount=\"{}\" columns=\"{COLUMNS}\">\n  <tileoffset x=\"{x}\" y=\"{y}\"/>\n  {}\n  \
             <image source=\"{source}\" width=\"{across}\" height=\"{down}\"/>\n",
            down / height as u32 * COLUMNS,
            properties([("stand-in", "bool", "true".into())])
        );
        for (id, swatch) in sheet.swatches.iter().enumerate() {
            let property = match swatch {
                Swatch::Terrain(terrain, _) => ("terrain", "string", terrain.name.to_string()),
                Swatch::Prop(prop) => ("prop", "string", prop.name.to_string()),
                Swatch::Height(height) => ("height", "int", height.to_string()),
            };
            self.text += &format!("  <tile id=\"{id}\">{}</tile>\n", properties([property]));
        }
        self.text += " </tileset>\n";
        Ok(())
    }

    /// Tiled shows an image layer pixel for pixel, so it gets a copy at the map's scale, which names the original.
    fn picture(&mut self, picture: &Picture, bytes: &[u8]) -> Result<(), String> {
        let ([x, y], [across, down]) = (short(self.frame.pixels(picture.corners[0])), short(span(self.frame, picture)));
        let [width, height] = [across, down].map(|side| side.round().max(1.0) as u32);
        let name = Path::new(&picture.file).file_name().map_or("picture".into(), |name| name.to_string_lossy());
        let original = self.attach(&name, bytes.into());
        let mut shown = original.clone();
        if art::dimensions(bytes)? != (width, height) || art::ending_of(bytes) == Some("webp") {
            let source = art::decode(bytes, width.max(height))?;
            let onto =
                Transform::from_scale(width as f32 / source.width() as f32, height as f32 / source.height() as f32);
            let mut copy = Pixmap::new(width, height);
            let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
            copy.iter_mut().for_each(|copy| copy.draw_pixmap(0, 0, source.as_ref(), &paint, onto, None));
            shown = self.attach_drawn("picture", copy)?;
        }
        let size = [("across", across), ("down", down)].map(|(name, length)| (name, "float", length.to_string()));
        let lines = [
            format!(r#"<image source="{}" width="{width}" height="{height}"/>"#, escaped(&shown)),
            properties([("original", "file", original)].into_iter().chain(size)),
        ];
        self.layer("imagelayer", "Picture", &format!(r#"offsetx="{x}" offsety="{y}""#), &lines);
        Ok(())
    }

    /// Each terrain has a layer, so that fringes overlap as they do on our board.
    fn ground(&mut self, sheet: &Sheet, scenery: &Scenery) -> std::io::Result<()> {
        let mut terrains: Vec<_> =
            scenery.terrains.iter().filter(|it| !it.clear || it.footing != Footing::Open).collect();
        terrains.sort_by_key(|terrain| terrain.layer);
        terrains.retain(|terrain| self.map.tiles().any(|(_, tile)| tile.terrain == **terrain));
        for &terrain in terrains {
            let swatch = |cell, tile: &Tile| (tile.terrain == terrain).then(|| Swatch::ground(terrain, cell));
            self.tiles(terrain.name.as_str(), sheet, swatch)?;
        }
        self.tiles("Heights", sheet, |_, tile| (tile.height != 0).then_some(Swatch::Height(tile.height)))?;
        self.tiles("Props", sheet, |_, tile| tile.prop.map(Swatch::Prop))
    }

    fn tiles(
        &mut self,
        name: &str,
        sheet: &Sheet,
        pick: impl Fn(Cell, &Tile) -> Option<Swatch>,
    ) -> std::io::Result<()> {
        let gids = self.map.tiles().map(|(cell, tile)| pick(cell, tile).map_or(0, |swatch| sheet.gid(swatch)));
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
        packer.write_all(&gids.flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
        let data = BASE64_STANDARD.encode(packer.finish()?);
        let size = format!(r#"width="{}" height="{}""#, self.map.columns, self.map.rows);
        self.layer("layer", name, &size, &[format!(r#"<data encoding="base64" compression="zlib">{data}</data>"#)]);
        Ok(())
    }

    fn walls(&mut self) {
        let layers = [
            ("Walls", "#302820", &[WallKind::Wall][..]),
            ("Doors", "#ff9020", &[WallKind::Door, WallKind::LockedDoor]),
            ("Doorways", "#80d0ff", &[WallKind::Doorway]),
        ];
        for (name, colour, kinds) in layers {
            let walls = (1..).zip(self.map.wall_list()).filter(|(_, wall)| kinds.contains(&wall.kind));
            let objects = walls.map(|(id, wall)| {
                let [[x, y], end] = [wall.line.0, wall.line.1].map(|end| short(self.frame.pixels(end)));
                let [across, down] = short([end[0] - x, end[1] - y]);
                let state = [("locked", wall.kind == WallKind::LockedDoor), ("open", wall.is_open)];
                let state =
                    wall.kind.is_door().then(|| properties(state.map(|(name, is)| (name, "bool", is.to_string()))));
                format!(
                    r#"<object id="{id}" x="{x}" y="{y}">{}<polyline points="0,0 {across},{down}"/></object>"#,
                    state.unwrap_or_default()
                )
            });
            self.layer("objectgroup", name, &format!(r#"color="{colour}""#), &objects.collect::<Vec<_>>());
        }
    }

    fn marks(&mut self) {
        let (map, frame) = (self.map, self.frame);
        let mut ids = map.wall_list().len() + 1..;
        let lights = map.lights.iter().zip(&mut ids).map(|(light, id)| {
            let ([x, y], [red, green, blue]) = (short(frame.pixels(light.at)), light.colour);
            let properties = properties([
                ("colour", "color", format!("#ff{red:02x}{green:02x}{blue:02x}")),
                ("painted", "bool", light.is_painted.to_string()),
                ("range", "float", f64::from(light.range).to_string()),
            ]);
            format!(r#"<object id="{id}" x="{x}" y="{y}">{properties}<point/></object>"#)
        });
        self.layer("objectgroup", "Lights", r##"color="#ffe060""##, &lights.collect::<Vec<_>>());
        let size = (frame.layout.tile[1] / 3).max(4) as usize;
        let labels = map.labels.iter().zip(ids).map(|(label, id)| {
            let longest = label.text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
            let [width, height] = [longest + 1, 2 * label.text.lines().count().max(1)].map(|it| (it * size) as f64);
            let [x, y] = frame.pixels(label.at);
            let [x, y] = short([x - width / 2.0, y - height / 2.0]);
            format!(
                "<object id=\"{id}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\">{}<text \
                 pixelsize=\"{size}\" color=\"#ffffff\" bold=\"1\" halign=\"center\" valign=\"center\">{}</text></object>",
                properties([("secret", "bool", label.is_secret.to_string())]),
                escaped(&label.text)
            )
        });
        self.layer("objectgroup", "Labels", r##"color="#ffffff""##, &labels.collect::<Vec<_>>());
    }
}
