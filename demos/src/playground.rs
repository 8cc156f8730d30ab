//! An editor for scenario files, with the answers drawn beside the text.
//!
//! The text is the only state. Each slider, brush, drag and step of time rewrites it, and the
//! picture is always that of the text, so the command gives a saved file the same answers. A
//! [`Session`] holds the text and its history and knows no widget; a [`Playground`] shows one.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod document;
mod examples;
mod open;
mod outline;
mod paint;
mod picture;
mod run;
mod screen;
mod session;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::run;
pub use document::{Document, MAX_FILE_BYTES, MAX_TEXT_BYTES};
pub use examples::{EXAMPLES, Example};
pub use outline::{Knob, Piece, Role};
pub use paint::{Edge, Ground};
pub use run::{Reply, Run};
pub use screen::Playground;
pub use session::Session;

type Position = [i32; 2];
