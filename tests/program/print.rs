//! Pictures and paper.

use std::{
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use crate::{command_line::embattle, screen::scratch};

const POINTS_TO_A_MM: f64 = 72.0 / 25.4;

fn map(grid: &str, terrain: &str, columns: usize, rows: usize, rest: &str) -> String {
    let rows = vec![format!("\"{}\"", ".".repeat(columns)); rows].join(",");
    format!("Map(version: 1, grid: {grid}, legend: {{'.': (terrain: \"{terrain}\")}}, rows: [{rows}], {rest})")
}

/// The file that is written, or else the complaint.
fn export(folder: &Path, text: &str, output: &str, options: &[&str]) -> Result<Vec<u8>, String> {
    let [input, output]: [PathBuf; 2] = ["field.ron", output].map(|name| folder.join(name));
    std::fs::write(&input, text).unwrap();
    let (status, _, error) =
        embattle(&[&["export", input.to_str().unwrap(), "-o", output.to_str().unwrap()], options].concat());
    if status == 0 { Ok(std::fs::read(output).unwrap()) } else { Err(error) }
}

/// Width, height and RGBA.
fn read_png(bytes: &[u8]) -> (u32, u32, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    (frame.width, frame.height, pixels)
}

/// A sheet, measured in millimetres.
#[derive(Default)]
struct Sheet {
    paper: [f64; 2],
    lines: Vec<[[f64; 2]; 2]>,
    images: Vec<[f64; 2]>,
}

/// Follows as much of PDF as says where straight lines and images fall.
fn read_pdf(bytes: &[u8]) -> Vec<Sheet> {
    let after = |word: &'static [u8]| {
        (0..bytes.len()).filter(move |&at| bytes[at..].starts_with(word)).map(move |at| &bytes[at + word.len()..])
    };
    let contents = after(b">>\nstream\n").filter_map(|stream| {
        let mut text = String::new();
        flate2::read::ZlibDecoder::new(stream).read_to_string(&mut text).ok()?;
        text.contains(" cm\n").then_some(text)
    });
    let sheet = |(media, content): (&[u8], String)| {
        let media = std::str::from_utf8(media.split(|&byte| byte == b']').next().unwrap()).unwrap();
        let media: Vec<f64> = media.split(' ').map(|number| number.parse().unwrap()).collect();
        let mut sheet = Sheet { paper: [media[2], media[3]].map(|side| side / POINTS_TO_A_MM), ..Sheet::default() };
        let mut matrix = [1.0 / POINTS_TO_A_MM, 0.0, 0.0, 1.0 / POINTS_TO_A_MM, 0.0, 0.0];
        let (mut saved, mut numbers, mut pen) = (Vec::new(), Vec::<f64>::new(), [0.0; 2]);
        for word in content.split_whitespace() {
            let [a, b, c, d, e, f] = matrix;
            let turn = |at: usize| [a * numbers[at] + c * numbers[at + 1], b * numbers[at] + d * numbers[at + 1]];
            let point = |at: usize| [turn(at)[0] + e, turn(at)[1] + f];
            match word {
                "q" => saved.push(matrix),
                "Q" => matrix = saved.pop().unwrap(),
                "cm" => matrix = [turn(0), turn(2), point(4)].concat().try_into().unwrap(),
                "m" => pen = point(0),
                "c" => pen = point(4),
                "l" => sheet.lines.push([std::mem::replace(&mut pen, point(0)), point(0)]),
                "Do" => sheet.images.push([a.abs(), d.abs()]),
                _ => {}
            }
            match word.parse() {
                Ok(number) => numbers.push(number),
                Err(_) => numbers.clear(),
            }
        }
        sheet
    };
    after(b"/MediaBox [").zip(contents).map(sheet).collect()
}

