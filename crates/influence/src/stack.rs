//! The named layers over one map.

mod entry;
mod handle;

use std::any::Any;
use std::cell::RefCell;
use std::mem;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use defilade_grid::{Grid, Mix, OffMap, Terrain, Topology};
pub use entry::Entry;
pub use handle::{LayerId, LayerRef};
use hashbrown::HashMap;

use crate::footprint::Tracer;
use crate::{Layer, LayerError, Share, SourceId, Update};

/// Named [`Layer`]s over one map, updated in the order added.
///
/// It is `Send + Sync` and borrows nothing, so it fits an ECS resource. Index it with a
/// [`LayerId`] to reach a layer by its own type.
#[derive(Debug)]
pub struct Stack<T: Topology = Grid> {
    topology: T,
    entries: Vec<Entry<T>>,
    /// Holds the later layers during an update, so that `self` is the earlier ones.
    waiting: Vec<Entry<T>>,
    names: HashMap<String, u32>,
    now: Duration,
    tracer: Tracer,
}

/// Why a stack cannot do as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StackError {
    /// Another layer has this name.
    #[error("there is already a layer named {0:?}")]
    NameTaken(String),
    /// No layer or channel has this name.
    #[error("there is no layer or channel named {0:?}")]
    UnknownName(String),
    /// A handle is not for a layer or channel of this stack.
    #[error("the layer or channel is not in this stack")]
    UnknownLayer,
    /// A layer or the terrain does not fit the stack's map.
    #[error("the layer or terrain belongs to another map than the stack")]
    OtherMap,
    /// A position is off the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// A layer's update failed.
    #[error("layer {name:?}: {error}")]
    Layer {
        /// The layer's name.
        name: String,
        /// What it reported.
        error: LayerError,
    },
}

impl<T: Topology> Stack<T> {
    /// A stack with no layers over the terrain's map, at time 0.
    pub fn new(terrain: &Terrain<T>) -> Self {
        Self {
            topology: terrain.topology().clone(),
            entries: Vec::new(),
            waiting: Vec::new(),
            names: HashMap::new(),
            now: Duration::ZERO,
            tracer: Tracer::default(),
        }
    }

