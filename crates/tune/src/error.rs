//! What can stop a tuning.

use std::error::Error;

/// Why a tuning cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TuneError {
    /// The rules are not TOML.
    #[error("line {line} of the rules: {cause}")]
    Rules {
        /// The line at fault, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The ranges are not TOML, or one of them does not fit the rules.
    #[error("line {line} of the ranges: {cause}")]
    Ranges {
        /// The line at fault, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A setting of the tuner is out of range, or its threads cannot start.
    #[error("{0}")]
    Setting(String),
    /// The score failed, or was not a finite number.
    #[error("the trial with seed {seed} failed: {cause}")]
    Trial {
        /// The rules that were being tried.
        rules: String,
        /// The seed that they were tried with.
        seed: u64,
        /// What went wrong.
        cause: Box<dyn Error + Send + Sync>,
    },
}
