//! The window, and the viewer's frame in it.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use bevy::{
    diagnostic::FrameCount,
    log::LogPlugin,
    prelude::*,
    render::RenderPlugin,
    window::{PrimaryWindow, WindowCloseRequested, WindowResizeConstraints, WindowResolution},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::EguiPrimaryContextPass;
use bevy_thorp::{Thorp, ThorpPlugin};

use crate::{PanelsPlugin, Viewer, overlay};

use super::{drawing, grounds, screenshot::Picture};

/// While nothing moves it wakes so often, to look at the scenario on disk.
const IDLE_INTERVAL: Duration = Duration::from_millis(250);
/// By this frame the window and the graphics have shown that they work.
const PROVEN_FRAME: u32 = 3;

/// Bevy's status after Ctrl-C, and a shell's.
const INTERRUPTED: u8 = 130;

static IS_PROVEN: AtomicBool = AtomicBool::new(false);

/// Returns when the window is closed.
pub(crate) fn run(
    viewer: Viewer,
    [width, height]: [u32; 2],
    picture: Option<Picture>,
) -> Result<(), String> {
    explain_failure_to_start();
    let mut resolution = WindowResolution::new(width, height);
    resolution.set_scale_factor_override(picture.is_some().then_some(1.0));
    let [min_width, min_height] = super::args::LEAST_SIZE.map(|side| side as f32);
    // The least size is in the screen's own points, which may be larger than those of a picture.
    let resize_constraints = if picture.is_some() {
        default()
    } else {
        WindowResizeConstraints { min_width, min_height, ..default() }
    };
    let window = Window {
        title: viewer.title(),
        name: Some("thorp-viewer".into()),
        resolution,
        resize_constraints,
        ..default()
    };
    let mut plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        // Or the first frames, and a screenshot, would lack what is not yet compiled.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    if std::env::var_os("RUST_LOG").is_none() {
        plugins = plugins.disable::<LogPlugin>();
    }

    let mut app = App::new();
    app.add_plugins((
        plugins,
        ThorpPlugin::driven_by(viewer).without_entities(),
        PanelsPlugin::with_map(),
        drawing::plugin,
        grounds::plugin,
    ))
    .add_systems(
        EguiPrimaryContextPass,
        (drawing::update, grounds::update).chain().after(overlay::show),
    )
    .add_systems(Update, tend_window);
    let Some(picture) = picture else {
        let idle = UpdateMode::reactive_low_power(IDLE_INTERVAL);
        app.insert_resource(WinitSettings { focused_mode: idle, unfocused_mode: idle });
        return ended(&app.run());
    };
    // Bevy multiplies a new window's size by the screen's scale factor, even where that is overridden.
    let keep_size = move |mut window: Single<&mut Window, With<PrimaryWindow>>| {
        if window.physical_size() != UVec2::new(width, height) {
            window.resolution.set_physical_resolution(width, height);
        }
    };
    let taken =
        picture.take_in(app.add_systems(PreStartup, keep_size).add_systems(First, keep_size));
    ended(&app.insert_resource(WinitSettings::continuous()).run())?;
    picture
        .write(taken.try_recv().map_err(|_| "the window was closed before the picture was taken")?)
}

fn ended(exit: &AppExit) -> Result<(), String> {
    if *exit == AppExit::from_code(INTERRUPTED) {
        std::process::exit(INTERRUPTED.into());
    }
    exit.is_success().then_some(()).ok_or_else(|| cannot_show("the graphics failed"))
}

fn cannot_show(cause: &str) -> String {
    format!("cannot show a window: {cause}; `thorp run` plays a scenario without one")
}

/// Bevy and winit report a missing display, library or graphics driver by a panic.
fn explain_failure_to_start() {
    let usual_report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A panic in Thorp or in a game's logic is reported as what it is.
        let is_of_graphics = |file: &str| {
            ["bevy_render", "bevy_winit", "wgpu", "winit", "xkbcommon", "x11"]
                .iter()
                .any(|it| file.contains(it))
        };
        if !panic.location().is_some_and(|place| is_of_graphics(place.file()))
            || IS_PROVEN.load(Relaxed)
        {
            return usual_report(panic);
        }
        let message = panic.payload_as_str().unwrap_or_default();
        super::complain(&cannot_show(match message {
            _ if message.contains("find a GPU") => "there is no usable graphics driver",
            _ if message.contains("event loop") && !message.contains("Library") => {
                "there is no display"
            }
            _ => message.lines().next().unwrap_or_default(),
        }));
        std::process::exit(super::FAILED.into());
    }));
}

fn tend_window(
    mut thorp: ResMut<Thorp>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
    frames: Res<FrameCount>,
) {
    let Some(viewer) = thorp.driver_mut::<Viewer>() else { return };
    IS_PROVEN.fetch_or(frames.0 >= PROVEN_FRAME, Relaxed);
    if close_requests.read().count() > 0 {
        viewer.ask_to_quit();
    }
    if viewer.has_quit() {
        exit.write(AppExit::Success);
    }
    let title = viewer.title();
    if window.title != title {
        window.title = title;
    }
}
