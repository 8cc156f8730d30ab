//! Changing the rules under a running game.

use std::fs;

use defilade::prelude::*;
use defilade_scenario::{Board, Rules, Unit};

use crate::game::*;

#[test]
fn layers_that_did_not_change_go_on_as_if_nothing_had() {
    let (mut reloaded, mut plain) = (board(), board());
    [&mut reloaded, &mut plain].into_iter().for_each(|it| play(it, 0..9));
    // A layer goes from the middle, and a new one comes first.
    let text = RULES
        .replace("layers.loot.kind = 'resources'", "")
        .replace("loot = { template = 'near' }", "");
    reloaded
        .reload(&rules(&format!("layers.new = {{ kind = 'field', value = 2 }}\n{text}")))
        .unwrap();
    for number in 9..20 {
        assert_same(&reloaded, &plain, &[&PRESENT[..7], &PAST].concat());
        [&mut reloaded, &mut plain].into_iter().for_each(|it| play(it, number..number + 1));
    }
    assert_eq!((values(&reloaded, "new")[0], reloaded.stack().now()), (2.0, 20 * TICK));
    assert!(reloaded.view("loot").is_err());
}

#[test]
fn a_tuned_template_shows_at_once_and_resets_no_memory() {
    let text = RULES.replace("radius = 5", "radius = 3").replace("radius = 4", "radius = 6");
    let mut board = board();
    play(&mut board, 0..9);
    let before = board.try_clone().unwrap();
    board.reload(&rules(&text)).unwrap();

    let mut fresh = Board::new(&rules(&text), terrain()).unwrap();
    play(&mut fresh, 8..9);
    assert_same(&board, &fresh, &PRESENT);
    assert_same(&board, &before, &PAST);
    assert_ne!(values(&board, "noise"), values(&before, "noise"));
}

#[test]
fn a_changed_layer_starts_afresh_with_the_units_in_it() {
    let text = RULES
        .replace("layers.fire.kind = 'combat'", "layers.fire = { kind = 'combat', sources = [] }");
    let mut board = board();
    play(&mut board, 0..9);
    board.reload(&rules(&text.replace("half_life = 3", "half_life = 4"))).unwrap();
    let mut fresh = Board::new(&rules(&text), terrain()).unwrap();
    play(&mut fresh, 8..9);
    assert_same(&board, &fresh, &["fire", "known.enemy", "heard"]);
}

#[test]
fn new_stances_reach_the_kept_layers() {
    let mut board = board();
    play(&mut board, 0..4);
    let explored = values(&board, "eyes.red.explored");
    board.reload(&rules(&format!("factions.allied = [['red', 'blue']]\n{RULES}"))).unwrap();
    assert!(values(&board, "fire.red.enemy").iter().all(|&value| value == 0.0));
    assert_eq!(values(&board, "eyes.red.explored"), explored);
}

#[test]
fn bad_rules_give_the_commands_message_and_leave_the_old_ones_running() {
    let (mut board, mut plain) = (board(), board());
    [&mut board, &mut plain].into_iter().for_each(|it| play(it, 0..5));
    for (from, to) in
        [("'legs' }", "'legz' }"), ("memory = 5", "memory = -5"), ("[kinds.cart.layers]", "[kinds")]
    {
        let text = RULES.replace(from, to);
        let error = board.reload(&rules(&text)).unwrap_err();
        assert_eq!(error.to_string(), refusal(&format!("{text}[map]\nrows = '.'")));
    }
    let error = board.reload(&rules(&RULES.replace("kinds.cart", "kinds.wagon"))).unwrap_err();
    assert!(error.to_string().starts_with("rules.toml: unit ") && error.cause().contains("`cart`"));
    [&mut board, &mut plain].into_iter().for_each(|it| play(it, 5..8));
    assert_same(&board, &plain, &[&PRESENT[..], &PAST].concat());
}

