//! The body of a save, and the kinds of layer that it may hold.

use std::any::{Any, TypeId};
use std::fmt;
use std::path::Path;
use std::time::Duration;

use defilade_grid::{Grid, Terrain, Topology};
use defilade_influence::{Entry, Layer, Stack, allowance};
use defilade_path::Clearance;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::section::{decode, encode, unfit};
use crate::{SaveError, envelope, file, stock};

/// The most that the layers of a save times the cells of its map may come to: 1,024 layers of
/// 512², or 16 of 4096². A layer may take few bytes in a file and many in memory.
pub const MAX_LAYER_CELLS: usize = 1 << 28;

/// The memory that one byte of a file is taken to need once loaded. A cell of a layer that saves
/// its values takes at least a byte in the file, and several arrays in memory.
const MEMORY_PER_FILE_BYTE: u64 = 32;

const BODY: &str = "the list of parts";
const TERRAIN: &str = "the terrain";
/// The kind of a last, made-up layer that lists the [slots](Entry::slot) of the real ones. It is
/// written only if they differ from the layers' places, as after a layer was removed.
const SLOTS: &str = "defilade/slots";
const STATE: &str = "the game's state";

/// Saves and loads a terrain, a stack and the game's own state.
///
/// It knows Defilade's layers, and is told of yours by [`with_layer`](Self::with_layer).
#[doc(alias("save game", "serialize", "checkpoint"))]
pub struct Format<T: Topology = Grid> {
    kinds: Vec<Kind<T>>,
    memory_limit: u64,
}

type Decoded<T> = Result<Box<dyn Layer<T>>, SaveError>;

/// A type of layer, with the name that files know it by.
struct Kind<T: Topology> {
    name: String,
    type_id: TypeId,
    encode: fn(&str, &dyn Any) -> Result<Vec<u8>, SaveError>,
    decode: fn(&str, &[u8]) -> Decoded<T>,
}

/// The parts of a save, each encoded on its own. `B` is owned bytes when writing, and borrowed
/// bytes when reading. Saves depend on this form.
#[derive(Serialize, Deserialize)]
struct Body<'a, B> {
    terrain: B,
    now: Duration,
    #[serde(borrow)]
    layers: Vec<SavedLayer<'a, B>>,
    state: B,
}

#[derive(Serialize, Deserialize)]
struct SavedLayer<'a, B> {
    name: &'a str,
    kind: &'a str,
    period: Duration,
    last_update: Option<Duration>,
    bytes: B,
}

impl Format {
    /// Registers [`Clearance`], whose crate does without serde.
    pub(crate) fn register_clearance(&mut self, kind: &str) {
        self.kinds.push(Kind {
            name: kind.into(),
            type_id: TypeId::of::<Clearance>(),
            encode: |part, layer| {
                encode(part, &layer.downcast_ref::<Clearance>().expect("found by type").to_parts())
            },
            decode: |part, bytes| match Clearance::from_parts(decode(part, bytes)?) {
                Some(layer) => Ok(Box::new(layer)),
                None => Err(unfit(part, "a layer's values do not fit its map or its range")),
            },
        });
    }
}

impl<T: Topology + Serialize + DeserializeOwned> Format<T> {
    /// The format that knows Defilade's own layers.
    pub fn new() -> Self {
        stock::register(Self { kinds: Vec::new(), memory_limit: u64::MAX })
    }

    /// Refuses to load a save that could take more than this much memory, and to write one whose
    /// layers could. Each part is checked before it is built. By default there is no limit.
    ///
    /// The estimate is on the high side. It is 32 bytes for each byte of the file, and for each
    /// stamped field 16 bytes a cell and the most that its templates could take. A layer of units
    /// has one such field for each kind of unit.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Registers a layer of yours. Files name it by `kind`, so keep that for ever; kinds that
    /// start with `defilade/` are ours. If a type has several kinds, the last is written.
    ///
    /// The encoding holds no field names, so `L` cannot use serde's `flatten`, `tag`, `untagged` or
    /// `skip_serializing_if`. When its fields change, register the new type under a new kind.
    ///
    /// # Errors
    /// If the kind is taken by another type.
    pub fn with_layer<L>(self, kind: &str) -> Result<Self, SaveError>
    where
        L: Layer<T> + Serialize + DeserializeOwned,
    {
        if self.kinds.iter().any(|known| known.name == kind && known.type_id != TypeId::of::<L>()) {
            return Err(SaveError::KindTaken(kind.into()));
        }
        Ok(self.with::<L>(kind))
    }

