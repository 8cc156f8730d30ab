//! The values of a recipe's terms at the candidates.

use std::mem;

use defilade_grid::{Strip, Topology, Values, View};
use defilade_influence::{LayerRef, Reach, Share, Template};

use super::{FixedEnd, Query, Scratch};
use crate::candidates::{LANES, Lanes, refill, set_bits, tabulate};
use crate::error::QueryError;
use crate::kernel;
use crate::recipe::Operand;

impl<T: Topology> Query<'_, T> {
    /// Puts an operand's values in [`Scratch::values`]. Two kinds have tables of their own, and are
    /// not copied: the distance from the asker, and a nested recipe.
    pub(super) fn read(&mut self, operand: &Operand) -> Result<(), QueryError> {
        let (area, topology) = (self.area, self.area.terrain.topology());
        let Scratch { candidates, values, .. } = self.scratch;
        let len = candidates.strips.len();
        match operand {
            Operand::Nested => {}
            Operand::Layer(layer) => self.read_layer(*layer)?,
            Operand::Constant(number) => refill(values, len, Lanes([*number; LANES])),
            Operand::Distance if candidates.asker.is_none() => return Err(QueryError::NoAsker),
            Operand::Distance => candidates.measure(topology),
            Operand::Interest(template) => self.read_interest(template)?,
            Operand::Present => {
                refill(values, len, Lanes::default());
                if let Some(index) = area.present.and_then(|at| candidates.find(topology.cell(at)?))
                {
                    values[index] = 1.0;
                }
            }
            &Operand::Shooters(term) => {
                let shooters = area.shooters().ok_or(QueryError::NoShooters)?;
                self.scratch.read_shooter_term(area.terrain, shooters, term)?;
            }
            Operand::Input(name) => {
                let value =
                    area.input(name).ok_or_else(|| QueryError::UnknownInput(name.clone()))?;
                tabulate(&candidates.strips, values, |cell| value(topology.position(cell)));
            }
        }
        Ok(())
    }

    /// Puts a layer's values in [`Scratch::values`], less the sources that the area leaves out.
    pub(crate) fn read_layer(&mut self, layer: LayerRef) -> Result<(), QueryError> {
        let swap =
            |scratch: &mut Scratch| mem::swap(&mut scratch.values, &mut scratch.candidates.scores);
        swap(self.scratch);
        self.zero_scores();
        let outcome = self.add_layer(layer, 1.0);
        swap(self.scratch);
        outcome
    }

    /// Adds `weight` times a layer to the scores, less the sources that the area leaves out.
    pub(super) fn add_layer(&mut self, layer: LayerRef, weight: f32) -> Result<(), QueryError> {
        let Ok(mix) = &self.stack.view(layer) else { return Err(QueryError::UnknownLayer) };
        mix.views().iter().try_for_each(|&view| self.add_view(view, weight))
    }

    /// Like [`add_layer`](Self::add_layer), for one of a layer's fields.
    pub(super) fn add_view(&mut self, view: View<'_>, weight: f32) -> Result<(), QueryError> {
        if view.frame() != self.stack.topology().frame() {
            return Err(QueryError::OtherMap);
        }
        let Scratch { candidates, raw, .. } = self.scratch;
        let (strips, scores) = (&candidates.strips, &mut candidates.scores);
        // Sums are in fixed point, so subtracting a share from a copy of them is exact.
        let mut is_copied = false;
        if let (Some(first), Values::Fixed(values)) = (&self.first_share, view.values()) {
            let mut leave_out = |share: &Share<'_>| {
                if share.is_in(view) {
                    if !mem::replace(&mut is_copied, true) {
                        kernel::copy_raw(values, strips, raw);
                    }
                    share.subtract_strips(strips, raw);
                }
            };
            leave_out(first);
            let others = self.area.left_out().skip(1).filter_map(|id| self.stack.share(id));
            others.for_each(|share| leave_out(&share));
        }
        match is_copied {
            true => kernel::add_raw(raw, view.scale() * weight, scores),
            false => kernel::add_field(view.values(), view.scale() * weight, strips, scores),
        }
        Ok(())
    }

    /// Puts in [`Scratch::values`] what a source with this template gives if it stands at the
    /// asker.
    fn read_interest(&mut self, template: &Template) -> Result<(), QueryError> {
        let (terrain, topology) = (self.area.terrain, self.area.terrain.topology());
        let scratch = &mut *self.scratch;
        let asker = scratch.candidates.asker.ok_or(QueryError::NoAsker)?;
        let template = scratch.templates.in_cells(template, topology.cell_size()).clone();

        // First find each cell's distance. It is infinite where the template does not reach.
        match template.reach() {
            Reach::Walking(class) => {
                let Scratch { candidates, values, flood, footprint, .. } = scratch;
                flood.footprint(terrain, class, &[asker], template.radius(), footprint);
                refill(values, candidates.strips.len(), Lanes([f32::INFINITY; LANES]));
                let mut number = 0;
                for (cell, distance) in footprint.cells_with_values() {
                    let is_not_past = |next: &Strip| next.start <= cell;
                    while candidates.strips.get(number + 1).is_some_and(is_not_past) {
                        number += 1;
                    }
                    if let Some(index) = candidates.find_in(number, cell) {
                        values[index] = distance;
                    }
                }
            }
            Reach::Sight => {
                let circle = scratch.bounding_circle(topology);
                scratch.read_distances(topology, asker);
                let viewer = (FixedEnd::Viewer, topology.position(asker));
                let sight = template.sight(template.radius());
                let mut values = mem::take(&mut scratch.values);
                let outcome =
                    scratch.visit_sight(terrain, circle, viewer, sight, |strip, number, seen| {
                        set_bits(strip.bits & !seen)
                            .for_each(|lane| values[number].0[lane] = f32::INFINITY);
                    });
                scratch.values = values;
                outcome?;
            }
            _ => scratch.read_distances(topology, asker),
        }
        for (strip, values) in scratch.candidates.strips.iter().zip(&mut scratch.values) {
            set_bits(strip.bits).for_each(|lane| values.0[lane] = template.weight(values.0[lane]));
        }
        Ok(())
    }
}

/// The latest templates with their distances converted to cells, since converting one allocates.
#[derive(Clone, Debug, Default)]
pub(super) struct TemplateCache(Vec<Converted>);

#[derive(Clone, Debug)]
struct Converted {
    original: Template,
    cell_size: f32,
    in_cells: Template,
}

impl TemplateCache {
    const CAPACITY: usize = 16;

    fn in_cells(&mut self, template: &Template, cell_size: f32) -> &Template {
        let known =
            self.0.iter().position(|it| it.cell_size == cell_size && it.original == *template);
        let index = known.unwrap_or_else(|| {
            if self.0.len() == Self::CAPACITY {
                self.0.remove(0);
            }
            let in_cells = template.in_cells(cell_size);
            self.0.push(Converted { original: template.clone(), cell_size, in_cells });
            self.0.len() - 1
        });
        &self.0[index].in_cells
    }
}
