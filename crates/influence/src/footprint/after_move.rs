//! Move, then attack: each cell takes the greatest weight from any cell that the source could move to.
//!
//! Trying every such cell costs one area times the other. If the curve only falls, the greatest
//! weight is that from the nearest one, which saves most of the work:
//!
//! - On foot, one walk from all of them at once finds the distance to the nearest.
//! - By direct distance on squares, a [`distance_transform`] finds it.
//! - Elsewhere, the nearest lies on the border of the move range, so only that is tried.

mod distance_transform;

use defilade_grid::{Cell, Class, Footprint, Frame, Grid, Strip, Terrain, Topology, Wrap};
use distance_transform::DistanceTransform;

use super::FromCell;
use crate::distance::Origin;
use crate::kernel;
use crate::weights::{ALL_ROWS, WeightBuffer, Weights};
use crate::{Reach, Template};

#[derive(Clone, Debug, Default)]
pub(super) struct AfterMove {
    move_range: Footprint,
    starts: Vec<Cell>,
    maxima: Maxima,
    transform: DistanceTransform,
    reached: Footprint,
}

impl AfterMove {
    /// As for [`Searches::trace`](super::Searches::trace).
    pub(super) fn trace<'a, T: Topology>(
        &'a mut self,
        from_cell: &'a mut FromCell,
        terrain: &Terrain<T>,
        template: &Template,
        origin: Origin,
        (class, budget): (Class, f32),
    ) -> (&'a Footprint, f32) {
        from_cell.flood.footprint(terrain, class, &[origin.cell], budget, &mut self.move_range);
        self.trace_move_range(from_cell, terrain, template, origin)
    }

    /// The greatest weights from the centres of some cells, which are in order.
    pub(super) fn trace_stops<'a, T: Topology>(
        &'a mut self,
        from_cell: &'a mut FromCell,
        terrain: &Terrain<T>,
        template: &Template,
        stops: &[Cell],
    ) -> &'a Footprint {
        self.move_range.clear();
        let Some(&first) = stops.first() else { return &self.move_range };
        for &cell in stops {
            self.move_range.push_cell(terrain.topology().frame(), cell, None);
        }
        self.trace_move_range(from_cell, terrain, template, Origin::center(first)).0
    }

    fn trace_move_range<'a, T: Topology>(
        &'a mut self,
        from_cell: &'a mut FromCell,
        terrain: &Terrain<T>,
        template: &Template,
        origin: Origin,
    ) -> (&'a Footprint, f32) {
        let Self { move_range, starts, maxima, transform, reached } = self;
        let (topology, is_falling) = (terrain.topology(), template.curve().is_falling());
        starts.clear();
        starts.extend(move_range.cells());
        if let Reach::Walking(class) = template.reach()
            && is_falling
        {
            from_cell.walk(terrain, template, class, starts);
            return (&from_cell.reached, 0.0);
        }

        maxima.fit(topology.frame());
        let grid = topology.as_grid().filter(|_| is_falling && template.reach() == Reach::Direct);
        // A source at a point does not stand at its own cell's centre, so that leaves a hole.
        let can_center =
            |cell| (origin.point.is_none() || cell != origin.cell) && move_range.contains(cell);
        let (mut buffer, full) = (WeightBuffer::new(), [template.weight(0.0); Strip::WIDTH]);
        let is_plain = grid.is_some_and(|grid| suits_transform(grid, move_range));
        if is_plain {
            let is_center = |&cell: &Cell| origin.point.is_none() || cell != origin.cell;
            let centers = starts.iter().copied().filter(is_center);
            transform.weigh(topology.frame(), centers, template, |strips, weights| {
                maxima.raise(strips, weights)
            });
        }
        let is_left = |&&cell: &&Cell| !is_plain || (origin.point.is_some() && cell == origin.cell);
        for &cell in starts.iter().filter(is_left) {
            let start = if cell == origin.cell { origin } else { Origin::center(cell) };
            if start.point.is_none() && grid.is_some_and(|grid| is_inner(grid, cell, can_center)) {
                maxima.raise(&[Strip { start: cell, bits: 1 }], &full);
                continue;
            }
            let weights =
                Weights::new(topology, template, start, from_cell.trace(terrain, template, start));
            weights
                .batches(&mut buffer, &ALL_ROWS, |strips, weights| maxima.raise(strips, weights));
        }
        maxima.drain_into(topology.frame(), reached);
        let looks_from = if template.reach() == Reach::Sight { &starts[..] } else { &[] };
        let distances = looks_from.iter().map(|&cell| {
            topology.as_grid().map_or(0.0, |grid| grid.plan_distance(origin.cell, cell))
        });
        (reached, distances.fold(0.0, f32::max))
    }
}

