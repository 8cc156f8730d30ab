//! Small scenarios whose answers can be worked out on paper.

use defilade_scenario::{Board, Explain, Rules};
use serde_json::{Value, json};

use crate::game::{answers, refusal};

/// Checks the keys that `expected` has, in the answer to the query `q`.
#[track_caller]
pub(crate) fn check(scenario: &str, query: &str, expected: Value) {
    fn agrees(found: &Value, expected: &Value) -> bool {
        match (found, expected) {
            (Value::Number(a), Value::Number(b)) => {
                (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 0.005
            }
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b))
            }
            (Value::Object(a), Value::Object(b)) => {
                b.iter().all(|(key, b)| a.get(key).is_some_and(|a| agrees(a, b)))
            }
            _ => found == expected,
        }
    }
    let found = &answers(&format!("{scenario}\nqueries.q = {{ {query} }}"))["q"];
    assert!(agrees(found, &expected), "{query}\nfound {found}\nexpected {expected}");
}

const ACROSS: &str = "ask = 'path', from = [0, 0], to = [2, 0]";
const BACK: &str = "ask = 'path', from = [2, 0], to = [0, 0]";

#[test]
fn classes_pay_their_own_costs_and_tolls() {
    let lake = "classes = ['boat']\nmap = { rows = '.≈.', legend.'≈' = { cost = inf, costs.boat = 3 } }\nlayers.ground.kind = 'passability'";
    check(lake, ACROSS, json!({ "error": "unreachable" }));
    check(lake, &format!("{ACROSS}, class = 'boat'"), json!({ "cost": 4 }));
    check(lake, "ask = 'values', weights.ground.boat.open = 1", json!({ "rows": [[1, 1, 1]] }));
    let river = "map = { rows = '...', tolls = [{ from = [0, 0], to = [1, 0], cost = 5, classes = ['walking'] }] }";
    check(river, BACK, json!({ "cost": 7 }));
    check(river, &format!("{ACROSS}, class = 'flying'"), json!({ "cost": 2 }));
    let ledge = "map = { rows = '.#.', portals = [{ from = [0, 0], to = [2, 0], cost = 4, one_way = true }] }";
    check(ledge, ACROSS, json!({ "cost": 4 }));
    check(ledge, BACK, json!({ "error": "unreachable" }));
    check(
        "map = { rows = '...', tiles = [{ cells = [[1, 0]], cost = 2.5 }] }",
        ACROSS,
        json!({ "cost": 3.5 }),
    );
}

#[test]
fn edges_stop_steps_and_sight_as_their_kind_says() {
    let look = "ask = 'line-of-sight', from = [0, 0], to = [2, 0]";
    let wall = "map = { rows = '...', thin_walls = [[[1, 0], [2, 0]]] }";
    check(wall, BACK, json!({ "error": "unreachable" }));
    for (keys, walks, sees) in [
        ("like = 'door'", false, false),
        ("like = 'open-door'", true, true),
        ("like = 'window'", false, true),
        ("passable = ['walking']", true, false),
    ] {
        let map = format!(
            "map = {{ rows = '...', edges = [{{ between = [[[1, 0], [2, 0]]], {keys} }}] }}"
        );
        check(
            &map,
            ACROSS,
            if walks { json!({ "cost": 2 }) } else { json!({ "error": "unreachable" }) },
        );
        check(&map, look, json!({ "sees": sees }));
    }
}

#[test]
fn floors_have_a_third_number() {
    let house = "map = { floors = ['...', '#..'], portals = [{ from = [2, 0], to = [2, 0, 1], cost = 3 }] }";
    let cells = json!([[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 0, 1], [1, 0, 1]]);
    check(
        house,
        "ask = 'path', from = [0, 0], to = [1, 0, 1]",
        json!({ "cost": 6, "cells": cells }),
    );
    check(
        house,
        "ask = 'distances', goals = [[0, 0]]",
        json!({ "floors": [[[0, 1, 2]], [[null, 6, 5]]] }),
    );
    for at in ["[0, 0, 2]", "[0, 2]"] {
        assert!(
            refusal(&format!("{house}\nqueries.q = {{ ask = 'distances', goals = [{at}] }}"))
                .contains("off the map")
        );
    }
}

