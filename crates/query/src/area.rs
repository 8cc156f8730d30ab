//! Which cells a question is about, and who asks it.

mod extras;
mod filter;

use std::fmt;

use defilade_grid::{Class, Grid, Terrain, Topology};
use defilade_influence::SourceId;
use defilade_path::{MoveRange, Mover};
use defilade_vision::Sight;
use extras::{Extra, Extras};
pub use filter::Filter;
pub(crate) use filter::Test;

/// The cells that a question is about, and who asks it. The work follows its size, not the map's.
///
/// It holds only open cells unless [`with_walls`](Self::with_walls) is set. The centre of its shape
/// is the *asker*: ties go to the cell that is nearer to it, and then to the first in reading
/// order.
///
/// An area is only a description, checked when it is used. With up to four filters, inputs,
/// sources left out and lists of shooters in all, making one allocates nothing.
///
/// ```
/// use defilade_grid::{Class, Grid, Terrain};
/// use defilade_query::{Area, Filter};
/// use defilade_vision::Sight;
///
/// let terrain = Terrain::new(Grid::squares(32, 32)?);
/// let (tank, gun) = ([4, 4], [20, 9]);
/// let out_of_sight = Area::walk(&terrain, tank, 12.0)
///     .with_class(Class::TRACKED)
///     .with_filter(Filter::hidden_from(gun, Sight::new(15.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("generator", "candidates"))]
#[derive(Clone)]
pub struct Area<'a, T: Topology = Grid> {
    pub(crate) terrain: &'a Terrain<T>,
    pub(crate) extent: Extent<'a, T>,
    pub(crate) asker: Option<T::Pos>,
    pub(crate) present: Option<T::Pos>,
    pub(crate) class: Class,
    /// The mover, if it is more than a point. Its class is `class`.
    pub(crate) body: Option<Mover>,
    pub(crate) walls: bool,
    extras: Extras<'a, T::Pos>,
}

