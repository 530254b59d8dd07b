//! `bevy_egui` gives each key the modifiers that are held at the end of its frame, so in a slow
//! frame a quick Ctrl+S would be a plain S. This holds them until that frame's keys are read.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use bevy_egui::{EguiInputSet, EguiPreUpdateSet, input::ModifierKeysState};

/// The modifiers that were let go after the last key of this frame was pressed.
#[derive(Resource, Default)]
struct LetGo(Vec<Key>);

pub(super) fn plugin(app: &mut App) {
    let hold = hold.after(EguiInputSet::InitReading).before(EguiInputSet::ReadBevyMessages);
    let release = release.after(EguiPreUpdateSet::ProcessInput);
    app.init_resource::<LetGo>().add_systems(PreUpdate, (hold, release));
}

fn flag_of<'a>(key: &Key, state: &'a mut ModifierKeysState) -> Option<&'a mut bool> {
    match key {
        Key::Shift => Some(&mut state.shift),
        Key::Control => Some(&mut state.ctrl),
        Key::Super | Key::Meta => Some(&mut state.win),
        _ => None,
    }
}

fn hold(
    mut keys: MessageReader<KeyboardInput>,
    mut state: ResMut<ModifierKeysState>,
    mut let_go: ResMut<LetGo>,
) {
    let mut has_key = false;
    for KeyboardInput { logical_key: key, state: change, .. } in keys.read() {
        match (flag_of(key, &mut state).is_some(), change.is_pressed()) {
            (false, true) => (has_key, let_go.0) = (true, Vec::new()),
            (true, false) if has_key => let_go.0.push(key.clone()),
            (true, true) => let_go.0.retain(|own| own != key),
            _ => {}
        }
    }
    set(&let_go.0, &mut state, true);
}

fn release(mut state: ResMut<ModifierKeysState>, mut let_go: ResMut<LetGo>) {
    set(&std::mem::take(&mut let_go.0), &mut state, false);
}

fn set(keys: &[Key], state: &mut ModifierKeysState, is_held: bool) {
    for key in keys {
        flag_of(key, state).into_iter().for_each(|flag| *flag = is_held);
    }
}
