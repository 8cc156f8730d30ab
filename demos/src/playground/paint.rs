//! Writes painted cells and edges, and the shape of the grid, into the `[map]` table.
//!
//! A cell is written into `rows` or `floors` where it can be. Otherwise, as on a map from a file,
//! which is never changed, it is listed under `tiles`. A painted cell or edge is first taken out of
//! every list that has it, so the order of the lists does not matter.

use std::ops::Range;

use anyhow::{Context, Result};
use defilade::grid::ThinWall;
use defilade::prelude::*;
use defilade_scenario::{Board, Written};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::Position;
use super::outline::{spliced, written};

/// What a brush makes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// A wall.
    Wall,
    /// Open ground at a cost from 1 to 9.
    Open(u8),
}

/// What a brush puts on an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are the file's own words")]
pub enum Edge {
    Wall,
    Door,
    OpenDoor,
    Window,
    LowWall,
    None,
}

impl Edge {
    /// Each kind that puts something there.
    pub const SOLID: [Self; 5] =
        [Self::Wall, Self::Door, Self::OpenDoor, Self::Window, Self::LowWall];

    /// Its word in a file, and what that stands for.
    pub fn meaning(self) -> (&'static str, ThinWall) {
        match self {
            Self::Wall => ("wall", ThinWall::SOLID),
            Self::Door => ("door", ThinWall::DOOR),
            Self::OpenDoor => ("open-door", ThinWall::OPEN_DOOR),
            Self::Window => ("window", ThinWall::WINDOW),
            Self::LowWall => ("low-wall", ThinWall::LOW),
            Self::None => ("none", ThinWall::NONE),
        }
    }
}

/// One of the map's lists of entries, and the key under which each entry has its members.
#[derive(Clone, Copy)]
struct List {
    key: &'static str,
    members: &'static str,
    to_a_line: usize,
}

const TILES: List = List { key: "tiles", members: "cells", to_a_line: 5 };
const EDGES: List = List { key: "edges", members: "between", to_a_line: 2 };

/// The text with some cells painted. They keep their heights.
pub(super) fn cells(
    text: &str,
    board: &Board,
    cells: &[Position],
    ground: Ground,
) -> Result<String> {
    let (symbol, like, tile) = match ground {
        Ground::Wall => ('#', "wall", Tile::WALL),
        Ground::Open(1) => ('.', "open", Tile::OPEN),
        Ground::Open(cost) => (char::from(b'0' + cost), "open", Tile::OPEN.with_cost(cost.into())),
    };
    let heights = cells.iter().filter_map(|&at| {
        let old = board.terrain().get(at)?;
        (old != tile.with_height(old.height())).then_some((at, old.height()))
    });
    let toml = toml_edit::Document::parse(text)?;
    let map = toml.get("map").context("there is no [map] table")?;
    let is_redefined = map.get("legend").and_then(|it| it.get(symbol.to_string())).is_some();
    let entries = (0..).map_while(|index| map.get(TILES.key)?.get(index));
    let members = entries.filter_map(|entry| entry.get(TILES.members)?.as_array()).flatten();
    let listed: Vec<_> = members.filter_map(|it| locate(board, it)).collect();

    let (mut in_rows, mut in_tiles) = (Vec::new(), Vec::new());
    for (at, height) in heights {
        let span = span_in_rows(text, map, board.coordinates().written(at));
        match span.filter(|_| !is_redefined && !listed.contains(&at)) {
            Some(span) => in_rows.push((span, symbol.to_string())),
            None => in_tiles.push((at, height)),
        }
    }
    let text = spliced(text, in_rows);
    if in_tiles.is_empty() {
        return Ok(text);
    }
    edit_map(&text, |map| {
        for (at, height) in in_tiles {
            let mut entry = InlineTable::from_iter([("like", like)]);
            if let Ground::Open(cost @ 2..) = ground {
                entry.insert("cost", i64::from(cost).into());
            }
            if height != 0 {
                entry.insert("height", i64::from(height).into());
            }
            TILES.remove(map, |member| locate(board, member) == Some(at));
            TILES.add(map, entry, position(board, at));
        }
    })
}

/// The text with the edges between some pairs of neighbours painted.
pub(super) fn edges(
    text: &str,
    board: &Board,
    pairs: &[[Position; 2]],
    edge: Edge,
) -> Result<String> {
    let (like, wall) = edge.meaning();
    let pairs: Vec<_> =
        pairs.iter().filter(|[a, b]| board.terrain().thin_wall(*a, *b) != wall).collect();
    if pairs.is_empty() {
        return Ok(text.into());
    }
    edit_map(text, |map| {
        for &[a, b] in pairs {
            remove_edges(map, board, |pair| pair == [a, b] || pair == [b, a]);
            // Only an editor's map can have an edge that no list names.
            if edge != Edge::None || map.contains_key("file") {
                let pair = Value::from_iter([a, b].map(|at| position(board, at)));
                EDGES.add(map, InlineTable::from_iter([("like", like)]), pair);
            }
        }
    })
}

/// The text with a grid of hexes or squares, and how many edges went because squares lack them.
pub(super) fn grid(text: &str, board: &Board, is_hex: bool) -> Result<(String, usize)> {
    let mut removed = 0;
    let text = edit_map(text, |map| {
        set_value(map, "grid", if is_hex { "odd-r" } else { "square8" });
        remove_edges(map, board, |[a, b]| {
            let is_diagonal = !is_hex && a[0] != b[0] && a[1] != b[1];
            removed += usize::from(is_diagonal);
            is_diagonal
        });
    })?;
    Ok((text, removed))
}

