//! Rules from a file, a string or a dictionary, and a whole run of a scenario.

use std::path::PathBuf;

use defilade_scenario::{self as scenario, Explain};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping, PyString};
use serde::{Serialize, Serializer};

use crate::errors::{self, input};

/// Deeper than any recipe, and far short of the end of the stack.
const MAX_DEPTH: usize = 64;
/// As many values as a file may have words. It also ends an iterator that would not end.
const MAX_VALUES: usize = 8_000_000;

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct Rules(pub(crate) scenario::Rules);

#[pymethods]
impl Rules {
    #[new]
    fn new(name: &str, text: &str) -> PyResult<Self> {
        scenario::Rules::from_bytes(name, text.as_bytes()).map(Self).map_err(errors::rules)
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| scenario::Rules::open(path).map(Self).map_err(errors::rules))
    }
}

/// The JSON that the command prints.
#[pyfunction]
pub(crate) fn run(py: Python<'_>, rules: &Rules, explain: bool) -> PyResult<String> {
    py.detach(|| {
        let board = scenario::Board::load(&rules.0).map_err(errors::rules)?;
        let explain = if explain { Explain::Chosen } else { Explain::Nothing };
        serde_json::to_string(&board.run(explain).map_err(errors::rules)?).map_err(input)
    })
}

/// Unlike `toml::Value`, it keeps a table's order, which is the order in which layers update.
#[derive(Serialize)]
#[serde(untagged)]
enum Value {
    String(String),
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Array(Vec<Value>),
    Table(#[serde(serialize_with = "in_order")] Vec<(String, Value)>),
}

fn in_order<S: Serializer>(table: &[(String, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(table.iter().map(|(key, value)| (key, value)))
}

/// A dictionary as TOML. A key whose value is `None` is left out.
#[pyfunction]
pub(crate) fn to_toml(table: &Bound<'_, PyAny>) -> PyResult<String> {
    toml::to_string(&value(table, 0, &mut 0)?).map_err(input)
}

fn value(object: &Bound<'_, PyAny>, depth: usize, count: &mut usize) -> PyResult<Value> {
    *count += 1;
    if depth > MAX_DEPTH || *count > MAX_VALUES {
        return Err(input(format!(
            "the rules are over {MAX_DEPTH} levels deep, or have over {MAX_VALUES} values"
        )));
    }
    if let Ok(text) = object.cast::<PyString>() {
        return Ok(Value::String(text.to_str()?.into()));
    }
    if let Ok(flag) = object.cast::<PyBool>() {
        return Ok(Value::Boolean(flag.is_true()));
    }
    if object.hasattr("__fspath__")? {
        return Ok(Value::String(object.call_method0("__fspath__")?.extract()?));
    }
    // These are numpy's arrays and scalars.
    if object.hasattr("tolist")? {
        return value(&object.call_method0("tolist")?, depth + 1, count);
    }
    if object.hasattr("__index__")? {
        return Ok(Value::Integer(object.extract().map_err(input)?));
    }
    if object.hasattr("__float__")? {
        return Ok(Value::Float(object.extract()?));
    }
    if let Ok(mapping) = object.cast::<PyMapping>() {
        let mut table = Vec::new();
        for item in mapping.items()? {
            let (key, item): (String, Bound<PyAny>) = item.extract()?;
            if !item.is_none() {
                table.push((key, value(&item, depth + 1, count)?));
            }
        }
        return Ok(Value::Table(table));
    }
    match object.try_iter() {
        Ok(items) => {
            items.map(|it| value(&it?, depth + 1, count)).collect::<PyResult<_>>().map(Value::Array)
        }
        Err(_) => {
            Err(PyTypeError::new_err(format!("rules cannot hold a {}", object.get_type().name()?)))
        }
    }
}
