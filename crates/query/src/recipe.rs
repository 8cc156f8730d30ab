//! How a cell's score is made.

mod response;
mod step;
mod term;

use std::ops::RangeBounds;

use defilade_grid::Topology;
use defilade_influence::{LayerRef, Stack, Template};
pub use response::Response;
pub(crate) use step::{Join, Operand, Shape, Step};
pub use term::Term;

use crate::interval::Interval;
use crate::{Area, Explanation, QueryError, RecipeError, Scorer, Scores, Spot};

/// Steps that make a score for each cell, and higher is better.
///
/// The score starts at 0, and each step changes it in turn. A recipe belongs to no asker and no
/// area, so one serves every agent. Its numbers are [checked](Self::check) when it is used.
///
/// ```
/// # use defilade_grid::{Field, Grid, Terrain};
/// # use defilade_influence::Stack;
/// use defilade_query::{Area, Recipe};
///
/// # let terrain = Terrain::new(Grid::squares(9, 9)?);
/// # let mut stack = Stack::new(&terrain);
/// # let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// # let gold = stack.add("gold", Field::from_fn(terrain.grid(), |[_, y]| y as f32))?;
/// let safety = Recipe::of(threat).normalize().invert();
/// let worth = Recipe::of(gold).times(safety).prefer_near(0.1);
///
/// let spot = worth.best(&stack, &Area::disc(&terrain, [4, 4], 3.0))?;
/// assert_eq!(spot.map(|spot| spot.at), Some([2, 6]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// With the `serde` feature it is saved with its layers' handles, in any format. To write one by
/// hand, with their names, use `WrittenRecipe`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Vec<Step>", try_from = "Vec<Step>")
)]
pub struct Recipe {
    /// Flat, so that nothing recurses however deep the nesting.
    steps: Vec<Step>,
    /// How many nested recipes have begun and not ended.
    depth: usize,
    flaw: Option<RecipeError>,
}

impl Recipe {
    /// How deep recipes may nest inside the outermost.
    pub const MAX_DEPTH: usize = 16;

    /// The recipe that scores 0 everywhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// The recipe that scores each cell by one term.
    pub fn of(term: impl Into<Term>) -> Self {
        Self::new().plus(term, 1.0)
    }

    /// A weighted sum, with the same bits as [`Stack::mix`] gives.
    pub fn sum<L: Into<Term>>(weights: impl IntoIterator<Item = (L, f32)>) -> Self {
        weights.into_iter().fold(Self::new(), |sum, (term, weight)| sum.plus(term, weight))
    }

    /// Adds `weight` times a term.
    #[must_use]
    pub fn plus(self, term: impl Into<Term>, weight: f32) -> Self {
        self.join(Join::Plus(weight), term.into())
    }

    /// Multiplies by a term.
    #[must_use]
    pub fn times(self, term: impl Into<Term>) -> Self {
        self.join(Join::Times, term.into())
    }

    /// Takes the lesser of the score and a term.
    #[must_use]
    pub fn min(self, term: impl Into<Term>) -> Self {
        self.join(Join::Min, term.into())
    }

    /// Takes the greater of the score and a term.
    #[must_use]
    pub fn max(self, term: impl Into<Term>) -> Self {
        self.join(Join::Max, term.into())
    }

    /// Keeps the score where a term is above 0, and makes it 0 elsewhere.
    #[must_use]
    pub fn mask(self, term: impl Into<Term>) -> Self {
        self.join(Join::Mask, term.into())
    }

    /// Removes the cells where a term is outside a range, such as `..=3.0`. They have no score,
    /// whatever follows, so they are in no answer.
    #[must_use]
    pub fn require(self, term: impl Into<Term>, range: impl RangeBounds<f32>) -> Self {
        self.join(Join::Require(Interval::new(range)), term.into())
    }

    /// Takes the score from 1, which turns a range of 0 to 1 round. To negate, multiply by -1.
    #[must_use]
    pub fn invert(self) -> Self {
        self.then(Step::Shape(Shape::Invert))
    }

