//! Finds every place where two walls come nearer to each other than they are on either side.

use super::nearest::NearestWalls;
use super::plan::{Ground, Plan, Point, minus, plus};

/// A straight line from one wall to another.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gap {
    pub(super) norm: i64,
    pub(super) offset: Point,
    start: Point,
}

/// The gaps of a plan, from the narrowest. An even corridor has one, half-way along.
pub(super) fn find(plan: &Plan, nearest: &NearestWalls) -> Vec<Gap> {
    let mut gaps = Vec::new();
    // A gap is seen from several rows. Remembering the last in each column saves most repeats.
    let mut latest = vec![[[0; 2]; 2]; plan.size[0] as usize];
    let (sides, unit) = (plan.sides(), plan.unit());
    plan.for_each_cell(|point, slot| {
        let to_wall = nearest.offset(slot);
        for &side in sides.iter().step_by(2) {
            let Some(next) = plan.slot(plus(point, side)) else { continue };
            let next_to_wall = nearest.offset(next);
            let offset = minus(plus(side, next_to_wall), to_wall);
            // Neighbours that look to different walls, and stand about half-way between them.
            if (plan.norm(offset) > unit) & (plan.norm(plus(to_wall, next_to_wall)) <= 8 * unit) {
                let start = plus(point, to_wall);
                let line = [start, plus(start, offset)];
                let line = [line[0].min(line[1]), line[0].max(line[1])];
                let column = (line[0][0].midpoint(line[1][0]) as usize).min(latest.len() - 1);
                if std::mem::replace(&mut latest[column], line) != line {
                    gaps.extend(Gap::tightened(plan, start, offset));
                }
            }
        }
    });
    gaps.sort_by_cached_key(|gap| gap.rank());
    gaps.dedup();
    gaps.chunk_by(|a, b| a.offset == b.offset).flat_map(|alike| middles(plan, alike)).collect()
}

/// The middle one of each row of gaps that lie side by side. All have one offset, and are sorted.
fn middles(plan: &Plan, alike: &[Gap]) -> Vec<Gap> {
    let mut taken = vec![false; alike.len()];
    let (mut middles, mut row) = (Vec::new(), Vec::new());
    for first in 0..alike.len() {
        row.clear();
        let mut next = Some(first).filter(|&first| !taken[first]);
        while let Some(gap) = next {
            taken[gap] = true;
            row.push(alike[gap]);
            next = plan.around().iter().filter(|&&by| reading_order(by) > [0, 0]).find_map(|&by| {
                let start = plus(alike[gap].start, by);
                let beside = is_across(plan, alike[gap].offset, by) && plan.is(start, Ground::Wall);
                let search = || {
                    alike
                        .binary_search_by_key(&reading_order(start), |gap| reading_order(gap.start))
                        .ok()
                };
                beside.then(search).flatten().filter(|&found| !taken[found])
            });
        }
        middles.extend(row.get(row.len() / 2));
    }
    middles
}

/// Whether three ways meet in a hex, between three walls. A choke there would part all three.
fn is_fork(plan: &Plan, point: Point) -> bool {
    plan.walls_around(point).count() == 3 && plan.walls_around(point).fold([0, 0], plus) == [0, 0]
}

fn reading_order([x, y]: Point) -> Point {
    [y, x]
}

/// Whether two offsets are within 20° of a right angle.
fn is_across(plan: &Plan, a: Point, b: Point) -> bool {
    let twice_dot = plan.norm(plus(a, b)) - plan.norm(a) - plan.norm(b);
    2 * twice_dot.pow(2) < plan.norm(a) * plan.norm(b)
}

impl Gap {
    /// Slides each end along its wall while that shortens the line. `None` if the ends meet, as
    /// they do in the corner of a room.
    fn tightened(plan: &Plan, mut start: Point, mut offset: Point) -> Option<Self> {
        let mut settled_ends = 0;
        while settled_ends < 2 {
            let end = plus(start, offset);
            let mut best = (plan.norm(offset), offset);
            for by in plan.walls_around(end) {
                let moved = plus(offset, by);
                if (1..best.0).contains(&plan.norm(moved)) {
                    best = (plan.norm(moved), moved);
                }
            }
            if best.0 <= plan.unit() {
                return None;
            }
            settled_ends = if best.1 == offset { settled_ends + 1 } else { 0 };
            (start, offset) = (plus(start, best.1), minus([0, 0], best.1));
        }
        // Squares that meet at a corner leave a gap only if one may slip between them.
        let [x, y] = offset;
        if plan.around().contains(&offset) && !plan.ignores_corners() {
            return None;
        }
        if offset < [0, 0] {
            (start, offset) = (plus(start, offset), [-x, -y]);
        }
        Some(Self { norm: plan.norm(offset), offset, start: plan.wrapped(start) })
    }

    /// Sorts by width, then offset, then start, in one comparison.
    fn rank(self) -> u128 {
        let fields = [self.offset, reading_order(self.start)].into_iter().flatten();
        fields.fold(self.norm as u128, |rank, field| rank << 20 | (field + (1 << 19)) as u128)
    }

    /// The two walls.
    pub(super) fn ends(self) -> [Point; 2] {
        [self.start, plus(self.start, self.offset)]
    }

    /// Whether a third wall lies in the circle that spans the gap, and so makes narrower ones.
    fn is_crowded_by(self, plan: &Plan, wall: Point) -> bool {
        let [one, other] = self.ends().map(|end| plan.norm(minus(wall, end)));
        one > 0 && other > 0 && one + other <= self.norm
    }

    /// Appends the points and slots strictly between the ends, or stops and returns `false` if a
    /// third wall is in the way. Each shares a side with the next, so that not even a diagonal
    /// step slips through.
    pub(super) fn trace(
        self,
        plan: &Plan,
        nearest: &NearestWalls,
        cells: &mut Vec<(Point, usize)>,
    ) -> bool {
        let steps = plan.side_steps(self.offset);
        let nearer = |&&side: &&Point| plan.side_steps(minus(self.offset, side)) < steps;
        let mut ways = plan.sides().iter().filter(nearer).copied();
        let Some(mut one) = ways.next() else { return false };
        let mut other = ways.next().unwrap_or(one);
        if steps == 2 && is_fork(plan, plus(self.start, one)) {
            (one, other) = (other, one);
        }
        let sideways = |[x, y]: Point| x * self.offset[1] - y * self.offset[0];
        let (mut point, mut drift) = (self.start, 0);
        (1..steps).all(|step| {
            let strays = |way| (drift + sideways(way)).abs();
            let way = if strays(one) <= strays(other) { one } else { other };
            (point, drift) = (plus(point, way), drift + sideways(way));
            let slot = plan.slot(point).filter(|&slot| plan.ground[slot] == Ground::Open);
            let Some(slot) = slot else { return false };
            cells.push((point, slot));
            // In a tight spot several walls tie for nearest, so those at hand are tested too.
            let is_in_way = |by| self.is_crowded_by(plan, plus(point, by));
            !(is_in_way(nearest.offset(slot))
                || step == steps / 2 && plan.walls_around(point).any(is_in_way))
        })
    }
}
