//! A bound on a walk, and a quick test of whether one cell attains it.
//!
//! Walls and dear ground only lengthen a way. So where there is no portal, the walk on
//! [open ground](super::open_ground) holds every cell of the real walk, at no greater a distance.
//! A caller that wants only one cell can choose it by that bound, and then check only the way there.

use defilade_grid::{Cell, Class, Footprint, Kind, Terrain, Topology, per_axis};

use super::GridWalk;

/// The walk that there would be with no walls, on the map's cheapest ground.
#[derive(Clone, Copy, Debug)]
pub struct Unhindered<'a> {
    /// The cells and distances of such a walk from some other start.
    pub footprint: &'a Footprint,
    /// How far to [shift](defilade_grid::Strip::shifted) its strips.
    pub shift: isize,
}

/// Whether a cell of an [`Unhindered`] walk really is as near as that says.
///
/// It follows just one of the shortest ways and never backs up, so `false` proves nothing.
pub fn is_unhindered<T: Topology>(
    terrain: &Terrain<T>,
    class: Class,
    [start, end]: [Cell; 2],
) -> bool {
    GridWalk::new(terrain, class, start, 0.0).is_some_and(|walk| finds_shortest_way(&walk, end))
}

fn finds_shortest_way(
    &GridWalk { grid, steps, costs, least_cost, start, is_uniform, .. }: &GridWalk,
    end: Cell,
) -> bool {
    let (mut cell, mut at, to) = (start, grid.position(start), grid.position(end));
    let stride = grid.frame().stride() as i32;
    while cell != end {
        let next = grid.directions(at).iter().enumerate().find_map(|(direction, &by)| {
            let next = Cell::from_index(
                cell.index().wrapping_add_signed((by[1] * stride + by[0]) as isize),
            );
            let is_taken = steps[cell.index()] >> direction & 1 == 1
                && is_on_shortest_way(grid.kind(), at, by, to)
                && (is_uniform || costs[next.index()] == least_cost);
            is_taken.then(|| (next, per_axis(|axis| at[axis] + by[axis])))
        });
        let Some(next) = next else { return false };
        (cell, at) = next;
    }
    true
}

/// Whether a step from `at` begins a shortest way to `to` over open ground.
#[inline(always)]
fn is_on_shortest_way(kind: Kind, at: [i32; 2], by: [i32; 2], to: [i32; 2]) -> bool {
    if let Some(stagger) = kind.stagger() {
        let left = |from| stagger.hex(from).distance(stagger.hex(to));
        return left(per_axis(|axis| at[axis] + by[axis])) < left(at);
    }
    let gap = per_axis(|axis| to[axis] - at[axis]);
    // Where there are diagonals, a straight step must be along the longer gap.
    let suits = |axis: usize| match by[axis] {
        0 => kind == Kind::Square4 || gap[axis].abs() < gap[1 - axis].abs(),
        sign => sign * gap[axis] > 0,
    };
    suits(0) && suits(1)
}
