//! Builds the playground and the demos into a folder of static files.
//!
//! wasm-bindgen runs here as a library, so that nobody has to install the matching tool.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// The pictures on the index page, from `docs/images`.
const PICTURES: [&str; 8] = [
    "playground",
    "breach",
    "damage-zones",
    "front-line",
    "hex-vision",
    "skirmish",
    "strategist",
    "tower-defense",
];

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("no workspace")?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| root.join("target"), PathBuf::from);
    let site = match &Vec::from_iter(env::args_os().skip(1))[..] {
        [] => target.join("site"),
        [folder] if !folder.as_encoded_bytes().starts_with(b"-") => folder.into(),
        _ => bail!("usage: cargo run -p defilade-site [FOLDER]"),
    };

    let module = compile(root, &target)?;
    Bindgen::new()
        .input_path(module)
        .out_name("defilade")
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(&site)?;
    let pages = ["index.html", "play.html"].map(|name| root.join("demos/site/pages").join(name));
    let pictures = PICTURES.map(|name| root.join(format!("docs/images/{name}.png")));
    for file in pages.iter().chain(&pictures) {
        fs::copy(file, site.join(file.file_name().unwrap_or_default()))
            .with_context(|| format!("cannot copy {}", file.display()))?;
    }

    println!("The site is in {}. Any server of static files will do, such as:\n", site.display());
    println!("    python3 -m http.server --bind 127.0.0.1 --directory \"{}\"\n", site.display());
    println!("Then open http://127.0.0.1:8000/");
    Ok(())
}

/// Gives the path of the WebAssembly module.
fn compile(root: &Path, target: &Path) -> Result<PathBuf> {
    // Rust may have come without rustup. If the target is missing then, cargo says so.
    _ = Command::new("rustup").args(["--quiet", "target", "add", TARGET]).status();
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--locked", "--package=defilade-demos", "--bin=playground"])
        .args(["--profile=web", "--target", TARGET, "--manifest-path"])
        .arg(root.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(target)
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128")
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the WebAssembly module did not build");
    Ok(target.join(TARGET).join("web/playground.wasm"))
}
