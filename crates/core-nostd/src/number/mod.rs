//! Fixed-point numbers that give the same bits in every build and on every machine.

mod decimal;
mod num;
mod point;
mod rate;
mod shortest;

pub(crate) use decimal::Decimal;
pub use decimal::ParseError;
pub use num::Num;
pub use point::Point;
pub(crate) use point::Square;
pub use rate::Rate;
