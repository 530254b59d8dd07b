//! Plots of a branch, with another laid over it.

use std::{collections::HashSet, ops::RangeInclusive};

use egui::{Color32, Label, Popup, RichText, ScrollArea, Sense, Ui, WidgetType};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, VLine};
use thorp_core::{ItemId, JobId, Thing};

use super::{timeline::round_step, widgets::named};
use crate::{
    action::Action,
    desk::Desk,
    palette::{self, GREY, PAPER, YELLOW, hex},
    session::{Branch, Measure, Subject},
    words,
};

const LEAST_WIDTH: f32 = 420.0;
const MOST_POINTS: usize = 240;
/// There are so many colours.
const MOST_LINES: usize = 8;
/// How far a plot reaches to each side, when it keeps near the playhead.
const NEAR_SECONDS: f64 = 300.0;

/// The least height of a plot, where there is room for several rows.
const LEAST_HEIGHT: f32 = 240.0;
/// More of a sort are plotted from their inspectors.
const MOST_CHOICES: usize = 100;

/// A line's name, its measure, and its points.
type Curve = (String, Measure, Vec<[f64; 2]>);

fn curves(branch: &Branch, subject: &Subject, seconds: &RangeInclusive<f64>) -> Vec<Curve> {
    let lines = branch.chart.of(subject).into_iter().flat_map(|series| series.lines());
    let curves = lines.map(|(measure, samples)| {
        let points = samples.map(|(moment, value)| [branch.calendar.seconds(moment), value]);
        (
            measure.name(branch.run()),
            measure,
            points.filter(|[time, _]| seconds.contains(time)).collect(),
        )
    });
    curves.collect()
}

/// `nth` is the line's place among those of items.
fn colour_of(measure: Measure, nth: usize) -> Color32 {
    match measure {
        Measure::Meter(meter) => palette::of_meter(meter),
        Measure::Activity(activity) => palette::of_activity(activity),
        Measure::Item(_) => palette::of_line(nth),
        Measure::Alive | Measure::Carried => palette::SKY,
        Measure::Starving => YELLOW,
        Measure::Dead => palette::VERMILION,
        Measure::InStores => palette::ORANGE,
        Measure::AtNodes => palette::GREEN,
    }
}

#[derive(Default)]
pub(super) struct Plots {
    /// By subject and name: the lines that the user has switched on or off.
    switched: HashSet<(Subject, String)>,
    keeps_near: bool,
    shows_difference: bool,
}

impl Plots {
    /// From right to left.
    pub(super) fn options(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        ui.toggle_value(&mut self.keeps_near, "Near now")
            .on_hover_text("Five minutes to each side");
        if let Some(other) = desk.session.compared() {
            let [own, other] = [desk.branch(), other].map(|branch| branch.number.0);
            ui.toggle_value(&mut self.shows_difference, "Difference");
            let text = match self.shows_difference {
                true => format!("Branch {own} less branch {other}."),
                false => format!("Solid: branch {own}. Dashed: branch {other}."),
            };
            ui.add(Label::new(RichText::new(text).weak()).truncate()).on_hover_text(
                "Past a branch's end, its lines show what comes if nobody steps in.",
            );
        }
    }

