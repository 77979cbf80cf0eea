//! The panels for the fight as a whole, for the map's shape, and for export.

use bevy_egui::egui::{self, Ui};

use super::{
    super::{
        Frame, probe,
        theme::{self, Button},
    },
    Editor, Selection,
    filing::Purpose,
    tools::Tool,
    widgets::{GRIDS, choose, name_field, pick_name, small},
};
use crate::{
    battle::{GoalEntry, Player, Side, SideEntry, Switch},
    draft::{Draft, Fields},
    exchange::{self, Exporting, Marks, Paper},
    files::{Name, counted, quoted},
    map::{
        LONGEST_SIDE,
        generate::{Style, generate},
    },
    rules::RULESETS,
};

pub struct Export {
    pub ending: &'static str,
    pub how: Exporting,
    is_in_inches: bool,
}

impl Export {
    const ON_PAPER: [&str; 2] = ["pdf", "png"];

    pub fn is_low_ink(&self) -> bool {
        self.how.is_low_ink && Self::ON_PAPER.contains(&self.ending)
    }
}

impl Default for Export {
    fn default() -> Self {
        Self { ending: "pdf", how: Exporting::default(), is_in_inches: true }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(theme::title(text, 15.0));
}

impl Editor {
    pub(super) fn fight_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (grid, setup) = (self.draft.map.grid, &mut self.draft.setup);
        setup.name = name_field(ui, "The fight's name", Some(setup.name)).flatten().unwrap_or(setup.name);
        ui.add(
            egui::TextEdit::multiline(&mut setup.story)
                .hint_text("Its story, in a line or two")
                .desired_rows(2)
                .desired_width(f32::INFINITY),
        );
        let rulesets: Vec<_> = RULESETS
            .iter()
            .enumerate()
            .filter(|(_, rules)| rules.check_grid(grid).is_ok())
            .map(|(index, rules)| (index, rules.title()))
            .collect();
        if choose(ui, frame, "Rules", &mut setup.ruleset, &rulesets) {
            self.notice = (!setup.figures.is_empty())
                .then(|| "The other rules' figures have been taken off. Undo brings them back.".into());
            (setup.figures, setup.options, setup.kept, self.selection) =
                (Vec::new(), Fields::default(), Fields::default(), Selection::Nothing);
        }
        for rules in RULESETS.iter().filter(|rules| rules.check_grid(grid).is_err()) {
            ui.label(theme::faint(format!("For {}, change the grid under Map.", rules.title())));
        }
        (0..self.draft.setup.sides.len())
            .for_each(|index| drop(ui.push_id(index, |ui| self.side_form(ui, frame, Side(index as u8)))));
        heading(ui, "Options");
        let setup = &mut self.draft.setup;
        let sides: Vec<Name> = setup.sides.iter().map(|side| side.name).collect();
        for switch in setup.rules().switches() {
            match *switch {
                Switch::Flag { field, label, usual } => {
                    let mut is_on = setup.options.parse(field).unwrap_or(usual);
                    if ui.checkbox(&mut is_on, label).changed() {
                        setup.options.set(field, (is_on != usual).then(|| is_on.to_string()));
                    }
                }
                Switch::Word { field, label, left_out, words } => theme::row(ui, 25.0, |ui| {
                    theme::caption(ui, label, egui::vec2(100.0, 25.0));
                    let labels: Vec<Name> = words.iter().map(|(_, label)| Name::new(label)).collect();
                    let written = setup.options.word(field);
                    let is_written = |(word, _): &(&str, _)| written.is_some_and(|it| it.eq_ignore_ascii_case(word));
                    let mut pick = words.iter().position(is_written).map(|nth| labels[nth]);
                    if pick_name(ui, field, Some(left_out), &mut pick, &labels) {
                        let nth = labels.iter().position(|&label| Some(label) == pick);
                        setup.options.set(field, nth.map(|nth| words[nth].0.into()));
                    }
                }),
                Switch::Side { field, label } => theme::row(ui, 25.0, |ui| {
                    theme::caption(ui, label, egui::vec2(100.0, 25.0));
                    let mut pick = setup.options.parse(field);
                    if pick_name(ui, field, Some("Neither"), &mut pick, &sides) {
                        setup.options.set(field, pick.map(|name| quoted(name.as_str())));
                    }
                }),
            }
        }
    }

