//! Values written in their cells.

use defilade_grid::Topology;
use tiny_skia::{PathBuilder, Rect};

use super::Scene;
use super::canvas::Canvas;
use super::font::Font;
use crate::label::fixed;
use crate::palette;

/// From so many pixels to a cell, a number may fit.
const NUMBERED_PITCH: f32 = 20.0;

impl<T: Topology> Scene<'_, T> {
    /// Writes each value but zero, if that was asked for and all of them fit.
    pub(super) fn draw_numbers(&self, canvas: &mut Canvas, font: &Font) {
        let pitch = self.projection.pitch();
        let wanted = self.heat.has_values() && pitch >= NUMBERED_PITCH;
        let Some(decimals) = self.heat.decimals.filter(|_| wanted) else { return };
        let size = (0.28 * pitch).max(11.0);
        let mut numbers = Vec::new();
        self.heat.for_each_spot(|cell, spot| {
            if let Some(value) = spot.value().filter(|value| *value != 0.0 && !value.is_nan()) {
                let line = font.line(&fixed(value, decimals), size, f32::INFINITY);
                numbers.push((cell, line, self.scale.color(value)));
            }
        });
        let room = self.projection.grid().map_or(2.0 * self.node_radius(), |_| 0.9 * pitch);
        if numbers.iter().any(|(_, line, _)| line.width() > room) {
            return;
        }

        let covered = self.heat.overlays.covered();
        for (cell, line, ground) in numbers {
            let [x, mut y] = self.center(cell);
            let left = x - line.width() / 2.0;
            if covered.contains(&cell) {
                // The number steps aside, onto a plate of the cell's colour.
                y += 0.36 * pitch;
                let plate =
                    Rect::from_xywh(left - 2.0, y - 0.45 * size, line.width() + 4.0, 0.9 * size);
                plate
                    .into_iter()
                    .for_each(|plate| canvas.fill(&PathBuilder::from_rect(plate), ground, 1.0));
            }
            if x.is_finite() && y.is_finite() {
                line.draw(canvas, [left, y], palette::ink_on(ground));
            }
        }
    }
}
