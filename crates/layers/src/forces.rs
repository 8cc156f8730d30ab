//! Sources that belong to factions: the core of the layers that stamp.

use defilade_grid::{Class, Mix, Revision, Terrain, Topology};
use defilade_influence::{
    FieldSums, Influence, InfluenceError, Layer, Share, Source, SourceId, parallel,
};

use crate::field_sum::LazySum;
use crate::handle_map::{Handle, HandleMap};
use crate::map::{check_same, sum};
use crate::on_demand::OnDemand;
use crate::{Faction, Factions, StockError, Whose};

/// A channel of more fields than this is read from their sum. This many fit a [`Mix`] with no
/// allocation.
const MOST_FIELDS: usize = 8;

/// What the sources that share a field have in common.
pub(crate) trait Group: Copy + Ord + Send + Sync + 'static {
    fn faction(self) -> Faction;

    /// Whether it passes the tests on classes.
    fn passes(self, _selection: Selection) -> bool {
        true
    }
}

impl Group for Faction {
    fn faction(self) -> Faction {
        self
    }
}

/// Which groups a channel adds up. `None` leaves a test out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Selection {
    pub(crate) whose: Option<Whose>,
    pub(crate) of: Option<Class>,
    pub(crate) against: Option<Class>,
}

impl From<Whose> for Selection {
    fn from(whose: Whose) -> Self {
        Self { whose: Some(whose), ..Self::default() }
    }
}

/// An [`Influence`] for each group in use. Each source is in just one, so a query can leave it
/// out, and carries an `X` of the layer's choosing. Saves depend on this form.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(remote = "Self"))]
pub(crate) struct Forces<T: Topology, G, X> {
    pub(crate) topology: T,
    pub(crate) factions: Factions,
    /// Sorted, so that sums of floats do not depend on which group came first.
    groups: Vec<(G, Influence<T>)>,
    pub(crate) members: HandleMap<Member<G, X>>,
    #[cfg_attr(feature = "serde", serde(skip, default = "OnDemand::default"))]
    sums: OnDemand<Selection, LazySum<G>>,
}

impl<T: Topology, G: Group, X: Clone> Clone for Forces<T, G, X> {
    fn clone(&self) -> Self {
        let (topology, factions) = (self.topology.clone(), self.factions.clone());
        let (groups, members) = (self.groups.clone(), self.members.clone());
        Self { topology, factions, groups, members, sums: OnDemand::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.topology.frame() != source.topology.frame() {
            self.sums = OnDemand::default();
        }
        self.topology.clone_from(&source.topology);
        self.factions.clone_from(&source.factions);
        self.members.clone_from(&source.members);
        self.groups.retain(|(group, _)| source.search(*group).is_ok());
        for (group, layer) in &source.groups {
            match self.search(*group) {
                Ok(index) => self.groups[index].1.clone_from(layer),
                Err(index) => self.groups.insert(index, (*group, layer.clone())),
            }
        }
        self.invalidate_sums();
    }
}

impl<G: Group> FieldSums for OnDemand<Selection, LazySum<G>> {
    fn includes(&self, sum: Revision, part: Revision) -> bool {
        self.values().any(|kept| kept.includes(sum, part))
    }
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
        let (members, sums) = (HandleMap::new(), OnDemand::default());
        Self { topology, factions, groups: Vec::new(), members, sums }
    }

    pub(crate) fn set_factions(&mut self, factions: &Factions) -> Result<(), StockError> {
        self.factions.adopt(factions)?;
        self.invalidate_sums();
        Ok(())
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
    #[inline]
    pub(crate) fn edit(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Influence<T>, SourceId) -> Result<(), InfluenceError>,
    ) -> Result<(), StockError> {
        self.edit_with_extra(handle, edit).map(drop)
    }