    /// It shows as many of `subjects` as there is room for, and changes one only when the user does.
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, subjects: &mut [Subject]) {
        let room = ui.available_rect_before_wrap();
        let rows = ((room.height() / LEAST_HEIGHT) as usize).clamp(1, 2);
        let columns =
            ((room.width() / LEAST_WIDTH) as usize).clamp(1, (subjects.len() / rows).max(1));
        let size = room.size() / egui::vec2(columns as f32, rows as f32);
        for (nth, subject) in subjects.iter_mut().enumerate().take(rows * columns) {
            let corner =
                room.min + size * egui::vec2((nth % columns) as f32, (nth / columns) as f32);
            let cell = egui::Rect::from_min_size(corner, size - egui::vec2(6.0, 2.0));
            self.cell(
                &mut ui.new_child(egui::UiBuilder::new().id_salt(nth).max_rect(cell)),
                desk,
                nth,
                subject,
            );
        }
    }

    fn cell(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, nth: usize, subject: &mut Subject) {
        let branch = desk.branch();
        let now = branch.calendar.seconds(desk.session.playhead());
        let reach = if self.keeps_near { NEAR_SECONDS } else { f64::INFINITY };
        let horizon = desk.session.horizon().filter(|_| desk.session.compared().is_some());
        let seconds = now - reach
            ..=(now + reach).min(horizon.map_or(f64::INFINITY, |it| branch.calendar.seconds(it)));
        let others =
            desk.session.compared().map(|other| (other.number.0, curves(other, subject, &seconds)));

        let (mut lines, mut items) = (Vec::new(), 0);
        ui.horizontal_wrapped(|ui| {
            let chosen = choose(ui, desk, &format!("Plot {}", nth + 1), subject);
            for (place, (name, measure, mut own)) in
                curves(branch, subject, &seconds).into_iter().enumerate()
            {
                let colour = colour_of(measure, items);
                items += usize::from(matches!(measure, Measure::Item(_)));
                if !self.legend_entry(
                    ui,
                    (subject.clone(), name.clone()),
                    colour,
                    place < MOST_LINES,
                ) {
                    continue;
                }
                let other = others.as_ref().and_then(|(number, curves)| {
                    Some((number, &curves.iter().find(|it| it.0 == name)?.2))
                });
                match other {
                    _ if others.is_some() && self.shows_difference => {
                        own = other.map(|(_, other)| difference(&own, other)).unwrap_or(own);
                    }
                    Some((number, other)) => {
                        let line = Line::new(format!("{name}, branch {number}"), thinned(other));
                        lines.push(
                            line.color(colour).width(1.2).style(LineStyle::Dashed { length: 4.0 }),
                        );
                    }
                    None => {}
                }
                lines.push(Line::new(name, thinned(&own)).color(colour).width(1.8));
            }
            chosen.into_iter().for_each(|chosen| *subject = chosen);
        });
        if let Some(seconds) = plot(ui, desk, lines, now) {
            desk.ask(Action::GoTo(branch.calendar.moment_at(seconds)));
        }
    }

    /// Whether its line is drawn.
    fn legend_entry(
        &mut self,
        ui: &mut Ui,
        key: (Subject, String),
        colour: Color32,
        at_first: bool,
    ) -> bool {
        let is_on = at_first != self.switched.contains(&key);
        let text = RichText::new(&key.1).size(12.5);
        let text = if is_on { text.color(colour) } else { text.color(GREY).strikethrough() };
        let label = ui.add(Label::new(text).sense(Sense::CLICK).extend());
        if label.on_hover_text("Click to hide or show").clicked() && !self.switched.remove(&key) {
            self.switched.insert(key);
        }
        is_on
    }
}

fn choose(ui: &mut Ui, desk: &Desk<'_>, name: &str, current: &Subject) -> Option<Subject> {
    let (world, names, mut chosen) = (desk.world(), desk.names(), None);
    let button = named(
        ui.add(egui::Button::new(current.title(desk.run())).right_text("⏷")),
        WidgetType::ComboBox,
        name,
    );
    let mut offer = |ui: &mut Ui, subjects: &mut dyn Iterator<Item = Subject>| {
        for subject in subjects.take(MOST_CHOICES) {
            if ui.selectable_label(subject == *current, subject.title(desk.run())).clicked() {
                chosen = Some(subject);
            }
        }
    };
    let thing = |thing: Thing| Subject::Thing(names.of(thing).into());
    Popup::menu(&button).show(|ui| {
        offer(ui, &mut Subject::GENERAL.into_iter());
        ui.separator();
        let sorts: [(_, &mut dyn Iterator<Item = Subject>); 5] = [
            (
                "An item",
                &mut ItemId::first(world.items().len())
                    .map(|it| Subject::Item(names.of_item(it).into())),
            ),
            (
                "A job",
                &mut JobId::first(world.jobs().len())
                    .map(|it| Subject::Job(names.of_job(it).into())),
            ),
            (
                "A faction",
                &mut desk.session.factions().iter().map(|(it, _)| Subject::Faction(it.0)),
            ),
            ("A store", &mut world.stores().map(|it| thing(it.id().into()))),
            ("A node", &mut world.nodes().map(|it| thing(it.id().into()))),
        ];
        for (title, subjects) in sorts {
            let mut subjects = subjects.peekable();
            if subjects.peek().is_some() {
                ui.menu_button(title, |ui| {
                    ScrollArea::vertical().max_height(360.0).show(ui, |ui| offer(ui, &mut subjects))
                });
            }
        }
    });
    chosen
}

