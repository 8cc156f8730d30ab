//! Rules that are best shown by an example.

use std::time::Duration;

use defilade_draw::Heat;
use defilade_grid::{Class, Field, Grid, Kind, Terrain, Tile, Topology};
use defilade_influence::{Curve, Influence, Reach, Source, Stack, Template};
use defilade_query::{Area, Filter, Recipe, Response, Term};
use defilade_testkit::{any_terrain, config, drawn, pick};
use defilade_vision::Sight;
use proptest::prelude::*;

use crate::worlds::row;

fn cells(stack: &Stack, area: &Area) -> Vec<[i32; 2]> {
    Recipe::new().scores(stack, area).unwrap().iter().map(|spot| spot.at).collect()
}

#[test]
fn a_tie_goes_to_the_nearer_on_foot_in_a_walk() {
    let terrain = drawn(Kind::Square4, ".#... .#... .....");
    let mut stack = Stack::new(&terrain);
    let (over_the_wall, round_it) = ([2, 0], [1, 2]);
    let prizes =
        Field::from_fn(terrain.grid(), |at| f32::from(at == over_the_wall || at == round_it));
    let prize = Recipe::of(stack.add("prizes", prizes).unwrap());
    let best = |area| prize.best(&stack, &area).unwrap().unwrap().at;
    assert_eq!(best(Area::disc(&terrain, [0, 0], 9.0)), over_the_wall);
    assert_eq!(best(Area::walk(&terrain, [0, 0], 9.0)), round_it);
}

#[test]
fn an_agent_keeps_its_choice_until_another_is_better_by_the_bonus() {
    let (terrain, stack, layer) = row(&[5.0, 0.0, 5.4]);
    let choose = |bonus, present| {
        let area = Area::disc(&terrain, [1, 0], 1.0).with_present(present);
        Recipe::of(layer).prefer_present(bonus).best(&stack, &area).unwrap().unwrap().at
    };
    assert_eq!(choose(0.5, None), [2, 0]);
    assert_eq!(choose(0.5, Some([0, 0])), [0, 0]);
    assert_eq!(choose(0.3, Some([0, 0])), [2, 0]);
}

#[test]
fn a_cone_passes_walls_and_holes() {
    let grid = Grid::squares(5, 5).unwrap().with_mask(|at| at != [3, 2]);
    let terrain = defilade_testkit::drawn_on(grid, "..... ...#. ..... ..... .....");
    assert_eq!(
        cells(&Stack::new(&terrain), &Area::cone(&terrain, [2, 2], 3.0, 0.0, 90.0)),
        [[4, 0], [4, 1], [2, 2], [4, 2], [3, 3], [4, 3], [4, 4]]
    );
}

#[test]
fn cover_is_hidden_from_every_viewer() {
    let terrain = drawn(Kind::Square8, "..#.#..");
    let viewers = [[0, 0], [6, 0]].map(|at| (at, Sight::new(9.0)));
    let area = Area::map(&terrain).with_filter(Filter::hidden_from_all(&viewers));
    assert_eq!(cells(&Stack::new(&terrain), &area), [[3, 0]]);
}

#[test]
fn a_closure_sees_only_what_cheaper_filters_left() {
    let (terrain, stack, layer) = row(&[1.0, 2.0, 3.0, 4.0]);
    let asked = std::sync::Mutex::new(Vec::new());
    let note = |at| {
        asked.lock().unwrap().push(at);
        true
    };
    let area = Area::map(&terrain)
        .with_filter(Filter::custom("noted", &note))
        .with_filter(Filter::distance([0, 0], ..3.0))
        .with_filter(Filter::range(layer, 2.0..));
    assert_eq!(cells(&stack, &area), [[1, 0], [2, 0]]);
    assert_eq!(*asked.lock().unwrap(), [[1, 0], [2, 0]]);
}

#[test]
fn a_function_can_add_its_own_closure_to_an_area() {
    fn left_of(stack: &Stack, area: Area<'_>, column: i32) -> Vec<[i32; 2]> {
        cells(stack, &area.with_filter(Filter::custom("left", &|[x, _]| x < column)))
    }
    let (terrain, stack, _) = row(&[0.0; 3]);
    assert_eq!(left_of(&stack, Area::map(&terrain), 1), [[0, 0]]);
}

