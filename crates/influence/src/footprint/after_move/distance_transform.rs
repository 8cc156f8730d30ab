//! The direct distance from each square to the nearest of a set: a Euclidean distance transform.
//!
//! It is separable. The first pass finds, in each row of the set, how far each column is from the
//! nearest cell of that row. The second gives each cell the least, over those rows, of that gap
//! squared plus the gap between the rows squared. Squares of whole numbers are exact, so the
//! distances are the same bits as [`Metric`](crate::distance::Metric) gives.

use defilade_grid::{Cell, Frame, Run, Strip};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use crate::Template;

/// A gap that is beyond any radius that a template which moves first may have.
const FAR: f32 = 1e9;

/// Scratch.
#[derive(Clone, Debug, Default)]
pub(super) struct DistanceTransform {
    /// The rows that hold any of the set.
    rows: Vec<usize>,
    /// For each of those rows, the squared gap along it from each column.
    gaps: Vec<f32>,
    /// The rows within reach of the one in hand: where their gaps start, and their squared rise.
    near: Vec<(usize, f32)>,
    weights: Vec<f32>,
}

impl DistanceTransform {
    /// Visits strips, with their weights, that hold every cell within the template's radius of the
    /// set. The set is in reading order, and the map is of squares, with no seam and one floor.
    pub(super) fn weigh(
        &mut self,
        frame: Frame,
        set: impl Iterator<Item = Cell> + Clone,
        template: &Template,
        mut visit: impl FnMut(&[Strip], &[f32]),
    ) {
        let (places, radius) = (set.map(|cell| frame.column_row(cell)), template.radius());
        let columns = places.clone().map(|[column, _]| column);
        let (Some(least), Some(most)) = (columns.clone().min(), columns.max()) else { return };
        let reach = radius.min(Frame::MAX_SIDE as f32) as usize;
        let left = least.saturating_sub(reach);
        let width = (most + reach + 1).min(frame.width()) - left;
        // With rows of whole vectors, no loop has to finish one cell at a time.
        let padded = width.next_multiple_of(Frame::LANES);
        self.measure_along_rows(places.map(|[column, row]| [column - left, row]), padded);

        let (top, bottom) = (self.rows[0], self.rows[self.rows.len() - 1]);
        self.weights.resize(padded + Strip::WIDTH, 0.0);
        for row in top.saturating_sub(reach)..(bottom + reach + 1).min(frame.height()) {
            self.measure_across_rows(row, reach, padded);
            let is_within = |distance: &f32| *distance <= radius;
            let distances = &self.weights[..width];
            let (Some(first), Some(last)) =
                (distances.iter().position(is_within), distances.iter().rposition(is_within))
            else {
                continue;
            };
            let (run, weights) = (
                Run::new(frame.cell(left + first, row), last + 1 - first),
                &mut self.weights[first..],
            );
            template.weigh(weights, run.len());
            for (strip, first) in Strip::covering(run).zip((0..).step_by(Strip::WIDTH)) {
                visit(&[strip], &weights[first..]);
            }
        }
    }

    fn measure_along_rows(&mut self, places: impl Iterator<Item = [usize; 2]>, width: usize) {
        self.rows.clear();
        self.gaps.clear();
        for [column, row] in places {
            if self.rows.last() != Some(&row) {
                self.rows.push(row);
                self.gaps.resize(self.rows.len() * width, FAR);
            }
            self.gaps[(self.rows.len() - 1) * width + column] = 0.0;
        }
        let carry = |before: f32, gap: &mut f32| {
            *gap = lesser(*gap, before + 1.0);
            *gap
        };
        for gaps in self.gaps.chunks_exact_mut(width) {
            gaps.iter_mut().fold(FAR, carry);
            gaps.iter_mut().rfold(FAR, carry);
            gaps.iter_mut().for_each(|gap| *gap *= *gap);
        }
    }

    /// Puts one row's distances in `weights`. Those over `reach` may come out too great.
    fn measure_across_rows(&mut self, row: usize, reach: usize, width: usize) {
        self.near.clear();
        for (number, &other) in self.rows.iter().enumerate() {
            let rise = row.abs_diff(other);
            self.near.extend((rise <= reach).then(|| (number * width, (rise * rise) as f32)));
        }
        dispatch!(defilade_simd::level().token(), simd => {
            for first in (0..width).step_by(Frame::LANES) {
                let mut least = f32x16::splat(simd, FAR * FAR);
                for &(start, rise) in &self.near {
                    let gaps = f32x16::from_slice(simd, &self.gaps[start + first..][..Frame::LANES]);
                    least = least.min(gaps + rise);
                }
                least.sqrt().store_slice(&mut self.weights[first..][..Frame::LANES]);
            }
        });
    }
}

/// Unlike `f32::min`, this makes no allowance for NaN, and so is one instruction.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
