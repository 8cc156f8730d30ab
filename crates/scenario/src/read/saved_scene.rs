//! What a save keeps of a file's map beside the terrain, so that it opens without the map's files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use defilade::army::Buildable;
use defilade::maps::Numbering;
use defilade::prelude::*;
use serde::{Deserialize, Serialize};

use super::map::{Objects, Scene};
use super::{Compiled, MapRule};
use crate::Coordinates;

/// An object's id, and its position unless it is off the map.
type Object = (u32, Option<[i32; 2]>);

/// Saves depend on this form.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedScene {
    stagger: Option<Stagger>,
    first: [i32; 2],
    size: [u32; 2],
    objects: BTreeMap<String, Vec<Object>>,
    buildable: Option<Buildable>,
    signature: u64,
    files: Vec<String>,
}

impl SavedScene {
    /// `None` if the terrain is the game's.
    pub(crate) fn of(rules: &Compiled) -> Option<Self> {
        let (map, coordinates) = (rules.map.as_ref()?, &rules.coordinates);
        Some(Self {
            stagger: coordinates.numbering.stagger(),
            first: coordinates.first,
            size: coordinates.size,
            objects: rules.objects.0.clone(),
            buildable: rules.buildable.clone(),
            signature: map.signature,
            files: map.files.iter().map(|file| file.to_string_lossy().into()).collect(),
        })
    }

    pub(super) fn restore(
        self,
        terrain: Terrain,
    ) -> Result<(Scene, Option<MapRule>), &'static str> {
        let Self { stagger, first, size, objects, buildable, signature, files } = self;
        let grid = terrain.grid().clone();
        // An editor's zigzag rows are at most as many as the grid's diagonals.
        let is_sound = size.iter().all(|side| (1..=grid.width() + grid.height()).contains(side))
            && first.iter().all(|it| it.unsigned_abs() <= 4 * Grid::MAX_FIRST.unsigned_abs());
        if !is_sound {
            return Err("the saved bounds of the map do not fit its terrain");
        }
        let numbering = Numbering::from_stagger(stagger);
        let coordinates = Coordinates { grid, numbering, first, size };
        let map = MapRule {
            signature,
            files: files.into_iter().map(PathBuf::from).collect(),
            warnings: Vec::new(),
        };
        Ok((Scene { terrain, coordinates, objects: Objects(objects), buildable }, Some(map)))
    }
}
