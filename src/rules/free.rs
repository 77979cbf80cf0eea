//! Free play: figures with hit points and markers, and a list of turns. It is for games that the program does not know.

use bevy_ecs::prelude::*;
use serde::Deserialize;

use crate::{
    battle::{
        Aim, Aims, Badge, Choice, Clock, Condition, Deed, Dial, Event, Flow, Foresight, Id, Library, Look, Narrator,
        Out, Placement, Populate, Portrait, Position, Precedence, Recruit, Referee, Role, RulesBuilder, Ruleset,
        Setting, Side, Slot, Stance, Table, Tone, Turn, refuse, state,
    },
    files::{Name, Place, Problem, counted},
    grid::{Grid, Pose, Size},
    map::Footing,
};

state! {
    "token" => Token { pub is: Name, pub hp: i32, pub full_hp: i32, pub markers: Vec<Name> },
    "turn_list" => /** The first `done` of them have had their turn this round. */ #[derive(Default)] TurnList {
        pub order: Vec<Id>,
        pub done: usize,
    },
}

const MARKERS: [Condition; 12] = [
    Condition { name: "Prone", icon: "prone" },
    Condition { name: "Stunned", icon: "stun" },
    Condition { name: "Held", icon: "held" },
    Condition { name: "Bleeding", icon: "bleed" },
    Condition { name: "Poisoned", icon: "poison" },
    Condition { name: "Cursed", icon: "curse" },
    Condition { name: "Blessed", icon: "pray" },
    Condition { name: "Flying", icon: "flying" },
    Condition { name: "Star", icon: "mark-star" },
    Condition { name: "Circle", icon: "mark-circle" },
    Condition { name: "Square", icon: "mark-square" },
    Condition { name: "Triangle", icon: "mark-triangle" },
];
const USUAL_HP: i32 = 10;

/// Every other ruleset's figures, for their looks.
#[derive(Resource, Clone)]
struct Cast(Vec<Recruit>);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Changes {
    hp: Option<u16>,
}

pub struct Free;

fn token(world: &mut World, id: Id) -> Flow<&mut Token> {
    world.edit(id).map_or_else(|| refuse("That is not on the board."), Ok)
}

fn list(world: &World) -> TurnList {
    world.of(Id::TABLE).cloned().unwrap_or_default()
}

/// A kind that no ruleset has is a plain figure of that name.
fn embody(world: &mut World, id: Id, is: Name, hp: Option<u16>) {
    let recruit = world.resource::<Cast>().0.iter().find(|recruit| recruit.name == is);
    let hp = hp.map(i32::from).or(recruit.and_then(Recruit::hit_points)).unwrap_or(USUAL_HP);
    let size = recruit.map_or(Size::One, |recruit| recruit.size);
    world.put(id, (Token { is, hp, full_hp: hp, markers: Vec::new() }, size));
}

