//! A topology that is no grid.

use defilade_grid::{Cell, Frame, Topology};

/// Places at these points. Each leads to the next, and the last back to the first.
#[derive(Clone, Debug)]
pub(crate) struct Circuit(pub(crate) Vec<[f32; 2]>);

impl Topology for Circuit {
    type Pos = usize;

    fn frame(&self) -> Frame {
        Frame::flat(self.0.len()).unwrap()
    }

    fn cell(&self, at: usize) -> Option<Cell> {
        (at < self.0.len()).then(|| Cell::from_index(at))
    }

    fn position(&self, cell: Cell) -> usize {
        cell.index()
    }

    fn center(&self, cell: Cell) -> [f32; 2] {
        self.0[cell.index()]
    }

    fn steps_out(&self, from: Cell, _: impl Fn(Cell) -> bool, mut visit: impl FnMut(Cell, f32)) {
        visit(Cell::from_index((from.index() + 1) % self.0.len()), 1.0);
    }

    fn steps_in(&self, to: Cell, _: impl Fn(Cell) -> bool, mut visit: impl FnMut(Cell, f32)) {
        visit(Cell::from_index((to.index() + self.0.len() - 1) % self.0.len()), 1.0);
    }
}
