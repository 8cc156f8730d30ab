//! An army's decisions, asked through a scenario.

use defilade::army::{Body, Fighter, Weapon, forecast};
use defilade::prelude::*;
use defilade_scenario::{Answer, Board, Unit};
use serde_json::json;

use crate::game::{TICK, refusal, rules};
use crate::keys::check;

const ARMIES: &str = "
    attributes = ['light', 'armored']
    factions = { names = ['red', 'blue', 'green'], allied = [['red', 'green']] }
    kinds.flag = {}
    kinds.marine = { health = 45, speed = 3, body = 0.4, weapons = [{ damage = 6, cooldown = 0.6, range = 5 }] }
    kinds.tank = { health = 175, armor = 1, attributes = ['armored'], weapons = [
        { damage = 1, cooldown = 1, range = 9, targets = ['flying'] },
        { damage = 20, cooldown = 2, range = 9, min_range = 1, hits = 2, targets = ['walking'], bonus = 5, bonus_against = ['armored'] },
    ] }
";

/// A field of 21 by 5, with units that are each a name, a kind, a faction and a position.
fn field(units: &[(&str, &str, &str, [i32; 2])]) -> String {
    let rows = format!("{}\n", ".".repeat(21)).repeat(5);
    let units = units.iter().map(|(name, kind, side, at)| {
        format!("units.{name} = {{ kind = '{kind}', faction = '{side}', at = {at:?} }}\n")
    });
    format!("{ARMIES}\nmap.rows = '''{rows}'''\n{}", units.collect::<String>())
}

#[test]
fn a_games_forecast_is_that_of_the_typed_call_in_cells() {
    let text = format!("{ARMIES}\n[queries]\nfight.ask = 'forecast'\nfire.ask = 'focus-fire'");
    let grid = Grid::squares(20, 5).unwrap().with_cell_size(16.0).unwrap();
    let mut board = Board::new(&rules(&text), Terrain::new(grid)).unwrap();
    let units = [
        Unit::at_point(30, "tank", [160.0, 16.0]).with_faction("blue").with_strength(0.5),
        Unit::at_point(31, "flag", [160.0, 16.0]).with_faction("blue"),
        Unit::at_point(20, "tank", [32.0, 32.0]).with_faction("green"),
        Unit::at_point(10, "marine", [16.0, 16.0]).with_faction("red"),
    ];
    board.sync(units, TICK).unwrap();

    let rifle = [Weapon::new(6.0, 0.6, 5.0)];
    let shell = Weapon::new(20.0, 2.0, 9.0).with_min_range(1.0).with_hits(2).with_bonus(5.0, 2);
    let guns = [shell];
    let tank = |at, health| Fighter::new(at, health, &guns).with_armor(1.0).with_attributes(2);
    let marine = Fighter::new(Body::new([1.0, 1.0], 0.4), 45.0, &rifle).with_speed(3.0);
    let (ours, theirs) = ([marine, tank([2.0, 2.0], 175.0)], [tank([10.0, 1.0], 87.5)]);
    let right = forecast(&ours, &theirs, f32::INFINITY).unwrap();
    let Answer::Forecast { winner, margin, health, .. } = board.ask("fight", 10).unwrap() else {
        panic!("it is no forecast");
    };
    assert_eq!((winner, margin), (right.winner, right.margin));
    assert_eq!(health, [(10, right.ours[0]), (20, right.ours[1]), (30, right.theirs[0])]);

    // An ally is not ours to command, and the tank's second weapon is the one for the ground.
    assert!(matches!(board.ask("fire", 20).unwrap(), Answer::Targets(it) if it == [(20, 30, 1)]));
    assert!(matches!(board.ask("fire", 10).unwrap(), Answer::Targets(it) if it.is_empty()));
}

#[test]
fn only_the_group_round_the_asker_fights() {
    let scene = field(&[
        ("a", "marine", "red", [0, 0]),
        ("b", "marine", "red", [0, 1]),
        ("x", "marine", "blue", [4, 0]),
        ("y", "marine", "blue", [9, 0]),
        ("z", "marine", "blue", [9, 1]),
    ]);
    check(&scene, "ask = 'forecast', unit = 'a'", json!({ "winner": "theirs" }));
    check(&scene, "ask = 'forecast', unit = 'a', group = 6", json!({ "winner": "ours" }));
    check(
        &scene,
        "ask = 'forecast', faction = 'red', seconds = 0.5",
        json!({ "winner": null, "seconds": 0.5 }),
    );
    let shots = ["a", "b"].map(|unit| json!({ "unit": unit, "target": "x", "weapon": 0 }));
    check(&scene, "ask = 'focus-fire', faction = 'red'", json!({ "shots": shots }));
    let squads =
        json!([{ "units": ["x"] }, { "units": ["y", "z"], "point": [9.5, 1], "radius": 0.9 }]);
    check(&scene, "ask = 'squads', faction = 'blue', join = 2", json!({ "squads": squads }));
}