impl Ruleset for Free {
    fn name(&self) -> &'static str {
        "free"
    }

    fn title(&self) -> &'static str {
        "Free play"
    }

    fn is_free(&self) -> bool {
        true
    }

    fn roster(&self, _: Option<Place>, grid: Grid) -> Result<Vec<Recruit>, Problem> {
        let mut cast: Vec<Recruit> = Vec::new();
        for rules in super::RULESETS.iter().filter(|rules| !rules.is_free()) {
            for recruit in rules.roster(None, grid)? {
                let size = if recruit.size.is_large() && !grid.is_hex() && !recruit.size.is_block() {
                    Size::TwoByTwo
                } else {
                    recruit.size
                };
                let dials = vec![Dial::number("hp", "Hit points", recruit.hit_points().unwrap_or(USUAL_HP), 1..=9999)];
                let is_new = cast.iter().all(|other| other.name != recruit.name);
                cast.extend(is_new.then_some(Recruit { size, dials, about: String::new(), ..recruit }));
            }
        }
        Ok(cast)
    }

    fn prepare(&self, setting: &Setting, _: &mut Library) -> Result<Populate, Problem> {
        let cast = Cast(self.roster(None, setting.map.grid)?);
        let read = |(index, figure): (usize, &Placement)| {
            Ok((figure.is, setting.place.field("figures").item(index).parse_field::<Changes>("with")?.hp))
        };
        let figures: Vec<_> = setting.figures.iter().enumerate().map(read).collect::<Result<_, Problem>>()?;
        Ok(Box::new(move |world| {
            world.insert_resource(cast.clone());
            (1..).map(Id).zip(&figures).for_each(|(id, &(is, hp))| embody(world, id, is, hp));
            Self.figures_changed(world);
        }))
    }

    fn install(&self, rules: &mut RulesBuilder) {
        register(rules.phase("Free play"));
    }

    /// Newcomers go to the end of the list.
    fn figures_changed(&self, world: &mut World) {
        let TurnList { mut order, done } = list(world);
        let done = order.iter().take(done).filter(|&&id| world.has::<Token>(id)).count();
        order.retain(|&id| world.has::<Token>(id));
        order.extend(world.figures().filter(|id| !order.contains(id)).collect::<Vec<_>>());
        let done = if done < order.len() { done } else { 0 };
        world.put(Id::TABLE, TurnList { order, done });
    }

    fn turn(&self, world: &World) -> Option<Turn> {
        let TurnList { order: mut figures, done } = list(world);
        let done = done.min(figures.len());
        figures.rotate_left(done);
        let side = figures.first().map_or(Side::PARTY, |&id| world.side(id));
        let instruction = "Click any figure, then where it goes. Rulings has hit points, markers and more figures.";
        Some(Turn { side, figures, instruction, pass: "Next turn", wasteful: false })
    }

    fn perform(&self, world: &mut World, figure: Id, _: &Deed, aim: &Aim) -> Flow {
        let (&Aim::Cell(to), from) = (aim, world.pose(figure)) else { return refuse("A move needs a cell.") };
        let path: Vec<Pose> = world.map().grid.line(from.at, to).map(|at| Pose { at, ..from }).collect();
        let cells = counted(path.len(), "cell");
        world.foresee(|_, forecast| forecast.needs.clone_from(&cells));
        if !path.is_empty() {
            world.put(figure, Position(to));
            world.moved(figure, path);
            world.say(Tone::Quiet, |world| format!("{} moves {cells}.", world.name(figure)));
        }
        Ok(())
    }

    fn pass(&self, world: &mut World, _: &Turn) -> Flow {
        let TurnList { order, done } = list(world);
        let done = (done + 1) % order.len().max(1);
        if done == 0 {
            let round = world.round().saturating_add(1);
            world.put(Id::TABLE, Clock { round, phase: 0 });
            world.emit(|_| Event::Phase { round, name: self.title().into(), first: true });
        }
        if let Some(&next) = order.get(done) {
            world.say(Tone::Plain, |world| format!("It is {}'s turn.", world.name(next)));
        }
        world.put(Id::TABLE, TurnList { order, done });
        Ok(())
    }

    fn play(&self, _: &mut World, _: &Turn) -> Flow {
        refuse("With no rules, the computer has nothing to play by.")
    }

    fn choices(&self, _: &World, _: Id) -> Vec<Choice> {
        let (deed, about, aims) = (Deed::of(&()), "To any cell at all.".into(), Aims::Cell(Vec::new()));
        vec![Choice { deed, label: "Move".into(), icon: "move", about, role: Role::Move, aims, refusal: None }]
    }

    fn portrait(&self, world: &World, figure: Id) -> Option<Portrait> {
        let token = world.of::<Token>(figure)?;
        let recruit = world.resource::<Cast>().0.iter().find(|recruit| recruit.name == token.is);
        let has = |name: &str| token.markers.contains(&Name::new(name));
        let badge = |&Condition { name, icon }| Badge { icon, name, about: String::new(), is_minor: false };
        Some(Portrait {
            look: recruit.map_or(Look::bare(Name::new("bandit")), |recruit| recruit.look),
            stance: match () {
                () if token.hp <= 0 => Stance::Out,
                () if has("Prone") => Stance::Prone,
                () if has("Flying") => Stance::Flying,
                () => Stance::Standing,
            },
            health: token.hp,
            full_health: token.full_hp,
            health_word: "HP",
            badges: MARKERS.iter().filter(|marker| has(marker.name)).map(badge).collect(),
            body: Vec::new(),
            summary: String::new(),
            plan: None,
        })
    }

    fn has_facing(&self) -> bool {
        false
    }

    fn ground(&self, footing: Footing) -> &'static str {
        if footing == Footing::Solid { "blocks sight" } else { "yours to rule on" }
    }

    fn order(&self, world: &World) -> Vec<Slot> {
        let TurnList { order, done } = list(world);
        let shown = order.into_iter().enumerate().filter(|(_, id)| world.has::<Token>(*id));
        let slot = |(nth, (place, figure))| Slot { figure, rank: format!("{}", nth + 1_usize), is_done: place < done };
        shown.enumerate().map(slot).collect()
    }
}

impl Referee for Free {
    fn conditions(&self) -> &'static [Condition] {
        &MARKERS
    }

    fn set_condition(&self, world: &mut World, figure: Id, name: &str, is_on: bool) -> Flow {
        let (markers, name) = (&mut token(world, figure)?.markers, Name::new(name));
        markers.retain(|&other| other != name);
        markers.extend(is_on.then_some(name));
        Ok(())
    }

    /// Healing past the most that it has had raises that, which is how its hit points are set.
    fn change_health(&self, world: &mut World, figure: Id, change: i32) -> Flow {
        let token = token(world, figure)?;
        token.hp = token.hp.saturating_add(change);
        token.full_hp = token.full_hp.max(token.hp);
        if token.hp > 0 {
            world.strip::<Out>(figure)
        } else {
            world.put(figure, Out)
        }
        if change < 0 {
            world.hurt(figure, None, -change)
        } else {
            world.emit(|_| Event::Healed { figure, amount: change })
        }
        Ok(())
    }

    /// The list keeps its new order in later rounds.
    fn reorder(&self, world: &mut World, figure: Id, precedence: Precedence) -> Flow {
        let TurnList { mut order, done } = list(world);
        let done = done - order.iter().take(done).filter(|&&id| id == figure).count();
        order.retain(|&id| id != figure);
        order.insert(if precedence == Precedence::Next { done.min(order.len()) } else { order.len() }, figure);
        world.put(Id::TABLE, TurnList { order, done });
        Ok(())
    }

    fn recruits(&self, world: &World) -> Vec<Recruit> {
        world.resource::<Cast>().0.clone()
    }

    fn enlist(&self, world: &mut World, figure: Id, is: Name) -> Flow {
        embody(world, figure, is, None);
        Ok(())
    }

    fn displace(&self, _: &mut World, _: Id, _: bool) {}

    fn dismiss(&self, _: &mut World, _: Id) {}
}