/// Whether the map is of plain squares, and the move range is compact. A portal may scatter it, and
/// the transform would then cover all the ground in between.
fn suits_transform(grid: &Grid, move_range: &Footprint) -> bool {
    let area =
        move_range.bounds(grid.frame()).map_or(0, |bounds| bounds.rows() * bounds.top().len());
    grid.kind().stagger().is_none()
        && grid.wrap() == Wrap::None
        && grid.floors() == 1
        && area <= 64 * move_range.len()
}

/// Whether every cell that shares a side with `cell` is in a set.
fn is_inner(grid: &Grid, cell: Cell, is_in: impl Fn(Cell) -> bool) -> bool {
    let at = grid.position(cell);
    let mut beside =
        grid.directions(at)[..grid.side_count()].iter().map(|by| [at[0] + by[0], at[1] + by[1]]);
    beside.all(|at| grid.wrapped_cell(at).is_some_and(&is_in))
}

/// The greatest weight so far in each cell. All is 0 between uses.
#[derive(Clone, Debug, Default)]
struct Maxima {
    weights: Vec<f32>,
    /// A bit for each slot, set once it has been reached.
    reached: Vec<u32>,
    /// The indices of the words of `reached` that are not 0.
    words: Vec<usize>,
}

impl Maxima {
    fn fit(&mut self, frame: Frame) {
        if self.weights.len() < frame.slots() + Strip::WIDTH {
            self.weights = vec![0.0; frame.slots() + Strip::WIDTH];
            self.reached = vec![0; frame.slots() / 32 + 2];
        }
    }

    fn raise(&mut self, strips: &[Strip], weights: &[f32]) {
        kernel::raise_weights(&mut self.weights, strips, weights);
        for strip in strips {
            let (word, bits) =
                (strip.start.index() / 32, u64::from(strip.bits) << (strip.start.index() % 32));
            for (word, bits) in [(word, bits as u32), (word + 1, (bits >> 32) as u32)] {
                if self.reached[word] == 0 && bits != 0 {
                    self.words.push(word);
                }
                self.reached[word] |= bits;
            }
        }
    }

    fn drain_into(&mut self, frame: Frame, out: &mut Footprint) {
        out.clear();
        self.words.sort_unstable();
        for word in self.words.drain(..) {
            // A strip starts at the first cell that is left, and may run on into the next word.
            while self.reached[word] != 0 {
                let skipped = self.reached[word].trailing_zeros();
                let start = Cell::from_index(32 * word + skipped as usize);
                let in_row = (frame.width() - frame.column_row(start)[0]).min(Strip::WIDTH);
                let both = u64::from(self.reached[word + 1]) << 32 | u64::from(self.reached[word]);
                let taken = both & ((1 << in_row) - 1) << skipped;
                self.reached[word] ^= taken as u32;
                self.reached[word + 1] ^= (taken >> 32) as u32;
                let weights = &mut self.weights[start.index()..];
                out.push_with(start, (taken >> skipped) as u32, weights);
                weights[..in_row].fill(0.0);
            }
        }
    }
}
