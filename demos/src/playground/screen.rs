//! The playground's window: its layout, its menu bar and its clock.

mod editor;
mod sidebar;
mod stage;

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use eframe::egui::{
    Align, Button, CentralPanel, Key, KeyboardShortcut, Layout, Modifiers, Panel, Pos2, RichText,
    Ui,
};
use web_time::Instant;

use self::editor::Editor;
use self::stage::Stage;
use super::picture::{Picture, Subject};
use super::{Document, EXAMPLES, Session};
use crate::viewer::{legend, panel, theme};

/// Rules that take longer than this to run wait for a pause in the editing.
const SLOW: Duration = Duration::from_millis(120);
/// How long that pause is, in seconds.
const PAUSE: f64 = 0.25;
/// A pause in typing of this many seconds ends a step of the history.
const TYPING_PAUSE: f64 = 0.8;
const NOTICE_SECONDS: f64 = 8.0;
const SECONDS_A_TICK: f64 = 0.125;
/// Playing stops here, as every later edit has to run all the ticks again.
const LAST_TICK: usize = 60;

/// What only the window's host can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Request {
    Open,
    Save,
    SaveAs,
}

/// Shows a [`Session`], and turns clicks and keys into its edits.
pub struct Playground {
    /// What is being edited.
    pub session: Session,
    pub(super) request: Option<Request>,
    subject: Option<Subject>,
    /// With the revision and the subject that it is of.
    picture: Option<(Picture, u64, Option<Subject>)>,
    editor: Editor,
    stage: Stage,
    /// The tick to stop at, and when the next is due.
    playing: Option<(usize, f64)>,
    /// With the time that it was given.
    notice: Option<(String, f64)>,
    /// The latest revision, and when it was first seen.
    last_edit: (u64, f64),
    is_slow: bool,
    /// In seconds.
    now: f64,
}

impl fmt::Debug for Playground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playground").field("session", &self.session).finish_non_exhaustive()
    }
}

impl Playground {
    /// A playground on a document.
    pub fn new(document: Document) -> Self {
        Self {
            session: Session::new(document),
            request: None,
            subject: None,
            picture: None,
            editor: Editor::default(),
            stage: Stage::default(),
            playing: None,
            notice: None,
            last_edit: (0, 0.0),
            is_slow: false,
            now: 0.0,
        }
    }

    /// Where a world point was on the screen in the last frame.
    pub fn to_screen(&self, point: [f32; 2]) -> Pos2 {
        self.stage.camera.to_screen(point)
    }

