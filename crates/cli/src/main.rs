//! The `defilade` command.

mod answer;
mod failure;
mod picture;
mod report;
mod run;
mod scen;
mod scenario;
mod suggest;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use failure::Failure;

/// Influence maps, safe routes and exact vision for game AI.
#[derive(Parser)]
#[command(name = "defilade", version)]
enum Command {
    /// Answer the questions in a scenario file
    Run(run::Options),
    /// Solve a Moving AI scenario file, and compare with its stated lengths
    Scen(scen::Options),
}

fn main() -> ExitCode {
    let command = Command::parse();
    let mut out = io::BufWriter::new(io::stdout().lock());
    let outcome = match command {
        Command::Run(options) => run::run(&options, &mut out),
        Command::Scen(options) => scen::solve(&options, &mut out),
    };
    let (status, message) = match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => (1, format!("cannot write the answers: {error}")),
        Err(Failure::Input(message)) => (2, message),
    };
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "error: {}", failure::one_line(&message));
    ExitCode::from(status)
}
