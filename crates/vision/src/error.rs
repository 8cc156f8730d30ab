//! What can go wrong.

use defilade_grid::OffMap;

/// Why a question about sight has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SightError {
    /// A viewer or a target is off the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// The topology is not a grid, so it has no straight lines.
    #[error("sight needs a grid of squares or hexes, and this map is neither")]
    NotAGrid,
    /// The radius is negative or NaN.
    #[error("a radius of sight must be 0 or more, not {0}")]
    Radius(f32),
    /// A cone's facing is not finite.
    #[error("a cone must face a finite number of degrees, not {0}")]
    Facing(f32),
    /// A cone's width is out of range.
    #[error("a cone must be from 0 to 360 degrees wide, not {0}")]
    Width(f32),
    /// The field for the counts was made for a map of another size.
    #[error("the field belongs to a map of another size")]
    OtherMap,
}
