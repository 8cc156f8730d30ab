//! Reads the arguments of the calls that a game makes in every frame.
//!
//! Checking an array with numpy takes longer than most questions do. So the usual forms are read
//! here. Any other form, and any wrong value, goes to the function of the same name in
//! `defilade._arrays`, which converts it or says what is wrong.

use defilade::prelude::*;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::arrays::{Cell, Column, Pairs, Point};
use crate::errors::input;

/// The most items in an array, as in `defilade._arrays`.
const MAX_ITEMS: usize = 1 << 26;
/// So many of a column's names are looked for by identity, which needs no hash.
const FEW_NAMES: usize = 16;

type Object<'py> = Bound<'py, PyAny>;

/// Integers are cells, and floats are points in the world.
pub(crate) enum Positions {
    Cells(Vec<Cell>),
    Points(Vec<Point>),
}

impl Positions {
    pub(crate) fn read(name: &str, value: &Object<'_>) -> PyResult<Self> {
        if let Some(positions) = Self::of_usual_form(value) {
            return Ok(positions);
        }
        let array = converted(value.py(), "positions", (name, value))?;
        match array.is_instance_of::<PyArrayDyn<i32>>() {
            true => array.extract().map(|Pairs(cells)| Self::Cells(cells)),
            false => array.extract().map(|Pairs(points)| Self::Points(points)),
        }
    }

    fn of_usual_form(value: &Object<'_>) -> Option<Self> {
        let Ok(array) = value.cast::<PyUntypedArray>() else {
            return (pairs(value, plain_float).map(Self::Points))
                .or_else(|| pairs(value, plain_integer).map(Self::Cells));
        };
        if !matches!(array.shape(), [_, 2] | [2]) {
            return None;
        }
        let integers =
            || copy(value).or_else(|| narrowed::<i64, _>(value, |it| it.try_into().ok()));
        (finite_floats(value).map(|it| Self::Points(it.as_chunks().0.to_vec())))
            .or_else(|| Some(Self::Cells(integers()?.as_chunks().0.to_vec())))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.len(),
            Self::Points(points) => points.len(),
        }
    }

    /// Refuses them unless their number is one of the `counts`.
    pub(crate) fn counted(self, name: &str, counts: &[usize]) -> PyResult<Self> {
        match self.len() {
            len if counts.contains(&len) => Ok(self),
            len => Err(input(format!("`{name}` must hold {} positions, not {len}", counts[0]))),
        }
    }

    /// The cell of each. Only a point is checked to be on the map.
    pub(crate) fn into_cells(self, grid: &Grid) -> PyResult<Vec<Cell>> {
        let off = |[x, y]: Point| input(format!("the point ({x}, {y}) is off the map"));
        match self {
            Self::Cells(cells) => Ok(cells),
            Self::Points(points) => {
                points.into_iter().map(|it| grid.position_at(it).ok_or_else(|| off(it))).collect()
            }
        }
    }
}

pub(crate) fn tags(value: &Object<'_>) -> PyResult<Vec<u64>> {
    let usual = match value.cast::<PyUntypedArray>() {
        Ok(array) if array.ndim() != 1 => None,
        Ok(_) => copy(value).or_else(|| narrowed::<i64, _>(value, |it| it.try_into().ok())),
        Err(_) => items(value, |tag| tag.cast_exact::<PyInt>().ok()?.extract().ok()),
    };
    usual.map_or_else(|| Ok(converted(value.py(), "tags", (value,))?.extract::<Column<_>>()?.0), Ok)
}

/// A finite number for each of so many units, or one for all.
pub(crate) fn floats(name: &str, value: &Object<'_>, count: usize) -> PyResult<Column<f32>> {
    let usual = match value.cast::<PyUntypedArray>() {
        Ok(array) => (array.shape() == [count]).then(|| finite_floats(value)).flatten(),
        Err(_) => (plain_float(value).map(|one| vec![one]))
            .or_else(|| items(value, plain_float).filter(|all| all.len() == count)),
    };
    let unusual = || converted(value.py(), "floats", (name, value, (count,)))?.extract();
    usual.map_or_else(unusual, |values| Ok(Column(values)))
}

