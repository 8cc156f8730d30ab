//! Keeping a board in step with a game.

use std::time::Duration;

use defilade::influence::CloneLayer;
use defilade::layers::{self, Combat, Faction, Factions, Strength};
use defilade::prelude::*;
use defilade_scenario::{Board, Unit};

use crate::game::*;

#[test]
fn any_history_of_frames_gives_the_bits_of_a_fresh_board() {
    let mut followed = board();
    for number in 0..60 {
        let mut fresh = board();
        play(&mut followed, number..number + 1);
        play(&mut fresh, number..number + 1);
        assert_same(&followed, &fresh, &PRESENT);
        assert_eq!(followed.units().len(), frame(number).len());
        assert!(frame(number).iter().all(|unit| followed.unit(unit.id()) == Some(*unit)));
    }
}

#[test]
fn a_unit_is_what_the_typed_calls_would_make() {
    let (mut board, terrain) = (board(), terrain());
    let unit = Unit::at_point(1, "soldier", [9.2, 6.7]).with_faction("blue");
    board.sync([unit.with_facing(90.0).with_strength(0.5)], TICK).unwrap();

    let sight = Sight::new(5.0).with_cone(90.0, 120.0);
    let rifle = Template::new(Curve::Linear, 5.0).unwrap().with_sight(sight).unwrap();
    let mut combat = Combat::new(&terrain, &Factions::new(2).unwrap());
    let gun = Source::at_point(&rifle, [9.2, 6.7]).with_strength(4.0);
    combat.insert(layers::Unit::new(Faction(1), gun)).unwrap();
    combat.refresh(&terrain).unwrap();
    let typed = terrain
        .grid()
        .positions()
        .into_iter()
        .map(|at| combat.get(Strength::enemy(Faction(0)), at).unwrap());
    assert_eq!(values(&board, "fire.red.enemy"), typed.collect::<Vec<_>>());
    assert!(values(&board, "fire.red.enemy").iter().any(|&value| value > 0.0));
}

#[test]
fn a_bad_unit_is_named_and_nothing_changes() {
    let mut board = board();
    play(&mut board, 0..3);
    let before = board.try_clone().unwrap();
    let good = Unit::new(5, "soldier", [1, 1]).with_faction("red");
    for (bad, cause) in [
        (Unit::new(5, "solder", [1, 1]), "unknown kind `solder`; did you mean `soldier`?"),
        (Unit::new(5, "soldier", [1, 1]), "needs a faction"),
        (good.with_faction("bleu"), "did you mean `blue`?"),
        (Unit::new(5, "cart", [20, 1]).with_faction("red"), "off the map"),
        (Unit::at_point(5, "cart", [f32::NAN, 1.0]).with_faction("red"), "off the map"),
        (good.with_strength(f32::INFINITY), "finite"),
        (good.with_facing(f32::NAN), "finite"),
        (good.with_velocity([0.0, f32::NAN]), "finite"),
    ] {
        let error = board.sync(frame(4).into_iter().chain([bad]), TICK).unwrap_err();
        assert!(error.unit() == Some(5) && error.to_string().contains(cause), "{error}");
        assert_eq!(board.set_unit(bad), Err(error));
    }
    for twice in [good, frame(2)[0]] {
        assert!(board.sync([twice, twice], TICK).unwrap_err().to_string().contains("twice"));
    }
    assert!(board.remove_unit(5).is_err());
    let mut untouched = before;
    [&mut board, &mut untouched].into_iter().for_each(|it| it.update(TICK).unwrap());
    assert_same(&board, &untouched, &[&PRESENT[..], &PAST].concat());
}

#[test]
fn a_frame_that_a_layer_refuses_changes_nothing() {
    let (mut refused, mut plain) = (board(), board());
    for number in 0..30 {
        // The last unit of each frame is too strong, whether it is new, has moved or has changed
        // its kind. The others have come, gone and changed by then.
        let mut units = frame(number);
        let last = units.pop().unwrap();
        units.push(last.with_strength(1e9));
        assert_eq!(refused.sync(units, TICK).unwrap_err().unit(), Some(last.id()));
        assert!(refused.set_unit(last.with_strength(1e9)).is_err());
        assert!(refused.units().eq(plain.units()) && refused.stack().now() == plain.stack().now());

        [&mut refused, &mut plain].into_iter().for_each(|it| it.update(TICK).unwrap());
        assert_same(&refused, &plain, &[&PRESENT[..], &PAST].concat());
        [&mut refused, &mut plain].into_iter().for_each(|it| play(it, number..number + 1));
    }
}

#[test]
fn a_unit_that_one_layer_refuses_is_put_back_in_the_others() {
    let text = "
        templates.near = { curve = 'constant', radius = 0 }
        layers = { small.kind = 'influence', large.kind = 'influence' }
        kinds.k.layers = { small.template = 'near', large = { template = 'near', strength = 1000 } }";
    let mut board = Board::new(&rules(text), Terrain::new(Grid::squares(2, 1).unwrap())).unwrap();
    let unit = |id, x| Unit::new(id, "k", [x, 0]).with_strength(1500.0);
    board.sync([unit(1, 0), unit(2, 1)], TICK).unwrap();
    for bad in [unit(2, 0), unit(3, 0)] {
        assert_eq!(board.set_unit(bad).unwrap_err().unit(), Some(bad.id()));
        board.update(TICK).unwrap();
        assert_eq!(values(&board, "small"), [1500.0; 2]);
    }
}