/// At the times that both have. One branch may have more samples than the other.
fn difference(own: &[[f64; 2]], other: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let less_other = |&[time, value]: &[f64; 2]| {
        let place = other.binary_search_by(|point| point[0].total_cmp(&time)).ok()?;
        Some([time, value - other[place][1]])
    };
    own.iter().filter_map(less_other).collect()
}

/// Means over even stretches, so that a long run is no slower to draw.
fn thinned(all: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mean = |part: &[[f64; 2]]| {
        [0, 1].map(|axis| part.iter().map(|point| point[axis]).sum::<f64>() / part.len() as f64)
    };
    all.chunks(all.len().div_ceil(MOST_POINTS).max(1)).map(mean).collect()
}

/// It gives back the time that was clicked.
fn plot(ui: &mut Ui, desk: &Desk<'_>, lines: Vec<Line<'_>>, now: f64) -> Option<f64> {
    let branch = desk.branch();
    let fork = branch.fork.filter(|(_, at)| at.0 > 0).map(|(_, at)| branch.calendar.seconds(at));
    let axis = |hints: AxisHints<'static>| hints.label_spacing(8.0..=9.0);
    let plot = Plot::new("plot")
        .sense(Sense::CLICK)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_y(false)
        .include_x(now.max(branch.calendar.seconds(Default::default()) + 30.0))
        .set_margin_fraction([0.04, 0.06].into())
        .grid_spacing(8.0..=9.0)
        .grid_color(hex(0x2c3138))
        .custom_x_axes(vec![axis(AxisHints::new_x()).formatter(|mark, _| {
            if mark.value < 0.0 { String::new() } else { words::clock(mark.value) }
        })])
        .custom_y_axes(vec![axis(AxisHints::new_y()).min_thickness(30.0)])
        .x_grid_spacer(|input| marks(&input, round_step(input.base_step_size * 8.0)))
        .y_grid_spacer(|input| marks(&input, round_amount(input.base_step_size * 3.0)))
        .label_formatter(|hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } if !plot_name.is_empty() => {
                Some(format!("{plot_name}\n{:.1} at {}", position.y, words::clock(position.x)))
            }
            _ => None,
        });
    // Two branches are told apart better on an axis that need not reach zero.
    let plot =
        if desk.session.compared().is_some() { plot } else { plot.include_y(0.0).include_y(4.0) };
    let shown = plot.show(ui, move |plot| {
        lines.into_iter().for_each(|line| plot.line(line));
        for (seconds, colour) in
            [(fork.filter(|fork| (fork - now).abs() <= NEAR_SECONDS), YELLOW), (Some(now), PAPER)]
        {
            if let Some(seconds) = seconds {
                plot.vline(
                    VLine::new("", seconds).color(colour.gamma_multiply(0.6)).allow_hover(false),
                );
            }
        }
        plot.pointer_coordinate()
    });
    shown.inner.filter(|_| shown.response.clicked()).map(|point| point.x)
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_amount(least: f64) -> f64 {
    let power = 10f64.powf(least.max(0.1).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|it| it * power)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

fn marks(input: &GridInput, step: f64) -> Vec<GridMark> {
    let [first, end] = [input.bounds.0, input.bounds.1].map(|bound| (bound / step).ceil() as i64);
    (first..end)
        .take(100)
        .map(|nth| GridMark { value: nth as f64 * step, step_size: step })
        .collect()
}
