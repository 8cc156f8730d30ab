//! The values of a recipe's terms over an area.

use defilade_grid::{Topology, Values};
use defilade_influence::{LayerRef, Reach, Stack, Template};

use super::{Tools, kernel};
use crate::area::Extent;
use crate::recipe::Operand;
use crate::sheet::{Block, LANES, Lanes, Sheet, refill};
use crate::{Area, QueryError};

/// Adds `weight` times a layer to `sums`, less the sources that the area leaves out.
pub(super) fn add_layer<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    layer: LayerRef,
    weight: f32,
    blocks: &[Block],
    sums: &mut [Lanes],
) -> Result<(), QueryError> {
    let Ok(mix) = &stack.view(layer) else { return Err(QueryError::UnknownLayer) };
    for view in mix.views().iter().map(|view| view.scaled(weight)) {
        if view.frame() != stack.topology().frame() {
            return Err(QueryError::OtherMap);
        }
        let shares = area.left_out().filter_map(|source| stack.share(source));
        let mut shares = shares.filter(|share| share.is_in(view));
        let (Values::Fixed(values), Some(first)) = (view.values(), shares.next()) else {
            kernel::add_view(view, blocks, sums);
            continue;
        };
        // The sums are in fixed point, so taking a share out of them leaves no trace.
        let others = shares.clone().next().map(|_| shares);
        for (block, sums) in blocks.iter().zip(&mut *sums).filter(|(block, _)| block.mask != 0) {
            let (run, mut raw) = (block.run(), *kernel::lanes(values, block.start));
            first.subtract(run, &mut raw[..run.len()]);
            if let Some(others) = &others {
                others.clone().for_each(|share| share.subtract(run, &mut raw[..run.len()]));
            }
            (0..LANES).for_each(|lane| sums.0[lane] += raw[lane] as f32 * view.scale());
        }
    }
    Ok(())
}

impl Tools {
    /// Sets `values` to those of an operand. A nested recipe has left its own there already.
    pub(super) fn read<T: Topology>(
        &mut self,
        operand: &Operand,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        sheet: &mut Sheet,
        values: &mut Vec<Lanes>,
    ) -> Result<(), QueryError> {
        let (topology, len) = (area.terrain.topology(), sheet.blocks.len());
        match operand {
            Operand::Nested => {}
            Operand::Layer(layer) => {
                refill(values, len, Lanes::default());
                add_layer(stack, area, *layer, 1.0, &sheet.blocks, values)?;
            }
            Operand::Constant(number) => refill(values, len, Lanes([*number; LANES])),
            Operand::Distance => {
                sheet.asker.ok_or(QueryError::NoAsker)?;
                sheet.measure(topology);
                values.clone_from(&sheet.distances);
            }
            Operand::Interest(template) => self.spread(template, area, sheet, values)?,
            Operand::Present => {
                refill(values, len, Lanes::default());
                if let Some(seat) = area.present.and_then(|at| sheet.seat(topology.cell(at)?)) {
                    values[seat] = 1.0;
                }
            }
            Operand::Input(name) => {
                let value =
                    area.input(name).ok_or_else(|| QueryError::UnknownInput(name.clone()))?;
                sheet.tabulate(values, |cell| value(topology.position(cell)));
            }
        }
        Ok(())
    }

    /// Sets `values` to a template's weights round the asker.
    fn spread<T: Topology>(
        &mut self,
        template: &Template,
        area: &Area<'_, T>,
        sheet: &Sheet,
        values: &mut Vec<Lanes>,
    ) -> Result<(), QueryError> {
        let (terrain, topology) = (area.terrain, area.terrain.topology());
        let asker = sheet.asker.ok_or(QueryError::NoAsker)?;
        let template = self.conversions.in_cells(template, topology.cell_size());
        let direct = |cell| template.weight(topology.distance(asker, cell));
        refill(values, sheet.blocks.len(), Lanes::default());
        let mut set =
            |cell, weight| sheet.seat(cell).into_iter().for_each(|at| values[at] = weight);
        match template.reach() {
            Reach::Walking(class) => {
                for &(cell, cost) in self.flood.walk(terrain, class, [asker], template.radius()) {
                    set(cell, template.weight(cost));
                }
            }
            Reach::Sight => {
                let (from, sight) = (topology.position(asker), template.sight(template.radius()));
                for &cell in self.vision.look(terrain, from, sight)?.cells() {
                    set(cell, direct(cell));
                }
            }
            _ if matches!(area.extent, Extent::Walk { .. }) => sheet.tabulate(values, direct),
            _ => sheet
                .seats()
                .for_each(|at| values[at] = template.weight(sheet.distance(topology, at))),
        }
        Ok(())
    }
}

/// The latest templates with their distances in cells, since converting one allocates.
#[derive(Clone, Debug, Default)]
pub(super) struct Conversions(Vec<(Template, f32, Template)>);

impl Conversions {
    const CAPACITY: usize = 16;

    fn in_cells(&mut self, template: &Template, cell_size: f32) -> &Template {
        let known =
            self.0.iter().position(|(from, size, _)| *size == cell_size && from == template);
        let index = known.unwrap_or_else(|| {
            if self.0.len() == Self::CAPACITY {
                self.0.remove(0);
            }
            self.0.push((template.clone(), cell_size, template.in_cells(cell_size)));
            self.0.len() - 1
        });
        &self.0[index].2
    }
}
