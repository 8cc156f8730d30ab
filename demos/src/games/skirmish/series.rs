//! Many games in a row, and their results.

use std::fmt;

use anyhow::{Context, Result};

use super::{Flags, Game, Outcome, Role, SQUAD, Side};

/// Blue's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Tally {
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
    /// The health that blue had left in its wins, less what red had left in its own.
    pub lead: i64,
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
        let (ground, tactics, mut series) = (flags.ground()?, flags.tactics()?, Self::default());
        for game in 0..games {
            let (seed, place) = (seed.wrapping_add(u64::from(game / 2)), game as usize % 2);
            let battle = ground.deploy(seed, [Side::Blue, Side::Red][place])?;
            let mut game = Game::new(battle, flags.blue, tactics.clone())?.against(flags.red);
            let outcome =
                game.finish().with_context(|| format!("the game of seed {seed} failed"))?;
            let left: i64 = game.battle().soldiers().iter().map(|it| i64::from(it.health)).sum();
            let tally = &mut series.0[place];
            match outcome {
                Outcome::Won(Side::Blue) => {
                    (tally.wins, tally.lead) = (tally.wins + 1, tally.lead + left)
                }
                Outcome::Won(Side::Red) => {
                    (tally.losses, tally.lead) = (tally.losses + 1, tally.lead - left)
                }
                Outcome::Draw => tally.draws += 1,
            }
        }
        Ok(series)
    }

    /// The results from both places together.
    pub fn total(&self) -> Tally {
        let [a, b] = self.0;
        Tally {
            wins: a.wins + b.wins,
            losses: a.losses + b.losses,
            draws: a.draws + b.draws,
            lead: a.lead + b.lead,
        }
    }

    /// Blue's mean lead in a game, as a share of a squad's whole health. It tells a tuner more than
    /// the count of wins does.
    pub fn score(&self) -> f64 {
        let Tally { wins, losses, draws, lead } = self.total();
        let whole: u32 = Role::ALL.iter().cycle().take(SQUAD).map(|it| it.stats().health).sum();
        lead as f64 / f64::from(whole) / f64::from(wins + losses + draws)
    }

    /// The total as a JSON object.
    pub fn to_json(&self) -> String {
        let Tally { wins, losses, draws, .. } = self.total();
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
