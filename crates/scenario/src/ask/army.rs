//! Answers the questions about a group of units.

use defilade::army::{Assigner, Body, Fighter, Formation, Shot, Squads, focus_fire, forecast};
use defilade::layers::{Faction, Stance};
use defilade::prelude::*;

use super::{Asking, Scratch};
use crate::board::Tracked;
use crate::error::Unplaced;
use crate::question::{Bulk, Decision, FormationShape, Question};
use crate::{Answer, Asker, UnitShot};

/// How many of its best cells each of so many units may be given. Without spacing, no best
/// assignment needs more than there are units.
pub(crate) fn choices_for(units: usize) -> usize {
    units.max(64)
}

impl<'a> Asking<'a> {
    pub(super) fn decide(
        &self,
        assigner: &mut Assigner,
        decision: &Decision,
        group: f32,
    ) -> Unplaced<Answer> {
        let is_own = |side| Some(side) == self.faction;
        let stance = |side| self.board.factions()?.stance(self.faction?, side);
        let enemies = || self.fighters(group, |side| stance(side) == Some(Stance::Hostile));
        Ok(match *decision {
            Decision::Forecast { seconds } => {
                let is_ours = |side| is_own(side) || stance(side) == Some(Stance::Allied);
                let ((us, ours), (them, theirs)) = (self.fighters(group, is_ours)?, enemies()?);
                let end = forecast(&ours, &theirs, seconds)?;
                Answer::Forecast {
                    winner: end.winner,
                    margin: end.margin,
                    seconds: end.seconds,
                    ours: us.into_iter().zip(end.ours).collect(),
                    theirs: them.into_iter().zip(end.theirs).collect(),
                }
            }
            Decision::FocusFire => {
                let ((us, ours), (them, theirs)) = (self.fighters(group, is_own)?, enemies()?);
                let shots = focus_fire(&ours, &theirs)?.into_iter().zip(us);
                let shots = shots.filter_map(|(shot, unit)| {
                    let Shot { target, weapon, damage, .. } = shot?;
                    Some(UnitShot { unit, target: them[target], weapon, damage })
                });
                Answer::Shots(shots.collect())
            }
            Decision::Squads { join } => {
                let units = self.members(group, is_own).into_iter();
                let units: Vec<_> = units.map(|it| (it.state.id, self.body(it))).collect();
                let join = join * self.board.terrain.grid().cell_size();
                Answer::Squads(Squads::new(join, join)?.update(&units)?.to_vec())
            }
            Decision::Formation { shape, spacing } => {
                self.form(assigner, &self.members(group, is_own), shape, spacing)?
            }
        })
    }

    /// Puts the question as each unit of the group, and gives each a cell of its own.
    pub(super) fn assign(
        &self,
        scratch: &mut Scratch,
        group: f32,
        spacing: f32,
    ) -> Unplaced<Answer> {
        let (board, grid) = (self.board, self.board.terrain.grid());
        let units = self.members(group, |side| Some(side) == self.faction);
        // With too many, the assigner refuses them whatever their choices.
        let count = if units.len() > Assigner::MAX_UNITS { 0 } else { choices_for(units.len()) };
        let mut choices = Vec::with_capacity(units.len());
        for unit in &units {
            let asker = Asker { target: self.target, ..Asker::unit(unit.state.id) };
            let asking = board.asking(self.query, &asker)?;
            let Question::Scored(scoring, extent, _) = asking.question() else { continue };
            choices.push(asking.with_area(extent, &mut scratch.range, |area| {
                let mut scores = scratch.scorer.scores(&scoring.recipe, &board.stack, area)?;
                Ok(scores.ranked().take(count).collect::<Vec<_>>())
            })?);
        }
        let given = scratch.assigner.assign_cells(grid, &choices, spacing)?;
        let places = units.iter().zip(&choices).zip(given);
        let places = places
            .filter_map(|((unit, own), &it)| Some((unit.state.id, grid.center_of(own[it?].at))));
        Ok(Answer::Places(places.collect()))
    }

