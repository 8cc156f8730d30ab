//! The short cuts for a source that moves first give what trying every place to stand does.

use defilade_grid::{Cell, Class, Frame, Grid, Kind, Opacity, Run, Terrain, Tile, Topology, Wrap};
use defilade_influence::{Curve, Influence, Probe, Reach, Source, Template};
use defilade_testkit::{KINDS, pick};
use fastrand::Rng;

use crate::reference::Unit;

const REACHES: [Reach; 3] = [Reach::Direct, Reach::Sight, Reach::Walking(Class::WALKING)];

/// One curve that only falls, and one that rises first, so that the nearest place is not the best.
fn curves() -> [Curve; 2] {
    [Curve::Linear, Curve::Table(vec![0.2, 1.0, 0.5])]
}

/// A map for each short cut, and for each reason not to take one. Some are wider than a strip.
fn terrains(random: &mut Rng) -> Vec<Terrain> {
    let squares = |width, height| Grid::squares(width, height).unwrap();
    let others = [
        squares(8, 6).with_wrap(Wrap::Both).unwrap(),
        squares(6, 3).with_floors(2).unwrap(),
        squares(7, 7).with_mask(|[x, y]| (x + 2 * y) % 7 > 0),
        squares(40, 2),
        Grid::new(KINDS[2], 40, 2).unwrap(),
    ];
    let grids = KINDS.map(|kind| Grid::new(kind, 8, 7).unwrap()).into_iter().chain(others);
    let mut tile = |_| if random.u8(..10) == 0 { Tile::WALL } else { Tile::OPEN };
    grids.map(|grid| Terrain::from_fn(grid, &mut tile).unwrap()).collect()
}

fn check(terrain: &Terrain, unit: &Unit) {
    let (grid, mut layer) = (terrain.grid(), Influence::new(terrain));
    layer.insert(unit.source(terrain)).unwrap();
    layer.refresh(terrain).unwrap();
    let shares = unit.shares(terrain);
    for at in grid.positions() {
        let (value, share) = (layer.get(at).unwrap(), shares[grid.locate(at).unwrap().index()]);
        assert!(
            (f64::from(value) - share).abs() < 0.002,
            "{at:?}: {value}, {share}, {unit:?}, {grid:?}"
        );
    }
}

#[test]
fn each_cell_takes_the_greatest_weight_from_any_place_in_the_move_range() {
    let mut random = Rng::with_seed(1);
    for terrain in terrains(&mut random) {
        for (reach, curve) in REACHES.into_iter().flat_map(|reach| curves().map(|it| (reach, it))) {
            let template = Template::new(curve, 3.3).unwrap().with_reach(reach);
            for offset in [None, Some([0.3, -0.2])] {
                let budget = [1.0, 2.0][random.usize(..2)];
                let template = template.clone().after_move(Class::WALKING, budget).unwrap();
                check(
                    &terrain,
                    &Unit { template, place: random.usize(..999), offset, strength: 1.0 },
                );
            }
        }
    }
}

/// Any set of stops may be asked about, so this tries shapes that no walk makes.
#[test]
fn one_probe_finds_the_greatest_weight_from_any_stops_on_map_after_map() {
    let (mut random, mut probe) = (Rng::with_seed(2), Probe::new());
    for terrain in terrains(&mut random) {
        let grid = terrain.grid();
        for (reach, tenths) in [(REACHES[0], 7), (REACHES[0], 0), (REACHES[1], 1), (REACHES[2], 1)]
        {
            let template = Template::interest(2.5).unwrap().with_reach(reach);
            let (mut stops, mut expected) = (Vec::new(), vec![0.0; grid.frame().slots()]);
            for place in (0..grid.positions().len()).filter(|_| random.u8(..10) < tenths) {
                stops.push(grid.locate(pick(grid, place)).unwrap());
                let unit = Unit { template: template.clone(), place, offset: None, strength: 1.0 };
                for (most, share) in expected.iter_mut().zip(unit.shares(&terrain)) {
                    *most = share.max(*most);
                }
            }
            let mut found = vec![0.0; expected.len()];
            let reached = probe.reach_from_any(&terrain, &template, &stops).unwrap();
            assert!(reached.cells().is_sorted_by(|a, b| a < b));
            reached.cells_with_values().for_each(|(cell, weight)| found[cell.index()] = weight);
            grid.for_each_cell(|cell| {
                let (weight, most) = (f64::from(found[cell.index()]), expected[cell.index()]);
                assert!(
                    (weight - most).abs() < 1e-5,
                    "{cell:?}: {weight}, {most}, {reach:?}, {grid:?}"
                );
            });
        }
    }
}

