//! The buttons that a figure is offered, each legal or refused with a reason.

use super::{
    action::Action,
    camp::{self, Errand},
    captions,
    combat::{damage_words, impale, objects, own_bonus, proficiency},
    content::{Class, Rule, School, SpellEffect, Weapon},
    fighter::{Fighter, fighters},
    intent,
    items::{self, Grip},
    magic::{self, Casting},
    permit::{self, Verdict},
    scene::Scene,
    state::State,
};
use crate::battle::{Aim, Aims, Choice, Deed, Role};

const SPELLS: Role = Role::Under("Spells");
const GEAR: Role = Role::Under("Gear");

struct Menu<'a> {
    figure: &'a Fighter<'a>,
    scene: Scene<'a>,
    choices: Vec<Choice>,
}

pub fn of(figure: &Fighter) -> Vec<Choice> {
    let kit = items::once_ready(figure);
    let figure = &Fighter { kit: kit.as_ref().unwrap_or(figure.kit), ..*figure };
    let mut menu = Menu { figure, scene: Scene::of(figure.world), choices: Vec::new() };
    match () {
        () if !figure.has_wits() => {}
        () if camp::is_over(figure.world) => menu.camp(),
        () => menu.fight(),
    }
    menu.choices
}

impl Menu<'_> {
    fn verdict(&self, action: Action, role: Role, aims: &Aims) -> Verdict {
        let (figure, scene) = (self.figure, &self.scene);
        if *aims == Aims::Nothing {
            return intent::check(figure, scene, action, &Aim::Nothing);
        }
        intent::check_timing(figure, action)
            .and_then(|()| permit::means(figure, scene, action))
            .and_then(|()| permit::fits(figure, action))?;
        if *aims != Aims::Figure || role == Role::Attack {
            return Ok(());
        }
        // A button that waits for a target is dim when there is none. The likeliest target's refusal says why.
        let is_hostile = action.weapon().is_some()
            || matches!(action, Action::Cast(name) if figure.content.spells.get(name).is_some_and(|it| it.is_hostile));
        let mut others: Vec<_> = fighters(figure.world).collect();
        others.sort_by_key(|other| {
            (
                (other.side == figure.side) == is_hostile,
                other.is(State::Dead),
                scene.distance(figure.pose.at, other.pose.at),
            )
        });
        let mut tries = others.iter().map(|other| permit::check(figure, scene, action, &Aim::Figure(other.id)));
        tries.next().filter(|first| first.is_err() && !tries.any(|it| it.is_ok())).unwrap_or(Ok(()))
    }

    fn add(&mut self, action: Action, role: Role, aims: Aims, about: &str) {
        let about =
            if about.is_empty() { action.rule().map_or("", |rule| self.figure.content.about(rule)) } else { about };
        let ((icon, label), refusal) =
            (captions::of(self.figure, action), self.verdict(action, role, &aims).err().map(|it| it.to_string()));
        self.choices.push(Choice { deed: Deed::of(&action), label, icon, about: about.into(), role, aims, refusal });
    }

    /// Only if it can be done.
    fn offer(&mut self, action: Action, role: Role, aims: Aims, about: &str) {
        if self.verdict(action, role, &aims).is_ok() {
            self.add(action, role, aims, about);
        }
    }

    fn describe(&self, weapon: &Weapon) -> String {
        let figure = self.figure;
        format!("{}%. {}", proficiency(figure, weapon).total(), damage_words(figure, weapon, own_bonus(figure, weapon)))
    }

    fn attacks(&mut self) {
        let figure = self.figure;
        let main = figure.held().find(|it| it.is_missile()).or(figure.main_weapon()).map(|weapon| weapon.name);
        let mut weapons = figure.means();
        weapons.extend(
            figure
                .content
                .weapons
                .iter()
                .filter(|it| it.class == Class::Improvised && figure.wielding(it.name).is_some()),
        );
        weapons.sort_by_key(|weapon| (Some(weapon.name) != main, weapon.name));
        weapons.dedup_by_key(|weapon| weapon.name);
        let has_struck = figure.doings.acts.iter().any(|act| act.action.weapon().is_some());
        let half = figure.doings.acts.iter().map(|act| act.action).find(|action| matches!(action, Action::Split(_)));
        half.into_iter()
            .for_each(|half| self.add(half, Role::Attack, Aims::Figure, "The second half, at another foe."));
        for weapon in weapons {
            let action = if weapon.is_missile() { Action::Shoot(weapon.name) } else { Action::Strike(weapon.name) };
            let is_usual = weapon.rule.is_none() && weapon.class != Class::Shield;
            let role = match () {
                () if Some(weapon.name) == main || (is_usual && has_struck) => Role::Attack,
                () if is_usual => Role::Other,
                () => Role::Extra,
            };
            self.add(action, role, Aims::Figure, &self.describe(weapon));
            self.offer(Action::Volley(weapon.name), Role::Extra, Aims::Figure, "");
            if weapon.in_melee.is_some() {
                self.add(
                    Action::Strike(weapon.name),
                    Role::Other,
                    Aims::Figure,
                    &self.describe(&figure.gripped(weapon)),
                );
            }
        }
        let Some(name) = figure.main_weapon().map(|weapon| weapon.name) else { return };
        if half.is_none() {
            self.offer(Action::Split(name), Role::Other, Aims::Figure, "");
        }
        self.add(
            Action::Guard(name),
            Role::Other,
            Aims::Nothing,
            "Stay put, and strike the first foe to come within reach.",
        );
        self.offer(Action::Set(name), Role::Extra, Aims::Nothing, "");
        self.offer(Action::Sunder(name), Role::Extra, Aims::Figure, "");
        self.offer(Action::Smash(name), Role::Extra, Aims::Cell(objects::within_reach(figure, &self.scene)), "");
    }

    fn spells(&mut self, role: Role) {
        let (figure, is_over) = (self.figure, camp::is_over(self.figure.world));
        for spell in figure.sheet.spells.keys().filter_map(|&name| figure.content.spells.get(name)) {
            let is_story = spell.has(SpellEffect::Story);
            if is_over
                && !(spell.heals() || is_story || spell.has(SpellEffect::Repair) || spell.has(SpellEffect::Treat))
            {
                continue;
            }
            let chance = Casting::least(figure, spell.name)
                .map_or_else(|_| String::new(), |it| format!("{}%, ", it.chance(figure).total().clamp(1, 95)));
            let cost = match (spell.school, magic::most_points(figure, spell)) {
                (School::Divine, _) => "no MP".into(),
                (_, most) if most > spell.points => format!("{} to {most} MP", spell.points),
                _ => format!("{} MP", spell.points),
            };
            let about = format!("{chance}{cost}{}. {}", if spell.is_touch { ", by touch" } else { "" }, spell.about);
            self.add(Action::Cast(spell.name), role, if is_story { Aims::Nothing } else { Aims::Figure }, &about);
        }
    }

    fn gear(&mut self) {
        let figure = self.figure;
        let mut names: Vec<_> = figure.kit.pack.iter().map(|item| item.name).collect();
        names.sort_unstable();
        names.dedup();
        for weapon in names.into_iter().filter_map(|name| figure.content.weapons.get(name)) {
            let ranks = |grip| items::ranks_to_ready(figure, weapon.name, grip);
            let about = |grip| format!("{} strike ranks. {}", ranks(grip), weapon.describe());
            self.add(Action::Ready(weapon.name, Grip::Dropping), GEAR, Aims::Nothing, &about(Grip::Dropping));
            let has_more = [
                (Grip::Sheathing, ranks(Grip::Sheathing) > ranks(Grip::Dropping)),
                (Grip::OffHand, weapon.class == Class::OneHanded),
            ];
            for (grip, _) in has_more.into_iter().filter(|(_, is_another_way)| *is_another_way) {
                self.offer(Action::Ready(weapon.name, grip), GEAR, Aims::Nothing, &about(grip));
            }
        }
        let mut lying: Vec<_> =
            items::at_hand(figure).into_iter().map(|(_, it)| (it.item.name, it.owner == figure.id)).collect();
        lying.dedup();
        for (name, is_own) in lying {
            self.add(Action::PickUp(name), if is_own { Role::Other } else { GEAR }, Aims::Nothing, "3 strike ranks.");
        }
        self.offer(
            Action::SwapEdge,
            GEAR,
            Aims::Nothing,
            "A special hit with the point impales. With the edge, it knocks back.",
        );
        if !figure.kit.pack.is_empty() {
            self.offer(Action::Combine, GEAR, Aims::Nothing, "");
        }
    }

    fn fight(&mut self) {
        let figure = self.figure;
        let last: Vec<_> =
            intent::remembered(figure).iter().map(|(action, aim)| captions::of_act(figure, *action, aim).1).collect();
        if !last.is_empty() {
            self.add(
                Action::Again,
                Role::Other,
                Aims::Nothing,
                &format!("Last round's intent: {}.", last.join(", then ")),
            );
        }
        if intent::repeaters(figure, &self.scene).len() > 1 {
            self.add(Action::AllAgain, Role::Other, Aims::Nothing, "Everyone who can repeats last round's intent.");
        }
        self.add(
            Action::Move,
            Role::Move,
            Aims::Route,
            "It moves on each strike rank from its DEX rank, until a foe's front stops it.",
        );
        self.add(Action::Face, Role::Turn, Aims::Route, "Turning is free. It cannot defend against its rear.");
        self.attacks();
        if figure.is_spirit() {
            self.offer(
                Action::Manifest,
                Role::Other,
                Aims::Nothing,
                "It takes a round, and must come before an attack on the living.",
            );
            self.add(Action::Haunt, Role::Attack, Aims::Figure, "");
        }
        if figure.is(State::Prone) {
            self.add(
                Action::Stand,
                Role::Other,
                Aims::Nothing,
                "It takes its DEX rank and 3 more, with no defense meanwhile.",
            );
        }
        let occasional = [
            (Action::Reload, "It takes the round."),
            (Action::Immobilize, ""),
            (Action::Throw, ""),
            (Action::Climb, "It takes the round, and a roll."),
            (Action::OpenDoor, "3 strike ranks."),
            (Action::Abort, ""),
        ];
        occasional.into_iter().for_each(|(action, about)| self.offer(action, Role::Other, Aims::Nothing, about));
        let is_pressing =
            |other: Fighter| impale::stuck_in(figure, &other).is_ok_and(|(_, is_own)| is_own || other.id == figure.id);
        self.offer(
            Action::Extract,
            if fighters(figure.world).any(is_pressing) { Role::Other } else { Role::Extra },
            Aims::Figure,
            "",
        );
        self.add(
            Action::Defend,
            Role::Other,
            Aims::Nothing,
            "Ends its statement. Whatever actions it has left go on parries and a Dodge.",
        );
        self.add(
            Action::AndThen,
            Role::Other,
            Aims::Nothing,
            "Press this first to state two things in a row, such as a spell and then a blow.",
        );
        self.spells(SPELLS);
        self.gear();
        self.offer(Action::Disengage, Role::Extra, Aims::Nothing, "");
        self.offer(Action::RunPast, Role::Extra, Aims::Route, "");
        self.offer(Action::Delay, Role::Extra, Aims::Nothing, "");
        if figure.allows(Rule::FirstAid) && !figure.body.hands.is_empty() {
            self.add(Action::FirstAid, Role::Extra, Aims::Figure, "");
        }
    }

    fn camp(&mut self) {
        self.add(Action::FirstAid, Role::Other, Aims::Figure, "");
        self.spells(SPELLS);
        for errand in Errand::ALL {
            let (role, about) = match errand {
                Errand::Experience => (
                    Role::Other,
                    "A roll for each skill that it has used with success, and for POW if it overcame a foe's.",
                ),
                Errand::Rest => (Role::Other, "Everyone gets back all magic points, and stops bleeding."),
                Errand::Convalesce => (
                    Role::Other,
                    "Each wounded location heals 1d3, priests regain their spells, and everyone may study again.",
                ),
                Errand::Train => (Role::Under("Study"), "A week with a teacher: 1d6-2 percentiles, or 2."),
                Errand::Research => {
                    (Role::Under("Study"), "A week alone, for nothing. It gains only if an experience roll succeeds.")
                }
                Errand::Exercise => (Role::Under("Study"), "A week with a teacher, which adds 1 two times in three."),
                Errand::Sacrifice => {
                    (Role::Under("Study"), "A week at the temple: a point of POW for each point of divine magic.")
                }
            };
            self.add(Action::Camp(errand), role, Aims::Nothing, about);
        }
    }
}
