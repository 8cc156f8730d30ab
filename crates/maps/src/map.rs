//! What a map file holds.

use std::path::PathBuf;

use defilade_grid::Terrain;

use crate::{Numbering, Object, Properties};

/// The contents of a map file. Two maps are equal if their contents are, whatever their files.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) terrain: Terrain,
    pub(crate) objects: Vec<Object>,
    pub(crate) properties: Properties,
    pub(crate) numbering: Numbering,
    pub(crate) editor_bounds: ([i32; 2], [u32; 2]),
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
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

    /// Tiled's objects or LDtk's entities, hidden ones too, from the bottom layer up.
    #[doc(alias = "entities")]
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The custom properties of a Tiled map, or the fields of an LDtk level.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// How the editor's positions relate to the grid's.
    pub fn numbering(&self) -> Numbering {
        self.numbering
    }

    /// The top left position, and the columns and rows, as the editor numbers them.
    pub fn editor_bounds(&self) -> ([i32; 2], [u32; 2]) {
        self.editor_bounds
    }

    /// The files that were read for it, such as its tilesets, with its own first. A game can watch
    /// them for changes. A map that came as a string has no file of its own.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Why the terrain may not be what its maker meant, in sentences to show to them. There is one
    /// for each property that a rule names and that a Tiled class may give by default, if the project
    /// that holds the classes was not found.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        (&self.terrain, &self.objects, &self.properties, self.numbering)
            == (&other.terrain, &other.objects, &other.properties, other.numbering)
    }
}

impl From<Terrain> for Map {
    fn from(terrain: Terrain) -> Self {
        let grid = terrain.grid();
        Self {
            editor_bounds: (grid.first(), [grid.width(), grid.height()]),
            terrain,
            objects: Vec::new(),
            properties: Properties::default(),
            numbering: Numbering::default(),
            files: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
