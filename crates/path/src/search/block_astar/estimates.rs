//! The [heuristic](crate::search::heuristic) of all the cells on a block's border at once.

use defilade_grid::Cell;
use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u16x32};

use super::MOST_ESTIMATE;
use crate::block::{BORDER_COLUMNS, BORDER_ROWS, Block, Border};
use crate::cost::Units;
use crate::landmarks::{BorderLabels, Distances, GoalBounds};
use crate::search::heuristic::{Aim, Heuristic, Metric};

/// A heuristic in 32 bits. Its estimates are cut off at [`MOST_ESTIMATE`].
#[derive(Clone, Debug, Default)]
pub(super) struct Estimator {
    metric: Option<Metric>,
    aims: Vec<Aim>,
    /// The column and row of the only aim, if that is one square, with no bias, seam or cut-off.
    plain_aim: Option<[i32; 2]>,
    /// What is paid for a straight step, and beyond that for a diagonal one.
    straight: i32,
    surcharge: i32,
    /// The most steps that are counted along an axis, so that the price of both axes fits.
    most_steps: i32,
    landmarks: Option<GoalBounds>,
    /// The most labels that are counted, and the units in each.
    label_scale: [i32; 2],
}

impl Estimator {
    pub(super) fn set(&mut self, heuristic: &Heuristic) {
        let most = Units::from(MOST_ESTIMATE);
        let in_range = |aim: &Aim| Aim { bias: aim.bias.clamp(-most, most / 2), ..*aim };
        self.aims.clear();
        self.aims.extend(heuristic.aims().iter().map(in_range));
        [self.straight, self.surcharge] = heuristic.step_prices().map(|price| price as i32);
        self.most_steps = (MOST_ESTIMATE / self.straight - 1).min(1 << 16);
        (self.metric, self.landmarks) = (heuristic.metric().copied(), heuristic.goal_bounds());
        self.plain_aim = match (&self.aims[..], self.metric) {
            ([aim], Some(metric)) if metric.is_plain_within(self.most_steps) => {
                (aim.low == aim.high && aim.bias == 0).then_some(aim.low)
            }
            _ => None,
        };
        let units = self.landmarks.map_or(0, |bounds| bounds.units_per_label.min(most) as i32);
        self.label_scale = [MOST_ESTIMATE / units.max(1), units];
    }

    /// The estimate of one cell, just as the vectors have it.
    pub(super) fn of_cell(&self, landmarks: &[Distances], cell: Cell) -> i32 {
        let Some(metric) = &self.metric else { return 0 };
        let place = metric.place(cell);
        let through = |aim: &Aim| {
            let gaps = metric.gaps(place, aim.low, aim.high).map(|gap| gap.min(self.most_steps));
            let [steps, diagonals] = metric.steps_over(gaps);
            let walk = steps * self.straight + diagonals * self.surcharge;
            (walk.min(MOST_ESTIMATE) + aim.bias as i32).max(0)
        };
        let by_landmarks =
            (self.landmarks.zip(landmarks.get(cell.index()))).map_or(0, |(bounds, labels)| {
                let [most, units] = self.label_scale;
                i32::from(bounds.least_labels_from(labels)).min(most) * units
            });
        self.aims.iter().map(through).fold(MOST_ESTIMATE, i32::min).max(by_landmarks)
    }

    /// The estimates by distance alone.
    #[inline(always)]
    pub(super) fn of_border<S: Simd>(&self, simd: S, block: &Block) -> Border<S> {
        let mut estimates = [i32x16::splat(simd, MOST_ESTIMATE); 2];
        if let Some([column, row]) = self.plain_aim {
            let [left, top] = [block.corner[0] as i32 - column, block.corner[1] as i32 - row];
            for (half, estimates) in estimates.iter_mut().enumerate() {
                let x = (i32x16::simd_from(simd, BORDER_COLUMNS[half]) + left).abs();
                let y = (i32x16::simd_from(simd, BORDER_ROWS[half]) + top).abs();
                *estimates = x.max(y) * self.straight + x.min(y) * self.surcharge;
            }
            return estimates;
        }
        let Some(metric) = &self.metric else { return estimates };
        for (half, estimates) in estimates.iter_mut().enumerate() {
            let columns = i32x16::simd_from(simd, BORDER_COLUMNS[half]) + block.corner[0] as i32;
            let rows = i32x16::simd_from(simd, BORDER_ROWS[half]) + block.corner[1] as i32;
            let [across, down] = match metric.shifted_axis {
                None => [columns, rows],
                Some(0) => [columns + columns + ((rows ^ metric.first_shift) & 1), rows],
                Some(_) => [rows + rows + ((columns ^ metric.first_shift) & 1), columns],
            };
            for aim in &self.aims {
                let (x, y) = (self.gaps(metric, aim, 0, across), self.gaps(metric, aim, 1, down));
                let walk = match metric.shifted_axis {
                    None => x.max(y) * self.straight + x.min(y) * self.surcharge,
                    Some(_) => y.max((x + y) >> 1) * self.straight,
                };
                *estimates = estimates.min((walk.min(MOST_ESTIMATE) + aim.bias as i32).max(0));
            }
        }
        estimates
    }

    /// How far each of some places is from a box along one axis, the short way round.
    #[inline(always)]
    fn gaps<S: Simd>(
        &self,
        metric: &Metric,
        aim: &Aim,
        axis: usize,
        places: i32x16<S>,
    ) -> i32x16<S> {
        let (low, high, simd) = (aim.low[axis], aim.high[axis], places.simd);
        let direct = (i32x16::splat(simd, low) - places).max(places - high);
        let round = i32x16::splat(simd, metric.periods[axis] - (high - low)) - direct;
        direct.min(round).max(0).min(self.most_steps)
    }

    /// Raises some estimates to what the landmarks show.
    #[inline(always)]
    pub(super) fn raise<S: Simd>(&self, labels: &BorderLabels, estimates: &mut Border<S>) {
        let (Some(bounds), simd) = (&self.landmarks, estimates[0].simd) else { return };
        let mut most = u16x32::splat(simd, 0);
        for ((labels, low), high) in labels.0.iter().zip(bounds.low).zip(bounds.high) {
            let labels = u16x32::load_array_ref(simd, labels);
            let (low, high) = (u16x32::splat(simd, low), u16x32::splat(simd, high));
            most = most.max(labels.saturating_sub(high) | low.saturating_sub(labels));
        }
        let ((rows, columns), [most, units]) = (most.widen(), self.label_scale);
        estimates[0] = estimates[0].max(rows.bitcast::<i32x16<S>>().min(most) * units);
        estimates[1] = estimates[1].max(columns.bitcast::<i32x16<S>>().min(most) * units);
    }
}
