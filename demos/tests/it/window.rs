//! Clicks through the viewer, with no display.

mod games;
mod viewer;

use defilade::prelude::*;
use defilade_demos::{Demo, Viewer};
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

/// A demo in a window, and a user's hands.
pub(crate) struct Window<D: Demo>(pub(crate) Harness<'static, Viewer<D>>);

impl<D: Demo> Window<D> {
    /// The demo, paused before its first tick.
    pub(crate) fn with_flags(flags: D::Flags) -> Self {
        let builder = Harness::builder().with_size([1280.0, 840.0]).with_step_dt(1.0 / 1000.0);
        let mut viewer = Viewer::<D>::new(1, flags).unwrap();
        viewer.paused = true;
        Self(builder.build_ui_state(|ui, viewer| viewer.show(ui), viewer))
    }

    pub(crate) fn open() -> Self
    where
        D::Flags: Default,
    {
        Self::with_flags(D::Flags::default())
    }

    pub(crate) fn game(&self) -> &D {
        &self.0.state().playback.game
    }

    /// Plays ticks with no frames between, which is quicker.
    pub(crate) fn play(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.state_mut().playback.tick().unwrap());
    }

    pub(crate) fn press(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(2);
    }

    pub(crate) fn slide(&mut self, label: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.0.run_steps(2);
    }

    pub(crate) fn key(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.step();
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// The value of the layer on show.
    pub(crate) fn value(&self, at: [i32; 2]) -> f32 {
        self.game().scene(self.0.state().layer()).unwrap().value(at).unwrap()
    }

    fn grid(&self) -> Grid {
        self.game().scene(D::ABOUT.layers[0]).unwrap().terrain().grid().clone()
    }

    /// Every value of the layer on show, with 0 for none.
    pub(crate) fn values(&self) -> Vec<f32> {
        let scene = self.game().scene(self.0.state().layer()).unwrap();
        let value = |at| scene.value(at).filter(|value| !value.is_nan()).unwrap_or(0.0);
        self.grid().positions().into_iter().map(value).collect()
    }

    pub(crate) fn point(&self, at: [i32; 2]) -> Pos2 {
        self.0.state().to_screen(self.grid().center_of(at))
    }

    pub(crate) fn hover(&mut self, at: [i32; 2]) {
        self.0.hover_at(self.point(at));
        self.0.run_steps(3);
    }

    fn click_with(&mut self, at: [i32; 2], button: PointerButton, modifiers: Modifiers) {
        let pos = self.point(at);
        self.0.hover_at(pos);
        for pressed in [true, false] {
            self.0.event_modifiers(
                Event::PointerButton { pos, button, pressed, modifiers },
                modifiers,
            );
        }
        self.0.run_steps(2);
    }

    pub(crate) fn click(&mut self, at: [i32; 2]) {
        self.click_with(at, PointerButton::Primary, Modifiers::NONE);
    }

    pub(crate) fn right_click(&mut self, at: [i32; 2]) {
        self.click_with(at, PointerButton::Secondary, Modifiers::NONE);
    }

    pub(crate) fn shift_click(&mut self, at: [i32; 2]) {
        self.click_with(at, PointerButton::Primary, Modifiers::SHIFT);
    }

    /// Chooses each layer in turn, and checks that it is shown and explained.
    pub(crate) fn visit_layers(&mut self, at: [i32; 2]) {
        let mut seen = Vec::new();
        for layer in D::ABOUT.layers {
            self.press(layer);
            self.hover(at);
            assert!(self.shows(&format!("LEGEND: {}", layer.to_uppercase())));
            assert!(self.shows(self.game().explain(layer, at).unwrap().trim_end()), "{layer}");
            assert!(!seen.contains(&self.values()), "{layer} is like another layer");
            seen.push(self.values());
        }
        self.press(D::ABOUT.layers[0]);
    }
}
