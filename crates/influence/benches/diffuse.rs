//! One signed step on 512² with walls, against a plain loop over each cell's moves. Also a whole
//! update of each layer that is made from another.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use defilade_grid::{Class, Field, Grid, Kind, Stagger, Terrain, Tile, Topology};
use defilade_influence::{Coarsening, Diffusion, Layer, LayerId, Memory, Spread, Stack, Template};

fn walled(kind: Kind) -> Terrain {
    let mut random = fastrand::Rng::with_seed(1);
    let tile = |_| if random.f32() < 0.1 { Tile::WALL } else { Tile::OPEN };
    Terrain::from_fn(Grid::new(kind, 512, 512).unwrap(), tile).unwrap()
}

/// A diffusion that has had time to fill the map.
fn settled(terrain: &Terrain) -> Diffusion {
    let (mut layer, mut random) = (Diffusion::new(terrain), fastrand::Rng::with_seed(2));
    for strength in [1.0, -1.0].repeat(50) {
        layer.insert([random.i32(0..512), random.i32(0..512)], strength).unwrap();
    }
    (0..200).for_each(|_| layer.step(terrain).unwrap());
    layer
}

fn cell_by_cell(terrain: &Terrain, old: &[f32], new: &mut [f32]) {
    let falloffs = [1.0, 2f32.sqrt()].map(|length| (-0.3 * length).exp());
    terrain.grid().for_each_cell(|cell| {
        let mut target = 0.0f32;
        terrain.moves_in(cell, Class::WALKING, |from| {
            let offer = old[from.cell.index()] * falloffs[usize::from(from.length > 1.0)];
            target = if offer.abs() > target.abs() { offer } else { target };
        });
        new[cell.index()] = old[cell.index()].midpoint(target);
    });
}

fn diffuse(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("diffuse");
    for (name, kind) in [("squares", Kind::Square8), ("hexes", Kind::Hex(Stagger::OddR))] {
        let terrain = walled(kind);
        let mut layer = settled(&terrain);
        group.bench_function(name, |bench| bench.iter(|| layer.step(&terrain).unwrap()));
        let old = Field::from_fn(terrain.grid(), |at| layer.get(at).unwrap());
        let mut new = old.clone();
        group.bench_function(format!("{name}, cell by cell"), |bench| {
            bench.iter(|| cell_by_cell(&terrain, old.values(), new.edit_all()));
        });
    }
}

/// Times an update of a layer whose input has changed everywhere.
fn derived<L: Layer>(
    criterion: &mut Criterion,
    name: &str,
    make: impl Fn(&Terrain, LayerId<Field>) -> L,
) {
    let terrain = walled(Kind::Square8);
    let mut stack = Stack::new(&terrain);
    let input = stack.add("input", Field::new(terrain.grid().frame())).unwrap();
    stack.add(name, make(&terrain, input)).unwrap();
    criterion.bench_function(name, |bench| {
        bench.iter(|| {
            let value = 1.0 + stack.now().as_secs_f32() % 7.0;
            stack[input].fill(value);
            stack.update(&terrain, Duration::from_millis(100)).unwrap();
        });
    });
}

fn others(criterion: &mut Criterion) {
    let template = Template::interest(5.0).unwrap();
    derived(criterion, "spread", |terrain, input| Spread::new(terrain, input, &template).unwrap());
    derived(criterion, "memory", |terrain, input| {
        Memory::new(terrain, input, Duration::from_secs(1))
    });
    derived(criterion, "coarse spread", |terrain, input| {
        let mut coarsening = Coarsening::new(terrain, 8).unwrap();
        let input = coarsening.input(input).unwrap();
        let spread = Spread::new(coarsening.terrain(), input, &template).unwrap();
        coarsening.finish(spread).unwrap()
    });
}

criterion_group!(benches, diffuse, others);
criterion_main!(benches);
