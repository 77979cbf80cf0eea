//! Tiled maps, in and out.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use resvg::tiny_skia::{ColorU8, Pixmap};
use serde_json::{Value, json};

use crate::{
    command_line::{as_json, embattle},
    screen::scratch,
};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

const SQUARES: &str = r#"orientation="orthogonal" tilewidth="64" tileheight="64""#;
const TILESET: &str =
    r#"<tileset firstgid="1" tilewidth="64" tileheight="64"><image source="quarters.png"/></tileset>"#;

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// A folder with one tile in it: red and green above, blue and white below.
fn folder(name: &str) -> PathBuf {
    let (folder, mut tile) = (scratch(&format!("tiled-{name}")), Pixmap::new(64, 64).unwrap());
    for (index, pixel) in tile.pixels_mut().iter_mut().enumerate() {
        let [red, green, blue, alpha] = [RED, GREEN, BLUE, WHITE][index / 64 / 32 * 2 + index % 64 / 32];
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    tile.save_png(folder.join("quarters.png")).unwrap();
    folder
}

fn tmx(grid: &str, [columns, rows]: [u32; 2], inside: &str) -> String {
    format!(r#"<map {grid} width="{columns}" height="{rows}">{inside}</map>"#)
}

fn layer(attributes: &str, [columns, rows]: [u32; 2], cells: &str) -> String {
    format!(r#"<layer {attributes} width="{columns}" height="{rows}"><data encoding="csv">{cells}</data></layer>"#)
}

/// The map's text, and what was printed.
fn import_file(file: &Path, output: &Path) -> (String, String) {
    let (status, out, error) = embattle(&["import", text(file), "-o", text(output)]);
    assert_eq!(status, 0, "{error}");
    (fs::read_to_string(output).unwrap(), out)
}

fn import(folder: &Path, contents: impl AsRef<[u8]>) -> (String, String) {
    let _ = fs::remove_file(folder.join("out.png"));
    fs::write(folder.join("in.TMX"), contents).unwrap();
    import_file(&folder.join("in.TMX"), &folder.join("out.ron"))
}

fn export(map: &Path, output: &Path) -> String {
    let (status, out, error) = embattle(&["export", text(map), "-o", text(output), "--cell-pixels", "24"]);
    assert_eq!(status, 0, "{error}");
    out
}

fn colours<const N: usize>(picture: &Path, places: [(u32, u32); N]) -> [[u8; 4]; N] {
    let picture = Pixmap::load_png(picture).unwrap();
    places
        .map(|(x, y)| picture.pixel(x, y).unwrap().demultiply())
        .map(|it| [it.red(), it.green(), it.blue(), it.alpha()])
}

fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part} in {text}"));
}

#[test]
fn the_public_samples_import_at_their_sizes() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    let Ok(expected) = fs::read(samples.join("expected.json")) else { return eprintln!("skipped: no sample maps") };
    let (expected, output) =
        (serde_json::from_slice::<Vec<Value>>(&expected).unwrap(), folder("samples").join("a.ron"));
    for row in expected.iter().filter(|row| row["file"].as_str().unwrap().starts_with("tiled/")) {
        let file = samples.join(row["file"].as_str().unwrap());
        if row["grid"] == "unsupported" {
            assert_holds(&embattle(&["import", text(&file), "-o", text(&output)]).2, &["this map is isometric"]);
            continue;
        }
        assert_holds(&import_file(&file, &output).0, &["picture: "]);
        let found = &as_json(&["check", text(&output)])[0];
        ["grid", "columns", "rows"].iter().for_each(|field| assert_eq!(found[field], row[field], "{row}"));
    }
}

#[test]
fn squares_flip_diagonally_first_and_hexes_turn() {
    let folder = folder("flips");
    let gids = [0u32, 8, 4, 2, 8 | 2, 1].map(|flags| (flags << 28 | 1).to_string()).join(",");
    let (map, _) = import(&folder, tmx(SQUARES, [6, 1], &(TILESET.to_owned() + &layer("", [6, 1], &gids))));
    assert_holds(&map, &["from: (-0.5, -0.5), to: (5.5, 0.5)", "Open Ground"]);
    let top_rights = [0, 1, 2, 3, 4, 5].map(|column| (column * 64 + 48, 16));
    assert_eq!(colours(&folder.join("out.png"), top_rights), [GREEN, RED, WHITE, BLUE, RED, GREEN]);

    // Both bits make half a turn.
    let hexes = r#"orientation="hexagonal" staggeraxis="x" hexsidelength="32" tilewidth="64" tileheight="64""#;
    import(&folder, tmx(hexes, [1, 1], &(TILESET.to_owned() + &layer("", [1, 1], &(3u32 << 28 | 1).to_string()))));
    assert_eq!(colours(&folder.join("out.png"), [(16, 16), (48, 16)]), [WHITE, BLUE]);
}

