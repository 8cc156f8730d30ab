//! Reading a route back out of the marks.

use defilade_grid::Cell;

use super::marks::{Marks, flip};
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

/// Lists the moves from `end` back to the start.
///
/// No parents are stored: each cell is entered from the neighbour that makes it cheapest. Marks
/// rise strictly on the way back, so this ends at the start even if danger has changed.
pub(super) fn trace<G: Ground>(
    moves: &Moves<'_, G>,
    marks: &Marks,
    end: Cell,
    legs: &mut Vec<Leg>,
) -> Result<(), PathError> {
    let mut cell = end;
    while marks.get(cell) != flip(0) {
        let danger = moves.danger(cell);
        let mut best: Option<(i64, Step)> = None;
        moves.leading_to(cell, |step| {
            let mark = marks.get(step.cell) - step.price(danger);
            if marks.get(step.cell) > marks.get(cell) && best.is_none_or(|best| mark > best.0) {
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
