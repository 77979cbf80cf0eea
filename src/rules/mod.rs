//! The rulesets. They are siblings, and none imports another.

pub(crate) mod epic;
mod free;
pub(crate) mod pericle;
pub(crate) mod runequest;
pub(crate) mod terhia;

use std::path::Path;

use crate::{
    battle::{Library, Ruleset, Scenario, Support, Topic},
    files::{Problem, Source, shipped, suggestion},
};

pub(crate) static RULESETS: &[&dyn Ruleset] =
    &[&pericle::Pericle, &epic::Epic, &terhia::Terhia, &runequest::RuneQuest, &free::Free];

#[cfg(test)]
pub(crate) const TRIALS: [crate::battle::trials::Trial; 4] =
    [pericle::tests::TRIAL, epic::tests::TRIAL, terhia::tests::TRIAL, runequest::tests::TRIAL];

/// The ids of the encounters that ship. Map files, which end in `.map.ron`, are not among them.
pub(crate) fn shipped_ids() -> impl Iterator<Item = &'static str> {
    shipped::under("maps/")
        .filter_map(|path| path.strip_prefix("maps/")?.strip_suffix(".ron"))
        .filter(|id| !id.ends_with(".map"))
}

pub(crate) fn open_shipped(id: &str) -> Result<Scenario, Problem> {
    Scenario::read(shipped::source(&format!("maps/{id}.ron"))?, Library::shipped(), RULESETS)
}

/// Its rules, and then each of its entries.
pub(crate) fn help(rules: &dyn Ruleset) -> Result<Vec<Topic>, Problem> {
    let mut topics: Vec<Topic> = shipped::source(&format!("assets/help/{}.ron", rules.name()))?.root().parse()?;
    let mut entries = rules.entries()?;
    entries.sort_by_key(|entry| entry.name);
    entries.dedup_by(|a, b| a.name == b.name && a.about == b.about);
    topics.extend(entries.into_iter().map(|entry| {
        let aside = if entry.support == Support::Assisted { ", whose outcome a person gives" } else { "" };
        Topic { name: entry.name.to_string(), kind: entry.kind.replace('_', " ") + aside, about: entry.about }
    }));
    Ok(topics)
}

/// The ruleset that a character file is for.
pub(crate) fn of_character(source: &Source) -> Result<&'static dyn Ruleset, Problem> {
    let root = source.root();
    let name: crate::files::Name =
        root.get("rules").ok_or_else(|| root.problem("the field \"rules\" is missing"))?.parse()?;
    root.field("rules").blame(Scenario::find_rules(name.as_str(), RULESETS))
}

pub(crate) fn is_character(path: &Path) -> bool {
    ["skills", "ancestry", "class", "siz"].into_iter().any(|field| crate::files::is_a("Character", field, path))
}

/// Opens an encounter by its path or its shipped id.
pub(crate) fn open(encounter: &Path) -> Result<Scenario, Problem> {
    let written = encounter.to_string_lossy();
    match shipped_ids().find(|id| id.eq_ignore_ascii_case(written.trim())) {
        Some(id) if !encounter.is_file() => open_shipped(id),
        _ if encounter.exists() || encounter.extension().is_some() => {
            Scenario::read(Source::read(encounter)?, Library::beside(encounter), RULESETS)
        }
        _ => Err(Problem::new(
            &written,
            format!("there is no such file or shipped encounter{}", suggestion(&written, shipped_ids())),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_begins_with_a_round_and_has_words_for_every_entry() {
        for &rules in RULESETS.iter().filter(|rules| !rules.is_free()) {
            let topics = help(rules).unwrap();
            assert_eq!(topics[0].name, "A round");
            for entry in rules.entries().unwrap() {
                let is_told = |topic: &Topic| topic.name == entry.name.as_str() && !topic.about.is_empty();
                assert!(topics.iter().any(is_told), "{}: {}", rules.name(), entry.name);
            }
        }
    }
}
