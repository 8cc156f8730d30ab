use defilade_grid::Topology;
use defilade_layers::*;
use defilade_testkit::{any_terrain, config, pick};
use defilade_vision::{Sight, line_of_sight};
use proptest::prelude::*;

use crate::script::*;
use crate::world::*;

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn edits_equal_a_rebuild(terrain in any_terrain(14), shared: bool, steps in any_steps()) {
        let mut game = Game::new(World::with(terrain, shared, |fog| fog));
        // Reading a channel early makes the layer keep it up under edits.
        PRESENT.split(' ').for_each(|name| drop(game.world.bits(name)));
        steps.iter().chain([&Step::Update(1)]).for_each(|step| game.play(step));

        let mut fresh = Game::new(World::with(game.world.terrain.clone(), shared, |fog| fog));
        for other in [BLUE, GREEN] {
            fresh.play(&Step::Treaty(other, game.factions.stance(RED, other).unwrap()));
        }
        game.pieces.iter().rev().for_each(|&(piece, _)| fresh.play(&Step::Add(piece)));
        fresh.play(&Step::Update(1));
        for name in PRESENT.split(' ') {
            prop_assert_eq!(game.world.bits(name), fresh.world.bits(name), "{}", name);
        }
    }

    #[test]
    fn sight_fog_and_occupancy_agree_with_a_search_of_all_pieces(
        terrain in any_terrain(9),
        steps in any_steps(),
    ) {
        let mut game = Game::new(World::new(terrain));
        let grid = game.world.terrain.grid().clone();
        let mut explored = Vec::new();
        for step in &steps {
            game.play(step);
            let (Step::Update(_), Game { world, pieces, .. }) = (step, &game) else { continue };
            let places = Vec::from_iter(pieces.iter().map(|(piece, _)| pick(&grid, piece.place)));
            for at in grid.positions() {
                let is_seen = pieces.iter().zip(&places).any(|((piece, _), &from)| {
                    piece.faction == RED
                        && line_of_sight(&world.terrain, from, at, Sight::new(piece.radius)).unwrap()
                });
                explored.extend(is_seen.then_some(at));
                let knowledge = world.stack[world.sight].knowledge(RED, at).unwrap();
                prop_assert_eq!(knowledge == Knowledge::Visible, is_seen);
                prop_assert_eq!(knowledge != Knowledge::Unknown, explored.contains(&at));

                let standing = places.iter().filter(|&&place| place == at).count();
                prop_assert_eq!(world.stack[world.crowd].at(at).count(), standing);
                prop_assert_eq!(world.value("crowd", at), standing as f32);
                let believed = world.stack[world.fog].contacts().filter(|it| it.at == at);
                let (in_sight, ghosts): (Vec<_>, Vec<_>) = believed.partition(|it| it.in_sight);
                prop_assert_eq!(in_sight.len(), if is_seen { standing } else { 0 });
                prop_assert!(ghosts.is_empty() || (!is_seen && explored.contains(&at)));
            }
        }
    }
}
