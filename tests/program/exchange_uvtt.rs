//! Universal VTT, plain pictures and archives, through the command line.

use std::{
    fs,
    io::{Cursor, Read, Write},
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{
    command_line::{as_json, embattle},
    screen::scratch,
};

fn run(verb: &str, from: &Path, to: &Path, more: &[&str]) -> (i32, String, String) {
    embattle(&[&[verb, from.to_str().unwrap(), "-o", to.to_str().unwrap()], more].concat())
}

/// Gives what it printed.
fn convert(verb: &str, from: &Path, to: &Path, more: &[&str]) -> String {
    let (status, out, error) = run(verb, from, to, more);
    assert_eq!(status, 0, "{error}");
    out
}

fn is_refused(file: &Path, bytes: &[u8], cause: &str) {
    let map = file.with_file_name("kept.ron");
    fs::write(file, bytes).and_then(|()| fs::write(&map, "kept")).unwrap();
    let (status, _, error) = run("import", file, &map, &[]);
    assert!(status == 1 && error.contains(file.to_str().unwrap()) && error.contains(cause), "{cause}: {error}");
    assert_eq!(text(&map), "kept");
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn check(path: &Path) -> Value {
    as_json(&["check", path.to_str().unwrap()])[0].clone()
}

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let pixels: Vec<u8> = (0..width * height).map(|index| (index % 251) as u8).collect();
    png::Encoder::new(&mut bytes, width, height).write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

fn png_size(bytes: &[u8]) -> (u32, u32) {
    png::Decoder::new(Cursor::new(bytes)).read_info().unwrap().info().size()
}

fn line(points: &[(f64, f64)]) -> Value {
    points.iter().map(|(x, y)| json!({ "x": x, "y": y })).collect()
}

fn cropped() -> Value {
    json!({
        "format": 1.0, "software": "Another",
        "resolution": { "map_origin": { "x": 10, "y": 20 }, "map_size": { "x": 4, "y": 3 }, "pixels_per_grid": 8 },
        "line_of_sight": [line(&[(0.0, 21.0), (12.0, 21.0), (12.0, 21.0)]), line(&[(1.0, 1.0), (2.0, 1e300)])],
        "objects_line_of_sight": [line(&[(13.25, 22.0), (13.25, 22.5)])],
        "portals": [
            { "bounds": line(&[(12.0, 21.0), (13.5, 21.0)]), "closed": false },
            { "bounds": line(&[(14.0, 20.0), (14.0, 22.0)]) },
            { "bounds": line(&[(50.0, 21.0), (51.0, 21.0)]), "closed": true },
        ],
        "lights": [{ "position": { "x": 30.5, "y": 20.5 }, "range": 4, "color": "80FF1020" }],
        "environment": { "baked_lighting": true },
        "image": BASE64_STANDARD.encode(png(32, 24)),
    })
}

#[test]
fn the_public_samples_import_whole() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    let Ok(expected) = fs::read(samples.join("expected.json")) else { return eprintln!("skipped: no sample maps") };
    let (expected, map) = (serde_json::from_slice::<Vec<Value>>(&expected).unwrap(), scratch("uvtt").join("map.ron"));
    for record in expected.iter().filter(|record| record["file"].as_str().unwrap().starts_with("uvtt/")) {
        let file = record["file"].as_str().unwrap();
        let out = convert("import", &samples.join(file), &map, &[]);
        let (found, outside) = (check(&map), if file.contains("Red Tower") { 37 } else { 0 });
        ["grid", "columns", "rows", "lights"].iter().for_each(|key| assert_eq!(found[key], record[key], "{file}"));
        assert_eq!(found["doors"].as_u64().unwrap() + outside, record["doors"], "{file}");
        assert_eq!(out.contains("37 doors off the picture"), outside > 0, "{out}");
    }
}

#[test]
fn a_cropped_map_is_moved_and_clipped_however_its_text_was_saved() {
    let folder = scratch("uvtt-cropped");
    let (file, map) = (folder.join("Cellar.DF2VTT"), folder.join("cellar.ron"));
    let pretty = format!("\u{feff}{:#}", cropped()).replace('\n', "\r\n");
    for bytes in [cropped().to_string().into_bytes(), pretty.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        fs::write(&file, bytes).unwrap();
        let all = convert("import", &file, &map, &[]) + &text(&map);
        let parts = [
            "4 by 3 cells, 4 walls and doors, 1 lights",
            "1 wall off the picture",
            "1 wall of no length",
            "1 door off the picture",
            "from: (-0.5, -0.5), to: (3.5, 2.5)",
            "(along: Line((-0.5, 0.5), (1.5, 0.5)))",
            "(along: Line((2.75, 1.5), (2.75, 2.0)))",
            "(kind: Door, along: Line((1.5, 0.5), (3.0, 0.5)), open: true)",
            "(kind: Door, along: Line((3.5, -0.5), (3.5, 1.5)))",
            "(at: (20.0, 0.0), range: 4.0, colour: \"#ff1020\", painted: true)",
        ];
        parts.iter().for_each(|part| assert!(all.contains(part), "{part}: {all}"));
        assert_eq!(fs::read(folder.join("cellar.png")).unwrap(), png(32, 24));
    }
    convert("import", &file, &map, &["--grid", "hex"]);
    assert_eq!([&check(&map)["grid"], &check(&map)["columns"]], [&json!("hex"), &json!(5)]);
}

#[test]
fn a_bad_universal_vtt_file_is_refused() {
    let file = scratch("uvtt-bad").join("bad.uvtt");
    let faults = [
        ("/resolution/map_size/x", json!(501), "1 to 500 columns"),
        ("/resolution/map_size/y", json!(-1e300), "1 to 500 columns"),
        ("/resolution", json!(3), "not a Universal VTT map"),
        ("/image", json!(BASE64_STANDARD.encode(&png(32, 24)[..90])), "cut short"),
        ("/image", json!("?!"), "not base64"),
        ("/lights", vec![cropped()["lights"][0].clone(); 2001].into(), "at most 2000 lights"),
        ("/line_of_sight", vec![line(&[(11.0, 21.0), (12.0, 21.0)]); 20_001].into(), "at most 20000 walls"),
    ];
    for (key, value, cause) in faults {
        let mut bad = cropped();
        *bad.pointer_mut(key).unwrap() = value;
        is_refused(&file, bad.to_string().as_bytes(), cause);
    }
    is_refused(&file, &cropped().to_string().as_bytes()[..200], "cut short");
}

fn vault(grid: &str) -> String {
    format!(
        r##"Map(version: 1, grid: {grid}, picture: (file: "vault.png", from: (-0.7, -0.25), to: (3.1, 2.9)),
            legend: {{'.': (terrain: "Open Ground"), '#': (terrain: "Masonry"), 'c': (terrain: "Mud", prop: "Cart", height: 1)}},
            rows: ["....", ".##.", "c..."],
            walls: [(kind: LockedDoor, along: Line((0.5, -0.5), (0.5, 0.25))), (kind: Doorway, along: Line((2.5, 1.5), (3.5, 1.5)))],
            lights: [(at: (3.0, 0.0), range: 2.5, colour: "#102030")],
            labels: [(at: (0.0, 0.0), text: "A \"gate\""), (at: (1.0, 2.0), text: "Trapdoor", secret: true)])"##
    )
}