    /// Stretches the scores so that the lowest is 0 and the highest 1, among the cells of the area
    /// that have a score so far. If those are all equal, each becomes 0.
    #[must_use]
    pub fn normalize(self) -> Self {
        self.then(Step::Shape(Shape::Normalize))
    }

    /// Moves the score into a range, such as `0.0..=1.0` or `0.0..`.
    #[must_use]
    pub fn clamp(self, range: impl RangeBounds<f32>) -> Self {
        self.then(Step::Shape(Shape::Clamp(Interval::new(range))))
    }

    /// Makes the score 1 where it is at least `level`, and 0 elsewhere.
    #[must_use]
    pub fn threshold(self, level: f32) -> Self {
        self.then(Step::Shape(Shape::Threshold(level)))
    }

    /// Passes the score through a response curve.
    #[must_use]
    pub fn curve(self, response: Response) -> Self {
        self.then(Step::Shape(Shape::Curve(response)))
    }

    /// Multiplies by a template centred on the asker: [`times`](Self::times) a [`Term::interest`].
    /// It favours near cells only where scores are positive.
    #[must_use]
    pub fn interest(self, template: &Template) -> Self {
        self.times(Term::interest(template))
    }

    /// Takes off `penalty` for each unit of [distance](Term::distance) from the asker.
    #[must_use]
    pub fn prefer_near(self, penalty: f32) -> Self {
        self.plus(Term::distance(), -penalty)
    }

    /// Adds `bonus` to the asker's [present choice](Area::with_present), so that it changes its
    /// mind only for a cell that is better by as much.
    #[must_use]
    pub fn prefer_present(self, bonus: f32) -> Self {
        self.plus(Term::present(), bonus)
    }

    /// Checks the recipe now, as every use of it does.
    ///
    /// # Errors
    /// The first fault among its numbers, ranges, curves and nesting.
    #[inline]
    pub fn check(&self) -> Result<(), RecipeError> {
        self.flaw.clone().map_or(Ok(()), Err)
    }

    /// The layers and channels that it reads, in order, with repeats.
    pub fn layers(&self) -> impl Iterator<Item = LayerRef> {
        self.steps.iter().filter_map(|step| match step {
            Step::Join(_, Operand::Layer(layer)) => Some(*layer),
            _ => None,
        })
    }

    /// The best cell of an area. This allocates: for many questions, keep a [`Scorer`].
    ///
    /// # Errors
    /// As for [`Scorer::best`].
    pub fn best<T: Topology>(
        &self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        Scorer::new().best(self, stack, area)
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

    #[inline]
    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    fn join(self, join: Join, term: Term) -> Self {
        let (before, operand) = term.into_steps();
        before.fold(self, Self::then).then(Step::Join(join, operand))
    }

    pub(crate) fn then(mut self, step: Step) -> Self {
        match step {
            Step::Begin => self.depth += 1,
            Step::Join(_, Operand::Nested) => self.depth -= 1,
            _ => {}
        }
        let too_deep = (self.depth > Self::MAX_DEPTH).then_some(RecipeError::TooDeep);
        self.flaw = self.flaw.take().or(step.check().err()).or(too_deep);
        self.steps.push(step);
        self
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Operand, Recipe, Step};

    impl From<Recipe> for Vec<Step> {
        fn from(recipe: Recipe) -> Self {
            recipe.steps
        }
    }

    impl TryFrom<Vec<Step>> for Recipe {
        type Error = String;

        fn try_from(steps: Vec<Step>) -> Result<Self, String> {
            let recipe = steps.into_iter().try_fold(Recipe::new(), |recipe, step| {
                let ends_one = matches!(step, Step::Join(_, Operand::Nested));
                (recipe.depth > 0 || !ends_one).then(|| recipe.then(step))
            });
            let recipe = recipe
                .filter(|recipe| recipe.depth == 0)
                .ok_or("the beginnings and ends of nested recipes do not match")?;
            recipe.check().map_err(|flaw| flaw.to_string())?;
            Ok(recipe)
        }
    }
}
