//! What the game master may decide against the rules, or beside them.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Aim, Battle, Decree, Dice, Die, Entrance, Event, Figure, Flow, Halt, Id, MOST_FIGURES, Narrator, OpenDoors,
    Position, Recruit, Roller, Rolls, Side, Stance, Table, Tone, Weather,
    command::NOT_THERE,
    fog, refuse,
    reserves::Reserve,
    templates::{Template, Templates},
};
use crate::{
    files::Name,
    grid::{Cell, Pose},
    map::WallId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ruling {
    /// Puts a figure anywhere. If that `is_its_move`, the move is spent.
    Place {
        figure: Id,
        to: Pose,
        is_its_move: bool,
    },
    Health {
        figure: Id,
        change: i16,
    },
    Condition {
        figure: Id,
        name: Name,
        is_on: bool,
    },
    Side {
        figure: Id,
        side: Side,
    },
    Order {
        figure: Id,
        precedence: Precedence,
    },
    Torch {
        figure: Id,
        is_lit: bool,
    },
    Add {
        is: Name,
        side: Side,
        pose: Pose,
        is_hidden: bool,
    },
    Remove(Id),
    Hide(Id),
    Reveal(Id),
    /// Opens or shuts a door, locked or not.
    Door(WallId),
    Weather(Weather),
    Ground {
        cells: Vec<Cell>,
        decree: Decree,
    },
    /// It replaces any that starts where it does. One of no length only takes that away.
    Template(Template),
    /// Dice outside the rules: an expression, or the name of one of the ruleset's own dice.
    Roll(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Precedence {
    Next,
    Last,
}

impl Precedence {
    /// A rank that sorts before, or after, all of `others`.
    pub fn among(self, others: impl Iterator<Item = i16>) -> i16 {
        match self {
            Self::Next => others.min().unwrap_or(0).min(0).saturating_sub(1),
            Self::Last => others.max().unwrap_or(0).max(0).saturating_add(1),
        }
    }
}

/// One that can be put on a figure or taken off by hand. It shows as the badge of the same name.
pub(crate) struct Condition {
    pub name: &'static str,
    pub icon: &'static str,
}

/// A ruleset's part in rulings. Each leaves a state from which its rules can go on.
pub(crate) trait Referee {
    fn conditions(&self) -> &'static [Condition];
    fn set_condition(&self, world: &mut World, figure: Id, name: &str, is_on: bool) -> Flow;
    fn change_health(&self, world: &mut World, figure: Id, change: i32) -> Flow;
    fn reorder(&self, world: &mut World, figure: Id, precedence: Precedence) -> Flow;
    /// Who can be added to this fight.
    fn recruits(&self, world: &World) -> Vec<Recruit>;
    /// Gives a bare figure the components of one of those.
    fn enlist(&self, world: &mut World, figure: Id, is: Name) -> Flow;
    /// A figure has been put somewhere else, or on another side.
    fn displace(&self, world: &mut World, figure: Id, is_its_move: bool);
    /// A figure is about to leave the board, so nothing may depend on it.
    fn dismiss(&self, world: &mut World, figure: Id);
    fn own_dice(&self) -> &'static [Die] {
        &[]
    }
}

impl Ruling {
    /// Whether it can still be made once the fight is over.
    pub(super) fn outlasts_the_fight(&self) -> bool {
        matches!(
            self,
            Self::Door(_)
                | Self::Weather(_)
                | Self::Ground { .. }
                | Self::Roll(_)
                | Self::Template(_)
                | Self::Torch { .. }
                | Self::Place { .. }
        )
    }
}

fn announce(world: &mut World, text: String) {
    let lead = if world.stage().rules.is_free() { "" } else { "Ruling: " };
    world.say(Tone::Ruling, |_| format!("{lead}{text}."));
}

/// For the game master's log alone.
fn confide(world: &mut World, text: String) {
    let whole = Box::new(Event::Said { tone: Tone::Ruling, text: format!("Game master only: {text}.") });
    world.emit(|_| Event::Veiled { whole, players: None });
}

impl Battle {
    pub(super) fn rule(&mut self, ruling: &Ruling) -> Flow {
        let (rules, world) = (self.rules(), &mut self.world);
        let hidden = |id: Id| world.of::<Reserve>(id).map(|reserve| reserve.name);
        let named = |id: Id| if world.has::<Figure>(id) { Ok(world.name(id)) } else { refuse::<_, Halt>(NOT_THERE) };
        match *ruling {
            Ruling::Place { figure, to, .. } if let Some(name) = hidden(figure) => {
                Aim::Cell(to.at).check_cells(world)?;
                world.edit::<Reserve>(figure).into_iter().for_each(|reserve| reserve.pose.at = to.at);
                confide(world, format!("{name} is moved"));
            }
            Ruling::Place { figure, to, is_its_move } => {
                let name = named(figure)?;
                self.check_room(figure, to)?;
                let world = &mut self.world;
                world.put(figure, (Position(to.at), to.facing));
                world.moved(figure, vec![to]);
                announce(world, format!("{name} {}", if is_its_move { "is allowed the move" } else { "is moved" }));
                rules.displace(world, figure, is_its_move);
            }
            Ruling::Health { figure, change } => {
                let name = named(figure)?;
                let word = rules.portrait(world, figure).map_or("", |portrait| portrait.health_word);
                announce(
                    world,
                    format!("{name} {} {} {word}", if change < 0 { "loses" } else { "regains" }, change.unsigned_abs()),
                );
                rules.change_health(world, figure, change.into())?;
            }
            Ruling::Condition { figure, name, is_on } => {
                let (who, known) = (named(figure)?, rules.conditions().iter().find(|it| Name::new(it.name) == name));
                let Some(&Condition { name, .. }) = known else { return refuse("There is no such condition.") };
                announce(world, format!("{who} is {}{name}", if is_on { "" } else { "no longer " }));
                rules.set_condition(world, figure, name, is_on)?;
            }
            Ruling::Side { side, .. } | Ruling::Add { side, .. } if side.index() >= world.stage().sides.len() => {
                return refuse("There is no such side.");
            }
            Ruling::Side { figure, side } => {
                announce(world, format!("{} joins the {}", named(figure)?, world.side_name(side)));
                world.edit::<Figure>(figure).into_iter().for_each(|figure| figure.side = side);
                rules.displace(world, figure, false);
            }
            Ruling::Order { figure, precedence } => {
                let when = if precedence == Precedence::Next { "next" } else { "last" };
                announce(world, format!("{} acts {when}", named(figure)?));
                rules.reorder(world, figure, precedence)?;
            }
            Ruling::Torch { figure, is_lit } => {
                announce(world, format!("{} {} a light", named(figure)?, if is_lit { "carries" } else { "puts out" }));
                if is_lit { world.put(figure, fog::Torch) } else { world.strip::<fog::Torch>(figure) }
            }
            Ruling::Add { is, side, pose, is_hidden } => self.add(is, side, pose, is_hidden)?,
            Ruling::Remove(figure) if let Some(name) = hidden(figure) => {
                confide(world, format!("{name} is taken away"));
                world.destroy(figure);
            }
            Ruling::Remove(figure) => {
                let (name, is_secret) = (named(figure)?, fog::unseen_by_party(world).contains(&figure));
                (if is_secret { confide } else { announce })(world, format!("{name} is taken away"));
                rules.dismiss(world, figure);
                world.destroy(figure);
            }
            Ruling::Hide(figure) => {
                confide(world, format!("{} hides", named(figure)?));
                rules.dismiss(world, figure);
                self.hold_back(&[(figure, Entrance::Ambush)]);
            }
            Ruling::Reveal(figure) if !self.bring_in(figure)? => return refuse("There is no room for it there."),
            Ruling::Reveal(_) => {}
            Ruling::Door(door) if !self.world.map().wall(door).is_some_and(|wall| wall.kind.is_door()) => {
                return refuse("That is no door.");
            }
            Ruling::Door(door) => {
                let mut open = self.world.open_doors().to_vec();
                let was_open = open.contains(&door);
                if was_open {
                    open.retain(|&other| other != door)
                } else {
                    open.push(door)
                }
                self.world.put(Id::TABLE, OpenDoors(open));
                confide(&mut self.world, format!("a door is {}", if was_open { "shut" } else { "opened" }));
            }
            Ruling::Weather(weather) => {
                fog::set_weather(&mut self.world, weather);
                let text = match weather {
                    Weather::Clear => "The fog is lifted.",
                    Weather::Fog => "Fog hides what the party cannot see.",
                    Weather::Dark => "It is dark: only what is lit or close can be seen.",
                };
                self.world.say(Tone::Ruling, |_| text.into());
            }
            Ruling::Ground { ref cells, decree } => {
                if !fog::decree(&mut self.world, cells, decree) {
                    return refuse("Switch the fog on first.");
                }
                let done = ["revealed", "covered", "left to the party's sight"][decree as usize];
                confide(&mut self.world, format!("some ground is {done}"));
            }
            Ruling::Template(template) => {
                let world = &mut self.world;
                [template.from, template.to].into_iter().try_for_each(|cell| Aim::Cell(cell).check_cells(world))?;
                let (mut laid, is_new) =
                    (world.of(Id::TABLE).cloned().unwrap_or(Templates(Vec::new())), template.from != template.to);
                if laid.0.extract_if(.., |other| other.from == template.from).count() == 0 && !is_new {
                    return refuse("Drag to lay a template, or click the start of one to take it away.");
                }
                laid.0.extend(is_new.then_some(template));
                world.put(Id::TABLE, laid);
                confide(world, format!("a template is {}", if is_new { "laid" } else { "taken away" }));
            }
            Ruling::Roll(ref dice) => self.roll_in_tray(dice)?,
        }
        rules.figures_changed(&mut self.world);
        Ok(())
    }

    /// Any ground will do, so long as it is on the map and nobody else is standing there.
    fn check_room(&self, figure: Id, pose: Pose) -> Flow {
        let (world, cells) = (&self.world, self.world.size(figure).cells(pose));
        Aim::Route(cells.iter().map(|&at| Pose { at, ..pose }).collect()).check_cells(world)?;
        let is_there = |id: &Id| {
            world.size(*id).cells(world.pose(*id)).iter().any(|cell| cells.contains(cell))
                && self.rules().portrait(world, *id).is_some_and(|portrait| portrait.stance != Stance::Out)
        };
        match world.figures().filter(|&id| id != figure && !self.rules().is_free()).find(is_there) {
            Some(other) => refuse(format!("{} is there already.", world.name(other))),
            None => Ok(()),
        }
    }

    fn add(&mut self, is: Name, side: Side, pose: Pose, is_hidden: bool) -> Flow {
        let (rules, world) = (self.rules(), &mut self.world);
        let reserves = world.all::<Reserve>().map(|(_, reserve)| reserve.name);
        let taken: Vec<Name> = world.all::<Figure>().map(|(_, figure)| figure.name).chain(reserves).collect();
        if taken.len() >= MOST_FIGURES {
            return refuse(format!("A fight has at most {MOST_FIGURES} figures."));
        }
        let name = is.first_free(|name| taken.contains(&name));
        let id = world.create((Figure { name, side }, Position(pose.at), pose.facing));
        rules.enlist(world, id, is)?;
        self.check_room(id, pose)?;
        if is_hidden {
            confide(&mut self.world, format!("{name} lies in wait"));
            self.hold_back(&[(id, Entrance::Ambush)]);
        } else {
            let text = format!("{name} joins the {}", self.world.side_name(side));
            announce(&mut self.world, text);
        }
        Ok(())
    }

    fn roll_in_tray(&mut self, called: &str) -> Flow {
        let own = self.rules().own_dice().iter().find(|die| die.to_string().eq_ignore_ascii_case(called.trim()));
        let (world, purpose) = (&mut self.world, &|_: &World| String::new());
        let (caption, faces, result) = match own {
            Some(&die) => {
                let face = world.roll(Roller::Tray, die, purpose)?;
                (die.to_string(), vec![(die, face)], die.word(face))
            }
            None => {
                let dice: Dice = called.parse().or_else(refuse::<_, Halt>)?;
                let (total, faces) = world.roll_dice(Roller::Tray, dice, purpose)?;
                (dice.to_string(), faces.to_vec(), total.to_string())
            }
        };
        let said = format!("Dice tray: {caption} comes up {result}.");
        let dice = faces.iter().map(|(die, face)| die.show(*face)).collect();
        world.emit(|_| Event::Rolled { figure: None, caption, dice, result, passed: None });
        world.say(Tone::Ruling, |_| said);
        Ok(())
    }
}
