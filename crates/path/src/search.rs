//! A* that can stop after any expansion and go on later.

mod block;
mod blocks;
mod lattice;
mod leap;
mod lists;
mod marks;
mod method;
mod smooth;
mod targets;
mod trace;

use blocks::Blocks;
use defilade_grid::{Cell, Topology};
use lists::Lists;
use marks::{Marks, flip};
use method::Method;
use smooth::{Lines, smooth};
use targets::Targets;
use trace::{Dash, Leg, trace};

use crate::cost::{self, LIMIT, Units};
use crate::error::not_negative;
use crate::ground::Pos;
use crate::moves::{Moves, Step};
use crate::queue::{Entry, Queue};
use crate::request::Options;
use crate::route::Totals;
use crate::{Atlas, Ground, PathError, Route};

/// The most entries taken from the queue at once.
const BATCH: usize = 32;

/// The gap of a cell that will do as a goal: less than any distance.
const ARRIVED: f32 = -1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub(crate) expanded: usize,
    options: Options,
    start: Option<Cell>,
    targets: Targets,
    method: Method,
    blocks: Blocks,
    marks: Marks,
    queue: Queue,
    batch: Batch,
    lists: Box<Lists>,
    /// The best place to end so far, after its gap to a goal.
    best: Option<(f32, Entry)>,
    legs: Vec<Leg>,
    dashes: Vec<Dash>,
}

/// Entries taken from the queue. A budget may pause a batch, but never changes what is in one.
#[derive(Clone, Debug)]
struct Batch {
    entries: [Entry; BATCH],
    left: std::ops::Range<usize>,
}

impl Default for Batch {
    fn default() -> Self {
        Self { entries: [Entry { cell: Cell::from_index(0), mark: 0 }; _], left: 0..0 }
    }
}

