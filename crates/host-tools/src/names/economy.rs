//! The names of recipes and plans.

use thorp_core::economy::{PlanId, RecipeId};

use super::{Names, entry, position};

impl Names {
    /// The recipe with this name.
    pub fn recipe(&self, name: &str) -> Option<RecipeId> {
        RecipeId::from_index(position(&self.recipes, name)?)
    }

    /// The plan with this name.
    pub fn plan(&self, name: &str) -> Option<PlanId> {
        PlanId::from_index(position(&self.plans, name)?)
    }

    /// The name of a recipe.
    pub fn of_recipe(&self, recipe: RecipeId) -> &str {
        entry(&self.recipes, recipe.index())
    }

    /// The name of a plan.
    pub fn of_plan(&self, plan: PlanId) -> &str {
        entry(&self.plans, plan.index())
    }
}
