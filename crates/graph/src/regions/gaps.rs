//! Candidate chokes. A gap is a line between two walls that cannot be shortened by sliding either
//! end along its wall.
//!
//! ```text
//! # # # # A # # # #      p's nearest wall is A, and q's is B. Neighbours whose nearest
//! . . # # p # . . .      walls differ lie on the medial axis: the middle of a passage.
//! . . . . q . . . .      Each such pair proposes the line from A to B, which is then
//! . . . # B # . . .      tightened to a local minimum of its length.
//! ```
//!
//! A gap is kept only if no third wall lies in the circle that has it as a diameter, which is the
//! rule of a Gabriel graph. Most gaps are only notches in a wall, and [`merge`](super::merge)
//! removes those.

use super::lattice::{Ground, Lattice, Point, minus, plus, times};
use super::walls::Walls;

/// A straight line from one wall to another.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gap {
    pub(super) squared_length: i64,
    /// From the wall at `start` to the other.
    pub(super) offset: Point,
    start: Point,
}

/// The gaps between some walls, from the narrowest. An even corridor has one, half-way along.
pub(super) fn find(walls: &Walls<'_>) -> Vec<Gap> {
    let (cells, lattice, scale) = (walls.cells, walls.lattice(), walls.scale());
    let mut gaps = Vec::new();
    // A gap is seen from several rows. Remembering the last in each column saves most repeats.
    let mut latest = vec![[[0; 2]; 2]; lattice.size[0] as usize];
    let mut propose = |start: Point, offset: Point| {
        let line = [start, plus(start, offset)];
        let line = [line[0].min(line[1]), line[0].max(line[1])];
        let column = (line[0][0].midpoint(line[1][0]) as usize).min(latest.len() - 1);
        if std::mem::replace(&mut latest[column], line) != line {
            gaps.extend(Gap::tightened(lattice, start, offset));
        }
    };
    let (sides, squared_step) = (cells.sides(), cells.squared_step());
    let half_way = 8 * squared_step * i64::from(scale * scale);
    cells.for_each_cell(|point, slot| {
        let (center, to_wall) = (times(point, scale), walls.offset(slot));
        for &side in sides.iter().step_by(2) {
            let Some(next) = cells.slot(plus(point, side)) else { continue };
            let next_to_wall = walls.offset(next);
            // The cells are about half-way between their two nearest walls.
            if lattice.squared_length(plus(to_wall, next_to_wall)) > half_way {
                continue;
            }
            let (one, other) = (to_wall, plus(times(side, scale), next_to_wall));
            let mut propose_if_apart = |from: Point, to: Point| {
                if lattice.squared_length(minus(to, from)) > squared_step {
                    propose(plus(center, from), minus(to, from));
                }
            };
            if scale > 1 && lattice.is(plus(center, side), Ground::Wall) {
                // A wall on the edge between the cells may face the nearest wall of either.
                propose_if_apart(one, side);
                propose_if_apart(side, other);
            } else {
                propose_if_apart(one, other);
            }
        }
    });
    gaps.sort_by_cached_key(|gap| gap.sort_key());
    gaps.dedup();
    gaps.chunk_by(|a, b| a.offset == b.offset)
        .flat_map(|alike| corridor_middles(lattice, scale, alike))
        .collect()
}

/// The middle one of each row of gaps that lie side by side. All have one offset, and are sorted.
fn corridor_middles(lattice: &Lattice, scale: i32, alike: &[Gap]) -> Vec<Gap> {
    let mut taken = vec![false; alike.len()];
    let (mut corridor_middles, mut row) = (Vec::new(), Vec::new());
    for first in 0..alike.len() {
        row.clear();
        let mut next = Some(first).filter(|&first| !taken[first]);
        while let Some(gap) = next {
            taken[gap] = true;
            row.push(alike[gap]);
            let ways = lattice.neighbor_offsets().iter().filter(|&&by| {
                reading_order(by) > [0, 0] && is_perpendicular(lattice, alike[gap].offset, by)
            });
            // On a fine lattice, the next may be a whole cell further along the wall.
            let mut starts = ways.flat_map(|&by| {
                let along = (1..=scale).map(move |steps| plus(alike[gap].start, times(by, steps)));
                along.take_while(|&start| lattice.is(start, Ground::Wall))
            });
            next = starts.find_map(|start| {
                let found =
                    alike.binary_search_by_key(&reading_order(start), |it| reading_order(it.start));
                found.ok().filter(|&found| !taken[found])
            });
        }
        corridor_middles.extend(row.get(row.len() / 2));
    }
    corridor_middles
}

