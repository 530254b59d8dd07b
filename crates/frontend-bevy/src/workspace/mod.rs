//! What the viewer keeps from one start to the next: the layout, the recent files, and each file's branches.
//!
//! The branches are written soon after each change, so they are also the recovery copy of unsaved work.

mod record;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub(crate) use record::Restored;
use record::{Fingerprint, Record};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use thorp_tools::file::Draft;

use crate::{
    files::{self, Wanted},
    map::Overlays,
    panels::Layout,
    session::Session,
    task::Task,
};

const MOST_RECENT: usize = 10;
/// The branches of so many worlds are kept, and of any more that have unsaved work.
const MOST_RECORDS: usize = 30;
/// The seconds between two looks for a change.
const INTERVAL: f64 = 0.5;
const SETTINGS: &str = "settings.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) layout: Layout,
    pub(crate) overlays: Overlays,
    pub(crate) recent: Vec<PathBuf>,
    /// The latest first.
    records: Vec<Slot>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Slot {
    origin: Wanted,
    /// It names the file.
    number: u32,
    /// The viewer was not closed properly, and had work that no file has.
    needs_recovery: bool,
}

pub(crate) struct Workspace {
    folder: PathBuf,
    pub(crate) settings: Settings,
    written: (Settings, Fingerprint),
    next_look: f64,
    writing: Option<Task<io::Result<()>>>,
    has_failed: bool,
}

/// What cannot be read is as if it were not there.
fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut draft = Draft::create(path)?;
    draft.write_all(&serde_json::to_vec(value)?)?;
    draft.commit()
}

/// Every new scenario has the same place.
fn slot_for(origin: &Wanted) -> Wanted {
    if let Wanted::New(_) = origin { Wanted::New(None) } else { origin.clone() }
}

impl Workspace {
    pub(crate) fn in_folder(folder: PathBuf) -> Self {
        let settings: Settings = read(&folder.join(SETTINGS)).unwrap_or_default();
        Self {
            folder,
            written: (settings.clone(), Fingerprint::default()),
            settings,
            next_look: 0.0,
            writing: None,
            has_failed: false,
        }
    }

    /// What was last open, if the viewer did not get to ask about its unsaved work.
    pub(crate) fn to_recover(&self) -> Option<&Wanted> {
        self.settings.records.first().filter(|slot| slot.needs_recovery).map(|slot| &slot.origin)
    }

    /// Adds the branches that `origin` had last time to a session that has just been opened.
    pub(crate) fn restore(&mut self, origin: &Wanted, session: &mut Session) -> Option<Restored> {
        self.writing.take().map(Task::wait);
        let slot = self.settings.records.iter().find(|slot| slot.origin == slot_for(origin))?;
        // An earlier new scenario has nothing to do with this one.
        let record = read::<Record>(&self.path_of(slot.number))
            .filter(|_| slot.needs_recovery || !matches!(origin, Wanted::New(_)))?;
        Some(record.restore(session, slot.needs_recovery))
    }

    /// Writes what has changed, now and then. It gives back a problem, once.
    pub(crate) fn keep_up(
        &mut self,
        now: f64,
        origin: Option<&Wanted>,
        session: &Session,
    ) -> Option<String> {
        let outcome = Task::take_finished(&mut self.writing);
        if now >= self.next_look && self.writing.is_none() {
            self.next_look = now + INTERVAL;
            self.start_writing(origin, session, true);
        }
        let error = outcome?.err().filter(|_| !std::mem::replace(&mut self.has_failed, true))?;
        Some(format!(
            "There is no recovery copy, since {} cannot be written: {error}",
            files::shown(&self.folder)
        ))
    }

    /// The user is done with this world, and has been asked about any unsaved work.
    pub(crate) fn close(&mut self, origin: Option<&Wanted>, session: &Session) {
        self.writing.take().map(Task::wait);
        self.start_writing(origin, session, false);
        self.writing.take().map(Task::wait);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.writing.is_some()
    }

    fn path_of(&self, number: u32) -> PathBuf {
        self.folder.join(format!("branches-{number}.json"))
    }

    fn start_writing(&mut self, origin: Option<&Wanted>, session: &Session, is_open: bool) {
        let needs_recovery = is_open && session.branches().iter().any(|branch| branch.is_unsaved());
        let (number, dropped) =
            origin.map(|origin| self.bring_to_front(origin, needs_recovery)).unzip();
        let fingerprint = Fingerprint::of(number, session);
        if (&self.settings, &fingerprint) == (&self.written.0, &self.written.1) {
            return;
        }
        let record = number
            .filter(|_| fingerprint != self.written.1)
            .map(|number| (self.path_of(number), Record::of(session)));
        let (settings, path, dropped) = (
            self.settings.clone(),
            self.folder.join(SETTINGS),
            dropped.flatten().map(|it| self.path_of(it)),
        );
        self.written = (settings.clone(), fingerprint);
        self.writing = Some(Task::start(move |_| {
            dropped.map(fs::remove_file);
            Some(
                record
                    .map_or(Ok(()), |(path, record)| write(&path, &record))
                    .and_then(|()| write(&path, &settings)),
            )
        }));
    }

    /// It gives back the number of its record, and that of one that has made room.
    fn bring_to_front(&mut self, origin: &Wanted, needs_recovery: bool) -> (u32, Option<u32>) {
        let (Settings { recent, records, .. }, origin) = (&mut self.settings, slot_for(origin));
        if let Wanted::File(path) = &origin {
            recent.retain(|own| own != path);
            recent.insert(0, path.clone());
            recent.truncate(MOST_RECENT);
        }
        let known = records
            .iter()
            .position(|slot| slot.origin == origin)
            .map(|place| records.remove(place).number);
        let number = known.unwrap_or_else(|| {
            records.iter().map(|slot| slot.number).max().map_or(1, |last| last.wrapping_add(1))
        });
        records.insert(0, Slot { origin, number, needs_recovery });
        let spare = records
            .iter()
            .rposition(|slot| !slot.needs_recovery)
            .filter(|&place| place >= MOST_RECORDS);
        (number, spare.map(|place| records.remove(place).number))
    }
}
