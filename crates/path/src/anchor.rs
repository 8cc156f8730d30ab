//! Anchors: where in each cell a body passes.
//!
//! A disc of radius 1 fits a corridor that is 2 cells wide, but not at the centre of any cell. So
//! each cell has an anchor: whichever of its centre, its corners and the middles of its sides
//! leaves the disc the most room. A step is legal if the disc can go straight from one anchor to
//! the other, and a search needs to know nothing more about bodies.
//!
//! ```text
//!   . . # # # #
//!   .   +---+---+      o  the anchors of four cells, all on the corridor's centre line
//!   o - o - o - o
//!   .   +---+---+
//!   . . # # # #
//! ```
//!
//! This never lets a disc through a gap that is too narrow. It finds the full width of any straight
//! or diagonal corridor, and may lose a little of a gap at another slant.

use defilade_grid::Grid;

use crate::geometry::{Capsule, Point, TOLERANCE, plus};

/// More room than this beyond the radius is not worth leaving the centre for. Some is, because a
/// step between two anchors that only just fit would graze the corner between them.
const SPARE_ROOM: f64 = 0.3;

/// No point of a cell is further from its centre.
pub(crate) const CELL_REACH: f64 = 0.71;
/// No point of a step out of a cell is further from that cell's centre.
pub(crate) const STEP_REACH: f64 = 2.13;

/// The centre, the middles of the sides, and the corners. Of those that tie, the first is taken.
const SQUARE_POINTS: [Point; 9] = [
    [0.0, 0.0],
    [0.5, 0.0],
    [0.0, 0.5],
    [-0.5, 0.0],
    [0.0, -0.5],
    [0.5, 0.5],
    [-0.5, 0.5],
    [-0.5, -0.5],
    [0.5, -0.5],
];
/// The same for a pointy hex.
const HEX_POINTS: [Point; 13] = {
    const HALF_SIDE: f64 = 0.288_675_134_594_812_9;
    const RISE: f64 = 1.5 * HALF_SIDE;
    [
        [0.0, 0.0],
        [0.5, 0.0],
        [0.25, RISE],
        [-0.25, RISE],
        [-0.5, 0.0],
        [-0.25, -RISE],
        [0.25, -RISE],
        [0.5, HALF_SIDE],
        [0.0, 2.0 * HALF_SIDE],
        [-0.5, HALF_SIDE],
        [-0.5, -HALF_SIDE],
        [0.0, -2.0 * HALF_SIDE],
        [0.5, -HALF_SIDE],
    ]
};

/// The number of a point in the low four bits, and two flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Anchor(pub(crate) u8);

impl Anchor {
    const FITS_AT_CENTER: u8 = 0x10;
    const FAR_FROM_WALLS: u8 = 0x20;

    /// The anchor of the cell with this centre, if the disc fits anywhere in it. `walls` are those
    /// within the radius and [`STEP_REACH`] of the centre.
    pub(crate) fn choose(
        grid: &Grid,
        center: Point,
        radius: f64,
        walls: &[Capsule],
    ) -> Option<Self> {
        if walls.is_empty() {
            return Some(Self(Self::FITS_AT_CENTER | Self::FAR_FROM_WALLS));
        }
        let enough = radius + SPARE_ROOM;
        let room_at =
            |point| walls.iter().map(|it| it.distance_to_point(point)).fold(enough, f64::min);
        let (mut best, mut most_room) = (0, room_at(center));
        let fits_at_center = most_room >= radius - TOLERANCE;
        let count =
            if grid.kind().stagger().is_some() { HEX_POINTS.len() } else { SQUARE_POINTS.len() };
        for number in 1..count as u8 {
            if most_room >= enough {
                break;
            }
            let point = plus(center, Self(number).offset(grid));
            let room = room_at(point);
            // A route that ends in this cell goes on from the anchor to the centre.
            if room > most_room + TOLERANCE
                && (!fits_at_center || is_clear([center, point], radius, walls))
            {
                (best, most_room) = (number, room);
            }
        }
        let flag = if fits_at_center { Self::FITS_AT_CENTER } else { 0 };
        (most_room >= radius - TOLERANCE).then_some(Self(best | flag))
    }

    /// Which of its cell's points it is.
    #[inline]
    pub(crate) fn point(self) -> u8 {
        self.0 & 0x0f
    }

    /// Where the anchor is, from the centre of its cell.
    #[inline]
    pub(crate) fn offset(self, grid: &Grid) -> Point {
        let number = usize::from(self.point());
        match grid.kind().stagger() {
            None => SQUARE_POINTS[number],
            Some(stagger) if stagger.is_pointy() => HEX_POINTS[number],
            Some(_) => [HEX_POINTS[number][1], HEX_POINTS[number][0]],
        }
    }

    /// Where a route that starts or ends in the cell does so: at the centre, if the disc fits
    /// there.
    #[inline]
    pub(crate) fn end_offset(self, grid: &Grid) -> Point {
        if self.fits_at_center() { [0.0; 2] } else { self.offset(grid) }
    }

    #[inline]
    pub(crate) fn fits_at_center(self) -> bool {
        self.0 & Self::FITS_AT_CENTER != 0
    }

    /// Whether the disc fits everywhere within [`STEP_REACH`] of the centre.
    #[inline]
    pub(crate) fn is_far_from_walls(self) -> bool {
        self.0 & Self::FAR_FROM_WALLS != 0
    }
}

/// Whether a disc can go along a segment and touch no wall.
pub(crate) fn is_clear(segment: [Point; 2], radius: f64, walls: &[Capsule]) -> bool {
    walls.iter().all(|wall| wall.distance_to_segment(segment) >= radius - TOLERANCE)
}
