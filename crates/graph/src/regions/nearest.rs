//! The nearest wall to every point: an exact distance transform, by columns and then by rows.

use super::plan::{Ground, Plan, Point};

/// For each slot of a plan, the offset to its nearest wall.
pub(super) struct NearestWalls(Vec<[i16; 2]>);

/// The offset in a column that has no wall. A real one is at most about half of this.
const NO_WALL: i16 = i16::MAX;

/// A column's wall, and the first point of the row to which it is nearer than those before it.
#[derive(Clone, Copy)]
struct Claim {
    column: i64,
    rise: i16,
    start: i64,
}

impl NearestWalls {
    /// On a map with no wall and no rim, every offset is 0.
    pub(super) fn new(plan: &Plan) -> Self {
        let width = plan.size[0] as usize;
        let mut offsets = vec![[0; 2]; plan.ground.len()];
        let mut claims = Vec::new();
        for (rises, row) in rises(plan).chunks(width).zip(offsets.chunks_mut(width)) {
            claim_row(plan, rises, &mut claims);
            let mut end = width as i64;
            for claim in claims.iter().rev() {
                for x in claim.start..end {
                    row[x as usize] = [(claim.column - x) as i16, claim.rise];
                }
                end = claim.start;
            }
        }
        Self(offsets)
    }

    #[inline]
    pub(super) fn offset(&self, slot: usize) -> Point {
        self.0[slot].map(i32::from)
    }
}

/// The offset from each point to the nearest wall in its own column.
fn rises(plan: &Plan) -> Vec<i16> {
    let width = plan.size[0] as usize;
    let mut rises = vec![NO_WALL; plan.ground.len()];
    for downward in [true, false] {
        let mut gaps = vec![NO_WALL; width];
        let height = plan.size[1] as usize;
        // A second lap carries the gaps over the seam.
        for count in (0..height).cycle().take(height * (1 + usize::from(plan.wraps[1]))) {
            let start = width * if downward { count } else { height - 1 - count };
            let row = plan.ground[start..start + width].iter().zip(&mut rises[start..]);
            for ((&ground, rise), gap) in row.zip(&mut gaps) {
                *gap = if ground == Ground::Wall { 0 } else { gap.saturating_add(1) };
                let offset = if downward { -*gap } else { *gap };
                *rise = if *gap < rise.abs() { offset } else { *rise };
            }
        }
    }
    rises
}

/// Shares a row out among the columns' walls: the lower envelope of their parabolas.
fn claim_row(plan: &Plan, rises: &[i16], claims: &mut Vec<Claim>) {
    let ([across, down], width) = (plan.weights, rises.len() as i64);
    let norm = |x: i64, column: i64, rise: i16| {
        across * (column - x).pow(2) + down * i64::from(rise).pow(2)
    };
    claims.clear();
    let laps = i64::from(plan.wraps[0]);
    for lap in -laps..=laps {
        for (column, &rise) in (lap * width..).zip(rises).filter(|&(_, &rise)| rise != NO_WALL) {
            let beaten = |last: &mut Claim| {
                norm(last.start, column, rise) < norm(last.start, last.column, last.rise)
            };
            while claims.pop_if(beaten).is_some() {}
            let start = claims.last().map_or(0, |last| {
                let lead = norm(0, column, rise) - norm(0, last.column, last.rise);
                lead / (2 * across * (column - last.column)) + 1
            });
            if start < width {
                claims.push(Claim { column, rise, start });
            }
        }
    }
}
