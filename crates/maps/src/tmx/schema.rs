//! Which parts of the format matter to terrain and objects. Images, animations and the like do
//! not, so nothing in them can stop a map from loading.

use super::data::ID_BITS;
use super::xml::Tag;
use crate::MapError;

pub(super) type Attributes = Vec<(&'static str, String)>;

pub(super) fn keeps(parent: &str, child: &str) -> bool {
    matches!(
        (parent, child),
        ("map" | "template", "tileset")
            | ("map" | "group", "layer" | "group" | "objectgroup")
            | ("tileset", "tile")
            | ("tile", "objectgroup")
            | ("objectgroup" | "template", "object")
            | ("object", "ellipse" | "capsule" | "point" | "polygon" | "polyline")
            | ("map" | "tile" | "object" | "property" | "item", "properties")
            | ("properties", "property")
            | ("property" | "item", "item")
    )
}

/// The attributes that matter, as the `tiled` crate needs them.
pub(super) fn attributes(tag: &Tag<'_>) -> Result<Attributes, MapError> {
    // What the crate demands and we do not use is supplied. It allocates by `tilecount`.
    let (copied, supplied) = match tag.name() {
        "map" => (
            "orientation width height tilewidth tileheight infinite hexsidelength staggeraxis \
             staggerindex skewx skewy",
            "version",
        ),
        "tileset" => ("firstgid tilewidth tileheight objectalignment", "tilecount columns"),
        "tile" => ("id", ""),
        "layer" => ("name", "width height"),
        "group" | "objectgroup" => ("name offsetx offsety", ""),
        "object" => ("id name x y width height rotation", ""),
        "property" | "item" => ("name value", ""),
        _ => ("", ""),
    };
    let mut kept: Attributes = supplied.split_whitespace().map(|key| (key, "0".into())).collect();
    for key in copied.split_whitespace() {
        kept.extend(tag.text(key)?.map(|value| (key, value.into())));
    }
    match tag.name() {
        "tile" | "object" => {
            // Tiled 1.9 alone writes `class`.
            let class = tag.text("type")?.or(tag.text("class")?);
            kept.extend(class.map(|class| ("type", class.into())));
            kept.extend(tag.integer("gid")?.map(|id: u32| ("gid", (id & ID_BITS).to_string())));
        }
        "property" | "item" => {
            // A colour stays text, as the crate refuses one that is not set.
            let kind = tag.text("type")?.filter(|kind| kind != "color");
            kept.extend(kind.map(|kind| ("type", kind.into())));
        }
        "polygon" | "polyline" => {
            let mut points = String::new();
            for point in tag.text("points")?.unwrap_or_default().split_whitespace() {
                points.extend([" ", point]);
            }
            kept.push(("points", points.strip_prefix(' ').unwrap_or("0,0").into()));
        }
        _ => {}
    }
    Ok(kept)
}
