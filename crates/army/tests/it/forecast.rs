//! Forecasts, against the square law and against fights that are played out.

use defilade_army::{Fighter, Side, Weapon, forecast};
use fastrand::Rng;

use crate::simulation::{Doctrine, any_fight, play, unit};

const FOREVER: f32 = f32::INFINITY;
const MARINE: usize = 0;
const ZEALOT: usize = 3;
const TANK: usize = 7;
const VIKING: usize = 8;
const BANSHEE: usize = 9;

fn block(kind: usize, count: u8, x: f32) -> Vec<Fighter<'static>> {
    (0..count)
        .map(|it| unit(kind, [x + f32::from(it / 6) * x.signum(), f32::from(it % 6)]))
        .collect()
}

/// Plays 1,000 fights in which each side has one of these doctrines, and checks that the forecasts
/// name at least so many winners.
fn check_against(doctrines: &[Doctrine], least: u32) {
    let seed = std::env::var("PROPTEST_RNG_SEED").map_or(2, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let (mut fights, mut right, mut error) = (0, [0; 3], 0.0);
    while fights < 1000 {
        let armies = any_fight(&mut rng);
        let chosen = [(); 2].map(|()| match *doctrines {
            [only] => only,
            _ => doctrines[rng.usize(..doctrines.len())],
        });
        let Some((winner, left)) = play(&mut rng, &armies, chosen) else { continue };
        let expected = forecast(&armies[0], &armies[1], FOREVER).unwrap();
        let by = |measure: fn(&[Fighter<'_>]) -> f32| {
            Some(if measure(&armies[0]) >= measure(&armies[1]) { Side::Ours } else { Side::Theirs })
        };
        let heads = by(|army| army.len() as f32);
        let square_law = by(|army| {
            army.iter().map(|it| it.health).sum::<f32>()
                * army.iter().map(|it| it.worth).sum::<f32>()
        });
        for (right, guess) in right.iter_mut().zip([expected.winner, heads, square_law]) {
            *right += u32::from(guess == Some(winner));
        }
        error += (expected.margin - if winner == Side::Ours { left } else { -left }).abs() / 1000.0;
        fights += 1;
    }
    println!(
        "{doctrines:?}: forecast, heads, health × damage: {right:?} of 1000; the margin is off by {error}"
    );
    assert!(right[0] >= least && error < 0.15, "{right:?}, {error}");
}

#[test]
fn it_names_the_winner_of_nine_fights_in_ten() {
    check_against(&[Doctrine::Nearest], 900);
}

#[test]
fn it_does_nearly_as_well_where_units_pick_targets_in_other_ways() {
    check_against(&[Doctrine::Any, Doctrine::Weakest, Doctrine::Deadliest], 870);
}

#[test]
fn equal_units_in_range_follow_the_square_law() {
    let gun = [Weapon::new(0.01, 0.01, 5.0)];
    for (ours, theirs) in [(5, 3), (10, 6), (50, 40), (200, 120), (13, 12)] {
        let [us, them] = [ours, theirs].map(|it| vec![Fighter::new([0.0; 2], 100.0, &gun); it]);
        let outcome = forecast(&us, &them, FOREVER).unwrap();
        // Units die one at a time, so n units count as n(n + 1) where the continuous law has n².
        let strength = (ours * (ours + 1) - theirs * (theirs + 1)) as f32;
        let (expected, left) =
            ((strength + 0.25).sqrt() - 0.5, outcome.ours.iter().sum::<f32>() / 100.0);
        assert_eq!(outcome.winner, Some(Side::Ours));
        assert!((left - expected).abs() < 0.1 + 0.02 * ours as f32, "{left}, not {expected}");
    }
}

#[test]
fn five_marines_lose_to_thirty_that_are_out_of_range() {
    let outcome = forecast(&block(MARINE, 5, -3.5), &block(MARINE, 30, 3.5), FOREVER).unwrap();
    assert_eq!(outcome.winner, Some(Side::Theirs));
    assert!(outcome.margin < -0.8, "{outcome:?}");
}

#[test]
fn only_what_can_hit_counts() {
    let winner = |ours: &[_], theirs: &[_]| forecast(ours, theirs, FOREVER).unwrap().winner;
    assert_eq!(winner(&block(BANSHEE, 1, -5.0), &block(ZEALOT, 30, 5.0)), Some(Side::Ours));
    assert_eq!(winner(&block(BANSHEE, 9, -5.0), &block(VIKING, 1, 5.0)), Some(Side::Theirs));
    assert_eq!(winner(&block(ZEALOT, 9, -5.0), &block(VIKING, 1, 5.0)), None);
    // A tank cannot hit what stands beside it, and two that cannot move never meet.
    assert_eq!(winner(&block(MARINE, 1, -1.0), &block(TANK, 1, 1.0)), Some(Side::Ours));
    assert_eq!(winner(&block(MARINE, 1, -9.0), &block(TANK, 1, 1.0)), Some(Side::Theirs));
    assert_eq!(winner(&block(TANK, 1, -9.0), &block(TANK, 5, 9.0)), None);
    assert_eq!([winner(&[], &[]), winner(&block(TANK, 1, 1.0), &[])], [None, Some(Side::Ours)]);
}

#[test]
fn help_counts_only_if_it_comes_in_time() {
    let winner = |help: Vec<_>| {
        let ours = [block(MARINE, 6, -2.0), help].concat();
        forecast(&ours, &block(MARINE, 10, 2.0), FOREVER).unwrap().winner
    };
    assert_eq!(winner(block(MARINE, 6, -3.0)), Some(Side::Ours));
    assert_eq!(winner(block(MARINE, 6, -60.0)), Some(Side::Theirs));
    let stunned = block(MARINE, 6, -3.0).into_iter().map(|it| it.with_ready_in(20.0));
    assert_eq!(winner(stunned.collect()), Some(Side::Theirs));

    let cut_short = forecast(&block(MARINE, 6, -30.0), &block(MARINE, 9, 30.0), 5.0).unwrap();
    assert_eq!((cut_short.winner, cut_short.margin, cut_short.seconds), (None, 0.0, 5.0));
}

#[test]
fn swapping_the_sides_swaps_the_answer() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let [one, other] = any_fight(&mut rng);
        let [a, b] =
            [(&one, &other), (&other, &one)].map(|it| forecast(it.0, it.1, FOREVER).unwrap());
        assert_eq!((a.margin, a.ours, a.theirs), (-b.margin, b.theirs, b.ours));
    }
}

