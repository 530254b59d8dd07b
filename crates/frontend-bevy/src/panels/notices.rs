//! A message over the map about what the user has just done. It fades, or gives way to the next.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, Frame, Id, Label, Order, Rect, RichText, Ui, vec2};

use super::widgets::icon_button;
use crate::palette::{ALARM, SKY, WELL};

const NEWS_SECONDS: f64 = 6.0;
const FAILURE_SECONDS: f64 = 20.0;

/// Each has the time at which it was first shown.
#[derive(Default)]
pub(crate) struct Notices {
    news: Option<(String, Option<f64>)>,
    failure: Option<(String, Option<f64>)>,
}

impl Notices {
    pub(crate) fn tell(&mut self, news: impl Into<String>) {
        *self = Self { news: Some((news.into(), None)), failure: None };
    }

    pub(crate) fn fail(&mut self, problem: String) {
        *self = Self { news: None, failure: Some((problem, None)) };
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::default();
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
        self.failure.take_if(|(_, since)| now > *since.get_or_insert(now) + FAILURE_SECONDS);
        if self.news.is_some() || self.failure.is_some() {
            ctx.request_repaint_after(Duration::from_secs(1));
        }
        let news = Vec::from_iter(self.news.iter().map(|(news, _)| news).chain(&hint));
        if news.is_empty() && self.failure.is_none() && scenario_error.is_none() {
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
            self.failure.take_if(|(problem, _)| {
                card(ui, ALARM, |ui| {
                    ui.horizontal_top(|ui| {
                        let is_closed = icon_button(ui, "🗙", "Close").clicked();
                        ui.add(Label::new(text_of(problem)).wrap().selectable(true));
                        is_closed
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
