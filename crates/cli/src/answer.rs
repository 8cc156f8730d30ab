//! Puts a scenario's questions to the library.

use std::error::Error;

use defilade::path::PathError;
use defilade::prelude::*;
use defilade::query::Explanation;

use crate::failure::{At, Fault};
use crate::scenario::{Best, Goal, Question, Scenario, Scope, Scoring, Weights, too_much_memory};

type Outcome<V> = Result<V, Box<dyn Error>>;

pub(crate) enum Answer {
    /// NaN stands for none, here and in `Distances`.
    Values(Field),
    Best(Vec<Spot>, Vec<Explanation>),
    /// A route, or the name of the reason that there is none.
    Path(Result<Box<Route>, &'static str>),
    Distances(Field),
    Visible(Vec<[i32; 2]>),
    Chokes(Box<Regions>),
}

/// Which cells of a `best` question to explain.
#[derive(Clone, Copy)]
pub(crate) enum Explain {
    None,
    Chosen,
    At([i32; 2]),
}

/// Each explanation scores the whole area again.
const MAX_EXPLAINED: usize = 10;

impl Scenario {
    pub(crate) fn answers(&self, explain: Explain) -> Result<Vec<Answer>, Fault> {
        let (mut answers, mut spare) = (Vec::new(), self.spare);
        for query in &self.queries {
            let answer = self.answer(&query.question, &answers, explain).and_then(|answer| {
                if let Answer::Path(Ok(route)) = &answer {
                    // A list may have twice the room that it uses.
                    let bytes = 2 * size_of_val(route.positions()) as u64;
                    spare = spare.checked_sub(bytes).ok_or_else(too_much_memory)?;
                }
                Ok(answer)
            });
            answers.push(
                answer
                    .at(query.offset)
                    .map_err(|fault| fault.under(format!("queries.{}", query.name)))?,
            );
        }
        Ok(answers)
    }

    fn answer(&self, question: &Question, earlier: &[Answer], explain: Explain) -> Outcome<Answer> {
        let terrain = &self.terrain;
        Ok(match question {
            Question::Values(scoring) => Answer::Values(self.scores(scoring, None)?),
            Question::Best(best) => self.best(best, explain)?,
            Question::Path { from, to, avoid } => {
                Answer::Path(self.path(*from, to, avoid, earlier)?)
            }
            Question::Distances { goals, avoid } => {
                let goals = Goals::new(goals.iter().copied());
                let field = FlowField::new(terrain, &goals, self.mix(avoid)?)?.to_field(f32::NAN);
                if self.any_cell(|cell| field.get(cell).is_infinite()) {
                    return Err(PathError::Overflow.into());
                }
                Answer::Distances(field)
            }
            Question::Visible { from, radius } => {
                Answer::Visible(field_of_view(terrain, *from, Sight::new(*radius))?)
            }
            Question::Chokes => Answer::Chokes(Box::new(Regions::find(terrain))),
        })
    }

    /// A weighted sum that is finite in every cell.
    pub(crate) fn mix(&self, weights: &Weights) -> Outcome<Mix<'_>> {
        let mix = self.stack.mix(weights.iter().copied())?;
        if self.any_cell(|cell| !mix.get(cell).is_finite()) {
            return Err("the weighted sum is too large to hold: use smaller weights".into());
        }
        Ok(mix)
    }

    fn any_cell(&self, test: impl Fn(defilade::grid::Cell) -> bool) -> bool {
        let mut found = false;
        self.terrain.grid().for_each_cell(|cell| found |= test(cell));
        found
    }

    /// The score in every cell, walls too.
    pub(crate) fn scores(&self, scoring: &Scoring, asker: Option<[i32; 2]>) -> Outcome<Field> {
        let area = self.area(Scope::Map(asker)).with_walls();
        Ok(self.recipe(scoring)?.scores(&self.stack, &area)?.to_field(f32::NAN))
    }

    fn recipe(&self, scoring: &Scoring) -> Outcome<Recipe> {
        match scoring {
            Scoring::Weights(weights) => self.mix(weights).map(|_| Recipe::sum(weights.clone())),
            Scoring::Recipe(recipe) => Ok(recipe.clone()),
        }
    }

    fn area(&self, scope: Scope) -> Area<'_> {
        match scope {
            Scope::Map(None) => Area::map(&self.terrain),
            Scope::Map(Some(from)) => Area::map(&self.terrain).with_asker(from),
            Scope::Disc(from, radius) => Area::disc(&self.terrain, from, radius),
            Scope::Walk(from, budget) => Area::walk(&self.terrain, from, budget),
        }
    }

    fn best(&self, best: &Best, explain: Explain) -> Outcome<Answer> {
        let (recipe, area) = (self.recipe(&best.scoring)?, self.area(best.scope));
        let spots = match best.spacing {
            None => recipe.top(&self.stack, &area, best.count)?,
            Some(gap) => recipe.scores(&self.stack, &area)?.spaced(gap)?.take(best.count).collect(),
        };
        let explained = match explain {
            Explain::None => Vec::new(),
            Explain::Chosen => spots.iter().take(MAX_EXPLAINED).map(|spot| spot.at).collect(),
            Explain::At(at) => vec![at],
        };
        let explanations = explained.into_iter().map(|at| recipe.explain(&self.stack, &area, at));
        Ok(Answer::Best(spots, explanations.collect::<Result<_, _>>()?))
    }

    fn path(
        &self,
        from: [i32; 2],
        to: &Goal,
        avoid: &Weights,
        earlier: &[Answer],
    ) -> Outcome<Result<Box<Route>, &'static str>> {
        let to = match *to {
            Goal::At(at) => at,
            Goal::Chosen(query) => match &earlier[query] {
                Answer::Best(spots, _) if !spots.is_empty() => spots[0].at,
                _ => return Ok(Err("unreachable")),
            },
        };
        match Route::find(&self.terrain, from, to, self.mix(avoid)?) {
            Ok(route) => Ok(Ok(Box::new(route))),
            Err(PathError::StartBlocked) => Ok(Err("start-blocked")),
            Err(PathError::GoalBlocked) => Ok(Err("goal-blocked")),
            Err(PathError::Unreachable) => Ok(Err("unreachable")),
            Err(error) => Err(error.into()),
        }
    }
}
