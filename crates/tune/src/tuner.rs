//! The search: CMA-ES (Hansen, "The CMA Evolution Strategy: A Tutorial", 2016), by the `cmaes` crate.
//!
//! Games are noisy, and three things allow for that. All candidates of a generation play the same
//! seed, so they differ by their numbers and not their luck. Each generation has a new seed, so none
//! can be learned by heart. And the result is the mean of the search, never its luckiest candidate.

use std::error::Error;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use cmaes::{CMAESOptions, DVector, Mode};
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::TuneError;
use crate::bounds::Penalty;
use crate::numbers::Numbers;

type Cause = Box<dyn Error + Send + Sync>;

/// Trials' seeds stay below this, so that a game in any language can hold one and count up from it.
const SEEDS: u64 = 1 << 30;

/// Searches for the values of some numbers in a TOML text that give the highest score.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuner {
    numbers: Numbers,
    seed: u64,
    generations: usize,
    population: usize,
    spread: f64,
    checks: usize,
    jobs: usize,
    shows_progress: bool,
}

/// How far a search has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// How many generations have been played.
    pub number: usize,
    /// The best score in the last of them.
    pub best: f64,
    /// The rules with the search's present estimate, to keep in case it is cut short.
    pub rules: String,
}

/// The tuned rules, and how they did against the first ones on seeds that the search never played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// The text with the new numbers.
    pub rules: String,
    /// The mean score of the rules as they were given.
    pub before: f64,
    /// The mean score of the tuned rules, on the same seeds.
    pub after: f64,
    /// The standard error of their difference. A gain of less than twice this may be chance.
    pub standard_error: f64,
}

impl Tuner {
    /// A tuner of the numbers in `rules` that `ranges` names. Both are TOML texts, and `ranges` has
    /// `[low, high]` or `[low, high, step]` under the key of each number.
    ///
    /// # Errors
    /// If either is not TOML, a key names no number, or a number starts outside its range.
    pub fn new(rules: &str, ranges: &str) -> Result<Self, TuneError> {
        Ok(Self {
            numbers: Numbers::find(rules, ranges)?,
            seed: 1,
            generations: 30,
            population: 16,
            spread: 0.2,
            checks: 16,
            jobs: 1,
            shows_progress: true,
        })
    }

    /// Sets the seed, which is 1 by default. It settles every candidate and every trial's seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the most generations: 30 by default. A search that has converged stops sooner.
    pub fn with_generations(self, generations: usize) -> Self {
        Self { generations, ..self }
    }

    /// Sets the candidates in a generation: 16 by default. More cope better with noise.
    pub fn with_population(self, population: usize) -> Self {
        Self { population, ..self }
    }

    /// Sets the first candidates' standard deviation, as a share of each range: 0.2 by default.
    pub fn with_spread(self, spread: f64) -> Self {
        Self { spread, ..self }
    }

    /// Sets on how many new seeds the old and the tuned rules are compared: 16 by default.
    pub fn with_checks(self, checks: usize) -> Self {
        Self { checks, ..self }
    }

    /// Sets how many trials run at once: 1 by default. It does not change the result.
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Sets whether a progress bar is drawn on standard error, if that is a terminal. By default it is.
    pub fn with_progress_bar(self, shows_progress: bool) -> Self {
        Self { shows_progress, ..self }
    }

    /// Searches. `score` is given a candidate's text and a seed, plays with them, and says how well
    /// that went. Higher is better.
    ///
    /// # Errors
    /// If a setting is out of range, or a score fails or is not finite.
    pub fn run<E: Into<Cause>>(
        &self,
        score: impl Fn(&str, u64) -> Result<f64, E> + Sync,
    ) -> Result<Tuned, TuneError> {
        self.run_watched(score, |_| {})
    }

