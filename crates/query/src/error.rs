//! What can go wrong.

use defilade_grid::OffMap;
use defilade_path::PathError;
use defilade_vision::SightError;

/// The value of [`Recipe::MAX_DEPTH`](crate::Recipe::MAX_DEPTH).
pub(crate) const MAX_DEPTH: usize = 16;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// A position is off the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// The recipe fails its [`check`](crate::Recipe::check).
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// The options for sight or a cone are wrong, or the map is not a grid.
    #[error(transparent)]
    Sight(SightError),
    /// A route cannot be looked for.
    #[error(transparent)]
    Path(PathError),
    /// A radius, walking budget, spacing or margin is negative or NaN.
    #[error("{what} must be 0 or more, not {value}")]
    Negative {
        /// Which number it is, such as "a radius".
        what: &'static str,
        /// The number.
        value: f32,
    },
    /// A range has NaN at an end, or ends below its start.
    #[error("a range must run from a lower number to a higher one, not from {0} to {1}")]
    Range(f32, f32),
    /// No layer or channel has this name.
    #[error("there is no layer or channel named {0:?}")]
    UnknownName(String),
    /// A handle is not for a layer or channel of this stack.
    #[error("a layer or channel is not in the stack")]
    UnknownLayer,
    /// A source cannot be left out.
    #[error("a source to leave out is in no layer of the stack, or in one that is not a sum")]
    UnknownSource,
    /// The area gives no input of this name.
    #[error("the recipe reads an input named {0:?}, which the area does not give")]
    UnknownInput(String),
    /// Distances are needed, and the area does not say from where.
    #[error("the question measures from the asker, and has no position to measure from")]
    NoAsker,
    /// The terrain or a layer does not fit the stack's map.
    #[error("the terrain or a layer belongs to another map than the stack")]
    OtherMap,
    /// A first step was asked for in an area that is not a walk or a move range.
    #[error("only a walk or a move range knows the way to its cells")]
    NotAWalk,
    /// The recipe reads cover, shots or flanks, and the area does not say against whom.
    #[error("the recipe reads cover, shots or flanks, and the area has no list of shooters")]
    NoShooters,
}

/// What is wrong with a recipe, on any map.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// A weight, constant or threshold is NaN or infinite.
    #[error("a recipe's numbers must be finite, not {0}")]
    Number(f32),
    /// A range has NaN at an end, or ends below its start.
    #[error("a range must run from a lower number to a higher one, not from {0} to {1}")]
    Range(f32, f32),
    /// The power of a [`Response::Power`](crate::Response::Power) is not above 0.
    #[error("a curve's power must be above 0, not {0}")]
    Power(f32),
    /// The points of a [`Response::Points`](crate::Response::Points) are too few or out of order.
    #[error("a curve needs two or more points, each at a higher score than the last")]
    Points,
    /// An interest template moves before it spreads.
    #[error("an interest template cannot move first")]
    Interest,
    /// Recipes nest too deeply.
    #[error("recipes may nest {MAX_DEPTH} deep at most")]
    TooDeep,
    /// A [`RecipeLayer`](crate::RecipeLayer) was given a recipe that depends on who asks.
    #[error("a recipe that is kept as a layer has no asker, present choice or inputs to read")]
    NeedsAsker,
    /// The weapon of a [`Term::shots`](crate::Term::shots) or [`Term::flanks`](crate::Term::flanks)
    /// is wrong.
    #[error(transparent)]
    Weapon(SightError),
}

impl From<SightError> for QueryError {
    fn from(error: SightError) -> Self {
        match error {
            SightError::OffMap(error) => Self::OffMap(error),
            error => Self::Sight(error),
        }
    }
}

/// Passes a number that is 0 or more, infinity included.
#[inline]
pub(crate) fn not_negative(what: &'static str, value: f32) -> Result<f32, QueryError> {
    if value >= 0.0 { Ok(value) } else { Err(QueryError::Negative { what, value }) }
}
