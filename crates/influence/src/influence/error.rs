//! What an influence layer refuses.

use defilade_grid::OffMap;

use crate::Template;

/// Why a layer of sources cannot do as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum InfluenceError {
    /// A position or point is off the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// A strength is NaN or infinite.
    #[error("a strength must be a finite number, not {0}")]
    Strength(f32),
    /// The positive or the negative sources in some cell would add up to more than it holds.
    #[error("the sources in one cell would add up to more than ±{limit}, which is all it holds")]
    Overflow {
        /// The most that a cell holds. A coarser resolution raises it.
        limit: f32,
    },
    /// The handle's source was removed, or is in another layer.
    #[error("the source is not in this layer")]
    UnknownSource,
    /// The template needs sight, and the map is not a grid.
    #[error("influence by sight needs a map of squares or hexes")]
    NotAGrid,
    /// A template that moves first reaches too far.
    #[error(
        "a source that moves first may have a radius of at most {max} cells, not {0}",
        max = Template::MAX_RADIUS_AFTER_MOVE
    )]
    RadiusAfterMove(f32),
    /// The resolution is out of range.
    #[error("a resolution must be from 1e-9 to 1e9, not {0}")]
    Resolution(f32),
    /// A diffusion's decay is out of range.
    #[error("a decay must be a finite number, 0 or more, not {0}")]
    Decay(f32),
    /// A diffusion's blend is out of range.
    #[error("a blend must be from 0 to 1, not {0}")]
    Blend(f32),
    /// A speed is negative, or it or a part of a velocity is not finite.
    #[error("a velocity must be finite, and a speed 0 or more as well, not {0}")]
    Speed(f32),
    /// A [`Spread`](crate::Spread) was given a template that depends on the terrain.
    #[error("a layer spreads by direct distance only, with no walking, sight or move")]
    NotDirect,
    /// A [`Spread`](crate::Spread) was given a radius, here in cells, that covers too many places.
    #[error("a radius of {0} cells is too wide to spread a layer by on this map")]
    TooWide(f32),
    /// The terrain does not fit the layer's map.
    #[error("the terrain belongs to another map than the layer")]
    OtherMap,
}
