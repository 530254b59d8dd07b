//! The bar of a branch's time, with marks for commands above it and for deaths below.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetType, pos2, vec2};

use super::{log, widgets::named};
use crate::{
    action::Action,
    desk::Desk,
    palette::{ALARM, GREY, PAPER, SKY, WELL, YELLOW, hex},
    session::{Entry, Moment, log_line},
    words,
};

const HEIGHT: f32 = 36.0;
/// Marks that are nearer than so many points are drawn as one.
const MARK_WIDTH: f32 = 5.0;

/// Turns moments into places on the bar.
#[derive(Clone, Copy)]
struct Scale {
    track: Rect,
    ticks: u64,
}

impl Scale {
    fn x(self, moment: Moment) -> f32 {
        self.track.left()
            + self.track.width() * (moment.0 as f64 / self.ticks as f64).min(1.0) as f32
    }

    fn moment(self, x: f32) -> Moment {
        let share = ((x - self.track.left()) / self.track.width().max(1.0)).max(0.0);
        Moment((f64::from(share) * self.ticks as f64).round() as u64)
    }
}

/// A round step of time, in seconds, that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let steps = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1_800.0];
    let hours = 3_600.0 * (least / 3_600.0).log2().ceil().max(0.0).exp2();
    steps.into_iter().find(|&step| step >= least).unwrap_or(hours)
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (branch, playhead) = (desk.branch(), desk.session.playhead());
    let size = vec2(ui.available_width(), HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let response = named(response, WidgetType::Slider, "Timeline");

    // It reaches past the end, and keeps still under the pointer.
    let minute = branch.calendar.ticks_in(60);
    let ahead = branch.end().max(playhead).0.min(u64::MAX / 4) + minute;
    let wanted = ahead.next_multiple_of(minute * (ahead / minute / 8).next_power_of_two());
    let ticks = ui.data_mut(|data| {
        let ticks = data.get_temp_mut_or(response.id, wanted);
        if !response.is_pointer_button_down_on() {
            *ticks = wanted;
        }
        *ticks
    });
    let scale = Scale { track: rect.shrink2(vec2(6.0, 10.0)), ticks };
    paint_track(ui, desk, scale);

    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let journal = &branch.journal;
    let command =
        paint_marks(ui, &journal.commands, scale, (scale.track.top(), -1.0), SKY, pointer);
    let death =
        paint_marks(ui, &journal.deaths, scale, (scale.track.bottom(), 1.0), ALARM, pointer);
    let x = scale.x(playhead);
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(x - 1.5..=x + 1.5, rect.shrink(3.0).y_range()),
        2,
        PAPER,
    );

    let mark = command.or(death);
    if let Some(entry) = mark.filter(|_| response.clicked()) {
        log::visit(entry, desk);
    } else if let Some(at) = response.interact_pointer_pos() {
        let moment = scale.moment(at.x.min(scale.track.right()));
        if moment != playhead || desk.session.pace.is_playing() {
            desk.ask(Action::GoTo(moment));
        }
    }
    if let Some(pointer) = pointer {
        let moment = mark.map_or(scale.moment(pointer.x), |entry| entry.moment);
        let (time, tick) = (branch.calendar.seconds(moment), branch.calendar.tick(moment));
        let what = mark.map_or(String::new(), |it| format!("\n{}", log_line(it, desk.run())));
        response.on_hover_text_at_pointer(format!("{}, tick {tick}{what}", words::clock(time)));
    }
}

fn paint_track(ui: &Ui, desk: &Desk<'_>, scale: Scale) {
    let (branch, painter, track) = (desk.branch(), ui.painter(), scale.track);
    painter.rect_filled(track, 4, WELL);
    painter.rect_filled(track.with_max_x(scale.x(branch.end())), 4, hex(0x3d4650));
    painter.rect_filled(track.with_max_x(scale.x(branch.now())), 4, hex(0x1c5d86));

    let [first, last] = [Moment::START, Moment(scale.ticks)].map(|it| branch.calendar.seconds(it));
    let step = round_step((last - first) * 80.0 / f64::from(track.width().max(1.0)));
    let times = (0..100).map(|nth| ((first / step).ceil() + f64::from(nth)) * step);
    for seconds in times.take_while(|&seconds| seconds < last - step / 2.0) {
        let x = scale.x(branch.calendar.moment_at(seconds));
        if x > track.left() {
            painter.vline(x, track.y_range(), (1.0, GREY.gamma_multiply(0.4)));
        }
        let (at, font) = (pos2(x + 4.0, track.center().y), FontId::proportional(11.0));
        painter.text(at, Align2::LEFT_CENTER, words::clock(seconds), font, hex(0xc9ccd0));
    }
    if let Some((_, moment)) = branch.fork.filter(|&(_, moment)| moment > Moment::START) {
        painter.vline(scale.x(moment), track.y_range(), (2.0, YELLOW));
    }
}

/// They stand on the line `y`, and reach up or down by `side`. It gives back the one pointed at.
fn paint_marks<'a>(
    ui: &Ui,
    mut marks: &'a [Entry],
    scale: Scale,
    (y, side): (f32, f32),
    colour: Color32,
    pointer: Option<Pos2>,
) -> Option<&'a Entry> {
    let mut pointed_at = None;
    while let Some((mark, rest)) = marks.split_first() {
        let tip = pos2(scale.x(mark.moment), y + side);
        let middle = tip + vec2(0.0, 4.0 * side);
        if side < 0.0 {
            let corners = vec![tip, tip + vec2(-3.5, -7.0), tip + vec2(3.5, -7.0)];
            ui.painter().add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        } else {
            for arm in [vec2(3.0, 3.0), vec2(3.0, -3.0)] {
                ui.painter().line_segment([middle - arm, middle + arm], (1.8, colour));
            }
        }
        if pointer.is_some_and(|pointer| pointer.distance(middle) <= MARK_WIDTH) {
            pointed_at = Some(mark);
        }
        let clear = scale.moment(tip.x + MARK_WIDTH);
        marks = &rest[rest.partition_point(|next| next.moment < clear)..];
    }
    pointed_at
}
