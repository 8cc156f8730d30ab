//! The window that all demos share.

pub(crate) mod camera;
pub(crate) mod legend;
pub(crate) mod map;
mod meter;
pub(crate) mod overlays;
pub(crate) mod panel;
mod terrain;
pub(crate) mod theme;

use std::time::Duration;

use anyhow::Result;
use defilade::prelude::Grid;
use eframe::egui::{self, CentralPanel, Key, Panel, Pos2, Response, RichText, Sense, Ui};
use web_time::Instant;

use self::camera::Camera;
use self::map::Map;
use self::meter::Meter;
use self::panel::Widgets;
use crate::{Controls, Demo, Input, Playback};

/// After this long a frame drops the ticks that it still owes, so that the window stays alive.
const FRAME_BUDGET: Duration = Duration::from_millis(30);

const HELP: [(&str, &str); 2] = [("Drag, scroll", "pan, zoom"), ("Space, N", "pause, step")];

const STEERING: [(Key, Key, [i32; 2]); 4] = [
    (Key::ArrowLeft, Key::A, [-1, 0]),
    (Key::ArrowRight, Key::D, [1, 0]),
    (Key::ArrowUp, Key::W, [0, -1]),
    (Key::ArrowDown, Key::S, [0, 1]),
];

/// Shows a [`Demo`]: its map, layers, legend, controls and figures.
#[derive(Debug)]
pub struct Viewer<D: Demo> {
    /// The game in progress.
    pub playback: Playback<D>,
    /// Whether the game stands still.
    pub paused: bool,
    seed: u64,
    flags: D::Flags,
    layer: &'static str,
    camera: Camera,
    speed: f32,
    /// Game time that has not been played yet, in seconds.
    owed: f32,
    meter: Meter,
    hovered: Option<[i32; 2]>,
    error: Option<String>,
}

impl<D: Demo> Viewer<D> {
    /// A viewer of a new game.
    ///
    /// # Errors
    /// If the game cannot start.
    pub fn new(seed: u64, flags: D::Flags) -> Result<Self> {
        Ok(Self {
            playback: Playback::new(seed, &flags)?,
            seed,
            flags,
            layer: D::ABOUT.layers[0],
            camera: Camera::default(),
            paused: false,
            speed: 1.0,
            owed: 0.0,
            meter: Meter::default(),
            hovered: None,
            error: None,
        })
    }

    /// Shows the layer of this name, if the game has one.
    #[must_use]
    pub fn with_layer(mut self, name: &str) -> Self {
        self.layer = D::ABOUT.layers.iter().find(|&&layer| layer == name).unwrap_or(&self.layer);
        self
    }

