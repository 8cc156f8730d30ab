//! Whether a building would seal a maze.

use defilade_grid::{Cell, Class, OffMap, Terrain, Topology};

use super::{Links, Outcome, Race};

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
    links: Links,
    race: Race,
}

impl SealCheck {
    /// Empty scratch. It grows to fit the map on first use.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether some start that has a route to a goal now would have none with walls on all of
    /// `building`. One-way steps and portals count as they do for routes.
    ///
    /// Building on such a start, or on the only goal that it can reach, seals it. A start that
    /// has no route as it is, or stands on a wall, is left out.
    ///
    /// # Errors
    /// If a position is off the map.
    pub fn would_seal<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        class: Class,
        building: &[T::Pos],
        starts: &[T::Pos],
        goals: &[T::Pos],
    ) -> Result<bool, OffMap> {
        let topology = terrain.topology();
        for &at in building.iter().chain(starts).chain(goals) {
            topology.locate(at)?;
        }
        self.marks.resize(topology.frame().slots(), 0);
        self.links.read(terrain);
        let costs = terrain.costs(class);
        cells(topology, building).for_each(|cell| self.marks[cell.index()] |= PLANNED);
        let is_planned = |cell: Cell| self.marks[cell.index()] & PLANNED != 0;
        let covers_an_end = cells(topology, starts).chain(cells(topology, goals)).any(is_planned);

        let mut seals = false;
        if covers_an_end || !self.has_way_round(topology, costs, building) {
            let mut waiting = 0;
            for start in cells(topology, starts).filter(|start| costs[start.index()].is_finite()) {
                waiting += usize::from(self.marks[start.index()] & START == 0);
                self.marks[start.index()] |= START;
            }
            waiting -= self.strike_off_starts(topology, costs, goals, PLANNED, waiting);
            seals = waiting > 0 && self.strike_off_starts(topology, costs, goals, 0, 1) > 0;
        }
        let marked = cells(topology, building).chain(cells(topology, starts));
        marked.for_each(|cell| self.marks[cell.index()] = 0);
        Ok(seals)
    }

    /// Whether it is quickly seen that all the cells beside the building stay joined.
    fn has_way_round<T: Topology>(
        &mut self,
        topology: &T,
        costs: &[f32],
        building: &[T::Pos],
    ) -> bool {
        // Only where every move can be made both ways does "joined" mean "reachable".
        if topology.as_grid().is_none() || !self.links.is_empty() {
            return false;
        }
        let was_open = |cell: Cell| costs[cell.index()].is_finite();
        let stays_open = |cell: Cell| was_open(cell) && self.marks[cell.index()] & PLANNED == 0;
        self.queue.clear();
        for cell in cells(topology, building).filter(|&cell| was_open(cell)) {
            self.links.either_way(topology, cell, was_open, |next| {
                if stays_open(next) {
                    self.queue.push(next);
                }
            });
        }
        let allowance = 64 + costs.len() / 8;
        self.race.run(topology, &self.links, stays_open, &self.queue, allowance) == Outcome::Joined
    }

    /// Spreads back from the goals, round cells with a flag in `closed`, until `enough` starts are
    /// found. Unmarks those that it finds, and counts them.
    fn strike_off_starts<T: Topology>(
        &mut self,
        topology: &T,
        costs: &[f32],
        goals: &[T::Pos],
        closed: u8,
        enough: usize,
    ) -> usize {
        let marks = std::cell::Cell::from_mut(&mut self.marks[..]).as_slice_of_cells();
        let open =
            |cell: Cell| costs[cell.index()].is_finite() && marks[cell.index()].get() & closed == 0;
        let reach = |queue: &mut Vec<Cell>, cell: Cell| {
            let mark = &marks[cell.index()];
            if mark.replace(mark.get() | REACHED) & REACHED == 0 {
                queue.push(cell);
            }
        };
        let queue = &mut self.queue;
        queue.clear();
        cells(topology, goals).filter(|&goal| open(goal)).for_each(|goal| reach(queue, goal));
        let (mut found, mut head) = (0, 0);
        while found < enough && head < queue.len() {
            let cell = queue[head];
            head += 1;
            let mark = &marks[cell.index()];
            found += usize::from(mark.replace(mark.get() & !START) & START != 0);
            self.links.leading_to(topology, cell, open, |next| reach(queue, next));
        }
        queue.iter().for_each(|cell| marks[cell.index()].update(|mark| mark & !REACHED));
        found
    }
}

fn cells<T: Topology>(topology: &T, positions: &[T::Pos]) -> impl Iterator<Item = Cell> {
    positions.iter().filter_map(|&at| topology.cell(at))
}
