//! One geometry for squares and hexes.
//!
//! Both are symmetric about the viewer's row and column, so the plane round a viewer is four
//! mirror images of one *quadrant*. A quadrant is two *sectors*: two octants on squares, and a
//! sextant and a half on hexes.
//!
//! ```text
//!            depth 1 2 3 4
//!   column 0     @ o o o o    In a sector, the row at depth d has the columns 0 to d.
//!          1       o o o o    A line of slope s crosses that row in the column nearest
//!          2         o o o    to s × d. That is the line of symmetric shadowcasting on
//!          3           o o    squares. On hexes the same numbers, with slanted axes,
//!          4             o    give the hex line.
//! ```

use defilade_grid::{Kind, squared_reach};

/// A step across the plane. On hexes it is in doubled coordinates: it counts half cells along the
/// shifted rows or columns, so that steps add up whatever the parity of their start.
pub(crate) type Offset = [i32; 2];

/// Twice the signed area between two offsets. It is positive if `b` is clockwise from `a`.
#[inline]
pub(crate) fn cross(a: Offset, b: Offset) -> i32 {
    a[0] * b[1] - a[1] * b[0]
}

#[inline]
pub(crate) fn add(a: Offset, b: Offset) -> Offset {
    [a[0] + b[0], a[1] + b[1]]
}

/// The arrangement of cell centres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Squares,
    Pointy,
    Flat,
}

/// A quarter of the plane. Bit 0 is set to the left of the viewer, and bit 1 above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quadrant(usize);

impl Quadrant {
    /// The quadrant in which both coordinates are positive. Tables are written for it.
    pub(crate) const FIRST: Self = Self(0);
    pub(crate) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// The quadrant that holds an offset. On an axis it is the one with positive coordinates.
    #[inline(always)]
    pub(crate) fn of([x, y]: Offset) -> Self {
        Self(usize::from(x < 0) + 2 * usize::from(y < 0))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 % 4
    }

    /// 0 to the right of the viewer and 1 to its left.
    #[inline(always)]
    pub(crate) fn side(self) -> usize {
        self.0 & 1
    }

    /// The image here of an offset in the first quadrant.
    #[inline(always)]
    pub(crate) fn mirror(self, [x, y]: Offset) -> Offset {
        [if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y }]
    }
}

/// The cells between two spokes, as rows and columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    /// From one row to the next.
    pub(crate) out: Offset,
    /// From one column to the next.
    pub(crate) aside: Offset,
    /// Whether the quadrant ends at a slope of ½, not 1.
    pub(crate) is_half: bool,
}

/// A cell's place in a sector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) depth: i32,
    pub(crate) column: i32,
}

impl Sector {
    #[inline]
    pub(crate) fn offset(self, Place { depth, column }: Place) -> Offset {
        [0, 1].map(|axis| depth * self.out[axis] + column * self.aside[axis])
    }

    /// Whether a line is nudged clockwise, if a `lean` of 1 takes it to lower columns and 0 to higher.
    #[inline]
    pub(crate) fn is_clockwise(self, lean: i32) -> bool {
        (cross(self.out, self.aside) > 0) == (lean == 0)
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
    pub(crate) fn sectors(self, quadrant: Quadrant) -> [Sector; 2] {
        let [whole, second] = match self {
            Self::Squares => [[[1, 0], [0, 1]], [[0, 1], [1, 0]]],
            Self::Pointy => [[[2, 0], [-1, 1]], [[1, 1], [-2, 0]]],
            Self::Flat => [[[0, 2], [1, -1]], [[1, 1], [0, -2]]],
        };
        let sector = |[out, aside]: [Offset; 2], is_half| Sector {
            out: quadrant.mirror(out),
            aside: quadrant.mirror(aside),
            is_half,
        };
        [sector(whole, false), sector(second, self != Self::Squares)]
    }

    /// The steps across a cell's sides, clockwise, in the order of the grid's directions.
    #[inline]
    pub(crate) fn sides(self) -> &'static [Offset] {
        match self {
            Self::Squares => &[[1, 0], [0, 1], [-1, 0], [0, -1]],
            Self::Pointy => &[[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]],
            Self::Flat => &[[1, 1], [0, 2], [-1, 1], [-1, -1], [0, -2], [1, -1]],
        }
    }

