//! The keys that `SetRule` reaches.

use core::fmt;

use super::{PlanId, RecipeId};
use crate::{
    Domain, Num, Ticks,
    rules::Least,
    wire::{blank, plain_data, wire_enum},
};

plain_data! {
    /// A rule of the economy that can be changed. It prints as a dotted key, with an index for the name.
    #[non_exhaustive]
    pub enum Key {
        /// The work of a batch. One that is under way keeps the ticks that it has had.
        RecipeTime(RecipeId),
        /// The work of a building site, likewise.
        PlanTime(PlanId),
        /// How far by air a crafter, a builder or a porter looks for stores. By default there is no limit.
        WorkRadius,
    }
}

blank!(Key = Key::RecipeTime(RecipeId::BLANK));
wire_enum!(Key {
    0 => RecipeTime(recipe: RecipeId),
    1 => PlanTime(plan: PlanId),
    2 => WorkRadius,
});

impl Key {
    /// Those that every world with an economy has.
    pub(crate) const ALL: &[Self] = &[Self::WorkRadius];
    /// The values that the time of a recipe or a plan can have.
    #[doc(hidden)]
    pub const TIME: Domain = Domain::of::<Ticks>(Least::AboveZero);

    /// The values that it accepts.
    pub const fn domain(self) -> Domain {
        match self {
            Self::WorkRadius => Domain::of::<Option<Num>>(Least::AboveZero),
            _ => Self::TIME,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RecipeTime(recipe) => write!(f, "recipes.{}.time", recipe.index()),
            Self::PlanTime(plan) => write!(f, "plans.{}.time", plan.index()),
            Self::WorkRadius => f.write_str("economy.work_radius"),
        }
    }
}
