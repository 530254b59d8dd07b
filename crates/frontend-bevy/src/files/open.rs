//! From a scenario, a save or a recording to a session.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use thorp_core::RULES_VERSION;
use thorp_tools::{
    Loader, Replay, ReplayError, Run, Scenario,
    file::{self, Format},
};

use super::{Files, shown};
use crate::{
    design,
    session::{AS_OPENED, Branch, Recorded, Session, Source},
};

/// The name of a scenario that has no file yet.
const UNTITLED: &str = "untitled";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Wanted {
    File(PathBuf),
    BuiltIn(String),
    /// An empty scenario, or a copy of a built-in one, for editing.
    New(Option<String>),
}

impl Wanted {
    /// As `thorp` takes it: a file, or where there is none a built-in scenario.
    pub(crate) fn named(path: &Path) -> Self {
        let built_in = Scenario::built_in_names().find(|&name| path == Path::new(name));
        built_in
            .filter(|_| !path.is_file())
            .map_or(Self::File(path.into()), |name| Self::BuiltIn(name.into()))
    }

    /// The same from any folder.
    pub(super) fn absolute(self) -> Self {
        match self {
            Self::File(path) => Self::File(file::resolve(&path).unwrap_or(path)),
            other => other,
        }
    }
}

pub(crate) struct Opened {
    pub(crate) session: Session,
    pub(crate) files: Files,
    pub(crate) warning: Option<String>,
}

pub(crate) fn open(wanted: &Wanted, loader: Loader) -> Result<Opened, String> {
    let built_in = |name: &str| Scenario::built_in_text(name).unwrap_or_default();
    let without_file = |name: &str, text: &str| {
        scenario(
            Source::new(Path::new(name), text.into(), loader),
            Files::new(Path::new(name), None),
        )
    };
    let mut opened = match wanted {
        Wanted::File(path) => open_file(path, loader),
        Wanted::BuiltIn(name) => without_file(name, built_in(name)),
        Wanted::New(name) => {
            without_file(UNTITLED, name.as_deref().map_or(design::EMPTY, built_in))
        }
    }?;
    if let Wanted::New(_) = wanted {
        opened.session.start_editing()?;
    }
    opened.files.origin = Some(wanted.clone().absolute());
    Ok(opened)
}

fn open_file(path: &Path, loader: Loader) -> Result<Opened, String> {
    let of_file = |problem: &dyn Display| format!("{}: {problem}", shown(path));
    if Format::of_file(path) == Format::Other {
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
            return Ok(Opened { session: Session::of_run(*run), files, warning: None });
        }
        _ => return Err(of_file(&file::Unread::OtherFormat)),
    };
    let (run, recording) = (replay.start().map_err(|it| of_file(&it))?, replay.recording());
    can_step(&run)?;
    let cut_short = format!("it is cut short, and is read up to tick {}", recording.last_tick());
    let warning = (!recording.is_finished()).then(|| of_file(&cut_short));
    let recorded = recorded(&replay).map_err(|it| of_file(&it))?;
    let mut session = Session::of_run(run);
    session.branch_mut().recorded = Some(recorded);
    Ok(Opened { session, files, warning })
}

fn scenario(source: Source, mut files: Files) -> Result<Opened, String> {
    let scenario = files.parse_and_watch(&source)?;
    let session = Session::new(Branch::of_scenario(AS_OPENED, scenario, source, Vec::new()));
    Ok(Opened { session, files, warning: None })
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
