//! Pares a map and the files that it names down to what the `tiled` crate can safely be given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use defilade_grid::Grid;
use quick_xml::escape::escape;

use super::budget::{Budget, MAX_PATH_BYTES, MAX_TILESETS, weight};
use super::data::{self, Block};
use super::xml::{Tag, Xml};
use super::{Files, schema};
use crate::file::content;
use crate::{Cause, MapError};

/// A map and its files. They refer to each other by their places in `documents`.
#[derive(Default)]
pub(super) struct Screened {
    /// The map comes last.
    pub(super) documents: Vec<Document>,
    /// The tiles of each tile layer, in the order of the file.
    pub(super) tile_layers: Vec<Vec<Block>>,
    pub(super) tilesets: Vec<TilesetIds>,
    pub(super) budget: Budget,
}

/// The global ids of one of the map's tilesets.
pub(super) struct TilesetIds {
    pub(super) first: u32,
    /// Older files do not say.
    pub(super) count: Option<u32>,
}

/// One file, pared down.
#[derive(Default)]
pub(super) struct Document {
    pub(super) path: PathBuf,
    /// Each tag, with its line in the file.
    pub(super) tags: Vec<(String, usize)>,
    root: &'static str,
    weight: usize,
    tilesets: usize,
    tile_count: Option<u32>,
}

struct Screen<'a> {
    done: Screened,
    files: Files<'a>,
    known: BTreeMap<(PathBuf, &'static str), usize>,
    is_infinite: bool,
}

pub(super) fn screen(text: &str, path: &Path, files: Files<'_>) -> Result<Screened, MapError> {
    let mut screen =
        Screen { done: Screened::default(), files, known: BTreeMap::new(), is_infinite: false };
    screen.document(text, path, "map")?;
    Ok(screen.done)
}

impl Screen<'_> {
    fn document(&mut self, text: &str, path: &Path, root: &'static str) -> Result<usize, MapError> {
        self.done.budget.spend_bytes(text.len())?;
        let (mut xml, tag) = Xml::open(text, root)?;
        let mut document = Document { path: path.into(), root, ..Document::default() };
        if root == "tileset" {
            document.tile_count = tag.integer("tilecount")?;
        } else if root == "map" {
            self.is_infinite = tag.text("infinite")?.is_some_and(|flag| flag == "1");
            if !self.is_infinite {
                let grid = Grid::squares(tag.required("width")?, tag.required("height")?);
                grid.map_err(|error| Cause::Grid(error).on_line(tag.line))?;
            }
        }
        self.element(&mut xml, &tag, "", &mut document)?;
        self.done.documents.push(document);
        Ok(self.done.documents.len() - 1)
    }

    /// Copies the open element, and leaves it.
    fn element(
        &mut self,
        xml: &mut Xml<'_>,
        tag: &Tag<'_>,
        parent: &str,
        document: &mut Document,
    ) -> Result<(), MapError> {
        let name = tag.name();
        self.charge(tag.weight(), tag, document)?;
        let mut attributes = schema::attributes(tag)?;
        match name {
            "tileset" if !parent.is_empty() => {
                if let Some(index) = self.tileset(tag, document)? {
                    let first: u32 = tag.required("firstgid")?;
                    let reference = format!(r#"<tileset firstgid="{first}" source="{index}"/>"#);
                    document.tags.push((reference, tag.line));
                    return xml.skip();
                }
            }
            // Only the map's objects have templates, so no chain of files comes back on itself.
            "object" if document.root == "map" => {
                if let Some(index) = self.follow(tag, "template", "template", document)? {
                    self.charge(self.done.documents[index].weight, tag, document)?;
                    attributes.push(("template", index.to_string()));
                }
            }
            _ => {}
        }
        let attributes =
            attributes.iter().map(|(key, text)| format!(" {key}=\"{}\"", escape(text)));
        document.tags.push((format!("<{name}{}>", attributes.collect::<String>()), tag.line));

        let (mut text, mut blocks) = (String::new(), Vec::new());
        let holds_text = matches!(name, "property" | "item");
        while let Some(child) = xml.child(holds_text.then_some(&mut text))? {
            if (name, child.name()) == ("layer", "data") {
                self.charge(tag.weight(), &child, document)?;
                blocks = data::read(xml, tag, &child, self.is_infinite, &mut self.done.budget)?;
            } else if schema::keeps(name, child.name()) {
                self.element(xml, &child, name, document)?;
            } else {
                xml.skip()?;
            }
        }
        if name == "layer" {
            self.done.tile_layers.push(blocks);
        }
        self.charge(weight(text.len()) - 1, tag, document)?;
        let text = text.replace("\r\n", "\n");
        document.tags.push((format!("{}</{name}>", escape(&text)), tag.line));
        Ok(())
    }

    /// Notes a tileset's ids, and gives its document unless it is embedded.
    fn tileset(&mut self, tag: &Tag<'_>, user: &mut Document) -> Result<Option<usize>, MapError> {
        user.tilesets += 1;
        if user.tilesets > MAX_TILESETS {
            return Err(Cause::Limit { what: "tilesets", limit: MAX_TILESETS }.on_line(tag.line));
        }
        let first = tag.required("firstgid")?;
        let known = self.done.documents.len();
        let index = self.follow(tag, "source", "tileset", user)?;
        if user.root == "map" {
            let count = match index {
                Some(index) => self.done.documents[index].tile_count,
                None => tag.integer("tilecount")?,
            };
            self.done.tilesets.push(TilesetIds { first, count });
            if let Some(repeated) = index.filter(|&index| index < known) {
                self.charge(self.done.documents[repeated].weight, tag, user)?;
            }
        }
        Ok(index)
    }

    /// Screens the file that an attribute names, unless that is done already.
    fn follow(
        &mut self,
        tag: &Tag<'_>,
        key: &str,
        root: &'static str,
        user: &Document,
    ) -> Result<Option<usize>, MapError> {
        let Some(source) = tag.text(key)? else { return Ok(None) };
        if source.len() > MAX_PATH_BYTES {
            let cause = Cause::Limit { what: "bytes in a path", limit: MAX_PATH_BYTES };
            return Err(cause.on_line(tag.line));
        }
        let folder = user.path.parent().unwrap_or(Path::new(""));
        let file = (folder.join(source.replace('\\', "/")), root);
        if let Some(&index) = self.known.get(&file) {
            return Ok(Some(index));
        }
        let path = &file.0;
        let text = (self.files)(path).map_err(MapError::from);
        let index = (text.and_then(|text| self.document(content(&text)?, path, root)))
            .map_err(|error| error.in_file(path))?;
        self.known.insert(file, index);
        Ok(Some(index))
    }

    fn charge(&mut self, weight: usize, tag: &Tag<'_>, to: &mut Document) -> Result<(), MapError> {
        to.weight += weight;
        self.done.budget.spend_elements(weight).map_err(|cause| cause.on_line(tag.line))
    }
}