#[test]
fn an_export_imports_as_the_same_map_on_every_grid() {
    let folder = scratch("uvtt-export");
    let [map, file, zip] = ["vault.ron", "vault.uvtt", "vault.zip"].map(|name| folder.join(name));
    let [back, plain] = ["back/vault.ron", "plain/vault.ron"].map(|name| folder.join(name));
    fs::write(folder.join("vault.png"), png(9, 7)).unwrap();
    for grid in ["Hex", "PointedHex", "Square"] {
        fs::write(&map, vault(grid)).unwrap();
        let out = convert("export", &map, &file, &["--cell-pixels", "10"]);
        assert_eq!(out.contains("cannot express hexes"), grid != "Square");
        convert("import", &file, &back, &[]);
        // An archive holds the map's own text.
        convert("export", &map, &zip, &[]);
        convert("import", &zip, &plain, &[]);
        assert_eq!(text(&back), text(&plain));
        let parts = [grid, "LockedDoor", "Doorway", "Trapdoor", "prop: \"Cart\", height: 1", "to: (3.1, 2.9)"];
        parts.iter().for_each(|part| assert!(text(&back).contains(part), "{part}"));
        assert_eq!(fs::read(back.with_extension("png")).unwrap(), png(9, 7));
    }
    let mut written: Value = serde_json::from_str(&text(&file)).unwrap();
    assert_eq!(png_size(&BASE64_STANDARD.decode(written["image"].as_str().unwrap()).unwrap()), (40, 30));
    assert_eq!(written["line_of_sight"], json!([line(&[(1.0, 1.0), (3.0, 1.0), (3.0, 2.0), (1.0, 2.0), (1.0, 1.0)])]));
    assert_eq!(written["portals"].as_array().unwrap().len(), 1);
    assert_eq!(written["portals"][0]["bounds"], line(&[(1.0, 0.0), (1.0, 0.75)]));
    assert_eq!([&written["format"], &written["lights"][0]["color"]], [&json!(0.3), &json!("ff102030")]);
    // Another program moves a wall, or spoils our key.
    for (key, value) in [("/line_of_sight/0/0/x", json!(0.0)), ("/embattle", json!(7))] {
        *written.pointer_mut(key).unwrap() = value;
        fs::write(&file, written.to_string()).unwrap();
        assert!(convert("import", &file, &back, &[]).contains("has changed since"));
        assert!(text(&back).contains("Line((-0.5, 0.5), (2.5, 0.5))") && !text(&back).contains("Masonry"));
    }
    convert("export", &map, &file, &["--cell-pixels", "10", "--player"]);
    assert!(text(&file).contains("gate") && !text(&file).contains("Trapdoor") && !text(&file).contains("Locked"));
}

