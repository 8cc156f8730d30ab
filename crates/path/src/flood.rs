//! The cells within a walking cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use defilade_grid::{Cell, Class, Terrain, Topology};

/// Units in a cost of 1: tenths, thirds and the like are whole.
const UNIT: f64 = 3_600_000.0;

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
pub struct Flood {
    /// For each slot, one more than its least cost so far, or 0. All 0 between walks.
    best: Vec<u64>,
    queue: BinaryHeap<Reverse<(u64, Cell)>>,
    reached: Vec<(Cell, f32)>,
}

impl Flood {
    /// Empty scratch. It grows to fit the map on first use.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each cell that `class` can reach from any of `starts` for at most `budget`, once, with its
    /// walking distance. The order is fixed by the arguments, and is not that of distance.
    ///
    /// A start has distance 0, and may be a wall. One that is not on the map is skipped.
    /// The budget may be infinite; a negative or NaN one holds no cell.
    pub fn walk<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        class: Class,
        starts: impl IntoIterator<Item = Cell>,
        budget: f32,
    ) -> &[(Cell, f32)] {
        self.reached.clear();
        if budget.is_nan() || budget < 0.0 {
            return &self.reached;
        }
        let topology = terrain.topology();
        let frame = topology.frame();
        if self.best.len() < frame.slots() {
            self.best = vec![0; frame.slots()];
        }
        let on_map = |cell| topology.as_grid().map_or(frame.contains(cell), |g| g.contains(cell));
        for start in starts.into_iter().filter(|&start| on_map(start)) {
            if std::mem::replace(&mut self.best[start.index()], 1) == 0 {
                self.queue.push(Reverse((1, start)));
            }
        }
        // A budget is the rounded form of the sum that it stands for.
        let limit = (f64::from(budget) * (1.0 + 2e-7) * UNIT + 1.5) as u64;
        while let Some(Reverse((cost, cell))) = self.queue.pop() {
            if cost != self.best[cell.index()] {
                continue;
            }
            self.reached.push((cell, budget.min(((cost - 1) as f64 / UNIT) as f32)));
            terrain.moves_out(cell, class, |step| {
                let price = f64::from(step.length) * f64::from(step.ground) + f64::from(step.toll);
                let total = cost.saturating_add((price * UNIT + 0.5) as u64);
                let best = &mut self.best[step.cell.index()];
                if total <= limit && total <= best.wrapping_sub(1) {
                    *best = total;
                    self.queue.push(Reverse((total, step.cell)));
                }
            });
        }
        self.reached.iter().for_each(|(cell, _)| self.best[cell.index()] = 0);
        &self.reached
    }
}
