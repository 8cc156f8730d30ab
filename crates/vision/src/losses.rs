//! What each ray of a wedge has met so far: a [`Loss`](crate::beam::Loss) for each, side by side.

use std::ops::Range;

use defilade_grid::Opacity;

use crate::beam::Slope;
use crate::fan::{MAX_DEPTH, Rays};

const RAYS: usize = Rays::BITS as usize;

/// Each method takes a `run`: rays that are all neighbours.
pub(crate) struct Losses {
    percents: [u8; RAYS],
    /// The steepest rise from the eye to the ground, as a [`grade`].
    horizons: [i32; RAYS],
}

impl Losses {
    pub(crate) const NONE: Self = Self { percents: [0; RAYS], horizons: [i32::MIN; RAYS] };

    /// Passes the rays through partial cover, and returns those that are blocked by now.
    #[inline]
    pub(crate) fn dim(&mut self, run: Rays, opacity: Opacity) -> Rays {
        for percent in &mut self.percents[numbers(run)] {
            *percent = percent.saturating_add(opacity.percent());
        }
        those_of(run, |ray| self.percents[ray] >= Opacity::OPAQUE.percent())
    }

    /// Passes the rays over ground that lies at this rise from the eye.
    #[inline]
    pub(crate) fn pass_over(&mut self, run: Rays, ground: Slope) {
        let ground = grade(ground);
        for horizon in &mut self.horizons[numbers(run)] {
            *horizon = ground.max(*horizon);
        }
    }

    /// The rays for which a point at this rise from the eye is on or above the horizon.
    #[inline]
    pub(crate) fn showing(&self, run: Rays, target: Slope) -> Rays {
        let target = grade(target);
        those_of(run, |ray| self.horizons[ray] <= target)
    }
}

/// A slope in fixed point. Unequal slopes within a fan differ by over 1 / `MAX_DEPTH`², so their
/// grades compare exactly as they do.
#[inline]
fn grade(slope: Slope) -> i32 {
    slope.rise * MAX_DEPTH.pow(2) as i32 / slope.run
}

#[inline]
fn numbers(run: Rays) -> Range<usize> {
    let end = RAYS - run.leading_zeros() as usize;
    end.min(run.trailing_zeros() as usize)..end
}

#[inline]
fn those_of(run: Rays, test: impl Fn(usize) -> bool) -> Rays {
    numbers(run).map(|ray| Rays::from(test(ray)) << ray).sum()
}
