//! A map's walls in coordinates that squares and hexes share.
//!
//! Squares keep their own coordinates. Hexes use doubled coordinates, in which each neighbour is
//! at the same offset from every cell, and every other point is unused:
//!
//! ```text
//! . a . b . c       The neighbours of e are at (±2, 0) and (±1, ±1).
//! d . e . f .       An offset's squared length is x² + 3y², so a step measures 4.
//! . g . h . i
//! ```
//!
//! Where the map does not wrap it gets a border of wall, so every open cell has all its neighbours.
//! A *slot* is a point's index in the lattice's row-major arrays.

use std::collections::BTreeMap;
use std::iter::StepBy;
use std::ops::Range;

use defilade_grid::{Class, Corners, Kind, Terrain, Topology};

use super::RegionOptions;

/// A point of the lattice, or the offset between two.
pub(super) type Point = [i32; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Open,
    Wall,
    /// A point between two hexes.
    Nothing,
}

/// Which points are open ground, and the geometry of the points.
pub(super) struct Lattice {
    pub(super) size: Point,
    pub(super) wraps: [bool; 2],
    /// What the square of an offset on each axis adds to its squared length.
    pub(super) weights: [i64; 2],
    pub(super) ground: Vec<Ground>,
    /// For each slot, a bit for each step that a thin wall stops. It is empty if none does.
    stopped_steps: Vec<u8>,
    /// On hexes, whether the points in use are those where x + y is odd (1) or even (0).
    parity: i32,
    kind: Kind,
    corners: Option<Corners>,
    first: [i32; 2],
    /// Offsets to the cells that touch one: first those that share a side. Opposites are in pairs.
    neighbor_offsets: &'static [Point],
    /// The same offsets in slots. On hexes the last two are 0.
    strides: [isize; 8],
}

/// The depth of the border: two points, so that it holds a whole hex.
const BORDER: i32 = 2;
const SQUARES: [Point; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [-1, 1], [1, -1]];
const POINTY: [Point; 6] = [[2, 0], [-2, 0], [1, 1], [-1, -1], [-1, 1], [1, -1]];
const FLAT: [Point; 6] = [[0, 2], [0, -2], [1, 1], [-1, -1], [-1, 1], [1, -1]];

impl Lattice {
    pub(super) fn new(terrain: &Terrain, options: &RegionOptions) -> Self {
        let grid = terrain.grid();
        let (kind, wraps) = (grid.kind(), grid.wrap().axes());
        let (neighbor_offsets, weights, units): (&[Point], _, _) = match kind.stagger() {
            None => (&SQUARES, [1, 1], [1, 1]),
            Some(stagger) if stagger.is_pointy() => (&POINTY, [1, 3], [2, 1]),
            Some(_) => (&FLAT, [3, 1], [1, 2]),
        };
        let cells = [grid.width() as i32, grid.height() as i32];
        let size =
            [0, 1].map(|axis| cells[axis] * units[axis] + 2 * BORDER * i32::from(!wraps[axis]));
        let corners = (kind == Kind::Square8).then(|| grid.corners());
        let (first, stopped_steps) = (grid.first(), Vec::new());
        let parity = i32::from(kind.stagger().is_some_and(|stagger| stagger.is_shifted(first)));
        let (ground, strides) = (Vec::new(), [0; 8]);
        let mut lattice = Self {
            size,
            wraps,
            weights,
            ground,
            stopped_steps,
            parity,
            kind,
            corners,
            first,
            neighbor_offsets,
            strides,
        };
        lattice.fill_with_walls();
        let costs = terrain.costs(options.class);
        grid.for_each_cell(|cell| {
            if costs[cell.index()].is_finite() {
                let slot = lattice.slot_inside(lattice.point(grid.position(cell)));
                lattice.ground[slot] = Ground::Open;
            }
        });
        for &at in options.obstacles.iter().filter(|&&at| grid.cell(at).is_some()) {
            let slot = lattice.slot_inside(lattice.point(at));
            lattice.ground[slot] = Ground::Open;
        }
        lattice.add_thin_walls(terrain, options.class);
        lattice
    }

    /// A lattice of solid wall, on which each of this one's points has twice its coordinates.
    pub(super) fn twice_as_fine(&self) -> Self {
        let mut fine = Self {
            size: plus(self.size, self.size),
            ground: Vec::new(),
            stopped_steps: Vec::new(),
            parity: 0,
            corners: self.corners.map(|_| Corners::BothOpen),
            ..*self
        };
        fine.fill_with_walls();
        fine
    }

