//! The scenario file: from TOML to a world, its names and its commands.

mod advice;
mod commands;
mod document;
mod economy;
mod error;
mod factions;
mod field;
mod game_table;
mod grounds;
mod jobs;
mod looks;
mod naming;
mod open_tiles;
mod outline;
mod overrides;
mod placement;
mod plan;
mod set_rule;
mod stores;
mod syntax;
mod tables;
mod terrain;
mod things;
mod values;

use std::{
    borrow::Cow,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use document::Document;
pub(crate) use document::TOO_MANY_VALUES;
use economy::EconomyTables;
use error::Source;
pub use error::{ScenarioError, Warning};
use field::Field;
pub(crate) use game_table::GameTable;
use outline::Outline;
pub(crate) use outline::is_too_long_to_parse;
pub use overrides::Override;
use plan::{Frame, Plan};
pub(crate) use syntax::cause as syntax_cause;
use terrain::TerrainPlan;
use thorp_core::{BuildError, Capacity, Game, HeapWorld, Policy, Storage, World};
use toml::de::DeValue;
use values::Vocabulary;

use crate::{
    Instruction, Loader, Names, NotGiven, Run,
    cue::Cue,
    game::Start,
    map::{MapFiles, Reading},
    text::{self, ReadError},
};

/// The version of the format that this release reads and writes.
const FORMAT: u32 = 1;

const TOP_KEYS: &[&str] = &[
    "format",
    "name",
    "seed",
    "ticks_per_second",
    "size",
    "start_tick",
    "limits",
    "rules",
    "terrain",
    "grounds",
    "items",
    "buffs",
    "economy",
    "recipes",
    "plans",
    "targets",
    "factions",
    "game",
    "jobs",
    "kinds",
    "agents",
    "nodes",
    "stores",
    "zones",
    "commands",
];

const BUILT_IN: [(&str, &str); 9] = [
    ("village", include_str!("../../../../data/village.toml")),
    ("crowd", include_str!("../../../../data/crowd.toml")),
    ("energy", include_str!("../../../../data/energy.toml")),
    ("vitals", include_str!("../../../../data/vitals.toml")),
    ("jobs", include_str!("../../../../data/jobs.toml")),
    ("terrain", include_str!("../../../../data/terrain.toml")),
    ("economy", include_str!("../../../../data/economy.toml")),
    ("valley", include_str!("../../../../data/valley.toml")),
    ("realm", include_str!("../../../../data/realm.toml")),
];

/// What a scenario is read for.
#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub(crate) loader: Loader,
    /// The names of a save, whose entries are to keep their ids.
    pub(crate) order: Option<&'a Names>,
}

impl Options<'_> {
    pub(crate) fn new(loader: Loader) -> Self {
        Self { loader, order: None }
    }
}

/// A scenario that has been read and found valid, with its world built.
#[derive(Clone, Debug)]
pub struct Scenario {
    title: String,
    plan: Plan,
    names: Names,
    cues: Vec<Cue>,
    warnings: Vec<Warning>,
    world: HeapWorld,
    files: Vec<PathBuf>,
}

impl Scenario {
    /// The longest file that is read: 32 MiB.
    pub const MOST_BYTES: u64 = 32 << 20;