/// A name or none for each of some units.
pub(crate) struct Names {
    /// The different ones.
    pub(crate) names: Vec<Option<String>>,
    /// Each unit's place among them, or one place for all.
    places: Column<u32>,
}

impl Names {
    pub(crate) fn read(name: &str, value: &Object<'_>, count: usize) -> PyResult<Self> {
        if value.is_none() || value.is_instance_of::<PyString>() {
            return Ok(Self { names: vec![value.extract()?], places: Column(vec![0]) });
        }
        let column = match value.cast_exact::<PyList>() {
            Ok(list) if list.len() == count => list.clone(),
            _ => converted(value.py(), "names", (name, value, count))?.cast_into()?,
        };
        let (places_by_name, mut names) = (PyDict::new(value.py()), Vec::<Object<'_>>::new());
        let mut places = Vec::with_capacity(count);
        for item in column {
            if let Some(place) = names.iter().take(FEW_NAMES).position(|known| known.is(&item)) {
                places.push(place as u32);
            } else if !(item.is_none() || item.is_instance_of::<PyString>()) {
                return Err(PyTypeError::new_err(format!("`{name}` must hold strings")));
            } else if let Some(place) = places_by_name.get_item(&item)? {
                places.push(place.extract()?);
            } else {
                places_by_name.set_item(&item, names.len())?;
                places.push(names.len() as u32);
                names.push(item);
            }
        }
        let names = names.iter().map(|name| name.extract()).collect::<PyResult<_>>()?;
        Ok(Self { names, places: Column(places) })
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&str> {
        self.names.get(self.places.get(index) as usize)?.as_deref()
    }
}

/// Calls a function of `defilade._arrays`.
#[cold]
fn converted<'py>(
    py: Python<'py>,
    function: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("defilade._arrays")?.call_method1(function, arguments)
}

/// The numbers of an array that has exactly this type, and is in C order.
fn copy<V: Element>(value: &Object<'_>) -> Option<Vec<V>> {
    let array = value.cast::<PyArrayDyn<V>>().ok()?;
    (array.is_c_contiguous() && array.len() <= MAX_ITEMS).then(|| array.to_vec().ok())?
}

fn narrowed<W: Element, V>(value: &Object<'_>, narrow: impl Fn(W) -> Option<V>) -> Option<Vec<V>> {
    copy(value)?.into_iter().map(narrow).collect()
}

fn finite_floats(value: &Object<'_>) -> Option<Vec<f32>> {
    let values = copy(value).or_else(|| narrowed(value, |wide: f64| Some(wide as f32)))?;
    values.iter().fold(true, |all, it| all & it.is_finite()).then_some(values)
}

fn plain_float(value: &Object<'_>) -> Option<f32> {
    Some(value.cast_exact::<PyFloat>().ok()?.value() as f32).filter(|it| it.is_finite())
}

fn plain_integer(value: &Object<'_>) -> Option<i32> {
    value.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// The items of a list or a tuple, if all can be read.
fn items<V>(value: &Object<'_>, read: impl Fn(&Object<'_>) -> Option<V>) -> Option<Vec<V>> {
    match value.cast_exact::<PyList>() {
        Ok(list) => list.iter().map(|item| read(&item)).collect(),
        Err(_) => value.cast_exact::<PyTuple>().ok()?.iter().map(|item| read(&item)).collect(),
    }
}

/// A tuple of two numbers, or a list of such tuples. python-sc2's points are tuples too.
fn pairs<V>(value: &Object<'_>, read: impl Fn(&Object<'_>) -> Option<V>) -> Option<Vec<[V; 2]>> {
    let pair = |value: &Object<'_>| {
        let tuple = value.cast::<PyTuple>().ok().filter(|it| it.len() == 2)?;
        Some([read(&tuple.get_item(0).ok()?)?, read(&tuple.get_item(1).ok()?)?])
    };
    pair(value).map(|one| vec![one]).or_else(|| items(value, pair))
}
