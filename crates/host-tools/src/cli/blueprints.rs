//! `thorp import`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{
    import::{self, Blueprint},
    text,
};

use crate::cli::console::{Failure, Outcome, print_result, tell};

const EXTENSION: &str = "ngaoblueprint";

pub(crate) fn import(paths: &[PathBuf]) -> Result<Outcome, Failure> {
    let mut texts = Vec::new();
    for path in paths {
        for file in files_of(path)? {
            let text = text::read(&file, import::MOST_BYTES)
                .map_err(|error| Failure::of_file(&file, error))?;
            texts.push((file.to_string_lossy().into_owned(), text));
        }
    }
    let blueprints: Vec<_> = texts.iter().map(|(file, text)| Blueprint::new(file, text)).collect();
    let imported = import::import(&blueprints)
        .map_err(|error| Failure::new(text::printable(&error.to_string())))?;
    imported.notes.iter().for_each(|note| tell("note", text::printable(note)));
    print_result(|out| out.write_all(imported.scenario.as_bytes()))?;
    Ok(Outcome::Success)
}

/// The file itself, or the blueprints in a folder: Windows' shells do not expand a `*`.
fn files_of(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.exists() && path.to_string_lossy().contains('*') {
        return Err(Failure::of_file(
            path,
            "there is no such file; give the folder in place of a `*`",
        ));
    }
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = fs::read_dir(path)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .map_err(|error| Failure::of_file(path, text::ReadError::from(error)))?;
    files.retain(|file| is_blueprint(file));
    files.sort();
    if files.is_empty() {
        return Err(Failure::of_file(path, format_args!("the folder has no .{EXTENSION} file")));
    }
    Ok(files)
}

/// macOS and editors leave hidden files with the same ending, such as `._goat.ngaoblueprint`.
fn is_blueprint(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        && file.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        && !file.is_dir()
}
