//! The reusable context, and the way from a question to its scores.

mod evaluate;
mod fused;
mod gather;
pub(crate) mod kernel;
mod read;
mod sift;
mod stencil;

use defilade_grid::{Cell, Grid, Topology};
use defilade_influence::Stack;
use defilade_path::Flood;
use defilade_vision::Vision;
pub(crate) use fused::Totals;
use read::Conversions;
use stencil::Stencils;

use crate::explanation::Probe;
use crate::scores::Work;
use crate::sheet::{Lanes, Sheet};
use crate::{Area, Explanation, QueryError, Recipe, Removal, Scores, Spot};

/// Reusable scratch for questions. Once it has grown to fit, they allocate nothing.
///
/// One serves any number of recipes, agents and maps in turn, and no answer depends on an earlier
/// one. It grows with the largest area asked about, and, after a walk, by 8 bytes a cell of the map.
///
/// ```
/// # use defilade_grid::{Field, Grid, Terrain};
/// # use defilade_influence::Stack;
/// use defilade_query::{Area, Recipe, Scorer};
///
/// # let terrain = Terrain::new(Grid::squares(32, 32)?);
/// # let mut stack = Stack::new(&terrain);
/// # let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// let safe = Recipe::new().plus(threat, -1.0);
/// let mut scorer = Scorer::new();
/// for agent in [[10, 4], [20, 9]] {
///     let spot = scorer.best(&safe, &stack, &Area::disc(&terrain, agent, 8.0))?;
///     assert_eq!(spot.map(|spot| spot.at), Some([agent[0] - 8, agent[1]]));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scorer {
    pub(crate) work: Work,
    /// The score at each depth of nesting, and the operand after them.
    registers: Vec<Vec<Lanes>>,
    tools: Tools,
}

/// Scratch for finding cells.
#[derive(Clone, Debug, Default)]
struct Tools {
    stencils: Stencils,
    flood: Flood,
    vision: Vision,
    conversions: Conversions,
    /// Cells with their distances, to be sorted.
    cells: Vec<(Cell, f32)>,
    /// A bit for each seat.
    marks: Vec<u16>,
}

impl Scorer {
    /// Empty scratch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cell of an area with the highest score, or `None` if no cell has one. Ties go to the
    /// nearer to the asker, and then to the first in reading order.
    ///
    /// It equals [`Scores::best`], and is faster for a weighted sum over a disc or the map.
    ///
    /// # Errors
    /// As for [`scores`](Self::scores).
    #[inline]
    pub fn best<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        match self.fused_best(recipe, stack, area) {
            Some(spot) => Ok(Some(spot)),
            None => Ok(self.scores(recipe, stack, area)?.best()),
        }
    }

    /// The score of every cell of an area, from which all other answers follow.
    ///
    /// # Errors
    /// If the recipe fails its [`check`](Recipe::check); a position is off the map; a radius or
    /// range is wrong; a layer, source, input or asker that is needed is missing; sight is needed
    /// on a map that is not a grid; or the terrain is of another map than the stack.
    pub fn scores<'a, T: Topology>(
        &'a mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'a, T>,
    ) -> Result<Scores<'a, T>, QueryError> {
        self.run(recipe, stack, area, None)?;
        Ok(Scores::lent(area.terrain.topology(), &mut self.work))
    }

    /// Each step's part in the score at a position, or what removed the cell. The whole area is
    /// scored, as normalising needs it, and the explanation itself is allocated.
    ///
    /// # Errors
    /// If `at` is off the map, and as for [`scores`](Self::scores).
    pub fn explain<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        at: T::Pos,
    ) -> Result<Explanation<T::Pos>, QueryError> {
        let mut probe = Probe::new(area.terrain.topology().locate(at)?);
        self.run(recipe, stack, area, Some(&mut probe))?;
        Ok(probe.finish(at, &self.work.sheet))
    }

    pub(crate) fn into_scores<'a, T: Topology>(
        mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'a, T>,
    ) -> Result<Scores<'a, T>, QueryError> {
        self.run(recipe, stack, area, None)?;
        Ok(Scores::owned(area.terrain.topology(), self.work))
    }

    fn run<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        mut probe: Option<&mut Probe>,
    ) -> Result<(), QueryError> {
        recipe.check()?;
        if !same_map(stack.topology(), area.terrain.topology()) {
            return Err(QueryError::OtherMap);
        }
        if area.left_out().any(|source| stack.share(source).is_none()) {
            return Err(QueryError::UnknownSource);
        }
        self.tools.gather(area, &mut self.work.sheet)?;
        watch(&mut probe, &self.work.sheet, || Removal::Outside);
        if !area.walls {
            let open = area.terrain.open_bits(area.class);
            for block in &mut self.work.sheet.blocks {
                block.mask &= kernel::bits(open, block.start);
            }
            watch(&mut probe, &self.work.sheet, || Removal::Wall);
        }
        self.sift(stack, area, &mut probe)?;
        self.evaluate(recipe, stack, area, probe)
    }
}

/// Tells the probe, if there is one, why cells have just left the sheet.
#[inline]
fn watch(probe: &mut Option<&mut Probe>, sheet: &Sheet, removal: impl FnOnce() -> Removal) {
    if let Some(probe) = probe {
        probe.watch(sheet, removal);
    }
}

/// A quick test: it leaves out masks and the links of graphs.
#[inline]
fn same_map<T: Topology>(ours: &T, theirs: &T) -> bool {
    let shape = |grid: &Grid| (grid.kind(), grid.first(), grid.wrap());
    ours.frame() == theirs.frame() && ours.as_grid().map(shape) == theirs.as_grid().map(shape)
}
