//! The steps of a recipe. Their serde forms are in saves, so variants may only be appended.

use defilade_influence::{LayerRef, Template};
use defilade_vision::Sight;

use crate::interval::Interval;
use crate::{RecipeError, Response};

/// `L` is how a layer is referred to: by its handle, or by its name.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Step<L = LayerRef> {
    /// Sets the score aside and starts a nested one, which an [`Operand::Nested`] ends.
    Begin,
    Join(Join, Operand<L>),
    #[cfg_attr(feature = "serde", serde(rename = "Shape"))]
    Transform(Transform),
}

/// How an operand is combined with the score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Join {
    Plus(f32),
    Times,
    Min,
    Max,
    Mask,
    Require(Interval),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Operand<L = LayerRef> {
    Layer(L),
    Constant(f32),
    Nested,
    Distance,
    Interest(Template),
    Present,
    Input(String),
    Shooters(ShooterTerm),
}

/// A number that depends on the shooters of the area. The sight is that of the asker's weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum ShooterTerm {
    Cover,
    Shots(Sight),
    Flanks(Sight),
}

/// A change to the score that reads nothing else.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Shape")
)]
pub(crate) enum Transform {
    Invert,
    Normalize,
    Clamp(Interval),
    Threshold(f32),
    Curve(Response),
}

impl<L> Step<L> {
    pub(crate) fn check(&self) -> Result<(), RecipeError> {
        match self {
            Self::Begin | Self::Transform(Transform::Invert | Transform::Normalize) => Ok(()),
            Self::Join(join, operand) => join.check().and(operand.check()),
            Self::Transform(Transform::Clamp(range)) => ordered(*range),
            Self::Transform(Transform::Threshold(level)) => finite(*level),
            Self::Transform(Transform::Curve(response)) => response.check(),
        }
    }
}

impl Join {
    pub(crate) fn check(self) -> Result<(), RecipeError> {
        match self {
            Self::Plus(weight) => finite(weight),
            Self::Require(range) => ordered(range),
            Self::Times | Self::Min | Self::Max | Self::Mask => Ok(()),
        }
    }
}

impl<L> Operand<L> {
    pub(super) fn check(&self) -> Result<(), RecipeError> {
        match self {
            Self::Constant(number) => finite(*number),
            Self::Interest(template) if template.first_move().is_some() => {
                Err(RecipeError::Interest)
            }
            Self::Shooters(ShooterTerm::Shots(weapon) | ShooterTerm::Flanks(weapon)) => {
                weapon.check().map_err(RecipeError::Weapon)
            }
            _ => Ok(()),
        }
    }

    /// Whether its value in a cell depends on the question.
    pub(crate) fn needs_asker(&self) -> bool {
        !matches!(self, Self::Layer(_) | Self::Constant(_) | Self::Nested)
    }
}

pub(super) fn finite(number: f32) -> Result<(), RecipeError> {
    if number.is_finite() { Ok(()) } else { Err(RecipeError::Number(number)) }
}

fn ordered(range: Interval) -> Result<(), RecipeError> {
    let [low, high] = range.ends();
    if low <= high { Ok(()) } else { Err(RecipeError::Range(low, high)) }
}
