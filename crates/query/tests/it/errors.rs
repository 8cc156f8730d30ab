//! What is refused, and in what words.

use defilade_grid::{Class, Field, Frame, Grid, Terrain};
use defilade_influence::{Influence, Source, Template};
use defilade_query::{Area, Filter, QueryError, Recipe, RecipeError, Response, Term};
use defilade_vision::Sight;

use crate::worlds::row;

#[test]
fn each_fault_in_a_recipe_is_named() {
    let moving = Template::interest(3.0).unwrap().after_move(Class::WALKING, 1.0).unwrap();
    let faults = [
        Recipe::new().plus(1.0, f32::NAN),
        Recipe::of(Recipe::new().times(f32::INFINITY)).invert(),
        Recipe::new().threshold(f32::NAN),
        Recipe::new().clamp(2.0..=1.0),
        Recipe::new().require(1.0, f32::NAN..),
        Recipe::new().curve(Response::Power(0.0)),
        Recipe::new().curve(Response::Points(vec![[1.0, 0.0], [1.0, 1.0]])),
        Recipe::new().curve(Response::from_fn(0.0, 1.0, |x| 1.0 / x)),
        Recipe::new().interest(&moving),
        Recipe::of(Term::input("range")),
        Recipe::new().prefer_near(1.0),
    ];
    let (terrain, stack, _) = row(&[0.0]);
    let message = |recipe: Recipe| recipe.best(&stack, &Area::map(&terrain)).unwrap_err();
    insta::assert_snapshot!(faults.map(|recipe| message(recipe).to_string()).join("\n"), @r#"
    a recipe's numbers must be finite, not NaN
    a recipe's numbers must be finite, not inf
    a recipe's numbers must be finite, not NaN
    a range must run from a lower number to a higher one, not from 2 to 1
    a range must run from a lower number to a higher one, not from NaN to inf
    a curve's power must be above 0, not 0
    a curve needs two or more points, each at a higher score than the last
    a recipe's numbers must be finite, not inf
    an interest template cannot move first
    the recipe reads an input named "range", which the area does not give
    the question measures from the asker, and has no position to measure from
    "#);
}

#[test]
fn each_fault_in_an_area_is_named() {
    let (terrain, stack, layer) = row(&[0.0, 1.0]);
    let other = Terrain::new(Grid::squares(3, 3).unwrap());
    let template = Template::interest(1.0).unwrap();
    let stranger = Influence::new(&terrain).insert(Source::new(&template, [0, 0])).unwrap();
    let none = || Area::list(&terrain, &[]);
    let faults = [
        Area::disc(&terrain, [2, 0], 1.0),
        Area::map(&terrain).with_asker([0, -1]),
        Area::map(&terrain).with_present([9, 9]),
        Area::list(&terrain, &[[i32::MAX, i32::MIN]]),
        none().with_filter(Filter::hidden_from([7, 7], Sight::new(1.0))),
        Area::disc(&terrain, [0, 0], f32::NAN),
        Area::walk(&terrain, [0, 0], -1.0),
        Area::ring(&terrain, [0, 0], 3.0, 2.0),
        Area::cone(&terrain, [0, 0], 3.0, 0.0, 400.0),
        none().with_filter(Filter::sees([0, 0], Sight::new(-1.0))),
        none().with_filter(Filter::range(layer, 1.0..0.0)),
        Area::map(&terrain).without(stranger),
        Area::map(&other),
    ];
    let message = |area| Recipe::of(layer).best(&stack, &area).unwrap_err().to_string();
    insta::assert_snapshot!(faults.map(message).join("\n"), @r"
    [2, 0] is off the map
    [0, -1] is off the map
    [9, 9] is off the map
    [2147483647, -2147483648] is off the map
    [7, 7] is off the map
    a radius must be 0 or more, not NaN
    a walking budget must be 0 or more, not -1
    a range must run from a lower number to a higher one, not from 3 to 2
    a cone must be from 0 to 360 degrees wide, not 400
    a radius of sight must be 0 or more, not -1
    a range must run from a lower number to a higher one, not from 1 to 0
    a source to leave out is in no layer of the stack, or in one that is not a sum
    the terrain or a layer belongs to another map than the stack
    ");
}

#[test]
fn answers_check_their_own_numbers() {
    let (terrain, stack, layer) = row(&[0.0, 1.0]);
    let mut scores = Recipe::of(layer).scores(&stack, &Area::map(&terrain)).unwrap();
    assert_eq!(scores.nearest(0.0..), Err(QueryError::NoAsker));
    assert_eq!(scores.nearest(1.0..0.0), Err(QueryError::Range(1.0, 0.0)));
    assert!(scores.pick(f32::NAN, 0).is_err() && scores.spaced(-1.0).is_err());
    assert_eq!(scores.spaced(f32::INFINITY).unwrap().count(), 1);
}

#[test]
fn a_layer_of_another_stack_or_size_is_refused() {
    let (terrain, mut stack, layer) = row(&[0.0, 1.0]);
    let foreign = row(&[0.0]).1.add("b", Field::<f32>::new(Frame::rows(1, 1).unwrap())).unwrap();
    stack[layer] = Field::new(Frame::rows(1, 1).unwrap());
    for area in [Area::map(&terrain), Area::disc(&terrain, [0, 0], f32::INFINITY)] {
        assert_eq!(Recipe::of(foreign).best(&stack, &area), Err(QueryError::UnknownLayer));
        assert_eq!(Recipe::of(layer).best(&stack, &area), Err(QueryError::OtherMap));
    }
}

#[test]
fn nesting_has_a_limit() {
    let (terrain, stack, layer) = row(&[0.0, 1.0]);
    let nested =
        |depth| (0..depth).fold(Recipe::of(1.0).times(layer), |inner, _| Recipe::of(inner));
    let best = |depth| nested(depth).best(&stack, &Area::map(&terrain));
    assert_eq!(best(Recipe::MAX_DEPTH).unwrap().unwrap().score, 1.0);
    assert_eq!(best(Recipe::MAX_DEPTH + 1), Err(RecipeError::TooDeep.into()));
}
