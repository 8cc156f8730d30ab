//! What happens in an update, and in the ticks of a file's own scene.

use std::time::Duration;

use defilade::layers::Sound;
use defilade::prelude::*;
use defilade_scenario::{Board, Unit};

use crate::game::*;

const TRACK: [[i32; 2]; 3] = [[1, 0], [4, 0], [2, 0]];

fn scene(ticks: usize) -> Board {
    let text = format!(
        "ticks = {ticks}
        map.rows = '......'
        layers.scent = {{ kind = 'diffusion', decay = 0.2, blend = 0.25 }}
        layers.din = {{ kind = 'sound', fade = 1, sources = [{{ at = [5, 0], strength = 2 }}] }}
        kinds.dog.layers = {{ scent = {{}}, din.strength = 4 }}
        units.rex = {{ kind = 'dog', at = {:?}, track = {:?} }}",
        TRACK[0],
        &TRACK[1..]
    );
    Board::load(&rules(&text)).unwrap()
}

#[test]
fn each_tick_is_what_the_typed_calls_would_make() {
    let mut played = scene(1);
    let terrain = played.terrain().clone();
    let mut scent = Diffusion::new(&terrain).with_decay(0.2).unwrap().with_blend(0.25).unwrap();
    let mut din = Sound::new(&terrain).with_fade(1.0).unwrap();
    let dog = scent.insert(TRACK[0], 1.0).unwrap();
    for ticks in 1..6 {
        let at = TRACK[ticks.min(TRACK.len()) - 1];
        scent.move_to(dog, at).unwrap();
        scent.step(&terrain).unwrap();
        din.emit([5, 0], 2.0).and(din.emit(at, 4.0)).unwrap();
        din.refresh(&terrain, TICK).unwrap();
        for board in [&played, &scene(ticks)] {
            let cells = || (0..6).map(|x| [x, 0]);
            assert!(cells().flat_map(|at| scent.get(at)).eq(values(board, "scent")), "{ticks}");
            assert!(cells().flat_map(|at| din.get(at)).eq(values(board, "din")), "{ticks}");
            assert_eq!((board.position(0), board.stack().now()), (Some(at), ticks as u32 * TICK));
        }
        played.run_tick().unwrap();
    }
}

#[test]
fn with_no_ticks_the_sources_show_and_nothing_has_diffused() {
    let mut board = scene(0);
    assert_eq!((board.position(0), board.stack().now()), (Some(TRACK[0]), Duration::ZERO));
    assert_eq!(values(&board, "din"), [3.0, 4.0, 3.0, 2.0, 1.0, 2.0]);
    assert_eq!(values(&board, "scent")[2..], [0.0; 4]);

    // The diffusion goes on at the blend of the file.
    let mut typed = Diffusion::new(board.terrain()).with_decay(0.2).unwrap();
    typed.insert(TRACK[0], 1.0).unwrap();
    for blend in [0.0, 0.25, 0.25] {
        typed = typed.with_blend(blend).unwrap();
        typed.step(board.terrain()).unwrap();
        assert!((0..6).flat_map(|x| typed.get([x, 0])).eq(values(&board, "scent")));
        board.update(TICK).unwrap();
    }
}

#[test]
fn a_refused_noise_or_death_is_reported_and_the_rest_of_the_frame_is_done() {
    let text = "
        factions.names = ['red']
        layers = { din.kind = 'sound', dead.kind = 'body-count', bodies.kind = 'occupancy' }
        kinds.k.layers = { din = {}, dead = {}, bodies = {} }";
    let mut board = Board::new(&rules(text), Terrain::new(Grid::squares(3, 1).unwrap())).unwrap();
    let unit = |x: i32| Unit::new(x as u64, "k", [x, 0]).with_faction("red");

    // Neither a noise nor a death can be of a negative strength.
    assert!(board.sync([unit(0), unit(1).with_strength(-1.0), unit(2)], TICK).is_err());
    assert_eq!(values(&board, "din"), [1.0, 0.0, 1.0]);

    assert_eq!(board.sync([unit(2)], TICK).unwrap_err().unit(), Some(1));
    assert!(board.units().eq([unit(2)]) && board.stack().now() == 2 * TICK);
    assert_eq!(values(&board, "bodies"), [0.0, 0.0, 1.0]);
    assert_eq!(values(&board, "dead")[1..], [0.0; 2]);
    assert!(values(&board, "dead")[0] > 0.0);
}

#[test]
fn a_board_says_where_the_files_sources_stand_and_prints_its_clock() {
    let board = scene(2);
    assert_eq!(board.sources(), [[5, 0]]);
    assert!(format!("{board:?}").contains("units: 1, now: 2s"), "{board:?}");
}
