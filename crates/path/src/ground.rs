//! Where costs come from.

use std::fmt;

use defilade_grid::{Cell, Class, Grid, Opacity, Terrain, Tile, Topology};

use crate::geometry::{SOLID, Walls};
use crate::{Atlas, PathError};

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
/// no [`Atlas`] and no test for staleness, and each search asks it afresh about the cells near its
/// way. [Bake](Self::bake) it to get the fastest searches.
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

    /// Asks the closure once about each cell, and gives a [`Terrain`] of the answers, whose walls
    /// block sight too. Keep that up with [`Terrain::set`] when your own tiles change.
    ///
    /// # Errors
    /// If a cost is out of range.
    pub fn bake(&self) -> Result<Terrain<T>, PathError> {
        let checked = CheckedGround::new(self, Class::WALKING)?;
        let tile = |at| {
            let cost = self.topology.cell(at).map_or(f32::INFINITY, |cell| checked.cost(cell));
            Tile::OPEN.with_cost(cost).with_opacity(Opacity::from(cost.is_infinite()))
        };
        let terrain = Terrain::from_fn(self.topology.clone(), tile);
        checked.check()?;
        terrain.map_err(|_| PathError::Cost { cost: self.least_cost, least: Tile::MIN_COST })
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

/// How a planned building bears on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Planned {
    Nothing,
    /// Some of its steps may be barred.
    BesideWall,
    Wall,
}

/// One class's costs on some ground, with any cost that is out of range caught.
pub(crate) struct CheckedGround<'a, G> {
    ground: &'a G,
    class: Class,
    pub(crate) least_cost: f32,
    /// For each slot, how a building that is not there yet bears on it. It may be empty.
    pub(crate) plan: &'a [Planned],
    /// The first cost met that was out of range. Its cell was taken for a wall.
    bad_cost: std::cell::Cell<Option<f32>>,
}

impl<'a, G: Ground> CheckedGround<'a, G> {
    pub(crate) fn new(ground: &'a G, class: Class) -> Result<Self, PathError> {
        let least_cost = ground.least_cost(class);
        if !(Tile::MIN_COST..=Tile::MAX_COST).contains(&least_cost) {
            return Err(PathError::Cost { cost: least_cost, least: Tile::MIN_COST });
        }
        Ok(Self { ground, class, least_cost, plan: &[], bad_cost: None.into() })
    }

    /// Fails if the ground has given a cost that is out of range.
    pub(crate) fn check(&self) -> Result<(), PathError> {
        let least = self.least_cost;
        self.bad_cost.get().map_or(Ok(()), |cost| Err(PathError::Cost { cost, least }))
    }

    #[inline]
    pub(crate) fn terrain(&self) -> Option<&'a Terrain<G::Topology>> {
        self.ground.as_terrain()
    }

    /// The terrain's costs, if no thin wall or planned building adds to them.
    #[inline]
    pub(crate) fn bare_costs(&self) -> Option<&'a [f32]> {
        let terrain = self.terrain().filter(|it| !it.has_thin_walls() && self.plan.is_empty())?;
        Some(terrain.costs(self.class))
    }

    #[inline]
    pub(crate) fn planned(&self, cell: Cell) -> Planned {
        self.plan.get(cell.index()).copied().unwrap_or(Planned::Nothing)
    }

    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> f32 {
        if self.planned(cell) == Planned::Wall {
            return f32::INFINITY;
        }
        let cost = self.ground.cost(cell, self.class);
        if (self.least_cost..=Tile::MAX_COST).contains(&cost) {
            return cost;
        }
        if cost != f32::INFINITY && self.bad_cost.get().is_none() {
            self.bad_cost.set(Some(cost));
        }
        f32::INFINITY
    }

    /// A bit for each side of a cell where a thin wall stops the class.
    #[inline]
    pub(crate) fn walled_sides(&self, cell: Cell) -> u8 {
        self.terrain().map_or(0, |terrain| terrain.walled_sides(cell, self.class))
    }

    /// [`SOLID`] for a wall, and otherwise the [`walled_sides`](Self::walled_sides).
    #[inline]
    pub(crate) fn outline(&self, cell: Cell) -> u8 {
        if self.cost(cell).is_finite() { self.walled_sides(cell) } else { SOLID }
    }

    pub(crate) fn walls<'s>(
        &'s self,
        grid: &'s Grid,
        has_round_corners: bool,
    ) -> Walls<'s, impl Fn(Cell) -> u8> {
        Walls { grid, has_round_corners, outline: |cell| self.outline(cell) }
    }
}
