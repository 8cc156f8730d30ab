//! The sliders, and the lists of questions and layers.

use std::ops::RangeInclusive;

use defilade_scenario::Board;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, ComboBox, FontId, Label, Layout, RichText, ScrollArea, Slider, SliderClamping,
    TextFormat, Ui, WidgetInfo, vec2,
};

use super::Playground;
use crate::playground::picture::{Subject, answer_color};
use crate::playground::{Knob, Run};
use crate::viewer::{panel, theme};

/// A list shows no more than this many, as a generated file may have thousands.
const MOST_LISTED: usize = 200;

/// The channels of the stock layers that are offered for each faction.
const CHANNELS: [&str; 11] = [
    "own",
    "allied",
    "enemy",
    "balance",
    "tension",
    "vulnerability",
    "visible",
    "explored",
    "seen-for",
    "unseen-for",
    "at-risk",
];

impl Playground {
    pub(super) fn sidebar(&mut self, ui: &mut Ui) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.knobs(ui, "Weights", true);
            if let Some((run, (_, _, shown))) = self.session.run().zip(self.picture.as_ref())
                && let Some(subject) = questions(ui, run, shown).or(layers(ui, &run.board, shown))
            {
                self.subject = Some(subject);
                ui.ctx().request_repaint();
            }
            self.knobs(ui, "Sizes", false);
        });
    }

    fn knobs(&mut self, ui: &mut Ui, caption: &str, are_weights: bool) {
        let knobs = self.session.knobs().iter().enumerate();
        let knobs: Vec<_> =
            knobs.filter(|it| it.1.is_weight == are_weights).take(MOST_LISTED).collect();
        if knobs.is_empty() {
            return;
        }
        panel::caption(ui, caption);
        let mut moved = None;
        for &(index, knob) in &knobs {
            ui.push_id(index, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.spacing_mut().slider_width = ui.available_width() - 58.0;
                let mut name = LayoutJob::default();
                let format = |color| TextFormat::simple(FontId::proportional(12.5), color);
                name.append(&knob.owner, 0.0, format(theme::DIM));
                name.append(&knob.label, 6.0, format(theme::BRIGHT));
                ui.add(Label::new(name).truncate());

                let name = format!("{} {}", knob.owner, knob.label);
                moved = slider(ui, &name, knob.value, range_of(knob), "")
                    .map(|it| (index, it))
                    .or(moved);
            });
        }
        ui.separator();
        if let Some((index, value)) = moved {
            let outcome = self.session.set_knob(index, value);
            self.check(outcome);
        }
    }
}

/// A slider's range, and how many decimals tell its values apart.
type Scale = (RangeInclusive<f64>, usize);

/// A round range with room to spare.
fn range_of(knob: &Knob) -> Scale {
    let size = knob.value.abs();
    let bound = match size {
        0.0 => 2.0,
        _ => {
            let power = 10f64.powf((1.5 * size).log10().floor());
            [2.0, 5.0]
                .map(|it| it * power)
                .into_iter()
                .find(|&it| it > 1.5 * size)
                .unwrap_or(10.0 * power)
        }
    };
    let decimals = (1.4 - bound.log10()).ceil().clamp(0.0, 12.0) as usize;
    (if knob.is_weight { -bound } else { 0.0 }..=bound, decimals)
}

/// Gives the new value if the user moved it. The range never shrinks, and grows only between drags.
pub(super) fn slider(
    ui: &mut Ui,
    name: &str,
    value: f64,
    wanted: Scale,
    prefix: &str,
) -> Option<f64> {
    let (id, mut moved) = (ui.scope_id().with(name), value);
    let kept = ui.data(|data| data.get_temp::<(Scale, bool)>(id));
    let kept = kept.filter(|(kept, was_held)| *was_held || kept.0.end() > wanted.0.end());
    let (range, decimals) = kept.map_or(wanted, |(kept, _)| kept);
    let slider = Slider::new(&mut moved, range.clone()).clamping(SliderClamping::Never);
    let response = ui.add(slider.custom_formatter(|it, _| format!("{it}")).prefix(prefix));
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), value, name));
    let is_held = response.is_pointer_button_down_on() || response.drag_stopped();
    ui.data_mut(|data| data.insert_temp(id, ((range, decimals), is_held)));
    // A number that was typed keeps all its digits.
    let rounded = format!("{moved:.decimals$}").parse().ok().filter(|_| is_held);
    (moved != value && moved.is_finite()).then(|| rounded.unwrap_or(moved))
}

fn questions(ui: &mut Ui, run: &Run, shown: &Option<Subject>) -> Option<Subject> {
    if run.replies.is_empty() {
        return None;
    }
    panel::caption(ui, "Questions");
    let mut chosen = None;
    ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for (index, reply) in run.replies.iter().enumerate().take(MOST_LISTED) {
            let subject = Some(Subject::Question(reply.name.clone()));
            let mut text = LayoutJob::default();
            let format = |size, color| TextFormat::simple(FontId::proportional(size), color);
            text.append(&reply.name, 0.0, format(13.5, theme::BRIGHT));
            text.append(
                &format!("\n{}", reply.summary),
                0.0,
                format(11.5, theme::BRIGHT.gamma_multiply(0.8)),
            );
            text.wrap.max_rows = 3;
            let response = ui.add(Button::new(text).wrap().selected(subject == *shown));
            let stripe = response.rect.with_max_x(response.rect.left() + 3.0);
            ui.painter().rect_filled(stripe, 1, theme::color(answer_color(index)));
            if response.on_hover_text(&reply.summary).clicked() {
                chosen = subject;
            }
        }
    });
    ui.separator();
    chosen
}

fn layers(ui: &mut Ui, board: &Board, shown: &Option<Subject>) -> Option<Subject> {
    let names = || board.stack().entries().iter().map(|entry| entry.name()).take(MOST_LISTED);
    names().next()?;
    panel::caption(ui, "Layers");
    let shown = match shown {
        Some(Subject::Layer(name)) => name.as_str(),
        _ => "",
    };
    let is_its = |layer: &&str| {
        shown.strip_prefix(layer).is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    let (layer, mut chosen) = (names().rev().find(is_its), None);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for name in names() {
            if ui.add(Button::new(name).selected(Some(name) == layer)).clicked() {
                chosen = Some(name.to_owned());
            }
        }
    });
    let channels = layer.map_or(Vec::new(), |layer| channels(board, layer));
    if !channels.is_empty() {
        let text = if Some(shown) == layer { "Choose a channel" } else { shown };
        let list = ComboBox::from_id_salt("channel").width(ui.available_width());
        list.selected_text(RichText::new(text))
            .show_ui(ui, |ui| {
                for name in channels {
                    if ui.selectable_label(name == shown, &name).clicked() {
                        chosen = Some(name);
                    }
                }
            })
            .response
            .on_hover_text("The channel to show");
    }
    ui.separator();
    chosen.map(Subject::Layer)
}

fn channels(board: &Board, layer: &str) -> Vec<String> {
    let factions =
        board.factions().into_iter().flat_map(|all| all.iter().filter_map(|it| all.name(it)));
    let names = factions.flat_map(|side| CHANNELS.map(|word| format!("{layer}.{side}.{word}")));
    names.filter(|name| board.stack().resolve(name).is_ok()).collect()
}
