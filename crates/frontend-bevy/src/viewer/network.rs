//! Hosting, joining and pausing a network game.

use std::{net::SocketAddr, path::Path, time::Duration};

use egui::Context;
use thorp_tools::net::{Config, Joining, Peer};

use super::Viewer;
use crate::{
    files::{Files, Opened, Side},
    panels::{Answer, NetworkDialog},
    session::Session,
    tool::Tool,
};

impl Viewer {
    /// Shows a network game from here on. The peer must have been made from [`Self::run`].
    pub fn join(&mut self, peer: Peer) {
        self.close_world();
        (self.session, self.tool) = (Session::of_game(peer), Tool::Select);
        self.panels.scenario_changed();
        self.files.stop_watching();
    }

    /// Plays the world in view as a network game, or with a [`Config::joining`] sets out to join one. The error is
    /// for the user.
    pub fn start_network_game(&mut self, listen: SocketAddr, config: Config) -> Result<(), String> {
        if config.is_joining() {
            self.joining =
                Some(Joining::bind(listen, config, self.loader).map_err(|it| it.to_string())?);
            self.network_dialog.get_or_insert_with(|| NetworkDialog::new(Side::Join));
        } else {
            let run = self.session.run_to_save().clone();
            self.join(Peer::bind(listen, config, run).map_err(|it| it.to_string())?);
            self.network_dialog = None;
        }
        Ok(())
    }

    /// The user has agreed to leave any game that is on, and its address may be needed again.
    pub(super) fn show_network_dialog(&mut self, side: Side) {
        self.leave_game();
        self.network_dialog = Some(NetworkDialog::new(side));
    }

    pub(super) fn leave_game(&mut self) {
        if let Some(mut peer) = self.session.peer.take() {
            peer.leave(|_| {});
            self.session = Session::of_run(peer.confirmed().clone());
            self.session.set_playing(false);
            self.panels.scenario_changed();
        }
    }

    pub(super) fn keep_joining(&mut self, elapsed: Duration) {
        let Some(joining) = &mut self.joining else { return };
        match joining.update(elapsed) {
            Ok(None) => {}
            Ok(Some(peer)) => {
                let files = Files::new(Path::new("network game"), None);
                self.replace_with(Opened { session: Session::of_game(peer), files, warning: None });
            }
            Err(error) => {
                self.joining = None;
                self.tell_in_dialog(format!("Cannot join: {error}."));
            }
        }
    }

    pub(super) fn tend_network_dialog(&mut self, ctx: &Context) {
        let progress = self.joining.as_ref().map(Joining::progress);
        match self.network_dialog.as_mut().and_then(|dialog| dialog.show(ctx, progress)) {
            Some(Answer::Start(listen, config)) => {
                if let Err(problem) = self.start_network_game(listen, config) {
                    self.tell_in_dialog(format!("Cannot start: {problem}."));
                }
            }
            Some(Answer::Cancel) if self.joining.is_some() => self.joining = None,
            Some(Answer::Cancel) => self.network_dialog = None,
            None => {}
        }
    }

    pub(super) fn pause_for_all(&mut self, is_paused: bool) -> Result<(), String> {
        let sent =
            self.session.peer.as_mut().map(if is_paused { Peer::pause } else { Peer::resume });
        sent.unwrap_or(Ok(())).map_err(|why| format!("Not sent: {why}"))
    }

    fn tell_in_dialog(&mut self, problem: String) {
        if let Some(dialog) = &mut self.network_dialog {
            dialog.problem = Some(problem);
        }
    }
}
