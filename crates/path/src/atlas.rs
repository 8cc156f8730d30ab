//! What is worked out about a terrain ahead of any search.

use std::fmt;

use defilade_grid::{Cell, Class, Grid, Revision, Terrain, Topology};

use crate::jumps::{Jumps, faces};
use crate::steps::Steps;
use crate::{Components, Ground, PathError};

/// Tables that speed up the searches of one [`Class`] on one [`Terrain`].
///
/// Searches only read it, so any number of routers and threads can share one. It changes no cost,
/// though it may choose another of two tied routes.
///
/// ```
/// use defilade_grid::{Class, Grid, Mix, Terrain, Tile};
/// use defilade_path::{Atlas, Route};
///
/// let mut terrain = Terrain::new(Grid::squares(64, 64)?);
/// let mut atlas = Atlas::new(&terrain, Class::WALKING);
/// terrain.set([1, 0], Tile::WALL)?;
/// atlas.update(&terrain);
/// assert_eq!(Route::find(&atlas.over(&terrain), [0, 0], [2, 0], Mix::new())?.cost(), 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Atlas<T: Topology = Grid> {
    components: Components<T>,
    seen: Revision,
    /// The legal steps out of each open cell. Empty unless the map has [`Steps`].
    masks: Vec<u8>,
    jumps: Option<Jumps>,
    /// The sum of the masks' [`faces`].
    faces: usize,
    /// Scratch for updates.
    changed: Vec<Cell>,
}

/// With more than one changed mask for this many slots, it is cheaper to fill the jump tables afresh.
const SLOTS_PER_CHANGE: usize = 128;

impl<T: Topology> Atlas<T> {
    /// Surveys the whole terrain.
    pub fn new(terrain: &Terrain<T>, class: Class) -> Self {
        let (mut masks, costs) = (Vec::new(), terrain.costs(class));
        let jumps = Steps::of(terrain.topology()).and_then(|steps| {
            masks.resize(costs.len(), 0);
            terrain
                .topology()
                .for_each_cell(|cell| masks[cell.index()] = mask(&steps, costs, cell));
            Jumps::new(steps, &masks)
        });
        let components = Components::new(terrain, class);
        let faces = masks.iter().map(|&mask| faces(mask)).sum();
        Self { components, seen: terrain.revision(), masks, jumps, faces, changed: Vec::new() }
    }

    /// Catches up with the terrain's edits, at a cost that follows what they changed. Given
    /// another terrain, or one that is further ahead than its log reaches, it starts afresh.
    pub fn update(&mut self, terrain: &Terrain<T>) {
        let Some(edits) = terrain.edits_since(self.seen) else {
            return *self = Self::new(terrain, self.class());
        };
        self.changed.clear();
        if let Some(steps) = Steps::of(terrain.topology()) {
            let costs = terrain.costs(self.class());
            let mut refresh = |cell: Cell| {
                let new = mask(&steps, costs, cell);
                let old = std::mem::replace(&mut self.masks[cell.index()], new);
                if old != new {
                    self.faces = self.faces + faces(new) - faces(old);
                    self.changed.push(cell);
                }
            };
            for edit in edits.filter(|edit| edit.movement) {
                refresh(edit.cell);
                terrain.topology().steps_in(edit.cell, |_| true, |cell, _| refresh(cell));
            }
        }
        match &mut self.jumps {
            Some(jumps) if self.changed.len() > 64 + self.masks.len() / SLOTS_PER_CHANGE => {
                jumps.rebuild(&self.masks);
            }
            Some(jumps) => jumps.repair(&self.masks, &mut self.changed),
            None => {}
        }
        self.components.update(terrain);
        self.seen = terrain.revision();
    }

    /// The class that it helps. Other classes search as if there were no atlas.
    pub fn class(&self) -> Class {
        self.components.class()
    }

    /// The islands of open ground. A goal on another island than the start costs no search.
    pub fn components(&self) -> &Components<T> {
        &self.components
    }

    /// The terrain with this atlas, to pass to a search in the terrain's place. The search fails
    /// with [`PathError::StaleAtlas`] if an edit to movement came after the last update.
    pub fn over<'a>(&'a self, terrain: &'a Terrain<T>) -> Charted<'a, T> {
        Charted { terrain, atlas: self }
    }

    pub(crate) fn masks(&self) -> &[u8] {
        &self.masks
    }

    pub(crate) fn jumps(&self) -> Option<&Jumps> {
        self.jumps.as_ref()
    }

    pub(crate) fn favors_jumps(&self) -> bool {
        self.jumps.as_ref().is_some_and(|jumps| jumps.are_worthwhile(self.faces))
    }

    /// The atlas that some ground has for a class.
    pub(crate) fn of(
        ground: &impl Ground<Topology = T>,
        class: Class,
    ) -> Result<Option<&Self>, PathError> {
        match (ground.atlas(), ground.as_terrain()) {
            (Some(atlas), Some(terrain)) if atlas.class() == class => {
                let is_current = !has_moved_on(terrain, atlas.seen);
                is_current.then_some(Some(atlas)).ok_or(PathError::StaleAtlas)
            }
            _ => Ok(None),
        }
    }
}

#[inline]
fn mask(steps: &Steps, costs: &[f32], cell: Cell) -> u8 {
    if costs[cell.index()].is_finite() { steps.mask(costs, cell) } else { 0 }
}

/// Whether a cost, toll or portal may have changed since `seen`.
pub(crate) fn has_moved_on<T: Topology>(terrain: &Terrain<T>, seen: Revision) -> bool {
    terrain.edits_since(seen).is_none_or(|mut edits| edits.any(|edit| edit.movement))
}

impl<T: Topology> fmt::Debug for Atlas<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas").field("class", &self.class()).finish_non_exhaustive()
    }
}

/// A [`Terrain`] with its [`Atlas`], made by [`Atlas::over`].
#[derive(Clone, Debug)]
pub struct Charted<'a, T: Topology = Grid> {
    terrain: &'a Terrain<T>,
    atlas: &'a Atlas<T>,
}

impl<T: Topology> Ground for Charted<'_, T> {
    type Topology = T;

    #[inline]
    fn topology(&self) -> &T {
        self.terrain.topology()
    }

    #[inline]
    fn cost(&self, cell: Cell, class: Class) -> f32 {
        self.terrain.cost(cell, class)
    }

    fn least_cost(&self, class: Class) -> f32 {
        self.terrain.least_cost(class)
    }

    #[inline]
    fn as_terrain(&self) -> Option<&Terrain<T>> {
        Some(self.terrain)
    }

    #[inline]
    fn atlas(&self) -> Option<&Atlas<T>> {
        Some(self.atlas)
    }
}
