//! Reading a file within the limit, and replacing one all at once.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::SaveError;
use crate::envelope::check_size;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, SaveError> {
    let failed = |error| SaveError::Io { path: path.into(), error };
    check_size(regular_file(path).map_err(failed)?.len())?;
    fs::read(path).map_err(failed)
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    write_beside_and_rename(path, bytes).map_err(|error| SaveError::Io { path: path.into(), error })
}

/// A pipe or a device might never end, and must not be renamed over.
fn regular_file(path: &Path) -> io::Result<fs::Metadata> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() { Ok(metadata) } else { Err(io::Error::other("it is not a file")) }
}

fn write_beside_and_rename(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, permissions) = match regular_file(path) {
        // Through a link, so that the link stays.
        Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error),
    };
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
