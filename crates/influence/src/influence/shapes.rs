//! The templates in use in one layer, each baked once.

use defilade_grid::Topology;
use hashbrown::HashTable;

use super::InfluenceError;
use super::baked::Baked;
use crate::Template;

/// Past this many baked weights in a layer, further templates are worked out cell by cell.
const MAX_BAKED_WEIGHTS: usize = 8 << 20;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) template: Template,
    pub(super) in_cells: Template,
    pub(super) baked: Option<Baked>,
    users: usize,
}

/// Shapes by number. Each lives as long as some mark uses it.
#[derive(Clone, Debug, Default)]
pub(super) struct Shapes {
    slots: Vec<Option<Shape>>,
    free: Vec<u32>,
    numbers: HashTable<(u64, u32)>,
    /// The number that was last acquired.
    latest: u32,
    baked_weights: usize,
}

impl Shapes {
    #[inline]
    pub(super) fn get(&self, number: u32) -> &Shape {
        self.slots[number as usize].as_ref().expect("a shape outlives its marks")
    }

    pub(super) fn any_follows_terrain(&self) -> bool {
        self.slots.iter().flatten().any(|shape| shape.template.follows_terrain())
    }

    /// The number of a template's shape, which gains a user.
    #[inline(always)]
    pub(super) fn acquire(
        &mut self,
        topology: &impl Topology,
        template: &Template,
    ) -> Result<u32, InfluenceError> {
        // Sources come in runs of one template.
        if let Some(Some(shape)) = self.slots.get_mut(self.latest as usize)
            && shape.template.fingerprint() == template.fingerprint()
            && shape.template == *template
        {
            shape.users += 1;
            return Ok(self.latest);
        }
        self.acquire_another(topology, template)
    }

    #[inline(never)]
    fn acquire_another(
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
        Ok(number)
    }

    #[cold]
    fn add(
        &mut self,
        topology: &impl Topology,
        template: &Template,
    ) -> Result<u32, InfluenceError> {
        let in_cells = template.fitted_to(topology)?;
        let worth_baking = !in_cells.follows_terrain() && self.baked_weights < MAX_BAKED_WEIGHTS;
        let grid = topology.as_grid().filter(|_| worth_baking);
        let baked = grid.and_then(|grid| Baked::new(grid, &in_cells));
        self.baked_weights += baked.as_ref().map_or(0, Baked::size);
        let number = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[number as usize] =
            Some(Shape { template: template.clone(), in_cells, baked, users: 0 });
        let hash = template.fingerprint();
        self.numbers.insert_unique(hash, (hash, number), |&(hash, _)| hash);
        Ok(number)
    }

    #[inline]
    pub(super) fn retain(&mut self, number: u32) {
        if let Some(shape) = &mut self.slots[number as usize] {
            shape.users += 1;
        }
    }

    #[inline]
    pub(super) fn release(&mut self, number: u32) {
        if let Some(shape) = &mut self.slots[number as usize] {
            shape.users -= 1;
            if shape.users == 0 {
                self.discard(number);
            }
        }
    }

    #[cold]
    fn discard(&mut self, number: u32) {
        let Some(shape) = self.slots[number as usize].take() else { return };
        self.baked_weights -= shape.baked.as_ref().map_or(0, Baked::size);
        self.free.push(number);
        let entry = self.numbers.find_entry(shape.template.fingerprint(), |pair| pair.1 == number);
        if let Ok(entry) = entry {
            entry.remove();
        }
    }

    /// The most that baking so many templates can take, with their spare capacity.
    #[cfg(feature = "serde")]
    pub(super) fn most_bytes(frame: defilade_grid::Frame, templates: usize) -> usize {
        let each = Baked::most_weights(frame);
        let kept = templates.saturating_mul(each).min(MAX_BAKED_WEIGHTS + each);
        2 * size_of::<f32>() * kept
    }

    /// The template under each number.
    #[cfg(feature = "serde")]
    pub(super) fn templates(&self) -> Vec<Option<Template>> {
        self.slots.iter().map(|slot| Some(slot.as_ref()?.template.clone())).collect()
    }
}
