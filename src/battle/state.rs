//! Stable ids, and the registry through which all state is checkpointed and stored.

use std::{any::Any, collections::BTreeMap, sync::Arc};

use bevy_ecs::{
    archetype::ArchetypeId,
    component::{ComponentId, Mutable},
    prelude::*,
};
use ron::value::RawValue;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Clock, Figure, OpenDoors, Player, Position, Seats, Side, Stage, pieces::NextId};
use crate::{
    grid::{Facing, Pose, Size},
    map::{Map, WallId},
};

/// Stored ids beyond this can only come from a damaged file.
const MOST_IDS: u32 = 1 << 20;

/// Names a figure, zone or dropped item for the whole fight. `Entity` never leaves this file.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Id(pub u32);

impl Id {
    /// The entity that holds whatever belongs to the fight as a whole.
    pub const TABLE: Self = Self(0);
}

/// Bevy numbers its own entities, the resources and systems, from 0. A fight has far fewer of those than this.
const FIRST_PIECE: u32 = 1024;

/// An id has a fixed entity, since looking one up would double the cost of every read.
#[inline]
fn entity(id: Id) -> Entity {
    Entity::from_raw_u32(FIRST_PIECE.saturating_add(id.0)).unwrap_or(Entity::PLACEHOLDER)
}

/// The ids in use, in order.
#[derive(Resource, Default)]
pub(super) struct Roster(Vec<Id>);

pub(super) fn spawn(world: &mut World, id: Id) {
    // It fails only for one that was destroyed, and is still there, empty.
    let _ = world.spawn_empty_at(entity(id));
    world.entity_mut(entity(id)).insert(id);
    let roster = &mut world.resource_mut::<Roster>().into_inner().0;
    if let Err(place) = roster.binary_search(&id) {
        roster.insert(place, id);
    }
}

/// The world by stable id. Whatever is listed comes in id order, so no rule depends on query order.
pub(crate) trait Table {
    fn piece(&self, id: Id) -> Option<EntityRef<'_>>;
    fn pieces(&self) -> impl Iterator<Item = (Id, EntityRef<'_>)>;
    fn all<C: Component>(&self) -> impl Iterator<Item = (Id, &C)>;
    /// Quicker than `all`, where only the ids matter.
    fn with<C: Component>(&self) -> impl Iterator<Item = Id>;
    fn create(&mut self, bundle: impl Bundle) -> Id;
    fn destroy(&mut self, id: Id);
    fn put(&mut self, id: Id, bundle: impl Bundle);
    fn strip<B: Bundle>(&mut self, id: Id);
    fn edit<C: Component<Mutability = Mutable>>(&mut self, id: Id) -> Option<&mut C>;
    fn stage(&self) -> &super::Scenario;
    fn of<C: Component>(&self, id: Id) -> Option<&C>;
    fn has<C: Component>(&self, id: Id) -> bool;

    fn figures(&self) -> impl Iterator<Item = Id> {
        self.with::<Figure>()
    }

    fn map(&self) -> &Map {
        &self.stage().map
    }

    fn clock(&self) -> Clock {
        self.of(Id::TABLE).copied().unwrap_or_default()
    }

    fn round(&self) -> u32 {
        self.clock().round
    }

    fn open_doors(&self) -> &[WallId] {
        self.of::<OpenDoors>(Id::TABLE).map_or(&[], |doors| &doors.0)
    }

    fn player(&self, side: Side) -> Player {
        self.of::<Seats>(Id::TABLE).and_then(|seats| seats.get(side)).map_or(Player::Computer, |seat| seat.player)
    }

    fn name(&self, id: Id) -> &'static str {
        self.of::<Figure>(id).map_or("someone", |figure| figure.name.as_str())
    }

    fn side(&self, id: Id) -> Side {
        self.of::<Figure>(id).map_or(Side(0), |figure| figure.side)
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.stage().sides.get(side.index()).map_or("nobody", |side| side.name.as_str())
    }

