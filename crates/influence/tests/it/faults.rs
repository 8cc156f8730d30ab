//! Faults that influence maps are prone to.

use defilade_grid::{Class, Grid, Kind, Terrain, Tile, Topology};
use defilade_influence::{Curve, Influence, InfluenceError, Reach, Source, Template};
use defilade_testkit::KINDS;

use crate::reference::bits;

fn open(kind: Kind, width: u32, height: u32) -> Terrain {
    Terrain::new(Grid::new(kind, width, height).unwrap())
}

fn is_all_zero(layer: &Influence) -> bool {
    bits(layer.topology(), &layer.view()).iter().all(|&bits| bits == 0)
}

#[test]
fn drift() {
    for terrain in KINDS.map(|kind| open(kind, 9, 9)) {
        let (mut layer, template) = (Influence::new(&terrain), Template::interest(5.0).unwrap());
        let source = Source::new(&template, [4, 4]);
        let ids = [0.1, 0.2].map(|strength| layer.insert(source.with_strength(strength)).unwrap());
        for id in ids {
            layer.refresh(&terrain).unwrap();
            assert!(!is_all_zero(&layer));
            layer.remove(id).unwrap();
        }
        layer.refresh(&terrain).unwrap();
        assert!(is_all_zero(&layer));
    }
}

#[test]
fn removal_after_the_map_changed() {
    for mut terrain in KINDS.map(|kind| open(kind, 9, 9)) {
        let (mut layer, template) = (Influence::new(&terrain), Template::proximity(5.0).unwrap());
        let id = layer.insert(Source::new(&template, [4, 4])).unwrap();
        layer.refresh(&terrain).unwrap();
        assert!(!is_all_zero(&layer));
        terrain.set([5, 4], Tile::WALL).unwrap();
        layer.remove(id).unwrap();
        layer.refresh(&terrain).unwrap();
        assert!(is_all_zero(&layer));
    }
}

#[test]
fn a_dead_source_ends_the_update() {
    let terrain = open(Kind::Square4, 3, 2);
    let (mut layer, spot) = (Influence::new(&terrain), Template::interest(0.0).unwrap());
    let ids = [0, 1, 2].map(|x| layer.insert(Source::new(&spot, [x, 0])).unwrap());
    layer.refresh(&terrain).unwrap();
    layer.remove(ids[0]).unwrap();
    layer.move_to(ids[1], [1, 1]).unwrap();
    layer.move_to(ids[2], [2, 1]).unwrap();
    layer.refresh(&terrain).unwrap();
    let values: Vec<_> =
        terrain.grid().positions().iter().filter_map(|&at| layer.get(at)).collect();
    assert_eq!(values, [0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);

    layer.insert(Source::new(&spot, [0, 0])).unwrap();
    assert_eq!(layer.move_to(ids[0], [0, 1]), Err(InfluenceError::UnknownSource));
    let mut other = Influence::new(&terrain);
    for x in 0..3 {
        other.insert(Source::new(&spot, [x, 0])).unwrap();
    }
    assert_eq!(other.remove(ids[1]), Err(InfluenceError::UnknownSource));
}

#[test]
fn centre_cut_to_a_whole_cell() {
    let terrain = open(Kind::Square4, 5, 5);
    let (mut layer, disc) =
        (Influence::new(&terrain), Template::new(Curve::Constant, 1.0).unwrap());
    layer.insert(Source::at_point(&disc, [2.0, 2.0])).unwrap();
    layer.refresh(&terrain).unwrap();
    let values = terrain.grid().positions().into_iter().map(|at| (at, layer.get(at).unwrap()));
    let reached: Vec<_> = values.filter(|&(_, value)| value != 0.0).collect();
    assert_eq!(reached, [([1, 1], 1.0), ([2, 1], 1.0), ([1, 2], 1.0), ([2, 2], 1.0)]);
}

#[test]
fn nan_or_overflow_poisons_a_layer() {
    let terrain = open(Kind::Square4, 8, 1);
    let (mut layer, disc) =
        (Influence::new(&terrain), Template::new(Curve::Constant, 1.0).unwrap());
    let million = |x| Source::new(&disc, [x, 0]).with_strength(1e6);
    // These fill the map's one block many times over, but no cell.
    let ids = [0, 0, 3, 3, 6, 6].map(|x| layer.insert(million(x)).unwrap());
    let sink = layer.insert(million(0).with_strength(-2e6)).unwrap();
    layer.refresh(&terrain).unwrap();
    let before = bits(terrain.grid(), &layer.view());

    for strength in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let inserted = layer.insert(million(0).with_strength(strength));
        assert!(matches!(inserted, Err(InfluenceError::Strength(_))));
        assert!(matches!(layer.set_strength(sink, strength), Err(InfluenceError::Strength(_))));
    }
    assert!(matches!(layer.move_to_point(sink, [f32::NAN, 0.0]), Err(InfluenceError::OffMap(_))));
    for outcome in [
        layer.insert(million(0)).map(drop),
        layer.insert(million(0).with_strength(f32::MAX)).map(drop),
        layer.move_to(ids[0], [4, 0]),
        layer.set_strength(ids[0], 1.5e6),
        layer.set_strength(sink, -3e6),
    ] {
        assert!(matches!(outcome, Err(InfluenceError::Overflow { .. })));
    }
    layer.refresh(&terrain).unwrap();
    assert_eq!(bits(terrain.grid(), &layer.view()), before);
    assert_eq!(layer.sources().len(), 7);

    layer.remove(sink).unwrap();
    layer.remove(ids[2]).unwrap();
    layer.insert(million(3)).unwrap();
    layer.refresh(&terrain).unwrap();
    assert!(terrain.grid().positions().iter().all(|&at| layer.get(at) == Some(2e6)));
}

