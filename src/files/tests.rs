use serde::Deserialize;

use super::*;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Camp {
    version: u32,
    name: Name,
    tents: Vec<Tent>,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Tent {
    Small,
    Large,
}

const CAMP: &str = "// a (comment, /* too\nCamp(\n  version: 1,\n  name: \"Café: (1)\",\n  tents: [Small, /* a, /* b */ */\n    Large],\n)\n";

fn read(bytes: &[u8]) -> Result<Camp, String> {
    let source = Source::from_bytes("camp.ron".into(), bytes);
    source.root().document("Camp", 1).map_err(|problem| problem.to_string())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = Camp { version: 1, name: Name::new("Café: (1)"), tents: vec![Tent::Small, Tent::Large] };
    let marked = format!("\u{feff}{CAMP}");
    let variants = [
        CAMP.into(),
        marked.clone().into_bytes(),
        CAMP.replace('\n', "\r\n").into_bytes(),
        CAMP.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CAMP.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(CAMP).0.into_owned(),
        CAMP.to_uppercase().into_bytes(),
        CAMP.to_lowercase().replace("\"café", "\"  café ").into_bytes(),
    ];
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(read(bytes).as_ref(), Ok(&clean), "variant {index}");
    }
}

#[test]
fn an_unknown_field_names_its_place_and_the_nearest_valid_one() {
    let error = read(CAMP.replace("tents", "tnets").as_bytes()).unwrap_err();
    assert_eq!(error, "camp.ron:5:3: unknown field \"tnets\"; did you mean \"tents\"?");
}

#[test]
fn a_newer_file_is_refused_by_version_and_not_by_its_new_fields() {
    let error = read(CAMP.replace("version: 1", "moat: 3, version: 2").as_bytes()).unwrap_err();
    assert!(error.starts_with("camp.ron:3:21: this is format version 2"), "{error}");
}

#[test]
fn a_file_cut_anywhere_is_refused_with_a_place() {
    for end in 0..CAMP.trim_end().len() {
        let error = read(&CAMP.as_bytes()[..end]).unwrap_err();
        assert!(error.split(':').nth(2).is_some_and(|column| column.parse::<u32>().is_ok()), "{error}");
    }
}

#[test]
fn a_value_is_found_past_comments_and_brackets_in_strings() {
    let source = Source::new("camp.ron", CAMP);
    assert_eq!(source.root().field("tents").item(1).problem("torn").to_string(), "camp.ron:6:5: torn");
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    assert!(read(format!("Camp(tents: {}", "[".repeat(100_000)).as_bytes()).is_err());
}