impl Sheet {
    /// Where the lines of some length cross an axis squarely, in order.
    fn crossings(&self, axis: usize, length: f64) -> Vec<f64> {
        let is_one = |[from, to]: &&[[f64; 2]; 2]| {
            (from[axis] - to[axis]).abs() < 0.01 && ((from[1 - axis] - to[1 - axis]).abs() - length).abs() < 0.01
        };
        let mut places: Vec<f64> = self.lines.iter().filter(is_one).map(|[from, _]| from[axis]).collect();
        places.sort_by(f64::total_cmp);
        places.dedup_by(|a, b| (*a - *b).abs() < 0.01);
        places
    }
}

#[test]
fn ten_cells_on_paper_are_ten_times_the_cell_across_the_flats() {
    let folder = scratch("print-scale");
    let hex_side = 1.0 / 3.0_f64.sqrt();
    // A line of ten cells, which fits one sheet only if that is turned the right way.
    let cases = [
        ("Square", [10, 1], 1.0, ["1in", "a4"], 254.0, [297.0, 210.0]),
        ("PointedHex", [10, 1], hex_side, ["25mm", "letter"], 250.0, [279.4, 215.9]),
        ("Hex", [1, 10], hex_side, ["20mm", "a4"], 200.0, [210.0, 297.0]),
    ];
    for (grid, [columns, rows], side, [cell, paper], ten_cells, size) in cases {
        let text = map(grid, "Sand", columns, rows, "");
        let sheets = read_pdf(&export(&folder, &text, "map.pdf", &["--cell", cell, "--paper", paper]).unwrap());
        let ([sheet], axis) = (&sheets[..], usize::from(rows > 1)) else { panic!("{grid}: {} sheets", sheets.len()) };
        assert!((0..2).all(|axis| (sheet.paper[axis] - size[axis]).abs() < 0.01), "{grid}: {:?}", sheet.paper);
        let flats = sheet.crossings(axis, side * ten_cells / 10.0);
        assert_eq!(flats.len(), 11, "{grid}");
        assert!((flats[10] - flats[0] - ten_cells).abs() < 0.05, "{grid}: {flats:?}");
        assert!((sheet.images[0][axis] - ten_cells).abs() < 0.05, "{grid}: {:?}", sheet.images);
        assert_eq!(sheet.crossings(1, 4.0 * 25.4).len(), 1, "the ruler is four inches long");
    }
}

#[test]
fn sheets_overlap_by_ten_millimetres_and_cover_the_map() {
    let text = map("Square", "Sand", 30, 1, "");
    let sheets = read_pdf(&export(&scratch("print-tiles"), &text, "map.pdf", &["--cell", "20mm"]).unwrap());
    assert_eq!(sheets.len(), 3);
    let printed: f64 = sheets.iter().map(|sheet| sheet.images[0][0]).sum();
    assert!((printed - (600.0 + 2.0 * 10.0)).abs() < 1.0, "{printed}");
}

#[test]
fn a_png_has_so_many_pixels_to_a_cell_across_the_flats() {
    let folder = scratch("print-size");
    // A hex 60 across the flats is 69.3 across the corners, and its neighbours are 52 further on.
    for (grid, size) in [("Square", (420, 1200)), ("Hex", (381, 1230)), ("PointedHex", (450, 1057))] {
        let bytes = export(&folder, &map(grid, "Planks", 7, 20, ""), "map.PNG", &["--cell-pixels", "60"]).unwrap();
        let (width, height, pixels) = read_png(&bytes);
        assert_eq!((width, height), size, "{grid}");
        assert!((60..height - 60).all(|row| pixels[(row * width + width / 2) as usize * 4 + 3] == 255), "{grid}");
    }
}

