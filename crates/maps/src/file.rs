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
    let bytes = read(path).map_err(|cause| MapError::from(cause).in_file(path))?;
    parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| error.in_file(path))
}

/// A caller's string, less the byte order mark that `read_to_string` and `include_str!` keep.
pub(crate) fn content(text: &str) -> Result<&str, Cause> {
    check_size(text.len() as u64)?;
    Ok(text.trim_start_matches('\u{feff}'))
}

fn read(path: &Path) -> Result<Vec<u8>, Cause> {
    let file = File::open(path).map_err(Cause::Io)?;
    check_size(file.metadata().map_err(Cause::Io)?.len())?;
    // A pipe states no size.
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Cause::Io)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

fn check_size(bytes: u64) -> Result<(), Cause> {
    if bytes <= MAX_FILE_BYTES as u64 { Ok(()) } else { Err(Cause::FileSize) }
}
