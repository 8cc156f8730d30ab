//! Where the numbers and positions that widgets change are written in the text.
//!
//! Replacing only those bytes leaves the user's comments and layout as they are.

use std::ops::Range;

use defilade::prelude::Topology;
use defilade_scenario::{Board, Written};
use toml_edit::{Item, TableLike, Value};

use super::Position;

/// Tables whose every number is a weight.
const WEIGHT_TABLES: [&str; 3] = ["weights", "avoid", "danger"];
/// Weights that stand alone.
const WEIGHTS: [&str; 5] = ["weight", "prefer_near", "prefer_present", "caution", "friend_cost"];
/// Numbers that cannot be negative.
const SIZES: [&str; 5] = ["radius", "walk", "points", "decay", "half_life"];
/// The keys of a question that hold a position or a list of them, other than the asker's.
const TARGETS: [&str; 20] = [
    "at",
    "to",
    "target",
    "goals",
    "viewers",
    "chasers",
    "place",
    "shooters",
    "enemies",
    "allies",
    "depots",
    "inside",
    "outside",
    "near",
    "present",
    "distance_from",
    "seen_from",
    "hidden_from",
    "sees",
    "blind_to",
];

/// The kinds of layer whose values follow from where things stand now, whatever went before.
const MEMORYLESS: [&str; 9] = [
    "influence",
    "combat",
    "occupancy",
    "passability",
    "resources",
    "assets",
    "field",
    "spread",
    "recipe",
];

/// A number in the text that has a slider.
#[derive(Clone, Debug)]
pub struct Knob {
    /// The name of the question, layer or template that it is in.
    pub owner: String,
    /// What it weighs, or its key.
    pub label: String,
    /// The number.
    pub value: f64,
    /// Whether it is a weight, which may be negative, and not a size.
    pub is_weight: bool,
    pub(super) span: Range<usize>,
}

/// What a [`Piece`] is. Where several share a cell, the last kind lies on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A source of a layer.
    Source,
    /// A place that a question is about.
    Target,
    /// One of the file's units, at its place in the present tick.
    Unit,
    /// The `from` of a question.
    Asker,
}

/// A position in the text that can be dragged.
#[derive(Clone, Debug)]
pub struct Piece {
    /// What stands there.
    pub role: Role,
    place: Place,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Cell(Written),
    Point([f32; 2]),
}

