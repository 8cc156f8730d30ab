//! Reading a route back out of the remaining costs of a block search.

use std::iter::successors;

use defilade_grid::{Cell, Wrap};

use super::prices::Tariff;
use super::{FULL, Side};
use crate::moves::Step;
use crate::search::problem::GridProblem;
use crate::search::trace::Leg;
use crate::steps::{Steps, bits, is_on_seam};

/// The most cells that are tried for a way round a new wall.
const MOST_DETOUR_CELLS: usize = 128;

pub(super) struct Tracer<'a> {
    pub(super) problem: &'a GridProblem<'a>,
    pub(super) tariff: &'a Tariff,
    /// Whether a wall may stand where the search has been.
    pub(super) has_met_edits: bool,
}

/// A move between a cell and one that is nearer to where its side of the search began.
#[derive(Clone, Copy)]
struct Link {
    /// Its `cell` is that nearer one.
    step: Step,
    danger: f32,
    /// What the move leaves of the nearer cell's remaining cost.
    left: i64,
}

impl Tracer<'_> {
    /// Lists the moves between a cell and where one side of the search began, from that cell on,
    /// and tells whether they got there.
    ///
    /// No parents are stored: each cell is linked to a neighbour that leaves it all that it has, or
    /// failing that the most. Remaining costs rise strictly on the way, so this ends even if danger
    /// or the terrain has changed.
    pub(super) fn trace(
        &self,
        side: Side,
        remaining: &[i32],
        mut cell: Cell,
        legs: &mut Vec<Leg>,
    ) -> bool {
        let (problem, steps, mut direction) = (self.problem, Steps::new(self.problem.grid), 0);
        while remaining[cell.index()] < FULL {
            let is_irregular = self.has_met_edits
                || problem.has_links && problem.any.is_linked(cell)
                || problem.grid.wrap() != Wrap::None && is_on_seam(problem.grid, cell);
            let step = match is_irregular {
                true => None,
                false => self.exact_step(side, remaining, (&steps, &mut direction), cell),
            };
            let Some(Link { step, danger, .. }) =
                step.or_else(|| self.best_move(side, remaining, cell))
            else {
                match self.has_met_edits.then(|| self.detour(remaining, cell, legs)).flatten() {
                    Some(beyond) => cell = beyond,
                    None => return false,
                }
                continue;
            };
            let entered = if side == Side::Forward { cell } else { step.cell };
            legs.push(Leg::new(entered, step, danger));
            cell = step.cell;
        }
        true
    }

    /// A step that accounts for all that a cell has. The cell has no toll, portal or seam, so its
    /// step mask serves for both ways. The last `direction` is tried first, as it is mostly right
    /// and makes no bend.
    #[inline(always)]
    fn exact_step(
        &self,
        side: Side,
        remaining: &[i32],
        (steps, direction): (&Steps, &mut usize),
        cell: Cell,
    ) -> Option<Link> {
        let (here, offsets) = (remaining[cell.index()], steps.offsets(cell));
        let (legal, last) = (self.problem.step_mask(cell), *direction % 8);
        let neighbor = |way: usize| cell.index().wrapping_add_signed(offsets[way]);
        let exact = |link: &Link| link.left >= here.into();
        if legal >> last & 1 == 1 {
            let link =
                self.step(side, remaining, [cell.index(), neighbor(last)], steps.length(last));
            if exact(&link) {
                return Some(link);
            }
        }
        let is_nearer = |way: usize| u8::from(remaining[neighbor(way)] > here) << way;
        let nearer = (0..8).fold(0, |ways, way| ways | is_nearer(way));
        for way in bits(legal & nearer & !(1 << last)) {
            let link = self.step(side, remaining, [cell.index(), neighbor(way)], steps.length(way));
            if exact(&link) {
                *direction = way;
                return Some(link);
            }
        }
        None
    }

    /// The link from one slot to the next by a legal step with no toll.
    #[inline(always)]
    fn step(&self, side: Side, remaining: &[i32], [from, to]: [usize; 2], length: f32) -> Link {
        let entered = Cell::from_index(if side == Side::Forward { from } else { to });
        let (cell, ground) = (Cell::from_index(to), self.problem.open_cost(entered));
        self.link(remaining, Step { cell, length, ground, toll: 0.0 }, self.problem.danger(entered))
    }

    #[inline(never)]
    fn best_move(&self, side: Side, remaining: &[i32], cell: Cell) -> Option<Link> {
        let mut best: Option<Link> = None;
        self.problem.any.each_move(side == Side::Backward, cell, &mut |step, danger| {
            let link = self.link(remaining, step, danger);
            if remaining[step.cell.index()] > remaining[cell.index()]
                && best.is_none_or(|best| link.left > best.left)
            {
                best = Some(link);
            }
        });
        best
    }

    /// Lists the moves of a way round a wall that has cut a cell off since the forward search
    /// passed, and gives the cell where the trail goes on. It is a breadth-first search.
    ///
    /// Starting again instead might never end: a door that opens and shuts could be shut each time.
    #[cold]
    fn detour(&self, remaining: &[i32], stuck: Cell, legs: &mut Vec<Leg>) -> Option<Cell> {
        // Each cell that is tried, with its move and the place in this list of the cell it enters.
        let mut tried: Vec<(Cell, Option<(Leg, usize)>)> = vec![(stuck, None)];
        let mut place = 0;
        while remaining[tried.get(place)?.0.index()] <= remaining[stuck.index()] {
            let to = tried[place].0;
            self.problem.any.each_move(false, to, &mut |step, danger| {
                let is_new = || tried.iter().all(|it| it.0 != step.cell);
                if tried.len() < MOST_DETOUR_CELLS && danger <= self.problem.ceiling && is_new() {
                    tried.push((step.cell, Some((Leg::new(to, step, danger), place))));
                }
            });
            place += 1;
        }
        let way = Vec::from_iter(successors(tried[place].1, |&(_, next)| tried[next].1));
        for &(leg, _) in way.iter().rev() {
            // The way out of a dead end goes back over the route, and then both parts are dropped.
            legs.truncate(legs.iter().rposition(|it| it.to == leg.to).unwrap_or(legs.len()));
            legs.push(leg);
        }
        Some(tried[place].0)
    }

    /// A move above the ceiling is taken only if there is no other, as danger has then changed.
    #[inline(always)]
    fn link(&self, remaining: &[i32], step: Step, danger: f32) -> Link {
        let price =
            if danger <= self.problem.ceiling { self.tariff.price(step, danger) } else { FULL };
        Link { step, danger, left: i64::from(remaining[step.cell.index()]) - i64::from(price) }
    }
}
