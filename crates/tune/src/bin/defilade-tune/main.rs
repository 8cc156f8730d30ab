//! Tunes a rules file by running a command of the user's for each trial.

mod trial;

use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use defilade_tune::{Tuned, Tuner};
use trial::{Game, file_beside};

/// Tunes the numbers of a TOML file by the results of your own games
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "\
Example:
  defilade-tune rules.toml ranges.toml -- python play.py --rules {rules} --seed {seed}"
)]
struct Arguments {
    /// The file to tune. It is rewritten only if the tuned numbers score higher
    rules: PathBuf,
    /// A TOML file with [low, high] or [low, high, step] under the key of each number to tune
    ranges: PathBuf,
    /// The same seed gives the same search
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The most generations to play
    #[arg(long, value_name = "N", default_value_t = 30)]
    generations: usize,
    /// The candidates in each generation
    #[arg(long, value_name = "N", default_value_t = 16)]
    population: usize,
    /// How far the first candidates stray, as a share of each range
    #[arg(long, value_name = "SHARE", default_value_t = 0.2)]
    spread: f64,
    /// On how many new seeds the old and the tuned numbers are compared
    #[arg(long, value_name = "N", default_value_t = 16)]
    checks: usize,
    /// How many commands run at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    jobs: usize,
    /// Plays with the file {rules} and the seed {seed}, and prints a score as its last line. Higher
    /// is better
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn main() -> ExitCode {
    match tune(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn tune(arguments: &Arguments) -> Result<()> {
    let (file, given) = (&arguments.rules, read(&arguments.rules)?);
    let tuner = Tuner::new(&given, &read(&arguments.ranges)?)?
        .with_seed(arguments.seed)
        .with_generations(arguments.generations)
        .with_population(arguments.population)
        .with_spread(arguments.spread)
        .with_checks(arguments.checks)
        .with_jobs(arguments.jobs);
    let game = Game::new(&arguments.command, file)?;

    // A search may take hours, so its estimate is kept on disk for when it fails or is interrupted.
    let (draft, mut has_draft) = (file_beside(file, "tuning")?.into_temp_path().keep()?, false);
    let outcome = tuner.run_watched(
        |rules, seed| game.score(rules, seed),
        |generation| {
            match fs::write(&draft, &generation.rules) {
                Ok(()) => has_draft = true,
                Err(error) => note(format_args!("cannot write {}: {error}", draft.display())),
            }
            // With no terminal there is no progress bar.
            if !io::stderr().is_terminal() {
                note(format_args!("generation {}, best {:.4}", generation.number, generation.best));
            }
        },
    );
    let outcome = outcome.map_err(Into::into).and_then(|tuned| conclude(file, &given, &tuned));
    if outcome.is_err() && has_draft {
        note(format_args!("The numbers found so far are in {}", draft.display()));
    } else if let Err(error) = fs::remove_file(&draft) {
        note(format_args!("cannot remove {}: {error}", draft.display()));
    }
    outcome
}

/// Writes the tuned rules if they are better, and says what happened.
fn conclude(file: &Path, given: &str, tuned: &Tuned) -> Result<()> {
    let (Tuned { before, after, standard_error, .. }, name) = (tuned, file.display());
    let verdict = if after > before {
        ensure!(read(file)? == given, "{name} was changed during the search, and is left as it is");
        replace(file, &tuned.rules).with_context(|| format!("cannot write {name}"))?;
        format!("Wrote {name}.")
    } else {
        format!("That is no gain, so {name} is unchanged.")
    };
    writeln!(
        io::stdout(),
        "The mean score went from {before:.4} to {after:.4}, with a standard error of \
         {standard_error:.4}. {verdict}"
    )
    .context("cannot print the result")
}

/// Replaces a file all at once, and keeps its permissions and any symbolic link to it.
fn replace(file: &Path, text: &str) -> Result<()> {
    let file = file.canonicalize()?;
    let permissions = file.metadata()?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    let mut new = file_beside(&file, "new")?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.persist(file)?;
    Ok(())
}

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// Prints a line on standard error. A closed pipe there is no reason to end a search.
fn note(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{line}");
}
