//! Who is in the network game, and whether all are in step.

use egui::{Align, Align2, Area, Button, Frame, Grid, Id, Layout, Rect, Ui, vec2};
use thorp_tools::{
    net::{Link, Member, Peer, State, Status},
    text::grouped,
};

use crate::{
    action::Action,
    desk::Desk,
    files::{ExportSort, FileAction, Purpose},
    palette::{self, ALARM, GREY, PANEL, PAPER, YELLOW},
};

const WIDTH: f32 = 220.0;

/// In a corner of the map.
pub(crate) fn game_card(ui: &Ui, map: Rect, desk: &mut Desk<'_>, has_files: bool) {
    let Some(peer) = &desk.session.peer else { return };
    let status = peer.status();
    let area = Area::new(Id::new("game")).pivot(Align2::RIGHT_TOP);
    area.fixed_pos(map.right_top() + vec2(-8.0, 8.0)).show(ui.ctx(), |ui| {
        let frame = Frame::new().fill(PANEL.gamma_multiply(0.92)).corner_radius(6).inner_margin(7);
        frame.show(ui, |ui| {
            ui.set_width(WIDTH);
            state(ui, &status);
            if let Some((address, code)) = peer.address().zip(peer.code()) {
                ui.weak(format!("Hosting on {address}"));
                ui.monospace(code.to_string());
            }
            Grid::new("members").min_col_width(0.0).min_row_height(16.0).show(ui, |ui| {
                status.members.iter().for_each(|it| member(ui, it));
            });
            ui.weak(format!("rollbacks: {}", grouped(status.rollbacks)));
            ui.horizontal_wrapped(|ui| buttons(ui, desk, peer, &status, has_files));
        });
    });
}

fn buttons(ui: &mut Ui, desk: &mut Desk<'_>, peer: &Peer, status: &Status, has_files: bool) {
    let (is_on, is_paused) = (status.state.is_on(), status.paused_by.is_some());
    if is_on
        && peer.issuer().is_some()
        && ui.button(if is_paused { "Resume for all" } else { "Pause for all" }).clicked()
    {
        desk.ask(Action::PauseForAll(!is_paused));
    }
    if let Some(code) = peer.code().filter(|_| is_on).map(ToString::to_string)
        && ui.button("Copy the code").on_hover_text(&code).clicked()
    {
        ui.ctx().copy_text(code);
    }
    if status.state == State::HostLost && ui.button("Try again").clicked() {
        desk.ask(Action::Reconnect);
    }
    if !is_on && has_files && ui.button("Save the world…").clicked() {
        desk.ask(Action::File(FileAction::Choose(Purpose::Export(ExportSort::Save))));
    }
}

fn state(ui: &mut Ui, status: &Status) {
    let (colour, text) = match &status.state {
        State::Playing if let Some(player) = status.paused_by => {
            (YELLOW, format!("Paused by player {player}"))
        }
        State::CatchingUp => (YELLOW, "Catching up with the others".into()),
        State::Playing => (PAPER, format!("All in step, up to tick {}", status.in_step_until)),
        State::Waiting => (YELLOW, "Waiting for the others".into()),
        State::Finished => (PAPER, "Finished, all in step".into()),
        other => (ALARM, format!("Stopped: {other}")),
    };
    ui.add(egui::Label::new(egui::RichText::new(text).color(colour)).selectable(colour == ALARM));
}

fn member(ui: &mut Ui, member: &Member) {
    ui.colored_label(member.seat.player().map_or(GREY, palette::of_faction), "⏹");
    let host = if member.is_host { ", host" } else { "" };
    let name = ui.label(format!("{}{host}", member.seat));
    if let Some(address) = member.address {
        name.on_hover_text(address.to_string());
    }
    let (colour, text) = match (member.link, member.ping, member.left_at) {
        _ if member.is_me => (PAPER, "you".into()),
        (Link::Gone, _, Some(tick)) => (ALARM, format!("gone at tick {tick}")),
        (Link::Connected, Some(ping), _) => (GREY, format!("ping {} ms", ping.as_millis())),
        (Link::Connected | Link::Free, ..) => (GREY, member.link.to_string()),
        (link, ..) => (YELLOW, link.to_string()),
    };
    ui.colored_label(colour, text);
    ui.end_row();
}

/// It stands where the branches would.
pub(super) fn live_button(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let is_live = desk.session.is_live();
        if ui.add(Button::new("Live").selected(is_live)).clicked() {
            desk.ask(Action::GoTo(crate::session::Moment(u64::MAX)));
        }
        if !is_live {
            ui.colored_label(YELLOW, "This is the past");
        }
    });
}
