//! Rewrites Tiled's JSON as its XML, so that the two are read by the same code.
//!
//! The formats mostly share their names: an object's plain values become attributes, and its lists
//! become child elements. The layout from before Tiled 1.2, which keeps properties and tiles in
//! objects and not in lists, is read too.
//!
//! Each element starts a line of the XML, and a table says where in the JSON that line came from.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::xml::growth_when_escaped;
use crate::budget::{Budget, weight};
use crate::error::quoted;
use crate::json::{Json, JsonFile, Record};
use crate::{Cause, MapError};

/// A line and a column, each from 1.
pub(super) type Place = [usize; 2];

type Attributes = Vec<(String, String)>;

#[derive(Default)]
struct Writer {
    xml: String,
    /// For each line of the XML, the offset in the JSON of the value that it stands for.
    offsets: Vec<usize>,
    budget: Budget,
}

/// The XML for a JSON file that holds a `root`, and the place in the JSON of each of its lines.
pub(super) fn to_xml(text: &str, root: &str) -> Result<(String, Vec<Place>), MapError> {
    let parsed = JsonFile::parse(text)?;
    let file = parsed.root()?;
    let kind = file.string("type")?;
    let telltale = match root {
        "map" => "layers",
        "tileset" => "tilewidth",
        _ => "object",
    };
    if kind != root && (!kind.is_empty() || file.get(telltale).is_none()) {
        let found = if kind.is_empty() { "other JSON".into() } else { quoted(&kind) };
        return Err(file.whole.error(Cause::expected(format!("a Tiled {root}"), found)));
    }
    let mut writer = Writer::default();
    match root {
        "map" => writer.map(&file)?,
        "tileset" => writer.tileset(&file)?,
        _ => writer.template(&file)?,
    }
    Ok((writer.xml, places(text, &writer.offsets)))
}

impl Writer {
    fn map(&mut self, map: &Record<'_>) -> Result<(), MapError> {
        self.element("map", map.whole, attributes(map)?, |this| {
            this.properties_of(map)?;
            map.for_each("tilesets", |tileset| this.tileset(&tileset))?;
            map.for_each("layers", |layer| this.layer(&layer))
        })
    }

    fn template(&mut self, template: &Record<'_>) -> Result<(), MapError> {
        self.element("template", template.whole, Vec::new(), |this| {
            template.get("tileset").map_or(Ok(()), |tileset| this.tileset(&tileset.record()?))?;
            this.object(&template.required("object")?.record()?)
        })
    }

    fn tileset(&mut self, tileset: &Record<'_>) -> Result<(), MapError> {
        self.element("tileset", tileset.whole, attributes(tileset)?, |this| {
            for name in ["tileoffset", "grid"] {
                if let Some(child) = tileset.get(name) {
                    this.element(name, child, attributes(&child.record()?)?, |_| Ok(()))?;
                }
            }
            match tileset.get("tiles") {
                Some(tiles) if tiles.is_list() => tiles.for_each(|tile| {
                    let tile = tile.record()?;
                    this.tile(
                        tile.whole,
                        attributes(&tile)?,
                        Some(&tile),
                        tile.get("properties"),
                        None,
                    )
                }),
                _ => this.old_tiles(tileset),
            }
        })
    }

