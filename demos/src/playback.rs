//! A game in progress.

use std::time::Duration;

use anyhow::Result;
use web_time::Instant;

use crate::Demo;

/// Runs a [`Demo`] tick by tick, and times its AI.
#[derive(Debug)]
pub struct Playback<D> {
    /// The game.
    pub game: D,
    ticks: u32,
    ai_time: Duration,
}

impl<D: Demo> Playback<D> {
    /// A new game, ready to draw.
    ///
    /// # Errors
    /// If the game fails.
    pub fn new(seed: u64, flags: &D::Flags) -> Result<Self> {
        let mut game = D::new(seed, flags)?;
        game.think(Duration::ZERO)?;
        Ok(Self { game, ticks: 0, ai_time: Duration::ZERO })
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// If the game fails.
    pub fn tick(&mut self) -> Result<()> {
        self.game.advance()?;
        self.ticks = self.ticks.saturating_add(1);
        self.think(D::ABOUT.tick)
    }

    /// Lets the AI [think](Demo::think), and times it.
    pub(crate) fn think(&mut self, elapsed: Duration) -> Result<()> {
        let start = Instant::now();
        self.game.think(elapsed)?;
        self.ai_time = start.elapsed();
        Ok(())
    }

    /// Lets the game play itself, and gives the AI's time in each tick.
    ///
    /// # Errors
    /// If the game fails.
    pub fn autoplay(&mut self, ticks: u32) -> Result<Vec<Duration>> {
        let play = |_| {
            self.game.autoplay(self.ticks)?;
            self.tick()?;
            Ok(self.ai_time)
        };
        (0..ticks).map(play).collect()
    }

    /// How many ticks have been played.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The time that the AI took when it last thought.
    pub fn ai_time(&self) -> Duration {
        self.ai_time
    }

    /// The game's [summary](Demo::summary), one figure to a line.
    pub fn report(&self) -> String {
        let line = |(name, value): &(&str, String)| format!("{name}: {value}\n");
        format!("Ticks: {}\n", self.ticks)
            + &self.game.summary().iter().map(line).collect::<String>()
    }
}
