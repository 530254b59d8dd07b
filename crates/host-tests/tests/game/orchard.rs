//! The game of these tests, and their helpers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use thorp_core::*;
use thorp_tools::{Instruction, Loader, NotGiven, Run, Scenario};

pub(crate) const LOADER: Loader = Loader::of::<Orchard>();
/// The tags of its custom commands.
pub(crate) const HIRE: u32 = 1;
pub(crate) const STRIKE: u32 = 2;

pub(crate) const TEXT: &str = "
items.apple = {}
jobs.picker.items = ['apple']
kinds.hand = { movement = {}, work = { carry = 4 } }
agents = [{ name = 'ada', kind = 'hand', job = 'picker', at = [10, 10] }]
nodes = [{ name = 'tree', item = 'apple', at = [16, 10], amount = 900, word = 5 }]
stores = [{ name = 'barn', at = [6, 10], capacity.apple = 900 }]

[game]
hand = 'hand'
job = 'picker'
wage = 8
";

/// Delivered apples pay for more hands, who rest while there is a strike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Orchard {
    pub(crate) hand: KindId,
    pub(crate) job: JobId,
    pub(crate) wage: u32,
    #[serde(default)]
    pub(crate) purse: u32,
    #[serde(default)]
    pub(crate) strike_left: u32,
    #[serde(default)]
    pub(crate) hired: Vec<AgentId>,
    /// By slot.
    #[serde(default)]
    pub(crate) picked: BTreeMap<u32, u32>,
}

impl Game for Orchard {
    const NAME: &str = "orchard";
    const STATE_BYTES: u32 = 512;
    const MOST_EVENTS: usize = 64;
    type Policy = Self;

    fn on_tick(&mut self, _: &mut Turn<'_>) {
        self.strike_left = self.strike_left.saturating_sub(1);
    }

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        match event.kind {
            EventKind::JobDelivered { agent, amount, .. } => {
                self.purse += amount;
                *self.picked.entry(agent.slot()).or_default() += amount;
            }
            EventKind::Custom { tag: HIRE, .. } if self.purse >= self.wage => {
                self.purse -= self.wage;
                let (kind, job, at) = (self.hand, Some(self.job), Point::whole(8, 8));
                turn.apply(Command::SpawnAgent { kind, at, job, faction: Faction(0) }).unwrap();
            }
            EventKind::Custom { tag: STRIKE, value, .. } => self.strike_left = value as u32,
            EventKind::Spawned { thing: Thing::Agent(agent), .. } => self.hired.push(agent),
            _ => {}
        }
    }
}

impl Policy for Orchard {
    const ID: PolicyId = PolicyId(7);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        if agent.world().game::<Self>().unwrap().strike_left > 0 { Goal::Rest } else { standard }
    }
}

pub(crate) fn start() -> Run {
    LOADER.parse("orchard", TEXT, &[]).unwrap().start()
}

pub(crate) fn state(run: &Run) -> &Orchard {
    run.world().view().game().unwrap()
}

pub(crate) fn custom(tag: u32, value: i64) -> Command {
    Command::Custom { tag, value }
}

/// What a player does at a tick.
pub(crate) fn command_at(tick: Tick) -> Option<Command> {
    match tick.0 {
        tick if tick % 90 == 89 => Some(custom(HIRE, 0)),
        200 => Some(custom(STRIKE, 30)),
        _ => None,
    }
}

pub(crate) fn play(run: &mut Run, ticks: u32) {
    for _ in 0..ticks {
        command_at(run.world().tick()).map(|it| run.apply(Issuer::Player(0), it, &mut ()));
        run.step(&mut ());
    }
}

pub(crate) fn save(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    run.save(&mut bytes).unwrap();
    bytes
}

/// A run with no game.
pub(crate) fn plain(text: &str) -> Run {
    Scenario::parse("test", text).unwrap().start()
}

pub(crate) fn give(run: &mut Run, line: &str) -> Result<Option<Thing>, NotGiven> {
    run.give(&line.parse::<Instruction>().unwrap(), &mut ())
}

/// It checks every invariant after each tick.
pub(crate) fn wait(run: &mut Run, ticks: u32) {
    for _ in 0..ticks {
        run.step(&mut ());
        run.world().view().check().unwrap();
    }
}

pub(crate) fn agent<'a>(run: &'a Run, name: &str) -> Agent<'a> {
    run.world().agent(run.names().agent(name).unwrap()).unwrap()
}
