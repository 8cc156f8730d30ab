//! Direct distance from a source, at a cell's centre or off it.

use defilade_grid::{Cell, Topology};

use crate::Template;

/// Where a source stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) cell: Cell,
    pub(crate) point: Option<[f32; 2]>,
}

impl Origin {
    /// The direct weight in a cell, of a template that is in cells.
    #[inline]
    pub(crate) fn weight(self, topology: &impl Topology, template: &Template, cell: Cell) -> f32 {
        match self.point {
            None => template.weight(topology.distance(self.cell, cell)),
            Some(_) if template.radius() == 0.0 => f32::from(cell == self.cell),
            Some(point) => template.weight(topology.distance_from_point(point, cell)),
        }
    }

    /// A radius round the cell's centre that holds all that is within `radius` of the source.
    pub(crate) fn radius_from_center(self, topology: &impl Topology, radius: f32) -> f32 {
        const ROUNDING: f32 = 1.0001;
        self.point.map_or(radius, |point| {
            (radius + topology.distance_from_point(point, self.cell)) * ROUNDING
        })
    }
}
