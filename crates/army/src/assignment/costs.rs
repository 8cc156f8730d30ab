//! What each pair of a row and a column costs: as a matrix, or as lists if few pairs are allowed.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use crate::least::{LANES, Least};

/// The cost of a pair that may not be matched.
pub(super) const FORBIDDEN: f32 = f32::INFINITY;

/// Lists are quicker than a matrix if they hold no more than one pair in this many.
const SPARSE: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Costs {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// It has no rows while the lists are in use.
    matrix: Matrix,
    /// Each row's columns with their costs, one row after another.
    pairs: Vec<(u32, f32)>,
    /// Where each row's pairs start, and where the last row's end. It is empty for a matrix.
    starts: Vec<usize>,
    /// Scratch: for each column, where the last pair with it ends.
    latest: Vec<usize>,
}

impl Costs {
    /// Makes it a matrix of this size, in which every pair is forbidden until it is filled in.
    pub(super) fn reset(&mut self, rows: usize, columns: usize) -> &mut Matrix {
        (self.rows, self.columns) = (rows, columns);
        self.starts.clear();
        self.matrix.reset(rows, columns);
        &mut self.matrix
    }

    /// Allows only these `pairs` of a column and a cost. Each row has so many of them, in turn, and
    /// if it has a column twice, the lesser cost counts.
    pub(super) fn set_lists(
        &mut self,
        columns: usize,
        lengths: impl ExactSizeIterator<Item = usize>,
        pairs: &[(u32, f32)],
    ) {
        let (rows, mut end) = (lengths.len(), 0);
        let ranges = lengths.map(|length| {
            end += length;
            end - length..end
        });
        if pairs.len() * SPARSE > rows * columns {
            let matrix = self.reset(rows, columns);
            for (row, range) in ranges.enumerate() {
                lower(matrix.row_mut(row), &pairs[range]);
            }
        } else {
            self.reset(0, columns);
            self.rows = rows;
            self.pairs.clear();
            self.latest.clear();
            self.latest.resize(columns, 0);
            self.starts.push(0);
            for range in ranges {
                let start = self.pairs.len();
                for &(column, cost) in &pairs[range] {
                    let latest = &mut self.latest[column as usize];
                    if *latest > start {
                        self.pairs[*latest - 1].1 = lesser(self.pairs[*latest - 1].1, cost);
                    } else {
                        self.pairs.push((column, cost));
                        *latest = self.pairs.len();
                    }
                }
                self.starts.push(self.pairs.len());
            }
        }
    }

    /// The same costs, for a solver that will use only the columns that pass a test. Lists are
    /// copied to `scratch` without the others.
    pub(super) fn narrowed<'a>(
        &'a self,
        scratch: &'a mut Self,
        test: impl Fn(usize) -> bool,
    ) -> &'a Self {
        if self.starts.is_empty() {
            return self;
        }
        scratch.reset(0, self.columns);
        scratch.rows = self.rows;
        scratch.pairs.resize(self.pairs.len(), (0, 0.0));
        scratch.starts.push(0);
        let mut count = 0;
        for row in 0..self.rows {
            for &pair in self.list(row).unwrap_or_default() {
                scratch.pairs[count] = pair;
                count += usize::from(test(pair.0 as usize));
            }
            scratch.starts.push(count);
        }
        scratch
    }

    /// The matrix, unless the lists are in use.
    #[inline]
    pub(super) fn matrix(&self) -> Option<&Matrix> {
        self.starts.is_empty().then_some(&self.matrix)
    }

    /// The number of columns, padded to whole vectors.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.matrix.stride
    }

    pub(super) fn get(&self, row: usize, column: usize) -> f32 {
        let Some(list) = self.list(row) else { return self.matrix.row(row)[column] };
        list.iter().find(|it| it.0 as usize == column).map_or(FORBIDDEN, |it| it.1)
    }

    /// The least cost plus penalty in a row, and a column that has it.
    #[inline]
    pub(super) fn cheapest(&self, row: usize, penalties: &[f32]) -> (f32, usize) {
        let Some(list) = self.list(row) else {
            let row = self.matrix.row(row);
            return dispatch!(defilade_simd::level().token(), simd => cheapest(simd, row, penalties));
        };
        let totals = list.iter().map(|&(it, cost)| (cost + penalties[it as usize], it as usize));
        totals.fold((FORBIDDEN, 0), |best, it| select_unpredictable(it.0 < best.0, it, best))
    }

    /// Lowers each column's value to its cost in a row, where that is less.
    pub(super) fn lower_to_row(&self, row: usize, least: &mut [f32]) {
        let Some(list) = self.list(row) else {
            let costs = least.iter_mut().zip(self.matrix.row(row));
            return costs.for_each(|(least, &cost)| *least = lesser(*least, cost));
        };
        lower(least, list);
    }

    /// A row's pairs, if the lists are in use.
    #[inline]
    pub(super) fn list(&self, row: usize) -> Option<&[(u32, f32)]> {
        Some(&self.pairs[*self.starts.get(row)?..self.starts[row + 1]])
    }
}

fn lower(row: &mut [f32], pairs: &[(u32, f32)]) {
    pairs.iter().for_each(|&(it, cost)| row[it as usize] = lesser(row[it as usize], cost));
}

/// No cost is NaN, so this can be one instruction where `f32::min` is several.
#[inline(always)]
pub(super) fn lesser(one: f32, other: f32) -> f32 {
    if other < one { other } else { one }
}

/// Costs whose rows start on cache lines, and are padded with [`FORBIDDEN`] to whole vectors.
#[derive(Clone, Debug, Default)]
pub(super) struct Matrix {
    values: Vec<f32>,
    /// Where the first row starts in `values`.
    start: usize,
    columns: usize,
    stride: usize,
}

impl Matrix {
    /// Makes it this size, with every pair forbidden.
    pub(super) fn reset(&mut self, rows: usize, columns: usize) {
        (self.columns, self.stride) = (columns, columns.next_multiple_of(LANES));
        self.values.clear();
        self.values.resize(rows * self.stride + LANES, FORBIDDEN);
        self.start = self.values.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    }

    /// A row with its padding.
    #[inline]
    pub(super) fn row(&self, row: usize) -> &[f32] {
        &self.values[self.start + row * self.stride..][..self.stride]
    }

    /// A row without its padding.
    #[inline]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[self.start + row * self.stride..][..self.columns]
    }
}

/// The least of `costs[i] + penalties[i]`, and an index that has it.
#[inline(always)]
fn cheapest<S: Simd>(simd: S, costs: &[f32], penalties: &[f32]) -> (f32, usize) {
    let mut least = Least::new(simd);
    for (costs, penalties) in costs.as_chunks().0.iter().zip(penalties.as_chunks().0) {
        least.add(f32x16::load_array_ref(simd, costs) + f32x16::load_array_ref(simd, penalties));
    }
    least.finish()
}
