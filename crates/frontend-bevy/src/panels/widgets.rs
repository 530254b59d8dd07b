//! Small parts that several panels use.

use std::{fmt::Debug, hash::Hash};

use egui::{
    Align, Button, Color32, ComboBox, Image, Layout, Rect, Response, RichText, Sense, TextEdit,
    TextWrapMode, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, vec2,
};
use thorp_core::Thing;

use crate::{
    action::Action,
    desk::Desk,
    map::Sprite,
    palette::{GREY, WELL},
    words,
};

/// Gives a widget the name that a screen reader says.
pub(super) fn named(response: Response, sort: WidgetType, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(sort, response.enabled(), name));
    response
}

pub(super) fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let response = ui.add(Button::new(icon).min_size(vec2(26.0, 0.0)));
    named(response, WidgetType::Button, name).on_hover_text(name)
}

pub(super) fn search_box(ui: &mut Ui, text: &mut String, name: &str, width: f32) {
    let response = ui.add(TextEdit::singleline(text).hint_text(name).desired_width(width));
    named(response, WidgetType::TextEdit, name);
}

/// A list to choose from. It gives back a choice other than `current`.
pub(super) fn choice<T: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = T>,
) -> Option<T> {
    let list = ComboBox::from_id_salt(name).selected_text(words::short(current)).truncate();
    let shown = list.show_ui(ui, |ui| {
        choices.into_iter().fold(None, |chosen, it| {
            let is_current = it.as_ref() == current;
            let is_clicked = ui.selectable_label(is_current, words::short(it.as_ref())).clicked();
            if is_clicked && !is_current { Some(it) } else { chosen }
        })
    });
    named(shown.response, WidgetType::ComboBox, name);
    shown.inner.flatten()
}

pub(super) fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(GREY).extra_letter_spacing(0.8));
}

/// The widths of the column of names in a form, for short names and for long ones.
pub(super) const NARROW: f32 = 76.0;
const WIDE: f32 = 138.0;

/// A line of a form. A `Grid` would take a frame to find its widths, and move under the pointer.
pub(super) fn line<R>(
    ui: &mut Ui,
    width: f32,
    name: impl FnOnce(&mut Ui),
    value: impl FnOnce(&mut Ui) -> R,
) -> R {
    let (height, across) = (ui.spacing().interact_size.y, Layout::left_to_right(Align::Center));
    let line = ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(width, height), across, |ui| {
            ui.set_min_size(vec2(width, height));
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            name(ui);
        });
        ui.horizontal_wrapped(value).inner
    });
    line.inner
}

pub(super) fn row<R>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    line(ui, NARROW, |ui| _ = ui.weak(name), value)
}

pub(super) fn wide_row<R>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    line(ui, WIDE, |ui| _ = ui.weak(name), value)
}

pub(super) fn fact(ui: &mut Ui, name: &str, value: impl Into<RichText>) {
    row(ui, name, |ui| ui.label(value.into()));
}

/// Its name, which a click selects and brings into sight.
pub(super) fn link(ui: &mut Ui, desk: &mut Desk<'_>, thing: impl Into<Thing>) {
    let thing = thing.into();
    if ui.link(desk.name(thing)).clicked() {
        desk.ask(Action::Reveal(thing));
    }
}

/// The first few as links, and how many more there are.
pub(super) fn links<T: Into<Thing> + Copy>(ui: &mut Ui, desk: &mut Desk<'_>, things: &[T]) {
    const MOST: usize = 6;
    things.iter().take(MOST).for_each(|&thing| link(ui, desk, thing));
    if things.len() > MOST {
        ui.weak(format!("and {} more", things.len() - MOST));
    }
}

pub(super) fn picture(ui: &mut Ui, sprite: Sprite, tint: Color32, side: f32) {
    let texture = sprite.texture(ui.ctx());
    ui.add(Image::new((texture.id(), Vec2::splat(side))).tint(tint));
}

/// A villager in that dress.
pub(super) fn portrait(ui: &mut Ui, (hat, cloth): (Option<Sprite>, Color32), side: f32) {
    let rect = ui.allocate_exact_size(Vec2::splat(side), Sense::hover()).0;
    let body = [
        (Sprite::Standing, Color32::WHITE),
        (Sprite::Tunic, cloth),
        (Sprite::Head, Color32::WHITE),
    ];
    for (sprite, tint) in body.into_iter().chain(hat.map(|hat| (hat, cloth))) {
        Image::new((sprite.texture(ui.ctx()).id(), rect.size())).tint(tint).paint_at(ui, rect);
    }
}

/// A bar that is filled to `share`, from 0 to 1.
pub(super) fn bar(ui: &mut Ui, size: Vec2, share: f32, colour: Color32) -> Rect {
    let rect = ui.allocate_exact_size(size, Sense::hover()).0;
    let filled = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0));
    ui.painter().rect_filled(rect, 3.0, WELL);
    if filled.width() > 0.0 {
        ui.painter().rect_filled(filled, 3.0, colour);
    }
    rect
}

/// Takes all the room that is left, and never asks its panel for more.
pub(super) fn in_the_rest(ui: &mut Ui, id: impl Hash + Debug, contents: impl FnOnce(&mut Ui)) {
    let rest = ui.available_rect_before_wrap();
    let mut inner = ui.new_child(UiBuilder::new().id_salt(id).max_rect(rest));
    inner.shrink_clip_rect(rest.expand(2.0));
    contents(&mut inner);
    ui.advance_cursor_after_rect(rest);
}
