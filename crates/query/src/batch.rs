//! Many agents' questions at once.

use std::sync::{Mutex, MutexGuard, PoisonError};

use defilade_grid::Topology;
use defilade_influence::Stack;

use crate::scorer::Totals;
use crate::{Area, QueryError, Recipe, Scorer, Spot};

/// Reusable scratch that asks a question for each of many agents.
///
/// With the `rayon` feature the agents are shared among the threads of the current pool, each with
/// a [`Scorer`] of its own. The answers, and their order, are the same as on one thread.
///
/// ```
/// # use defilade_grid::{Field, Grid, Terrain};
/// # use defilade_influence::Stack;
/// use defilade_query::{Area, Batch, Recipe};
///
/// # let terrain = Terrain::new(Grid::squares(32, 32)?);
/// # let mut stack = Stack::new(&terrain);
/// # let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// let safe = Recipe::new().plus(threat, -1.0);
/// let agents = [[10, 4], [20, 9]];
/// let (mut batch, mut spots) = (Batch::new(), Vec::new());
/// batch.best_into(&safe, &stack, &agents, &mut spots, |&at| Area::disc(&terrain, at, 8.0))?;
/// assert_eq!(spots[1].map(|spot| spot.at), Some([12, 9]));
///
/// let danger = batch.map(&agents, |scorer, &at| {
///     Ok(-scorer.scores(&safe, &stack, &Area::disc(&terrain, at, 1.0))?.sum())
/// });
/// assert_eq!(danger, [Ok::<_, defilade_query::QueryError>(50.0), Ok(100.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Batch {
    scorers: Scorers,
    totals: Totals,
}

impl Batch {
    /// Empty scratch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each agent's [best](Scorer::best) cell in its own area, into a list of yours, which is
    /// emptied first. `area` may be asked twice about an agent.
    ///
    /// It is several times faster than asking one by one when the recipe is a weighted sum, with or
    /// without [`prefer_near`](Recipe::prefer_near), and the areas are plain discs of one radius
    /// that cover the map twice or more. The map is then summed once, into 4 bytes a cell.
    ///
    /// # Errors
    /// As for [`Scorer::best`], for the first agent whose question fails. The list is left empty.
    pub fn best_into<'a, A: Sync, T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        agents: &'a [A],
        spots: &mut Vec<Option<Spot<T::Pos>>>,
        area: impl Fn(&'a A) -> Area<'a, T> + Sync,
    ) -> Result<(), QueryError> {
        let first = agents.first().map(&area);
        let shared = first.and_then(|area| self.totals.share(recipe, stack, &area, agents.len()));
        let failure = Mutex::new(None);
        spots.clear();
        spots.resize(agents.len(), None);
        self.scorers.share_out(spots, |scorer, first, spots| {
            for ((spot, agent), number) in spots.iter_mut().zip(&agents[first..]).zip(first..) {
                *spot = shared.as_ref().and_then(|shared| shared.best(&area(agent)));
                if spot.is_none() {
                    match scorer.best(recipe, stack, &area(agent)) {
                        Ok(best) => *spot = best,
                        Err(error) => return keep_first(&mut lock(&failure), number, error),
                    }
                }
            }
        });
        let failure = lock(&failure).take().map(|(_, error)| error);
        failure.map_or(Ok(()), Err).inspect_err(|_| spots.clear())
    }

    /// What `ask` answers for each agent, in order.
    pub fn map<A: Sync, R: Send>(
        &mut self,
        agents: &[A],
        ask: impl Fn(&mut Scorer, &A) -> R + Sync,
    ) -> Vec<R> {
        let mut answers = Vec::new();
        self.map_into(agents, &mut answers, ask);
        answers
    }

    /// Like [`map`](Self::map), into a list of yours, which is emptied first.
    pub fn map_into<A: Sync, R: Send>(
        &mut self,
        agents: &[A],
        answers: &mut Vec<R>,
        ask: impl Fn(&mut Scorer, &A) -> R + Sync,
    ) {
        #[cfg(feature = "rayon")]
        {
            use rayon::prelude::*;
            let level = defilade_simd::level();
            let answer = |lease: &mut Lease<'_>, agent| {
                defilade_simd::with_level(level, || ask(&mut lease.scorer, agent))
            };
            agents.par_iter().map_init(|| self.scorers.lease(), answer).collect_into_vec(answers);
        }
        #[cfg(not(feature = "rayon"))]
        {
            let mut lease = self.scorers.lease();
            answers.clear();
            answers.extend(agents.iter().map(|agent| ask(&mut lease.scorer, agent)));
        }
    }
}

/// Whichever thread fails first, the error is that of the earliest agent.
fn keep_first(failure: &mut Option<(usize, QueryError)>, agent: usize, error: QueryError) {
    if failure.as_ref().is_none_or(|&(earlier, _)| agent < earlier) {
        *failure = Some((agent, error));
    }
}

fn lock<V>(mutex: &Mutex<V>) -> MutexGuard<'_, V> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The scorers that no thread is using.
#[derive(Debug, Default)]
struct Scorers(Mutex<Vec<Scorer>>);

impl Scorers {
    fn lease(&self) -> Lease<'_> {
        Lease { home: self, scorer: lock(&self.0).pop().unwrap_or_default() }
    }

    /// Has `fill` write each part of `answers`, which it is told the first index of.
    fn share_out<R: Send>(
        &self,
        answers: &mut [R],
        fill: impl Fn(&mut Scorer, usize, &mut [R]) + Sync,
    ) {
        #[cfg(feature = "rayon")]
        {
            use rayon::prelude::*;
            let (level, len) = (defilade_simd::level(), answers.len().div_ceil(256).max(1));
            let fill = |lease: &mut Lease<'_>, (number, part)| {
                defilade_simd::with_level(level, || fill(&mut lease.scorer, number * len, part));
            };
            answers.par_chunks_mut(len).enumerate().for_each_init(|| self.lease(), fill);
        }
        #[cfg(not(feature = "rayon"))]
        fill(&mut self.lease().scorer, 0, answers);
    }
}

/// A scorer that goes back to its batch.
struct Lease<'a> {
    home: &'a Scorers,
    scorer: Scorer,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        lock(&self.home.0).push(std::mem::take(&mut self.scorer));
    }
}
