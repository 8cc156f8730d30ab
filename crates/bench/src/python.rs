//! The Python peers: their environment, and the process that runs and times them.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, from_value, json};

use crate::timing::Side;

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");
const REQUIREMENTS: &str = include_str!("../peers/requirements.txt");
const STOPPED: &str = "the Python peers stopped: their own message, if any, is above";

/// A running `worker.py`.
pub(crate) struct Python {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

/// A peer that has its input, has answered once, and is ready to be timed.
pub(crate) struct Peer<'a> {
    python: &'a mut Python,
    /// Which of its ways of doing the job was fastest.
    pub(crate) way: String,
    pub(crate) answers: Vec<Vec<f64>>,
}

impl Python {
    pub(crate) fn start() -> Result<Self> {
        let interpreter = environment()?;
        let mut child = Command::new(&interpreter)
            .arg("-B")
            .arg(Path::new(PEERS).join("worker.py"))
            .envs(["OMP", "OPENBLAS", "MKL"].map(|pool| (format!("{pool}_NUM_THREADS"), "1")))
            .env("VECLIB_MAXIMUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", interpreter.display()))?;
        let requests = child.stdin.take().context(STOPPED)?;
        let replies = BufReader::new(child.stdout.take().context(STOPPED)?);
        Ok(Self { child, requests, replies })
    }

    pub(crate) fn peer(&mut self, name: &str, input: Value) -> Result<Peer<'_>> {
        let mut reply = self.ask(&json!({ "peer": name, "input": input }))?;
        let way = from_value(reply["way"].take())?;
        Ok(Peer { python: self, way, answers: from_value(reply["answers"].take())? })
    }

    fn ask(&mut self, request: &Value) -> Result<Value> {
        self.requests.write_all(format!("{request}\n").as_bytes()).context(STOPPED)?;
        let mut line = String::new();
        ensure!(self.replies.read_line(&mut line)? > 0, STOPPED);
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Side for Peer<'_> {
    fn turn(&mut self, length: Duration) -> Result<Vec<f64>> {
        Ok(from_value(self.python.ask(&json!({ "seconds": length.as_secs_f64() }))?)?)
    }
}

/// The interpreter of an environment that holds the pinned peers, which is made if need be.
fn environment() -> Result<PathBuf> {
    let folder = match env::var_os("DEFILADE_BENCH_VENV").filter(|name| !name.is_empty()) {
        Some(folder) => folder.into(),
        None => {
            let program = env::current_exe()?;
            program.ancestors().nth(2).context("no target directory")?.join("bench-venv")
        }
    };
    let interpreter = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let receipt = folder.join("defilade-requirements.txt");
    if interpreter.exists() && fs::read_to_string(&receipt).is_ok_and(|had| had == REQUIREMENTS) {
        return Ok(interpreter);
    }

    eprintln!("Installing the Python peers in {}", folder.display());
    let python = env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    run(Command::new(&python).args(["-m", "venv"]).arg(&folder)).context(
        "cannot make a Python environment: install Python 3.11 or later with its venv module, \
         or name it in PYTHON. The plain jobs and hex-sight need none",
    )?;
    run(Command::new(&interpreter).args(["-m", "pip", "install"]).args(REQUIREMENTS.lines()))
        .context("cannot install the peers, which need Python 3.11 or later and a network")?;
    fs::write(receipt, REQUIREMENTS)?;
    Ok(interpreter)
}

/// Runs a command to its end, keeping standard output clear for the results.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status =
        command.stdout(io::stderr()).status().with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}
