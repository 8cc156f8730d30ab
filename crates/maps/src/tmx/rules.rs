//! What a game says about its tiles.

use defilade_grid::{Opacity, Tile};

use crate::Reader;

/// Some of a Tiled map's tiles, for a rule of a [`Reader`] to apply to.
///
/// Names are exact. One that is in none of the map's layers or tilesets is an error when the map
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
pub struct Tiles(pub(super) Selector);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Selector {
    Layer(String),
    Ids(Vec<u32>),
    Class(String),
    Property(String),
    PropertyIs(String, String),
    Collision,
}

impl Tiles {
    /// Those in every tile layer or group of this name, hidden or not. A path from the top, such
    /// as `"Cellar/Walls"`, tells namesakes apart.
    pub fn layer(name: impl Into<String>) -> Self {
        Self(Selector::Layer(name.into()))
    }

    /// Those with these global ids, in any layer, however they are flipped or rotated. A global id
    /// is the number in the layer's data: the tileset's `firstgid` plus the tile's own id.
    pub fn ids(ids: impl IntoIterator<Item = u32>) -> Self {
        Self(Selector::Ids(ids.into_iter().collect()))
    }

    /// Those of this class, once called a type.
    pub fn class(name: impl Into<String>) -> Self {
        Self(Selector::Class(name.into()))
    }

    /// Those that have this property, unless it is false, 0 or empty. Dots lead into classes:
    /// `"Biome.solid"`.
    pub fn property(name: impl Into<String>) -> Self {
        Self(Selector::Property(name.into()))
    }

    /// Those whose property has this value, written as in the editor: `"water"`, `"3"`, `"false"`.
    pub fn property_is(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self(Selector::PropertyIs(name.into(), value.into()))
    }

    /// Those that have a collision shape, of any size.
    pub fn collision() -> Self {
        Self(Selector::Collision)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rules {
    pub(super) list: Vec<Rule>,
    pub(super) empty: Option<Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rule {
    Walls(Tiles),
    Tile(Tiles, Tile),
    Cost(Tiles, f32),
    Opacity(Tiles, Opacity),
    CostProperty(String),
    OpacityProperty(String),
}

/// Rules for Tiled maps. The other formats ignore them.
///
/// A cell with a tile is open at cost 1 unless a rule says otherwise. A wall in any layer makes the
/// cell a wall. Otherwise the highest layer that gives a cost decides the cost, so a bridge crosses
/// water, and likewise for opacity. Within a layer, a rule for the tile outranks a rule for the
/// layer, and a later rule an earlier one. Costs are checked when a map is read.
impl Reader {
    /// Makes these tiles block movement and sight, whatever else is in their cell.
    #[must_use]
    pub fn with_walls(self, tiles: Tiles) -> Self {
        self.with_rule(Rule::Walls(tiles))
    }

    /// Sets what these tiles cost every class. Infinity blocks movement but not sight.
    #[must_use]
    pub fn with_cost(self, tiles: Tiles, cost: f32) -> Self {
        self.with_rule(Rule::Cost(tiles, cost))
    }

    /// Sets how much sight these tiles take.
    #[must_use]
    pub fn with_opacity(self, tiles: Tiles, opacity: Opacity) -> Self {
        self.with_rule(Rule::Opacity(tiles, opacity))
    }

    /// Sets all of these tiles' ground: a cost for each class, opacity and height.
    #[must_use]
    pub fn with_tile(self, tiles: Tiles, tile: Tile) -> Self {
        self.with_rule(Rule::Tile(tiles, tile))
    }

    /// Takes the cost of each tile that has this property from it. Dots lead into classes:
    /// `"Biome.move_cost"`.
    #[must_use]
    pub fn with_cost_property(self, name: impl Into<String>) -> Self {
        self.with_rule(Rule::CostProperty(name.into()))
    }

    /// Takes the opacity of each tile that has this property from it: a `bool`, or an `int` in
    /// percent. A `float` is an error, as 1.0 could mean either 1% or all.
    #[must_use]
    pub fn with_opacity_property(self, name: impl Into<String>) -> Self {
        self.with_rule(Rule::OpacityProperty(name.into()))
    }

    /// Sets the ground of a cell that is empty in every tile layer. The default is a wall.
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
