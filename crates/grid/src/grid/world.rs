//! From positions to world points and back.

use crate::axes::{floor, per_axis};
use crate::{Cell, Grid, Stagger, Topology};

impl Grid {
    /// The world point at the centre of a position, on the map or off it.
    #[inline]
    pub fn center_of(&self, at: [i32; 2]) -> [f32; 2] {
        self.layout.to_world(self.lattice_center(at))
    }

    /// The 4 or 6 corners of a position in the world, clockwise when y grows downward.
    /// The side from corner `n` to the next faces [direction](Self::directions) `n`.
    pub fn outline_of(
        &self,
        at: [i32; 2],
    ) -> impl ExactSizeIterator<Item = [f32; 2]> + Clone + use<'_> {
        (0..self.side_count()).map(move |corner| self.corner(at, corner))
    }

    /// The least and the greatest corner of a box in the world that holds every cell.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let tip = f64::from(self.layout.tip());
        let overhang = self.kind.stagger().map_or([0.0; 2], |_| self.as_pointy([0.5, tip]));
        let low = self.first.map(f64::from);
        let high = per_axis(|axis| low[axis] + f64::from(self.size()[axis]) + overhang[axis]);
        let corners = [low, [low[0], high[1]], [high[0], low[1]], high];
        let corners = corners.map(|corner| self.layout.to_world(corner));
        [f32::min, f32::max].map(|pick| {
            corners.into_iter().fold(corners[0], |a, b| [pick(a[0], b[0]), pick(a[1], b[1])])
        })
    }

    /// The position that a world point lies in, on the map or off it, and with no wrapping.
    /// `None` if the point is not finite, or too far out to have a position.
    #[inline(always)]
    pub fn position_under(&self, point: [f32; 2]) -> Option<[i32; 2]> {
        let lattice = self.layout.to_lattice(point);
        if !lattice.iter().all(|number| number.abs() < f64::from(i32::MAX - 1)) {
            return None;
        }
        Some(match self.kind.stagger() {
            None => per_axis(|axis| floor(lattice[axis])),
            Some(stagger) => self.hex_under(stagger, lattice),
        })
    }

    fn hex_under(&self, stagger: Stagger, lattice: [f64; 2]) -> [i32; 2] {
        let [along, across] = self.as_pointy(lattice);
        let along_in = |line: f64| {
            let shifted = stagger.is_shifted([line as i32; 2]);
            along - if shifted { 0.5 } else { 0.0 }
        };
        let mut line = f64::from(floor(across));
        let off_center = (2.0 * (along_in(line) - f64::from(floor(along_in(line)))) - 1.0).abs();
        if across - line < f64::from(self.layout.tip()) * off_center {
            line -= 1.0;
        }
        let position = self.as_pointy([f64::from(floor(along_in(line))), line]);
        per_axis(|axis| position[axis] as i32)
    }

    /// How far a world point is from a cell's centre, in columns and rows, the short way round a
    /// wrapped map.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    #[inline]
    pub fn offset_in_cell(&self, point: [f32; 2], cell: Cell) -> [f32; 2] {
        let point = self.layout.to_lattice(point);
        let (center, wraps) = (self.lattice_center(self.position(cell)), self.wrap.axes());
        per_axis(|axis| {
            let (gap, period) = (point[axis] - center[axis], f64::from(self.size()[axis]));
            (if wraps[axis] { gap - period * (gap / period).round() } else { gap }) as f32
        })
    }

    pub(super) fn corner(&self, at: [i32; 2], corner: usize) -> [f32; 2] {
        let tip = f64::from(self.layout.tip());
        let (far, near) = ((1.0 + tip) / 2.0, (1.0 - tip) / 2.0);
        let pointy =
            [[0.5, -near], [0.5, near], [0.0, far], [-0.5, near], [-0.5, -near], [0.0, -far]];
        let [x, y] = match self.kind.stagger() {
            None => [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]][corner % 4],
            Some(stagger) if stagger.is_pointy() => pointy[corner % 6],
            // Swapping the axes mirrors the hex, so its corners come in reverse.
            Some(_) => self.as_pointy(pointy[(14 - corner) % 6]),
        };
        let center = self.lattice_center(at);
        self.layout.to_world([center[0] + x, center[1] + y])
    }

    /// The centre of a position, in columns and rows from the origin.
    #[inline]
    pub(super) fn lattice_center(&self, at: [i32; 2]) -> [f64; 2] {
        let inset = self.kind.stagger().map_or([0.5; 2], |stagger| {
            let along = if stagger.is_shifted(at) { 1.0 } else { 0.5 };
            self.as_pointy([along, (1.0 + f64::from(self.layout.tip())) / 2.0])
        });
        per_axis(|axis| f64::from(at[axis]) + inset[axis])
    }

    /// Swaps the axes on flat-topped hexes, so that the sums for pointy ones serve both.
    #[inline]
    fn as_pointy(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.kind.stagger().is_some_and(|stagger| !stagger.is_pointy()) {
            [y, x]
        } else {
            [x, y]
        }
    }
}