#[test]
fn heights_and_cones_shape_sight() {
    let hill = "map = { rows = '.....', heights = '..3..' }";
    check(
        hill,
        "ask = 'visible', from = [0, 0], radius = 9",
        json!({ "cells": [[0, 0], [1, 0], [2, 0]] }),
    );
    check(
        hill,
        "ask = 'line-of-sight', from = [0, 0], to = [4, 0], sight.eye_height = 9",
        json!({ "sees": true }),
    );
    let flat = "map.rows = '.....'
        templates.lamp = { curve = 'constant', radius = 9, reach = 'sight', cone = 90 }
        layers.light = { kind = 'influence', sources = [{ at = [2, 0], template = 'lamp', facing = 180 }] }";
    check(flat, "ask = 'values', weights.light = 1", json!({ "rows": [[1, 1, 1, 0, 0]] }));
    check(
        flat,
        "ask = 'visible', from = [3, 0], radius = 9, cone = 10",
        json!({ "cells": [[3, 0], [4, 0]] }),
    );
}

#[test]
fn routes_take_the_librarys_options() {
    let gap = "map.rows = '''\n..#..\n.....\n'''";
    check(
        gap,
        "ask = 'path', from = [0, 0], to = [3, 0], width = 2",
        json!({ "error": "unreachable" }),
    );
    check(gap, "ask = 'path', from = [0, 1], goals = [[4, 1], [2, 1]]", json!({ "cost": 2 }));
    check(gap, "ask = 'path', from = [0, 1], to = [4, 1], range = 1", json!({ "cost": 3 }));
    check(
        "map.rows = '..#.'",
        "ask = 'path', from = [0, 0], to = [3, 0], partial = true",
        json!({ "cost": 1, "partial": true }),
    );
    check("map.rows = '..#'", &format!("{ACROSS}, snap = 1"), json!({ "cost": 1 }));
    check(
        "map = { rows = '''\n..\n..\n''', diagonal = 'equal' }",
        "ask = 'path', from = [0, 0], to = [1, 1]",
        json!({ "cost": 1 }),
    );
    check(
        "map = { rows = '''\n.#\n#.\n''', cut_corners = 'both' }",
        "ask = 'path', from = [0, 0], to = [1, 1]",
        json!({ "cost": 1.414 }),
    );
    check(
        "map.rows = '...'",
        "ask = 'flow', goals = [[0, 0]]",
        json!({ "next": [[null, [0, 0], [1, 0]]] }),
    );
    check(
        "map.rows = '...'",
        "ask = 'distances', weighted_goals = [{ at = [0, 0], start = -5 }]",
        json!({ "rows": [[-5, -4, -3]] }),
    );
}

#[test]
fn moves_count_turns_and_points() {
    let stops = |list: &[(i32, u32, u32)]| json!({ "cells": list.iter().map(|&(x, turn, left)| json!({ "at": [x, 0], "turn": turn, "left": left })).collect::<Vec<_>>() });
    let (map, ask) = ("map.rows = '......'", "ask = 'moves', from = [0, 0], points = 2");
    check(
        map,
        &format!("{ask}, turns = 2"),
        stops(&[(0, 1, 2), (1, 1, 1), (2, 1, 0), (3, 2, 1), (4, 2, 0)]),
    );
    check(map, &format!("{ask}, spent = 1"), stops(&[(0, 1, 1), (1, 1, 0)]));
    check(map, &format!("{ask}, allies = [[1, 0]]"), stops(&[(0, 1, 2), (2, 1, 0)]));
    check(
        map,
        "ask = 'moves', depots = [[0, 0], [5, 0]], points = 1",
        stops(&[(0, 1, 1), (1, 1, 0), (4, 1, 0), (5, 1, 1)]),
    );
    check(map, &format!("{ask}, enemies = [[2, 0]]"), stops(&[(0, 1, 2), (1, 1, 0)]));
}

#[test]
fn scores_are_read_in_several_ways() {
    let hills = "map.rows = '......'\nlayers.hills = { kind = 'field', rows = '131250' }";
    let at = |columns: &[i32]| json!({ "cells": columns.iter().map(|x| json!({ "at": [x, 0] })).collect::<Vec<_>>() });
    check(hills, "ask = 'best', weights.hills = 1, peaks = true, count = 9", at(&[4, 1]));
    check(hills, "ask = 'best', weights.hills = 1, from = [0, 0], nearest.at_least = 3", at(&[1]));
    check(hills, "ask = 'best', weights.hills = 1, pick = { margin = 1, seed = 4 }", at(&[4]));
    check(
        hills,
        "ask = 'best', recipe = [{ add = 'hills' }, { prefer_present = 3 }], present = [1, 0]",
        at(&[1]),
    );
    check(hills, "ask = 'total', weights.hills = 2", json!({ "sum": 24, "count": 6 }));
    check(
        hills,
        "ask = 'gradient', weights.hills = 1, from = [3, 0]",
        json!({ "gradient": [2, 0] }),
    );
}

