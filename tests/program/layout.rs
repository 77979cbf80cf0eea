//! Imports point one way, and only the client needs a display.

use std::path::{Path, PathBuf};

/// A module may use those on earlier lines.
const LAYERS: [&[&str]; 9] = [
    &["files", "grid"],
    &["map"],
    &["battle"],
    &["rules", "art"],
    &["sim", "saves", "script", "draft"],
    &["exchange", "campaign"],
    &["client"],
    &["cli", "timing"],
    &["lib", "main"],
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The first word of every path that starts at `crate::`, braces and all.
fn crate_imports(code: &str) -> Vec<String> {
    let mut found = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let word =
            |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect::<String>();
        found.push(word(rest));
        let mut depth = 0;
        for (index, c) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => found.push(word(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    found.retain(|word| !word.is_empty());
    found
}

fn names_a_ruleset(code: &str) -> bool {
    code.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| ["pericle", "epic", "terhia", "runequest"].contains(&word))
}

#[test]
fn imports_point_one_way_and_only_rules_name_a_ruleset() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layer = |module: &str| {
        LAYERS.iter().position(|layer| layer.contains(&module)).unwrap_or_else(|| panic!("{module} has no layer"))
    };
    for path in sources(&root).into_iter().filter(|path| {
        !["tests.rs", "_tests/"].iter().any(|test| path.strip_prefix(&root).unwrap().to_string_lossy().contains(test))
    }) {
        let module =
            Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let code = std::fs::read_to_string(&path).unwrap();
        for used in crate_imports(&code) {
            assert!(used == module || layer(&used) < layer(module), "{} uses {used}", path.display());
        }
        assert!(
            module == "client" || !["bevy::", "egui"].iter().any(|word| code.contains(word)),
            "{} needs a display",
            path.display()
        );
        assert!(
            ["rules", "cli"].contains(&module)
                || path.starts_with(root.join("client/builders"))
                || !names_a_ruleset(&code),
            "{} names a ruleset",
            path.display()
        );
    }
}
