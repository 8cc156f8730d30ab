//! A warm context leaves the heap alone, and a local question needs little of it on any map.

use std::time::Duration;

use allocation_counter::measure;
use defilade_grid::{Class, Field, Grid, Mix, Terrain, Topology, Wrap};
use defilade_influence::{LayerRef, Reach, Stack, Template};
use defilade_path::{Mover, Route, Router};
use defilade_query::answers::flanking_route_facing;
use defilade_query::{Area, Filter, QueryError, Recipe, RecipeLayer, Response, Scorer, Term};
use defilade_testkit::KINDS;
use defilade_vision::Sight;

use crate::worlds::{World, row};

#[test]
fn a_warm_context_allocates_nothing() {
    for (kind, wrap) in KINDS.into_iter().zip([Wrap::None, Wrap::Both].into_iter().cycle()) {
        let grid = Grid::new(kind, 40, 40).unwrap().with_wrap(wrap).unwrap();
        let World { terrain, stack, layers: [a, b, c, _], sources, .. } =
            &World::new(Terrain::new(grid), 5);
        let interest = Template::interest(7.0).unwrap().with_world_units();
        let sum = Recipe::sum([(*a, 1.0), (*b, -0.5), (*c, 2.0)]);
        let nested = Recipe::of(Recipe::of(*a).normalize().curve(Response::Power(3.0)))
            .max(&sum)
            .interest(&interest)
            .interest(&interest.with_reach(Reach::Sight))
            .prefer_near(0.1)
            .prefer_present(1.0);
        let (sight, list) = (Sight::new(9.0), [[3, 3], [1, 2]]);
        let mut scorer = Scorer::new();
        let mut ask_everything = || {
            for (recipe, at) in [(&sum, [20, 20]), (&nested, [21, 21]), (&sum, [1, 38])] {
                let disc = Area::disc(terrain, at, 8.0);
                for area in [
                    Area::map(terrain).with_asker(at),
                    disc.clone().without(sources[0].1).without(sources[1].1).with_present(at),
                    disc.clone().with_filter(Filter::hidden_from([9, 9], sight)),
                    disc,
                    Area::ring(terrain, at, 2.0, 6.0).with_filter(Filter::range(*c, 0.0..)),
                    Area::cone(terrain, at, 8.0, 10.0, 90.0),
                    Area::walk(terrain, at, 8.0),
                    Area::seen(terrain, at, sight),
                    Area::list(terrain, &list).with_asker(at),
                ] {
                    scorer.best(recipe, stack, &area).unwrap();
                    let mut scores = scorer.scores(recipe, stack, &area).unwrap();
                    scores.ranked().take(3).for_each(drop);
                    scores.spaced(2.0).unwrap().for_each(drop);
                    scores.peaks().for_each(drop);
                    scores.pick(1.0, 3).and(scores.nearest(1.0..)).unwrap();
                }
            }
        };
        assert_ne!(measure(&mut ask_everything).count_total, 0);
        assert_eq!(measure(&mut ask_everything).count_total, 0);
    }
}

#[test]
fn a_local_question_takes_the_same_memory_on_any_map() {
    let bytes = [64, 1024].map(|side| {
        let terrain = Terrain::new(Grid::squares(side, side).unwrap());
        let mut stack = Stack::new(&terrain);
        let layer = stack.add("a", Field::<f32>::new(terrain.grid().frame())).unwrap();
        let recipes = [Recipe::of(layer), Recipe::of(layer).normalize()];
        let area = Area::disc(&terrain, [30, 30], 8.0);
        // A thread keeps its scratch from one easy call to the next, so each gets a new thread.
        recipes.map(|recipe| {
            let ask = || measure(|| drop(recipe.best(&stack, &area))).bytes_total;
            std::thread::scope(|scope| scope.spawn(ask).join().unwrap())
        })
    });
    assert!(!bytes[0].contains(&0));
    assert_eq!(bytes[0], bytes[1]);
}

/// Asks each ready answer once, on a walk, with a nested recipe as a term where one is taken.
fn ask_ready_answers(
    scorer: &mut Scorer,
    (terrain, stack, [a, b, c]): &(Terrain, Stack, [LayerRef; 3]),
    term: &Recipe,
    (cells, counts): &mut Lists,
) -> Result<(), QueryError> {
    let area = &Area::walk(terrain, [20, 20], 8.0);
    let (sight, others) = (Sight::new(9.0), [[24, 22], [15, 19]]);
    scorer.out_of_fire(stack, area, term, cells)?;
    scorer.out_of_reach(stack, area, &others, Class::WALKING, 4.0, cells)?;
    scorer.uncrowded(stack, area, term, 1.0, cells)?;
    scorer.safest_cell(stack, area, term)?;
    scorer.first_step(area, [25, 22])?;
    scorer.cover(stack, area, &others.map(|at| (at, sight)))?;
    scorer.kiting_spot(stack, area, term, others[0], sight)?;
    scorer.kiting_spot_at_point(stack, area, term, terrain.grid().center_of(others[0]), sight)?;
    scorer.ambush_spot(stack, area, term, &others, sight, 0.5)?;
    scorer.blast_center(stack, area, *a, *c, 3.0, 1.0)?;
    let enemies = others.map(|at| (at, sight));
    scorer.most_crowded(stack, &area.clone().with_shooters(&enemies), Term::cover())?;
    scorer.most_crowded(stack, area, term)?;
    scorer.front_cells(stack, area, term, *c, cells)?;
    scorer.control(stack, area, [*a, *b, *c], counts)?;
    scorer.weak_spot(stack, area, term, *c)?;
    scorer.most_threatened(stack, area, term, *c)?;
    scorer.nearest_influence(stack, area, term, 0.5)?;
    scorer.scouting_spot(stack, area, term)?;
    scorer.expansion_site(stack, area, term, *c, 1.0).map(drop)
}

