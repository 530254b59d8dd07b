//! Scenarios as assets, which start their world again when they change.

use std::path::{Path, PathBuf};

use bevy_asset::{
    AssetEvent, AssetLoadFailedEvent, AssetLoader, AsyncReadExt, LoadContext, io::Reader,
    prelude::*,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use thorp_tools::{Loader, Scenario, text};

use crate::{Start, Thorp, ThorpProblem};

/// A scenario that has been read for the plugin's game. Load it by its type, or name its file `*.thorp.toml`.
///
/// The file of its map is read from the assets' folder on disk, and a change to that reloads it too.
#[derive(Asset, TypePath, Clone, Debug)]
#[non_exhaustive]
pub struct ScenarioAsset {
    /// The scenario. A clone of it can be [started](Start).
    pub scenario: Scenario,
    /// Its path on disk, for [`Loader::carry_over`].
    pub file: String,
    /// Its text, likewise.
    pub text: String,
}

#[derive(TypePath)]
pub(crate) struct ScenarioLoader {
    pub(crate) loader: Loader,
    /// Where the assets lie on disk.
    pub(crate) folder: PathBuf,
}

impl AssetLoader for ScenarioLoader {
    type Asset = ScenarioAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ScenarioAsset> {
        let (file, mut bytes) =
            (self.folder.join(context.path().path()).display().to_string(), Vec::new());
        if reader.take(Scenario::MOST_BYTES + 1).read_to_end(&mut bytes).await? as u64
            > Scenario::MOST_BYTES
        {
            return Err(text::ReadError::TooLarge(Scenario::MOST_BYTES).into());
        }
        let text = text::decode(&bytes)?;
        let scenario = self.loader.parse(&file, &text, &[])?;
        for map in scenario.files().iter().filter_map(|path| path.strip_prefix(&self.folder).ok()) {
            // Reading it is how Bevy learns to watch it.
            context.read_asset_bytes(Path::to_owned(map)).await?;
        }
        scenario.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(ScenarioAsset { scenario, file, text })
    }

    fn extensions(&self) -> &[&str] {
        &["thorp.toml"]
    }
}

/// The scenario that the plugin was given.
#[derive(Resource)]
pub(crate) struct Watched(pub(crate) Handle<ScenarioAsset>);

/// A file with a mistake leaves the old world as it is.
pub(crate) fn start_when_loaded(
    mut commands: Commands,
    (watched, assets): (Res<Watched>, Res<Assets<ScenarioAsset>>),
    thorp: Option<Res<Thorp>>,
    mut changes: MessageReader<AssetEvent<ScenarioAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<ScenarioAsset>>,
    mut problems: MessageWriter<ThorpProblem>,
) {
    let id = watched.0.id();
    // Bevy has logged these.
    problems.write_batch(
        failures.read().filter(|it| it.id == id).map(|it| ThorpProblem(it.error.to_string())),
    );
    let is_new = changes.read().filter(|it| it.is_added(id) || it.is_modified(id)).count() > 0;
    let Some(asset) = assets.get(id).filter(|_| is_new) else { return };
    if thorp.is_some_and(|thorp| thorp.peer().is_some()) {
        problems.write(ThorpProblem::logged(format_args!(
            "{} has changed, but a network game cannot start again",
            asset.file
        )));
    } else {
        commands.queue(Start::from(asset.scenario.clone().start()));
    }
}
