//! Bytes a cell. A program of its own counts them, as a counting allocator would slow the peers.

use std::env;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::python;
use crate::report::{Table, figure};

const COUNTER: &str = "defilade-bench-memory";

pub(super) fn measure() -> Result<Table> {
    // `cargo run` builds only the program that it runs.
    if let Some(cargo) = env::var_os("CARGO") {
        let mut build = Command::new(cargo);
        build.args(["build", "--quiet", "-p", env!("CARGO_PKG_NAME"), "--bin", COUNTER]);
        build.args((!cfg!(debug_assertions)).then_some("--release"));
        python::run(build.current_dir(env!("CARGO_MANIFEST_DIR")))?;
    }
    let program = env::current_exe()?.with_file_name(COUNTER);
    let output = Command::new(&program).stderr(Stdio::inherit()).output();
    let output =
        output.with_context(|| format!("cannot run {program:?}: build the whole crate"))?;
    ensure!(output.status.success(), "{COUNTER} failed ({})", output.status);

    let headings = "map | sources> | stamped layer> | diffusing layer> | search context> | atlas>";
    let mut table = Table::new("Memory, in bytes a cell", headings);
    for (side, thousands, bytes) in
        serde_json::from_slice::<Vec<(u32, u32, [f64; 4])>>(&output.stdout)?
    {
        let [stamped, diffusing, search, atlas] = bytes.map(figure);
        let (map, sources) = (format!("{side}²"), format!("{thousands},000"));
        table.row(&[&map, &sources, &stamped, &diffusing, &search, &atlas]);
    }
    Ok(table)
}
