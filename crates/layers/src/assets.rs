//! Things worth guarding, and the danger that they are in.

use defilade_grid::{Field, Grid, Mix, Terrain, Topology};
use defilade_influence::{
    Channel, CloneLayer, Layer, LayerError, LayerRef, Share, Source, SourceId, Update,
};

use crate::blend::Blend;
use crate::channel::Family;
use crate::forces::Forces;
use crate::handle_map::Handle;
use crate::{Faction, Factions, StockError, Whose};

/// The worth of each faction's buildings, workers and the like, read through [`Whose`] channels,
/// and how much of it is [`AtRisk`]. The layer's own values are the worth of all assets.
///
/// An asset is a [`Source`] whose strength is its worth. Edits show after the next update.
///
/// ```
/// use std::time::Duration;
///
/// use defilade_grid::{Field, Grid, Terrain};
/// use defilade_influence::{Source, Stack, Template};
/// use defilade_layers::{Assets, AtRisk, Faction, Factions};
///
/// let terrain = Terrain::new(Grid::squares(16, 16)?);
/// let mut stack = Stack::new(&terrain);
/// let fire = stack.add("fire", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// let red = Faction(0);
/// let assets = Assets::new(&terrain, &Factions::new(2)?).with_danger(red, [(fire, 1.0)])?;
/// let assets = stack.add("assets", assets)?;
/// let yard = Template::interest(3.0)?;
/// stack[assets].insert(red, Source::new(&yard, [4, 4]).with_strength(10.0))?;
/// stack.update(&terrain, Duration::ZERO)?;
/// assert_eq!(stack.value(assets.channel(AtRisk(red)), [4, 4])?, 40.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assets<T: Topology = Grid> {
    forces: Forces<T, Faction, ()>,
    watches: Vec<Watch>,
}

/// An asset in one [`Assets`] layer. It stays good across a save and load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AssetId(Handle);

/// A channel of [`Assets`]: the worth of a faction's own assets in each cell, times the danger
/// there. It exists once [`Assets::with_danger`] has been called for the faction.
///
/// In data it is written `red.at-risk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtRisk(pub Faction);

impl From<AtRisk> for Channel {
    fn from(AtRisk(owner): AtRisk) -> Self {
        Family::AtRisk.pack([owner.0, 0, 0])
    }
}

#[derive(Clone, Debug)]
struct Watch {
    owner: Faction,
    danger: Vec<(LayerRef, f32)>,
    risk: Blend,
}

impl<T: Topology> Assets<T> {
    /// A layer with no assets over the terrain's map.
    pub fn new(terrain: &Terrain<T>, factions: &Factions) -> Self {
        Self { forces: Forces::new(terrain.topology(), factions), watches: Vec::new() }
    }

    /// Sets what endangers a faction's assets: a weighted sum of earlier layers or channels, or 0
    /// where that is negative. A [balance](crate::Strength::balance) at weight −1 puts at risk only
    /// what is outgunned, and one from a [`Fog`](crate::Fog) only what the side knows to be.
    ///
    /// # Errors
    /// If the faction is unknown, or a weight is not finite.
    pub fn with_danger<R: Into<LayerRef>>(
        self,
        owner: Faction,
        weights: impl IntoIterator<Item = (R, f32)>,
    ) -> Result<Self, StockError> {
        let danger = weights.into_iter().map(|(layer, weight)| (layer.into(), weight)).collect();
        let risk = Field::new(self.forces.topology.frame());
        self.with_watch(owner, danger, risk)
    }

    fn with_watch(
        mut self,
        owner: Faction,
        danger: Vec<(LayerRef, f32)>,
        risk: Field,
    ) -> Result<Self, StockError> {
        self.factions().check(owner)?;
        if let Some(&(_, weight)) = danger.iter().find(|(_, weight)| !weight.is_finite()) {
            return Err(StockError::Weight(weight));
        }
        self.watches.retain(|watch| watch.owner != owner);
        self.watches.push(Watch { owner, danger, risk: risk.into() });
        Ok(self)
    }

    /// Adds an asset.
    ///
    /// # Errors
    /// If the faction is unknown, or as for
    /// [`Influence::insert`](defilade_influence::Influence::insert).
    pub fn insert(
        &mut self,
        owner: Faction,
        source: Source<'_, T::Pos>,
    ) -> Result<AssetId, StockError> {
        self.forces.insert(owner, source, ()).map(AssetId)
    }

    /// Puts another asset in the place of one, under the same handle: for a capture, say.
    ///
    /// # Errors
    /// If the handle is not good, or as for [`insert`](Self::insert).
    pub fn replace(
        &mut self,
        id: AssetId,
        owner: Faction,
        source: Source<'_, T::Pos>,
    ) -> Result<(), StockError> {
        self.forces.replace(id.0, owner, source, ())
    }

    /// Moves an asset to the centre of a cell.
    ///
    /// # Errors
    /// If the handle is not good, the position is off the map, or a cell would overflow.
    pub fn move_to(&mut self, id: AssetId, at: T::Pos) -> Result<(), StockError> {
        self.forces.edit(id.0, |layer, source| layer.move_to(source, at))
    }

