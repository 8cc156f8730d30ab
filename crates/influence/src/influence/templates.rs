//! The templates in use in one layer, each kept once under a number.

use std::sync::Arc;

use defilade_grid::Topology;
use hashbrown::HashTable;

use super::InfluenceError;
use super::stencil::Stencil;
use crate::Template;
use crate::footprint::PointUse;

/// A direct template gets a stencil once this many sources use it. For fewer, working their weights
/// out each time costs less than the stencil's memory does.
const STENCIL_USERS: usize = 4;

/// Past this many weights in a layer's stencils, no more stencils are made.
const MAX_STENCIL_WEIGHTS: usize = 8 << 20;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// As the game gave it.
    pub(super) template: Template,
    pub(super) in_cells: Template,
    pub(super) follows_terrain: bool,
    pub(super) point_use: PointUse,
    /// It gives the same bits as the template does, so it can be made at any time.
    pub(super) stencil: Option<Arc<Stencil>>,
    /// How many stamps have this template. The entry lives as long as any does.
    users: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Templates {
    entries: Vec<Option<Entry>>,
    free: Vec<u32>,
    /// Each template's fingerprint and number.
    numbers: HashTable<(u64, u32)>,
    /// The number that was last acquired.
    latest: u32,
    stencil_weights: usize,
    following_terrain: usize,
}

impl Templates {
    #[inline(always)]
    pub(super) fn get(&self, number: u32) -> &Entry {
        self.entries[number as usize].as_ref().expect("a template outlives its stamps")
    }

    pub(super) fn any_follows_terrain(&self) -> bool {
        self.following_terrain > 0
    }

    /// The number of a template, which gains a user.
    #[inline(always)]
    pub(super) fn acquire(
        &mut self,
        topology: &impl Topology,
        template: &Template,
    ) -> Result<u32, InfluenceError> {
        // Games add many sources of one template in a row, so the last is tried before the table.
        if let Some(Some(entry)) = self.entries.get_mut(self.latest as usize)
            && entry.template.fingerprint() == template.fingerprint()
            && entry.template == *template
            && (entry.stencil.is_some() || entry.follows_terrain)
        {
            entry.users += 1;
            return Ok(self.latest);
        }
        self.acquire_by_hash(topology, template)
    }

    #[inline(never)]
    fn acquire_by_hash(
        &mut self,
        topology: &impl Topology,
        template: &Template,
    ) -> Result<u32, InfluenceError> {
        let is_it = |&(_, number): &(u64, u32)| self.get(number).template == *template;
        let number = match self.numbers.find(template.fingerprint(), is_it) {
            Some(&(_, number)) => number,
            None => self.add(topology, template)?,
        };
        self.retain(number);
        self.latest = number;
        if let (Some(entry), Some(grid)) = (&mut self.entries[number as usize], topology.as_grid())
            && entry.users >= STENCIL_USERS
            && entry.stencil.is_none()
            && !entry.follows_terrain
            && self.stencil_weights < MAX_STENCIL_WEIGHTS
        {
            entry.stencil = Stencil::new(grid, &entry.in_cells).map(Arc::new);
            self.stencil_weights += entry.stencil_weights();
        }
        Ok(number)
    }

    #[cold]
    fn add(
        &mut self,
        topology: &impl Topology,
        template: &Template,
    ) -> Result<u32, InfluenceError> {
        let in_cells = template.fitted_to(topology)?;
        let (follows_terrain, point_use) = (in_cells.follows_terrain(), PointUse::of(&in_cells));
        let number = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        let (hash, template) = (template.fingerprint(), template.clone());
        self.entries[number as usize] =
            Some(Entry { template, in_cells, follows_terrain, point_use, stencil: None, users: 0 });
        self.following_terrain += usize::from(follows_terrain);
        self.numbers.insert_unique(hash, (hash, number), |&(hash, _)| hash);
        Ok(number)
    }

    /// Counts one more user of a template.
    #[inline]
    pub(super) fn retain(&mut self, number: u32) {
        if let Some(entry) = &mut self.entries[number as usize] {
            entry.users += 1;
        }
    }

    /// Counts one user fewer, and drops the template with its last.
    #[inline]
    pub(super) fn release(&mut self, number: u32) {
        self.release_many(number, 1);
    }

    #[inline]
    pub(super) fn release_many(&mut self, number: u32, users: usize) {
        if let Some(entry) = &mut self.entries[number as usize] {
            entry.users -= users;
            if entry.users == 0 {
                self.discard(number);
            }
        }
    }

    #[cold]
    fn discard(&mut self, number: u32) {
        let Some(entry) = self.entries[number as usize].take() else { return };
        self.stencil_weights -= entry.stencil_weights();
        self.following_terrain -= usize::from(entry.follows_terrain);
        self.free.push(number);
        let found = self.numbers.find_entry(entry.template.fingerprint(), |pair| pair.1 == number);
        if let Ok(found) = found {
            found.remove();
        }
    }

    /// The most memory that the stencils of so many templates can take.
    #[cfg(feature = "serde")]
    pub(super) fn most_bytes(frame: defilade_grid::Frame, templates: usize) -> usize {
        let each = Stencil::most_weights(frame);
        size_of::<f32>() * templates.saturating_mul(each).min(MAX_STENCIL_WEIGHTS + each)
    }

    /// The template under each number.
    #[cfg(feature = "serde")]
    pub(super) fn by_number(&self) -> Vec<Option<Template>> {
        self.entries.iter().map(|entry| Some(entry.as_ref()?.template.clone())).collect()
    }
}

impl Entry {
    fn stencil_weights(&self) -> usize {
        self.stencil.as_ref().map_or(0, |stencil| stencil.weights().len())
    }
}
