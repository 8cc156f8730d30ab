//! A board that threads can share, with its layers and its saves.
//!
//! Invariant: the lock is only ever taken with the GIL released, and nothing that holds it needs
//! the GIL. So the two cannot deadlock.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::path::PathBuf;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

use defilade::layers::Visibility;
use defilade::prelude::*;
use defilade_scenario::{self as scenario, Prepared, Scratch};
use pyo3::prelude::*;

use crate::arguments::Positions;
use crate::arrays::{Column, Pairs, Rows, tuple};
use crate::errors::{self, input};
use crate::ground::{Ground, class_among};
use crate::rules::Rules;

/// How many questions from code are kept ready. A bot has few; more are made for one use.
const MAX_PREPARED: usize = 256;

/// The names of layers, each with its weight.
pub(crate) type Weights = Vec<(String, f32)>;

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct Board {
    board: RwLock<scenario::Board>,
    /// One for each thread that has asked at the same time. They are boxed, as each call moves one.
    scratch: Mutex<Vec<Box<Scratch>>>,
    /// By their text.
    prepared: Mutex<HashMap<String, Arc<Prepared>>>,
}

impl From<scenario::Board> for Board {
    fn from(board: scenario::Board) -> Self {
        Self { board: RwLock::new(board), scratch: Mutex::default(), prepared: Mutex::default() }
    }
}

impl Board {
    pub(crate) fn read<R: Send>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&scenario::Board) -> R + Send,
    ) -> R {
        py.detach(|| read(&self.board.read().unwrap_or_else(PoisonError::into_inner)))
    }

    pub(crate) fn write<R: Send>(
        &self,
        py: Python<'_>,
        write: impl FnOnce(&mut scenario::Board) -> R + Send,
    ) -> R {
        py.detach(|| write(&mut self.board.write().unwrap_or_else(PoisonError::into_inner)))
    }

    pub(crate) fn with_scratch<R>(&self, work: impl FnOnce(&mut Scratch) -> R) -> R {
        let spare = || self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = spare().pop().unwrap_or_default();
        let outcome = work(&mut scratch);
        spare().push(scratch);
        outcome
    }

    /// Reads the board with the question that has these keys.
    pub(crate) fn read_prepared<R: Send>(
        &self,
        py: Python<'_>,
        keys: &str,
        read: impl FnOnce(&scenario::Board, &Prepared) -> PyResult<R> + Send,
    ) -> PyResult<R> {
        py.detach(|| {
            let kept = || self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
            let board = self.board.read().unwrap_or_else(PoisonError::into_inner);
            let ready = kept().get(keys).filter(|it| it.suits(&board)).cloned();
            if let Some(question) = ready {
                return read(&board, &question);
            }
            drop(board);
            let mut board = self.board.write().unwrap_or_else(PoisonError::into_inner);
            let question = Arc::new(board.prepare(keys).map_err(errors::rules)?);
            let mut kept = kept();
            if kept.len() == MAX_PREPARED {
                kept.clear();
            }
            kept.insert(keys.into(), Arc::clone(&question));
            drop(kept);
            read(&RwLockWriteGuard::downgrade(board), &question)
        })
    }
}

pub(crate) fn mix<'a>(board: &'a scenario::Board, weights: &Weights) -> PyResult<Mix<'a>> {
    weights.iter().try_fold(Mix::new(), |sum, (name, weight)| {
        Ok(sum.plus(board.view(name).map_err(input)?, *weight))
    })
}

pub(crate) fn class(board: &scenario::Board, name: &str) -> PyResult<Class> {
    class_among(board.class_names(), name)
}

pub(crate) fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| {
        input(format!("`elapsed` must be a time in seconds, 0 or more, not {seconds}"))
    })
}

#[pymethods]
impl Board {
    #[new]
    fn new(py: Python<'_>, rules: &Rules, ground: Option<Ground>) -> PyResult<Self> {
        py.detach(|| {
            let board = match ground {
                Some(ground) => scenario::Board::new(&rules.0, ground.terrain(&rules.0)?),
                None => scenario::Board::load(&rules.0),
            };
            board.map(Self::from).map_err(errors::rules)
        })
    }

    fn reload(&self, py: Python<'_>, rules: &Rules) -> PyResult<()> {
        self.write(py, |board| board.reload(&rules.0)).map_err(errors::rules)
    }

    fn update(&self, py: Python<'_>, elapsed: f64) -> PyResult<()> {
        let elapsed = duration(elapsed)?;
        self.write(py, |board| board.update(elapsed)).map_err(input)
    }

