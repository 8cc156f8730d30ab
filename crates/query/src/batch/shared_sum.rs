//! One weighted sum for a whole crowd, whose discs would otherwise each look up the same layers
//! and add up the same cells.
//!
//! The agents are bucketed into bands of rows. Each band is summed into a buffer that is small
//! enough to stay in the cache, and its agents' discs are searched there. Bands share nothing, so
//! threads take one each. A band with few agents is not summed: each of their discs is read from
//! the fields.
//!
//! ```text
//!  -∞ -∞ -∞ -∞ -∞ -∞ -∞ -∞ -∞      A margin of -∞ lies round the map, and walls are -∞ too,
//!  -∞ |  .  .  .  .  .  . | -∞     so that a disc needs no test for either.
//!  -∞ |  .  @  .  .  #  . | -∞  <- the band's own rows
//!  -∞ |  .  .  .  @  .  . | -∞  <-
//!  -∞ |  .  .  .  .  .  . | -∞     The rows that its discs reach into are summed as well.
//! ```

use defilade_grid::{Cell, Grid, Kind, Topology, same_map};
use defilade_influence::Stack;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::disc_search::{DiscSearch, NO_SCORE};
use super::pool::Pool;
use crate::area::{Area, Extent};
use crate::candidates::{LANES, Lanes};
use crate::kernel::{bits_at, scored};
use crate::recipe::{Join, Operand, Recipe, Step};
use crate::scores::Spot;
use crate::stencil::{Disc, MAX_RADIUS, crosses_seam, is_shifted};
use crate::weighted_sum::{Pass, Sum, WeightedSum};

/// A thin crowd of fewer than this is asked one by one, to spare it laying out a new disc.
const AGENTS_PER_LAYOUT: usize = 16;

/// Scratch for the shared sum.
#[derive(Debug, Default)]
pub(super) struct SharedSum {
    /// For a centre in a plain row or column, and in a shifted one.
    searches: [DiscSearch; 2],
    /// What those were laid out for: the kind of grid, the stride, the radius and the weight of
    /// distance. The floats are kept as bits.
    layout: Option<(Kind, usize, [u32; 2])>,
    bands: Vec<Vec<Agent>>,
    buffers: Pool<Buffer>,
}

/// An agent in a band.
#[derive(Clone, Copy, Debug)]
struct Agent {
    number: u32,
    /// The centre of its disc, until a search makes it the best cell.
    cell: Cell,
    /// The best score, or [`NO_SCORE`] if the agent has not been answered.
    score: f32,
}

/// One thread's scratch.
#[derive(Debug, Default)]
struct Buffer {
    sums: Vec<f32>,
    maxima: Vec<[f32; LANES / 2]>,
    disc: Vec<Lanes>,
}

/// The centre and radius of an area that is all the open cells of a disc round its asker.
#[inline(always)]
fn plain_disc<T: Topology>(area: &Area<'_, T>) -> Option<(Cell, f32)> {
    let Extent::Disc { center, radius } = area.extent else { return None };
    let is_plain = area.is_plain() && area.asker == Some(center);
    Some((area.terrain.topology().cell(center).filter(|_| is_plain)?, radius))
}

/// Whether a disc might take in rows of another floor, as no margin lies between floors.
#[inline]
fn nears_another_floor(grid: &Grid, center: Cell, reach: usize) -> bool {
    grid.floors() > 1 && {
        let (floor, row) = (grid.floor_rows(center), grid.frame().column_row(center)[1]);
        row < floor.start + reach || row + reach >= floor.end
    }
}

