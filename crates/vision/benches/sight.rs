//! Fields of view and lines of sight among scattered obstacles.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use defilade_grid::{Grid, Kind, Opacity, Stagger, Terrain, ThinWall, Tile, Wrap};
use defilade_vision::{Method, Sight, Vision, line_of_sight};

const SIDE: i32 = 256;
const HEXES: Kind = Kind::Hex(Stagger::OddR);

/// A map, and so many open places on it that the processor cannot learn their branches.
struct Ground {
    terrain: Terrain,
    viewers: Vec<[i32; 2]>,
}

impl Ground {
    fn new(kind: Kind, wrap: Wrap, obstacle: Tile, percent: u8) -> Self {
        let grid = Grid::new(kind, SIDE as u32, SIDE as u32).unwrap().with_wrap(wrap).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let tile = |_| if random.u8(..100) < percent { obstacle } else { Tile::OPEN };
        let terrain = Terrain::from_fn(grid, tile).unwrap();
        let places = std::iter::repeat_with(|| [random.i32(0..SIDE), random.i32(0..SIDE)]);
        let viewers = places.filter(|&at| terrain.get(at) == Some(Tile::OPEN)).take(4096).collect();
        Self { terrain, viewers }
    }

    fn walled(kind: Kind, percent: u8) -> Self {
        Self::new(kind, Wrap::None, Tile::WALL, percent)
    }

    /// Puts a thin wall on the right of about a tenth of the cells.
    fn with_thin_walls(mut self) -> Self {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..SIDE * SIDE / 10 {
            let [x, y] = [random.i32(0..SIDE - 1), random.i32(0..SIDE)];
            self.terrain.set_thin_wall([x, y], [x + 1, y], ThinWall::SOLID).unwrap();
        }
        self
    }

    /// Two floors with scattered walls. A quarter of the upper one is roofs, and the rest open air.
    fn town() -> Self {
        let grid = Grid::squares(SIDE as u32, SIDE as u32).unwrap().with_floors(2).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let tile = |at| match grid.on_ground(at).map(|along| along % 16 < 8) {
            [false, _] | [_, false] if grid.floor_of(at) == 1 => Tile::AIR,
            _ if random.u8(..100) < 5 => Tile::WALL,
            _ => Tile::OPEN,
        };
        let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
        let place = |it: u32| grid.on_floor([random.i32(0..SIDE), random.i32(0..SIDE)], it % 2);
        Self { terrain, viewers: (0..4096).map(place).collect() }
    }

    fn time_looks(&self, criterion: &mut Criterion, name: &str, sight: Sight) {
        let (mut vision, mut viewers) = (Vision::new(), self.viewers.iter().cycle());
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| {
                let from = *viewers.next().unwrap();
                black_box(vision.look(&self.terrain, from, black_box(sight)).unwrap());
            });
        });
    }
}

fn walls(criterion: &mut Criterion) {
    let jobs =
        [("hex-sight", HEXES, &[5u8, 12, 30][..]), ("square-sight", Kind::Square8, &[12, 30])];
    for (job, kind, radii) in jobs {
        for percent in [15, 25] {
            let ground = Ground::walled(kind, percent);
            for &radius in radii {
                let name = format!("{job}/{percent}%/{radius}");
                ground.time_looks(criterion, &name, Sight::new(radius.into()));
            }
        }
    }
}

fn options(criterion: &mut Criterion) {
    let sight = Sight::new(12.0);
    let cliffs = sight.with_cliff_levels(true);
    let smoke = Tile::OPEN.with_opacity(Opacity::from_percent(34));
    let cases = [
        ("cone", Ground::walled(HEXES, 15), sight.with_cone(10.0, 90.0)),
        ("ring", Ground::walled(HEXES, 15), sight.with_method(Method::Ring)),
        ("faces", Ground::walled(HEXES, 15), sight.with_wall_faces(true)),
        ("thin-walls", Ground::walled(HEXES, 15).with_thin_walls(), sight),
        ("cliffs", Ground::new(HEXES, Wrap::None, Tile::OPEN.with_height(2), 15), cliffs),
        ("open", Ground::walled(HEXES, 0), sight.with_radius(30.0)),
        ("unlimited", Ground::walled(HEXES, 15), sight.with_radius(f32::INFINITY)),
        ("wrapped", Ground::new(HEXES, Wrap::Both, Tile::WALL, 15), sight),
        ("floors", Ground::town(), sight),
        ("smoke", Ground::new(HEXES, Wrap::None, smoke, 15), sight),
        ("hills", Ground::new(HEXES, Wrap::None, Tile::OPEN.with_height(2), 15), sight),
    ];
    for (name, ground, sight) in cases {
        ground.time_looks(criterion, &format!("options/{name}"), sight);
    }
}

fn lines(criterion: &mut Criterion) {
    let Ground { terrain, viewers } = Ground::walled(HEXES, 15);
    let mut viewers = viewers.iter().cycle();
    criterion.bench_function("line-of-sight", |bencher| {
        bencher.iter(|| {
            let &[x, y] = viewers.next().unwrap();
            line_of_sight(&terrain, [x, y], [x ^ 7, y ^ 15], black_box(Sight::new(30.0))).unwrap()
        });
    });
}

criterion_group!(benches, walls, options, lines);
criterion_main!(benches);