#[test]
fn clear_ground_shows_the_picture_and_a_missing_picture_is_named() {
    let folder = scratch("print-picture");
    let picture = r#"picture: (file: "floor.png", from: (-0.5, -0.5), to: (1.5, 0.5)),
        lights: [(at: (0, 0), range: 3, painted: true)]"#;
    let text = map("Square", "Solid Obstacle", 2, 1, picture);
    for output in ["map.png", "map.pdf"] {
        assert!(export(&folder, &text, output, &[]).unwrap_err().contains("floor.png"));
        assert!(!folder.join(output).exists());
    }
    let (red, blue) = ([200, 0, 0, 255], [0, 0, 200, 255]);
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.join("floor.png")).unwrap(), 8, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data([[red; 4], [blue; 4]].concat().as_flattened()).unwrap();
    let (_, _, pixels) = read_png(&export(&folder, &text, "map.png", &[]).unwrap());
    assert_eq!([50, 150].map(|x| &pixels[(50 * 200 + x) * 4..][..4]), [red, blue]);
}

#[test]
fn too_many_pixels_or_sheets_are_refused_and_the_old_file_stays() {
    let (folder, text) = (scratch("print-limits"), map("Square", "Sand", 200, 200, ""));
    for (output, advice) in [("map.png", "80 pixels to a cell would fit"), ("map.pdf", "the limit is 400")] {
        std::fs::write(folder.join(output), "old").unwrap();
        let error = export(&folder, &text, output, &[]).unwrap_err();
        assert!(error.contains(output) && error.contains(advice), "{error}");
        assert_eq!(std::fs::read(folder.join(output)).unwrap(), b"old");
    }
}

#[test]
fn a_player_copy_is_the_same_file_as_if_there_were_no_secrets() {
    let folder = scratch("print-secrets");
    let encounter = |label: &str, figure: &str| {
        let map = map("Hex", "Sand", 4, 2, &format!(r#"labels: [(at: (1, 0), text: "Gate ) \\ 門"), {label}]"#));
        format!(
            r#"Encounter(version: 1, name: "Врата (門)", rules: "pericle", map: {map},
                sides: [(name: "Heroes", player: Person), (name: "Goblins")],
                figures: [(is: "Aldric", side: "Heroes", at: (0, 0)), {figure} (is: "Goblin", side: "Goblins", at: (3, 0))])"#
        )
    };
    let open = encounter("", "");
    let secret = encounter(
        r#"(at: (2, 1), text: "Trapdoor", secret: true)"#,
        r#"(is: "Goblin", side: "Goblins", at: (3, 1), hidden: true),"#,
    );
    for output in ["map.png", "map.pdf"] {
        let file = |text, options: &[&str]| {
            export(&folder, text, output, &[&["--cell-pixels", "30", "--cell", "10mm"], options].concat()).unwrap()
        };
        let (plain, masters) = (file(&open, &[]), file(&secret, &[]));
        assert!(file(&secret, &["--player"]) == plain, "{output}");
        assert!(masters != plain, "{output}");
        if output == "map.pdf" {
            // A front and a back for each figure.
            assert_eq!([plain, masters].map(|bytes| read_pdf(&bytes)[1].images.len()), [4, 6]);
        }
    }
}

#[test]
fn low_ink_is_mostly_white_and_has_no_image_but_the_standees() {
    let folder = scratch("print-low-ink");
    let text = format!(
        r#"Encounter(version: 1, name: "Dark", rules: "pericle", map: {}, sides: [(name: "A"), (name: "B")],
            figures: [(is: "Aldric", side: "A", at: (0, 0)), (is: "Skeleton", side: "B", at: (3, 0))])"#,
        map("Hex", "Cave", 4, 2, "")
    );
    let (_, _, pixels) = read_png(&export(&folder, &text, "map.png", &["--low-ink"]).unwrap());
    let white = pixels.chunks(4).filter(|pixel| *pixel == [255; 4]).count() as f64 / (pixels.len() / 4) as f64;
    assert!((0.9..1.0).contains(&white), "{white}");
    let sheets = read_pdf(&export(&folder, &text, "map.pdf", &["--low-ink"]).unwrap());
    assert_eq!(sheets.iter().map(|sheet| sheet.images.len()).collect::<Vec<_>>(), [0, 4]);
}
