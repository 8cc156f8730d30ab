//! Puts marks into a field, and takes them out.

use defilade_grid::{Field, Frame, Topology};

use super::blocks;
use super::imprint::{Imprint, Press, units};
use super::kernel::{self, Dab};
use super::stamp::Mark;

/// Scratch for painting.
#[derive(Clone, Debug, Default)]
pub(super) struct Painter {
    dabs: Vec<Dab>,
    sorted: Vec<Dab>,
    starts: Vec<u32>,
    dirty: Vec<bool>,
}

/// The dab that adds a mark `sign` times, if the kernel can do it.
#[inline]
fn dab<T: Topology>(imprint: &Imprint<T>, mark: &Mark, sign: f32) -> Option<Dab> {
    let stamp = &mark.stamp;
    (imprint.baked().is_some() && imprint.amount.abs() < Dab::MAX_AMOUNT).then_some(Dab {
        column: stamp.column as u16,
        row: stamp.row as u16,
        shape: stamp.shape,
        amount: imprint.amount * sign,
    })
}

/// Sums wrap, so they come out right in any order once all are made.
fn add_plainly<T: Topology>(values: &mut [i32], imprint: &Imprint<T>, sign: f32) {
    imprint.runs(|run, weights| {
        for (value, &weight) in values[run.range()].iter_mut().zip(weights) {
            *value = value.wrapping_add(units(weight, imprint.amount * sign));
        }
    });
}

/// Records a mark's cells as changed, and lends the values if it has any.
#[inline]
fn edit<'f, T: Topology>(field: &'f mut Field<i32>, imprint: &Imprint<T>) -> Option<&'f mut [i32]> {
    let mut last = None;
    imprint.patches(|patch| {
        if let Some(earlier) = last.replace(patch) {
            field.edit(earlier);
        }
    });
    Some(field.edit(last?))
}

impl Painter {
    /// Adds one mark `sign` times, and records where.
    #[inline]
    pub(super) fn add<T: Topology>(
        field: &mut Field<i32>,
        press: &Press<T>,
        mark: &Mark,
        sign: f32,
    ) {
        let (imprint, frame) = (press.imprint(mark), field.frame());
        let Some(values) = edit(field, &imprint) else { return };
        match dab(&imprint, mark, sign) {
            Some(dab) => kernel::add(values, frame, &press.shapes, &[dab]),
            None => add_plainly(values, &imprint, sign),
        }
    }

    /// Adds many marks, each with its sign, in an order that keeps the field in the cache.
    pub(super) fn add_many<'a, T: Topology>(
        &mut self,
        values: &mut [i32],
        press: &Press<T>,
        marks: impl Iterator<Item = (&'a Mark, f32)>,
    ) {
        self.dabs.clear();
        marks.for_each(|(mark, sign)| {
            let imprint = press.imprint(mark);
            match dab(&imprint, mark, sign) {
                Some(dab) => self.dabs.push(dab),
                None => add_plainly(values, &imprint, sign),
            }
        });
        let frame = press.topology.frame();
        kernel::add(values, frame, &press.shapes, self.in_bands(frame));
    }

    /// The dabs from left to right, in one band of rows after another.
    fn in_bands(&mut self, frame: Frame) -> &[Dab] {
        const BAND: usize = 32;
        let across = frame.width().div_ceil(Frame::LANES);
        let bins = across * frame.height().div_ceil(BAND);
        if self.dabs.len() < bins {
            return &self.dabs;
        }
        let bin = |dab: &Dab| dab.row as usize / BAND * across + dab.column as usize / Frame::LANES;
        self.starts.clear();
        self.starts.resize(bins, 0);
        self.dabs.iter().for_each(|dab| self.starts[bin(dab)] += 1);
        self.starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(self.dabs.len(), Dab::default());
        for dab in &self.dabs {
            let next = &mut self.starts[bin(dab)];
            self.sorted[*next as usize] = *dab;
            *next += 1;
        }
        &self.sorted
    }

    /// Raises each cell of a mark to its share, where that is of greater magnitude.
    pub(super) fn raise<T: Topology>(field: &mut Field<i32>, press: &Press<T>, mark: &Mark) {
        let imprint = press.imprint(mark);
        let Some(values) = edit(field, &imprint) else { return };
        let rank = |value: i32| 2 * value.unsigned_abs() + u32::from(value > 0);
        imprint.runs(|run, weights| {
            for (value, &weight) in values[run.range()].iter_mut().zip(weights) {
                let share = units(weight, imprint.amount);
                *value = if rank(share) > rank(*value) { share } else { *value };
            }
        });
    }

    /// A maximum cannot be undone, so this wipes the cells of the `gone` marks and raises them
    /// again with those that `stay` nearby.
    pub(super) fn lower<'a, T: Topology>(
        &mut self,
        field: &mut Field<i32>,
        press: &Press<T>,
        gone: &[Mark],
        stay: impl Iterator<Item = &'a Mark>,
    ) {
        if gone.is_empty() {
            return;
        }
        let frame = field.frame();
        self.dirty.clear();
        self.dirty.resize(blocks::count(frame), false);
        for imprint in gone.iter().map(|mark| press.imprint(mark)) {
            imprint
                .patches(|patch| blocks::under(frame, patch).for_each(|at| self.dirty[at] = true));
            if let Some(values) = edit(field, &imprint) {
                imprint.runs(|run, _| values[run.range()].fill(0));
            }
        }
        for mark in stay {
            let mut is_near = false;
            press.imprint(mark).patches(|patch| {
                is_near = is_near || blocks::under(frame, patch).any(|block| self.dirty[block]);
            });
            if is_near {
                Self::raise(field, press, mark);
            }
        }
    }
}
