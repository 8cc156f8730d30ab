//! Which candidates have a line of sight to or from a fixed cell.
//!
//! One field of view from the fixed cell answers for all candidates, a strip at a time. Its cost is
//! held to the area's, whatever the range of sight: a circle round the candidates tells which
//! viewers are too far away to matter, and how far the others need to look.
//!
//! ```text
//!     viewer                    . - - .
//!       o-----------------------:--+--:     A look need go no further than d + spread,
//!       |<---------- d ---------->|   '     and one that ends before d - spread sees nothing.
//!                               ' - - '
//! ```
//!
//! When only a few candidates are left, a line to each is cheaper. Lines and looks agree exactly.

use defilade_grid::{Cell, Strip, Terrain, Topology};
use defilade_vision::{Method, Sight, SightError, line_of_sight};

use super::Scratch;
use crate::candidates::{cell_in, set_bits};
use crate::error::QueryError;

/// Which end of the lines of sight is the fixed cell. The candidates are at the other.
#[derive(Clone, Copy)]
pub(crate) enum FixedEnd {
    Viewer,
    Target,
}

/// A circle that holds every candidate.
#[derive(Clone, Copy)]
pub(crate) struct BoundingCircle {
    center: Cell,
    spread: f32,
}

impl Scratch {
    /// Keeps the candidates that have a line of sight with every one of the `fixed` cells, or, if
    /// that is not `wanted`, with none of them.
    pub(super) fn keep_by_sight<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        end: FixedEnd,
        fixed: &[(T::Pos, Sight)],
        wanted: bool,
    ) -> Result<(), QueryError> {
        if fixed.is_empty() {
            return Ok(());
        }
        let circle = self.bounding_circle(terrain.topology());
        fixed.iter().try_for_each(|&(at, sight)| {
            self.visit_sight(terrain, circle, (end, at), sight, |strip, _, in_sight| {
                strip.bits &= if wanted { in_sight } else { !in_sight };
            })
        })
    }

    /// The circle round the candidates' bounding box, if there are any strips and the map is a
    /// grid.
    pub(crate) fn bounding_circle(&self, topology: &impl Topology) -> Option<BoundingCircle> {
        let (grid, strips) = (topology.as_grid()?, &self.candidates.strips);
        let (frame, first, last) = (grid.frame(), strips.first()?.start, strips.last()?.start);
        let (top, bottom) = (frame.column_row(first)[1], frame.column_row(last)[1]);
        if bottom >= grid.floor_rows(first).end {
            return Some(BoundingCircle { center: first, spread: f32::INFINITY });
        }
        let (left, right) = strips.iter().fold((usize::MAX, 0), |(left, right), strip| {
            let column = frame.column_row(strip.start)[0];
            (left.min(column), right.max(column + strip.span().saturating_sub(1)))
        });
        let (x, y) = ((right - left).div_ceil(2) as f32, (bottom - top).div_ceil(2) as f32);
        // On hexes, a step along a row or a column always reaches a neighbour.
        let spread = if grid.kind().stagger().is_some() { x + y } else { (x * x + y * y).sqrt() };
        Some(BoundingCircle { center: frame.cell((left + right) / 2, (top + bottom) / 2), spread })
    }

    /// Visits each strip with its number and its lanes that have a line of sight with `fixed`.
    pub(crate) fn visit_sight<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        circle: Option<BoundingCircle>,
        (end, fixed): (FixedEnd, T::Pos),
        mut sight: Sight,
        mut visit: impl FnMut(&mut Strip, usize, u32),
    ) -> Result<(), QueryError> {
        // This fails if any line would, so bad input is refused even when no candidate is left.
        line_of_sight(terrain, fixed, fixed, sight)?;
        let Some(BoundingCircle { center, spread }) = circle else { return Ok(()) };
        let topology = terrain.topology();
        // Sight between floors has its range as seen from above.
        let (grid, cell) =
            (topology.as_grid().ok_or(SightError::NotAGrid)?, topology.locate(fixed)?);
        let distance = grid.plan_distance(cell, center);
        // The extra cell allows for rounding, and for a wall's face that is seen from beside it.
        let [nearest, farthest] = [distance - spread - 1.0, (distance + spread + 1.0).ceil()];
        let is_out_of_range = nearest > sight.radius();
        // The range of exact sight only filters it. By other methods it changes what is seen.
        if sight.method() == Method::Exact && !is_out_of_range {
            sight = sight.with_radius(sight.radius().min(farthest));
        }
        // A line costs in proportion to its length, and a look to the square of its radius.
        let lines_are_cheaper = self.candidates.has_fewer_than(sight.radius());
        let strips = self.candidates.strips.iter_mut().enumerate();

        if is_out_of_range {
            strips.for_each(|(number, strip)| visit(strip, number, 0));
        } else if lines_are_cheaper {
            let has_line = |cell| {
                let (from, to) = match end {
                    FixedEnd::Viewer => (fixed, topology.position(cell)),
                    FixedEnd::Target => (topology.position(cell), fixed),
                };
                line_of_sight(terrain, from, to, sight) == Ok(true)
            };
            for (number, strip) in strips {
                let lanes = set_bits(strip.bits).filter(|&lane| has_line(cell_in(*strip, lane)));
                let in_sight = lanes.fold(0, |bits, lane| bits | 1 << lane);
                visit(strip, number, in_sight);
            }
        } else {
            match end {
                FixedEnd::Viewer => {
                    self.vision.footprint(terrain, fixed, sight, &mut self.footprint)?
                }
                FixedEnd::Target => {
                    self.vision.vantage_footprint(terrain, fixed, sight, &mut self.footprint)?;
                }
            }
            let mut lanes_in_sight = self.footprint.bits_in_order();
            for (number, strip) in strips {
                let in_sight = lanes_in_sight(strip.start) & strip.bits;
                visit(strip, number, in_sight);
            }
        }
        Ok(())
    }
}
