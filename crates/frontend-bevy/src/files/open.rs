//! From a scenario, a save or a recording to a session.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
};

use thorp_core::RULES_VERSION;
use thorp_tools::{
    Loader, Replay, ReplayError, Run, Scenario,
    file::{self, Format},
};

use super::{Files, shown};
use crate::session::{Recorded, Session, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    File(PathBuf),
    BuiltIn(&'static str),
}

impl Wanted {
    /// As `thorp` takes it: a file, or where there is none a built-in scenario.
    pub(crate) fn named(path: &Path) -> Self {
        let built_in = Scenario::built_in_names().find(|&name| path == Path::new(name));
        built_in.filter(|_| !path.is_file()).map_or(Self::File(path.into()), Self::BuiltIn)
    }
}

pub(crate) struct Opened {
    pub(crate) session: Session,
    pub(crate) files: Files,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn open(wanted: &Wanted, loader: Loader) -> Result<Opened, String> {
    let path = match wanted {
        Wanted::File(path) => path,
        Wanted::BuiltIn(name) => {
            let text = Scenario::built_in_text(name).unwrap_or_default().into();
            return scenario(
                Source::new(Path::new(name), text, loader),
                Files::new(Path::new(name), None),
            );
        }
    };
    let of_file = |problem: &dyn Display| format!("{}: {problem}", shown(path));
    let format = Format::of_file(path);
    if format == Format::Other {
        let text: Arc<str> = Scenario::text_of(path).map_err(|error| error.to_string())?.into();
        return scenario(Source::new(path, text.clone(), loader), Files::new(path, Some(text)));
    }

    let files = Files::new(path, None);
    let can_step = |run: &Run| {
        loader
            .why_read_only(run)
            .map_or(Ok(()), |why| Err(of_file(&format_args!("cannot be played: {why}"))))
    };
    let replay = match loader.for_reading().open_file(path).map_err(|it| of_file(&it))? {
        file::Opened::Recording(replay) => replay,
        file::Opened::Save(run) => {
            can_step(&run)?;
            return Ok(Opened {
                session: Session::new(*run, None, None),
                files,
                warnings: Vec::new(),
            });
        }
    };
    let (run, recording) = (replay.start().map_err(|it| of_file(&it))?, replay.recording());
    can_step(&run)?;
    let cut_short = format!("it is cut short, and is read up to tick {}", recording.last_tick());
    let warnings = (!recording.is_finished()).then(|| of_file(&cut_short)).into_iter().collect();
    let recorded = recorded(&replay).map_err(|it| of_file(&it))?;
    Ok(Opened { session: Session::new(run, None, Some(recorded)), files, warnings })
}

fn scenario(source: Source, mut files: Files) -> Result<Opened, String> {
    let scenario = files.parse_and_watch(&source)?;
    let warnings = scenario.warnings().iter().map(ToString::to_string).collect();
    Ok(Opened { session: Session::new(scenario.start(), Some(source), None), files, warnings })
}

fn recorded(replay: &Replay<'_>) -> Result<Recorded, ReplayError> {
    let rules = replay.recording().rules_version();
    let explanation = if rules == RULES_VERSION {
        "The machine that made it computed something else; `thorp verify` names the field.".into()
    } else {
        format!("It was made under version {rules} of the rules, and these are {RULES_VERSION}.")
    };
    Ok(Recorded {
        hashes: replay.hashes().collect::<Result<_, _>>()?,
        explanation,
        first_mismatch: None,
    })
}
