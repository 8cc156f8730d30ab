//! Choosing, among routes that tie, one with few bends.
//!
//! On uniform ground the steps of a route can come in any order, and a search leaves them in an
//! order that wanders. Each stretch that is as short as can be is replaced by a *dogleg*: all its
//! steps of one direction, and then all of the other. If neither dogleg is clear, each half is
//! tried.
//!
//! ```text
//!   s - .                 s
//!        \                  \
//!         . - - .            .
//!                \            \
//!                 g            . - - - g
//! ```

use std::iter::repeat_n;

use defilade_grid::{Cell, Grid, Kind, Topology, Wrap};

use super::trace::Leg;
use crate::Ground;
use crate::moves::{Moves, Step};
use crate::steps::{axial_directions, to_axial};

/// How far two rates may differ, as a share, and still be taken for the same.
const ROUNDING: f64 = 1e-9;

pub(super) struct Straightener<'a, 'm, G: Ground> {
    pub(super) moves: &'a Moves<'m, G>,
    pub(super) grid: &'a Grid,
    pub(super) ceiling: f32,
    pub(super) scratch: &'a mut Vec<Leg>,
}

/// What a leg costs for each unit of its length. It is not finite for a portal.
fn rate(leg: &Leg) -> f64 {
    leg.totals.cost() / leg.totals.length
}

impl<G: Ground> Straightener<'_, '_, G> {
    pub(super) fn straighten(&mut self, mut from: Cell, mut legs: &mut [Leg]) {
        while !legs.is_empty() {
            let (count, bends) = self.first_stretch(from, legs);
            let (stretch, rest) = legs.split_at_mut(count);
            if bends > 1 {
                self.straighten_stretch(from, stretch);
            }
            (from, legs) = (stretch[count - 1].to, rest);
        }
    }

    /// How many of the legs, at least one, keep to one rate and are as short as can be; and how
    /// many bends those have.
    #[inline]
    fn first_stretch(&self, from: Cell, legs: &[Leg]) -> (usize, usize) {
        // On plain squares, each direction adds its own number to a cell's index.
        let is_regular = self.is_regular();
        let axial = |cell: Cell| match is_regular {
            true => [cell.index() as i32, 0],
            false => to_axial(self.grid, self.grid.position(cell)),
        };
        let (first_rate, mut length) = (rate(&legs[0]), 0.0);
        let (mut at, mut heading, mut bends) = (axial(from), None, 0);
        for (count, leg) in legs.iter().enumerate() {
            let (to, usual_cost) = (axial(leg.to), first_rate * leg.totals.length);
            let way = [to[0] - at[0], to[1] - at[1]];
            let is_bend = heading.replace(way).is_some_and(|last| last != way);
            (at, length) = (to, length + leg.totals.length);
            let is_direct = (leg.totals.cost() - usual_cost).abs() <= ROUNDING * usual_cost
                && !(is_bend && length > f64::from(self.grid.least_length(from, leg.to)) + 0.01);
            if !is_direct {
                return (count.max(1), bends);
            }
            bends += usize::from(is_bend);
        }
        (legs.len(), bends)
    }

    fn straighten_stretch(&mut self, from: Cell, legs: &mut [Leg]) {
        if legs.len() < 3 {
            return;
        }
        let Some([one, other]) = self.dogleg(from, legs[legs.len() - 1].to) else { return };
        if !self.try_dogleg(from, [one, other], legs) && !self.try_dogleg(from, [other, one], legs)
        {
            let (before, after) = legs.split_at_mut(legs.len() / 2);
            for (from, half) in [(before[before.len() - 1].to, after), (from, before)] {
                if self.first_stretch(from, half).1 > 1 {
                    self.straighten_stretch(from, half);
                }
            }
        }
    }

