//! A* that can stop after any expansion and go on later.

mod goals;
mod marks;
mod smooth;
mod trace;

use defilade_grid::{Cell, Topology};
use goals::Goals;
use marks::{Marks, flip};
use smooth::{Lines, smooth};
use trace::{Leg, trace};

use crate::cost::{self, LIMIT, Units};
use crate::error::not_negative;
use crate::ground::Pos;
use crate::moves::Moves;
use crate::queue::{Entry, Queue};
use crate::request::Options;
use crate::route::Totals;
use crate::{Atlas, Ground, PathError, Route};

/// The most entries taken from the queue at once.
const BATCH: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub(crate) expanded: usize,
    options: Options,
    start: Option<Cell>,
    goals: Goals,
    marks: Marks,
    queue: Queue,
    /// Taken from the queue, and not yet expanded. A budget never changes what is in a batch.
    batch: Vec<Entry>,
    /// The best place to end so far, and its gap to a goal: 0 if it will do as one.
    best: Option<(f32, Entry)>,
    legs: Vec<Leg>,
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
        let start = self.goals.set(moves, ends, options)?;
        if let Some(atlas) = atlas.filter(|_| !options.partial) {
            self.goals.keep_connected(topology, atlas.components(), start)?;
        }
        (self.options, self.start, self.best) = (options, Some(start), None);
        self.marks.reset(topology.frame().slots());
        self.batch.clear();
        // A graph's steps may be of any length, so only exact ties share a bucket there.
        self.queue.reset(topology.as_grid().map_or(1, |_| cost::units(moves.least_cost)));
        let entry = Entry { cell: start, mark: flip(0) };
        self.marks.offer(entry);
        self.queue.push(self.goals.estimate(topology, start), entry);
        Ok(())
    }

    /// Tells whether the search ended within the budget, and if so writes its route.
    pub(crate) fn run<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        _atlas: Option<&Atlas<G::Topology>>,
        mut budget: usize,
        route: &mut Route<Pos<G>>,
    ) -> Result<bool, PathError> {
        while !self.batch.is_empty() || self.refill(moves.topology())? {
            if budget == 0 {
                return Ok(false);
            }
            let entry = self.batch.remove(0);
            self.expand(moves, entry);
            budget -= 1;
            self.expanded += 1;
        }
        self.write(moves, route).map(|()| true)
    }

    /// Takes the next batch, unless the search is over.
    fn refill(&mut self, topology: &impl Topology) -> Result<bool, PathError> {
        while self.batch.is_empty() {
            let Some(floor) = self.queue.advance() else { return Ok(false) };
            if self.has_arrived(floor) {
                return Ok(false);
            }
            if floor >= LIMIT {
                return Err(PathError::Overflow);
            }
            self.queue.take(BATCH, |entry| {
                if entry.mark == self.marks.get(entry.cell) {
                    self.batch.push(entry);
                }
            });
            for &entry in &self.batch {
                let gap = match self.goals.accept(topology, entry.cell) {
                    true => -1.0,
                    false if self.options.partial => self.goals.gap(topology, entry.cell),
                    false => continue,
                };
                if self.best.is_none_or(|(least, best)| (gap, best.mark) < (least, entry.mark)) {
                    self.best = Some((gap, entry));
                }
            }
        }
        Ok(true)
    }

    fn has_arrived(&self, floor: Units) -> bool {
        self.best.is_some_and(|(gap, best)| gap < 0.0 && flip(best.mark) <= floor + (floor >> 22))
    }

    fn expand<G: Ground>(&mut self, moves: &Moves<'_, G>, from: Entry) {
        moves.out_of(from.cell, |step| {
            let danger = moves.danger(step.cell);
            let entry = Entry { cell: step.cell, mark: from.mark - step.price(danger) };
            if danger <= self.options.ceiling && self.marks.offer(entry) {
                let estimate = self.goals.estimate(moves.topology(), step.cell);
                self.queue.push(flip(entry.mark) + estimate, entry);
            }
        });
    }

    fn write<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        route: &mut Route<Pos<G>>,
    ) -> Result<(), PathError> {
        let ((gap, end), start) = self.best.zip(self.start).ok_or(PathError::Unreachable)?;
        self.legs.clear();
        trace(moves, &self.marks, end.cell, &mut self.legs)?;
        let topology = moves.topology();
        let list = |legs: &[Leg], positions: &mut Vec<_>| {
            positions.push(topology.position(start));
            positions.extend(legs.iter().map(|leg| topology.position(leg.to)));
        };
        route.cells.clear();
        route.waypoints.clear();
        list(&self.legs, &mut route.cells);
        if let Some(grid) = topology.as_grid().filter(|_| self.options.smoothing) {
            smooth(&Lines { moves, grid, ceiling: self.options.ceiling }, start, &mut self.legs);
            list(&self.legs, &mut route.waypoints);
        }
        route.totals = Totals::default();
        self.legs.iter().for_each(|leg| route.totals += leg.totals);
        route.partial = gap >= 0.0;
        Ok(())
    }
}
