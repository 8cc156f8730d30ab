//! The layer of stamped sources.
//!
//! Each source has a *stamp*: its share of every cell that it reaches, in fixed point. The field is
//! the sum of the stamps, as in Dave Mark's "Modular Tactical Influence Maps" (Game AI Pro 2, chapter
//! 30). Ours is never rebuilt for a few changes: a changed source's old stamp is
//! subtracted and its new one added.
//!
//! 1. [`edit`] checks a change against the [`overflow`] guard, and queues it.
//! 2. In an update, [`retrace`] looks or walks for the sources that have entered another cell, and
//!    for those near an edit to the terrain ([`invalidation`]).
//! 3. [`sum`], or [`maximum`], then takes the old stamps out of the field and puts the new ones in.
//!
//! Invariant: the field always holds exactly the stamps of the [`State::Stamped`] sources and the
//! retired stamps.

mod blocks;
mod context;
mod edit;
mod error;
mod invalidation;
mod maximum;
mod overflow;
mod refresh;
mod retrace;
#[cfg(feature = "serde")]
mod saved;
mod share;
mod stamp;
mod stencil;
mod sum;
mod templates;
mod tile_sort;

use std::{fmt, mem};

use context::StampContext;
use defilade_grid::{Field, Grid, Mix, Revision, Terrain, Topology};
pub use error::InfluenceError;
use maximum::Maximum;
use overflow::{MAX_AMOUNT, OverflowGuard};
pub use share::{FieldSums, Share};
use slotmap::SlotMap;
use stamp::{Placement, Record, Stamp, State};
use sum::Adder;
use templates::Templates;

use crate::footprint::Tracer;
use crate::source::{Key, Place, Tag};
use crate::{CloneLayer, Layer, LayerError, Source, SourceId, Update, parallel};

/// A layer that holds the sum of its [`Source`]s.
///
/// An edit is checked at the call and shows after the next update, at the cost of the source's own
/// area. Sums are kept in fixed point, so they never drift: any sequence of edits gives the same
/// bits as a fresh build. Walking and seeing sources follow edits to the terrain.
///
/// ```
/// use defilade_grid::{Grid, Terrain};
/// use defilade_influence::{Curve, Influence, Source, Template};
///
/// let terrain = Terrain::new(Grid::squares(32, 32)?);
/// let fire = Template::new(Curve::Linear, 8.0)?;
/// let mut heat = Influence::new(&terrain);
/// let torch = heat.insert(Source::new(&fire, [10, 10]).with_strength(4.0))?;
/// heat.refresh(&terrain)?;
/// assert_eq!(heat.get([12, 10]), Some(3.0));
///
/// heat.move_to(torch, [12, 10])?;
/// heat.refresh(&terrain)?;
/// assert_eq!(heat.get([12, 10]), Some(4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("influence map", "threat map", "heat map", "potential field"))]
pub struct Influence<T: Topology = Grid> {
    context: StampContext<T>,
    overlap: Overlap,
    tag: Tag,
    field: Field<i32>,
    sources: SlotMap<Key, Record>,
    /// The sources whose stamps are not in the field yet, and some that have since been removed.
    pending: Vec<Key>,
    /// Stamps that are still in the field, and should not be.
    retired: Vec<Stamp>,
    guard: OverflowGuard,
    /// Empty unless the overlap is [`Overlap::Max`].
    maximum: Maximum,
    /// The terrain that the footprints are right for.
    seen: Option<Revision>,
    scratch: Scratch,
}

/// Memory that is kept only to be used again. It is not cloned.
#[derive(Debug, Default)]
struct Scratch {
    adder: Adder,
    /// The templates of the retired stamps, each with a count. It is empty between updates.
    released: Vec<(u32, usize)>,
    /// For [`Influence::refresh`]. In a stack, all layers share one.
    tracer: Tracer,
}

/// What a cell holds where sources overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Overlap {
    /// The sum of their shares.
    #[default]
    Sum,
    /// The share of greatest magnitude, or the positive one in a tie. Taking a source out then
    /// costs its neighbours' areas too, and a query cannot leave one out.
    Max,
}

impl<T: Topology> Influence<T> {
    /// A layer with no sources over the terrain's map.
    pub fn new(terrain: &Terrain<T>) -> Self {
        Self::over(terrain.topology().clone())
    }

    /// Like [`new`](Self::new), from the shape of the map alone.
    pub fn over(topology: T) -> Self {
        Self {
            field: Field::new(topology.frame()),
            context: StampContext {
                topology,
                templates: Templates::default(),
                resolution: 1.0 / 1024.0,
            },
            overlap: Overlap::Sum,
            tag: Tag::new(),
            sources: SlotMap::with_key(),
            pending: Vec::new(),
            retired: Vec::new(),
            guard: OverflowGuard::new(true),
            maximum: Maximum::default(),
            seen: None,
            scratch: Scratch::default(),
        }
    }

    /// Sets what a cell holds where sources overlap.
    ///
    /// # Errors
    /// If the sources that are there already would overflow.
    pub fn with_overlap(mut self, overlap: Overlap) -> Result<Self, InfluenceError> {
        self.overlap = overlap;
        self.rebuild().map(|()| self)
    }

