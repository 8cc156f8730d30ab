//! Whether a building would seal a maze.

use defilade_grid::{Cell, Mix, Topology};

use super::{Links, Outcome, Race};
use crate::ground::Pos;
use crate::moves::Moves;
use crate::{Ground, Mover, PathError};

const PLANNED: u8 = 1;
const START: u8 = 2;
const REACHED: u8 = 4;

/// Reusable scratch that answers "would building here seal the maze?" and changes no terrain.
///
/// ```
/// use defilade_grid::{Class, Grid, Terrain};
/// use defilade_path::SealCheck;
///
/// let terrain = Terrain::new(Grid::squares(9, 2)?);
/// let (spawns, exits) = ([[0, 0]], [[8, 0]]);
/// let mut check = SealCheck::new();
/// assert!(!check.would_seal(&terrain, Class::WALKING, &[[4, 0]], &spawns, &exits)?);
/// assert!(check.would_seal(&terrain, Class::WALKING, &[[4, 0], [4, 1]], &spawns, &exits)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SealCheck {
    /// Flags for each slot. All are 0 between calls.
    marks: Vec<u8>,
    queue: Vec<Cell>,
    /// The positions that the building would deny the mover.
    planned: Vec<Cell>,
    race: Race,
}

impl SealCheck {
    /// Empty scratch. It grows to fit the map on first use.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether some start that has a route to a goal now would have none with walls on all of
    /// `building`. One-way steps, portals and width count as they do for routes.
    ///
    /// Building on such a start, or on the only goal that it can reach, seals it. A start that
    /// has no route as it is, or stands on a wall, is left out.
    ///
    /// # Errors
    /// If a position is off the map, the width or a closure's cost is out of range, or the mover is
    /// wide and the map is no grid.
    pub fn would_seal<G: Ground>(
        &mut self,
        ground: &G,
        mover: impl Into<Mover>,
        building: &[Pos<G>],
        starts: &[Pos<G>],
        goals: &[Pos<G>],
    ) -> Result<bool, PathError> {
        let (topology, calm) = (ground.topology(), Mix::new());
        let moves = Moves::new(ground, mover.into(), &calm)?;
        for &at in building.iter().chain(starts).chain(goals) {
            topology.locate(at)?;
        }
        self.marks.resize(topology.frame().slots(), 0);
        self.planned.clear();
        for cell in cells(topology, building) {
            moves.positions_over(cell, |cell| self.planned.push(cell));
        }
        self.planned.iter().for_each(|cell| self.marks[cell.index()] |= PLANNED);
        let is_planned = |cell: Cell| self.marks[cell.index()] & PLANNED != 0;
        let covers_an_end = cells(topology, starts).chain(cells(topology, goals)).any(is_planned);

        let mut seals = false;
        if covers_an_end || !self.has_way_round(&moves) {
            let mut waiting = 0;
            for start in cells(topology, starts).filter(|&start| moves.is_open(start)) {
                waiting += usize::from(self.marks[start.index()] & START == 0);
                self.marks[start.index()] |= START;
            }
            waiting -= self.strike_off_starts(&moves, goals, PLANNED, waiting);
            seals = waiting > 0 && self.strike_off_starts(&moves, goals, 0, 1) > 0;
        }
        let marked = self.planned.iter().copied().chain(cells(topology, starts));
        marked.for_each(|cell| self.marks[cell.index()] = 0);
        moves.check().map(|()| seals)
    }

    /// Whether it is quickly seen that all the cells beside the building stay joined.
    fn has_way_round<G: Ground>(&mut self, moves: &Moves<'_, G>) -> bool {
        // Only where every move can be made both ways does "joined" mean "reachable".
        let topology = moves.topology();
        let is_two_way = moves.links.is_none_or(|terrain| {
            terrain.portals().len() == 0 && terrain.tolls().all(|toll| toll.2.is_finite())
        });
        if topology.as_grid().is_none() || !is_two_way {
            return false;
        }
        let (links, was_open) = (Links::default(), |cell| moves.is_open(cell));
        let stays_open = |cell: Cell| was_open(cell) && self.marks[cell.index()] & PLANNED == 0;
        self.queue.clear();
        for &cell in self.planned.iter().filter(|&&cell| was_open(cell)) {
            links.either_way(topology, cell, was_open, |next| {
                if stays_open(next) {
                    self.queue.push(next);
                }
            });
        }
        let allowance = 64 + self.marks.len() / 8;
        self.race.run(topology, &links, stays_open, &self.queue, allowance) == Outcome::Joined
    }

    /// Spreads back from the goals, round cells with a flag in `closed`, until `enough` starts are
    /// found. Unmarks those that it finds, and counts them.
    fn strike_off_starts<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        goals: &[Pos<G>],
        closed: u8,
        enough: usize,
    ) -> usize {
        let (topology, queue) = (moves.topology(), &mut self.queue);
        let marks = std::cell::Cell::from_mut(&mut self.marks[..]).as_slice_of_cells();
        let open = |cell: Cell| marks[cell.index()].get() & closed == 0 && moves.is_open(cell);
        let reach = |queue: &mut Vec<Cell>, cell: Cell| {
            let mark = &marks[cell.index()];
            if mark.get() & REACHED == 0 && open(cell) {
                mark.set(mark.get() | REACHED);
                queue.push(cell);
            }
        };
        queue.clear();
        cells(topology, goals).for_each(|goal| reach(queue, goal));
        let (mut found, mut head) = (0, 0);
        while found < enough && head < queue.len() {
            let cell = queue[head];
            head += 1;
            let mark = &marks[cell.index()];
            found += usize::from(mark.replace(mark.get() & !START) & START != 0);
            topology.steps_in(cell, open, |from, _| {
                if moves.toll(from, cell).is_finite() {
                    reach(queue, from);
                }
            });
            if let Some(terrain) = moves.links {
                terrain.portals_in(cell).for_each(|(from, _)| reach(queue, from));
            }
        }
        queue.iter().for_each(|cell| marks[cell.index()].update(|mark| mark & !REACHED));
        found
    }
}

fn cells<T: Topology>(topology: &T, positions: &[T::Pos]) -> impl Iterator<Item = Cell> {
    positions.iter().filter_map(|&at| topology.cell(at))
}
