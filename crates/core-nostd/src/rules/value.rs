//! Values of any rule, and what each rule accepts.

use core::fmt;

use super::{Assignment, UpTo};
use crate::{
    BuffId, Num, Rate, Ticks,
    wire::{blank, plain_data, wire_enum},
};

plain_data! {
    /// The value of a rule, a stat or a node's setting.
    #[non_exhaustive]
    pub enum Value {
        /// No value: no cap, no bound, no buff, or never.
        None,
        /// Yes or no.
        Flag(bool),
        /// A whole number of things.
        Count(u32),
        /// A rank, of which the higher wins.
        Priority(i16),
        /// Points of a meter, a distance or a factor.
        Number(Num),
        /// A bound as hundredths of a maximum.
        Percent(Num),
        /// An amount for each tick.
        Rate(Rate),
        /// A duration.
        Duration(Ticks),
        /// A buff.
        Buff(BuffId),
        /// A way to rank nodes.
        Assignment(Assignment),
    }

    /// Which sort of [`Value`] a key takes.
    #[non_exhaustive]
    pub enum Unit {
        /// [`Value::Flag`].
        Flag,
        /// [`Value::Count`], up to `most`.
        Count {
            /// The highest count.
            most: u32,
        },
        /// [`Value::Priority`].
        Priority,
        /// [`Value::Number`].
        Number,
        /// [`Value::Number`] or [`Value::Percent`].
        NumberOrPercent,
        /// [`Value::Rate`].
        Rate,
        /// [`Value::Duration`].
        Duration,
        /// [`Value::Buff`].
        Buff,
        /// [`Value::Assignment`].
        Assignment,
    }

    /// What is wrong with a value.
    #[non_exhaustive]
    pub enum Invalid {
        /// It is of another sort than the key takes.
        WrongUnit,
        /// It is below zero.
        Negative,
        /// It is zero.
        Zero,
        /// It is past the highest value of the key.
        TooLarge,
        /// It breaks `low <= safe <= max`, `hungry <= fed <= max` or `amount <= max`.
        OutOfOrder,
    }

    pub(crate) enum Least {
        Any,
        Zero,
        AboveZero,
    }

    /// The values that a key accepts.
    pub struct Domain {
        unit: Unit,
        least: Least,
        is_optional: bool,
    }
}

blank!(Value = Value::None);
wire_enum!(Value {
    0 => None,
    1 => Flag(flag: bool),
    2 => Count(count: u32),
    3 => Priority(priority: i16),
    4 => Number(number: Num),
    5 => Percent(percent: Num),
    6 => Rate(rate: Rate),
    7 => Duration(ticks: Ticks),
    8 => Buff(buff: BuffId),
    9 => Assignment(assignment: Assignment),
});

impl Domain {
    pub(crate) const fn of<T: Param>(least: Least) -> Self {
        Self { unit: T::UNIT, least, is_optional: T::IS_OPTIONAL }
    }

    /// The sort of value.
    pub const fn unit(self) -> Unit {
        self.unit
    }

    /// Whether [`Value::None`] is accepted.
    pub const fn is_optional(self) -> bool {
        self.is_optional
    }

    /// Whether a value below zero is accepted.
    pub const fn allows_negative(self) -> bool {
        matches!(self.least, Least::Any)
    }

    /// Whether zero is accepted.
    pub const fn allows_zero(self) -> bool {
        !matches!(self.least, Least::AboveZero)
    }

    /// Says what is wrong with `value`, if anything is.
    pub fn check(self, value: Value) -> Result<(), Invalid> {
        let (size, most): (i64, i64) = match (self.unit, value) {
            (_, Value::None) if self.is_optional => return Ok(()),
            (Unit::Flag, Value::Flag(_))
            | (Unit::Priority, Value::Priority(_))
            | (Unit::Buff, Value::Buff(_))
            | (Unit::Assignment, Value::Assignment(_)) => return Ok(()),
            (Unit::Count { most }, Value::Count(count)) => (count.into(), most.into()),
            (Unit::Number | Unit::NumberOrPercent, Value::Number(number)) => {
                (number.to_bits().into(), i32::MAX.into())
            }
            (Unit::NumberOrPercent, Value::Percent(percent)) => {
                (percent.to_bits().into(), Num::whole(100).to_bits().into())
            }
            (Unit::Rate, Value::Rate(rate)) => (rate.to_bits(), Rate::MAX.to_bits()),
            (Unit::Duration, Value::Duration(ticks)) => (ticks.0.into(), Ticks::MAX.0.into()),
            _ => return Err(Invalid::WrongUnit),
        };
        match size {
            ..0 if !self.allows_negative() => Err(Invalid::Negative),
            0 if !self.allows_zero() => Err(Invalid::Zero),
            _ if size.saturating_abs() > most => Err(Invalid::TooLarge),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WrongUnit => "is of the wrong sort",
            Self::Negative => "is negative",
            Self::Zero => "is zero",
            Self::TooLarge => "is too large",
            Self::OutOfOrder => "is out of order with its thresholds or its maximum",
        })
    }
}

impl core::error::Error for Invalid {}

/// The type of a field that a key names.
pub(crate) trait Param: Copy + Into<Value> {
    const UNIT: Unit;
    const IS_OPTIONAL: bool = false;

    fn from_value(value: Value) -> Option<Self>;
}

/// A field that a key names, whatever its type. So a key takes no code of its own.
pub(crate) trait Setting {
    fn value(&self) -> Value;
    fn assign(&mut self, value: &Value) -> Result<(), Invalid>;
}

impl<T: Param> Setting for T {
    fn value(&self) -> Value {
        (*self).into()
    }

    fn assign(&mut self, value: &Value) -> Result<(), Invalid> {
        Self::from_value(*value).map(|new| *self = new).ok_or(Invalid::WrongUnit)
    }
}

macro_rules! params {
    ($($type:ty: $variant:ident, $unit:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }

        impl Param for $type {
            const UNIT: Unit = $unit;

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => Self::try_from(inner).ok(),
                    _ => None,
                }
            }
        }
    )*};
}

params! {
    bool: Flag, Unit::Flag;
    u16: Count, Unit::Count { most: u16::MAX as u32 };
    u32: Count, Unit::Count { most: u32::MAX };
    i16: Priority, Unit::Priority;
    Num: Number, Unit::Number;
    Rate: Rate, Unit::Rate;
    Ticks: Duration, Unit::Duration;
    BuffId: Buff, Unit::Buff;
    Assignment: Assignment, Unit::Assignment;
}

impl From<UpTo> for Value {
    fn from(bound: UpTo) -> Self {
        match bound {
            UpTo::Points(points) => Self::Number(points),
            UpTo::Percent(percent) => Self::Percent(percent),
        }
    }
}

impl Param for UpTo {
    const UNIT: Unit = Unit::NumberOrPercent;

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Number(points) => Some(Self::Points(points)),
            Value::Percent(percent) => Some(Self::Percent(percent)),
            _ => None,
        }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Param> Param for Option<T> {
    const UNIT: Unit = T::UNIT;
    const IS_OPTIONAL: bool = true;

    fn from_value(value: Value) -> Option<Self> {
        if matches!(value, Value::None) { Some(None) } else { T::from_value(value).map(Some) }
    }
}
