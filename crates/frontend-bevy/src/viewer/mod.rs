//! One frame: time passes, the panels and the map are shown, and what the user asked is done.

mod act;
mod editing;
mod file_actions;
mod keeping;
mod network;

use std::{path::Path, time::Duration};

use egui::{Pos2, Ui};
use thorp_core::{Event, Thing, Tick};
use thorp_tools::{
    Loader, Run,
    net::{Joining, State},
};

use crate::{
    action::Action,
    desk::Desk,
    files::{self, FileAction, Files, Wanted},
    map::{Map, Scene},
    panels::{self, Dialogs, NetworkDialog, Notices, Panels},
    selection::Selection,
    session::Session,
    shortcuts,
    tool::Tool,
    words,
    workspace::Workspace,
};

/// A longer gap between two frames is a stall, and is not made up for.
const LONGEST_FRAME: f32 = 0.25;

/// With no map to lie on, notices keep so far from the bottom.
const TRANSPORT_HEIGHT: f32 = 76.0;

/// The whole viewer, but for the window that it is drawn in.
pub struct Viewer {
    pub(crate) session: Session,
    /// For the game whose files it opens.
    loader: Loader,
    map: Map,
    panels: Panels,
    files: Files,
    notices: Notices,
    network_dialog: Option<NetworkDialog>,
    joining: Option<Joining>,
    dialogs: Dialogs,
    workspace: Option<Workspace>,
    pub(crate) selection: Selection,
    tool: Tool,
    /// What has been asked for and is not yet done, the oldest first.
    pub(crate) actions: Vec<Action>,
    /// The part of a tick that a held rewind has not yet gone back.
    rewind_owed: f64,
    is_typing: bool,
    has_style: bool,
    has_quit: bool,
}

impl Viewer {
    /// Opens a scenario, a save or a recording, or with no path the valley. The error is for
    /// the user.
    pub fn open(path: Option<&Path>) -> Result<Self, String> {
        Self::open_for(Loader::new(), path)
    }

    /// [`Self::open`], for a game.
    pub fn open_for(loader: Loader, path: Option<&Path>) -> Result<Self, String> {
        Ok(Self::of(
            files::open(&path.map_or(Wanted::BuiltIn("valley".into()), Wanted::named), loader)?,
            loader,
        ))
    }

    /// Only the panels, over a game that draws its world and has the keys and the files for itself.
    #[cfg(feature = "window")]
    pub(crate) fn over_a_game(session: Session) -> Self {
        let opened =
            files::Opened { session, files: Files::new(Path::new(""), None), warning: None };
        let mut viewer = Self::of(opened, Loader::new());
        viewer.panels.is_over_a_game = true;
        viewer
    }

    pub(crate) fn is_over_a_game(&self) -> bool {
        self.panels.is_over_a_game
    }

    /// Only the files that are being written, the layout and the workspace stay.
    fn replace_with(&mut self, opened: files::Opened) {
        self.close_world();
        let mut fresh = Self::of(opened, self.loader);
        fresh.files.take_over(&mut self.files);
        fresh.map.overlays = self.map.overlays;
        (fresh.panels.layout, fresh.workspace) =
            (self.panels.layout.clone(), self.workspace.take());
        *self = fresh;
        self.restore_branches();
    }

    /// Whether a dialog has the user's attention, and time stands still for it.
    fn is_asking(&self) -> bool {
        self.dialogs.is_asking() || self.network_dialog.is_some()
    }

    fn of(opened: files::Opened, loader: Loader) -> Self {
        let mut notices = Notices::default();
        opened.warning.into_iter().for_each(|warning| notices.fail(warning));
        Self {
            map: Map::new(&opened.session),
            session: opened.session,
            loader,
            panels: Panels::default(),
            files: opened.files,
            notices,
            network_dialog: None,
            joining: None,
            dialogs: Dialogs::default(),
            workspace: None,
            selection: Selection::default(),
            tool: Tool::Select,
            actions: Vec::new(),
            rewind_owed: 0.0,
            is_typing: false,
            has_style: false,
            has_quit: false,
        }
    }

    /// Does the first part of a frame, which follows the last after so much time `in_game` and in `real`. It adds
    /// the `events` that are new, and shows `on_tick` the run after each new tick.
    pub fn pass_time(
        &mut self,
        in_game: Duration,
        real: Duration,
        events: &mut Vec<Event>,
        on_tick: &mut dyn FnMut(&Run),
    ) {
        self.keep_joining(real);
        self.session.keep_up(real, on_tick);
        self.session.chart(&self.panels.layout.plots);
        self.session.watch(self.selected_agent().filter(|_| !self.is_over_a_game()));
        self.session.advance(if self.is_asking() { Duration::ZERO } else { in_game }, on_tick);
        self.session.take_new_events(events);
        self.session.take_problems().into_iter().for_each(|it| self.notices.fail(it));
    }

