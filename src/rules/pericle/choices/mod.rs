//! The buttons that a player sees for a figure.

mod disciplines;
mod magic;

use bevy_ecs::prelude::*;

use super::{
    action::{self, Action},
    attack,
    camp::Errand,
    content::{Class, Item, Weapon},
    hero::Lesson,
    items, overrun, pavise,
    scores::{Combatant, UNARMED, combatant},
    sheet,
    state::*,
    travel,
};
use crate::{
    battle::{Aims, Choice, Id, Role, Table},
    files::Named,
};

struct Menu<'w> {
    world: &'w World,
    figure: Combatant<'w>,
    choices: Vec<Choice>,
}

pub fn of(world: &World, id: Id) -> Vec<Choice> {
    let Ok(figure) = combatant(world, id) else { return Vec::new() };
    let mut menu = Menu { world, figure, choices: Vec::new() };
    let is_ours =
        world.of::<Awaited>(Id::TABLE).is_some_and(|awaited| awaited.side == figure.side()) && figure.is_conscious();
    match action::task(world).filter(|_| is_ours) {
        Some(Task::Move) => {
            menu.moves(Role::Move, "");
            menu.turning();
            menu.movement_feats();
            menu.spells(true);
        }
        Some(Task::Reposition) => {
            menu.add(
                Action::FaceFoes,
                "Face the foes",
                "eye",
                Role::Other,
                Aims::Nothing,
                "Turns the whole team to the facings that the computer would choose.",
            );
            menu.turning();
        }
        Some(Task::Act) => {
            menu.attacks();
            menu.action_feats();
            menu.declarations(Role::Other);
            menu.spells(false);
            menu.footwork();
            menu.items();
            menu.waiting();
        }
        None => {}
    }
    menu.extras();
    menu.choices
}

