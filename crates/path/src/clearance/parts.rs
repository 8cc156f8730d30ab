//! A clearance field taken apart and put together, for `defilade-save`.

use defilade_grid::{Class, Field, Grid, Topology};

use super::Clearance;
use crate::Mover;

/// The map, the class, whether corners are round, and the values. Saves depend on this form.
type Parts = (Grid, Class, bool, Field);

impl Clearance {
    /// All that a save must keep.
    #[doc(hidden)]
    pub fn to_parts(&self) -> Parts {
        (self.grid.clone(), self.class(), self.mover.has_round_corners(), self.field.clone())
    }

    /// It measures afresh in its next update. `None` if the values do not fit the map or the range.
    #[doc(hidden)]
    pub fn from_parts((grid, class, has_round_corners, field): Parts) -> Option<Self> {
        let is_valid = |value: &f32| (0.0..=Mover::MAX_RADIUS).contains(value);
        (field.frame() == grid.frame() && field.values().iter().all(is_valid)).then(|| Self {
            grid,
            mover: Mover::new(class).with_round_corners(has_round_corners),
            // No terrain has a field's revision.
            seen: field.revision(),
            field,
            stale_tiles: Vec::new(),
            walls: Vec::new(),
        })
    }
}
