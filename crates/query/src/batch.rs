//! Many agents' questions at once.

mod disc_search;
mod pool;
mod shared_sum;

use std::sync::Mutex;

use defilade_grid::Topology;
use defilade_influence::Stack;
use pool::{Pool, lock};
use shared_sum::SharedSum;

use crate::{Area, QueryError, Recipe, Scorer, Spot};

/// How many pieces a crowd is cut into, so that threads can even out their loads.
const CHUNKS: usize = 256;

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
    scorers: Pool<Scorer>,
    shared_sum: SharedSum,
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
    /// without [`prefer_near`](Recipe::prefer_near), and the areas are plain discs of one radius.
    /// The layers are then looked up once for all, and the rows of a dense crowd are summed once.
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
        spots.clear();
        spots.resize(agents.len(), None);
        if self.shared_sum.answer(recipe, stack, agents, spots, &area) == Some(agents.len()) {
            return Ok(());
        }
        let (failure, chunk_len) = (Mutex::new(None), agents.len().div_ceil(CHUNKS).max(1));
        self.scorers.for_each_chunk(spots, chunk_len, |scorer, first, spots| {
            for (spot, number) in spots.iter_mut().zip(first..).filter(|(spot, _)| spot.is_none()) {
                match scorer.best(recipe, stack, &area(&agents[number])) {
                    Ok(best) => *spot = best,
                    Err(error) => return keep_first(&mut lock(&failure), number, error),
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
            let answer = |lease: &mut pool::Lease<'_, Scorer>, agent| {
                defilade_simd::with_level(level, || ask(&mut lease.scratch, agent))
            };
            agents.par_iter().map_init(|| self.scorers.lease(), answer).collect_into_vec(answers);
        }
        #[cfg(not(feature = "rayon"))]
        {
            let mut lease = self.scorers.lease();
            answers.clear();
            answers.extend(agents.iter().map(|agent| ask(&mut lease.scratch, agent)));
        }
    }
}

/// Whichever thread fails first, the error is that of the earliest agent.
fn keep_first(failure: &mut Option<(usize, QueryError)>, agent: usize, error: QueryError) {
    if failure.as_ref().is_none_or(|&(earlier, _)| agent < earlier) {
        *failure = Some((agent, error));
    }
}
