//! Turns the Odin engine's `.ngaoblueprint` files into a scenario. `docs/import.md` has the mapping.

mod components;
mod decimal;
mod fields;
mod model;
mod plan;
mod report;
mod scenario;
mod shapes;
mod write;
mod yaml;

pub use report::ImportError;
use report::{Notes, Place};

/// The size limit of one blueprint file.
pub const MOST_BYTES: u64 = 1 << 20;

/// One `.ngaoblueprint` file.
#[derive(Clone, Copy, Debug)]
pub struct Blueprint<'a> {
    file_name: &'a str,
    text: &'a str,
}

impl<'a> Blueprint<'a> {
    /// A file's decoded text. Its name appears in messages, and names an entity that has no id.
    pub fn new(file_name: &'a str, text: &'a str) -> Self {
        Self { file_name, text }
    }
}

/// What [`import`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// The scenario, as TOML.
    pub scenario: String,
    /// What was skipped or assumed: one line each, starting with the file and line it is about.
    pub notes: Vec<String>,
}

/// Makes one scenario from all the files. Their order does not matter.
///
/// # Errors
///
/// The first thing that is wrong in a file, or between files.
pub fn import(blueprints: &[Blueprint<'_>]) -> Result<Imported, ImportError> {
    let mut blueprints = blueprints.to_vec();
    blueprints.sort_by_key(|blueprint| (blueprint.file_name, blueprint.text));

    let mut notes = Notes::default();
    let mut library = model::Library::default();
    for Blueprint { file_name, text } in &blueprints {
        yaml::read(file_name, text)
            .and_then(|documents| shapes::read(file_name, documents, &mut library, &mut notes))
            .map_err(|error| yaml::false_indentation(file_name, text).unwrap_or(error))?;
    }
    let plan = plan::make(&library, &mut notes)?;
    if let (Some(first), true) = (blueprints.first(), plan.groups.is_empty()) {
        let place = library.scenario.as_ref().map_or(Place::top(first.file_name), |s| s.place);
        notes.add(place, "there is nothing to place, so the world is empty");
    }
    Ok(Imported { scenario: write::scenario(&plan), notes: notes.into_lines() })
}
