//! The widgets round the map.

use std::ops::RangeInclusive;

use eframe::egui::FontId;
use eframe::egui::{
    Align, Align2, Area, Button, Color32, Frame, Grid, Label, Layout, Rect, RichText, ScrollArea,
    Slider, TextFormat, Ui, text::LayoutJob, vec2,
};

use super::theme;
use crate::Controls;

/// A game's [`Controls`], in egui.
pub(crate) struct Widgets<'a> {
    ui: &'a mut Ui,
    used: bool,
}

impl<'a> Widgets<'a> {
    pub(crate) fn new(ui: &'a mut Ui) -> Self {
        Self { ui, used: false }
    }

    pub(crate) fn was_used(&self) -> bool {
        self.used
    }

    fn note(&mut self, used: bool) -> bool {
        self.used |= used;
        used
    }
}

impl Controls for Widgets<'_> {
    fn slider(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> bool {
        let decimals = step.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
        let mut moved = *value;
        let slider = Slider::new(&mut moved, range).step_by(step.into()).fixed_decimals(decimals);
        self.ui.add(slider.text(label));
        // The slider rounds a value that nobody touched, which must not count as a change.
        let used = (moved - *value).abs() > step / 4.0;
        if used {
            *value = moved;
        }
        self.note(used)
    }

    fn toggle(&mut self, label: &str, value: &mut bool) -> bool {
        let used = self.ui.checkbox(value, label).changed();
        self.note(used)
    }

    fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        of: &[(T, &str)],
    ) -> bool {
        let before = *value;
        caption(self.ui, label);
        self.ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for &(option, name) in of {
                if ui.add(Button::new(name).selected(option == before)).clicked() {
                    *value = option;
                }
            }
        });
        self.note(*value != before)
    }

    fn button(&mut self, label: &str) -> bool {
        let used = self.ui.button(label).clicked();
        self.note(used)
    }
}

pub(crate) fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).size(11.0).color(theme::DIM));
}

/// In a browser, the way back to the site's list of demos.
pub(crate) fn link_to_index(ui: &mut Ui) {
    if cfg!(target_arch = "wasm32") {
        ui.hyperlink_to(RichText::new("All demos").color(theme::ACCENT), "index.html");
    }
}

/// A value under its name.
pub(crate) fn figure(ui: &mut Ui, name: &str, value: &str, color: Color32) {
    let mut text = LayoutJob::default();
    text.append(
        &format!("{name}\n"),
        0.0,
        TextFormat::simple(FontId::proportional(12.0), theme::DIM),
    );
    text.append(value, 0.0, TextFormat::simple(FontId::monospace(15.0), color));
    ui.add(Label::new(text).extend());
    ui.add_space(12.0);
}

pub(crate) fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(width, ui.available_height()),
        Layout::top_down(Align::Min),
        |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 3.0;
            contents(ui);
        },
    );
}

pub(crate) fn explanation(ui: &mut Ui, text: Option<String>) {
    caption(ui, "Under the mouse");
    let Some(text) = text else {
        ui.label("Point at a cell to see why it has its value.");
        return;
    };
    let text = RichText::new(text.trim_end()).monospace().size(11.5).color(theme::BRIGHT);
    ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.add(Label::new(text).extend()));
}

pub(crate) fn help<'a>(ui: &mut Ui, rows: impl Iterator<Item = &'a (&'a str, &'a str)>) {
    caption(ui, "Controls");
    Grid::new("help").spacing([10.0, 1.0]).show(ui, |ui| {
        for (keys, effect) in rows {
            ui.label(RichText::new(*keys).color(theme::BRIGHT));
            ui.label(*effect);
            ui.end_row();
        }
    });
}

/// A banner at the top of the stage.
pub(crate) fn notice(ui: &Ui, stage: Rect, text: &str) {
    let area =
        Area::new(ui.scope_id().with("notice")).interactable(false).pivot(Align2::CENTER_TOP);
    area.fixed_pos(stage.center_top() + vec2(0.0, 20.0)).show(ui.ctx(), |ui| {
        Frame::NONE.fill(theme::STAGE).corner_radius(6).inner_margin(10).show(ui, |ui| {
            ui.set_max_width(stage.width() - 60.0);
            ui.add(Label::new(RichText::new(text).size(15.0).color(theme::BRIGHT)).wrap());
        });
    });
}
