//! The reusable context for questions.

use defilade_grid::{Mix, Topology};
use defilade_influence::Stack;
use defilade_path::{Request, with_spare_router};

use crate::area::Extent;
use crate::error::not_negative;
use crate::pipeline::{Query, Scratch};
use crate::probe::Probe;
use crate::recipe::{Join, Operand, Step};
use crate::weighted_sum::whole_map;
use crate::{Area, Explanation, Filter, QueryError, Recipe, Removal, Scores, Spot, Term};

/// Reusable scratch for questions. Once it has grown to fit, they allocate nothing.
///
/// One serves any number of recipes, agents and maps in turn, and no answer depends on an earlier
/// one. It grows with the largest area asked about. Each of the [ready answers](crate::answers) is
/// also a method here.
///
/// ```
/// # use defilade_grid::{Field, Grid, Terrain};
/// # use defilade_influence::Stack;
/// use defilade_query::{Area, Recipe, Scorer};
///
/// # let terrain = Terrain::new(Grid::squares(32, 32)?);
/// # let mut stack = Stack::new(&terrain);
/// # let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// let safe = Recipe::new().plus(threat, -1.0);
/// let mut scorer = Scorer::new();
/// for agent in [[10, 4], [20, 9]] {
///     let spot = scorer.best(&safe, &stack, &Area::disc(&terrain, agent, 8.0))?;
///     assert_eq!(spot.map(|spot| spot.at), Some([agent[0] - 8, agent[1]]));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scorer {
    pub(crate) scratch: Scratch,
}

