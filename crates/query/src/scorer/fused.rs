//! The best cell of a weighted sum, in one pass over the layers.
//!
//! The terrain is read only where a cell is about to win, which saves a stream from memory.

use defilade_grid::{Cell, Topology, Values, Wrap};
use defilade_influence::Stack;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};

use super::kernel::{lanes, load, scored};
use super::stencil::SEAT_BITS;
use super::{Scorer, same_map};
use crate::area::Extent;
use crate::recipe::{Join, Operand, Step};
use crate::sheet::{Block, LANES, Lanes, Seat, set_bits};
use crate::{Area, Recipe, Spot};

/// The most fields that one pass reads.
const MAX_VIEWS: usize = 8;

/// A field's raw values, and what they are multiplied by.
type Addend<'a> = (Values<'a>, f32);

impl Scorer {
    /// The best cell, or `None` to leave the question, and any error in it, to the general way.
    #[inline]
    pub(super) fn fused_best<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Option<Spot<T::Pos>> {
        let topology = area.terrain.topology();
        if !(matches!(area.extent, Extent::Map | Extent::Disc { .. })
            && area.is_plain()
            && area.present.is_none_or(|at| topology.cell(at).is_some())
            && recipe.check().is_ok()
            && same_map(stack.topology(), topology))
        {
            return None;
        }
        let mut addends = [(Values::Fixed(&[]), 0.0); MAX_VIEWS];
        let mut count = 0;
        for step in recipe.steps() {
            let Step::Join(Join::Plus(weight), Operand::Layer(layer)) = *step else { return None };
            let Ok(mix) = &stack.view(layer) else { return None };
            for view in mix.views() {
                if view.frame() != topology.frame() {
                    return None;
                }
                *addends.get_mut(count)? = (view.values(), view.scale() * weight);
                count += 1;
            }
        }
        let (addends, costs) = (&addends[..count], area.terrain.costs(area.class));
        let (cell, score) = match area.extent {
            Extent::Disc { center, radius } if area.asker == Some(center) => {
                self.best_in_disc(topology, topology.cell(center)?, radius, addends, costs)?
            }
            // On a graph, two places may be at one point, and so tie with the asker's own.
            Extent::Map if area.asker.is_none() || topology.as_grid().is_some() => {
                let asker = area.asker.map(|at| topology.cell(at).ok_or(())).transpose().ok()?;
                let distance = |cell| asker.map_or(0.0, |asker| topology.distance(asker, cell));
                best_on_map(addends, costs, asker, &distance)?
            }
            _ => return None,
        };
        Some(Spot { at: topology.position(cell), score })
    }

    #[inline]
    fn best_in_disc(
        &mut self,
        topology: &impl Topology,
        center: Cell,
        radius: f32,
        addends: &[Addend<'_>],
        costs: &[f32],
    ) -> Option<(Cell, f32)> {
        let (grid, sheet) = (topology.as_grid()?, &mut self.work.sheet);
        let stencil = self.tools.stencils.get(grid, center, radius)?;
        let blocks = if stencil.fits(grid, center) {
            &stencil.blocks
        } else if grid.wrap() == Wrap::None {
            sheet.clear(None);
            sheet.blocks.extend(stencil.clipped(grid.frame(), center));
            &sheet.blocks
        } else {
            return None;
        };
        if sheet.scores.len() < blocks.len() {
            sheet.scores.resize(blocks.len(), Lanes::default());
        }
        let disc = Disc { blocks, ranks: &stencil.ranks, center: center.index() as u32 };
        disc.best(addends, costs, &mut sheet.scores)
    }
}

/// A stencil laid on the map.
struct Disc<'a> {
    blocks: &'a [Block],
    ranks: &'a [Lanes<i32>],
    center: u32,
}