    fn form(
        &self,
        assigner: &mut Assigner,
        units: &[&Tracked],
        shape: FormationShape,
        spacing: f32,
    ) -> Unplaced<Answer> {
        let (terrain, grid) = (&self.board.terrain, self.board.terrain.grid());
        let ([from, target], cell) =
            ([self.from(), self.target()].map(|at| grid.center_of(at)), grid.cell_size());
        let formation = match shape {
            FormationShape::Line { width } => {
                Formation::Line { center: from, facing: target, width: width * cell }
            }
            FormationShape::Arc { radius, degrees } => {
                Formation::Arc { focus: target, from, radius: radius * cell, degrees }
            }
            FormationShape::Ring { radius } => {
                Formation::Ring { center: target, radius: radius * cell }
            }
        };
        let bodies: Vec<_> = units.iter().map(|unit| self.body(unit)).collect();
        let widest = bodies.iter().map(|body| body.radius).fold(0.0, f32::max);
        let floor = grid.floor_of(self.target());
        let fits = |point| {
            grid.position_at(point).is_some_and(|at| grid.floor_of(at) == floor)
                && Body::new(point, widest).fits(terrain, self.mover.class())
        };
        let spots = formation.spots(units.len(), spacing * cell, fits)?;
        let points: Vec<_> = bodies.iter().map(|body| body.point).collect();
        let places = units.iter().zip(assigner.assign_nearest(&points, &spots)?);
        Ok(Answer::Places(
            places.filter_map(|(unit, &it)| Some((unit.state.id, spots[it?]))).collect(),
        ))
    }

    /// The units of some factions that are on the asker's floor and within `radius` of it, by id.
    fn members(&self, radius: f32, is_chosen: impl Fn(Faction) -> bool) -> Vec<&'a Tracked> {
        let grid = self.board.terrain.grid();
        let is_near = |from, at| {
            let cells = grid.cell(from).zip(grid.cell(at));
            grid.floor_of(from) == grid.floor_of(at)
                && cells.is_some_and(|(from, at)| grid.plan_distance(from, at) <= radius)
        };
        let units = self.board.units.all.iter().filter(|unit| {
            let placement = &unit.state.placement;
            placement.faction.is_some_and(&is_chosen)
                && self.at.is_none_or(|from| is_near(from, placement.at))
        });
        let mut units: Vec<_> = units.collect();
        units.sort_unstable_by_key(|unit| unit.state.id);
        units
    }

    /// The ids of the [`members`](Self::members) that fight, and they as fighters, measured in cells.
    fn fighters(
        &self,
        radius: f32,
        is_chosen: impl Fn(Faction) -> bool,
    ) -> Unplaced<(Vec<u64>, Vec<Fighter<'a>>)> {
        let (kinds, cell) = (&self.board.rules.kinds, self.board.terrain.grid().cell_size());
        if kinds.iter().all(|kind| kind.fighting.is_none()) {
            return Err("no kind of unit has `health`, so nobody can fight".into());
        }
        let fighters = self.members(radius, is_chosen).into_iter().filter_map(|unit| {
            let (kind, body) = (&kinds[unit.state.kind], self.body(unit));
            let body = Body::new(body.point.map(|it| it / cell), body.radius / cell);
            let share = unit.state.placement.strength;
            Some((unit.state.id, kind.fighting.as_ref()?.fighter(body, kind.class, share)))
        });
        Ok(fighters.unzip())
    }

    /// A unit in world units. One whose kind has no `body` is a point.
    fn body(&self, unit: &Tracked) -> Body {
        let grid = self.board.terrain.grid();
        let radius = match self.board.rules.kinds[unit.state.kind].bulk {
            Bulk::Body { radius, .. } => radius * grid.cell_size(),
            Bulk::Width(_) => 0.0,
        };
        Body::new(unit.state.placement.point_on(grid), radius)
    }
}
