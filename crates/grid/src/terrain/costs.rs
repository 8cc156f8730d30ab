//! One class's costs.

use std::collections::BTreeMap;

use crate::Cell;

/// A cost for each slot, with a tally that keeps their range exact under edits. A range that
/// merely bounded them would let the history of a map change which of two tied routes is found.
#[derive(Clone, Debug)]
pub(super) struct Costs {
    values: Vec<f32>,
    /// A bit for each slot, set where its cost is finite.
    open: Vec<u8>,
    /// How many open cells have each cost. Positive floats sort as their bits do.
    tally: BTreeMap<u32, usize>,
}

impl Costs {
    pub(super) fn new(values: Vec<f32>) -> Self {
        let mut tally = BTreeMap::new();
        for alike in values.chunk_by(|a, b| a == b).filter(|alike| alike[0].is_finite()) {
            *tally.entry(alike[0].to_bits()).or_default() += alike.len();
        }
        let bits = |costs: &[f32]| {
            costs.iter().rev().fold(0, |bits, cost| bits << 1 | u8::from(cost.is_finite()))
        };
        Self { open: values.chunks(8).map(bits).chain([0; 4]).collect(), values, tally }
    }

    #[inline]
    pub(super) fn open(&self) -> &[u8] {
        &self.open
    }

    #[inline]
    pub(super) fn values(&self) -> &[f32] {
        &self.values
    }

    pub(super) fn range(&self) -> Option<[f32; 2]> {
        let (least, greatest) = (self.tally.first_key_value()?, self.tally.last_key_value()?);
        Some([least, greatest].map(|(&bits, _)| f32::from_bits(bits)))
    }

    pub(super) fn set(&mut self, cell: Cell, cost: f32) {
        let old = std::mem::replace(&mut self.values[cell.index()], cost);
        if old == cost {
            return;
        }
        self.open[cell.index() / 8] ^=
            u8::from(old.is_finite() != cost.is_finite()) << (cell.index() % 8);
        if let Some(count) = self.tally.get_mut(&old.to_bits()) {
            *count -= 1;
            if *count == 0 {
                self.tally.remove(&old.to_bits());
            }
        }
        if cost.is_finite() {
            *self.tally.entry(cost.to_bits()).or_default() += 1;
        }
    }
}
