//! What a question gives.

use std::fmt;

use defilade::army::{Building, Opening, Side, Squad, Wall};
use defilade::grid::Cover;
use defilade::path::Arrival;
use defilade::prelude::*;

/// The answer to a named question. Which it is follows from the query's `ask`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// The one best cell, if there is any: from `best`, and the ready answers that give a place.
    Spot(Option<Spot>),
    /// Cells with scores, the best first: from `best` with a `count` other than 1.
    Spots(Vec<Spot>),
    /// Cells without scores: from `out-of-fire`, `front-cells` and the like.
    Cells(Vec<[i32; 2]>),
    /// The cells in sight, in reading order: from `visible`.
    Visible(Vec<[i32; 2]>),
    /// A score in each cell, or NaN where there is none: from `values`.
    Values(Box<Field>),
    /// The cost to the nearest goal, or NaN where there is no way: from `distances`.
    Distances(Box<Field>),
    /// From `flow`.
    Flow(Box<FlowField>),
    /// From `path` and `flanking-route`.
    Route(Box<Route>),
    /// Where a unit may stop, in reading order: from `moves`.
    Moves(Vec<Arrival>),
    /// From `chokes`.
    Chokes(Box<Regions>),
    /// From `wall-off`.
    Wall(Wall),
    /// The best site with its score, if the building fits anywhere: from `building-site`.
    Site(Option<(Building, f32)>),
    /// From `openings`.
    Openings(Vec<Opening>),
    /// From `forecast`, whose [fields](defilade::army::Forecast) these are.
    #[non_exhaustive]
    Forecast {
        /// The only side with anyone left.
        winner: Option<Side>,
        /// From 1 for a win without a scratch to -1 for such a loss.
        margin: f32,
        /// How long the fight lasts.
        seconds: f32,
        /// The id of each unit on our side, and the health that it has left.
        ours: Vec<(u64, f32)>,
        /// The same for the enemy.
        theirs: Vec<(u64, f32)>,
    },
    /// A shot for each unit that fires: from `focus-fire`.
    Shots(Vec<UnitShot>),
    /// The id of each unit that gets a place, and its world point: from `formation` and `assign`.
    Places(Vec<(u64, [f32; 2])>),
    /// From `squads`. Their ids hold only within this answer.
    Squads(Vec<Squad>),
    /// Chains of world points: from `front-lines`.
    Lines(Vec<Vec<[f32; 2]>>),
    /// How many cells each side holds: from `control`.
    Counts(Vec<usize>),
    /// From `total`.
    #[non_exhaustive]
    Total {
        /// The sum of the scores.
        sum: f64,
        /// How many cells have a score.
        count: usize,
    },
    /// The way uphill, unless the asker's cell has no score: from `gradient`.
    Gradient(Option<[f32; 2]>),
    /// From `line-of-fire`.
    #[non_exhaustive]
    LineOfFire {
        /// The two cells that the shot flies between, if there is one. Either end may lean out.
        line: Option<[[i32; 2]; 2]>,
        /// The cover that the target has against it.
        cover: Cover,
    },
    /// From `line-of-sight`.
    Sees(bool),
    /// The route or the wall that was asked for does not exist.
    Impossible(Impossible),
}

/// A [`Shot`](defilade::army::Shot) from one of a board's units at another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnitShot {
    /// The id of the shooter.
    pub unit: u64,
    /// The id of its target.
    pub target: u64,
    /// The index of the weapon among those of the shooter's kind.
    pub weapon: usize,
    /// What the shot takes from the target, after armour.
    pub damage: f32,
}

/// Why there is no route or wall. It prints as the command's JSON has it, such as `goal-blocked`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Impossible {
    /// The asker stands where it cannot move.
    StartBlocked,
    /// The goal cannot be entered.
    GoalBlocked,
    /// No way leads to the goal.
    Unreachable,
    /// The buildings cannot close the passage.
    NoWall,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StartBlocked => "start-blocked",
            Self::GoalBlocked => "goal-blocked",
            Self::Unreachable => "unreachable",
            Self::NoWall => "no-wall",
        })
    }
}

impl Answer {
    /// The chosen cells, the best first. The list is empty if the question found none, and `None`
    /// means that this kind of question does not choose cells by a score.
    #[inline]
    pub fn spots(&self) -> Option<&[Spot]> {
        match self {
            Self::Spot(spot) => Some(spot.as_slice()),
            Self::Spots(spots) => Some(spots),
            _ => None,
        }
    }

    /// The first of the [`spots`](Self::spots), if this answer has any.
    #[inline]
    pub fn spot(&self) -> Option<Spot> {
        self.spots()?.first().copied()
    }

    /// The route, if this is one.
    pub fn route(&self) -> Option<&Route> {
        match self {
            Self::Route(route) => Some(route),
            _ => None,
        }
    }
}
