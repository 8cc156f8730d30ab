//! Keeps the search, which has no bounds, near the ranges.
//!
//! A candidate outside them plays with the nearest values inside, and loses score by the square of
//! its distance from there. Without that the search could drift off over a flat outside. The penalty
//! follows the spread of the last generation's scores, so the score's units do not matter.

use std::sync::{Mutex, PoisonError};

#[derive(Debug, Default)]
pub(crate) struct Penalty(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    /// What a squared distance of 1 costs, on average over the coordinates.
    weight: f64,
    /// This generation's scores so far, before any penalty.
    scores: Vec<f64>,
}

impl Penalty {
    /// A candidate's score, less its penalty.
    pub(crate) fn apply(&self, score: f64, point: &[f64]) -> f64 {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        state.scores.push(score);
        let squares = point.iter().map(|part| (part - part.clamp(0.0, 1.0)).powi(2));
        score - state.weight * (squares.sum::<f64>() / point.len() as f64)
    }

    /// Returns the generation's best score. In the next, a candidate that is one step of the search
    /// outside every range loses the gap between this one's quartiles.
    pub(crate) fn end_generation(&self, step_size: f64) -> f64 {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scores = std::mem::take(&mut state.scores);
        scores.sort_by(f64::total_cmp);
        let quarter = scores.len() / 4;
        let weight = (scores[scores.len() - 1 - quarter] - scores[quarter]) / step_size.powi(2);
        if weight.is_normal() {
            state.weight = weight;
        }
        scores[scores.len() - 1]
    }
}
