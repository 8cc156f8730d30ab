//! A weighted sum of views.

mod views;

use smallvec::SmallVec;
use views::{INLINE, Views};

use crate::{Cell, Field, Frame, Patch, Revision, Run, Values, View};

/// A weighted sum of [`View`]s, read in place. The empty mix is 0 everywhere.
///
/// The sum starts at 0 and adds each view's `raw as f32 * scale` in order, so its bits are the
/// same on every machine. With up to eight views it allocates nothing.
///
/// ```
/// use defilade_grid::{Field, Grid, Mix, Topology};
///
/// let grid = Grid::squares(4, 4)?;
/// let fire = Field::from_fn(&grid, |[column, _]| column as f32);
/// let smoke = Field::from_fn(&grid, |_| 1.0);
/// let danger = Mix::new().plus(&fire, 2.0).plus(&smoke, 0.5);
/// assert_eq!(danger.get(grid.locate([3, 0])?), 6.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Mix<'a> {
    views: Views<'a>,
}

/// Why a [`Mix`] cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MixError {
    /// A weight is NaN or infinite.
    #[error("a weight is not a finite number")]
    Weight,
    /// A field has another frame than the map.
    #[error("a field belongs to a map of another size")]
    OtherMap,
}

/// The state of a [`Mix`]: which fields it reads, at which revisions and weights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MixRevision {
    views: SmallVec<[(Revision, u32); INLINE]>,
}

impl<'a> Mix<'a> {
    /// The mix that is 0 everywhere.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// This mix, plus `weight` times a field, view or other mix.
    #[inline]
    #[must_use]
    pub fn plus(mut self, other: impl Into<Mix<'a>>, weight: f32) -> Self {
        for view in other.into().views() {
            self.views.push(view.scaled(weight));
        }
        self
    }

    /// This mix, `weight` times as large.
    #[inline]
    #[must_use]
    pub fn scaled(mut self, weight: f32) -> Self {
        self.views.iter_mut().for_each(|view| *view = view.scaled(weight));
        self
    }

    /// The views that are summed, with their weights folded into their scales.
    #[inline]
    pub fn views(&self) -> &[View<'a>] {
        &self.views
    }

    /// Whether there is nothing to sum.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    /// Checks that the mix can be read on a map with this frame.
    ///
    /// # Errors
    /// If a weight is not finite, or a field has another frame.
    #[inline]
    pub fn check(&self, frame: Frame) -> Result<(), MixError> {
        self.views.iter().try_for_each(|view| match view {
            _ if !view.scale().is_finite() => Err(MixError::Weight),
            _ if view.frame() != frame => Err(MixError::OtherMap),
            _ => Ok(()),
        })
    }

    /// The sum in one cell.
    #[inline]
    pub fn get(&self, cell: Cell) -> f32 {
        self.views.iter().fold(0.0, |sum, view| sum + view.get(cell))
    }

    /// Writes the sums of a run to the start of `out`, as far as `out` goes, bit for bit as
    /// [`get`](Self::get) gives them. A run that leaves the frame reads as 0.
    // Inlined so that it is vectorised at the caller's SIMD level.
    #[inline(always)]
    pub fn write(&self, run: Run, out: &mut [f32]) {
        let len = run.len().min(out.len());
        let out = &mut out[..len];
        out.fill(0.0);
        for view in self.views() {
            let scale = view.scale();
            match view.values() {
                Values::Fixed(values) => {
                    for (sum, &raw) in out.iter_mut().zip(values.get(run.range()).unwrap_or(&[])) {
                        *sum += raw as f32 * scale;
                    }
                }
                Values::Float(values) => {
                    for (sum, &raw) in out.iter_mut().zip(values.get(run.range()).unwrap_or(&[])) {
                        *sum += raw * scale;
                    }
                }
            }
        }
    }

    /// The present state, to pass to [`changes_since`](Self::changes_since) later.
    pub fn revision(&self) -> MixRevision {
        let views = self.views.iter().map(|view| (view.revision(), view.scale().to_bits()));
        MixRevision { views: views.collect() }
    }

    /// Patches that cover all that changed since `seen`; they may overlap, and cover masked cells.
    ///
    /// `None` means that anything may have: the mix has other fields or weights, or one field's
    /// [changes](Field::changes_since) are not known.
    pub fn changes_since<'s>(
        &'s self,
        seen: &'s MixRevision,
    ) -> Option<impl Iterator<Item = Patch> + Clone + use<'s, 'a>> {
        let changes = self.views.iter().zip(&seen.views).map(|(view, &(revision, scale))| {
            view.changes_since(revision).filter(|_| view.scale().to_bits() == scale)
        });
        let known = self.views.len() == seen.views.len() && changes.clone().all(|c| c.is_some());
        known.then(|| changes.flatten().flatten())
    }
}

impl<'a> From<View<'a>> for Mix<'a> {
    #[inline]
    fn from(view: View<'a>) -> Self {
        Self { views: Views::One(view) }
    }
}

impl<'a> From<&'a Field<f32>> for Mix<'a> {
    #[inline]
    fn from(field: &'a Field<f32>) -> Self {
        field.view().into()
    }
}

impl<'a> From<&Mix<'a>> for Mix<'a> {
    #[inline]
    fn from(mix: &Mix<'a>) -> Self {
        mix.clone()
    }
}