    /// The two neighbouring directions that lead from one cell to another, and the steps in each.
    fn dogleg(&self, from: Cell, to: Cell) -> Option<[(usize, i32); 2]> {
        let (grid, start) = (self.grid, self.grid.position(from));
        let [start, end] =
            [start, grid.nearest_image(start, grid.position(to))].map(|at| to_axial(grid, at));
        let way = [end[0] - start[0], end[1] - start[1]];
        let clockwise: &[usize] = match grid.kind() {
            Kind::Square4 => &[0, 1, 2, 3, 0],
            Kind::Square8 => &[0, 4, 1, 5, 2, 6, 3, 7, 0],
            Kind::Hex(_) => &[0, 1, 2, 3, 4, 5, 0],
        };
        let cross = |a: [i32; 2], b: [i32; 2]| a[0] * b[1] - a[1] * b[0];
        clockwise.windows(2).find_map(|pair| {
            // Two neighbouring directions span an area of 1, so Cramer's rule needs no division.
            let [one, other] = [0, 1].map(|place| axial_directions(grid)[pair[place]]);
            let counts = [cross(way, other), cross(one, way)];
            (counts[0] >= 0 && counts[1] >= 0)
                .then_some([(pair[0], counts[0]), (pair[1], counts[1])])
        })
    }

    /// Whether the cells are squares with no seam.
    #[inline]
    fn is_regular(&self) -> bool {
        self.grid.kind().stagger().is_none() && self.grid.wrap() == Wrap::None
    }

    /// The steps of a dogleg on a [regular](Self::is_regular) grid: the slots that each leaves and
    /// enters, and its direction.
    #[inline]
    fn slots(
        &self,
        from: Cell,
        [(one, turn), (other, rest)]: [(usize, i32); 2],
    ) -> impl Iterator<Item = ([usize; 2], usize)> + Clone + use<G> {
        let [before, after] = [one, other].map(|direction| {
            let [x, y] = axial_directions(self.grid)[direction].map(|by| by as isize);
            (direction, y * self.grid.frame().stride() as isize + x)
        });
        (0..turn + rest).scan(from.index(), move |slot, number| {
            let (direction, offset) = if number < turn { before } else { after };
            let from = std::mem::replace(slot, slot.wrapping_add_signed(offset));
            Some(([from, *slot], direction))
        })
    }

    /// Puts a dogleg in the place of `legs` if it is legal and no dearer, and tells whether it did.
    fn try_dogleg(&mut self, mut from: Cell, parts: [(usize, i32); 2], legs: &mut [Leg]) -> bool {
        let (moves, grid) = (self.moves, self.grid);
        if (parts[0].1 + parts[1].1) as usize != legs.len() {
            return false;
        }
        let Some(table) =
            moves.whole_table().filter(|_| self.is_regular() && moves.links.is_none())
        else {
            let directions =
                parts.into_iter().flat_map(|(way, count)| repeat_n(way, count as usize));
            let steps =
                directions.map(|way| moves.step(grid, from, way).inspect(|it| from = it.cell));
            return self.try_steps(steps, legs);
        };
        // Walls rule most doglegs out, and are quicker to look for than danger.
        let slots = self.slots(from, parts);
        let step = |([_, to], direction): ([usize; 2], usize)| {
            let ground = table.one_cost.unwrap_or_else(|| table.costs[to]);
            let (cell, length) = (Cell::from_index(to), grid.step_length(direction));
            Some(Step { cell, length, ground, toll: 0.0 })
        };
        slots.clone().all(|([from, _], direction)| table.masks[from] >> direction & 1 == 1)
            && self.try_steps(slots.map(step), legs)
    }

    /// The same for as many steps as there are legs. `None` stands for one that is not legal.
    #[inline]
    fn try_steps(&mut self, steps: impl Iterator<Item = Option<Step>>, legs: &mut [Leg]) -> bool {
        let most = rate(&legs[0]) * (1.0 + ROUNDING);
        self.scratch.clear();
        for step in steps {
            let Some(step) = step else { return false };
            let danger = self.moves.danger(step.cell);
            let leg = Leg::new(step.cell, step, danger);
            if danger > self.ceiling || leg.totals.cost() > most * leg.totals.length {
                return false;
            }
            self.scratch.push(leg);
        }
        legs.copy_from_slice(self.scratch);
        true
    }
}