    /// Sets what follows from the size, and makes each cell a wall.
    fn fill_with_walls(&mut self) {
        self.strides = std::array::from_fn(|direction| {
            self.neighbor_offsets
                .get(direction)
                .map_or(0, |&[x, y]| (y * self.size[0] + x) as isize)
        });
        self.ground = vec![Ground::Wall; self.size[0] as usize * self.size[1] as usize];
        if self.is_hex() {
            for (y, row) in (0..).zip(self.ground.chunks_mut(self.size[0] as usize)) {
                let unused = row.iter_mut().skip((self.parity + y + 1) as usize % 2).step_by(2);
                unused.for_each(|ground| *ground = Ground::Nothing);
            }
        }
    }

    fn add_thin_walls(&mut self, terrain: &Terrain, class: Class) {
        let (grid, mut stopped) = (terrain.grid(), Vec::new());
        let by_side: Vec<_> = self.sides().iter().map(|&it| self.steps_across(it)).collect();
        for (one, other, _) in terrain.thin_walls().filter(|it| !it.2.is_passable_for(class)) {
            stopped.resize(self.ground.len(), 0);
            let [from, to] = [one, other].map(|cell| self.point(grid.position(cell)));
            let (beyond, to) = (self.neighbor_slots(from), self.slot_inside(to));
            for (steps, _) in by_side.iter().zip(beyond).filter(|&(_, slot)| slot == to) {
                for &(start, direction) in steps {
                    if let Some(slot) = self.slot(plus(from, start)) {
                        stopped[slot] |= 1 << direction;
                    }
                }
            }
        }
        self.stopped_steps = stopped;
    }

    /// The steps that a thin wall on one side of a cell stops: each one's start, as an offset from
    /// the cell, and its direction.
    fn steps_across(&self, side: Point) -> Vec<(Point, usize)> {
        // On squares it also stops both diagonals at each of its two ends.
        let ends: &[Point] =
            if self.is_hex() { &[] } else { &[[side[1], side[0]], [-side[1], -side[0]]] };
        let diagonals =
            ends.iter().flat_map(|&end| [([0, 0], plus(side, end)), (end, minus(side, end))]);
        let both_ways = |(start, step)| [(start, step), (plus(start, step), minus([0, 0], step))];
        let direction = |step| self.neighbor_offsets.iter().position(|&it| it == step);
        let steps = diagonals.chain([([0, 0], side)]).flat_map(both_ways);
        steps.filter_map(|(start, step)| Some((start, direction(step)?))).collect()
    }

    pub(super) fn has_thin_walls(&self) -> bool {
        !self.stopped_steps.is_empty()
    }

    /// A chain of points with their slots, less each stretch that comes back to where it began.
    pub(super) fn without_loops(&self, points: &[Point]) -> Vec<(Point, usize)> {
        let chain: Vec<_> = points.iter().filter_map(|&at| Some((at, self.slot(at)?))).collect();
        let last_visits: BTreeMap<_, _> = chain.iter().map(|&(_, slot)| slot).zip(0..).collect();
        let next = |&(_, slot): &(Point, usize)| chain.get(last_visits[&slot] + 1).copied();
        std::iter::successors(chain.first().copied(), next).collect()
    }

    /// The columns of a row that hold cells or border.
    #[inline]
    fn columns(&self, y: i32) -> StepBy<Range<i32>> {
        let unused = i32::from(self.is_hex());
        ((self.parity + y) % 2 * unused..self.size[0]).step_by(1 + unused as usize)
    }

    /// Visits the point and the slot of each cell, the border included, in order.
    #[inline(always)]
    pub(super) fn for_each_cell(&self, mut visit: impl FnMut(Point, usize)) {
        for y in 0..self.size[1] {
            for x in self.columns(y) {
                visit([x, y], self.slot_inside([x, y]));
            }
        }
    }

    /// The point of a position on the map.
    #[inline]
    pub(super) fn point(&self, at: [i32; 2]) -> Point {
        let mut point = minus(at, self.first);
        if let Some(stagger) = self.kind.stagger() {
            let axis = usize::from(!stagger.is_pointy());
            point[axis] = 2 * point[axis] + i32::from(stagger.is_shifted(at));
        }
        plus(point, self.border())
    }

