//! Questions for the game's AI systems.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Mutex;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_utils::Parallel;
use defilade::grid::Topology;
use defilade_scenario::{Answer, Asker, Board, Scratch};

use crate::{GameBoard, Plane};

/// Asks the rules' questions. It only reads, so systems that have one run in parallel, and it can
/// be shared within a `par_iter`. A system that has one is skipped until the rules have loaded.
///
/// No call returns an error, because a designer may rename a question while the game runs, and Bevy
/// panics at an error by default. A question that cannot be asked is logged once for each system,
/// and gives `None`. So does an entity that is not on the board, but silently.
#[derive(SystemParam)]
pub struct Tactics<'w, 's> {
    board: If<Res<'w, GameBoard>>,
    plane: Res<'w, Plane>,
    scratch: Local<'s, Parallel<Scratch>>,
    /// The names of the questions and layers that have been logged.
    logged: Local<'s, Mutex<BTreeSet<String>>>,
}

impl Tactics<'_, '_> {
    /// The centre of the cell that a question chooses for a [`Unit`](crate::Unit), at height 0.
    pub fn best(&self, question: &str, unit: Entity) -> Option<Vec3> {
        let answer = self.ask(question, unit)?;
        let spots = answer.spots().ok_or_else(|| format!("{question:?} does not choose a cell"));
        Some(self.center_of(self.or_log(question, spots)?.first()?.at))
    }

    /// Answers a question for a [`Unit`](crate::Unit), whose own influence is left out.
    pub fn ask(&self, question: &str, unit: Entity) -> Option<Answer> {
        self.ask_as(question, self.asker(unit)?)
    }

    /// Like [`ask`](Self::ask), about a target. `None` if that is off the map.
    pub fn ask_about(&self, question: &str, unit: Entity, target: Vec3) -> Option<Answer> {
        self.ask_as(question, self.asker(unit)?.with_target(self.position_at(target)?))
    }

    /// Answers a question for any [`Asker`], such as a cell.
    pub fn ask_as<'a>(&self, question: &str, asker: impl Into<Asker<'a>>) -> Option<Answer> {
        let answer = self.scratch.scope(|scratch| self.board.ask_with(scratch, question, asker));
        self.or_log(question, answer)
    }

    /// The value of a layer or channel, such as `fire.red.enemy`, in the cell under a point.
    pub fn value(&self, layer: &str, point: Vec3) -> Option<f32> {
        let values = self.or_log(layer, self.board.view(layer))?;
        Some(values.get(self.board.terrain().grid().cell_at(self.plane.to_board(point))?))
    }

    /// A [`Unit`](crate::Unit) as an asker, if it is on the board.
    pub fn asker(&self, unit: Entity) -> Option<Asker<'static>> {
        self.board.position(unit.to_bits()).map(|_| Asker::unit(unit.to_bits()))
    }

    /// The position of the cell under a point, if that is on the map.
    pub fn position_at(&self, point: Vec3) -> Option<[i32; 2]> {
        self.board.terrain().grid().position_at(self.plane.to_board(point))
    }

    /// The centre of the cell at a position, at height 0.
    pub fn center_of(&self, at: [i32; 2]) -> Vec3 {
        self.plane.to_world(self.board.terrain().grid().center_of(at), 0.0)
    }

    /// The board, for any other call.
    pub fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn or_log<V, E: fmt::Display>(
        &self,
        name: &str,
        outcome: Result<V, E>,
    ) -> Option<V> {
        let log_once = |error: &E| {
            if self.logged.lock().is_ok_and(|mut logged| logged.insert(name.into())) {
                log::error!("{error}");
            }
        };
        outcome.inspect_err(log_once).ok()
    }
}

impl fmt::Debug for Tactics<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tactics").field(self.board()).finish_non_exhaustive()
    }
}
