//! Runs the game in `games/skirmish.rs`, or a series of them.

use std::io::{self, Write};

use anyhow::Context;
use defilade_demos::games::skirmish::{Series, Skirmish};

fn main() -> std::process::ExitCode {
    defilade_demos::run_with::<Skirmish>(|options, flags| {
        let Some(games) = flags.games else {
            return defilade_demos::play::<Skirmish>(options, flags);
        };
        let series = Series::play(&flags, options.seed, games)?;
        let results = match (flags.json, flags.score) {
            (true, _) => series.to_json(),
            (_, true) => series.score().to_string(),
            _ => series.to_string(),
        };
        writeln!(io::stdout(), "{results}").context("cannot print the results")
    })
}
