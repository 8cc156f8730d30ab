use std::time::Duration;

use defilade::prelude::*;
use defilade_demos::games::front_line::{FrontLine, Role, Side};
use defilade_demos::{Demo, Input};

use crate::{distance, headless_run, played};

#[test]
fn the_headless_run() {
    insta::assert_snapshot!(headless_run::<FrontLine>());
}

fn balance(game: &FrontLine) -> Vec<f32> {
    game.terrain.grid().positions().into_iter().map(|at| game.balance_at(at)).collect()
}

#[test]
fn red_is_positive_blue_is_negative_and_the_front_parts_them() {
    let game = played::<FrontLine>(2, 60).game;
    for piece in game.pieces.iter().filter(|piece| piece.side != Side::Neutral) {
        assert_eq!(game.balance_at(piece.at) > 0.0, piece.side == Side::Red);
    }
    let sides: Vec<_> = game.front.iter().flat_map(|line| line.windows(2)).collect();
    assert!(sides.len() > 15);
    for side in sides {
        let ([x0, y0], [x1, y1]) = (side[0], side[1]);
        let [one, other] = [1.0, -1.0].map(|hand: f32| {
            let twice = [x0 + x1 + hand * (y1 - y0), y0 + y1 + hand * (x1 - x0)];
            game.balance_at(twice.map(|part| (part / 2.0) as i32))
        });
        assert!(one * other < 0.0, "{side:?}");
    }
}

#[test]
fn neutrals_count_for_nothing() {
    let [without, with] = [0, 10].map(|count| {
        let mut game = played::<FrontLine>(2, 0).game;
        (0..count).for_each(|row| game.input(Input::Shift([6, row])).unwrap());
        game.think(Duration::from_secs(1)).unwrap();
        (game.pieces.len(), balance(&game))
    });
    assert_eq!(with.0, without.0 + 10);
    assert!(with.1 == without.1 && with.1.iter().any(|&value| value != 0.0));
}

#[test]
fn influence_fades_once_its_sources_are_gone() {
    let mut game = played::<FrontLine>(2, 10).game;
    let total = |game: &FrontLine| balance(game).iter().map(|value| value.abs()).sum::<f32>();
    let before = total(&game);
    while let Some(at) = game.pieces.first().map(|piece| piece.at) {
        game.input(Input::Left(at)).unwrap();
    }
    game.think(Duration::from_millis(100)).unwrap();
    assert!((0.5 * before..before).contains(&total(&game)));
    (0..50).for_each(|_| game.think(Duration::from_millis(100)).unwrap());
    assert!(total(&game) < 0.01 * before);
}

#[test]
fn soldiers_seek_the_other_side_and_fight_it() {
    let gap = |ticks| {
        let game = played::<FrontLine>(4, ticks).game;
        let [red, blue] = [Side::Red, Side::Blue].map(|side| {
            let army = game
                .pieces
                .iter()
                .filter(|piece| (piece.side, piece.role) == (side, Role::Soldier));
            army.clone().map(|piece| piece.at[0]).sum::<i32>() / army.count() as i32
        });
        blue - red
    };
    assert!(gap(23) < gap(0) - 8);
    assert!(played::<FrontLine>(4, 150).game.losses.iter().all(|&lost| lost > 0));
}

#[test]
fn turrets_mark_their_range() {
    let game = played::<FrontLine>(2, 0).game;
    let turrets =
        game.pieces.iter().filter(|piece| (piece.side, piece.role) == (Side::Red, Role::Turret));
    // No wall stands in the first 15 columns.
    for at in game.terrain.grid().positions().into_iter().filter(|at| at[0] < 15) {
        let in_range = turrets.clone().any(|turret| distance(turret.at, at) <= 6.5);
        assert_eq!(game.detects(Side::Red, at), in_range, "{at:?}");
    }
}
