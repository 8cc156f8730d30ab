//! The easy calls: a recipe's own questions, which need no [`Scorer`] of the caller's.

use std::cell::Cell;

use defilade_grid::Topology;
use defilade_influence::Stack;

use crate::{Area, Explanation, QueryError, Recipe, Removal, Scorer, Scores, Spot};

thread_local! {
    static SPARE: Cell<Option<Box<Scorer>>> = const { Cell::new(None) };
}

/// Asks a question on this thread's spare scorer. For a small area, making a new one would take
/// about half as long again as the question does. One that has served a large area is not kept.
pub(crate) fn with_scorer<R>(ask: impl FnOnce(&mut Scorer) -> R) -> R {
    // It is taken out, so a filter that asks a question of its own gets another.
    let mut scorer = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let answer = ask(&mut scorer);
    if scorer.scratch.is_small() {
        _ = SPARE.try_with(|spare| spare.set(Some(scorer)));
    }
    answer
}

impl Recipe {
    /// The best cell of an area. This may allocate: for many questions, keep a [`Scorer`].
    ///
    /// # Errors
    /// As for [`Scorer::best`].
    pub fn best<T: Topology>(
        &self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        with_scorer(|scorer| scorer.best(self, stack, area))
    }

    /// The best `count` cells of an area, or as many as there are, the best first.
    ///
    /// # Errors
    /// As for [`Scorer::scores`].
    pub fn top<T: Topology>(
        &self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        count: usize,
    ) -> Result<Vec<Spot<T::Pos>>, QueryError> {
        Ok(self.scores(stack, area)?.ranked().take(count).collect())
    }

    /// The score of every cell of an area, from which all other answers follow.
    ///
    /// # Errors
    /// As for [`Scorer::scores`].
    pub fn scores<'a, T: Topology>(
        &self,
        stack: &Stack<T>,
        area: &Area<'a, T>,
    ) -> Result<Scores<'a, T>, QueryError> {
        Scorer::new().into_scores(self, stack, area)
    }

    /// Each step's part in the score at a position, or what removed the cell.
    ///
    /// # Errors
    /// If `at` is off the map, and as for [`Scorer::scores`].
    pub fn explain<T: Topology>(
        &self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        at: T::Pos,
    ) -> Result<Explanation<T::Pos>, QueryError> {
        Scorer::new().explain(self, stack, area, at)
    }

    /// Why no cell of an area has a score, or `None` if one has.
    ///
    /// # Errors
    /// As for [`Scorer::why_empty`].
    pub fn why_empty<T: Topology>(
        &self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<Option<Removal>, QueryError> {
        Scorer::new().why_empty(self, stack, area)
    }
}
