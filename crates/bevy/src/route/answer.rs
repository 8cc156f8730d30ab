//! Answers one request, and tells when that answer has gone stale.

use std::borrow::Cow;
use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Vec2, Vec3};
use defilade::grid::{Grid, MixRevision, Revision, Topology};
use defilade::path::Route;
use defilade_scenario::{Answer, Asker, Board, Impossible, Scratch};

use super::{Directions, RouteGoal, RouteRequest, RouteStatus};
use crate::plane::cell_size;
use crate::pose::{Poses, locate};
use crate::problem::{Culprit, Fault};
use crate::{Plane, Unit};

/// What an answer was built on.
#[derive(Clone)]
pub(super) struct Basis {
    terrain: Revision,
    danger: MixRevision,
    kind: Option<Cow<'static, str>>,
    target: Option<[i32; 2]>,
    /// The cells from where the entity was last seen to the end, or only the start if there is no
    /// route.
    cells_ahead: VecDeque<[i32; 2]>,
}

/// An entity that asks, as it is now.
struct Traveller<'a> {
    asker: Asker<'static>,
    kind: Option<&'a Cow<'static, str>>,
    point: Vec3,
    at: [i32; 2],
    target: Option<[i32; 2]>,
}

#[derive(SystemParam)]
pub(crate) struct Travellers<'w, 's> {
    plane: Res<'w, Plane>,
    poses: Poses<'w, 's>,
    units: Query<'w, 's, &'static Unit>,
}

impl Travellers<'_, '_> {
    /// The error is `None` if there is nothing to report: a goal that was despawned is no mistake,
    /// and a unit that the board refused has been reported already.
    fn get(
        &self,
        board: &Board,
        entity: Entity,
        goal: RouteGoal,
    ) -> Result<Traveller<'_>, Option<Fault>> {
        let (grid, pose) = (board.terrain().grid(), self.poses.get(entity).ok_or(None)?);
        let kind = self.units.get(entity).ok().map(|unit| &unit.kind);
        let at = locate(&pose, *self.plane, grid)?;
        // The unit may have been moved since the board took its place, earlier in this tick.
        let asker = match kind {
            Some(_) => board
                .position(entity.to_bits())
                .map(|_| Asker::unit(entity.to_bits()))
                .ok_or(None)?
                .standing_at(at),
            None => Asker::at(at),
        };
        let goal = match goal {
            RouteGoal::AsWritten => None,
            RouteGoal::Point(point) => Some(point),
            RouteGoal::Entity(other) => Some(self.poses.get(other).ok_or(None)?.translation),
        };
        let target = goal.map(|point| {
            let off =
                || Fault::new(Culprit::RouteRequest, format!("its goal {point} is off the map"));
            grid.position_at(self.plane.to_board(point)).ok_or_else(off)
        });
        let target = target.transpose()?;
        let asker = target.map_or(asker, |target| asker.with_target(target));
        Ok(Traveller { asker, kind, point: pose.translation, at, target })
    }

    /// The directions, and what they were built on if all of that can be watched. The error is as
    /// for [`get`](Self::get).
    pub(super) fn answer(
        &self,
        board: &Board,
        entity: Entity,
        RouteRequest { question, goal }: &RouteRequest,
        scratch: &mut Scratch,
    ) -> Result<(Directions, Option<Basis>), Option<Fault>> {
        let traveller = self.get(board, entity, *goal)?;
        let answer = board.ask_with(scratch, question, traveller.asker);
        let answer = answer.map_err(|error| Fault::new(Culprit::RouteRequest, error))?;
        let directions = match &answer {
            Answer::Route(route) => {
                directions(route, &traveller, *self.plane, board.terrain().grid())
            }
            Answer::Impossible(Impossible::StartBlocked) => {
                Directions::none(RouteStatus::StartBlocked)
            }
            Answer::Impossible(Impossible::GoalBlocked) => {
                Directions::none(RouteStatus::GoalBlocked)
            }
            Answer::Impossible(_) => Directions::none(RouteStatus::Unreachable),
            _ => {
                let message = format!("the answer to {question:?} is not a route");
                return Err(Some(Fault::new(Culprit::RouteRequest, message)));
            }
        };
        let basis = board.danger_of_fixed_route(question, &traveller.asker).map(|danger| {
            let cells = answer.route().map_or(vec![traveller.at], |it| it.positions().to_vec());
            Basis {
                terrain: board.terrain().revision(),
                danger: danger.revision(),
                kind: traveller.kind.cloned(),
                target: traveller.target,
                cells_ahead: cells.into(),
            }
        });
        Ok((directions, basis))
    }

    /// An answer's basis, brought up to now, or `None` if the answer is stale.
    pub(super) fn renew(
        &self,
        board: &Board,
        entity: Entity,
        request: &RouteRequest,
        mut basis: Basis,
    ) -> Option<Basis> {
        let now = self.get(board, entity, request.goal).ok()?;
        let passed = basis.cells_ahead.iter().position(|&at| at == now.at)?;
        basis.cells_ahead.drain(..passed);
        let danger = board.danger_of_fixed_route(&request.question, &now.asker)?;
        let is_same = (basis.kind.as_ref(), basis.target) == (now.kind, now.target)
            && board.terrain().edits_since(basis.terrain)?.all(|edit| !edit.movement)
            && danger.changes_since(&basis.danger)?.next().is_none();
        is_same.then(|| Basis { terrain: board.terrain().revision(), ..basis })
    }
}

fn directions(route: &Route, traveller: &Traveller, plane: Plane, grid: &Grid) -> Directions {
    let points: Vec<_> = match route.points() {
        [] => route.waypoints().iter().map(|&at| grid.center_of(at)).collect(),
        points => points.to_vec(),
    };
    // A route starts at the centre of the entity's cell. One that is asked for in every tick would
    // pull the entity back there for ever, so that point is left out where it is safe to: a step to a
    // neighbour can start anywhere in the cell, but a longer leg clears the walls only along its line.
    let here = Vec2::from(plane.to_board(traveller.point));
    let is_plain_step = route.points().is_empty() && route.positions()[0] == traveller.at;
    let skips_start = match points[..] {
        [only] => here == Vec2::from(only),
        _ if is_plain_step => true,
        [start, next, ..] => {
            distance_to_leg(here, start.into(), next.into()) <= cell_size(grid) / 64.0
        }
        [] => false,
    };
    let points = points.into_iter().skip(skips_start.into());
    Directions {
        status: if route.is_partial() { RouteStatus::Partial } else { RouteStatus::Found },
        points: points
            .map(|point| plane.to_world(point, plane.height_of(traveller.point)))
            .collect(),
        cost: route.cost(),
    }
}

fn distance_to_leg(point: Vec2, start: Vec2, end: Vec2) -> f32 {
    let (leg, offset) = (end - start, point - start);
    let share = offset.dot(leg) / leg.length_squared().max(f32::MIN_POSITIVE);
    offset.distance(leg * share.clamp(0.0, 1.0))
}