impl Scorer {
    /// Empty scratch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cell of an area with the highest score, or `None` if no cell has one. Ties go to the
    /// nearer to the asker, and then to the first in reading order.
    ///
    /// It equals [`Scores::best`], and is faster for a weighted sum over the whole map.
    ///
    /// # Errors
    /// As for [`scores`](Self::scores).
    #[inline]
    pub fn best<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        recipe.check()?;
        let found = match area.extent {
            Extent::Walk { .. } => {
                Query::new(&mut self.scratch, stack, area, None)?.best_of_walk(recipe.steps())?
            }
            _ => whole_map::best(recipe.steps(), stack, area),
        };
        match found {
            Some(spot) => Ok(Some(spot)),
            None => {
                let best = self.scores(recipe, stack, area)?.best();
                self.scratch.learn_unhindered(area);
                Ok(best)
            }
        }
    }

    /// The score of every cell of an area, from which all other answers follow.
    ///
    /// # Errors
    /// If the recipe fails its [`check`](Recipe::check); a position is off the map; a radius or
    /// range is wrong; a layer, source, input or asker that is needed is missing; sight is needed
    /// on a map that is not a grid; or the terrain is of another map than the stack.
    pub fn scores<'a, T: Topology>(
        &'a mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'a, T>,
    ) -> Result<Scores<'a, T>, QueryError> {
        self.run(recipe, stack, area, None)?;
        let Scratch { candidates, ranking, .. } = &mut self.scratch;
        Ok(Scores::borrowed(area.terrain.topology(), candidates, ranking))
    }

    /// Each step's part in the score at a position, or what removed the cell. The whole area is
    /// scored, as normalising needs it, and the explanation itself is allocated.
    ///
    /// # Errors
    /// If `at` is off the map, and as for [`scores`](Self::scores).
    pub fn explain<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        at: T::Pos,
    ) -> Result<Explanation<T::Pos>, QueryError> {
        let cell = area.terrain.topology().locate(at)?;
        let mut probe = Probe::following(cell);
        self.run(recipe, stack, area, Some(&mut probe))?;
        let candidates = &self.scratch.candidates;
        Ok(probe.into_explanation(at, candidates.find(cell).map(|index| candidates.scores[index])))
    }

    /// Why no cell of an area has a score, or `None` if one has: the filter or step that removed
    /// the last cells. It is [`Removal::Outside`] if the shape has no cell, and [`Removal::Wall`]
    /// if it has only walls. The reason is allocated.
    ///
    /// ```
    /// # use defilade_grid::{Field, Grid, Terrain};
    /// # use defilade_influence::Stack;
    /// use defilade_query::{Area, Recipe, Removal, Scorer};
    ///
    /// # let terrain = Terrain::new(Grid::squares(9, 9)?);
    /// # let mut stack = Stack::new(&terrain);
    /// let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
    /// let safe = Recipe::new().require(threat, ..=1.0).prefer_near(1.0);
    /// let why = Scorer::new().why_empty(&safe, &stack, &Area::walk(&terrain, [7, 4], 3.0))?;
    /// assert_eq!(why, Some(Removal::Step { description: "require threat at most 1".into() }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`scores`](Self::scores).
    pub fn why_empty<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<Option<Removal>, QueryError> {
        let mut probe = Probe::default();
        self.run(recipe, stack, area, Some(&mut probe))?;
        Ok(probe.take_removal())
    }

    /// The first step of a cheapest way from the start of an [`Area::walk`] to a position, such as
    /// its best cell. It is `None` if that is the start itself, or is beyond the budget.
    ///
    /// The way ignores the area's filters and any danger. Of ways that tie, it keeps nearest to the
    /// straight line. If this walk was the last that the scorer made, it is not made again. In an
    /// [`Area::move_range`] the way is the range's own. For a [mover](Area::with_mover) with a body
    /// it is found as a route, which allocates.
    ///
    /// ```
    /// # use defilade_grid::{Field, Grid, Terrain};
    /// # use defilade_influence::Stack;
    /// use defilade_query::{Area, Scorer};
    ///
    /// # let terrain = Terrain::new(Grid::squares(9, 9)?);
    /// # let mut stack = Stack::new(&terrain);
    /// let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
    /// let (mut scorer, nearby) = (Scorer::new(), Area::walk(&terrain, [4, 4], 3.0));
    /// let refuge = scorer.safest_cell(&stack, &nearby, threat)?.expect("the start is open");
    /// assert_eq!((refuge.at, scorer.first_step(&nearby, refuge.at)?), ([1, 4], Some([3, 4])));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the area is neither of those, a position is off the map, or the budget is negative or
    /// NaN; or if a body does not fit where it starts.
    #[doc(alias("next step", "direction"))]
    pub fn first_step<T: Topology>(
        &mut self,
        area: &Area<'_, T>,
        to: T::Pos,
    ) -> Result<Option<T::Pos>, QueryError> {
        let topology = area.terrain.topology();
        let end = topology.locate(to)?;
        let (start, budget) = match area.extent {
            Extent::Walk { start, budget } => (start, budget),
            Extent::MoveRange { range, .. } => {
                let steps = range.way_back(to).filter(|arrival| arrival.turn > 0);
                return Ok(steps.last().map(|arrival| arrival.at));
            }
            _ => return Err(QueryError::NotAWalk),
        };
        let ends = [topology.locate(start)?, end];
        let budget = not_negative("a walking budget", budget)?;
        if let Some(body) = area.body {
            // A body's steps cannot be told from the cells that it reaches, so the router finds
            // them.
            self.scratch.generate(area)?;
            if self.scratch.candidates.find(end).is_none() || end == ends[0] {
                return Ok(None);
            }
            let request = Request::new(start, to).with_mover(body);
            return with_spare_router::<T, _>(|router| {
                let route = router.find(area.terrain, &request, Mix::new());
                Ok(route.map_err(QueryError::Path)?.positions().get(1).copied())
            });
        }
        let step = self.scratch.first_step(area.terrain, area.class, ends, budget);
        Ok(step.map(|cell| topology.position(cell)))
    }

    /// Starts a ready answer, on the cells of an area that also pass the `extra` filters.
    #[inline]
    pub(crate) fn query<'q, T: Topology>(
        &'q mut self,
        stack: &'q Stack<T>,
        area: &'q Area<'q, T>,
        extra: &[Filter<'_, T::Pos>],
    ) -> Result<Query<'q, T>, QueryError> {
        let mut query = Query::new(&mut self.scratch, stack, area, None)?;
        query.select(extra)?;
        Ok(query)
    }

    /// Like [`best`](Self::best), for the recipe that is `weight` times one term.
    pub(crate) fn best_by_term<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        term: &Term,
        weight: f32,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        if let &Operand::Layer(layer) = term.operand()
            && let Some(spot) = whole_map::best(
                &[Step::Join(Join::Plus(weight), Operand::Layer(layer))],
                stack,
                area,
            )
        {
            return Ok(Some(spot));
        }
        let mut query = self.query(stack, area, &[])?;
        query.plus(term, weight)?;
        Ok(query.finish().best())
    }

    pub(crate) fn into_scores<'a, T: Topology>(
        mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'a, T>,
    ) -> Result<Scores<'a, T>, QueryError> {
        self.run(recipe, stack, area, None)?;
        Ok(Scores::owned(area.terrain.topology(), self.scratch.candidates))
    }

    fn run<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        probe: Option<&mut Probe>,
    ) -> Result<(), QueryError> {
        recipe.check()?;
        let mut query = Query::new(&mut self.scratch, stack, area, probe)?;
        query.select(&[])?;
        query.run(recipe.steps())?;
        query.finish();
        Ok(())
    }
}
