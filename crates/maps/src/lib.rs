#![doc = include_str!("../README.md")]

mod error;
mod file;
mod map;
mod moving_ai;
mod problems;
mod reader;
mod rows;

pub use error::{Cause, MapError};
pub use file::MAX_FILE_BYTES;
pub use map::Map;
pub use problems::{Problem, Problems};
pub use reader::{Reader, open};
