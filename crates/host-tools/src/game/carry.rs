//! Carrying a save over into a patched scenario.

use thorp_core::{CarryError, LoadError};

use super::{
    Loader, State,
    notes::{dropped_state, kept_rules, kept_settings, kept_state, untaken},
};
use crate::{
    MapFiles, Names, Run, SaveError, Scenario, ScenarioError, scenario::Options, text::excerpt,
};

/// A save that has been carried over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Carried {
    /// The save's world, with what the scenario adds.
    pub run: Run,
    /// A sentence for each thing of the save that is dropped, and each of the scenario that is not taken.
    pub notes: Vec<String>,
}

/// Why a save was not carried over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotCarried {
    /// The save does not open.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// The scenario does not.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// Something of the save has no place in the scenario's world. This names it.
    #[error("{0}")]
    Misfit(String),
}

impl Loader {
    /// Loads a save into a later version of its scenario, whose `text` is called `file` in errors.
    ///
    /// The scenario may raise the limits, and add items, buffs, kinds, jobs, recipes, plans and grounds anywhere
    /// in the file. The save's entries keep their ids and their values, but jobs and factions are as the scenario
    /// has them. The game's state keeps its fields, and gets new ones at its top from the `[game]` table.
    pub fn carry_over(&self, save: &[u8], file: &str, text: &str) -> Result<Carried, NotCarried> {
        let old = Loader::new().for_reading().load(save)?;
        if old.world().view().game_name().is_some_and(|name| Some(name) != self.game_name())
            || old.is_read_only() && self.game.is_none()
        {
            return Err(NotCarried::Misfit(self.why_read_only(&old).unwrap_or_default()));
        }
        let options = Options { order: Some(old.names()), ..Options::new(*self) };
        let mut patch = Scenario::read_text(file, text, &[], &MapFiles::default(), options)?;
        if let Some(lacking) = old.names().entries_lacking_in(patch.names()) {
            return Err(NotCarried::Misfit(format!(
                "the scenario lacks what the save has: {lacking}"
            )));
        }
        let (before, fresh) = (old.world().view(), patch.world().view());
        let kept_state = kept_state(&before, &fresh, text);
        if let Some((game, (saved, fresh))) =
            self.game.zip(State::of(&before).zip(State::of(&fresh)))
        {
            let misfit = |problem| {
                NotCarried::Misfit(format!("the game cannot take the save's state: {problem}"))
            };
            let start = (game.read_bytes)(&saved.with_new_fields_of(fresh)).map_err(misfit)?;
            patch.restart_game(start).map_err(|error| misfit(error.to_string()))?;
        }

        let world =
            old.world().carried_into(patch.world()).map_err(|error| misfit(error, old.names()))?;
        let names = old.names().with_entries_of(patch.names(), &world.view());
        let (patch, run) = (patch.start(), old.clone().with_world(world, names));
        let notes = [
            dropped_state(&before, &run.world().view()),
            kept_state,
            kept_rules(&run, &patch),
            kept_settings(&run, &patch),
            untaken(&run, &patch),
        ];
        Ok(Carried { notes: notes.concat(), run })
    }
}

fn misfit(error: CarryError, names: &Names) -> NotCarried {
    let name = match error {
        CarryError::Unsound(LoadError::Impossible(violation)) => {
            violation.thing.map(|it| names.of(it))
        }
        _ => None,
    };
    let name = name.map_or_else(String::new, |name| format!(" ({})", excerpt(&name)));
    NotCarried::Misfit(format!("the save does not fit the scenario's rules: {error}{name}"))
}
