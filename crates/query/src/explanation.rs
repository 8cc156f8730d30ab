//! Why a cell scored as it did.

use std::fmt;

use defilade_grid::{Cell, Topology};
use defilade_influence::{LayerRef, Stack};

use crate::recipe::{Join, Operand, Shape, Step};
use crate::sheet::{Seat, Sheet};

/// Each step's part in one cell's score, or what removed the cell. It prints as a table:
///
/// ```text
/// [4, 2] scores -1.35
///   step                 value  change  score
///   add -1 × threat          3      -3     -3
///   add 0.5 × cover        4.5   +2.25  -0.75
///   add -0.2 × distance      3    -0.6  -1.35
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Explanation<P = [i32; 2]> {
    at: P,
    score: Option<f32>,
    removal: Option<Removal>,
    parts: Vec<Part>,
}

/// What one step of a recipe did in one cell. NaN stands for no score.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Part {
    /// The step in words, with the names of its layers.
    pub step: String,
    /// How deep it is nested. The steps of a nested recipe follow the step that reads it.
    pub depth: usize,
    /// The value of the term that it read, before any weight.
    pub value: Option<f32>,
    /// How much it changed the score of its recipe.
    pub change: f32,
    /// The score of its recipe afterwards.
    pub score: f32,
}

/// Why a cell has no score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Removal {
    /// It is not in the area's shape.
    Outside,
    /// The area's movement class cannot enter it.
    Wall,
    /// It failed a filter, and passed any that ran before.
    Filter {
        /// Which of the area's filters, from 0 in the order added.
        index: usize,
        /// What the filter asks, in words.
        description: String,
    },
    /// It failed a [requirement](crate::Recipe::require), or a step made its score NaN or infinite.
    Step {
        /// The step, in words.
        description: String,
    },
}

impl<P: Copy> Explanation<P> {
    /// The position that is explained.
    pub fn at(&self) -> P {
        self.at
    }

    /// Its score, unless it was removed.
    pub fn score(&self) -> Option<f32> {
        self.score
    }

    /// What removed it, if anything did.
    pub fn removal(&self) -> Option<&Removal> {
        self.removal.as_ref()
    }

    /// Each step in order. There are none if the cell was removed before it was scored.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }
}

impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outside => f.write_str("it is outside the area"),
            Self::Wall => f.write_str("it is a wall"),
            Self::Filter { description, .. } => {
                write!(f, "it fails the filter \"{}\"", printable(description))
            }
            Self::Step { description } => {
                write!(f, "it is removed at the step \"{}\"", printable(description))
            }
        }
    }
}

impl<P: fmt::Debug> fmt::Display for Explanation<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.removal {
            Some(removal) => write!(f, "{:?} has no score: {removal}", self.at)?,
            None => write!(f, "{:?} scores {}", self.at, number(self.score.unwrap_or(f32::NAN)))?,
        }
        if self.parts.is_empty() {
            return Ok(());
        }
        let mut rows = vec![["step", "value", "change", "score"].map(String::from)];
        rows.extend(self.parts.iter().map(|part| {
            let sign = if part.change > 0.0 { "+" } else { "" };
            [
                "  ".repeat(part.depth) + &printable(&part.step),
                part.value.map(number).unwrap_or_default(),
                format!("{sign}{}", number(part.change)),
                number(part.score),
            ]
        }));
        let [a, b, c, d] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        // A format cannot pad beyond this.
        let a = a.min(u16::MAX.into());
        rows.iter().try_for_each(|[step, value, change, score]| {
            write!(f, "\n  {step:a$}  {value:>b$}  {change:>c$}  {score:>d$}")
        })
    }
}

/// To three decimals, or three figures if it is smaller than they would show well.
fn number(value: f32) -> String {
    match value.abs() {
        _ if value.is_nan() => "none".into(),
        0.0 => "0".into(),
        0.001..1e9 => format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').into(),
        _ => format!("{value:.2e}"),
    }
}

/// Names come from files, and may not drive a terminal.
fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}

pub(crate) fn layer_name<T: Topology>(stack: &Stack<T>, layer: LayerRef) -> String {
    stack.name(layer).unwrap_or_default()
}

fn describe<T: Topology>(stack: &Stack<T>, join: Join, operand: &Operand) -> String {
    let term = match operand {
        Operand::Layer(layer) => layer_name(stack, *layer),
        Operand::Constant(number) => number.to_string(),
        Operand::Nested => "the recipe below".into(),
        Operand::Distance => "distance".into(),
        Operand::Interest(_) => "interest".into(),
        Operand::Present => "present choice".into(),
        Operand::Input(name) => name.clone(),
    };
    match join {
        Join::Plus(1.0) => format!("add {term}"),
        Join::Plus(weight) => format!("add {weight} × {term}"),
        Join::Times => format!("multiply by {term}"),
        Join::Min => format!("min with {term}"),
        Join::Max => format!("max with {term}"),
        Join::Mask => format!("mask by {term}"),
        Join::Require(range) => format!("require {term} {range}"),
    }
}

fn describe_shape(shape: &Shape) -> String {
    match shape {
        Shape::Invert => "invert".into(),
        Shape::Normalize => "normalize".into(),
        Shape::Clamp(range) => format!("clamp to {range}"),
        Shape::Threshold(level) => format!("threshold at {level}"),
        Shape::Curve(response) => format!("curve: {response}"),
    }
}

/// Follows one cell through a question.
pub(crate) struct Probe {
    cell: Cell,
    removal: Option<Removal>,
    parts: Vec<Part>,
    /// For each nested recipe under way, where its parts start and the score that it set aside.
    nests: Vec<(usize, f32)>,
    score: f32,
    /// The step since which there has been no finite score.
    culprit: Option<String>,
}

impl Probe {
    pub(crate) fn new(cell: Cell) -> Self {
        let (parts, nests) = Default::default();
        Self { cell, removal: None, parts, nests, score: 0.0, culprit: None }
    }

    pub(crate) fn seat(&self, sheet: &Sheet) -> Option<Seat> {
        sheet.seat(self.cell)
    }

    /// Notes the reason, if the cell has just left the sheet.
    pub(crate) fn watch(&mut self, sheet: &Sheet, removal: impl FnOnce() -> Removal) {
        if self.removal.is_none() && self.seat(sheet).is_none() {
            self.removal = Some(removal());
        }
    }

    /// Notes a step, with the value that it read and the score that it left.
    pub(crate) fn record<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        step: &Step,
        value: Option<f32>,
        score: f32,
    ) {
        let mut place = (self.parts.len(), std::mem::replace(&mut self.score, score));
        let words = match step {
            Step::Begin => return self.nests.push(place),
            Step::Join(join, operand) => describe(stack, *join, operand),
            Step::Shape(shape) => describe_shape(shape),
        };
        if matches!(step, Step::Join(_, Operand::Nested)) {
            place = self.nests.pop().unwrap_or(place);
        }
        if !score.is_finite() {
            self.culprit.get_or_insert_with(|| words.clone());
        } else if self.nests.iter().all(|(_, outer)| outer.is_finite()) {
            self.culprit = None;
        }
        let (depth, change) = (self.nests.len(), score - place.1);
        self.parts.insert(place.0, Part { step: words, depth, value, change, score });
    }

    pub(crate) fn finish<P>(self, at: P, sheet: &Sheet) -> Explanation<P> {
        let score = self.seat(sheet).map(|seat| sheet.scores[seat]);
        let removal =
            self.removal.or(self.culprit.map(|description| Removal::Step { description }));
        Explanation { at, score, removal, parts: self.parts }
    }
}
