//! What the text gives when it is run.

use std::time::Duration;

use defilade_scenario::{Answer, Board, Explain, Rules, ScenarioError, Unit};

use super::{Piece, Position};

/// A board, and the answers that the command would give on it.
#[derive(Debug)]
pub struct Run {
    /// The board.
    pub board: Board,
    /// In the order of the file.
    pub replies: Vec<Reply>,
    /// What can be dragged on it.
    pub pieces: Vec<Piece>,
    pub(super) asking_units: Vec<(String, u64)>,
    /// Whether a unit stands elsewhere than the board's own rules say.
    pub(super) has_moved: bool,
    /// The [revision](super::Session::revision) that it is of.
    pub(super) revision: u64,
}

/// The answer to one question.
#[derive(Debug)]
pub struct Reply {
    /// The name of the question.
    pub name: String,
    /// The answer.
    pub answer: Answer,
    /// The answer in the command's words.
    pub summary: String,
}

fn replies(board: &Board) -> Result<Vec<Reply>, ScenarioError> {
    let report = board.run(Explain::Nothing)?;
    let replies = report.outcomes().iter().map(|outcome| {
        let reason = outcome.reason.as_ref().map_or(String::new(), |it| format!(": {it}"));
        let summary = board.summary(&outcome.answer) + &reason;
        Reply { name: outcome.name.into(), answer: outcome.answer.clone(), summary }
    });
    Ok(replies.collect())
}

impl Run {
    pub(super) fn load(rules: &Rules) -> Result<Self, ScenarioError> {
        let board = Board::load(rules)?;
        let (replies, pieces, asking_units) = (replies(&board)?, Vec::new(), Vec::new());
        Ok(Self { board, replies, pieces, asking_units, has_moved: false, revision: 0 })
    }

    pub(super) fn tick(&mut self) -> Result<(), ScenarioError> {
        self.board.run_tick()?;
        replies(&self.board).map(|replies| self.replies = replies)
    }

    /// Moves a unit as a game would, so that only its own influence is worked out again.
    pub(super) fn move_unit(&mut self, id: u64, to: Position) -> Result<(), ScenarioError> {
        let board = &self.board;
        let names = board.units().map(|it| (it.kind().to_owned(), it.faction().map(str::to_owned)));
        let names: Vec<_> = names.collect();
        let units = Vec::from_iter(board.units().zip(&names).map(|(old, (kind, faction))| {
            let (at, point) = match old.id() == id {
                true => (to, old.point().map(|_| board.terrain().grid().center_of(to))),
                false => (board.position(old.id()).unwrap_or(to), old.point()),
            };
            let unit = point
                .map_or(Unit::new(old.id(), kind, at), |it| Unit::at_point(old.id(), kind, it));
            let unit = faction.as_deref().map_or(unit, |faction| unit.with_faction(faction));
            unit.with_strength(old.strength())
                .with_facing(old.facing())
                .with_velocity(old.velocity())
        }));
        self.has_moved = true;
        self.board.sync(units, Duration::ZERO)?;
        replies(&self.board).map(|replies| self.replies = replies)
    }
}
