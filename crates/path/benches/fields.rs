//! Fields, floods, labels and turns on a town of 256 × 256 cells with 100 sources of danger.

use std::hint::black_box;

use criterion::Criterion;
use defilade_grid::{Class, Field, Grid, Kind, Mix, Stagger, Terrain, Tile, Topology};
use defilade_path::{Components, Flood, FlowField, Goals, MoveRange, SealCheck, Turns};

const SIDE: u32 = 256;
const GOAL: [i32; 2] = [128, 128];

/// Positions that are spread evenly and in no pattern, and are never the goal.
fn scattered() -> impl Iterator<Item = [i32; 2]> {
    let place =
        |n: u32| [0xC13F_A9A9_u32, 0x91E1_0DA5].map(|turn| (n.wrapping_mul(turn) >> 24) as i32);
    (1..).map(place).filter(|&at| at != GOAL)
}

fn town(kind: Kind) -> (Terrain, Field) {
    let grid = Grid::new(kind, SIDE, SIDE).unwrap();
    let is_house = |[x, y]: [i32; 2]| x % 16 > 5 && y % 16 > 7 && (x / 16 * 7 + y / 16 * 3) % 5 > 0;
    let sources: Vec<_> = scattered().take(100).map(|at| grid.locate(at).unwrap()).collect();
    let danger = Field::from_fn(&grid, |at| {
        let distances =
            sources.iter().map(|&source| grid.distance(source, grid.locate(at).unwrap()));
        distances.map(|distance| 6.0 * (1.0 - distance / 14.0).max(0.0)).sum()
    });
    (
        Terrain::from_fn(grid, |at| if is_house(at) { Tile::WALL } else { Tile::OPEN }).unwrap(),
        danger,
    )
}

fn bench(criterion: &mut Criterion, name: &str, kind: Kind) {
    let mut group = criterion.benchmark_group(name);
    let (mut terrain, danger) = town(kind);
    let open = scattered().filter(|&at| terrain.is_open(at, Class::WALKING));
    let open: Vec<_> = open.take(10_000).collect();
    let mut places = open.iter().copied().cycle();
    let mut place = || places.next().unwrap();
    let (goals, flight) = (Goals::new([GOAL]), Goals::new([GOAL]).with_flight(1.2));

    let mut field = FlowField::new(&terrain, &goals, &danger).unwrap();
    for (name, goals) in [("flee field", &flight), ("field", &goals)] {
        group.bench_function(name, |b| b.iter(|| field.rebuild(&terrain, goals, &danger).unwrap()));
    }
    field.rebuild(&terrain, &goals, &danger).unwrap();
    let creeps: Vec<_> = open.iter().map(|&at| terrain.grid().center_of(at)).collect();
    group.bench_function("10,000 directions", |b| {
        b.iter(|| creeps.iter().for_each(|&point| _ = black_box(field.direction(point))));
    });
    group.bench_function("repair after building and after selling", |b| {
        b.iter(|| {
            let at = place();
            for tile in [Tile::WALL, Tile::OPEN] {
                terrain.set(at, tile).unwrap();
                field.update(&terrain, &danger).unwrap();
            }
        });
    });

    let (mut flood, mut check) = (Flood::new(), SealCheck::new());
    group.bench_function("flood of 10", |b| {
        b.iter(|| flood.walk(&terrain, Class::WALKING, terrain.grid().cell(place()), 10.0).len());
    });
    group.bench_function("labels", |b| b.iter(|| Components::new(&terrain, Class::WALKING)));
    group.bench_function("seal check", |b| {
        b.iter(|| check.would_seal(&terrain, Class::WALKING, &[place()], &[[0, 0]], &[GOAL]));
    });
    let mut range = MoveRange::new(&terrain, &Turns::new(GOAL, 0.0), Mix::new()).unwrap();
    group.bench_function("two turns of 5", |b| {
        b.iter(|| range.rebuild(&terrain, &Turns::new(place(), 5.0).with_count(2), Mix::new()));
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench(&mut criterion, "square4", Kind::Square4);
    bench(&mut criterion, "square8", Kind::Square8);
    bench(&mut criterion, "hex", Kind::Hex(Stagger::OddR));
    criterion.final_summary();
}
