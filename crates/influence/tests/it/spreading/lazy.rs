use defilade_grid::{Grid, Terrain, Topology};
use defilade_influence::{
    Curve, Influence, InfluenceError, LazyInfluence, Probe, Reach, Source, Template,
};
use defilade_testkit::{any_terrain, config, pick};
use proptest::collection::vec;
use proptest::prelude::*;

use super::Web;
use crate::reference::any_template;

fn check<T: Topology>(terrain: &Terrain<T>, template: &Template, units: &[(usize, f32, f32)]) {
    let map = terrain.topology();
    let (mut lazy, mut stored) = (LazyInfluence::new(terrain), Influence::new(terrain));
    let mut weights = Vec::new();
    for &(place, strength, weight) in units {
        let [id, gone] = [1, 2].map(|away| lazy.insert(pick(map, place + away), 7.0).unwrap());
        lazy.move_to(id, pick(map, place)).unwrap();
        lazy.set_strength(id, strength).unwrap();
        lazy.remove(gone).unwrap();
        weights.push((id, weight));
        let source = Source::new(template, pick(map, place)).with_strength(strength * weight);
        if let Err(refusal) = stored.insert(source) {
            return assert_eq!(lazy.value(terrain, pick(map, 0), template), Err(refusal));
        }
    }
    stored.refresh(terrain).unwrap();
    let weight = |id| weights.iter().find(|pair| pair.0 == id).unwrap().1;
    let mut probe = Probe::new();
    for at in map.positions() {
        assert_eq!(lazy.value_with(&mut probe, terrain, at, template, weight).ok(), stored.get(at));
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn lazy_values_equal_stored_ones(
        mut terrain in any_terrain(10),
        portal in proptest::option::weighted(0.2, [0..999usize, 0..999usize]),
        template in any_template(),
        units in vec((0..999usize, -50.0..50.0f32, prop_oneof![Just(1.0), -2.0..2.0f32]), 1..5),
    ) {
        let ends = portal.map(|ends| ends.map(|end| pick(terrain.grid(), end)));
        if let Some([from, to]) = ends.filter(|[from, to]| from != to) {
            terrain.set_portal(from, to, 0.5).unwrap();
        }
        check(&terrain, &template, &units);
        check(&Terrain::new(Web), &template, &units);
    }
}

#[test]
fn only_nearby_sources_are_looked_at() {
    let terrain = Terrain::new(Grid::squares(100, 100).unwrap());
    let mut lazy = LazyInfluence::new(&terrain);
    for at in terrain.grid().positions() {
        lazy.insert(at, 1.0).unwrap();
    }
    for template in [Reach::Direct, Reach::Sight]
        .map(|reach| Template::new(Curve::Constant, 1.0).unwrap().with_reach(reach))
    {
        let mut asked = 0;
        let weight = |_| {
            asked += 1;
            2.0
        };
        assert_eq!(
            lazy.value_with(&mut Probe::new(), &terrain, [50, 50], &template, weight),
            Ok(10.0)
        );
        assert_eq!(asked, 5);
    }
}

#[test]
fn bad_weights_and_overflow_are_errors() {
    let terrain = Terrain::new(Grid::squares(4, 4).unwrap());
    let (mut lazy, template) = (LazyInfluence::new(&terrain), Template::threat(2.0).unwrap());
    assert!(matches!(lazy.insert([0, 0], f32::INFINITY), Err(InfluenceError::Strength(_))));
    let [first, _] = [(); 2].map(|()| lazy.insert([0, 0], 1.0).unwrap());
    let value =
        |weight| lazy.value_with(&mut Probe::new(), &terrain, [0, 0], &template, |_| weight);
    assert_eq!(value(1e6), Ok(2e6));
    assert!(matches!(value(2e6), Err(InfluenceError::Overflow { .. })));
    assert!(matches!(value(f32::NAN), Err(InfluenceError::Strength(_))));
    lazy.remove(first).unwrap();
    assert_eq!(lazy.move_to(first, [1, 1]), Err(InfluenceError::UnknownSource));
}