impl Search {
    /// Sets out from the first of `ends` for the others.
    pub(crate) fn begin<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        ends: &[Pos<G>],
        options: Options,
    ) -> Result<(), PathError> {
        let topology = moves.topology();
        not_negative("a ceiling on danger", options.ceiling)?;
        if options.smoothing && topology.as_grid().is_none() {
            return Err(PathError::NotAGrid);
        }
        let start = self.targets.set(moves, ends, options)?;
        if let Some(atlas) = atlas.filter(|_| !options.partial) {
            self.targets.keep_connected(topology, atlas.components(), start)?;
        }
        (self.options, self.start) = (options, Some(start));
        self.set_out(moves, start, self.choose_method(moves, atlas, start));
        Ok(())
    }

    fn set_out<G: Ground>(&mut self, moves: &Moves<'_, G>, start: Cell, method: Method) {
        let (topology, frame) = (moves.topology(), moves.topology().frame());
        (self.method, self.best, self.batch.left) = (method, None, 0..0);
        self.blocks.wipe(self.marks.as_fuel());
        self.marks.reset(frame.slots());
        let (width, mark, key) = match method {
            Method::Blocks => {
                self.blocks.begin(frame, start, self.marks.as_fuel(), &mut self.queue);
                if self.targets.accept(topology, start) {
                    self.blocks.best = Some((start, block::FULL));
                }
                return;
            }
            Method::Leaps => (leap::BUCKET_WIDTH, leap::mark(0, start), 0),
            Method::Cells => {
                // A graph's steps may be of any length, so only exact ties share a bucket there.
                let width = topology.as_grid().map_or(1, |_| cost::units(moves.least_cost) / 2);
                (width, flip(0), self.targets.estimate(topology, start))
            }
        };
        self.queue.reset(width);
        self.marks.offer(Entry { cell: start, mark });
        self.queue.push(key, Entry { cell: start, mark });
    }

    /// Tells whether the search ended within the budget, and if so writes its route.
    pub(crate) fn run<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        budget: usize,
        route: &mut Route<Pos<G>>,
    ) -> Result<bool, PathError> {
        self.legs.clear();
        self.dashes.clear();
        let (start, before) = (self.start.ok_or(PathError::NoSearch)?, self.expanded);
        if !self.explore(moves, atlas, budget)? {
            return Ok(false);
        }
        if self.method == Method::Blocks && self.best.is_none() {
            // There may yet be a partial route, or one that is dearer than fuel can count.
            self.set_out(moves, start, Method::Cells);
            return self.run(moves, atlas, budget - (self.expanded - before), route);
        }
        let (gap, end) = self.best.ok_or(PathError::Unreachable)?;
        route.partial = gap != ARRIVED;
        let (ends, legs) = ([start, end.cell], &mut self.legs);
        match self.method {
            Method::Cells => trace(moves, |cell| self.marks.get(cell), Step::price, ends, legs)?,
            Method::Blocks => {
                let fuel = &*self.marks.as_fuel();
                let price = |step: Step, danger| {
                    block::price(step.length, step.ground + danger, moves.least_cost).into()
                };
                trace(moves, |cell| fuel[cell.index()].into(), price, ends, legs)?;
            }
            // Danger may have arisen since the search began.
            Method::Leaps if self.options.smoothing || !moves.views.is_empty() => {
                for dash in &self.dashes {
                    legs.extend(dash.cells().rev().map(|cell| {
                        let step =
                            Step { cell, length: dash.length, ground: moves.least_cost, toll: 0.0 };
                        Leg::new(cell, step, moves.danger(cell))
                    }));
                }
            }
            Method::Leaps => {
                self.write_dashes(moves, start, route);
                return Ok(true);
            }
        }
        self.write(moves, start, route);
        Ok(true)
    }

    /// Expands batches until the search is over, which it tells, or the budget is spent.
    #[inline(always)]
    fn drive(
        &mut self,
        topology: &impl Topology,
        mut budget: usize,
        mut expand: impl FnMut(&[Entry], &mut Lists, &mut Marks, &mut Queue, &Targets),
    ) -> Result<bool, PathError> {
        loop {
            if self.batch.left.is_empty() {
                let Some(floor) = self.queue.advance().filter(|&floor| !self.has_arrived(floor))
                else {
                    return Ok(true);
                };
                if floor >= LIMIT {
                    return Err(PathError::Overflow);
                }
                self.refill(topology);
            }
            let count = self.batch.left.len().min(budget);
            let entries = &self.batch.entries[self.batch.left.start..][..count];
            expand(entries, &mut self.lists, &mut self.marks, &mut self.queue, &self.targets);
            self.batch.left.start += count;
            self.expanded += count;
            budget -= count;
            if !self.batch.left.is_empty() {
                return Ok(false);
            }
        }
    }

    /// Takes the next batch, leaving out entries whose cells have improved since.
    #[inline(always)]
    fn refill(&mut self, topology: &impl Topology) {
        let mut count = 0;
        self.queue.take(BATCH, |entry| {
            self.batch.entries[count % BATCH] = entry;
            count += usize::from(entry.mark == self.marks.get(entry.cell));
        });
        self.batch.left = 0..count;
        let only_goal = self.targets.only().filter(|_| !self.options.partial);
        if let Some(cell) = only_goal {
            let mark = self.marks.get(cell);
            self.best = (mark > 0).then_some((ARRIVED, Entry { cell, mark }));
        } else {
            self.look_for_ends(topology);
        }
    }

    fn look_for_ends(&mut self, topology: &impl Topology) {
        for &entry in &self.batch.entries[self.batch.left.clone()] {
            let gap = match self.targets.accept(topology, entry.cell) {
                true => ARRIVED,
                false if self.options.partial => self.targets.gap(topology, entry.cell),
                false => continue,
            };
            if self.best.is_none_or(|(least, best)| (gap, best.mark) < (least, entry.mark)) {
                self.best = Some((gap, entry));
            }
        }
    }

    /// Whether a goal has been reached for no more than any route that is left would cost.
    #[inline(always)]
    fn has_arrived(&self, floor: Units) -> bool {
        self.best.is_some_and(|(gap, best)| {
            let total = if self.method == Method::Leaps {
                leap::length(best.mark)
            } else {
                flip(best.mark)
            };
            // Estimates are rounded, and a tie that is missed has to be searched to its end.
            gap == ARRIVED && total - (total >> 22) <= floor
        })
    }

    fn write_dashes<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        start: Cell,
        route: &mut Route<Pos<G>>,
    ) {
        let (topology, mut length) = (moves.topology(), 0.0);
        route.waypoints.clear();
        route.cells.clear();
        route.cells.push(topology.position(start));
        for dash in self.dashes.iter().rev() {
            route.cells.extend(dash.cells().map(|cell| topology.position(cell)));
            length += dash.steps as f64 * f64::from(dash.length);
        }
        route.totals =
            Totals { length, walking: length * f64::from(moves.least_cost), danger: 0.0 };
    }

    fn write<G: Ground>(&mut self, moves: &Moves<'_, G>, start: Cell, route: &mut Route<Pos<G>>) {
        let topology = moves.topology();
        let list = |legs: &[Leg], positions: &mut Vec<_>| {
            positions.push(topology.position(start));
            positions.extend(legs.iter().map(|leg| topology.position(leg.to)));
        };
        self.legs.reverse();
        route.cells.clear();
        route.waypoints.clear();
        list(&self.legs, &mut route.cells);
        if let Some(grid) = topology.as_grid().filter(|_| self.options.smoothing) {
            smooth(&Lines { moves, grid, ceiling: self.options.ceiling }, start, &mut self.legs);
            list(&self.legs, &mut route.waypoints);
        }
        let mut totals = Totals::default();
        self.legs.iter().for_each(|leg| totals += leg.totals);
        route.totals = totals;
    }
}
