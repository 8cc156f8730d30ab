//! One geometry for squares and hexes.
//!
//! The plane round a viewer is cut into sectors: eight on squares and six on hexes. In each, the
//! row at depth `d` has the columns `0..=d`, and a line of slope `s` crosses it in the column
//! nearest to `s × d`. That is both the hex line and the line of symmetric shadowcasting.

use defilade_grid::{Kind, squared_reach};

/// A step across the plane. On hexes it counts half cells along the shifted rows or columns, so
/// that steps add up whatever the parity of their start.
pub(crate) type Offset = [i32; 2];

/// The arrangement of cell centres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Squares,
    Pointy,
    Flat,
}

/// A wedge between two spokes of cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    /// Its place in [`Lattice::sectors`].
    pub(crate) number: usize,
    /// From one row to the next.
    pub(crate) out: Offset,
    /// From one column to the next.
    pub(crate) aside: Offset,
    /// Neighbouring sectors share a spoke, and one reports it. This one has either column 0 or its
    /// last column.
    pub(crate) owns_first: bool,
}

/// A cell's place in a sector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) depth: i32,
    pub(crate) column: i32,
}

const fn sector(number: usize, out: Offset, aside: Offset, owns_first: bool) -> Sector {
    Sector { number, out, aside, owns_first }
}

const OCTANTS: [Sector; 8] = [
    sector(0, [1, 0], [0, 1], true),
    sector(1, [0, 1], [1, 0], false),
    sector(2, [0, 1], [-1, 0], true),
    sector(3, [-1, 0], [0, 1], false),
    sector(4, [-1, 0], [0, -1], true),
    sector(5, [0, -1], [-1, 0], false),
    sector(6, [0, -1], [1, 0], true),
    sector(7, [1, 0], [0, -1], false),
];
const POINTY_SEXTANTS: [Sector; 6] =
    sextants([[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]]);
const FLAT_SEXTANTS: [Sector; 6] = sextants([[1, 1], [0, 2], [-1, 1], [-1, -1], [0, -2], [1, -1]]);

const fn sextants(neighbors: [Offset; 6]) -> [Sector; 6] {
    let mut sextants = [OCTANTS[0]; 6];
    let mut turn = 0;
    while turn < 6 {
        sextants[turn] = sector(turn, neighbors[turn], neighbors[(turn + 2) % 6], true);
        turn += 1;
    }
    sextants
}

impl Sector {
    #[inline]
    pub(crate) fn offset(self, Place { depth, column }: Place) -> Offset {
        [0, 1].map(|axis| depth * self.out[axis] + column * self.aside[axis])
    }

    #[inline]
    pub(crate) fn owns(self, Place { depth, column }: Place) -> bool {
        column != if self.owns_first { depth } else { 0 }
    }
}

impl Lattice {
    #[inline]
    pub(crate) fn of(kind: Kind) -> Self {
        match kind.stagger() {
            None => Self::Squares,
            Some(stagger) if stagger.is_pointy() => Self::Pointy,
            Some(_) => Self::Flat,
        }
    }

    #[inline]
    pub(crate) fn sectors(self) -> &'static [Sector] {
        match self {
            Self::Squares => &OCTANTS,
            Self::Pointy => &POINTY_SEXTANTS,
            Self::Flat => &FLAT_SEXTANTS,
        }
    }

    /// The steps across a cell's sides.
    pub(crate) fn sides(self) -> impl Iterator<Item = Offset> {
        self.sectors().iter().filter(|sector| sector.owns_first).map(|sector| sector.out)
    }

    /// The right shift on each axis that turns an offset's units into columns and rows.
    #[inline]
    pub(crate) fn halving(self) -> [u32; 2] {
        [u32::from(self == Self::Pointy), u32::from(self == Self::Flat)]
    }

    /// A whole number that grows with direct distance: its square on squares, itself on hexes.
    #[inline]
    pub(crate) fn length(self, offset: Offset) -> u32 {
        let [x, y] = offset.map(i32::unsigned_abs);
        match self {
            Self::Squares => x * x + y * y,
            Self::Pointy => y.max((x + y) / 2),
            Self::Flat => x.max((x + y) / 2),
        }
    }

    /// The [`length`](Self::length) of a place, which is the same in every sector.
    pub(crate) fn length_at(self, place: Place) -> u32 {
        self.length(self.sectors()[0].offset(place))
    }

    /// The greatest [`length`](Self::length) within a radius.
    #[inline]
    pub(crate) fn reach(self, radius: f32) -> u32 {
        match self {
            Self::Squares => squared_reach(radius).unwrap_or(0),
            Self::Pointy | Self::Flat => radius as u32,
        }
    }

    /// A sector that holds `offset`, and its place there.
    #[inline]
    pub(crate) fn place(self, offset: Offset) -> (Sector, Place) {
        let cross = |a: Offset, b: Offset| a[0] * b[1] - a[1] * b[0];
        let places = self.sectors().iter().map(|&sector| {
            // A step out and a step aside span one cell: an area of ±1, or of 2 half cells.
            let (sign, halve) = (cross(sector.out, sector.aside).signum(), self != Self::Squares);
            let areas = [cross(offset, sector.aside), cross(sector.out, offset)];
            let [depth, column] = areas.map(|area| (area * sign) >> u32::from(halve));
            (sector, Place { depth, column })
        });
        let mut holding = places.filter(|(_, place)| (0..=place.depth).contains(&place.column));
        holding.next().expect("the sectors cover the plane")
    }
}