#[test]
fn the_games_edits_last_until_the_map_itself_changes() {
    let folder = tempfile::tempdir().unwrap();
    let [map, path] = ["m.txt", "r.toml"].map(|name| folder.path().join(name));
    fs::write(&map, "...").unwrap();
    let rules = Rules::new(path, "map.file = 'm.txt'\nlayers.ground.kind = 'passability'");
    let mut board = Board::load(&rules).unwrap();
    assert_eq!(board.map_files(), std::slice::from_ref(&map));
    board.terrain_mut().set([0, 0], Tile::WALL).unwrap();
    for (rows, open) in
        [("...", &[0.0, 1.0, 1.0][..]), ("..#", &[1.0, 1.0, 0.0]), (".#", &[1.0, 0.0])]
    {
        fs::write(&map, rows).unwrap();
        board.reload(&rules).unwrap();
        board.update(TICK).unwrap();
        assert_eq!(values(&board, "ground"), open);
    }
}

#[test]
fn a_board_that_no_game_has_touched_is_loaded_afresh() {
    let text = |x| {
        format!(
            "map.rows = '...'\nticks = 2\nkinds.k = {{}}\nunits.u = {{ kind = 'k', at = [{x}, 0] }}
            layers.gold.kind = 'field'"
        )
    };
    let mut board = Board::load(&rules(&text(0))).unwrap();
    board.reload(&rules(&text(1).replace("ticks = 2", "ticks = 3"))).unwrap();
    assert_eq!((board.position(0), board.stack().now()), (Some([1, 0]), 3 * TICK));

    // Painting is a change, so from now on the clock and the layer are kept.
    board.layer_mut::<Field>("gold").unwrap().fill(4.0);
    board.reload(&rules(&text(2))).unwrap();
    assert_eq!((board.position(0), board.stack().now()), (Some([2, 0]), 3 * TICK));
    assert_eq!(values(&board, "gold"), [4.0; 3]);

    let mut bare = Board::load_without_scene(&rules(&text(0))).unwrap();
    bare.reload(&rules(&text(1))).unwrap();
    assert_eq!((bare.units().len(), bare.stack().now().as_secs()), (0, 0));
}

#[test]
fn a_kind_that_leaves_a_kept_layer_takes_its_units_out_of_it() {
    let text = RULES.replace("noise = { template = 'legs' }", "").replace("scent = {}", "");
    let mut board = board();
    play(&mut board, 0..9);
    board.reload(&rules(&text)).unwrap();
    let mut fresh = Board::new(&rules(&text), terrain()).unwrap();
    play(&mut fresh, 8..9);
    assert_same(&board, &fresh, &PRESENT);
}

#[test]
fn noises_searches_and_periods_go_on_through_a_reload() {
    let text = format!(
        "layers.din.kind = 'sound'
        layers.thief = {{ kind = 'search', speed = 2, seen_at = [9, 9] }}
        layers.slow = {{ kind = 'influence', period = 3 }}
        layers.late = {{ kind = 'memory', of = 'slow', half_life = 2, period = 2 }}
        {RULES}din.strength = 6
        thief.radius = 1
        slow.template = 'near'"
    );
    let mut boards = [(); 2].map(|()| Board::new(&rules(&text), terrain()).unwrap());
    for number in 0..8 {
        boards.iter_mut().for_each(|it| play(it, number..number + 1));
        boards[0].reload(&rules(&text)).unwrap();
        assert_same(&boards[0], &boards[1], &["din", "thief", "slow", "late"]);
        assert!(values(&boards[0], "din").iter().any(|&it| it > 0.0));
    }
}

#[test]
fn a_unit_that_the_file_no_longer_lists_leaves_the_kept_layers() {
    let text = |units: &[(&str, &str, i32)]| {
        let line = |&(name, kind, x): &(&str, &str, i32)| {
            format!("{name} = {{ kind = '{kind}', at = [{x}, 0], faction = 'red' }}\n")
        };
        let units: String = units.iter().map(line).collect();
        rules(&format!("map.rows = '........'\n{RULES}[units]\n{units}"))
    };
    let mut board = Board::load(&text(&[("a", "cart", 0), ("b", "soldier", 7)])).unwrap();
    board.update(TICK).unwrap();
    let fewer = text(&[("c", "soldier", 3)]);
    board.reload(&fewer).unwrap();
    assert_same(
        &board,
        &Board::load(&fewer).unwrap(),
        &[&PRESENT[..], &["worth", "dead"]].concat(),
    );
    assert_eq!((board.unit_name(0), board.stack().now()), (Some("c"), 2 * TICK));
}