fn edit_map(text: &str, edit: impl FnOnce(&mut dyn TableLike)) -> Result<String> {
    let mut toml: DocumentMut = text.parse()?;
    edit(toml.get_mut("map").and_then(Item::as_table_like_mut).context("there is no [map] table")?);
    Ok(toml.to_string())
}

/// Sets a key, and keeps any comment after its old value.
pub(super) fn set_value(table: &mut dyn TableLike, key: &str, new: &str) {
    let mut new = Value::from(new);
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => _ = table.insert(key, new.into()),
    }
}

fn locate(board: &Board, value: &Value) -> Option<Position> {
    board.coordinates().locate(written(value)?).ok()
}

fn position(board: &Board, at: Position) -> Value {
    let Written { at, floor } = board.coordinates().written(at);
    at.map(i64::from).into_iter().chain(floor.map(i64::from)).collect()
}

/// Where a cell's character is, if the map is written as rows with no escapes in them.
fn span_in_rows(text: &str, map: &Item, cell: Written) -> Option<Range<usize>> {
    let floor = cell.floor.unwrap_or(0) as usize;
    let string = &text[map.get("rows").or_else(|| map.get("floors")?.get(floor))?.span()?];
    let quotes = if string.starts_with("\"\"\"") || string.starts_with("'''") { 3 } else { 1 };
    let rows = string.get(quotes..string.len() - quotes).filter(|it| !it.contains('\\'))?;
    let row = rows.trim().lines().nth(cell.at[1] as usize)?.trim();
    let (offset, symbol) = row.char_indices().nth(cell.at[0] as usize)?;
    let start = row.as_ptr().addr() - text.as_ptr().addr() + offset;
    Some(start..start + symbol.len_utf8())
}

fn remove_edges(
    map: &mut dyn TableLike,
    board: &Board,
    mut test: impl FnMut([Position; 2]) -> bool,
) {
    let mut is_doomed = |member: &Value| {
        let end = |index| locate(board, member.as_array()?.get(index)?);
        end(0).zip(end(1)).is_some_and(|(a, b)| test([a, b]))
    };
    if let Some(list) = map.get_mut("thin_walls").and_then(Item::as_array_mut) {
        retain(list, |member| !is_doomed(member));
    }
    EDGES.remove(map, is_doomed);
}

/// Like [`Array::retain`], but a new first member takes the spacing of the old.
fn retain(list: &mut Array, keep: impl FnMut(&Value) -> bool) {
    let prefix = list.get(0).and_then(|first| first.decor().prefix()).cloned();
    list.retain(keep);
    if let Some((first, prefix)) = list.get_mut(0).zip(prefix) {
        first.decor_mut().set_prefix(prefix);
    }
}

impl List {
    /// Its entries, whether they are written inline or as `[[map.tiles]]`.
    fn entries(self, map: &mut dyn TableLike) -> Vec<&mut dyn TableLike> {
        match map.get_mut(self.key) {
            Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|it| it as _).collect(),
            Some(Item::Value(Value::Array(list))) => {
                list.iter_mut().filter_map(|it| Some(it.as_inline_table_mut()? as _)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Removes some members, and any entry that is left with none.
    fn remove(self, map: &mut dyn TableLike, mut is_doomed: impl FnMut(&Value) -> bool) {
        for entry in self.entries(map) {
            if let Some(members) = entry.get_mut(self.members).and_then(Item::as_array_mut) {
                retain(members, |member| !is_doomed(member));
            }
        }
        let is_used = |entry: &dyn TableLike| {
            !entry.get(self.members).and_then(Item::as_array).is_some_and(Array::is_empty)
        };
        match map.get_mut(self.key) {
            Some(Item::ArrayOfTables(tables)) => tables.retain(|it| is_used(it)),
            Some(Item::Value(Value::Array(list))) => {
                retain(list, |it| it.as_inline_table().is_none_or(|it| is_used(it)));
            }
            _ => {}
        }
    }

    /// Adds a member to the entry that has just these other keys, which is made if there is none.
    fn add(self, map: &mut dyn TableLike, mut keys: InlineTable, member: Value) {
        let is_same = |old: &Item, new: &Value| {
            (old.as_str(), old.as_integer()) == (new.as_str(), new.as_integer())
        };
        let entry = self.entries(map).into_iter().rfind(|entry| {
            entry.len() == keys.len() + 1
                && keys.iter().all(|(key, new)| entry.get(key).is_some_and(|it| is_same(it, new)))
        });
        if let Some(members) = entry.and_then(|it| it.get_mut(self.members)?.as_array_mut()) {
            let gap = if members.len() % self.to_a_line == 0 { "\n    " } else { " " };
            return members.push_formatted(member.decorated(gap, ""));
        }
        let mut members = Array::new();
        members.push_formatted(member.decorated("\n    ", ""));
        members.set_trailing("\n  ");
        keys.insert(self.members, members.into());
        match map.entry(self.key).or_insert(Array::new().into()) {
            Item::ArrayOfTables(tables) => tables.push(keys.into_table()),
            Item::Value(Value::Array(list)) => {
                if list.is_empty() {
                    list.set_trailing("\n");
                    list.set_trailing_comma(true);
                }
                list.push_formatted(Value::from(keys).decorated("\n  ", ""));
            }
            _ => {}
        }
    }
}
