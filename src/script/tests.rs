use std::path::Path;

use super::*;
use crate::{battle::Support, files::shipped, rules::RULESETS};

fn cases(ruleset: &str) -> Vec<Source> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(ruleset);
    folder.read_dir().unwrap().map(|entry| Source::read(&entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn every_case_passes() {
    let cases: Vec<_> =
        RULESETS.iter().filter(|rules| !rules.is_free()).flat_map(|rules| cases(rules.name())).collect();
    let failures: Vec<_> = cases
        .iter()
        .filter_map(|case| Script::read(case).and_then(|script| script.run()).err())
        .map(|problem| problem.to_string())
        .collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

/// The shipped files, with one entry's effects taken away.
fn library_without(entry: Name) -> Library {
    let blank = |source: Source| {
        if !source.text.contains(&format!("\"{entry}\"")) {
            return source;
        }
        let lists = ["abilities", "spells", "potions", "runestones", "entries", "skills", "maneuvers"]
            .into_iter()
            .filter_map(|list| source.root().get(list));
        let entries = lists.flat_map(|list| (0..500).map(move |index| list.item(index)));
        let mut text = source.text.to_string();
        for found in entries.filter(|found| found.get("name").is_some_and(|name| name.parse() == Ok(entry))) {
            let blanks = [("effects", "[]"), ("traits", "[]"), ("heals", "\"0\""), ("boosts", "0")];
            let emptied = blanks.into_iter().fold(found.text().to_owned(), |text, (field, blank)| {
                let Some(part) = found.get(field) else { return text };
                text.replace(&format!("{field}: {}", part.text()), &format!("{field}: {blank}"))
            });
            text = text.replace(found.text(), &emptied);
        }
        Source::new(&source.name, &text)
    };
    let paths = shipped::under("assets/").filter(|path| path.ends_with(".ron"));
    Library::saved(paths.map(|path| (path.to_owned(), blank(shipped::source(path).unwrap()))).collect())
}

#[test]
fn every_entry_has_a_case_that_fails_without_its_effects() {
    for rules in RULESETS.iter().filter(|rules| !rules.is_free()) {
        let cases: Vec<_> =
            cases(rules.name()).into_iter().filter(|case| case.root().get("proves").is_some()).collect();
        let proves = |case: &Source, name| case.root().field("proves").parse::<Vec<Name>>().unwrap().contains(&name);
        for entry in rules.entries().unwrap().into_iter().filter(|entry| entry.support == Support::Automated) {
            let provers: Vec<_> = cases.iter().filter(|case| proves(case, entry.name)).collect();
            assert!(!provers.is_empty(), "no case proves {}", entry.name);
            for case in provers {
                let script = Script::read_with(case, library_without(entry.name)).unwrap();
                assert!(script.run().is_err(), "{} passes without {}", case.name, entry.name);
            }
        }
    }
}

#[test]
fn pointed_hexes_change_no_rule_of_pericles() {
    // Compass points are the one thing that differs.
    let is_neutral = |case: &Source| !["walls:", "north", "south"].iter().any(|word| case.text.contains(word));
    let cases: Vec<_> = cases("pericle").into_iter().filter(is_neutral).collect();
    assert!(cases.len() > 80);
    for case in cases {
        let pointed = Source::new(&case.name, &case.text.replacen("figures:", "grids: [PointedHex], figures:", 1));
        Script::read(&pointed).and_then(|script| script.run()).unwrap();
    }
}