#[test]
fn a_map_of_another_size_starts_every_layer_afresh_with_the_units_that_fit() {
    let on = |row: &str| rules(&format!("map.rows = '{row}'\n{RULES}"));
    let unit = Unit::new(7, "soldier", [3, 0]).with_faction("red");
    let [mut board, mut fresh] = ["....", "......"].map(|row| Board::load(&on(row)).unwrap());
    [&mut board, &mut fresh].into_iter().for_each(|it| it.sync([unit], TICK).unwrap());
    assert_eq!(board.reload(&on("...")).unwrap_err().unit(), Some(7));
    board.reload(&on("......")).unwrap();
    assert_same(&board, &fresh, &PRESENT);
    assert!(board.units().eq([unit]));
}

#[test]
fn any_change_by_the_game_is_kept_by_a_reload_even_of_a_copy() {
    let text = |ticks| {
        let scene = "map.rows = '..'\nkinds.k = {}\nunits.u = { kind = 'k', at = [0, 0] }";
        rules(&format!("ticks = {ticks}\n{scene}"))
    };
    type Change = fn(&mut Board);
    // Only a fresh load runs the 9 ticks of the new file.
    let changes: [(Change, u32); 5] = [
        (|_| {}, 9),
        (|it| it.update(TICK).unwrap(), 2),
        (|it| it.terrain_mut().set([1, 0], Tile::WALL).map(drop).unwrap(), 1),
        (|it| it.set_unit(Unit::new(5, "k", [1, 0])).unwrap(), 1),
        (|it| it.remove_unit(0).unwrap(), 1),
    ];
    for (change, seconds) in changes {
        let [mut board, mut restored] = [(); 2].map(|()| Board::load(&text(1)).unwrap());
        change(&mut board);
        restored.restore(&board).unwrap();
        #[cfg(feature = "save")]
        let opened = Board::from_bytes(&board.to_bytes().unwrap()).unwrap();
        for mut copy in [
            #[cfg(feature = "save")]
            opened,
            board.try_clone().unwrap(),
            restored,
            board,
        ] {
            copy.reload(&text(9)).unwrap();
            assert_eq!(copy.stack().now(), seconds * TICK);
        }
    }
}

#[test]
fn a_fog_forgets_only_if_its_own_combat_layer_has_changed() {
    let text = "
        factions.names = ['red', 'blue']
        templates.near = { curve = 'constant', radius = 0 }
        layers.eyes.kind = 'visibility'
        layers.guns = { kind = 'combat' }
        layers.bows = { kind = 'combat' }
        layers.seen_guns = { kind = 'fog', side = 'red', combat = 'guns', visibility = 'eyes' }
        layers.seen_bows = { kind = 'fog', side = 'red', combat = 'bows', visibility = 'eyes' }
        kinds.guard.layers.eyes.radius = 1
        kinds.raider.layers = { guns.template = 'near', bows.template = 'near' }";
    let mut board = Board::new(&rules(text), Terrain::new(Grid::squares(5, 1).unwrap())).unwrap();
    let raider = Unit::new(2, "raider", [1, 0]).with_faction("blue");
    for x in [0, 4] {
        board.sync([Unit::new(1, "guard", [x, 0]).with_faction("red"), raider], TICK).unwrap();
    }
    let known = |it: &Board| ["seen_guns.enemy", "seen_bows.enemy"].map(|name| values(it, name)[1]);
    assert_eq!(known(&board), [1.0, 1.0]);
    board.reload(&rules(&text.replace(".bows = { kind", ".bows = { sources = [], kind"))).unwrap();
    assert_eq!(known(&board), [1.0, 0.0]);
}
