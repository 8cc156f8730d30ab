//! An army's decisions, asked through a scenario.

use defilade::army::{Body, Fighter, Weapon, forecast};
use defilade::prelude::*;
use defilade_scenario::{Answer, Asker, Board, Unit};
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
    let Answer::Forecast { winner, margin, ours, theirs, .. } = board.ask("fight", 10).unwrap()
    else {
        panic!("it is no forecast");
    };
    assert_eq!((winner, margin), (right.winner, right.margin));
    assert_eq!(ours, [(10, right.ours[0]), (20, right.ours[1])]);
    assert_eq!(theirs, [(30, right.theirs[0])]);

    // An ally is not ours to command, and the tank's second weapon is the one for the ground.
    let Answer::Shots(shots) = board.ask("fire", 20).unwrap() else { panic!("it is no volley") };
    let shots: Vec<_> = shots.iter().map(|it| (it.unit, it.target, it.weapon, it.damage)).collect();
    assert_eq!(shots, [(20, 30, 1, 2.0 * (20.0 + 5.0 - 1.0))]);
    assert!(matches!(board.ask("fire", 10).unwrap(), Answer::Shots(it) if it.is_empty()));
}

#[test]
fn a_group_is_measured_in_cells_and_answered_in_the_world() {
    let text = format!(
        "{ARMIES}
        [queries]
        near = {{ ask = 'squads', join = 1.3 }}
        far = {{ ask = 'squads', join = 1.1 }}
        ring = {{ ask = 'formation', shape.ring.radius = 2, spacing = 3 }}
        arc = {{ ask = 'formation', shape.arc = {{ radius = 4, degrees = 90 }}, spacing = 2 }}
        line = {{ ask = 'formation', shape.line.width = 2, spacing = 2 }}
        apart = {{ ask = 'assign', recipe = [{{ prefer_near = 1 }}], radius = 3, spacing = 3 }}"
    );
    let play = |cell: f32| {
        let grid = Grid::squares(20, 9).unwrap().with_cell_size(cell).unwrap();
        let mut board = Board::new(&rules(&text), Terrain::new(grid)).unwrap();
        let marine = |id, at| Unit::new(id, "marine", at).with_faction("red");
        board.sync([marine(1, [3, 3]), marine(2, [3, 5])], TICK).unwrap();
        ["near", "far", "ring", "arc", "line", "apart"].map(|name| {
            let points: Vec<_> = match board.ask(name, Asker::unit(1).with_target([12, 3])) {
                Ok(Answer::Squads(all)) => all.iter().map(|it| it.body.point).collect(),
                Ok(Answer::Places(all)) => all.iter().map(|it| it.1).collect(),
                other => panic!("{other:?}"),
            };
            points.into_iter().map(|point| point.map(|it| it / cell)).collect::<Vec<_>>()
        })
    };
    let answers = play(1.0);
    assert_eq!(answers.each_ref().map(Vec::len), [1, 2, 2, 2, 2, 2]);
    let (one, other) = (answers[5][0], answers[5][1]);
    assert!((one[0] - other[0]).hypot(one[1] - other[1]) >= 3.0);
    assert_eq!(play(16.0), answers);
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
    // Both the map and the layer must allow a cell.
    let placed = format!("{yard}\nlayers.creep = {{ kind = 'field', rows = \"0101\\n1000\" }}");
    check(
        &placed,
        &format!("{site}, size = 1, buildable = 'creep'"),
        json!({ "buildings": [{ "at": [1, 0] }], "score": 1 }),
    );
    let lane = "map.rows = '.....'\nlayers.creep = { kind = 'field', rows = '00010' }";
    let wall =
        "ask = 'wall-off', inside = [0, 0], outside = [4, 0], near = [2, 0], buildings = [1]";
    check(lane, wall, json!({ "buildings": [{ "at": [2, 0] }] }));
    check(
        lane,
        &format!("{wall}, buildable = 'creep'"),
        json!({ "buildings": [{ "at": [3, 0] }] }),
    );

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
