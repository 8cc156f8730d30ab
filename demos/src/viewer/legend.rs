//! The key to the colours and the overlays.

use defilade::draw::Scale;
use eframe::egui::{Align2, FontId, Mesh, Painter, Rect, Sense, StrokeKind, Ui, lerp, pos2, vec2};

use super::map::Map;
use super::overlays::Named;
use super::{overlays, panel, theme};
use crate::scene::Overlay;

/// How many blends the colour bar is made of.
const BANDS: u32 = 32;

pub(crate) fn show(ui: &mut Ui, layer: &str, map: &Map, overlays: &[Named<impl AsRef<str>>]) {
    panel::caption(ui, &format!("Legend: {layer}"));
    color_bar(ui, map.scale);
    let details = map.details.iter().map(|((name, color), it)| (*name, color, it));
    let others = overlays.iter().map(|((name, color), it)| (name.as_ref(), color, it));
    let mut named = Vec::new();
    ui.horizontal_wrapped(|ui| {
        for (name, color, overlay) in others.chain(details) {
            if name.is_empty() || named.contains(&name) {
                continue;
            }
            named.push(name);
            let font = FontId::proportional(12.5);
            let words = ui.painter().layout_no_wrap(name.to_owned(), font, theme::BRIGHT);
            let (rect, _) =
                ui.allocate_exact_size(vec2(words.size().x + 24.0, 16.0), Sense::hover());
            let icon =
                Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), vec2(12.0, 12.0));
            swatch(ui.painter(), icon, overlay, *color);
            ui.painter().galley(rect.min + vec2(19.0, 0.0), words, theme::BRIGHT);
        }
    });
}

fn color_bar(ui: &mut Ui, scale: Scale) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width() - 36.0, 32.0), Sense::hover());
    let [low, high] = scale.range();
    let mut bar = Mesh::default();
    for band in 0..=BANDS {
        let share = band as f32 / BANDS as f32;
        let color = theme::color(scale.color(lerp(low..=high, share)));
        for y in [rect.top(), rect.top() + 12.0] {
            bar.colored_vertex(pos2(lerp(rect.x_range(), share), y), color);
        }
    }
    (0..2 * BANDS).for_each(|first| bar.add_triangle(first, first + 1, first + 2));
    ui.painter().add(bar);
    for (value, label) in scale.ticks(6) {
        let at = pos2(lerp(rect.x_range(), (value - low) / (high - low)), rect.top() + 14.0);
        ui.painter().text(at, Align2::CENTER_TOP, label, FontId::proportional(11.0), theme::DIM);
    }
}

fn swatch(painter: &Painter, icon: Rect, overlay: &Overlay, color: crate::Color) {
    let color = theme::color(color);
    match overlay {
        Overlay::Tokens { shape, .. } => {
            overlays::tokens(painter, *shape, color, 5.0, &[icon.center()])
        }
        Overlay::Area(_) => _ = painter.rect_stroke(icon, 1, (2.0, color), StrokeKind::Inside),
        Overlay::Shade { opacity, .. } => {
            painter.rect_filled(icon, 1, theme::BRIGHT.lerp_to_gamma(color, *opacity));
        }
        _ => {
            painter.hline(icon.x_range(), icon.center().y, (5.0, theme::ink_on(color)));
            painter.hline(icon.x_range(), icon.center().y, (3.0, color));
        }
    }
}
