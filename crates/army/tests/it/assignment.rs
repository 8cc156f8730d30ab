//! Assignment, against brute force and the `pathfinding` crate's Kuhn–Munkres.

use std::collections::BTreeSet;

use defilade_army::Assigner;
use defilade_grid::{Field, Grid, Terrain};
use defilade_influence::Stack;
use defilade_query::{Area, Recipe};
use fastrand::Rng;
use pathfinding::prelude::{Matrix, kuhn_munkres};

use crate::{distance, point};

const FORBIDDEN: f32 = f32::NEG_INFINITY;

/// The most units that can be placed, and then the best total.
fn brute_force(
    scores: &[Vec<f32>],
    spots: &[[f32; 2]],
    spacing: f32,
    used: &mut Vec<usize>,
) -> (usize, f32) {
    let Some((row, rest)) = scores.split_first() else { return (0, 0.0) };
    let mut best = brute_force(rest, spots, spacing, used);
    for spot in (0..spots.len()).filter(|&spot| row[spot] != FORBIDDEN) {
        if used.iter().all(|&it| it != spot && distance(spots[it], spots[spot]) >= spacing) {
            used.push(spot);
            let (count, total) = brute_force(rest, spots, spacing, used);
            used.pop();
            if (count + 1, total + row[spot]) > best {
                best = (count + 1, total + row[spot]);
            }
        }
    }
    best
}

/// Checks that an answer is legal, and rates it as `brute_force` does.
fn rate(
    answer: &[Option<usize>],
    scores: &[Vec<f32>],
    spots: &[[f32; 2]],
    spacing: f32,
) -> (usize, f32) {
    let used: Vec<_> = answer.iter().flatten().copied().collect();
    assert_eq!(BTreeSet::from_iter(&used).len(), used.len());
    for (index, &spot) in used.iter().enumerate() {
        assert!(used[..index].iter().all(|&it| distance(spots[it], spots[spot]) >= spacing));
    }
    (used.len(), answer.iter().zip(scores).filter_map(|(spot, row)| Some(row[(*spot)?])).sum())
}

#[test]
fn small_groups_get_the_very_best_with_any_spacing() {
    let (mut rng, mut assigner) = (Rng::with_seed(19), Assigner::new());
    for _ in 0..3000 {
        let mut spots: Vec<_> = (0..16_u8).map(|it| [it % 4, it / 4].map(f32::from)).collect();
        rng.shuffle(&mut spots);
        spots.truncate(rng.usize(..10));
        let (spacing, holes) = ([0.0, 0.0, 1.0, 1.5, 2.0][rng.usize(..5)], rng.f32());
        let units = rng.usize(..6);
        let mut score = |_| if rng.f32() < holes { FORBIDDEN } else { f32::from(rng.i8(-9..9)) };
        let scores: Vec<Vec<_>> =
            (0..units).map(|_| spots.iter().map(&mut score).collect()).collect();
        let best = brute_force(&scores, &spots, spacing, &mut Vec::new());

        let answer =
            assigner.assign(units, &spots, spacing, |unit, spot| scores[unit][spot]).unwrap();
        assert_eq!(rate(answer, &scores, &spots, spacing), best, "{scores:?}");
        assert!(assigner.is_optimal());

        let list = |row: &Vec<f32>| {
            spots.iter().copied().zip(row.clone()).filter(|it| it.1 != FORBIDDEN).rev().collect()
        };
        let choices: Vec<Vec<_>> = scores.iter().map(list).collect();
        let answer = assigner.assign_choices(&choices, spacing).unwrap().iter().zip(&choices);
        let answer: Vec<_> = answer
            .map(|(it, list)| it.and_then(|it| spots.iter().position(|&at| at == list[it].0)))
            .collect();
        assert_eq!(rate(&answer, &scores, &spots, spacing), best);
    }
}

#[test]
fn large_groups_get_the_best_total_at_every_simd_level() {
    let mut rng = Rng::with_seed(23);
    for (units, count) in [(200, 200), (70, 300), (33, 34), (90, 40)] {
        let [points, spots] = [units, count]
            .map(|it| (0..it).map(|_| point(&mut rng, 30.0).map(f32::floor)).collect::<Vec<_>>());
        let score =
            |from: [f32; 2], to: [f32; 2]| -(from[0] - to[0]).powi(2) - (from[1] - to[1]).powi(2);
        let scores: Vec<Vec<_>> =
            points.iter().map(|&from| spots.iter().map(|&to| score(from, to)).collect()).collect();
        let matrix = Matrix::from_fn(units, count, |(unit, spot)| scores[unit][spot] as i64);
        let best = kuhn_munkres(&if units > count { matrix.transposed() } else { matrix }).0;
        let answers = defilade_simd::levels().into_iter().map(|level| {
            defilade_simd::with_level(level, || {
                Assigner::new().assign_nearest(&points, &spots).unwrap().to_vec()
            })
        });
        let answers = Vec::from_iter(answers.collect::<BTreeSet<_>>());
        assert_eq!(answers.len(), 1);
        assert_eq!(rate(&answers[0], &scores, &spots, 0.0), (units.min(count), best as f32));
    }
}

