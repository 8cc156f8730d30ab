//! What can go wrong.

use defilade_grid::{MixError, OffMap, Tile};

use crate::Mover;

/// Why a question about movement has no answer.
///
/// [`StartBlocked`](Self::StartBlocked), [`GoalBlocked`](Self::GoalBlocked) and
/// [`Unreachable`](Self::Unreachable) are facts about the map, checked in that order. The others
/// are faults in the question.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// The mover cannot stand at the start.
    #[error("the start is blocked")]
    StartBlocked,
    /// The mover cannot stand at any goal.
    #[error("the goal is blocked")]
    GoalBlocked,
    /// No route leads to a goal.
    #[error("no route leads to the goal")]
    Unreachable,
    /// A position is off the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// The danger cannot be read on this map.
    #[error(transparent)]
    Danger(#[from] MixError),
    /// A range, radius or ceiling is negative or NaN.
    #[error("{what} must be 0 or more, not {value}")]
    Negative {
        /// Which number it is.
        what: &'static str,
        /// What it was set to.
        value: f32,
    },
    /// A number such as a start value, a body's radius or the points of a turn is out of range, or
    /// NaN.
    #[error("{what} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// Which number it is.
        what: &'static str,
        /// What it was set to.
        value: f32,
        /// The least that is allowed.
        least: f32,
        /// The most that is allowed.
        most: f32,
    },
    /// A mover's width is out of range.
    #[error("a mover must be from 1 to {max} cells wide, not {0}", max = Mover::MAX_WIDTH)]
    Width(u32),
    /// A wide mover, a body, smoothing or a cost for turning was asked for on a map with no
    /// straight lines.
    #[error(
        "wide movers, bodies, smoothing and a cost for turning need a grid of squares or hexes, and this map is neither"
    )]
    NotAGrid,
    /// A [`Ground`](crate::Ground) of your own gave a cost that is out of range.
    #[error("a cost must be from {least} to {max}, not {cost}", max = Tile::MAX_COST)]
    Cost {
        /// The cost given.
        cost: f32,
        /// The least that is allowed.
        least: f32,
    },
    /// A total is past 2³⁴, about 17 billion.
    #[error("the way there costs over 17 billion, which is more than can be counted")]
    Overflow,
    /// A search for the [safest ways](crate::Turns::with_safest_way) had over 2²⁰ to compare.
    #[error("there are over a million ways to compare for safety: ask about fewer points or turns")]
    TooManyWays,
    /// The [`Atlas`](crate::Atlas) has not seen the terrain's latest edits.
    #[error("the atlas is behind the terrain: update it first")]
    StaleAtlas,
    /// [`Router::resume`](crate::Router::resume) was called with no search under way.
    #[error("there is no search to resume: start one first")]
    NoSearch,
    /// A mover was [added](crate::Atlas::add_mover) to the atlas of another class.
    #[error("the mover is of another class than the atlas: make an atlas for each class")]
    OtherClass,
}

/// Passes a number that is 0 or more.
pub(crate) fn not_negative(what: &'static str, value: f32) -> Result<f32, PathError> {
    if value >= 0.0 { Ok(value) } else { Err(PathError::Negative { what, value }) }
}

/// Passes a number that is from `least` to `most`.
pub(crate) fn within(
    what: &'static str,
    value: f32,
    least: f32,
    most: f32,
) -> Result<f32, PathError> {
    let error = PathError::OutOfRange { what, value, least, most };
    if (least..=most).contains(&value) { Ok(value) } else { Err(error) }
}
