//! Footprints are kept, shared among threads and counted for overflow without changing any value.

use defilade_grid::{Class, Grid, Kind, Stagger, Terrain, ThinWall, Tile, Topology, Wrap};
use defilade_influence::{Curve, Influence, InfluenceError, Overlap, Reach, Source, Template};
use defilade_testkit::{any_terrain, config};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reference::{any_unit, bits};
use crate::sources::build;

const WALKING: Reach = Reach::Walking(Class::WALKING);

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn sources_that_drift_in_their_cells_equal_a_fresh_build(
        terrain in any_terrain(30), mut unit in any_unit(),
        offsets in vec(proptest::option::weighted(0.8, [-0.4..0.4f32, -0.28..0.28f32]), 1..6),
    ) {
        let mut layer = Influence::new(&terrain);
        let id = layer.insert(unit.source(&terrain))?;
        for offset in offsets {
            layer.refresh(&terrain)?;
            unit.offset = offset;
            layer.replace(id, unit.source(&terrain))?;
        }
        layer.refresh(&terrain)?;
        let fresh = build(&terrain, Overlap::Sum, [&unit]);
        prop_assert_eq!(bits(terrain.grid(), &layer.view()), bits(terrain.grid(), &fresh.view()));
    }

    #[test]
    fn every_kind_of_source_gives_the_same_bits_at_every_simd_level(
        terrain in any_terrain(40), units in vec(any_unit(), 1..4), is_max: bool,
    ) {
        let overlap = if is_max { Overlap::Max } else { Overlap::Sum };
        let values = || bits(terrain.grid(), &build(&terrain, overlap, &units).view());
        let expected = values();
        for level in defilade_simd::levels() {
            prop_assert_eq!(&defilade_simd::with_level(level, values), &expected, "{:?}", level);
        }
    }

    /// A template with many sources gets a stencil, and one with a single source does not.
    #[test]
    fn many_sources_of_one_template_sum_to_what_each_gives_alone(
        terrain in any_terrain(40), unit in any_unit(), places in vec(0..10_000usize, 6),
    ) {
        let units: Vec<_> = places.iter().map(|&place| crate::reference::Unit { place, strength: 7.3, ..unit.clone() }).collect();
        let together = build(&terrain, Overlap::Sum, &units);
        let alone: Vec<_> = units.iter().map(|unit| build(&terrain, Overlap::Sum, [unit])).collect();
        for at in terrain.grid().positions() {
            prop_assert_eq!(together.get(at), alone.iter().map(|layer| layer.get(at)).sum());
        }
    }

    #[test]
    fn a_source_is_refused_just_when_a_cell_would_be_full(
        edits in vec((0..70, 0..40, prop_oneof![-15..15i32, Just(0)]), 1..60),
    ) {
        let terrain = Terrain::new(Grid::squares(70, 40)?);
        let (mut layer, disc) = (Influence::new(&terrain), Template::new(Curve::Constant, 13.0)?);
        let mut kept: Vec<(_, [i32; 2], i32)> = Vec::new();
        for (x, y, tenths) in edits {
            if tenths == 0 && !kept.is_empty() {
                layer.remove(kept.swap_remove(x as usize % kept.len()).0)?;
                layer.refresh(&terrain)?;
                continue;
            }
            let covers = |from: [i32; 2], at: [i32; 2]| (from[0] - at[0]).pow(2) + (from[1] - at[1]).pow(2) <= 169;
            let alike = |at| kept.iter().filter(move |it| it.2 * tenths > 0 && covers(it.1, at));
            let fits = terrain.grid().positions().into_iter().filter(|&at| covers([x, y], at))
                .all(|at| (alike(at).map(|it| it.2).sum::<i32>() + tenths).abs() <= 20);
            let inserted = layer.insert(Source::new(&disc, [x, y]).with_strength(tenths as f32 * 1e5));
            prop_assert_eq!(inserted.is_ok(), fits);
            kept.extend(inserted.map(|id| (id, [x, y], tenths)));
        }
    }
}

#[test]
fn curves_are_within_a_millionth_of_their_formulas() {
    for step in 0..=2000 {
        let distance = step as f32 / 100.0;
        let close = |curve: Curve, right: f64| {
            let ours = Template::new(curve.clone(), 20.0).unwrap().weight(distance);
            assert!(
                (f64::from(ours) - right).abs() < 1e-6,
                "{curve:?} at {distance}: {ours}, not {right}"
            );
        };
        for power in [0.01, 0.5, 1.0, 2.0, 3.0, 4.0, 9.7_f32] {
            close(Curve::Power(power), 1.0 - (f64::from(distance) / 20.0).powf(power.into()));
        }
        for base in [1e-30, 0.01, 0.5, 0.93, 1.0_f32] {
            close(Curve::Exponential(base), f64::from(base).powf(distance.into()));
        }
    }
}

