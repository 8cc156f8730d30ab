//! The playground's state, and every change that a user can make to it.

use std::fs;
use std::mem;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use defilade_scenario::{Board, ScenarioError};

use super::document::check_text_size;
use super::outline::{Outline, spliced};
use super::{Document, Edge, Ground, Knob, Piece, Position, Role, Run, open, paint};

/// How many edits can be undone.
const HISTORY: usize = 100;

/// A document, its history, and what it last gave without a mistake.
///
/// An edit changes only the text, and [`refresh`](Self::refresh) runs it. Edits of one kind make
/// one step of the history until [`end_gesture`](Self::end_gesture). What cannot be done gives an
/// error and changes nothing.
#[derive(Debug)]
pub struct Session {
    document: Document,
    past: Vec<Document>,
    future: Vec<Document>,
    gesture: Option<Gesture>,
    /// `None` while the text is not TOML.
    outline: Option<Outline>,
    run: Option<Run>,
    mistake: Option<ScenarioError>,
    lag: Lag,
    revision: u64,
    changed_line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    Typing,
    Knob(usize),
    Dragging,
    Painting,
    Time,
}

/// How far the run is behind the text.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lag {
    None,
    /// The text differs only in having one more tick.
    Tick,
    /// The text differs only in where the unit with this id stands.
    Unit(u64, Position),
    Any,
}

#[expect(clippy::missing_errors_doc, reason = "each error is a message for the user")]
impl Session {
    /// A session on a document, which has been run.
    pub fn new(document: Document) -> Self {
        let mut session = Self {
            outline: Outline::of(&document.text),
            document,
            past: Vec::new(),
            future: Vec::new(),
            gesture: None,
            run: None,
            mistake: None,
            lag: Lag::Any,
            revision: 0,
            changed_line: None,
        };
        session.refresh();
        session
    }

    /// What is being edited.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// What the document gave when it last had no mistake.
    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// What is wrong with the text.
    pub fn mistake(&self) -> Option<&ScenarioError> {
        self.mistake.as_ref()
    }

    /// The numbers that have sliders. There are none while the text is not TOML.
    pub fn knobs(&self) -> &[Knob] {
        self.outline.as_ref().map_or(&[], |outline| &outline.knobs)
    }

    /// The file's `ticks`, unless the text is not TOML.
    pub fn ticks(&self) -> Option<usize> {
        self.outline.as_ref().map(|outline| outline.ticks)
    }

    /// A number that grows with each change to the document.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The first line, from 1, that the last edit changed, unless that was typed or moved time.
    pub fn changed_line(&self) -> Option<usize> {
        self.changed_line
    }

    /// Whether the text has changed since it was run.
    pub fn is_stale(&self) -> bool {
        self.lag != Lag::None
    }

    /// Runs the text, if it has changed.
    pub fn refresh(&mut self) {
        let outcome = match (mem::replace(&mut self.lag, Lag::None), &mut self.run) {
            (Lag::None, _) => return,
            (Lag::Tick, Some(run)) => run.tick(),
            (Lag::Unit(id, to), Some(run)) => run.move_unit(id, to),
            _ => Run::load(&self.document.rules()).map(|run| self.run = Some(run)),
        };
        self.mistake = outcome.err();
        if let (None, Some(run), Some(outline)) = (&self.mistake, &mut self.run, &self.outline) {
            run.pieces.clone_from(&outline.pieces);
            run.asking_units.clone_from(&outline.asking_units);
            run.revision = self.revision;
        }
    }

    /// Makes the next edit a new step of the history.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Takes the text as the user has typed it.
    pub fn set_text(&mut self, text: String) -> Result<()> {
        self.edit(Gesture::Typing, text)
    }

    /// Writes a number in place of one of the [`knobs`](Self::knobs).
    pub fn set_knob(&mut self, index: usize, value: f64) -> Result<()> {
        let span = self.knobs().get(index).context("there is no such slider")?.span.clone();
        let number = match value.abs() < 1e15 {
            true => format!("{}", value + 0.0),
            false => format!("{value:e}"),
        };
        self.edit(Gesture::Knob(index), spliced(&self.document.text, vec![(span, number)]))
    }

