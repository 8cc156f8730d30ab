//! Routes by each method, for bodies, short routes on maps of two sizes, and the upkeep of an atlas.

use std::hint::black_box;

use criterion::Criterion;
use defilade_grid::{Class, Field, Grid, Kind, Mix, Stagger, Terrain, Tile, Topology, Wrap};
use defilade_path::{Atlas, FnGround, Ground, Mover, Request, Router};

/// Blocks of buildings, of several sizes, with streets between them.
fn town(kind: Kind, side: u32) -> Terrain {
    let tile = |[x, y]: [i32; 2]| {
        let size = 10 + (x / 32 * 7 + y / 32 * 13) % 19;
        if (2..size).contains(&(x % 32)) && (2..size).contains(&(y % 32)) {
            Tile::WALL
        } else {
            Tile::OPEN
        }
    };
    Terrain::from_fn(Grid::new(kind, side, side).unwrap(), tile).unwrap()
}

fn threat(grid: &Grid) -> Field {
    Field::from_fn(grid, |[x, y]| 4.0 * (x as f32 / 23.0).sin() * (y as f32 / 31.0).cos())
}

fn time(
    criterion: &mut Criterion,
    name: &str,
    ground: &impl Ground<Topology = Grid>,
    to: [i32; 2],
    danger: Mix<'_>,
) {
    let (mut router, request) = (Router::new(), Request::new([0, 0], to));
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| router.find(ground, black_box(&request), &danger).unwrap().cost());
    });
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    for (name, kind) in
        [("square4", Kind::Square4), ("square8", Kind::Square8), ("hex", Kind::Hex(Stagger::OddR))]
    {
        let (terrain, far) = (town(kind, 512), [511, 400]);
        let (atlas, danger) = (Atlas::new(&terrain, Class::WALKING), threat(terrain.grid()));
        let (grid, costs) = (terrain.grid(), terrain.costs(Class::WALKING));
        let closure = FnGround::new(grid, 1.0, |at| {
            grid.cell(at).map_or(f32::INFINITY, |cell| costs[cell.index()])
        });
        time(criterion, &format!("{name}/plain"), &atlas.over(&terrain), far, Mix::new());
        time(criterion, &format!("{name}/danger"), &atlas.over(&terrain), far, Mix::from(&danger));
        time(criterion, &format!("{name}/danger, no atlas"), &terrain, far, Mix::from(&danger));
        time(criterion, &format!("{name}/danger, closure"), &closure, far, Mix::from(&danger));
    }
    let (mut terrain, far) = (town(Kind::Square8, 512), [255, 192]);
    let (grid, danger) = (terrain.grid().clone(), threat(terrain.grid()));
    let world = Terrain::from_fn(grid.with_wrap(Wrap::X).unwrap(), |at| terrain.get(at).unwrap());
    time(criterion, "links/none", &terrain, far, Mix::from(&danger));
    time(criterion, "links/seam", &world.unwrap(), far, Mix::from(&danger));
    (0..512).for_each(|y| terrain.set_toll([127, y], [128, y], 3.0).unwrap());
    time(criterion, "links/river", &terrain, far, Mix::from(&danger));

    let (terrain, mut router) = (town(Kind::Square8, 512), Router::new());
    let wide = Request::new([0, 0], far).with_mover(Mover::default().with_width(2));
    criterion.bench_function("wide", |bencher| {
        bencher.iter(|| router.find(&terrain, &wide, &danger).unwrap().cost());
    });

    let atlas = Atlas::new(&terrain, Class::WALKING);
    let tank =
        Request::new([32, 31], far).with_mover(Mover::default().with_radius(0.875)).with_snap(3.0);
    let point = Request::new([32, 31], far);
    for (name, request) in
        [("point", &point), ("body", &tank), ("body, smoothed", &tank.clone().with_smoothing(true))]
    {
        for (setting, danger) in [("plain", Mix::new()), ("danger", Mix::from(&danger))] {
            criterion.bench_function(&format!("bodies/{setting}/{name}"), |bencher| {
                bencher
                    .iter(|| router.find(&atlas.over(&terrain), request, &danger).unwrap().cost());
            });
        }
    }
    criterion.bench_function("bodies/first route", |bencher| {
        bencher.iter(|| Router::new().find(&terrain, &tank, &danger).unwrap().cost());
    });

    for side in [256, 4096] {
        let terrain = town(Kind::Square8, side);
        let (atlas, danger) = (Atlas::new(&terrain, Class::WALKING), threat(terrain.grid()));
        time(
            criterion,
            &format!("short/plain/{side}"),
            &atlas.over(&terrain),
            [32, 20],
            Mix::new(),
        );
        time(
            criterion,
            &format!("short/danger/{side}"),
            &atlas.over(&terrain),
            [32, 20],
            Mix::from(&danger),
        );
    }

    let mut terrain = town(Kind::Square8, 512);
    criterion.bench_function("atlas/new", |bencher| {
        bencher.iter(|| Atlas::new(&terrain, Class::WALKING))
    });
    let mut atlas = Atlas::new(&terrain, Class::WALKING);
    criterion.bench_function("atlas/build and clear a wall", |bencher| {
        bencher.iter(|| {
            for tile in [Tile::WALL, Tile::OPEN] {
                terrain.set([255, 255], tile).unwrap();
                atlas.update(&terrain);
            }
        });
    });
    criterion.final_summary();
}
