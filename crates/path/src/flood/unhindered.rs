//! A bound on a walk, and a quick test of whether one cell attains it.
//!
//! Walls and dear ground only lengthen a way. So where there is no portal, the walk on
//! [open ground](super::open_ground) holds every cell of the real walk, at no greater a distance.
//! A caller that wants only one cell can choose it by that bound, and then check only the way there.

use defilade_grid::{Cell, Class, Footprint, Grid, Kind, Terrain, Topology, per_axis};

use super::GridWalk;

/// The walk that there would be with no walls, on the map's cheapest ground.
#[derive(Clone, Copy, Debug)]
pub struct Unhindered<'a> {
    /// The cells and distances of such a walk from some other start.
    pub footprint: &'a Footprint,
    /// How far to [shift](defilade_grid::Strip::shifted) its strips.
    pub shift: isize,
    /// A number that this flood gives to no other footprint.
    pub serial: u64,
}

/// Whether a cell of an [`Unhindered`] walk really is as near as that says.
///
/// It tries only two of the shortest ways and never backs up, so `false` proves nothing.
pub fn is_unhindered<T: Topology>(
    terrain: &Terrain<T>,
    class: Class,
    [start, end]: [Cell; 2],
) -> bool {
    GridWalk::new(terrain, class, start, 0.0).is_some_and(|walk| {
        prefetch_rows(&walk, end);
        finds_shortest_way(&walk, end, u8::trailing_zeros)
            || finds_shortest_way(&walk, end, u8::ilog2)
    })
}

/// Each step of a way depends on the last, so without this its rows would be fetched one by one.
#[inline(always)]
fn prefetch_rows(walk: &GridWalk, end: Cell) {
    let frame = walk.grid.frame();
    let ([from_x, from_y], [to_x, to_y]) = (frame.column_row(walk.start), frame.column_row(end));
    for row in from_y.min(to_y)..from_y.max(to_y) + 1 {
        let middle = frame.cell(from_x.midpoint(to_x), row).index();
        defilade_simd::prefetch_one(&walk.steps[middle]);
        if !walk.is_uniform {
            defilade_simd::prefetch_one(&walk.costs[middle]);
        }
    }
}

/// `choose` picks one from a set of directions.
#[inline]
fn finds_shortest_way(walk: &GridWalk, end: Cell, choose: impl Fn(u8) -> u32) -> bool {
    let GridWalk { grid, steps, costs, least_cost, start, is_uniform, .. } = *walk;
    let (mut cell, mut at, to) = (start.index(), grid.position(start), grid.position(end));
    while cell != end.index() {
        let directions = steps[cell] & shortest_directions(grid, at, to);
        if directions == 0 {
            return false;
        }
        let by = grid.directions(at)[choose(directions) as usize];
        at = per_axis(|axis| at[axis] + by[axis]);
        cell = cell
            .wrapping_add_signed(by[1] as isize * grid.frame().stride() as isize + by[0] as isize);
        if !is_uniform && costs[cell] != least_cost {
            return false;
        }
    }
    true
}

/// A bit for each direction that begins a shortest way over open ground.
#[inline(always)]
fn shortest_directions(grid: &Grid, at: [i32; 2], to: [i32; 2]) -> u8 {
    if let Some(stagger) = grid.kind().stagger() {
        let left = |from| stagger.hex(from).distance(stagger.hex(to));
        let is_nearer = |by: &[i32; 2]| left(per_axis(|axis| at[axis] + by[axis])) < left(at);
        return grid.directions(at).iter().rfold(0, |bits, by| bits << 1 | u8::from(is_nearer(by)));
    }
    // The directions are right, down, left and up, and then the diagonal that follows each.
    let ([x, y], [left, up]) = (
        per_axis(|axis| at[axis].abs_diff(to[axis])),
        per_axis(|axis| u8::from(to[axis] < at[axis])),
    );
    let (horizontal, vertical, diagonal) = (2 * left, 1 + 2 * up, 4 + 2 * up + (left ^ up));
    match grid.kind() {
        Kind::Square4 => u8::from(x > 0) << horizontal | u8::from(y > 0) << vertical,
        _ => {
            u8::from(x > y) << horizontal
                | u8::from(y > x) << vertical
                | u8::from(x.min(y) > 0) << diagonal
        }
    }
}
