//! Layers that run on larger cells than the stack's.

mod down;
#[cfg(feature = "serde")]
mod saved;
mod up;

use std::cell::RefCell;
use std::fmt;

use defilade_grid::{Field, Grid, GridError, Mix, MixRevision, Revision, Terrain, Topology};
use down::Families;
use up::Lattice;

use crate::footprint::Tracer;
use crate::stack::same_map;
use crate::{Layer, LayerError, LayerId, LayerRef, Stack, Update};

/// A terrain's map in larger cells, on which to build a [`Coarse`] layer.
///
/// The coarse grid is of the same kind and lies in the same place in the world, so a world point
/// and a template in [world units](crate::Template::with_world_units) mean the same on both. Each
/// fine cell belongs to the coarse cell under its centre.
///
/// A coarse cell is open to a class if at least half of its fine cells are, at their mean cost, so
/// a thin wall may vanish. It has their median opacity and height. One with no fine cell, as round
/// the rim of a hex map, is a wall. Tolls and portals are left out.
pub struct Coarsening {
    families: Families,
    terrain: Terrain,
    /// The fine terrain that `terrain` is right for.
    seen: Option<Revision>,
    /// The coarse copies of `inputs`.
    copies: Stack,
    inputs: Vec<Input>,
}

/// Each takes a field, so a damaged save must not ask for thousands.
const MAX_INPUTS: usize = 16;

struct Input {
    fine: LayerRef,
    copy: LayerId<Field>,
    seen: Option<MixRevision>,
}

/// Why a coarse layer cannot be made or updated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CoarseError {
    /// The factor is out of range.
    #[error("a coarse cell must be from 2 to 256 fine cells across, not {0}")]
    Factor(u32),
    /// Coarse cells would not meet at a seam.
    #[error("a wrapped side of {side} cells must be a multiple of {multiple} to be made coarse")]
    Seam {
        /// The length of the side.
        side: u32,
        /// The factor, or twice that where rows or columns of hexes must pair up.
        multiple: u32,
    },
    /// There are too many inputs.
    #[error("a coarse layer may read at most {MAX_INPUTS} fine layers")]
    Inputs,
    /// The coarse grid cannot be built.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The layer was not made for the coarse terrain, or the stack is not over the fine one.
    #[error("the layer or terrain belongs to another map than the coarsening")]
    OtherMap,
}

impl Coarsening {
    /// The terrain in cells that are `factor` times as wide.
    ///
    /// # Errors
    /// If `factor` is not from 2 to 256, or coarse cells would not meet at a seam.
    pub fn new(terrain: &Terrain, factor: u32) -> Result<Self, CoarseError> {
        let mut coarsening = Self::over(terrain.grid().clone(), factor)?;
        coarsening.follow(terrain);
        Ok(coarsening)
    }

    fn over(fine: Grid, factor: u32) -> Result<Self, CoarseError> {
        let families = Families::new(fine, factor)?;
        let terrain = Terrain::new(families.coarse.clone());
        Ok(Self { families, copies: Stack::new(&terrain), terrain, seen: None, inputs: Vec::new() })
    }

    /// The coarse terrain, to make the layer with.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Brings an earlier layer of the fine stack down, and gives the handle by which the coarse
    /// layer reads it. Each coarse cell holds the mean of its fine cells.
    ///
    /// # Errors
    /// If there are 16 inputs already.
    pub fn input(&mut self, fine: impl Into<LayerRef>) -> Result<LayerRef, CoarseError> {
        if self.inputs.len() == MAX_INPUTS {
            return Err(CoarseError::Inputs);
        }
        let (name, field) =
            (self.inputs.len().to_string(), Field::new(self.terrain.grid().frame()));
        let copy = self.copies.add(name, field).expect("the name is new and the field fits");
        self.inputs.push(Input { fine: fine.into(), copy, seen: None });
        Ok(copy.into())
    }

    /// Wraps a layer over the coarse [terrain](Self::terrain), to be added to the fine stack.
    ///
    /// # Errors
    /// If the layer was made for a map of another size.
    pub fn finish<L: Layer>(self, layer: L) -> Result<Coarse<L>, CoarseError> {
        let (fine, coarse) = (&self.families.fine, &self.families.coarse);
        if layer.view().views().iter().any(|view| view.frame() != coarse.frame()) {
            return Err(CoarseError::OtherMap);
        }
        let (field, lattice) = (Field::new(fine.frame()), Lattice::new(&self.families));
        Ok(Coarse { map: self, layer, field, lattice, seen: None, tracer: Tracer::default() })
    }