/// Whether three passages meet in a hex, between three walls. A choke there would touch three
/// regions, and so could not be an edge of the graph.
fn is_fork(lattice: &Lattice, point: Point) -> bool {
    lattice.walls_around(point).count() == 3
        && lattice.walls_around(point).fold([0, 0], plus) == [0, 0]
}

fn reading_order([x, y]: Point) -> Point {
    [y, x]
}

/// Whether two offsets are within 20° of a right angle.
fn is_perpendicular(lattice: &Lattice, a: Point, b: Point) -> bool {
    let twice_dot =
        lattice.squared_length(plus(a, b)) - lattice.squared_length(a) - lattice.squared_length(b);
    2 * twice_dot.pow(2) < lattice.squared_length(a) * lattice.squared_length(b)
}

impl Gap {
    /// The line between two walls, as it is.
    pub(super) fn between(lattice: &Lattice, start: Point, end: Point) -> Self {
        let offset = minus(end, start);
        let squared_length = lattice.squared_length(offset);
        Self { squared_length, offset, start: lattice.wrapped(start) }
    }

    /// Slides each end along its wall while that shortens the line. `None` if the ends meet, as
    /// they do in the corner of a room.
    fn tightened(lattice: &Lattice, mut start: Point, mut offset: Point) -> Option<Self> {
        let mut settled_ends = 0;
        while settled_ends < 2 {
            let end = plus(start, offset);
            let mut best = (lattice.squared_length(offset), offset);
            for by in lattice.walls_around(end) {
                let moved = plus(offset, by);
                if (1..best.0).contains(&lattice.squared_length(moved)) {
                    best = (lattice.squared_length(moved), moved);
                }
            }
            if best.0 <= lattice.squared_step() {
                return None;
            }
            settled_ends = if best.1 == offset { settled_ends + 1 } else { 0 };
            (start, offset) = (plus(start, best.1), minus([0, 0], best.1));
        }
        // Squares that meet at a corner leave a gap only if one may slip between them.
        let [x, y] = offset;
        if lattice.neighbor_offsets().contains(&offset) && !lattice.ignores_corners() {
            return None;
        }
        if offset < [0, 0] {
            (start, offset) = (plus(start, offset), [-x, -y]);
        }
        Some(Self {
            squared_length: lattice.squared_length(offset),
            offset,
            start: lattice.wrapped(start),
        })
    }

    /// Sorts by width, then offset, then start, in one comparison.
    fn sort_key(self) -> u128 {
        let fields = [self.offset, reading_order(self.start)].into_iter().flatten();
        fields
            .fold(self.squared_length as u128, |key, field| key << 20 | (field + (1 << 19)) as u128)
    }

    /// The two walls.
    pub(super) fn ends(self) -> [Point; 2] {
        [self.start, plus(self.start, self.offset)]
    }

    /// Whether a third wall lies in the circle that spans the gap, and so makes narrower ones.
    fn has_in_circle(self, lattice: &Lattice, wall: Point) -> bool {
        let [one, other] = self.ends().map(|end| lattice.squared_length(minus(wall, end)));
        one > 0 && other > 0 && one + other <= self.squared_length
    }

    /// Appends the points and slots strictly between the ends, or stops and returns `false` if a
    /// third wall is in the way. Each shares a side with the next, so that not even a diagonal
    /// step slips through.
    pub(super) fn trace(self, walls: &Walls<'_>, cells: &mut Vec<(Point, usize)>) -> bool {
        let lattice = walls.lattice();
        let steps = lattice.side_steps(self.offset);
        let nearer = |&&side: &&Point| lattice.side_steps(minus(self.offset, side)) < steps;
        // As in Bresenham's line, each step goes whichever of two ways strays less from the line.
        let mut ways = lattice.sides().iter().filter(nearer).copied();
        let Some(mut one) = ways.next() else { return false };
        let mut other = ways.next().unwrap_or(one);
        if steps == 2 && is_fork(lattice, plus(self.start, one)) {
            (one, other) = (other, one);
        }
        let sideways = |[x, y]: Point| x * self.offset[1] - y * self.offset[0];
        let (mut point, mut drift) = (self.start, 0);
        (1..steps).all(|step| {
            let strays = |way| (drift + sideways(way)).abs();
            let way = if strays(one) <= strays(other) { one } else { other };
            (point, drift) = (plus(point, way), drift + sideways(way));
            let slot = lattice.slot(point).filter(|&slot| lattice.ground[slot] == Ground::Open);
            let Some(slot) = slot else { return false };
            cells.push((point, slot));
            // In a tight spot several walls tie for nearest, so those at hand are tested too.
            let is_in_way = |by| self.has_in_circle(lattice, plus(point, by));
            !(walls.any_nearest(point, slot, is_in_way)
                || step == steps / 2 && lattice.walls_around(point).any(is_in_way))
        })
    }
}
