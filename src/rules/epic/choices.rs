//! The buttons that a figure is offered, each legal or refused with a reason.

use bevy_ecs::prelude::*;

use super::{
    action::{self, Action},
    aftermath, blessings,
    content::{Effect, Reach, Weapon},
    movement,
    scene::Scene,
    scores::{Fighter, fighters, options},
    state::{Cursed, Grace, PreparedCurse, Unconscious},
};
use crate::battle::{Aim, Aims, Choice, Deed, Role, Table};

pub fn weapon_icon(weapon: &Weapon) -> &'static str {
    match (weapon.reach, weapon.art) {
        (Reach::Shot(_), _) => "shoot",
        (Reach::Thrown(_), _) => "throw",
        _ if weapon.shoves => "bash",
        (_, Some(_)) => "attack",
        (Reach::Close, None) => "fist",
        (_, None) => "horns",
    }
}

/// An action's icon, and its name on a button.
pub fn caption(figure: &Fighter, action: Action) -> (&'static str, String) {
    let (icon, label) = match action {
        Action::Strike(name) => (figure.weapon(name).map_or("attack", weapon_icon), name.as_str()),
        Action::Draw(name) => return ("swap", format!("Draw {name}")),
        Action::Pray(grace) => (grace.icon(), grace.word()),
        Action::Check(name) => ("pray", name.as_str()),
        Action::Move => ("move", "Move"),
        Action::Hold => ("wait", "Hold attack"),
        Action::Defend => ("defend", "Defend"),
        Action::Charge => ("charge", "Charge"),
        Action::Grapple => ("grapple", "Grapple"),
        Action::Choke => ("held", "Choke"),
        Action::Release => ("hand", "Let go"),
        Action::CoupDeGrace => ("coup", "Coup de Grace"),
        Action::Reload => ("reload", "Reload"),
        Action::OpenDoor => ("door", "Open door"),
        Action::Rebuke => ("rebuke", "Rebuke"),
        Action::Curse => ("curse", "Curse"),
        Action::LiftCurse => ("curse", "Lift the curse"),
        Action::FirstAid => ("first-aid", "First Aid"),
        Action::Heal => ("heart", "Heal one"),
        Action::BreakCurse => ("curse", "Break Curse"),
        Action::Rest => ("rest", "Rest a day"),
        Action::Repair => ("repair", "Repair armor"),
    };
    (icon, label.into())
}

struct Menu<'a> {
    world: &'a World,
    scene: Scene<'a>,
    figure: &'a Fighter<'a>,
    choices: Vec<Choice>,
}

pub fn of(world: &World, figure: &Fighter) -> Vec<Choice> {
    let mut menu = Menu { world, scene: Scene::of(world), figure, choices: Vec::new() };
    match () {
        () if !figure.is_up() => {}
        () if aftermath::is_over(world) => menu.camp(),
        () => menu.fight(),
    }
    if figure.is_up() && menu.is_possible(Action::LiftCurse) {
        menu.add(Action::LiftCurse, Role::Extra, Aims::Nothing, "Ends the curse that it laid. It takes no action.");
    }
    menu.choices
}

