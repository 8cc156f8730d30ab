//! From a path to text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Cause, MapError};

/// The size of the largest file or string that is read: 128 MiB.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// Gives the text of a file to `parse`, and names the file in any error.
pub(crate) fn parse_file<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, MapError>,
) -> Result<T, MapError> {
    read(path).map_err(MapError::from).and_then(|text| parse(&text)).map_err(|e| e.in_file(path))
}

/// A caller's string, less the byte order mark that `read_to_string` and `include_str!` keep.
pub(crate) fn content(text: &str) -> Result<&str, Cause> {
    check_size(text.len() as u64)?;
    Ok(text.trim_start_matches('\u{feff}'))
}

pub(crate) fn read(path: &Path) -> Result<String, Cause> {
    // Before opening it, since to open a pipe is to wait for a writer.
    let metadata = path.metadata().map_err(Cause::Io)?;
    if !metadata.is_file() {
        return Err(Cause::NotAFile);
    }
    check_size(metadata.len())?;
    // The file may be growing.
    let mut file = File::open(path).map_err(Cause::Io)?.take(MAX_FILE_BYTES as u64 + 1);
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    check_size(file.read_to_end(&mut bytes).map_err(Cause::Io)? as u64)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn check_size(bytes: u64) -> Result<(), Cause> {
    if bytes <= MAX_FILE_BYTES as u64 { Ok(()) } else { Err(Cause::FileSize) }
}