    /// A stack that goes on from another's [`now`](Self::now) and [`entries`](Self::entries).
    /// It is for writing a save format of your own.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn from_entries(
        terrain: &Terrain<T>,
        now: Duration,
        entries: impl IntoIterator<Item = Entry<T>>,
    ) -> Result<Self, StackError> {
        let mut stack = Self { now, ..Self::new(terrain) };
        entries.into_iter().try_for_each(|entry| stack.push(entry).map(drop))?;
        Ok(stack)
    }

    /// Adds a layer after all the others.
    ///
    /// # Errors
    /// If the name is taken, or the layer was made for a map of another size.
    pub fn add<L: Layer<T>>(
        &mut self,
        name: impl Into<String>,
        layer: L,
    ) -> Result<LayerId<L>, StackError> {
        self.push(Entry::new(name, Box::new(layer), Duration::ZERO, None)).map(LayerId::new)
    }

    fn push(&mut self, entry: Entry<T>) -> Result<u32, StackError> {
        if entry.layer.view().views().iter().any(|view| view.frame() != self.topology.frame()) {
            return Err(StackError::OtherMap);
        }
        if self.names.contains_key(&entry.name) {
            return Err(StackError::NameTaken(entry.name));
        }
        let index = self.entries.len() as u32;
        self.names.insert(entry.name.clone(), index);
        self.entries.push(entry);
        Ok(index)
    }

    /// Updates a layer only when the stack's time passes a multiple of `period`, and in the first
    /// update after it was added. The default, zero, means every update.
    ///
    /// # Errors
    /// If the layer is not in this stack.
    pub fn set_period(
        &mut self,
        layer: impl Into<LayerRef>,
        period: Duration,
    ) -> Result<(), StackError> {
        let entry = self.entries.get_mut(layer.into().index as usize);
        entry.ok_or(StackError::UnknownLayer)?.period = period;
        Ok(())
    }

    /// Moves time on by `elapsed`, and updates each layer that is due, in order.
    ///
    /// # Errors
    /// If the terrain is of another map, in which case nothing changes. If a layer fails, the
    /// others are still updated and the first error is returned.
    pub fn update(&mut self, terrain: &Terrain<T>, elapsed: Duration) -> Result<(), StackError> {
        if !same_map(&self.topology, terrain.topology()) {
            return Err(StackError::OtherMap);
        }
        self.now = self.now.saturating_add(elapsed);
        let tracer = RefCell::new(mem::take(&mut self.tracer));
        let mut waiting = mem::replace(&mut self.entries, mem::take(&mut self.waiting));
        let mut outcome = Ok(());
        for mut entry in waiting.drain(..) {
            if entry.is_due(self.now) {
                let last = entry.last_update.replace(self.now);
                let elapsed = last.map_or(elapsed, |last| self.now.saturating_sub(last));
                let update =
                    Update { terrain, seen: entry.seen, elapsed, earlier: self, tracer: &tracer };
                match entry.layer.update(&update) {
                    Ok(()) => entry.seen = Some(terrain.revision()),
                    Err(error) => {
                        let name = entry.name.clone();
                        outcome = outcome.and(Err(StackError::Layer { name, error }));
                    }
                }
            }
            self.entries.push(entry);
        }
        (self.waiting, self.tracer) = (waiting, tracer.into_inner());
        outcome
    }

    /// The sum of all the time passed to [`update`](Self::update).
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The shape of the map.
    pub fn topology(&self) -> &T {
        &self.topology
    }

    /// The layers, in the order added.
    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }

    /// The entry of a layer, or of the layer that a channel is in.
    #[inline]
    pub fn entry(&self, layer: impl Into<LayerRef>) -> Option<&Entry<T>> {
        self.entries.get(layer.into().index as usize)
    }

    /// A layer by its own type, or `None` if this stack has no such layer in that place.
    pub fn get<L: Layer<T>>(&self, id: LayerId<L>) -> Option<&L> {
        (self.entry(id)?.layer() as &dyn Any).downcast_ref()
    }

    /// Like [`get`](Self::get), to change the layer.
    pub fn get_mut<L: Layer<T>>(&mut self, id: LayerId<L>) -> Option<&mut L> {
        (&mut *self.entries.get_mut(id.index as usize)?.layer as &mut dyn Any).downcast_mut()
    }

    /// The handle of the layer with this name, if it is an `L`.
    pub fn find<L: Layer<T>>(&self, name: &str) -> Option<LayerId<L>> {
        Some(LayerId::new(*self.names.get(name)?)).filter(|&id| self.get(id).is_some())
    }

    /// What a name in data refers to: `layer`, or `layer.channel`.
    ///
    /// # Errors
    /// If nothing has that name.
    pub fn resolve(&self, name: &str) -> Result<LayerRef, StackError> {
        let whole = |name: &str| {
            let layer = LayerRef { index: *self.names.get(name)?, channel: None };
            Some((layer, self.entry(layer)?.layer()))
        };
        let channel = |(dot, _)| {
            let (reference, layer) = whole(&name[..dot])?;
            Some(LayerRef { channel: Some(layer.channel_named(&name[dot + 1..])?), ..reference })
        };
        let found = whole(name).map(|(reference, _)| reference);
        found
            .or_else(|| name.rmatch_indices('.').find_map(channel))
            .ok_or_else(|| StackError::UnknownName(name.into()))
    }

    /// The reverse of [`resolve`](Self::resolve), or `None` if the layer is not in this stack. A
    /// channel with no [name](Layer::channel_name) is given by its number.
    pub fn name(&self, layer: impl Into<LayerRef>) -> Option<String> {
        let reference = layer.into();
        let Entry { name, layer, .. } = self.entry(reference)?;
        Some(reference.channel.map_or_else(
            || name.clone(),
            |at| format!("{name}.{}", layer.channel_name(at).unwrap_or_else(|| at.0.to_string())),
        ))
    }

    /// The values of a layer or channel, to pass to a route or a picture.
    ///
    /// # Errors
    /// If it is not in this stack.
    #[inline]
    pub fn view(&self, layer: impl Into<LayerRef>) -> Result<Mix<'_>, StackError> {
        let reference = layer.into();
        match (self.entry(reference), reference.channel) {
            (Some(entry), None) => Ok(entry.layer.view()),
            (Some(entry), Some(at)) => entry.layer.channel(at).ok_or(StackError::UnknownLayer),
            (None, _) => Err(StackError::UnknownLayer),
        }
    }

    /// The weighted sum of some layers or channels, read in place: the danger for a route to avoid.
    ///
    /// For layers of different types, write each handle as `LayerRef::from(handle)`.
    ///
    /// # Errors
    /// If one is not in this stack.
    pub fn mix<R: Into<LayerRef>>(
        &self,
        weights: impl IntoIterator<Item = (R, f32)>,
    ) -> Result<Mix<'_>, StackError> {
        let mut weights = weights.into_iter();
        weights.try_fold(Mix::new(), |mix, (layer, weight)| Ok(mix.plus(self.view(layer)?, weight)))
    }

    /// The value of a layer or channel at one position.
    ///
    /// # Errors
    /// If it is not in this stack, or the position is off the map.
    pub fn value(&self, layer: impl Into<LayerRef>, at: T::Pos) -> Result<f32, StackError> {
        Ok(self.view(layer)?.get(self.topology.locate(at)?))
    }

    /// The [share](Layer::share) of a source, in whichever layer has it.
    pub fn share(&self, source: SourceId) -> Option<Share<'_>> {
        self.entries.iter().find_map(|entry| entry.layer.share(source))
    }
}

/// A quick test, made in every update: it leaves out masks and the links of graphs.
pub(crate) fn same_map<T: Topology>(ours: &T, theirs: &T) -> bool {
    let shape = |grid: &Grid| (grid.kind(), grid.first(), grid.wrap());
    ours.frame() == theirs.frame() && ours.as_grid().map(shape) == theirs.as_grid().map(shape)
}

const FOREIGN: &str = "the layer's handle is from another stack";

/// Panics if the handle is from another stack. [`get`](Stack::get) does not.
impl<T: Topology, L: Layer<T>> Index<LayerId<L>> for Stack<T> {
    type Output = L;

    #[track_caller]
    fn index(&self, id: LayerId<L>) -> &L {
        self.get(id).expect(FOREIGN)
    }
}

impl<T: Topology, L: Layer<T>> IndexMut<LayerId<L>> for Stack<T> {
    #[track_caller]
    fn index_mut(&mut self, id: LayerId<L>) -> &mut L {
        self.get_mut(id).expect(FOREIGN)
    }
}
