//! Naming branches, how two of them differ, and whether that outlasts other seeds.

use egui::{Button, Label, ProgressBar, RichText, ScrollArea, Sense, Ui, pos2, vec2};

use super::{fields, widgets::choice};
use crate::{
    action::Action,
    design,
    desk::Desk,
    palette::{ALARM, GREY, ORANGE, SKY, WELL},
    session::{
        Branch, BranchNumber, Moment,
        trial::{self, Course, SEEDS, Spread},
    },
    task::Task,
    words,
};

const MOST_DIFFERENCES: usize = 40;
/// A branch by itself is tried for at least so long.
const LEAST_SECONDS: u64 = 300;
const NO_OTHER: &str = "(no other)";

/// The branches that are shown, each with how many edits it has.
type Pair = Vec<(BranchNumber, usize)>;

#[derive(Default)]
pub(super) struct Compare {
    pair: Pair,
    differences: Vec<String>,
    task: Option<Task<Result<Vec<Spread>, String>>>,
    tried: Pair,
    tried_until: Moment,
    spreads: Option<Result<Vec<Spread>, String>>,
}

impl Compare {
    pub(super) fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub(super) fn collect(&mut self) {
        self.spreads = Task::take_finished(&mut self.task).or(self.spreads.take());
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let shown = Vec::from_iter([desk.branch()].into_iter().chain(desk.session.compared()));
        let pair =
            Pair::from_iter(shown.iter().map(|branch| (branch.number, branch.edits().len())));
        if pair != self.pair {
            let differences =
                shown.get(1).map(|other| differences(other, shown[0])).unwrap_or_default();
            // A trial takes a while, so it outlasts a further command on the same branches.
            if !pair.iter().map(|it| it.0).eq(self.pair.iter().map(|it| it.0)) {
                *self = Self::default();
            }
            (self.pair, self.differences) = (pair, differences);
        }
        ui.horizontal_top(|ui| {
            ui.allocate_ui(
                vec2((ui.available_width() * 0.36).min(460.0), ui.available_height()),
                |ui| {
                    ScrollArea::vertical()
                        .id_salt("branches")
                        .auto_shrink(false)
                        .show(ui, |ui| ui.vertical(|ui| self.branches(ui, desk)));
                },
            );
            ui.separator();
            ui.vertical(|ui| self.seeds(ui, desk, &shown));
        });
    }

    fn branches(&self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let (own, other) = (desk.branch(), desk.session.compared());
        ui.horizontal(|ui| {
            ui.colored_label(ORANGE, format!("Branch {}", own.number.0));
            let name = if own.is_named { &own.label } else { "" };
            if let Some(name) = fields::hinted(
                ui,
                "Name of this branch",
                name,
                "Give it a name",
                ui.available_width() - 16.0,
            ) {
                desk.ask(Action::NameBranch(own.number, name));
            }
        });
        ui.horizontal(|ui| {
            ui.colored_label(SKY, "against");
            let others =
                Vec::from_iter(desk.session.branches().iter().filter(|it| it.number != own.number));
            let names = [NO_OTHER.into()].into_iter().chain(others.iter().map(|it| it.name()));
            if let Some(name) =
                choice(ui, "Compare with", &other.map_or(NO_OTHER.into(), Branch::name), names)
            {
                desk.ask(Action::CompareWith(
                    others.iter().find(|it| it.name() == name).map(|it| it.number),
                ));
            }
        });
        let Some(horizon) = desk.session.horizon().filter(|_| other.is_some()) else {
            ui.weak("Change something, or press Branch here, to have two branches to compare.");
            return;
        };
        ui.horizontal(|ui| {
            ui.weak("both up to");
            let text = fields::typed(
                ui,
                "Compare up to",
                &words::clock(own.calendar.seconds(horizon)),
                64.0,
            );
            ui.weak(format!("tick {}", own.calendar.tick(horizon)));
            text.into_iter().for_each(|text| desk.ask(until(&text, own)));
        });
        if self.differences.is_empty() {
            ui.label("They do not differ yet.");
        }
        self.differences
            .iter()
            .take(MOST_DIFFERENCES)
            .for_each(|line| _ = ui.add(Label::new(line).wrap()));
        if self.differences.len() > MOST_DIFFERENCES {
            ui.weak(format!("and {} more", self.differences.len() - MOST_DIFFERENCES));
        }
    }

