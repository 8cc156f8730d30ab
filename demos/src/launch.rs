//! The command line, and the headless mode.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Args, Command, FromArgMatches, value_parser};
use defilade::draw::printable;

use crate::{Demo, Playback};

/// The flags that all demos share.
#[derive(Clone, Debug, Args)]
pub struct Options {
    /// Play with no display, and print a summary
    #[arg(long)]
    pub headless: bool,
    /// How many ticks the game plays by itself (in a window, before you take over)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(..=1_000_000))]
    pub ticks: Option<u32>,
    /// The same seed gives the same game
    #[arg(long, value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    pub seed: u64,
    /// Draw the last tick to this file
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub png: Option<PathBuf>,
    /// Open the window with the game paused
    #[arg(long, conflicts_with = "headless")]
    pub paused: bool,
    /// The layer to show
    #[arg(long, value_name = "NAME", required = false)]
    pub layer: String,
}

/// A demo's whole `main`. Any failure prints its cause and gives exit status 2.
pub fn run<D: Demo>() -> ExitCode {
    run_with::<D>(play::<D>)
}

/// Like [`run`], for a demo with modes of its own. `main` can fall back on [`play`].
pub fn run_with<D: Demo>(main: impl FnOnce(&Options, D::Flags) -> Result<()>) -> ExitCode {
    let layers = D::ABOUT.layers;
    let matches = D::Flags::augment_args(Options::augment_args(Command::new(D::ABOUT.name)))
        .about(D::ABOUT.blurb)
        .long_about(None)
        .mut_arg("layer", |layer| {
            layer.value_parser(PossibleValuesParser::new(layers)).default_value(layers[0])
        })
        .get_matches();
    let options = Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let flags = D::Flags::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    exit_code(main(&options, flags))
}

pub(crate) fn exit_code(outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

/// Plays a demo in a window, or with none if the options say so.
///
/// # Errors
/// If the game fails, the picture cannot be written or no window can be opened.
pub fn play<D: Demo>(options: &Options, flags: D::Flags) -> Result<()> {
    if options.headless { headless::<D>(options, &flags) } else { window::<D>(options, flags) }
}

#[cfg(all(feature = "window", not(target_arch = "wasm32")))]
fn window<D: Demo>(options: &Options, flags: D::Flags) -> Result<()> {
    let mut viewer = crate::Viewer::<D>::new(options.seed, flags)?.with_layer(&options.layer);
    viewer.autoplay(options.ticks.unwrap_or(0))?;
    viewer.paused = options.paused;
    crate::viewer::open_window(D::ABOUT.name, move |ui| viewer.show(ui))
        .context("cannot open a window (try --headless)")
}

#[cfg(any(not(feature = "window"), target_arch = "wasm32"))]
fn window<D: Demo>(_: &Options, _: D::Flags) -> Result<()> {
    anyhow::bail!("this build has no window: pass --headless, or build with the `window` feature")
}

fn headless<D: Demo>(options: &Options, flags: &D::Flags) -> Result<()> {
    // Check the picture's folder first, so that a typing error does not waste a long run.
    if let Some(folder) = options.png.as_ref().and_then(|file| file.parent()) {
        let exists = folder.as_os_str().is_empty() || folder.is_dir();
        ensure!(exists, "cannot write the picture: there is no folder {}", folder.display());
    }
    let mut playback = Playback::<D>::new(options.seed, flags)?;
    let times = playback.autoplay(options.ticks.unwrap_or(D::ABOUT.ticks))?;
    if let Some(file) = &options.png {
        let scene = playback.game.scene(&options.layer)?;
        let title = format!("{}: {}", D::ABOUT.name, options.layer);
        std::fs::write(file, scene.heat().with_title(title).to_png())
            .with_context(|| format!("cannot write the picture to {}", file.display()))?;
    }
    match write!(io::stdout(), "{}{}", playback.report(), timing(times)) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot print the summary"),
    }
}

fn timing(mut times: Vec<Duration>) -> String {
    times.sort_unstable();
    let Some(&worst) = times.last() else { return String::new() };
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let [median, mean, worst] =
        [times[times.len() / 2], mean, worst].map(|time| time.as_secs_f64() * 1e3);
    format!("AI time a tick: median {median:.3} ms, mean {mean:.3} ms, worst {worst:.3} ms\n")
}