    fn follow(&mut self, fine: &Terrain) {
        let edits = self.seen.replace(fine.revision()).and_then(|seen| fine.edits_since(seen));
        let mut cells = Vec::new();
        match edits {
            Some(edits) => cells.extend(edits.filter_map(|edit| self.families.parent(edit.cell))),
            None => self.families.coarse.for_each_cell(|cell| cells.push(cell)),
        }
        cells.sort_unstable();
        cells.dedup();
        for cell in cells {
            let (at, tile) = (self.families.coarse.position(cell), self.families.tile(fine, cell));
            self.terrain.set(at, tile).expect("a mean of legal costs is legal");
        }
    }

    fn bring_down(&mut self, update: &Update<'_>) -> Result<(), LayerError> {
        self.follow(update.terrain());
        for Input { fine, copy, seen } in &mut self.inputs {
            let values = update.earlier().view(*fine)?;
            values.check(self.families.fine.frame())?;
            if seen.replace(values.revision()) != *seen {
                self.families.average(&values, &mut self.copies[*copy]);
            }
        }
        let behind = update.now().saturating_sub(self.copies.now());
        Ok(self.copies.update(&self.terrain, behind)?)
    }
}

/// Any layer, run on a [coarser grid](Coarsening) and read in the fine stack.
///
/// A fine cell's value is interpolated linearly along the two nearest lines of coarse centres, then
/// between those lines. A coarse cell that has no fine cell counts as the mean of its neighbours
/// that have. The layer's channels and shares are not passed on.
///
/// ```
/// use std::time::Duration;
///
/// use defilade_grid::{Grid, Terrain};
/// use defilade_influence::{Coarsening, Curve, Influence, Source, Stack, Template};
///
/// let terrain = Terrain::new(Grid::squares(256, 256)?);
/// let mut stack = Stack::new(&terrain);
/// let blocks = Coarsening::new(&terrain, 8)?;
/// let influence = Influence::new(blocks.terrain());
/// let control = stack.add("control", blocks.finish(influence)?)?;
///
/// let city = Template::new(Curve::Linear, 128.0)?.with_world_units();
/// stack[control].layer_mut().insert(Source::at_point(&city, [100.5, 100.5]))?;
/// stack.update(&terrain, Duration::ZERO)?;
/// assert!((stack.value(control, [164, 100])? - 0.5).abs() < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Coarse<L> {
    map: Coarsening,
    layer: L,
    field: Field,
    lattice: Lattice,
    /// The coarse terrain at the layer's last good update.
    seen: Option<Revision>,
    tracer: Tracer,
}

impl<L: Layer> Coarse<L> {
    /// The layer inside. Its positions are those of the coarse [grid](Self::grid).
    pub fn layer(&self) -> &L {
        &self.layer
    }

    /// Like [`layer`](Self::layer), to change it.
    pub fn layer_mut(&mut self) -> &mut L {
        &mut self.layer
    }

    /// The coarse grid. Its [`position_at`](Topology::position_at) finds a world point's cell.
    pub fn grid(&self) -> &Grid {
        &self.map.families.coarse
    }

    /// The fine values, as of the last update.
    #[inline]
    pub fn view(&self) -> Mix<'_> {
        (&self.field).into()
    }

    /// The value at a fine position as of the last update, or `None` off the map.
    #[inline]
    pub fn get(&self, at: [i32; 2]) -> Option<f32> {
        Some(self.field.get(self.map.families.fine.cell(at)?))
    }
}

impl<L: Layer> Layer for Coarse<L> {
    fn update(&mut self, update: &Update<'_>) -> Result<(), LayerError> {
        if !same_map(&self.map.families.fine, update.terrain().grid()) {
            return Err(CoarseError::OtherMap.into());
        }
        self.map.bring_down(update)?;
        let Coarsening { families, terrain, copies, .. } = &self.map;
        let tracer = RefCell::new(std::mem::take(&mut self.tracer));
        let inner =
            Update { terrain, seen: self.seen, earlier: copies, tracer: &tracer, ..*update };
        let outcome = self.layer.update(&inner);
        self.tracer = tracer.into_inner();
        self.lattice.refresh(families, &self.layer.view(), &mut self.field);
        outcome.map(|()| self.seen = Some(terrain.revision()))
    }

    #[inline]
    fn view(&self) -> Mix<'_> {
        self.view()
    }
}

impl<'a, L: Layer> From<&'a Coarse<L>> for Mix<'a> {
    fn from(layer: &'a Coarse<L>) -> Self {
        layer.view()
    }
}

impl fmt::Debug for Coarsening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coarsening").field("factor", &self.families.factor).finish_non_exhaustive()
    }
}

impl<L: fmt::Debug> fmt::Debug for Coarse<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Coarse").field(&self.map).field(&self.layer).finish()
    }
}
