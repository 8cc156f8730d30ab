//! The cells within a walking cost.
//!
//! Most walks are short and start in one cell of a grid. Those are found in a window round the
//! start by [`bellman_ford`], a vector of cells at a time, or are copied from an earlier walk if
//! they lie on [`open_ground`]. A long walk, one on a graph and one that meets a toll or a portal
//! use [`dijkstra`]. All three count in integers, so two ways with the same steps tie exactly.

mod bellman_ford;
mod dijkstra;
mod open_ground;
mod unhindered;

use bellman_ford::BellmanFord;
use defilade_grid::{Cell, Class, Footprint, Terrain, Topology};
use dijkstra::Dijkstra;
use open_ground::OpenGround;
pub use unhindered::{Unhindered, is_unhindered};

/// Reusable scratch that finds every cell within a walking cost of some starts.
///
/// ```
/// use defilade_grid::{Class, Grid, Kind, Terrain, Topology};
/// use defilade_path::Flood;
///
/// let terrain = Terrain::new(Grid::new(Kind::Square4, 9, 9)?);
/// let start = terrain.grid().locate([4, 4])?;
/// assert_eq!(Flood::default().walk(&terrain, Class::WALKING, [start], 2.0).len(), 13);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias("flood fill", "reachable", "BFS"))]
pub struct Flood {
    open_ground: OpenGround,
    bellman_ford: BellmanFord,
    dijkstra: Option<Box<Dijkstra>>,
    /// Scratch for [`walk`](Self::walk), as are the next two.
    starts: Vec<Cell>,
    footprint: Footprint,
    reached: Vec<(Cell, f32)>,
}

impl Flood {
    /// Empty scratch. It grows to fit the walks that it is used for.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each cell that `class` can reach from any of `starts` for at most `budget`, once, with its
    /// walking distance. The order is fixed by the arguments, and is not that of distance.
    ///
    /// A start has distance 0, and may be a wall. One that is not on the map is skipped.
    /// The budget may be infinite; a negative or NaN one holds no cell. No walk goes on past a
    /// cost of 2³⁴, about 17 billion.
    pub fn walk<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        class: Class,
        starts: impl IntoIterator<Item = Cell>,
        budget: f32,
    ) -> &[(Cell, f32)] {
        let (mut listed, mut found) =
            (std::mem::take(&mut self.starts), std::mem::take(&mut self.footprint));
        listed.clear();
        listed.extend(starts);
        self.footprint(terrain, class, &listed, budget, &mut found);
        self.reached.clear();
        self.reached.extend(found.cells_with_values());
        (self.starts, self.footprint) = (listed, found);
        &self.reached
    }

    /// The cells of a [`walk`](Self::walk) as a footprint, with their walking distances.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    pub fn footprint<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        class: Class,
        starts: &[Cell],
        budget: f32,
        out: &mut Footprint,
    ) {
        out.clear();
        if budget.is_nan() || budget < 0.0 {
            return;
        }
        if let &[start] = starts
            && let Some(walk) = GridWalk::new(terrain, class, start, budget)
        {
            let is_found = self.open_ground.recall(&walk, out) || {
                let is_found = self.bellman_ford.walk(&walk, out);
                if is_found {
                    self.open_ground.remember(&walk, out);
                }
                is_found
            };
            if is_found && !out.meets(0, terrain.link_bits()) {
                return;
            }
        }
        let least_cost = least_cost(terrain, class);
        self.dijkstra.get_or_insert_default().walk(terrain, class, starts, budget, least_cost, out);
    }

    /// The walk that there would be if nothing were in the way, if it is known without a search.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    #[inline]
    pub fn unhindered<'a, T: Topology>(
        &'a self,
        terrain: &'a Terrain<T>,
        class: Class,
        start: Cell,
        budget: f32,
    ) -> Option<Unhindered<'a>> {
        let walk = GridWalk::new(terrain, class, start, budget)?;
        self.open_ground.find(&walk).filter(|it| !it.footprint.meets(it.shift, terrain.link_bits()))
    }
}

#[inline]
fn least_cost<T: Topology>(terrain: &Terrain<T>, class: Class) -> f32 {
    terrain.cost_range(class).map_or(1.0, |[least, _]| least)
}

/// A walk from one cell of a grid that leaves tolls and portals out of account.
struct GridWalk<'a> {
    grid: &'a defilade_grid::Grid,
    /// The terrain's step table.
    steps: &'a [u8],
    costs: &'a [f32],
    /// The least cost anywhere on the map.
    least_cost: f32,
    /// Whether every open cell has that cost.
    is_uniform: bool,
    start: Cell,
    budget: f32,
}

impl<'a> GridWalk<'a> {
    /// `None` unless the map is a grid, and the start is on it.
    #[inline(always)]
    fn new<T: Topology>(
        terrain: &'a Terrain<T>,
        class: Class,
        start: Cell,
        budget: f32,
    ) -> Option<Self> {
        Some(Self {
            grid: terrain.topology().as_grid().filter(|grid| grid.contains(start))?,
            steps: terrain.step_masks(class),
            costs: terrain.costs(class),
            least_cost: least_cost(terrain, class),
            is_uniform: terrain.cost_range(class).is_none_or(|[least, most]| least == most),
            start,
            budget,
        })
    }

    /// The length of a step that changes both column and row. It is 1 on hexes.
    #[inline]
    fn diagonal_length(&self) -> f32 {
        self.grid.step_length(self.grid.direction_count() - 1)
    }
}