#[test]
fn a_unit_that_cannot_be_put_back_leaves_nothing_behind() {
    let text = "
        templates.far = { curve = 'constant', radius = 2, reach = 'walking' }
        templates.near = { curve = 'constant', radius = 0 }
        layers = { tally.kind = 'influence', fire.kind = 'influence' }
        kinds.gun.layers = { tally.template = 'near', fire.template = 'far' }
        kinds.post.layers.fire.template = 'near'";
    let tile = |[x, _]: [i32; 2]| if x == 1 { Tile::WALL } else { Tile::OPEN };
    let terrain = Terrain::from_fn(Grid::squares(3, 1).unwrap(), tile).unwrap();
    let mut board = Board::new(&rules(text), terrain).unwrap();
    // Each fills over half of a cell, so the two fit only once the wall is known to part them.
    let unit = |id, kind, x| Unit::new(id, kind, [x, 0]).with_strength(1.5e6);
    let (gun, post) = (unit(1, "gun", 0), unit(2, "post", 2));
    board.sync([gun], TICK).unwrap();
    board.sync([gun, post], TICK).unwrap();
    assert!(board.set_unit(unit(1, "gun", 2)).is_err() && board.units().eq([gun, post]));

    // The gun has shrunk by the time that the frame is refused, and cannot grow again.
    let frame = [unit(1, "post", 0), post, unit(3, "post", 2)];
    assert_eq!(board.sync(frame, TICK).unwrap_err().unit(), Some(3));
    board.update(TICK).unwrap();
    assert!(board.units().eq([post]));
    assert_eq!([values(&board, "tally"), values(&board, "fire")], [[0.0; 3], [0.0, 0.0, 1.5e6]]);
}

#[test]
fn units_that_are_set_one_by_one_give_the_bits_of_a_sync() {
    let (mut single, mut synced) = (board(), board());
    for number in 0..20 {
        let units = frame(number);
        let ids: Vec<_> = single.units().map(|unit| unit.id()).collect();
        for id in ids.into_iter().filter(|&id| units.iter().all(|unit| unit.id() != id)) {
            single.remove_unit(id).unwrap();
        }
        units.iter().for_each(|&unit| single.set_unit(unit).unwrap());
        single.update(TICK).unwrap();
        play(&mut synced, number..number + 1);
        assert_same(&single, &synced, &[&PRESENT[..], &PAST].concat());
    }
}

#[test]
fn strength_scales_only_the_layers_that_let_it() {
    let text = "
        factions.names = ['red']
        templates.near = { curve = 'constant', radius = 0 }
        layers = { worth.kind = 'influence', fire.kind = 'influence', dead.kind = 'body-count' }
        [kinds.k.layers]
        worth = { template = 'near', strength = 8 }
        fire = { template = 'near', strength = 8, scaled = false }
        dead = { strength = 3, scaled = false }";
    let mut board = Board::new(&rules(text), Terrain::new(Grid::squares(2, 1).unwrap())).unwrap();
    for (x, strength) in [(0, 0.5), (0, 0.25), (1, 0.125)] {
        let unit = Unit::new(1, "k", [x, 0]).with_faction("red").with_strength(strength);
        board.sync([unit], TICK).unwrap();
        let found = ["worth", "fire"].map(|name| values(&board, name)[x as usize]);
        assert_eq!(found, [8.0 * strength, 8.0]);
    }
    board.sync([], Duration::ZERO).unwrap();
    assert_eq!(values(&board, "dead"), [0.0, 3.0]);
    let eyes =
        "layers.eyes.kind = 'visibility'\nkinds.k.layers.eyes = { radius = 1, scaled = false }";
    let message = refusal(&format!("map.rows = '.'\nfactions.names = ['red']\n{eyes}"));
    assert!(message.contains("unknown key `scaled`"), "{message}");
}

#[test]
fn a_unit_that_is_lost_from_sight_goes_on_at_its_last_velocity() {
    let text = "
        factions.names = ['red', 'blue']
        templates.near = { curve = 'constant', radius = 0.5 }
        layers.fire.kind = 'combat'
        layers.eyes.kind = 'visibility'
        layers.known = { kind = 'fog', side = 'red', combat = 'fire', visibility = 'eyes', dead_reckoning = 2 }
        kinds = { guard.layers.eyes.radius = 1, raider.layers.fire.template = 'near' }";
    let mut board = Board::new(&rules(text), Terrain::new(Grid::squares(9, 1).unwrap())).unwrap();
    let guard = Unit::new(1, "guard", [0, 0]).with_faction("red");
    let raider = |x| Unit::new(2, "raider", [x, 0]).with_faction("blue");
    let running = raider(1).with_velocity([2.0, 0.0]);
    for unit in [raider(1), running, raider(8), raider(8), raider(8), raider(8)] {
        board.sync([guard, unit], TICK).unwrap();
        assert_eq!(board.unit(2).map(|it| it.velocity()), Some(unit.velocity()));
    }
    assert_eq!(values(&board, "known.enemy").iter().position(|&it| it > 0.0), Some(5));
}

