//! The rules of movement in a game of turns.

use smallvec::SmallVec;

use crate::Mover;
use crate::cost::{self, Units};

/// Where a unit stands and how it may move in a game of turns, for a
/// [`MoveRange`](crate::MoveRange). Its numbers are checked when it is used. With up to eight
/// places in each list it allocates nothing.
///
/// A unit has the same points each turn, and each step must be paid for in full from one turn's
/// points. Those that it cannot use are lost.
#[derive(Clone, Debug, PartialEq)]
pub struct Turns<P = [i32; 2]> {
    pub(crate) from: P,
    pub(crate) points: f32,
    pub(crate) count: u32,
    pub(crate) mover: Mover,
    pub(crate) minimum_move: bool,
    pub(crate) blocked: SmallVec<[P; 8]>,
    pub(crate) zones: SmallVec<[P; 8]>,
    pub(crate) enemies: SmallVec<[P; 8]>,
}

impl<P> Turns<P> {
    /// One turn for a walker one cell wide, with from 0 to 10⁹ `points` to spend.
    pub fn new(from: P, points: f32) -> Self {
        Self {
            from,
            points,
            count: 1,
            mover: Mover::default(),
            minimum_move: false,
            blocked: SmallVec::new(),
            zones: SmallVec::new(),
            enemies: SmallVec::new(),
        }
    }

    /// Sets how many turns to look ahead.
    #[must_use]
    pub fn with_count(mut self, turns: u32) -> Self {
        self.count = turns;
        self
    }

    /// Sets who moves: a [`Mover`], or just a [`Class`](defilade_grid::Class).
    #[must_use]
    pub fn with_mover(mut self, mover: impl Into<Mover>) -> Self {
        self.mover = mover.into();
        self
    }

    /// Lets a unit take a step that costs more than a turn's points, by spending a whole turn on it.
    #[must_use]
    pub fn with_minimum_move(mut self, allowed: bool) -> Self {
        self.minimum_move = allowed;
        self
    }

    /// Adds cells that cannot be entered, such as those of other units. Unlike walls, they do not
    /// stop a diagonal step past their corner.
    #[must_use]
    pub fn with_blocked(mut self, cells: impl IntoIterator<Item = P>) -> Self {
        self.blocked.extend(cells);
        self
    }

    /// Adds cells that are in a zone of control. Entering one ends the turn; a unit that starts its
    /// turn in one leaves freely. A wide unit enters a cell when any part of it does.
    #[must_use]
    pub fn with_zones(mut self, cells: impl IntoIterator<Item = P>) -> Self {
        self.zones.extend(cells);
        self
    }

    /// Adds enemies. Each [blocks](Self::with_blocked) its own cell, and has a
    /// [zone of control](Self::with_zones) over all its neighbours, whatever lies between.
    #[must_use]
    pub fn with_enemies(mut self, cells: impl IntoIterator<Item = P>) -> Self {
        self.enemies.extend(cells);
        self
    }
}

/// Counts time in points since the first turn began, lost ones included. So one number orders
/// arrivals by turn, and then by the points left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    points: Units,
    /// The points and a hair more, so that three steps of a rounded third fit into 1.
    turn: Units,
    minimum_move: bool,
}

impl Clock {
    pub(crate) fn new(points: f32, minimum_move: bool) -> Self {
        let points = cost::units(points);
        Self { points, turn: cost::with_slack(points).max(1), minimum_move }
    }

    /// When this many turns are over.
    pub(crate) fn end_of(self, turns: u32) -> Units {
        self.turn.saturating_mul(turns.into())
    }

    /// When a step that may start at `now` is done, if it can be taken at all.
    pub(crate) fn after(self, now: Units, price: Units, ends_turn: bool) -> Option<Units> {
        if price > self.turn && !self.minimum_move {
            return None;
        }
        let price = price.min(self.turn);
        let turn_ends = now - now % self.turn + self.turn;
        let (begins, turn_ends) = if now + price <= turn_ends {
            (now, turn_ends)
        } else {
            (turn_ends, turn_ends + self.turn)
        };
        Some(if ends_turn { turn_ends } else { begins + price })
    }

    /// The turn that ends at or after `time`, counted from 1, and the points then left in it.
    pub(crate) fn read(self, time: Units) -> (u32, f32) {
        let earlier = (time - 1).max(0) / self.turn;
        let left = self.points - (time - earlier * self.turn);
        let left = if left > self.turn - self.points { left } else { 0 };
        (earlier as u32 + u32::from(time > 0), left as f32 / cost::UNIT)
    }
}
