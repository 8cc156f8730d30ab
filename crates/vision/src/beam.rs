//! Bundles of lines of sight within a sector, and what they lose on the way.

use std::cmp::Ordering;

use defilade_grid::Opacity;

use crate::lattice::Place;

/// A fraction with a positive `run`. Equal slopes that are written differently are not `==`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slope {
    pub(crate) rise: i32,
    pub(crate) run: i32,
}

impl Slope {
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let scaled = |a: &Self, b: &Self| i64::from(a.rise) * i64::from(b.run);
        scaled(self, other).cmp(&scaled(other, self))
    }

    #[inline]
    pub(crate) fn at_most(self, other: Self) -> bool {
        self.compare(&other).is_le()
    }

    /// The column that a line just above this slope crosses at `depth`.
    #[inline]
    pub(crate) fn column_above(self, depth: i32) -> i32 {
        (self.doubled_column(depth) / (2 * i64::from(self.run))) as i32
    }

    /// The column that a line just below this slope crosses at `depth`.
    #[inline]
    pub(crate) fn column_below(self, depth: i32) -> i32 {
        ((self.doubled_column(depth) - 1) / (2 * i64::from(self.run))) as i32
    }

    #[inline]
    fn doubled_column(self, depth: i32) -> i64 {
        2 * i64::from(depth) * i64::from(self.rise) + i64::from(self.run)
    }
}

/// The lines between two slopes. It always has some width: a gap of none lets no sight through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beam {
    pub(crate) low: Slope,
    pub(crate) high: Slope,
}

impl Beam {
    /// A whole sector.
    pub(crate) const WHOLE: Self =
        Self { low: Slope { rise: 0, run: 1 }, high: Slope { rise: 1, run: 1 } };

    /// The lines of the sector that cross a cell.
    #[inline]
    pub(crate) fn through(Place { depth, column }: Place) -> Self {
        let side = |rise| Slope { rise, run: 2 * depth };
        Self {
            low: if column == 0 { Self::WHOLE.low } else { side(2 * column - 1) },
            high: if column == depth { Self::WHOLE.high } else { side(2 * column + 1) },
        }
    }
}

/// Which of the lines that cross a cell can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// The two beside the line to its centre.
    Center,
    /// Any.
    Anywhere,
    /// Those beside the lines to the centres of the row at this depth.
    Ring(u32),
}

impl Aim {
    /// Whether `beam`, which lies within the cell at `place`, holds such a line.
    #[inline]
    pub(crate) fn is_met(self, beam: Beam, place: Place) -> bool {
        match self {
            Self::Center => {
                let center = Slope { rise: place.column, run: place.depth };
                beam.low.at_most(center) && center.at_most(beam.high)
            }
            Self::Anywhere => true,
            Self::Ring(depth) => {
                let scaled = |slope: Slope| slope.rise as u64 * u64::from(depth);
                scaled(beam.low).div_ceil(beam.low.run as u64)
                    <= scaled(beam.high) / beam.high.run as u64
            }
        }
    }
}

/// What a line has met so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Loss {
    percent: u8,
    /// The steepest rise from the eye to the ground, per row.
    horizon: Slope,
}

impl Loss {
    pub(crate) const NONE: Self = Self { percent: 0, horizon: Slope { rise: i32::MIN, run: 1 } };

    /// The loss beyond one more cell, or `None` if the line is blocked. `ground` is the rise from
    /// the eye to the cell's ground, where there are heights.
    #[inline]
    pub(crate) fn beyond(self, opacity: Opacity, ground: Option<Slope>) -> Option<Self> {
        let percent = self.percent + opacity.percent();
        let horizon = ground.filter(|ground| !ground.at_most(self.horizon)).unwrap_or(self.horizon);
        (percent < Opacity::OPAQUE.percent()).then_some(Self { percent, horizon })
    }

    /// Whether a point that lies at this rise from the eye is on or above the horizon.
    #[inline]
    pub(crate) fn shows(self, target: Option<Slope>) -> bool {
        target.is_none_or(|target| self.horizon.at_most(target))
    }
}
