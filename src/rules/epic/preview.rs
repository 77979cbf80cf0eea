//! A character's sheet outside any fight, worked out by the rules themselves.

use std::sync::Arc;

use super::{Character, Epic};
use crate::{
    battle::{Battle, Id, Library, Scenario, Section},
    files::{Name, Problem, Source},
};

impl Character {
    pub fn preview(&self) -> Result<Vec<Section>, Problem> {
        let mut alone = self.clone();
        (alone.name, alone.curse_on) = (Name::new("Preview"), Vec::new());
        let text = format!(
            r#"Encounter(version: 1, name: "Preview", rules: "epic", sides: [(name: "One"), (name: "Other")],
                map: (version: 1, grid: Square, legend: {{'.': (terrain: "Grass")}}, rows: ["....", "....", "...."]),
                figures: [(is: "Preview", side: "One", at: (0, 0)), (is: "Commoner", side: "Other", at: (3, 0))],
                content: (foes: [{}]))"#,
            alone.to_text()
        );
        let battle = Battle::new(Arc::new(Scenario::read(Source::new("", &text), Library::shipped(), &[&Epic])?), 0);
        Ok(battle.rules().sheet(battle.world(), Id(1)))
    }
}
