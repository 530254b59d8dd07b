//! An app whose clock the test holds.

use std::{collections::BTreeMap, time::Duration};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_thorp::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use thorp_core::{Command, Event, Issuer, Point, Thing};
use thorp_tools::{Run, Scenario};

/// A quarter of a tick.
pub(crate) const FRAME: Duration = Duration::from_millis(25);

pub(crate) const TEXT: &str = "
items.ore = {}
kinds.hero = { autonomous = false, movement.walk = '10/s' }
kinds.mule = { autonomous = false }
agents = [{ name = 'ada', kind = 'hero', at = [10, 20] }, { name = 'bo', kind = 'hero', at = [1, 1], faction = 1 }]
nodes = [{ name = 'vein', item = 'ore', at = [3, 4], amount = 5 }]
stores = [{ name = 'shed', at = [5, 6] }]
";

pub(crate) fn start(text: &str) -> Run {
    Scenario::parse("test", text).unwrap().start()
}

/// All the messages that the app has been sent.
#[derive(Resource, Default)]
pub(crate) struct Heard {
    pub(crate) events: Vec<Event>,
    pub(crate) problems: Vec<String>,
    pub(crate) starts: usize,
}

fn hear(
    mut heard: ResMut<Heard>,
    mut events: MessageReader<ThorpEvent>,
    mut problems: MessageReader<ThorpProblem>,
    mut starts: MessageReader<ThorpStarted>,
) {
    heard.events.extend(events.read().map(|it| it.0));
    heard.problems.extend(problems.read().map(ThorpProblem::to_string));
    heard.starts += starts.read().count();
}

pub(crate) struct Harness(pub(crate) App);

impl Harness {
    /// After its first frame, in which no time passes.
    pub(crate) fn with<M>(plugins: impl bevy_app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugins))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Heard>()
            .add_systems(Last, hear)
            .update();
        Self(app)
    }

    pub(crate) fn of(text: &str) -> Self {
        Self::with(ThorpPlugin::run(start(text)))
    }

    pub(crate) fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.0.update());
    }

    pub(crate) fn thorp(&self) -> &Thorp {
        self.0.world().resource()
    }

    pub(crate) fn thorp_mut(&mut self) -> Mut<'_, Thorp> {
        self.0.world_mut().resource_mut()
    }

    pub(crate) fn heard(&self) -> &Heard {
        self.0.world().resource()
    }

    pub(crate) fn give(&mut self, command: ThorpCommand) {
        self.0.world_mut().write_message(command);
    }

    pub(crate) fn spawn(&mut self, kind: &str) {
        let (kind, at) = (self.thorp().names().kind(kind).unwrap(), Point::whole(7, 7));
        let command = Command::SpawnAgent { kind, at, job: None, faction: Default::default() };
        self.give(ThorpCommand::by(Issuer::Admin, command));
    }

    pub(crate) fn entity(&self, name: &str) -> Option<Entity> {
        self.0.world().resource::<ThorpEntities>().get(self.thorp().names().thing(name)?)
    }

    pub(crate) fn place(&self, name: &str) -> Vec3 {
        self.0.world().get::<Transform>(self.entity(name).unwrap()).unwrap().translation
    }

    /// There is one entity for each thing, with its name, and no other.
    #[track_caller]
    pub(crate) fn assert_in_step(&mut self) {
        let mut query =
            self.0.world_mut().query::<(AnyOf<(&ThorpAgent, &ThorpNode, &ThorpStore)>, &Name)>();
        let mut shown = BTreeMap::new();
        for ((agent, node, store), name) in query.iter(self.0.world()) {
            let things = [
                agent.map(|it| Thing::from(it.0)),
                node.map(|it| it.0.into()),
                store.map(|it| it.0.into()),
            ];
            assert_eq!(
                shown.insert(things.into_iter().flatten().next().unwrap(), name.to_string()),
                None
            );
        }
        let (world, names) = (self.thorp().world(), self.thorp().names());
        let sites = world
            .nodes()
            .map(|it| Thing::from(it.id()))
            .chain(world.stores().map(|it| it.id().into()));
        let things = world.agents().map(|it| it.id().into()).chain(sites);
        assert_eq!(shown, things.map(|it| (it, names.of(it).into_owned())).collect());
    }
}
