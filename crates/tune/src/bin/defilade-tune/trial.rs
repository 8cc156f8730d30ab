//! Runs the user's command on one candidate, and reads its score.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// How many of the last lines that a failed command wrote to standard error are shown.
const SHOWN_LINES: usize = 20;

/// A command that plays a game. It is run directly, with no shell.
pub(crate) struct Game<'a> {
    program: &'a OsString,
    arguments: &'a [OsString],
    rules: &'a Path,
}

impl<'a> Game<'a> {
    pub(crate) fn new(command: &'a [OsString], rules: &'a Path) -> Result<Self> {
        let (program, arguments) = command.split_first().context("there is no command")?;
        ensure!(
            arguments.iter().any(|it| it.to_str().is_some_and(|it| it.contains("{rules}"))),
            "the command needs {{rules}} among its arguments, to be given each candidate's file"
        );
        Ok(Self { program, arguments, rules })
    }

    pub(crate) fn score(&self, rules: &str, seed: u64) -> Result<f64> {
        let mut file = file_beside(self.rules, "trial")?;
        file.write_all(rules.as_bytes())?;
        // Closing it lets a game on Windows open it.
        let path = file.into_temp_path();
        let fill_in = |argument: &OsString| match argument.to_str() {
            Some(text) => {
                let text = text.replace("{seed}", &seed.to_string());
                let parts: Vec<_> = text.split("{rules}").map(OsString::from).collect();
                parts.join(path.as_os_str())
            }
            None => argument.clone(),
        };
        let program = self.program.display();
        let output = (Command::new(self.program).args(self.arguments.iter().map(fill_in)).output())
            .map_err(|error| anyhow::anyhow!("cannot run {program}: {error}"))?;
        let [printed, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let errors: Vec<_> = errors.lines().collect();
        let errors = errors[errors.len().saturating_sub(SHOWN_LINES)..].join("\n");
        ensure!(output.status.success(), "{program} ended with {}\n{errors}", output.status);
        let last = printed.trim_end().lines().next_back().unwrap_or("").trim();
        last.parse().with_context(|| format!("{program} printed {last:?} last, not a number"))
    }
}

/// A new file in the folder of the rules and with their extension, so that any paths in it still
/// lead to the same files. It is removed when it is dropped.
pub(crate) fn file_beside(rules: &Path, purpose: &str) -> Result<NamedTempFile> {
    let mut prefix = rules.file_stem().unwrap_or_default().to_owned();
    prefix.push(format!(".{purpose}-"));
    let suffix = rules.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    let folder = rules.parent().unwrap_or(Path::new(""));
    Ok(tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder)?)
}
