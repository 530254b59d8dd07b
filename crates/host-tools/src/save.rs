//! Saves: a snapshot with sections of ours, for the names and the commands still to come, and
//! with the host's own.

use std::{
    io::{self, Write},
    num::NonZero,
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use thorp_core::{Command, HostSection, Issuer, LoadError, OutOfMemory, Snapshot, Table, Tick};

use crate::{Loader, Names, Run, cue::Cue, names::SavedNames};

const NAMES_TAG: [u8; 4] = *b"name";
const CUES_TAG: [u8; 4] = *b"cues";

/// Up to so many commands are repeated in each keyframe, which is then a whole save by itself.
const MOST_REPEATED_CUES: usize = 64;

/// The longest save, and so keyframe, that is written or read.
pub(crate) const MOST_BYTES: u64 = 4 << 30;

/// The title of a world that comes without names.
const UNTITLED: &str = "World";

/// Why bytes were not read as a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The core does not load it.
    #[error(transparent)]
    Snapshot(#[from] LoadError),
    /// There is no memory for its world.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// Its checksum is right, but its names do not fit its world.
    #[error("its names are not those of its world")]
    Names,
    /// Its checksum is right, but the commands still to come cannot be read.
    #[error("its list of commands still to come cannot be read")]
    Commands,
    /// This version of its game cannot read its state, or would lose some of it.
    #[error("its state is from another version of the game, and must be carried over")]
    GameState,
}

#[derive(Serialize, Deserialize)]
struct NamesSection {
    title: String,
    #[serde(flatten)]
    names: SavedNames,
}

/// A [`Cue`] without its line, which means nothing apart from its file.
#[derive(PartialEq, Serialize, Deserialize)]
struct SavedCue {
    tick: u64,
    verb: String,
    player: Option<u8>,
    command: [u8; Command::BYTES],
    late_names: Vec<String>,
    spawn_name: Option<String>,
    settings: Vec<[u8; Command::BYTES]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    every: Option<NonZero<u64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rank: Option<NonZero<u32>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<[u32; 2]>,
}

impl SavedCue {
    fn of(cue: &Cue) -> Self {
        Self {
            tick: cue.tick.0,
            verb: cue.verb.into(),
            player: if let Issuer::Player(player) = cue.issuer { Some(player) } else { None },
            command: cue.command.to_bytes(),
            late_names: cue.late_names.clone(),
            spawn_name: cue.spawn_name.clone(),
            settings: cue.settings.iter().map(|setting| setting.to_bytes()).collect(),
            every: cue.every,
            rank: NonZero::new(cue.rank),
            group: cue.group,
        }
    }

    fn into_cue(self) -> Option<Cue> {
        if self
            .group
            .is_some_and(|[first, count]| first.saturating_add(count) > Table::Agents.most())
        {
            return None;
        }
        Some(Cue {
            tick: Tick(self.tick),
            every: self.every,
            rank: self.rank.map_or(0, NonZero::get),
            group: self.group,
            line: None,
            verb: thorp_core::schema::Verb::named(&self.verb)?.name,
            issuer: self.player.map_or(Issuer::Admin, Issuer::Player),
            command: Command::from_bytes(&self.command).ok()?,
            late_names: self.late_names,
            spawn_name: self.spawn_name,
            settings: self
                .settings
                .iter()
                .map(Command::from_bytes)
                .collect::<Result<_, _>>()
                .ok()?,
        })
    }
}

/// The sections that are neither the core's nor ours.
pub(crate) fn host_sections<'a>(snapshot: &Snapshot<'a>) -> impl Iterator<Item = HostSection<'a>> {
    snapshot.host_sections().filter(|it| ![NAMES_TAG, CUES_TAG].contains(&it.tag()))
}

