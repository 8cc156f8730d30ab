//! Gives each unit a spot of its own.
//!
//! Without spacing this is the linear assignment problem, which [`solver`] answers exactly.
//! [`spacing`] first chooses which spots may be used together.

mod auction;
mod costs;
mod solver;
mod spacing;

use costs::{Costs, FORBIDDEN};
use defilade_grid::{Grid, Topology};
use defilade_query::Spot;
use fearless_simd::dispatch;
use hashbrown::HashMap;
use spacing::SpacedSolver;

use crate::ArmyError;
use crate::body::centroid;
use crate::error::{check_amount, check_count, check_each, check_point, check_range};

/// Gives each unit of a group its own spot, for the best total score. It holds only scratch: keep
/// one to save allocation.
///
/// As many units as can be get a spot, and then the total is the best there is, to the rounding of
/// `f32` sums. With a spacing, no two spots that are given out are nearer to each other than it.
/// That makes the problem NP-hard, so only a small one is searched to the end, and a large one gets
/// the best assignment to spots that were picked greedily. [`is_optimal`](Self::is_optimal) tells.
///
/// ```
/// use defilade_army::Assigner;
///
/// // Both would like the tower, but the second has nothing nearly as good.
/// let (tower, wall, ditch) = ([0.0, 0.0], [5.0, 0.0], [9.0, 0.0]);
/// let choices = [vec![(tower, 10.0), (wall, 9.0)], vec![(tower, 8.0), (ditch, 1.0)]];
/// assert_eq!(Assigner::new().assign_choices(&choices, 2.0)?, [Some(1), Some(0)]);
/// # Ok::<(), defilade_army::ArmyError>(())
/// ```
#[doc(alias("Hungarian", "Kuhn-Munkres", "linear_sum_assignment", "matching"))]
#[derive(Clone, Debug, Default)]
pub struct Assigner {
    costs: Costs,
    solver: SpacedSolver,
    /// The different points among the units' choices, and the index of each by its bits.
    spots: Vec<[f32; 2]>,
    spot_indices: HashMap<u64, u32>,
    /// The spot and the cost of each choice, unit after unit.
    pairs: Vec<(u32, f32)>,
    answer: Vec<Option<usize>>,
}

/// Sums of scores up to this size stay finite.
const MAX_SCORE: f32 = 1e20;

impl Assigner {
    /// The most units in one question.
    pub const MAX_UNITS: usize = 1024;
    /// The most different spots in one question.
    pub const MAX_SPOTS: usize = 16_384;

    /// Empty scratch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The index of each unit's spot, where `score(unit, spot)` rates each pair. A score of minus
    /// infinity forbids the pair.
    ///
    /// # Errors
    /// If there are too many units or spots, or a number is out of range.
    pub fn assign(
        &mut self,
        units: usize,
        spots: &[[f32; 2]],
        spacing: f32,
        mut score: impl FnMut(usize, usize) -> f32,
    ) -> Result<&[Option<usize>], ArmyError> {
        check_problem(units, spots, spacing)?;
        let matrix = self.costs.reset(units, spots.len());
        check_each("the units", 0..units, |unit| {
            let row = matrix.row_mut(unit);
            for (spot, cost) in row.iter_mut().enumerate() {
                *cost = -score(unit, spot);
            }
            // Testing the whole row without a branch lets the loop be vectorised.
            if row.iter().fold(true, |all, &cost| all & is_sound(cost)) {
                return Ok(());
            }
            row.iter().try_for_each(|&cost| check_score(-cost))
        })?;
        Ok(self.solver.solve(&self.costs, spots, spacing))
    }