impl SharedSum {
    /// Answers the agents whose areas are discs like the first one's, but for some near the
    /// map's edges. The other `spots` stay `None`. It returns how many it answered, or
    /// `None` if it did not try.
    pub(super) fn answer<'a, A, T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        agents: &'a [A],
        spots: &mut [Option<Spot<T::Pos>>],
        area: impl Fn(&'a A) -> Area<'a, T>,
    ) -> Option<usize> {
        let first = area(agents.first()?);
        let (terrain, class, (_, radius)) = (first.terrain, first.class, plain_disc(&first)?);
        let grid = terrain.topology().as_grid()?;
        if !(0.0..=MAX_RADIUS).contains(&radius)
            || u32::try_from(agents.len()).is_err()
            || recipe.check().is_err()
            || !same_map(stack.topology(), terrain.topology())
        {
            return None;
        }
        let (steps, distance_weight) = match recipe.steps() {
            [steps @ .., Step::Join(Join::Plus(weight), Operand::Distance)] => (steps, *weight),
            steps => (steps, 0.0),
        };
        let sum = &WeightedSum::new(steps, stack)?;
        let (frame, reach) = (grid.frame(), radius as usize);
        let stride = (frame.width() + reach).next_multiple_of(LANES);
        // With bands this tall, the rows that two of them sum add at most a quarter to the work.
        let band_height = (8 * reach).next_power_of_two().max(32);
        let slots_in_band = stride * (band_height.min(frame.height()) + 2 * reach);
        let slots_in_disc = (2 * reach + 1) * (2 * reach + 1).max(LANES);
        // Summing a band pays once its agents would read as many slots by themselves.
        let least_agents = slots_in_band.div_ceil(slots_in_disc);
        let layout = Some((grid.kind(), stride, [radius, distance_weight].map(f32::to_bits)));
        if self.layout != layout {
            if agents.len() < least_agents.min(AGENTS_PER_LAYOUT) {
                return None;
            }
            self.layout = None;
            for (search, is_shifted) in self.searches.iter_mut().zip([false, true]) {
                let disc = Disc { kind: grid.kind(), radius, is_shifted };
                search.set(disc, stride, distance_weight)?;
            }
            self.layout = layout;
        }

        self.bands.iter_mut().for_each(Vec::clear);
        self.bands.resize_with(frame.height().div_ceil(band_height), Vec::new);
        for (number, agent) in (0..).zip(agents) {
            let area = area(agent);
            if let Some((cell, own_radius)) = plain_disc(&area)
                && std::ptr::eq(area.terrain, terrain)
                && (area.class, own_radius) == (class, radius)
                && !crosses_seam(grid, cell, reach)
                && !nears_another_floor(grid, cell, reach)
            {
                let band = frame.column_row(cell)[1] >> band_height.trailing_zeros();
                self.bands[band].push(Agent { number, cell, score: NO_SCORE });
            }
        }

        let (open, searches) = (terrain.open_bits(class), &self.searches);
        self.buffers.for_each_chunk(&mut self.bands, 1, |buffer, number, bands| {
            let top = number * band_height;
            let height = band_height.min(frame.height() - top);
            let (band, agents) = (Band { grid, open, top, height, reach, stride }, &mut bands[0]);
            match agents.len() {
                0 => {}
                count if count < least_agents => band.search_each(sum, searches, buffer, agents),
                _ => band.search(sum, searches, buffer, agents),
            }
        });
        let answered = self.bands.iter().flatten().filter(|agent| agent.score.is_finite());
        Some(answered.fold(0, |count, &Agent { number, cell, score }| {
            spots[number as usize] = Some(Spot { at: terrain.topology().position(cell), score });
            count + 1
        }))
    }
}

/// Some rows of the map.
#[derive(Clone, Copy)]
struct Band<'a> {
    grid: &'a Grid,
    open: &'a [u8],
    top: usize,
    height: usize,
    /// How many rows and columns a disc extends to each side.
    reach: usize,
    /// How far apart the rows are in the buffer.
    stride: usize,
}

