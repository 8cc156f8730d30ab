//! Plays a file's own scene on, a tick at a time.

use super::{Board, TICK};
use crate::ScenarioError;
use crate::error::At;

impl Board {
    /// How many of the file's ticks have run, on a board that no game has updated.
    fn ticks(&self) -> usize {
        (self.stack.now().as_nanos() / TICK.as_nanos()) as usize
    }

    /// Runs one more of the file's ticks, in which its units follow their tracks. If the file has
    /// any ticks, the board is then as if it had been loaded with one more.
    ///
    /// # Errors
    /// If a layer fails, or refuses a unit.
    #[doc(hidden)]
    pub fn run_tick(&mut self) -> Result<(), ScenarioError> {
        if self.ticks() < self.rules.longest_track {
            self.place_stand_ins(self.ticks())?;
        }
        self.tick(TICK).at(0).map_err(|fault| self.rules.source.error(fault))
    }
}
