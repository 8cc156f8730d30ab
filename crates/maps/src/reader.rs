//! The choices that a map file leaves to its reader.

use std::io;
use std::path::{Path, PathBuf};

use defilade_grid::{Class, Grid, Kind, Terrain, Wrap};

use crate::file::{self, Files, content, decode};
use crate::rules::Rules;
use crate::{Cause, Map, MapError, moving_ai, rows};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    MovingAi,
    Tiled,
    Ldtk,
    /// Tiled's or LDtk's, as its contents say.
    Json,
    Png,
}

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
    pub(crate) rules: Rules,
    pub(crate) swimmers: Option<Class>,
    pub(crate) project: Option<PathBuf>,
    pub(crate) moves_tile_layers: bool,
    pub(crate) level: Option<String>,
    #[cfg(feature = "png")]
    pub(crate) pixels: crate::Pixels,
}

impl Reader {
    /// A reader that makes squares with 8 neighbours and no wrapping.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the shape of the cells. A Tiled or LDtk map states its own, so there this only
    /// chooses between 4 and 8 neighbours, and a shape that disagrees with the file is an error.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Joins opposite edges of the map.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Lets one class enter the water (`W`) of a Moving AI map, and nothing else. The benchmarks
    /// have problems that start and end on water, and no step joins water to land.
    #[must_use]
    pub fn with_swimmers(self, class: Class) -> Self {
        Self { swimmers: Some(class), ..self }
    }

    /// Names the `.tiled-project` file that holds the default properties of a Tiled map's classes.
    /// By default, [`open`](Self::open) takes the one in the map's folder or the nearest above it.
    #[must_use]
    pub fn with_project(self, path: impl Into<PathBuf>) -> Self {
        Self { project: Some(path.into()), ..self }
    }

    /// Sets whether a Tiled tile layer's own offset moves its tiles to other cells. By default it
    /// does not, since it is often there to draw a layer raised. A group's offset always does.
    #[must_use]
    pub fn with_layer_offsets(self, moves_tiles: bool) -> Self {
        Self { moves_tile_layers: moves_tiles, ..self }
    }

    /// Chooses the level of an LDtk project by its name, by `"World/Level"` or by its iid. A
    /// project with one level needs no choice.
    #[must_use]
    pub fn with_level(self, name: impl Into<String>) -> Self {
        Self { level: Some(name.into()), ..self }
    }

    /// Sets what the brightness of a PNG map stands for. By default, dark pixels are walls.
    #[cfg(feature = "png")]
    #[must_use]
    pub fn with_pixels(self, pixels: crate::Pixels) -> Self {
        Self { pixels, ..self }
    }

