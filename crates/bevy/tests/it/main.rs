//! The plugin in a headless `App`.

mod assets;
mod follow;
mod game;
mod manual;
mod obstacles;
mod rollback;
mod routes;
mod tactics;
