//! The dialog for hosting or joining an open game. It knows nothing of the session.

use std::net::SocketAddr;

use egui::{Button, ComboBox, Context, Grid, Id, Key, Modal, ProgressBar, TextEdit, Ui};
use thorp_core::Issuer;
use thorp_tools::net::{Code, Config, Joining, Progress, Seat};

use crate::{files::Side, palette::ALARM};

const WIDTH: f32 = 440.0;

pub(crate) enum Answer {
    Start(SocketAddr, Config),
    Cancel,
}

pub(crate) struct NetworkDialog {
    side: Side,
    address: String,
    code: String,
    /// A joiner may ask for none.
    seat: Option<Seat>,
    open_seats: String,
    pub(crate) problem: Option<String>,
}

impl NetworkDialog {
    /// The address starts empty, so that nothing listens where the user did not say.
    pub(crate) fn new(side: Side) -> Self {
        let (code, seat) = match side {
            Side::Host => (Code::generate().to_string(), Some(Seat::Player(0))),
            Side::Join => (String::new(), None),
        };
        Self {
            side,
            address: String::new(),
            code,
            seat,
            open_seats: "1, 2, 3".into(),
            problem: None,
        }
    }

    /// With `progress`, it shows that in place of its fields.
    pub(crate) fn show(&mut self, ctx: &Context, progress: Option<Progress>) -> Option<Answer> {
        let modal = Modal::new(Id::new("network")).show(ctx, |ui| {
            ui.set_width(WIDTH);
            ui.heading(if self.side == Side::Host { "Host this world" } else { "Join a game" });
            ui.add_space(6.0);
            match progress {
                Some(progress) => {
                    _ = ui
                        .add(ProgressBar::new(progress.fraction()).text(format!("Now {progress}")))
                }
                None => self.fields(ui),
            }
            if let Some(problem) = &self.problem {
                ui.colored_label(ALARM, problem);
            }
            ui.add_space(8.0);
            ui.horizontal(|ui| self.buttons(ui, progress.is_none())).inner
        });
        // A stray click beside it must not end a join that is under way.
        let is_escaped = ctx.input(|input| input.key_pressed(Key::Escape)) && !modal.any_popup_open;
        modal.inner.or(is_escaped.then_some(Answer::Cancel))
    }

    fn fields(&mut self, ui: &mut Ui) {
        let is_host = self.side == Side::Host;
        Grid::new("network fields").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
            match is_host {
                true => field(ui, "Listen on", &mut self.address, "192.168.1.20:7000"),
                false => field(ui, "Host and port", &mut self.address, "example.org:7000"),
            }
            field(ui, "Code", &mut self.code, "from the host");
            self.seat(ui);
            if is_host {
                field(ui, "Open seats", &mut self.open_seats, "none, for spectators only");
            }
        });
        if is_host {
            ui.add_space(4.0);
            ui.weak("0.0.0.0:7000 stands for all addresses of this machine. Give your friends an address and the code. The game goes on from this tick, and they can join at any time.");
        }
    }

    fn seat(&mut self, ui: &mut Ui) {
        let name =
            |seat: Option<Seat>| seat.map_or("any free player".into(), |seat| seat.to_string());
        let others = [None, Some(Seat::Spectator)].into_iter().filter(|_| self.side == Side::Join);
        let seats = Vec::from_iter(
            others.chain((0..=Issuer::LAST_PLAYER).map(|number| Some(Seat::Player(number)))),
        );
        let label = ui.label("Your seat");
        let list =
            ComboBox::from_id_salt("seat").selected_text(name(self.seat)).show_ui(ui, |ui| {
                seats
                    .into_iter()
                    .for_each(|seat| _ = ui.selectable_value(&mut self.seat, seat, name(seat)));
            });
        list.response.labelled_by(label.id);
        ui.end_row();
    }

    fn buttons(&mut self, ui: &mut Ui, may_start: bool) -> Option<Answer> {
        if ui.button("Cancel").clicked() {
            return Some(Answer::Cancel);
        }
        let start = ui.add_enabled(
            may_start,
            Button::new(if self.side == Side::Host { "Host" } else { "Join" }).selected(true),
        );
        let is_entered = may_start && ui.input(|input| input.key_pressed(Key::Enter));
        let answer = (start.clicked() || is_entered).then(|| self.answer())?;
        self.problem = answer.as_ref().err().map(|&problem| problem.into());
        answer.ok()
    }

    fn answer(&self) -> Result<Answer, &'static str> {
        let (address, code) =
            (self.address.trim(), self.code.parse::<Code>().or(Err("Give a code.")));
        if self.side == Side::Join {
            let host = Some(address)
                .filter(|it| !it.is_empty())
                .ok_or("Give the host's name or address, with its port.")?;
            return Ok(Answer::Start(
                Joining::ANY_PORT,
                self.seat.into_iter().fold(Config::joining(host, code?), Config::taking),
            ));
        }
        let listen = address
            .parse()
            .or(Err("Give an IP address of this machine and a port to listen on."))?;
        let open = self.open_seats.split([',', ' ']).filter(|it| !it.is_empty()).map(str::parse);
        let open: Vec<u8> = open
            .collect::<Result<_, _>>()
            .or(Err("Give the open seats as numbers, such as 1, 2, 3."))?;
        Ok(Answer::Start(
            listen,
            Config::player(self.seat.and_then(Seat::player).unwrap_or_default()).open(open, code?),
        ))
    }
}

fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
    let label = ui.label(name);
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY))
        .labelled_by(label.id);
    ui.end_row();
}
