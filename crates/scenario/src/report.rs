//! The answers to all of a file's questions, as the command gives them.

mod json;
mod summary;

use defilade::prelude::*;
use defilade::query::Explanation;

use crate::ask::Asking;
use crate::question::{Question, Reading};
use crate::read::too_much_memory;
use crate::{Answer, Asker, Board, ScenarioError, Scratch};

/// Each explanation scores the whole area again.
const MAX_EXPLAINED: usize = 10;

/// Which cells of each `best` question a [`Report`] explains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Explain {
    /// None.
    #[default]
    Nothing,
    /// The first ten that it chose.
    Chosen,
    /// The one at this position, chosen or not.
    At([i32; 2]),
}

/// The answer to every question in a file. Its serde form is what `defilade run --json` prints.
#[derive(Debug)]
pub struct Report<'a> {
    board: &'a Board,
    outcomes: Vec<Outcome<'a>>,
}

/// One question in a [`Report`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome<'a> {
    /// The name of the question.
    pub name: &'a str,
    /// Its answer.
    pub answer: Answer,
    /// If it chose no cell, or was to go to a cell that none chose: what removed the last cells.
    pub reason: Option<String>,
    /// The scores that were to be [explained](Explain).
    pub explanations: Vec<Explanation>,
}

impl<'a> Report<'a> {
    /// Each question, in the order of the file.
    pub fn outcomes(&self) -> &[Outcome<'a>] {
        &self.outcomes
    }
}

impl Board {
    /// Answers every question for the asker that the file gives it.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask); or if a weighted sum is too large to hold in any cell, or the
    /// routes take more memory than a scenario may.
    pub fn run(&self, explain: Explain) -> Result<Report<'_>, ScenarioError> {
        let (mut outcomes, mut spare_bytes) = (Vec::<Outcome>::new(), self.rules.spare_bytes);
        for query in &self.rules.queries {
            let asking = self.asking(query, &Asker::default())?;
            asking.check_sum()?;
            let choice = asking.chooser().map(|index| &outcomes[index]);
            // The limit on memory counts the scratch of one question at a time, so none is kept.
            let answer = asking.answer_given(&mut Scratch::new(), choice.map(|it| &it.answer))?;
            if let Some(route) = answer.route() {
                // A list may have twice the room that it uses.
                let bytes = 2 * size_of_val(route.positions()) as u64;
                spare_bytes = spare_bytes
                    .checked_sub(bytes)
                    .ok_or_else(|| asking.fault(too_much_memory()))?;
            }
            let reason = match choice {
                Some(Outcome { name, reason: Some(why), .. }) => {
                    Some(format!("`{name}` chose no cell: {why}"))
                }
                _ => asking.why_no_cell(&answer)?,
            };
            let explanations = asking.explanations(&answer, explain)?;
            outcomes.push(Outcome { name: &query.name, answer, reason, explanations });
        }
        Ok(Report { board: self, outcomes })
    }
}

impl Asking<'_> {
    /// Refuses weights whose sum is not finite in some cell. It reads the whole map, which is why a
    /// game's own questions go without.
    fn check_sum(&self) -> Result<(), ScenarioError> {
        let Some(weights) = self.question().weights() else { return Ok(()) };
        let mix =
            self.board.stack.mix(weights.iter().copied()).map_err(|cause| self.fault(cause))?;
        let mut is_finite = true;
        self.board.terrain.grid().for_each_cell(|cell| is_finite &= mix.get(cell).is_finite());
        match is_finite {
            true => Ok(()),
            false => Err(self.fault("the weighted sum is too large to hold: use smaller weights")),
        }
    }

    fn why_no_cell(&self, answer: &Answer) -> Result<Option<String>, ScenarioError> {
        let is_empty = match answer {
            Answer::Cells(cells) => cells.is_empty(),
            _ => answer.spot().is_none(),
        };
        let question = self.question();
        let Some(extent) = question.extent().filter(|_| is_empty && question.chooses()) else {
            return Ok(None);
        };
        let (recipe, otherwise) = match question {
            Question::Scored(.., Reading::Top { count: 0, .. } | Reading::Peaks { count: 0 }) => {
                return Ok(Some("its `count` is 0".into()));
            }
            Question::Scored(scoring, ..) => {
                (&scoring.recipe, "no score is in the range of `nearest`")
            }
            _ => (&Recipe::new(), "no cell of the area meets the question"),
        };
        let removal = self
            .with_area(extent, &mut None, |area| Ok(recipe.why_empty(&self.board.stack, area)?));
        Ok(Some(
            removal
                .map_err(|cause| self.fault(cause))?
                .map_or(otherwise.into(), |it| it.to_string()),
        ))
    }

    fn explanations(
        &self,
        answer: &Answer,
        explain: Explain,
    ) -> Result<Vec<Explanation>, ScenarioError> {
        let cells = match explain {
            _ if !self.question().chooses() => Vec::new(),
            Explain::Nothing => Vec::new(),
            Explain::Chosen => answer
                .spots()
                .into_iter()
                .flatten()
                .take(MAX_EXPLAINED)
                .map(|spot| spot.at)
                .collect(),
            Explain::At(at) => vec![at],
        };
        cells.into_iter().filter_map(|at| self.explain(at).transpose()).collect()
    }
}