    fn shape(&self, py: Python<'_>) -> (u32, u32) {
        self.read(py, |board| (board.terrain().grid().height(), board.terrain().grid().width()))
    }

    fn first(&self, py: Python<'_>) -> (i32, i32) {
        self.read(py, |board| tuple(board.terrain().grid().first()))
    }

    fn time(&self, py: Python<'_>) -> f64 {
        self.read(py, |board| board.stack().now().as_secs_f64())
    }

    fn layers(&self, py: Python<'_>) -> Vec<String> {
        self.read(py, |board| board.stack().entries().iter().map(|it| it.name().into()).collect())
    }

    fn questions(&self, py: Python<'_>) -> Vec<String> {
        self.read(py, |board| board.questions().map(String::from).collect())
    }

    fn cells(&self, name: &str, positions: &Bound<'_, PyAny>) -> PyResult<Pairs<i32>> {
        let (py, positions) = (positions.py(), Positions::read(name, positions)?);
        self.read(py, |board| positions.into_cells(board.terrain().grid()).map(Pairs))
    }

    fn centers(&self, py: Python<'_>, cells: Pairs<i32>) -> Pairs<f32> {
        self.read(py, |board| {
            cells.0.iter().map(|&at| board.terrain().grid().center_of(at)).collect()
        })
    }

    fn layer(&self, py: Python<'_>, weights: Weights) -> PyResult<Rows<f32>> {
        self.read(py, |board| Ok(Rows::of_mix(&mix(board, &weights)?, board.terrain().grid())))
    }

    fn values(&self, py: Python<'_>, weights: Weights, cells: Pairs<i32>) -> PyResult<Column<f32>> {
        self.read(py, |board| {
            let (mix, grid) = (mix(board, &weights)?, board.terrain().grid());
            cells.0.iter().map(|&at| Ok(mix.get(grid.locate(at).map_err(input)?))).collect()
        })
    }

    fn paint(&self, py: Python<'_>, name: &str, values: Column<f32>) -> PyResult<()> {
        self.write(py, |board| {
            let grid = board.terrain().grid().clone();
            let value = values.over(&grid)?;
            let field = layer_mut::<Field>(board, name, "field")?;
            let slots = field.edit_all();
            grid.for_each_cell(|cell| slots[cell.index()] = value(grid.position(cell)));
            Ok(())
        })
    }

    fn report_sight(
        &self,
        py: Python<'_>,
        name: &str,
        faction: &str,
        visible: Column<bool>,
    ) -> PyResult<()> {
        self.write(py, |board| {
            let is_visible = visible.over(board.terrain().grid())?;
            let side = board.factions().and_then(|all| all.find(faction));
            let side = side.ok_or_else(|| input(format!("unknown faction `{faction}`")))?;
            let layer = layer_mut::<Visibility>(board, name, "visibility")?;
            layer.report(side, is_visible).map_err(input)
        })
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.read(py, |board| board.try_clone()).map(Self::from).map_err(input)
    }

    fn restore(&self, py: Python<'_>, snapshot: &Self) -> PyResult<()> {
        // Two threads that restore two boards from each other must lock them in the same order.
        match ptr::from_ref(self).cmp(&ptr::from_ref(snapshot)) {
            Ordering::Equal => Ok(()),
            Ordering::Less => self.write(py, |board| {
                board.restore(&snapshot.board.read().unwrap_or_else(PoisonError::into_inner))
            }),
            Ordering::Greater => snapshot.read(py, |snapshot| {
                self.board.write().unwrap_or_else(PoisonError::into_inner).restore(snapshot)
            }),
        }
        .map_err(input)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.read(py, |board| board.save(path)).map_err(errors::save)
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| scenario::Board::open(path)).map(Self::from).map_err(errors::save)
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.read(py, scenario::Board::to_bytes).map_err(errors::save)
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Self> {
        py.detach(|| scenario::Board::from_bytes(data)).map(Self::from).map_err(errors::save)
    }
}

/// The layer of this name, whose `kind` in the rules is `kind`.
fn layer_mut<'a, L: Layer>(
    board: &'a mut scenario::Board,
    name: &str,
    kind: &str,
) -> PyResult<&'a mut L> {
    let stack = board.stack();
    if stack.find::<L>(name).is_none() {
        let names = stack.entries().iter().map(|entry| entry.name());
        let known = names.filter(|name| stack.find::<L>(name).is_some());
        return Err(input(scenario::unknown(&format!("{kind} layer"), name, known)));
    }
    board.layer_mut(name).ok_or_else(|| input("the layer is gone"))
}