    fn size(&self, id: Id) -> Size {
        self.of(id).copied().unwrap_or_default()
    }

    fn pose(&self, id: Id) -> Pose {
        let pose = |piece: EntityRef| {
            Some(Pose::new(piece.get::<Position>()?.0, piece.get::<Facing>().copied().unwrap_or_default()))
        };
        self.piece(id).and_then(pose).unwrap_or_default()
    }
}

/// Finding a component by its type is the slow part, so that is done once.
fn holders<C: Component>(world: &World) -> impl Iterator<Item = (Id, EntityRef<'_>)> {
    let kind = world.component_id::<C>().filter(|kind| world.archetypes().component_index().contains_key(kind));
    let roster = if kind.is_some() { &world.resource::<Roster>().0[..] } else { &[] };
    roster.iter().filter_map(move |&id| {
        let piece = world.get_entity(entity(id)).ok()?;
        piece.contains_id(kind?).then_some((id, piece))
    })
}

impl Table for World {
    fn piece(&self, id: Id) -> Option<EntityRef<'_>> {
        self.get_entity(entity(id)).ok().filter(|piece| piece.location().archetype_id != ArchetypeId::EMPTY)
    }

    fn of<C: Component>(&self, id: Id) -> Option<&C> {
        self.get(entity(id))
    }

    fn has<C: Component>(&self, id: Id) -> bool {
        self.get_entity(entity(id)).is_ok_and(|piece| piece.contains::<C>())
    }

    fn pieces(&self) -> impl Iterator<Item = (Id, EntityRef<'_>)> {
        self.resource::<Roster>().0.iter().filter_map(|&id| Some((id, self.piece(id)?)))
    }

    fn all<C: Component>(&self) -> impl Iterator<Item = (Id, &C)> {
        holders::<C>(self).filter_map(|(id, piece)| Some((id, piece.get()?)))
    }

    fn with<C: Component>(&self) -> impl Iterator<Item = Id> {
        holders::<C>(self).map(|(id, _)| id)
    }

    fn create(&mut self, bundle: impl Bundle) -> Id {
        let id = Id(self.of::<NextId>(Id::TABLE).map_or(1, |next| next.0.min(MOST_IDS)));
        self.put(Id::TABLE, NextId(id.0 + 1));
        spawn(self, id);
        self.put(id, bundle);
        id
    }

    fn destroy(&mut self, id: Id) {
        if self.piece(id).is_some() {
            self.resource_mut::<Roster>().0.retain(|&other| other != id);
            self.entity_mut(entity(id)).clear();
        }
    }

    fn put(&mut self, id: Id, bundle: impl Bundle) {
        if self.piece(id).is_some() {
            self.entity_mut(entity(id)).insert(bundle);
        }
    }

    fn strip<B: Bundle>(&mut self, id: Id) {
        if let Ok(mut piece) = self.get_entity_mut(entity(id)) {
            piece.remove::<B>();
        }
    }

    fn edit<C: Component<Mutability = Mutable>>(&mut self, id: Id) -> Option<&mut C> {
        self.get_mut(entity(id)).map(Mut::into_inner)
    }

    fn stage(&self) -> &super::Scenario {
        &self.resource::<Stage>().0
    }
}

/// Does nothing to one that lacks the component.
pub(crate) fn change<C: Component<Mutability = Mutable>>(world: &mut World, id: Id, change: impl FnOnce(&mut C)) {
    if let Some(component) = world.edit(id) {
        change(component);
    }
}

