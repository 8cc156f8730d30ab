//! Jump point search: A* in which only the corners of walls enter the open list.
//!
//! It is by Harabor and Grastien: see
//! <https://harablog.wordpress.com/2011/09/07/jump-point-search/>. Jumps are read from a
//! [`JumpTable`], whose module explains sweeps, straight runs and irregular cells. Ours differs so:
//!
//! - The stops along a sweep are not queued. Their straight runs are followed at once.
//! - Nodes are expanded in batches, and their successors are listed before any is relaxed. Whether
//!   one improves is a coin toss, so both steps are written without branches.
//! - The goal is no jump point. Each expansion tests for a clear way to it instead.
//!
//! Invariant: a node is reached from its parent by a sweep and then a straight run, either of which
//! may be empty, unless the parent is irregular. Then it is one move away.

use std::ops::Range;

use defilade_grid::{Cell, Corners, Grid, Kind, Topology, Wrap};
use defilade_simd::prefetch_one;

use super::g_scores::UNREACHED;
use super::heuristic::Heuristic;
use super::problem::{GridProblem, Outcome, Workspace};
use super::trace::StraightRun;
use crate::Ground;
use crate::bucket_queue::{BucketQueue, Entry};
use crate::cost::Units;
use crate::jump_table::{JUMP_POINT, JumpTable, LONGEST_RUN, branches, openings};
use crate::moves::{Moves, Step};
use crate::steps::{Steps, bits, legal_steps};

/// The prices of steps over the usual ground. Their ratio is √2 to 2 parts in 10 billion.
const STRAIGHT: Units = 66_922;
const DIAGONAL: Units = 94_642;
/// About four steps.
const BUCKET_WIDTH: Units = 1 << 18;

/// A node's *label* holds its g score, and below that the index of its parent in this many bits.
const PARENT_BITS: u32 = 27;
const PARENT: Units = (1 << PARENT_BITS) - 1;
/// The search gives up at this g score, so that any label after one more jump still fits.
const TOO_DEAR: Units = 1 << 35;

/// The most nodes taken from the open list at once.
const BATCH: usize = 32;
/// A sweep waits its turn in the open list after this many stops, so that a short route does not
/// pay for crossing the map.
const MOST_STOPS: usize = 12;
/// The most successors that one node can have, and that are listed before they are relaxed.
const MOST_SUCCESSORS: usize = 5 + 4 * 2 * MOST_STOPS;
const LISTED: usize = 256;

#[inline(always)]
fn label(g_score: Units, parent: Cell) -> Units {
    g_score << PARENT_BITS | parent.index() as Units
}

#[inline(always)]
fn g_score(label: Units) -> Units {
    label >> PARENT_BITS
}

#[inline(always)]
fn parent(label: Units) -> Cell {
    Cell::from_index((label & PARENT) as usize)
}

#[derive(Clone, Debug)]
pub(super) struct JumpPointSearch {
    /// Nodes taken from the open list, with their labels. A budget may pause a batch, but never
    /// changes what is in one.
    batch: [Entry; BATCH],
    unexpanded: Range<usize>,
    successors: Box<Successors>,
}

#[derive(Clone, Debug)]
struct Successors {
    slots: [u32; LISTED],
    labels: [Units; LISTED],
}

impl Default for JumpPointSearch {
    fn default() -> Self {
        Self {
            batch: [Entry { cell: Cell::from_index(0), cost: 0 }; _],
            unexpanded: 0..0,
            successors: Box::new(Successors { slots: [0; _], labels: [0; _] }),
        }
    }
}

impl JumpPointSearch {
    pub(super) fn begin(
        &mut self,
        grid: &Grid,
        start: Cell,
        heuristic: &mut Heuristic,
        workspace: &mut Workspace,
    ) {
        heuristic.set_scale(
            STRAIGHT,
            if grid.kind() == Kind::Square8 { DIAGONAL } else { 2 * STRAIGHT },
        );
        self.unexpanded = 0..0;
        workspace.g_scores.reset(grid.frame().slots());
        workspace.g_scores.relax(start.index(), label(0, start));
        let key = heuristic.estimate_on_grid(&[], start);
        workspace.open_list.reset_from(key, BUCKET_WIDTH);
        workspace.open_list.push(key, Entry { cell: start, cost: label(0, start) });
    }

    pub(super) fn run(
        &mut self,
        problem: &GridProblem<'_>,
        table: &JumpTable,
        workspace: &mut Workspace,
        budget: &mut usize,
    ) -> Outcome {
        match (problem.targets.only(), table.steps.count) {
            (Some(goal), 8) => {
                self.search(&Jumper::<8>::new(problem, table, goal), workspace, budget)
            }
            (Some(goal), _) => {
                self.search(&Jumper::<4>::new(problem, table, goal), workspace, budget)
            }
            (None, _) => Outcome::Exhausted,
        }
    }

