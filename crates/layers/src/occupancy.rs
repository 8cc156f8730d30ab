//! Who stands in each cell.

use defilade_grid::{Cell, Class, Grid, Mix, Terrain, Topology};
use defilade_influence::{
    Channel, CloneLayer, Curve, Layer, LayerError, Reach, Share, Source, SourceId, Template, Update,
};

use crate::cell_index::CellIndex;
use crate::forces::Forces;
use crate::handle_map::Handle;
use crate::{Faction, Factions, StockError, Whose};

/// The units in each cell: as lists, and as counts that are read through [`Whose`] channels. The
/// layer's own values count all factions.
///
/// The lists follow an edit at once, and the counts after the next update.
///
/// ```
/// use defilade_grid::{Grid, Terrain};
/// use defilade_layers::{Faction, Factions, Occupancy};
///
/// let terrain = Terrain::new(Grid::squares(16, 16)?);
/// let mut crowd = Occupancy::new(&terrain, &Factions::new(2)?);
/// let scout = crowd.insert(Faction(0), [3, 3], 17)?;
/// crowd.move_to(scout, [4, 3])?;
/// assert_eq!(crowd.at([4, 3]).map(|unit| unit.label).collect::<Vec<_>>(), [17]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(alias("spatial hash", "crowd"))]
pub struct Occupancy<T: Topology = Grid> {
    forces: Forces<T, Faction, Body>,
    by_cell: CellIndex,
}

/// Saves depend on this form, which is the label alone.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
struct Body {
    label: u64,
    /// The index of its source's cell, kept here so that a unit that stays put costs one look-up.
    #[cfg_attr(feature = "serde", serde(skip))]
    cell: u32,
}

impl<T: Topology> Clone for Occupancy<T> {
    fn clone(&self) -> Self {
        Self { forces: self.forces.clone(), by_cell: self.by_cell.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.forces.clone_from(&source.forces);
        self.by_cell.clone_from(&source.by_cell);
    }
}

/// A unit in one [`Occupancy`] layer. It stays good across a save and load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OccupantId(Handle);

/// A unit that an [`Occupancy`] layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupant<P = [i32; 2]> {
    /// Its handle.
    pub id: OccupantId,
    /// Its faction.
    pub faction: Faction,
    /// Where it stands.
    pub at: P,
    /// The game's own number for it.
    pub label: u64,
}

impl<T: Topology> Occupancy<T> {
    /// A layer with no units over the terrain's map.
    pub fn new(terrain: &Terrain<T>, factions: &Factions) -> Self {
        Self {
            forces: Forces::new(terrain.topology(), factions),
            by_cell: CellIndex::new(terrain.topology().frame()),
        }
    }

    /// Adds a unit. `label` is any number of the game's, such as an index or an entity's bits.
    ///
    /// # Errors
    /// If the faction is unknown, or the position is off the map.
    pub fn insert(
        &mut self,
        faction: Faction,
        at: T::Pos,
        label: u64,
    ) -> Result<OccupantId, StockError> {
        let cell = self.forces.topology.locate(at)?;
        // Two places of a graph may lie at one point, but no walk between them is free.
        let is_grid = self.forces.topology.as_grid().is_some();
        let reach = if is_grid { Reach::Direct } else { Reach::Walking(Class::WALKING) };
        let own_cell = Template::new(Curve::Constant, 0.0)?.with_reach(reach);
        let body = Body { label, cell: cell.index() as u32 };
        let handle = self.forces.insert(faction, Source::new(&own_cell, at), body)?;
        self.by_cell.insert(cell, handle.serial);
        Ok(OccupantId(handle))
    }

    /// Moves a unit.
    ///
    /// # Errors
    /// If the handle is not good, or the position is off the map.
    #[inline]
    pub fn move_to(&mut self, id: OccupantId, at: T::Pos) -> Result<(), StockError> {
        let (from, to) = (self.cell_of(id)?, self.forces.topology.locate(at)?);
        if from == to { Ok(()) } else { self.enter(id, at, [from, to]) }
    }

    /// Moves a unit to another cell. It is kept apart so that the test for that is inlined.
    #[inline(never)]
    fn enter(
        &mut self,
        id: OccupantId,
        at: T::Pos,
        [from, to]: [Cell; 2],
    ) -> Result<(), StockError> {
        self.forces.edit_with_extra(id.0, |layer, source| layer.move_to(source, at))?.cell =
            to.index() as u32;
        self.by_cell.remove(from, id.0.serial);
        self.by_cell.insert(to, id.0.serial);
        Ok(())
    }