#[test]
fn short_lists_of_choices_get_the_best_total() {
    /// A pair that is not listed costs more than all listed ones could make up for.
    const UNLISTED: i64 = -1_000_000;
    let (mut rng, mut assigner) = (Rng::with_seed(25), Assigner::new());
    for (units, count, each, spacing) in [(120, 300, 9, 0.0), (90, 90, 3, 0.0), (50, 60, 6, 1.5)] {
        let spots: Vec<_> = (0..count as u16).map(|it| [f32::from(it), 0.0]).collect();
        // Some lists hold a spot twice.
        let mut list =
            |_| Vec::from_iter((0..each).map(|_| (spots[rng.usize(..count)], rng.i8(..).into())));
        let choices: Vec<Vec<(_, f32)>> = (0..units).map(&mut list).collect();
        let answer = assigner.assign_choices(&choices, spacing).unwrap().iter().zip(&choices);
        let given: Vec<_> = answer.filter_map(|(&it, list)| Some(list[it?])).collect();
        let mut places: Vec<_> = given.iter().map(|it| it.0[0] as usize).collect();
        places.sort_unstable();
        assert!(places.windows(2).all(|it| it[1] - it[0] > spacing as usize));

        // With spacing, it is the best among the spots that it used.
        let matrix = Matrix::from_fn(units, count, |(unit, spot)| {
            let listed = choices[unit].iter().filter(|it| it.0 == spots[spot]);
            let best = listed.map(|it| it.1 as i64).max();
            best.filter(|_| spacing == 0.0 || places.contains(&spot)).unwrap_or(UNLISTED)
        });
        let total: i64 = given.iter().map(|it| it.1 as i64).sum();
        assert_eq!(total + UNLISTED * (units - given.len()) as i64, kuhn_munkres(&matrix).0);
    }
}

#[test]
fn huge_penalties_do_not_drown_small_scores() {
    let (mut rng, spots) = (Rng::with_seed(27), [[0.0; 2]; 64]);
    for share in [0.0, 0.02, 0.6] {
        let mut score = |_| if rng.f32() < share { -1e12 } else { f32::from(rng.u8(..)) };
        let scores: Vec<Vec<_>> = (0..64).map(|_| (0..64).map(&mut score).collect()).collect();
        let best =
            kuhn_munkres(&Matrix::from_fn(64, 64, |(unit, spot)| scores[unit][spot] as i64)).0;
        let mut assigner = Assigner::new();
        let answer = assigner.assign(64, &spots, 0.0, |unit, spot| scores[unit][spot]).unwrap();
        assert_eq!(rate(answer, &scores, &spots, 0.0), (64, best as f32));
    }
}

#[test]
fn a_crowd_that_wants_one_hill_is_spaced_round_it() {
    let spots: Vec<_> = (0..1600_u16).map(|it| [it % 40, it / 40].map(f32::from)).collect();
    let scores = vec![spots.iter().map(|&it| -distance(it, [20.0; 2])).collect::<Vec<_>>(); 200];
    let mut assigner = Assigner::new();
    let answer = assigner.assign(200, &spots, 2.0, |unit, spot| scores[unit][spot]).unwrap();
    let (count, total) = rate(answer, &scores, &spots, 2.0);
    // On a square lattice of that spacing they fill a disc of radius 16, at a mean distance of 10.6.
    assert!(count == 200 && total > -200.0 * 11.5, "{total}");
    assert!(!assigner.is_optimal());
}

#[test]
fn bad_input_is_refused() {
    let mut assigner = Assigner::new();
    for score in [f32::NAN, f32::INFINITY, -1e30] {
        let error =
            assigner.assign(3, &[[0.0; 2]], 0.0, |unit, _| if unit == 1 { score } else { 0.0 });
        assert!(error.unwrap_err().to_string().starts_with("item 1 of the units: a score"));
        assert!(assigner.assign_choices(&[[([0.0; 2], score)]], 0.0).is_err());
    }
    assert!(assigner.assign(1025, &[], 0.0, |_, _| 0.0).is_err());
    assert!(assigner.assign(1, &[], -1.0, |_, _| 0.0).is_err());
    assert!(assigner.assign_nearest(&[[0.0; 2]], &[[f32::NAN; 2]]).is_err());
}

#[test]
fn ranked_cells_are_shared_out_with_a_spacing_in_cells() {
    let grid = Grid::squares(9, 1).unwrap().with_cell_size(16.0).unwrap();
    let terrain = Terrain::new(grid);
    let mut stack = Stack::new(&terrain);
    let east = stack.add("east", Field::from_fn(terrain.grid(), |[x, _]| x as f32)).unwrap();
    let spots: Vec<_> =
        Recipe::of(east).scores(&stack, &Area::map(&terrain)).unwrap().iter().collect();
    let mut assigner = Assigner::new();
    let given = assigner.assign_cells(terrain.grid(), &[&spots, &spots], 3.0).unwrap();
    let cells: BTreeSet<_> = given.iter().map(|index| spots[index.unwrap()].at).collect();
    assert_eq!(cells, BTreeSet::from([[5, 0], [8, 0]]));
}