    /// The names of the scenarios that come with Thorp.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> + Clone {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// The text of a scenario that comes with Thorp.
    pub fn built_in_text(name: &str) -> Option<&'static str> {
        BUILT_IN.into_iter().find(|&(own, _)| own == name).map(|(_, text)| text)
    }

    /// Reads a file. Where there is no such file, `path` may be the name of a built-in scenario.
    pub fn open(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, ScenarioError> {
        Loader::new().open_scenario(path, overrides)
    }

    /// The text that [`Self::open`] reads.
    #[doc(hidden)]
    pub fn text_of(path: impl AsRef<Path>) -> Result<Cow<'static, str>, ScenarioError> {
        let path = path.as_ref();
        let file = path.to_string_lossy();
        if let Some(text) = Self::built_in_text(&file).filter(|_| !path.is_file()) {
            return Ok(text.into());
        }
        match text::read(path, Self::MOST_BYTES) {
            Ok(text) => Ok(text.into()),
            Err(ReadError::Io(error))
                if error.kind() == ErrorKind::NotFound && !file.contains(['.', '/', '\\']) =>
            {
                let advice = text::suggestion(&file, Self::built_in_names());
                Err(ScenarioError::in_file(
                    &file,
                    format_args!("there is no such file or built-in scenario; {advice}"),
                ))
            }
            Err(error) => Err(ScenarioError::in_file(&file, error)),
        }
    }

    /// Reads a scenario's text. `file` names it in messages, and the file of its map is looked for
    /// beside that.
    pub fn parse(file: &str, text: &str) -> Result<Self, ScenarioError> {
        Self::parse_with(file, text, &[])
    }

    /// [`Self::parse`], with some keys given other values first.
    pub fn parse_with(
        file: &str,
        text: &str,
        overrides: &[Override],
    ) -> Result<Self, ScenarioError> {
        Loader::new().parse(file, text, overrides)
    }

    /// Takes the maps that `maps` has read before.
    pub(crate) fn read_text(
        file: &str,
        text: &str,
        overrides: &[Override],
        maps: &MapFiles,
        options: Options<'_>,
    ) -> Result<Self, ScenarioError> {
        let files = Reading::new(maps);
        let read = |document: &mut Document<'_>, _| {
            options.order.into_iter().for_each(|names| document.order_tables_as(names));
            Self::read(document, &files, options.loader)
        };
        match with_document(file, text, overrides, read) {
            Ok(scenario) => Ok(Self { files: files.into_paths(), ..scenario }),
            Err(error) => Err(error.with_files(files.into_paths())),
        }
    }

    /// The parts of each override's key, spelt so that keys with the same meaning are equal.
    #[doc(hidden)]
    pub fn paths_of(text: &str, overrides: &[Override]) -> Result<Vec<Vec<String>>, ScenarioError> {
        with_document("", text, overrides, |_, paths| Ok(paths))
    }

    fn read(
        document: &Document<'_>,
        files: &Reading<'_>,
        loader: Loader,
    ) -> Result<Self, ScenarioError> {
        let (source, root) = (document.source, &document.root()?);
        if let Some(format) = root.get("format")
            && format.whole(1..=u32::MAX)? > FORMAT
        {
            return Err(format.error(format_args!(
                "{} is newer than this release, which reads format {FORMAT}",
                format.shown()
            )));
        }
        root.allow(&[TOP_KEYS])?;
        let title = root.read("name", Field::name)?.unwrap_or(source.file).to_owned();

        let (mut frame, mut names) = (Frame::read(root)?, tables::read_names(root)?);
        let players = factions::read(root, &mut names)?;
        let terrain = TerrainPlan::read(root, &mut frame, &mut names, files)?;
        let grid = terrain.as_ref().map(|terrain| terrain.grid);
        let words = Vocabulary { time: frame.time, size: frame.size, grid, names: &names };
        let tables = words.tables(root)?;
        let things = words.things(document, &tables, terrain.as_ref())?;
        let limits = plan::read_limits(root, &tables, &things)?;
        names.name_things(document, &things)?;
        let words = Vocabulary { time: frame.time, size: frame.size, grid, names: &names };
        let mut cues = words.cues(document, &tables, frame.start)?;
        let table = GameTable::new(root, words);
        let start = loader.game.map(|game| (game.read_table)(table)).transpose()?;
        let game_place = root.get("game").map(|game| game.place).unwrap_or_default();
        if root.get("game").is_some() && start.is_none() {
            source.warn(
                &game_place,
                "this table is for a game's own program, and the world runs without that game here",
            );
        }
        names.name_spawns(&mut cues);

        let has_economy = plan::needs_economy(&tables, &things, &cues);
        let has_store_words = plan::needs_store_words(&things, &cues);
        let game_bytes = loader
            .game
            .map(|game| game.state_bytes)
            .or((has_store_words || !players.is_empty()).then_some(0));
        let plan =
            Plan { frame, limits, tables, terrain, things, players, has_economy, game_bytes };
        let mut world =
            loader.game.map_or(HeapWorld::with_capacity as fn(_) -> _, |game| game.world)(
                plan.capacity(),
            )
            .map_err(|error| ScenarioError::in_file(source.file, error))?;
        let mut build = plan.build(&mut world).map_err(|(place, error)| match place {
            Some(place) => source.error(place, error),
            None => ScenarioError::in_file(source.file, error),
        })?;
        start
            .map_or(Ok(()), |start| start(&mut build))
            .map_err(|error| source.error(&game_place, error))?;
        advice::advise(source, &plan, &names, &cues, &world);
        let warnings = source.take_warnings();
        Ok(Self { title, plan, names, cues, warnings, world, files: Vec::new() })
    }

    /// Its `name`, or else that of its file.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// What is legal in it, but surely a mistake.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The other files that it was read from: that of its map, and a Tiled map's tilesets and
    /// templates.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The names of what it places.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Its world, at the first tick.
    pub fn world(&self) -> &HeapWorld {
        &self.world
    }

    /// The least capacity of a storage for it.
    pub fn capacity(&self) -> Capacity {
        self.plan.capacity()
    }

    /// Builds its world in another storage, or under another policy. Ids are the same, so
    /// [`Self::names`] holds there too. Its `[[commands]]` are not part of the world.
    pub fn build<S: Storage, P: Policy>(&self, world: &mut World<S, P>) -> Result<(), BuildError> {
        self.plan.build(world).map(drop).map_err(|(_, error)| error)
    }

    /// [`Self::build`], with the game that a [`Loader`] has read it for.
    pub fn build_game<G: Game, S: Storage, P: Policy>(
        &self,
        world: &mut World<S, P>,
    ) -> Result<(), BuildError> {
        let game = self.world.view().game::<G>().ok_or(BuildError::OtherGame)?;
        self.plan.build(world).map_err(|(_, error)| error)?.game(game)
    }

    /// Builds its world again, with another state of its game.
    pub(crate) fn restart_game(&mut self, start: Start) -> Result<(), BuildError> {
        start(&mut self.plan.build(&mut self.world).map_err(|(_, error)| error)?)
    }

    /// Starts running it.
    pub fn start(self) -> Run {
        Run::new(self.title, self.world, self.names, self.cues)
    }
}

