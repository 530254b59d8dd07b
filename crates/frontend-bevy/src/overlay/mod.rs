//! The panels as a Bevy plugin: over a game, or around the viewer's own map.

mod driver;
mod modifiers;
mod picking;

use bevy::{input::InputSystems, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use bevy_thorp::{DriverMaker, Thorp};
use egui::{LayerId, Ui, UiBuilder};

use crate::Viewer;

/// The viewer's panels over your game: the inspector with its reasons, the rules, the plots, the tables, the
/// log and the timeline. A key shows and hides them, and a right click inspects a thing.
///
/// Add it beside `ThorpPlugin`. Its timeline pauses, rewinds and branches the game itself; in a network game it
/// only looks back. It adds `EguiPlugin`, unless that was added before it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PanelsPlugin {
    key: Option<KeyCode>,
    is_open: bool,
}

/// They are hidden at first, and F12 shows them.
impl Default for PanelsPlugin {
    fn default() -> Self {
        Self { key: Some(KeyCode::F12), is_open: false }
    }
}

impl PanelsPlugin {
    /// Shows and hides them with this key.
    pub fn with_key(self, key: KeyCode) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Shows them from the start.
    pub fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    /// For the viewer itself.
    pub(crate) fn with_map() -> Self {
        Self { key: None, is_open: true }
    }
}

#[derive(Resource)]
pub(crate) struct Overlay {
    key: Option<KeyCode>,
    is_open: bool,
    /// As of the last frame, whether the pointer was on a panel, and whether a field had the keys.
    has_pointer: bool,
    has_keys: bool,
}

impl Plugin for PanelsPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        let Self { key, is_open } = *self;
        app.add_plugins(modifiers::plugin)
            .insert_resource(DriverMaker(driver::start))
            .insert_resource(Overlay { key, is_open, has_pointer: false, has_keys: false })
            .add_systems(PreUpdate, take_input.after(InputSystems))
            .add_systems(EguiPrimaryContextPass, show.run_if(resource_exists::<Thorp>));
    }
}

pub(crate) fn viewer_of(thorp: &Thorp) -> Result<&Viewer> {
    Ok(thorp.driver().ok_or("the viewer does not drive this world")?)
}

/// What is meant for a panel does not reach the game.
fn take_input(
    mut overlay: ResMut<Overlay>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut buttons: ResMut<ButtonInput<MouseButton>>,
) {
    let Some(key) = overlay.key else { return };
    overlay.is_open ^= keys.just_pressed(key);
    if overlay.is_open && overlay.has_pointer {
        buttons.reset_all();
    }
    if overlay.is_open && overlay.has_keys {
        keys.reset_all();
    }
}

pub(crate) fn show(
    mut contexts: EguiContexts,
    mut overlay: ResMut<Overlay>,
    mut thorp: ResMut<Thorp>,
    things: picking::Things,
) {
    let (Ok(ctx), Some(viewer), true) =
        (contexts.ctx_mut(), thorp.driver_mut::<Viewer>(), overlay.is_open)
    else {
        return;
    };
    let whole = UiBuilder::new().layer_id(LayerId::background()).max_rect(ctx.viewport_rect());
    let ui = &mut Ui::new(ctx.clone(), "window".into(), whole);
    viewer.show(ui);
    if viewer.is_over_a_game() {
        let free = ui.available_rect_before_wrap();
        let is_free = |&at: &egui::Pos2| {
            free.contains(at) && ctx.layer_id_at(at).is_none_or(|it| it == ui.layer_id())
        };
        let pointer = ctx.pointer_latest_pos().filter(is_free);
        (overlay.has_pointer, overlay.has_keys) = (pointer.is_none(), ctx.text_edit_focused());
        things.pick_and_mark(viewer, &ui.painter_at(free), pointer);
    }
}