#[test]
fn it_ends_with_finite_numbers_at_the_limits() {
    let mut rng = Rng::with_seed(3);
    let mut number = |least: f32| [least, 1e-6, 1.0, 1e9][rng.usize(..4)];
    for _ in 0..300 {
        let guns = [(); 4].map(|()| [Weapon::new(number(0.0), number(1e-6), number(1e-40))]);
        let all = guns.each_ref().map(|gun| {
            let fighter = Fighter::new([number(0.0), 0.0], number(1e-40), gun);
            fighter.with_speed(number(1e-40)).with_ready_in(number(0.0))
        });
        let outcome = forecast(&all[..2], &all[2..], FOREVER).unwrap();
        assert!(outcome.margin.abs() <= 1.0 && outcome.seconds.is_finite(), "{outcome:?}");
    }
}

#[test]
fn a_bad_fighter_is_named() {
    let mut theirs = block(MARINE, 3, 1.0);
    theirs[2].speed = f32::NAN;
    assert_eq!(
        forecast(&[], &theirs, 1.0).unwrap_err().to_string(),
        "item 2 of their fighters: a speed must be from 0 to 1000000000, not NaN"
    );
    assert!(forecast(&vec![theirs[0]; 2049], &[], 1.0).is_err());
    assert!(forecast(&[], &[], f32::NAN).is_err());
}