/// The shape of an area.
#[derive(Clone, Debug)]
pub(crate) enum Extent<'a, T: Topology> {
    Map,
    Disc { center: T::Pos, radius: f32 },
    Ring { center: T::Pos, inner: f32, outer: f32 },
    Cone { apex: T::Pos, sight: Sight },
    Walk { start: T::Pos, budget: f32 },
    MoveRange { range: &'a MoveRange<T>, start: Option<T::Pos> },
    Seen { viewer: T::Pos, sight: Sight },
    List(&'a [T::Pos]),
}

impl<'a, T: Topology> Area<'a, T> {
    /// The whole map. It has no asker until [`with_asker`](Self::with_asker) gives one.
    #[inline]
    pub fn map(terrain: &'a Terrain<T>) -> Self {
        Self::new(terrain, Extent::Map, None)
    }

    /// The cells within a direct distance of `center`, in cells, walls between or not.
    #[inline]
    pub fn disc(terrain: &'a Terrain<T>, center: T::Pos, radius: f32) -> Self {
        Self::new(terrain, Extent::Disc { center, radius }, Some(center))
    }

    /// The cells at a direct distance of `inner` to `outer` cells from `center`, both included.
    pub fn ring(terrain: &'a Terrain<T>, center: T::Pos, inner: f32, outer: f32) -> Self {
        Self::new(terrain, Extent::Ring { center, inner, outer }, Some(center))
    }

    /// The part of a [`disc`](Self::disc) that is in a cone, with its apex, walls between or not.
    /// The angles are in degrees, as in [`Sight::with_cone`]. It needs a grid.
    pub fn cone(
        terrain: &'a Terrain<T>,
        apex: T::Pos,
        radius: f32,
        facing: f32,
        width: f32,
    ) -> Self {
        let sight = Sight::new(radius).with_cone(facing, width);
        Self::new(terrain, Extent::Cone { apex, sight }, Some(apex))
    }

    /// The cells that can be walked to from `start` for a cost of at most `budget`. Distances from
    /// the asker are then measured on foot.
    #[doc(alias("reachable", "Dijkstra map", "flood fill"))]
    pub fn walk(terrain: &'a Terrain<T>, start: T::Pos, budget: f32) -> Self {
        Self::new(terrain, Extent::Walk { start, budget }, Some(start))
    }

    /// The cells in which a unit may end its move. The asker is that unit, and distances from it
    /// are each arrival's walking [`cost`](defilade_path::Arrival::cost).
    ///
    /// The range has already decided which cells the unit can enter, so none is removed as a wall.
    pub fn move_range(terrain: &'a Terrain<T>, range: &'a MoveRange<T>) -> Self {
        let start = range.arrivals().find(|arrival| arrival.turn == 0).map(|arrival| arrival.at);
        Self::new(terrain, Extent::MoveRange { range, start }, start).with_walls()
    }

    /// The cells that a viewer sees. It needs a grid.
    #[doc(alias("FOV", "field of view"))]
    pub fn seen(terrain: &'a Terrain<T>, viewer: T::Pos, sight: Sight) -> Self {
        Self::new(terrain, Extent::Seen { viewer, sight }, Some(viewer))
    }

    /// These positions, such as a region's or a route's, once each whatever their order. It has no
    /// asker until [`with_asker`](Self::with_asker) gives one.
    pub fn list(terrain: &'a Terrain<T>, positions: &'a [T::Pos]) -> Self {
        Self::new(terrain, Extent::List(positions), None)
    }

    #[inline]
    fn new(terrain: &'a Terrain<T>, extent: Extent<'a, T>, asker: Option<T::Pos>) -> Self {
        let (class, extras) = (Class::WALKING, Extras::new());
        Self { terrain, extent, asker, present: None, class, body: None, walls: false, extras }
    }

    /// Sets where the asker stands, which may be outside the area. The area does not move.
    #[inline]
    #[must_use]
    pub fn with_asker(mut self, at: T::Pos) -> Self {
        self.asker = Some(at);
        self
    }

    /// Sets the movement class that says which cells are open, and what a walk costs. The default
    /// is [`Class::WALKING`]. It replaces any [mover](Self::with_mover).
    #[inline]
    #[must_use]
    pub fn with_class(mut self, class: Class) -> Self {
        (self.class, self.body) = (class, None);
        self
    }

    /// Sets the movement class, and the size of the body that an [`Area::walk`] and a flanking
    /// route must have room for. Other shapes heed only the class. A walk with a body makes its
    /// [`Scorer`](crate::Scorer) keep tables of the whole map, so reuse one.
    #[inline]
    #[must_use]
    pub fn with_mover(mut self, mover: impl Into<Mover>) -> Self {
        let mover = mover.into();
        (self.class, self.body) = (mover.class(), (!mover.is_point()).then_some(mover));
        self
    }

    /// Holds the walls in the shape too, as for the target of a shell.
    #[inline]
    #[must_use]
    pub fn with_walls(mut self) -> Self {
        self.walls = true;
        self
    }

    /// Sets the cell that the asker chose last time, if any, for
    /// [`Recipe::prefer_present`](crate::Recipe::prefer_present).
    #[inline]
    #[must_use]
    pub fn with_present(mut self, choice: impl Into<Option<T::Pos>>) -> Self {
        self.present = choice.into();
        self
    }

    /// Keeps only the cells that pass a filter, as well as any others.
    #[inline]
    #[must_use]
    pub fn with_filter(mut self, filter: Filter<'a, T::Pos>) -> Self {
        self.extras.push(Extra::Filter(filter));
        self
    }

    /// Gives the values of a [`Term::input`](crate::Term::input): numbers that are in no layer,
    /// such as the distance to a target. `value` is asked only about cells that pass the filters. A
    /// later input replaces one of the same name.
    #[inline]
    #[must_use]
    pub fn with_input(
        mut self,
        name: &'a str,
        value: &'a (dyn Fn(T::Pos) -> f32 + Sync + 'a),
    ) -> Self {
        self.extras.push(Extra::Input(name, value));
        self
    }

    /// Gives the shooters' positions and weapons, for [`Term::cover`](crate::Term::cover),
    /// [`Term::shots`](crate::Term::shots) and [`Term::flanks`](crate::Term::flanks). A later list
    /// replaces an earlier one.
    #[inline]
    #[must_use]
    pub fn with_shooters(mut self, shooters: &'a [(T::Pos, Sight)]) -> Self {
        self.extras.push(Extra::Shooters(shooters));
        self
    }

    /// Leaves a source out of the layer that it is in, exactly, so that an agent does not flee its
    /// own influence. Filters leave it out too. Layers made from that one still hold it.
    #[inline]
    #[must_use]
    pub fn without(mut self, source: SourceId) -> Self {
        if !self.left_out().any(|other| other == source) {
            self.extras.push(Extra::Without(source));
        }
        self
    }

    /// The terrain that it lies on.
    #[inline]
    pub fn terrain(&self) -> &'a Terrain<T> {
        self.terrain
    }

    /// Where the asker stands, if there is one.
    #[inline]
    pub fn asker(&self) -> Option<T::Pos> {
        self.asker
    }

    /// The movement class.
    #[inline]
    pub fn class(&self) -> Class {
        self.class
    }

    /// Whether it is all the open cells of its shape, read from the layers as they are. A present
    /// choice that is off the map is an error, so such an area is not plain.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        let is_on_map = |at| self.terrain.topology().cell(at).is_some();
        !self.walls && self.extras.is_empty() && self.present.is_none_or(is_on_map)
    }

    pub(crate) fn filters(&self) -> impl Iterator<Item = &Filter<'a, T::Pos>> {
        self.extras.iter().filter_map(|extra| match extra {
            Extra::Filter(filter) => Some(filter),
            _ => None,
        })
    }

    pub(crate) fn left_out(&self) -> impl Iterator<Item = SourceId> + Clone {
        self.extras.iter().filter_map(|extra| match extra {
            Extra::Without(source) => Some(*source),
            _ => None,
        })
    }

    pub(crate) fn shooters(&self) -> Option<&'a [(T::Pos, Sight)]> {
        self.extras.iter().rev().find_map(|extra| match *extra {
            Extra::Shooters(shooters) => Some(shooters),
            _ => None,
        })
    }

    pub(crate) fn input(&self, name: &str) -> Option<&(dyn Fn(T::Pos) -> f32 + Sync)> {
        self.extras.iter().rev().find_map(|extra| match *extra {
            Extra::Input(given, value) if given == name => Some(value),
            _ => None,
        })
    }
}

impl<T: Topology> fmt::Debug for Area<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Area")
            .field("extent", &self.extent)
            .field("asker", &self.asker)
            .field("class", &self.class)
            .field("filters", &self.filters().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
