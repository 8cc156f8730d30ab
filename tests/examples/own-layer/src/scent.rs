//! The game's own layer.

use defilade::grid::{Cell, OffMap};
use defilade::prelude::*;

/// A trail that is 9 where it is fresh, and fades by 1 a second.
pub(crate) struct Scent {
    grid: Grid,
    strength: Field,
    /// The cells that still smell, so that an update need not visit the whole map.
    trail: Vec<Cell>,
}

impl Scent {
    pub(crate) const FRESH: f32 = 9.0;

    pub(crate) fn new(terrain: &Terrain) -> Self {
        let grid = terrain.grid().clone();
        Self { strength: Field::new(grid.frame()), grid, trail: Vec::new() }
    }

    pub(crate) fn mark(&mut self, at: [i32; 2]) -> Result<(), OffMap> {
        let cell = self.grid.locate(at)?;
        if self.strength.get(cell) == 0.0 {
            self.trail.push(cell);
        }
        self.strength.set(cell, Self::FRESH);
        Ok(())
    }
}

impl Layer for Scent {
    fn update(&mut self, update: &Update) -> Result<(), LayerError> {
        self.trail.retain(|&cell| {
            let left = (self.strength.get(cell) - update.elapsed().as_secs_f32()).max(0.0);
            self.strength.set(cell, left);
            left > 0.0
        });
        Ok(())
    }

    fn view(&self) -> Mix<'_> {
        Mix::from(&self.strength)
    }
}
