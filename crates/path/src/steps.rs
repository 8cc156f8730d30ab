//! Steps as fixed offsets in memory, on grids that do not wrap.

use defilade_grid::{Cell, Corners, Frame, Grid, Kind, Topology, Wrap};

/// The neighbours of any cell, in the order of [`Grid::directions`]. Padding is a wall, so no step
/// needs a test for the edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Steps {
    pub(crate) kind: Kind,
    pub(crate) corners: Corners,
    pub(crate) frame: Frame,
    /// For cells in even and odd lines of the frame, which differ only on hexes.
    pub(crate) offsets: [[isize; 8]; 2],
    /// 4, 6 or 8.
    pub(crate) count: usize,
}

impl Steps {
    pub(crate) fn of(topology: &impl Topology) -> Option<Self> {
        Self::inside_seams(topology.as_grid().filter(|grid| grid.wrap() == Wrap::None)?)
    }

    /// Steps that hold for every cell that is not on a seam.
    pub(crate) fn inside_seams(topology: &impl Topology) -> Option<Self> {
        let grid: &Grid = topology.as_grid()?;
        let (frame, first) = (grid.frame(), grid.first());
        let offsets = [0, 1].map(|parity| {
            let mut offsets = [0; 8];
            for (offset, &[x, y]) in
                offsets.iter_mut().zip(grid.directions(first.map(|n| n + parity)))
            {
                *offset = x as isize + y as isize * frame.stride() as isize;
            }
            offsets
        });
        let count = grid.directions(first).len();
        Some(Self { kind: grid.kind(), corners: grid.corners(), frame, offsets, count })
    }

    /// What to add to a cell's index to reach each neighbour.
    #[inline(always)]
    pub(crate) fn offsets(&self, cell: Cell) -> &[isize; 8] {
        match self.kind.stagger() {
            None => &self.offsets[0],
            Some(stagger) => {
                &self.offsets[self.frame.column_row(cell)[usize::from(stagger.is_pointy())] % 2]
            }
        }
    }

    /// A bit for each step that may be taken out of a cell, given each cell's cost.
    #[inline(always)]
    pub(crate) fn mask(&self, costs: &[f32], cell: Cell) -> u8 {
        match self.count {
            8 => self.mask_of::<8>(costs, cell),
            6 => self.mask_of::<6>(costs, cell),
            _ => self.mask_of::<4>(costs, cell),
        }
    }

    /// [`mask`](Self::mask), where `N` is known to be the number of neighbours.
    #[inline(always)]
    pub(crate) fn mask_of<const N: usize>(&self, costs: &[f32], cell: Cell) -> u8 {
        let offsets = if N == 6 { self.offsets(cell) } else { &self.offsets[0] };
        let mut open = 0;
        for (direction, &offset) in offsets[..N].iter().enumerate() {
            let cost = costs[cell.index().wrapping_add_signed(offset)];
            open |= u8::from(cost < f32::INFINITY) << direction;
        }
        if N == 8 { legal_steps(open, self.corners) } else { open }
    }
}

/// Which of the open squares round a cell the corner rule lets a mover step to.
#[inline(always)]
pub(crate) fn legal_steps(open: u8, corners: Corners) -> u8 {
    // Diagonal 4 + n lies between sides n and n + 1.
    let (one_side, other_side) = (open << 4, (open & 0b1110) << 3 | open << 7);
    open & match corners {
        Corners::BothOpen => 0x0f | one_side & other_side,
        Corners::OneOpen => 0x0f | one_side | other_side,
        Corners::Ignore => 0xff,
    }
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn bits(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize % 8)?;
        mask &= mask - 1;
        Some(place)
    })
}