/// Stops whose neighbours are all stops are skipped. A neighbour that is taken for another seldom
/// shows, since others are often as near, so this tries many ragged sets.
#[test]
fn direct_weights_go_by_the_nearest_stop() {
    let (mut random, mut probe) = (Rng::with_seed(3), Probe::new());
    let template = Template::interest(3.0).unwrap();
    for kind in KINDS {
        let grid = Grid::new(kind, 6, 4).unwrap().with_wrap(Wrap::X).unwrap();
        let terrain = Terrain::new(grid.clone());
        let cells = Vec::from_iter(grid.frame().runs().flat_map(Run::cells));
        for _ in 0..150 {
            let stops = Vec::from_iter(cells.iter().copied().filter(|_| random.u8(..10) < 6));
            let reached = probe.reach_from_any(&terrain, &template, &stops).unwrap();
            for (cell, weight) in reached.cells_with_values() {
                let nearest = stops.iter().map(|&it| grid.distance(it, cell)).fold(3.0, f32::min);
                assert!((weight - (1.0 - nearest / 3.0)).abs() < 1e-5, "{kind:?}, {stops:?}");
            }
        }
    }
}

/// So many places in a row, with no steps between them. Unlike a grid, it has little padding.
#[derive(Clone, Debug)]
struct Islands(usize);

impl Topology for Islands {
    type Pos = usize;

    fn frame(&self) -> Frame {
        Frame::flat(self.0).unwrap()
    }

    fn cell(&self, at: usize) -> Option<Cell> {
        self.frame().nth(at)
    }

    fn position(&self, cell: Cell) -> usize {
        cell.index()
    }

    fn center(&self, cell: Cell) -> [f32; 2] {
        [cell.index() as f32, 0.0]
    }

    fn steps_out(&self, _: Cell, _: impl Fn(Cell) -> bool, _: impl FnMut(Cell, f32)) {}

    fn steps_in(&self, _: Cell, _: impl Fn(Cell) -> bool, _: impl FnMut(Cell, f32)) {}
}

#[test]
fn one_probe_reaches_the_last_place_of_a_graph_that_grows() {
    let (mut probe, template) = (Probe::new(), Template::interest(0.5).unwrap());
    for count in 1..130 {
        let (terrain, last) = (Terrain::new(Islands(count)), Cell::from_index(count - 1));
        let reached = probe.reach_from_any(&terrain, &template, &[last]).unwrap();
        assert_eq!(Vec::from_iter(reached.cells_with_values()), [(last, 1.0)]);
    }
}

#[test]
fn a_portal_carries_the_move_range_across_the_map() {
    let mut terrain = Terrain::new(Grid::squares(30, 30).unwrap());
    terrain.set_portal([0, 0], [28, 28], 1.0).unwrap();
    let template = Template::interest(3.0).unwrap().after_move(Class::WALKING, 1.0).unwrap();
    check(&terrain, &Unit { template, place: 0, offset: None, strength: 1.0 });
}

#[test]
fn smoke_that_only_the_end_of_a_move_brings_in_range_is_noticed() {
    let mut terrain = Terrain::new(Grid::new(Kind::Square4, 16, 1).unwrap());
    let eye = Template::new(Curve::Constant, 3.0).unwrap().with_reach(Reach::Sight);
    let scout = eye.after_move(Class::WALKING, 10.0).unwrap();
    let mut layer = Influence::new(&terrain);
    layer.insert(Source::new(&scout, [0, 0])).unwrap();
    for (opacity, beyond) in [(Opacity::CLEAR, 1.0), (Opacity::OPAQUE, 0.0), (Opacity::CLEAR, 1.0)]
    {
        terrain.set([12, 0], Tile::OPEN.with_opacity(opacity)).unwrap();
        layer.refresh(&terrain).unwrap();
        assert_eq!([12, 13, 14].map(|x| layer.get([x, 0]).unwrap()), [1.0, beyond, 0.0]);
    }
}