    fn side_form(&mut self, ui: &mut Ui, frame: &mut Frame, side: Side) {
        let setup = &mut self.draft.setup;
        let foes =
            setup.figures.iter().filter(|figure| figure.side != side).map(|figure| figure.name.unwrap_or(figure.is));
        let called =
            |name: &Name| setup.figures.iter().filter(|figure| figure.name.unwrap_or(figure.is) == *name).count();
        let unique: Vec<Name> = foes.filter(|name| called(name) == 1).collect();
        ui.separator();
        let SideEntry { name, player, goal, orders } = &mut setup.sides[side.index()];
        if let Some(Some(new)) = name_field(ui, "The side's name", Some(*name)) {
            let switches = RULESETS[setup.ruleset]
                .switches()
                .iter()
                .filter_map(|switch| if let Switch::Side { field, .. } = switch { Some(*field) } else { None });
            for field in switches.filter(|field| setup.options.parse(field) == Some(*name)).collect::<Vec<_>>() {
                setup.options.set(field, Some(quoted(new.as_str())));
            }
            *name = new;
        }
        choose(ui, frame, "Player", player, &[(Player::Person, "A person"), (Player::Computer, "The computer")]);
        let goals = [
            ("Defeat all", GoalEntry::Rout),
            ("Defeat one", GoalEntry::Defeat(unique.first().copied().unwrap_or_else(|| Name::new("Leader")))),
            ("Survive", GoalEntry::Survive { rounds: 6 }),
            ("Reach", GoalEntry::Reach { cells: Vec::new(), figures: 1 }),
            ("Hold", GoalEntry::Hold { cells: Vec::new(), rounds: 3 }),
        ];
        let mut kind = goals
            .iter()
            .position(|(_, other)| std::mem::discriminant(other) == std::mem::discriminant(goal))
            .unwrap_or(0);
        if choose(ui, frame, "Goal", &mut kind, &(0..).zip(goals.iter().map(|(label, _)| *label)).collect::<Vec<_>>()) {
            // The old sentence would now be wrong.
            (*goal, *orders) = (goals[kind].1.clone(), None);
            self.tool = if kind >= 3 { Tool::Goal(side) } else { self.tool };
        }
        ui.horizontal_wrapped(|ui| {
            let count = |ui: &mut Ui, count: &mut u16, unit: &str| {
                drop(ui.add(egui::DragValue::new(count).range(1..=999).speed(0.1).suffix(unit)))
            };
            match goal {
                GoalEntry::Rout => {}
                GoalEntry::Defeat(name) => {
                    let mut pick = Some(*name);
                    pick_name(ui, "quarry", None, &mut pick, &unique);
                    *name = pick.unwrap_or(*name);
                    ui.end_row();
                    ui.label(theme::faint("A foe needs a name of its own to be listed."));
                }
                GoalEntry::Survive { rounds } | GoalEntry::Hold { rounds, .. } => count(ui, rounds, " rounds"),
                GoalEntry::Reach { figures, .. } => count(ui, figures, " figures"),
            }
            if kind >= 3
                && small(ui, frame, Button::new("Mark the ground").icon("goal").selected(self.tool == Tool::Goal(side)))
                    .clicked()
            {
                self.tool = Tool::Goal(side);
            }
        });
    }

    /// Swaps in a reshaped draft as one step, or says why not.
    fn reshape(&mut self, new: Result<Draft, String>) {
        match new {
            Ok(new) => {
                self.history.replace(&mut self.draft, new.map, new.setup);
                (self.selection, self.size, self.wants_whole_map, self.notice) = (Selection::Nothing, None, true, None);
            }
            Err(cause) => self.notice = Some(format!("Not done: {cause}.")),
        }
    }

