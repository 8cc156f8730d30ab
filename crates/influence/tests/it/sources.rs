//! What sources add to a layer.

use defilade_grid::{Class, Grid, Kind, Opacity, Terrain, Tile, Topology, Values};
use defilade_influence::{
    Curve, Influence, InfluenceError, Layer, Overlap, Reach, Source, Template, TemplateError,
};
use defilade_testkit::{any_terrain, config, drawn};
use defilade_vision::Sight;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reference::{Unit, any_unit, bits};

pub(crate) fn build<'a>(
    terrain: &Terrain,
    overlap: Overlap,
    units: impl IntoIterator<Item = &'a Unit>,
) -> Influence {
    let mut layer = Influence::new(terrain).with_overlap(overlap).unwrap();
    for unit in units {
        layer.insert(unit.source(terrain)).unwrap();
    }
    layer.refresh(terrain).unwrap();
    layer
}

fn one(terrain: &Terrain, template: &Template, at: [i32; 2]) -> Influence {
    let mut layer = Influence::new(terrain);
    layer.insert(Source::new(template, at)).unwrap();
    layer.refresh(terrain).unwrap();
    layer
}

fn row(layer: &Influence) -> Vec<f32> {
    layer.topology().positions().into_iter().filter_map(|at| layer.get(at)).collect()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_share_is_as_the_rules_say(terrain in any_terrain(12), unit in any_unit()) {
        let (layer, shares) = (build(&terrain, Overlap::Sum, [&unit]), unit.shares(&terrain));
        let tolerance = 0.001 + 1e-4 * f64::from(unit.strength.abs());
        for at in terrain.grid().positions() {
            let expected = shares[terrain.grid().locate(at)?.index()];
            let value = layer.get(at).unwrap();
            prop_assert!((f64::from(value) - expected).abs() <= tolerance, "{at:?}: {value}, {expected}");
        }
    }

    #[test]
    fn every_simd_level_gives_the_plain_sum(terrain in any_terrain(50), units in vec(any_unit(), 1..9)) {
        let grid = terrain.grid();
        let units: Vec<_> = units.into_iter().map(|unit| {
            let template = Template::new(unit.template.curve().clone(), unit.template.radius());
            Unit { template: template.unwrap(), offset: None, ..unit }
        }).collect();
        let homes: Vec<_> = units.iter().map(|unit| unit.source(&terrain).position(grid).unwrap()).collect();
        let mut expected = Vec::new();
        grid.for_each_cell(|cell| {
            let steps = units.iter().zip(&homes).map(|(unit, &home)| {
                let weight = unit.template.weight(grid.distance(grid.cell(home).unwrap(), cell));
                (weight * (unit.strength * 1024.0)).round_ties_even() as i32
            });
            expected.push((steps.sum::<i32>() as f32 / 1024.0).to_bits());
        });
        for level in defilade_simd::levels() {
            let layer = defilade_simd::with_level(level, || build(&terrain, Overlap::Sum, &units));
            prop_assert_eq!(&bits(grid, &layer.view()), &expected, "{:?}", level);
        }
    }

    #[test]
    fn a_maximum_is_the_share_of_greatest_magnitude(terrain in any_terrain(9), units in vec(any_unit(), 1..5)) {
        let layer = build(&terrain, Overlap::Max, &units);
        let alone: Vec<_> = units.iter().map(|unit| build(&terrain, Overlap::Sum, [unit])).collect();
        for at in terrain.grid().positions() {
            let shares = alone.iter().filter_map(|layer| layer.get(at));
            let greatest = shares.max_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
            prop_assert_eq!(layer.get(at), greatest);
        }
    }

    #[test]
    fn a_share_taken_out_leaves_the_other_sources(
        terrain in any_terrain(20), me in any_unit(), moved in any_unit(), others in vec(any_unit(), 0..3),
    ) {
        let without = build(&terrain, Overlap::Sum, &others);
        let mut layer = without.clone();
        let id = layer.insert(me.source(&terrain))?;
        layer.refresh(&terrain)?;
        // Until the next update, the share is the one that is in the field.
        layer.replace(id, moved.source(&terrain))?;
        let share = layer.share(id).unwrap();
        let views = [&layer, &without].map(|layer| layer.view().views()[0]);
        prop_assert_eq!(views.map(|view| share.is_in(view)), [true, false]);
        let [Values::Fixed(all), Values::Fixed(rest)] = views.map(|view| view.values()) else {
            panic!("influence is in fixed point");
        };
        terrain.grid().runs(|run| {
            let mut values = all[run.range()].to_vec();
            share.subtract(run, &mut values);
            assert_eq!(values, rest[run.range()]);
        });
    }
}