impl Menu<'_> {
    fn add(&mut self, action: Action, role: Role, aims: Aims, about: &str) -> Option<&mut Choice> {
        let (world, scene, figure) = (self.world, &self.scene, self.figure);
        let mut checked = action::check_timing(world, figure, action)
            .and_then(|()| action::check_means(world, scene, figure, action));
        // A button that waits for a target is dim when there is none.
        if checked.is_ok() && aims == Aims::Figure && (role != Role::Attack || action == Action::Charge) {
            let mut others: Vec<_> = scene.pieces.iter().collect();
            let is_for_friends = !action.is_attack();
            others.retain(|other| (other.side == figure.side()) == is_for_friends);
            others.sort_by_key(|other| {
                (other.id == figure.id, scene.piece(figure.id).map_or(0, |piece| scene.gap(piece, other)))
            });
            let tries: Vec<_> = others
                .iter()
                .map(|other| action::check(world, scene, figure, action, &Aim::Figure(other.id)))
                .collect();
            checked = if tries.iter().any(Result::is_ok) { Ok(()) } else { tries.into_iter().next().unwrap_or(Ok(())) };
        }
        let ((icon, label), refusal) = (caption(figure, action), checked.err().map(|refusal| refusal.to_string()));
        self.choices.push(Choice { deed: Deed::of(&action), label, icon, about: about.into(), role, aims, refusal });
        self.choices.last_mut()
    }

    fn is_possible(&self, action: Action) -> bool {
        action::check_means(self.world, &self.scene, self.figure, action).is_ok()
    }

    fn fight(&mut self) {
        let (figure, content) = (self.figure, self.figure.content);
        let is_bout = options(self.world).boxing.is_some();
        let (is_regrouping, about) = (movement::is_regrouping(self.world, figure), content.about(Effect::Regroup));
        if let Some(choice) =
            self.add(Action::Move, Role::Move, Aims::Route, content.about(Effect::CrossBand)).filter(|_| is_regrouping)
        {
            (choice.label, choice.icon, choice.about) = ("Regroup".into(), "regroup", about.into());
        }
        if figure.mount().is_some() {
            self.add(Action::Charge, Role::Attack, Aims::Figure, content.about(Effect::Charge));
        }
        for weapon in figure.weapons() {
            let entry = content.entries.get(weapon.name).filter(|_| figure.kit.holds != Some(weapon.name));
            let role = match figure.main_weapon().is_some_and(|main| main.name == weapon.name) {
                true => Role::Attack,
                false if entry.is_some_and(|entry| entry.has(Effect::Anyone)) => Role::Extra,
                false => Role::Other,
            };
            let about = format!("{}. {}", weapon.describe(), entry.map_or("", |entry| &entry.about));
            self.add(Action::Strike(weapon.name), role, Aims::Figure, about.trim());
        }
        self.add(
            Action::Hold,
            Role::Other,
            Aims::Nothing,
            "Keep this round's attack, and make it on the first foe to take a step within reach.",
        );
        self.add(Action::Defend, Role::Other, Aims::Nothing, content.about(Effect::Guard));
        if !is_bout && figure.mount().is_none() {
            self.add(
                Action::Grapple,
                if figure.level(Effect::Grapple) > 0 { Role::Other } else { Role::Extra },
                Aims::Figure,
                content.about(Effect::Grappling),
            );
        }
        let occasional = [
            (Action::Choke, content.about(Effect::Pin)),
            (Action::Release, "End the pin. It takes no action."),
            (Action::Reload, "It takes the round's action."),
            (Action::OpenDoor, "It takes the round's action."),
        ];
        for (action, about) in occasional {
            if self.is_possible(action) {
                self.add(action, Role::Other, Aims::Nothing, about);
            }
        }
        for grace in Grace::ALL {
            if let Some(others) = blessings::scope(figure, grace) {
                self.add(
                    Action::Pray(grace),
                    Role::Other,
                    if others == 1 { Aims::Figure } else { Aims::Nothing },
                    content.about(grace.effect()),
                );
            }
        }
        if figure.level(Effect::Rebuke) > 0 {
            self.add(Action::Rebuke, Role::Other, Aims::Nothing, content.about(Effect::Rebuke));
        }
        if figure.is::<PreparedCurse>() {
            self.add(Action::Curse, Role::Other, Aims::Nothing, content.about(Effect::Curse));
        }
        for weapon in figure.kit.carries.iter().filter_map(|&name| content.weapons.get(name)) {
            self.add(
                Action::Draw(weapon.name),
                Role::Extra,
                Aims::Nothing,
                &format!("{}. Drawing it takes the round's action.", weapon.describe()),
            );
        }
        self.add(Action::FirstAid, Role::Extra, Aims::Figure, content.about(Effect::FirstAid));
        if fighters(self.world).any(|other| other.is::<Unconscious>() && other.side() != figure.side()) {
            self.add(Action::CoupDeGrace, Role::Extra, Aims::Figure, content.about(Effect::CoupDeGrace));
        }
    }

    fn camp(&mut self) {
        let (figure, content) = (self.figure, self.figure.content);
        self.add(Action::FirstAid, Role::Other, Aims::Figure, content.about(Effect::FirstAid));
        if figure.level(Effect::Heal) > 0 {
            if let Some(choice) = self.add(Action::Heal, Role::Other, Aims::Nothing, content.about(Effect::Heal)) {
                choice.label = "Heal the worst hurt".into();
            }
            self.add(Action::Heal, Role::Other, Aims::Figure, content.about(Effect::Heal));
        }
        if self.world.all::<Cursed>().any(|(id, _)| self.world.side(id) == figure.side()) {
            self.add(Action::BreakCurse, Role::Other, Aims::Figure, content.about(Effect::BreakCurse));
        }
        self.add(Action::Repair, Role::Other, Aims::Nothing, "Pay a smith to mend its armor, 10 HP at a time.");
        self.add(
            Action::Rest,
            Role::Other,
            Aims::Nothing,
            "Everyone regains 4 HP and the Constitution bonus. Give First Aid before this.",
        );
        for entry in content
            .entries
            .iter()
            .filter(|entry| entry.story.as_ref().is_some_and(|story| figure.sheet.level(story.skill) > 0))
        {
            self.add(Action::Check(entry.name), Role::Other, Aims::Nothing, &entry.about);
        }
    }
}
