//! Which cells are joined to which.

mod label;
mod links;
mod race;
mod seal;

use std::fmt;

use defilade_grid::{Cell, Class, Grid, Revision, Terrain, Topology};

use links::Links;
pub(crate) use links::brushes;
use race::{Outcome, Race};
pub use seal::SealCheck;

use crate::atlas::has_moved_on;

/// The label of a wall.
const CLOSED: u32 = 0;

/// One of the [`Components`] of a map. It has a meaning only until their next update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component(u32);

/// The islands of open ground that one class has on a terrain.
///
/// Two open cells are in one component if steps and portals join them, taken in either direction.
/// So no route leads from one component to another, but a one-way step or a gap too narrow for a
/// wide unit may still leave none inside one.
///
/// ```
/// use defilade_grid::{Class, Grid, Terrain, Tile};
/// use defilade_path::Components;
///
/// let mut terrain = Terrain::new(Grid::squares(5, 1)?);
/// let mut islands = Components::new(&terrain, Class::WALKING);
/// terrain.set([2, 0], Tile::WALL)?;
/// islands.update(&terrain);
/// assert_eq!(islands.count(), 2);
/// assert!(!islands.are_connected([0, 0], [4, 0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Components<T: Topology = Grid> {
    topology: T,
    class: Class,
    seen: Revision,
    /// Edits are applied one at a time, so between two of them these, and not the terrain, tell
    /// which cells are open.
    labels: Vec<u32>,
    /// The number of cells with each label.
    sizes: Vec<u32>,
    /// Labels that no cell has.
    spare: Vec<u32>,
    links: Links,
    race: Race,
    cells: Vec<Cell>,
    forest: Vec<u32>,
}

impl<T: Topology> Components<T> {
    /// Labels the whole terrain.
    pub fn new(terrain: &Terrain<T>, class: Class) -> Self {
        let mut components = Self {
            topology: terrain.topology().clone(),
            class,
            seen: terrain.revision(),
            labels: Vec::new(),
            sizes: Vec::new(),
            spare: Vec::new(),
            links: Links::default(),
            race: Race::default(),
            cells: Vec::new(),
            forest: Vec::new(),
        };
        components.rebuild(terrain);
        components
    }

    /// Catches up with the terrain's edits, and gives the components that [`new`](Self::new) would.
    ///
    /// A wall that goes up or comes down costs about as much as the smaller side that it parts or
    /// joins. A change to portals or barriers, or another terrain, is labelled afresh.
    pub fn update(&mut self, terrain: &Terrain<T>) {
        if self.seen != terrain.revision() && self.follow_edits(terrain).is_none() {
            self.rebuild(terrain);
        }
        self.seen = terrain.revision();
    }

    /// Whether movement on the terrain may have changed since the last update.
    pub fn is_stale(&self, terrain: &Terrain<T>) -> bool {
        has_moved_on(terrain, self.seen)
    }

    /// The class whose components these are.
    pub fn class(&self) -> Class {
        self.class
    }

    /// The component of a position, or `None` on a wall or off the map.
    #[inline]
    pub fn get(&self, at: T::Pos) -> Option<Component> {
        self.of_cell(self.topology.cell(at)?)
    }

    /// Whether both positions are open and in one component.
    #[inline]
    pub fn are_connected(&self, one: T::Pos, other: T::Pos) -> bool {
        self.get(one).is_some_and(|component| self.get(other) == Some(component))
    }

    /// The number of cells in a position's component: 0 on a wall or off the map.
    pub fn size_at(&self, at: T::Pos) -> usize {
        self.get(at).map_or(0, |Component(label)| self.sizes[label as usize] as usize)
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.sizes.len() - 1 - self.spare.len()
    }

    #[inline]
    pub(crate) fn of_cell(&self, cell: Cell) -> Option<Component> {
        self.labels.get(cell.index()).copied().filter(|&label| label != CLOSED).map(Component)
    }

