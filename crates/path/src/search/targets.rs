//! Where a search starts and may end, and how far off that is at least.

use std::f32::consts::SQRT_2;

use defilade_grid::{Cell, Kind, Topology};

use crate::cost::{self, LIMIT, Units};
use crate::error::not_negative;
use crate::ground::Pos;
use crate::moves::Moves;
use crate::request::Options;
use crate::{Components, Ground, PathError};

/// With more goals or portals than this, measuring to each costs more than it saves.
const FEW: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Targets {
    /// In order, and each once.
    cells: Vec<Cell>,
    range: f32,
    /// The most that stopping within range takes off the length of a walk, and off its least cost.
    pub(super) slack: f32,
    pub(super) saving: Units,
    /// The least cost of a length of 1.
    rate: f64,
    /// The least that a route costs from the mouth of a portal on.
    beyond_portal: Option<Units>,
    /// The mouths of the portals, if they are few.
    mouths: Vec<Cell>,
}

impl Targets {
    /// Reads a start followed by goals, and gives the start's cell.
    pub(super) fn set<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        ends: &[Pos<G>],
        options: Options,
    ) -> Result<Cell, PathError> {
        let topology = moves.topology();
        self.range = not_negative("a range", options.range)?;
        let snap = not_negative("a radius to snap within", options.snap)?;
        self.cells.clear();
        for &end in ends {
            self.cells.push(topology.locate(end)?);
        }
        let asked = self.cells.len();
        let (from, toward) = (self.cells[0], self.cells[1.min(asked - 1)]);

        nearest_open(moves, from, snap, &mut self.cells);
        let gap = |cell: &Cell| topology.distance(*cell, toward);
        let start = self.cells.drain(asked..).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let start = start.ok_or(PathError::StartBlocked)?;

        if self.range == 0.0 {
            for goal in 1..asked {
                nearest_open(moves, self.cells[goal], snap, &mut self.cells);
            }
        }
        let are_blocked = self.range == 0.0 && self.cells.len() == asked;
        if asked == 1 || are_blocked && !options.partial {
            return Err(PathError::GoalBlocked);
        }
        self.cells.drain(..if self.cells.len() > asked { asked } else { 1 });
        self.cells.sort_unstable();
        self.cells.dedup();
        self.prepare_estimates(moves);
        Ok(start)
    }

    fn prepare_estimates<G: Ground>(&mut self, moves: &Moves<'_, G>) {
        let topology = moves.topology();
        self.rate = cost::units(moves.least_cost) as f64;
        // The longest walk over open ground for each unit of direct distance.
        self.slack = match topology.as_grid().map(|grid| grid.kind()) {
            _ if self.range == 0.0 => 0.0,
            Some(Kind::Square4) => self.range * SQRT_2,
            Some(Kind::Square8) => self.range * 1.0824,
            Some(Kind::Hex(_)) => self.range,
            None => f32::INFINITY,
        };
        self.saving = self.least_price(self.slack);
        let portals = || moves.links.into_iter().flat_map(|terrain| terrain.portals());
        self.beyond_portal =
            portals().map(|(_, exit, cost)| cost::units(cost) + self.on_foot(topology, exit)).min();
        self.mouths.clear();
        if portals().nth(FEW).is_none() {
            self.mouths.extend(portals().map(|(mouth, ..)| mouth));
        }
    }

    /// Drops the goals that lie on another island than the start.
    pub(super) fn keep_connected<T: Topology>(
        &mut self,
        topology: &T,
        components: &Components<T>,
        start: Cell,
    ) -> Result<(), PathError> {
        let is_joined = |cell| components.of_cell(cell) == components.of_cell(start);
        self.cells.retain(|&goal| {
            let mut joined = is_joined(goal);
            if !joined && self.range > 0.0 {
                topology
                    .disc(goal, self.range, |run| joined = joined || run.cells().any(is_joined));
            }
            joined
        });
        if self.cells.is_empty() { Err(PathError::Unreachable) } else { Ok(()) }
    }

    /// The goal, if a route may end in one cell only.
    #[inline(always)]
    pub(super) fn only(&self) -> Option<Cell> {
        (self.cells.len() == 1 && self.range == 0.0).then(|| self.cells[0])
    }

    /// Whether a route may end in this cell.
    #[inline]
    pub(super) fn accept(&self, topology: &impl Topology, cell: Cell) -> bool {
        if self.range == 0.0 {
            self.cells.binary_search(&cell).is_ok()
        } else {
            self.gap(topology, cell) <= self.range
        }
    }

    /// The direct distance to the nearest goal.
    pub(super) fn gap(&self, topology: &impl Topology, cell: Cell) -> f32 {
        self.cells.iter().map(|&goal| topology.distance(cell, goal)).fold(f32::INFINITY, f32::min)
    }

    /// A cost that no route from this cell falls short of.
    #[inline]
    pub(super) fn estimate(&self, topology: &impl Topology, cell: Cell) -> Units {
        let on_foot = self.on_foot(topology, cell);
        self.beyond_portal.map_or(on_foot, |beyond| {
            on_foot.min(self.least_walk(topology, cell, &self.mouths) + beyond)
        })
    }

    #[inline]
    pub(super) fn has_portals(&self) -> bool {
        self.beyond_portal.is_some()
    }

    /// The goals that estimates measure to: none, if there are too many.
    #[inline]
    pub(super) fn aims(&self) -> &[Cell] {
        if self.cells.len() <= FEW { &self.cells } else { &[] }
    }

    #[inline]
    fn on_foot(&self, topology: &impl Topology, cell: Cell) -> Units {
        (self.least_walk(topology, cell, self.aims()) - self.saving).max(0)
    }

    #[inline]
    fn least_walk(&self, topology: &impl Topology, from: Cell, to: &[Cell]) -> Units {
        let length = to.iter().map(|&to| topology.least_length(from, to)).reduce(f32::min);
        self.least_price(length.unwrap_or(0.0))
    }

    #[inline]
    fn least_price(&self, length: f32) -> Units {
        ((f64::from(length) * self.rate) as Units).clamp(0, LIMIT)
    }
}

/// Appends the open cells that are nearest to `center`, if any is within `radius`.
fn nearest_open<G: Ground>(moves: &Moves<'_, G>, center: Cell, radius: f32, out: &mut Vec<Cell>) {
    if moves.is_open(center) {
        return out.push(center);
    }
    // Nodes of a graph may share a point, as on two floors, and no radius means no snapping.
    if radius == 0.0 {
        return;
    }
    let (topology, before) = (moves.topology(), out.len());
    // A grid's disc costs its area, so it pays to look close by first.
    let mut reach = if topology.as_grid().is_some() { radius.min(2.0) } else { radius };
    let mut nearest = f32::INFINITY;
    loop {
        topology.disc(center, reach, |run| {
            for cell in run.cells().filter(|&cell| moves.is_open(cell)) {
                let distance = topology.distance(center, cell);
                if distance < nearest {
                    nearest = distance;
                    out.truncate(before);
                }
                if distance == nearest {
                    out.push(cell);
                }
            }
        });
        let frame = topology.frame();
        if out.len() > before || reach >= radius.min((frame.width() + frame.height()) as f32) {
            return;
        }
        reach = radius.min(2.0 * reach);
    }
}
