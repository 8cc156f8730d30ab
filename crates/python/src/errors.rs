//! Turns the library's errors into the exceptions of `defilade.errors`.

use std::fmt::Display;

use defilade::save;
use defilade_scenario::ScenarioError;
use pyo3::exceptions::PyOSError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(defilade.errors, InputError);
import_exception!(defilade.errors, RulesError);
import_exception!(defilade.errors, SaveError);
import_exception!(defilade.errors, UnknownUnitError);

/// For an argument that the library refuses.
pub(crate) fn input(cause: impl Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

pub(crate) fn unknown_unit(tag: u64) -> PyErr {
    UnknownUnitError::new_err((format!("there is no unit with the tag {tag}"), tag))
}

/// For rules that cannot be loaded.
pub(crate) fn rules(error: ScenarioError) -> PyErr {
    let path = error.path().map(|path| path.to_string_lossy().into_owned());
    RulesError::new_err((error.to_string(), path, error.line(), error.column()))
}

pub(crate) fn save(error: save::SaveError) -> PyErr {
    match error {
        // Given a number, `OSError` picks its own subclass, such as `FileNotFoundError`.
        save::SaveError::Io { path, error } => match error.raw_os_error() {
            Some(number) if cfg!(unix) => {
                PyOSError::new_err((number, error.kind().to_string(), path.into_os_string()))
            }
            _ => error.into(),
        },
        error => SaveError::new_err(error.to_string()),
    }
}
