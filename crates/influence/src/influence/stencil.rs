//! The weights of a direct template round a cell's centre, worked out once for all its sources.
//!
//! They are the same bits that [`Weights`](crate::weights::Weights) gives, so it makes no difference
//! to a field whether a source was stamped with a stencil or without.

mod kernel;

use std::ops::Range;

use defilade_grid::{Cut, Frame, Grid, Run, Strip, Topology, per_axis};
pub(super) use kernel::{StencilStamp, add};

use crate::Template;
use crate::kernel::raise_each;

/// Larger templates are rare, and their stencils would push the field out of the cache.
const MAX_RADIUS: usize = 512;

/// A square of weights. Zeros lie round each row, so a vector may be read across either end.
#[derive(Debug)]
pub(super) struct Stencil {
    pub(super) radius: usize,
    /// On hexes there are two squares: for a centre in an even line, and in an odd one.
    weights: Vec<f32>,
    /// 1 for the axis whose odd lines take the second square.
    parity: [usize; 2],
    /// The map's size on each axis where the square would meet itself round a seam. It then holds
    /// each column or row once, from half that size before the centre, and zeros beyond them.
    periods: [Option<usize>; 2],
}

/// A rectangle of a stencil that lands in one piece on the map.
#[derive(Clone, Copy, Debug)]
struct Piece {
    column: usize,
    row: usize,
    width: usize,
    height: usize,
    /// The index of its top left weight.
    first_weight: usize,
}

impl Stencil {
    /// `None` if the template is too large.
    pub(super) fn new(grid: &Grid, template: &Template) -> Option<Self> {
        // Most curves are 0 at the radius itself, which saves a row or column on each side.
        let rim = template.radius();
        let furthest = if template.weight(rim) == 0.0 { rim.next_down() } else { rim };
        let radius = (furthest as usize).min(grid.frame().width().max(grid.frame().height()));
        if radius > MAX_RADIUS {
            return None;
        }
        let stagger = grid.kind().stagger();
        let parity = stagger.map_or([0; 2], |way| if way.is_pointy() { [0, 1] } else { [1, 0] });
        let distance = |center: [i32; 2], [x, y]: [i32; 2]| match stagger {
            None => ((x * x + y * y) as f32).sqrt(),
            Some(stagger) => {
                stagger.hex(center).distance(stagger.hex([center[0] + x, center[1] + y])) as f32
            }
        };
        let sizes = [grid.frame().width(), grid.frame().height()];
        let periods = per_axis(|axis| {
            Some(sizes[axis]).filter(|&size| grid.wrap().axes()[axis] && 2 * radius >= size)
        });
        // Half way round a map of hexes, the shifted lines may make the other way the shorter.
        let shortest = |center: [i32; 2], offset: [i32; 2]| {
            let ways = per_axis(|axis| match periods[axis].map(|size| size as i32) {
                None => Some([offset[axis]; 2]),
                Some(size) => (-(size / 2)..size - size / 2)
                    .contains(&offset[axis])
                    .then_some([offset[axis], offset[axis] - size * offset[axis].signum()]),
            });
            let [Some(xs), Some(ys)] = ways else { return f32::INFINITY };
            let both = |x| distance(center, [x, ys[0]]).min(distance(center, [x, ys[1]]));
            if periods == [None; 2] {
                distance(center, offset)
            } else {
                both(xs[0]).min(both(xs[1]))
            }
        };
        // This holds distances until the curve is applied, which turns the infinite ones to zeros.
        let mut weights = vec![f32::INFINITY; Frame::LANES];
        let span = -(radius as i32)..=radius as i32;
        for square in 0..=i32::from(stagger.is_some()) {
            let center = grid.first().map(|number| number + square);
            for y in span.clone() {
                weights.extend(span.clone().map(|x| shortest(center, [x, y])));
                weights.extend([f32::INFINITY; Frame::LANES]);
            }
        }
        let count = weights.len().next_multiple_of(Frame::LANES) + Strip::WIDTH;
        weights.resize(count, f32::INFINITY);
        template.weigh(&mut weights, count);
        weights.shrink_to_fit();
        Some(Self { radius, weights, parity, periods })
    }

    /// A bound on the number of weights in any stencil over a frame, with room to grow them in.
    #[cfg(feature = "serde")]
    pub(super) fn most_weights(frame: Frame) -> usize {
        let radius = MAX_RADIUS.min(frame.width().max(frame.height()));
        4 * (2 * radius + 1 + Frame::LANES).pow(2)
    }

    #[inline]
    pub(super) fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The weight of the centre, if the square holds no other cell.
    #[inline]
    fn only_weight(&self) -> Option<f32> {
        (self.radius == 0).then(|| self.weights[Frame::LANES])
    }

    /// How far a weight's index is from that of the one below it.
    #[inline]
    fn stride(&self) -> usize {
        2 * self.radius + 1 + Frame::LANES
    }

    /// Whether a piece's rows of weights are the same from the bottom up.
    #[inline]
    fn is_symmetric(&self, piece: Piece) -> bool {
        piece.height == 2 * self.radius + 1 && self.parity[0] == 0
    }

    /// [Raises](raise_each) the part of the square round a centre that lies in some columns and rows.
    pub(super) fn raise(
        &self,
        values: &mut [i32],
        grid: &Grid,
        center: [usize; 2],
        [columns, rows]: &[Range<usize>; 2],
        amount: f32,
    ) {
        self.pieces(grid, center, rows, |piece| {
            let across = Cut { start: piece.column, len: piece.width, offset: 0 }.within(columns);
            let top = Run::new(grid.frame().cell(across.start, piece.row), across.len);
            let first_weights = (piece.first_weight + across.offset..).step_by(Strip::WIDTH);
            for (strip, first) in Strip::covering(top).zip(first_weights) {
                let downward = (0..piece.height).map(|row| {
                    let strip = strip.shifted((row * grid.frame().stride()) as isize);
                    (strip, &self.weights[first + row * self.stride()..])
                });
                raise_each(values, downward, amount);
            }
        });
    }

    /// Visits the square round a centre, cut to some rows and at the edges, and carried over seams.
    #[inline(always)]
    fn pieces(
        &self,
        grid: &Grid,
        center: [usize; 2],
        rows: &Range<usize>,
        mut visit: impl FnMut(Piece),
    ) {
        let side = 2 * self.radius + 1;
        let square = (center[0] & self.parity[0]) | (center[1] & self.parity[1]);
        let corner = Frame::LANES + square * side * self.stride();
        if let Some([column, row]) = grid.whole_window(center, self.radius)
            && rows.start <= row
            && row + side <= rows.end
        {
            return visit(Piece { column, row, width: side, height: side, first_weight: corner });
        }
        let window = grid.window(center, self.radius);
        let cuts = per_axis(|axis| match self.periods[axis] {
            None => {
                let cuts = if axis == 0 { window.columns() } else { window.rows() };
                [cuts[0], cuts.get(1).copied().unwrap_or_default()]
            }
            Some(size) => {
                let (start, offset) =
                    ((center[axis] + size - size / 2) % size, self.radius - size / 2);
                let len = size - start;
                [Cut { start, len, offset }, Cut { start: 0, len: start, offset: offset + len }]
            }
        });
        for down in cuts[1].iter().map(|cut| cut.within(rows)).filter(|cut| cut.len > 0) {
            for across in cuts[0].iter().filter(|cut| cut.len > 0) {
                let first_weight = corner + down.offset * self.stride() + across.offset;
                let (column, row) = (across.start, down.start);
                visit(Piece { column, row, width: across.len, height: down.len, first_weight });
            }
        }
    }
}