impl Piece {
    /// Its position on the grid, unless it is off the map.
    pub fn at(&self, board: &Board) -> Option<Position> {
        match self.place {
            Place::Cell(written) => board.coordinates().locate(written).ok(),
            Place::Point(point) => board.terrain().grid().position_at(point),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    pub(super) knobs: Vec<Knob>,
    /// The units come last, in the order of the file.
    pub(super) pieces: Vec<Piece>,
    pub(super) ticks: usize,
    /// `None` if the text leaves `ticks` out.
    pub(super) ticks_span: Option<Range<usize>>,
    /// The unit that each question names as its asker, by its place among the units.
    pub(super) asking_units: Vec<(String, u64)>,
    /// Whether every layer is [`MEMORYLESS`], and is updated in every tick.
    pub(super) is_memoryless: bool,
}

/// A value in any of the ways that TOML can write it.
#[derive(Clone, Copy)]
enum Node<'t> {
    Table(&'t dyn TableLike),
    Tables(&'t toml_edit::ArrayOfTables),
    Value(&'t Value),
}

impl<'t> Node<'t> {
    fn of(item: &'t Item) -> Option<Self> {
        (item.as_table_like().map(Self::Table))
            .or_else(|| item.as_array_of_tables().map(Self::Tables))
            .or_else(|| item.as_value().map(Self::Value))
    }
}

/// The named tables under a key of the root.
fn named<'t>(root: &'t Item, key: &str) -> impl Iterator<Item = (&'t str, &'t dyn TableLike)> {
    let entries = root.get(key).and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
    entries.filter_map(|(name, item)| Some((name, item.as_table_like()?)))
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| Some(value.as_integer()? as f64)).filter(|it| it.is_finite())
}

pub(super) fn written(value: &Value) -> Option<Written> {
    let whole = |it: &Value| i32::try_from(it.as_integer()?).ok();
    match value.as_array()?.iter().map(whole).collect::<Option<Vec<_>>>()?[..] {
        [column, row] => Some(Written { at: [column, row], floor: None }),
        [column, row, floor] => Some(Written { at: [column, row], floor: floor.try_into().ok() }),
        _ => None,
    }
}

impl Outline {
    /// `None` if the text is not TOML.
    pub(super) fn of(text: &str) -> Option<Self> {
        let toml = toml_edit::Document::parse(text).ok()?;
        let (root, mut outline) = (toml.as_item(), Self::default());
        let ticks = root.get("ticks");
        outline.ticks = ticks.and_then(|it| it.as_integer()?.try_into().ok()).unwrap_or(1);
        outline.ticks_span = ticks.and_then(Item::span);
        for section in ["queries", "layers", "templates"] {
            for (owner, table) in named(root, section) {
                outline.visit(Node::Table(table), section == "queries", owner, &mut Vec::new(), "");
            }
        }
        for (_, unit) in named(root, "units") {
            let track = unit.get("track").and_then(Item::as_array).into_iter().flatten();
            let step = track.take(outline.ticks.saturating_sub(1)).last().map(|it| ("at", it));
            let first =
                || ["at", "point"].into_iter().find_map(|it| Some((it, unit.get(it)?.as_value()?)));
            if let Some((key, value)) = step.or_else(first) {
                outline.add_piece(Role::Unit, key, value);
            }
        }
        for (name, query) in named(root, "queries") {
            let Some(unit) = query.get("unit").and_then(Item::as_str) else { continue };
            let id = named(root, "units").position(|(name, _)| name == unit);
            outline.asking_units.extend(id.map(|id| (name.into(), id as u64)));
        }
        outline.is_memoryless = named(root, "layers").all(|(_, layer)| {
            let kind = layer.get("kind").and_then(Item::as_str).unwrap_or_default();
            MEMORYLESS.contains(&kind) && !layer.contains_key("period")
        });
        Some(outline)
    }

    /// Moves a piece in the text and in the outline, which spares parsing the text again.
    pub(super) fn move_piece(
        &mut self,
        text: &mut String,
        index: usize,
        board: &Board,
        to: Position,
    ) {
        let Some(piece) = self.pieces.get_mut(index).filter(|it| it.at(board) != Some(to)) else {
            return;
        };
        let (cell, point) = (board.coordinates().written(to), board.terrain().grid().center_of(to));
        let (place, new) = match piece.place {
            Place::Cell(_) => (Place::Cell(cell), cell.to_string()),
            Place::Point(_) => (Place::Point(point), format!("{point:?}")),
        };
        piece.place = place;
        let old = piece.span.clone();
        text.replace_range(old.clone(), &new);
        let shift = |at: usize| if at < old.end { at } else { at - old.len() + new.len() };
        let knobs = self.knobs.iter_mut().map(|it| &mut it.span);
        for span in
            self.pieces.iter_mut().map(|it| &mut it.span).chain(knobs).chain(&mut self.ticks_span)
        {
            *span = shift(span.start)..shift(span.end);
        }
    }

    /// The id of the unit that these pieces are, if moving it on a board gives what loading the
    /// text would. A board whose units have been moved no longer has them ask the file's questions.
    pub(super) fn movable_unit(&self, pieces: &[usize]) -> Option<u64> {
        let &[index] = pieces else { return None };
        let first = self.pieces.iter().position(|piece| piece.role == Role::Unit)?;
        let id = index.checked_sub(first)?;
        (self.is_memoryless && self.asking_units.is_empty()).then_some(id as u64)
    }

    /// `keys` lead from the owner's table to the node. `term` is what the nearest table adds.
    fn visit<'t>(
        &mut self,
        node: Node<'t>,
        is_query: bool,
        owner: &str,
        keys: &mut Vec<&'t str>,
        term: &str,
    ) {
        match node {
            Node::Table(table) => {
                let term = table.get("add").and_then(Item::as_str).unwrap_or("");
                for (key, node) in table.iter().filter_map(|(key, it)| Some((key, Node::of(it)?))) {
                    keys.push(key);
                    self.visit(node, is_query, owner, keys, term);
                    keys.pop();
                }
            }
            Node::Tables(tables) => {
                tables.iter().for_each(|it| self.visit(Node::Table(it), is_query, owner, keys, ""));
            }
            Node::Value(Value::InlineTable(table)) => {
                self.visit(Node::Table(table), is_query, owner, keys, "");
            }
            Node::Value(value @ Value::Array(list)) if list.get(0).and_then(number).is_some() => {
                let key = keys.last().copied().unwrap_or_default();
                match (is_query, key) {
                    (true, "from") => self.add_piece(Role::Asker, key, value),
                    (true, _) if TARGETS.contains(&key) => self.add_piece(Role::Target, key, value),
                    (false, "at" | "point" | "seen_at") => self.add_piece(Role::Source, key, value),
                    _ => {}
                }
            }
            Node::Value(Value::Array(list)) => {
                list.iter().for_each(|it| self.visit(Node::Value(it), is_query, owner, keys, ""));
            }
            Node::Value(value) => self.add_knob(owner, keys, term, value),
        }
    }

    fn add_piece(&mut self, role: Role, key: &str, value: &Value) {
        let point = || {
            let axis = |index| number(value.as_array()?.get(index)?).map(|it| it as f32);
            Some(Place::Point([axis(0)?, axis(1)?]))
        };
        let place = if key == "point" { point() } else { written(value).map(Place::Cell) };
        self.pieces.extend(place.zip(value.span()).map(|(place, span)| Piece {
            role,
            place,
            span,
        }));
    }

    fn add_knob(&mut self, owner: &str, keys: &[&str], term: &str, value: &Value) {
        let Some((value, span)) = number(value).zip(value.span()) else { return };
        let table = keys.iter().position(|key| WEIGHT_TABLES.contains(key));
        let (label, is_weight) = match (table, keys) {
            (Some(index), _) => (keys[index + 1..].join("."), true),
            (None, [.., "weight"]) if !term.is_empty() => (term.into(), true),
            (None, [.., key]) if WEIGHTS.contains(key) => ((*key).into(), true),
            (None, [key]) if SIZES.contains(key) => ((*key).into(), false),
            _ => return,
        };
        self.knobs.push(Knob { owner: owner.into(), label, value, is_weight, span });
    }

    /// The text with another number of ticks.
    pub(super) fn with_ticks(&self, text: &str, ticks: usize) -> String {
        if let Some(span) = self.ticks_span.clone() {
            return spliced(text, vec![(span, ticks.to_string())]);
        }
        // The key goes above every table, but below a comment that introduces the file.
        let is_comment = |head: &str| head.lines().all(|line| line.starts_with('#'));
        let at = text.find("\n\n").filter(|&end| is_comment(&text[..end])).map_or(0, |end| end + 2);
        spliced(text, vec![(at..at, format!("ticks = {ticks}\n\n"))])
    }
}

/// The text with some spans replaced. They are the same or do not overlap.
pub(super) fn spliced(text: &str, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(span, _)| span.start);
    changes.dedup_by_key(|(span, _)| span.start);
    let (mut result, mut copied) = (String::with_capacity(text.len() + 16), 0);
    for (span, new) in changes {
        result.extend([&text[copied..span.start], &new]);
        copied = span.end;
    }
    result + &text[copied..]
}
