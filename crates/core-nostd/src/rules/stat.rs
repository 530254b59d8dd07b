//! Meters, and the stats that buffs can change.

use super::{Domain, Invalid, Least, Part, Unit, Value};
use crate::{
    Num, Rate,
    wire::{blank, named_enum},
};

named_enum! {
    /// One of an agent's five meters.
    pub enum Meter {
        /// Spent by living and moving. At zero the agent dies of exhaustion.
        Energy = "energy",
        /// At zero the agent dies.
        Health = "health",
        /// Spent by running and gathering.
        Stamina = "stamina",
        /// At zero the agent is starving.
        Satiation = "satiation",
        /// For the host to spend.
        Teleport = "teleport",
    }
}

impl Meter {
    /// The part of a kind that has it.
    pub const fn part(self) -> Part {
        match self {
            Self::Energy => Part::Energy,
            Self::Health => Part::Health,
            Self::Stamina => Part::Stamina,
            Self::Satiation => Part::Satiation,
            Self::Teleport => Part::Teleport,
        }
    }

    /// The stat that is its maximum.
    pub const fn max_stat(self) -> Stat {
        match self {
            Self::Energy => Stat::MaxEnergy,
            Self::Health => Stat::MaxHealth,
            Self::Stamina => Stat::MaxStamina,
            Self::Satiation => Stat::MaxSatiation,
            Self::Teleport => Stat::MaxTeleport,
        }
    }
}

named_enum! {
    /// A number of an agent that buffs can change: `(base + flat) * (1 + percent / 100)`.
    pub enum Stat {
        /// The most energy.
        MaxEnergy = "max_energy",
        /// The energy gained by resting.
        Rest = "rest",
        /// A factor on `rest`.
        RestMultiplier = "rest_multiplier",
        /// The most health.
        MaxHealth = "max_health",
        /// The health gained at all times.
        ActiveHealth = "active_health",
        /// The health gained once its delay has passed.
        PassiveHealth = "passive_health",
        /// The most stamina.
        MaxStamina = "max_stamina",
        /// The stamina gained at all times.
        ActiveStamina = "active_stamina",
        /// The stamina gained once its delay has passed.
        PassiveStamina = "passive_stamina",
        /// The most satiation.
        MaxSatiation = "max_satiation",
        /// The change of satiation.
        SatiationRate = "satiation_rate",
        /// The most teleport energy.
        MaxTeleport = "max_teleport",
        /// A factor on walking and running.
        Speed = "speed",
        /// A factor on gathering.
        Productivity = "productivity",
    }
}

/// Every stat is kept in a [`Rate`], the wider of its two possible types.
impl Stat {
    pub(crate) const COUNT: usize = Self::ALL.len();

    /// The values that an agent's own base accepts.
    pub const fn domain(self) -> Domain {
        match self {
            Self::ActiveHealth | Self::ActiveStamina | Self::SatiationRate => {
                Domain::of::<Rate>(Least::Any)
            }
            Self::Rest | Self::PassiveHealth | Self::PassiveStamina => {
                Domain::of::<Rate>(Least::Zero)
            }
            Self::RestMultiplier | Self::Speed | Self::Productivity => {
                Domain::of::<Num>(Least::Zero)
            }
            _ => Domain::of::<Num>(Least::AboveZero),
        }
    }

    /// The values that a buff's flat modifier accepts.
    pub const fn flat_domain(self) -> Domain {
        if self.is_rate() { Domain::of::<Rate>(Least::Any) } else { Domain::of::<Num>(Least::Any) }
    }

    const fn is_rate(self) -> bool {
        matches!(self.domain().unit(), Unit::Rate)
    }

    /// The lowest value that modifiers can bring it to.
    #[inline]
    pub(crate) fn floor(self) -> Rate {
        match self {
            Self::Rest | Self::RestMultiplier | Self::Speed | Self::Productivity => Rate::ZERO,
            _ if self.is_rate() => -Rate::MAX,
            _ => Rate::per_tick(Num::ONE),
        }
    }

    #[inline(never)]
    pub(crate) fn to_value(self, kept: Rate) -> Value {
        if self.is_rate() { kept.into() } else { kept.to_num().into() }
    }

    pub(crate) fn keep(value: Value, domain: Domain) -> Result<Rate, Invalid> {
        domain.check(value)?;
        match value {
            Value::Rate(rate) => Ok(rate),
            Value::Number(number) => Ok(Rate::per_tick(number)),
            _ => Err(Invalid::WrongUnit),
        }
    }

    /// Whether `kept` is something that [`Self::keep`] gives.
    pub(crate) fn check_kept(self, kept: Rate, domain: Domain) -> Result<(), Invalid> {
        let is_same = Self::keep(self.to_value(kept), domain)? == kept;
        if is_same { Ok(()) } else { Err(Invalid::WrongUnit) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct StatSet(u16);

blank!(StatSet = StatSet(0));

impl StatSet {
    pub(crate) const EVERY: Self = Self(u16::MAX);

    pub(crate) const fn of(stat: Stat) -> Self {
        Self(1 << stat as u16)
    }

    pub(crate) const fn contains(self, stat: Stat) -> bool {
        self.0 & Self::of(stat).0 != 0
    }

    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
