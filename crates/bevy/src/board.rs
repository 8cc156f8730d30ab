//! The board as a resource, with all that the plugin remembers about it.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use defilade_scenario::{Board, Rules, ScenarioError};

use crate::follow::{Obstacles, Viewers};
use crate::problem::Reporter;
use crate::route::Routes;

/// The running [`Board`], to which it derefs. It exists once the rules have loaded.
///
/// Use it to edit the terrain or paint a layer, and [`Tactics`](crate::Tactics) to ask. The board's
/// units are the plugin's to set: each one's id is its entity's `to_bits()`.
#[derive(Resource)]
pub struct GameBoard {
    pub(crate) board: Board,
    pub(crate) viewers: Viewers,
    pub(crate) obstacles: Obstacles,
    pub(crate) routes: Routes,
    /// The asset that is running, if one is.
    pub(crate) source: Option<Arc<Rules>>,
    /// Whether every entity must be compared with the board, because change detection cannot tell
    /// what a new or restored board has missed.
    pub(crate) needs_full_scan: bool,
}

impl GameBoard {
    /// Wraps a board that the game has built, to insert in place of loading one.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            viewers: Viewers::default(),
            obstacles: Obstacles::default(),
            routes: Routes::new(),
            source: None,
            needs_full_scan: true,
        }
    }

    /// As [`Board::reload`]. Viewers and obstacles carry over, and every route is asked for again.
    ///
    /// # Errors
    /// As for [`Board::reload`]. The old rules then go on running.
    pub fn reload(&mut self, rules: &Rules) -> Result<(), ScenarioError> {
        // A viewer's handle would mean nothing to a layer that is made afresh.
        self.viewers.remove_all(&mut self.board);
        self.needs_full_scan = true;
        let terrain_before = self.board.terrain().revision();
        self.board.reload(rules)?;
        if self.board.terrain().revision() != terrain_before {
            self.obstacles = Obstacles::default();
        }
        self.routes.make_all_stale();
        Ok(())
    }

    /// A copy that goes on exactly as this would: the board, the ground under obstacles, and the
    /// queue of routes.
    ///
    /// # Errors
    /// As for [`Board::try_clone`]: only if a layer of your own cannot be cloned.
    #[doc(alias = "clone", alias = "snapshot")]
    pub fn try_clone(&self) -> Result<Self, ScenarioError> {
        let mut copy = Self::new(self.board.try_clone()?);
        copy.copy_records(self);
        Ok(copy)
    }

    /// Makes this a [clone](Self::try_clone) of another, in the buffers that it has. Roll the
    /// entities' components back with it.
    ///
    /// # Errors
    /// As for [`try_clone`](Self::try_clone), in which case nothing changes.
    #[doc(alias = "rollback", alias = "clone_from")]
    pub fn restore(&mut self, snapshot: &Self) -> Result<(), ScenarioError> {
        self.board.restore(&snapshot.board)?;
        self.copy_records(snapshot);
        Ok(())
    }

    fn copy_records(&mut self, other: &Self) {
        self.viewers.clone_from(&other.viewers);
        self.obstacles.clone_from(&other.obstacles);
        self.routes.clone_from(&other.routes);
        self.source.clone_from(&other.source);
        (self.needs_full_scan, self.routes.needs_full_scan) = (true, true);
    }
}

impl Deref for GameBoard {
    type Target = Board;

    fn deref(&self) -> &Board {
        &self.board
    }
}

impl DerefMut for GameBoard {
    fn deref_mut(&mut self) -> &mut Board {
        &mut self.board
    }
}

impl fmt::Debug for GameBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameBoard").field(&self.board).finish_non_exhaustive()
    }
}

pub(crate) fn update_layers(
    mut board: If<ResMut<GameBoard>>,
    time: Res<Time>,
    mut last_error: Local<Option<ScenarioError>>,
    mut reporter: Reporter,
) {
    let error = board.update(time.delta()).err();
    if let Some(new) = error.as_ref().filter(|_| error != *last_error) {
        reporter.of_board(new);
    }
    *last_error = error;
}
