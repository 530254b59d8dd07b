//! Carrying a save over into a patched scenario, and naming all that does not come along.

use std::collections::HashSet;

use thorp_core::{CarryError, LoadError, Subject, View, extension::Extension};

use super::{Loader, State};
use crate::{
    MapFiles, Names, Run, SaveError, Scenario, ScenarioError,
    cue::Cue,
    replay::describe,
    scenario::Options,
    text::{counted, excerpt},
};

/// The fields of a whole world that are rules, by how their names begin. The others are how things stand.
const RULES: [&str; 9] = [
    "tick_rate",
    "size",
    "rules.",
    "terrain.map[0].tile_side",
    "terrain.map[0].speeds",
    "terrain.rules",
    "economy.work_radius",
    "economy.recipes",
    "economy.plan",
];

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
    /// Loads a save into a later version of its scenario, which is given as for [`Self::parse`].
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
            kept_rules(&run, &patch),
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

fn dropped_state(before: &View<'_>, after: &View<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((before, after)) = State::of(before).zip(State::of(after)) {
        before.compare(after, "game", &mut |field, values| match values {
            [Some(old), Some(new)] => {
                notes.push(format!("{field} was {old}, and the game has made it {new}"))
            }
            [Some(old), None] => notes.push(format!(
                "{field} was {old}, and is dropped, since the game has no such field"
            )),
            _ => {}
        });
    }
    notes
}

/// A command may have set any of these, so a difference need not be the patch's.
fn kept_rules(run: &Run, patch: &Run) -> Vec<String> {
    let (mut notes, mut tiles) = (Vec::new(), 0);
    run.world().view().diff(&patch.world().view(), |difference| {
        let field = difference.field().to_string();
        let is_rule = match difference.subject() {
            Subject::Item(_) => {
                !field.starts_with("ledger") && !["economy.made", "economy.used"].contains(&&*field)
            }
            Subject::Buff(_) | Subject::Kind(_) | Subject::Zone(_) => true,
            Subject::World => RULES.iter().any(|rule| field.starts_with(rule)) || field == "zones",
            _ => false,
        };
        tiles += u64::from(matches!(difference.subject(), Subject::Tile(_)));
        if is_rule {
            let described = describe(difference, [run, patch]);
            let (field, [own, other]) = (described.field, described.values);
            notes.push(format!("{field} stays {own}, as in the save; the scenario has {other}"));
        }
    });
    if tiles > 0 {
        notes.push(format!(
            "the map stays as in the save; the scenario's differs in {}",
            counted(tiles, "tile")
        ));
    }
    for extension in [Extension::Terrain, Extension::Prudence] {
        match [run, patch].map(|it| it.world().view().capacity_needed().has(extension)) {
            [true, false] => {
                notes.push(format!("the world keeps its {extension}, which the scenario lacks"))
            }
            [false, true] => {
                notes.push(format!("the world stays without the scenario's {extension}"))
            }
            _ => {}
        }
    }
    notes
}

/// The things and the commands are the save's.
fn untaken(run: &Run, patch: &Run) -> Vec<String> {
    let things = patch.names().placed_beyond(run.names());
    let mut notes =
        Vec::from_iter(things.map(|name| {
            format!("the save's things stay as they are, without the scenario's {name}")
        }));
    let key = |cue: &Cue| (cue.tick, cue.every, cue.issuer, cue.command.to_bytes());
    let known: HashSet<_> = run.cues_to_come().iter().map(key).collect();
    let is_new =
        |cue: &&Cue| cue.next_from(run.world().tick()).is_some() && !known.contains(&key(cue));
    let commands = patch.cues_to_come().iter().filter(is_new);
    notes.extend(commands.map(|cue| {
        format!(
            "the save's commands stay as they are, without the scenario's `{}` at tick {}",
            cue.verb, cue.tick
        )
    }));
    notes
}
