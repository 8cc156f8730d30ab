//! What the search finds, and how it stops.

use std::convert::Infallible;
use std::sync::Mutex;

use defilade_tune::{TuneError, Tuner};
use fastrand::Rng;

const RULES: &str = "x = -1.0\ny = 2.0";
const RANGES: &str = "x = [-2, 2]\ny = [-1, 3]";

fn tuner() -> Tuner {
    Tuner::new(RULES, RANGES).unwrap().with_progress_bar(false)
}

fn point(rules: &str) -> [f64; 2] {
    let table: toml::Table = rules.parse().unwrap();
    ["x", "y"].map(|key| table[key].as_float().unwrap())
}

/// A bowl that is highest at (0.5, 0.5), under luck of the seed and luck of the candidate.
fn noisy_bowl(rules: &str, seed: u64) -> Result<f64, Infallible> {
    let [x, y] = point(rules);
    let luck = |seed| Rng::with_seed(seed).f64();
    let own = seed ^ x.to_bits() ^ y.to_bits().rotate_left(32);
    Ok(100.0 * luck(seed) + 0.3 * luck(own) - (x - 0.5).powi(2) - (y - 0.5).powi(2))
}

#[test]
fn it_finds_the_known_optimum_of_rosenbrocks_function() {
    let tuned = tuner().with_generations(80).run(|rules, _| {
        let [x, y] = point(rules);
        Ok::<_, Infallible>(-(1.0 - x).powi(2) - 100.0 * (y - x * x).powi(2))
    });
    let tuned = tuned.unwrap();
    assert_eq!(tuned.rules, "x = 1.00\ny = 1.00");
    assert_eq!((tuned.before, tuned.after, tuned.standard_error), (-104.0, 0.0, 0.0));
}

#[test]
fn luck_far_larger_than_the_gain_does_not_hide_the_optimum() {
    let tuned = tuner().run(noisy_bowl).unwrap();
    assert!(point(&tuned.rules).iter().all(|it| (it - 0.5).abs() < 0.25), "{}", tuned.rules);
    // Two draws from 0 to 0.3 differ with a deviation of 0.12, and there are 16 pairs.
    assert!((0.015..0.045).contains(&tuned.standard_error), "{tuned:?}");
    assert!((tuned.after - tuned.before - 4.5).abs() < 0.2, "{tuned:?}");
}

#[test]
fn an_optimum_at_or_near_the_end_of_a_range_is_found_from_any_seed_and_in_any_units() {
    for (seed, scale) in (0..6).zip([1e-9, 1.0, 1e9].into_iter().cycle()) {
        let tuned =
            tuner().with_seed(seed).with_spread(0.6).with_generations(40).run(|rules, _| {
                let [x, y] = point(rules);
                Ok::<_, Infallible>(scale * (x - 10.0 * (y - 2.8).abs()))
            });
        assert_eq!(tuned.unwrap().rules, "x = 2.00\ny = 2.80", "seed {seed}");
    }
}

#[test]
fn the_seed_settles_the_result_and_the_jobs_do_not() {
    let run = |seed, jobs| {
        tuner().with_generations(4).with_seed(seed).with_jobs(jobs).run(noisy_bowl).unwrap()
    };
    assert_eq!(run(5, 1), run(5, 3));
    assert_ne!(run(5, 1).rules, run(6, 1).rules);
}

#[test]
fn a_generation_shares_a_new_seed_and_the_check_has_its_own() {
    let (seeds, mut watched) = (Mutex::new(Vec::new()), Vec::new());
    let score = |rules: &str, seed| {
        seeds.lock().unwrap().push(seed);
        noisy_bowl(rules, seed)
    };
    let tuner = tuner().with_generations(2).with_population(4).with_checks(2);
    let tuned = tuner.run_watched(score, |generation| watched.push(generation.clone())).unwrap();
    let seeds = seeds.into_inner().unwrap();
    let [a, b, c, d] = [0, 1, 2, 6].map(|trial| seeds[trial]);
    assert_eq!(seeds, [a, b, c, c, c, c, d, d, d, d, a, b]);
    assert_eq!(std::collections::BTreeSet::from([a, b, c, d]).len(), 4);
    assert_eq!((watched.len(), watched[1].number, &watched[1].rules), (2, 2, &tuned.rules));
}

#[test]
fn a_failed_or_endless_score_ends_the_search_and_names_the_trial() {
    for (bad, cause) in [(Err("it crashed"), "it crashed"), (Ok(f64::INFINITY), "score is inf")] {
        let error =
            tuner().run(|rules, _| if point(rules)[0] > 0.0 { bad } else { Ok(point(rules)[0]) });
        let error = error.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(matches!(error, TuneError::Trial { rules, .. } if point(&rules)[0] > 0.0));
    }
}

#[test]
fn settings_out_of_range_are_named() {
    for (tuner, cause) in [
        (tuner().with_generations(0), "generations must be from 1"),
        (tuner().with_population(3), "population must be from 4"),
        (tuner().with_spread(f64::NAN), "spread must be"),
        (tuner().with_checks(1), "checks must be from 2"),
        (tuner().with_jobs(0), "jobs must be from 1"),
    ] {
        let message = tuner.run(noisy_bowl).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
