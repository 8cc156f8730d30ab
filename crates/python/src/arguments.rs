//! The checks of a column that a game's every frame needs, and that take long in Python.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::arrays::Column;

/// So many of a column's names are looked for by identity, which needs no hash.
const FEW_NAMES: usize = 16;

#[pyfunction]
pub(crate) fn is_finite(values: Column<f32>) -> bool {
    values.0.iter().all(|value| value.is_finite())
}

#[pyfunction]
pub(crate) fn is_within(values: Column<i64>, low: i64, high: i64) -> bool {
    values.0.iter().all(|value| (low..=high).contains(value))
}

type Numbered<'py> = (Vec<Bound<'py, PyAny>>, Column<u32>);

/// The different names in a column, and each item's place among them. `None` if an item is neither
/// a string nor `None`.
#[pyfunction]
pub(crate) fn number_names<'py>(column: &Bound<'py, PyList>) -> PyResult<Option<Numbered<'py>>> {
    let (places, mut names) = (PyDict::new(column.py()), Vec::<Bound<'_, PyAny>>::new());
    let mut numbers = Vec::with_capacity(column.len());
    for name in column {
        if let Some(place) = names.iter().take(FEW_NAMES).position(|known| known.is(&name)) {
            numbers.push(place as u32);
        } else if !(name.is_none() || name.is_instance_of::<PyString>()) {
            return Ok(None);
        } else if let Some(place) = places.get_item(&name)? {
            numbers.push(place.extract()?);
        } else {
            places.set_item(&name, names.len())?;
            numbers.push(names.len() as u32);
            names.push(name);
        }
    }
    Ok(Some((names, Column(numbers))))
}