impl Band<'_> {
    /// This is not generic, so that the SIMD code is compiled once, in this crate.
    fn search(
        self,
        sum: &WeightedSum<'_>,
        searches: &[DiscSearch; 2],
        Buffer { sums, maxima, .. }: &mut Buffer,
        agents: &mut [Agent],
    ) {
        // Each row's right margin is the left margin of the next, so only the first needs its own.
        let left_margin = self.reach.next_multiple_of(LANES);
        let len = self.stride * (self.height + 2 * self.reach);
        // Two more vectors: one to align the rows, and one for a strip that overhangs the last.
        sums.resize(sums.len().max(left_margin + len + 2 * LANES), NO_SCORE);
        let first = sums.as_ptr().align_offset(size_of::<Lanes>()).min(LANES) + left_margin;
        sums[..first].fill(NO_SCORE);
        sum.run(SumRows { band: self, rows: &mut sums[first..first + len] });
        maxima.resize(searches[0].len().max(searches[1].len()), Default::default());

        let (frame, sums) = (self.grid.frame(), &sums[..]);
        dispatch!(defilade_simd::level().token(), simd => {
            for agent in agents {
                let [column, row] = frame.column_row(agent.cell);
                let corner = first + (row - self.top) * self.stride + column - self.reach;
                let search = &searches[usize::from(is_shifted(self.grid, agent.cell))];
                if let Some(([right, down], score)) = search.best(simd, &sums[corner..], maxima) {
                    let [column, row] = [column as i32 + right, row as i32 + down];
                    (agent.cell, agent.score) = (frame.cell(column as usize, row as usize), score);
                }
            }
        });
    }

    /// Searches each agent's disc in the fields themselves.
    fn search_each(
        self,
        sum: &WeightedSum<'_>,
        searches: &[DiscSearch; 2],
        Buffer { disc, .. }: &mut Buffer,
        agents: &mut [Agent],
    ) {
        disc.resize(searches[0].len().max(searches[1].len()), Lanes::default());
        sum.run(SearchEach { band: self, searches, agents, scores: disc });
    }
}

/// Answers the agents whose discs are wholly on the map, as the fields have no margin.
struct SearchEach<'a> {
    band: Band<'a>,
    searches: &'a [DiscSearch; 2],
    agents: &'a mut [Agent],
    scores: &'a mut [Lanes],
}

impl Pass for SearchEach<'_> {
    type Output = ();

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, sum: impl Sum) {
        let Band { grid, open, reach, .. } = self.band;
        let frame = grid.frame();
        for agent in &mut *self.agents {
            let center @ [column, row] = frame.column_row(agent.cell);
            let search = &self.searches[usize::from(is_shifted(grid, agent.cell))];
            let place = [agent.cell.index(), frame.stride()];
            if grid.whole_window(center, reach).is_some()
                && let Some(([right, down], score)) =
                    search.best_in_fields(simd, (sum, open), place, self.scores)
            {
                let [column, row] = [column as i32 + right, row as i32 + down];
                (agent.cell, agent.score) = (frame.cell(column as usize, row as usize), score);
            }
        }
    }
}

/// Writes the sums of a band, and of the rows in reach of it.
struct SumRows<'a> {
    band: Band<'a>,
    rows: &'a mut [f32],
}

impl Pass for SumRows<'_> {
    type Output = ();

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, sum: impl Sum) {
        let Band { grid, open, top, reach, stride, .. } = self.band;
        let (frame, none) = (grid.frame(), f32x16::splat(simd, NO_SCORE));
        for (number, sums) in self.rows.chunks_exact_mut(stride).enumerate() {
            let Some(row) = (top + number).checked_sub(reach).filter(|&row| row < frame.height())
            else {
                sums.fill(NO_SCORE);
                continue;
            };
            let (cells, margin) = sums.split_at_mut(frame.width().next_multiple_of(LANES));
            let starts = (frame.cell(0, row).index()..).step_by(LANES);
            for (out, start) in cells.as_chunks_mut().0.iter_mut().zip(starts) {
                // Padding is never open, so the part of the margin that is in this vector is right.
                let sums = sum.at(simd, start);
                scored(simd, bits_at(open, start), sums).select(sums, none).store_array(out);
            }
            margin.fill(NO_SCORE);
        }
    }
}