const PATROL: &str = "
    ticks = 3
    map.rows = '.....'
    factions.names = ['red', 'blue']
    templates.here = { curve = 'constant', radius = 0 }
    layers.army.kind = 'combat'
    layers.trail = { kind = 'memory', of = 'army.red.enemy', half_life = 1 }
    kinds.flak.layers.army = { template = 'here', strength = 8, targets = ['flying'] }
    kinds.plane.class = 'flying'
    units.gun = { kind = 'flak', faction = 'blue', at = [0, 0], track = [[1, 0], [2, 0]] }
    units.ace = { kind = 'plane', faction = 'red', at = [4, 0] }";

#[test]
fn units_move_along_their_tracks_and_ask_for_themselves() {
    check(PATROL, "ask = 'values', weights.trail = 1", json!({ "rows": [[2, 4, 8, 0, 0]] }));
    let fear = "ask = 'values', weights.army.enemy.against-self = 1";
    check(PATROL, &format!("{fear}, unit = 'ace'"), json!({ "rows": [[0, 0, 8, 0, 0]] }));
    check(PATROL, &format!("{fear}, faction = 'red'"), json!({ "rows": [[0, 0, 0, 0, 0]] }));
    check(PATROL, "ask = 'total', weights.army = 1, unit = 'gun'", json!({ "sum": 0 }));
    check(
        PATROL,
        "ask = 'total', weights.army = 1, unit = 'gun', with_self = true",
        json!({ "sum": 8 }),
    );
}

#[test]
fn a_dotted_name_needs_no_quotes() {
    let row = json!({ "rows": [[0, 0, -8, 0, 0]] });
    check(PATROL, "ask = 'values', weights = { army.red.enemy = -1 }", row.clone());
    check(PATROL, "ask = 'values', recipe = [{ weights = { army.red.enemy = -1 } }]", row);
    let twice =
        "queries.q = { ask = 'values', weights = { army.red.own = 1, 'army.red.own' = 2 } }";
    assert!(refusal(&format!("{PATROL}\n{twice}")).contains("`army.red.own` is given twice"));
}

#[test]
fn only_near_names_are_suggested() {
    let advice = |query: &str| {
        let message = refusal(&format!("{PATROL}\nqueries.q = {{ {query} }}"));
        message
            .split_once("did you mean ")
            .map(|(_, rest)| rest.split('?').next().unwrap().to_owned())
    };
    assert_eq!(advice("ask = 'values', recipe = [{ subtract = 'army' }]"), None);
    assert_eq!(advice("ask = 'visible', body = 1"), None);
    assert_eq!(advice("ask = 'values', weights.army.red.enemies = 1").unwrap(), "`red.enemy`");
    assert_eq!(advice("ask = 'values', weights.army.rde.allies = 1").unwrap(), "`red.allied`");
    assert_eq!(advice("ask = 'values', weights.amry.red.own = 1").unwrap(), "`army`");
}

#[test]
fn no_answer_comes_with_its_reason() {
    let found = answers(&format!(
        "{PATROL}
        queries.none = {{ ask = 'best', recipe = [{{ require = 'trail', at_least = 99 }}] }}
        queries.way = {{ ask = 'path', from = [0, 0], to = 'none' }}"
    ));
    let reason = found["none"]["reason"].as_str().unwrap();
    assert!(reason.contains("trail") && reason.contains("99"), "{reason}");
    assert_eq!(
        found["way"],
        json!({ "error": "unreachable", "reason": format!("`none` chose no cell: {reason}") })
    );
}

