//! One layer's place in a stack, and when it is due.

use std::fmt;
use std::time::Duration;

use defilade_grid::{Grid, Revision, Topology};

use crate::Layer;

/// A layer with its name and its timing: all that a stack knows of it, and so all that a save keeps.
pub struct Entry<T: Topology = Grid> {
    pub(super) name: String,
    pub(super) layer: Box<dyn Layer<T>>,
    pub(super) period: Duration,
    pub(super) last_update: Option<Duration>,
    pub(super) seen: Option<Revision>,
}

impl<T: Topology> Entry<T> {
    /// An entry for [`Stack::from_entries`](crate::Stack::from_entries), from what the getters gave.
    pub fn new(
        name: impl Into<String>,
        layer: Box<dyn Layer<T>>,
        period: Duration,
        last_update: Option<Duration>,
    ) -> Self {
        Self { name: name.into(), layer, period, last_update, seen: None }
    }

    /// The name that the layer was added under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The layer.
    pub fn layer(&self) -> &dyn Layer<T> {
        &*self.layer
    }

    /// Its [refresh period](crate::Stack::set_period).
    pub fn period(&self) -> Duration {
        self.period
    }

    /// The stack's time when the layer was last updated, if it has been.
    pub fn last_update(&self) -> Option<Duration> {
        self.last_update
    }

    /// Periods are counted from time 0, so that late frames do not add up to a drift.
    pub(super) fn is_due(&self, now: Duration) -> bool {
        let periods = |time: Duration| time.as_nanos() / self.period.as_nanos();
        self.period.is_zero() || self.last_update.is_none_or(|last| periods(last) < periods(now))
    }
}

impl<T: Topology> fmt::Debug for Entry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("name", &self.name)
            .field("period", &self.period)
            .finish_non_exhaustive()
    }
}
