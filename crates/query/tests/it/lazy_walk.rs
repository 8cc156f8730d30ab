//! The best cell of a walk, which is often found without walking, against the scores of a real walk.

use defilade_grid::{Field, Grid, Terrain, Tile, Topology};
use defilade_influence::{Curve, Influence, Reach, Source, Stack, Template};
use defilade_query::{Area, Filter, Recipe, Scorer, Term};
use defilade_testkit::{KINDS, any_grid, any_tile, config, pick};
use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn the_best_cell_is_that_of_the_real_walk(
        grid in (any_grid(30), any::<bool>()).prop_map(|(grid, it)| grid.with_equal_diagonals(it)),
        tiles in vec((any::<usize>(), any_tile()), 0..150),
        portal in proptest::option::weighted(0.3, any::<[usize; 2]>()),
        budget in prop_oneof![Just(2.0), Just(4.0), 0f32..6.0],
        penalty in prop_oneof![Just(0.0), Just(0.5), -0.2f32..0.6],
    ) {
        let mut terrain = Terrain::new(grid.clone());
        let (mut stack, mut scorer) = (Stack::new(&terrain), Scorer::new());
        // Few values make many ties.
        let worth = Field::from_fn(&grid, |[x, y]| (x * x + 3 * y * y + x * y).rem_euclid(7) as f32 / 2.0);
        let (worth, fire) = (stack.add("worth", worth)?, stack.add("fire", Influence::new(&terrain))?);
        let gun = Template::new(Curve::Linear, 6.0)?.with_reach(Reach::Sight);
        let own = stack[fire].insert(Source::new(&gun, pick(&grid, 200)).with_strength(3.0))?;
        let recipe = Recipe::of(worth).prefer_near(penalty).plus(fire, 1.0).prefer_present(0.5);

        // The first round is on open ground, where the scorer learns the shape of a free walk.
        for is_built in [false, true] {
            if is_built {
                for &(number, tile) in &tiles {
                    terrain.set(pick(&grid, number), tile)?;
                }
                if let Some([from, to]) = portal.map(|ends| ends.map(|it| pick(&grid, it))).filter(|[a, b]| a != b) {
                    terrain.set_portal(from, to, 0.5)?;
                }
            }
            stack.update(&terrain, Default::default())?;
            for at in grid.positions() {
                let area = Area::walk(&terrain, at, budget).without(own).with_present(pick(&grid, 150));
                let best = scorer.best(&recipe, &stack, &area)?;
                prop_assert_eq!(best, scorer.scores(&recipe, &stack, &area)?.best(), "from {:?}", at);
            }
        }
    }
}

/// Rows of these walks take up to three strips, and two layers each leave a source out.
#[test]
fn the_best_cell_of_a_long_walk_is_that_of_the_real_one() {
    for (kind, budget) in KINDS.into_iter().flat_map(|kind| [(kind, 8.0), (kind, 17.0)]) {
        let (grid, mut random) = (Grid::new(kind, 60, 50).unwrap(), fastrand::Rng::with_seed(6));
        let mut terrain = Terrain::new(grid.clone());
        let (mut stack, mut scorer) = (Stack::new(&terrain), Scorer::new());
        let worth = stack.add("worth", Field::from_fn(&grid, |_| random.u8(..9).into())).unwrap();
        let aura = Template::new(Curve::Linear, 12.0).unwrap();
        let [(ours, me), (theirs, foe)] =
            [("ours", [28, 24]), ("theirs", [33, 22])].map(|(name, at)| {
                let layer = stack.add(name, Influence::new(&terrain)).unwrap();
                stack[layer].insert(Source::new(&aura, [20, 20])).unwrap();
                (layer, stack[layer].insert(Source::new(&aura, at).with_strength(9.0)).unwrap())
            });
        stack.update(&terrain, Default::default()).unwrap();
        let recipe = Recipe::of(ours).plus(worth, 1.0).plus(theirs, 2.0).plus(Term::from(1.5), 2.0);
        let recipes = [recipe.clone(), recipe.prefer_near(0.01)];
        for tile in [Tile::OPEN, Tile::WALL, Tile::OPEN.with_cost(2.5)] {
            for _ in 0..200 {
                terrain.set([random.i32(0..60), random.i32(0..50)], tile).unwrap();
            }
            for (at, recipe) in (19..41).map(|x| [x, 19 + x % 11]).zip(recipes.iter().cycle()) {
                let area = Area::walk(&terrain, at, budget).without(me).without(foe);
                let best = scorer.best(recipe, &stack, &area).unwrap();
                assert_eq!(
                    best,
                    scorer.scores(recipe, &stack, &area).unwrap().best(),
                    "{kind:?} {at:?}"
                );
            }
        }
    }
}

#[test]
fn a_filter_may_ask_a_question_of_its_own() {
    let mut terrain = Terrain::new(Grid::squares(9, 1).unwrap());
    terrain.set([6, 0], Tile::WALL).unwrap();
    let mut stack = Stack::new(&terrain);
    let east =
        Recipe::of(stack.add("east", Field::from_fn(terrain.grid(), |[x, _]| x as f32)).unwrap());
    let furthest = |area: &Area<'_>| east.best(&stack, area).unwrap().unwrap().at;
    let can_go_on = |at| furthest(&Area::walk(&terrain, at, 2.0))[0] == at[0] + 2;
    let area =
        Area::walk(&terrain, [0, 0], 8.0).with_filter(Filter::custom("can go on", &can_go_on));
    assert_eq!(furthest(&area), [3, 0]);
}
