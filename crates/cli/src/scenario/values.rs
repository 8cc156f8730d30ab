//! The kinds of value that many keys share.

use std::collections::BTreeMap;

use defilade::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use crate::failure::{At, Fault};
use crate::suggest;

/// A value that remembers where it was written.
pub(super) trait Placed {
    fn offset(&self) -> usize;
}

impl<V> Placed for Spanned<V> {
    fn offset(&self) -> usize {
        self.span().start
    }
}

/// The strength of a source that gives none.
pub(super) fn one() -> f32 {
    1.0
}

/// A count, which like any number may be written as a decimal.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub(super) usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match number >= 0.0 && number.fract() == 0.0 {
            true => Ok(Self(number as usize)),
            false => Err(format!("expected a whole number, 0 or more, not {number}")),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Position([i32; 2]);

impl TryFrom<toml::Value> for Position {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let Some([toml::Value::Integer(column), toml::Value::Integer(row)]) =
            value.as_array().map(Vec::as_slice)
        else {
            return Err("a position is two integers: [column, row]".into());
        };
        let (Ok(x), Ok(y)) = (i32::try_from(*column), i32::try_from(*row)) else {
            return Err(format!("[{column}, {row}] is off the map"));
        };
        Ok(Self([x, y]))
    }
}

pub(super) fn locate(grid: &Grid, position: &Spanned<Position>) -> Result<[i32; 2], Fault> {
    let at = position.get_ref().0;
    check_on(grid, at).at(position.offset()).map(|()| at)
}

pub(crate) fn check_on(grid: &Grid, at: [i32; 2]) -> Result<(), String> {
    let first = grid.first();
    let last = [first[0] + grid.width() as i32 - 1, first[1] + grid.height() as i32 - 1];
    let off = || format!("{at:?} is off the map, which runs from {first:?} to {last:?}");
    grid.cell(at).map(drop).ok_or_else(off)
}

/// A radius, budget or spacing.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Length(pub(super) f32);

impl TryFrom<f32> for Length {
    type Error = String;

    fn try_from(number: f32) -> Result<Self, String> {
        match (0.0..=f32::MAX).contains(&number) {
            true => Ok(Self(number)),
            false => Err(format!("a distance must be a finite number, 0 or more, not {number}")),
        }
    }
}

pub(super) type WrittenWeights = BTreeMap<Spanned<String>, Spanned<f32>>;

pub(crate) type Weights = Vec<(LayerRef, f32)>;

pub(super) fn weights(stack: &Stack, written: &WrittenWeights) -> Result<Weights, Fault> {
    let weigh = |(name, weight): (&Spanned<String>, &Spanned<f32>)| match *weight.get_ref() {
        number if number.is_finite() => {
            Ok((layer(stack, name.get_ref()).at(name.offset())?, number))
        }
        other => Err(format!("a weight must be a finite number, not {other}")).at(weight.offset()),
    };
    written.iter().map(weigh).collect()
}

/// Looking a name up takes its length times its dots.
pub(super) fn check_name(name: &str) -> Result<(), String> {
    const MAX_BYTES: usize = 1024;
    if name.len() > MAX_BYTES {
        return Err(format!("the name of a layer is over the limit of {MAX_BYTES} bytes"));
    }
    Ok(())
}

pub(crate) fn layer(stack: &Stack, name: &str) -> Result<LayerRef, String> {
    check_name(name)?;
    stack.resolve(name).map_err(|_| {
        let names = || stack.entries().iter().map(|entry| entry.name());
        let channel = |layer| Some((layer, name.strip_prefix(layer)?.strip_prefix('.')?));
        let Some((layer, channel)) = names().find_map(channel) else {
            return suggest::unknown("layer", name, names());
        };
        // A layer cannot list its channels, so near ones are tried.
        let near =
            suggest::slips(channel).find(|it| stack.resolve(&format!("{layer}.{it}")).is_ok());
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        format!("layer `{layer}` has no channel `{channel}`{hint}")
    })
}

pub(super) fn recipe(
    stack: &Stack,
    written: &Spanned<defilade::query::WrittenRecipe>,
) -> Result<Recipe, Fault> {
    let mut names = written.get_ref().names();
    names.try_for_each(|name| layer(stack, name).map(drop)).at(written.offset())?;
    written.get_ref().resolve(stack).at(written.offset())
}