type Lists = (Vec<[i32; 2]>, Vec<usize>);

#[test]
fn ready_answers_allocate_nothing_once_warm_and_never_by_the_map() {
    for kind in KINDS {
        let cold_bytes = [64, 512].map(|side| {
            let terrain = Terrain::new(Grid::new(kind, side, side).unwrap());
            let mut stack = Stack::new(&terrain);
            let layers = [("a", 3), ("b", 5), ("c", 7)].map(|(name, period)| {
                let field = Field::from_fn(terrain.grid(), |[x, y]| ((x + 2 * y) % period) as f32);
                stack.add(name, field).unwrap().into()
            });
            let world = (terrain, stack, layers);
            let term = Recipe::of(layers[2]).curve(Response::from_fn(0.0, 2.0, |x| x * x));
            // The first look of the program builds tables that all looks share.
            ask_ready_answers(&mut Scorer::new(), &world, &term, &mut Lists::default()).unwrap();
            let (mut scorer, mut lists) = (Scorer::new(), (Vec::with_capacity(999), Vec::new()));
            let mut ask = || ask_ready_answers(&mut scorer, &world, &term, &mut lists).unwrap();
            let cold = measure(&mut ask);
            assert_eq!(measure(&mut ask).count_total, 0);
            cold.bytes_total
        });
        // One bit for each cell of the larger map would be 32 KB.
        assert!(cold_bytes[1] < cold_bytes[0] + 8_000, "{cold_bytes:?}");
    }
}

#[test]
fn a_warm_flanking_route_allocates_nothing() {
    let World { terrain, stack, layers: [a, ..], .. } =
        &World::new(Terrain::new(Grid::squares(40, 40).unwrap()), 5);
    let (mut scorer, router) = (Scorer::new(), &mut Router::new());
    let (area, target, weapon) = (&Area::disc(terrain, [10, 20], 25.0), [25, 20], Sight::new(5.0));
    let view = Sight::new(9.0).with_cone(180.0, 120.0);
    let mut ask = || {
        scorer.flanking_route(router, stack, area, *a, target, weapon, 1.0).unwrap().unwrap();
        scorer
            .flanking_route_facing(router, stack, area, *a, target, view, weapon, 1.0)
            .unwrap()
            .unwrap();
    };
    assert_ne!(measure(&mut ask).count_total, 0);
    assert_eq!(measure(&mut ask).count_total, 0);
}

#[test]
fn easy_routes_and_walks_of_bodies_pay_for_the_map_only_once() {
    let bytes = [64, 1024].map(|side| {
        let terrain = Terrain::new(Grid::squares(side, side).unwrap());
        let mut stack = Stack::new(&terrain);
        let layer = stack.add("a", Field::<f32>::new(terrain.grid().frame())).unwrap();
        let walk =
            Area::walk(&terrain, [30, 30], 8.0).with_mover(Mover::default().with_radius(0.6));
        let (view, weapon) = (Sight::new(9.0).with_cone(180.0, 120.0), Sight::new(5.0));
        let ask = || {
            Recipe::of(layer).best(&stack, &walk).unwrap().unwrap();
            Route::find(&terrain, [30, 30], [40, 35], Mix::new()).unwrap();
            flanking_route_facing(&stack, &walk, layer, [33, 30], view, weapon, 1.0)
                .unwrap()
                .unwrap();
        };
        ask();
        measure(ask).bytes_total
    });
    assert_eq!(bytes[0], bytes[1]);
}

#[test]
fn a_warm_layer_allocates_nothing() {
    let (terrain, mut stack, layer) = row(&[1.0; 40]);
    stack.add("kept", RecipeLayer::new(&terrain, Recipe::of(layer).times(layer)).unwrap()).unwrap();
    let cell = terrain.grid().locate([5, 0]).unwrap();
    let mut change = || {
        stack[layer].set(cell, 2.0);
        stack.update(&terrain, Duration::ZERO).unwrap();
    };
    // The fields' logs of changes grow until they are full.
    (0..5000).for_each(|_| change());
    assert_eq!(measure(change).count_total, 0);
}
