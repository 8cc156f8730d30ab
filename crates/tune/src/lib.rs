#![doc = include_str!("../README.md")]

mod bounds;
mod error;
mod numbers;
mod range;
mod tuner;

pub use error::TuneError;
pub use tuner::{Generation, Tuned, Tuner};
