//! Tiled's `.tmx` files.
//!
//! The `tiled` crate interprets tilesets, templates, objects and properties. It trusts the sizes
//! that a file declares and insists on details that we do not need, so [`screen`] first pares each
//! file down within stated limits, and [`data`] decodes the tile layers on the way.

mod budget;
mod data;
mod feed;
mod geometry;
mod layers;
mod object;
mod paint;
mod placement;
mod properties;
mod rules;
mod schema;
mod screen;
mod select;
mod xml;

use std::io;
use std::path::Path;

pub use object::{Object, Shape};
pub use properties::{Properties, Value};
pub(crate) use rules::Rules;
pub use rules::Tiles;

use crate::file::content;
use crate::{Cause, Map, MapError, Reader};

/// Gives the text of a tileset or a template.
type Files<'a> = &'a mut dyn FnMut(&Path) -> Result<String, Cause>;

impl Reader {
    /// Reads the text of a Tiled map whose tilesets are embedded. It touches no file.
    ///
    /// # Errors
    /// As for [`tiled_with`](Self::tiled_with), or if the map refers to another file.
    pub fn tiled(&self, text: &str) -> Result<Map, MapError> {
        let advice = "the map needs this file: embed it, or use `open` or `tiled_with`";
        read(text, Path::new(""), &mut |_| Err(Cause::Unsupported(advice.into())), self)
    }

    /// Reads the text of a Tiled map, and asks `files` for the text of each tileset and template
    /// that it names, by its path from the map's folder. This suits maps in an archive, and those
    /// of strangers, whose paths [`open`](Self::open) would follow anywhere.
    ///
    /// # Errors
    /// If `files` fails, a file is broken or past a limit, the map is of a kind that no grid
    /// represents, or a rule names something that the map lacks.
    pub fn tiled_with(
        &self,
        text: &str,
        mut files: impl FnMut(&Path) -> io::Result<String>,
    ) -> Result<Map, MapError> {
        read(text, Path::new(""), &mut |path| files(path).map_err(Cause::Io), self)
    }
}

pub(crate) fn read(
    text: &str,
    path: &Path,
    files: Files<'_>,
    reader: &Reader,
) -> Result<Map, MapError> {
    let mut screened = screen::screen(content(text)?, path, files)?;
    let map = feed::load(&screened.documents)?;
    drop(screened.documents);
    let layers = layers::flatten(&map, screened.tile_layers);
    let grid = geometry::grid(&map, &layers, reader)?;
    let objects = placement::objects(&map, &layers, &grid, &mut screened.budget)?;
    let catalog = select::Catalog::new(&map, &layers, &screened.tilesets);
    let terrain = paint::terrain(grid, &catalog, &reader.rules)?;
    Ok(Map { terrain, objects, properties: Properties::new(&map.properties) })
}