#[test]
fn a_wall_that_moves_between_two_strong_sources_overflows_nothing() {
    let ground = Tile::OPEN.with_cost(0.1);
    let mut terrain = Terrain::from_fn(Grid::squares(40, 1).unwrap(), |_| ground).unwrap();
    terrain.set([25, 0], Tile::WALL).unwrap();
    let walker = Template::new(Curve::Constant, 5.0).unwrap().with_reach(WALKING);
    let mut layer = Influence::new(&terrain);
    for x in [39, 0] {
        layer.insert(Source::new(&walker, [x, 0]).with_strength(1.2e6)).unwrap();
    }
    layer.refresh(&terrain).unwrap();
    terrain.set([25, 0], ground).unwrap();
    terrain.set([15, 0], Tile::WALL).unwrap();
    assert_eq!(layer.refresh(&terrain), Ok(()));
    assert_eq!([14, 15, 16, 39].map(|x| layer.get([x, 0]).unwrap()), [1.2e6, 0.0, 1.2e6, 1.2e6]);
}

#[test]
fn a_source_that_sees_counts_as_a_direct_one_until_its_first_update() {
    let mut terrain = Terrain::new(Grid::squares(5, 1).unwrap());
    terrain.set([2, 0], Tile::WALL).unwrap();
    let eye = Template::new(Curve::Constant, 4.0).unwrap().with_reach(Reach::Sight);
    let mut layer = Influence::new(&terrain);
    layer.insert(Source::new(&eye, [0, 0]).with_strength(1.2e6)).unwrap();
    let second = layer.insert(Source::new(&eye, [4, 0]).with_strength(1.2e6));
    assert!(matches!(second, Err(InfluenceError::Overflow { .. })));
    // The remedy that the manual gives.
    let mut layer = layer.with_resolution(1.0 / 256.0).unwrap();
    layer.insert(Source::new(&eye, [4, 0]).with_strength(1.2e6)).unwrap();
    layer.refresh(&terrain).unwrap();
    assert_eq!([0, 2, 4].map(|x| layer.get([x, 0]).unwrap()), [1.2e6, 2.4e6, 1.2e6]);
}

#[test]
fn a_footprint_of_radius_10_takes_at_most_2_kb() {
    // Only this thread's allocations are counted, so these must be too few to share among threads.
    const SOURCES: i64 = 128;
    for kind in [Kind::Square8, Kind::Hex(Stagger::OddR), Kind::Hex(Stagger::EvenQ)] {
        let terrain = Terrain::new(Grid::new(kind, 64, 64).unwrap());
        for reach in [WALKING, Reach::Sight] {
            let (mut layer, template) =
                (Influence::new(&terrain), Template::threat(10.0).unwrap().with_reach(reach));
            let source = Source::at_point(&template, [25.2, 25.3]);
            // The first update also makes the scratch, which all sources share.
            layer.insert(source).unwrap();
            layer.refresh(&terrain).unwrap();
            (0..SOURCES).for_each(|_| _ = layer.insert(source).unwrap());
            let kept = allocation_counter::measure(|| {
                layer.refresh(&terrain).unwrap();
            });
            assert!(kept.bytes_current <= 2048 * SOURCES, "{kind:?}, {reach:?}: {kept:?}");
            assert!(kept.count_current >= SOURCES, "footprints went uncounted: {kept:?}");
        }
    }
}

/// Many sources at once are stamped by other ways than one at a time is, and by several threads
/// if the `rayon` feature is on.
#[test]
fn a_crowd_that_moves_at_once_equals_one_that_moves_in_turn() {
    // The last row of a map 95 wide ends one slot before its band of the field does.
    let grid = Grid::squares(95, 70).unwrap().with_wrap(Wrap::Y).unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    let tile = |_| if random.u8(..) < 20 { Tile::WALL } else { Tile::OPEN };
    let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
    let templates = [
        (9.0, Reach::Direct),
        (9.0, Reach::Sight),
        (9.0, WALKING),
        (0.0, Reach::Direct),
        (9.5, Reach::Direct),
    ]
    .map(|(radius, reach)| Template::threat(radius).unwrap().with_reach(reach));
    for overlap in [Overlap::Sum, Overlap::Max] {
        let mut layers = [(); 2].map(|()| Influence::new(&terrain).with_overlap(overlap).unwrap());
        let mut ids = Vec::new();
        for count in [900, 300, 900] {
            for index in 0..if overlap == Overlap::Sum { count } else { count / 10 } {
                let (template, at) =
                    (&templates[index % 5], [random.i32(0..95), random.i32(0..70)]);
                let point = [at[0] as f32 + random.f32(), at[1] as f32 + random.f32() * 0.9];
                let source = if index % 2 == 0 {
                    Source::new(template, at)
                } else {
                    Source::at_point(template, point.map(|it| it.min(94.9)))
                };
                let source = source.with_strength(index as f32 - 40.5);
                match ids.get(index) {
                    None => ids.push(layers.each_mut().map(|layer| layer.insert(source).unwrap())),
                    Some(ids) => (0..2).for_each(|n| layers[n].replace(ids[n], source).unwrap()),
                }
                layers[1].refresh(&terrain).unwrap();
            }
            layers[0].refresh(&terrain).unwrap();
            assert_eq!(bits(&grid, &layers[0].view()), bits(&grid, &layers[1].view()));
        }
    }
}

