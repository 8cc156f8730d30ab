//! Colours and spacing.

use eframe::egui::{Color32, Frame, Margin, Theme, Ui, Visuals, vec2};

use crate::Color;

pub(crate) const ACCENT: Color32 = Color32::from_rgb(70, 225, 165);
pub(crate) const BRIGHT: Color32 = Color32::from_rgb(240, 243, 248);
pub(crate) const DIM: Color32 = Color32::from_rgb(145, 155, 173);
pub(crate) const STAGE: Color32 = Color32::from_rgb(16, 19, 26);
pub(crate) const WALL: Color32 = Color32::from_rgb(52, 59, 74);
pub(crate) const MISTAKE: Color32 = Color32::from_rgb(255, 120, 120);
const PANEL: Color32 = Color32::from_rgb(26, 30, 40);

pub(crate) fn color([red, green, blue]: Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever reads better on `ground`.
pub(crate) fn ink_on(ground: Color32) -> Color32 {
    if ground.intensity() > 0.55 { STAGE } else { Color32::WHITE }
}

pub(crate) fn panel() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(14, 10))
}

pub(crate) fn apply(ui: &mut Ui) {
    ui.ctx().set_theme(Theme::Dark);
    let style = ui.style_mut();
    style.visuals = Visuals::dark();
    style.visuals.selection.bg_fill = Color32::from_rgb(22, 122, 92);
    style.visuals.selection.stroke.color = Color32::WHITE;
    style.visuals.slider_trailing_fill = true;
    let widgets = &mut style.visuals.widgets;
    widgets.noninteractive.fg_stroke.color = Color32::from_rgb(196, 203, 216);
    widgets.noninteractive.bg_stroke.color = WALL;
    widgets.inactive.fg_stroke.color = BRIGHT;
    (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (WALL, WALL);
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.slider_width = 96.0;
    style.interaction.selectable_labels = false;
}