    pub(crate) fn with<L: Layer<T> + Serialize + DeserializeOwned>(mut self, kind: &str) -> Self {
        self.register::<L>(kind);
        self
    }

    pub(crate) fn register<L: Layer<T> + Serialize + DeserializeOwned>(&mut self, kind: &str) {
        self.kinds.push(Kind {
            name: kind.into(),
            type_id: TypeId::of::<L>(),
            encode: |part, layer| encode(part, layer.downcast_ref::<L>().expect("found by type")),
            decode: |part, bytes| Ok(Box::new(decode::<L>(part, bytes)?)),
        });
    }

    /// Writes a file. It is replaced all at once, so a failure or a crash leaves the old one whole.
    ///
    /// `state` is the game's own, such as its handles to layers and sources; pass `&()` for none.
    ///
    /// # Errors
    /// If the file cannot be written, or as for [`to_bytes`](Self::to_bytes).
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        terrain: &Terrain<T>,
        stack: &Stack<T>,
        state: &impl Serialize,
    ) -> Result<(), SaveError> {
        let (path, bytes) = (path.as_ref(), self.to_bytes(terrain, stack, state)?);
        file::replace_file(path, &bytes).map_err(|error| SaveError::Io { path: path.into(), error })
    }

    /// Reads a file. The game goes on exactly as if it had never been saved.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn load<S: DeserializeOwned>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<(Terrain<T>, Stack<T>, S), SaveError> {
        self.from_bytes(&file::read(path.as_ref(), |size| self.memory_for_fields(size).map(drop))?)
    }

    /// What [`save`](Self::save) writes.
    ///
    /// # Errors
    /// If a layer's type is not registered, the stack is over another map than the terrain, serde
    /// fails on a part, or the save could not be loaded again. To be sure of that, the terrain and
    /// each layer are read back in turn, so saving takes about as long as loading.
    pub fn to_bytes(
        &self,
        terrain: &Terrain<T>,
        stack: &Stack<T>,
        state: &impl Serialize,
    ) -> Result<Vec<u8>, SaveError> {
        if stack.topology().frame() != terrain.topology().frame() {
            return Err(unfit(TERRAIN, "it belongs to another map than the stack"));
        }
        check_layer_count(stack.entries().len(), terrain)?;
        let layers = stack.entries().iter().map(|entry| {
            let (name, layer) = (entry.name(), entry.layer() as &dyn Any);
            let kind = self.kinds.iter().rfind(|kind| kind.type_id == layer.type_id());
            let kind = kind.ok_or_else(|| SaveError::UnregisteredType(name.into()))?;
            let (period, last_update) = (entry.period(), entry.last_update());
            let bytes = (kind.encode)(&layer_part(name), layer)?;
            Ok(SavedLayer { name, kind: &kind.name, period, last_update, bytes })
        });
        let mut layers: Vec<_> = layers.collect::<Result<_, SaveError>>()?;
        let slots: Vec<_> = stack.entries().iter().map(Entry::slot).collect();
        if slots.iter().zip(0..).any(|(&slot, place)| slot != place) {
            let (period, bytes) = (Duration::ZERO, encode(BODY, &slots)?);
            layers.push(SavedLayer { name: "", kind: SLOTS, period, last_update: None, bytes });
        }
        let body = Body {
            layers,
            terrain: encode(TERRAIN, terrain)?,
            now: stack.now(),
            state: encode(STATE, state)?,
        };
        let bytes = envelope::seal(&encode(BODY, &body)?)?;
        self.within_memory_limit(bytes.len(), || self.read_back(&body))?;
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    /// If the data is not a save, or is cut, damaged, too large or in a newer format; if a layer's
    /// kind is not registered; or if the map or the state was saved from another type.
    pub fn from_bytes<S: DeserializeOwned>(
        &self,
        bytes: &[u8],
    ) -> Result<(Terrain<T>, Stack<T>, S), SaveError> {
        let body = envelope::open(bytes)?;
        self.within_memory_limit(bytes.len(), || self.read_body(body))
    }

    fn read_body<S: DeserializeOwned>(
        &self,
        body: &[u8],
    ) -> Result<(Terrain<T>, Stack<T>, S), SaveError> {
        let mut body: Body<&[u8]> = decode(BODY, body)?;
        let slots: Vec<u32> = match body.layers.pop_if(|last| last.kind == SLOTS) {
            Some(list) => decode(BODY, list.bytes)?,
            None => (0..).take(body.layers.len()).collect(),
        };
        if slots.len() != body.layers.len() {
            return Err(unfit(BODY, "it does not give one slot for each layer"));
        }
        let terrain: Terrain<T> = decode(TERRAIN, body.terrain)?;
        check_layer_count(body.layers.len(), &terrain)?;
        let mut failure = None;
        // One at a time, so that a layer of another map is refused before the next is read.
        let entries = body
            .layers
            .iter()
            .map_while(|saved| self.entry(saved).map_err(|error| failure = Some(error)).ok())
            .zip(slots)
            .map(|(entry, slot)| entry.with_slot(slot));
        let stack =
            Stack::from_entries(&terrain, body.now, entries).map_err(|cause| unfit(BODY, cause))?;
        failure.map_or(Ok(()), Err)?;
        Ok((terrain, stack, decode(STATE, body.state)?))
    }

    /// Checks that the terrain and each layer load, holding only one of them at a time.
    fn read_back(&self, body: &Body<Vec<u8>>) -> Result<(), SaveError> {
        let unloadable = |part: &str| format!("{part} could not be loaded again");
        decode::<Terrain<T>>(&unloadable(TERRAIN), &body.terrain)?;
        for saved in &body.layers {
            if let Some(kind) = self.kinds.iter().find(|kind| kind.name == saved.kind) {
                (kind.decode)(&unloadable(&layer_part(saved.name)), &saved.bytes)?;
            }
        }
        Ok(())
    }

    fn within_memory_limit<R>(
        &self,
        file_size: usize,
        load: impl FnOnce() -> Result<R, SaveError>,
    ) -> Result<R, SaveError> {
        allowance::within(self.memory_for_fields(file_size as u64)?, load)
            .unwrap_or(Err(SaveError::MemoryLimit(self.memory_limit)))
    }

    /// What the memory limit leaves for stamped fields, whose size the file's does not bound.
    fn memory_for_fields(&self, file_size: u64) -> Result<u64, SaveError> {
        (self.memory_limit.checked_sub(file_size.saturating_mul(MEMORY_PER_FILE_BYTE)))
            .ok_or(SaveError::MemoryLimit(self.memory_limit))
    }

    fn entry(&self, saved: &SavedLayer<&[u8]>) -> Result<Entry<T>, SaveError> {
        let Some(kind) = self.kinds.iter().find(|kind| kind.name == saved.kind) else {
            return Err(SaveError::UnregisteredKind {
                name: saved.name.into(),
                kind: saved.kind.into(),
            });
        };
        let layer = (kind.decode)(&layer_part(saved.name), saved.bytes)?;
        Ok(Entry::new(saved.name, layer, saved.period, saved.last_update))
    }
}

fn layer_part(name: &str) -> String {
    format!("layer {name:?}")
}

fn check_layer_count(layers: usize, terrain: &Terrain<impl Topology>) -> Result<(), SaveError> {
    let cells = terrain.topology().frame().area();
    if layers.saturating_mul(cells) > MAX_LAYER_CELLS {
        return Err(SaveError::TooManyLayers { layers, cells });
    }
    Ok(())
}

impl<T: Topology + Serialize + DeserializeOwned> Default for Format<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Topology> fmt::Debug for Format<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<_> = self.kinds.iter().map(|kind| &kind.name).collect();
        f.debug_struct("Format").field("kinds", &kinds).finish()
    }
}