    /// Whether a file of this name is of a format that rules such as
    /// [`with_walls`](Self::with_walls) apply to.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    pub fn takes_rules(path: impl AsRef<Path>) -> bool {
        !matches!(Format::of(path.as_ref()), None | Some(Format::Text | Format::MovingAi))
    }

    /// Reads a file by its extension, in any letter case, with the files that it names. The
    /// [front page](crate) lists the formats.
    ///
    /// # Errors
    /// If the extension is another, the file cannot be read, or its reader refuses it.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Map, MapError> {
        let path = path.as_ref();
        let map = match Format::of(path) {
            Some(format) => (file::read(path).map_err(MapError::from))
                .and_then(|bytes| self.parse(format, path, &bytes, Files::disk())),
            None if path.is_dir() => Err(Cause::NotAFile.into()),
            None => Err(Cause::Extension.into()),
        };
        map.map_err(|error| error.in_file(path))
    }

    /// As [`open`](Self::open), but it touches no disk: `bytes` are those of the file at `path`,
    /// and `files` is asked for those of each file that it names. This suits an engine's asset
    /// loader, maps in an archive, and those of strangers, whose paths could lead anywhere.
    ///
    /// # Errors
    /// If `files` fails, or as for [`open`](Self::open).
    pub fn read(
        &self,
        path: impl AsRef<Path>,
        bytes: &[u8],
        mut files: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Map, MapError> {
        let (path, files) = (path.as_ref(), Files::from_fn(|path| files(path).map_err(Cause::Io)));
        let format = Format::of(path).ok_or(Cause::Extension.into());
        format
            .and_then(|format| self.parse(format, path, bytes, files))
            .map_err(|e| e.in_file(path))
    }

    /// Reads rows in which `.` is open at cost 1, `1` to `9` open at that cost and `#` a wall.
    /// Indentation, and blank lines before and after the rows, are ignored.
    ///
    /// # Errors
    /// If there is another character, the rows differ in length, or they make no legal grid.
    pub fn text(&self, rows: &str) -> Result<Terrain, MapError> {
        rows::read(content(rows)?, |width, height| self.grid(width, height))
    }

    /// Reads the text of a Moving AI `.map` file: `.`, `G` and `S` are open at cost 1, and `@`,
    /// `O`, `T` and `W` are walls.
    ///
    /// # Errors
    /// If the text does not follow the format, or its size makes no legal grid.
    pub fn moving_ai(&self, text: &str) -> Result<Terrain, MapError> {
        moving_ai::read(content(text)?, self.swimmers, |width, height| self.grid(width, height))
    }

    /// Reads the text of a Tiled map, in XML or JSON, whose tilesets are embedded. It touches no file.
    ///
    /// # Errors
    /// As for [`tiled_with`](Self::tiled_with), or if the map refers to another file.
    #[cfg(feature = "tiled")]
    #[doc(alias("tmx", "tmj"))]
    pub fn tiled(&self, text: &str) -> Result<Map, MapError> {
        let mut files =
            Files::none("the map needs this file: embed it, or use `open` or `tiled_with`");
        crate::tmx::read(text, Path::new(""), &mut files, self)
    }

    /// Reads the text of a Tiled map, and asks `files` for the text of each tileset and template
    /// that it names, by its path from the map's folder, and for the [project](Self::with_project).
    ///
    /// # Errors
    /// If `files` fails, a file is broken or past a limit, the map is of a kind that no grid
    /// represents, or a rule names something that the map lacks.
    #[cfg(feature = "tiled")]
    pub fn tiled_with(
        &self,
        text: &str,
        mut files: impl FnMut(&Path) -> io::Result<String>,
    ) -> Result<Map, MapError> {
        let mut files =
            Files::from_fn(|path| files(path).map(String::into_bytes).map_err(Cause::Io));
        let map = crate::tmx::read(text, Path::new(""), &mut files, self)?;
        Ok(Map { files: files.paths, ..map })
    }

    /// Reads a [level](Self::with_level) from the text of an LDtk project, or of a level's own file.
    /// It touches no file.
    ///
    /// # Errors
    /// If the text is broken or past a limit, the level is not named or is in another file, or a
    /// rule names something that it lacks.
    #[cfg(feature = "ldtk")]
    pub fn ldtk(&self, text: &str) -> Result<Map, MapError> {
        let mut files = Files::none("the level is saved in this file: use `open` or `read`");
        crate::ldtk::read(text, Path::new(""), &mut files, self)
    }

    /// Reads the bytes of a PNG file, with a cell for each [pixel](Self::with_pixels).
    ///
    /// # Errors
    /// If the picture is broken or makes no legal grid, a cost is out of range, or a rule picks by
    /// anything but [colour](crate::Tiles::color).
    #[cfg(feature = "png")]
    #[doc(alias = "image")]
    pub fn png(&self, bytes: &[u8]) -> Result<Terrain, MapError> {
        Ok(crate::image::read(bytes, self)?)
    }

    #[cfg_attr(not(any(feature = "tiled", feature = "ldtk")), expect(unused_mut))]
    fn parse(
        &self,
        format: Format,
        path: &Path,
        bytes: &[u8],
        mut files: Files<'_>,
    ) -> Result<Map, MapError> {
        let map = match format {
            Format::Text => self.text(&decode(bytes)?)?.into(),
            Format::MovingAi => self.moving_ai(&decode(bytes)?)?.into(),
            #[cfg(feature = "ldtk")]
            Format::Ldtk | Format::Json
                if format == Format::Ldtk || crate::ldtk::recognizes(&decode(bytes)?) =>
            {
                crate::ldtk::read(&decode(bytes)?, path, &mut files, self)?
            }
            #[cfg(feature = "tiled")]
            Format::Tiled | Format::Json => {
                crate::tmx::read(&decode(bytes)?, path, &mut files, self)?
            }
            #[cfg(feature = "png")]
            Format::Png => self.png(bytes)?.into(),
            _ => return Err(format.needs_feature().into()),
        };
        Ok(Map { files: [path.to_owned()].into_iter().chain(files.paths).collect(), ..map })
    }

    pub(crate) fn grid(&self, width: u32, height: u32) -> Result<Grid, Cause> {
        Ok(Grid::new(self.kind.unwrap_or(Kind::Square8), width, height)?.with_wrap(self.wrap)?)
    }
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Self::Text,
            "map" => Self::MovingAi,
            "tmx" | "tmj" => Self::Tiled,
            "ldtk" | "ldtkl" => Self::Ldtk,
            "json" => Self::Json,
            "png" => Self::Png,
            _ => return None,
        })
    }

    fn needs_feature(self) -> Cause {
        let (name, feature) = match self {
            Self::Ldtk => ("an LDtk", "ldtk"),
            Self::Png => ("a PNG", "png"),
            _ => ("a Tiled", "tiled"),
        };
        Cause::Unsupported(format!("{name} map needs the feature `{feature}` of defilade-maps"))
    }
}
