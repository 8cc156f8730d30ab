//! Puts the rules' questions to the typed crates.

mod area;
mod army;
mod movement;
mod ready;
mod staleness;

use std::borrow::Cow;
use std::fmt;

pub(crate) use army::choices_for;
use defilade::army::{Assigner, Buildable, openings, spotter_places};
use defilade::layers::Faction;
use defilade::path::{Atlas, Mover};
use defilade::prelude::*;
use defilade::query::{Batch, Explanation, cover_against, line_of_fire};

use crate::board::{Tracked, not_on_board};
use crate::error::{Fault, Unplaced};
use crate::question::{Bulk, Extent, Position, Query, Question, Reading, Shape};
use crate::role::turned;
use crate::{Answer, Asker, Board, Impossible, ScenarioError, suggest};

/// Reusable scratch for questions. Keep one for each thread that asks.
///
/// It serves any board, and no answer depends on an earlier one.
#[derive(Default)]
pub struct Scratch {
    scorer: Scorer,
    batch: Batch,
    vision: Vision,
    router: Router,
    atlases: Vec<Atlas>,
    range: Option<MoveRange>,
    assigner: Assigner,
}

impl Scratch {
    /// Scratch that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}

/// A question with its asker looked up. All that the query [needs](crate::question::Needs) is here.
#[derive(Clone, Copy)]
pub(crate) struct Asking<'a> {
    pub(crate) board: &'a Board,
    pub(crate) query: &'a Query,
    variant: usize,
    unit: Option<&'a Tracked>,
    at: Option<Position>,
    faction: Option<Faction>,
    mover: Mover,
    facing: f32,
    target: Option<Position>,
    present: Option<Position>,
}

