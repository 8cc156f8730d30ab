//! The text of a scenario, and the kinds of layer that a game adds to it.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use defilade::maps::{Cause, Map, Reader};
use defilade::prelude::*;
use serde::de::DeserializeOwned;

use crate::ScenarioError;
use crate::error::{At, Fault, Unplaced};
use crate::read::table::Table;

const MAX_BYTES: u64 = 96 << 20;

/// Makes a game's own layer from its table.
type Maker = dyn Fn(Table, &Terrain, &Stack) -> Result<Box<dyn Layer>, Fault> + Send + Sync;

/// Gives the bytes of a file that the rules name.
type Files = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// A scenario file: templates, layers, kinds of unit and named questions, with or without a map.
///
/// It is checked when a [`Board`](crate::Board) loads it. Cloning it is cheap.
#[derive(Clone)]
#[doc(alias = "scenario", alias = "config")]
pub struct Rules {
    path: PathBuf,
    text: Arc<str>,
    pub(crate) makers: BTreeMap<String, Arc<Maker>>,
    /// `None` for the disk.
    files: Option<Arc<Files>>,
}

impl Rules {
    /// Rules from a string. `path` names them in messages, and any map file that they name is
    /// looked for beside it.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Self { path: path.into(), text: text.into(), makers: BTreeMap::new(), files: None }
    }

    /// Like [`new`](Self::new), from UTF-8, or from UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// If the bytes are in another encoding, or there are over 96 MiB of them.
    pub fn from_bytes(path: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self, ScenarioError> {
        let path = path.into();
        if bytes.len() as u64 > MAX_BYTES {
            let cause = format!("the file is over the limit of {} MiB", MAX_BYTES >> 20);
            return Err(ScenarioError::of_file(&path, cause));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            let line = text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            let cause = format!("line {line} is not UTF-8: save the file in that encoding");
            return Err(ScenarioError::of_file(&path, cause));
        }
        Ok(Self::new(path, &text))
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                ScenarioError::of_file(path, format!("cannot read the file: {error}"))
            })?;
        Self::from_bytes(path, &bytes)
    }

    /// Lets the file name a layer of your own, as `kind = "scent"`. It takes the place of any
    /// built-in kind of that name.
    ///
    /// The table's other keys, but for `period`, are read as `S`. `make` is also given the terrain
    /// and the layers above this one, and any error of its is reported at the table's line. A board
    /// remembers the kind when it [reloads](crate::Board::reload) other rules.
    #[must_use]
    #[doc(alias = "plugin", alias = "register")]
    pub fn with_layer<S: DeserializeOwned, L: Layer>(
        mut self,
        kind: &str,
        make: impl Fn(S, &Terrain, &Stack) -> Result<L, LayerError> + Send + Sync + 'static,
    ) -> Self {
        let maker: Arc<Maker> = Arc::new(move |table, terrain, earlier| {
            let offset = table.offset;
            Ok(Box::new(make(table.read()?, terrain, earlier).at(offset)?))
        });
        self.makers.insert(kind.into(), maker);
        self
    }

    /// Takes the map, and the tilesets and other files that it names, from `read` and never from the
    /// disk. This suits a browser, an engine's assets and an archive.
    ///
    /// `read` is given the folder of the file that names another, joined with that name, so a path
    /// may hold `..`. It may be asked for one file more than once. No folder is searched for a Tiled
    /// project: name it with the key `project`.
    #[must_use]
    #[doc(alias = "memory", alias = "assets")]
    pub fn with_files(
        self,
        read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { files: Some(Arc::new(read)), ..self }
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The map file that the rules name, if they can be read that far.
    #[doc(hidden)]
    pub fn map_path(&self) -> Option<PathBuf> {
        Some(self.beside(crate::read::map_file(&self.text)?))
    }

    /// The path of a file that the rules name.
    pub(crate) fn beside(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(name)
    }

    pub(crate) fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.as_ref().map_or_else(|| fs::read(path), |read| read(path))
    }

    pub(crate) fn read_map(&self, reader: &Reader, path: &Path) -> Unplaced<Map> {
        let Some(read) = &self.files else { return Ok(reader.open(path)?) };
        let bytes =
            read(path).map_err(|error| format!("{}: {}", path.display(), Cause::Io(error)))?;
        Ok(reader.read(path, &bytes, &**read)?)
    }

    pub(crate) fn error(&self, fault: Fault) -> ScenarioError {
        fault.in_file(&self.path, &self.text)
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("path", &self.path).finish_non_exhaustive()
    }
}
