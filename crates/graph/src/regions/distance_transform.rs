//! The exact Euclidean distance transform, which finds the nearest wall to every point in linear
//! time: Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions" (Theory of
//! Computing 8, 2012).
//!
//! The first pass finds the nearest wall in each column. Along a row, the squared distance to one
//! column's wall is a parabola, and the second pass takes the lower envelope of those parabolas.
//!
//! This version keeps the offset to the wall and not only the distance, counts in integers, weighs
//! the axes apart for hexes, and goes round again where the map wraps. On a fine lattice it answers
//! only for the points that are cells, which are a quarter of all.

use super::lattice::{Ground, Lattice, Point};

/// For each slot of the cells' lattice, the offset to its nearest wall on the walls' lattice.
pub(super) struct DistanceTransform(Vec<[i16; 2]>);

/// The offset in a column that has no wall. A real one is at most about half of this.
const NO_WALL: i16 = i16::MAX;

/// The squared distance along a row to the wall that is `dy` rows away in `column`. It is the
/// lowest parabola from `start` up to the start of the next.
#[derive(Clone, Copy)]
struct Parabola {
    column: i64,
    dy: i16,
    /// Its value in column 0.
    height: i64,
    start: i64,
}

impl DistanceTransform {
    /// `lattice` holds the walls, and has `scale` points from one cell to the next. On a map with no
    /// wall and no border, every offset is 0.
    pub(super) fn new(lattice: &Lattice, scale: usize) -> Self {
        let (width, shift) = (lattice.size[0] as usize, scale.ilog2());
        let mut offsets = vec![[0; 2]; lattice.ground.len() / (scale * scale)];
        let mut envelope = Vec::new();
        for (column_offsets, row) in
            column_offsets(lattice, scale).chunks(width).zip(offsets.chunks_mut(width / scale))
        {
            lower_envelope(lattice, column_offsets, &mut envelope);
            let mut end = row.len();
            for parabola in envelope.iter().rev() {
                let start = (parabola.start as usize + scale - 1) >> shift;
                for (x, offset) in (start..).zip(&mut row[start..end]) {
                    *offset = [(parabola.column - (x << shift) as i64) as i16, parabola.dy];
                }
                end = start;
            }
        }
        Self(offsets)
    }

    #[inline]
    pub(super) fn offset(&self, slot: usize) -> Point {
        self.0[slot].map(i32::from)
    }
}

/// The offset to the nearest wall in its own column, from each point of every `scale`th row.
fn column_offsets(lattice: &Lattice, scale: usize) -> Vec<i16> {
    let [width, height] = lattice.size.map(|side| side as usize);
    let mut column_offsets = vec![NO_WALL; lattice.ground.len() / scale];
    for downward in [true, false] {
        let mut distances = vec![NO_WALL; width];
        // On a wrapped map, a second lap carries the distances over the seam.
        for count in (0..height).cycle().take(height * (1 + usize::from(lattice.wraps[1]))) {
            let y = if downward { count } else { height - 1 - count };
            for (distance, &ground) in distances.iter_mut().zip(&lattice.ground[y * width..]) {
                *distance = if ground == Ground::Wall { 0 } else { distance.saturating_add(1) };
            }
            if y % scale == 0 {
                for (&distance, dy) in
                    distances.iter().zip(&mut column_offsets[y / scale * width..])
                {
                    let offset = if downward { -distance } else { distance };
                    *dy = if distance < dy.abs() { offset } else { *dy };
                }
            }
        }
    }
    column_offsets
}

/// Finds the parabolas that are lowest somewhere in a row, from left to right.
fn lower_envelope(lattice: &Lattice, column_offsets: &[i16], envelope: &mut Vec<Parabola>) {
    let ([across, down], width) = (lattice.weights, column_offsets.len() as i64);
    envelope.clear();
    let laps = i64::from(lattice.wraps[0]);
    for lap in -laps..=laps {
        for (column, &dy) in (lap * width..).zip(column_offsets).filter(|&(_, &dy)| dy != NO_WALL) {
            let height = across * column * column + down * i64::from(dy).pow(2);
            let start = loop {
                let Some(last) = envelope.last() else { break 0 };
                // This parabola is higher than the last by `lead` at 0, and by `gain` less each step.
                let (lead, gain) = (height - last.height, 2 * across * (column - last.column));
                if lead >= gain * last.start {
                    // Floats divide several times faster, and these numbers are exact in them.
                    break (lead as f64 / gain as f64) as i64 + 1;
                }
                envelope.pop();
            };
            if start < width {
                envelope.push(Parabola { column, dy, height, start });
            }
        }
    }
}
