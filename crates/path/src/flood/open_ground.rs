//! Walks on open ground, which are the same wherever they start, and so are worked out only once.
//!
//! A walk is on open ground if every cell that it reaches has all its steps and the least cost on the
//! map. No wall, mud or edge can then have shaped it. A remembered walk is a copy of what the search
//! gave, so no answer depends on whether there is one.

use defilade_grid::{Cell, Footprint, Kind, Topology};

use super::{GridWalk, Unhindered};

/// How many kinds of walk are remembered. The oldest makes way for a new one.
const CAPACITY: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct OpenGround {
    keys: Vec<Key>,
    walks: Vec<Remembered>,
    /// How many walks have ever been remembered.
    count: u64,
}

/// All that decides the shape and the distances of a walk on open ground.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    budget: f32,
    cost: f32,
    kind: Kind,
    /// Whether the start is in a shifted line of hexes.
    is_shifted: bool,
    diagonal_length: f32,
    stride: usize,
}

#[derive(Clone, Debug)]
struct Remembered {
    start: Cell,
    /// No cell is more columns or rows than this from the start.
    radius: usize,
    footprint: Footprint,
    serial: u64,
}

impl Key {
    #[inline]
    fn of(&GridWalk { grid, least_cost, start, budget, .. }: &GridWalk) -> Self {
        let is_shifted =
            grid.kind().stagger().is_some_and(|it| it.is_shifted(grid.position(start)));
        let (diagonal_length, stride) = (grid.diagonal_length(), grid.frame().stride());
        Self { budget, cost: least_cost, kind: grid.kind(), is_shifted, diagonal_length, stride }
    }
}

impl OpenGround {
    /// A remembered walk of this kind, if it fits on the map there.
    #[inline]
    pub(super) fn find(&self, walk: &GridWalk) -> Option<Unhindered<'_>> {
        let key = Key::of(walk);
        let Remembered { start, radius, footprint, serial } =
            &self.walks[self.keys.iter().position(|it| *it == key)?];
        walk.grid.whole_window(walk.grid.frame().column_row(walk.start), *radius)?;
        Some(Unhindered {
            footprint,
            shift: walk.start.index() as isize - start.index() as isize,
            serial: *serial,
        })
    }

    /// Copies a remembered walk to `out`, if there is one of this kind and the ground is open.
    #[inline]
    pub(super) fn recall(&self, walk: &GridWalk, out: &mut Footprint) -> bool {
        let found = self.find(walk).filter(|it| is_open(walk, it.footprint, it.shift));
        found.map(|it| out.copy_shifted(it.footprint, it.shift)).is_some()
    }

    /// Remembers a walk that a search has found, if it is on open ground and of a new kind.
    #[inline]
    pub(super) fn remember(&mut self, walk: &GridWalk, found: &Footprint) {
        let key = Key::of(walk);
        if self.keys.contains(&key) || !is_open(walk, found, 0) {
            return;
        }
        let frame = walk.grid.frame();
        let radius = (walk.budget / walk.least_cost) as usize + 1;
        let Some([column, row]) = walk.grid.whole_window(frame.column_row(walk.start), radius)
        else {
            return;
        };
        // Mud just outside the walk would have kept it from reaching as far as it can elsewhere.
        let side = 2 * radius + 1;
        let mut rows =
            (row..row + side).map(|row| &walk.costs[frame.cell(column, row).index()..][..side]);
        if !walk.is_uniform && rows.any(|costs| costs.iter().any(|&cost| cost != walk.least_cost)) {
            return;
        }
        let remembered =
            Remembered { start: walk.start, radius, footprint: found.clone(), serial: self.count };
        if self.keys.len() < CAPACITY {
            self.keys.push(key);
            self.walks.push(remembered);
        } else {
            let oldest = (self.count % CAPACITY as u64) as usize;
            (self.keys[oldest], self.walks[oldest]) = (key, remembered);
        }
        self.count += 1;
    }
}

/// Whether each cell in the spans of a [shifted](defilade_grid::Strip::shifted) footprint has all
/// its steps and the least cost.
#[inline(always)]
fn is_open(walk: &GridWalk, footprint: &Footprint, shift: isize) -> bool {
    let all_steps = u128::from_ne_bytes([u8::MAX >> (8 - walk.grid.direction_count()); 16]);
    let mut spans = footprint.strips().iter().map(|strip| strip.shifted(shift).run().range());
    // There is no early exit, so that the rows are fetched from memory side by side.
    let mut missing = 0;
    for cells in spans.clone() {
        // The frame's padding lets 16 masks be read from any cell.
        let missing_from = |first: usize| {
            walk.steps[first..].first_chunk().map_or(0, |bytes| u128::from_le_bytes(*bytes))
                ^ all_steps
        };
        missing |= match cells.len().checked_sub(16) {
            Some(rest) => missing_from(cells.start) | missing_from(cells.start + rest),
            None => missing_from(cells.start) << (8 * (16 - cells.len())),
        };
    }
    let has_least_cost = |all, &cost| all & (cost == walk.least_cost);
    missing == 0
        && (walk.is_uniform
            || spans.all(|cells| walk.costs[cells].iter().fold(true, has_least_cost)))
}
