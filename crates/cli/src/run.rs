//! `defilade run`.

use std::io::{self, Write};
use std::path::PathBuf;

use defilade_scenario::{Board, Explain, Rules, Written};

use crate::failure::Failure;
use crate::report::{self, Backdrop, Marks};
use crate::{picture, watch};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A TOML file with a map, layers and questions
    scenario: PathBuf,
    /// Print the answers as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    /// Also draw the heat map and the answers to a PNG file
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The query or layer for the heat map. Nothing is drawn over a layer [default: the first query that has values]
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// Show how each `best` query scored the cells that it chose
    #[arg(long)]
    explain: bool,
    /// Show how each `best` query scored one cell, or what removed it
    #[arg(long, value_name = "COLUMN,ROW", value_parser = position, allow_hyphen_values = true)]
    explain_at: Option<Written>,
    /// Run again whenever the file or its map is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    marks: Marks,
}

fn position(text: &str) -> Result<Written, &'static str> {
    let parse = || {
        let mut parts = text.splitn(3, ',').map(str::trim);
        let at = [parts.next()?.parse().ok()?, parts.next()?.parse().ok()?];
        Some(Written { at, floor: parts.next().map(str::parse).transpose().ok()? })
    };
    parse().ok_or("expected a column and a row, such as 4,7")
}

pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<(), Failure> {
    match options.watch {
        true => watch::watch(&options.scenario, !options.json, out, |board, out| {
            show(options, board, out)
        }),
        false => show(options, &Board::load(&Rules::open(&options.scenario)?)?, out),
    }
}

fn show(options: &Options, board: &Board, out: &mut impl Write) -> Result<(), Failure> {
    let explain = match options.explain_at {
        Some(at) => (board.coordinates().locate(at).map(Explain::At)).map_err(|cause| {
            Failure::of_file(&options.scenario, format!("--explain-at: {cause}"))
        })?,
        None if options.explain => Explain::Chosen,
        None => Explain::Nothing,
    };
    let report = board.run(explain)?;
    for warning in board.warnings() {
        // There is nowhere to report a failure of this.
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    if options.png.is_some() || options.show.is_some() || !options.json {
        let backdrop = Backdrop::choose(board, report.outcomes(), options.show.as_deref())?;
        let heat = backdrop.heat(board, report.outcomes(), &options.marks)?;
        if let Some(png) = &options.png {
            picture::write(png, &heat.to_png()).map_err(|error| {
                Failure::of_file(png, format!("cannot write the picture: {error}"))
            })?;
        }
        if !options.json {
            return Ok(report::text(out, heat, board, report.outcomes())?);
        }
    }
    Ok(report::json(out, &report)?)
}
