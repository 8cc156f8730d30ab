//! What a map file holds.

use defilade_grid::Terrain;

#[cfg(feature = "tiled")]
use crate::{Object, Properties};

/// The contents of a map file.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub(crate) terrain: Terrain,
    #[cfg(feature = "tiled")]
    pub(crate) objects: Vec<Object>,
    #[cfg(feature = "tiled")]
    pub(crate) properties: Properties,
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

    /// The objects of every object layer, hidden ones too, in the order of the file. Only a Tiled
    /// map has any.
    #[cfg(feature = "tiled")]
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The custom properties of the map itself. Only a Tiled map has any.
    #[cfg(feature = "tiled")]
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}

impl From<Terrain> for Map {
    fn from(terrain: Terrain) -> Self {
        Self {
            terrain,
            #[cfg(feature = "tiled")]
            objects: Vec::new(),
            #[cfg(feature = "tiled")]
            properties: Properties::default(),
        }
    }
}
