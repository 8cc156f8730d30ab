//! What Tiled and LDtk have in common: layers of tiles and objects over a grid.
//!
//! Each editor's reader builds a [`Level`], and the reader's rules turn that into terrain.
//! [`select`] finds what a rule names, [`effects`] works out what all the rules say of each layer,
//! tile and object, and [`paint`] applies that to cells, with [`raster`] to find those under a shape.

mod effects;
pub(crate) mod figure;
mod paint;
mod raster;
mod select;
pub(crate) mod tile_image;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use defilade_grid::{Grid, Tile};

use self::figure::Figure;
use self::tile_image::TileImage;
use crate::budget::Budget;
use crate::rules::Rules;
use crate::{Cause, Map, Numbering, Object, Properties};

pub(crate) struct Level {
    pub(crate) grid: Grid,
    pub(crate) numbering: Numbering,
    /// From the bottom up, with each group before its members.
    pub(crate) layers: Vec<Layer>,
    /// From the bottom layer up.
    pub(crate) objects: Vec<PlacedObject>,
    /// The tiles that the file describes, by [`Layer::palette`] and id.
    pub(crate) tiles: BTreeMap<(usize, u32), TileType>,
    /// The ids that the file defines, whether or not it describes or uses them.
    pub(crate) id_ranges: Vec<RangeInclusive<u32>>,
    /// The ground of a cell with no tile, unless the reader sets another.
    pub(crate) empty: Tile,
    /// Whether things have classes whose default properties are in a project that was not found.
    pub(crate) lacks_class_defaults: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum LayerKind {
    #[default]
    Tiles,
    Objects,
    Image,
    Group,
}

#[derive(Default)]
pub(crate) struct Layer {
    pub(crate) kind: LayerKind,
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) properties: Properties,
    /// The index of the group that holds it.
    pub(crate) group: Option<usize>,
    /// Which set of tile ids it uses. A Tiled map has one set, and LDtk has one for each layer.
    pub(crate) palette: usize,
    /// How far its tiles are moved, in pixels.
    pub(crate) offset: [f32; 2],
    pub(crate) chunks: Vec<Chunk>,
}

/// A rectangle of tiles: a whole layer, or a piece of an infinite one.
pub(crate) struct Chunk {
    /// The top left position, as the editor numbers it.
    pub(crate) first: [i32; 2],
    pub(crate) width: usize,
    /// Row by row, each an id and the bits that flip it. An empty cell is 0.
    pub(crate) tiles: Vec<u32>,
}

/// What a file says about all the tiles of one id.
#[derive(Default)]
pub(crate) struct TileType {
    pub(crate) class: String,
    pub(crate) properties: Properties,
    pub(crate) collision: Option<Collision>,
}

/// A tile's collision shapes.
pub(crate) struct Collision {
    /// In the pixels of the tile's image.
    pub(crate) figures: Vec<Figure>,
    /// Where the image lies on a tile layer, from the centre of its cell.
    pub(crate) image: TileImage,
    /// Whether the image reaches out of the box round its cell.
    pub(crate) overhangs: bool,
}

/// An object, with what rules need to know of it.
pub(crate) struct PlacedObject {
    pub(crate) object: Object,
    /// The index of its layer.
    pub(crate) layer: usize,
    /// The id of the tile that it shows.
    pub(crate) tile_id: Option<u32>,
    /// The ground that it covers, in the world. A point or a label covers none.
    pub(crate) figures: Vec<Figure>,
    /// The collision shapes of its tile, in the world.
    pub(crate) collision: Vec<Figure>,
}

impl Level {
    pub(crate) fn into_map(self, rules: &Rules, budget: &mut Budget) -> Result<Map, Cause> {
        let terrain = paint::terrain(&self, rules, budget)?;
        let warnings = rules.properties().filter_map(|name| self.doubt_about(name));
        let warnings = BTreeSet::from_iter(warnings).into_iter().collect();
        let objects = self.objects.into_iter().map(|placed| placed.object).collect();
        Ok(Map { objects, warnings, numbering: self.numbering, ..terrain.into() })
    }
}

impl Layer {
    /// Each tile with its position on the grid, before the layer's offset.
    pub(crate) fn tiles(&self, numbering: Numbering) -> impl Iterator<Item = ([i32; 2], u32)> {
        self.chunks
            .iter()
            .flat_map(Chunk::tiles)
            .map(move |(at, tile)| (numbering.to_grid(at), tile))
    }

    /// The position under the centre of the tile at `at`, once the offset has moved it.
    pub(crate) fn moved(&self, grid: &Grid, at: [i32; 2]) -> Option<[i32; 2]> {
        if self.offset == [0.0; 2] { Some(at) } else { grid.position_under(self.center(grid, at)) }
    }

    /// The world point at the centre of the tile at `at`.
    fn center(&self, grid: &Grid, at: [i32; 2]) -> [f32; 2] {
        let [x, y] = grid.center_of(at);
        [x + self.offset[0], y + self.offset[1]]
    }
}

impl Chunk {
    fn tiles(&self) -> impl Iterator<Item = ([i32; 2], u32)> {
        let [left, top] = self.first;
        self.tiles.chunks(self.width.max(1)).zip(0..).flat_map(move |(row, y)| {
            let painted = row.iter().zip(0..).filter(|&(&tile, _)| tile != 0);
            painted.map(move |(&tile, x)| ([left.saturating_add(x), top.saturating_add(y)], tile))
        })
    }
}
