//! Running a recipe over a sheet, a step at a time.

use std::mem;

use defilade_grid::Topology;
use defilade_influence::Stack;

use super::{Scorer, kernel, read};
use crate::explanation::Probe;
use crate::recipe::{Join, Operand, Step};
use crate::sheet::{Lanes, refill};
use crate::{Area, QueryError, Recipe};

impl Scorer {
    /// Scores the cells of the sheet, and removes those whose score is not finite.
    pub(crate) fn evaluate<T: Topology>(
        &mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        mut probe: Option<&mut Probe>,
    ) -> Result<(), QueryError> {
        let Self { work, registers, tools } = self;
        let sheet = &mut work.sheet;
        registers.resize_with(Recipe::MAX_DEPTH + 2, Vec::new);
        mem::swap(&mut sheet.scores, &mut registers[0]);
        refill(&mut registers[0], sheet.blocks.len(), Lanes::default());
        let mut depth = 0;
        let outcome = recipe.steps().iter().try_for_each(|step| {
            depth += usize::from(matches!(step, Step::Begin));
            depth -= usize::from(matches!(step, Step::Join(_, Operand::Nested)));
            let (outer, inner) = registers.split_at_mut(depth + 1);
            let (scores, values) = (&mut outer[depth], &mut inner[0]);
            match step {
                Step::Begin => refill(scores, sheet.blocks.len(), Lanes::default()),
                Step::Shape(shape) => kernel::shape(shape, &sheet.blocks, scores),
                Step::Join(Join::Plus(weight), operand @ Operand::Layer(layer)) => {
                    read::add_layer(stack, area, *layer, *weight, &sheet.blocks, scores)?;
                    if probe.is_some() {
                        tools.read(operand, stack, area, sheet, values)?;
                    }
                }
                Step::Join(join, operand) => {
                    tools.read(operand, stack, area, sheet, values)?;
                    kernel::join(*join, scores, values);
                }
            }
            if let Some(probe) = &mut probe
                && let Some(seat) = probe.seat(sheet)
            {
                let value = matches!(step, Step::Join(..)).then(|| values[seat]);
                probe.record(stack, step, value, scores[seat]);
            }
            Ok(())
        });
        mem::swap(&mut sheet.scores, &mut registers[0]);
        kernel::keep_scored(&mut sheet.blocks, &mut sheet.scores);
        outcome
    }
}
