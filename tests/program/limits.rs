//! Input past each limit that the manual states is refused, with 2 GB of memory to do it in.

use std::{fs::File, io::Write, path::Path, process::Command};

use crate::screen::{PROGRAM, scratch};

fn assert_refused(folder: &Path, arguments: &str, words: &str) {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v 2000000 && exec \"$0\" {arguments}"), PROGRAM]);
    let start = std::time::Instant::now();
    let output = command.current_dir(folder).env("XDG_DATA_HOME", folder).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    println!("{:>5} ms  {}", start.elapsed().as_millis(), error.trim());
    assert!(matches!(output.status.code(), Some(1 | 2)) && error.contains(words), "{arguments}, {words}: {error}");
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(Path::new("tests/formats/v1").join(name)).unwrap()
}

#[test]
fn a_list_or_a_number_past_its_limit_is_refused() {
    let folder = scratch("limits");
    for name in ["pericle-character.ron", "epic-character.ron", "runequest-character.ron", "yard.map.ron"] {
        std::fs::write(folder.join(name), fixture(name)).unwrap();
    }
    let more = |file, after: &str, item: &str, count, words| {
        (file, after.to_owned(), format!("{after}{}", item.repeat(count)), words)
    };
    let other = |file, old: &str, new: &str, words| (file, old.to_owned(), new.to_owned(), words);
    let scenes: String = (0..500).map(|nth| format!(r#"(name: "s{nth}", title: "S", text: ""),"#)).collect();
    let fight = r#"(say: "On", fight: (encounter: "pericle-first-fight.ron"), to: "mill"),"#.repeat(20);
    let fights: String =
        (0..10).map(|nth| format!(r#"(name: "s{nth}", title: "S", text: "", choices: [{fight}]),"#)).collect();
    let cases = [
        more("yard.map.ron", "rows: [", "\"........\",", 495, "500"),
        other("yard.map.ron", ". . . # . . . .", &".".repeat(501), "500"),
        more("yard.map.ron", "walls: [", "(along: Edge((0, 0), E)),", 19_997, "20000"),
        more("yard.map.ron", "lights: [", "(at: (0, 0), range: 1),", 1999, "2000"),
        more("yard.map.ron", "labels: [", "(at: (0, 0), text: \"a\"),", 1999, "2000"),
        more("pericle.ron", "figures: [", r#"(is: "Goblin", side: "Hosts", at: (0, 0)),"#, 996, "1000 figures"),
        more("pericle.ron", "sides: [", r#"(name: "More"),"#, 7, "8 sides"),
        other("pericle.ron", "The Yard", &"é".repeat(61), "60 characters"),
        other("pericle.ron", "hp: 19", "movement: 31", "30 hexes"),
        other("pericle.ron", "hp: 19", &format!("carries: [{}]", "\"Dagger\",".repeat(101)), "100"),
        other("pericle.ron", "hp: 19", r#"overrun: "41d6""#, "40"),
        other("pericle.ron", "hp: 19", r#"overrun: "1d101""#, "100"),
        other("pericle.ron", "hp: 19", r#"overrun: "1d4+1d6+1d8+1d10+1d12""#, "4"),
        other("epic.ron", "hp: 19", &format!("carries: [{}]", "\"Dagger\",".repeat(21)), "20"),
        other("runequest.ron", "con: 19", &format!("carries: [{}]", "\"Dagger\",".repeat(21)), "20"),
        more("campaign.ron", "scenes: [", &scenes, 1, "500"),
        more("campaign.ron", "scenes: [", &fights, 1, "200"),
        more("campaign.ron", "party: [", "\"Aldric\",", 7, "8"),
        more("campaign.ron", "choices: [", r#"(say: "On", to: "mill"),"#, 18, "20"),
        other("campaign.ron", "There is bread, and a bed.", &"a".repeat(10_001), "10000"),
        more("pericle.ron", "content: (", "(", 100_000, "nested too deeply"),
    ];
    for (file, old, new, words) in cases {
        assert!(fixture(file).contains(&old), "{old}");
        std::fs::write(folder.join("case.ron"), fixture(file).replacen(&old, &new, 1)).unwrap();
        assert_refused(&folder, "check case.ron", words);
    }
    assert_refused(&folder, "generate cave --size 501x20 -o a.ron", "500");
    std::fs::write(folder.join("case.ron"), fixture("pericle.ron").replace("........", &".".repeat(100))).unwrap();
    assert_refused(&folder, "export case.ron --cell-pixels 1000 -o a.png", "256 megapixels");
    assert_refused(&folder, "export pericle-crossroads --cell 400mm -o a.pdf", "400");
}

#[test]
fn a_file_past_its_limit_is_refused() {
    let folder = scratch("large files");
    for (name, mebibytes) in [("a.ron", 16), ("a.png", 256), ("a.uvtt", 256), ("a.tmx", 256), ("a.zip", 256)] {
        File::create(folder.join(name)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        let command = if name == "a.ron" { "check a.ron".into() } else { format!("import {name} -o out.ron") };
        assert_refused(&folder, &command, &format!("{mebibytes} MiB"));
    }
    std::fs::write(folder.join("a.uvtt"), format!(r#"{{"line_of_sight": [{}[]]}}"#, "[],".repeat(3_000_000))).unwrap();
    assert_refused(&folder, "import a.uvtt -o out.ron", "3000000 lists");
    assert_refused(&folder, "check /dev/zero", "16 MiB");
    let mut picture =
        png::Encoder::new(File::create(folder.join("a.png")).unwrap(), 16_001, 16_000).write_header().unwrap();
    picture.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(picture);
    assert_refused(&folder, "import a.png -o out.ron", "256 megapixels");
    for (files, size, words) in [(1101, 0, "1100 files"), (2, (8 << 20) + 1, "16 MiB")] {
        let mut zip = zip::ZipWriter::new(File::create(folder.join("a.zip")).unwrap());
        for nth in 0..files {
            let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            zip.start_file(format!("{nth}.ron"), stored).unwrap();
            zip.write_all(&vec![b' '; size]).unwrap();
        }
        zip.finish().unwrap();
        assert_refused(&folder, "import a.zip -o out.ron", words);
    }
    assert!(!folder.join("out.ron").exists());
    std::fs::remove_dir_all(folder).unwrap();
}
