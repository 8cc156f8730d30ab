//! Puts a question for many askers.

use defilade::prelude::*;
use defilade_scenario::{self as scenario, Answer, Asker, Prepared};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyInt, PyList, PySequence};

use crate::answers::Reply;
use crate::arguments::{self, Positions};
use crate::arrays::{Cell, Column, Pairs};
use crate::board::Board;
use crate::errors::input;
use crate::units::check_tags;

/// The arguments of `Board.ask_many`: the question, askers, targets, faction and present choices.
type Given<'py> = [Bound<'py, PyAny>; 5];

/// Who asks what.
struct Asking {
    /// The name of one of the rules' questions, unless it `is_written`: then its keys, as TOML.
    question: PyBackedStr,
    is_written: bool,
    askers: Askers,
    faction: Option<String>,
    /// One for each asker, or one for all. So is `present`.
    targets: Option<Positions>,
    present: Option<Positions>,
}

enum Askers {
    /// The one that the question itself gives.
    Written,
    Units(Vec<u64>),
    At(Positions),
}

impl Askers {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if value.is_none() {
            return Ok(Self::Written);
        }
        let (all, are_positions) = match value.cast::<PyUntypedArray>() {
            Ok(array) => (value.clone(), array.ndim() > 1),
            Err(_) => {
                let list = value.py().get_type::<PyList>().call1((value,))?;
                // A tag is ruled out first, as asking Python whether it is a sequence is slow.
                let are_positions = list.try_iter()?.next().transpose()?.is_some_and(|first| {
                    !first.is_instance_of::<PyInt>()
                        && (first.is_instance_of::<PySequence>()
                            || first.is_instance_of::<PyUntypedArray>())
                });
                (list, are_positions)
            }
        };
        match are_positions {
            true => Positions::read("askers", &all).map(Self::At),
            false => arguments::tags(&all).map(Self::Units),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Written => 1,
            Self::Units(tags) => tags.len(),
            Self::At(positions) => positions.len(),
        }
    }
}

/// The askers of one call, with their points turned into cells.
struct Crowd {
    /// It has either tags or cells, or else is the one asker that the question gives.
    tags: Vec<u64>,
    cells: Vec<Cell>,
    count: usize,
    faction: Option<String>,
    targets: Vec<Cell>,
    present: Vec<Cell>,
}

impl Crowd {
    fn askers(&self) -> impl Iterator<Item = Asker<'_>> {
        (0..self.count).map(|index| {
            let of = |cells: &[Cell]| cells.get(index).or(cells.first()).copied();
            let asker = match self.tags.get(index) {
                Some(&tag) => Asker::unit(tag),
                None => of(&self.cells).map_or_else(Asker::default, Asker::at),
            };
            let asker = self.faction.as_ref().map_or(asker, |name| asker.with_faction(name));
            let asker = of(&self.targets).map_or(asker, |at| asker.with_target(at));
            asker.with_present(of(&self.present))
        })
    }
}

impl Asking {
    fn new([question, askers, targets, faction, present]: &Given<'_>) -> PyResult<Self> {
        let askers = Askers::read(askers)?;
        let each = |name, value: &Bound<'_, PyAny>| {
            let read = || Positions::read(name, value)?.counted(name, &[askers.len(), 1]);
            (!value.is_none()).then(read).transpose()
        };
        let (targets, present) = (each("target", targets)?, each("present", present)?);
        let text = question.getattr_opt(intern!(question.py(), "_text"))?;
        let Ok(name) = text.as_ref().unwrap_or(question).extract() else {
            let kind = question.get_type().name()?;
            let message = format!("a question is a name or a Question, not {kind}");
            return Err(PyTypeError::new_err(message));
        };
        let (is_written, faction) = (text.is_some(), faction.extract()?);
        Ok(Self { question: name, is_written, askers, faction, targets, present })
    }

    /// Lends out the board, the question's name, the question if it is written, and the askers.
    fn read<R: Send>(
        self,
        py: Python<'_>,
        board: &Board,
        read: impl FnOnce(&scenario::Board, &str, Option<&Prepared>, &Crowd) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        let Self { question, is_written, askers, faction, targets, present } = self;
        let read = |board: &scenario::Board, prepared: Option<&Prepared>| {
            let cells = |positions: Option<Positions>| {
                positions.map_or(Ok(Vec::new()), |it| it.into_cells(board.terrain().grid()))
            };
            let (count, targets, present) = (askers.len(), cells(targets)?, cells(present)?);
            let (tags, cells) = match askers {
                Askers::Written => Default::default(),
                Askers::Units(tags) => (tags, Vec::new()),
                Askers::At(positions) => (Vec::new(), cells(Some(positions))?),
            };
            let crowd = Crowd { tags, cells, count, faction, targets, present };
            // The board refuses a stale tag too, but not with the exception that it should raise.
            read(board, &question, prepared, &crowd)
                .or_else(|error| check_tags(board, &crowd.tags).and(Err(error)))
        };
        match is_written {
            true => board.read_prepared(py, &question, |board, it| read(board, Some(it))),
            false => board.read(py, |board| read(board, None)),
        }
    }

    fn answer<R: Send>(
        self,
        py: Python<'_>,
        shared: &Board,
        convert: impl FnOnce(Vec<Answer>, &Grid) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        self.read(py, shared, |board, name, prepared, crowd| {
            let answers = shared.with_scratch(|scratch| match prepared {
                Some(question) => question.ask_many(board, scratch, crowd.askers()),
                None => board.ask_many(scratch, name, crowd.askers()),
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
    asking: Given<'_>,
) -> PyResult<Vec<(&'static str, Reply)>> {
    Asking::new(&asking)?
        .answer(py, board, |all, grid| all.into_iter().map(|it| Reply::of(it, grid)).collect())
}

/// The cell, point and score of each asker's best spot. They are NaN, and cell `[-1, -1]`, for none.
#[pyfunction]
pub(crate) fn spots(
    py: Python<'_>,
    board: &Board,
    asking: Given<'_>,
) -> PyResult<(Pairs<i32>, Pairs<f32>, Column<f32>)> {
    Asking::new(&asking)?.answer(py, board, |answers, grid| {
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
pub(crate) fn explain(
    py: Python<'_>,
    board: &Board,
    asking: Given<'_>,
    at: Cell,
) -> PyResult<String> {
    Asking::new(&asking)?.read(py, board, |board, name, prepared, crowd| {
        let asker = crowd.askers().next().unwrap_or_default();
        let explanation = match prepared {
            Some(question) => question.explain(board, asker, at),
            None => board.explain(name, asker, at),
        };
        let explanation = explanation.map_err(input)?;
        explanation.map(|it| it.to_string()).ok_or_else(|| input("the question has no recipe"))
    })
}