    #[inline(never)]
    fn search<const N: usize>(
        &mut self,
        jumper: &Jumper<'_, N>,
        workspace: &mut Workspace,
        budget: &mut usize,
    ) -> Outcome {
        loop {
            if self.unexpanded.is_empty() {
                let at_goal = workspace.g_scores.get(jumper.goal.index());
                match workspace.open_list.advance() {
                    Some(least_key) if least_key >= TOO_DEAR && g_score(at_goal) >= TOO_DEAR => {
                        return Outcome::TooDear;
                    }
                    Some(least_key) if least_key < g_score(at_goal) => {}
                    _ if at_goal == UNREACHED => return Outcome::Exhausted,
                    _ => return Outcome::Found(jumper.goal),
                }
                let mut count = 0;
                workspace.open_list.take(BATCH, |entry| {
                    self.batch[count % BATCH] = entry;
                    count += usize::from(entry.cost == workspace.g_scores.get(entry.cell.index()));
                });
                self.unexpanded = 0..count;
            }
            let count = self.unexpanded.len().min(*budget);
            jumper.expand(
                &self.batch[self.unexpanded.start..][..count],
                &mut self.successors,
                workspace,
            );
            self.unexpanded.start += count;
            *budget -= count;
            if !self.unexpanded.is_empty() {
                return Outcome::Pending;
            }
        }
    }
}

/// Lists the straight parts of the route, from the goal back to the start.
pub(super) fn trace<G: Ground>(
    moves: &Moves<'_, G>,
    table: &JumpTable,
    workspace: &Workspace,
    goal: Cell,
    runs: &mut Vec<StraightRun>,
) {
    let mut cell = goal;
    loop {
        let from = parent(workspace.g_scores.get(cell.index()));
        if from == cell {
            return;
        }
        if table.masks[from.index()] == 0 {
            let mut cheapest: Option<Step> = None;
            moves.out_of(from, |step| {
                if step.cell == cell && cheapest.is_none_or(|it| step.price(0.0) < it.price(0.0)) {
                    cheapest = Some(Step { cell: from, ..step });
                }
            });
            let offset = cell.index() as isize - from.index() as isize;
            runs.extend(cheapest.map(|step| StraightRun { step, offset, count: 1 }));
        } else {
            let way = Dogleg::new(&table.steps, table.steps.count, from, cell);
            for (direction, count) in [(way.straight, way.run), (way.sweep, way.swept)] {
                let (offset, length) =
                    (table.steps.offsets[0][direction], table.steps.length(direction));
                cell = Cell::from_index(cell.index().wrapping_add_signed(-offset * count as isize));
                let step = Step { cell, length, ground: moves.cost(from), toll: 0.0 };
                runs.push(StraightRun { step, offset, count });
            }
        }
        cell = from;
    }
}

/// The way between two squares over open ground: a sweep, and then a straight run.
#[derive(Clone, Copy)]
struct Dogleg {
    sweep: usize,
    swept: usize,
    straight: usize,
    run: usize,
}

impl Dogleg {
    #[inline(always)]
    fn new(steps: &Steps, neighbors: usize, from: Cell, to: Cell) -> Self {
        let [from, to] = [from, to].map(|cell| steps.frame.column_row(cell));
        let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
        let (left, up) = (usize::from(to[0] < from[0]), usize::from(to[1] < from[1]));
        let (horizontal, vertical) = (2 * left, 1 + 2 * up);
        if neighbors == 8 {
            Self {
                sweep: 4 + 2 * up + (left ^ up),
                swept: across.min(down),
                straight: if across > down { horizontal } else { vertical },
                run: across.abs_diff(down),
            }
        } else {
            Self { sweep: vertical, swept: down, straight: horizontal, run: across }
        }
    }
}

/// The tables and the goal of a search on squares with `N` neighbours.
struct Jumper<'a, const N: usize> {
    problem: &'a GridProblem<'a>,
    table: &'a JumpTable,
    goal: Cell,
    /// For each straight direction, a length that no clear run into the goal exceeds.
    approaches: [usize; 4],
    /// Whether a portal, a seam or cheap ground might beat a clear way to the goal.
    has_shortcuts: bool,
}

impl<'a, const N: usize> Jumper<'a, N> {
    const SWEEP: Units = if N == 8 { DIAGONAL } else { STRAIGHT };
    const SWEEPS: u8 = if N == 8 { 0xf0 } else { 0b1010 };

