//! Keeping from the players what the party cannot see: in the world that they are shown, and in what they are told.

use bevy_ecs::world::World;

use super::{Battle, Event, Figure, Id, OpenDoors, Question, Reply, Side, Subject, Table, fog};
use crate::grid::Cell;

const STRANGER: &str = "Something";

/// Those whom the party can see neither before nor after a command, and the names of everyone.
#[derive(Default)]
pub(super) struct Strangers {
    ids: Vec<Id>,
    /// The longest first, so that "Goblin 10" is not taken for "Goblin 1". Each says whether it is a stranger's.
    names: Vec<(&'static str, bool)>,
}

impl Strangers {
    /// `seen_before` are those whom it could see as the command began.
    pub fn of(world: &World, seen_before: &[Id]) -> Self {
        let ids: Vec<Id> = fog::unseen_by_party(world).iter().copied().filter(|id| !seen_before.contains(id)).collect();
        let mut names: Vec<_> = world.all::<Figure>().map(|(id, it)| (it.name.as_str(), ids.contains(&id))).collect();
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Self { ids, names }
    }

    /// The text with strangers unnamed, and whether it is about strangers alone.
    fn mask(&self, text: &str) -> (String, bool) {
        let (mut masked, mut rest, mut named) = (String::new(), text, [false; 2]);
        while let Some(next) = rest.chars().next() {
            let is_word = |name: &str| {
                !masked.ends_with(char::is_alphanumeric)
                    && rest.strip_prefix(name).is_some_and(|after| !after.starts_with(char::is_alphanumeric))
            };
            let found = self.names.iter().find(|(name, _)| !name.is_empty() && is_word(name));
            let (word, after) = rest.split_at(found.map_or(next.len_utf8(), |(name, _)| name.len()));
            found.iter().for_each(|(_, is_stranger)| named[usize::from(*is_stranger)] = true);
            masked += if matches!(found, Some((_, true))) { STRANGER } else { word };
            rest = after;
        }
        (masked, named == [false, true])
    }

    fn tell(&self, event: &Event, is_in_sight: impl Fn(Cell) -> bool) -> Option<Event> {
        let told = |text: &str| Some(self.mask(text)).filter(|(_, is_secret)| !is_secret).map(|(text, _)| text);
        let mut event = event.clone();
        match &mut event {
            Event::Why { .. } => return None,
            Event::Moved { figure, .. }
            | Event::Struck { figure, .. }
            | Event::Hurt { figure, .. }
            | Event::Healed { figure, .. }
            | Event::Called { figure, .. }
                if self.ids.contains(figure) =>
            {
                return None;
            }
            Event::Moved { path, .. } => path.retain(|pose| is_in_sight(pose.at)),
            Event::Rolled { figure, caption, dice, result, .. } => {
                // A die for each figure would count them.
                dice.retain(|_| figure.is_some() || self.ids.is_empty());
                (*caption, *result) = (told(caption)?, self.mask(result).0);
                *figure = figure.filter(|id| !self.ids.contains(id));
            }
            Event::Said { text, .. } | Event::Detail(text) => *text = told(text)?,
            _ => {}
        }
        Some(event)
    }
}

impl Battle {
    pub(super) fn seen_by_party(&self) -> Vec<Id> {
        let unseen = fog::unseen_by_party(&self.world);
        self.world.figures().filter(|id| !unseen.contains(id)).collect()
    }

    /// Marks what the players are not to be told of a command that has just run.
    pub(super) fn veil_events(&self, events: &mut [Event], seen_before: &[Id]) {
        let Some(chart) = fog::chart(&self.world) else { return };
        let strangers = Strangers::of(&self.world, seen_before);
        let is_in_sight = |cell| self.scenario.map.index(cell).is_some_and(|index| chart.explored.has(index));
        for event in events.iter_mut().filter(|event| !matches!(event, Event::Veiled { .. })) {
            let told = strangers.tell(event, is_in_sight);
            if told.as_ref() != Some(event) {
                *event = Event::Veiled { whole: Box::new(event.clone()), players: told.map(Box::new) };
            }
        }
    }

    /// A question as the players may read it. A proposal is never theirs.
    pub(super) fn veil_question(&self, question: &Question) -> Option<Question> {
        let (strangers, mut question) = (Strangers::of(&self.world, &[]), question.clone());
        question.prompt.text = strangers.mask(&question.prompt.text).0;
        for reply in &mut question.prompt.replies {
            let (label, is_secret) = strangers.mask(&reply.label);
            *reply = if is_secret { Reply::new("") } else { Reply { label, ..reply.clone() } };
        }
        (!matches!(question.subject, Subject::Proposal(..))).then_some(question)
    }

    /// Makes `scratch` a copy of the fight that holds only what the party knows. False if there is no fog.
    pub(super) fn copy_known(&self, scratch: &mut Option<Self>) -> bool {
        let Some(chart) = fog::chart(&self.world) else { return false };
        let scratch = scratch.get_or_insert_with(|| Self::with_everyone(self.scenario.clone()));
        scratch.restore(&self.checkpoint());
        fog::unseen_by_party(&self.world).iter().for_each(|&id| scratch.world.destroy(id));
        scratch.world.put(Id::TABLE, OpenDoors(chart.open_doors.clone()));
        true
    }

    /// Whether a figure that `side` cannot see is near enough to some cells to get in its way.
    pub(super) fn is_haunted(&self, side: Side, cells: &[Cell]) -> bool {
        const LONGEST_REACH: i32 = 4;
        let is_near = |&id: &Id| self.scenario.map.grid.gap(cells, &[self.world.pose(id).at]) <= LONGEST_REACH;
        fog::chart(&self.world).is_some() && !cells.is_empty() && fog::unseen_by(&self.world, side).iter().any(is_near)
    }
}