#[test]
fn response_curves_give_their_formulas() {
    let (terrain, stack, layer) = row(&[-4.0, 0.0, 0.25, 1.0, 4.0]);
    let through = |response| -> Vec<_> {
        let scores = Recipe::of(layer).curve(response).scores(&stack, &Area::map(&terrain));
        scores.unwrap().iter().map(|spot| (spot.score * 1e4).round() / 1e4).collect()
    };
    assert_eq!(through(Response::Power(2.0)), [-16.0, 0.0, 0.0625, 1.0, 16.0]);
    assert_eq!(through(Response::Power(0.5)), [-2.0, 0.0, 0.5, 1.0, 2.0]);
    assert_eq!(through(Response::Smooth), [0.0, 0.0, 0.1563, 1.0, 1.0]);
    let logistic = Response::Logistic { middle: 1.0, steepness: 2.0 };
    assert_eq!(through(logistic), [0.0, 0.1192, 0.1824, 0.5, 0.9975]);
    let points = Response::Points(vec![[0.0, 1.0], [0.5, 3.0], [2.0, 0.0]]);
    assert_eq!(through(points), [1.0, 1.0, 2.0, 2.0, 0.0]);
    assert_eq!(through(Response::from_fn(0.0, 2.0, |x| x * x)), [0.0, 0.0, 0.0625, 1.0, 4.0]);
}

#[test]
fn a_retreat_reads_as_a_picture() {
    let rows = "............ ............ ....#....... ....#....... ....#....... ............";
    let terrain = drawn(Kind::Square8, rows);
    let mut stack = Stack::new(&terrain);
    let threat = stack.add("threat", Influence::new(&terrain)).unwrap();
    let cannon = Template::threat(14.0).unwrap().with_reach(Reach::Sight);
    let (tower, me) = ([10, 3], [6, 1]);
    stack[threat].insert(Source::new(&cannon, tower).with_strength(9.0)).unwrap();
    stack.update(&terrain, Duration::ZERO).unwrap();

    let safe = Recipe::new().plus(threat, -1.0).prefer_near(0.2);
    let spot = safe.best(&stack, &Area::walk(&terrain, me, 6.0)).unwrap().unwrap();
    assert_eq!(stack.value(threat, spot.at).unwrap(), 0.0);
    let heat = Heat::new(&terrain, &stack[threat]).with_sources([tower, me]);
    insta::assert_snapshot!(heat.with_chosen([spot.at]), @r"
     7 8 8 9 9 9 9 9 9 9 9 9
     . . 8 9 9 9 o 9 9 9 9 9
     . . . X## 9 9 9 9 9 9 9
     . . . .## 9 9 9 9 9 o 9
     . . . .## 9 9 9 9 9 9 9
     . . 8 9 9 9 9 9 9 9 9 9
    range 0 to 9  . zero  1-9 steps of 1  # wall  o source  X chosen
    ");
}

#[test]
fn an_edit_to_the_terrain_counts_at_once() {
    let (mut terrain, stack, layer) = row(&[1.0, 2.0]);
    for (tile, best) in
        [(Tile::WALL, [0, 0]), (Tile::OPEN.with_cost(3.0), [1, 0]), (Tile::OPEN, [1, 0])]
    {
        terrain.set([1, 0], tile).unwrap();
        let spot = Recipe::of(layer).best(&stack, &Area::map(&terrain)).unwrap().unwrap();
        assert_eq!(spot.at, best);
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn interest_is_what_a_source_at_the_asker_would_give(
        terrain in any_terrain(14),
        (place, radius, in_world) in (any::<usize>(), 0f32..9.0, any::<bool>()),
        reach in proptest::sample::select(&[Reach::Direct, Reach::Sight, Reach::Walking(Class::FLYING)][..]),
    ) {
        let grid = terrain.grid().clone().with_cell_size(0.7)?;
        let terrain = Terrain::from_fn(grid, |at| terrain.get(at).unwrap())?;
        let template = Template::new(Curve::Power(2.0), radius)?.with_reach(reach);
        let template = if in_world { template.with_world_units() } else { template };
        let (me, mut stack) = (pick(terrain.grid(), place), Stack::new(&terrain));
        let layer = stack.add("mine", Influence::new(&terrain))?;
        stack[layer].insert(Source::new(&template, me))?;
        stack.update(&terrain, Duration::ZERO)?;

        let area = Area::map(&terrain).with_walls().with_asker(me);
        let scores = Recipe::of(Term::interest(&template)).scores(&stack, &area)?;
        for at in terrain.grid().positions() {
            prop_assert!((scores.get(at).unwrap() - stack.value(layer, at)?).abs() < 1e-3);
        }
    }
}
