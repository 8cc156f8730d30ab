//! Where a search starts, and the cells that it may end in.

use defilade_grid::{Cell, Run, Topology};

use crate::anchor::CELL_REACH;
use crate::error::not_negative;
use crate::geometry::vector_to_world;
use crate::ground::Pos;
use crate::moves::Moves;
use crate::request::Options;
use crate::{Components, Ground, PathError};

#[derive(Clone, Debug, Default)]
pub(super) struct Targets {
    /// In order, and each once.
    goals: Vec<Cell>,
    /// No cell that a route may end in is a greater direct distance from a goal.
    reach: f32,
    /// The cell that a route may end in, if there is just one and it is a goal.
    only: Option<Cell>,
    /// Otherwise, those cells.
    ends: CellSet,
}

impl Targets {
    /// Reads a start followed by goals, and gives the start's cell.
    ///
    /// With `components`, it fails if no goal can be reached from the start's island, and drops
    /// those that cannot, unless it `expects_edits`.
    pub(super) fn set<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        ends: &[Pos<G>],
        options: Options,
        components: Option<&Components<G::Topology>>,
        expects_edits: bool,
    ) -> Result<Cell, PathError> {
        let topology = moves.topology();
        let range = not_negative("a range", options.range)?
            + not_negative("a goal's radius", options.goal_radius.unwrap_or(0.0))?;
        let snap = not_negative("a radius to snap within", options.snap)?;
        let has_range = range > 0.0 || options.goal_radius.is_some();
        self.goals.clear();
        for &end in ends {
            self.goals.push(topology.locate(end)?);
        }
        let asked = self.goals.len();
        let (from, toward) = (self.goals[0], self.goals[1.min(asked - 1)]);

        nearest_open(moves, from, snap, &mut self.goals);
        let gap = |cell: &Cell| topology.distance(*cell, toward);
        let start = self.goals.drain(asked..).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let start = start.ok_or(PathError::StartBlocked)?;

        if !has_range {
            for goal in 1..asked {
                nearest_open(moves, self.goals[goal], snap, &mut self.goals);
            }
        }
        let are_blocked = !has_range && self.goals.len() == asked;
        if asked == 1 || are_blocked && !options.partial {
            return Err(PathError::GoalBlocked);
        }
        self.goals.drain(..if self.goals.len() > asked { asked } else { 1 });
        self.goals.sort_unstable();
        self.goals.dedup();

        let range = Range::new(moves, range, options.goal_radius.is_some());
        let is_joined = |cell| components.is_none_or(|map| map.of_cell(cell) == map.of_cell(start));
        let (is_single, mut any_is_joined) = (self.goals.len() == 1 && !has_range, false);
        self.ends.clear(topology.frame().slots());
        self.goals.retain(|&goal| {
            let mut joined = false;
            let mut add = |ends: Run| {
                joined = joined || ends.cells().any(is_joined);
                if !is_single && !are_blocked {
                    self.ends.insert(ends);
                }
            };
            if has_range {
                range.for_each_end(moves, goal, add)
            } else {
                add(goal.into())
            }
            any_is_joined |= joined;
            joined || expects_edits || options.partial
        });
        if !any_is_joined && !options.partial {
            return Err(PathError::Unreachable);
        }
        self.only = (self.goals.len() == 1 && !has_range && !are_blocked).then(|| self.goals[0]);
        self.reach = if has_range { range.reach(moves) } else { 0.0 };
        Ok(start)
    }

    pub(super) fn goals(&self) -> &[Cell] {
        &self.goals
    }

    pub(super) fn reach(&self) -> f32 {
        self.reach
    }

    /// The goal, if a route may end in one cell only.
    #[inline(always)]
    pub(super) fn only(&self) -> Option<Cell> {
        self.only
    }

    /// Whether a route may end in this cell.
    #[inline(always)]
    pub(super) fn accept(&self, cell: Cell) -> bool {
        self.only.map_or_else(|| self.ends.contains(cell), |goal| goal == cell)
    }

    /// A bit for each of the eight slots from `start` on that a route may end in, unless there is
    /// [`only`](Self::only) one.
    #[inline(always)]
    pub(super) fn among_eight(&self, start: usize) -> u8 {
        let word = |number: usize| u128::from(self.ends.words.get(number).copied().unwrap_or(0));
        ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u8
    }

    /// Every cell that a route may end in. Some may be blocked.
    pub(super) fn ends(&self) -> impl Iterator<Item = Cell> {
        self.only.into_iter().chain(self.ends.cells())
    }

    /// The direct distance to the nearest goal.
    pub(super) fn gap(&self, topology: &impl Topology, cell: Cell) -> f32 {
        self.goals.iter().map(|&goal| topology.distance(cell, goal)).fold(f32::INFINITY, f32::min)
    }
}

