//! Finds the reference data, which lies outside the repository.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The folder of public maps: `DEFILADE_CORPUS`, or else `../shared/corpus` beside the checkout.
///
/// If it is missing, this says that the calling test is skipped and returns `None`.
///
/// # Panics
/// If it is missing although `DEFILADE_CORPUS` names it.
pub fn corpus() -> Option<PathBuf> {
    if let Some(named) = env::var_os("DEFILADE_CORPUS").map(PathBuf::from) {
        assert!(named.is_dir(), "DEFILADE_CORPUS names {}, which is no folder", named.display());
        return Some(named);
    }
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !beside.is_dir() {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // `eprintln!` would be captured, and a passing test's output is never shown.
        let _ = writeln!(std::io::stderr(), "skipped {test}: there is no ../shared/corpus");
        return None;
    }
    Some(beside)
}

/// The folder of scenarios with their right answers, beside the [`corpus`].
pub fn cases() -> Option<PathBuf> {
    corpus().map(|corpus| corpus.join("../cases"))
}
