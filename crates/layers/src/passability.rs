//! Where each movement class can go.

use defilade_grid::{Cell, Class, Field, Grid, Mix, Revision, Terrain, Topology};
use defilade_influence::{Channel, Layer, LayerError, Update};

use crate::StockError;
use crate::channel::{Family, class_name, class_named};
use crate::map::check_same;
use crate::on_demand::OnDemand;

/// The terrain as a layer, read through [`Passage`] channels, so that a recipe can weigh it. The
/// layer's own values are 1 where a walker can stand, and 0 elsewhere.
///
/// An update costs the edits made to the terrain since the last.
///
/// ```
/// use defilade_grid::{Class, Grid, Terrain, Tile};
/// use defilade_layers::{Passability, Passage};
///
/// let mut terrain = Terrain::new(Grid::squares(8, 8)?);
/// terrain.set([2, 2], Tile::WALL.with_cost_for(Class::FLYING, 1.0))?;
/// let ground = Passability::new(&terrain);
/// assert_eq!(ground.get(Passage::Open(Class::TRACKED), [2, 2]), Some(0.0));
/// assert_eq!(ground.get(Passage::Open(Class::FLYING), [2, 2]), Some(1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Passability<T: Topology = Grid> {
    topology: T,
    /// A bit for each class that can enter the cell.
    open: Field<u8>,
    seen: Option<Revision>,
    channels: OnDemand<Passage, Field>,
}

/// A channel of [`Passability`]. In data it is written `flying.open` or `flying.blocked`, where a
/// class is `walking`, `tracked`, `flying` or a number from 0 to 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Passage {
    /// 1 where the class can enter, and 0 elsewhere.
    Open(Class),
    /// 1 where it cannot, and 0 elsewhere.
    Blocked(Class),
}

impl Passage {
    fn value(self, open: u8) -> f32 {
        f32::from(match self {
            Self::Open(class) => open >> class.index() & 1,
            Self::Blocked(class) => !open >> class.index() & 1,
        })
    }
}

impl From<Passage> for Channel {
    fn from(passage: Passage) -> Self {
        Family::Passage.pack(match passage {
            Passage::Open(class) => [class.into(), 0, 0],
            Passage::Blocked(class) => [class.into(), 1, 0],
        })
    }
}

impl<T: Topology> Passability<T> {
    /// A layer that shows the terrain as it is now.
    pub fn new(terrain: &Terrain<T>) -> Self {
        let topology = terrain.topology();
        let mut layer = Self::of(topology.clone(), Field::new(topology.frame()));
        layer.catch_up(terrain);
        layer
    }

    fn of(topology: T, open: Field<u8>) -> Self {
        Self { topology, open, seen: None, channels: OnDemand::default() }
    }

    /// Updates a layer that is not in a stack.
    ///
    /// # Errors
    /// If the terrain is of another map.
    pub fn refresh(&mut self, terrain: &Terrain<T>) -> Result<(), StockError> {
        check_same(&self.topology, terrain.topology()).map(|()| self.catch_up(terrain))
    }

    /// A channel's values, as of the last update.
    pub fn channel(&self, passage: Passage) -> Mix<'_> {
        Mix::from(self.channels.get(passage, || {
            let mut field = Field::new(self.open.frame());
            let values = field.edit_all();
            let write = |cell: Cell| values[cell.index()] = passage.value(self.open.get(cell));
            self.topology.for_each_cell(write);
            field
        }))
    }

    /// A channel's value at a position, or `None` off the map.
    pub fn get(&self, passage: Passage, at: T::Pos) -> Option<f32> {
        Some(passage.value(self.open.get(self.topology.cell(at)?)))
    }

    fn catch_up(&mut self, terrain: &Terrain<T>) {
        let Self { topology, open, seen, channels } = self;
        let costs = Class::ALL.map(|class| terrain.costs(class));
        let redo = |cell: Cell| {
            let classes = costs.iter().rev().map(|costs| costs[cell.index()].is_finite());
            let bits = classes.fold(0, |bits, is_open| bits << 1 | u8::from(is_open));
            if bits != open.get(cell) {
                open.set(cell, bits);
                channels.for_each(|passage, field| field.set(cell, passage.value(bits)));
            }
        };
        match seen.replace(terrain.revision()).and_then(|seen| terrain.edits_since(seen)) {
            Some(edits) => edits.map(|edit| edit.cell).for_each(redo),
            None => topology.for_each_cell(redo),
        }
    }
}

impl<T: Topology> Layer<T> for Passability<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        Ok(self.refresh(update.terrain())?)
    }

    fn view(&self) -> Mix<'_> {
        self.channel(Passage::Open(Class::WALKING))
    }

    fn channel(&self, channel: Channel) -> Option<Mix<'_>> {
        let [class, choice, 0] = Family::Passage.unpack(channel)? else { return None };
        let passage = *[Passage::Open, Passage::Blocked].get(usize::from(choice))?;
        Some(self.channel(passage(Class::try_from(class).ok()?)))
    }

    fn channel_named(&self, name: &str) -> Option<Channel> {
        match name.split_once('.')? {
            (class, "open") => Some(Passage::Open(class_named(class)?).into()),
            (class, "blocked") => Some(Passage::Blocked(class_named(class)?).into()),
            _ => None,
        }
    }

    fn channel_name(&self, channel: Channel) -> Option<String> {
        let [class, side, _] = Family::Passage.unpack(channel)?;
        Some(format!("{}.{}", class_name(class), ["open", "blocked"].get(usize::from(side))?))
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Field, Passability, Topology};

    /// Saves depend on this form.
    #[derive(Serialize, Deserialize)]
    struct Saved<T, F> {
        topology: T,
        open: F,
    }

    impl<T: Topology + Serialize> Serialize for Passability<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved { topology: &self.topology, open: &self.open }.serialize(serializer)
        }
    }

    impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Passability<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<T, Field<u8>> { topology, open } = Saved::deserialize(deserializer)?;
            if open.frame() != topology.frame() {
                return Err(de::Error::custom("the open cells do not fit their map"));
            }
            Ok(Self::of(topology, open))
        }
    }
}