    /// Like [`edit`](Self::edit), and then lends what the member carries.
    #[inline]
    pub(crate) fn edit_with_extra(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Influence<T>, SourceId) -> Result<(), InfluenceError>,
    ) -> Result<&mut X, StockError> {
        let member = self.members.get_mut(handle)?;
        let found = self.groups.binary_search_by_key(&member.group, |&(group, _)| group);
        edit(&mut self.groups[found.map_err(|_| StockError::UnknownHandle)?].1, member.source)?;
        Ok(&mut member.extra)
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Result<(), StockError> {
        self.edit(handle, Influence::remove)?;
        self.members.remove(handle).map(drop)
    }

    #[inline]
    pub(crate) fn source_id(&self, handle: Handle) -> Option<SourceId> {
        // Games mostly ask for their units in the order that they added them.
        Some(self.members.get(handle).inspect(|&it| defilade_simd::prefetch_after(it)).ok()?.source)
    }

    pub(crate) fn source(&self, member: &Member<G, X>) -> Option<Source<'_, T::Pos>> {
        self.groups[self.search(member.group).ok()?].1.source(member.source)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn cell(&self, source: Source<'_, T::Pos>) -> Option<defilade_grid::Cell> {
        self.topology.cell(source.position(&self.topology)?)
    }

    /// Refreshes every group, and gives the first error.
    pub(crate) fn refresh<E: From<StockError> + From<InfluenceError>>(
        &mut self,
        terrain: &Terrain<T>,
        mut refresh: impl FnMut(&mut Influence<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        check_same(&self.topology, terrain.topology())?;
        self.invalidate_sums();
        // A group shares out its own looks and stamps, but not the work between them. With the
        // groups side by side, that is shared too.
        if self.groups.iter().filter(|(_, layer)| layer.has_work_to_share()).nth(1).is_some() {
            let mut outcomes = vec![Ok(()); self.groups.len()];
            parallel::for_each(
                self.groups.iter_mut().zip(&mut outcomes),
                |((_, layer), outcome)| {
                    *outcome = layer.refresh(terrain);
                },
            );
            return Ok(outcomes.into_iter().fold(Ok(()), Result::and)?);
        }
        let mut outcome = Ok(());
        for (_, layer) in &mut self.groups {
            outcome = outcome.and(refresh(layer));
        }
        outcome
    }

    pub(crate) fn total(&self) -> Mix<'_> {
        self.mix(Selection::default())
    }

    #[inline]
    pub(crate) fn mix(&self, selection: impl Into<Selection>) -> Mix<'_> {
        let selection = selection.into();
        if self.groups.len() > MOST_FIELDS {
            return self.mix_of_many(selection);
        }
        match self.only(selection) {
            Some(only) => only.view(),
            None => sum(self.selected(selection).map(|(_, layer)| layer)),
        }
    }

    /// The group's layer, if just one of a few is selected, as for most channels.
    #[inline(always)]
    pub(crate) fn only(&self, selection: Selection) -> Option<&Influence<T>> {
        if self.groups.len() > MOST_FIELDS {
            return None;
        }
        let (mut count, mut last) = (0, None);
        self.selected(selection).for_each(|(_, layer)| (count, last) = (count + 1, Some(layer)));
        last.filter(|_| count == 1)
    }

    fn mix_of_many(&self, selection: Selection) -> Mix<'_> {
        let in_use = self.selected(selection).filter(|(_, layer)| !layer.is_blank());
        if self.selected(selection).nth(MOST_FIELDS).is_none() {
            return sum(self.selected(selection).map(|(_, layer)| layer));
        }
        if in_use.clone().nth(MOST_FIELDS).is_some() {
            let terms = in_use.clone().map(|(group, layer)| (*group, layer.view().views()[0]));
            let total = self.sums.get(selection, LazySum::new).view(self.topology.frame(), terms);
            if let Some(total) = total {
                return total.into();
            }
        }
        sum(in_use.map(|(_, layer)| layer))
    }

    #[inline(always)]
    fn selected(&self, selection: Selection) -> impl Iterator<Item = &(G, Influence<T>)> + Clone {
        self.groups.iter().filter(
            #[inline(always)]
            move |&&(group, _)| {
                selection.whose.is_none_or(|whose| whose.includes(&self.factions, group.faction()))
                    && group.passes(selection)
            },
        )
    }

    #[inline]
    pub(crate) fn share(&self, source: SourceId) -> Option<Share<'_>> {
        let share = self.groups.iter().find_map(|(_, layer)| Layer::share(layer, source))?;
        Some(if self.groups.len() <= MOST_FIELDS { share } else { share.with_sums(&self.sums) })
    }

    fn invalidate_sums(&mut self) {
        self.sums.for_each(|_, sum| sum.invalidate());
    }

    #[inline]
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
                && self.members.len() == sources
                && self.members.iter().all(|(_, member)| {
                    self.source(member).and_then(|source| self.cell(source)).is_some()
                        && claimed.insert(member.source)
                })
        }
    }
}
