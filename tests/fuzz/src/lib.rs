//! What the fuzz targets share.

use defilade_maps::MapError;

/// Gives the value, or checks that the error is safe to show on a terminal.
pub fn checked<T>(outcome: Result<T, MapError>) -> Option<T> {
    outcome.inspect_err(|error| assert!(!error.to_string().contains(char::is_control))).ok()
}

/// The text as an editor on Windows might save it.
pub fn resaved(text: &str) -> String {
    format!("\u{feff}{} \r\n\r\n", text.replace('\n', " \r\n"))
}