#[test]
fn each_of_a_group_gets_a_place_of_its_own() {
    let scene = field(&[("a", "marine", "red", [2, 4]), ("b", "marine", "red", [2, 0])]);
    let places = |a: [i32; 2], b: [i32; 2]| json!({ "places": [{ "unit": "a", "at": a }, { "unit": "b", "at": b }] });
    let form = |shape| {
        format!(
            "ask = 'formation', faction = 'red', from = [5, 2], target = [15, 2], spacing = 2, {shape}"
        )
    };
    check(&scene, &form("shape.line.width = 4"), places([5, 3], [5, 1]));
    check(&scene, &form("shape.arc = { radius = 6, degrees = 90 }"), places([9, 3], [9, 1]));
    check(&scene, &form("shape.ring.radius = 2"), places([15, 4], [15, 0]));

    // Both would like the 9, which only `b` can do without.
    let rows = ["000", "700", "090", "100", "000"].map(|it| format!("{it:0<21}")).join("\n");
    let scene = format!("{scene}\nlayers.gold = {{ kind = 'field', rows = '''{rows}''' }}");
    let ask = "ask = 'assign', unit = 'a', weights.gold = 1, radius = 2.5";
    check(&scene, ask, places([1, 2], [0, 1]));
    check(
        &scene,
        &format!("{ask}, spacing = 2, group = 1"),
        json!({ "places": [{ "unit": "a", "at": [1, 2] }] }),
    );
}

#[test]
fn the_ground_gives_sites_openings_and_places_to_watch_from() {
    let yard = "map = { rows = \"....\\n....\", buildable = \"...#\\n....\" }
        layers.gold = { kind = 'field', rows = \"0129\\n0129\" }";
    let site = "ask = 'building-site', weights.gold = 1";
    check(
        yard,
        &format!("{site}, size = 2"),
        json!({ "buildings": [{ "at": [1, 0], "size": 2 }], "score": 6 }),
    );
    check(
        yard,
        &format!("{site}, size = 1, range = 1"),
        json!({ "buildings": [{ "at": [3, 1] }], "score": 20 }),
    );
    check(yard, &format!("{site}, size = [1, 3]"), json!({ "buildings": [] }));

    let pass =
        "map = { rows = '..#..', tiles = [{ cells = [[2, 0]], like = 'wall', height = 3 }] }";
    let opening = json!({ "ends": [[1, 0], [3, 0]], "before": null, "after": 2 });
    check(pass, "ask = 'openings', obstacle = [[2, 0]]", json!({ "openings": [opening] }));
    check(pass, "ask = 'spotter-places', range = 2, rise = 3", json!({ "cells": [[2, 0]] }));
    check(pass, "ask = 'spotter-places', range = 2, rise = 4", json!({ "cells": [] }));

    let fog = "map.rows = '......'
        layers = { worth = { kind = 'field', rows = '100045' }, age = { kind = 'field', rows = '900022' } }";
    let scout = "ask = 'scouting-spot', from = [0, 0], unseen_for = 'age'";
    check(fog, scout, json!({ "cells": [{ "at": [0, 0] }] }));
    let by_worth =
        format!("{scout}, worth = 'worth', sight = 1, stale_after = 4, travel_cost = 0.25");
    check(fog, &by_worth, json!({ "cells": [{ "at": [4, 0], "score": 3.5 }] }));
}

#[test]
fn a_kind_that_cannot_fight_as_written_is_refused() {
    for (kind, cause) in [
        ("armor = 1", "missing key `health`"),
        ("health = 1, speed = -1", "kinds.k: a speed must be from 0 to 1000000000, not -1"),
        ("health = 1, attributes = ['lihgt']", "did you mean `light`?"),
        (
            "health = 1, weapons = [{ damage = 1, cooldown = 0, range = 1 }]",
            "a weapon's cooldown must be",
        ),
        (
            "health = 1, weapons = [{ damage = 1, cooldown = 1, range = 1, bonus = 1 }]",
            "`bonus_against`",
        ),
        ("", "no kind of unit has `health`"),
    ] {
        let message = refusal(&format!(
            "map.rows = '..'\nattributes = ['light']\nfactions.names = ['red']\nkinds.k = {{ {kind} }}
            queries.q = {{ ask = 'forecast', faction = 'red' }}"
        ));
        assert!(message.contains(cause), "{message}");
    }
}