    /// The index of each unit's spot in its own list of choices. A choice is a world point with its
    /// score. Equal points are one spot.
    ///
    /// # Errors
    /// If there are too many units or different points, or a number is out of range.
    pub fn assign_choices(
        &mut self,
        choices: &[impl AsRef<[([f32; 2], f32)]>],
        spacing: f32,
    ) -> Result<&[Option<usize>], ArmyError> {
        self.spots.clear();
        self.spot_indices.clear();
        self.pairs.clear();
        check_each("the units", choices, |list| {
            for &(point, score) in list.as_ref() {
                // Adding 0 turns -0 into 0, so that equal points have equal bits.
                let [x, y] = point.map(|part| u64::from((part + 0.0).to_bits()));
                let spot = match self.spot_indices.get(&(x << 32 | y)) {
                    Some(&spot) => spot,
                    None => {
                        check_point(point)?;
                        self.spot_indices.insert(x << 32 | y, self.spots.len() as u32);
                        self.spots.push(point);
                        self.spots.len() as u32 - 1
                    }
                };
                if !is_sound(-score) {
                    check_score(score)?;
                }
                self.pairs.push((spot, -score));
            }
            Ok(())
        })?;
        check_problem(choices.len(), &self.spots, spacing)?;
        let lengths = choices.iter().map(|list| list.as_ref().len());
        self.costs.set_lists(self.spots.len(), lengths, &self.pairs);
        let given = self.solver.solve(&self.costs, &self.spots, spacing);
        self.answer.clear();
        self.answer.extend(given.iter().zip(choices).enumerate().map(|(unit, (&spot, list))| {
            let choice = (self.spots[spot?], -self.costs.get(unit, spot?));
            list.as_ref().iter().position(|&it| it == choice)
        }));
        Ok(&self.answer)
    }

    /// Like [`assign_choices`](Self::assign_choices), where each unit's choices are cells with
    /// scores, as a recipe ranks them. `spacing` is in cells, between their centres.
    ///
    /// # Errors
    /// As for [`assign_choices`](Self::assign_choices).
    pub fn assign_cells(
        &mut self,
        grid: &Grid,
        choices: &[impl AsRef<[Spot]>],
        spacing: f32,
    ) -> Result<&[Option<usize>], ArmyError> {
        let choice = |spot: &Spot| (grid.center_of(spot.at), spot.score);
        let choices: Vec<Vec<_>> =
            choices.iter().map(|spots| spots.as_ref().iter().map(choice).collect()).collect();
        self.assign_choices(&choices, spacing * grid.cell_size())
    }

    /// The index of the spot for the unit at each point, such as a [`Formation`](crate::Formation)'s.
    ///
    /// The sum of the squared distances is least. So nobody has a long way to spare another a short
    /// one, and units that all set out and arrive together never pass through each other's centres.
    ///
    /// # Errors
    /// If there are too many units or spots, or a coordinate is out of range.
    pub fn assign_nearest(
        &mut self,
        points: &[[f32; 2]],
        spots: &[[f32; 2]],
    ) -> Result<&[Option<usize>], ArmyError> {
        check_each("the units", points, |&point| check_point(point))?;
        // When every unit and spot is used, moving all the units by one offset changes each
        // assignment's total by the same amount. Moving them onto the spots shortens the search.
        let [from, to] = [points, spots].map(|list| centroid(list.iter().copied()));
        let is_square = points.len() == spots.len();
        let shift = [0, 1].map(|axis| if is_square { to[axis] - from[axis] } else { 0.0 });
        check_problem(points.len(), spots, 0.0)?;
        let matrix = self.costs.reset(points.len(), spots.len());
        dispatch!(defilade_simd::level().token(), _simd => {
            for (unit, point) in points.iter().enumerate() {
                let from = [point[0] + shift[0], point[1] + shift[1]];
                for (cost, to) in matrix.row_mut(unit).iter_mut().zip(spots) {
                    let (x, y) = (from[0] - to[0], from[1] - to[1]);
                    *cost = x * x + y * y;
                }
            }
        });
        Ok(self.solver.solve(&self.costs, spots, 0.0))
    }

    /// Whether the last answer is known to be the best there is. With no spacing it always is.
    pub fn is_optimal(&self) -> bool {
        self.solver.is_optimal()
    }
}

fn check_problem(units: usize, spots: &[[f32; 2]], spacing: f32) -> Result<(), ArmyError> {
    check_count("units to assign", units, Assigner::MAX_UNITS)?;
    check_count("spots", spots.len(), Assigner::MAX_SPOTS)?;
    check_amount("the spacing", spacing)?;
    check_each("the spots", spots, |&spot| check_point(spot))
}

#[inline(always)]
fn is_sound(cost: f32) -> bool {
    (cost.abs() <= MAX_SCORE) | (cost == FORBIDDEN)
}

fn check_score(score: f32) -> Result<(), ArmyError> {
    if score == -FORBIDDEN { Ok(()) } else { check_range("a score", score, -MAX_SCORE..=MAX_SCORE) }
}
