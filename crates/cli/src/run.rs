//! `defilade run`.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::answer::Explain;
use crate::failure::Failure;
use crate::picture;
use crate::report::{self, Backdrop};
use crate::scenario::{self, Scenario};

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
    /// The query or layer for the heat map [default: the first query that has values]
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// Show how each `best` query scored the cells that it chose
    #[arg(long)]
    explain: bool,
    /// Show how each `best` query scored one cell, or what removed it
    #[arg(long, value_name = "COLUMN,ROW", value_parser = position, allow_hyphen_values = true)]
    explain_at: Option<[i32; 2]>,
}

fn position(text: &str) -> Result<[i32; 2], &'static str> {
    let parse = |(x, y): (&str, &str)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected a column and a row, such as 4,7")
}

pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<(), Failure> {
    let path = &options.scenario;
    let text = scenario::text::read(path)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let scenario = Scenario::load(&text, folder).map_err(|fault| fault.in_file(path, &text))?;
    let explain = match options.explain_at {
        Some(at) => scenario::check_on(scenario.terrain.grid(), at)
            .map(|()| Explain::At(at))
            .map_err(|cause| Failure::of_file(path, format!("--explain-at: {cause}")))?,
        None if options.explain => Explain::Chosen,
        None => Explain::None,
    };
    let answers = scenario.answers(explain).map_err(|fault| fault.in_file(path, &text))?;

    if options.png.is_some() || options.show.is_some() || !options.json {
        let backdrop = Backdrop::choose(&scenario, &answers, options.show.as_deref())
            .map_err(|cause| Failure::of_file(path, cause))?;
        let heat = backdrop.heat(&scenario, &answers);
        if let Some(png) = &options.png {
            picture::write(png, &heat.to_png()).map_err(|error| {
                Failure::of_file(png, format!("cannot write the picture: {error}"))
            })?;
        }
        if !options.json {
            return Ok(report::text(out, heat, &scenario, &answers)?);
        }
    }
    Ok(report::json(out, &scenario, &answers)?)
}