impl Disc<'_> {
    fn best(&self, addends: &[Addend<'_>], costs: &[f32], scores: &mut [Lanes]) -> Option<Best> {
        dispatch!(defilade_simd::level().token(), simd => match *addends {
            // A constant count unrolls the sum.
            [a] => self.best_with(simd, &[a], costs, scores),
            [a, b] => self.best_with(simd, &[a, b], costs, scores),
            [a, b, c] => self.best_with(simd, &[a, b, c], costs, scores),
            _ => self.best_with(simd, addends, costs, scores),
        })
    }

    #[inline(always)]
    fn best_with<S: Simd>(
        &self,
        simd: S,
        addends: &[Addend<'_>],
        costs: &[f32],
        scores: &mut [Lanes],
    ) -> Option<Best> {
        let none = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut highest = none;
        for (&block, scores) in self.blocks.iter().zip(&mut *scores) {
            let sums = sum(simd, addends, self.start(block));
            let sums = scored(simd, block, sums).select(sums, none);
            sums.store_array(&mut scores.0);
            highest = highest.max(sums);
        }
        let best = self.nearest(simd, scores, highest.reduce_max())?;
        if costs[best.0.index()].is_finite() {
            return Some(best);
        }
        let mut highest = none;
        for (&block, scores) in self.blocks.iter().zip(&mut *scores) {
            let costs = f32x16::load_array_ref(simd, lanes(costs, self.start(block)));
            let sums = f32x16::load_array_ref(simd, &scores.0);
            let sums = costs.simd_lt(f32::INFINITY).select(sums, none);
            sums.store_array(&mut scores.0);
            highest = highest.max(sums);
        }
        self.nearest(simd, scores, highest.reduce_max())
    }

    /// The cell that wins among those with this score.
    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S, scores: &[Lanes], score: f32) -> Option<Best> {
        let last = i32x16::splat(simd, i32::MAX);
        let mut first = last;
        for (ranks, scores) in self.ranks.iter().zip(scores) {
            let ties = f32x16::load_array_ref(simd, &scores.0).simd_eq(score);
            first = first.min(ties.select(i32x16::load_array_ref(simd, &ranks.0), last));
        }
        let seat = Seat(first.reduce_min() as u32 % (1 << SEAT_BITS));
        let start = self.start(*self.blocks.get(seat.block())?);
        score.is_finite().then_some((Cell::from_index(start as usize + seat.lane()), score))
    }

    #[inline(always)]
    fn start(&self, block: Block) -> u32 {
        block.start.wrapping_add(self.center)
    }
}

/// A cell and its score.
type Best = (Cell, f32);

#[inline(always)]
fn sum<S: Simd>(simd: S, addends: &[Addend<'_>], start: u32) -> f32x16<S> {
    let mut sums = f32x16::splat(simd, 0.0);
    for &(values, scale) in addends {
        sums += load(simd, values, start) * scale;
    }
    sums
}

/// Sweeps every slot. Padding and masked cells have infinite costs, so they lose as walls do.
fn best_on_map(
    addends: &[Addend<'_>],
    costs: &[f32],
    asker: Option<Cell>,
    distance: &dyn Fn(Cell) -> f32,
) -> Option<Best> {
    let mut leader = Leader { best: None, distance: f32::INFINITY, bar: f32::MIN };
    dispatch!(defilade_simd::level().token(), simd => {
        // If the asker's own cell ties for the lead, as on level ground, no other tie need be tried.
        if let Some(cell) = asker.filter(|cell| costs[cell.index()].is_finite()) {
            let score = sum(simd, addends, cell.index() as u32)[0];
            if score.is_finite() {
                leader.offer((cell, score), 0.0);
            }
        }
        match *addends {
            [a] => leader.sweep(simd, &[a], costs, asker.is_some(), distance),
            [a, b] => leader.sweep(simd, &[a, b], costs, asker.is_some(), distance),
            [a, b, c] => leader.sweep(simd, &[a, b, c], costs, asker.is_some(), distance),
            [a, b, c, d] => leader.sweep(simd, &[a, b, c, d], costs, asker.is_some(), distance),
            _ => leader.sweep(simd, addends, costs, asker.is_some(), distance),
        }
    });
    leader.best
}

/// The best cell so far.
struct Leader {
    best: Option<Best>,
    distance: f32,
    /// The least score that could take the lead.
    bar: f32,
}

impl Leader {
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        addends: &[Addend<'_>],
        costs: &[f32],
        has_asker: bool,
        distance: &dyn Fn(Cell) -> f32,
    ) {
        let mut bar = f32x16::splat(simd, self.bar);
        for start in (0..costs.len() as u32).step_by(LANES) {
            let sums = sum(simd, addends, start);
            let rivals = sums.simd_ge(bar);
            if rivals.any_true() {
                let costs = f32x16::load_array_ref(simd, lanes(costs, start));
                let rivals = rivals & costs.simd_lt(f32::INFINITY) & sums.simd_lt(f32::INFINITY);
                if rivals.any_true() {
                    let score = rivals.select(sums, bar).reduce_max();
                    let ties = (rivals & sums.simd_eq(score)).to_bitmask();
                    self.offer_all(start, ties, score, has_asker, distance);
                    bar = f32x16::splat(simd, self.bar);
                }
            }
        }
    }

    #[inline(never)]
    fn offer_all(
        &mut self,
        start: u32,
        ties: u64,
        score: f32,
        has_asker: bool,
        distance: &dyn Fn(Cell) -> f32,
    ) {
        for lane in set_bits(ties).take(if has_asker { LANES } else { 1 }) {
            let cell = Cell::from_index(start as usize + lane);
            self.offer((cell, score), distance(cell));
        }
    }

    fn offer(&mut self, (cell, score): Best, distance: f32) {
        let wins = self
            .best
            .is_none_or(|(leader, top)| score > top || (distance, cell) < (self.distance, leader));
        if wins {
            (self.best, self.distance) = (Some((cell, score)), distance);
        }
        self.bar = if self.distance == 0.0 { score.next_up() } else { score };
    }
}
