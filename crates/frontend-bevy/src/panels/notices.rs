//! Messages over the map. News fades; a problem stays until it is closed.

use std::{fmt::Display, time::Duration};

use egui::{Align2, Area, Color32, Context, Frame, Id, Label, Order, Rect, RichText, Ui, vec2};

use super::widgets::icon_button;
use crate::palette::{ALARM, SKY, WELL, YELLOW};

const NEWS_SECONDS: f64 = 6.0;
/// More would hide the map.
const MOST_PROBLEMS: usize = 3;

#[derive(Default)]
pub(crate) struct Notices {
    /// With the time at which it was first shown.
    news: Option<(String, Option<f64>)>,
    problems: Vec<(String, Color32)>,
}

impl Notices {
    pub(crate) fn tell(&mut self, news: impl Into<String>) {
        self.news = Some((news.into(), None));
    }

    pub(crate) fn fail(&mut self, problem: String) {
        self.news = None;
        self.keep(problem, ALARM);
    }

    pub(crate) fn warn_of(&mut self, warnings: &[impl Display]) {
        let Some(first) = warnings.first() else { return };
        let more = match warnings.len() - 1 {
            0 => String::new(),
            more => format!("\nand {more} more, which `thorp check` lists"),
        };
        self.keep(format!("{first}{more}"), YELLOW);
    }

    fn keep(&mut self, problem: String, colour: Color32) {
        self.problems.retain(|(own, _)| *own != problem);
        self.problems.push((problem, colour));
        self.problems.drain(..self.problems.len().saturating_sub(MOST_PROBLEMS));
    }

    pub(crate) fn show(
        &mut self,
        ctx: &Context,
        map: Rect,
        scenario_error: Option<&str>,
        hint: Option<String>,
    ) {
        let now = ctx.input(|input| input.time);
        self.news.take_if(|(_, since)| now > *since.get_or_insert(now) + NEWS_SECONDS);
        if self.news.is_some() {
            ctx.request_repaint_after(Duration::from_secs(1));
        }
        let news = Vec::from_iter(self.news.iter().map(|(news, _)| news).chain(&hint));
        if news.is_empty() && self.problems.is_empty() && scenario_error.is_none() {
            return;
        }
        let area = Area::new(Id::new("notices")).order(Order::Middle).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(map.left_bottom() + vec2(8.0, -8.0)).show(ctx, |ui| {
            ui.set_max_width((map.width() - 16.0).clamp(100.0, 720.0));
            if let Some(error) = scenario_error {
                card(ui, ALARM, |ui| {
                    ui.colored_label(ALARM, "The file has an error, so the old world stays.");
                    ui.label(text_of(error));
                });
            }
            self.problems.retain(|(problem, colour)| {
                card(ui, *colour, |ui| {
                    ui.horizontal_top(|ui| {
                        let is_closed = icon_button(ui, "🗙", "Close").clicked();
                        ui.add(Label::new(text_of(problem)).wrap().selectable(true));
                        !is_closed
                    })
                    .inner
                })
            });
            for news in news {
                card(ui, SKY, |ui| ui.label(news));
            }
        });
    }
}

/// An error of several lines points into one of them.
fn text_of(problem: &str) -> RichText {
    let text = RichText::new(problem.trim_end());
    if problem.contains('\n') { text.monospace() } else { text }
}

fn card<R>(ui: &mut Ui, edge: Color32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(WELL).stroke((1.0, edge)).corner_radius(6).inner_margin(7);
    frame.show(ui, contents).inner
}