impl Board {
    /// Answers a named question for a unit's id, a position or any [`Asker`].
    ///
    /// This allocates. In a game's loop, use [`ask_with`](Self::ask_with).
    ///
    /// # Errors
    /// If the rules have no such question, the unit is not on the board, a position is off the map,
    /// or neither the file nor the asker gives something that the question needs.
    pub fn ask<'a>(
        &self,
        name: &str,
        asker: impl Into<Asker<'a>>,
    ) -> Result<Answer, ScenarioError> {
        self.ask_with(&mut Scratch::new(), name, asker)
    }

    /// Like [`ask`](Self::ask), with scratch of yours.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask).
    pub fn ask_with<'a>(
        &self,
        scratch: &mut Scratch,
        name: &str,
        asker: impl Into<Asker<'a>>,
    ) -> Result<Answer, ScenarioError> {
        let (query, asker) = (self.query(name)?, asker.into());
        self.asking(query, &asker)?.answer(scratch, &asker)
    }

    /// Answers a named question for each of many askers, in order. The answers are those of
    /// [`ask`](Self::ask). A `best` question with one answer is put as a [`Batch`], and so is a
    /// `safest-cell`.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask), if any one fails.
    #[doc(alias = "batch")]
    pub fn ask_many<'a>(
        &self,
        scratch: &mut Scratch,
        name: &str,
        askers: impl IntoIterator<Item: Into<Asker<'a>>>,
    ) -> Result<Vec<Answer>, ScenarioError> {
        self.answer_each(scratch, self.query(name)?, askers.into_iter().map(Into::into))
    }

    pub(crate) fn answer_each<'a>(
        &self,
        scratch: &mut Scratch,
        query: &Query,
        askers: impl Iterator<Item = Asker<'a>>,
    ) -> Result<Vec<Answer>, ScenarioError> {
        if query.variants[0].as_batch().is_none() {
            return askers.map(|it| self.asking(query, &it)?.answer(scratch, &it)).collect();
        }
        // A batch has one recipe, so the askers are grouped by their variant of the question.
        let (count, variants) = (askers.size_hint().0, query.variants.len());
        let mut groups: Vec<_> =
            (0..variants).map(|_| Vec::with_capacity(count / variants)).collect();
        let mut answers = Vec::with_capacity(count);
        for (index, asker) in askers.enumerate() {
            let asking = self.asking(query, &asker)?;
            groups[asking.variant].push((index, asking));
            answers.push(Answer::Spot(None));
        }
        let mut spots = Vec::new();
        for (group, question) in groups.iter().zip(&query.variants).filter(|it| !it.0.is_empty()) {
            let Some((recipe, extent)) = question.as_batch() else { continue };
            (scratch.batch)
                .best_into(&recipe, &self.stack, group, &mut spots, |(_, it)| it.area(extent, None))
                .map_err(|cause| self.fault(query, cause))?;
            group
                .iter()
                .zip(&spots)
                .for_each(|(&(index, _), &it)| answers[index] = Answer::Spot(it));
        }
        Ok(answers)
    }

    /// Each step's part in the score that a question gives one cell, or what removed the cell.
    /// `None` if the question has no `weights` or `recipe`.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask).
    pub fn explain<'a>(
        &self,
        name: &str,
        asker: impl Into<Asker<'a>>,
        at: [i32; 2],
    ) -> Result<Option<Explanation>, ScenarioError> {
        self.asking(self.query(name)?, &asker.into())?.explain(at)
    }

    /// What a question weighs in every cell of the map, to draw: its scores, or the danger that it
    /// avoids. `None` if it has neither.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask).
    pub fn scores<'a>(
        &self,
        name: &str,
        asker: impl Into<Asker<'a>>,
    ) -> Result<Option<Field>, ScenarioError> {
        let asking = self.asking(self.query(name)?, &asker.into())?;
        let danger = asking.question().weights().filter(|weights| !weights.is_empty());
        let (recipe, area) = match (asking.question(), danger) {
            (Question::Scored(scoring, ..), _) => (scoring.recipe.clone(), asking.whole_map()),
            (_, Some(danger)) => (Recipe::sum(danger.clone()), Area::map(&self.terrain)),
            _ => return Ok(None),
        };
        let field = |area: &Area| recipe.scores(&self.stack, area).map(|it| it.to_field(f32::NAN));
        asking
            .with_shooters(area.with_walls(), field)
            .map(Some)
            .map_err(|cause| asking.fault(cause))
    }

    /// The cells that a question is about, after its filters, in reading order. `None` if it has no
    /// area, or that is the whole map.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask).
    pub fn area<'a>(
        &self,
        name: &str,
        asker: impl Into<Asker<'a>>,
    ) -> Result<Option<Vec<[i32; 2]>>, ScenarioError> {
        let asking = self.asking(self.query(name)?, &asker.into())?;
        let is_part = |it: &&Extent| !matches!(it.shape, Shape::Map) || !it.filters.is_empty();
        let Some(extent) = asking.question().extent().filter(is_part) else { return Ok(None) };
        let cells = asking.with_area(extent, &mut None, |area| {
            Ok(Recipe::new().scores(&self.stack, area)?.iter().map(|spot| spot.at).collect())
        });
        cells.map(Some).map_err(|cause| asking.fault(cause))
    }

    #[inline]
    fn query(&self, name: &str) -> Result<&Query, ScenarioError> {
        let unknown = || ScenarioError::new(suggest::unknown("question", name, self.questions()));
        Ok(&self.rules.queries[*self.rules.index_of_query.get(name).ok_or_else(unknown)?])
    }

    /// Places an error at a query's table.
    #[cold]
    fn fault(&self, query: &Query, cause: impl fmt::Display) -> ScenarioError {
        let fault = Fault::new(query.offset, cause).under(format_args!("queries.{}", query.name));
        self.rules.source.error(fault)
    }

    /// What the game says of the asker comes first, then what its unit is, and then what the file
    /// says. Only the file's class and size come before the unit's, as part of the question.
    #[inline(always)]
    pub(crate) fn asking<'a>(
        &'a self,
        query: &'a Query,
        asker: &Asker,
    ) -> Result<Asking<'a>, ScenarioError> {
        let written = &query.asker;
        let stand_in = written.unit.filter(|_| self.units.are_stand_ins && asker.at.is_none());
        let unit = match asker.unit.or(stand_in) {
            Some(id) => Some(self.units.get(id).ok_or_else(|| not_on_board(id))?),
            None => None,
        };
        let placement = unit.map(|unit| &unit.state.placement);
        let kind = unit.map(|unit| &self.rules.kinds[unit.state.kind]);
        let class = written.class.or(kind.map(|it| it.class)).unwrap_or(Class::WALKING);
        let faction = match asker.faction {
            Some(name) => Some(self.rules.names.faction(name).map_err(ScenarioError::new)?),
            None => placement.and_then(|it| it.faction).or(written.faction),
        };
        let at = asker.at.or(placement.map(|it| it.at)).or(written.from);
        let (target, needs) = (asker.target.or(written.target), &query.needs);
        let lack = (needs.from.filter(|_| at.is_none()))
            .or(needs.target.filter(|_| target.is_none()))
            .or(needs.faction.filter(|_| faction.is_none()));
        if let Some(message) = lack {
            return Err(self.fault(query, message));
        }
        Ok(Asking {
            board: self,
            query,
            variant: query.variant(faction, class),
            unit,
            at,
            faction,
            mover: written.bulk.or(kind.map(|it| it.bulk)).unwrap_or(Bulk::POINT).mover(class),
            facing: placement.map_or(written.facing, |it| it.facing),
            target,
            present: asker.present.or(written.present),
        })
    }
}