    /// Sets the file's `ticks`.
    pub fn set_ticks(&mut self, ticks: usize) -> Result<()> {
        let outline = self.outline.as_ref().ok_or_else(mend_first)?;
        let is_current = self.is_current() && self.run.as_ref().is_some_and(|run| !run.has_moved);
        // With no ticks the layers have had an update of another kind, so they cannot just go on.
        let can_go_on = is_current && outline.ticks > 0 && ticks == outline.ticks + 1;
        self.edit(Gesture::Time, outline.with_ticks(&self.document.text, ticks))?;
        if can_go_on {
            self.lag = Lag::Tick;
        }
        Ok(())
    }

    /// The [pieces](Run::pieces) that a drag from a cell moves: the one on top, and if that belongs
    /// to a question, those of the other questions that stand with it.
    pub fn grab(&mut self, at: Position) -> Result<Vec<usize>> {
        let run = self.current_run()?;
        let here = || run.pieces.iter().enumerate().filter(|(_, it)| it.at(&run.board) == Some(at));
        Ok(match here().max_by_key(|(_, piece)| piece.role) {
            Some((index, Piece { role: Role::Unit | Role::Source, .. })) => vec![index],
            Some((_, top)) => here().filter(|it| it.1.role == top.role).map(|it| it.0).collect(),
            None => Vec::new(),
        })
    }

    /// Moves what was [grabbed](Self::grab) to a cell.
    pub fn drag(&mut self, pieces: &[usize], to: Position) -> Result<()> {
        let (outline, run) = self.outline.as_ref().zip(self.run.as_ref()).ok_or_else(mend_first)?;
        let (mut outline, mut text) = (outline.clone(), self.document.text.clone());
        pieces.iter().for_each(|&index| outline.move_piece(&mut text, index, &run.board, to));
        let unit = outline.movable_unit(pieces).filter(|_| self.is_current());
        if self.write(Gesture::Dragging, text)? {
            self.outline = Some(outline);
            self.lag = unit.map_or(Lag::Any, |id| Lag::Unit(id, to));
            self.revision += 1;
        }
        Ok(())
    }

    /// Paints cells.
    pub fn paint_cells(&mut self, cells: &[Position], ground: Ground) -> Result<()> {
        self.paint(|text, board| paint::cells(text, board, cells, ground))
    }

    /// Paints the edge between each pair of neighbours.
    pub fn paint_edges(&mut self, pairs: &[[Position; 2]], edge: Edge) -> Result<()> {
        self.paint(|text, board| paint::edges(text, board, pairs, edge))
    }

    fn paint(&mut self, brush: impl FnOnce(&str, &Board) -> Result<String>) -> Result<()> {
        // A stroke has one brush, so the board from its start tells well enough what needs paint.
        if self.gesture != Some(Gesture::Painting) {
            self.current_run()?;
        }
        let text = brush(&self.document.text, &self.run.as_ref().ok_or_else(mend_first)?.board)?;
        self.edit(Gesture::Painting, text)
    }

    /// Makes the cells hexes or squares. Gives how many edges went because squares lack them.
    pub fn set_hexes(&mut self, is_hex: bool) -> Result<usize> {
        let mut document = self.document.clone();
        let (text, removed) = paint::grid(&document.text, &self.current_run()?.board, is_hex)?;
        document.text = text;
        Board::load(&document.rules()).map_err(|error| anyhow!(error.cause()))?;
        self.end_gesture();
        self.edit(Gesture::Painting, document.text)?;
        self.end_gesture();
        Ok(removed)
    }

