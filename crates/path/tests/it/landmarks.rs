//! How much searching landmarks save. `routes.rs` and `jumps.rs` check that they change no cost.

use defilade_grid::{Class, Field, Grid, Mix, Terrain, Tile};
use defilade_path::{Atlas, Request, Router};

/// Rooms 8 cells wide, each of which opens to the north or to the west.
fn maze() -> Terrain {
    let mut random = fastrand::Rng::with_seed(4);
    let opens_north: Vec<_> = (0..30 * 30).map(|_| random.bool()).collect();
    let tile = |[x, y]: [i32; 2]| {
        let north = y > 8 && (x < 9 || opens_north[(y / 9 * 30 + x / 9) as usize]);
        let is_wall = if north { x % 9 == 0 } else { y % 9 == 0 } || (x % 9, y % 9) == (0, 0);
        if is_wall { Tile::WALL } else { Tile::OPEN }
    };
    Terrain::from_fn(Grid::squares(270, 270).unwrap(), tile).unwrap()
}

#[test]
fn landmarks_save_work_in_light_danger_and_add_none_in_heavy() {
    let (terrain, mut router) = (maze(), Router::new());
    let bare = Atlas::new(&terrain, Class::WALKING);
    let guided = bare.clone().with_landmarks(&terrain);
    let waves = |[x, y]: [i32; 2]| (x as f32 / 23.0).sin() * (y as f32 / 31.0).cos();
    let danger = Field::from_fn(terrain.grid(), waves);
    for (strength, most) in [(0.1, 0.75), (1.0, 1.1), (3.0, 1.1), (10.0, 1.0), (100.0, 1.0)] {
        let [without, with] = [&bare, &guided].map(|atlas| {
            let request = Request::new([265, 40], [40, 265]);
            router
                .find(&atlas.over(&terrain), &request, Mix::from(&danger).scaled(strength))
                .unwrap();
            router.expanded() as f32
        });
        assert!(with <= most * without, "{with} against {without}, in a danger of {strength}");
    }
}
