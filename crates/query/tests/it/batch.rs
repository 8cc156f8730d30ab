//! Many agents at once get the answers that they would get one by one.

use defilade_grid::{Class, Field, Grid, Terrain, Tile, Topology};
use defilade_influence::Stack;
use defilade_query::{Area, Batch, Filter, QueryError, Recipe, Scorer, Spot};
use defilade_simd::{level, levels, with_level};
use defilade_testkit::{KINDS, any_terrain, config};
use fastrand::Rng;
use proptest::prelude::*;

use crate::reference::{any_ops, any_sum, recipe};
use crate::worlds::{World, any_building, row};

fn bits(spot: Option<Spot>) -> Option<([i32; 2], u32)> {
    spot.map(|spot| (spot.at, spot.score.to_bits()))
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn a_crowd_gets_the_best_cells_of_the_general_way(
        worlds in proptest::collection::vec((any_building(24), any::<u64>(), 0..30u8), 2),
        ops in prop_oneof![4 => any_sum(), 1 => any_ops(1, false)],
        per_cell in proptest::option::of(proptest::sample::select(&[0.25, -1.0, 3e37, -3e37])),
        // A dense crowd shares one sum, and a thin one reads the fields.
        spacing in proptest::sample::select(&[1, 9]),
    ) {
        // One for both worlds, so that anything left over from the first would show.
        let (mut batch, mut spots, mut scorer) = (Batch::new(), Vec::new(), Scorer::new());
        for (terrain, seed, halves) in worlds {
            let (world, radius) = (World::new(terrain, seed), f32::from(halves) / 2.0);
            let other = Terrain::new(world.terrain.grid().clone());
            let recipe = per_cell.into_iter().fold(recipe(&ops, &world), Recipe::prefer_near);
            let places = world.terrain.grid().positions().into_iter().step_by(spacing);
            let agents: Vec<_> = places.enumerate().collect();
            let area = |&(number, at): &(usize, [i32; 2])| {
                let disc = Area::disc(&world.terrain, at, radius);
                match number % 31 {
                    1 => Area::disc(&world.terrain, at, radius + 1.0),
                    2 => Area::disc(&other, at, radius),
                    3 => disc.with_class(Class::FLYING),
                    4 => disc.with_walls(),
                    5 => disc.with_asker(world.place(number / 2)),
                    6 => disc.with_filter(Filter::distance(at, 1.0..)),
                    _ => disc,
                }
            };
            let mut expected = Vec::new();
            for agent in &agents {
                expected.push(bits(scorer.scores(&recipe, &world.stack, &area(agent))?.best()));
            }
            for level in levels() {
                let ask = || batch.best_into(&recipe, &world.stack, &agents, &mut spots, area);
                with_level(level, ask)?;
                prop_assert_eq!(&spots.drain(..).map(bits).collect::<Vec<_>>(), &expected);
            }
        }
    }
}

#[test]
fn a_few_agents_on_a_wide_map_get_the_best_cells_of_the_general_way() {
    let (mut batch, mut spots, mut random) = (Batch::new(), Vec::new(), Rng::with_seed(5));
    for (kind, radius) in KINDS.into_iter().flat_map(|kind| [0.0, 6.0, 9.5].map(|it| (kind, it))) {
        let grid = Grid::new(kind, 200, 40).unwrap();
        let tile = |_| if random.u8(..3) == 0 { Tile::WALL } else { Tile::OPEN };
        let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
        let mut stack = Stack::new(&terrain);
        // So few values make many ties.
        let value = |_| [0.0, 1.0, 2.0, f32::NAN, f32::NEG_INFINITY][random.usize(..5)];
        let layer = stack.add("threat", Field::from_fn(&grid, value)).unwrap();
        let recipe = Recipe::new().plus(layer, -1.0);
        let agents: Vec<_> = (0..16).map(|_| [random.i32(0..200), random.i32(0..40)]).collect();
        let area = |&at: &[i32; 2]| Area::disc(&terrain, at, radius);
        let singly = agents.iter().map(|at| bits(recipe.scores(&stack, &area(at)).unwrap().best()));
        let expected = Vec::from_iter(singly);
        for level in levels() {
            with_level(level, || batch.best_into(&recipe, &stack, &agents, &mut spots, area))
                .unwrap();
            assert_eq!(
                spots.drain(..).map(bits).collect::<Vec<_>>(),
                expected,
                "{kind:?} {radius}"
            );
        }
    }
}

#[test]
fn a_crowds_error_is_that_of_the_first_agent_who_fails() {
    let (terrain, stack, layer) = row(&[1.0, 2.0, 3.0]);
    let (recipe, area) = (Recipe::of(layer), |&at: &[i32; 2]| Area::disc(&terrain, at, 1.0));
    let agents = vec![[0, 0]; 2000];
    let (mut batch, mut spots) = (Batch::new(), Vec::new());
    batch.best_into(&recipe, &stack, &agents, &mut spots, area).unwrap();
    assert_eq!(
        spots.drain(..).map(bits).collect::<Vec<_>>(),
        [Some(([1, 0], 2f32.to_bits())); 2000]
    );

    let mut agents = agents.clone();
    (agents[900], agents[1999]) = ([7, 0], [8, 0]);
    let off_map = QueryError::from(terrain.grid().locate([7, 0]).unwrap_err());
    assert_eq!(batch.best_into(&recipe, &stack, &agents, &mut spots, area), Err(off_map));
    assert_eq!(spots, []);
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn a_batch_answers_as_one_thread_does_and_at_its_level(
        (terrain, seed) in (any_terrain(24), any::<u64>()),
        ops in any_ops(1, false),
    ) {
        let world = World::new(terrain, seed);
        let (recipe, agents) = (recipe(&ops, &world), world.terrain.grid().positions());
        let ask = |scorer: &mut Scorer, &at: &[i32; 2]| {
            let best = scorer.best(&recipe, &world.stack, &Area::disc(&world.terrain, at, 5.0));
            (best, format!("{:?}", level()))
        };
        let (mut batch, mut answers) = (Batch::new(), Vec::new());
        for level in levels() {
            with_level(level, || batch.map_into(&agents, &mut answers, ask));
            let alone = |at| with_level(level, || ask(&mut Scorer::new(), at));
            prop_assert_eq!(&answers, &agents.iter().map(alone).collect::<Vec<_>>());
        }
    }
}