    fn new(problem: &'a GridProblem<'a>, table: &'a JumpTable, goal: Cell) -> Self {
        let approaches = [2, 3, 0, 1].map(|back| {
            let (mut index, mut steps) = (goal.index(), 0);
            for _ in 0..MOST_STOPS {
                let hop = table.entries[index][back] & !JUMP_POINT;
                if hop == 0 {
                    return steps;
                }
                index = index.wrapping_add_signed(table.steps.offsets[0][back] * isize::from(hop));
                steps += usize::from(hop);
            }
            usize::MAX
        });
        Self { problem, table, goal, approaches, has_shortcuts: problem.heuristic.has_shortcuts() }
    }

    /// Expands each node in turn.
    #[inline(always)]
    fn expand(&self, batch: &[Entry], successors: &mut Successors, workspace: &mut Workspace) {
        let mut count = 0;
        for (place, &from) in batch.iter().enumerate() {
            if self.is_irregular(from.cell) {
                // Nodes take effect in order, so that a budget cannot change which tie wins.
                self.relax(successors, std::mem::take(&mut count), workspace);
                self.expand_irregular(from, workspace);
            } else {
                count = self.list_successors(from, successors, count);
            }
            if place + 1 == batch.len() || count + MOST_SUCCESSORS > LISTED {
                self.relax(successors, std::mem::take(&mut count), workspace);
            }
        }
    }

    /// Queues those of the first `count` successors that improve their cells.
    #[inline(always)]
    fn relax(
        &self,
        Successors { slots, labels }: &mut Successors,
        count: usize,
        workspace: &mut Workspace,
    ) {
        let mut kept = 0;
        for row in 0..count.min(LISTED) {
            let (slot, label) = (slots[row], labels[row]);
            (slots[kept % LISTED], labels[kept % LISTED]) = (slot, label);
            kept += usize::from(workspace.g_scores.relax_untracked(slot as usize, label, PARENT));
        }
        workspace.g_scores.track(&slots[..kept]);
        let (improved, open_list) = (slots[..kept].iter().zip(&*labels), &mut workspace.open_list);
        // Asked for now, the entries are in the cache by the time that the cells are expanded.
        improved.clone().for_each(|(&slot, _)| prefetch_one(&self.table.entries[slot as usize]));
        let entries =
            improved.map(|(&slot, &cost)| Entry { cell: Cell::from_index(slot as usize), cost });
        // The usual case has a loop of its own, which keeps its numbers in registers.
        if self.has_shortcuts || !self.problem.landmarks.is_empty() {
            return self.queue_all(entries, open_list);
        }
        for entry in entries {
            open_list.push(g_score(entry.cost) + self.open_way_to_goal(entry.cell), entry);
        }
    }

    #[inline(never)]
    fn queue_all(&self, entries: impl Iterator<Item = Entry> + Clone, open_list: &mut BucketQueue) {
        // Asking for all the labels first lets their cache misses overlap.
        entries
            .clone()
            .filter_map(|it| self.problem.landmarks.get(it.cell.index()))
            .for_each(prefetch_one);
        for entry in entries {
            open_list.push(g_score(entry.cost) + self.estimate(entry.cell), entry);
        }
    }

    #[inline(never)]
    fn expand_irregular(&self, from: Entry, workspace: &mut Workspace) {
        let rate = self.problem.heuristic.rate();
        let mut offer = |step: Step| {
            let mut price = if step.length > 1.0 { DIAGONAL } else { STRAIGHT };
            if (step.ground, step.toll) != (rate, 0.0) {
                let cost =
                    price as f64 * f64::from(step.ground) + STRAIGHT as f64 * f64::from(step.toll);
                price = ((cost / f64::from(rate) + 0.5) as Units).max(1);
            }
            let g_score = (g_score(from.cost) + price).min(TOO_DEAR);
            let entry = Entry { cell: step.cell, cost: label(g_score, from.cell) };
            if workspace.g_scores.relax_untracked(step.cell.index(), entry.cost, PARENT) {
                workspace.g_scores.track(&[step.cell.index() as u32]);
                workspace.open_list.push(g_score + self.estimate(step.cell), entry);
            }
        };
        // With no toll, portal or seam on the map, the step table says all.
        let GridProblem { whole_table, has_links, grid, any, .. } = *self.problem;
        let Some(table) = whole_table.filter(|_| !has_links && grid.wrap() == Wrap::None) else {
            return any.each_move(true, from.cell, &mut |step, _| offer(step));
        };
        for direction in bits(table.masks[from.cell.index()]) {
            let cell = Cell::from_index(self.moved(from.cell.index(), direction, 1));
            let (length, ground) =
                (self.table.steps.length(direction), self.problem.open_cost(cell));
            offer(Step { cell, length, ground, toll: 0.0 });
        }
    }

