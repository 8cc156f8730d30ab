//! The `[queries.…]` tables.

use defilade::prelude::*;
use defilade::query::WrittenRecipe;
use serde::Deserialize;
use toml::Spanned;

use super::Builder;
use super::table::Table;
use super::values::{self, Length, Placed, Position, Weights, Whole, WrittenWeights};
use crate::failure::{At, Fault};
use crate::suggest;

pub(crate) struct Query {
    pub(crate) name: String,
    /// Where it is written.
    pub(crate) offset: usize,
    pub(crate) question: Question,
}

pub(crate) enum Question {
    Values(Scoring),
    Best(Best),
    Path { from: [i32; 2], to: Goal, avoid: Weights },
    Distances { goals: Vec<[i32; 2]>, avoid: Weights },
    Visible { from: [i32; 2], radius: f32 },
    Chokes,
}

pub(crate) enum Scoring {
    Weights(Weights),
    Recipe(Recipe),
}

pub(crate) struct Best {
    pub(crate) scoring: Scoring,
    pub(crate) scope: Scope,
    pub(crate) count: usize,
    pub(crate) spacing: Option<f32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Map(Option<[i32; 2]>),
    Disc([i32; 2], f32),
    Walk([i32; 2], f32),
}

pub(crate) enum Goal {
    At([i32; 2]),
    /// The first cell in the answer to the query with this index.
    Chosen(usize),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ask {
    Values,
    Best,
    Path,
    Distances,
    Visible,
    Chokes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenValues {
    weights: Option<WrittenWeights>,
    recipe: Option<Spanned<WrittenRecipe>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBest {
    weights: Option<WrittenWeights>,
    recipe: Option<Spanned<WrittenRecipe>>,
    from: Option<Spanned<Position>>,
    radius: Option<Length>,
    walk: Option<Length>,
    count: Option<Whole>,
    spacing: Option<Length>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPath {
    from: Spanned<Position>,
    to: Spanned<toml::Value>,
    #[serde(default)]
    avoid: WrittenWeights,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenDistances {
    goals: Vec<Spanned<Position>>,
    #[serde(default)]
    avoid: WrittenWeights,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenVisible {
    from: Spanned<Position>,
    radius: Length,
}

impl Builder {
    pub(super) fn add_query(&mut self, name: &str, mut table: Table) -> Result<(), Fault> {
        let (offset, terms, stack) = (table.offset, table.terms(), &self.stack);
        let locate = |position| values::locate(self.terrain.grid(), &position);
        let question = match table.take_tag("ask")? {
            Ask::Values => {
                let WrittenValues { weights, recipe } = table.read()?;
                Question::Values(self.scoring(weights, recipe, offset)?)
            }
            Ask::Best => Question::Best(self.best(table.read()?, offset)?),
            Ask::Path => {
                let WrittenPath { from, to, avoid } = table.read()?;
                let (from, to) = (locate(from)?, self.goal(to)?);
                Question::Path { from, to, avoid: values::weights(stack, &avoid)? }
            }
            Ask::Distances => {
                let WrittenDistances { goals, avoid } = table.read()?;
                let goals = goals.into_iter().map(locate).collect::<Result<_, _>>()?;
                Question::Distances { goals, avoid: values::weights(stack, &avoid)? }
            }
            Ask::Visible => {
                let WrittenVisible { from, radius } = table.read()?;
                Question::Visible { from: locate(from)?, radius: radius.0 }
            }
            Ask::Chokes => table.allow_only(&["ask"]).map(|()| Question::Chokes)?,
        };
        self.budget.question(&question, &terms).at(offset)?;
        if let Question::Best(_) = question {
            self.choices.insert(name.into(), self.queries.len());
        }
        self.queries.push(Query { name: name.into(), offset, question });
        Ok(())
    }

    fn scoring(
        &self,
        weights: Option<WrittenWeights>,
        recipe: Option<Spanned<WrittenRecipe>>,
        offset: usize,
    ) -> Result<Scoring, Fault> {
        match (weights, recipe) {
            (Some(weights), None) => Ok(Scoring::Weights(values::weights(&self.stack, &weights)?)),
            (None, Some(recipe)) => Ok(Scoring::Recipe(values::recipe(&self.stack, &recipe)?)),
            _ => Err(Fault::new(offset, "give either `weights` or `recipe`")),
        }
    }

    fn best(&self, written: WrittenBest, offset: usize) -> Result<Best, Fault> {
        let from =
            written.from.map(|from| values::locate(self.terrain.grid(), &from)).transpose()?;
        let scope = match (from, written.radius, written.walk) {
            (from, None, None) => Scope::Map(from),
            (Some(from), Some(radius), None) => Scope::Disc(from, radius.0),
            (Some(from), None, Some(budget)) => Scope::Walk(from, budget.0),
            (_, Some(_), Some(_)) => return Err("give `radius` or `walk`, not both").at(offset),
            (None, ..) => return Err("`radius` and `walk` need `from`").at(offset),
        };
        Ok(Best {
            scoring: self.scoring(written.weights, written.recipe, offset)?,
            scope,
            count: written.count.map_or(1, |count| count.0),
            spacing: written.spacing.map(|spacing| spacing.0),
        })
    }

    fn goal(&self, to: Spanned<toml::Value>) -> Result<Goal, Fault> {
        let Some(name) = to.get_ref().as_str() else {
            let position = Position::try_from(to.get_ref().clone()).at(to.offset())?;
            let position = Spanned::new(to.span(), position);
            return values::locate(self.terrain.grid(), &position).map(Goal::At);
        };
        let (index, known) =
            (self.choices.get(name).copied(), self.choices.keys().map(String::as_str));
        let unknown = || suggest::unknown("earlier `best` query", name, known);
        index.map(Goal::Chosen).ok_or_else(unknown).at(to.offset())
    }
}