#[test]
fn groups_pass_down_their_style_and_a_key_colour_is_clear() {
    let folder = folder("groups");
    let inside = format!(
        r#"{}<group offsetx="64" opacity="0.5">{}</group><group visible="0">{}</group>"#,
        TILESET.replace("<image", r#"<image trans="00ff00""#),
        layer(r##"tintcolor="#ff00ff""##, [2, 1], "1,0"),
        layer("", [2, 1], "1,1")
    );
    let (_, said) = import(&folder, tmx(SQUARES, [2, 1], &inside));
    assert_holds(&said, &["hidden tile layers (1)"]);
    let found = colours(&folder.join("out.png"), [(16, 16), (80, 16), (112, 16), (112, 48)]);
    assert_eq!(found, [[0; 4], [255, 0, 0, 128], [0; 4], [255, 0, 255, 128]]);
}

#[test]
fn every_stagger_puts_our_cells_on_tileds() {
    let folder = folder("staggers");
    // The centre of Tiled's cell (1, 1), and the same place on our grid.
    let cases = [
        ("x", "odd", (80, 128), "(1.0, 1.5)", [". . .", ". # .", ". . ."]),
        ("y", "odd", (128, 80), "(1.5, 1.0)", [". . .", ". # .", ". . ."]),
        ("x", "even", (80, 96), "(1.0, 0.5)", [". # .", ". . .", ". # ."]),
        ("y", "even", (96, 80), "(0.5, 1.0)", [". . .", "# . #", ". . ."]),
    ];
    for (axis, index, (x, y), ours, rows) in cases {
        let grid = format!(
            r#"orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="32" tilewidth="64" tileheight="64""#
        );
        let light = format!(r#"<objectgroup name="Lights"><object x="{x}" y="{y}"><point/></object></objectgroup>"#);
        let walls = layer(r#"name="Walls""#, [3, 3], "0,0,0,0,1,0,0,0,0");
        let (map, said) = import(&folder, tmx(&grid, [3, 3], &format!("{TILESET}{walls}{light}")));
        let grid = if axis == "x" { "grid: Hex" } else { "grid: PointedHex" };
        assert_holds(&map, &[grid, &format!("at: {ours}"), &rows.join("\",\n        \"")]);
        assert_eq!(said.contains("alternate hexes"), index == "even");
    }
}

#[test]
fn json_with_an_xml_template_follows_the_convention_in_utf16() {
    let folder = folder("json");
    let property = |name: &str, value: Value| json!([{ "name": name, "value": value }]);
    let tileset = json!({ "tilewidth": 32, "tileheight": 32, "image": "../quarters.png", "tiles": [
        { "id": 1, "properties": property("Terrain", json!("deep water")) },
        { "id": 2, "properties": property("terrain", json!("lava")) },
    ]});
    fs::create_dir(folder.join("sets")).unwrap();
    fs::write(folder.join("sets/a.tsj"), tileset.to_string()).unwrap();
    fs::write(folder.join("door.tx"), r#"<template><object type="Door" width="4" height="32"/></template>"#).unwrap();
    let map = json!({ "orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 32, "tileheight": 32,
    "tilesets": [{ "firstgid": 1, "source": "sets\\a.tsj" }],
    "layers": [
        { "type": "tilelayer", "width": 3, "height": 1, "data": [1, 2, 3] },
        { "type": "objectgroup", "name": "walls", "objects": [
            { "x": 0, "y": 0, "polyline": [{ "x": 0, "y": 0 }, { "x": 9000, "y": 0 }] },
            { "x": 30, "y": 0, "template": "door.tx", "properties": property("locked", json!(true)) },
        ]},
        { "type": "objectgroup", "objects": [
            { "x": 64, "y": 0, "width": 32, "height": 32, "properties": property("height", json!(2)) },
            { "x": 5, "y": 5, "point": true, "properties": property("prop", json!("Tree")) },
            { "x": 0, "y": 0, "width": 32, "height": 32, "visible": false, "text": { "text": "Trap" } },
            { "x": 0, "y": 0, "width": 9, "height": 9 },
        ]},
    ]});
    let bytes: Vec<u8> = format!("\u{feff}{map}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (map, said) = import(&folder, bytes);
    assert_holds(&map, &[r#"prop: "Tree""#, "Deep Water", "height: 2", "Line((-0.5, -0.5), (3.0, -0.5))"]);
    assert_holds(
        &map,
        &["kind: LockedDoor, along: Edge((0, 0), E)", r#"(at: (0.0, 0.0), text: "Trap", secret: true)"#],
    );
    assert_holds(&said, &["\"lava\"", "lights or labels (1)"]);
}

#[test]
fn bad_maps_are_refused_by_cause_and_harm_nothing() {
    let folder = folder("refusals");
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![0; 16 << 20]).unwrap();
    let bomb = BASE64_STANDARD.encode(bomb.finish().unwrap());
    let packed = |data: &str| {
        format!(r#"<layer width="1" height="1"><data encoding="base64" compression="zlib">{data}</data></layer>"#)
    };
    fs::write(folder.join("loop.tsx"), r#"<tileset source="loop.tsx"/>"#).unwrap();
    fs::write(folder.join("loop.tx"), r#"<template><object template="loop.tx"/></template>"#).unwrap();
    fs::write(folder.join("short.png"), &fs::read(folder.join("quarters.png")).unwrap()[..70]).unwrap();
    let small = |inside: &str| tmx(SQUARES, [1, 1], inside);
    let turned = |name| small("").replace("orthogonal", name);
    let chunk = |x| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    let cases = [
        (turned("isometric"), "is isometric"),
        (turned("staggered"), "is staggered"),
        (turned("oblique"), "is oblique"),
        (tmx(SQUARES, [501, 1], ""), "1 to 500 columns"),
        (
            tmx(&format!(r#"{SQUARES} infinite="1""#), [1, 1], &layer("", [1, 1], &(chunk(-9) + &chunk(990)))),
            "1000 and 1",
        ),
        (small("").replace("\"64\"", "\"0\""), "tilewidth"),
        (small(r#"<tileset firstgid="1" source="gone.tsx"/>"#), "\"gone.tsx\" is missing"),
        (small(&TILESET.replace("quarters", "gone")), "\"gone.png\" is missing"),
        (small(r#"<imagelayer><image source="short.png"/></imagelayer>"#), "short.png: this picture is damaged"),
        (small(r#"<tileset firstgid="1" source="loop.tsx"/>"#), "to itself"),
        (small(r#"<tileset firstgid="1" source="in.tmx"/>"#), "where a tileset is needed"),
        (small(r#"<objectgroup><object template="loop.tx"/></objectgroup>"#), "to itself"),
        (small(r#"<objectgroup><object x="NaN"/></objectgroup>"#), "\"NaN\""),
        (small(&packed(&bomb)), "more than its 1 by 1 cells"),
        (small(&packed(&bomb[..4])), "layer \"\": its data"),
        (small(&layer("", [2, 2], "1,1,1")), "fewer than its 2 by 2 cells"),
        (small(&("<group>".repeat(20_000) + &"</group>".repeat(20_000))), "nested"),
        (small(TILESET)[..120].into(), "cut short"),
        (r#"{"orientation": "orth"#.into(), "cut short"),
        (r#"{"name": "a package"}"#.into(), "not a Tiled map"),
        (String::new(), "not a Tiled map"),
    ];
    let (input, output) = (folder.join("in.tmx"), folder.join("out.ron"));
    fs::write(&output, "precious").unwrap();
    for (contents, cause) in cases {
        fs::write(&input, contents).unwrap();
        let (status, _, error) = embattle(&["import", text(&input), "-o", text(&output)]);
        assert!(status == 1 && error.contains(cause), "{cause}: {status}, {error}");
        assert_eq!(fs::read_to_string(&output).unwrap(), "precious");
    }
}

/// One of everything, written as the program writes maps.
fn full_map(grid: &str, picture: &str) -> String {
    format!(
        r##"Map(
    version: 1,
    grid: {grid},
{picture}    legend: {{
        '.': (terrain: "Grass"),
        '~': (terrain: "Water", height: -2),
        'T': (terrain: "Dirt", prop: "Tree", height: 100),
        'o': (terrain: "Open Ground"),
        '#': (terrain: "Solid Obstacle"),
    }},
    rows: [
        ". ~ T o",
        ". ~ # o",
        ". . o o",
    ],
    walls: [
        (kind: Door, along: Line((0.1, 2.0), (1.0, 2.005)), open: true),
        (along: Line((-1.0, -1.0), (4.0, -1.0))),
        (kind: Doorway, along: Line((2.0, 0.2), (2.2, 0.9))),
        (kind: LockedDoor, along: Line((3.0, 1.0), (3.0, 0.333))),
    ],
    lights: [
        (at: (3.0, 2.0), range: 3.3, colour: "#102030", painted: true),
        (at: (-7.5, 0.002), range: 0.0, colour: "#ffcc80"),
    ],
    labels: [
        (at: (2.5, 2.25), text: " <b>\"É\" & ]]>\r\nmore ", secret: true),
        (at: (0.0, 0.0), text: "Gate"),
    ],
)
"##
    )
}

#[test]
fn an_exported_map_imports_as_the_same_map() {
    let picture = "    picture: (file: \"quarters.png\", from: (-0.61, -0.4), to: (3.333, 2.75)),\n";
    for (grid, picture) in [("Square", ""), ("Hex", picture), ("PointedHex", ""), ("Square", picture)] {
        let (folder, map) = (folder("round-trip"), full_map(grid, picture));
        fs::write(folder.join("first.ron"), &map).unwrap();
        export(&folder.join("first.ron"), &folder.join("away/map.tmx"));
        let (again, said) = import_file(&folder.join("away/map.tmx"), &folder.join("again.ron"));
        assert_eq!(again, map);
        assert!(!said.contains("Left out"), "{said}");
        let read = tiled::Loader::new().load_tmx_map(folder.join("away/map.tmx")).unwrap();
        assert_eq!((read.width, read.height), (4, 3));
    }
}

#[test]
fn export_spares_other_images_and_says_that_figures_are_left_out() {
    let folder = folder("spares");
    fs::write(folder.join("map-tiles.png"), "precious").unwrap();
    for _ in 0..2 {
        assert_holds(&export(Path::new("pericle-crossroads"), &folder.join("map.tmx")), &["figures"]);
    }
    assert_eq!(fs::read_to_string(folder.join("map-tiles.png")).unwrap(), "precious");
    assert_holds(&fs::read_to_string(folder.join("map.tmx")).unwrap(), &["map-tiles-2.png"]);
    assert!(!folder.join("map-tiles-3.png").exists());
}

#[test]
fn tileds_own_rasterizer_draws_our_terrain_in_its_cells() {
    // The centres of cells (0, 1) and (1, 1), at 24 pixels across the flats.
    let cases = [("Square", [(12, 36), (36, 36)]), ("Hex", [(14, 36), (35, 48)]), ("PointedHex", [(24, 35), (48, 35)])];
    for (grid, centres) in cases {
        let folder = folder("rasterizer");
        let legend = r#"{'.': (terrain: "Grass"), '~': (terrain: "Water")}"#;
        let map = format!(r#"Map(version: 1, grid: {grid}, legend: {legend}, rows: ["...", ".~.", "..."])"#);
        fs::write(folder.join("map.ron"), map).unwrap();
        export(&folder.join("map.ron"), &folder.join("map.tmx"));
        let mut rasterizer = Command::new("tmxrasterizer");
        rasterizer.env("QT_QPA_PLATFORM", "offscreen").current_dir(&folder).args(["map.tmx", "drawn.png"]);
        let Ok(run) = rasterizer.output() else { return eprintln!("skipped: tmxrasterizer is not installed") };
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        let [grass, water] = colours(&folder.join("drawn.png"), centres);
        assert!(grass[1] > grass[0].max(grass[2]) && water[2] > water[0] + 20, "{grid}: {grass:?}, {water:?}");
    }
}