    /// Like [`run`](Self::run), and calls `watch` after each generation.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_watched<E: Into<Cause>>(
        &self,
        score: impl Fn(&str, u64) -> Result<f64, E> + Sync,
        mut watch: impl FnMut(&Generation),
    ) -> Result<Tuned, TuneError> {
        check("the count of generations", self.generations, 1..=100_000)?;
        check("the population", self.population, 4..=10_000)?;
        check("the spread", self.spread, 0.001..=1.0)?;
        check("the count of checks", self.checks, 2..=100_000)?;
        check("the count of jobs", self.jobs, 1..=1024)?;
        let pool = ThreadPoolBuilder::new().num_threads(self.jobs).build().map_err(setting)?;
        let (bar, mut rng) = (self.progress_bar(), Rng::with_seed(self.seed));
        let trial = |rules: &str, seed| {
            let outcome = score(rules, seed).map_err(Into::into).and_then(finite);
            bar.inc(1);
            outcome.map_err(|cause| TuneError::Trial { rules: rules.into(), seed, cause })
        };
        let try_on = |rules: &str, seeds: &[u64]| -> Result<Vec<f64>, TuneError> {
            pool.install(|| seeds.par_iter().map(|&seed| trial(rules, seed)).collect())
        };

        // The given rules play first, so that a score that cannot work at all fails on known text.
        let check_seeds: Vec<_> = (0..self.checks).map(|_| rng.u64(..SEEDS)).collect();
        let before = try_on(self.numbers.text(), &check_seeds)?;

        let (seed, failure) = (AtomicU64::new(0), OnceLock::new());
        let penalty = Penalty::default();
        // The optimiser takes no errors, but stops at a NaN.
        let objective = |point: &DVector<f64>| {
            let rules = self.numbers.write(point.as_slice());
            match trial(&rules, seed.load(Ordering::Relaxed)) {
                Ok(score) => penalty.apply(score, point.as_slice()),
                Err(error) => {
                    failure.get_or_init(|| error);
                    f64::NAN
                }
            }
        };
        let mut search = CMAESOptions::new(self.numbers.start(), self.spread)
            .mode(Mode::Maximize)
            .population_size(self.population)
            .seed(self.seed)
            .build(objective)
            .map_err(|error| setting(format_args!("the optimiser refused its {error:?}")))?;
        for number in 1..=self.generations {
            seed.store(rng.u64(..SEEDS), Ordering::Relaxed);
            let has_ended = pool.install(|| search.next_parallel().is_some());
            if failure.get().is_some() {
                break;
            }
            let best = penalty.end_generation(search.sigma());
            bar.set_message(format!("generation {number}, best {best:.4}"));
            let rules = self.numbers.write(search.mean().as_slice());
            bar.suspend(|| watch(&Generation { number, best, rules }));
            if has_ended {
                break;
            }
        }
        let rules = self.numbers.write(search.mean().as_slice());
        if let Some(error) = failure.into_inner() {
            return Err(error);
        }
        let after = try_on(&rules, &check_seeds)?;
        Ok(Tuned::new(rules, &before, &after))
    }

    fn progress_bar(&self) -> ProgressBar {
        if !self.shows_progress {
            return ProgressBar::hidden();
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} trials, {eta} left  {msg}");
        ProgressBar::new((self.generations * self.population + 2 * self.checks) as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear)
    }
}

impl Tuned {
    /// From the scores of both texts, seed by seed.
    fn new(rules: String, before: &[f64], after: &[f64]) -> Self {
        let count = before.len() as f64;
        let pairs = before.iter().zip(after);
        let [before, after] = [before, after].map(|scores| scores.iter().sum::<f64>() / count);
        let squares: f64 = pairs.map(|(old, new)| (new - old - (after - before)).powi(2)).sum();
        Self { rules, before, after, standard_error: (squares / (count - 1.0) / count).sqrt() }
    }
}

fn finite(score: f64) -> Result<f64, Cause> {
    if score.is_finite() { Ok(score) } else { Err(format!("its score is {score}").into()) }
}

fn setting(cause: impl fmt::Display) -> TuneError {
    TuneError::Setting(cause.to_string())
}

fn check<N: PartialOrd + fmt::Display>(
    name: &str,
    value: N,
    range: RangeInclusive<N>,
) -> Result<(), TuneError> {
    let (low, high) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(()),
        false => Err(setting(format_args!("{name} must be from {low} to {high}, not {value}"))),
    }
}
