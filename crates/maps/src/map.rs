//! What a map file holds.

use defilade_grid::Terrain;

/// The contents of a map file.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    terrain: Terrain,
}

impl Map {
    /// The ground, with its grid.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Takes the ground and drops the rest.
    pub fn into_terrain(self) -> Terrain {
        self.terrain
    }
}

impl From<Terrain> for Map {
    fn from(terrain: Terrain) -> Self {
        Self { terrain }
    }
}
