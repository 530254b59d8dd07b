//! The panels of the edit mode: the palette at the left, and the forms at the right.

mod definitions;
mod form;
mod palette;
mod selected;

use egui::{ScrollArea, Ui};

use crate::{
    design::{Owner, Sort, WORLD},
    desk::Desk,
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Definitions,
    Selected,
    World,
}

#[derive(Default)]
pub(super) struct Build {
    tab: Tab,
    /// The one definition whose form is unfolded.
    open: Option<(Sort, String)>,
    pub(super) palette: palette::Palette,
}

impl Build {
    pub(super) fn forms(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let Some(document) = desk.session.document() else { return };
        // The old tab is drawn once more, so that a field in it gives up what was typed.
        let shown = self.tab;
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (tab, name) in [
                (Tab::Definitions, "Definitions"),
                (Tab::Selected, "Selected"),
                (Tab::World, "World"),
            ] {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        ScrollArea::vertical().id_salt(shown as u8).auto_shrink(false).show(ui, |ui| match shown {
            Tab::Definitions => definitions::show(ui, desk, document, &mut self.open),
            Tab::Selected => selected::show(ui, desk, document),
            Tab::World => {
                form::show(ui, desk, &Owner::World, "the world", document.as_table(), WORLD)
            }
        });
    }

    pub(super) fn show_selected(&mut self) {
        self.tab = Tab::Selected;
    }

    pub(super) fn show_definition(&mut self, sort: Sort, name: String) {
        (self.tab, self.open) = (Tab::Definitions, Some((sort, name)));
    }
}
