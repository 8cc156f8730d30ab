//! The answers that follow from scores, against brute force.

use defilade_grid::{Field, Grid, Terrain, Topology, Wrap};
use defilade_influence::Stack;
use defilade_query::{Area, Recipe, Spot};
use defilade_testkit::{KINDS, any_terrain, config};
use proptest::prelude::*;

use crate::reference::{any_sum, recipe};
use crate::worlds::{World, row};

/// Whether nothing higher can be reached from a spot without going down, and it is the first of
/// its level stretch.
fn is_peak(grid: &Grid, ranked: &[Spot], index: usize) -> bool {
    let mut stretch = vec![index];
    let mut visited = 0;
    while let Some(&from) = stretch.get(visited) {
        visited += 1;
        grid.steps_out(
            grid.locate(ranked[from].at).unwrap(),
            |_| true,
            |cell, _| {
                let next = ranked.iter().position(|spot| spot.at == grid.position(cell));
                let next = next.filter(|&at| ranked[at].score >= ranked[index].score);
                stretch.extend(next.filter(|at| !stretch.contains(at)));
            },
        );
    }
    stretch.iter().all(|&other| other >= index)
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn each_answer_equals_brute_force(
        (terrain, seed) in (any_terrain(18), any::<u64>()),
        ops in any_sum(),
        (radius, spacing, level) in (0f32..20.0, 0..8u8, -2f32..4.0),
    ) {
        let world = World::new(terrain, seed);
        let (asker, spacing) = (world.place(seed as usize), f32::from(spacing) / 2.0);
        let area = Area::disc(&world.terrain, asker, radius);
        let mut scores = recipe(&ops, &world).scores(&world.stack, &area)?;
        let ranked: Vec<_> = scores.ranked().collect();

        let mut spaced: Vec<Spot> = Vec::new();
        for &spot in &ranked {
            if spaced.iter().all(|other| world.distance(other.at, spot.at) >= spacing) {
                spaced.push(spot);
            }
        }
        prop_assert_eq!(scores.spaced(spacing)?.collect::<Vec<_>>(), spaced);

        let peaks = (0..ranked.len()).filter(|&at| is_peak(world.terrain.grid(), &ranked, at));
        let peaks: Vec<_> = peaks.map(|at| ranked[at]).collect();
        prop_assert_eq!(scores.peaks().collect::<Vec<_>>(), peaks);

        let past = ranked.iter().copied().filter(|spot| spot.score > level.next_down());
        let distance = |spot: &Spot| world.distance(asker, spot.at).to_bits();
        prop_assert_eq!(scores.nearest(level..)?, past.min_by_key(distance));

        let picked = scores.pick(spacing, seed)?;
        prop_assert_eq!(picked.is_some(), !ranked.is_empty());
        prop_assert!(picked.is_none_or(|spot| spot.score >= ranked[0].score - spacing));

        prop_assert_eq!((scores.len(), scores.is_empty()), (ranked.len(), ranked.is_empty()));
        let field = scores.to_field(-9.0);
        for at in world.terrain.grid().positions() {
            let score = ranked.iter().find(|spot| spot.at == at).map(|spot| spot.score);
            prop_assert_eq!(scores.get(at), score);
            prop_assert_eq!(field.get(world.terrain.grid().locate(at)?), score.unwrap_or(-9.0));
        }
    }
}

#[test]
fn a_pick_is_even_among_the_near_best() {
    let (terrain, stack, layer) = row(&[5.0, 1.0, 4.5, 4.0, 3.9]);
    let scores = Recipe::of(layer).scores(&stack, &Area::map(&terrain)).unwrap();
    let pick = |seed| scores.pick(1.0, seed).unwrap().unwrap().at[0] as usize;
    let mut counts = [0; 5];
    (0..3000).for_each(|seed| counts[pick(seed)] += 1);
    assert_eq!(counts.map(|count| (count + 100) / 200 * 200), [1000, 0, 1000, 1000, 0]);
    // SplitMix64's first output from 0 is 0xE220A839…, in the last third of its range.
    assert_eq!(pick(0), 3);
}

#[test]
fn sums_and_extremes_along_a_route() {
    let (terrain, stack, layer) = row(&[5.0, 1.0, 4.5, 4.0, 9.0]);
    let route = [[3, 0], [2, 0], [1, 0], [2, 0]];
    let scores = Recipe::of(layer).scores(&stack, &Area::list(&terrain, &route)).unwrap();
    assert_eq!((scores.len(), scores.sum(), scores.mean()), (3, 9.5, Some(9.5 / 3.0)));
    assert_eq!([scores.best(), scores.worst()].map(|spot| spot.unwrap().at), [[2, 0], [1, 0]]);

    let none = Recipe::of(layer).scores(&stack, &Area::list(&terrain, &[])).unwrap();
    assert_eq!((none.sum(), none.mean(), none.best(), none.worst()), (0.0, None, None, None));
}

#[test]
fn the_gradient_of_a_plane_is_its_slope_even_at_the_edges() {
    for kind in KINDS {
        let terrain = Terrain::new(Grid::new(kind, 6, 6).unwrap().with_cell_size(2.0).unwrap());
        let (grid, mut stack) = (terrain.grid(), Stack::new(&terrain));
        let plane = |at| 3.0 * grid.center_of(at)[0] - 0.5 * grid.center_of(at)[1];
        let plane = Recipe::of(stack.add("plane", Field::from_fn(grid, plane)).unwrap());
        for at in grid.positions() {
            let scores = plane.scores(&stack, &Area::disc(&terrain, at, 1.5)).unwrap();
            let [x, y] = scores.gradient(at).unwrap();
            assert!((x - 3.0).abs() < 1e-4 && (y + 0.5).abs() < 1e-4, "{kind:?} {at:?}: {x} {y}");
        }
    }
}

#[test]
fn a_gradient_follows_a_corridor_and_crosses_a_seam() {
    let terrain = Terrain::new(Grid::squares(5, 1).unwrap().with_wrap(Wrap::X).unwrap());
    let mut stack = Stack::new(&terrain);
    let values = Field::from_fn(terrain.grid(), |[x, _]| [4.0, 6.0, 0.0, 0.0, 2.0][x as usize]);
    let recipe = Recipe::of(stack.add("a", values).unwrap());
    let gradient = |radius, at| {
        recipe.scores(&stack, &Area::disc(&terrain, [0, 0], radius)).unwrap().gradient(at)
    };
    assert_eq!(gradient(1.0, [0, 0]), Some([2.0, 0.0]));
    assert_eq!(gradient(0.0, [0, 0]), Some([0.0, 0.0]));
    assert_eq!(gradient(0.0, [1, 0]), None);
}
