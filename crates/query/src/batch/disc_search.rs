//! The best cell of a small disc by a weighted sum.
//!
//! The disc needs no masks. Each lane has a *bias* that is added to its score: what the recipe gives for
//! its distance from the centre, or -∞ if it is outside the disc. One pass finds the highest
//! score, and a second the nearest cell that has it.

use defilade_grid::Topology;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x16};

use crate::candidates::{LANES, Lanes, set_bits};
use crate::kernel::{bits_at, lanes_at, scored};
use crate::stencil::Disc;
use crate::weighted_sum::Sum;

/// The score of a wall, or of a slot that is off the map or outside the disc.
pub(super) const NO_SCORE: f32 = f32::NEG_INFINITY;
/// How many low bits of a tie-break hold the lane's place in reading order. That is enough for a
/// disc of [`MAX_RADIUS`](crate::stencil::MAX_RADIUS).
const PLACE_BITS: u32 = 14;

/// One disc, laid over rows of scores that are a fixed stride apart.
#[derive(Debug, Default)]
pub(super) struct DiscSearch {
    /// For each strip, the column and row at which it starts, from the centre.
    starts: Vec<[i32; 2]>,
    /// Where each strip starts among the scores, from the top left corner of the square round the
    /// disc.
    offsets: Vec<u32>,
    biases: Vec<Lanes>,
    /// Each lane's squared distance, and below that its place in reading order. The least wins.
    tie_breaks: Vec<Lanes<i32>>,
}

impl DiscSearch {
    /// `None` if a distance's part in a score would overflow.
    pub(super) fn set(&mut self, disc: Disc, stride: usize, distance_weight: f32) -> Option<()> {
        self.starts.clear();
        self.offsets.clear();
        self.biases.clear();
        self.tie_breaks.clear();
        let (grid, center) = disc.on_own_grid()?;
        let (middle, reach) = (grid.position(center), disc.radius as i32);
        let mut is_finite = true;
        disc.strips(|[right, down], bits| {
            let (mut biases, mut tie_breaks) = ([NO_SCORE; LANES], [i32::MAX; LANES]);
            for lane in set_bits(bits) {
                let cell = grid.cell([middle[0] + right + lane as i32, middle[1] + down]);
                let distance = cell.map_or(0.0, |cell| grid.distance(center, cell));
                biases[lane] = distance * distance_weight;
                is_finite &= biases[lane].is_finite();
                let place = self.starts.len() * LANES + lane;
                tie_breaks[lane] =
                    ((distance * distance + 0.5) as i32) << PLACE_BITS | place as i32;
            }
            self.starts.push([right, down]);
            self.offsets.push(((down + reach) * stride as i32 + right + reach) as u32);
            self.biases.push(Lanes(biases));
            self.tie_breaks.push(Lanes(tie_breaks));
        })?;
        is_finite.then_some(())
    }

    /// The number of strips.
    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    /// Like [`best`](Self::best), straight from the fields and the map's `open` bits. The centre
    /// is at an index in rows `stride` apart, and the whole disc must be on the map. `scores` is
    /// scratch, with room for each strip.
    #[inline(always)]
    pub(super) fn best_in_fields<S: Simd>(
        &self,
        simd: S,
        (sum, open): (impl Sum, &[u8]),
        [center, stride]: [usize; 2],
        scores: &mut [Lanes],
    ) -> Option<([i32; 2], f32)> {
        let none = f32x16::splat(simd, NO_SCORE);
        let mut highest = none;
        for ((&[right, down], biases), out) in
            self.starts.iter().zip(&self.biases).zip(&mut *scores)
        {
            let start =
                center.wrapping_add_signed(down as isize * stride as isize + right as isize);
            let sums = sum.at(simd, start);
            let sums = scored(simd, bits_at(open, start), sums).select(sums, none);
            let biased = sums + f32x16::load_array_ref(simd, &biases.0);
            biased.store_array(&mut out.0);
            highest = highest.max(biased);
        }
        let (score, last) = (highest.reduce_max(), i32x16::splat(simd, i32::MAX));
        let mut first = last;
        for (scores, tie_breaks) in scores.iter().zip(&self.tie_breaks) {
            let ties = f32x16::load_array_ref(simd, &scores.0).simd_eq(score);
            first = first.min(ties.select(i32x16::load_array_ref(simd, &tie_breaks.0), last));
        }
        Some((self.place_of(first.reduce_min()).filter(|_| score.is_finite())?, score))
    }

    /// The best cell's columns and rows from the centre, and its score, if that is finite.
    /// `scores` are summed already, and start at the top left corner of the square round the disc.
    /// `maxima` is scratch for each strip's own, so that few strips are read twice.
    #[inline(always)]
    pub(super) fn best<S: Simd>(
        &self,
        simd: S,
        scores: &[f32],
        maxima: &mut [[f32; LANES / 2]],
    ) -> Option<([i32; 2], f32)> {
        let maxima = &mut maxima[..self.len()];
        let mut highest = f32x8::splat(simd, NO_SCORE);
        for ((&offset, biases), maxima) in self.offsets.iter().zip(&self.biases).zip(&mut *maxima) {
            let (left, right) = biased(simd, scores, offset, biases).split();
            let larger = left.max(right);
            larger.store_array(maxima);
            highest = highest.max(larger);
        }
        let score = highest.reduce_max();
        if !score.is_finite() {
            return None;
        }

        let last = i32x16::splat(simd, i32::MAX);
        let mut first = last;
        for (chunk, maxima) in maxima.chunks(32).enumerate() {
            // Which strips hold the score cannot be predicted, so they are first gathered as bits.
            let mut holds_score = 0;
            for maxima in maxima.iter().rev() {
                let holds = f32x8::load_array_ref(simd, maxima).simd_eq(score).any_true();
                holds_score = holds_score * 2 + u32::from(holds);
            }
            for number in set_bits(holds_score).map(|bit| 32 * chunk + bit) {
                let ties = biased(simd, scores, self.offsets[number], &self.biases[number]);
                let tie_breaks = i32x16::load_array_ref(simd, &self.tie_breaks[number].0);
                first = first.min(ties.simd_eq(score).select(tie_breaks, last));
            }
        }
        Some((self.place_of(first.reduce_min())?, score))
    }

    /// The columns and rows from the centre of the lane that has a tie-break.
    #[inline(always)]
    fn place_of(&self, tie_break: i32) -> Option<[i32; 2]> {
        let place = tie_break as usize % (1 << PLACE_BITS);
        let [right, down] = *self.starts.get(place / LANES)?;
        Some([right + (place % LANES) as i32, down])
    }
}

#[inline(always)]
fn biased<S: Simd>(simd: S, scores: &[f32], start: u32, biases: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes_at(scores, start as usize))
        + f32x16::load_array_ref(simd, &biases.0)
}
