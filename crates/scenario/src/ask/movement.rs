//! Answers the questions about movement.

use defilade::path::{Atlas, PathError};
use defilade::prelude::*;

use super::{Asking, Scratch};
use crate::error::Unplaced;
use crate::question::{FieldOfGoals, Goal, Moves, Path, Places, Question, Weights};
use crate::{Answer, Impossible};

/// A fact about the map is an answer, and any other error is a fault in the question.
fn impossible(error: PathError) -> Unplaced<Answer> {
    Ok(Answer::Impossible(match error {
        PathError::StartBlocked => Impossible::StartBlocked,
        PathError::GoalBlocked => Impossible::GoalBlocked,
        PathError::Unreachable => Impossible::Unreachable,
        error => return Err(error.into()),
    }))
}

impl<'a> Asking<'a> {
    /// The index of the query that chooses this one's goal, if one does.
    #[inline]
    pub(crate) fn chooser(&self) -> Option<usize> {
        match self.question() {
            &Question::Path(Path { goal: Goal::Chosen(index), .. }) => Some(index),
            _ => None,
        }
    }

    fn danger(&self, weights: &Weights) -> Unplaced<Mix<'a>> {
        Ok(self.board.stack.mix(weights.iter().copied())?)
    }

    pub(super) fn path(
        &self,
        scratch: &mut Scratch,
        path: &'a Path,
        choice: Option<&Answer>,
    ) -> Unplaced<Answer> {
        let chosen = choice.and_then(|answer| match answer {
            Answer::Cells(cells) => cells.first().copied(),
            other => other.spot().map(|spot| spot.at),
        });
        let mut request = match (&path.goal, chosen) {
            (Goal::Chosen(_), Some(to)) => Request::new(self.from(), to),
            (Goal::Chosen(_), None) => return impossible(PathError::Unreachable),
            (Goal::Nearest(Places::Target), _) => Request::new(self.from(), self.target()),
            (Goal::Nearest(goals), _) => Request::to_nearest(self.from(), self.positions(goals)),
        };
        request = request
            .with_mover(self.mover)
            .with_partial(path.is_partial)
            .with_smoothing(path.is_smooth);
        request = match path.goal_radius {
            Some(radius) => request.with_edge_range(path.range.unwrap_or(0.0), radius),
            None => path.range.into_iter().fold(request, Request::with_range),
        };
        request = path.turn_cost.into_iter().fold(request, Request::with_turn_cost);
        request = path.snap.into_iter().fold(request, Request::with_snap);
        request = path.ceiling.into_iter().fold(request, Request::with_ceiling);

        let (terrain, danger) = (&self.board.terrain, self.danger(&path.avoid)?);
        let Scratch { router, atlases, .. } = scratch;
        let route = match path.uses_atlas {
            true => router.find(
                &atlas(atlases, terrain, self.mover.class()).over(terrain),
                &request,
                danger,
            ),
            false => router.find(terrain, &request, danger),
        };
        route.map_or_else(impossible, |route| Ok(Answer::Route(Box::new(route.clone()))))
    }

    pub(super) fn field(&self, field: &'a FieldOfGoals) -> Unplaced<Answer> {
        let mut goals = Goals::new(self.positions(&field.goals)).with_mover(self.mover);
        goals = field
            .weighted_goals
            .iter()
            .fold(goals, |goals, &(at, start)| goals.with_goal(at, start));
        goals = field.boldness.into_iter().fold(goals, Goals::with_flight);
        let flow = FlowField::new(&self.board.terrain, &goals, self.danger(&field.avoid)?)?;
        if field.is_flow {
            return Ok(Answer::Flow(Box::new(flow)));
        }
        let distances = flow.to_field(f32::NAN);
        let mut runs = distances.frame().runs();
        if runs.any(|run| distances.values()[run.range()].iter().any(|it| it.is_infinite())) {
            return Err(PathError::Overflow.into());
        }
        Ok(Answer::Distances(Box::new(distances)))
    }

    pub(super) fn moves(
        &self,
        range: &mut Option<MoveRange>,
        moves: &'a Moves,
    ) -> Unplaced<Answer> {
        let found = self.move_range(range, moves)?;
        found.map_or_else(impossible, |range| Ok(Answer::Moves(range.arrivals().collect())))
    }

    /// Finds a range in the memory of the last. The inner error is the search's own.
    pub(super) fn move_range<'r>(
        &self,
        range: &'r mut Option<MoveRange>,
        moves: &'a Moves,
    ) -> Unplaced<Result<&'r MoveRange, PathError>> {
        let turns = match &moves.depots {
            Some(depots) => Turns::supply(self.positions(depots), moves.points),
            None => Turns::new(self.from(), moves.points),
        };
        let turns = turns
            .with_spent(moves.spent)
            .with_short_last_step(moves.has_short_last_step)
            .with_safest_way(moves.takes_safest_way)
            .with_allies(self.positions(&moves.allies))
            .with_count(moves.turns)
            .with_mover(self.mover)
            .with_minimum_move(moves.has_minimum_move)
            .with_enemies(self.positions(&moves.enemies))
            .with_blocked(self.positions(&moves.blocked))
            .with_zones(self.positions(&moves.zones));
        let (terrain, danger) = (&self.board.terrain, self.danger(&moves.avoid)?);
        Ok(match range {
            Some(range) => range.rebuild(terrain, &turns, danger).map(|()| &*range),
            None => MoveRange::new(terrain, &turns, danger).map(|new| &*range.insert(new)),
        })
    }
}

/// The atlas of a class, brought up to date with the terrain.
fn atlas<'a>(atlases: &'a mut Vec<Atlas>, terrain: &Terrain, class: Class) -> &'a Atlas {
    let index = atlases.iter().position(|atlas| atlas.class() == class).unwrap_or_else(|| {
        atlases.push(Atlas::new(terrain, class));
        atlases.len() - 1
    });
    atlases[index].update(terrain);
    &atlases[index]
}