impl<'a> Asking<'a> {
    #[inline]
    pub(crate) fn question(&self) -> &'a Question {
        &self.query.variants[self.variant]
    }

    pub(crate) fn fault(&self, cause: impl fmt::Display) -> ScenarioError {
        self.board.fault(self.query, cause)
    }

    /// Only for a question that needs the asker's position.
    #[inline]
    fn from(&self) -> Position {
        self.at.unwrap_or_default()
    }

    /// Only for a question that needs a target.
    fn target(&self) -> Position {
        self.target.unwrap_or_default()
    }

    /// Answers the question, and first any that chooses its goal.
    #[inline]
    fn answer(&self, scratch: &mut Scratch, asker: &Asker) -> Result<Answer, ScenarioError> {
        let choice = match self.chooser() {
            Some(index) => {
                let chooser = self.board.asking(&self.board.rules.queries[index], asker)?;
                Some(chooser.answer_given(scratch, None)?)
            }
            None => None,
        };
        self.answer_given(scratch, choice.as_ref())
    }

    /// `choice` is the answer of the [`chooser`](Self::chooser).
    #[inline]
    pub(crate) fn answer_given(
        &self,
        scratch: &mut Scratch,
        choice: Option<&Answer>,
    ) -> Result<Answer, ScenarioError> {
        self.dispatch(scratch, choice).map_err(|cause| self.fault(cause))
    }

    #[inline]
    fn dispatch(&self, scratch: &mut Scratch, choice: Option<&Answer>) -> Unplaced<Answer> {
        let terrain = &self.board.terrain;
        Ok(match self.question() {
            &Question::Scored(.., Reading::Assign { group, spacing }) => {
                self.assign(scratch, group, spacing)?
            }
            Question::Scored(scoring, extent, reading) => {
                self.with_area(extent, &mut scratch.range, |area| {
                    self.read(&mut scratch.scorer, &scoring.recipe, area, *reading)
                })?
            }
            Question::Ready(ready, extent) => {
                self.with_area(extent, &mut scratch.range, |area| {
                    self.ready(&mut scratch.scorer, &mut scratch.router, ready, extent, area)
                })?
            }
            Question::Path(path) => self.path(scratch, path, choice)?,
            Question::Field(field) => self.field(field)?,
            Question::Moves(moves) => self.moves(&mut scratch.range, moves)?,
            Question::Visible(sight) => {
                let seen =
                    scratch.vision.look(terrain, self.from(), turned(*sight, self.facing))?;
                let mut cells: Vec<_> = seen.positions().collect();
                cells.sort_unstable_by_key(|&[column, row]| (row, column));
                Answer::Visible(cells)
            }
            Question::LineOfSight(sight) => {
                let sight = turned(*sight, self.facing);
                Answer::Sees(line_of_sight(terrain, self.from(), self.target(), sight)?)
            }
            Question::WallOff(request, ground) => {
                let request = request.clone().with_class(self.mover.class());
                let wall = request.find(terrain, &*self.buildable(*ground)?)?;
                wall.map_or(Answer::Impossible(Impossible::NoWall), Answer::Wall)
            }
            Question::LineOfFire(weapon) => {
                let (from, target, weapon) =
                    (self.from(), self.target(), turned(*weapon, self.facing));
                Answer::LineOfFire {
                    line: line_of_fire(terrain, from, target, weapon)?,
                    cover: cover_against(terrain, target, from)?,
                }
            }
            Question::Chokes(options) => {
                let options = options.clone().with_class(self.mover.class());
                Answer::Chokes(Box::new(Regions::find_with(terrain, &options)))
            }
            Question::Openings(obstacle) => {
                Answer::Openings(openings(terrain, self.mover.class(), obstacle)?)
            }
            &Question::SpotterPlaces { range, rise } => Answer::Cells(
                spotter_places(terrain, range, rise)?.iter().map(|it| it.at).collect(),
            ),
            Question::Army(decision, group) => {
                self.decide(&mut scratch.assigner, decision, *group)?
            }
        })
    }

    /// The ground that the map lets be built on, less the cells where `layer` is not above 0.
    fn buildable(&self, layer: Option<LayerRef>) -> Unplaced<Cow<'a, Buildable>> {
        let (grid, of_map) = (self.board.terrain.grid(), self.board.rules.buildable.as_ref());
        let Some(layer) = layer else {
            return Ok(of_map.map_or_else(|| Cow::Owned(Buildable::new(grid)), Cow::Borrowed));
        };
        let values = self.board.stack.view(layer)?;
        Ok(Cow::Owned(Buildable::from_fn(grid, |at| {
            of_map.is_none_or(|ground| ground.get(at))
                && grid.cell(at).is_some_and(|cell| values.get(cell) > 0.0)
        })))
    }

    #[inline]
    fn read(
        &self,
        scorer: &mut Scorer,
        recipe: &Recipe,
        area: &Area,
        reading: Reading,
    ) -> Unplaced<Answer> {
        let stack = &self.board.stack;
        if let Reading::Best = reading {
            return Ok(Answer::Spot(scorer.best(recipe, stack, area)?));
        }
        let mut scores = scorer.scores(recipe, stack, area)?;
        Ok(match reading {
            Reading::Values => Answer::Values(Box::new(scores.to_field(f32::NAN))),
            Reading::Best => Answer::Spot(scores.best()),
            Reading::Top { count, spacing: None } => {
                Answer::Spots(scores.ranked().take(count).collect())
            }
            Reading::Top { count, spacing: Some(gap) } => {
                Answer::Spots(scores.spaced(gap)?.take(count).collect())
            }
            Reading::Peaks { count } => Answer::Spots(scores.peaks().take(count).collect()),
            Reading::Pick { margin, seed } => {
                // Each unit draws for itself, or a crowd would all pick the same cell.
                let seed = seed.wrapping_add(self.unit.map_or(0, |unit| unit.state.id));
                Answer::Spot(scores.pick(margin, seed)?)
            }
            Reading::Nearest([low, high]) => Answer::Spot(scores.nearest(low..=high)?),
            Reading::Total => Answer::Total { sum: scores.sum(), count: scores.len() },
            Reading::Gradient => Answer::Gradient(scores.gradient(self.from())),
            Reading::Site { size, range, ground } => Answer::Site(
                self.buildable(ground)?.best_site(&self.board.terrain, &scores, size, range)?,
            ),
            Reading::Assign { .. } => return Err("one unit's scores assign no group".into()),
        })
    }

    pub(crate) fn explain(&self, at: Position) -> Result<Option<Explanation>, ScenarioError> {
        let Question::Scored(scoring, extent, _) = self.question() else { return Ok(None) };
        let explanation = self.with_area(extent, &mut None, |area| {
            Ok(scoring.recipe.explain(&self.board.stack, area, at)?)
        });
        explanation.map(Some).map_err(|cause| self.fault(cause))
    }
}
