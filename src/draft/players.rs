//! The copy of a draft that players may be handed.

use super::{Draft, Placed};
use crate::{
    battle::{Entrance, GoalEntry},
    files::{Name, Place, Source},
    map::{Wall, WallKind},
};

impl Draft {
    /// With no ambush, reinforcement, secret label or hint, and no sign of which doors are locked.
    pub fn player_copy(&self) -> Self {
        let mut copy = self.clone();
        let (shown, secret): (Vec<_>, Vec<_>) =
            copy.setup.figures.drain(..).partition(|figure| figure.entrance == Entrance::AtOnce);
        for side in &mut copy.setup.sides {
            let target = if let GoalEntry::Defeat(target) = side.goal { Some(target) } else { None };
            if target.is_some_and(|target| !secret.is_empty() && !shown.iter().any(|it| it.called() == target)) {
                (side.goal, side.orders) = (GoalEntry::Rout, None);
            }
        }
        let content = self.setup.kept.get("content").map(|content| without_secrets(content, &shown, &secret));
        copy.setup.kept.set("content", content);
        copy.setup.kept.set("hints", None);
        copy.setup.figures = shown;
        copy.map.labels.retain(|label| !label.is_secret);
        let unlock = |wall: &Wall| if wall.kind.is_door() { Wall { kind: WallKind::Door, ..*wall } } else { *wall };
        copy.map.set_walls(self.map.wall_list().iter().map(unlock).collect());
        copy
    }
}

impl Placed {
    fn called(&self) -> Name {
        self.name.unwrap_or(self.is)
    }
}

/// An encounter's own content, less the entries that only its secret figures use.
fn without_secrets(content: &str, shown: &[Placed], secret: &[Placed]) -> String {
    let source = Source::new("content", content);
    let lists: Vec<_> = source.root().fields().map(|(_, list)| list).filter(|it| it.text().starts_with('[')).collect();
    let entries: Vec<_> = lists.iter().flat_map(|list| list.items()).collect();
    let (needed, hidden) = (used_by(shown, &entries), used_by(secret, &entries));
    let is_kept = |entry: &Place| name_of(*entry).is_none_or(|name| needed.contains(&name) || !hidden.contains(&name));
    let pruned = lists.iter().map(|&list| {
        let kept: Vec<_> = list.items().filter(is_kept).map(Place::text).collect();
        (list, format!("[{}]", kept.join(", ")))
    });
    source.replacing(pruned.collect()).root().text().into()
}

fn name_of(entry: Place) -> Option<Name> {
    entry.get("name")?.parse().ok()
}

/// The names that these figures use, directly or through the entries that they name.
fn used_by(figures: &[Placed], entries: &[Place]) -> Vec<Name> {
    let mut names: Vec<_> = figures.iter().map(|figure| figure.is).collect();
    for (_, value) in figures.iter().flat_map(|figure| &figure.with.0) {
        add_names(Source::new("", value).root(), &mut names);
    }
    let mut unread: Vec<_> = entries.iter().filter_map(|&entry| Some((name_of(entry)?, entry))).collect();
    while let Some(index) = unread.iter().position(|(name, _)| names.contains(name)) {
        add_names(unread.swap_remove(index).1, &mut names);
    }
    names
}

fn add_names(value: Place, names: &mut Vec<Name>) {
    let mut unread = vec![value];
    while let Some(value) = unread.pop() {
        names.extend(value.text().starts_with('"').then(|| value.parse::<Name>().ok()).flatten());
        unread.extend(value.items());
    }
}