    /// Changes an asset's worth.
    ///
    /// # Errors
    /// If the handle is not good, the worth is not finite, or a cell would overflow.
    pub fn set_strength(&mut self, id: AssetId, worth: f32) -> Result<(), StockError> {
        self.forces.edit(id.0, |layer, source| layer.set_strength(source, worth))
    }

    /// Removes an asset.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: AssetId) -> Result<(), StockError> {
        self.forces.remove(id.0)
    }

    /// Takes on new stances, which show at once.
    ///
    /// # Errors
    /// If the table has another number of factions.
    pub fn set_factions(&mut self, factions: &Factions) -> Result<(), StockError> {
        self.forces.set_factions(factions)
    }

    /// The values of a [`Whose`] or [`AtRisk`] channel, or `None` if there is no such channel.
    pub fn channel(&self, channel: impl Into<Channel>) -> Option<Mix<'_>> {
        let channel = channel.into();
        match self.watches.iter().find(|watch| channel == AtRisk(watch.owner).into()) {
            Some(watch) => Some(Mix::from(&watch.risk.field)),
            None => Some(self.forces.mix(Whose::unpack(self.factions(), channel)?)),
        }
    }

    /// A channel's value at a position, or `None` off the map or if there is no such channel.
    pub fn get(&self, channel: impl Into<Channel>, at: T::Pos) -> Option<f32> {
        Some(self.channel(channel)?.get(self.forces.topology.cell(at)?))
    }

    /// Every asset with its owner, in the order added.
    pub fn assets(&self) -> impl Iterator<Item = (AssetId, Faction, Source<'_, T::Pos>)> {
        self.forces.members.iter().filter_map(|(handle, member)| {
            Some((AssetId(handle), member.group, self.forces.source(member)?))
        })
    }

    /// The source by which a query leaves this asset out of the [`Whose`] channels, or `None` if
    /// the handle is not good. It changes only with the asset's owner.
    pub fn source_id(&self, id: AssetId) -> Option<SourceId> {
        self.forces.source_id(id.0)
    }

    /// The layer's table of factions.
    pub fn factions(&self) -> &Factions {
        &self.forces.factions
    }
}

impl<T: Topology> Layer<T> for Assets<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        let mut outcome = self.forces.refresh(update.terrain(), |layer| layer.update(update));
        for Watch { owner, danger, risk } in &mut self.watches {
            let danger = update.earlier().mix(danger.iter().copied()).ok();
            match danger.filter(|danger| danger.check(risk.field.frame()).is_ok()) {
                Some(danger) => {
                    let worth = self.forces.mix(Whose::Own(*owner));
                    risk.refresh([worth, danger], worth_at_risk);
                }
                None => outcome = outcome.and(Err(StockError::MissingLayer.into())),
            }
        }
        outcome
    }

    fn view(&self) -> Mix<'_> {
        self.forces.total()
    }

    fn channel(&self, channel: Channel) -> Option<Mix<'_>> {
        self.channel(channel)
    }

    fn channel_named(&self, name: &str) -> Option<Channel> {
        let Some(owner) = name.strip_suffix(".at-risk") else {
            return Whose::named(self.factions(), name);
        };
        let channel = AtRisk(self.factions().find(owner)?).into();
        self.channel(channel).map(|_| channel)
    }

    fn channel_name(&self, channel: Channel) -> Option<String> {
        match Family::AtRisk.unpack(channel) {
            Some([owner, ..]) => Some(format!("{}.at-risk", self.factions().name(Faction(owner))?)),
            None => Whose::name(self.factions(), channel),
        }
    }

    fn share(&self, source: SourceId) -> Option<Share<'_>> {
        self.forces.share(source)
    }

    fn as_clone(&self) -> Option<&dyn CloneLayer<T>> {
        Some(self)
    }
}

/// Always finite, whatever the danger.
fn worth_at_risk(worth: f32, danger: f32) -> f32 {
    if danger > 0.0 { (worth * danger.min(f32::MAX)).clamp(f32::MIN, f32::MAX) } else { 0.0 }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Assets, Faction, Field, Forces, LayerRef, Topology};

    /// Saves depend on this form.
    #[derive(Serialize, Deserialize)]
    struct Saved<F, R> {
        forces: F,
        watches: Vec<SavedWatch<R>>,
    }

    #[derive(Serialize, Deserialize)]
    struct SavedWatch<R> {
        owner: Faction,
        danger: Vec<(LayerRef, f32)>,
        risk: R,
    }

    impl<T: Topology + Serialize> Serialize for Assets<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let watches = self.watches.iter().map(|watch| SavedWatch {
                owner: watch.owner,
                danger: watch.danger.clone(),
                risk: &watch.risk.field,
            });
            Saved { forces: &self.forces, watches: watches.collect() }.serialize(serializer)
        }
    }

    impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Assets<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<Forces<T, _, _>, Field> { forces, watches } =
                Saved::deserialize(deserializer)?;
            let frame = forces.topology.frame();
            let mut layer = Self { forces, watches: Vec::new() };
            for SavedWatch { owner, danger, risk } in watches {
                if risk.frame() != frame || !risk.values().iter().all(|value| value.is_finite()) {
                    return Err(de::Error::custom("the risk to assets does not fit their map"));
                }
                layer = layer.with_watch(owner, danger, risk).map_err(de::Error::custom)?;
            }
            Ok(layer)
        }
    }
}