    /// The layer that is shown.
    pub fn layer(&self) -> &'static str {
        self.layer
    }

    /// Where a world point was on the screen in the last frame.
    pub fn to_screen(&self, point: [f32; 2]) -> Pos2 {
        self.camera.to_screen(point)
    }

    /// Lets the game play itself, with each tick charted as a frame.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn autoplay(&mut self, ticks: u32) -> Result<()> {
        for time in self.playback.autoplay(ticks)? {
            self.meter.add(time);
            self.meter.end_frame();
        }
        Ok(())
    }

    /// Plays and draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        theme::apply(ui);
        let side = Panel::left("controls").exact_size(300.0).resizable(false).frame(theme::panel());
        side.show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.sidebar(ui)));
        self.take_keys(ui);
        if !self.paused {
            let played = self.catch_up(ui.input(|input| input.stable_dt));
            self.check(played);
            ui.ctx().request_repaint();
        }
        self.meter.end_frame();
        Panel::top("figures").frame(theme::panel()).show(ui, |ui| self.figures(ui));
        let shown = self.stage(ui);
        self.check(shown);
    }

    fn check(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.error = Some(format!("{error:#}"));
            self.paused = true;
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.playback.tick()?;
        self.meter.add(self.playback.ai_time());
        Ok(())
    }

    /// Lets the AI answer a change by the player, which is often its dearest work.
    fn rethink(&mut self) -> Result<()> {
        self.playback.think(Duration::ZERO)?;
        self.meter.add(self.playback.ai_time());
        Ok(())
    }

    fn catch_up(&mut self, seconds: f32) -> Result<()> {
        let (start, tick) = (Instant::now(), D::ABOUT.tick.as_secs_f32());
        self.owed += seconds.min(0.25) * self.speed;
        while self.owed >= tick {
            self.tick()?;
            self.owed = if start.elapsed() < FRAME_BUDGET { self.owed - tick } else { 0.0 };
        }
        Ok(())
    }

    fn step(&mut self) {
        self.paused = true;
        let stepped = self.tick();
        self.check(stepped);
    }

    fn send(&mut self, input: Input) {
        let taken = self.playback.game.input(input).and_then(|()| self.rethink());
        self.check(taken);
    }

    fn take_keys(&mut self, ui: &Ui) {
        // The keys belong to a widget while it has the focus.
        if ui.memory(|memory| memory.focused().is_some()) {
            return;
        }
        // A slow frame may bring several presses of one key.
        let presses = |key| ui.input(|input| input.num_presses(key));
        self.paused ^= presses(Key::Space) % 2 == 1;
        (0..presses(Key::N)).for_each(|_| self.step());
        for (arrow, letter, step) in STEERING {
            (0..presses(arrow) + presses(letter)).for_each(|_| self.send(Input::Steer(step)));
        }
    }

    fn sidebar(&mut self, ui: &mut Ui) {
        panel::link_to_index(ui);
        ui.label(RichText::new(D::ABOUT.name).size(24.0).strong());
        ui.label(D::ABOUT.blurb);
        ui.separator();
        ui.horizontal(|ui| self.transport(ui));
        let layers: Vec<_> = D::ABOUT.layers.iter().map(|&layer| (layer, layer)).collect();
        let mut widgets = Widgets::new(ui);
        widgets.slider("Speed", &mut self.speed, 0.25..=8.0, 0.25);
        widgets.choice("Layer", &mut self.layer, &layers);
        ui.separator();

        let mut widgets = Widgets::new(ui);
        let mut result = self.playback.game.controls(&mut widgets);
        if widgets.was_used() {
            result = result.and_then(|()| self.rethink());
        }
        self.check(result);
        ui.separator();
        panel::help(ui, D::ABOUT.help.iter().chain(&HELP));
    }

    fn transport(&mut self, ui: &mut Ui) {
        self.paused ^= ui.button(if self.paused { "Play" } else { "Pause" }).clicked();
        if ui.button("Step").clicked() {
            self.step();
        }
        if ui.button("Fit").clicked() {
            self.camera.reset();
        }
        if ui.button("New game").clicked() {
            (self.seed, self.error) = (self.seed.wrapping_add(1), None);
            let started = Playback::new(self.seed, &self.flags).map(|new| self.playback = new);
            self.check(started);
        }
    }

    fn figures(&self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            self.meter.show(ui);
            for (name, value) in self.playback.game.summary() {
                panel::figure(ui, name, &value, theme::BRIGHT);
            }
        });
    }

    /// The map, and the strip under it that explains it.
    fn stage(&mut self, ui: &mut Ui) -> Result<()> {
        let game = &self.playback.game;
        let scene = game.scene(self.layer)?;
        let (grid, scale) = (scene.terrain.grid(), scene.heat().scale());
        let map = Map::new(scene.terrain, scene.class, scene.values, scale, false);
        let explanation = self.hovered.map(|at| game.explain(self.layer, at)).transpose()?;
        let strip = Panel::bottom("legend").exact_size(172.0).resizable(false);
        strip.frame(theme::panel()).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                let width = ui.available_width();
                panel::column(ui, 0.41 * width, |ui| {
                    legend::show(ui, self.layer, &map, &scene.overlays)
                });
                panel::column(ui, 0.57 * width, |ui| panel::explanation(ui, explanation));
            })
        });

        let stage = CentralPanel::no_frame().show(ui, |ui| {
            let (response, painter) =
                ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
            self.camera.pan(response.drag_delta());
            self.camera.follow(ui, &response, grid);
            let hovered = response.hover_pos().and_then(|at| self.camera.position_at(grid, at));
            map.paint(&painter, &self.camera, scene.terrain);
            overlays::paint(&painter, &self.camera, grid, &scene.overlays);
            if let Some(at) = hovered {
                overlays::cursor(&painter, self.camera.outline(grid, at));
            }
            (hovered, click(ui, &response, &self.camera, grid), response.rect)
        });
        let (hovered, input, rect) = stage.inner;
        if let Some(text) = self.error.as_deref().or(game.notice()) {
            panel::notice(ui, rect, text);
        }
        if std::mem::replace(&mut self.hovered, hovered) != hovered || input.is_some() {
            ui.ctx().request_repaint();
        }
        input.into_iter().for_each(|input| self.send(input));
        Ok(())
    }
}

/// Opens a native window, and has `show` draw each frame until it is closed.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn open_window(name: &str, mut show: impl FnMut(&mut Ui) + 'static) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 840.0])
        .with_min_inner_size([1000.0, 600.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_ui_native(&format!("Defilade: {name}"), options, move |ui, _| show(ui))
        .map_err(|error| anyhow::anyhow!("{error}"))
}

fn click(ui: &Ui, response: &Response, camera: &Camera, grid: &Grid) -> Option<Input> {
    let at = camera.position_at(grid, response.interact_pointer_pos()?)?;
    if response.secondary_clicked() {
        return Some(Input::Right(at));
    }
    let shifted = ui.input(|input| input.modifiers.shift);
    response.clicked().then_some(if shifted { Input::Shift(at) } else { Input::Left(at) })
}
