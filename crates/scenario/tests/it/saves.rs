//! Saving a whole board.

use std::fs;

use defilade::prelude::*;
use defilade::save::{Format, SaveError};
use defilade_scenario::{Board, Explain, Rules};
use serde::Deserialize;

use crate::game::*;

/// Written by the first release that saved boards, after `play(0..9)`. Never regenerate it.
const KEPT: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/saves/format-2-board.defilade");

fn reopened(board: &Board) -> Board {
    Board::from_bytes(&board.to_bytes().unwrap()).unwrap()
}

#[track_caller]
fn assert_go_on_alike(mut one: Board, mut other: Board, frames: std::ops::Range<u64>) {
    for number in frames {
        assert_same(&one, &other, &[&PRESENT[..], &PAST].concat());
        assert!(one.units().eq(other.units()) && one.stack().now() == other.stack().now());
        [&mut one, &mut other].into_iter().for_each(|it| play(it, number..number + 1));
    }
}

fn report(board: &Board) -> serde_json::Value {
    serde_json::to_value(board.run(Explain::Chosen).unwrap()).unwrap()
}

#[test]
fn a_loaded_board_goes_on_with_the_same_bits() {
    for frames in [0, 1, 9] {
        let mut board = board();
        play(&mut board, 0..frames);
        // This edit is still waiting for an update.
        board.terrain_mut().set([5, 5], Tile::WALL).unwrap();
        assert_go_on_alike(reopened(&board), board, frames..frames + 12);
    }
}

#[test]
fn the_kept_save_opens() {
    // The file has its own copy of the rules, which lacks some of the layers that the other tests use.
    let mut kept = Board::open(KEPT).unwrap();
    let mut board = Board::new(kept.rules(), terrain()).unwrap();
    let mut names = [&PRESENT[..], &PAST].concat();
    names.retain(|name| !["realm", "room", "rumour"].contains(name));
    play(&mut board, 0..9);
    for number in 9..20 {
        assert_same(&kept, &board, &names);
        assert!(board.units().all(|unit| kept.unit(unit.id()) == Some(unit)));
        assert_eq!(kept.units().len(), board.units().len());
        assert_eq!(kept.stack().now(), board.stack().now());
        [&mut kept, &mut board].into_iter().for_each(|it| play(it, number..number + 1));
    }
}

#[test]
fn reloads_before_and_after_a_save_keep_the_past() {
    // The new layer is written first and has the last slot.
    let more = rules(&format!("layers.first.kind = 'field'\n{RULES}"));
    let mut board = board();
    play(&mut board, 0..5);
    board.reload(&more).unwrap();
    let mut loaded = reopened(&board);
    assert_go_on_alike(reopened(&board), board.try_clone().unwrap(), 5..9);
    [&mut board, &mut loaded].into_iter().for_each(|it| it.reload(&rules(RULES)).unwrap());
    assert_go_on_alike(loaded, board, 5..12);
}

#[test]
fn a_scenario_opens_without_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let map = r#"<map orientation="staggered" staggeraxis="y" staggerindex="odd" width="4" height="4"
        tilewidth="32" tileheight="16"><objectgroup><object id="1" type="tower" x="48" y="24"/>
        </objectgroup></map>"#;
    fs::write(path("map.tmx"), map).unwrap();
    let text = "
        map = { file = 'map.tmx', empty = 'open' }
        templates.near = { curve = 'linear', radius = 3 }
        layers.fire = { kind = 'influence', sources = [{ objects = 'tower', template = 'near' }] }
        kinds.scout = {}
        units.scout = { kind = 'scout', at = [2, 3] }
        queries.all = { ask = 'values', weights = { fire = 1 } }
        queries.away = { ask = 'best', weights = { fire = -1 }, unit = 'scout', walk = 2 }
    ";
    let board = Board::load(&Rules::new(path("rules.toml"), text)).unwrap();
    board.save(path("save")).unwrap();
    fs::remove_file(path("map.tmx")).unwrap();
    assert_eq!(report(&Board::open(path("save")).unwrap()), report(&board));
}

