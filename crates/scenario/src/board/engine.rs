//! What an engine's plugin needs of a board, beyond what a game does.

use super::Board;
use crate::read::Ground;
use crate::{Asker, Rules, ScenarioError};

impl Board {
    /// The rules on the file's own map, at time 0. Its `[units]` and `ticks` are passed over, so the
    /// designer's test scene leaves no trace in layers that remember.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    #[doc(hidden)]
    pub fn load_without_scene(rules: &Rules) -> Result<Self, ScenarioError> {
        let mut board = Self::build(rules, Ground::File, None)?;
        board.update_without_time()?;
        // Otherwise a reload would be a fresh `load`, which places the file's units.
        board.is_started = true;
        Ok(board)
    }

    /// Takes a unit off the board, if it is on it, without counting a death.
    #[doc(hidden)]
    pub fn withdraw_unit(&mut self, id: u64) {
        self.forget(id);
    }
}

impl Asker<'_> {
    /// Sets where it asks from, for a unit that has moved since the board was told of it.
    #[doc(hidden)]
    #[must_use]
    pub fn standing_at(self, at: [i32; 2]) -> Self {
        Self { at: Some(at), ..self }
    }
}
