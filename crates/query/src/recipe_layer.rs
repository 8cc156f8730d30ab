//! A recipe that is kept as a layer.

use defilade_grid::{DirtyPatches, Field, Mix, Patch, Terrain, Topology};
use defilade_influence::{CloneLayer, Layer, LayerError, Stack, Update};

use crate::candidates::{ALL_LANES, set_bits};
use crate::pipeline::{Query, Scratch};
use crate::recipe::{Step, Transform};
use crate::{Area, QueryError, Recipe, RecipeError};

/// A [`Recipe`] kept as a layer, for many questions, routes or later layers to read.
///
/// Add it to the stack after the layers that it reads. An update scores again only the cells where
/// they changed, unless the recipe normalises, as any change may then move every cell.
///
/// It covers every cell of the map, walls too, and normalises over them all. A cell with no score
/// holds 0.
///
/// ```
/// use std::time::Duration;
///
/// use defilade_grid::{Field, Grid, Terrain};
/// use defilade_influence::Stack;
/// use defilade_query::{Recipe, RecipeLayer};
///
/// let terrain = Terrain::new(Grid::squares(8, 8)?);
/// let mut stack = Stack::new(&terrain);
/// let ours = stack.add("ours", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// let theirs = stack.add("theirs", Field::from_fn(terrain.grid(), |[_, y]| y as f32))?;
/// let contested = RecipeLayer::new(&terrain, Recipe::of(ours).min(theirs))?;
/// let contested = stack.add("contested", contested)?;
/// stack.update(&terrain, Duration::ZERO)?;
/// assert_eq!(stack.value(contested, [5, 3])?, 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RecipeLayer {
    recipe: Recipe,
    field: Field,
    /// What has changed in the recipe's layers since the field was scored.
    dirty: DirtyPatches,
    scratch: Scratch,
}

impl RecipeLayer {
    /// A layer that is 0 until the stack is next updated.
    ///
    /// # Errors
    /// If the recipe fails its [`check`](Recipe::check), or reads the asker's distance, interest,
    /// present choice, inputs or shooters.
    pub fn new<T: Topology>(terrain: &Terrain<T>, recipe: Recipe) -> Result<Self, RecipeError> {
        Self::with_field(recipe, Field::new(terrain.topology().frame()))
    }

    fn with_field(recipe: Recipe, field: Field) -> Result<Self, RecipeError> {
        check(&recipe)?;
        Ok(Self { recipe, field, dirty: DirtyPatches::new(), scratch: Scratch::default() })
    }

    /// The recipe.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Changes the recipe, from the next update on.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn set_recipe(&mut self, recipe: Recipe) -> Result<(), RecipeError> {
        check(&recipe)?;
        self.recipe = recipe;
        self.dirty.invalidate();
        Ok(())
    }

    /// The values as of the last update.
    pub fn view(&self) -> Mix<'_> {
        self.field.view().into()
    }

    fn refresh<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        stack: &Stack<T>,
    ) -> Result<(), QueryError> {
        let (topology, frame) = (terrain.topology(), terrain.topology().frame());
        if frame != self.field.frame() {
            return Err(QueryError::OtherMap);
        }
        // A layer that is missing is reported when the recipe runs.
        let inputs = self.recipe.layers().filter_map(|layer| stack.view(layer).ok());
        let has_changes = !self.dirty.catch_up(frame, inputs).is_empty();
        let normalizes = self.recipe.steps().contains(&Step::Transform(Transform::Normalize));
        let is_local = !(self.dirty.is_everything() || (normalizes && has_changes));

        let candidates = &mut self.scratch.candidates;
        candidates.clear(None);
        if is_local {
            let runs = self.dirty.patches().iter().flat_map(|patch| patch.runs(frame));
            runs.for_each(|run| candidates.push_run(frame, run));
            if let Some(grid) = topology.as_grid().filter(|grid| grid.is_masked()) {
                candidates.retain(|cell| grid.contains(cell));
            }
        } else {
            topology.runs(|run| candidates.push_run(frame, run));
        }
        let area = Area::map(terrain);
        let mut query = Query::new(&mut self.scratch, stack, &area, None)?;
        query.zero_scores();
        query.run(self.recipe.steps())?;
        query.finish();
        self.store(is_local);
        Ok(())
    }

    /// Copies the scores to the field, with 0 where there is none.
    fn store(&mut self, is_local: bool) {
        let values = if !is_local {
            let values = self.field.edit_all();
            values.fill(0.0);
            values
        } else if let Some((&last, others)) = self.dirty.patches().split_last() {
            fn clear(field: &mut Field, patch: Patch) -> &mut [f32] {
                let frame = field.frame();
                let values = field.edit(patch);
                patch.runs(frame).for_each(|run| values[run.range()].fill(0.0));
                values
            }
            others.iter().for_each(|&patch| _ = clear(&mut self.field, patch));
            clear(&mut self.field, last)
        } else {
            return;
        };
        let candidates = &self.scratch.candidates;
        for (strip, scores) in candidates.strips.iter().zip(&candidates.scores) {
            let values = &mut values[strip.start.index()..][..scores.0.len()];
            match strip.bits {
                ALL_LANES => values.copy_from_slice(&scores.0),
                bits => set_bits(bits).for_each(|lane| values[lane] = scores.0[lane]),
            }
        }
    }
}

/// A copy leaves out the scratch, and `clone_from` reuses the field's memory.
impl Clone for RecipeLayer {
    fn clone(&self) -> Self {
        let Self { recipe, field, dirty, scratch: _ } = self;
        Self {
            recipe: recipe.clone(),
            field: field.clone(),
            dirty: dirty.clone(),
            scratch: Scratch::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.recipe.clone_from(&source.recipe);
        self.field.clone_from(&source.field);
        self.dirty.clone_from(&source.dirty);
    }
}

fn check(recipe: &Recipe) -> Result<(), RecipeError> {
    recipe.check()?;
    let needs_asker = |step: &Step| matches!(step, Step::Join(_, term) if term.needs_asker());
    if recipe.steps().iter().any(needs_asker) { Err(RecipeError::NeedsAsker) } else { Ok(()) }
}

impl<T: Topology> Layer<T> for RecipeLayer {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        let outcome = self.refresh(update.terrain(), update.earlier());
        outcome.inspect_err(|_| self.dirty.invalidate()).map_err(|error| match error {
            QueryError::UnknownLayer => {
                LayerError::message("its recipe reads a layer that does not come before it")
            }
            error => error.into(),
        })
    }

    fn view(&self) -> Mix<'_> {
        self.view()
    }

    fn as_clone(&self) -> Option<&dyn CloneLayer<T>> {
        Some(self)
    }
}

impl<'a> From<&'a RecipeLayer> for Mix<'a> {
    fn from(layer: &'a RecipeLayer) -> Self {
        layer.view()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::RecipeLayer;

    /// The values are kept too, since the layers that they came from may have moved on.
    #[derive(Serialize, Deserialize)]
    struct Saved<R, F> {
        recipe: R,
        field: F,
    }

    impl Serialize for RecipeLayer {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved { recipe: &self.recipe, field: &self.field }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for RecipeLayer {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { recipe, field } = Saved::deserialize(deserializer)?;
            Self::with_field(recipe, field).map_err(de::Error::custom)
        }
    }
}
