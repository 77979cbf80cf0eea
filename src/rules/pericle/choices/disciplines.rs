//! The buttons that Disciplines and runestones add.

use super::{
    super::{
        action::Action,
        content::{Draw, Effect},
        disciplines::{
            declared::{self, Declaration},
            minions, shove, timing,
        },
        items,
        magic::sites,
        scene::Scene,
        scores::combatants,
        state::{self, *},
    },
    Menu,
};
use crate::{
    battle::{Aims, Role, Table},
    files::Named,
};

/// The one after `now`, going round.
fn next<T: PartialEq + Copy>(all: impl IntoIterator<Item = T>, now: T) -> T {
    let all: Vec<T> = all.into_iter().collect();
    let after = all.iter().position(|&it| it == now).map_or(0, |place| place + 1);
    all.get(after).or(all.first()).copied().unwrap_or(now)
}

impl Menu<'_> {
    fn offer(&mut self, action: Action, label: &str, icon: &'static str, aims: Aims, about: &str) {
        self.add(action, label, icon, Role::Other, aims, about);
    }

    pub(super) fn movement_feats(&mut self) {
        let figure = self.figure;
        for (_, effect) in figure.effects() {
            match effect {
                Effect::Berserk(_) => {
                    let label = if figure.is::<Berserk>() { "Calm down" } else { "Berserk" };
                    self.offer(
                        Action::Berserk,
                        label,
                        "berserk",
                        Aims::Nothing,
                        "In place of moving. The rage costs Exhaustion every turn.",
                    );
                }
                Effect::Taunt => self.offer(
                    Action::Taunt,
                    "Taunt",
                    "taunt",
                    Aims::Figure,
                    "In place of moving, goads a foe into attacking it.",
                ),
                Effect::Tumble => self.offer(
                    Action::Tumble,
                    "Tumble",
                    "tumble",
                    Aims::Route,
                    "Once Embattled, one more hex beside the foe.",
                ),
                Effect::KipUp | Effect::SpringUp if figure.is::<Prone>() => {
                    self.offer(
                        Action::Stand,
                        "Spring up",
                        "stand",
                        Aims::Route,
                        "Stands in the Movement phase, and keeps its Action.",
                    );
                }
                Effect::Blinks => {
                    let scene = Scene::of(self.world);
                    let cells = sites::marked(&scene, figure.id, true, |cell| sites::teleport(&scene, figure.id, cell));
                    self.offer(
                        Action::Blink,
                        "Teleport",
                        "teleport",
                        Aims::Cell(cells),
                        "To any empty hex, in place of moving.",
                    );
                }
                _ => {}
            }
        }
        self.orders();
        let Some(draw) = timing::quick_draw(&figure) else { return };
        for item in figure.packed().filter(|item| item.is_arms()) {
            let (action, label) =
                (Action::Ready(items::hands_with(&figure, item.name())), format!("Quick Draw {}", item.name()));
            self.add(
                action,
                label,
                "hand",
                Role::Extra,
                Aims::Nothing,
                "Draws in the Movement phase, and keeps its Action.",
            );
        }
        for (nth, item) in figure.kit.held.iter().enumerate().filter(|_| draw >= Draw::WithACheck) {
            let kept =
                figure.kit.held.iter().enumerate().filter(|(other, _)| *other != nth).map(|(_, it)| it.name).collect();
            self.add(
                Action::Ready(kept),
                format!("Sheathe {}", item.name),
                "hand",
                Role::Extra,
                Aims::Nothing,
                "In the Movement phase.",
            );
        }
    }

    fn orders(&mut self) {
        for bond in [Bond::Friendship, Bond::Undeath, Bond::Pact] {
            let Some(name) = minions::of(self.world, self.figure.id, bond).map(|id| self.world.name(id)) else {
                continue;
            };
            match bond {
                Bond::Pact => self.offer(
                    Action::Direct(bond),
                    &format!("Master {name}"),
                    "control",
                    Aims::Nothing,
                    "In place of moving: an opposed Knowledge check, or it does nothing this turn.",
                ),
                _ => self.offer(
                    Action::Direct(bond),
                    &format!("Set {name} on…"),
                    "control",
                    Aims::Figure,
                    "It goes for that foe until the foe falls or it is told otherwise.",
                ),
            }
        }
    }

    pub(super) fn action_feats(&mut self) {
        let figure = self.figure;
        if shove::hooker(&figure).is_some() {
            self.offer(
                Action::Hook,
                "Hook",
                "held",
                Aims::Figure,
                "An attack that makes a foe's weapon or shield useless for a turn.",
            );
        }
        for (_, effect) in figure.effects() {
            match effect {
                Effect::Shove => self.offer(
                    Action::Shove,
                    "Shove",
                    "bash",
                    Aims::Figure,
                    "Might against Might, to push a foe back a hex.",
                ),
                Effect::Befriend(_) => self.offer(
                    Action::Befriend,
                    "Befriend",
                    "beast",
                    Aims::Figure,
                    "A Knowledge check to win an animal over.",
                ),
                Effect::Command => self.orders(),
                _ => {}
            }
        }
        if combatants(self.world).any(|ally| ally.side() == figure.side() && ally.has_charm(Effect::Asleep)) {
            self.offer(Action::Wake, "Wake", "sleep", Aims::Figure, "Shakes a sleeping friend beside it awake.");
        }
    }

    /// Each shows how things stand, and a click moves on to the next setting.
    pub(super) fn declarations(&mut self, role: Role) {
        use Declaration::*;
        let (figure, now) = (self.figure, self.figure.declared());
        let element =
            next([Some(state::Element::Fire), Some(state::Element::Ice), Some(state::Element::Air), None], now.element);
        let element_icon = match now.element {
            Some(state::Element::Fire) => "fire",
            Some(state::Element::Ice) => "frost",
            Some(state::Element::Air) => "storm",
            None => "spell",
        };
        let spell = next([None].into_iter().chain(declared::strike_spells(&figure).map(Some)), now.spell_strike);
        let split = next(0..=declared::most_masteries(&figure), now.mastery_damage);
        let switch = |make: fn(bool) -> Declaration, is_on: bool| (make(is_on), make(!is_on));
        let settings = [
            (
                (MasteryDamage(now.mastery_damage), MasteryDamage(split)),
                "attack",
                "Each Weapon Mastery goes to hitting or to damage.",
            ),
            (
                (Element(now.element), Element(element)),
                element_icon,
                "Fire adds damage, ice chills, and air comes first.",
            ),
            (
                (SpellStrike(now.spell_strike), SpellStrike(spell)),
                "spell",
                "The spell that rides on its first melee attack.",
            ),
            (switch(Overcharge, now.overcharges), "storm", "More Exhaustion doubles an Arcane spell's dice."),
            (switch(Aim, now.aims), "shoot", "One shot, which passes armor on a success icon."),
            (switch(Parry, now.parries), "defend", "The second weapon attacks, or gives armor against melee."),
            (switch(AttackOnce, now.attacks_once), "fist", "Gives up every extra attack."),
            (switch(Whirlwind, now.whirls), "charge", "With several foes in front, strikes them all."),
            (
                switch(LetPass, now.lets_pass),
                "charge",
                "Foes are not stopped two hexes off, and take double damage if they close.",
            ),
        ];
        for ((standing, wanted), icon, about) in
            settings.into_iter().filter(|((standing, _), ..)| standing.permit(&figure).is_ok())
        {
            self.add(
                Action::Declare(wanted),
                standing.words(&figure),
                icon,
                role,
                Aims::Nothing,
                format!("{about} Click to change it."),
            );
        }
        let items = figure.kit.held.iter().map(|item| (item.name, item.stones));
        for (item, stones) in items.chain(figure.stats.armor.map(|name| (name, figure.stats.armor_stones))) {
            if let [Some(first), Some(second), ..] = stones.0 {
                let about = format!("Draws on the {second} instead. It is done in Movement, before moving.");
                self.add(Action::Attune(item), format!("{item}: {first}"), "boon", Role::Extra, Aims::Nothing, about);
            }
        }
    }
}