    /// Removes a unit.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: OccupantId) -> Result<(), StockError> {
        self.by_cell.remove(self.cell_of(id)?, id.0.serial);
        self.forces.remove(id.0)
    }

    /// Takes on new stances, which show at once.
    ///
    /// # Errors
    /// If the table has another number of factions.
    pub fn set_factions(&mut self, factions: &Factions) -> Result<(), StockError> {
        self.forces.set_factions(factions)
    }

    /// Updates a layer that is not in a stack.
    ///
    /// # Errors
    /// If the terrain is of another map.
    pub fn refresh(&mut self, terrain: &Terrain<T>) -> Result<(), StockError> {
        self.forces.refresh(terrain, |layer| Ok(layer.refresh(terrain)?))
    }

    /// A unit, or `None` if the handle is not good.
    pub fn occupant(&self, id: OccupantId) -> Option<Occupant<T::Pos>> {
        let member = self.forces.members.get(id.0).ok()?;
        let at = self.forces.topology.position(Cell::from_index(member.extra.cell as usize));
        Some(Occupant { id, faction: member.group, at, label: member.extra.label })
    }

    /// The units at a position, in the order added. There are none off the map.
    pub fn at(&self, at: T::Pos) -> impl Iterator<Item = Occupant<T::Pos>> {
        self.forces.topology.cell(at).into_iter().flat_map(|cell| self.in_cell(cell))
    }

    /// The units within a direct distance of `center`, in reading order and then the order added.
    /// A negative or NaN radius holds none.
    ///
    /// # Errors
    /// If `center` is off the map.
    pub fn within(&self, center: T::Pos, radius: f32) -> Result<Vec<Occupant<T::Pos>>, StockError> {
        let (topology, mut found) = (&self.forces.topology, Vec::new());
        topology.disc(topology.locate(center)?, radius, |run| {
            self.by_cell.for_each_occupied(run, |cell| {
                // Growing the list from four at a time would cost about as much as the search.
                found.reserve(if found.is_empty() { 16 } else { 0 });
                self.in_cell(cell).for_each(|it| found.push(it));
            });
        });
        Ok(found)
    }

    /// A channel's counts as of the last update, or `None` if its faction is unknown.
    pub fn channel(&self, whose: Whose) -> Option<Mix<'_>> {
        Layer::channel(self, whose.into())
    }

    /// A channel's count at a position, or `None` off the map or if its faction is unknown.
    pub fn get(&self, whose: Whose, at: T::Pos) -> Option<f32> {
        Some(self.channel(whose)?.get(self.forces.topology.cell(at)?))
    }

    /// The source by which a query leaves this unit out, or `None` if the handle is not good.
    pub fn source_id(&self, id: OccupantId) -> Option<SourceId> {
        self.forces.source_id(id.0)
    }

    /// The layer's table of factions.
    pub fn factions(&self) -> &Factions {
        &self.forces.factions
    }

    fn in_cell(&self, cell: Cell) -> impl Iterator<Item = Occupant<T::Pos>> {
        let id = |serial| OccupantId(self.forces.members.handle(serial));
        self.by_cell.at(cell).filter_map(move |serial| self.occupant(id(serial)))
    }

    #[inline]
    fn cell_of(&self, id: OccupantId) -> Result<Cell, StockError> {
        Ok(Cell::from_index(self.forces.members.get(id.0)?.extra.cell as usize))
    }
}

impl<T: Topology> Layer<T> for Occupancy<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        self.forces.refresh(update.terrain(), |layer| layer.update(update))
    }

    fn view(&self) -> Mix<'_> {
        self.forces.total()
    }

    fn channel(&self, channel: Channel) -> Option<Mix<'_>> {
        Some(self.forces.mix(Whose::unpack(self.factions(), channel)?))
    }

    fn channel_named(&self, name: &str) -> Option<Channel> {
        Whose::named(self.factions(), name)
    }

    fn channel_name(&self, channel: Channel) -> Option<String> {
        Whose::name(self.factions(), channel)
    }

    fn share(&self, source: SourceId) -> Option<Share<'_>> {
        self.forces.share(source)
    }

    fn as_clone(&self) -> Option<&dyn CloneLayer<T>> {
        Some(self)
    }
}

#[cfg(feature = "serde")]
mod saved {
    use defilade_influence::allowance;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Body, CellIndex, Forces, Occupancy, Topology};

    impl<T: Topology + Serialize> Serialize for Occupancy<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Serialize::serialize(&self.forces, serializer)
        }
    }

    impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Occupancy<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let mut forces: Forces<T, _, Body> = Deserialize::deserialize(deserializer)?;
            let cells = forces.members.iter().map(|(_, it)| forces.cell(forces.source(it)?));
            // Loading the forces has checked that every member is on the map.
            let cells: Vec<_> = cells.flatten().collect();
            allowance::claim(forces.topology.frame().slots() / 8).map_err(de::Error::custom)?;
            let mut by_cell = CellIndex::new(forces.topology.frame());
            for ((handle, member), cell) in forces.members.iter_mut().zip(cells) {
                member.extra.cell = cell.index() as u32;
                by_cell.insert(cell, handle.serial);
            }
            Ok(Self { forces, by_cell })
        }
    }
}