impl Menu<'_> {
    fn add(
        &mut self,
        action: Action,
        label: impl Into<String>,
        icon: &'static str,
        role: Role,
        aims: Aims,
        about: impl Into<String>,
    ) {
        let verdict = action::permit(self.world, self.figure.id, &action);
        let choice = Choice { icon, about: about.into(), role, aims, ..Choice::plain(&action, label, verdict) };
        if !self.choices.contains(&choice) {
            self.choices.push(choice);
        }
    }

    fn moves(&mut self, role: Role, again: &str) {
        let figure = self.figure;
        if overrun::damage(&figure).is_some() && again.is_empty() {
            let role = if figure.doings().moved.is_some() { role } else { Role::Other };
            self.add(
                Action::Overrun,
                "Overrun",
                "overrun",
                role,
                Aims::Route,
                "One more hex, driving back any foe in the way.",
            );
        }
        if !figure.is::<Flying>() && !figure.is::<Grappled>() {
            let (verb, about) = match (figure.is::<Embattled>(), figure.is::<Prone>()) {
                (true, _) => ("Pivot", "Embattled: one hex, staying beside the foe."),
                (_, true) => ("Crawl", "Prone: up to two hexes."),
                _ => (
                    "Move",
                    "Entering a hex that a foe threatens ends the move. Ctrl+click adds a waypoint; Shift+wheel sets the facing.",
                ),
            };
            self.add(
                Action::Move,
                format!("{verb}{}", if verb == "Move" { again } else { "" }),
                "move",
                role,
                Aims::Route,
                about,
            );
        }
        if figure.flight().is_some() {
            self.add(Action::Fly, "Fly", "flying", role, Aims::Route, "Over everything but walls, ending in the air.");
            self.add(
                Action::Land,
                "Fly and land",
                "flying",
                role,
                Aims::Route,
                "Over everything but walls, ending on the ground.",
            );
        }
    }

    fn turning(&mut self) {
        self.add(
            Action::Face,
            "Turn",
            "turn-right",
            Role::Turn,
            Aims::Route,
            "Click toward where it should face. Shift+click does the same at any time.",
        );
        self.defend();
    }

    fn defend(&mut self) {
        let label = if self.figure.is::<Defending>() { "Stop Defending" } else { "Defend" };
        self.add(
            Action::Defend,
            label,
            "defend",
            Role::Other,
            Aims::Nothing,
            "Gives up this turn's Action for a Defense Die against every attack.",
        );
    }

    fn attacks(&mut self) {
        let figure = self.figure;
        for weapon in figure.weapons() {
            let Weapon { name, class, .. } = weapon;
            let about = sheet::describe_weapon(&weapon);
            if class.shoots() {
                self.add(Action::Shoot(name), name.as_str(), "shoot", Role::Attack, Aims::Figure, &about);
            }
            if weapon.strikes() {
                let is_last_resort = name == *UNARMED && figure.melee_weapon().is_some() && !figure.is::<Grappled>();
                self.add(
                    Action::Strike(name),
                    name.as_str(),
                    "attack",
                    if is_last_resort { Role::Extra } else { Role::Attack },
                    Aims::Figure,
                    &about,
                );
            }
            if weapon.thrown {
                self.add(Action::Throw(name), format!("Throw {name}"), "throw", Role::Other, Aims::Figure, &about);
            }
            if class == Class::Crossbow {
                self.add(
                    Action::Reload,
                    "Load",
                    "reload",
                    Role::Other,
                    Aims::Nothing,
                    "A crossbow takes an Action to load.",
                );
            }
        }
        if let Some((shield, _)) = attack::bash(&figure) {
            self.add(
                Action::Strike(shield.name),
                "Bash first",
                "defend",
                Role::Extra,
                Aims::Figure,
                "Makes the shield bash before the main attack, not after.",
            );
        }
        if !figure.is::<Grappled>() {
            self.add(
                Action::Grapple,
                "Grapple",
                "grapple",
                Role::Other,
                Aims::Figure,
                "An opposed check to drag a foe to the ground, or join its pile.",
            );
        }
    }

    fn footwork(&mut self) {
        let figure = self.figure;
        if figure.is::<Grappled>() || figure.is::<Entangled>() {
            self.add(
                Action::Escape,
                "Escape",
                "withdraw",
                Role::Move,
                Aims::Route,
                "An opposed check to crawl into an empty hex.",
            );
        } else if travel::is_clinging(self.world, figure.id) {
            self.add(
                Action::Climb,
                "Climb up",
                "stand",
                Role::Move,
                Aims::Route,
                "An Athletics check to get out of the pit.",
            );
        } else if figure.is::<Prone>() {
            self.add(Action::Stand, "Stand up", "stand", Role::Move, Aims::Route, "Here, or in an empty hex beside.");
        } else if figure.is::<Embattled>() {
            self.add(
                Action::Withdraw,
                "Withdraw",
                "withdraw",
                Role::Other,
                Aims::Route,
                "One hex in any direction, even away from a foe.",
            );
        }
        let has_foe_near =
            figure.is::<Embattled>() || figure.is::<Prone>() || super::tactics::has_a_target(self.world, figure.id);
        self.moves(if has_foe_near { Role::Other } else { Role::Move }, " again");
    }

    fn items(&mut self) {
        let (world, figure) = (self.world, self.figure);
        for item in figure.held().filter(|item| matches!(item, Item::Potion(_))) {
            self.add(
                Action::Use(item.name()),
                format!("Use {}", item.name()),
                "potion",
                Role::Other,
                Aims::Figure,
                "Click the holder to drink it, or an unconscious friend beside.",
            );
        }
        if let Some(name) = pavise::held(&figure) {
            let about = "Takes a turn with no move. It fills a hex, and is Partial Cover against missiles.";
            let sites = Aims::Cell(pavise::sites(world, figure.id));
            self.add(Action::Plant, format!("Set up {name}"), "defend", Role::Other, sites, about);
        }
        if items::unlit(&figure).is_some() {
            self.add(Action::Light, "Light the torch", "light", Role::Other, Aims::Nothing, "Takes the Action.");
        }
        for item in figure.packed() {
            let wanted = items::hands_with(&figure, item.name());
            let dropped = items::Change::plan(&figure, &wanted).map(|change| change.dropped).unwrap_or_default();
            let cost = if dropped.is_empty() {
                String::new()
            } else {
                format!(" It drops the {}.", items::list(dropped.iter().map(|item| item.name)))
            };
            let (verb, icon) = match item {
                Item::Scroll(_) => ("Fetch", "quill"),
                _ if item.is_arms() => ("Draw", "hand"),
                _ => ("Fetch", "potion"),
            };
            let is_urgent = match item {
                Item::Weapon(weapon) if weapon.class.shoots() => !figure.is::<Embattled>(),
                Item::Weapon(_) => {
                    figure.is::<Grappled>()
                        || (figure.is::<Embattled>() && figure.melee_weapon().is_none())
                        || figure.kit.held.is_empty()
                }
                Item::Potion(_) => super::scores::combatants(world).any(|ally| {
                    ally.side() == figure.side() && ally.hp() * 2 <= ally.full_hp().total() && !ally.is::<Dead>()
                }),
                _ => false,
            };
            let about =
                format!("Takes the Action, and leaves it holding the {}.{cost}", items::list(wanted.iter().copied()));
            self.add(
                Action::Ready(wanted),
                format!("{verb} {}", item.name()),
                icon,
                if is_urgent { Role::Other } else { Role::Extra },
                Aims::Nothing,
                about,
            );
        }
        for (_, item) in items::within_reach(world, figure.id) {
            self.add(
                Action::PickUp(item.name),
                format!("Pick up {}", item.name),
                "hand",
                Role::Other,
                Aims::Nothing,
                "Takes the Action, and a free hand.",
            );
        }
        match &items::doors_beside(world, figure.id)[..] {
            [] => {}
            [(_, door)] => {
                let label = match world.open_doors().contains(door) {
                    true => "Shut door",
                    false if items::is_locked(world, *door) => "Pick the lock",
                    false => "Open door",
                };
                self.add(Action::Door, label, "door", Role::Other, Aims::Nothing, "Takes the Action.");
            }
            doors => {
                let beyond = Aims::Cell(doors.iter().map(|(cell, _)| *cell).collect());
                self.add(
                    Action::Door,
                    "Door",
                    "door",
                    Role::Other,
                    beyond,
                    "Opens or shuts a door. Click the hex beyond it.",
                );
            }
        }
    }

    fn waiting(&mut self) {
        self.defend();
        let about = if self.figure.doings().is_early {
            "Lets its head start go, and acts in its usual slot."
        } else {
            "Acts later this turn: at any teammate's slot, or last."
        };
        self.add(Action::Delay, "Delay", "wait", Role::Other, Aims::Nothing, about);
        self.add(
            Action::Delay,
            "Delay until after…",
            "wait",
            Role::Extra,
            Aims::Figure,
            "Click a figure, and act just after it.",
        );
        self.add(Action::Wait, "Do nothing", "wait", Role::Extra, Aims::Nothing, "Gives up this figure's Action.");
    }

    fn extras(&mut self) {
        let figure = self.figure;
        self.endings();
        if action::task(self.world) != Some(Task::Act) {
            self.declarations(Role::Extra);
        }
        for item in figure.held() {
            self.add(
                Action::Drop(item.name()),
                format!("Drop {}", item.name()),
                "hand",
                Role::Extra,
                Aims::Nothing,
                "Free. It lies in this hex.",
            );
        }
        for (errand, label) in
            [(Errand::Learn(Lesson::Karma), "Buy Karma for 5 XP"), (Errand::TradeArdence, "Trade 3 Ardence for Karma")]
        {
            if figure.is::<Career>() {
                self.add(Action::Camp(errand), label, "karma", Role::Extra, Aims::Nothing, "Free, at any time.");
            }
        }
        if figure.is::<Hero>() {
            let is_saga = figure.is::<Saga>();
            let (label, about) = if is_saga {
                ("Play in Adventure Mode", "This hero will die at -5 HP.")
            } else {
                ("Play in Saga Mode", "This hero can be knocked out, but cannot die.")
            };
            self.add(Action::Saga(!is_saga), label, "heart", Role::Extra, Aims::Nothing, about);
        }
    }
}
