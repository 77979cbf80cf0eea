//! The game master's panel: recent rolls to change, the fog, a dice tray, and figures to add.

use bevy_egui::egui::{self, Ui};

use super::{
    super::{
        Frame, probe,
        theme::{self, Button},
    },
    Session, Tool,
};
use crate::battle::{Checked, Recruit, Ruling, Tweak, Weather};

const CHECKS_SHOWN: usize = 2;
const MOST_MODIFIER: i8 = 20;

/// What has been typed and picked in the panel.
pub struct Desk {
    pub side: u8,
    pub is_hidden: bool,
    search: String,
    dice: String,
    recruits: Option<Vec<Recruit>>,
    /// The entry of the history that has been clicked, and how many more steps it lists.
    pub entry: Option<usize>,
    pub earlier: usize,
}

impl Default for Desk {
    fn default() -> Self {
        Self {
            side: 1,
            is_hidden: false,
            search: String::new(),
            dice: String::new(),
            recruits: None,
            entry: None,
            earlier: 0,
        }
    }
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(theme::title(text, 14.0));
}

fn field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> egui::Response {
    let response = ui.add(egui::TextEdit::singleline(text).char_limit(40).hint_text(hint).desired_width(width));
    probe::note("field", response.rect.center(), || hint.into());
    response
}

impl Session {
    pub(super) fn rulings_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        ui.label(theme::faint("Right-click a figure for its wounds, conditions, side and place in the order."));
        let checks = self.game.recent_checks(CHECKS_SHOWN, self.audience);
        if !checks.is_empty() {
            heading(ui, "Change a roll");
        }
        checks.iter().for_each(|checked| self.change_roll(ui, frame, checked));
        heading(ui, "Fog");
        ui.horizontal(|ui| {
            for (weather, label, icon) in
                [(Weather::Clear, "None", "eye"), (Weather::Fog, "Fog", "fog"), (Weather::Dark, "Dark", "moon")]
            {
                let is_now = self.view.weather == weather;
                if Button::new(label).icon(icon).selected(is_now).small().show(ui, frame.textures).clicked() && !is_now
                {
                    self.rule(Ruling::Weather(weather));
                }
            }
            let door = Button::new("Doors").icon_only("door").selected(self.tool == Some(Tool::Door));
            if door.small().show(ui, frame.textures).on_hover_text("Open or shut a door").clicked() {
                self.take_up(Tool::Door);
            }
        });
        heading(ui, "Dice tray");
        ui.horizontal_wrapped(|ui| self.dice_tray(ui, frame));
        heading(ui, "Add a figure");
        self.add_figure(ui, frame);
    }

    fn change_roll(&mut self, ui: &mut Ui, frame: &mut Frame, checked: &Checked) {
        let result = checked.passed.map_or("", |passed| if passed { ": success" } else { ": failure" });
        ui.label(
            egui::RichText::new(format!("{}{result}", checked.caption.lines().next().unwrap_or_default())).size(13.0),
        );
        if checked.has_sequel {
            ui.label(theme::faint("Changing it takes back what has followed."));
        }
        let now = checked.tweak;
        let by = |step: i8| now.with((now.modifier + step).clamp(-MOST_MODIFIER, MOST_MODIFIER), None);
        let tweaks: [(&str, Tweak); 6] = [
            ("-2", by(-2)),
            ("-1", by(-1)),
            ("+1", by(1)),
            ("+2", by(2)),
            ("Succeeds", now.with(now.modifier, Some(true))),
            ("Fails", now.with(now.modifier, Some(false))),
        ];
        ui.horizontal(|ui| {
            for (label, tweak) in tweaks {
                let button = Button::new(label).tight().small().selected(tweak == now).show(ui, frame.textures);
                if button.on_hover_text("The same dice are used again, and play goes on from there").clicked() {
                    let result = self.game.amend(checked, tweak);
                    self.steering = None;
                    self.absorb(result);
                }
            }
        });
    }

    fn dice_tray(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let numbered = [4, 6, 8, 10, 12, 20, 100].map(|sides| format!("d{sides}"));
        for die in numbered.into_iter().chain(self.scenario.rules.own_dice().iter().map(ToString::to_string)) {
            if Button::new(&die).tight().small().show(ui, frame.textures).clicked() {
                self.rule(Ruling::Roll(die));
            }
        }
        ui.end_row();
        let is_entered = field(ui, &mut self.desk.dice, "Such as 2d6+1", 120.0).lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if Button::new("Roll").icon("dice").small().show(ui, frame.textures).clicked() || is_entered {
            self.rule(Ruling::Roll(self.desk.dice.clone()));
        }
    }

    fn add_figure(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (has_master, battle, desk) = (self.has_master(), self.game.battle(), &mut self.desk);
        ui.horizontal_wrapped(|ui| {
            for (side, setup) in (0..).zip(&self.scenario.sides) {
                if Button::new(setup.name.as_str())
                    .selected(desk.side == side)
                    .small()
                    .show(ui, frame.textures)
                    .clicked()
                {
                    desk.side = side;
                }
            }
            desk.is_hidden ^= has_master
                && Button::new("Hidden")
                    .icon("hidden")
                    .selected(desk.is_hidden)
                    .small()
                    .show(ui, frame.textures)
                    .clicked();
        });
        field(ui, &mut desk.search, "Search", f32::INFINITY);
        let (search, mut picked) = (desk.search.trim().to_lowercase(), None);
        let recruits = desk.recruits.get_or_insert_with(|| battle.rules().recruits(battle.world()));
        recruits.sort_by_key(|recruit| recruit.is_hero != (desk.side == 0));
        ui.horizontal_wrapped(|ui| {
            for recruit in recruits.iter().filter(|recruit| recruit.name.as_str().to_lowercase().contains(&search)) {
                let button = Button::new(recruit.name.as_str()).selected(self.tool == Some(Tool::Add(recruit.name)));
                picked = picked.or(button.small().show(ui, frame.textures).clicked().then_some(recruit.name));
            }
            // With no rules, any name will do.
            let is_novel = battle.rules().is_free()
                && !search.is_empty()
                && recruits.iter().all(|it| it.name.as_str().to_lowercase() != search);
            if is_novel && Button::new(desk.search.trim()).icon("add").small().show(ui, frame.textures).clicked() {
                picked = Some(crate::files::Name::new(&desk.search));
            }
        });
        picked.into_iter().for_each(|name| self.take_up(Tool::Add(name)));
    }
}
