//! Any sequence of edits equals a fresh build.

use defilade_grid::{Grid, Stagger, Terrain, Tile, Topology, Wrap};
use defilade_influence::{Influence, Overlap, Source, SourceId, Template};
use defilade_testkit::{any_terrain, any_tile, config, pick};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reference::{Unit, any_strength, any_unit, bits};
use crate::sources::build;

#[derive(Clone, Debug)]
enum Edit {
    Insert(Unit),
    Replace(usize, Unit),
    Move(usize, usize),
    Strength(usize, f32),
    Remove(usize),
    Clear,
    Tile(usize, Tile),
    Portal(usize, usize, f32),
    Refresh,
    #[cfg(feature = "serde")]
    SaveAndLoad,
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let number = || 0..10_000usize;
    let cost = prop_oneof![Just(0.5), Just(f32::INFINITY)];
    let edits = prop_oneof![
        10 => any_unit().prop_map(Edit::Insert),
        2 => (number(), any_unit()).prop_map(|(which, unit)| Edit::Replace(which, unit)),
        4 => (number(), number()).prop_map(|(which, place)| Edit::Move(which, place)),
        2 => (number(), any_strength()).prop_map(|(which, to)| Edit::Strength(which, to)),
        3 => number().prop_map(Edit::Remove),
        1 => Just(Edit::Clear),
        14 => (number(), any_tile()).prop_map(|(place, tile)| Edit::Tile(place, tile)),
        2 => (number(), number(), cost).prop_map(|(from, to, cost)| Edit::Portal(from, to, cost)),
        16 => Just(Edit::Refresh),
    ];
    #[cfg(feature = "serde")]
    let edits = prop_oneof![15 => edits, 1 => Just(Edit::SaveAndLoad)];
    edits
}

struct Game {
    terrain: Terrain,
    overlap: Overlap,
    layer: Influence,
    units: Vec<(SourceId, Unit)>,
}

impl Game {
    fn apply(&mut self, edit: Edit) -> Result<(), TestCaseError> {
        let Self { terrain, overlap, layer, units } = self;
        let (grid, count) = (terrain.grid().clone(), units.len());
        match edit {
            Edit::Insert(unit) => units.push((layer.insert(unit.source(terrain))?, unit)),
            Edit::Replace(which, new) if count > 0 => {
                let (id, unit) = &mut units[which % count];
                layer.replace(*id, new.source(terrain))?;
                *unit = new;
            }
            Edit::Move(which, place) if count > 0 => {
                let (id, unit) = &mut units[which % count];
                unit.place = place;
                match unit.source(terrain).point() {
                    Some(point) => layer.move_to_point(*id, point)?,
                    None => layer.move_to(*id, pick(&grid, place))?,
                }
            }
            Edit::Strength(which, strength) if count > 0 => {
                let (id, unit) = &mut units[which % count];
                unit.strength = strength;
                layer.set_strength(*id, strength)?;
            }
            Edit::Remove(which) if count > 0 => layer.remove(units.remove(which % count).0)?,
            Edit::Clear => {
                layer.clear();
                units.clear();
            }
            Edit::Tile(place, tile) => terrain.set(pick(&grid, place), tile)?,
            Edit::Portal(from, to, cost) if pick(&grid, from) != pick(&grid, to) => {
                terrain.set_portal(pick(&grid, from), pick(&grid, to), cost)?;
            }
            Edit::Refresh => {
                let before = layer.clone();
                let seen = layer.view().revision();
                layer.refresh(terrain)?;
                let (view, fresh) =
                    (layer.view(), build(terrain, *overlap, units.iter().map(|it| &it.1)));
                prop_assert_eq!(bits(&grid, &view), bits(&grid, &fresh.view()));
                let patches = view.changes_since(&seen).expect("few changes are all logged");
                let runs: Vec<_> = patches.flat_map(|patch| patch.runs(grid.frame())).collect();
                grid.for_each_cell(|cell| {
                    let is_told = runs.iter().any(|run| run.range().contains(&cell.index()));
                    assert!(is_told || view.get(cell) == before.view().get(cell));
                });
            }
            #[cfg(feature = "serde")]
            Edit::SaveAndLoad => {
                let (before, format) = (bits(&grid, &layer.view()), bincode::config::standard());
                let bytes = bincode::serde::encode_to_vec(&*layer, format)?;
                *layer = bincode::serde::decode_from_slice(&bytes, format)?.0;
                prop_assert_eq!(bits(&grid, &layer.view()), before);
            }
            _ => {}
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn edits_in_any_order_equal_a_fresh_build(
        terrain in any_terrain(18),
        overlap in prop_oneof![3 => Just(Overlap::Sum), 1 => Just(Overlap::Max)],
        edits in vec(any_edit(), 1..60),
    ) {
        let layer = Influence::new(&terrain).with_overlap(overlap)?;
        let mut game = Game { terrain, overlap, layer, units: Vec::new() };
        for edit in edits.into_iter().chain([Edit::Refresh]) {
            game.apply(edit)?;
        }
        for (id, unit) in &game.units {
            prop_assert_eq!(game.layer.source(*id), Some(unit.source(&game.terrain)));
        }
    }
}

#[test]
fn large_batches_equal_small_ones() {
    let grid = Grid::hexes(70, 90, Stagger::OddQ).unwrap().with_wrap(Wrap::X).unwrap();
    let (terrain, template) = (Terrain::new(grid.clone()), Template::threat(5.0).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let mut anywhere = || [random.i32(0..70), random.i32(0..90)];
    let mut layers = [Influence::new(&terrain), Influence::new(&terrain)];
    let mut ids = Vec::new();
    // All are new; then some move; then all do.
    for count in [5000, 1500, 5000] {
        for index in 0..count {
            let source = Source::new(&template, anywhere()).with_strength(index as f32 - 99.5);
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

#[test]
fn a_wall_restamps_only_the_sources_that_it_touches() {
    let mut terrain = Terrain::new(Grid::squares(60, 20).unwrap());
    let template = Template::proximity(5.0).unwrap();
    let mut layer = Influence::new(&terrain);
    for at in [[10, 10], [50, 10]] {
        layer.insert(Source::new(&template, at)).unwrap();
    }
    layer.refresh(&terrain).unwrap();
    let seen = layer.view().revision();
    terrain.set([11, 10], Tile::WALL).unwrap();
    layer.refresh(&terrain).unwrap();
    let view = layer.view();
    let left_edges = view.changes_since(&seen).unwrap().map(|patch| patch.top().start());
    let columns: Vec<_> = left_edges.map(|cell| terrain.grid().position(cell)[0]).collect();
    assert_eq!(columns, [5, 5]);
}

#[test]
fn a_warm_layer_moves_direct_sources_with_no_allocation() {
    let terrain = Terrain::new(Grid::squares(64, 64).unwrap());
    let template = Template::threat(6.0).unwrap();
    let mut layer = Influence::new(&terrain);
    let id = layer.insert(Source::new(&template, [0, 0])).unwrap();
    let mut wander = || {
        for step in 0..3000 {
            layer.move_to(id, [step % 64, step / 64]).unwrap();
            layer.refresh(&terrain).unwrap();
        }
    };
    wander();
    assert_eq!(allocation_counter::measure(wander).count_total, 0);
}