#[test]
fn a_portal_cannot_overflow_a_layer() {
    let mut terrain = open(Kind::Square4, 40, 1);
    let walker =
        Template::new(Curve::Constant, 1.0).unwrap().with_reach(Reach::Walking(Class::WALKING));
    let mut layer = Influence::new(&terrain);
    for x in [0, 39] {
        layer.insert(Source::new(&walker, [x, 0]).with_strength(1.5e6)).unwrap();
    }
    layer.refresh(&terrain).unwrap();
    let ends = |layer: &Influence| [0, 39].map(|x| layer.get([x, 0]).unwrap());
    terrain.set_portal([0, 0], [39, 0], 1.0).unwrap();
    assert!(matches!(layer.refresh(&terrain), Err(InfluenceError::Overflow { .. })));
    assert_eq!(ends(&layer), [0.0, 1.5e6]);
    terrain.set_portal([0, 0], [39, 0], f32::INFINITY).unwrap();
    layer.refresh(&terrain).unwrap();
    assert_eq!(ends(&layer), [1.5e6, 1.5e6]);
}

#[test]
fn falloff_ignores_cell_size() {
    let fading = Template::new(Curve::Exponential(0.75), 3.0).unwrap().with_world_units();
    for kind in KINDS {
        for (size, next, last) in [(1.0, 0.75, 3), (0.5, 0.866, 6), (0.3, 0.917, 10)] {
            let terrain =
                Terrain::new(Grid::new(kind, 12, 1).unwrap().with_cell_size(size).unwrap());
            let mut layer = Influence::new(&terrain);
            layer.insert(Source::new(&fading, [0, 0])).unwrap();
            layer.refresh(&terrain).unwrap();
            let value = |x| layer.get([x, 0]).unwrap();
            assert!((value(1) - next).abs() < 0.001);
            assert!((value(last) - 0.4219).abs() < 0.001);
            assert_eq!(value(last + 1), 0.0);
        }
    }
}