    /// Does the rest of a frame. The map's part of `ui` is left clear, for the [`Self::scene`] behind it.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.has_style, true) {
            panels::set_style(&ctx);
            ui.set_style(ctx.global_style());
        }
        let elapsed =
            Duration::from_secs_f32(ctx.input(|it| it.stable_dt.clamp(0.0, LONGEST_FRAME)));
        let has_map = !self.is_over_a_game();
        // egui may lay one frame out twice.
        if has_map && ctx.current_pass_index() == 0 {
            self.tend_files(&ctx);
            self.tend_workspace(ctx.input(|input| input.time));
        }
        if has_map && !self.is_asking() && !self.panels.is_help_open {
            shortcuts::read(&ctx, self.is_typing, &self.session, &mut self.map, &mut self.actions);
        }

        if self.actions.iter().any(|action| matches!(action, Action::File(_))) {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }

        let mut desk = Desk::new(&self.session, &self.selection, &self.tool, &mut self.actions);
        let is_map_hidden = self.panels.layout.hides_the_map() && !self.session.is_editing();
        let whole = ui.available_rect_before_wrap();
        self.panels.show(ui, &mut desk, &self.files);
        let frame = if is_map_hidden {
            whole.with_max_y(whole.bottom() - TRANSPORT_HEIGHT)
        } else {
            ui.available_rect_before_wrap()
        };
        if has_map && !is_map_hidden {
            self.map.show(ui, &mut desk, self.panels.picking());
            panels::map_bar(ui, frame, &mut desk, &mut self.map);
            panels::ground_card(ui, frame, &desk, self.map.pointed_at);
        }
        if !is_map_hidden {
            panels::game_card(ui, frame, &mut desk, has_map);
        }
        self.notices.show(&ctx, frame, self.files.scenario_error(), self.panels.picking_hint());
        self.dialogs.show(&ctx, &mut desk, self.panels.has_draft());
        self.tend_network_dialog(&ctx);

        self.is_typing = shortcuts::are_taken(&ctx);
        let has_asked = !self.actions.is_empty();
        self.act(elapsed);
        if has_asked
            || self.session.pace.is_playing()
            || self.session.is_in_a_game()
            || self.joining.is_some()
            || self.is_busy()
        {
            ctx.request_repaint();
        }
    }

    /// The map as the last frame left it.
    pub fn scene(&self) -> &Scene {
        self.map.scene()
    }

    /// The world that it shows.
    pub fn run(&self) -> &Run {
        self.session.branch().run()
    }

    /// What the window should be called. While time stands still that includes the tick.
    pub fn title(&self) -> String {
        let unsaved = if self.has_unsaved_work() { "*" } else { "" };
        let mut parts = vec![format!("{}{unsaved}", words::short(self.run().title()))];
        parts.extend(self.selection.only().map(|thing| words::name(thing, self.run())));
        if let Some(game) = self.session.game() {
            parts.extend(game.members.iter().filter(|it| it.is_me).map(|me| me.seat.to_string()));
            parts.push(
                if matches!(game.state, State::Refused(_) | State::Desynced(_) | State::Stalled) {
                    "stopped".into()
                } else if game.paused_by.is_some() && game.state.is_on() {
                    "paused".into()
                } else {
                    game.state.to_string()
                },
            );
        }
        if self.session.branches().len() > 1 {
            parts.push(format!("branch {}", self.session.branch().number.0));
        }
        if self.session.is_editing() {
            parts.push("editing".into());
        } else if !self.session.pace.is_playing() && !self.session.is_seeking() {
            parts.push(format!("tick {}", self.run().world().tick()));
        }
        format!("{} - Thorp", parts.join(", "))
    }

    /// Pauses, and goes to a tick over the next frames.
    pub fn go_to(&mut self, tick: Tick) -> Result<(), String> {
        let (calendar, first) = (self.session.branch().calendar, Default::default());
        let moment = calendar.moment(tick);
        if moment.0 > u64::MAX / 2 {
            return Err(format!(
                "tick {tick} is before the first, which is {}",
                calendar.tick(first)
            ));
        }
        self.session.go_to(moment);
        Ok(())
    }

    /// Selects an agent, a node or a store, and brings it into sight.
    pub fn select(&mut self, name: &str) -> Result<(), String> {
        let names = self.run().names();
        let thing = names.thing(name).ok_or_else(|| {
            format!(
                "there is nothing called `{}`; {}",
                words::short(name),
                names.suggest_thing(name)
            )
        })?;
        self.actions.push(Action::Reveal(thing));
        Ok(())
    }

    /// Where on the map a click selects a thing, if it is in sight.
    pub fn place_on_screen(&self, thing: Thing) -> Option<Pos2> {
        self.map.target(thing)
    }

    /// Where a place of the world is on the screen.
    pub fn on_screen(&self, place: [f32; 2]) -> Pos2 {
        self.map.on_screen(place)
    }

    /// Whether it is still at work on something other than playing: a seek, a forecast, a file.
    pub fn is_busy(&self) -> bool {
        let is_writing =
            self.files.is_writing() || self.workspace.as_ref().is_some_and(Workspace::is_busy);
        self.session.is_busy()
            || self.panels.dock.is_busy()
            || is_writing
            || !self.actions.is_empty()
    }

    /// The user wants the window closed. If work would be lost, they are asked first.
    pub fn ask_to_quit(&mut self) {
        self.actions.push(Action::File(FileAction::Quit));
    }

    /// Whether the window should close now.
    pub fn has_quit(&self) -> bool {
        self.has_quit && !self.files.is_writing()
    }

    fn selected_agent(&self) -> Option<thorp_core::AgentId> {
        if let Some(Thing::Agent(agent)) = self.selection.only() { Some(agent) } else { None }
    }

    fn has_unsaved_work(&self) -> bool {
        self.session.branches().iter().any(|branch| branch.is_unsaved()) || self.panels.has_draft()
    }
}