    /// Whether there is an edit to undo, and one to redo.
    pub fn history(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    /// Goes back one step of the history.
    pub fn undo(&mut self) {
        if let Some(document) = self.past.pop() {
            let undone = self.replace(document);
            self.future.push(undone);
        }
    }

    /// Takes back an [`undo`](Self::undo).
    pub fn redo(&mut self) {
        if let Some(document) = self.future.pop() {
            let redone = self.replace(document);
            self.past.push(redone);
        }
    }

    /// Turns to another document. This can be undone like any edit.
    pub fn open(&mut self, document: Document) {
        let old = self.replace(document);
        self.remember(old);
        (self.run, self.changed_line) = (None, None);
        self.refresh();
    }

    /// Opens rules on the disk, or starts new ones for a map there.
    pub fn open_path(&mut self, path: &Path) -> Result<()> {
        open::from_disk(path).map(|document| self.open(document))
    }

    /// Opens files by their names and bytes: rules, a map with its tilesets, or both.
    pub fn open_files(&mut self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<()> {
        let lacks = |name: &str| self.mistake.as_ref().is_some_and(|it| it.cause().contains(name));
        let document = open::from_memory(files.into_iter().collect(), &self.document, lacks)?;
        self.open(document);
        Ok(())
    }

    /// Writes the document to a file, which becomes its own.
    pub fn save_to(&mut self, path: &Path) -> Result<()> {
        let (old_path, mut document) = (self.document.path.clone(), self.document.clone());
        document.move_to(path);
        fs::write(path, document.contents())
            .with_context(|| format!("cannot write {}", path.display()))?;
        for version in self.versions().filter(|version| version.path == old_path) {
            version.move_to(path);
            version.is_on_disk = true;
        }
        self.mark_saved();
        self.text_changed();
        Ok(())
    }

    /// Notes that the text as it stands is in a file.
    pub fn mark_saved(&mut self) {
        let Document { path, text, .. } = self.document.clone();
        self.versions().filter(|it| it.path == path).for_each(|it| it.saved.clone_from(&text));
        self.revision += 1;
    }

    fn versions(&mut self) -> impl Iterator<Item = &mut Document> {
        self.past.iter_mut().chain(&mut self.future).chain([&mut self.document])
    }

    fn is_current(&self) -> bool {
        self.lag == Lag::None && self.mistake.is_none()
    }

    /// The run of the text as it stands.
    fn current_run(&mut self) -> Result<&Run> {
        self.refresh();
        self.run.as_ref().filter(|_| self.mistake.is_none()).ok_or_else(mend_first)
    }

    fn edit(&mut self, gesture: Gesture, text: String) -> Result<()> {
        if self.write(gesture, text)? {
            self.text_changed();
        }
        Ok(())
    }

    /// Takes a new text into the document and the history, and tells whether it differs.
    fn write(&mut self, gesture: Gesture, text: String) -> Result<bool> {
        if text == self.document.text {
            return Ok(false);
        }
        check_text_size("the text", text.len() as u64)?;
        if self.gesture.replace(gesture) != Some(gesture) {
            self.remember(self.document.clone());
        }
        let is_shown = !matches!(gesture, Gesture::Typing | Gesture::Time);
        self.changed_line = is_shown.then(|| first_difference(&self.document.text, &text));
        self.document.text = text;
        Ok(true)
    }

    fn remember(&mut self, document: Document) {
        self.future.clear();
        self.past.push(document);
        self.past.drain(..self.past.len().saturating_sub(HISTORY));
    }

    fn replace(&mut self, document: Document) -> Document {
        let old = mem::replace(&mut self.document, document);
        self.changed_line = Some(first_difference(&old.text, &self.document.text));
        if old.path != self.document.path {
            (self.run, self.changed_line) = (None, None);
        }
        self.end_gesture();
        self.text_changed();
        old
    }

    fn text_changed(&mut self) {
        (self.outline, self.lag) = (Outline::of(&self.document.text), Lag::Any);
        self.revision += 1;
    }
}

fn mend_first() -> anyhow::Error {
    anyhow!("mend the mistake in the text first")
}

/// The first line, from 1, in which two texts differ.
fn first_difference(old: &str, new: &str) -> usize {
    1 + old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count()
}