#[test]
fn it_opens_though_edits_have_made_the_rules_unreadable() {
    let text = "
        templates.near = { curve = 'linear', radius = 3 }
        layers.next = { kind = 'turn-threat', units = [{ at = [1, 0], points = 2, template = 'near' }] }
    ";
    let mut board = Board::new(&rules(text), terrain()).unwrap();
    board.terrain_mut().set([1, 0], Tile::WALL).unwrap();
    assert!(Board::new(&rules(text), board.terrain().clone()).is_err());
    let loaded = reopened(&board);
    assert_same(&loaded, &board, &["next"]);
    assert_eq!(loaded.terrain(), board.terrain());
}

#[test]
fn a_kind_of_the_games_own_is_given_again_to_load() {
    #[derive(Deserialize)]
    struct Level {
        value: f32,
    }
    let with_layers = |rules: Rules| {
        rules.with_layer("level", |Level { value }, terrain, _| {
            Ok(Field::from_fn(terrain.grid(), |_| value))
        })
    };
    let own = with_layers(rules("layers.sea = { kind = 'level', value = 3 }"));
    let mut board = Board::new(&own, terrain()).unwrap();
    board.layer_mut::<Field>("sea").unwrap().fill(4.0);
    let bytes = board.to_bytes_with(&Format::new()).unwrap();
    assert!(Board::from_bytes(&bytes).unwrap_err().to_string().contains("level"));
    assert_same(
        &Board::from_bytes_with(&bytes, &Format::new(), with_layers).unwrap(),
        &board,
        &["sea"],
    );
}

#[test]
fn what_is_not_a_whole_board_is_refused() {
    let (board, format) = (board(), Format::new());
    let bytes = board.to_bytes().unwrap();
    assert!(matches!(Board::from_bytes(&bytes[..bytes.len() - 1]), Err(SaveError::Cut { .. })));
    let plain = format.to_bytes(board.terrain(), board.stack(), &()).unwrap();
    assert!(matches!(Board::from_bytes(&plain), Err(SaveError::Contents { .. })));
    let other = Board::from_bytes_with(&bytes, &format, |_| rules("layers.fire.kind = 'field'"));
    assert_eq!(other.unwrap_err().to_string(), "the board: its layers are not those of its rules");
}

#[test]
fn a_state_of_another_form_or_with_a_unit_twice_is_refused() {
    let text = "kinds.k = {}";
    let board = Board::new(&rules(text), terrain()).unwrap();
    // The fields of a saved board and of its units, in their order.
    let open = |tag: &[u8; 8], ids: &[u64]| {
        let (none, empty) = (None::<()>, Vec::<()>::new());
        let unit = |id| (id, "k", none, [1, 2], none, 1f32, 0f32, [0f32; 2], &empty);
        let state = (tag, "", text, none, Vec::from_iter(ids.iter().map(unit)), false, true);
        let bytes = Format::new().to_bytes(board.terrain(), board.stack(), &state).unwrap();
        Board::from_bytes(&bytes).map_err(|error| error.to_string())
    };
    assert_eq!(open(b"board 1\0", &[4, 5]).unwrap().position(5), Some([1, 2]));
    assert!(open(b"board 9\0", &[4, 5]).unwrap_err().contains("another game's state"));
    assert!(open(b"board 1\0", &[4, 4]).unwrap_err().contains("unit 4: it is listed twice"));
}

#[test]
fn units_that_do_not_fit_the_kinds_of_the_rules_are_refused() {
    let mut board = board();
    play(&mut board, 0..1);
    let bytes = board.to_bytes().unwrap();
    // A kind gains a layer, loses one, or has another in its place.
    let last = "rumour = {}";
    for instead in ["rumour = {}\nloot.template = 'near'", "", "loot.template = 'near'"] {
        let other = rules(&RULES.replace(last, instead));
        let error = Board::from_bytes_with(&bytes, &Format::new(), |_| other).unwrap_err();
        assert!(error.to_string().contains("its handles are not those of its kind"), "{error}");
    }
}

#[test]
fn the_files_units_still_give_way_after_a_save() {
    let scene = "[map]\nrows = '....'\n[units.a]\nkind = 'soldier'\nat = [0, 0]\nfaction = 'red'";
    let mut board = reopened(&Board::load(&rules(&format!("{RULES}{scene}"))).unwrap());
    assert_eq!(board.unit_name(0), Some("a"));
    board.sync([], TICK).unwrap();
    assert_eq!([values(&board, "bodies"), values(&board, "dead")], [[0.0; 4]; 2]);
}
