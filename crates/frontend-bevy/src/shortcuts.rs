//! The keyboard. The help overlay is made from the same list.

use egui::{Context, Key, KeyboardShortcut, Modifiers, Vec2, vec2};

use crate::{
    action::Action,
    design::Change,
    files::{FileAction, Purpose, Wanted},
    map::Map,
    session::{Moment, SPEEDS, Session},
};

/// Points a second, and doublings a second.
const PAN_SPEED: f32 = 700.0;
const ZOOM_SPEED: f32 = 2.0;

type Effect = fn(&Session, &mut Map) -> Option<Action>;

/// Its keys, what it does in words, and in deed.
type Shortcut = (KeyboardShortcut, &'static str, Effect);

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

fn flip(flag: &mut bool) -> Option<Action> {
    *flag = !*flag;
    None
}

/// egui lets a key without Shift match with it too, so those with Shift come first.
pub(crate) const SHORTCUTS: &[Shortcut] = &[
    (plain(Key::Space), "Play or pause", |_, _| Some(Action::TogglePlay)),
    (plain(Key::F5), "Edit or play", |_, _| Some(Action::ToggleEditing)),
    (KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z), "Redo", |_, _| {
        Some(Action::Redo)
    }),
    (command(Key::Z), "Undo", |_, _| Some(Action::Undo)),
    (command(Key::D), "Duplicate", |_, _| Some(Action::Change(Change::Duplicate))),
    (plain(Key::Delete), "Delete", |_, _| Some(Action::Change(Change::Delete))),
    (shift(Key::ArrowLeft), "Back a minute", |session, _| Some(minute_back(session))),
    (shift(Key::ArrowRight), "On a minute", |session, _| {
        Some(Action::GoTo(session.playhead().plus(session.branch().calendar.ticks_in(60))))
    }),
    (plain(Key::ArrowLeft), "Back a tick", |it, _| Some(Action::GoTo(it.playhead().minus(1)))),
    (plain(Key::ArrowRight), "On a tick", |it, _| Some(Action::GoTo(it.playhead().plus(1)))),
    (plain(Key::Home), "To the start", |_, _| Some(Action::GoTo(Moment::START))),
    (plain(Key::End), "To the end", |session, _| Some(Action::GoTo(session.branch().end()))),
    (plain(Key::ArrowUp), "Faster", |session, _| {
        SPEEDS.into_iter().find(|&speed| speed > session.pace.speed).map(Action::SetSpeed)
    }),
    (plain(Key::ArrowDown), "Slower", |session, _| {
        SPEEDS.into_iter().rfind(|&speed| speed < session.pace.speed).map(Action::SetSpeed)
    }),
    (plain(Key::B), "Branch here", |_, _| Some(Action::Fork)),
    (plain(Key::I), "Next idle agent", |_, _| Some(Action::NextIdle)),
    (plain(Key::L), "Follow the selected", |_, _| Some(Action::ToggleFollow)),
    (plain(Key::F), "Fit the map", |_, _| Some(Action::Fit)),
    (plain(Key::Escape), "Select nothing", |_, _| Some(Action::Select(None))),
    (plain(Key::Num1), "Reservations", |_, map| flip(&mut map.overlays.reservations)),
    (plain(Key::Num2), "Ranges", |_, map| flip(&mut map.overlays.ranges)),
    (plain(Key::Num3), "Trail", |_, map| flip(&mut map.overlays.trail)),
    (plain(Key::Num4), "Names", |_, map| flip(&mut map.overlays.names)),
    (command(Key::N), "New", |_, _| Some(Action::File(FileAction::Open(Wanted::New(None))))),
    (command(Key::O), "Open", |_, _| Some(Action::File(FileAction::Choose(Purpose::Open)))),
    (command(Key::S), "Save", |_, _| Some(Action::File(FileAction::Save))),
    (command(Key::Q), "Quit", |_, _| Some(Action::File(FileAction::Quit))),
    (plain(Key::F1), "This help", |_, _| Some(Action::ToggleHelp)),
];

/// Those that work for as long as they are held.
pub(crate) const HELD: [(&str, &str); 3] =
    [("R", "Rewind, while held"), ("W A S D", "Pan"), ("Q E", "Zoom out, in")];

pub(crate) fn minute_back(session: &Session) -> Action {
    Action::GoTo(session.playhead().minus(session.branch().calendar.ticks_in(60)))
}

/// A field takes the plain keys as text, and a menu takes them to move about.
pub(crate) fn are_taken(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.focused().is_some()) || ctx.any_popup_open()
}

/// `is_typing` is as the last frame left it: Escape has taken the focus away before this runs.
pub(crate) fn read(
    ctx: &Context,
    is_typing: bool,
    session: &Session,
    map: &mut Map,
    actions: &mut Vec<Action>,
) {
    for (keys, _, effect) in SHORTCUTS {
        // A field undoes its own typing.
        let is_free = !is_typing
            || keys.modifiers.command && keys.logical_key != Key::Z
            || keys.logical_key == Key::F1;
        if is_free && ctx.input_mut(|input| input.consume_shortcut(keys)) {
            actions.extend(effect(session, map));
        }
    }
    if is_typing || ctx.input(|input| input.modifiers.command) {
        return;
    }
    let held = |key| f32::from(ctx.input(|input| input.key_down(key)));
    let seconds = ctx.input(|input| input.stable_dt).min(0.1);
    let pan = vec2(held(Key::A) - held(Key::D), held(Key::W) - held(Key::S));
    let zoom = held(Key::E) - held(Key::Q);
    if pan != Vec2::ZERO {
        map.pan_by(pan * PAN_SPEED * seconds, session);
    }
    if zoom != 0.0 {
        map.zoom_by((zoom * ZOOM_SPEED * seconds).exp2(), None, session);
    }
    if held(Key::R) > 0.0 {
        actions.push(Action::Rewind);
    }
    if pan != Vec2::ZERO || zoom != 0.0 {
        ctx.request_repaint();
    }
}
