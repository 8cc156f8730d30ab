//! Writing results into the page of the manual that holds them.

use std::path::PathBuf;
use std::{env, fs, thread};

use anyhow::{Context, Result};

use super::chart::Chart;
use crate::jobs::Outcome;

const PAGE: &str = "performance.md";
const CHART: &str = "images/performance.svg";

/// The part of the page between `<!-- name -->` and `<!-- /name -->`.
pub(crate) struct Page {
    folder: PathBuf,
    section: &'static str,
    hardware: String,
}

impl Page {
    /// Fails now, before a long run, if the page lacks the section.
    pub(crate) fn open(folder: PathBuf, section: &'static str) -> Result<Self> {
        let page = Self { folder, section, hardware: hardware() };
        page.filled_with("").map(|_| page)
    }

    /// Writes the tables, and a chart of the outcomes if there are any.
    pub(crate) fn write(&self, tables: &str, outcomes: &[Outcome]) -> Result<()> {
        let mut body = format!("Measured on {}.\n\n", self.hardware);
        if !outcomes.is_empty() {
            self.save(CHART, &Chart(outcomes).to_string())?;
            body += &format!("![Each job's ratio and its target, on a log scale]({CHART})\n\n");
        }
        self.save(PAGE, &self.filled_with(&(body + tables))?)
    }

    fn filled_with(&self, body: &str) -> Result<String> {
        let (path, section) = (self.folder.join(PAGE), self.section);
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {path:?}"))?;
        fill(&text, section, body)
            .with_context(|| format!("{path:?} lacks <!-- {section} --> and <!-- /{section} -->"))
    }

    fn save(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&path, text)).with_context(|| format!("cannot write {path:?}"))
    }
}

fn fill(text: &str, section: &str, body: &str) -> Option<String> {
    let [open, close] = ["", "/"].map(|slash| format!("<!-- {slash}{section} -->"));
    let (before, rest) = text.split_once(&open)?;
    let (_, after) = rest.split_once(&close)?;
    Some(format!("{before}{open}\n\n{body}\n{close}{after}"))
}

fn hardware() -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or("an unnamed processor", |(_, model)| model);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    format!("{model} ({}, {cores} cores, {})", env::consts::ARCH, env::consts::OS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_section_changes() {
        let page = "A <!-- race -->old<!-- /race --> B <!-- extras -->kept";
        let filled = "A <!-- race -->\n\nnew\n<!-- /race --> B <!-- extras -->kept";
        assert_eq!(fill(page, "race", "new").as_deref(), Some(filled));
        assert_eq!(fill(page, "extras", "new"), None);
    }
}