impl Run {
    /// Writes a save: the world, its names, the scenario's commands still to come, and the
    /// [host's own sections](Self::host_sections).
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        self.with_sections(None, |sections| {
            self.world().view().save(sections, |piece| out.write_all(piece))
        })
    }

    /// Whether the scenario's commands that are still to come are the same in both.
    #[doc(hidden)]
    pub fn has_same_commands_to_come(&self, other: &Self) -> bool {
        self.cues_to_come()
            .iter()
            .map(SavedCue::of)
            .eq(other.cues_to_come().iter().map(SavedCue::of))
    }

    /// All that a save has beside the world and the title, in one form only.
    #[cfg(feature = "net")]
    pub(crate) fn names_and_commands(&self) -> Vec<u8> {
        let cues: Vec<SavedCue> = self.cues_to_come().iter().map(SavedCue::of).collect();
        serde_json::to_vec(&(self.names().saved(), cues)).unwrap_or_default()
    }

    /// Goes on from a save, or from a bare snapshot, whose things are then numbered.
    pub fn from_save(bytes: &[u8]) -> Result<Self, SaveError> {
        Loader::new().load(bytes)
    }

    /// `first_cues` are the commands still to come in the first keyframe of its recording.
    pub(crate) fn from_keyframe(
        bytes: &[u8],
        first_cues: Option<&Arc<[Cue]>>,
        loader: Loader,
    ) -> Result<Self, SaveError> {
        let snapshot = Snapshot::open(bytes)?;
        let world = loader.world_of(&snapshot)?;
        let section = |tag| {
            snapshot
                .host_sections()
                .find(|section| section.tag() == tag)
                .map(|section| section.bytes())
        };

        let (title, names) = match section(NAMES_TAG) {
            Some(bytes) => {
                let NamesSection { title, names } =
                    serde_json::from_slice(bytes).map_err(|_| SaveError::Names)?;
                (title, Names::from_saved(names, &world.view()).ok_or(SaveError::Names)?)
            }
            None => (UNTITLED.into(), Names::numbered(&world.view())),
        };
        // A later keyframe may have only a count: how many of the first keyframe's are left.
        let left = section(CUES_TAG).and_then(|bytes| serde_json::from_slice::<usize>(bytes).ok());
        let cues: Vec<SavedCue> = section(CUES_TAG)
            .filter(|_| left.is_none())
            .map_or(Ok(Vec::new()), serde_json::from_slice)
            .map_err(|_| SaveError::Commands)?;
        let cues = cues
            .into_iter()
            .map(SavedCue::into_cue)
            .collect::<Option<_>>()
            .ok_or(SaveError::Commands)?;
        let mut run = Self::new(title, world, names, cues);
        if let Some((left, first_cues)) = left.zip(first_cues) {
            run.share_cues(first_cues, left).ok_or(SaveError::Commands)?;
        }
        run.add_sections(snapshot.tick(), host_sections(&snapshot));
        Ok(run)
    }

    /// Gives `write` the sections that make a snapshot a save, or a later keyframe of a recording
    /// that began with `first_cues`.
    pub(crate) fn with_sections<T>(
        &self,
        first_cues: Option<&Arc<[Cue]>>,
        write: impl FnOnce(&[HostSection<'_>]) -> io::Result<T>,
    ) -> io::Result<T> {
        let names = NamesSection { title: self.title().into(), names: self.names().saved() };
        let mut ours = vec![(NAMES_TAG, serde_json::to_vec(&names)?)];
        let cues = self.cues_to_come();
        if cues.len() > MOST_REPEATED_CUES
            && first_cues.is_some_and(|first| Arc::ptr_eq(first, self.all_cues()))
        {
            ours.push((CUES_TAG, serde_json::to_vec(&cues.len())?));
        } else if !cues.is_empty() {
            ours.push((
                CUES_TAG,
                serde_json::to_vec(&Vec::from_iter(cues.iter().map(SavedCue::of)))?,
            ));
        }

        let ours = ours.iter().map(|(tag, bytes)| HostSection::new(*tag, bytes));
        let sections: Option<Vec<_>> = ours.chain(self.host_sections().map(Some)).collect();
        let is_readable = |sections: &Vec<HostSection<'_>>| {
            let framed = sections.iter().map(|it| 8 + it.bytes().len() as u64);
            self.world().view().snapshot_len() + framed.sum::<u64>() < MOST_BYTES
        };
        write(&sections.filter(is_readable).ok_or(io::ErrorKind::FileTooLarge)?)
    }
}