    /// The message that is shown over the map.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(text, _)| text.as_str())
    }

    pub(super) fn tell(&mut self, text: String) {
        self.notice = Some((text, self.now));
    }

    pub(super) fn check(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.tell(format!("Not done: {error:#}."));
        }
    }

    /// Has `open` turn to another document, and if it does, starts the view afresh.
    pub(super) fn open_with(&mut self, open: impl FnOnce(&mut Session) -> Result<()>) {
        let old = self.session.document();
        let unsaved = old.is_modified().then(|| old.clone());
        let outcome = open(&mut self.session);
        if outcome.is_ok() {
            (self.subject, self.playing, self.notice, self.is_slow) = (None, None, None, false);
            self.stage.camera.reset();
            self.editor.go_to(1);
            if let Some(old) = unsaved.filter(|old| old.text() != self.session.document().text()) {
                self.tell(format!("Undo brings back your unsaved {}.", old.name()));
            }
        }
        self.check(outcome);
    }

    /// Takes one frame's input, and draws it.
    pub fn show(&mut self, ui: &mut Ui) {
        theme::apply(ui);
        // A slow frame between the press and the release must not lose a click.
        ui.ctx().options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        self.now = ui.input(|input| input.time);
        self.take_shortcuts(ui);
        self.play(ui);
        self.keep_up(ui);

        Panel::top("menu").frame(theme::panel()).show(ui, |ui| ui.horizontal(|ui| self.menu(ui)));
        let width = ui.available_width();
        let text = Panel::left("text").default_size((0.31 * width).min(520.0));
        text.size_range(220.0..=0.5 * width).frame(editor::frame()).show(ui, |ui| {
            let typed = self.editor.show(ui, &mut self.session);
            self.check(typed);
        });
        let side = Panel::right("sidebar").exact_size(250.0).resizable(false);
        side.frame(theme::panel()).show(ui, |ui| self.sidebar(ui));
        Panel::top("tools").frame(theme::panel()).show(ui, |ui| self.toolbar(ui));
        let strip = Panel::bottom("legend").exact_size(178.0).resizable(false);
        strip.frame(theme::panel()).show(ui, |ui| {
            ui.horizontal(|ui| self.transport(ui));
            ui.horizontal_top(|ui| self.key(ui));
        });
        // A panel may just have opened another map, which the old picture does not fit.
        self.refresh_picture();
        CentralPanel::no_frame().show(ui, |ui| self.stage(ui));
        if self.session.revision() != self.last_edit.0 {
            ui.ctx().request_repaint();
        }
    }

    fn take_shortcuts(&mut self, ui: &Ui) {
        // They are taken before the text sees them, so that there is one history for all edits.
        let pressed = |modifiers, key| {
            let shortcut = KeyboardShortcut::new(Modifiers::COMMAND | modifiers, key);
            ui.input_mut(|input| input.consume_shortcut(&shortcut))
        };
        if pressed(Modifiers::SHIFT, Key::Z) || pressed(Modifiers::NONE, Key::Y) {
            self.travel(Session::redo);
        }
        if pressed(Modifiers::NONE, Key::Z) {
            self.travel(Session::undo);
        }
        for (key, request) in [(Key::O, Request::Open), (Key::S, Request::Save)] {
            if pressed(Modifiers::NONE, key) {
                self.request = Some(request);
            }
        }
    }

    fn travel(&mut self, step: fn(&mut Session)) {
        (self.playing, self.notice) = (None, None);
        self.stage.let_go();
        step(&mut self.session);
    }

    fn play(&mut self, ui: &Ui) {
        // Time waits for the mouse, so that a drag is one step of the history and stays on one piece.
        let is_held = ui.input(|input| input.pointer.any_down());
        let Some((last, due)) = self.playing.filter(|_| !is_held) else { return };
        let ticks =
            self.session.ticks().filter(|&it| it < last && self.session.mistake().is_none());
        match ticks {
            Some(ticks) if self.now >= due && !self.session.is_stale() => {
                self.set_ticks(ticks + 1);
                self.playing = Some((last, self.now + SECONDS_A_TICK));
            }
            Some(_) => {}
            None => self.playing = None,
        }
        ui.ctx().request_repaint_after_secs((due - self.now).max(0.0) as f32);
    }

    fn set_ticks(&mut self, ticks: usize) {
        let outcome = self.session.set_ticks(ticks);
        self.check(outcome);
    }

    /// Brings the run, the history and the picture up to date with the text.
    fn keep_up(&mut self, ui: &Ui) {
        if self.session.revision() != self.last_edit.0 {
            self.last_edit = (self.session.revision(), self.now);
            self.editor.follow(self.session.changed_line());
        }
        let idle = self.now - self.last_edit.1;
        if self.session.is_stale() && self.is_slow && idle < PAUSE {
            ui.ctx().request_repaint_after_secs(PAUSE as f32);
        } else if self.session.is_stale() {
            let start = Instant::now();
            self.session.refresh();
            self.is_slow = start.elapsed() > SLOW;
        }
        let is_new_press = ui.input(|input| input.pointer.any_pressed());
        let is_busy = ui.input(|input| input.pointer.any_down()) || self.playing.is_some();
        if is_new_press || (idle > TYPING_PAUSE && !is_busy) {
            self.session.end_gesture();
        }
        self.notice.take_if(|(_, since)| self.now - *since > NOTICE_SECONDS);
        if self.notice.is_some() {
            ui.ctx().request_repaint_after_secs(1.0);
        }
        self.refresh_picture();
    }

    fn refresh_picture(&mut self) {
        let Some(run) = self.session.run() else { return self.picture = None };
        let subject = self.subject.clone().filter(|it| it.is_on(&run.board));
        let subject = subject.or_else(|| Subject::first(&run.board));
        if self.picture.as_ref().is_none_or(|it| (it.1, &it.2) != (run.revision, &subject)) {
            self.picture = Some((Picture::new(run, subject.as_ref()), run.revision, subject));
        }
    }

    fn menu(&mut self, ui: &mut Ui) {
        ui.label(RichText::new("Defilade").size(18.0).color(theme::ACCENT));
        ui.label(RichText::new("playground").size(18.0).color(theme::BRIGHT));
        ui.add_space(12.0);
        ui.menu_button("Examples", |ui| {
            for example in &EXAMPLES {
                let about = RichText::new(example.about).color(theme::DIM);
                if ui.add(Button::new(example.name).right_text(about)).clicked() {
                    self.open_with(|session| {
                        session.open(example.document());
                        Ok(())
                    });
                }
            }
        });
        let requests =
            [("Open", Request::Open), ("Save", Request::Save), ("Save as", Request::SaveAs)];
        // A browser decides by itself where a download goes.
        let is_offered = |it: &(_, _)| it.1 != Request::SaveAs || !cfg!(target_arch = "wasm32");
        for (name, request) in requests.into_iter().filter(is_offered) {
            if ui.button(name).clicked() {
                self.request = Some(request);
            }
        }
        ui.add_space(12.0);
        let steps = [("Undo", Session::undo as fn(&mut _)), ("Redo", Session::redo)];
        for ((name, step), is_possible) in steps.into_iter().zip(self.session.history()) {
            if ui.add_enabled(is_possible, Button::new(name)).clicked() {
                self.travel(step);
            }
        }
        ui.add_space(12.0);
        ui.label(RichText::new(self.session.document().name()).color(theme::BRIGHT));
        if self.session.document().is_modified() {
            ui.label(RichText::new("not saved").color(theme::DIM));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), panel::link_to_index);
    }

    fn transport(&mut self, ui: &mut Ui) {
        let ticks = self.session.ticks().unwrap_or_else(|| {
            ui.disable();
            0
        });
        let name = if self.playing.is_some() { "Pause" } else { "Play" };
        if ui.add(Button::new(name).min_size([50.0, 0.0].into())).clicked() {
            self.playing =
                self.playing.xor(Some((ticks.max(LAST_TICK), self.now + SECONDS_A_TICK)));
            if self.playing.is_some() && ticks >= LAST_TICK {
                self.set_ticks(0);
            }
            ui.ctx().request_repaint();
        }
        let mut wanted = ui.button("Step").clicked().then_some(ticks + 1);
        ui.spacing_mut().slider_width = (ui.available_width() - 100.0).max(40.0);
        let range = 0.0..=ticks.max(LAST_TICK) as f64;
        wanted = sidebar::slider(ui, "time", ticks as f64, (range, 0), "tick ")
            .map(|it| it as usize)
            .or(wanted);
        if let Some(ticks) = wanted {
            self.playing = None;
            self.set_ticks(ticks);
        }
    }

    /// The legend, and why the cell under the mouse has its value.
    fn key(&self, ui: &mut Ui) {
        let Some(((picture, _, subject), run)) = self.picture.as_ref().zip(self.session.run())
        else {
            return;
        };
        let why = self.stage.hovered.map(|at| picture.explain(&run.board, subject.as_ref(), at));
        let width = ui.available_width();
        panel::column(ui, 0.4 * width, |ui| {
            legend::show(ui, &picture.title, &picture.map, &picture.overlays);
        });
        panel::column(ui, 0.58 * width, |ui| panel::explanation(ui, why));
    }
}
