//! How a cell's score is made.

mod response;
mod step;
mod term;

use std::ops::RangeBounds;
use std::sync::Arc;

use defilade_influence::{LayerRef, Template};
pub use response::Response;
pub(crate) use step::{Join, Operand, ShooterTerm, Step, Transform};
pub use term::Term;

use crate::error::{MAX_DEPTH, RecipeError};
use crate::interval::Interval;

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
#[doc(alias("EQS", "utility", "scoring function", "consideration"))]
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Vec<Step>", try_from = "Vec<Step>")
)]
pub struct Recipe {
    /// A flat list, so that nothing recurses however deep the nesting. It is shared, so that using
    /// a recipe as a term allocates nothing, and `None` while it is empty.
    steps: Option<Arc<Vec<Step>>>,
    /// How many nested recipes have begun and not ended.
    depth: usize,
    /// The first error among the steps, found as they were added.
    error: Option<RecipeError>,
}

impl Recipe {
    /// How deep recipes may nest inside the outermost.
    pub const MAX_DEPTH: usize = MAX_DEPTH;

    /// The recipe that scores 0 everywhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// The recipe that scores each cell by one term.
    pub fn of(term: impl Into<Term>) -> Self {
        Self::new().plus(term, 1.0)
    }

    /// A weighted sum, with the same bits as [`Stack::mix`](defilade_influence::Stack::mix) gives.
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
        self.then(Step::Transform(Transform::Invert))
    }

    /// Stretches the scores so that the lowest is 0 and the highest 1, among the cells of the area
    /// that have a score so far. If those are all equal, each becomes 0.
    #[must_use]
    pub fn normalize(self) -> Self {
        self.then(Step::Transform(Transform::Normalize))
    }

    /// Moves the score into a range, such as `0.0..=1.0` or `0.0..`.
    #[must_use]
    pub fn clamp(self, range: impl RangeBounds<f32>) -> Self {
        self.then(Step::Transform(Transform::Clamp(Interval::new(range))))
    }

    /// Makes the score 1 where it is at least `level`, and 0 elsewhere.
    #[must_use]
    pub fn threshold(self, level: f32) -> Self {
        self.then(Step::Transform(Transform::Threshold(level)))
    }

    /// Passes the score through a response curve.
    #[must_use]
    pub fn curve(self, response: Response) -> Self {
        self.then(Step::Transform(Transform::Curve(response)))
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

    /// Adds `bonus` to the asker's [present choice](crate::Area::with_present), so that it changes
    /// its mind only for a cell that is better by as much.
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
        self.error.clone().map_or(Ok(()), Err)
    }

    /// The layers and channels that it reads, in order, with repeats.
    pub fn layers(&self) -> impl Iterator<Item = LayerRef> {
        self.steps().iter().filter_map(|step| match step {
            Step::Join(_, Operand::Layer(layer)) => Some(*layer),
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn steps(&self) -> &[Step] {
        self.steps.as_deref().map_or(&[], Vec::as_slice)
    }

    fn join(self, join: Join, term: Term) -> Self {
        let nested = term.nested().into_iter();
        let nested = nested.flat_map(|recipe| [&Step::Begin].into_iter().chain(recipe.steps()));
        nested.cloned().fold(self, Self::then).then(Step::Join(join, term.into_operand()))
    }

    pub(crate) fn then(mut self, step: Step) -> Self {
        match step {
            Step::Begin => self.depth += 1,
            Step::Join(_, Operand::Nested) => self.depth -= 1,
            _ => {}
        }
        let too_deep = (self.depth > Self::MAX_DEPTH).then_some(RecipeError::TooDeep);
        self.error = self.error.take().or(step.check().err()).or(too_deep);
        Arc::make_mut(self.steps.get_or_insert_default()).push(step);
        self
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Operand, Recipe, Step};

    impl From<Recipe> for Vec<Step> {
        fn from(recipe: Recipe) -> Self {
            recipe.steps().to_vec()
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
            recipe.check().map_err(|error| error.to_string())?;
            Ok(recipe)
        }
    }
}
