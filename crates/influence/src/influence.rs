//! The layer of stamped sources.

mod baked;
mod blocks;
mod edit;
mod error;
mod guard;
mod imprint;
mod kernel;
mod paint;
mod refresh;
#[cfg(feature = "serde")]
mod saved;
mod shapes;
mod share;
mod stamp;
mod touch;

use std::fmt;

use defilade_grid::{Field, Grid, Mix, Revision, Terrain, Topology};
pub use error::InfluenceError;
use guard::{Guard, MAX_AMOUNT};
use imprint::Press;
use paint::Painter;
use shapes::Shapes;
pub use share::Share;
use slotmap::SlotMap;
use stamp::{Mark, Record, State};

use crate::footprint::Tracer;
use crate::source::{Key, Place, Tag};
use crate::{Layer, LayerError, Source, SourceId, Update};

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
#[derive(Clone)]
pub struct Influence<T: Topology = Grid> {
    press: Press<T>,
    overlap: Overlap,
    tag: Tag,
    field: Field<i32>,
    sources: SlotMap<Key, Record>,
    /// The sources whose marks are not in the field yet, and some that have since been removed.
    pending: Vec<Key>,
    /// Marks that are still in the field, and should not be.
    retired: Vec<Mark>,
    guard: Guard,
    /// The terrain that the footprints are right for.
    seen: Option<Revision>,
    painter: Painter,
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
            press: Press { topology, shapes: Shapes::default(), resolution: 1.0 / 1024.0 },
            overlap: Overlap::Sum,
            tag: Tag::new(),
            sources: SlotMap::with_key(),
            pending: Vec::new(),
            retired: Vec::new(),
            guard: Guard::NEW,
            seen: None,
            painter: Painter::default(),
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
        self.press.resolution = resolution;
        self.rebuild().map(|()| self)
    }

    /// Updates a layer that is not in a [`Stack`](crate::Stack).
    ///
    /// # Errors
    /// If the terrain is of another map. Also if a portal or cheap ground carries a walking source
    /// beyond its radius and overflows a cell: that source is left out until it fits.
    pub fn refresh(&mut self, terrain: &Terrain<T>) -> Result<(), InfluenceError> {
        self.refresh_with(terrain, &mut Tracer::default())
    }

    /// The values, as of the last update.
    #[inline]
    pub fn view(&self) -> Mix<'_> {
        self.field.view(self.press.resolution).into()
    }

    /// The value at a position as of the last update, or `None` off the map.
    #[inline]
    pub fn get(&self, at: T::Pos) -> Option<f32> {
        Some(self.field.view(self.press.resolution).get(self.press.topology.cell(at)?))
    }

    /// The shape of the map.
    pub fn topology(&self) -> &T {
        &self.press.topology
    }

    /// A source as it now stands, or `None` if the handle is not good.
    pub fn source(&self, id: SourceId) -> Option<Source<'_, T::Pos>> {
        Some(self.describe(&self.sources.get(self.tag.key(id)?)?.mark))
    }

    /// Every source. The order may differ after a save and load, so let no result depend on it.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = (SourceId, Source<'_, T::Pos>)> {
        self.sources.iter().map(|(key, record)| (self.tag.id(key), self.describe(&record.mark)))
    }

    fn describe(&self, Mark { stamp, .. }: &Mark) -> Source<'_, T::Pos> {
        let center = || Place::Center(self.topology().position(stamp.cell(self.field.frame())));
        Source {
            template: &self.press.shapes.get(stamp.shape).template,
            place: stamp.point.map_or_else(center, Place::Point),
            strength: stamp.strength,
        }
    }

    fn overflow(&self) -> InfluenceError {
        InfluenceError::Overflow { limit: MAX_AMOUNT * self.press.resolution }
    }
}

/// The marks of all live sources, or of all but one.
#[inline]
fn marks_but(
    sources: &SlotMap<Key, Record>,
    left_out: Option<Key>,
) -> impl Iterator<Item = &Mark> + Clone {
    sources.iter().filter(move |&(key, _)| Some(key) != left_out).map(|(_, record)| &record.mark)
}

impl<T: Topology> Layer<T> for Influence<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        Ok(self.refresh_with(update.terrain, &mut update.tracer.borrow_mut())?)
    }

    #[inline]
    fn view(&self) -> Mix<'_> {
        self.view()
    }

    fn share(&self, source: SourceId) -> Option<Share<'_>> {
        let record = self.sources.get(self.tag.key(source)?)?;
        let mark = match record.state {
            State::Fresh => None,
            State::Stamped => Some(&record.mark),
            State::Changed(old) => self.retired.get(old as usize),
        };
        let share = Share { revision: self.field.revision(), press: &self.press, mark };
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
            .field("resolution", &self.press.resolution)
            .finish_non_exhaustive()
    }
}
