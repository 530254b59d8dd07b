//! An entity for each agent, node and store.
//!
//! Each frame compares the entities with the world, and follows no events. So they are right after any jump:
//! a load, a rewind or a rollback.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use thorp_core::{AgentId, Faction, ItemId, KindId, NodeId, Point, StoreId, Thing};
use thorp_tools::{Names, Tween};

use crate::{Thorp, ThorpPlane};

macro_rules! markers {
    ($($(#[$doc:meta])* $marker:ident($id:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[component(immutable)]
        #[reflect(opaque, no_auto_register, Component, Clone, Debug, PartialEq)]
        #[require(Name, Transform)]
        pub struct $marker(pub $id);

        impl Marker for $marker {
            fn thing(self) -> Thing {
                self.0.into()
            }
        }
    )*};
}

markers! {
    /// The entity of an agent, dead or alive. Its `Transform` is smooth between ticks.
    ThorpAgent(AgentId);
    /// The entity of a node.
    ThorpNode(NodeId);
    /// The entity of a store, or of a building site, which keeps it when it becomes a store.
    ThorpStore(StoreId);
}

trait Marker: Component + Copy + PartialEq {
    fn thing(self) -> Thing;
}

/// The entities of one sort of thing, by slot.
///
/// On another course of events the same id may be another thing, so each is kept with what `T` says of it,
/// which never changes in a thing's life.
struct Slots<M, T>(Vec<Option<(M, T, Entity)>>);

impl<M, T> Default for Slots<M, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M: Marker, T: PartialEq> Slots<M, T> {
    fn get(&self, slot: u32, marker: M) -> Option<Entity> {
        self.0
            .get(slot as usize)?
            .as_ref()
            .filter(|(own, ..)| *own == marker)
            .map(|&(.., entity)| entity)
    }

    fn all(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().flatten().map(|&(.., entity)| entity)
    }

    /// `things` are those of the world in order of slot, each with its place.
    fn follow(
        &mut self,
        things: impl Iterator<Item = (u32, M, T, Point)>,
        spawner: &mut Spawner<'_, '_, '_>,
    ) {
        let mut next = 0;
        things.for_each(|(slot, marker, traits, at)| {
            let (slot, passed) = (slot as usize, std::mem::replace(&mut next, slot as usize + 1));
            let is_kept = matches!(self.0.get(slot), Some(Some((own, same, _))) if *own == marker && *same == traits);
            if passed < slot || !is_kept {
                self.0.resize_with(next.max(self.0.len()), || None);
                spawner.despawn(&mut self.0[passed..if is_kept { slot } else { next }]);
                self.0[slot].get_or_insert_with(|| (marker, traits, spawner.spawn(marker, at)));
            }
        });
        spawner.despawn(self.0.get_mut(next..).unwrap_or_default());
    }
}

struct Spawner<'a, 'w, 's> {
    commands: Commands<'w, 's>,
    names: &'a Names,
    plane: ThorpPlane,
}

impl Spawner<'_, '_, '_> {
    fn name(&self, thing: Thing) -> Name {
        Name::new(self.names.of(thing).into_owned())
    }

    fn spawn(&mut self, marker: impl Marker, at: Point) -> Entity {
        let place = Transform::from_translation(self.plane.to_bevy(at));
        self.commands.spawn((marker, self.name(marker.thing()), place)).id()
    }

    fn despawn<M, T>(&mut self, slots: &mut [Option<(M, T, Entity)>]) {
        for (.., entity) in slots.iter_mut().filter_map(Option::take) {
            self.commands.get_entity(entity).into_iter().for_each(|mut it| it.try_despawn());
        }
    }
}

/// Finds the entity of a thing, such as one that an event names.
///
/// An entity lasts as long as its thing is in the world, so your own components and children stay on it.
#[derive(Resource, Default)]
pub struct ThorpEntities {
    agents: Slots<ThorpAgent, (KindId, Faction)>,
    nodes: Slots<ThorpNode, (ItemId, Point)>,
    stores: Slots<ThorpStore, (Option<Faction>, Point)>,
    /// The names that commands had given, as of the last frame.
    given_names: HashMap<Thing, String>,
    tween: Tween,
}

impl ThorpEntities {
    /// The entity of a thing, unless that is not in the world.
    pub fn get(&self, thing: impl Into<Thing>) -> Option<Entity> {
        match thing.into() {
            Thing::Agent(id) => self.agents.get(id.slot(), ThorpAgent(id)),
            Thing::Node(id) => self.nodes.get(id.slot(), ThorpNode(id)),
            Thing::Store(id) => self.stores.get(id.slot(), ThorpStore(id)),
            _ => None,
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Entity> {
        self.agents.all().chain(self.nodes.all()).chain(self.stores.all())
    }

    fn rename(&mut self, spawner: &mut Spawner<'_, '_, '_>) {
        let given = || spawner.names.of_spawned();
        let is_known = |(name, thing)| self.given_names.get(&thing).is_some_and(|own| own == name);
        if given().count() == self.given_names.len() && given().all(is_known) {
            return;
        }
        let given = given().map(|(name, thing)| (thing, name.to_owned())).collect();
        let old = std::mem::replace(&mut self.given_names, given);
        for &thing in old.keys().chain(self.given_names.keys()) {
            if let Some(entity) =
                self.get(thing).filter(|_| old.get(&thing) != self.given_names.get(&thing))
            {
                let name = spawner.name(thing);
                spawner
                    .commands
                    .get_entity(entity)
                    .into_iter()
                    .for_each(|mut it| _ = it.try_insert(name.clone()));
            }
        }
    }
}

pub(crate) fn spawn_and_despawn(
    commands: Commands,
    thorp: Res<Thorp>,
    plane: Res<ThorpPlane>,
    mut entities: ResMut<ThorpEntities>,
) {
    let (world, spawner) =
        (thorp.world(), &mut Spawner { commands, names: thorp.names(), plane: *plane });
    let agents = world
        .agents()
        .map(|it| (it.id().slot(), ThorpAgent(it.id()), (it.kind(), it.faction()), it.position()));
    entities.agents.follow(agents, spawner);
    let nodes = world
        .nodes()
        .map(|it| (it.id().slot(), ThorpNode(it.id()), (it.item(), it.position()), it.position()));
    entities.nodes.follow(nodes, spawner);
    let stores = world.stores().map(|it| {
        (it.id().slot(), ThorpStore(it.id()), (it.faction(), it.position()), it.position())
    });
    entities.stores.follow(stores, spawner);
    entities.rename(spawner);
}

/// One who stands still is left unchanged, so that Bevy need not work out its place again.
pub(crate) fn move_agents(
    thorp: Res<Thorp>,
    plane: Res<ThorpPlane>,
    mut entities: ResMut<ThorpEntities>,
    mut agents: Query<(&ThorpAgent, &mut Transform)>,
) {
    let (world, plane, tween) = (thorp.world(), *plane, &mut entities.tween);
    tween.observe(&world, thorp.tick_fraction());
    agents.iter_mut().for_each(|(&ThorpAgent(id), mut transform)| {
        let place = world.agent(id).map(|it| plane.moved(transform.translation, tween.place(&it)));
        if let Some(place) = place.filter(|&it| it != transform.translation) {
            transform.translation = place;
        }
    });
}
