//! `--screenshot`.

use crate::overlay::viewer_of;
use bevy_thorp::Thorp;
use std::{
    fmt::Display,
    io::Write,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use image::codecs::png::PngEncoder;
use thorp_tools::{
    file::{self, Draft},
    text::printable,
};

/// egui takes a few frames to settle a layout, and Bevy to bring a texture to the screen.
const SETTLING_FRAMES: u32 = 8;

/// A picture that is to be taken.
pub(crate) struct Picture {
    path: PathBuf,
}

impl Picture {
    /// Fails now if it could not be written later.
    pub(crate) fn new(path: PathBuf, opened: Option<&Path>) -> Result<Self, String> {
        let picture = Self { path };
        let place = file::resolve(&picture.path).map_err(|it| picture.unwritten(it))?;
        if opened.is_some_and(|opened| file::resolve(opened).is_ok_and(|opened| opened == place)) {
            return Err(picture.unwritten("it is the file to be shown"));
        }
        if picture.path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("png")) {
            return Err(picture.unwritten("a screenshot is a PNG, so its name must end in .png"));
        }
        Draft::create(&picture.path).map_err(|it| picture.unwritten(it))?;
        Ok(picture)
    }

    /// Has `app` take it, once the viewer has come to rest, and then exit.
    pub(crate) fn take_in(&self, app: &mut App) -> Receiver<Image> {
        let (sender, taken) = mpsc::channel();
        let take = move |mut commands: Commands, thorp: Res<Thorp>, mut idle_frames: Local<u32>| {
            *idle_frames += u32::from(viewer_of(&thorp).is_ok_and(|viewer| !viewer.is_busy()));
            if *idle_frames == SETTLING_FRAMES {
                *idle_frames += 1;
                let sender = sender.clone();
                let keep = move |shot: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                    exit.write(AppExit::Success);
                    // The receiver outlives the app.
                    let _ = sender.send(shot.image.clone());
                };
                commands.spawn(Screenshot::primary_window()).observe(keep);
            }
        };
        app.add_systems(Update, take);
        taken
    }

    pub(crate) fn write(&self, image: Image) -> Result<(), String> {
        let pixels = image.try_into_dynamic().map_err(|it| self.unwritten(it))?.into_rgb8();
        let mut png = Vec::new();
        pixels.write_with_encoder(PngEncoder::new(&mut png)).map_err(|it| self.unwritten(it))?;
        let write = |mut draft: Draft| draft.write_all(&png).and_then(|()| draft.commit());
        Draft::create(&self.path).and_then(write).map_err(|it| self.unwritten(it))
    }

    fn unwritten(&self, cause: impl Display) -> String {
        format!("{}: cannot be written: {cause}", printable(&self.path.to_string_lossy()))
    }
}
