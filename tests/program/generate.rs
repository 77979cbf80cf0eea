use std::fs;

use serde_json::json;

use crate::{
    command_line::{as_json, embattle},
    screen::scratch,
};

#[test]
fn generate_writes_a_map_that_checks_and_that_its_seed_repeats() {
    let file = scratch("generate").join("new.map.ron");
    let path = file.to_str().unwrap();
    for (style, grid) in [("cave", "hex"), ("Dungeon", "square"), ("forest", "square"), ("ruins", "hex")] {
        let make = |seed| {
            let (status, _, error) =
                embattle(&["generate", style, "--grid", grid, "--size", "26x17", "--seed", seed, "-o", path]);
            assert_eq!(status, 0, "{error}");
            fs::read_to_string(&file).unwrap()
        };
        let first = make("7");
        assert_ne!(first, make("18446744073709551615"));
        assert_eq!(first, make("7"));
        let row = &as_json(&["check", path])[0];
        assert_eq!(json!([row["ok"], row["grid"], row["columns"], row["rows"]]), json!([true, grid, 26, 17]));
    }
}

#[test]
fn a_map_too_small_is_refused_and_the_file_is_left_alone() {
    let file = scratch("generate-small").join("mine.map.ron");
    fs::write(&file, "mine").unwrap();
    let (status, _, error) = embattle(&["generate", "cave", "--size", "7x20", "-o", file.to_str().unwrap()]);
    assert_ne!(status, 0);
    assert!(error.contains("8 to 500 columns and rows"), "{error}");
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
}
