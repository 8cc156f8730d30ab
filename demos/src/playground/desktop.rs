//! The playground in a native window: its command line, file dialogs and closing.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use eframe::egui::{Id, Modal, Ui, ViewportCommand};
use rfd::FileDialog;

use super::open::{self, MAPS};
use super::screen::Request;
use super::{EXAMPLES, Playground};
use crate::launch::exit_code;
use crate::viewer::open_window;

/// Edits a scenario, with the answers drawn beside the text
#[derive(Parser)]
#[command(name = "playground")]
struct Options {
    /// Rules (.toml) to edit, or a map to start new rules on [default: an example]
    file: Option<PathBuf>,
}

struct Desktop {
    playground: Playground,
    closing: Closing,
}

#[derive(PartialEq)]
enum Closing {
    No,
    Asking,
    Agreed,
}

/// The playground's whole `main`. Any failure prints its cause and gives exit status 2.
pub fn run() -> ExitCode {
    exit_code(start(Options::parse()))
}

fn start(options: Options) -> Result<()> {
    let document = match options.file {
        Some(path) => open::from_disk(&path)?,
        None => EXAMPLES[0].document(),
    };
    let mut desktop = Desktop { playground: Playground::new(document), closing: Closing::No };
    open_window("playground", move |ui| desktop.show(ui)).context("cannot open a window")
}

impl Desktop {
    fn show(&mut self, ui: &mut Ui) {
        self.playground.show(ui);
        let dropped = ui.input(|it| it.raw.dropped_files.first().map(|it| it.path().to_owned()));
        let request = self.playground.request.take();
        let chosen = match request {
            Some(Request::Open) => {
                let kinds = [&["toml"], &MAPS[..]].concat();
                self.dialog().add_filter("Rules and maps", &kinds).pick_file()
            }
            Some(Request::Save | Request::SaveAs) => {
                self.save(request == Some(Request::SaveAs));
                None
            }
            None => dropped,
        };
        if request.is_some() || chosen.is_some() {
            ui.ctx().request_repaint();
        }
        if let Some(path) = chosen {
            self.playground.open_with(|session| session.open_path(&path));
        }
        self.guard_closing(ui);
    }

    fn dialog(&self) -> FileDialog {
        let path =
            std::path::absolute(&self.playground.session.document().path).unwrap_or_default();
        path.parent().into_iter().fold(FileDialog::new(), FileDialog::set_directory)
    }

    fn save(&mut self, asks_where: bool) {
        let document = self.playground.session.document();
        let path = match asks_where || !document.is_on_disk {
            true => self.dialog().set_file_name(document.name()).save_file(),
            false => Some(document.path.clone()),
        };
        match path.map(|path| self.playground.session.save_to(&path)) {
            Some(outcome) => self.playground.check(outcome),
            // This is also all that a system without file dialogs tells.
            None => self.playground.tell("Not saved: no file was chosen.".into()),
        }
    }

    fn guard_closing(&mut self, ui: &Ui) {
        let is_modified = |desktop: &Self| desktop.playground.session.document().is_modified();
        let is_asked = ui.input(|input| input.viewport().close_requested());
        if is_asked && self.closing != Closing::Agreed && is_modified(self) {
            ui.ctx().send_viewport_cmd(ViewportCommand::CancelClose);
            self.closing = Closing::Asking;
        }
        if self.closing != Closing::Asking {
            return;
        }
        Modal::new(Id::unique("closing")).show(ui.ctx(), |ui| {
            ui.label(format!("{} is not saved.", self.playground.session.document().name()));
            ui.horizontal(|ui| {
                if ui.button("Save and close").clicked() {
                    self.save(false);
                    self.closing = if is_modified(self) { Closing::No } else { Closing::Agreed };
                }
                for (name, closing) in [("Discard", Closing::Agreed), ("Cancel", Closing::No)] {
                    if ui.button(name).clicked() {
                        self.closing = closing;
                    }
                }
            });
        });
        if self.closing == Closing::Agreed {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
