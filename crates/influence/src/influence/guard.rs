//! Keeps sums in range, outside the loop that makes them.
//!
//! The guard bounds the positive and the negative sources apart, so that no removal can overflow.
//! It starts with one bound for the whole map, and takes finer ones only when that fails. So a
//! source is refused only if a cell really is full, whatever came before.

use defilade_grid::{Frame, Topology};

use super::blocks;
use super::imprint::{Imprint, Press, units};
use super::stamp::Mark;

/// The greatest `f32` that fits an `i32`.
pub(super) const MAX_AMOUNT: f32 = 2_147_483_520.0;

#[derive(Clone, Debug)]
pub(super) enum Guard {
    Total([u32; 2]),
    Blocks(Vec<[u32; 2]>),
    Cells(Vec<[u32; 2]>),
    /// Nothing is summed.
    Off,
}

impl Guard {
    pub(super) const NEW: Self = Self::Total([0; 2]);

    /// Whether moving a source changes what it claims.
    #[inline]
    pub(super) fn minds_places(&self) -> bool {
        matches!(self, Self::Blocks(_) | Self::Cells(_))
    }

    /// Makes room for a mark beside the others, or changes nothing and says no.
    #[inline(always)]
    pub(super) fn admit<'a, T: Topology>(
        &mut self,
        press: &Press<T>,
        mark: &Mark,
        others: impl Iterator<Item = &'a Mark> + Clone,
    ) -> bool {
        press.amount(mark).abs() <= MAX_AMOUNT
            && (self.claim(press, mark) || self.admit_finer(press, mark, others))
    }

    #[cold]
    #[inline(never)]
    fn admit_finer<'a, T: Topology>(
        &mut self,
        press: &Press<T>,
        mark: &Mark,
        others: impl Iterator<Item = &'a Mark> + Clone,
    ) -> bool {
        while let Some(finer) = self.finer(press.topology.frame()) {
            *self = finer;
            if others.clone().all(|other| self.claim(press, other)) && self.claim(press, mark) {
                return true;
            }
        }
        false
    }

    /// An empty guard of the next finer kind.
    pub(super) fn finer(&self, frame: Frame) -> Option<Self> {
        match self {
            Self::Total(_) => Some(Self::Blocks(vec![[0; 2]; blocks::count(frame)])),
            Self::Blocks(_) => Some(Self::Cells(vec![[0; 2]; frame.slots()])),
            Self::Cells(_) | Self::Off => None,
        }
    }

    /// Counts a mark in, if it fits this guard's bounds.
    #[inline]
    pub(super) fn claim<T: Topology>(&mut self, press: &Press<T>, mark: &Mark) -> bool {
        let mut fits = true;
        self.bounds(press, mark, |bound, claim| {
            *bound = bound.wrapping_add(claim);
            fits &= *bound <= i32::MAX as u32;
        });
        if !fits {
            self.release(press, mark);
        }
        fits
    }

    #[inline]
    pub(super) fn release<T: Topology>(&mut self, press: &Press<T>, mark: &Mark) {
        self.bounds(press, mark, |bound, claim| *bound = bound.wrapping_sub(claim));
    }

    /// Visits each bound that a mark counts in, with how much it counts.
    #[inline(always)]
    fn bounds<T: Topology>(
        &mut self,
        press: &Press<T>,
        mark: &Mark,
        mut visit: impl FnMut(&mut u32, u32),
    ) {
        let amount = press.amount(mark);
        match self {
            Self::Total(bounds) => {
                visit(&mut bounds[usize::from(amount < 0.0)], units(1.0, amount.abs()) as u32);
            }
            _ => self.local_bounds(press.topology.frame(), &press.imprint(mark), visit),
        }
    }

    #[inline(never)]
    fn local_bounds<T: Topology>(
        &mut self,
        frame: Frame,
        imprint: &Imprint<T>,
        mut visit: impl FnMut(&mut u32, u32),
    ) {
        let (sign, amount) = (usize::from(imprint.amount < 0.0), imprint.amount.abs());
        match self {
            Self::Blocks(bounds) => imprint.patches(|patch| {
                for block in blocks::under(frame, patch) {
                    visit(&mut bounds[block][sign], units(1.0, amount) as u32);
                }
            }),
            Self::Cells(bounds) => imprint.runs(|run, weights| {
                for (bound, &weight) in bounds[run.range()].iter_mut().zip(weights) {
                    visit(&mut bound[sign], units(weight, amount) as u32);
                }
            }),
            Self::Total(_) | Self::Off => {}
        }
    }
}
