//! Checks and messages for the files that a command writes.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{
    Run,
    file::{Draft, resolve},
};

use crate::cli::console::Failure;

/// Refuses one file for two purposes, so that none is written over another. Devices may repeat.
pub(crate) fn check_distinct(uses: &[(&str, Option<&Path>)]) -> Result<(), Failure> {
    let mut seen = Vec::new();
    for (purpose, path) in uses.iter().filter_map(|&(purpose, path)| Some((purpose, path?))) {
        if path == Path::new("-") {
            return Err(Failure::new(format_args!(
                "{purpose}: `-` is not a file; for standard output give /dev/stdout"
            )));
        }
        let is_device = path.exists() && !path.is_file();
        let Some(file) = resolve(path).ok().filter(|_| !is_device) else { continue };
        if let Some((other, _)) = seen.iter().find(|(_, other)| *other == file) {
            return Err(Failure::of_file(
                path,
                format_args!("is given both as {other} and for {purpose}"),
            ));
        }
        seen.push((purpose, file));
    }
    Ok(())
}

/// Refuses to write over a file of the scenario's map.
pub(crate) fn check_apart_from_maps(
    maps: &[PathBuf],
    outputs: &[(&str, Option<&Path>)],
) -> Result<(), Failure> {
    maps.iter()
        .try_for_each(|map| check_distinct(&[&[("the map", Some(&**map))], outputs].concat()))
}

pub(crate) fn written<T>(path: &Path, outcome: io::Result<T>) -> Result<T, Failure> {
    outcome.map_err(|error| Failure::of_file(path, format_args!("cannot be written: {error}")))
}

pub(crate) fn commit_save(mut file: Draft, run: &Run) -> io::Result<()> {
    run.save(&mut file)?;
    file.commit()
}
