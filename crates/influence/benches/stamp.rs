//! Stamping 10,000 sources, against a loop that takes a square root in each cell.
#![allow(missing_docs, reason = "criterion's macros make a public function")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use defilade_grid::{Grid, Terrain};
use defilade_influence::{Curve, Influence, Source, Template};

const SIDE: i32 = 512;
const RADIUS: i32 = 10;

type Unit = ([i32; 2], f32);

fn with_square_roots(values: &mut [f32], units: &[Unit]) {
    values.fill(0.0);
    for &([left, top], strength) in units {
        for y in (top - RADIUS).max(0)..(top + RADIUS + 1).min(SIDE) {
            for x in (left - RADIUS).max(0)..(left + RADIUS + 1).min(SIDE) {
                let distance = (((x - left).pow(2) + (y - top).pow(2)) as f32).sqrt();
                if distance <= RADIUS as f32 {
                    values[(y * SIDE + x) as usize] += strength * (1.0 - distance / RADIUS as f32);
                }
            }
        }
    }
}

fn stamp(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut unit = || ([random.i32(0..SIDE), random.i32(0..SIDE)], 1.0 + 9.0 * random.f32());
    let units: Vec<Unit> = (0..10_000).map(|_| unit()).collect();
    let terrain = Terrain::new(Grid::squares(SIDE as u32, SIDE as u32).unwrap());
    let template = Template::new(Curve::Linear, RADIUS as f32).unwrap();
    let with_templates = |layer: &mut Influence| {
        layer.clear();
        for &(at, strength) in black_box(&units) {
            layer.insert(Source::new(&template, at).with_strength(strength)).unwrap();
        }
        layer.refresh(&terrain).unwrap();
    };

    let (mut layer, mut values) = (Influence::new(&terrain), vec![0.0; (SIDE * SIDE) as usize]);
    with_templates(&mut layer);
    with_square_roots(&mut values, &units);
    for (index, expected) in (0..).zip(&values) {
        assert!((layer.get([index % SIDE, index / SIDE]).unwrap() - expected).abs() < 0.02);
    }

    let mut group = criterion.benchmark_group("stamp");
    group.bench_function("templates", |bench| bench.iter(|| with_templates(&mut layer)));
    group.bench_function("square roots", |bench| {
        bench.iter(|| with_square_roots(black_box(&mut values), &units));
    });
}

criterion_group!(benches, stamp);
criterion_main!(benches);
