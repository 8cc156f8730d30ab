//! The answer to a look.

use defilade_grid::{Border, Cell, Grid, Topology};

/// The cells that a look found, borrowed from its [`Vision`](crate::Vision).
///
/// Each comes once, the viewer's own first. The order of the rest depends only on the question
/// and the scene, and may change between releases.
#[derive(Debug)]
pub struct Seen<'a, T = Grid> {
    topology: &'a T,
    grid: &'a Grid,
    cells: &'a [Cell],
}

impl<'a, T: Topology> Seen<'a, T> {
    pub(crate) fn new(topology: &'a T, grid: &'a Grid, cells: &'a [Cell]) -> Self {
        Self { topology, grid, cells }
    }

    /// The cells, for inner loops.
    #[inline]
    pub fn cells(self) -> &'a [Cell] {
        self.cells
    }

    /// Their positions.
    pub fn positions(self) -> impl ExactSizeIterator<Item = T::Pos> + Clone + use<'a, T> {
        self.cells.iter().map(move |&cell| self.topology.position(cell))
    }

    /// Whether a position is among them. This scans the list: to draw a whole map, mark the
    /// [`positions`](Self::positions) in an array of your own.
    pub fn contains(self, at: T::Pos) -> bool {
        self.topology.cell(at).is_some_and(|cell| self.cells.contains(&cell))
    }

    /// Their border, as edges and as closed loops of world points.
    pub fn border(self) -> Border {
        self.grid.border(self.cells.iter().map(|&cell| self.grid.position(cell)))
    }

    pub(crate) fn in_reading_order(self) -> Vec<T::Pos> {
        let mut cells = self.cells.to_vec();
        cells.sort_unstable();
        cells.into_iter().map(|cell| self.topology.position(cell)).collect()
    }
}

impl<T> Clone for Seen<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Seen<'_, T> {}