#[test]
fn walls_but_not_doors_are_painted_into_an_export() {
    let folder = scratch("uvtt-walls");
    let (map, file) = (folder.join("lawn.ron"), folder.join("lawn.uvtt"));
    let lawn = r#"Map(version: 1, grid: Square, legend: {'.': (terrain: "Grass")}, rows: ["..."],
        walls: [(along: Edge((0, 0), E)), (kind: Door, along: Edge((1, 0), E))])"#;
    fs::write(&map, lawn).unwrap();
    convert("export", &map, &file, &["--cell-pixels", "50"]);
    let written: Value = serde_json::from_str(&text(&file)).unwrap();
    let image = BASE64_STANDARD.decode(written["image"].as_str().unwrap()).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(image)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let depth = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    let is_grass = |x: usize| matches!(pixels[(25 * 150 + x) * depth..], [red, green, ..] if green > red);
    assert_eq!([25, 50, 100].map(is_grass), [true, false, true]);
}

#[test]
fn a_picture_takes_a_grid_and_a_long_one_is_reduced() {
    let folder = scratch("plain-picture");
    let (file, map) = (folder.join("Road 300x2.PNG"), folder.join("road.ron"));
    fs::write(&file, png(9000, 60)).unwrap();
    let out = convert("import", &file, &map, &[]);
    assert!(["300 by 2 cells", "a guess", "reduced"].iter().all(|part| out.contains(part)), "{out}");
    assert!(text(&map).contains("from: (-0.5, -0.5), to: (299.5, 1.5)"));
    assert_eq!(png_size(&fs::read(folder.join("road.png")).unwrap()), (8192, 55));
    let out = convert("import", &file, &map, &["--marks", "10,10,8990,50,449,2"]);
    assert!(out.contains("450 by 3 cells") && !out.contains("guess"), "{out}");
    is_refused(&file, &png(300, 200)[..400], "cut short");
    is_refused(&file, b"GIF89a", "not a PNG, JPEG or WebP");
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn unzipped(path: &Path) -> String {
    let (mut zip, mut all) = (ZipArchive::new(fs::File::open(path).unwrap()).unwrap(), Vec::new());
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        all.extend(entry.name().bytes());
        entry.read_to_end(&mut all).unwrap();
    }
    String::from_utf8_lossy(&all).into()
}

