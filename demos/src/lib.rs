//! Playable demos of Defilade.
//!
//! Each of the [`games`] is a [`Demo`]: it wires layers and queries together, holds its own rules
//! and describes a [`Scene`]. [`run`] shows it in the shared viewer, or plays it with no display.
//! The playground edits a scenario file, and draws with the viewer's parts.

mod demo;
pub mod games;
mod launch;
mod playback;
#[cfg(feature = "window")]
pub mod playground;
mod scene;
#[cfg(feature = "window")]
mod viewer;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
pub mod web;

pub use demo::{About, Controls, Demo, Input, NoFlags};
pub use launch::{Options, play, run, run_with};
pub use playback::Playback;
pub use scene::{Color, Ink, Scene, palette};
#[cfg(feature = "window")]
pub use viewer::Viewer;