/// How near to a goal is near enough.
#[derive(Clone, Copy)]
enum Range {
    /// From the centre of the mover's position.
    Position(f32),
    /// From the centre of any cell under a wide mover.
    AnyPart(f32),
    /// From the point where a body stops, with its radius added.
    Body(f32),
}

/// The most that a body stops from the centre of a cell, in the grid's measure of distance.
const BODY_OFFSET: f32 = CELL_REACH as f32;

impl Range {
    fn new<G: Ground>(moves: &Moves<'_, G>, range: f32, is_between_edges: bool) -> Self {
        match moves.mover.radius() {
            Some(radius) => Self::Body(range + radius),
            None if is_between_edges && moves.mover.width() > 1 => Self::AnyPart(range),
            None => Self::Position(range),
        }
    }

    fn reach<G: Ground>(self, moves: &Moves<'_, G>) -> f32 {
        match self {
            Self::Position(range) => range,
            Self::AnyPart(range) => range + moves.mover.width() as f32,
            Self::Body(range) => range + BODY_OFFSET,
        }
    }

    /// Visits the cells that are in range of a goal, some perhaps twice.
    fn for_each_end<G: Ground>(self, moves: &Moves<'_, G>, goal: Cell, mut visit: impl FnMut(Run)) {
        let topology = moves.topology();
        match self {
            Self::Position(range) => topology.disc(goal, range, visit),
            Self::AnyPart(range) => topology.disc(goal, range, |run| {
                run.cells().for_each(|cell| moves.positions_over(cell, |end| visit(end.into())));
            }),
            Self::Body(range) => topology.disc(goal, range + BODY_OFFSET, |run| {
                for cell in run.cells() {
                    let is_well_inside = topology.distance(cell, goal) + BODY_OFFSET <= range;
                    if is_well_inside || gap_from_stop(moves, cell, goal) <= range {
                        visit(cell.into());
                    }
                }
            }),
        }
    }
}

/// The direct distance to a goal from the point where a body stops in a cell.
fn gap_from_stop<G: Ground>(moves: &Moves<'_, G>, cell: Cell, goal: Cell) -> f32 {
    let topology = moves.topology();
    match topology.as_grid().zip(moves.anchor(cell)).filter(|(_, anchor)| !anchor.fits_at_center())
    {
        Some((grid, anchor)) => {
            let (center, offset) = (grid.center(cell), vector_to_world(grid, anchor.offset(grid)));
            grid.distance_from_point([0, 1].map(|axis| center[axis] + offset[axis] as f32), goal)
        }
        None => topology.distance(cell, goal),
    }
}

/// A bit for each slot, cleared in time that follows the bits that were set.
#[derive(Clone, Debug, Default)]
struct CellSet {
    words: Vec<u64>,
    used_words: Vec<u32>,
    slots: usize,
}

impl CellSet {
    fn clear(&mut self, slots: usize) {
        self.used_words.drain(..).for_each(|word| self.words[word as usize] = 0);
        self.slots = slots;
    }

    #[inline]
    fn insert(&mut self, run: Run) {
        if self.words.len() * 64 < self.slots {
            self.words = vec![0; self.slots.div_ceil(64)];
        }
        let (mut start, end) = (run.range().start, run.range().end);
        while start < end {
            let count = (64 - start % 64).min(end - start);
            let word = &mut self.words[start / 64];
            if *word == 0 {
                self.used_words.push((start / 64) as u32);
            }
            *word |= u64::MAX >> (64 - count) << (start % 64);
            start += count;
        }
    }

    #[inline(always)]
    fn contains(&self, cell: Cell) -> bool {
        self.words.get(cell.index() / 64).is_some_and(|word| word >> (cell.index() % 64) & 1 == 1)
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        let slots =
            self.used_words.iter().flat_map(|&word| word as usize * 64..(word as usize + 1) * 64);
        slots.map(Cell::from_index).filter(|&cell| self.contains(cell))
    }
}

/// Appends the open cells that are nearest to `center`, if any is within `radius`.
fn nearest_open<G: Ground>(moves: &Moves<'_, G>, center: Cell, radius: f32, out: &mut Vec<Cell>) {
    // A body that may snap can also stand off the centre of its own cell.
    if moves.fits_at_center(center) || radius > 0.0 && moves.is_open(center) {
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