    /// Before Tiled 1.2, three objects keyed by id hold the tiles, their properties and their types.
    fn old_tiles(&mut self, tileset: &Record<'_>) -> Result<(), MapError> {
        let mut tiles = std::collections::BTreeMap::<String, [Option<Json<'_>>; 3]>::new();
        for (nth, key) in ["tiles", "tileproperties", "tilepropertytypes"].into_iter().enumerate() {
            let Some(by_id) = tileset.get(key) else { continue };
            by_id.for_each_member(|id, part| {
                self.charge(id.len(), part)?;
                tiles.entry(id.into()).or_default()[nth] = Some(part);
                Ok(())
            })?;
        }
        tiles.into_iter().try_for_each(|(id, [tile, properties, types])| {
            let (at, tile) = (tile.or(properties), tile.map(Json::record).transpose()?);
            let mut all = vec![("id".to_owned(), id)];
            all.extend(tile.as_ref().map(attributes).transpose()?.unwrap_or_default());
            self.tile(at.unwrap_or(tileset.whole), all, tile.as_ref(), properties, types)
        })
    }

    fn tile(
        &mut self,
        at: Json<'_>,
        all: Attributes,
        tile: Option<&Record<'_>>,
        properties: Option<Json<'_>>,
        types: Option<Json<'_>>,
    ) -> Result<(), MapError> {
        let image_size = all.iter().filter_map(|(key, value)| {
            Some((
                key.strip_prefix("image").filter(|side| !side.is_empty())?.to_owned(),
                value.clone(),
            ))
        });
        let image_size: Attributes = image_size.collect();
        self.element("tile", at, all, |this| {
            this.properties(properties, types)?;
            let Some(tile) = tile else { return Ok(()) };
            if let Some(image) = tile.get("image") {
                this.element("image", image, image_size, |_| Ok(()))?;
            }
            let Some(shapes) = tile.get("objectgroup") else { return Ok(()) };
            this.element("objectgroup", shapes, Vec::new(), |this| {
                shapes.record()?.for_each("objects", |object| this.object(&object))
            })
        })
    }

    fn layer(&mut self, layer: &Record<'_>) -> Result<(), MapError> {
        let kind = layer.required("type")?;
        let name = match kind.string()?.as_str() {
            "tilelayer" => "layer",
            "objectgroup" => "objectgroup",
            "imagelayer" => "imagelayer",
            "group" => "group",
            _ => return Err(kind.unexpected("tilelayer, objectgroup, imagelayer or group")),
        };
        self.element(name, layer.whole, attributes(layer)?, |this| {
            this.properties_of(layer)?;
            match name {
                "layer" => this.tile_data(layer),
                "objectgroup" => layer.for_each("objects", |object| this.object(&object)),
                _ => layer.for_each("layers", |member| this.layer(&member)),
            }
        })
    }

    fn tile_data(&mut self, layer: &Record<'_>) -> Result<(), MapError> {
        let encoding =
            Some(layer.string("encoding")?).filter(|it| !it.is_empty()).unwrap_or("csv".into());
        let compression =
            if encoding == "csv" { String::new() } else { layer.string("compression")? };
        let format = vec![("encoding".into(), encoding), ("compression".into(), compression)];
        self.element("data", layer.whole, format, |this| {
            layer.get("data").map_or(Ok(()), |data| this.tile_ids(data))?;
            layer.for_each("chunks", |chunk| {
                this.element("chunk", chunk.whole, attributes(&chunk)?, |this| {
                    this.tile_ids(chunk.required("data")?)
                })
            })
        })
    }

    /// A list of numbers without its brackets is CSV, and a string is base64 as it stands.
    fn tile_ids(&mut self, data: Json<'_>) -> Result<(), MapError> {
        let base64;
        let text = if data.is_list() {
            &data.text[1..data.text.len() - 1]
        } else {
            base64 = data.string()?;
            &base64
        };
        if let Some(markup) = text.find(['<', '&']) {
            return Err(data.error(Cause::expected("tile ids", quoted(&text[markup..]))));
        }
        text.split('\n').for_each(|line| self.xml.extend([line, " "]));
        Ok(())
    }

    fn object(&mut self, object: &Record<'_>) -> Result<(), MapError> {
        self.element("object", object.whole, attributes(object)?, |this| {
            this.properties_of(object)?;
            for name in ["ellipse", "capsule", "point", "text"] {
                if let Some(flag) = object.get(name).filter(|flag| flag.text != "false") {
                    this.element(name, flag, Vec::new(), |_| Ok(()))?;
                }
            }
            for name in ["polygon", "polyline"] {
                let Some(list) = object.get(name) else { continue };
                let mut points = String::new();
                object.for_each(name, |point| {
                    for (axis, separator) in [("x", ","), ("y", " ")] {
                        let number = point.required(axis)?;
                        number.number::<f32>("a number")?;
                        points.extend([number.text, separator]);
                    }
                    Ok(())
                })?;
                this.element(name, list, vec![("points".into(), points)], |_| Ok(()))?;
            }
            Ok(())
        })
    }

    fn properties_of(&mut self, owner: &Record<'_>) -> Result<(), MapError> {
        self.properties(owner.get("properties"), owner.get("propertytypes"))
    }

    /// `all` is a list of typed properties, or an object of bare values. The latter is how the
    /// members of a class are written, and before Tiled 1.2 all properties, with `types` beside them.
    fn properties(
        &mut self,
        all: Option<Json<'_>>,
        types: Option<Json<'_>>,
    ) -> Result<(), MapError> {
        let Some(all) = all else { return Ok(()) };
        let types = types.map(Json::record).transpose()?;
        self.element("properties", all, Vec::new(), |this| {
            if all.is_list() {
                return all.for_each(|property| this.typed_value("property", &property.record()?));
            }
            all.for_each_member(|name, value| {
                let kind = types.as_ref().map(|types| types.string(&name)).transpose()?;
                this.value(
                    "property",
                    vec![("name".into(), name.into())],
                    kind.unwrap_or_default(),
                    value,
                )
            })
        })
    }

    fn typed_value(&mut self, element: &str, property: &Record<'_>) -> Result<(), MapError> {
        let named = ["name", "propertytype"].map(|key| Ok((key.to_owned(), property.string(key)?)));
        let named = named.into_iter().collect::<Result<_, MapError>>()?;
        match property.get("value") {
            Some(value) => self.value(element, named, property.string("type")?, value),
            None => self.charge(0, property.whole),
        }
    }

    /// Writes a property or an item of a list. If `kind` is empty, the value's form decides it.
    fn value(
        &mut self,
        element: &str,
        mut all: Attributes,
        kind: String,
        value: Json<'_>,
    ) -> Result<(), MapError> {
        let inferred = match value.text.as_bytes().first() {
            Some(b'n') => return self.charge(0, value),
            Some(b'{') => "class",
            Some(b'[') => "list",
            Some(b'"') => "string",
            Some(b't' | b'f') => "bool",
            _ if value.text.parse::<i32>().is_ok() => "int",
            _ => "float",
        };
        all.push(("type".into(), if kind.is_empty() { inferred.into() } else { kind }));
        all.extend(value.scalar()?.map(|text| ("value".into(), text)));
        self.element(element, value, all, |this| match inferred {
            "class" => this.properties(Some(value), None),
            "list" => value.for_each(|item| {
                match item.is_object().then(|| item.record()).transpose()? {
                    Some(typed) if typed.get("type").and(typed.get("value")).is_some() => {
                        this.typed_value("item", &typed)
                    }
                    _ => this.value("item", Vec::new(), String::new(), item),
                }
            }),
            _ => Ok(()),
        })
    }

    /// Writes an element that stands for the JSON value `at`.
    fn element(
        &mut self,
        name: &str,
        at: Json<'_>,
        attributes: Attributes,
        children: impl FnOnce(&mut Self) -> Result<(), MapError>,
    ) -> Result<(), MapError> {
        let length =
            |(key, value): &(String, String)| key.len() + value.len() + growth_when_escaped(value);
        self.charge(attributes.iter().map(length).sum(), at)?;
        let line_break = if self.offsets.is_empty() { "" } else { "\n" };
        self.offsets.push(at.offset());
        self.xml.extend([line_break, "<", name]);
        for (key, value) in attributes {
            // Writing to a string cannot fail.
            let _ = write!(self.xml, " {key}=\"{}\"", escape(&value).replace('\n', "&#10;"));
        }
        self.xml.push('>');
        children(self)?;
        self.xml.extend(["</", name, ">"]);
        Ok(())
    }

    fn charge(&mut self, bytes: usize, at: Json<'_>) -> Result<(), MapError> {
        self.budget.spend_elements(weight(bytes)).map_err(|cause| at.error(cause))
    }
}

/// An object's plain values, but for its tile data. XML writes flags as 0 and 1.
fn attributes(record: &Record<'_>) -> Result<Attributes, MapError> {
    let is_attribute = |key: &str| {
        !matches!(key, "" | "data") && key.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let mut all = Vec::new();
    for (key, value) in record.members.iter().filter(|(key, _)| is_attribute(key)) {
        let text = match value.text {
            "true" => Some("1".into()),
            "false" => Some("0".into()),
            _ => value.scalar()?,
        };
        all.extend(text.map(|text| (key.to_string(), text)));
    }
    Ok(all)
}

/// The line and column of each offset, in one pass over the text.
fn places(text: &str, offsets: &[usize]) -> Vec<Place> {
    let mut order: Vec<_> = (0..offsets.len()).collect();
    order.sort_unstable_by_key(|&index| offsets[index]);
    let (mut places, mut place, mut passed) = (vec![[1; 2]; offsets.len()], [1; 2], 0);
    for index in order {
        for letter in text[passed..offsets[index]].chars() {
            place = if letter == '\n' { [place[0] + 1, 1] } else { [place[0], place[1] + 1] };
        }
        (places[index], passed) = (place, offsets[index]);
    }
    places
}
