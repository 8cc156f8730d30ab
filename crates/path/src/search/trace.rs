//! Reading a route back out of the marks.

use defilade_grid::Cell;

use crate::moves::{Moves, Step};
use crate::route::Totals;
use crate::{Ground, PathError};

/// A move of a route, and the cell that it ends in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) to: Cell,
    pub(super) totals: Totals,
}

impl Leg {
    #[inline]
    pub(super) fn new(to: Cell, step: Step, danger: f32) -> Self {
        let length = f64::from(step.length);
        let totals = Totals {
            length: if step.is_portal() { 0.0 } else { length },
            walking: length * f64::from(step.ground) + f64::from(step.toll),
            danger: length * f64::from(danger),
        };
        Self { to, totals }
    }
}

/// Steps in one direction, over ground of the least cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dash {
    pub(super) from: Cell,
    pub(super) offset: isize,
    pub(super) steps: usize,
    /// Of one step.
    pub(super) length: f32,
}

impl Dash {
    /// The cells entered.
    #[inline]
    pub(super) fn cells(self) -> impl DoubleEndedIterator<Item = Cell> {
        let cell = move |step| self.from.index().wrapping_add_signed(self.offset * step as isize);
        (1..self.steps + 1).map(cell).map(Cell::from_index)
    }
}

/// Lists the moves from `end` back to the start.
///
/// No parents are stored: each cell is entered from the neighbour that makes it cheapest. Marks
/// rise strictly on the way back, so this ends at the start even if danger has changed.
pub(super) fn trace<G: Ground>(
    moves: &Moves<'_, G>,
    mark_of: impl Fn(Cell) -> i64,
    price_of: impl Fn(Step, f32) -> i64,
    [start, end]: [Cell; 2],
    legs: &mut Vec<Leg>,
) -> Result<(), PathError> {
    let mut cell = end;
    while cell != start {
        let danger = moves.danger(cell);
        let mut best: Option<(i64, Step)> = None;
        moves.leading_to(cell, |step| {
            let mark = mark_of(step.cell) - price_of(step, danger);
            if mark_of(step.cell) > mark_of(cell) && best.is_none_or(|best| mark > best.0) {
                best = Some((mark, step));
            }
        });
        // Only a closure whose walls moved during the search leaves no way back.
        let (_, step) = best.ok_or(PathError::Unreachable)?;
        legs.push(Leg::new(cell, step, danger));
        cell = step.cell;
    }
    Ok(())
}
