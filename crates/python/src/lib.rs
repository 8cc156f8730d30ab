//! `defilade._core`, the compiled half of the Python package.
//!
//! The package's Python half checks and converts what users pass, and names what comes back. This
//! half takes plain arrays, or the usual forms of a frame's arguments. It calls the
//! library with the GIL released, and returns tuples and arrays. Arrays are copied on the way in and
//! owned on the way out, so none ever points into a board.

mod answers;
mod arguments;
mod army;
mod arrays;
mod board;
mod errors;
mod ground;
mod heat;
mod questions;
mod regions;
mod rules;
mod sites;
mod units;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::answers::Flow;
    #[pymodule_export]
    use crate::army::{
        BodyIndex, Squads, assign, assign_nearest, focus_fire, forecast, threat, weapon_against,
    };
    #[pymodule_export]
    use crate::board::Board;
    #[pymodule_export]
    use crate::ground::{costs, edit, set_link, set_thin_wall};
    #[pymodule_export]
    use crate::heat::Heat;
    #[pymodule_export]
    use crate::questions::{ask, explain, spots};
    #[pymodule_export]
    use crate::regions::Regions;
    #[pymodule_export]
    use crate::rules::{Rules, run, to_toml};
    #[pymodule_export]
    use crate::sites::{best_site, formation, scouting_spot, wall_off};
    #[pymodule_export]
    use crate::units::{remove, sync, units};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
