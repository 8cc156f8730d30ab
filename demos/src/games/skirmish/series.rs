//! Many games in a row, and their results.

use std::fmt;

use anyhow::{Context, Result};

use super::{Flags, Game, Outcome, Side};

/// Blue's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Tally {
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// Blue's results from each of the two start places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Series(pub [Tally; 2]);

impl Series {
    /// Plays `seed` from both sides, then the next seed, and so on.
    ///
    /// # Errors
    /// If the map is unfit, or a game fails.
    pub fn play(flags: &Flags, seed: u64, games: u32) -> Result<Self> {
        let (ground, mut series) = (flags.ground()?, Self::default());
        for game in 0..games {
            let (seed, place) = (seed.wrapping_add(u64::from(game / 2)), game as usize % 2);
            let battle = ground.deploy(seed, [Side::Blue, Side::Red][place])?;
            let outcome =
                Game::new(battle, flags.blue, flags.tactics())?.against(flags.red).finish();
            let tally = &mut series.0[place];
            match outcome.with_context(|| format!("the game of seed {seed} failed"))? {
                Outcome::Won(Side::Blue) => tally.wins += 1,
                Outcome::Won(Side::Red) => tally.losses += 1,
                Outcome::Draw => tally.draws += 1,
            }
        }
        Ok(series)
    }

    /// The results from both places together.
    pub fn total(&self) -> Tally {
        let [a, b] = self.0;
        Tally { wins: a.wins + b.wins, losses: a.losses + b.losses, draws: a.draws + b.draws }
    }

    /// The total as a JSON object.
    pub fn to_json(&self) -> String {
        let Tally { wins, losses, draws } = self.total();
        format!(r#"{{"wins": {wins}, "losses": {losses}, "draws": {draws}}}"#)
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<22}{:>8}{:>8}{:>8}", "Blue", "wins", "losses", "draws")?;
        let names = ["from the first place", "from the second place", "in all"];
        for (name, tally) in names.into_iter().zip([self.0[0], self.0[1], self.total()]) {
            write!(f, "\n{name:<22}{:>8}{:>8}{:>8}", tally.wins, tally.losses, tally.draws)?;
        }
        Ok(())
    }
}
