//! The `[map]` table.

use std::path::{Path, PathBuf};

use defilade::maps::{Object, Reader, Tiles};
use defilade::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::table::Table;
use super::values::{Placed, Whole};
use crate::failure::{At, Fault};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    file: Option<Spanned<PathBuf>>,
    rows: Option<Spanned<String>>,
    grid: Option<GridName>,
    wrap: Option<WrapName>,
    walls: Option<Walls>,
    empty: Option<Empty>,
    cost_property: Option<String>,
    opacity_property: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GridName {
    Square8,
    Square4,
    OddR,
    EvenR,
    OddQ,
    EvenQ,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrapName {
    X,
    Y,
    Both,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Walls {
    Layer(String),
    Tiles(Vec<Whole>),
    Class(String),
    Property(String),
    Collision,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Empty {
    Wall,
    Open,
}

pub(super) struct Ground {
    pub(super) terrain: Terrain,
    pub(super) objects: Vec<Object>,
}

pub(super) fn read(table: Table, folder: &Path, text: &str) -> Result<Ground, Fault> {
    let offset = table.offset;
    let written: Written = table.read()?;
    let is_tiled = |file: &Spanned<PathBuf>| {
        file.get_ref().extension().is_some_and(|end| end.eq_ignore_ascii_case("tmx"))
    };
    if let Some(key) = written.tiled_key().filter(|_| !written.file.as_ref().is_some_and(is_tiled))
    {
        return Err(Fault::new(offset, format!("`{key}` is only for a Tiled map, a .tmx file")));
    }
    match (&written.file, &written.rows) {
        (Some(name), None) => {
            let file = folder.join(name.get_ref());
            let map = written.reader().open(&file).at(name.offset())?;
            let objects = map.objects().to_vec();
            Ok(Ground { terrain: map.into_terrain(), objects })
        }
        (None, Some(rows)) => {
            let terrain = written.reader().text(rows.get_ref()).map_err(|error| {
                let place = error.line().zip(error.column().or(Some(1)));
                Fault::new(offset_in_rows(text, rows, place), error.cause())
            })?;
            Ok(Ground { terrain, objects: Vec::new() })
        }
        _ => Err(Fault::new(offset, "give either `file` or `rows`")),
    }
}

/// Where a line and column of a string lie in the file, if the string is written over lines.
fn offset_in_rows(text: &str, rows: &Spanned<String>, place: Option<(usize, usize)>) -> usize {
    let within = || {
        let (line, column) = place?;
        let written = &text[rows.span()];
        let body = written.strip_prefix("\"\"\"").or(written.strip_prefix("'''"))?;
        let body = body.strip_prefix("\r\n").or(body.strip_prefix('\n')).unwrap_or(body);
        let above: usize = body.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let (across, _) = body[above..].char_indices().nth(column - 1)?;
        Some(written.len() - body.len() + above + across)
    };
    rows.offset() + within().unwrap_or(0)
}

impl Written {
    fn tiled_key(&self) -> Option<&str> {
        let keys = [
            ("walls", self.walls.is_some()),
            ("empty", self.empty.is_some()),
            ("cost_property", self.cost_property.is_some()),
            ("opacity_property", self.opacity_property.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_given)| is_given.then_some(key))
    }

    fn reader(&self) -> Reader {
        let mut reader = Reader::new().with_wrap(match self.wrap {
            None => Wrap::None,
            Some(WrapName::X) => Wrap::X,
            Some(WrapName::Y) => Wrap::Y,
            Some(WrapName::Both) => Wrap::Both,
        });
        if let Some(grid) = &self.grid {
            reader = reader.with_kind(match grid {
                GridName::Square8 => Kind::Square8,
                GridName::Square4 => Kind::Square4,
                GridName::OddR => Kind::Hex(Stagger::OddR),
                GridName::EvenR => Kind::Hex(Stagger::EvenR),
                GridName::OddQ => Kind::Hex(Stagger::OddQ),
                GridName::EvenQ => Kind::Hex(Stagger::EvenQ),
            });
        }
        if let Some(name) = &self.cost_property {
            reader = reader.with_cost_property(name);
        }
        if let Some(name) = &self.opacity_property {
            reader = reader.with_opacity_property(name);
        }
        if let Some(Empty::Open) = self.empty {
            reader = reader.with_empty(Tile::OPEN);
        }
        let Some(walls) = &self.walls else { return reader };
        reader.with_walls(match walls {
            Walls::Layer(name) => Tiles::layer(name),
            Walls::Tiles(ids) => {
                Tiles::ids(ids.iter().map(|id| id.0.try_into().unwrap_or(u32::MAX)))
            }
            Walls::Class(name) => Tiles::class(name),
            Walls::Property(name) => Tiles::property(name),
            Walls::Collision => Tiles::collision(),
        })
    }
}
