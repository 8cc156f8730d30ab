//! Turning the moves that a search found into a [`Route`].

use defilade_grid::{Cell, Grid, Topology, Wrap};

use super::smooth::{Lines, smooth};
use super::straighten::Straightener;
use super::trace::{Leg, StraightRun};
use crate::anchor::Anchor;
use crate::geometry::{Point, center, cross, dot, minus, plus, vector_to_world};
use crate::ground::Pos;
use crate::moves::Moves;
use crate::request::Options;
use crate::route::Totals;
use crate::{Ground, Route};

#[derive(Clone, Debug, Default)]
pub(super) struct Finisher {
    /// A search lists its moves in one of these two, from the end back to the start.
    pub(super) legs: Vec<Leg>,
    pub(super) runs: Vec<StraightRun>,
    scratch: Vec<Leg>,
    corners: Vec<Corner>,
}

/// A point of a route.
#[derive(Clone, Copy, Debug)]
struct Corner {
    /// The position that it lies in, which may be beyond a seam.
    at: [i32; 2],
    /// From that position's centre, in cell space.
    offset: Point,
    follows_portal: bool,
}

impl Finisher {
    pub(super) fn clear(&mut self) {
        self.legs.clear();
        self.runs.clear();
    }

    pub(super) fn write<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        options: Options,
        start: Cell,
        route: &mut Route<Pos<G>>,
    ) {
        let topology = moves.topology();
        route.cells.clear();
        route.waypoints.clear();
        route.points.clear();
        route.totals = Totals::default();
        // Danger may have arisen since a jump point search began.
        if !self.runs.is_empty() && !options.smoothing && moves.views.is_empty() {
            self.write_runs(topology, start, route);
            if let Some(grid) = topology.as_grid().filter(|_| moves.mover.radius().is_some()) {
                self.list_bends(moves, grid);
                let lines = Lines { moves, grid, ceiling: options.ceiling };
                self.write_points(&lines, start, &mut route.points);
            }
            return;
        }
        for run in &self.runs {
            self.legs
                .extend(run.cells().rev().map(|cell| Leg::new(cell, run.step, moves.danger(cell))));
        }
        self.legs.reverse();

        let list = |legs: &[Leg], positions: &mut Vec<_>| {
            positions.push(topology.position(start));
            positions.extend(legs.iter().map(|leg| topology.position(leg.to)));
        };
        let (grid, ceiling) = (topology.as_grid(), options.ceiling);
        if let Some(grid) = grid.filter(|_| self.runs.is_empty() && options.turn_cost == 0.0) {
            Straightener { moves, grid, ceiling, scratch: &mut self.scratch }
                .straighten(start, &mut self.legs);
        }
        list(&self.legs, &mut route.cells);
        if let Some(grid) = grid {
            let lines = Lines { moves, grid, ceiling };
            if options.smoothing {
                smooth(&lines, start, &mut self.legs);
                list(&self.legs, &mut route.waypoints);
            }
            if options.smoothing || moves.mover.radius().is_some() {
                self.write_points(&lines, start, &mut route.points);
            }
            if options.turn_cost > 0.0 {
                route.totals.walking =
                    f64::from(options.turn_cost) * self.count_turns(grid, start) as f64;
            }
        }
        self.legs.iter().for_each(|leg| route.totals += leg.totals);
    }

    fn write_runs<T: Topology>(&self, topology: &T, start: Cell, route: &mut Route<T::Pos>) {
        route.cells.push(topology.position(start));
        for run in self.runs.iter().rev() {
            route.cells.extend(run.cells().map(|cell| topology.position(cell)));
            let (each, count) = (Leg::new(start, run.step, 0.0).totals, run.count as f64);
            route.totals.length += count * each.length;
            route.totals.walking += count * each.walking;
        }
    }

    /// Lists a leg to each cell of the runs where a body's way from anchor to anchor may bend.
    fn list_bends<G: Ground>(&mut self, moves: &Moves<'_, G>, grid: &Grid) {
        let anchors = moves.whole_anchors();
        let anchor = |cell: Cell| anchors.get(cell.index()).map(|&it| Anchor(it).point());
        for run in self.runs.iter().rev() {
            let (mut before, mut cells) = (anchor(run.step.cell), run.cells().peekable());
            while let Some(cell) = cells.next() {
                let (here, after) = (anchor(cell), cells.peek().and_then(|&next| anchor(next)));
                // Over a long leg, the nearer way round a wrapped map might be the other one.
                if before != here || here != after || grid.wrap() != Wrap::None {
                    self.legs.push(Leg::new(cell, run.step, 0.0));
                }
                before = here;
            }
        }
    }

    fn count_turns(&self, grid: &Grid, mut from: Cell) -> usize {
        let (mut heading, mut turns) = (None, 0);
        for leg in &self.legs {
            if !leg.is_portal() {
                let at = grid.position(from);
                let way = minus(
                    center(grid, grid.nearest_image(at, grid.position(leg.to))),
                    center(grid, at),
                );
                turns += usize::from(
                    heading.replace(way).is_some_and(|last| !goes_straight_on(last, way)),
                );
            }
            from = leg.to;
        }
        turns
    }

    /// Lists the anchors that the legs join, and the two ends, but for those on a straight line.
    fn write_points<G: Ground>(
        &mut self,
        lines: &Lines<'_, '_, G>,
        start: Cell,
        points: &mut Vec<[f32; 2]>,
    ) {
        let (grid, corners) = (lines.grid, &mut self.corners);
        let anchor = |cell| lines.moves.anchor(cell).unwrap_or_default();
        let point = |corner: &Corner| plus(center(grid, corner.at), corner.offset);
        let add = |corners: &mut Vec<Corner>, at, offset, follows_portal: bool| {
            let next = Corner { at, offset, follows_portal };
            let from = |corner: &Corner| minus(point(&next), point(corner));
            match &corners[..] {
                _ if follows_portal => {}
                [.., last] if dot(from(last), from(last)) < 1e-12 => return,
                [.., before, last]
                    if !last.follows_portal
                        && goes_straight_on(minus(point(last), point(before)), from(last)) =>
                {
                    corners.pop();
                }
                _ => {}
            }
            corners.push(next);
        };
        let (mut at, mut cell) = (grid.position(start), start);
        corners.clear();
        add(corners, at, anchor(start).end_offset(grid), false);
        add(corners, at, anchor(start).offset(grid), false);
        for leg in &self.legs {
            let to = grid.position(leg.to);
            (at, cell) = (if leg.is_portal() { to } else { grid.nearest_image(at, to) }, leg.to);
            add(corners, at, anchor(cell).offset(grid), leg.is_portal());
        }
        add(corners, at, anchor(cell).end_offset(grid), false);

        // The detour by the anchor of the first or last cell is seldom needed.
        for is_first in [true, false].into_iter().filter(|_| lines.moves.mover.radius().is_some()) {
            let Some(first) =
                corners.len().checked_sub(3).map(|last| if is_first { 0 } else { last })
            else {
                break;
            };
            let [from, by, to] = [0, 1, 2].map(|place| corners[first + place]);
            let is_detour = by.at == if is_first { from.at } else { to.at };
            if is_detour
                && !by.follows_portal
                && !to.follows_portal
                && lines.body_clears([point(&from), point(&to)])
            {
                corners.remove(first + 1);
            }
        }
        points.extend(corners.iter().map(|corner| {
            let (center, offset) =
                (grid.center_of(corner.at), vector_to_world(grid, corner.offset));
            [0, 1].map(|axis| center[axis] + offset[axis] as f32)
        }));
    }
}

fn goes_straight_on(before: Point, after: Point) -> bool {
    cross(before, after).abs() < 1e-7 && dot(before, after) > 0.0
}