    /// Sets the step to which each source's share is rounded. A cell holds ±2³¹ steps, so the
    /// default, 1/1024, gives it a range of about ±2,000,000.
    ///
    /// # Errors
    /// If the step is not from 1e-9 to 1e9, or the sources that are there already would overflow.
    pub fn with_resolution(mut self, resolution: f32) -> Result<Self, InfluenceError> {
        if !(1e-9..=1e9).contains(&resolution) {
            return Err(InfluenceError::Resolution(resolution));
        }
        self.context.resolution = resolution;
        self.rebuild().map(|()| self)
    }

    /// Updates a layer that is not in a [`Stack`](crate::Stack).
    ///
    /// # Errors
    /// If the terrain is of another map. Also if a portal or cheap ground carries a walking source
    /// beyond its radius and overflows a cell: that source is left out until it fits.
    pub fn refresh(&mut self, terrain: &Terrain<T>) -> Result<(), InfluenceError> {
        let mut tracer = mem::take(&mut self.scratch.tracer);
        let outcome = self.refresh_with(terrain, &mut tracer);
        self.scratch.tracer = tracer;
        outcome
    }

    /// The values, as of the last update.
    #[inline]
    pub fn view(&self) -> Mix<'_> {
        self.field.view(self.context.resolution).into()
    }

    /// The value at a position as of the last update, or `None` off the map.
    #[inline]
    pub fn get(&self, at: T::Pos) -> Option<f32> {
        Some(self.field.view(self.context.resolution).get(self.context.topology.cell(at)?))
    }

    /// Whether the field holds no stamp, as of the last update.
    #[doc(hidden)]
    pub fn is_blank(&self) -> bool {
        self.retired.is_empty() && self.sources.values().all(|it| it.state == State::Fresh)
    }

    /// Whether so many sources have changed that the next update will be shared among threads.
    #[doc(hidden)]
    pub fn has_work_to_share(&self) -> bool {
        let first = self.pending.first().and_then(|&key| self.sources.get(key));
        first.is_some_and(|it| {
            parallel::parts(self.pending.len(), self.context.radius(&it.stamp)) > 1
        })
    }

    /// The shape of the map.
    pub fn topology(&self) -> &T {
        &self.context.topology
    }

    /// A source as it now stands, or `None` if the handle is not good.
    pub fn source(&self, id: SourceId) -> Option<Source<'_, T::Pos>> {
        Some(self.describe(&self.sources.get(self.tag.key(id)?)?.stamp.placement))
    }

    /// Every source. The order may differ after a save and load, so let no result depend on it.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = (SourceId, Source<'_, T::Pos>)> {
        self.sources
            .iter()
            .map(|(key, record)| (self.tag.id(key), self.describe(&record.stamp.placement)))
    }

    fn describe(&self, placement: &Placement) -> Source<'_, T::Pos> {
        let center = || Place::Center(self.topology().position(placement.cell(self.field.frame())));
        Source {
            template: &self.context.templates.get(placement.template).template,
            place: placement.point.map_or_else(center, Place::Point),
            strength: placement.strength,
        }
    }

    fn overflow(&self) -> InfluenceError {
        InfluenceError::Overflow { limit: MAX_AMOUNT * self.context.resolution }
    }
}

impl<T: Topology> Clone for Influence<T> {
    fn clone(&self) -> Self {
        Self {
            context: self.context.clone(),
            field: self.field.clone(),
            sources: self.sources.clone(),
            pending: self.pending.clone(),
            retired: self.retired.clone(),
            guard: self.guard.clone(),
            maximum: self.maximum.clone(),
            scratch: Scratch::default(),
            ..*self
        }
    }

    /// Reuses this layer's memory, which makes rolling a game back cheap.
    fn clone_from(&mut self, source: &Self) {
        let Self {
            context,
            overlap,
            tag,
            field,
            sources,
            pending,
            retired,
            guard,
            maximum,
            seen,
            scratch: _,
        } = self;
        (*overlap, *tag, *seen) = (source.overlap, source.tag, source.seen);
        context.clone_from(&source.context);
        field.restore(&source.field);
        sources.clone_from(&source.sources);
        pending.clone_from(&source.pending);
        retired.clone_from(&source.retired);
        guard.clone_from(&source.guard);
        maximum.clone_from(&source.maximum);
    }
}

impl<T: Topology> Layer<T> for Influence<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        Ok(self.refresh_with(update.terrain, &mut update.tracer.borrow_mut())?)
    }

    #[inline]
    fn view(&self) -> Mix<'_> {
        self.view()
    }

    fn as_clone(&self) -> Option<&dyn CloneLayer<T>> {
        Some(self)
    }

    fn share(&self, source: SourceId) -> Option<Share<'_>> {
        let record = self.sources.get(self.tag.key(source)?)?;
        // Games mostly ask for their units in the order that they added them.
        defilade_simd::prefetch_after(record);
        let stamp = match record.state {
            State::Fresh => None,
            State::Stamped => Some(&record.stamp),
            State::Changed(old) => self.retired.get(old as usize),
        };
        stamp.and_then(|stamp| stamp.footprint.as_ref()).inspect(|it| it.prefetch());
        let share =
            Share { revision: self.field.revision(), context: &self.context, stamp, sums: None };
        (self.overlap == Overlap::Sum).then_some(share)
    }
}

impl<'a, T: Topology> From<&'a Influence<T>> for Mix<'a> {
    #[inline]
    fn from(layer: &'a Influence<T>) -> Self {
        layer.view()
    }
}

impl<T: Topology> fmt::Debug for Influence<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Influence")
            .field("sources", &self.sources.len())
            .field("overlap", &self.overlap)
            .field("resolution", &self.context.resolution)
            .finish_non_exhaustive()
    }
}