#[test]
fn an_archive_carries_the_picture_and_characters_and_a_player_copy_no_secrets() {
    let folder = scratch("archive");
    let [fight, zip, back] = ["fight.ron", "fight.zip", "back/fight.ron"].map(|name| folder.join(name));
    let character = include_str!("../../docs/epic.md").split("```ron\n").nth(1).unwrap().split("```").next().unwrap();
    let encounter = r#"Encounter(version: 1, name: "Vault", rules: "epic", map: "vault.ron",
        sides: [(name: "Us"), (name: "Them")], figures: [
            (is: "party/hero.ron", side: "Us", at: (0, 0)),
            (is: "Kobold", side: "Them", at: (3, 0)),
            (is: "hero.ron", side: "Them", at: (3, 2), hidden: true),
        ])"#;
    fs::create_dir(folder.join("party")).unwrap();
    let (traitor, map) = (character.replace("Tamsin", "Traitor"), vault("Square"));
    for (name, text) in [("fight", encounter), ("vault", &map), ("party/hero", character), ("hero", &traitor)] {
        fs::write(folder.join(name).with_extension("ron"), text).unwrap();
    }
    fs::write(folder.join("vault.png"), png(9, 7)).unwrap();
    convert("export", &fight, &zip, &[]);
    convert("import", &zip, &back, &[]);
    assert_eq!(check(&back)["kind"], "encounter");
    assert_eq!(["hero.ron", "hero-2.ron"].map(|name| text(&back.with_file_name(name))), [character, &traitor]);
    assert_eq!(fs::read(back.with_extension("png")).unwrap(), png(9, 7));
    let mut over = std::process::Command::new(crate::screen::PROGRAM);
    over.arg("import").arg(&zip).arg("-o").arg(back.with_file_name("hero.ron"));
    assert_eq!(over.output().unwrap().status.code(), Some(1));
    assert_eq!(text(&back.with_file_name("hero.ron")), character);
    let secrets = ["Traitor", "hero-2", "Trapdoor", "Locked"];
    assert!(secrets.iter().all(|secret| unzipped(&zip).contains(secret)));
    convert("export", &fight, &zip, &["--player"]);
    assert!(unzipped(&zip).contains("Tamsin") && !secrets.iter().any(|secret| unzipped(&zip).contains(secret)));
}

#[test]
fn a_bad_archive_is_refused() {
    let (file, map) = (scratch("archive-bad").join("bad.zip"), vault("Square"));
    let map = ("map.ron", map.as_bytes());
    for name in ["../out.ron", "a/../../out.ron", "..\\out.ron", "/out.ron", "C:\\out.ron"] {
        is_refused(&file, &zipped(&[map, (name, b"")]), "leaves the archive's folder");
    }
    let names: Vec<_> = (0..1101).map(|nth| nth.to_string()).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &[][..])).collect();
    is_refused(&file, &zipped(&many), "at most 1100 files");
    is_refused(&file, &zipped(&[map])[..200], "cut short");
    is_refused(&file, &zipped(&[("notes.txt", b"")]), "no Embattle map or encounter");
    let mut bomb = zipped(&[("map.ron", &vec![b' '; 17 << 20])]);
    is_refused(&file, &bomb, "over the limit");
    // Both headers now say that it unpacks to 9 bytes.
    let listing = bomb.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    [22, listing + 24].into_iter().for_each(|at| bomb[at..at + 4].copy_from_slice(&9_u32.to_le_bytes()));
    is_refused(&file, &bomb, "over the limit");
}
