//! Regions and chokes, by their indices.

use defilade::graph::petgraph::graph::NodeIndex;
use defilade::graph::petgraph::visit::EdgeRef;
use defilade::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{Cell, Pairs, Rows, tuple};

type Pair = (i32, i32);
/// Its top and bottom, and the regions above and below.
type RampFields = (Pair, Pair, usize, usize);
type ChokeFields = (Pairs<i32>, Pair, f32, (usize, usize), Option<RampFields>);

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct Regions {
    found: Box<defilade::graph::Regions>,
    grid: Grid,
}

impl Regions {
    pub(crate) fn new(found: defilade::graph::Regions, grid: &Grid) -> Self {
        Self { found: Box::new(found), grid: grid.clone() }
    }
}

#[pymethods]
impl Regions {
    fn regions(&self) -> Vec<(Pairs<i32>, Pair, i16)> {
        let all = self.found.regions();
        all.map(|it| (Pairs(it.positions().to_vec()), tuple(it.center()), it.height())).collect()
    }

    fn chokes(&self) -> Vec<ChokeFields> {
        let edges = self.found.graph().edge_references().map(|edge| {
            let (choke, sides) = (edge.weight(), (edge.source().index(), edge.target().index()));
            let ramp = choke.ramp();
            let ramp = ramp
                .map(|it| (tuple(it.top), tuple(it.bottom), it.upper.index(), it.lower.index()));
            (Pairs(choke.positions().to_vec()), tuple(choke.center()), choke.width(), sides, ramp)
        });
        edges.collect()
    }

    fn labels(&self, py: Python<'_>) -> Rows<i32> {
        let label = |at| self.found.region_at(at).map_or(-1, |it| it.index() as i32);
        py.detach(|| Rows::from_fn(&self.grid, label))
    }

    fn region_at(&self, at: Cell) -> Option<usize> {
        self.found.region_at(at).map(NodeIndex::index)
    }

    fn chokes_along(&self, cells: Pairs<i32>) -> Vec<usize> {
        self.found.chokes_along(cells.0).into_iter().map(|it| it.index()).collect()
    }

    fn bridges_between(&self, start: u32, end: u32) -> Option<Vec<usize>> {
        let bridges = self.found.bridges_between(start.into(), end.into())?;
        Some(bridges.into_iter().map(|it| it.index()).collect())
    }
}