    /// Adds to `count` successors each cell that a cheapest route through `from` could turn at
    /// next.
    #[inline(always)]
    fn list_successors(&self, from: Entry, successors: &mut Successors, mut count: usize) -> usize {
        let (index, so_far) = (from.cell.index(), g_score(from.cost));
        let mut list = |index: usize, g_score: Units, is_kept: bool| {
            successors.slots[count % LISTED] = index as u32;
            successors.labels[count % LISTED] = label(g_score, from.cell);
            count += usize::from(is_kept);
        };
        let run = |index: usize, direction: usize, g_score: Units| {
            let entry = self.table.entries[index][direction];
            let steps = match entry == JUMP_POINT | LONGEST_RUN {
                true => self.table.run(index, direction, usize::MAX),
                false => usize::from(entry & !JUMP_POINT),
            };
            (
                self.moved(index, direction, steps),
                g_score + steps as Units * STRAIGHT,
                entry & JUMP_POINT != 0,
            )
        };
        let home = Dogleg::new(&self.table.steps, N, from.cell, self.goal);
        if home.run <= self.approaches[home.straight] && self.is_clear(index, home) {
            list(self.goal.index(), so_far + self.open_way_to_goal(from.cell), true);
            if !self.has_shortcuts {
                return count;
            }
        }
        let directions = self.directions(from);
        for direction in bits(directions & !Self::SWEEPS) {
            let (end, g_score, is_jump_point) = run(index, direction, so_far);
            list(end, g_score, is_jump_point);
        }
        for sweep in bits(directions & Self::SWEEPS) {
            let (mut index, mut g_score, mut stops) = (index, so_far, 0);
            while let entry @ 1.. = self.table.entries[index][sweep] {
                let steps = entry & !JUMP_POINT;
                index = self.moved(index, sweep, steps.into());
                g_score += Units::from(steps) * Self::SWEEP;
                stops += 1;
                if stops == MOST_STOPS || entry != steps {
                    list(index, g_score, true);
                    break;
                }
                for direction in branches(sweep) {
                    let (end, g_score, is_jump_point) = run(index, direction, g_score);
                    list(end, g_score, is_jump_point);
                }
            }
        }
        count
    }

    /// The directions worth taking: on with a sweep that had to wait, or else straight on and
    /// round each corner that has just opened. An irregular cell has no mask here, so after a
    /// straight step out of one, both sides count as opened.
    #[inline(always)]
    fn directions(&self, at: Entry) -> u8 {
        let (masks, index, from) = (&self.table.masks, at.cell.index(), parent(at.cost));
        if from == at.cell {
            return masks[index];
        }
        let Dogleg { sweep, straight: arrival, run, .. } =
            Dogleg::new(&self.table.steps, N, from, at.cell);
        if run == 0 {
            let [one, other] = branches(sweep);
            return (1 << sweep | 1 << one | 1 << other) & masks[index];
        }
        let behind = masks[self.moved(index, arrival ^ 2, 1)];
        let sides = 1 << arrival | openings(arrival, behind, masks[index]);
        legal_steps(sides | 0xf0, Corners::BothOpen) & masks[index]
    }

    /// Whether an open cell is irregular. The count spares most maps a read from memory.
    #[inline(always)]
    fn is_irregular(&self, cell: Cell) -> bool {
        self.table.irregular_cells > 0 && self.table.masks[cell.index()] == 0
    }

    /// Whether a way meets no wall, nor any jump point on its straight part.
    #[inline(always)]
    fn is_clear(&self, mut index: usize, way: Dogleg) -> bool {
        let mut left = way.swept;
        while left > 0 {
            let steps = left.min((self.table.entries[index][way.sweep] & !JUMP_POINT).into());
            if steps == 0 {
                return false;
            }
            (index, left) = (self.moved(index, way.sweep, steps), left - steps);
        }
        self.table.run(index, way.straight, way.run) >= way.run
    }

    #[inline(always)]
    fn estimate(&self, cell: Cell) -> Units {
        let GridProblem { heuristic, landmarks, .. } = self.problem;
        match self.has_shortcuts {
            true => heuristic.estimate_on_grid(landmarks, cell),
            false => self.open_way_to_goal(cell).max(heuristic.landmark_estimate(landmarks, cell)),
        }
    }

    /// The octile or Manhattan distance to the goal.
    #[inline(always)]
    fn open_way_to_goal(&self, from: Cell) -> Units {
        let [from, to] = [from, self.goal].map(|cell| self.table.steps.frame.column_row(cell));
        let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as Units);
        let saving = if N == 8 { 2 * STRAIGHT - DIAGONAL } else { 0 };
        (across + down) * STRAIGHT - across.min(down) * saving
    }

    #[inline(always)]
    fn moved(&self, index: usize, direction: usize, steps: usize) -> usize {
        index.wrapping_add_signed(self.table.steps.offsets[0][direction] * steps as isize)
    }
}
