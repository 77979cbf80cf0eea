//! The computer's turn: tactics choose on what their side knows, and the game master may be asked first.

use bevy_ecs::world::World;

use super::{
    Aim, Aims, Battle, Deed, Event, Figure, Flow, Halt, Id, Narrator, Out, Player, Prompt, Question, Role, Side,
    Subject, Table, Tone, Turn, event::Recorder, fog, question::Dealer,
};
use crate::{grid::Size, map::Walker};

#[derive(Debug)]
pub(crate) struct Decision {
    figure: Id,
    deed: Deed,
    aim: Aim,
    is_idle: bool,
}

pub(crate) trait Proposing {
    /// Tactics call this before they act. One that `is_idle` is not worth asking the game master about.
    fn propose(&mut self, figure: Id, deed: impl FnOnce() -> Deed, aim: &Aim, is_idle: bool) -> Flow;

    /// Whether a side that can see no foe has seen one before.
    fn has_lead(&self, side: Side) -> bool;

    /// Whether the fog hides a figure from the party, who must then be asked nothing that hangs on it.
    fn is_secret(&self, figure: Id) -> bool;
}

impl Proposing for World {
    fn has_lead(&self, side: Side) -> bool {
        fog::lead(self, side).is_some()
    }

    fn is_secret(&self, figure: Id) -> bool {
        fog::unseen_by_party(self).contains(&figure)
    }

    fn propose(&mut self, figure: Id, deed: impl FnOnce() -> Deed, aim: &Aim, is_idle: bool) -> Flow {
        let dealer = self.resource::<Dealer>();
        if dealer.is_veiled {
            return Err(Halt::Chosen(Box::new(Decision { figure, deed: deed(), aim: aim.clone(), is_idle })));
        }
        let side = if dealer.customs.has_proposals && !is_idle { self.side(figure) } else { return Ok(()) };
        if self.player(side) == Player::Person {
            return Ok(());
        }
        let question = |world: &World| {
            let why = world.resource::<Recorder>().0.iter().flatten().rev().find_map(|event| match event {
                Event::Why { text, .. } => Some(text.as_str()),
                _ => None,
            });
            let prompt = Prompt::new(format!("{}. {}", world.name(figure), why.unwrap_or_default()), ["Accept"]);
            Question { side, prompt, advice: 0, subject: Subject::Proposal(figure, aim.clone()), stops: true }
        };
        Dealer::answer(self, "proposal", figure.0, 1, None, question).map(drop)
    }
}

impl Battle {
    pub(super) fn play(&mut self, turn: &Turn) -> Flow {
        let rules = self.rules();
        if fog::chart(&self.world).is_none() || self.outcome().is_some() {
            return rules.play(&mut self.world, turn);
        }
        let unseen = fog::unseen_by(&self.world, turn.side);
        let lifted = self.registry.lift(&mut self.world, &unseen);
        let is_foe = |(id, figure): (Id, &Figure)| figure.side != turn.side && !self.world.has::<Out>(id);
        let is_blind = !self.world.all::<Figure>().any(is_foe);
        self.world.resource_mut::<Dealer>().is_veiled = true;
        let flow = if is_blind { self.search(turn) } else { Ok(()) }.and_then(|()| rules.play(&mut self.world, turn));
        self.world.resource_mut::<Dealer>().is_veiled = false;
        self.registry.put_back(&mut self.world, &lifted);
        rules.figures_changed(&mut self.world);
        let Err(Halt::Chosen(decision)) = flow else { return flow };
        let Decision { figure, deed, aim, is_idle } = *decision;
        self.world.propose(figure, || deed.clone(), &aim, is_idle || (is_blind && aim == Aim::Nothing))?;
        match self.perform(figure, &deed, &aim) {
            // It has met what it could not see, and thinks again.
            Err(Halt::Refused(_)) => rules.play(&mut self.world, turn),
            flow => flow,
        }
    }

    /// With no foe in sight, a side makes for where it last saw one.
    fn search(&mut self, turn: &Turn) -> Flow {
        let (world, rules) = (&self.world, self.rules());
        let Some(lead) = fog::lead(world, turn.side) else { return Ok(()) };
        let way = world.map().distances_to(lead, Walker::Sliding(Size::One));
        let step = |&figure: &Id| {
            let mut choices = rules.choices(world, figure).into_iter();
            let walk = choices.find(|it| it.role == Role::Move && it.aims == Aims::Route && it.refusal.is_none())?;
            let routes = rules.routes(world, figure, &walk.deed, &[]).into_iter().filter(|route| !route.is_risky);
            let ends = routes.filter_map(|route| Some((way.from(route.poses.last()?.at), route.poses)));
            let (left, poses) = ends.min_by_key(|(left, _)| *left)?;
            (left < way.from(world.pose(figure).at)).then_some((figure, walk.deed, Aim::Route(poses)))
        };
        let Some((figure, deed, aim)) = turn.figures.iter().find_map(step) else { return Ok(()) };
        self.world.emit(|_| Event::Why { figure, text: "It sees no foe, and goes to where one was last seen.".into() });
        self.world.propose(figure, || deed, &aim, false)
    }

    /// A move that meets something unseen is cut short, since refusing it would give that away for nothing.
    pub(super) fn perform(&mut self, figure: Id, deed: &Deed, aim: &Aim) -> Flow {
        let rules = self.rules();
        let flow = rules.perform(&mut self.world, figure, deed, aim);
        let (Err(Halt::Refused(_)), Aim::Route(poses)) = (&flow, aim) else { return flow };
        if !self.is_haunted(self.world.side(figure), &poses.iter().map(|pose| pose.at).collect::<Vec<_>>()) {
            return flow;
        }
        for length in (1..poses.len()).rev() {
            match rules.perform(&mut self.world, figure, deed, &Aim::Route(poses[..length].to_vec())) {
                Err(Halt::Refused(_)) => {}
                flow => {
                    flow?;
                    self.world.say(Tone::Plain, |world| format!("{} is brought up short.", world.name(figure)));
                    return Ok(());
                }
            }
        }
        flow
    }
}