    /// The number of the side that a step crosses, or `None` for a diagonal.
    #[inline]
    pub(crate) fn side_of(self, step: Offset) -> Option<usize> {
        self.sides().iter().position(|&side| side == step)
    }

    /// The right shift on each axis that turns an offset's units into columns and rows.
    #[inline(always)]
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

    /// A key by which a line from the viewer meets cells in rising order: the
    /// [`length`](Self::length), and then the Euclidean distance, which also sorts a row of hexes.
    pub(crate) fn order(self, offset: Offset) -> (u32, i64) {
        (self.length(offset), self.dot(offset, offset))
    }

    /// The Euclidean dot product, to a scale that is fixed for each lattice.
    #[inline]
    pub(crate) fn dot(self, a: Offset, b: Offset) -> i64 {
        // Half a hex along its row is 1 / √3 of the distance between rows.
        let weights = self.halving().map(|half| 3 - 2 * i64::from(half));
        (0..2).map(|axis| weights[axis] * i64::from(a[axis]) * i64::from(b[axis])).sum()
    }

    /// Each cell that the line to the centre at `end` touches before that one, and the side by which
    /// it leaves: the side whose two corners lie on different hands. The line is nudged clockwise or
    /// the other way, so it never meets a corner.
    #[inline]
    pub(crate) fn cells_along(
        self,
        end: Offset,
        is_clockwise: bool,
    ) -> impl Iterator<Item = (Offset, usize)> {
        let sides = self.sides();
        let next = move |side: usize| if side + 1 == sides.len() { 0 } else { side + 1 };
        // The corner after a side is at the sum of that side's step and the next, over `scale`.
        let scale = sides.len() as i32 / 2;
        let mut corners = [i32::MAX; 6];
        for (side, &step) in sides.iter().enumerate() {
            corners[side] = cross(end, add(step, sides[next(side)])) + i32::from(!is_clockwise);
        }
        let first = next((0..sides.len()).min_by_key(|&side| corners[side]).unwrap_or(0));
        let mut offset = [0, 0];
        std::iter::from_fn(move || {
            let cell = Some(offset).filter(|&offset| offset != end)?;
            let (center, mut side) = (scale * cross(end, cell), first);
            while center + corners[side] <= 0 {
                side = next(side);
            }
            offset = add(cell, sides[side]);
            Some((cell, side))
        })
    }

    /// The greatest [`length`](Self::length) within a radius.
    #[inline]
    pub(crate) fn max_length(self, radius: f32) -> u32 {
        match self {
            Self::Squares => squared_reach(radius).unwrap_or(0),
            Self::Pointy | Self::Flat => radius as u32,
        }
    }

    /// Each sector that holds `offset`, with its place there. A cell on a spoke is in two.
    #[inline]
    pub(crate) fn places(self, offset: Offset) -> impl Iterator<Item = (Sector, Place)> {
        let Quadrant(own) = Quadrant::of(offset);
        let places = (0..8).map(move |number| {
            let sector = self.sectors(Quadrant(own ^ (number / 2)))[number % 2];
            // A step out and a step aside span one cell: an area of ±1, or of 2 half cells.
            let (sign, halve) = (cross(sector.out, sector.aside).signum(), self != Self::Squares);
            let areas = [cross(offset, sector.aside), cross(sector.out, offset)];
            let [depth, column] = areas.map(|area| (area * sign) >> u32::from(halve));
            (sector, Place { depth, column })
        });
        places.filter(|(_, place)| (0..=place.depth).contains(&place.column))
    }
}
