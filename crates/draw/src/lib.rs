#![doc = include_str!("../README.md")]

mod heat;
mod label;
mod overlays;
mod palette;
mod scale;
mod spots;
mod text;

pub use heat::Heat;
pub use label::printable;
pub use scale::Scale;
pub use text::Colors;
