#![doc = include_str!("../README.md")]

mod error;
mod file;
mod map;
mod moving_ai;
mod problems;
mod reader;
mod rows;
#[cfg(feature = "tiled")]
mod tmx;

pub use error::{Cause, MapError};
pub use file::MAX_FILE_BYTES;
pub use map::Map;
pub use problems::{Problem, Problems};
pub use reader::{Reader, open};
#[cfg(feature = "tiled")]
pub use tmx::{Object, Properties, Shape, Tiles, Value};
