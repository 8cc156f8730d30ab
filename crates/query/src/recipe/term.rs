//! What a step reads.

use defilade_influence::{LayerId, LayerRef, Template};
use defilade_vision::Sight;

use super::{Operand, Recipe, ShooterTerm};
use crate::error::RecipeError;

/// A number in each cell, for a step of a [`Recipe`] to read.
///
/// A layer's handle, a channel, a constant `f32` and another recipe each convert to one. The rest
/// depend on the question, and are made here.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    operand: Operand,
    /// The recipe of an [`Operand::Nested`], and otherwise empty.
    nested: Recipe,
}

impl Term {
    /// The distance from the asker, in cells: on foot in an [`Area::walk`](crate::Area::walk) that
    /// starts at the asker, and direct elsewhere.
    pub fn distance() -> Self {
        Self::of(Operand::Distance)
    }

    /// What a source of strength 1 with this template would give if it stood at the asker. The
    /// template may reach directly, on foot or by sight, but may not move first.
    pub fn interest(template: &Template) -> Self {
        Self::of(Operand::Interest(template.clone()))
    }

    /// 1 at the asker's [present choice](crate::Area::with_present), if any, and 0 elsewhere.
    pub fn present() -> Self {
        Self::of(Operand::Present)
    }

    /// The numbers that each question [gives](crate::Area::with_input) under this name.
    pub fn input(name: impl Into<String>) -> Self {
        Self::of(Operand::Input(name.into()))
    }

    /// The worst [cover](crate::cover_against) that a cell has against the
    /// [shooters](crate::Area::with_shooters) with a [line of fire](crate::line_of_fire) at it: 0 for
    /// none, 0.5 for half and 1 for full. It is 1 too where no enemy has a shot.
    ///
    /// ```
    /// # use defilade_grid::{Grid, Terrain, Tile};
    /// # use defilade_influence::Stack;
    /// use defilade_query::{Area, Recipe, Term};
    /// use defilade_vision::Sight;
    ///
    /// let mut terrain = Terrain::new(Grid::squares(12, 7)?);
    /// terrain.set([4, 2], Tile::LOW_WALL)?;
    /// # let stack = Stack::new(&terrain);
    /// let rifle = Sight::new(12.0);
    /// let shooters = [([10, 3], rifle)];
    /// let post = Recipe::of(Term::cover()).require(Term::shots(rifle), 1.0..).prefer_near(0.01);
    /// let spot = post.best(&stack, &Area::walk(&terrain, [2, 3], 2.0).with_shooters(&shooters))?;
    /// assert_eq!(spot.map(|spot| spot.at), Some([3, 2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cover() -> Self {
        Self::of(Operand::Shooters(ShooterTerm::Cover))
    }

    /// How many of the [shooters](crate::Area::with_shooters) a cell has a
    /// [line of fire](crate::line_of_fire) at, with this weapon.
    pub fn shots(weapon: Sight) -> Self {
        Self::of(Operand::Shooters(ShooterTerm::Shots(weapon)))
    }

    /// How many of the [shooters](crate::Area::with_shooters) a cell [`flanks`](crate::flanks), with
    /// this weapon.
    pub fn flanks(weapon: Sight) -> Self {
        Self::of(Operand::Shooters(ShooterTerm::Flanks(weapon)))
    }

    #[inline]
    fn of(operand: Operand) -> Self {
        Self { operand, nested: Recipe::new() }
    }

    #[inline]
    pub(crate) fn operand(&self) -> &Operand {
        &self.operand
    }

    pub(super) fn into_operand(self) -> Operand {
        self.operand
    }

    /// The recipe that has to be run for the operand's values, if it is a nested one.
    #[inline]
    pub(crate) fn nested(&self) -> Option<&Recipe> {
        matches!(self.operand, Operand::Nested).then_some(&self.nested)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), RecipeError> {
        self.nested.check().and(self.operand.check())
    }
}

impl From<LayerRef> for Term {
    #[inline]
    fn from(layer: LayerRef) -> Self {
        Self::of(Operand::Layer(layer))
    }
}

impl<L> From<LayerId<L>> for Term {
    fn from(layer: LayerId<L>) -> Self {
        LayerRef::from(layer).into()
    }
}

impl From<f32> for Term {
    fn from(constant: f32) -> Self {
        Self::of(Operand::Constant(constant))
    }
}

impl From<Recipe> for Term {
    fn from(recipe: Recipe) -> Self {
        Self { operand: Operand::Nested, nested: recipe }
    }
}

impl From<&Recipe> for Term {
    fn from(recipe: &Recipe) -> Self {
        recipe.clone().into()
    }
}
