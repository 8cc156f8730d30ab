//! Which cells lead to which, when the caller says which are open.

use defilade_grid::{Cell, Terrain, Topology};

type Pair = (Cell, Cell);

/// A copy of a terrain's barriers and portals. Every list is sorted.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    barriers: Vec<Pair>,
    barrier_ends: Vec<Cell>,
    portals: Vec<Pair>,
    portals_back: Vec<Pair>,
    brushes: bool,
}

/// Whether a topology that is no grid has steps that depend on cells other than their ends.
/// Nothing tells where such steps are, so an edit anywhere may change them.
pub(crate) fn brushes<T: Topology>(topology: &T) -> bool {
    let asked = std::cell::Cell::new(false);
    if topology.as_grid().is_none() {
        let open = |_| {
            asked.set(true);
            true
        };
        topology.for_each_cell(|cell| topology.steps_out(cell, open, |_, _| {}));
    }
    asked.get()
}

fn barriers_of<T: Topology>(terrain: &Terrain<T>) -> impl Iterator<Item = Pair> {
    terrain.tolls().filter(|toll| toll.2.is_infinite()).map(|(from, to, _)| (from, to))
}

fn portals_of<T: Topology>(terrain: &Terrain<T>) -> impl Iterator<Item = Pair> {
    terrain.portals().map(|(from, to, _)| (from, to))
}

fn starting_at(pairs: &[Pair], cell: Cell) -> impl Iterator<Item = Cell> {
    let later = &pairs[pairs.partition_point(|pair| pair.0 < cell)..];
    later.iter().take_while(move |pair| pair.0 == cell).map(|pair| pair.1)
}

fn refill<V: Ord>(list: &mut Vec<V>, values: impl Iterator<Item = V>) {
    list.clear();
    list.extend(values);
    list.sort_unstable();
}

impl Links {
    pub(super) fn read<T: Topology>(&mut self, terrain: &Terrain<T>) {
        refill(&mut self.barriers, barriers_of(terrain));
        refill(&mut self.barrier_ends, self.barriers.iter().flat_map(|&(from, to)| [from, to]));
        refill(&mut self.portals, portals_of(terrain));
        refill(&mut self.portals_back, self.portals.iter().map(|&(from, to)| (to, from)));
        self.brushes = brushes(terrain.topology());
    }

    pub(super) fn are_those_of<T: Topology>(&self, terrain: &Terrain<T>) -> bool {
        barriers_of(terrain).eq(self.barriers.iter().copied())
            && portals_of(terrain).eq(self.portals.iter().copied())
    }

    #[inline]
    pub(super) fn has_barrier(&self, cell: Cell) -> bool {
        !self.barrier_ends.is_empty() && self.barrier_ends.binary_search(&cell).is_ok()
    }

    /// Whether every step that depends on `cell` joins two cells that `cell` joins as well.
    pub(super) fn is_self_contained(&self, cell: Cell) -> bool {
        !self.brushes && !self.has_barrier(cell)
    }

    pub(super) fn portal_ends(&self) -> impl Iterator<Item = Cell> {
        self.portals.iter().map(|portal| portal.0)
    }

    /// Visits the open cells that lead to `to`.
    #[inline]
    fn leading_to<T: Topology>(
        &self,
        topology: &T,
        to: Cell,
        open: impl Fn(Cell) -> bool + Copy,
        mut visit: impl FnMut(Cell),
    ) {
        topology.steps_in(to, open, |from, _| {
            if open(from) && !self.bars(from, to) {
                visit(from);
            }
        });
        starting_at(&self.portals_back, to).filter(|&from| open(from)).for_each(visit);
    }

    /// Visits the open cells that lead to `cell` or that it leads to, some perhaps twice.
    #[inline]
    pub(super) fn either_way<T: Topology>(
        &self,
        topology: &T,
        cell: Cell,
        open: impl Fn(Cell) -> bool + Copy,
        mut visit: impl FnMut(Cell),
    ) {
        self.leading_to(topology, cell, open, &mut visit);
        if topology.as_grid().is_none() || self.has_barrier(cell) {
            topology.steps_out(cell, open, |to, _| {
                if open(to) && !self.bars(cell, to) {
                    visit(to);
                }
            });
        }
        starting_at(&self.portals, cell).filter(|&to| open(to)).for_each(visit);
    }

    #[inline]
    fn bars(&self, from: Cell, to: Cell) -> bool {
        !self.barriers.is_empty() && self.barriers.binary_search(&(from, to)).is_ok()
    }
}
