//! Where costs come from.

use std::fmt;

use defilade_grid::{Cell, Class, Grid, Terrain, Tile, Topology};

use crate::Atlas;

/// A map as movement meets it: a [`Terrain`], an [`FnGround`] over your own storage, or your own
/// type.
///
/// It is asked only about cells on the map, in any order and perhaps more than once.
pub trait Ground {
    /// The shape of the map.
    type Topology: Topology;

    /// The shape of the map.
    fn topology(&self) -> &Self::Topology;

    /// What a step of length 1 into the cell costs `class`: from [`least_cost`](Self::least_cost)
    /// to [`Tile::MAX_COST`], or infinite for a wall.
    fn cost(&self, cell: Cell, class: Class) -> f32;

    /// A cost that no cell falls short of, at least [`Tile::MIN_COST`]. The nearer it is to the
    /// truth, the faster a search is.
    fn least_cost(&self, class: Class) -> f32;

    /// The terrain whose costs these are, if any. Tolls, portals and staleness come from it.
    fn as_terrain(&self) -> Option<&Terrain<Self::Topology>> {
        None
    }

    /// The atlas of [that terrain](Self::as_terrain), if there is one.
    fn atlas(&self) -> Option<&Atlas<Self::Topology>> {
        None
    }
}

/// How users name a place on some ground.
pub(crate) type Pos<G> = <<G as Ground>::Topology as Topology>::Pos;

impl<T: Topology> Ground for Terrain<T> {
    type Topology = T;

    #[inline]
    fn topology(&self) -> &T {
        self.topology()
    }

    #[inline]
    fn cost(&self, cell: Cell, class: Class) -> f32 {
        self.costs(class).get(cell.index()).copied().unwrap_or(f32::INFINITY)
    }

    fn least_cost(&self, class: Class) -> f32 {
        self.cost_range(class).map_or(Tile::MAX_COST, |[least, _]| least)
    }

    #[inline]
    fn as_terrain(&self) -> Option<&Self> {
        Some(self)
    }
}

/// A [`Ground`] that reads your own storage through a closure, and copies nothing.
///
/// It gives the same costs as a [`Terrain`] of the same tiles. It has no log of edits, so it gets
/// no [`Atlas`] and no test for staleness.
///
/// ```
/// use defilade_grid::{Grid, Mix};
/// use defilade_path::{FnGround, Route};
///
/// let costs = [[1.0, 2.5, 1.0]];
/// let grid = Grid::squares(3, 1)?;
/// let ground = FnGround::new(&grid, 1.0, |[x, y]| costs[y as usize][x as usize]);
/// assert_eq!(Route::find(&ground, [0, 0], [2, 0], Mix::new())?.cost(), 3.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct FnGround<'a, F, T = Grid> {
    topology: &'a T,
    least_cost: f32,
    cost: F,
}

impl<'a, T: Topology, F: Fn(T::Pos) -> f32> FnGround<'a, F, T> {
    /// Ground where entering a position costs every class `cost(position)`, which is at least
    /// `least_cost`, and infinite for a wall. It is asked only about positions on the map.
    pub fn new(topology: &'a T, least_cost: f32, cost: F) -> Self {
        Self { topology, least_cost, cost }
    }
}

impl<T: Topology, F: Fn(T::Pos) -> f32> Ground for FnGround<'_, F, T> {
    type Topology = T;

    #[inline]
    fn topology(&self) -> &T {
        self.topology
    }

    #[inline]
    fn cost(&self, cell: Cell, _class: Class) -> f32 {
        (self.cost)(self.topology.position(cell))
    }

    fn least_cost(&self, _class: Class) -> f32 {
        self.least_cost
    }
}

impl<F, T: fmt::Debug> fmt::Debug for FnGround<'_, F, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnGround").field("topology", self.topology).finish_non_exhaustive()
    }
}
