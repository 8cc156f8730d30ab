#![doc = include_str!("../README.md")]

mod extras;
mod inputs;
mod jobs;
mod python;
mod reference;
mod report;
mod timing;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::jobs::{Bench, JOBS};
use crate::report::Page;
use crate::timing::Pace;

/// Races Defilade against the specialist at each job, after checking both sides' answers.
#[derive(Parser)]
#[command(after_help = "\
Environment:
  DEFILADE_CORPUS      The folder that holds movingai/, for routes and fields
  DEFILADE_BENCH_VENV  Where to keep the Python peers [default: bench-venv in the target directory]
  PYTHON               The interpreter to set them up with [default: python3]")]
struct Options {
    /// The jobs to run [default: all]
    #[arg(value_name = "JOB", value_parser = PossibleValuesParser::new(JOBS.map(|job| job.name)))]
    jobs: Vec<String>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Take fewer repeats and scenarios: good for tuning, not for quoting
    #[arg(long)]
    quick: bool,
    /// In place of the race, measure crowds, hexes, worst cases, growth and memory
    #[arg(long, conflicts_with_all = ["jobs", "json"])]
    extras: bool,
    /// Also write the results into performance.md in this folder, with their chart
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["jobs", "quick"])]
    docs: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build, so its times mean nothing: pass --release to cargo.");
    }
    let mut bench = Bench::new(if options.quick { Pace::QUICK } else { Pace::FULL });
    let section = if options.extras { "extras" } else { "race" };
    let page = options.docs.map(|folder| Page::open(folder, section)).transpose()?;
    if !options.extras {
        timing::keep_to_one_core();
    }
    let outcomes = if options.extras { Vec::new() } else { bench.run(&options.jobs)? };
    let tables = if options.extras { extras::run(&mut bench)? } else { report::tables(&outcomes) };
    let text = report::text(&tables);
    if let Some(page) = page {
        page.write(&text, &outcomes)?;
    }
    let text = if options.json { format!("{:#}\n", report::json(&outcomes)) } else { text };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
