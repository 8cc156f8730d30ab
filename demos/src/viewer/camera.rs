//! Pan and zoom.

use defilade::prelude::*;
use eframe::egui::{Pos2, Rect, Response, Ui, Vec2};

/// Room round a map that is fitted to the window, in points.
const MARGIN: f32 = 12.0;
/// The widest that a cell may be zoomed, in points.
const MOST_PITCH: f32 = 160.0;

/// Maps the world to the screen. It is kept relative to the fitted map, so it survives a resize.
#[derive(Debug)]
pub(crate) struct Camera {
    zoom: f32,
    /// How far the map's middle is from the stage's, in points.
    pan: Vec2,
    origin: Pos2,
    scale: f32,
    pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO, origin: Pos2::ZERO, scale: 1.0, pitch: 1.0 }
    }
}

impl Camera {
    pub(crate) fn reset(&mut self) {
        (self.zoom, self.pan) = (1.0, Vec2::ZERO);
    }

    pub(crate) fn pan(&mut self, by: Vec2) {
        self.pan += by;
    }

    /// Fits the map to the stage, and takes this frame's scroll on it.
    pub(crate) fn follow(&mut self, ui: &Ui, stage: &Response, grid: &Grid) {
        let [low, high] = grid.bounds().map(Pos2::from);
        let world = Rect::from_min_max(low, high);
        let fit = (stage.rect.shrink(MARGIN).size() / world.size()).min_elem().max(1e-3);
        if let Some(pointer) = stage.hover_pos() {
            let wish =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
            let most = (MOST_PITCH / (fit * grid.cell_size())).max(1.0);
            let zoom = (self.zoom * wish).clamp(0.5, most);
            // Zoom about the mouse, so that the point under it does not move.
            let anchor = pointer - stage.rect.center();
            self.pan = anchor + (self.pan - anchor) * (zoom / self.zoom);
            self.zoom = zoom;
        }
        self.scale = fit * self.zoom;
        self.pitch = self.scale * grid.cell_size();
        let slack = world.size() * self.scale / 2.0;
        self.pan = self.pan.clamp(-slack, slack);
        self.origin = stage.rect.center() + self.pan - world.center().to_vec2() * self.scale;
    }

    /// The distance between neighbouring cells, in points.
    pub(crate) fn pitch(&self) -> f32 {
        self.pitch
    }

    pub(crate) fn to_screen(&self, point: [f32; 2]) -> Pos2 {
        self.origin + Vec2::from(point) * self.scale
    }

    pub(crate) fn outline(&self, grid: &Grid, at: [i32; 2]) -> Vec<Pos2> {
        grid.outline_of(at).map(|corner| self.to_screen(corner)).collect()
    }

    pub(crate) fn to_world(&self, screen: Pos2) -> [f32; 2] {
        ((screen - self.origin) / self.scale).into()
    }

    pub(crate) fn position_at(&self, grid: &Grid, screen: Pos2) -> Option<[i32; 2]> {
        grid.position_at(self.to_world(screen))
    }
}
