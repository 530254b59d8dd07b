//! `thorp carry`.

use super::{
    args::CarryArgs,
    console::{Failure, Outcome, print_result},
    output_file::{check_distinct, commit_save, written},
};
use crate::{
    Loader, NotCarried, Scenario,
    file::{self, Draft, Format},
};

pub(crate) fn carry(args: &CarryArgs, loader: Loader) -> Result<Outcome, Failure> {
    let CarryArgs { old, scenario, save } = args;
    check_distinct(&[
        ("the old save", Some(old)),
        ("the scenario", Some(scenario)),
        ("--save", Some(save)),
    ])?;
    let bytes = file::read(old).map_err(|error| Failure::of_file(old, error))?;
    if Format::of(&bytes) == Format::Recording {
        return Err(super::run::is_a_recording(old));
    }
    let carried =
        loader.carry_over(&bytes, &scenario.to_string_lossy(), &Scenario::text_of(scenario)?);
    let carried = carried.map_err(|error| match error {
        NotCarried::Scenario(error) => error.into(),
        error => Failure::of_file(old, error),
    })?;
    written(save, Draft::create(save).and_then(|file| commit_save(file, &carried.run)))?;
    print_result(|out| {
        carried.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        writeln!(out, "carried over at tick {}", carried.run.world().tick())
    })?;
    Ok(Outcome::Success)
}