/// A layer that is stamped afresh writes new footprints over its old ones, which a snapshot may share.
#[test]
fn a_crowd_that_jostles_equals_a_fresh_one_and_leaves_its_snapshot_alone() {
    let (grid, mut random) = (Grid::squares(60, 90).unwrap(), fastrand::Rng::with_seed(8));
    let tile = |_| if random.u8(..) < 20 { Tile::WALL } else { Tile::OPEN };
    let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
    let gun = Template::threat(9.0).unwrap().with_reach(Reach::Sight);
    let mut points =
        Vec::from_iter((0..600).map(|_| [3.0 + 54.0 * random.f32(), 3.0 + 84.0 * random.f32()]));
    let built = |points: &[[f32; 2]]| {
        let mut layer = Influence::new(&terrain);
        let ids = Vec::from_iter(
            points.iter().map(|&at| layer.insert(Source::at_point(&gun, at)).unwrap()),
        );
        layer.refresh(&terrain).unwrap();
        (layer, ids)
    };
    let (mut layer, ids) = built(&points);
    for is_kept in [false, true, false] {
        let snapshot = is_kept.then(|| layer.clone());
        for (&id, point) in ids.iter().zip(&mut points) {
            *point = point.map(|along| along + random.f32() - 0.5);
            layer.move_to_point(id, *point).unwrap();
        }
        layer.refresh(&terrain).unwrap();
        assert_eq!(bits(&grid, &layer.view()), bits(&grid, &built(&points).0.view()));

        // Taking the sources out a few at a time subtracts just the footprints that were kept.
        let mut emptied = snapshot.unwrap_or_else(|| layer.clone());
        for few in ids.chunks(50) {
            few.iter().for_each(|&id| emptied.remove(id).unwrap());
            emptied.refresh(&terrain).unwrap();
        }
        assert!(grid.positions().into_iter().all(|at| emptied.get(at) == Some(0.0)));
    }
}

#[test]
fn only_walks_and_looks_carry_influence_between_floors() {
    for kind in [Kind::Square8, Kind::Hex(Stagger::OddR), Kind::Hex(Stagger::EvenQ)] {
        let grid = Grid::new(kind, 9, 5).unwrap().with_floors(2).unwrap();
        let (mut house, upstairs) = (Terrain::new(grid.clone()), |at| grid.on_floor(at, 1));
        house.set_stairs([1, 4], upstairs([1, 4]), 2.0).unwrap();
        let layer = |house: &Terrain, reach| {
            let template = Template::interest(8.0).unwrap().with_reach(reach);
            let mut layer = Influence::new(house);
            // Enough sources for a direct template to get a stencil.
            (0..4).for_each(|_| {
                _ = layer.insert(Source::new(&template, [1, 4]).with_strength(2.0)).unwrap()
            });
            layer.refresh(house).unwrap();
            layer
        };
        let direct = layer(&house, Reach::Direct);
        assert_eq!(direct.get([1, 0]), Some(4.0));
        assert!(
            grid.positions()
                .iter()
                .all(|&at| grid.floor_of(at) == 0 || direct.get(at) == Some(0.0))
        );
        assert_eq!(layer(&house, WALKING).get(upstairs([1, 2])), Some(4.0));
    }
}

#[test]
fn a_door_stops_and_frees_walking_influence() {
    let mut terrain = Terrain::new(Grid::squares(6, 1).unwrap());
    let (mut layer, template) = (Influence::new(&terrain), Template::proximity(4.0).unwrap());
    layer.insert(Source::new(&template, [0, 0])).unwrap();
    for (door, beyond) in [(ThinWall::DOOR, 0.0), (ThinWall::OPEN_DOOR, 0.5), (ThinWall::DOOR, 0.0)]
    {
        terrain.set_thin_wall([1, 0], [2, 0], door).unwrap();
        layer.refresh(&terrain).unwrap();
        assert_eq!([1, 2].map(|x| layer.get([x, 0]).unwrap()), [0.75, beyond]);
    }
}