#[test]
fn keys_that_would_do_nothing_are_refused() {
    for (line, cause) in [
        (
            "templates.t = { curve = 'linear', radius = 2, cone = 90 }",
            "`cone` needs `reach = \"sight\"`",
        ),
        ("templates.t = { curve = 'linear', radius = 2, class = 'flying' }", "`class` needs"),
        ("kinds.k.layers.trail = {}", "takes no sources"),
        ("kinds.k.width = 99", "from 1 to 16"),
        ("units.u = { kind = 'flak', at = [0, 0] }", "missing key `faction`"),
        ("map.heights = '12'", "expected 5 cells"),
        ("map.thin_walls = [[[0, 0], [2, 0]]]", "map: "),
        (
            "layers.m = { kind = 'memory', of = 'army.enemy', half_life = 1 }",
            "did you mean `red.enemy`?",
        ),
        ("queries.q = { ask = 'values', weights.army.enemy = 1 }", "needs a `faction`"),
        ("queries.q = { ask = 'best', weights = {}, inner = 1 }", "`inner` needs `radius`"),
        ("queries.q = { ask = 'best', weights = {}, count = 2, pick.margin = 1 }", "not both"),
        (
            "queries.q = { ask = 'best', weights = {}, filters = [{ layer = 'army', sight = 1 }] }",
            "unknown key `sight`",
        ),
    ] {
        let message = refusal(&format!("{PATROL}\n{line}"));
        assert!(message.starts_with("rules.toml:12:") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_passage_is_walled_off_on_ground_that_may_be_built_on() {
    let map = |buildable: &str| {
        format!(
            "map = {{ rows = '''\n......\n......\n''', buildable = '''\n{buildable}\n{buildable}\n''' }}"
        )
    };
    let ask =
        "ask = 'wall-off', inside = [0, 0], outside = [5, 0], near = [3, 0], buildings = [2, 3]";
    check(&map("##..##"), ask, json!({ "buildings": [{ "at": [2, 0], "size": 2 }] }));
    check(&map("##.###"), ask, json!({ "error": "no-wall" }));
}

/// The answers on a Tiled map in JSON of 4×4 tiles, with one object in its layer `Solid`.
fn on_tiled(shape: &str, object: &str, keys: &str, queries: &str) -> Value {
    let map = format!(
        r#"{{"type":"map","version":"1.10",{shape},"width":4,"height":4,"infinite":false,
        "tilesets":[{{"firstgid":1,"name":"t","tilewidth":16,"tileheight":16,"tilecount":1,"columns":1,
            "image":"t.png","imagewidth":16,"imageheight":16}}],
        "layers":[{{"type":"tilelayer","id":1,"name":"Ground","width":4,"height":4,"data":{:?}}},
            {{"type":"objectgroup","id":2,"name":"Solid","objects":[{{"id":1,{object}}}]}}]}}"#,
        [1; 16]
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.tmj"), map).unwrap();
    let text = format!("map = {{ file = 'm.tmj', {keys} }}\n[queries]\n{queries}");
    let board = Board::load(&Rules::new(folder.path().join("s.toml"), &text)).unwrap();
    serde_json::to_value(board.run(Explain::Nothing).unwrap()).unwrap()
}

#[test]
fn an_editors_objects_become_walls_costs_and_edges() {
    let squares = r#""orientation":"orthogonal","tilewidth":16,"tileheight":16"#;
    let column = r#""x":16,"y":0,"width":16,"height":64"#;
    let row = |keys| {
        on_tiled(squares, column, keys, "q = { ask = 'distances', goals = [[0, 0]] }")["q"]["rows"]
            [0]
        .clone()
    };
    assert_eq!(row("walls.layer = 'Solid'"), json!([0.0, null, null, null]));
    assert_eq!(row("tiles = [{ select.layer = 'Solid', cost = 5 }]"), json!([0.0, 1.0, 6.0, 7.0]));
    assert_eq!(
        row("thin_walls.layer = 'Solid', diagonal = 'equal'"),
        json!([0.0, null, null, null])
    );
    assert_eq!(
        row("edges = [{ select.layer = 'Solid', like = 'open-door' }]"),
        json!([0.0, 1.0, 2.0, 3.0])
    );
}

#[test]
fn a_staggered_map_keeps_the_editors_positions() {
    let diamonds = r#""orientation":"staggered","staggeraxis":"y","staggerindex":"odd","tilewidth":32,"tileheight":16"#;
    let queries = "way = { ask = 'path', from = [0, 0], to = [1, 3] }\nall = { ask = 'distances', goals = [[0, 0]] }";
    let found = on_tiled(diamonds, r#""x":8,"y":8,"point":true"#, "grid = 'square4'", queries);
    assert_eq!(found["way"]["cells"], json!([[0, 0], [0, 1], [1, 2], [1, 3]]));
    assert_eq!(found["all"]["rows"][1], json!([1.0, 3.0, 5.0, 7.0]));
}

#[test]
fn an_object_on_a_staggered_map_is_where_the_editor_shows_it() {
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let diamonds = format!(
            r#""orientation":"staggered","staggeraxis":"{axis}","staggerindex":"{index}","tilewidth":32,"tileheight":16"#
        );
        for [column, row] in [[0, 0], [3, 0], [2, 1], [1, 2], [3, 3]] {
            // The centre of that diamond, by Tiled's own layout.
            let shift = |line: i32| i32::from((line % 2 == 1) == (index == "odd"));
            let [x, y] = match axis {
                "x" => [16 * column + 16, 16 * row + 8 * shift(column) + 8],
                _ => [32 * column + 16 * shift(row) + 16, 8 * row + 8],
            };
            let rock = format!(r#""x":{},"y":{},"width":4,"height":4"#, x - 2, y - 2);
            let queries = format!(
                "walls = {{ ask = 'distances', goals = [], weighted_goals = [{{ at = [{column}, {row}], start = 7 }}] }}
                open = {{ ask = 'values', weights = {{}}, with_walls = false }}"
            );
            let found = on_tiled(&diamonds, &rock, "walls.layer = 'Solid'", &queries);
            for [x, y] in (0..16).map(|it| [it % 4, it / 4]) {
                let is_wall = found["open"]["rows"][y][x].is_null();
                assert_eq!(is_wall, [x, y] == [column, row].map(|it| it as usize), "{diamonds}");
                // The only goal is on that wall, and so is skipped.
                assert!(found["walls"]["rows"][y][x].is_null());
            }
        }
    }
}

#[test]
fn clearance_is_the_distance_to_a_wall_of_the_class() {
    let lake = "map = { rows = \".....\\n.....\\n....~\\n.....\\n.....\", legend.'~' = { cost = inf, costs.flying = 1 } }";
    for (class, room) in [("walking", 1.5), ("flying", 2.5)] {
        check(
            &format!("{lake}\nlayers.room = {{ kind = 'clearance', class = '{class}' }}"),
            "ask = 'total', weights.room = 1, cells = [[2, 2]]",
            json!({ "sum": room }),
        );
    }
}

#[test]
fn a_coarse_layer_keeps_the_distances_of_the_map() {
    let map = |ticks: u32, layer: &str| {
        let rows = format!("{}\n", ".".repeat(60)).repeat(9);
        format!(
            "ticks = {ticks}
            map = {{ rows = '''{rows}''', cell_size = 2 }}
            templates.city = {{ curve = 'linear', radius = 24 }}
            layers.flat = {{ kind = 'field', value = 1 }}
            layers.a = {{ coarse = 3, {layer} }}"
        )
    };
    let at = |x| format!("ask = 'total', weights.a = 1, cells = [[{x}, 4]]");
    let city = map(1, "kind = 'influence', sources = [{ at = [4, 4], template = 'city' }]");
    check(&city, &at(16), json!({ "sum": 0.5 }));
    let scent = "kind = 'diffusion', decay = 0.1, blend = 1, sources = [{ at = [4, 4] }]";
    // Each tick takes it one coarse cell further.
    check(&map(0, scent), &at(7), json!({ "sum": 0 }));
    check(&map(4, scent), &at(16), json!({ "sum": (-1.2_f32).exp() }));
    // Each of the three coarse rows adds the weights along it.
    let weight = |x: i32, y: i32| (1.0 - f64::from(x * x + y * y).sqrt() / 8.0).max(0.0);
    let sum: f64 = (-8..=8).flat_map(|x| (-1..=1).map(move |y| weight(x, y))).sum();
    check(
        &map(1, "kind = 'spread', of = 'flat', template = 'city'"),
        &at(31),
        json!({ "sum": sum }),
    );
    assert!(
        refusal("map.rows = '..'\nlayers.a = { kind = 'influence', coarse = 1 }")
            .contains("from 2 to 256")
    );
}

#[test]
fn an_area_of_moves_follows_the_rules_of_turns() {
    let bend = "map.rows = \".#.\\n.#.\\n.#.\\n...\"";
    let ask = |from, moves| {
        format!(
            "ask = 'values', from = {from}, moves = {{ {moves} }}, recipe = [{{ prefer_near = 1 }}]"
        )
    };
    let rows = json!([[0, null, -8], [-1, null, -7], [-2, null, -6], [-3, -4, -5]]);
    check(bend, &ask("[0, 0]", "points = 4, turns = 2"), json!({ "rows": rows }));
    let none = [(); 3];
    let rows = json!([[0, null, null], none, [-2, null, null], none]);
    check(bend, &ask("[0, 0]", "points = 3, spent = 1, allies = [0, 1]"), json!({ "rows": rows }));
    check(bend, &ask("[1, 0]", "points = 3"), json!({ "rows": [none, none, none, none] }));
    let both = format!("{bend}\nqueries.q = {{ {}, walk = 2 }}", ask("[0, 0]", "points = 1"));
    assert!(refusal(&both).ends_with("give `walk` or `moves`, not both"));
}

#[test]
fn cover_is_read_against_the_shooters() {
    let map =
        "map = { rows = '....', edges = [{ like = 'low-wall', between = [[[1, 0], [2, 0]]] }] }";
    let ask = "ask = 'values', shooters = [3, 0], shooter_weapon = 2, recipe = [{ add = { shooters = 'cover' } }]";
    check(
        map,
        &format!("{ask}, cells = [[0, 0], [1, 0], [2, 0]]"),
        json!({ "rows": [[1, 0.5, 0, null]] }),
    );
    check(
        map,
        "ask = 'line-of-fire', from = [3, 0], to = [1, 0], weapon = 5",
        json!({ "line": [[3, 0], [1, 0]], "cover": "half" }),
    );
}

#[test]
fn noises_sound_and_searchers_look_in_every_tick() {
    let house = "ticks = 3
        map = { rows = '.....', edges = [{ like = 'door', muffling = 2, between = [[[1, 0], [2, 0]]] }] }
        layers.din = { kind = 'sound', sources = [{ at = [0, 0], strength = 5 }] }
        layers.thief = { kind = 'search', speed = 1, seen_at = [3, 0] }
        kinds.guard.layers.thief.radius = 1
        units.guard = { kind = 'guard', at = [2, 0] }";
    check(house, "ask = 'values', weights.din = 1", json!({ "rows": [[5, 4, 1, 0, 0]] }));
    check(house, "ask = 'values', weights.thief = 1", json!({ "rows": [[0, 0, 0, 0, 1]] }));
}

#[test]
fn a_body_needs_room_and_is_given_points() {
    let gap = "map.rows = '''\n...#...\n.......\n...#...\n'''";
    let through = |keys: &str| format!("ask = 'path', from = [1, 1], to = [5, 1], {keys}");
    check(
        gap,
        &through("body = 0.4, smooth = true"),
        json!({ "cost": 4, "points": [[1.5, 1.5], [5.5, 1.5]] }),
    );
    check(gap, &through("body = 0.6, corners = 'round'"), json!({ "error": "unreachable" }));
    check(
        "map = { rows = '''\n..\n..\n''', grid = 'square4' }",
        "ask = 'path', from = [0, 0], to = [1, 1], turn_cost = 5",
        json!({ "cost": 7 }),
    );
}

#[test]
fn next_turns_threat_stops_at_a_zone_of_control() {
    let line = "map.rows = '.......'
        templates.sword = { curve = 'constant', radius = 1 }
        layers.next = { kind = 'turn-threat', units = [{ at = [0, 0], points = 5, template = 'sword', enemies = [[3, 0]] }] }";
    check(line, "ask = 'values', weights.next = 1", json!({ "rows": [[1, 1, 1, 1, 0, 0, 0]] }));
}

#[test]
fn a_wide_asker_walks_only_where_it_fits() {
    let gap = "map.rows = '''\n..#..\n.....\n'''";
    let count = "ask = 'total', weights = {}, from = [0, 0], walk = 9";
    check(gap, count, json!({ "count": 9 }));
    check(gap, &format!("{count}, width = 2"), json!({ "count": 1 }));
}

#[test]
fn a_choke_between_levels_is_a_ramp() {
    let rows = |row: &str| format!("'''\n{}'''", format!("{row}\n").repeat(7));
    let map = format!(
        "map = {{ rows = {}, heights = {} }}",
        rows("..............."),
        rows("000000123444444")
    );
    let chokes = |keys: &str| {
        answers(&format!("{map}\nqueries.q = {{ ask = 'chokes'{keys} }}"))["q"]["chokes"].clone()
    };
    assert_eq!(chokes(""), json!([]));
    let ramp = &chokes(", level_height = 4")[0]["ramp"];
    assert!(ramp["top"][0].as_i64().unwrap() > ramp["bottom"][0].as_i64().unwrap(), "{ramp}");
}