/// Declares components, and a `register` that gives each its stored name, so that none can be left out.
macro_rules! state {
    ($($stored:literal => $(#[$meta:meta])* $name:ident $({ $($named:tt)* })? $(( $($unnamed:tt)* ))? $(@ $end:tt)?,)*) => {
        $(
            #[derive(bevy_ecs::component::Component, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            $(#[$meta])*
            pub struct $name $({ $($named)* })? $(( $($unnamed)* );)? $($end)?
        )*

        pub fn register(rules: &mut $crate::battle::RulesBuilder) {
            rules$(.state::<$name>($stored))*;
        }
    };
}
pub(crate) use state;

/// A component that can be checkpointed and stored.
pub(crate) trait State: Component + Clone + PartialEq + Serialize + DeserializeOwned {}

impl<C: Component + Clone + PartialEq + Serialize + DeserializeOwned> State for C {}

type Value = Box<dyn Any + Send + Sync>;

/// How to handle one kind of component without knowing its type.
struct Kind {
    name: &'static str,
    copy: fn(EntityRef) -> Option<Value>,
    paste: fn(&mut EntityWorldMut, &Value),
    holds: fn(EntityRef, &Value) -> bool,
    write: fn(EntityRef) -> Option<String>,
    read: fn(&RawValue) -> Result<Value, String>,
}

/// Every entity's components, for going back to.
pub(crate) struct Checkpoint(Vec<(Id, Vec<(ComponentId, Value)>)>);

/// Each entity as RON: a map from stable names to components.
pub(crate) type Stored = BTreeMap<Id, Arc<str>>;

#[derive(Default)]
pub(super) struct Registry(BTreeMap<ComponentId, Kind>);

impl Registry {
    pub fn add<C: State>(&mut self, world: &mut World, name: &'static str) {
        debug_assert!(self.0.values().all(|kind| kind.name != name), "two kinds of state are named {name}");
        #[cfg(test)]
        crate::files::schema::note::<C>(Some(name));
        let kind = Kind {
            name,
            copy: |entity| Some(Box::new(entity.get::<C>()?.clone())),
            paste: |entity, value| {
                if let Some(value) = value.downcast_ref::<C>().filter(|&value| entity.get() != Some(value)) {
                    entity.insert(value.clone());
                }
            },
            holds: |entity, value| entity.get::<C>() == value.downcast_ref(),
            write: |entity| ron::to_string(entity.get::<C>()?).ok(),
            read: |raw| {
                raw.into_rust::<C>().map(|value| Box::new(value) as Value).map_err(|error| error.code.to_string())
            },
        };
        self.0.insert(world.register_component::<C>(), kind);
    }

    fn kinds<'a>(&'a self, entity: &'a EntityRef) -> impl Iterator<Item = (ComponentId, &'a Kind)> {
        entity.archetype().iter_components().filter_map(|id| Some((id, self.0.get(&id)?)))
    }

    pub fn checkpoint(&self, world: &World) -> Checkpoint {
        let copy =
            |entity: EntityRef| self.kinds(&entity).filter_map(|(id, kind)| Some((id, (kind.copy)(entity)?))).collect();
        Checkpoint(world.pieces().map(|(id, entity)| (id, copy(entity))).collect())
    }

    pub fn restore(&self, world: &mut World, Checkpoint(entities): &Checkpoint) {
        let is_new = |id: &Id| entities.binary_search_by_key(id, |(id, _)| *id).is_err();
        for id in world.pieces().map(|(id, _)| id).filter(is_new).collect::<Vec<_>>() {
            world.destroy(id);
        }
        for (id, values) in entities {
            if world.piece(*id).is_none() {
                spawn(world, *id);
            }
            let Some(entity) = world.piece(*id) else { continue };
            let was_absent = |id: &ComponentId| values.iter().all(|(kept, _)| kept != id);
            let added: Vec<_> = self.kinds(&entity).map(|(id, _)| id).filter(was_absent).collect();
            let mut entity = world.entity_mut(entity.id());
            if !added.is_empty() {
                entity.remove_by_ids(&added);
            }
            for (id, value) in values {
                (self.0[id].paste)(&mut entity, value);
            }
        }
    }

    /// Takes some entities out of the world, to be put back as they were.
    pub fn lift(&self, world: &mut World, ids: &[Id]) -> Checkpoint {
        let Checkpoint(mut entities) = self.checkpoint(world);
        entities.retain(|(id, _)| ids.contains(id));
        ids.iter().for_each(|&id| world.destroy(id));
        Checkpoint(entities)
    }

    pub fn put_back(&self, world: &mut World, Checkpoint(entities): &Checkpoint) {
        for (id, values) in entities {
            if world.piece(*id).is_none() {
                spawn(world, *id);
            }
            values.iter().for_each(|(kind, value)| (self.0[kind].paste)(&mut world.entity_mut(entity(*id)), value));
        }
    }

    fn text(&self, entity: EntityRef) -> Arc<str> {
        let fields: BTreeMap<_, _> = self.kinds(&entity).map(|(_, kind)| (kind.name, (kind.write)(entity))).collect();
        let fields: Vec<String> =
            fields.iter().filter_map(|(name, raw)| Some(format!("{name:?}:{}", raw.as_ref()?))).collect();
        format!("{{{}}}", fields.join(",")).into()
    }

    pub fn store(&self, world: &World) -> Stored {
        world.pieces().map(|(id, entity)| (id, self.text(entity))).collect()
    }

    /// `before` and `earlier` are of one moment. What has not changed since keeps its text, which is slow to write.
    pub fn store_since(&self, world: &World, Checkpoint(before): &Checkpoint, earlier: &Stored) -> Stored {
        let store = |(id, entity): (Id, EntityRef)| {
            let values = before.binary_search_by_key(&id, |(id, _)| *id).map(|nth| &before[nth].1);
            let is_same = values.is_ok_and(|values| {
                values.len() == self.kinds(&entity).count()
                    && values.iter().all(|(kind, value)| (self.0[kind].holds)(entity, value))
            });
            (id, earlier.get(&id).filter(|_| is_same).cloned().unwrap_or_else(|| self.text(entity)))
        };
        world.pieces().map(store).collect()
    }

    /// Brings a world that is as `now` says to what `wanted` says. Text that both share is not read, which is slow.
    pub fn load_since(&self, world: &mut World, now: &Stored, wanted: &Stored) -> Result<(), String> {
        let is_same = |id: &Id| now.get(id).is_some_and(|text| wanted.get(id) == Some(text));
        let changed = wanted.iter().filter(|(id, _)| !is_same(id)).map(|(&id, text)| (id, Arc::clone(text)));
        let Checkpoint(mut entities) = self.unpack(&changed.collect())?;
        entities.extend(self.checkpoint(world).0.into_iter().filter(|(id, _)| is_same(id)));
        entities.sort_by_key(|(id, _)| *id);
        self.restore(world, &Checkpoint(entities));
        Ok(())
    }

    pub fn unpack(&self, stored: &Stored) -> Result<Checkpoint, String> {
        let unpack = |(&id, text): (&Id, &Arc<str>)| {
            if id.0 > MOST_IDS {
                return Err(format!("entity {} is out of range", id.0));
            }
            let fields: BTreeMap<String, &RawValue> = ron::from_str(text).map_err(|error| error.to_string())?;
            let values = fields.iter().map(|(name, raw)| {
                let (component, kind) =
                    self.0.iter().find(|(_, kind)| kind.name == name).ok_or(format!("unknown state \"{name}\""))?;
                Ok((*component, (kind.read)(raw).map_err(|error| format!("state \"{name}\": {error}"))?))
            });
            Ok((id, values.collect::<Result<_, String>>()?))
        };
        stored.iter().map(unpack).collect::<Result<_, _>>().map(Checkpoint)
    }

    /// Gives an entity the components that `store` wrote for it.
    pub fn revive(&self, world: &mut World, id: Id, text: &str) -> Result<(), String> {
        self.unpack(&[(id, text.into())].into()).map(|entity| self.put_back(world, &entity))
    }

    #[cfg(test)]
    pub fn unregistered(&self, world: &World) -> Vec<ComponentId> {
        let components = |(_, entity): (Id, EntityRef)| entity.archetype().components().to_vec();
        let is_known = |id: &ComponentId| self.0.contains_key(id) || Some(*id) == world.component_id::<Id>();
        world.pieces().flat_map(components).filter(|id| !is_known(id)).collect()
    }
}
