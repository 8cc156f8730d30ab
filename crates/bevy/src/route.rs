//! Routes as components: the request, and the directions that answer it.

mod answer;
mod queue;

use std::borrow::Cow;
use std::collections::VecDeque;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
pub(crate) use queue::{Routes, answer_requests};

/// Keeps an entity's [`Directions`] answered by one of the rules' questions about a route.
///
/// A [`Unit`](crate::Unit) asks as itself, with its faction and way of moving. Any other entity asks
/// from where it stands. The question is asked again when the terrain or the danger that it avoids
/// changes, the goal moves to another cell, or the entity leaves the route. One whose goal is chosen
/// by a score, or is among the units, is asked again whenever its turn comes.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Directions)]
#[doc(alias = "path", alias = "navigate")]
#[non_exhaustive]
pub struct RouteRequest {
    /// The name of a `path` or `flanking-route` query in the rules.
    pub question: Cow<'static, str>,
    /// Where to go.
    #[entities]
    pub goal: RouteGoal,
}

/// Where a [`RouteRequest`] goes.
#[derive(MapEntities, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum RouteGoal {
    /// Wherever the question says.
    #[default]
    AsWritten,
    /// To the cell under a point.
    Point(Vec3),
    /// To the cell that an entity stands in, wherever it goes.
    Entity(#[entities] Entity),
}

impl RouteRequest {
    /// A route to wherever the question says.
    pub fn new(question: impl Into<Cow<'static, str>>) -> Self {
        Self { question: question.into(), goal: RouteGoal::AsWritten }
    }

    /// Goes to a point instead.
    #[must_use]
    pub fn to(self, point: Vec3) -> Self {
        Self { goal: RouteGoal::Point(point), ..self }
    }

    /// Goes after an entity instead.
    #[must_use]
    pub fn after(self, entity: Entity) -> Self {
        Self { goal: RouteGoal::Entity(entity), ..self }
    }
}

/// The answer to an entity's [`RouteRequest`]. It is emptied when the request is removed.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Directions {
    /// Whether there is a route.
    pub status: RouteStatus,
    /// The world points still to head for, at the entity's own height. Take each off when it is
    /// reached, or let [`advance`](Self::advance) do so.
    pub points: VecDeque<Vec3>,
    /// The cost of the whole route when it was found, with its danger.
    pub cost: f32,
}

/// What came of a [`RouteRequest`].
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum RouteStatus {
    /// The request is new or has changed, and its turn has not come. Any points are the last route's.
    #[default]
    Unanswered,
    /// The points lead to the goal.
    Found,
    /// The points lead as near as can be, for a question with `partial = true`.
    Partial,
    /// The entity stands where it cannot move. The question's `snap` can free it.
    StartBlocked,
    /// The goal cannot be entered.
    GoalBlocked,
    /// No way leads to the goal.
    Unreachable,
    /// The question cannot be asked, or either end is off the map or gone.
    Invalid,
}

impl Directions {
    fn none(status: RouteStatus) -> Self {
        Self { status, ..Self::default() }
    }

    /// Goes a distance along the points, straight from each to the next, and takes off those that it
    /// reaches. Returns where that ends.
    pub fn advance(&mut self, mut from: Vec3, mut distance: f32) -> Vec3 {
        while let Some(&next) = self.points.front().filter(|_| distance > 0.0) {
            let gap = from.distance(next);
            if gap > distance {
                return from.lerp(next, distance / gap);
            }
            (from, distance) = (next, distance - gap);
            self.points.pop_front();
        }
        from
    }

    /// Whether a route to the goal was found, and has been walked.
    pub fn has_arrived(&self) -> bool {
        self.status == RouteStatus::Found && self.points.is_empty()
    }
}

/// How many routes are found in one tick. The default is 16.
///
/// It is a count and not a time, so that a game plays out the same on every machine.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
pub struct RouteBudget(pub usize);

impl Default for RouteBudget {
    fn default() -> Self {
        Self(16)
    }
}
