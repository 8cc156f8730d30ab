//! The sources of a diffusion, and the cells that they hold.

use defilade_grid::{Cell, Frame};
use hashbrown::HashMap;
use slotmap::SlotMap;

use crate::source::{Key, Tag};
use crate::{InfluenceError, SourceId};

/// Leaves room for the difference of any two values.
pub(super) const MAX_VALUE: f32 = 1e30;

#[derive(Clone)]
pub(super) struct Propagators {
    pub(super) tag: Tag,
    /// Each source's place, as an [ordinal](defilade_grid::Frame::ordinal), and its strength.
    pub(super) sources: SlotMap<Key, (u32, f32)>,
    /// The strengths in each cell: sorted, so that their sum does not depend on the order of edits.
    strengths: HashMap<u32, Vec<f32>>,
    /// The cells that the last step held, with their values.
    held: Vec<(Cell, f32)>,
    is_edited: bool,
}

impl Propagators {
    pub(super) fn new() -> Self {
        let (sources, strengths) = (SlotMap::with_key(), HashMap::new());
        Self { tag: Tag::new(), sources, strengths, held: Vec::new(), is_edited: false }
    }

    pub(super) fn get(&self, id: SourceId) -> Result<(u32, f32), InfluenceError> {
        Ok(self.sources[self.key(id)?])
    }

    pub(super) fn insert(&mut self, place: u32, strength: f32) -> Result<SourceId, InfluenceError> {
        self.admit(place, strength)?;
        Ok(self.tag.id(self.sources.insert((place, strength))))
    }

    pub(super) fn replace(
        &mut self,
        id: SourceId,
        place: u32,
        strength: f32,
    ) -> Result<(), InfluenceError> {
        let key = self.key(id)?;
        let old = self.sources[key];
        self.take(old);
        self.admit(place, strength).inspect_err(|_| self.put(old))?;
        self.sources[key] = (place, strength);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: SourceId) -> Result<(), InfluenceError> {
        let key = self.key(id)?;
        self.take(self.sources[key]);
        self.sources.remove(key);
        Ok(())
    }

    /// Counts a strength in its cell, if it fits.
    pub(super) fn admit(&mut self, place: u32, strength: f32) -> Result<(), InfluenceError> {
        if !strength.is_finite() {
            return Err(InfluenceError::Strength(strength));
        }
        let all = self.strengths.get(&place).into_iter().flatten().chain([&strength]);
        if all.map(|it| f64::from(it.abs())).sum::<f64>() > MAX_VALUE.into() {
            return Err(InfluenceError::Overflow { limit: MAX_VALUE });
        }
        self.put((place, strength));
        Ok(())
    }

    /// Takes up the edits since the last step. A wall that a source has left is emptied at once.
    pub(super) fn release(&mut self, frame: Frame, costs: &[f32], values: &mut [f32]) {
        if !std::mem::take(&mut self.is_edited) {
            return;
        }
        for (cell, _) in self.held.drain(..).filter(|(cell, _)| costs[cell.index()].is_infinite()) {
            values[cell.index()] = 0.0;
        }
        let sum = |strengths: &[f32]| strengths.iter().fold(0.0, |sum, &it| sum + f64::from(it));
        let held =
            |(&place, all): (&u32, &Vec<f32>)| Some((frame.nth(place as usize)?, sum(all) as f32));
        self.held.extend(self.strengths.iter().filter_map(held));
    }

    pub(super) fn hold(&self, values: &mut [f32]) {
        self.held.iter().for_each(|&(cell, value)| values[cell.index()] = value);
    }

    fn key(&self, id: SourceId) -> Result<Key, InfluenceError> {
        let key = self.tag.key(id).filter(|&key| self.sources.contains_key(key));
        key.ok_or(InfluenceError::UnknownSource)
    }

    fn put(&mut self, (place, strength): (u32, f32)) {
        let all = self.strengths.entry(place).or_default();
        all.insert(all.partition_point(|&other| other < strength), strength);
        self.is_edited = true;
    }

    fn take(&mut self, (place, strength): (u32, f32)) {
        let Some(all) = self.strengths.get_mut(&place) else { return };
        all.remove(all.partition_point(|&other| other < strength));
        if all.is_empty() {
            self.strengths.remove(&place);
        }
        self.is_edited = true;
    }
}