    pub(super) fn map_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        if self.draft.map.picture.is_some() {
            self.fitting_form(ui, frame);
        }
        heading(ui, "Grid");
        let mut grid = self.draft.map.grid;
        if choose(ui, frame, "", &mut grid, &GRIDS) {
            self.reshape(exchange::regrid(&self.draft, grid));
        }
        heading(ui, "Size");
        let now = (self.draft.map.columns, self.draft.map.rows);
        let mut size = self.size.unwrap_or(now);
        ui.horizontal(|ui| {
            ui.add(egui::DragValue::new(&mut size.0).range(1..=LONGEST_SIDE).suffix(" columns"));
            ui.add(egui::DragValue::new(&mut size.1).range(1..=LONGEST_SIDE).suffix(" rows"));
            self.size = Some(size).filter(|&size| size != now);
            if small(ui, frame, Button::new("Resize").dim(size == now))
                .on_hover_text("The top left stays where it is")
                .clicked()
                && size != now
            {
                let mut new = self.draft.clone();
                new.map = new.map.reshaped(new.map.grid, size.0, size.1, self.ground());
                new.setup.figures.retain(|figure| new.map.index(figure.pose.at).is_some());
                self.reshape(Ok(new));
            }
        });
        heading(ui, "Generate");
        ui.label(theme::faint("Replaces the map, at this size and grid. Each click takes the next seed."));
        ui.horizontal_wrapped(|ui| {
            for (style, label) in Style::ALL.into_iter().zip(["Cave", "Dungeon", "Forest", "Ruins"]) {
                if small(ui, frame, Button::new(label)).clicked() {
                    let mut new = self.draft.clone();
                    let made = generate(style, new.map.grid, now, self.seed, &self.scenery).map(|map| new.map = map);
                    self.reshape(made.map(|()| new));
                    self.seed = self.seed.wrapping_add(1);
                }
            }
            ui.add(egui::DragValue::new(&mut self.seed).prefix("Seed "));
        });
    }

    fn fitting_form(&mut self, ui: &mut Ui, frame: &mut Frame) {
        heading(ui, "Fit the grid to the picture");
        if small(ui, frame, Button::new("Mark two cells").icon("grid").selected(self.tool == Tool::FitGrid)).clicked() {
            (self.tool, self.marks) = (Tool::FitGrid, Vec::new());
        }
        let id = egui::Id::new("has asked how far");
        // The click that made the second mark would take the keyboard away again.
        let is_ready =
            self.marks.len() == 2 && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let has_asked = ui.data_mut(|data| {
            let has_asked: &mut bool = data.get_temp_mut_or_default(id);
            std::mem::replace(has_asked, self.marks.len() == 2 && (*has_asked || is_ready))
        });
        let is_fresh = is_ready && !has_asked;
        let [first, second] = self.marks[..] else {
            return drop(ui.label(theme::faint(format!("{} of 2 marked.", self.marks.len()))));
        };
        ui.label(theme::faint("How far apart are they? One count is enough, unless the picture is stretched."));
        theme::row(ui, 25.0, |ui| {
            let fields = [0, 1].map(|axis| {
                let field = ui.add(egui::TextEdit::singleline(&mut self.apart[axis]).char_limit(6).desired_width(40.0));
                ui.label(["columns", "rows"][axis]);
                field
            });
            if is_fresh {
                self.apart = Default::default();
                fields[0].request_focus();
            }
            let is_entered =
                fields.iter().any(egui::Response::lost_focus) && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if small(ui, frame, Button::new("Apply").primary()).on_hover_text("Enter").clicked() || is_entered {
                let count = |typed: &str| if typed.is_empty() { Ok(0.0) } else { typed.replace(',', ".").parse() };
                self.reshape(match self.apart.each_ref().map(|typed| count(typed.trim())) {
                    [Ok(columns), Ok(rows)] => {
                        exchange::refit(&self.draft, Marks { at: [first, second], apart: (columns, rows) })
                    }
                    _ => Err("a count is a number, such as 19 or 12.5".into()),
                });
                self.notice.get_or_insert_with(|| {
                    "The grid is fitted. If it lies on the picture's own, pick a tool and go on.".into()
                });
            }
        });
    }

    pub(super) fn export_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let Export { ending, how, is_in_inches } = &mut self.export;
        // A copy without its secrets must be asked for each time.
        how.is_for_players &= !choose(
            ui,
            frame,
            "",
            ending,
            &[("pdf", "Print"), ("png", "Picture"), ("uvtt", "Universal VTT"), ("tmx", "Tiled"), ("zip", "Archive")],
        );
        ui.label(theme::faint(match *ending {
            "pdf" => "A PDF in true scale, tiled over sheets, with fold-up standees. The board shows the sheets.",
            "png" => "One PNG of the whole map.",
            "uvtt" => "For other virtual tabletops: the picture, walls, doors and lights.",
            "tmx" => "A Tiled map, with its tileset beside it.",
            _ => "One file with the map, its picture and the fight, to hand on.",
        }));
        if *ending == "pdf" {
            choose(ui, frame, "Paper", &mut how.paper, &[(Paper::A4, "A4"), (Paper::Letter, "Letter")]);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().interact_size.y = 25.0;
                let (unit, decimals) = if *is_in_inches { (25.4, 2) } else { (1.0, 1) };
                let mut cell = how.cell_mm / unit;
                if ui
                    .add(
                        egui::DragValue::new(&mut cell)
                            .range(5.0 / unit..=100.0 / unit)
                            .speed(0.2 / unit)
                            .max_decimals(decimals)
                            .prefix("A cell is "),
                    )
                    .changed()
                {
                    how.cell_mm = cell * unit;
                }
                choose(ui, frame, "", is_in_inches, &[(true, "inches"), (false, "mm")]);
            });
            ui.label(exchange::pages(&self.draft.map, how).map_or_else(
                |cause| cause,
                |pages| {
                    let standees = if self.draft.setup.figures.is_empty() { "" } else { ", and then the standees" };
                    format!("{} of map{standees}", counted(pages.len(), "sheet"))
                },
            ));
        } else if *ending != "zip" {
            ui.add(egui::DragValue::new(&mut how.cell_pixels).range(4..=1000).suffix(" pixels to a cell"));
        }
        if Export::ON_PAPER.contains(ending) {
            let tick = ui.checkbox(&mut how.is_low_ink, "Low ink: outlines on white");
            probe::note("button", tick.rect.center(), || "Low ink".into());
        }
        ui.checkbox(&mut how.is_for_players, "A player copy, with no secrets");
        if self.exporting.is_some() {
            ui.label(theme::strong("Writing…"));
        } else if Button::new("Export…")
            .icon(if *ending == "pdf" { "print" } else { "save" })
            .primary()
            .show(ui, frame.textures)
            .clicked()
        {
            self.browse(Purpose::Export);
        }
    }
}
