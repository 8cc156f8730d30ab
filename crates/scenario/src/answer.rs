//! What a question gives.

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
    Forecast {
        /// The only side with anyone left.
        winner: Option<Side>,
        /// From 1 for a win without a scratch to -1 for such a loss.
        margin: f32,
        /// How long the fight lasts.
        seconds: f32,
        /// The id of each unit that takes part, ours first, and the health that it has left.
        health: Vec<(u64, f32)>,
    },
    /// The id of each unit that fires, that of its target, and the index of its weapon: from
    /// `focus-fire`.
    Targets(Vec<(u64, u64, usize)>),
    /// The id of each unit that gets a place, and its world point: from `formation` and `assign`.
    Places(Vec<(u64, [f32; 2])>),
    /// From `squads`. Their ids hold only within this answer.
    Squads(Vec<Squad>),
    /// Chains of world points: from `front-lines`.
    Lines(Vec<Vec<[f32; 2]>>),
    /// How many cells each side holds: from `control`.
    Counts(Vec<usize>),
    /// From `total`.
    Total {
        /// The sum of the scores.
        sum: f64,
        /// How many cells have a score.
        cells: usize,
    },
    /// The way uphill, unless the asker's cell has no score: from `gradient`.
    Gradient(Option<[f32; 2]>),
    /// From `line-of-fire`.
    Shot {
        /// The two cells that the shot flies between, if there is one. Either end may lean out.
        line: Option<[[i32; 2]; 2]>,
        /// The cover that the target has against it.
        cover: Cover,
    },
    /// From `line-of-sight`.
    Sees(bool),
    /// What was asked for does not exist, and why: `start-blocked`, `goal-blocked`, `unreachable`
    /// or `no-wall`.
    Impossible(&'static str),
}

impl Answer {
    /// The cells with scores, the best first. There are none in other kinds of answer.
    #[inline]
    pub fn spots(&self) -> &[Spot] {
        match self {
            Self::Spot(spot) => spot.as_slice(),
            Self::Spots(spots) => spots,
            _ => &[],
        }
    }

    /// The first of the [`spots`](Self::spots).
    #[inline]
    pub fn spot(&self) -> Option<Spot> {
        self.spots().first().copied()
    }

    /// The route, if this is one.
    pub fn route(&self) -> Option<&Route> {
        match self {
            Self::Route(route) => Some(route),
            _ => None,
        }
    }
}