#[test]
fn a_linear_curve_matches_dave_marks_figure() {
    let terrain = Terrain::new(Grid::squares(9, 9).unwrap());
    let layer = one(&terrain, &Template::interest(8.0).unwrap(), [4, 4]);
    let hundredths = [[5, 4], [5, 5], [6, 4]].map(|at| (layer.get(at).unwrap() * 100.0).round());
    assert_eq!(hundredths, [88.0, 82.0, 75.0]);
}

#[test]
fn a_curve_of_the_users_own_is_followed_closely() {
    let terrain = Terrain::new(Grid::squares(30, 30).unwrap());
    let bell = |along: f32| libm::expf(-9.0 * along * along);
    let layer = one(&terrain, &Template::new(Curve::from_fn(bell), 41.5).unwrap(), [0, 0]);
    for [x, y] in terrain.grid().positions() {
        let expected = bell((x as f32).hypot(y as f32) / 41.5);
        assert!((layer.get([x, y]).unwrap() - expected).abs() < 0.001);
    }
}

#[test]
fn fliers_threaten_across_a_lake_and_walkers_do_not() {
    let mut terrain = drawn(Kind::Square4, ".....");
    let water = Tile::WALL.with_opacity(Opacity::CLEAR).with_cost_for(Class::FLYING, 1.0);
    terrain.set([2, 0], water).unwrap();
    let by = |class| Template::interest(4.0).unwrap().with_reach(Reach::Walking(class));
    assert_eq!(row(&one(&terrain, &by(Class::WALKING), [0, 0])), [1.0, 0.75, 0.0, 0.0, 0.0]);
    assert_eq!(row(&one(&terrain, &by(Class::FLYING), [0, 0])), [1.0, 0.75, 0.5, 0.25, 0.0]);
}

#[test]
fn a_unit_that_moves_first_hits_from_wherever_it_could_stand() {
    let terrain = drawn(Kind::Square4, "...#....");
    let bow = Template::interest(4.0).unwrap().after_move(Class::WALKING, 9.0).unwrap();
    assert_eq!(row(&one(&terrain, &bow, [0, 0])), [1.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0, 0.0]);
    let gun = bow.with_reach(Reach::Sight);
    assert_eq!(row(&one(&terrain, &gun, [0, 0])), [1.0, 1.0, 1.0, 0.75, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_template_sees_with_its_own_cone() {
    let terrain = drawn(Kind::Square8, ".....");
    let ahead = Sight::new(0.0).with_cone(0.0, 90.0);
    let turret = Template::new(Curve::Constant, 2.0).unwrap().with_sight(ahead).unwrap();
    assert_eq!(row(&one(&terrain, &turret, [1, 0])), [0.0, 1.0, 1.0, 1.0, 0.0]);
}

#[test]
fn the_largest_radius_covers_the_map_once() {
    let terrain = drawn(Kind::Square8, "... ...");
    for reach in [Reach::Direct, Reach::Sight, Reach::Walking(Class::WALKING)] {
        let template = Template::new(Curve::Linear, f32::MAX).unwrap().with_reach(reach);
        assert_eq!(row(&one(&terrain, &template, [0, 0])), [1.0; 6]);
    }
    let mover = Template::threat(65.0).unwrap().after_move(Class::WALKING, 1.0).unwrap();
    let refused = Influence::new(&terrain).insert(Source::new(&mover, [0, 0]));
    assert_eq!(refused, Err(InfluenceError::RadiusAfterMove(65.0)));
}

#[test]
fn numbers_out_of_range_are_refused() {
    let error = |curve, radius| Template::new(curve, radius).unwrap_err();
    assert_eq!(error(Curve::Linear, -1.0), TemplateError::Radius(-1.0));
    assert_eq!(error(Curve::Linear, f32::INFINITY), TemplateError::Radius(f32::INFINITY));
    assert_eq!(error(Curve::Power(0.0), 1.0), TemplateError::Power(0.0));
    assert_eq!(error(Curve::Exponential(1.5), 1.0), TemplateError::Exponential(1.5));
    let outside = TemplateError::InnerRadius { inner: 2.0, radius: 1.0 };
    assert_eq!(error(Curve::Ring(2.0), 1.0), outside);
    assert_eq!(error(Curve::Plateau(2.0), 1.0), outside);
    assert_eq!(error(Curve::Table(vec![1.0]), 1.0), TemplateError::Table);
    assert_eq!(error(Curve::from_fn(|_| f32::NAN), 1.0), TemplateError::Table);
    let backward = Template::threat(1.0).unwrap().after_move(Class::WALKING, -2.0);
    assert_eq!(backward, Err(TemplateError::Move(-2.0)));
}
