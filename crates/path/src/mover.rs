//! Who is moving.

use defilade_grid::{Class, Grid, Hex, Topology};

use crate::PathError;

/// A way of moving and a width. The default walks, and is one cell wide.
///
/// A wide mover stands where every cell under it is open, and pays for the dearest of them. It
/// reads danger and takes portals at its position, which is `@` here:
///
/// ```text
/// width      2       3         2        3
///           @ o    o o o      @ o      o o
///           o o    o @ o       o      o @ o
///                  o o o               o o
///             squares            hexes
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mover {
    class: Class,
    width: u32,
}

impl Mover {
    /// The greatest width, in cells.
    pub const MAX_WIDTH: u32 = 16;

    /// A mover of this class, one cell wide.
    pub const fn new(class: Class) -> Self {
        Self { class, width: 1 }
    }

    /// Sets the width: from 1 to [`MAX_WIDTH`](Self::MAX_WIDTH) cells, and over 1 only on grids.
    /// It is checked when the mover is used.
    #[must_use]
    pub const fn with_width(self, width: u32) -> Self {
        Self { width, ..self }
    }

    /// Which of a tile's costs it pays.
    pub const fn class(self) -> Class {
        self.class
    }

    /// How many cells wide it is.
    pub const fn width(self) -> u32 {
        self.width
    }

    /// Checks that it can move on this map.
    pub(crate) fn check(self, topology: &impl Topology) -> Result<(), PathError> {
        match self.width {
            1 => Ok(()),
            2..=Self::MAX_WIDTH => topology.as_grid().map(drop).ok_or(PathError::NotAGrid),
            width => Err(PathError::Width(width)),
        }
    }

    /// The positions under a mover at `at`, in a fixed order. They may be off the map.
    pub(crate) fn footprint(self, grid: &Grid, at: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
        let (back, ahead) = ((self.width as i32 - 1) / 2, self.width as i32 / 2);
        let stagger = grid.kind().stagger();
        let offsets = (-back..=ahead).flat_map(move |y| (-back..=ahead).map(move |x| [x, y]));
        offsets.filter_map(move |[x, y]| match stagger {
            None => Some([at[0] + x, at[1] + y]),
            Some(stagger) => (-back..=ahead)
                .contains(&(x + y))
                .then(|| stagger.position(stagger.hex(at) + Hex::new(x, y))),
        })
    }
}

impl Default for Mover {
    fn default() -> Self {
        Self::new(Class::WALKING)
    }
}

impl From<Class> for Mover {
    fn from(class: Class) -> Self {
        Self::new(class)
    }
}