#[test]
fn a_unit_that_is_withdrawn_leaves_no_body() {
    let mut board = board();
    let unit = Unit::at_point(1, "soldier", [2.5, 0.5]).with_faction("red");
    board.sync([unit.with_facing(30.0).with_strength(0.5)], TICK).unwrap();
    let unit = board.unit(1).unwrap();
    assert_eq!((unit.kind(), unit.point()), ("soldier", Some([2.5, 0.5])));
    assert_eq!((unit.facing(), unit.strength()), (30.0, 0.5));
    board.withdraw_unit(1);
    board.update(TICK).unwrap();
    assert!(board.unit(1).is_none());
    assert!(["dead", "bodies"].iter().all(|it| values(&board, it).iter().all(|&it| it == 0.0)));
}

#[test]
fn a_unit_that_leaves_is_counted_dead_where_it_stood() {
    let mut board = board();
    board.sync([Unit::new(1, "soldier", [2, 0]).with_faction("red")], TICK).unwrap();
    board.sync([], Duration::ZERO).unwrap();
    assert_eq!(values(&board, "dead.red.own")[..4], [0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_unit_that_would_need_a_faction_only_to_die_is_refused_at_once() {
    let text =
        "factions.names = ['red']\nlayers.dead.kind = 'body-count'\nkinds.k.layers.dead = {}";
    let mut board = Board::new(&rules(text), terrain()).unwrap();
    let error = board.sync([Unit::new(1, "k", [1, 0])], TICK).unwrap_err();
    assert_eq!((error.cause().as_str(), board.units().len()), ("unit 1: a `k` needs a faction", 0));
}

#[test]
fn the_files_units_give_way_to_the_games() {
    let scene = "[map]\nrows = '....'\n[units.a]\nkind = 'soldier'\nat = [0, 0]\nfaction = 'red'";
    let mut board = Board::load(&rules(&format!("{RULES}{scene}"))).unwrap();
    assert_eq!(values(&board, "bodies"), [1.0, 0.0, 0.0, 0.0]);
    let cart = Unit::new(0, "cart", [3, 0]).with_faction("red");
    assert!(board.sync([cart.with_strength(1e9)], TICK).is_err());
    assert_eq!(board.unit_name(0), Some("a"));

    let mut single = board.try_clone().unwrap();
    single.set_unit(cart).unwrap();
    assert!(single.units().eq([cart]) && single.unit_name(0).is_none());
    board.sync([cart], TICK).unwrap();
    assert_eq!(
        (values(&board, "bodies"), values(&board, "dead")),
        (vec![0.0, 0.0, 0.0, 1.0], vec![0.0; 4])
    );
}

/// Water that rises at a rate.
#[derive(Clone)]
struct Tide(Field, f32);

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct TideSettings {
    rate: f32,
}

impl Layer for Tide {
    fn update(&mut self, update: &Update) -> Result<(), LayerError> {
        self.0.fill(self.1 * update.now().as_secs_f32());
        Ok(())
    }

    fn view(&self) -> Mix<'_> {
        self.0.view().into()
    }

    fn as_clone(&self) -> Option<&dyn CloneLayer> {
        Some(self)
    }
}

#[test]
fn a_games_own_layer_is_named_in_the_file() {
    let text = "layers.sea = { kind = 'tide', rate = 2 }\nlayers.deep = { kind = 'recipe', recipe = [{ add = 'sea' }] }";
    let with_tide =
        rules(text).with_layer("tide", |TideSettings { rate }, terrain, _| match rate {
            0.0.. => Ok(Tide(Field::new(terrain.grid().frame()), rate)),
            _ => Err(LayerError::message("a tide cannot fall")),
        });
    let mut board = Board::new(&with_tide, terrain()).unwrap();
    board.update(3 * TICK).unwrap();
    assert_eq!((values(&board, "deep")[0], board.layer_mut::<Tide>("sea").unwrap().1), (6.0, 2.0));

    board.reload(&rules(&text.replace("= 2", "= 5"))).unwrap();
    board.update(TICK).unwrap();
    assert_eq!(values(&board, "deep")[0], 20.0);
    for (from, to, message) in [
        ("= 2", "= -2", "rules.toml:1:14: layers.sea: a tide cannot fall"),
        ("rate", "rat", "rules.toml:1:31: layers.sea: unknown key `rat`; did you mean `rate`?"),
        (
            "'tide'",
            "'tyde'",
            "rules.toml:1:23: layers.sea: kind: unknown name `tyde`; did you mean `tide`?",
        ),
    ] {
        assert_eq!(board.reload(&rules(&text.replace(from, to))).unwrap_err().to_string(), message);
    }
    fn fits_a_resource<R: Send + Sync + 'static>(_: &R) {}
    fits_a_resource(&board);
}
