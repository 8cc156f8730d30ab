//! A warm context leaves the heap alone.

use defilade_grid::{Field, Grid, Opacity, Terrain, Tile, Topology, Wrap};
use defilade_testkit::KINDS;
use defilade_vision::{Method, Sight, Vision, line_of_sight};

const SIGHTS: [Sight; 6] = [
    Sight::new(5.0),
    Sight::new(30.0),
    Sight::new(f32::INFINITY),
    Sight::new(12.0).with_cone(40.0, 100.0),
    Sight::new(12.0).with_wall_faces(true),
    Sight::new(8.0).with_method(Method::Ring),
];

#[test]
fn a_warm_context_allocates_nothing() {
    let smoke = Tile::OPEN.with_opacity(Opacity::from_percent(40));
    for (kind, wrap) in KINDS.into_iter().flat_map(|kind| [(kind, Wrap::None), (kind, Wrap::Both)])
    {
        for obstacle in [Tile::WALL, smoke, Tile::OPEN.with_height(2)] {
            let grid = Grid::new(kind, 40, 40).unwrap().with_wrap(wrap).unwrap();
            let mut random = fastrand::Rng::with_seed(7);
            let tile = |_| if random.u8(..10) == 0 { obstacle } else { Tile::OPEN };
            let terrain = Terrain::from_fn(grid, tile).unwrap();
            let (mut vision, mut counts) = (Vision::new(), Field::new(terrain.grid().frame()));
            let mut ask_everything = || {
                for sight in SIGHTS {
                    vision.look(&terrain, [20, 20], sight).unwrap();
                    vision.vantage_points(&terrain, [3, 9], sight).unwrap();
                    vision.exposure(&terrain, &[([0, 0], sight)], &mut counts).unwrap();
                    line_of_sight(&terrain, [1, 2], [9, 5], sight).unwrap();
                }
            };
            assert_ne!(allocation_counter::measure(&mut ask_everything).count_total, 0);
            assert_eq!(allocation_counter::measure(&mut ask_everything).count_total, 0);
        }
    }
}
