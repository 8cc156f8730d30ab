//! Fields, labels and ranges allocate nothing once they are warm.

use defilade_grid::{Class, Field, Grid, Terrain, Tile, Topology};
use defilade_path::{Components, Flood, FlowField, Goals, MoveRange, SealCheck, Turns};

#[test]
fn a_second_round_of_the_same_work_allocates_nothing() {
    let mut terrain = Terrain::new(Grid::squares(48, 48).unwrap());
    terrain.set_portal([3, 3], [40, 40], 2.0).unwrap();
    let mut danger = Field::from_fn(terrain.grid(), |[x, y]| ((x + y) % 4) as f32);
    let cell = terrain.grid().locate([20, 21]).unwrap();
    let goals = [Goals::new([[47, 47]]), Goals::new([[47, 47]]).with_flight(1.2)];
    let turns = Turns::new([9, 9], 6.0).with_count(3).with_enemies([[11, 9]]);
    let mut fields =
        goals.each_ref().map(|goals| FlowField::new(&terrain, goals, &danger).unwrap());
    let mut range = MoveRange::new(&terrain, &turns, &danger).unwrap();
    let mut components = Components::new(&terrain, Class::WALKING);
    let (mut flood, mut check) = (Flood::new(), SealCheck::new());

    let [cold, warm] = [(); 2].map(|()| {
        let mut allocations = 0;
        for (tile, threat) in [(Tile::WALL, 9.0), (Tile::OPEN, 1.0)] {
            terrain.set([30, 30], tile).unwrap();
            danger.set(cell, threat);
            let work = || {
                for (field, goals) in fields.iter_mut().zip(&goals) {
                    field.update(&terrain, &danger).unwrap();
                    assert!(
                        field.follow([1, 40]).count() < 99 && field.direction([5.2, 7.7]).is_some()
                    );
                    field.rebuild(&terrain, goals, &danger).unwrap();
                }
                range.rebuild(&terrain, &turns, &danger).unwrap();
                assert_eq!(range.way_back([9, 10]).count(), 2);
                components.update(&terrain);
                assert!(flood.walk(&terrain, Class::WALKING, [cell], 9.0).len() > 99);
                let seals =
                    check.would_seal(&terrain, Class::WALKING, &[[5, 5]], &[[0, 0]], &[[9, 9]]);
                assert_eq!(seals, Ok(false));
            };
            allocations += allocation_counter::measure(work).count_total;
        }
        allocations
    });
    assert!(cold > 0);
    assert_eq!(warm, 0);
}
