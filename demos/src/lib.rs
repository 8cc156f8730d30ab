//! Playable demos of Defilade.
//!
//! Each of the [`games`] is a [`Demo`]: it wires layers and queries together, holds its own rules
//! and describes a [`Scene`]. [`run`] shows it in the shared viewer, or plays it with no display.

mod demo;
pub mod games;
mod launch;
mod playback;
mod scene;
#[cfg(feature = "window")]
mod viewer;

pub use demo::{About, Controls, Demo, Input, NoFlags};
pub use launch::{Options, play, run, run_with};
pub use playback::Playback;
pub use scene::{Color, Ink, Scene, palette};
#[cfg(feature = "window")]
pub use viewer::Viewer;
