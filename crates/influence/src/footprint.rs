//! The footprints of sources that walk or see.
//!
//! A layer keeps each one, for two reasons. The terrain may change before the source is taken out
//! again, and exactly what was added must be taken out. And a source that moves within its cell
//! mostly reaches the same cells ([`PointUse`] says when), so it needs no new look or walk.

mod after_move;
#[cfg(feature = "serde")]
mod saved;

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use after_move::AfterMove;
use defilade_grid::{Cell, Class, Footprint, Frame, Grid, Terrain, Topology};
use defilade_path::Flood;
use defilade_vision::{Method, Vision};

use crate::distance::{Origin, with_margin};
use crate::{Reach, Template};

/// The footprint of one source. Clones share it, as a source's old and new stamps often do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceFootprint(Arc<Shared>);

#[derive(Debug, PartialEq)]
struct Shared {
    /// The cells reached, with their weights unless those go by direct distance from the origin.
    cells: Footprint,
    /// The direct distance to the furthest cell that the source could move to and look from.
    move_radius: f32,
    frame: Frame,
}

impl SourceFootprint {
    pub(crate) fn new(frame: Frame, cells: Footprint, move_radius: f32) -> Self {
        Self(Arc::new(Shared { cells, move_radius, frame }))
    }

    /// A copy of some cells, in the memory of a `spare` footprint of the same map if nothing else
    /// shares that.
    pub(crate) fn copied(
        spare: Option<Self>,
        frame: Frame,
        cells: &Footprint,
        move_radius: f32,
    ) -> Self {
        if let Some(mut spare) = spare
            && let Some(shared) = Arc::get_mut(&mut spare.0)
        {
            shared.cells.clone_from(cells);
            shared.move_radius = move_radius;
            return spare;
        }
        Self::new(frame, cells.clone(), move_radius)
    }

    #[inline]
    pub(crate) fn cells(&self) -> &Footprint {
        &self.0.cells
    }

    /// Hints that it will soon be read or cloned.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        defilade_simd::prefetch(std::slice::from_ref(&*self.0));
    }

    #[inline]
    pub(crate) fn move_radius(&self) -> f32 {
        self.0.move_radius
    }
}

/// How a source's footprint depends on where in its cell the source stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PointUse {
    /// Not at all, and nor do its weights: a walk starts from the cell.
    Ignored,
    /// One footprint serves every point of the cell, and only the weights change.
    WeightsOnly,
    /// Each point has a footprint of its own.
    Footprint,
}

impl PointUse {
    /// Whether a footprint still holds after its source has moved within its cell.
    #[inline]
    pub(crate) fn keeps_footprint(self, old: Option<[f32; 2]>, new: Option<[f32; 2]>) -> bool {
        old == new
            || match self {
                Self::Ignored => true,
                Self::WeightsOnly => old.is_some() && new.is_some(),
                Self::Footprint => false,
            }
    }

    #[inline]
    pub(crate) fn of(template: &Template) -> Self {
        match template.reach() {
            Reach::Walking(_) => Self::Ignored,
            _ if template.first_move().is_some() => Self::Footprint,
            // The ring method draws other lines when the radius changes.
            Reach::Sight if template.sight(0.0).method() != Method::Exact => Self::Footprint,
            Reach::Direct | Reach::Sight => Self::WeightsOnly,
        }
    }
}

/// Scratch for working out footprints, one [`Searches`] for each part of an update.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracer(Vec<Searches>);

impl Tracer {
    pub(crate) fn searches(&mut self, count: usize) -> &mut [Searches] {
        if self.0.len() < count {
            self.0.resize_with(count, Searches::default);
        }
        &mut self.0[..count]
    }
}

/// One thread's scratch for working out footprints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Searches {
    from_cell: FromCell,
    after_move: AfterMove,
}

impl Searches {
    /// The cells that a source reaches, and its [move radius](SourceFootprint::move_radius). The
    /// template is in cells, and [follows the terrain](Template::follows_terrain).
    pub(crate) fn trace<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        template: &Template,
        origin: Origin,
    ) -> (&Footprint, f32) {
        match template.first_move() {
            Some(first_move) => {
                self.after_move.trace(&mut self.from_cell, terrain, template, origin, first_move)
            }
            None => {
                self.from_cell.trace(terrain, template, origin);
                (&self.from_cell.reached, 0.0)
            }
        }
    }

    /// The greatest weights from any of some cells, which are in order. The template is in cells.
    pub(crate) fn trace_stops<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        template: &Template,
        stops: &[Cell],
    ) -> &Footprint {
        self.after_move.trace_stops(&mut self.from_cell, terrain, template, stops)
    }
}

/// Looks and walks from where a source stands, with no move first.
#[derive(Clone, Debug, Default)]
struct FromCell {
    flood: Flood,
    vision: Vision,
    reached: Footprint,
}

impl FromCell {
    /// The footprint from one place, or `None` if the reach is direct and so a whole disc.
    fn trace<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        template: &Template,
        origin: Origin,
    ) -> Option<&Footprint> {
        let topology = terrain.topology();
        match template.reach() {
            Reach::Direct => return None,
            Reach::Walking(class) => self.walk(terrain, template, class, &[origin.cell]),
            Reach::Sight => {
                let sight = template.sight(look_radius(topology, template, origin));
                let from = topology.position(origin.cell);
                // The template and the place were checked when the source was added.
                if self.vision.footprint(terrain, from, sight, &mut self.reached).is_err() {
                    self.reached.clear();
                }
            }
        }
        Some(&self.reached)
    }

    /// Weighs each cell by its walking distance from the nearest of `starts`.
    fn walk<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        template: &Template,
        class: Class,
        starts: &[Cell],
    ) {
        self.flood.footprint(terrain, class, starts, template.radius(), &mut self.reached);
        let distances = self.reached.values_mut();
        template.weigh(distances, distances.len());
    }
}

/// How far a source looks from its cell's centre, so as to see all that is within its radius.
fn look_radius(topology: &impl Topology, template: &Template, origin: Origin) -> f32 {
    match topology.as_grid() {
        Some(grid) if origin.point.is_some() && PointUse::of(template) == PointUse::WeightsOnly => {
            with_margin(template.radius() + corner_distance(grid))
        }
        _ => origin.radius_from_center(topology, template.radius()),
    }
}

/// The direct distance from a cell's centre to its furthest corner.
fn corner_distance(grid: &Grid) -> f32 {
    let tip = grid.layout().tip();
    grid.kind().stagger().map_or(FRAC_1_SQRT_2, |_| ((3.0 - tip) / 4.0).max((1.0 + tip) / 2.0))
}
