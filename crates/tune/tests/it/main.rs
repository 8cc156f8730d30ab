//! The tuner, as a library and as a command.

#[cfg(all(unix, feature = "command"))]
mod command;
mod search;
mod text;
