//! Puts a question for many askers.

use defilade::prelude::*;
use defilade_scenario::{self as scenario, Answer, Asker, Prepared};
use pyo3::prelude::*;

use crate::answers::Reply;
use crate::arrays::{Cell, Column, Pairs};
use crate::board::Board;
use crate::errors::input;
use crate::units::check_tags;

/// Who asks what.
#[derive(FromPyObject)]
pub(crate) struct Asking {
    /// The name of one of the rules' questions, unless it `is_written`: then its keys, as TOML.
    question: String,
    is_written: bool,
    /// With neither tags nor cells, there is the one asker that the question itself gives.
    tags: Option<Column<u64>>,
    cells: Option<Pairs<i32>>,
    faction: Option<String>,
    /// One for each asker, or one for all. So is `present`.
    targets: Option<Pairs<i32>>,
    present: Option<Pairs<i32>>,
}

impl Asking {
    fn askers(&self, board: &scenario::Board) -> PyResult<Vec<Asker<'_>>> {
        let mut askers = match (&self.tags, &self.cells) {
            (Some(tags), _) => {
                check_tags(board, &tags.0)?;
                tags.0.iter().map(|&tag| Asker::unit(tag)).collect()
            }
            (None, Some(cells)) => cells.0.iter().map(|&at| Asker::at(at)).collect(),
            (None, None) => vec![Asker::default()],
        };
        for (index, asker) in askers.iter_mut().enumerate() {
            let of = |cells: &Option<Pairs<i32>>| {
                cells.as_ref().and_then(|it| it.0.get(index).or(it.0.first()).copied())
            };
            *asker = self.faction.iter().fold(*asker, |asker, name| asker.with_faction(name));
            *asker = of(&self.targets).into_iter().fold(*asker, Asker::with_target);
            *asker = asker.with_present(of(&self.present));
        }
        Ok(askers)
    }

    fn read<R: Send>(
        &self,
        py: Python<'_>,
        board: &Board,
        read: impl FnOnce(&scenario::Board, Option<&Prepared>) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        match self.is_written {
            true => board.read_prepared(py, &self.question, |board, it| read(board, Some(it))),
            false => board.read(py, |board| read(board, None)),
        }
    }

    fn answer<R: Send>(
        &self,
        py: Python<'_>,
        shared: &Board,
        convert: impl FnOnce(Vec<Answer>, &Grid) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        self.read(py, shared, |board, prepared| {
            let askers = self.askers(board)?;
            let answers = shared.with_scratch(|scratch| match prepared {
                Some(question) => question.ask_many(board, scratch, &askers),
                None => board.ask_many(scratch, &self.question, askers),
            });
            convert(answers.map_err(input)?, board.terrain().grid())
        })
    }
}

/// Each answer, as its kind and its fields.
#[pyfunction]
pub(crate) fn ask(
    py: Python<'_>,
    board: &Board,
    asking: Asking,
) -> PyResult<Vec<(&'static str, Reply)>> {
    asking.answer(py, board, |all, grid| all.into_iter().map(|it| Reply::of(it, grid)).collect())
}

/// The cell, point and score of each asker's best spot. They are NaN, and cell `[-1, -1]`, for none.
#[pyfunction]
pub(crate) fn spots(
    py: Python<'_>,
    board: &Board,
    asking: Asking,
) -> PyResult<(Pairs<i32>, Pairs<f32>, Column<f32>)> {
    asking.answer(py, board, |answers, grid| {
        if answers.iter().any(|it| it.spots().is_none()) {
            return Err(input("the question does not choose a spot"));
        }
        let spots = || answers.iter().map(Answer::spot);
        Ok((
            spots().map(|it| it.map_or([-1; 2], |spot| spot.at)).collect(),
            spots().map(|it| it.map_or([f32::NAN; 2], |spot| grid.center_of(spot.at))).collect(),
            spots().map(|it| it.map_or(f32::NAN, |spot| spot.score + 0.0)).collect(),
        ))
    })
}

/// The table of each step's part in a cell's score.
#[pyfunction]
pub(crate) fn explain(py: Python<'_>, board: &Board, asking: Asking, at: Cell) -> PyResult<String> {
    asking.read(py, board, |board, prepared| {
        let asker = asking.askers(board)?.pop().unwrap_or_default();
        let explanation = match prepared {
            Some(question) => question.explain(board, asker, at),
            None => board.explain(&asking.question, asker, at),
        };
        let explanation = explanation.map_err(input)?;
        explanation.map(|it| it.to_string()).ok_or_else(|| input("the question has no recipe"))
    })
}
