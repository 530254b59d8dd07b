//! Kinds of agent, and the parts that they are made of.

use super::{Stat, parameters};
use crate::{
    Invalid, Motion, Num, Rate, TickRate,
    wire::{blank, named_enum, wire_as},
};

named_enum! {
    /// Something that a kind of agent has or lacks. A stage skips an agent without its part.
    pub enum Part {
        /// The energy meter, metabolism and rest.
        Energy = "energy",
        /// The health meter.
        Health = "health",
        /// The stamina meter.
        Stamina = "stamina",
        /// The satiation meter, hunger and starving.
        Satiation = "satiation",
        /// The teleport meter.
        Teleport = "teleport",
        /// Walking and running.
        Movement = "movement",
        /// Tickets and a load.
        Work = "work",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parts(u8);

blank!(Parts = Parts(0));
wire_as!(Parts: u8, |parts| parts.0, |bits| (bits >> Part::ALL.len() == 0).then_some(Parts(bits)), |parts, page| {
    page.list(Part::ALL.iter().filter(|&&part| parts.0 >> part as u8 & 1 != 0), |part, page| page.text(part))
});

parameters! {
    /// A kind of agent. It has the parts given to [`Kind::with`], and those whose keys are set.
    ///
    /// ```
    /// use thorp_core::{Kind, Part, TickRate};
    ///
    /// let time = TickRate::new(10);
    /// let hare = Kind::new(time).every_cost(time.per_second(1)).walk(time.per_second(8));
    /// assert!(hare.has(Part::Energy) && hare.has(Part::Movement) && !hare.has(Part::Work));
    /// ```
    pub struct Kind {
        parts: Parts,
    }

    /// A key of a [`Kind`]. Its name is the dotted key in a scenario.
    pub enum KindKey {
        /// Whether it looks after its needs and takes work, or only does as commanded.
        Autonomous "autonomous" autonomous: bool as bool, Any;
        /// The most energy.
        MaxEnergy "energy.max" max_energy: Num as impl Into<Num>, AboveZero;
        /// Below this energy it starts recovering.
        Low "energy.low" low: Num as impl Into<Num>, Zero;
        /// Above this energy it stops recovering.
        Safe "energy.safe" safe: Num as impl Into<Num>, Zero;
        /// The energy gained by resting.
        Rest "energy.rest" rest: Rate as Rate, Zero;
        /// A factor on `rest`.
        RestMultiplier "energy.rest_multiplier" rest_multiplier: Num as impl Into<Num>, Zero;
        /// How far it looks for food that gives energy.
        ForageRadius "energy.forage_radius" forage_radius: Num as impl Into<Num>, Zero;
        /// The energy spent standing.
        IdleCost "energy.cost.idle" idle_cost: Rate as Rate, Zero;
        /// The energy spent walking.
        WalkingCost "energy.cost.walking" walking_cost: Rate as Rate, Zero;
        /// The energy spent running.
        RunningCost "energy.cost.running" running_cost: Rate as Rate, Zero;
        /// The energy spent resting.
        RestingCost "energy.cost.resting" resting_cost: Rate as Rate, Zero;
        /// The most health.
        MaxHealth "health.max" max_health: Num as impl Into<Num>, AboveZero;
        /// The health gained at all times.
        ActiveHealth "health.active" active_health: Rate as Rate, Any;
        /// The health gained once its delay has passed.
        PassiveHealth "health.passive" passive_health: Rate as Rate, Zero;
        /// The most stamina.
        MaxStamina "stamina.max" max_stamina: Num as impl Into<Num>, AboveZero;
        /// The stamina gained at all times.
        ActiveStamina "stamina.active" active_stamina: Rate as Rate, Any;
        /// The stamina gained once its delay has passed.
        PassiveStamina "stamina.passive" passive_stamina: Rate as Rate, Zero;
        /// The stamina spent running.
        RunningStamina "stamina.running" running_stamina: Rate as Rate, Zero;
        /// The stamina spent gathering.
        GatheringStamina "stamina.gathering" gathering_stamina: Rate as Rate, Zero;
        /// The most satiation.
        MaxSatiation "satiation.max" max_satiation: Num as impl Into<Num>, AboveZero;
        /// The change of satiation.
        SatiationRate "satiation.rate" satiation_rate: Rate as Rate, Any;
        /// Below this satiation it is hungry.
        Hungry "satiation.hungry" hungry: Num as impl Into<Num>, Zero;
        /// Above this satiation it stops being hungry.
        Fed "satiation.fed" fed: Num as impl Into<Num>, Zero;
        /// The most teleport energy.
        MaxTeleport "teleport.max" max_teleport: Num as impl Into<Num>, AboveZero;
        /// The change of teleport energy.
        TeleportRate "teleport.rate" teleport_rate: Rate as Rate, Any;
        /// The walking speed.
        Walk "movement.walk" walk: Rate as Rate, Zero;
        /// The running speed.
        Run "movement.run" run: Rate as Rate, Zero;
        /// How far from where it started it strolls when it has nothing to do.
        WanderRadius "movement.wander_radius" wander_radius: Num as impl Into<Num>, Zero;
        /// The units of a full load.
        Carry "work.carry" carry: u16 as u16, AboveZero;
        /// A factor on gathering.
        Productivity "work.productivity" productivity: Num as impl Into<Num>, Zero;
        /// Below this energy it gathers more slowly, in proportion.
        TiredBelow "work.tired_below" tired_below: Num as impl Into<Num>, Zero;
    }

    after each setter: add_part_of
}

impl KindKey {
    /// The part that it belongs to. `autonomous` belongs to none.
    pub const fn part(self) -> Option<Part> {
        use KindKey::*;
        Some(match self {
            Autonomous => return None,
            MaxEnergy | Low | Safe | Rest | RestMultiplier | ForageRadius => Part::Energy,
            IdleCost | WalkingCost | RunningCost | RestingCost => Part::Energy,
            MaxHealth | ActiveHealth | PassiveHealth => Part::Health,
            MaxStamina | ActiveStamina | PassiveStamina => Part::Stamina,
            RunningStamina | GatheringStamina => Part::Stamina,
            MaxSatiation | SatiationRate | Hungry | Fed => Part::Satiation,
            MaxTeleport | TeleportRate => Part::Teleport,
            Walk | Run | WanderRadius => Part::Movement,
            Carry | Productivity | TiredBelow => Part::Work,
        })
    }

    /// The key that it must not be above.
    pub const fn ceiling(self) -> Option<Self> {
        match self {
            Self::Low => Some(Self::Safe),
            Self::Safe => Some(Self::MaxEnergy),
            Self::Hungry => Some(Self::Fed),
            Self::Fed => Some(Self::MaxSatiation),
            _ => None,
        }
    }
}

impl Kind {
    /// An autonomous kind with no parts, and the default for every key.
    pub const fn new(time: TickRate) -> Self {
        let hundred = Num::whole(100);
        Self {
            parts: Parts(0),
            autonomous: true,
            max_energy: hundred,
            low: Num::whole(30),
            safe: Num::whole(70),
            rest: Rate::ratio(1, 2),
            rest_multiplier: Num::ONE,
            forage_radius: Num::whole(32),
            idle_cost: time.per_seconds(1, 10),
            walking_cost: time.per_seconds(3, 10),
            running_cost: time.per_second(1),
            resting_cost: Rate::ZERO,
            max_health: hundred,
            active_health: Rate::ZERO,
            passive_health: time.per_seconds(1, 4),
            max_stamina: hundred,
            active_stamina: Rate::ZERO,
            passive_stamina: time.per_seconds(1, 4),
            running_stamina: time.per_second(2),
            gathering_stamina: time.per_seconds(1, 5),
            max_satiation: hundred,
            satiation_rate: time.per_seconds(-1, 60),
            hungry: Num::whole(30),
            fed: Num::whole(70),
            max_teleport: hundred,
            teleport_rate: Rate::ZERO,
            walk: time.per_second(3),
            run: time.per_second(6),
            wander_radius: Num::ZERO,
            carry: 40,
            productivity: Num::ONE,
            tired_below: Num::whole(50),
        }
    }

    /// Adds a part.
    pub const fn with(mut self, part: Part) -> Self {
        self.parts.0 |= 1 << part as u8;
        self
    }

    /// Sets the energy that each of the four motions costs.
    pub fn every_cost(self, cost: Rate) -> Self {
        self.idle_cost(cost).walking_cost(cost).running_cost(cost).resting_cost(cost)
    }

    /// Whether it has a part.
    pub const fn has(&self, part: Part) -> bool {
        self.parts.0 & (1 << part as u8) != 0
    }

    /// The energy that a motion costs.
    pub const fn cost(&self, motion: Motion) -> Rate {
        match motion {
            Motion::Idle | Motion::Immobilized => self.idle_cost,
            Motion::Walking => self.walking_cost,
            Motion::Running => self.running_cost,
            Motion::Resting => self.resting_cost,
        }
    }

    fn add_part_of(&mut self, key: KindKey) {
        self.parts.0 |= key.part().map_or(0, |part| 1 << part as u8);
    }

    #[inline]
    pub(crate) fn base(&self, stat: Stat) -> Rate {
        match stat {
            Stat::MaxEnergy => Rate::per_tick(self.max_energy),
            Stat::Rest => self.rest,
            Stat::RestMultiplier => Rate::per_tick(self.rest_multiplier),
            Stat::MaxHealth => Rate::per_tick(self.max_health),
            Stat::ActiveHealth => self.active_health,
            Stat::PassiveHealth => self.passive_health,
            Stat::MaxStamina => Rate::per_tick(self.max_stamina),
            Stat::ActiveStamina => self.active_stamina,
            Stat::PassiveStamina => self.passive_stamina,
            Stat::MaxSatiation => Rate::per_tick(self.max_satiation),
            Stat::SatiationRate => self.satiation_rate,
            Stat::MaxTeleport => Rate::per_tick(self.max_teleport),
            Stat::Speed => Rate::per_tick(Num::ONE),
            Stat::Productivity => Rate::per_tick(self.productivity),
        }
    }

    pub(crate) fn check(&self) -> Result<(), (KindKey, Invalid)> {
        self.check_domains()?;
        let is_above_ceiling = |key: &&KindKey| {
            let number = |key| <Num as super::Param>::from_value(self.get(key));
            key.ceiling().is_some_and(|ceiling| number(**key) > number(ceiling))
        };
        match KindKey::ALL.iter().find(is_above_ceiling) {
            Some(&key) => Err((key, Invalid::OutOfOrder)),
            None => Ok(()),
        }
    }
}
