//! Many agents' questions at once.

use std::sync::{Mutex, PoisonError};

use crate::Scorer;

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
/// let spots = Batch::new().map(&agents, |scorer, &at| {
///     scorer.best(&safe, &stack, &Area::disc(&terrain, at, 8.0))
/// });
/// assert_eq!(spots[1].clone()?.map(|spot| spot.at), Some([12, 9]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Batch {
    idle: Mutex<Vec<Scorer>>,
}

impl Batch {
    /// Empty scratch.
    pub fn new() -> Self {
        Self::default()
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
            agents.par_iter().map_init(|| self.lease(), answer).collect_into_vec(answers);
        }
        #[cfg(not(feature = "rayon"))]
        {
            let mut lease = self.lease();
            answers.clear();
            answers.extend(agents.iter().map(|agent| ask(&mut lease.scorer, agent)));
        }
    }

    fn lease(&self) -> Lease<'_> {
        let scorer = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Lease { batch: self, scorer: scorer.unwrap_or_default() }
    }
}

/// A scorer that goes back to its batch.
struct Lease<'a> {
    batch: &'a Batch,
    scorer: Scorer,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let scorer = std::mem::take(&mut self.scorer);
        self.batch.idle.lock().unwrap_or_else(PoisonError::into_inner).push(scorer);
    }
}
