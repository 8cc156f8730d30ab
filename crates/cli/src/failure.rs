//! Why the command stops, and where in its input.

use std::fmt::Display;
use std::io;
use std::path::Path;

use defilade::maps::MapError;

use crate::suggest;

pub(crate) enum Failure {
    /// The whole message, with its file and place.
    Input(String),
    Output(io::Error),
}

impl Failure {
    pub(crate) fn of_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<MapError> for Failure {
    fn from(error: MapError) -> Self {
        Self::Input(error.to_string())
    }
}

/// Something wrong in a scenario's text.
#[derive(Debug)]
pub(crate) struct Fault {
    /// In bytes.
    offset: usize,
    cause: String,
}

impl Fault {
    pub(crate) fn new(offset: usize, cause: impl Display) -> Self {
        Self { offset, cause: cause.to_string() }
    }

    /// Names the table that the fault is in.
    pub(crate) fn under(self, key: impl Display) -> Self {
        Self { cause: format!("{key}: {}", self.cause), ..self }
    }

    pub(crate) fn in_file(self, path: &Path, text: &str) -> Failure {
        let before = &text[..text.floor_char_boundary(self.offset)];
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        Failure::Input(format!("{}:{line}:{column}: {}", path.display(), self.cause))
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self::new(error.span().map_or(0, |span| span.start), suggest::reworded(error.message()))
    }
}

/// Places any error in a scenario's text.
pub(crate) trait At<V> {
    fn at(self, offset: usize) -> Result<V, Fault>;
}

impl<V, E: Display> At<V> for Result<V, E> {
    fn at(self, offset: usize) -> Result<V, Fault> {
        self.map_err(|cause| Fault::new(offset, cause))
    }
}

/// A message that cannot steer a terminal, or flood it with a name from a file.
pub(crate) fn one_line(message: &str) -> String {
    const KEPT_AT_EACH_END: usize = 400;
    let head = message.ceil_char_boundary(KEPT_AT_EACH_END);
    let tail = message.floor_char_boundary(message.len().saturating_sub(KEPT_AT_EACH_END));
    match head < tail {
        true => defilade::draw::printable(&format!("{}…{}", &message[..head], &message[tail..])),
        false => defilade::draw::printable(message),
    }
}
