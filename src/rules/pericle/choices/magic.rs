//! The buttons for spells.

use super::{
    super::{
        action::Action,
        content::{Mark, Spell},
        disciplines::timing,
        magic::{lasting, repertoire, sites},
        scene::Scene,
        sheet,
    },
    Menu,
};
use crate::battle::{Aims, Role};

/// Past this many, spells that are not attacks go in the menu.
const MOST_ON_THE_BAR: usize = 4;

impl Menu<'_> {
    pub(super) fn spells(&mut self, is_movement: bool) {
        let (figure, scene) = (self.figure, Scene::of(self.world));
        let is_timely =
            |spell: &&Spell| !is_movement || timing::in_movement(&figure, &Action::Cast(spell.name)).is_some();
        let delved = figure.declared().delved;
        for (nth, spell) in repertoire::spells(&figure).filter(is_timely).enumerate() {
            let (name, about) = (spell.name, sheet::describe_spell(spell));
            let role = match () {
                () if spell.damage(0).is_some() => Role::Attack,
                () if nth < MOST_ON_THE_BAR || delved == Some(name) => Role::Other,
                () => Role::Extra,
            };
            let aims = match spell.mark() {
                Mark::Nothing => Aims::Nothing,
                Mark::Figure => Aims::Figure,
                Mark::Hex => Aims::Cell(sites::all(&scene, figure.id, spell)),
            };
            match () {
                () if spell.delves().is_some() => {
                    self.add(Action::Delve(name), format!("{name}…"), spell.icon(), role, aims, about)
                }
                () if repertoire::is_recast(&figure, name) => {
                    let about = format!("{about} Cast again, it leaves the Action free.");
                    self.add(Action::Cast(name), format!("{name} again"), spell.icon(), role, aims, about);
                }
                () => self.add(Action::Cast(name), name.as_str(), spell.icon(), role, aims, about),
            }
        }
        for (.., spell) in lasting::reworkable(&figure).filter(|_| is_movement) {
            let about = "A Knowledge check. Click its victim to add a turn, or another foe to move it there.";
            self.add(
                Action::Rework(spell.name),
                format!("Rework {}", spell.name),
                spell.icon(),
                Role::Other,
                Aims::Figure,
                about,
            );
        }
        if figure.stats.is_morphed {
            let about = "Takes its Movement, or its Action.";
            self.add(Action::Revert, "Change back", "beast", Role::Other, Aims::Nothing, about);
        }
    }

    pub(super) fn endings(&mut self) {
        let id = self.figure.id;
        for (.., spell) in
            lasting::all(self.world).filter(|(_, it, spell)| it.caster == id && lasting::is_cancellable(spell))
        {
            let label = format!("End {}", spell.name);
            self.add(Action::Cancel(spell.name), label, spell.icon(), Role::Extra, Aims::Nothing, "Free, at any time.");
        }
    }
}
