//! What a game says about its tiles and objects.

use std::collections::BTreeSet;

use defilade_grid::{Opacity, ThinWall, Tile};

use crate::Reader;

/// What is left of a tile's id without the four bits that flip and rotate it.
pub(crate) const ID_BITS: u32 = 0x0fff_ffff;

/// Some of a map's tiles and objects, for a rule of a [`Reader`] to apply to.
///
/// A tile covers its cell. An object covers each cell whose centre lies inside it, and a polyline
/// each cell that it passes through. Points and text cover none. In LDtk, IntGrid values are tiles
/// and entities are objects.
///
/// Names are exact. One that is nowhere in the map or its tilesets is an error when the map
/// is read, with a list of those that are.
///
/// ```
/// use defilade_grid::Opacity;
/// use defilade_maps::{Reader, Tiles};
///
/// let reader = Reader::new()
///     .with_walls(Tiles::layer("Walls"))
///     .with_cost(Tiles::class("Mud"), 3.0)
///     .with_opacity(Tiles::property("tall"), Opacity::OPAQUE);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("objects", "selector", "IntGrid"))]
pub struct Tiles(Selector);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Selector {
    Layer(String),
    Ids(BTreeSet<u32>),
    Class(String),
    Property(String),
    PropertyIs(String, String),
    Collision,
    Color([u8; 3]),
}

impl Tiles {
    /// Those in every layer or group of this name, hidden or not. A path from the top, such
    /// as `"Cellar/Walls"`, tells namesakes apart.
    pub fn layer(name: impl Into<String>) -> Self {
        Self(Selector::Layer(name.into()))
    }

    /// Those with these global ids, in any layer, however they are flipped or rotated. A global id
    /// is the number in the layer's data: the tileset's `firstgid` plus the tile's own id. In
    /// LDtk, the ids are IntGrid values.
    pub fn ids(ids: impl IntoIterator<Item = u32>) -> Self {
        Self(Selector::Ids(ids.into_iter().map(|id| id & ID_BITS).collect()))
    }

    /// Those of this class, once called a type, or in a layer of it. In LDtk, that is the name of an
    /// IntGrid value or of an entity.
    pub fn class(name: impl Into<String>) -> Self {
        Self(Selector::Class(name.into()))
    }

    /// Those that have this property or are in a layer that has it, unless it is false, 0 or empty.
    /// Dots lead into classes: `"Biome.solid"`. In LDtk, an entity's tags and the group of an
    /// IntGrid value count too.
    pub fn property(name: impl Into<String>) -> Self {
        Self(Selector::Property(name.into()))
    }

    /// Those whose property has this value, written as in the editor: `"water"`, `"3"`, `"false"`.
    pub fn property_is(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self(Selector::PropertyIs(name.into(), value.into()))
    }

    /// The collision shapes of tiles. A tile that fits in its cell covers that cell, however small
    /// its shapes. For a larger or offset tile, or a tile object, each shape covers the cells whose
    /// centres are inside it, or else the one under its middle.
    pub fn collision() -> Self {
        Self(Selector::Collision)
    }

    /// The pixels of a PNG map that have exactly this red, green and blue.
    pub fn color(rgb: [u8; 3]) -> Self {
        Self(Selector::Color(rgb))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rules {
    pub(crate) list: Vec<Rule>,
    pub(crate) empty: Option<Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    Set(Selector, Setting),
    CostProperty(String),
    OpacityProperty(String),
}

/// What a rule makes of the things that it picks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    Wall,
    Tile(Tile),
    Cost(f32),
    Opacity(Opacity),
    ThinWall(ThinWall),
}

impl Rules {
    pub(crate) fn properties(&self) -> impl Iterator<Item = &str> {
        self.list.iter().filter_map(|rule| match rule {
            Rule::Set(Selector::Property(name) | Selector::PropertyIs(name, _), _)
            | Rule::CostProperty(name)
            | Rule::OpacityProperty(name) => Some(name.as_str()),
            Rule::Set(..) => None,
        })
    }
}

/// Rules for Tiled, LDtk and PNG maps. Text and Moving AI maps ignore them.
///
/// A cell with a tile is open at cost 1 unless a rule says otherwise. A wall in any layer makes the
/// cell a wall. Otherwise the highest layer that gives a cost decides the cost, so a bridge crosses
/// water, and likewise for opacity. Within a layer, a later object outranks an earlier one, a rule
/// for the tile or object outranks a rule for the layer, and a later rule an earlier one. Costs are
/// checked when a map is read.
impl Reader {
    /// Makes these tiles block movement and sight, whatever else is in their cell. Where a polyline
    /// runs along the edges between cells, it becomes a thin wall.
    #[must_use]
    pub fn with_walls(self, tiles: Tiles) -> Self {
        self.with_rule(Rule::Set(tiles.0, Setting::Wall))
    }

    /// Puts `wall` on the edges between cells that are nearest to these objects' outlines, with no
    /// gaps, however roughly they were drawn. For a tile, the outlines are its collision shapes.
    /// What is higher or later replaces what is under it, so a door can be drawn over a wall.
    #[must_use]
    #[doc(alias("polyline", "fence", "door"))]
    pub fn with_thin_walls(self, tiles: Tiles, wall: ThinWall) -> Self {
        self.with_rule(Rule::Set(tiles.0, Setting::ThinWall(wall)))
    }

    /// Sets what these tiles cost every class. Infinity blocks movement but not sight.
    #[must_use]
    pub fn with_cost(self, tiles: Tiles, cost: f32) -> Self {
        self.with_rule(Rule::Set(tiles.0, Setting::Cost(cost)))
    }

    /// Sets how much sight these tiles take.
    #[must_use]
    pub fn with_opacity(self, tiles: Tiles, opacity: Opacity) -> Self {
        self.with_rule(Rule::Set(tiles.0, Setting::Opacity(opacity)))
    }

    /// Sets all of these tiles' ground: a cost for each class, opacity and height.
    #[must_use]
    pub fn with_tile(self, tiles: Tiles, tile: Tile) -> Self {
        self.with_rule(Rule::Set(tiles.0, Setting::Tile(tile)))
    }

    /// Takes the cost of each tile, object or layer that has this property from it. Dots lead into
    /// classes: `"Biome.move_cost"`.
    #[must_use]
    pub fn with_cost_property(self, name: impl Into<String>) -> Self {
        self.with_rule(Rule::CostProperty(name.into()))
    }

    /// Takes the opacity of each tile, object or layer that has this property from it: a `bool`, or
    /// an `int` in percent. A `float` is an error, as 1.0 could mean either 1% or all.
    #[must_use]
    pub fn with_opacity_property(self, name: impl Into<String>) -> Self {
        self.with_rule(Rule::OpacityProperty(name.into()))
    }

    /// Sets the ground of a cell that is empty in every tile layer, or is a transparent pixel. The
    /// default is a wall in Tiled, and open in LDtk and PNG. If it is [`Tile::WALL`], no object opens it.
    #[must_use]
    pub fn with_empty(mut self, tile: Tile) -> Self {
        self.rules.empty = Some(tile);
        self
    }

    fn with_rule(mut self, rule: Rule) -> Self {
        self.rules.list.push(rule);
        self
    }
}
