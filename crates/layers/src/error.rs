//! What the stock layers refuse.

use defilade_grid::OffMap;
use defilade_influence::{InfluenceError, TemplateError};
use defilade_vision::SightError;

use crate::FactionError;

/// Why a stock layer cannot do as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StockError {
    /// A position or point is off the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// A faction or a table of factions does not fit the layer.
    #[error(transparent)]
    Faction(#[from] FactionError),
    /// A source cannot be stamped.
    #[error(transparent)]
    Influence(InfluenceError),
    /// A curve or its radius is out of range.
    #[error(transparent)]
    Template(#[from] TemplateError),
    /// A viewer cannot look.
    #[error(transparent)]
    Sight(#[from] SightError),
    /// What the handle stood for was removed, or is in another layer.
    #[error("the handle is from another layer, or what it stood for was removed")]
    UnknownHandle,
    /// A layer that this one reads is not before it in the stack.
    #[error("a layer that this one reads must be added to the same stack before it")]
    MissingLayer,
    /// The terrain does not fit the layer's map.
    #[error("the terrain belongs to another map than the layer")]
    OtherMap,
    /// An amount is out of range.
    #[error("an amount must be a number from 0 to 1e9, not {0}")]
    Amount(f32),
    /// A weight is NaN or infinite.
    #[error("a weight must be a finite number, not {0}")]
    Weight(f32),
    /// A velocity is NaN or infinite.
    #[error("a velocity must be two finite numbers, not {0:?}")]
    Velocity([f32; 2]),
    /// A half-life is zero.
    #[error("a half-life must be longer than 0")]
    HalfLife,
}

/// Lifts the causes that every layer shares, so that each has one variant to match.
impl From<InfluenceError> for StockError {
    fn from(error: InfluenceError) -> Self {
        match error {
            InfluenceError::OffMap(position) => Self::OffMap(position),
            InfluenceError::OtherMap => Self::OtherMap,
            other => Self::Influence(other),
        }
    }
}

pub(crate) const MAX_AMOUNT: f32 = 1e9;

pub(crate) fn checked_amount(amount: f32) -> Result<f32, StockError> {
    if (0.0..=MAX_AMOUNT).contains(&amount) { Ok(amount) } else { Err(StockError::Amount(amount)) }
}
