//! Changes to a scenario, as the edit mode makes them. They are made to its text, so a file keeps its comments
//! and its order, and the loader alone says whether the outcome is valid.

mod definitions;
mod differences;
mod document;
mod forms;
mod lists;
mod painting;
mod stamp;

pub(crate) use definitions::Sort;
pub(crate) use differences::differences;
pub(crate) use document::{entries, listed, loosely, names_in, set, spelling};
pub(crate) use forms::{Field, Input, WORLD};
pub(crate) use lists::{List, append, covered_by};
pub(crate) use painting::{Stroke, grid_of};
pub(crate) use stamp::Stamp;
use thorp_tools::Run;
use toml_edit::{DocumentMut, TableLike};

use crate::{selection::Selection, words};

/// What File > New starts from.
pub(crate) const EMPTY: &str = include_str!("empty.toml");

/// Whose keys a form shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    World,
    Definition(Sort, String),
    Selected,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Stamp(Stamp, [f32; 2]),
    Paint {
        ground: String,
        stroke: Stroke,
    },
    /// These three are for what is selected.
    Move([f32; 2]),
    Duplicate,
    Delete,
    /// A dotted key gets a value in TOML, or is taken away.
    Set(Owner, Vec<String>, Option<String>),
    Define(Sort, String),
    Rename(Sort, String, String),
    Undefine(Sort, String),
}

impl Change {
    /// For the buttons that undo and redo it.
    pub(crate) fn in_words(&self) -> String {
        let text = match self {
            Self::Stamp(stamp, _) => format!("place {}", stamp.name()),
            Self::Paint { ground, .. } => format!("paint {ground}"),
            Self::Move(_) => "move".into(),
            Self::Duplicate => "duplicate".into(),
            Self::Delete => "delete".into(),
            Self::Set(_, path, _) => format!("change {}", path.join(" ")),
            Self::Define(_, name) => format!("make {name}"),
            Self::Rename(_, name, _) => format!("rename {name}"),
            Self::Undefine(_, name) => format!("delete {name}"),
        };
        words::short(&text)
    }

    /// `run` is the start of `document` as it was. It gives back what is selected from here on.
    pub(crate) fn apply(
        &self,
        document: &mut DocumentMut,
        run: &Run,
        selection: &Selection,
    ) -> Result<Selection, String> {
        let mut next = selection.clone();
        match self {
            Self::Stamp(stamp, at) => next = stamp.place(document, run, *at),
            Self::Paint { ground, stroke } => painting::paint(document, run, ground, stroke),
            Self::Move(by) => lists::shift(document, run, selection, *by)?,
            Self::Duplicate => next = lists::duplicate(document, run, selection),
            Self::Delete => lists::delete(document, run, &std::mem::take(&mut next))?,
            Self::Set(Owner::World, path, value) => {
                set_key(document.as_table_mut(), path, value.as_deref(), WORLD);
                painting::fit_map_to_size(document, run);
            }
            Self::Set(Owner::Definition(sort, name), path, value) => {
                let entry = sort.entry_mut(document, name);
                entry
                    .into_iter()
                    .for_each(|entry| set_key(entry, path, value.as_deref(), sort.fields()));
                definitions::give_node_an_item(document, *sort, name);
            }
            Self::Set(Owner::Selected, path, value) => {
                let before = covered_by(selection, document);
                lists::set_keys(document, run, selection, path, value.as_deref())?;
                // Another count gives what comes after other ids.
                if *path == ["count"] {
                    next = lists::regrouped(before.first(), document);
                }
            }
            Self::Define(sort, name) => definitions::define(document, *sort, name)?,
            Self::Rename(sort, old, new) => definitions::rename(document, *sort, old, new)?,
            Self::Undefine(sort, name) => definitions::undefine(document, *sort, name)?,
        }
        definitions::make_room_for_recipes(document);
        lists::raise_limits(document);
        Ok(next)
    }
}

/// Of the `fields` that exclude each other, the others go.
fn set_key(table: &mut dyn TableLike, path: &[String], value: Option<&str>, fields: &[Field]) {
    let Some(value) = value else { return document::remove(table, path) };
    let exclusive = || fields.iter().filter(|field| field.is_exclusive).map(|field| field.key);
    if exclusive().any(|key| key == path[0]) {
        exclusive().filter(|&key| key != path[0]).for_each(|key| _ = table.remove(key));
    }
    set(table, path, loosely(value));
}
