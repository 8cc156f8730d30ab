//! The choices that a map file leaves to its reader.

use std::path::Path;

use defilade_grid::{Grid, Kind, Terrain, Wrap};

use crate::file::{content, parse_file};
use crate::{Cause, Map, MapError, moving_ai, rows};

/// Reads a map file by its extension, with the defaults of [`Reader`].
///
/// # Errors
/// As for [`Reader::open`].
pub fn open(path: impl AsRef<Path>) -> Result<Map, MapError> {
    Reader::new().open(path)
}

/// Reads maps, and holds the choices that a file leaves open.
///
/// ```
/// use defilade_grid::{Kind, Stagger, Wrap};
/// use defilade_maps::Reader;
///
/// let reader = Reader::new().with_kind(Kind::Hex(Stagger::OddR)).with_wrap(Wrap::X);
/// let world = reader.text("..#.\n.33.")?;
/// assert_eq!(world.grid().width(), 4);
/// # Ok::<(), defilade_maps::MapError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reader {
    pub(crate) kind: Option<Kind>,
    pub(crate) wrap: Wrap,
    #[cfg(feature = "tiled")]
    pub(crate) rules: crate::tmx::Rules,
}

impl Reader {
    /// A reader that makes squares with 8 neighbours and no wrapping.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the shape of the cells. A Tiled map states its own, so there this only chooses
    /// between 4 and 8 neighbours, and a shape that disagrees with the file is an error.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Joins opposite edges of the map.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Reads a file by its extension, in any letter case: `.txt` as [`text`](Self::text),
    /// `.map` as [`moving_ai`](Self::moving_ai) and, with the feature `tiled`, `.tmx` as a Tiled
    /// map, with the tilesets and templates that it names.
    ///
    /// # Errors
    /// If the extension is another, the file cannot be read, or its reader refuses it.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Map, MapError> {
        let path = path.as_ref();
        let refuse = |cause| Err(MapError::from(cause).in_file(path));
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("txt") => parse_file(path, |text| self.text(text).map(Map::from)),
            Some("map") => parse_file(path, |text| self.moving_ai(text).map(Map::from)),
            #[cfg(feature = "tiled")]
            Some("tmx") => {
                parse_file(path, |text| crate::tmx::read(text, path, &mut crate::file::read, self))
            }
            #[cfg(not(feature = "tiled"))]
            Some("tmx") => refuse(Cause::Unsupported(
                "a Tiled map needs the feature `tiled` of defilade-maps".into(),
            )),
            Some("tmj") => refuse(Cause::Unsupported(
                "Tiled's JSON format is not read: save the map as .tmx".into(),
            )),
            _ if path.is_dir() => refuse(Cause::NotAFile),
            _ => refuse(Cause::Extension),
        }
    }

    /// Reads rows in which `.` is open at cost 1, `1` to `9` open at that cost and `#` a wall.
    /// Indentation, and blank lines before and after the rows, are ignored.
    ///
    /// # Errors
    /// If there is another character, the rows differ in length, or they make no legal grid.
    pub fn text(&self, rows: &str) -> Result<Terrain, MapError> {
        rows::read(content(rows)?, self)
    }

    /// Reads the text of a Moving AI `.map` file: `.`, `G` and `S` are open at cost 1, and `@`,
    /// `O`, `T` and `W` are walls.
    ///
    /// # Errors
    /// If the text does not follow the format, or its size makes no legal grid.
    pub fn moving_ai(&self, text: &str) -> Result<Terrain, MapError> {
        moving_ai::read(content(text)?, self)
    }

    pub(crate) fn grid(&self, width: u32, height: u32) -> Result<Grid, Cause> {
        Ok(Grid::new(self.kind.unwrap_or(Kind::Square8), width, height)?.with_wrap(self.wrap)?)
    }
}
