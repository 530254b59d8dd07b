//! Commands: the only way to change a running world.

mod apply;
mod refusal;

pub use refusal::Refusal;

use crate::{
    AgentId, BuffId, Faction, ItemId, JobId, KindId, Meter, NodeId, NodeKey, Num, Point, Rate,
    RuleKey, Stat, StoreId, Thing, Ticks, Value,
    extension::ExtensionCommand,
    schema::commands,
    wire::{Wire, blank, is_padding, take_next},
};

commands! {
    /// A change that a player or the admin asks for. See [`World::apply`](crate::World::apply).
    ///
    /// [`Command::needs_admin`] tells those that only the admin may give. Players may give the
    /// rest, to the agents and stores of [their faction](crate::View::faction_of) and to stores of none.
    pub enum Command {
        // No command has tag 0, so that bytes that are all zero are never one.
        /// Orders an agent to walk, or `run`, to a place.
        1 Move "move" by Player { agent: AgentId, to: Point, run: bool = false }
        /// Orders an agent to eat one unit at a node. It walks there if it can.
        2 Harvest "harvest" by Player { agent: AgentId, node: NodeId }
        /// Orders an agent to rest, until it is stopped or given another order.
        3 Rest "rest" by Player { agent: AgentId }
        /// Ends an agent's order.
        4 Stop "stop" by Player { agent: AgentId }
        /// Makes an agent drop its load, which is lost.
        5 Drop "drop" by Player { agent: AgentId }
        /// Puts an agent to sleep.
        6 Sleep "sleep" by Player { agent: AgentId }
        /// Wakes an agent.
        7 Wake "wake" by Player { agent: AgentId }
        /// Makes an agent eat one unit from its pockets.
        8 Eat "eat" by Player { agent: AgentId, item: ItemId }
        /// Equips one unit from an agent's pockets.
        9 Equip "equip" by Player { agent: AgentId, item: ItemId }
        /// Puts an equipped unit back in the pockets.
        10 Unequip "unequip" by Player { agent: AgentId, item: ItemId }
        /// Gives an agent a job, or none.
        11 SetJob "set-job" by Player { agent: AgentId, job: Option<JobId> = None }
        /// Sets an agent's rank among those who ask for work.
        12 SetPriority "set-priority" by Player { agent: AgentId, priority "value": i16 }
        /// Lets an agent take work, or stops it.
        13 SetAvailable "set-available" by Player { agent: AgentId, available "value": bool }
        /// Keeps autonomous agents away from a node or a store.
        14 Claim "claim" by Player { site: Thing [Node, Store] }
        /// Ends the issuer's claim on a node or a store. The admin ends everyone's.
        15 Release "release" by Player { site: Thing [Node, Store] }
        /// Takes units out of a store, all or none.
        16 Withdraw "withdraw" by Player { store: StoreId, item: ItemId, amount: u32 }
        /// Changes nothing, and comes out as an event: for the host's own actions.
        17 Custom "custom" by Player { tag: u32, value: i64 = 0 }

        /// Puts an agent somewhere at once.
        18 Place "place" by Admin { agent: AgentId, at: Point }
        /// Changes one setting of a node.
        19 SetNode "set-node" by Admin { node: NodeId, key: NodeKey, value: Value }
        /// Sets how many units of an item a store holds. It cannot go below the stock.
        20 SetCapacity "set-capacity" by Admin { store: StoreId, item: ItemId, amount: u32 }
        /// Sets how fast a store uses an item up.
        21 SetUpkeep "set-upkeep" by Admin { store: StoreId, item: ItemId, rate "value": Rate }
        /// Takes health from an agent, down to zero.
        22 Damage "damage" by Admin { agent: AgentId, amount: Num }
        /// Takes from a meter, all or nothing. A `quiet` cost restarts no passive delay.
        23 Spend "spend" by Admin { agent: AgentId, meter: Meter, amount: Num, quiet: bool = false }
        /// Puts units in an agent's pockets or in a store, all or none.
        24 Give "give" by Admin { to: Thing [Agent, Store], item: ItemId, amount: u32 }
        /// Keeps an agent in combat for at least so long.
        25 Threat "threat" by Admin { agent: AgentId, duration: Ticks }
        /// Starts a timed buff.
        26 Buff "buff" by Admin { agent: AgentId, buff: BuffId }
        /// Ends a timed buff.
        27 Unbuff "unbuff" by Admin { agent: AgentId, buff: BuffId }
        /// Gives an agent its own base for a stat, or with no value its kind's again.
        28 SetStat "set-stat" by Admin { agent: AgentId, stat: Stat, value: Value = Value::None }
        /// Signs an agent in or out.
        29 SetActive "set-active" by Admin { agent: AgentId, active "value": bool }
        /// Brings a dead agent back, with full meters.
        30 Revive "revive" by Admin { agent: AgentId }
        /// Changes a rule, or a number of an item, a buff or a kind.
        31 SetRule "set-rule" by Admin { key "rule": RuleKey, value: Value }
        /// Makes an agent with full meters.
        32 SpawnAgent "spawn-agent" by Admin {
            kind: KindId, at: Point, job: Option<JobId> = None, faction: Faction = Faction(0)
        }
        /// Makes a full node.
        33 SpawnNode "spawn-node" by Admin { item: ItemId, at: Point, amount: u32 }
        /// Makes a store, which has room for nothing until it is given a capacity. With no faction it
        /// is open to all.
        34 SpawnStore "spawn-store" by Admin { at: Point, faction: Option<Faction> = None }
        /// Removes a thing. All that it held is lost.
        35 Remove "remove" by Admin { thing: Thing }
        /// Sets the host's word of a thing. Stores have words only in a world with the extension `game`.
        36 SetWord "set-word" by Admin { thing: Thing, word "value": u32 }

        /// Orders an agent to keep walking, or to `run`, in a direction, sliding along walls. Its length
        /// does not matter, and a direction of zero ends the order.
        37 Steer "steer" by Player { agent: AgentId, direction: Point as Direction, run: bool = false }
        /// Sets the place that an agent wanders around.
        38 SetHome "set-home" by Player { agent: AgentId, at: Point }
    } else {
        /// A command of an extension. A world without that refuses it.
        Extension(ExtensionCommand)
    }
}

blank!(Command = Command::Custom { tag: 0, value: 0 });
const _: () = assert!(Command::WIDTH <= Command::BYTES);

impl Command {
    /// The length of every command's encoding.
    pub const BYTES: usize = 32;

    /// Its encoding: a tag, its fields in little-endian order, and zeros.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        Self::put(&mut bytes, self);
        bytes
    }

    /// Reads an encoding. Bytes that no command gives are [`Refusal::Garbled`].
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Result<Self, Refusal> {
        let mut rest = &bytes[..];
        take_next(&mut rest).filter(|_| is_padding(rest)).ok_or(Refusal::Garbled)
    }
}
