//! Going back to a snapshot.

use defilade::prelude::*;
use defilade_scenario::Board;

use crate::game::*;

fn play_and_build(board: &mut Board, frames: std::ops::Range<u64>) {
    for number in frames {
        let at = [number as i32 % 20, number as i32 * 5 % 14];
        board.terrain_mut().set(at, if number % 3 == 0 { Tile::OPEN } else { Tile::WALL }).unwrap();
        play(board, number..number + 1);
    }
}

#[test]
fn a_replay_after_a_restore_gives_the_same_bits() {
    let (mut straight, mut rolled, mut snapshot) = (board(), board(), board());
    for start in (0..40).step_by(5) {
        snapshot.restore(&rolled).unwrap();
        // Ten seconds of another future are longer than the fog's memory.
        play_and_build(&mut rolled, 100 + start..110 + start);
        rolled.restore(&snapshot).unwrap();
        for number in start..start + 5 {
            assert_same(&rolled, &straight, &[&PRESENT[..], &PAST].concat());
            assert!(
                rolled.units().eq(straight.units())
                    && rolled.stack().now() == straight.stack().now()
            );
            [&mut rolled, &mut straight]
                .into_iter()
                .for_each(|it| play_and_build(it, number..number + 1));
        }
    }
}

#[test]
fn a_restore_brings_back_the_rules_and_the_files_units() {
    let text = "map.rows = '..'\nkinds.k = {}\nunits.u = { kind = 'k', at = [1, 0] }";
    let snapshot = Board::load(&rules(text)).unwrap();
    let mut board = board();
    play(&mut board, 0..2);
    board.restore(&snapshot).unwrap();
    assert_eq!((board.rules().text(), board.terrain()), (text, snapshot.terrain()));
    assert_eq!((board.unit_name(0), board.position(0)), (Some("u"), Some([1, 0])));
}

#[test]
fn a_flow_field_is_good_on_a_clone_and_stale_after_going_back() {
    let mut board = board();
    play(&mut board, 0..2);
    let snapshot = board.try_clone().unwrap();
    let field_of = |board: &Board| {
        FlowField::new(board.terrain(), &Goals::new([[1, 0]]), board.view("noise").unwrap())
            .unwrap()
    };
    let is_stale = |field: &FlowField, board: &Board| {
        field.is_stale(board.terrain(), board.view("noise").unwrap())
    };
    let early = field_of(&board);
    assert!(!is_stale(&early, &snapshot));
    assert!(!Regions::find(board.terrain()).is_stale(snapshot.terrain()));

    play_and_build(&mut board, 4..6);
    let late = field_of(&board);
    board.restore(&snapshot).unwrap();
    assert!(!is_stale(&early, &board) && is_stale(&late, &board));
    play_and_build(&mut board, 7..9);
    assert!(is_stale(&late, &board));
}

/// On a map this large, a restore copies only the cells that have changed.
#[test]
fn a_board_can_be_restored_from_its_past_its_future_or_another_branch() {
    let wide = Terrain::new(Grid::squares(90, 60).unwrap());
    let mut boards = [(); 3].map(|()| Board::new(&rules(RULES), wide.clone()).unwrap());
    let (names, mut rng) = ([&PRESENT[..], &PAST].concat(), fastrand::Rng::with_seed(1));
    for number in 0..60 {
        let Ok([one, other]) = boards.get_disjoint_mut([rng.usize(..3), rng.usize(..3)]) else {
            continue;
        };
        other.sync(frame(number).into_iter().take(4), TICK).unwrap();
        one.restore(other).unwrap();
        assert_same(one, other, &names);
        one.sync(frame(number + 1).into_iter().take(4), TICK).unwrap();
    }
}