    /// `None` means that the labels are left half done, as labelling afresh is needed or cheaper.
    fn follow_edits(&mut self, terrain: &Terrain<T>) -> Option<()> {
        let edited = terrain.edits_since(self.seen)?.filter(|edit| edit.movement);
        if edited.clone().next().is_some() && !self.links.are_those_of(terrain) {
            return None;
        }
        let costs = terrain.costs(self.class);
        // Visiting a cell here costs as much as labelling some dozens by rows.
        let mut allowance = 256 + self.labels.len() / 32;
        // Opening first avoids parting what a later edit would join again.
        for opens in [true, false] {
            for cell in edited.clone().map(|edit| edit.cell) {
                let is_open = costs[cell.index()].is_finite();
                if is_open != opens || is_open == self.of_cell(cell).is_some() {
                    continue;
                }
                if !self.links.is_self_contained(cell) {
                    return None;
                }
                let visited =
                    if opens { self.open(cell, allowance) } else { self.close(cell, allowance) };
                allowance = allowance.checked_sub(visited?)?;
            }
        }
        Some(())
    }

    /// Gives `cell`, and all that it joins, the label of the largest component beside it.
    fn open(&mut self, cell: Cell, allowance: usize) -> Option<usize> {
        self.labels[cell.index()] = self.fresh_label();
        self.sizes[self.labels[cell.index()] as usize] = 1;
        self.list_neighbors(cell);
        let labels = self.cells.iter().chain([&cell]).map(|cell| self.labels[cell.index()]);
        let largest = labels.max_by_key(|&label| self.sizes[label as usize])?;
        let Self { topology, links, cells, .. } = self;
        cells.push(cell);
        let mut visited = 0;
        while let Some(cell) = cells.pop() {
            if self.labels[cell.index()] == largest {
                continue;
            }
            visited += 1;
            if visited > allowance {
                return None;
            }
            let old = std::mem::replace(&mut self.labels[cell.index()], largest);
            self.sizes[largest as usize] += 1;
            self.sizes[old as usize] -= 1;
            if self.sizes[old as usize] == 0 {
                self.spare.push(old);
            }
            let open = |cell: Cell| self.labels[cell.index()] != CLOSED;
            links.either_way(topology, cell, open, |next| cells.push(next));
        }
        Some(visited)
    }

    /// Takes `cell` out, and gives a new label to each piece that this cuts off.
    fn close(&mut self, cell: Cell, allowance: usize) -> Option<usize> {
        self.list_neighbors(cell);
        let old = std::mem::replace(&mut self.labels[cell.index()], CLOSED);
        self.sizes[old as usize] -= 1;
        if self.sizes[old as usize] == 0 {
            self.spare.push(old);
        }
        let open = |cell: Cell| self.labels[cell.index()] != CLOSED;
        match self.race.run(&self.topology, &self.links, open, &self.cells, allowance) {
            Outcome::TooLong => return None,
            Outcome::Joined => {}
            Outcome::Parted => {
                for team in 0..self.cells.len() {
                    if self.race.is_cut_off(team) {
                        let label = self.fresh_label();
                        for cell in self.race.cells_of(team) {
                            self.labels[cell.index()] = label;
                            self.sizes[label as usize] += 1;
                        }
                        self.sizes[old as usize] -= self.sizes[label as usize];
                    }
                }
            }
        }
        Some(self.race.visited())
    }

    fn list_neighbors(&mut self, cell: Cell) {
        self.cells.clear();
        let open = |cell: Cell| self.labels[cell.index()] != CLOSED;
        self.links.either_way(&self.topology, cell, open, |next| self.cells.push(next));
    }

    fn fresh_label(&mut self) -> u32 {
        self.spare.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        })
    }
}

impl<T: Topology> fmt::Debug for Components<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut f = f.debug_struct("Components");
        f.field("class", &self.class).field("count", &self.count()).finish_non_exhaustive()
    }
}
