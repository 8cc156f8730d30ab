//! What is worked out about a terrain ahead of any search.

use std::fmt;

use defilade_grid::{Cell, Class, Grid, Revision, Terrain, Topology};

use crate::jump_table::{Footing, JumpTable};
use crate::landmarks::Landmarks;
use crate::mover_table::MoverTable;
use crate::stale::has_moved_on;
use crate::steps::neighborhood;
use crate::{Components, Ground, Mover, PathError};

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
#[doc(alias = "JPS+", alias = "preprocessing")]
pub struct Atlas<T: Topology = Grid> {
    components: Components<T>,
    seen: Revision,
    jump_table: Option<JumpTable>,
    landmarks: Option<Landmarks>,
    movers: Vec<Survey>,
}

/// The tables of one wide mover or body.
#[derive(Clone)]
struct Survey {
    steps: MoverTable,
    jump_table: Option<JumpTable>,
}

impl<T: Topology> Atlas<T> {
    /// Surveys the whole terrain.
    pub fn new(terrain: &Terrain<T>, class: Class) -> Self {
        Self {
            components: Components::new(terrain, class),
            seen: terrain.revision(),
            jump_table: Footing::of_point(terrain, class).map(|footing| JumpTable::new(&footing)),
            landmarks: None,
            movers: Vec::new(),
        }
    }

    /// Catches up with the terrain, and works out where a [wide mover](Mover::with_width) or a
    /// [body](Mover::with_radius) can go, so that its routes get jump point search as a point's do.
    /// Routers then need no table of their own for it. It takes 16 bytes a cell.
    ///
    /// It adds nothing for a point, or for a mover that it has already.
    ///
    /// ```
    /// use defilade_grid::{Class, Grid, Mix, Terrain};
    /// use defilade_path::{Atlas, Mover, Request, Router};
    ///
    /// let terrain = Terrain::new(Grid::squares(64, 64)?);
    /// let tank = Mover::default().with_radius(0.875);
    /// let mut atlas = Atlas::new(&terrain, Class::WALKING);
    /// atlas.add_mover(&terrain, tank)?;
    /// let request = Request::new([2, 2], [60, 2]).with_mover(tank);
    /// assert_eq!(Router::new().find(&atlas.over(&terrain), &request, Mix::new())?.cost(), 58.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If its class is not the atlas's, its size is out of range, or it is no point and the map is
    /// not a grid.
    pub fn add_mover(&mut self, terrain: &Terrain<T>, mover: Mover) -> Result<(), PathError> {
        mover.check(terrain.topology())?;
        if mover.class() != self.class() {
            return Err(PathError::OtherClass);
        }
        self.update(terrain);
        let is_new = !mover.is_point() && self.survey(mover).is_none();
        if let Some(grid) = terrain.topology().as_grid().filter(|_| is_new) {
            let steps = MoverTable::whole(terrain, grid, mover)?;
            let jump_table =
                Footing::of_mover(terrain, &steps).map(|footing| JumpTable::new(&footing));
            self.movers.push(Survey { steps, jump_table });
        }
        Ok(())
    }

    /// Catches up with the terrain, and adds the distances to eight landmarks on its largest
    /// island. They tell a search which ways are dead ends, so long routes among walls are found
    /// sooner. They know nothing of danger, so the more of a route's cost it makes up, the less
    /// they help. Where it covers much of the map, a search leaves them out. They take 27 bytes a
    /// cell.
    ///
    /// [`update`](Self::update) keeps them right after any edit, and a new shortcut can cost it as
    /// much as this call. They do not learn from new walls: call this again once the map has
    /// changed much. So with landmarks, the history of the atlas can decide which of two tied
    /// routes is found.
    #[must_use]
    #[doc(alias = "ALT", alias = "differential heuristic")]
    pub fn with_landmarks(mut self, terrain: &Terrain<T>) -> Self {
        self.landmarks = None;
        self.update(terrain);
        self.landmarks = Some(Landmarks::new(terrain, &self.components));
        self
    }

    /// Catches up with the terrain's edits, at a cost that follows what they changed. Given
    /// another terrain, or one that is further ahead than its log reaches, it starts afresh.
    pub fn update(&mut self, terrain: &Terrain<T>) {
        let class = self.class();
        let Some(edits) = terrain.edits_since(self.seen) else {
            let mut fresh = Self::new(terrain, class);
            // A mover is left out only if the new map is no grid, where it gets no route either.
            self.movers.iter().for_each(|it| _ = fresh.add_mover(terrain, it.steps.mover()));
            return *self =
                if self.landmarks.is_some() { fresh.with_landmarks(terrain) } else { fresh };
        };
        let edited = edits.filter(|edit| edit.movement).map(|edit| edit.cell);
        self.components.update(terrain);
        if edited.clone().next().is_some() {
            if let Some((table, footing)) =
                self.jump_table.as_mut().zip(Footing::of_point(terrain, class))
            {
                table.update(&footing, edited.clone());
            }
            self.movers.iter_mut().for_each(|survey| survey.update(terrain, edited.clone()));
            if let Some(landmarks) = &mut self.landmarks {
                landmarks.update(terrain, edited);
            }
        }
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

    pub(crate) fn jump_table(&self, mover: Mover) -> Option<&JumpTable> {
        if mover.is_point() { &self.jump_table } else { &self.survey(mover)?.jump_table }.as_ref()
    }

    pub(crate) fn mover_table(&self, mover: Mover) -> Option<&MoverTable> {
        self.survey(mover).map(|survey| &survey.steps)
    }

    fn survey(&self, mover: Mover) -> Option<&Survey> {
        self.movers.iter().find(|survey| survey.steps.mover() == mover)
    }

    pub(crate) fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_ref()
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

impl Survey {
    fn update<T: Topology>(&mut self, terrain: &Terrain<T>, edited: impl Iterator<Item = Cell>) {
        let Some(grid) = terrain.topology().as_grid() else { return };
        // Only a closure can give the cost out of range that would make this fail.
        let changed = self.steps.refill(terrain, grid, edited).unwrap_or_default();
        if let Some((table, footing)) =
            self.jump_table.as_mut().zip(Footing::of_mover(terrain, &self.steps))
        {
            // Which steps a cell lacks depends on where the mover can stand round it.
            table.update(&footing, changed.iter().flat_map(|&cell| neighborhood(grid, cell)));
        }
    }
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