    /// Undoes [`point`](Self::point).
    pub(super) fn position(&self, point: Point) -> [i32; 2] {
        let mut from_first = minus(self.wrapped(point), self.border());
        if let Some(stagger) = self.kind.stagger() {
            from_first[usize::from(!stagger.is_pointy())] /= 2;
        }
        plus(from_first, self.first)
    }

    #[inline]
    fn border(&self) -> Point {
        self.wraps.map(|wraps| if wraps { 0 } else { BORDER })
    }

    /// A point carried over the seams.
    #[inline]
    pub(super) fn wrapped(&self, point: Point) -> Point {
        let carry = |axis: usize| point[axis].rem_euclid(self.size[axis]);
        [0, 1].map(|axis| if self.wraps[axis] { carry(axis) } else { point[axis] })
    }

    /// Where a point's data is kept, or `None` beyond the border.
    #[inline]
    pub(super) fn slot(&self, point: Point) -> Option<usize> {
        let inside =
            |&[x, y]: &Point| (x as u32) < self.size[0] as u32 && (y as u32) < self.size[1] as u32;
        let point =
            if inside(&point) { point } else { Some(self.wrapped(point)).filter(inside)? };
        Some(self.slot_inside(point))
    }

    #[inline]
    pub(super) fn slot_inside(&self, [x, y]: Point) -> usize {
        y as usize * self.size[0] as usize + x as usize
    }

    #[inline]
    pub(super) fn is(&self, point: Point, ground: Ground) -> bool {
        self.slot(point).is_some_and(|slot| self.ground[slot] == ground)
    }