    fn seeds(&mut self, ui: &mut Ui, desk: &Desk<'_>, shown: &[&Branch]) {
        ui.horizontal(|ui| {
            if let Some(task) = &self.task {
                ui.add(ProgressBar::new(task.progress()).desired_width(200.0).show_percentage());
                self.task = self.task.take().filter(|_| !ui.button("Stop").clicked());
                return;
            }
            let has_scenarios = shown.iter().all(|branch| branch.source.is_some());
            let button =
                ui.add_enabled(has_scenarios, Button::new(format!("Try on {SEEDS} seeds")));
            if button.on_disabled_hover_text("This world did not come from a scenario.").clicked() {
                let least = Moment(if shown.len() > 1 {
                    1
                } else {
                    shown[0].calendar.ticks_in(LEAST_SECONDS)
                });
                let (courses, seed) = (
                    Vec::from_iter(shown.iter().filter_map(|branch| Course::of(branch))),
                    desk.world().seed(),
                );
                let end = desk.session.horizon().unwrap_or_default().max(least);
                self.task = Some(Task::start(move |progress| {
                    trial::spreads(&courses, seed, end, progress)
                }));
                (self.tried, self.tried_until, self.spreads) = (self.pair.clone(), end, None);
            }
            ui.add(
                Label::new(
                    RichText::new(match self.spreads {
                        Some(Ok(_)) if self.tried != self.pair => {
                            "This was before the last command.".into()
                        }
                        Some(Ok(_)) => format!(
                            "Up to {}, with a dot for each seed.",
                            words::clock(shown[0].calendar.seconds(self.tried_until))
                        ),
                        _ => "It tells an effect from luck, and runs in the background.".into(),
                    })
                    .weak(),
                )
                .truncate(),
            );
        });
        match &self.spreads {
            Some(Ok(spreads)) => {
                ScrollArea::vertical()
                    .id_salt("spreads")
                    .auto_shrink(false)
                    .show(ui, |ui| spreads.iter().for_each(|it| spread(ui, it)));
            }
            Some(Err(problem)) => _ = ui.colored_label(ALARM, problem),
            None => {}
        }
    }
}

/// It takes a time such as `12:30`, or a tick. With nothing it chooses by itself again.
fn until(text: &str, branch: &Branch) -> Action {
    let seconds = || {
        text.split(':')
            .try_fold(0.0, |sum, part| Some(sum * 60.0 + f64::from(part.parse::<u32>().ok()?)))
    };
    let moment = match text.replace([',', '_', ' '], "").parse() {
        _ if text.is_empty() => return Action::CompareUntil(None),
        Ok(tick) => Some(branch.calendar.moment(thorp_core::Tick(tick)))
            .filter(|moment| moment.0 <= u64::MAX / 2),
        Err(_) => seconds().map(|seconds| branch.calendar.moment_at(seconds)),
    };
    let complaint = || {
        Action::Complain(format!(
            "“{}” is not a time such as 12:30, or a tick of this world.",
            words::short(text)
        ))
    };
    moment.map_or_else(complaint, |moment| Action::CompareUntil(Some(moment)))
}

fn differences(old: &Branch, new: &Branch) -> Vec<String> {
    let texts =
        old.source.as_ref().zip(new.source.as_ref()).filter(|(old, new)| old.text != new.text);
    let mut lines =
        texts.map(|(old, new)| design::differences(&old.text, &new.text)).unwrap_or_default();
    for (own, other) in [(new, old), (old, new)] {
        lines.extend(own.edits().iter().filter(|edit| !other.edits().contains(edit)).map(|edit| {
            format!(
                "Only in {}, at {}: {}",
                own.number.0,
                words::clock(own.calendar.seconds(edit.moment)),
                edit.in_words()
            )
        }));
    }
    lines
}

fn spread(ui: &mut Ui, spread: &Spread) {
    let all = || spread.values.iter().flatten().copied();
    let (least, most) =
        (all().fold(f64::INFINITY, f64::min), all().fold(f64::NEG_INFINITY, f64::max));
    ui.horizontal(|ui| {
        let cell = |ui: &mut Ui, width: f32, text: RichText| {
            ui.allocate_ui(vec2(width, 20.0), |ui| {
                ui.set_width(width);
                ui.add(Label::new(text).truncate());
            });
        };
        cell(ui, 120.0, RichText::new(&spread.name));
        let (rect, response) = ui.allocate_exact_size(
            vec2((ui.available_width() - 270.0).clamp(60.0, 420.0), 20.0),
            Sense::hover(),
        );
        ui.painter().rect_filled(rect, 3, WELL);
        for (values, (colour, y)) in spread.values.iter().zip([(ORANGE, 6.0), (SKY, 14.0)]) {
            for value in values {
                let share = if most > least { (value - least) / (most - least) } else { 0.5 };
                ui.painter().circle_filled(
                    pos2(rect.left() + 5.0 + (rect.width() - 10.0) * share as f32, rect.top() + y),
                    2.6,
                    colour.gamma_multiply(0.7),
                );
            }
        }
        response.on_hover_text(format!("From {least:.1} to {most:.1}"));
        for (values, colour) in spread.values.iter().zip([ORANGE, SKY]) {
            cell(ui, 44.0, RichText::new(format!("{:.1}", trial::mean(values))).color(colour));
        }
        if let Some((mean, margin)) = spread.difference() {
            let is_clear = mean.abs() > margin;
            let text = RichText::new(match (mean, margin) {
                (0.0, 0.0) => "no difference".into(),
                _ if is_clear => format!("an effect: {mean:+.1} ± {margin:.1}"),
                _ => format!("noise: {mean:+.1} ± {margin:.1}"),
            });
            ui.label(if is_clear { text.strong() } else { text.color(GREY) }).on_hover_text(
                "The mean difference, seed by seed, with its 99.5% confidence interval",
            );
        }
    });
}
