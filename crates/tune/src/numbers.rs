//! Finds the named numbers in the text of the rules, and writes other values in their places.
//!
//! Only the bytes of those numbers ever change, so comments, layout and line endings are kept.

use std::ops;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::TuneError;
use crate::range::Range;

type Value<'t> = Spanned<DeValue<'t>>;

/// The rules, and the numbers in them that may change.
#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    text: String,
    /// In the order of the text.
    numbers: Vec<Number>,
}

#[derive(Clone, Debug)]
struct Number {
    bytes: ops::Range<usize>,
    is_integer: bool,
    range: Range,
    /// The coordinate of the value that the rules have now.
    start: f64,
}

/// What is wrong with the ranges, and at which of their bytes.
type Fault = (usize, String);

impl Numbers {
    /// The search keeps a square matrix of this side, and takes it apart again and again.
    const MAX: usize = 1000;

    pub(crate) fn find(rules: &str, ranges: &str) -> Result<Self, TuneError> {
        let line = |text: &str, offset| text.bytes().take(offset).filter(|&it| it == b'\n').count();
        let in_rules = |(at, cause)| TuneError::Rules { line: line(rules, at) + 1, cause };
        let in_ranges = |(at, cause)| TuneError::Ranges { line: line(ranges, at) + 1, cause };
        let (values, wanted) = (parse(rules).map_err(in_rules)?, parse(ranges).map_err(in_ranges)?);
        let mut numbers = Vec::new();
        collect(&values, &wanted, "", &mut numbers).map_err(in_ranges)?;
        if !(1..=Self::MAX).contains(&numbers.len()) {
            let (most, count) = (Self::MAX, numbers.len());
            return Err(in_ranges((0, format!("name from 1 to {most} numbers, not {count}"))));
        }
        numbers.sort_by_key(|number| number.bytes.start);
        Ok(Self { text: rules.into(), numbers })
    }

    /// The rules as they were given.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The point of the search that stands for the rules as they were given.
    pub(crate) fn start(&self) -> Vec<f64> {
        self.numbers.iter().map(|number| number.start).collect()
    }

    /// The rules with the values of a point of the search.
    pub(crate) fn write(&self, point: &[f64]) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (number, &coordinate) in self.numbers.iter().zip(point) {
            text += &self.text[copied..number.bytes.start];
            text += &number.range.write(coordinate, number.is_integer);
            copied = number.bytes.end;
        }
        text + &self.text[copied..]
    }
}

fn parse(text: &str) -> Result<Value<'_>, Fault> {
    let table = DeTable::parse(text)
        .map_err(|error| (error.span().map_or(0, |span| span.start), error.message().into()))?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// Walks down the rules and the ranges together. `name` is the dotted path to both.
fn collect(
    value: &Value<'_>,
    wanted: &Value<'_>,
    name: &str,
    numbers: &mut Vec<Number>,
) -> Result<(), Fault> {
    let DeValue::Table(keys) = wanted.get_ref() else {
        let fault = |cause| (wanted.span().start, format!("`{name}`: {cause}"));
        numbers.push(number(value, wanted).map_err(fault)?);
        return Ok(());
    };
    keys.iter().try_for_each(|(key, wanted)| {
        let (offset, key) = (key.span().start, key.get_ref());
        let name =
            format!("{name}{}{}", if name.is_empty() { "" } else { "." }, key.escape_debug());
        let value = child(value.get_ref(), key)
            .map_err(|hint| (offset, format!("the rules have no `{name}`{hint}")))?;
        collect(value, wanted, &name, numbers)
    })
}

/// The entry of a table or the item of a list, or else a hint at what was meant.
fn child<'a, 't>(parent: &'a DeValue<'t>, key: &str) -> Result<&'a Value<'t>, String> {
    match parent {
        DeValue::Table(table) => table.get(key).ok_or_else(|| {
            let keys = table.keys().map(|it| (strsim::osa_distance(it.get_ref(), key), it));
            let nearest = keys.min().filter(|&(edits, _)| edits <= 2);
            nearest.map_or(String::new(), |(_, it)| {
                format!("; did you mean `{}`?", it.get_ref().escape_debug())
            })
        }),
        DeValue::Array(list) => {
            // Only the plain spelling counts, or `1` and `01` could name one number twice.
            let index = key.parse().ok().filter(|index: &usize| index.to_string() == key);
            index.and_then(|index| list.get(index)).ok_or_else(|| {
                format!("; that list has {} items, which are numbered from 0", list.len())
            })
        }
        _ => Err(String::new()),
    }
}

fn number(value: &Value<'_>, range: &Value<'_>) -> Result<Number, String> {
    let ends: Option<Vec<_>> =
        range.get_ref().as_array().and_then(|list| list.iter().map(as_float).collect());
    let range = Range::new(&ends.unwrap_or_default())?;
    let kind = value.get_ref().type_str();
    let now =
        as_float(value).ok_or_else(|| format!("its type in the rules is {kind}, not number"))?;
    let start = (range.coordinate(now))
        .ok_or_else(|| format!("its value in the rules, {now}, is outside the range"))?;
    Ok(Number { bytes: value.span(), is_integer: value.get_ref().is_integer(), range, start })
}

fn as_float(value: &Value<'_>) -> Option<f64> {
    match value.get_ref() {
        DeValue::Integer(it) => {
            i64::from_str_radix(it.as_str(), it.radix()).ok().map(|it| it as f64)
        }
        DeValue::Float(it) => it.as_str().parse().ok(),
        _ => None,
    }
}
