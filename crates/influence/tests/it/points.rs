//! Sources that stand off their cell's centre, and keep their footprint where it still holds.

use defilade_grid::{Class, Grid, Terrain, Tile, Topology};
use defilade_influence::{Curve, Influence, Reach, Source, Template};
use defilade_testkit::KINDS;
use defilade_vision::{Method, Sight, field_of_view};

fn reached(layer: &Influence) -> Vec<[i32; 2]> {
    layer.topology().positions().into_iter().filter(|&at| layer.get(at) != Some(0.0)).collect()
}

/// Those of some positions that are within a radius of a point.
fn within(grid: &Grid, mut all: Vec<[i32; 2]>, point: [f32; 2], radius: f32) -> Vec<[i32; 2]> {
    all.retain(|&at| grid.distance_from_point(point, grid.locate(at).unwrap()) <= radius);
    all.sort_by_key(|&[x, y]| [y, x]);
    all
}

/// One look from the centre serves the whole cell, so it must reach far enough for every corner.
#[test]
fn a_source_sees_its_whole_radius_from_each_corner_of_its_cell() {
    let shapes = [(1, 0.0), (2, 0.0), (2, 0.2), (3, 1.0 / 3.0), (4, 0.6), (5, 1.0)];
    for (kind, tip) in shapes.map(|(kind, tip)| (KINDS[kind], tip)) {
        let grid = Grid::new(kind, 7, 7).unwrap();
        let grid = grid.clone().with_layout(grid.layout().with_tip(tip).unwrap());
        let (terrain, center) = (Terrain::new(grid.clone()), grid.center_of([3, 3]));
        let towards = |corner: [f32; 2], share: f32| {
            [0, 1].map(|n| center[n] + share * (corner[n] - center[n]))
        };
        // The first point is near the centre, so the look that is kept was not made for a corner.
        let corners = grid.outline_of([3, 3]).map(|corner| towards(corner, 0.99));
        let points = Vec::from_iter([[center[0] + 0.01, center[1]]].into_iter().chain(corners));
        for radius in (0..10).map(|step| 2.03 + 0.1 * step as f32) {
            let eye = Template::new(Curve::Constant, radius).unwrap().with_reach(Reach::Sight);
            let mut layer = Influence::new(&terrain);
            let id = layer.insert(Source::new(&eye, [3, 3])).unwrap();
            layer.refresh(&terrain).unwrap();
            for &point in &points {
                layer.move_to_point(id, point).unwrap();
                layer.refresh(&terrain).unwrap();
                let expected = within(&grid, grid.positions(), point, radius);
                assert_eq!(reached(&layer), expected, "{kind:?}, {tip}, {radius}, {point:?}");
            }
        }
    }
}

/// A small source that is clear of the edges is stamped by a loop of its own. A source that sees
/// takes the general one, and on open ground it reaches the same cells.
#[test]
fn a_direct_source_in_the_open_gives_the_bits_of_one_that_sees() {
    let (terrain, mut random) =
        (Terrain::new(Grid::squares(47, 40).unwrap()), fastrand::Rng::with_seed(4));
    for curve in [Curve::Constant, Curve::Linear, Curve::Plateau(0.2), Curve::Power(3.0)] {
        for level in defilade_simd::levels() {
            let mut layers = [Influence::new(&terrain), Influence::new(&terrain)];
            for _ in 0..60 {
                // With these round numbers, many cells are at exactly the radius.
                let mut quarters = |most: u32| random.u32(1..4 * most) as f32 / 4.0;
                let (point, radius) = ([quarters(47), quarters(40)], quarters(17));
                let direct = Template::new(curve.clone(), radius).unwrap();
                let seeing = direct.clone().with_reach(Reach::Sight);
                for (layer, template) in layers.iter_mut().zip([&direct, &seeing]) {
                    layer.insert(Source::at_point(template, point).with_strength(-7.3)).unwrap();
                    defilade_simd::with_level(level, || layer.refresh(&terrain)).unwrap();
                }
            }
            for at in terrain.grid().positions() {
                assert_eq!(layers[0].get(at), layers[1].get(at), "{curve:?} at {at:?}");
            }
        }
    }
}

/// What the ring method shows depends on its range, so it cannot share one longer look.
#[test]
fn sight_by_the_ring_method_looks_again_from_each_point() {
    let (grid, mut random) = (Grid::squares(13, 13).unwrap(), fastrand::Rng::with_seed(3));
    let ring = |radius| Sight::new(radius).with_method(Method::Ring);
    let eye = Template::new(Curve::Constant, 4.6).unwrap().with_sight(ring(0.0)).unwrap();
    for _ in 0..8 {
        let tile = |_| if random.u8(..6) == 0 { Tile::WALL } else { Tile::OPEN };
        let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
        let mut layer = Influence::new(&terrain);
        let id = layer.insert(Source::new(&eye, [6, 6])).unwrap();
        for offset in [0.02, 0.45, 0.02] {
            let point = [6.5 + offset, 6.5];
            layer.move_to_point(id, point).unwrap();
            layer.refresh(&terrain).unwrap();
            let seen = field_of_view(&terrain, [6, 6], ring(4.6 + offset)).unwrap();
            assert_eq!(reached(&layer), within(&grid, seen, point, 4.6));
        }
    }
}

#[test]
fn a_source_that_moves_first_is_weighed_again_from_each_point() {
    let terrain = Terrain::new(Grid::squares(4, 1).unwrap());
    for reach in [Reach::Direct, Reach::Sight] {
        let template = Template::interest(4.0).unwrap().with_reach(reach);
        let template = template.after_move(Class::WALKING, 0.0).unwrap();
        let mut layer = Influence::new(&terrain);
        let id = layer.insert(Source::new(&template, [0, 0])).unwrap();
        for x in [0.25, 0.75] {
            layer.move_to_point(id, [x, 0.5]).unwrap();
            layer.refresh(&terrain).unwrap();
            assert_eq!(layer.get([2, 0]), Some(1.0 - (2.5 - x) / 4.0));
        }
    }
}

/// A new footprint would be allocated, so this also shows that there is no new look or walk.
#[test]
fn a_source_drifts_within_its_cell_with_no_allocation() {
    let terrain = Terrain::new(Grid::squares(5, 5).unwrap());
    for reach in [Reach::Sight, Reach::Walking(Class::WALKING)] {
        let template = Template::threat(2.0).unwrap().with_reach(reach);
        let mut layer = Influence::new(&terrain);
        let id = layer.insert(Source::new(&template, [2, 2])).unwrap();
        let mut drift = |steps| {
            for step in 0..steps {
                let source = Source::at_point(&template, [2.1 + 0.1 * (step % 8) as f32, 2.4]);
                layer.replace(id, source.with_strength(1.0 + (step % 2) as f32)).unwrap();
                layer.refresh(&terrain).unwrap();
            }
        };
        drift(20);
        assert_eq!(allocation_counter::measure(|| drift(8)).count_total, 0, "{reach:?}");
    }
}
