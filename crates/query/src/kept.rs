//! A recipe that is kept as a layer.

use defilade_grid::{Field, Mix, MixRevision, Patch, Terrain, Topology};
use defilade_influence::{Layer, LayerError, Stack, Update};

use crate::recipe::{Shape, Step};
use crate::{Area, QueryError, Recipe, RecipeError, Scorer};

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
#[derive(Clone, Debug)]
pub struct RecipeLayer {
    recipe: Recipe,
    field: Field,
    /// The state of each layer that the field was scored from, if it has been.
    seen: Option<Vec<MixRevision>>,
    changes: Vec<Patch>,
    scorer: Scorer,
}

impl RecipeLayer {
    /// A layer that is 0 until the stack is next updated.
    ///
    /// # Errors
    /// If the recipe fails its [`check`](Recipe::check), or reads the asker's distance, interest,
    /// present choice or inputs.
    pub fn new<T: Topology>(terrain: &Terrain<T>, recipe: Recipe) -> Result<Self, RecipeError> {
        Self::with_field(recipe, Field::new(terrain.topology().frame()))
    }

    fn with_field(recipe: Recipe, field: Field) -> Result<Self, RecipeError> {
        check(&recipe)?;
        Ok(Self { recipe, field, seen: None, changes: Vec::new(), scorer: Scorer::new() })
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
        (self.recipe, self.seen) = (recipe, None);
        Ok(())
    }

    /// The values as of the last update.
    pub fn view(&self) -> Mix<'_> {
        self.field.view().into()
    }

    /// Lists what changed since the last update, or gives `None` if it is as well to redo it all.
    fn find_changes<T: Topology>(&mut self, stack: &Stack<T>) -> Option<()> {
        self.changes.clear();
        for (layer, seen) in self.recipe.layers().zip(self.seen.as_ref()?) {
            self.changes.extend(stack.view(layer).ok()?.changes_since(seen)?);
        }
        self.changes.sort_unstable_by_key(|patch| (patch.top(), patch.rows()));
        self.changes.dedup();
        let cells: usize = self.changes.iter().map(|patch| patch.top().len() * patch.rows()).sum();
        let normalizes = self.recipe.steps().contains(&Step::Shape(Shape::Normalize));
        (cells == 0 || (!normalizes && cells < self.field.frame().area())).then_some(())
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
        let is_local = self.find_changes(stack).is_some();
        let sheet = &mut self.scorer.work.sheet;
        sheet.clear(None);
        if is_local {
            let runs = self.changes.iter().flat_map(|patch| patch.runs(frame));
            runs.for_each(|run| sheet.push(frame, run));
            if let Some(grid) = topology.as_grid().filter(|grid| grid.is_masked()) {
                sheet.retain(|cell| grid.contains(cell));
            }
        } else {
            topology.runs(|run| sheet.push(frame, run));
        }
        self.scorer.evaluate(&self.recipe, stack, &Area::map(terrain), None)?;
        self.store(is_local);

        let seen = self.seen.get_or_insert_default();
        seen.clear();
        let views = self.recipe.layers().filter_map(|layer| stack.view(layer).ok());
        seen.extend(views.map(|mix| mix.revision()));
        Ok(())
    }

    /// Copies the scores to the field, with 0 where there is none.
    fn store(&mut self, is_local: bool) {
        let values = if !is_local {
            let values = self.field.edit_all();
            values.fill(0.0);
            values
        } else if let Some((&last, others)) = self.changes.split_last() {
            fn wipe(field: &mut Field, patch: Patch) -> &mut [f32] {
                let frame = field.frame();
                let values = field.edit(patch);
                patch.runs(frame).for_each(|run| values[run.range()].fill(0.0));
                values
            }
            others.iter().for_each(|&patch| _ = wipe(&mut self.field, patch));
            wipe(&mut self.field, last)
        } else {
            return;
        };
        let sheet = &self.scorer.work.sheet;
        for (block, scores) in sheet.blocks.iter().zip(&sheet.scores) {
            let values = &mut values[block.start as usize..][..scores.0.len()];
            match block.mask {
                u16::MAX => values.copy_from_slice(&scores.0),
                _ => block.lanes().for_each(|lane| values[lane] = scores.0[lane]),
            }
        }
    }
}

fn check(recipe: &Recipe) -> Result<(), RecipeError> {
    recipe.check()?;
    let needs_asker = |step: &Step| matches!(step, Step::Join(_, term) if term.needs_asker());
    if recipe.steps().iter().any(needs_asker) { Err(RecipeError::NeedsAsker) } else { Ok(()) }
}

impl<T: Topology> Layer<T> for RecipeLayer {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        self.refresh(update.terrain(), update.earlier()).map_err(|error| match error {
            QueryError::UnknownLayer => {
                LayerError::message("its recipe reads a layer that does not come before it")
            }
            error => error.into(),
        })
    }

    fn view(&self) -> Mix<'_> {
        self.view()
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
