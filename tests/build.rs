//! Makes a test of each Rust example in the manual, from the very text that a reader would paste.
//!
//! A `rust` block with a `fn main` is a program. Any other is a snippet, and goes at the end of the
//! `main` of the last program above it. If the next block is `text`, and no heading comes first, it
//! shows what the example prints. `src/manual.rs` runs the tests.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const PAGES: [&str; 6] = [
    "../README.md",
    "../docs/start.md",
    "../docs/concepts.md",
    "../docs/cookbook.md",
    "../docs/plugins.md",
    "../docs/snapshots.md",
];

const END_OF_MAIN: &str = "\n    Ok(())\n}\n";

/// A fenced block of a page.
struct Block<'a> {
    heading: &'a str,
    line_number: usize,
    language: &'a str,
    text: String,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut heading) = (Vec::new(), "");
    let mut lines = page.lines().zip(1..);
    while let Some((line, line_number)) = lines.next() {
        if line.starts_with('#') {
            heading = line;
        } else if let Some(language) = line.strip_prefix("```") {
            let inside = lines.by_ref().take_while(|(line, _)| *line != "```");
            let text = inside.flat_map(|(line, _)| [line, "\n"]).collect();
            blocks.push(Block { heading, line_number, language, text });
        }
    }
    blocks
}

/// Writes a module for each example of a page, named after the page and the example's line.
fn write_tests(tests: &mut String, name: &str, page: &str) -> Result<(), Box<dyn Error>> {
    let blocks = blocks(page);
    let (mut program, mut program_prints) = ("", "");
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.language == "rust") {
        let name = format!("{name}_line_{}", block.line_number);
        let next = blocks.get(index + 1).filter(|next| next.heading == block.heading);
        let prints = next.filter(|next| next.language == "text").map_or("", |next| &next.text);
        let (code, shown) = if block.text.contains("fn main()") {
            (program, program_prints) = (&block.text, prints);
            (program.to_owned(), prints.to_owned())
        } else {
            let (before, after) = program
                .rsplit_once(END_OF_MAIN)
                .ok_or_else(|| format!("{name} has no `main` above it that ends in `Ok(())`"))?;
            let code = format!("{before}\n{}{END_OF_MAIN}{after}", block.text);
            (code, format!("{program_prints}{prints}"))
        };
        let test = format!("#[test] fn runs() {{ super::check(main, {shown:?}); }}");
        writeln!(tests, "mod {name} {{\n{code}\n{test}\n}}")?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut tests = String::new();
    for path in PAGES {
        println!("cargo::rerun-if-changed={path}");
        let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        write_tests(&mut tests, &name.to_lowercase(), &fs::read_to_string(path)?)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.rs"), tests)?)
}