/// Shows `read` the document with its overrides, and the path of each.
fn with_document<T>(
    file: &str,
    text: &str,
    overrides: &[Override],
    read: impl FnOnce(&mut Document<'_>, Vec<Vec<String>>) -> Result<T, ScenarioError>,
) -> Result<T, ScenarioError> {
    if text.len() as u64 > Scenario::MOST_BYTES {
        return Err(ScenarioError::in_file(file, ReadError::TooLarge(Scenario::MOST_BYTES)));
    }
    let text = text::with_plain_line_ends(text);
    let source = Source::new(file, &text, overrides);
    let outline = Outline::of_document(&text);
    let values: Vec<_> = overrides.iter().map(Override::outline).collect();
    let mut document = Document::parse(&source, &outline)?;
    let paths = overrides.iter().zip(&values).enumerate();
    let paths = paths.map(|(index, (set, value))| set.apply(index, value, &mut document));
    let paths = paths.collect::<Result<_, _>>()?;
    read(&mut document, paths)
}

/// The commands that an instruction means in a run as it stands.
pub(crate) fn read_instruction(instruction: &Instruction, run: &Run) -> Result<Vec<Cue>, NotGiven> {
    let (text, world) = (instruction.to_string(), run.world().view());
    let entry = DeValue::parse(&text)
        .map_err(|error| NotGiven::Unreadable(text::printable(error.message()).into()))?;
    let source = Source::new("", &text, &[]);
    let grid = world.terrain().map(|terrain| terrain.grid());
    let words =
        Vocabulary { time: world.tick_rate(), size: world.size(), grid, names: run.names() };
    let cues = Field::root(&source, entry.get_ref())
        .table()
        .and_then(|entry| {
            words.cues_of(&entry, None, &EconomyTables::of_world(&world), world.tick())
        })
        .map_err(|error| match error.key() {
            "" => NotGiven::Unreadable(error.problem().into()),
            key => NotGiven::Unreadable(format!("{key}: {}", error.problem())),
        })?;
    let mut names = cues.iter().filter_map(|cue| cue.spawn_name.as_deref());
    match names.find(|name| run.names().is_taken(name)) {
        Some(name) => {
            Err(NotGiven::Unreadable(format!("the name `{}` is taken", text::excerpt(name))))
        }
        None => Ok(cues),
    }
}
