//! A direct template as rows of weights, and where those land on a grid.

use defilade_grid::{Frame, Grid, Patch, Run, Topology};

use crate::Template;

/// Larger templates are rare, and would push the field out of the cache.
const MAX_RADIUS: usize = 512;

/// A square of weights. Zeros lie round each row, so a vector may be read across either end.
#[derive(Clone, Debug)]
pub(super) struct Baked {
    radius: usize,
    /// On hexes there are two squares: for a centre in an even line, and in an odd one.
    weights: Vec<f32>,
    /// 1 for the axis whose odd lines take the second square.
    parity: [usize; 2],
    size: [usize; 2],
    wraps: [bool; 2],
}

/// The part of a baked square that lands in one piece on the map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) column: usize,
    pub(super) row: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The index of its top left weight.
    pub(super) first_weight: usize,
}

impl Piece {
    #[inline]
    pub(super) fn patch(self, frame: Frame) -> Patch {
        Patch::new(Run::new(frame.cell(self.column, self.row), self.width), self.height)
    }
}

impl Baked {
    /// `None` if the template is too large, or would meet itself round a wrapped map.
    pub(super) fn new(grid: &Grid, template: &Template) -> Option<Self> {
        let (size, wraps) = ([grid.frame().width(), grid.frame().height()], grid.wrap().axes());
        // Most curves end in a rim of zeros.
        let rim = template.radius();
        let furthest = if template.weight(rim) == 0.0 { rim.next_down() } else { rim };
        let radius = (furthest as usize).min(size[0].max(size[1]));
        if radius > MAX_RADIUS || (0..2).any(|axis| wraps[axis] && 2 * radius >= size[axis]) {
            return None;
        }
        let stagger = grid.kind().stagger();
        let parity = stagger.map_or([0; 2], |way| if way.is_pointy() { [0, 1] } else { [1, 0] });
        let distance = |center: [i32; 2], [x, y]: [i32; 2]| match stagger {
            None => f64::from(x * x + y * y).sqrt() as f32,
            Some(stagger) => {
                stagger.hex(center).distance(stagger.hex([center[0] + x, center[1] + y])) as f32
            }
        };
        let (span, first) = (-(radius as i32)..=radius as i32, grid.first());
        let mut weights = vec![0.0; Frame::LANES];
        for square in 0..=i32::from(stagger.is_some()) {
            let center = first.map(|number| number + square);
            for y in span.clone() {
                weights.extend(span.clone().map(|x| template.weight(distance(center, [x, y]))));
                weights.extend([0.0; Frame::LANES]);
            }
        }
        Some(Self { radius, weights, parity, size, wraps })
    }

    /// A bound on the [`size`](Self::size) of any template over a frame.
    #[cfg(feature = "serde")]
    pub(super) fn most_weights(frame: Frame) -> usize {
        let radius = MAX_RADIUS.min(frame.width().max(frame.height()));
        2 * (2 * radius + 1 + Frame::LANES).pow(2)
    }

    pub(super) fn size(&self) -> usize {
        self.weights.len()
    }

    #[inline]
    pub(super) fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// How far a weight's index is from that of the one below it.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        2 * self.radius + 1 + Frame::LANES
    }

    /// Whether a piece's rows of weights are the same from the bottom up.
    #[inline]
    pub(super) fn mirrors(&self, piece: Piece) -> bool {
        piece.height == 2 * self.radius + 1 && self.parity[0] == 0
    }

    /// The square round a centre, unless an edge cuts it.
    #[inline(always)]
    fn whole(&self, column: u32, row: u32) -> Option<Piece> {
        let (center, side) = ([column as usize, row as usize], 2 * self.radius + 1);
        let (column, row) =
            (center[0].checked_sub(self.radius)?, center[1].checked_sub(self.radius)?);
        let piece =
            Piece { column, row, width: side, height: side, first_weight: self.corner(center) };
        (column + side <= self.size[0] && row + side <= self.size[1]).then_some(piece)
    }

    /// The index of the top left weight for a centre.
    #[inline(always)]
    fn corner(&self, center: [usize; 2]) -> usize {
        let square = (center[0] & self.parity[0]) | (center[1] & self.parity[1]);
        Frame::LANES + square * (2 * self.radius + 1) * self.stride()
    }

    /// Visits the square round a centre, cut at the edges and carried over the seams.
    #[inline(always)]
    pub(super) fn pieces(&self, column: u32, row: u32, mut visit: impl FnMut(Piece)) {
        if let Some(whole) = self.whole(column, row) {
            return visit(whole);
        }
        let center = [column as usize, row as usize];
        let corner = self.corner(center);
        let (columns, rows) = (self.cuts(0, center[0]), self.cuts(1, center[1]));
        let count = |cuts: &[[usize; 3]; 2]| 1 + usize::from(cuts[1][1] > 0);
        for &[row, height, down] in &rows[..count(&rows)] {
            for &[column, width, across] in &columns[..count(&columns)] {
                let first_weight = corner + down * self.stride() + across;
                visit(Piece { column, row, width, height, first_weight });
            }
        }
    }

    /// On one axis, the part round the centre and the part beyond a seam, which may be empty.
    /// Each is where it starts on the map, its length, and where it starts in the square.
    #[inline(always)]
    fn cuts(&self, axis: usize, center: usize) -> [[usize; 3]; 2] {
        let size = self.size[axis];
        let (start, end) = (center.saturating_sub(self.radius), center + self.radius + 1);
        let (under, over) = (self.radius.saturating_sub(center), end.saturating_sub(size));
        let len = end - over - start;
        let beyond = match self.wraps[axis] {
            false => [0; 3],
            true if under > 0 => [size - under, under, 0],
            true => [0, over, len],
        };
        [[start, len, under], beyond]
    }
}
