//! The best cell of a weighted sum, in one pass over the layers.

mod disc;
mod map;
mod sum;
mod totals;
mod window;

use defilade_grid::{Cell, Topology, Values, Wrap};
use defilade_influence::Stack;
use disc::Disc;
use map::Sweep;
use sum::Addend;
pub(crate) use totals::Totals;

use super::{Scorer, same_map};
use crate::area::Extent;
use crate::recipe::{Join, Operand, Step};
use crate::sheet::Lanes;
use crate::{Area, Recipe, Spot};

/// The most fields that one pass reads.
const MAX_VIEWS: usize = 8;

/// A cell and its score.
type Best = (Cell, f32);

/// The fields of a recipe that is a weighted sum, and the weight of any distance that it ends with.
#[inline(always)]
fn as_sum<'r, 's, T: Topology>(
    recipe: &Recipe,
    stack: &'s Stack<T>,
    room: &'r mut [Addend<'s>; MAX_VIEWS],
) -> Option<(&'r [Addend<'s>], Option<f32>)> {
    let (steps, per_cell) = match recipe.steps() {
        [steps @ .., Step::Join(Join::Plus(by), Operand::Distance)] => (steps, Some(*by)),
        steps => (steps, None),
    };
    let (mut count, frame) = (0, stack.topology().frame());
    for step in steps {
        let Step::Join(Join::Plus(weight), Operand::Layer(layer)) = *step else { return None };
        let Ok(mix) = &stack.view(layer) else { return None };
        for view in mix.views() {
            if view.frame() != frame {
                return None;
            }
            // Copying the slice whole would stall on the stores that have just made it.
            let values = match view.values() {
                Values::Fixed(values) => Values::Fixed(values.get(..frame.slots())?),
                Values::Float(values) => Values::Float(values.get(..frame.slots())?),
            };
            *room.get_mut(count)? = (values, view.scale() * weight);
            count += 1;
        }
    }
    Some((&room[..count], per_cell))
}

impl Scorer {
    /// The best cell, or `None` to leave the question, and any error in it, to the general way.
    #[inline]
    pub(super) fn fused_best<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Option<Spot<T::Pos>> {
        let topology = area.terrain.topology();
        if !(matches!(area.extent, Extent::Map | Extent::Disc { .. })
            && area.is_plain()
            && area.present.is_none_or(|at| topology.cell(at).is_some())
            && recipe.check().is_ok()
            && same_map(stack.topology(), topology))
        {
            return None;
        }
        let mut room = [(Values::Fixed(&[]), 0.0); MAX_VIEWS];
        let (addends, per_cell) = as_sum(recipe, stack, &mut room)?;
        let (slots, open) = (topology.frame().slots(), area.terrain.open_bits(area.class));
        let asker = area.asker.map(|at| topology.cell(at).ok_or(())).transpose().ok()?;
        let (cell, score) = match area.extent {
            Extent::Disc { center, radius } if area.asker == Some(center) => {
                self.best_in_disc(topology, asker?, radius, (addends, per_cell), open)?
            }
            // On a graph, two places may be at one point, and so tie with the asker's own.
            Extent::Map
                if per_cell.is_none() && (asker.is_none() || topology.as_grid().is_some()) =>
            {
                let distance = &|cell| asker.map_or(0.0, |asker| topology.distance(asker, cell));
                Sweep { slots, open, asker, distance }.search(addends)?
            }
            _ => return None,
        };
        Some(Spot { at: topology.position(cell), score })
    }

    #[inline]
    fn best_in_disc(
        &mut self,
        topology: &impl Topology,
        center: Cell,
        radius: f32,
        (addends, per_cell): (&[Addend<'_>], Option<f32>),
        open: &[u8],
    ) -> Option<Best> {
        let (grid, sheet) = (topology.as_grid()?, &mut self.work.sheet);
        let stencil = self.tools.stencils.get(grid, center, radius)?;
        let blocks = if stencil.fits(grid, center) {
            &stencil.blocks
        } else if grid.wrap() == Wrap::None {
            sheet.clear(None);
            sheet.blocks.extend(stencil.clipped(grid.frame(), center));
            &sheet.blocks
        } else {
            return None;
        };
        if sheet.scores.len() < blocks.len() {
            sheet.scores.resize(blocks.len(), Lanes::default());
        }
        Disc { stencil, blocks, center, per_cell, open, scores: &mut sheet.scores }.search(addends)
    }
}
