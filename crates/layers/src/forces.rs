//! Sources that belong to factions: the core of the layers that stamp.

use defilade_grid::{Cell, Mix, Topology};
use defilade_influence::{Influence, InfluenceError, Layer, Share, Source, SourceId};

use crate::map::{check_same, sum};
use crate::roster::{Handle, Roster};
use crate::{Faction, Factions, StockError, Whose};

/// What the sources that share a field have in common.
pub(crate) trait Group: Copy + Ord {
    fn faction(self) -> Faction;
}

impl Group for Faction {
    fn faction(self) -> Faction {
        self
    }
}

/// An [`Influence`] for each group in use. Each source is in just one, so a query can leave it
/// out, and carries an `X` of the layer's choosing. Saves depend on this form.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(remote = "Self"))]
pub(crate) struct Forces<T: Topology, G, X> {
    pub(crate) topology: T,
    pub(crate) factions: Factions,
    /// Sorted, so that sums of floats do not depend on which group came first.
    groups: Vec<(G, Influence<T>)>,
    pub(crate) members: Roster<Member<G, X>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Member<G, X> {
    pub(crate) group: G,
    pub(crate) source: SourceId,
    pub(crate) extra: X,
}

impl<T: Topology, G: Group, X> Forces<T, G, X> {
    pub(crate) fn new(topology: &T, factions: &Factions) -> Self {
        let (topology, factions) = (topology.clone(), factions.clone());
        Self { topology, factions, groups: Vec::new(), members: Roster::new() }
    }

    pub(crate) fn insert(
        &mut self,
        group: G,
        source: Source<'_, T::Pos>,
        extra: X,
    ) -> Result<Handle, StockError> {
        let source = self.stamp(group, source)?;
        Ok(self.members.insert(Member { group, source, extra }))
    }

    pub(crate) fn replace(
        &mut self,
        handle: Handle,
        group: G,
        source: Source<'_, T::Pos>,
        extra: X,
    ) -> Result<(), StockError> {
        let &Member { group: old_group, source: mut id, .. } = self.members.get(handle)?;
        if group == old_group {
            self.edit(handle, |layer, id| layer.replace(id, source))?;
        } else {
            id = self.stamp(group, source)?;
            self.edit(handle, Influence::remove)?;
        }
        *self.members.get_mut(handle)? = Member { group, source: id, extra };
        Ok(())
    }

    /// Changes a member's source, in the layer that has it.
    pub(crate) fn edit(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Influence<T>, SourceId) -> Result<(), InfluenceError>,
    ) -> Result<(), StockError> {
        let member = self.members.get(handle)?;
        let index = self.search(member.group).map_err(|_| StockError::UnknownHandle)?;
        Ok(edit(&mut self.groups[index].1, member.source)?)
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Result<(), StockError> {
        self.edit(handle, Influence::remove)?;
        self.members.remove(handle).map(drop)
    }

    pub(crate) fn source_id(&self, handle: Handle) -> Option<SourceId> {
        Some(self.members.get(handle).ok()?.source)
    }

    pub(crate) fn source(&self, member: &Member<G, X>) -> Option<Source<'_, T::Pos>> {
        self.groups[self.search(member.group).ok()?].1.source(member.source)
    }

    pub(crate) fn cell(&self, source: Source<'_, T::Pos>) -> Option<Cell> {
        self.topology.cell(source.position(&self.topology)?)
    }

    /// Refreshes every group, and gives the first error.
    pub(crate) fn refresh<E: From<StockError>>(
        &mut self,
        topology: &T,
        mut refresh: impl FnMut(&mut Influence<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        check_same(&self.topology, topology)?;
        let mut outcome = Ok(());
        for (_, layer) in &mut self.groups {
            outcome = outcome.and(refresh(layer));
        }
        outcome
    }

    pub(crate) fn total(&self) -> Mix<'_> {
        sum(self.groups.iter().map(|(_, layer)| layer))
    }

    pub(crate) fn mix(&self, whose: Whose, counts: impl Fn(G) -> bool) -> Mix<'_> {
        let counts = |group: G| whose.includes(&self.factions, group.faction()) && counts(group);
        sum(self.groups.iter().filter(|(group, _)| counts(*group)).map(|(_, layer)| layer))
    }

    pub(crate) fn share(&self, source: SourceId) -> Option<Share<'_>> {
        self.groups.iter().find_map(|(_, layer)| Layer::share(layer, source))
    }

    fn search(&self, group: G) -> Result<usize, usize> {
        self.groups.binary_search_by_key(&group, |&(group, _)| group)
    }

    fn stamp(&mut self, group: G, source: Source<'_, T::Pos>) -> Result<SourceId, StockError> {
        self.factions.check(group.faction())?;
        match self.search(group) {
            Ok(index) => Ok(self.groups[index].1.insert(source)?),
            Err(index) => {
                let mut layer = Influence::over(self.topology.clone());
                let id = layer.insert(source)?;
                self.groups.insert(index, (group, layer));
                Ok(id)
            }
        }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use std::collections::HashSet;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Forces, Group, Influence, Topology, check_same};

    impl<T: Topology + Serialize, G: Serialize, X: Serialize> Serialize for Forces<T, G, X> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Self::serialize(self, serializer)
        }
    }

    impl<'de, T, G, X> Deserialize<'de> for Forces<T, G, X>
    where
        T: Topology + Deserialize<'de>,
        G: Group + Deserialize<'de>,
        X: Deserialize<'de>,
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let forces = Self::deserialize(deserializer)?;
            let fault = "a layer's sources do not match its map, its factions or its handles";
            if forces.is_sound() { Ok(forces) } else { Err(de::Error::custom(fault)) }
        }
    }

    impl<T: Topology, G: Group, X> Forces<T, G, X> {
        fn is_sound(&self) -> bool {
            let fits = |(group, layer): &(G, Influence<T>)| {
                self.factions.check(group.faction()).is_ok()
                    && check_same(&self.topology, layer.topology()).is_ok()
            };
            let sources: usize = self.groups.iter().map(|(_, layer)| layer.sources().len()).sum();
            let mut claimed = HashSet::new();
            self.groups.is_sorted_by(|a, b| a.0 < b.0)
                && self.groups.iter().all(fits)
                && self.members.iter().len() == sources
                && self.members.iter().all(|(_, member)| {
                    self.source(member).and_then(|source| self.cell(source)).is_some()
                        && claimed.insert(member.source)
                })
        }
    }
}