    /// Offsets to the cells that share a side or a corner with one.
    #[inline]
    pub(super) fn neighbor_offsets(&self) -> &'static [Point] {
        self.neighbor_offsets
    }

    /// Offsets to the cells that share a side with one.
    #[inline]
    pub(super) fn sides(&self) -> &'static [Point] {
        if self.kind.stagger().is_some() {
            self.neighbor_offsets
        } else {
            &self.neighbor_offsets[..4]
        }
    }

    /// The slots of a point's neighbours. For any beyond the border, and for the two
    /// that hexes lack, it gives the point's own.
    #[inline(always)]
    pub(super) fn neighbor_slots(&self, point: Point) -> [usize; 8] {
        if (0..2).all(|axis| (BORDER..self.size[axis] - BORDER).contains(&point[axis])) {
            let slot = self.slot_inside(point);
            self.strides.map(|stride| slot.wrapping_add_signed(stride))
        } else {
            self.neighbor_slots_at_edge(point)
        }
    }

    #[cold]
    fn neighbor_slots_at_edge(&self, point: Point) -> [usize; 8] {
        let own = self.slot_inside(self.wrapped(point));
        std::array::from_fn(|direction| {
            self.neighbor_offsets
                .get(direction)
                .and_then(|&by| self.slot(plus(point, by)))
                .unwrap_or(own)
        })
    }

    /// Offsets to the walls that touch a point.
    #[inline(always)]
    pub(super) fn walls_around(&self, point: Point) -> impl Iterator<Item = Point> {
        let walls = bits(&self.neighbor_slots(point), |slot| self.ground[slot] == Ground::Wall);
        directions(walls).filter_map(|direction| self.neighbor_offsets.get(direction).copied())
    }

    /// The directions in which one can step from a slot that has these neighbours, as bits.
    #[inline(always)]
    pub(super) fn steps(&self, slot: usize, neighbor_slots: &[usize; 8]) -> u8 {
        let open = bits(neighbor_slots, |slot| self.ground[slot] == Ground::Open);
        let [by_column, by_row] = beside_diagonals(open);
        open & !self.stopped(slot)
            & match self.corners {
                None => self.side_bits(),
                Some(Corners::BothOpen) => 0x0F | by_column & by_row,
                Some(Corners::OneOpen) => 0x0F | by_column | by_row,
                Some(Corners::Ignore) => 0xFF,
            }
    }

    /// The directions in which a cell has open ground that no thin wall parts it from, as bits.
    #[inline(always)]
    pub(super) fn clear_ways(&self, point: Point, slot: usize) -> u8 {
        bits(&self.neighbor_slots(point), |slot| self.ground[slot] == Ground::Open)
            & !self.stopped(slot)
    }

    /// Enough of the [`steps`](Self::steps) onto `free` cells to reach each component that any
    /// does: a diagonal is left out where two others can stand in for it.
    #[inline(always)]
    pub(super) fn steps_onto(&self, slot: usize, neighbor_slots: &[usize; 8], free: u8) -> u8 {
        let [by_column, by_row] = beside_diagonals(free);
        let (sides, diagonals) = (free & self.side_bits(), free & 0xF0 & !(by_column | by_row));
        let sides = sides & !self.stopped(slot);
        if self.corners.is_none() || diagonals == 0 {
            sides
        } else {
            sides | diagonals & self.steps(slot, neighbor_slots)
        }
    }

    #[inline(always)]
    fn stopped(&self, slot: usize) -> u8 {
        self.stopped_steps.get(slot).copied().unwrap_or(0)
    }

    pub(super) fn is_hex(&self) -> bool {
        self.kind.stagger().is_some()
    }

    /// The side next to `side`: clockwise if `turn` is 1, and anticlockwise if it is -1.
    pub(super) fn turned(&self, side: Point, turn: i32) -> Point {
        let is_that_way = |other: &Point| (side[0] * other[1] - side[1] * other[0]) * turn > 0;
        let others = self.sides().iter().copied().filter(is_that_way);
        others.min_by_key(|&other| self.squared_length(minus(other, side))).unwrap_or(side)
    }

    /// Whether a diagonal step may pass between two walls.
    pub(super) fn ignores_corners(&self) -> bool {
        self.corners == Some(Corners::Ignore)
    }

    #[inline(always)]
    fn side_bits(&self) -> u8 {
        (1 << self.sides().len()) - 1
    }

    /// The squared length of an offset, in the lattice's own unit.
    #[inline]
    pub(super) fn squared_length(&self, [x, y]: Point) -> i64 {
        self.weights[0] * i64::from(x).pow(2) + self.weights[1] * i64::from(y).pow(2)
    }

    /// The squared distance between two points, the short way round.
    pub(super) fn squared_distance(&self, from: Point, to: Point) -> i64 {
        let offset = minus(to, from);
        self.squared_length([0, 1].map(|axis| {
            let (gap, size) = (offset[axis].abs(), self.size[axis]);
            if self.wraps[axis] { (gap % size).min(size - gap % size) } else { gap }
        }))
    }

    /// The squared length of a step across a side.
    #[inline]
    pub(super) fn squared_step(&self) -> i64 {
        self.squared_length(self.neighbor_offsets[0])
    }

    /// The straight length, in cells, of an offset with this squared length.
    pub(super) fn length(&self, squared_length: i64) -> f32 {
        (squared_length as f64 / self.squared_step() as f64).sqrt() as f32
    }

    /// The fewest steps across sides that make up an offset.
    #[inline]
    pub(super) fn side_steps(&self, offset: Point) -> i32 {
        let [x, y] = offset.map(i32::abs);
        match self.kind.stagger() {
            None => x + y,
            Some(stagger) => ((x + y) / 2).max(if stagger.is_pointy() { y } else { x }),
        }
    }

    /// An offset's direct distance, as the grid measures it.
    pub(super) fn distance(&self, offset: Point) -> f32 {
        match self.kind.stagger() {
            None => self.length(self.squared_length(offset)),
            Some(_) => self.side_steps(offset) as f32,
        }
    }
}

#[inline]
pub(super) fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

#[inline]
pub(super) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

#[inline]
pub(super) fn times(point: Point, factor: i32) -> Point {
    [point[0] * factor, point[1] * factor]
}

/// A bit for each neighbour that passes a test. Walls fall unpredictably, so no branch is
/// taken on them.
#[inline(always)]
pub(super) fn bits(neighbor_slots: &[usize; 8], test: impl Fn(usize) -> bool) -> u8 {
    (0..8).fold(0, |bits, direction| bits | u8::from(test(neighbor_slots[direction])) << direction)
}

/// The directions whose bits are set.
#[inline(always)]
pub(super) fn directions(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        direction
    })
}

/// On squares, given a bit for each of the four sides: the diagonals whose left or right side is
/// set, and the diagonals whose upper or lower side is set.
#[inline(always)]
fn beside_diagonals(bits: u8) -> [u8; 2] {
    const BY_COLUMN: [u8; 4] = [0, 0x90, 0x60, 0xF0];
    const BY_ROW: [u8; 4] = [0, 0x50, 0xA0, 0xF0];
    [BY_COLUMN[usize::from(bits & 3)], BY_ROW[usize::from(bits >> 2 & 3)]]
}
