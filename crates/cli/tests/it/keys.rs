//! What each key of a scenario does.

use serde_json::{Value, json};

use crate::command::{agrees, answers, bundled};

#[track_caller]
pub(crate) fn assert_answers(scenario: &str, expected: Value) {
    let found = answers(scenario);
    assert!(agrees(&found, &expected), "{found}");
}

const PEAKS: &str = "
    map.rows = '........'
    templates.t = { curve = 'linear', radius = 4 }
    layers.a = { kind = 'influence', sources = [
        { at = [1, 0], template = 't', strength = 8 }, { at = [6, 0], template = 't', strength = 4 },
    ] }
";

#[test]
fn best_cells_come_in_order_and_may_be_spaced() {
    let queries = "
        queries.top = { ask = 'best', weights.a = 1, count = 3.0 }
        queries.near = { ask = 'best', weights.a = 1, count = 2, from = [7, 0] }
        queries.apart = { ask = 'best', weights.a = 1, count = 9, spacing = 4 }
        queries.none = { ask = 'best', weights.a = 1, count = 0 }";
    let cells = |columns: &[i32]| json!({ "cells": columns.iter().map(|x| json!({ "at": [x, 0] })).collect::<Vec<_>>() });
    let expected = json!({
        "top": cells(&[1, 0, 2]), "near": cells(&[1, 2]), "apart": cells(&[1, 6]), "none": cells(&[]),
    });
    assert_answers(&format!("{PEAKS}{queries}"), expected);
}

#[test]
fn a_recipe_is_asked_or_kept_as_a_layer() {
    let more = "
        layers.high = { kind = 'recipe', recipe = [{ add = 'a' }, { threshold = 5 }] }
        queries.kept = { ask = 'values', weights.high = 2 }
        queries.low = { ask = 'values', recipe = [{ add = 'a' }, { require = 'a', at_most = 4 }] }";
    let expected = json!({
        "kept": { "rows": [[2, 2, 2, 2, 0, 0, 0, 0]] },
        "low": { "rows": [[null, null, null, null, 4, 3, 4, 3]] },
    });
    assert_answers(&format!("{PEAKS}{more}"), expected);
}

#[test]
fn sources_may_move_first_and_overlap_by_their_maximum() {
    let scenario = "
        map.rows = '......'
        templates.t = { curve = { table = [1, 0.5] }, radius = 1, after_move = 2 }
        layers.a = { kind = 'influence', overlap = 'max', sources = [
            { at = [0, 0], template = 't', strength = 4 }, { at = [1, 0], template = 't' },
        ] }
        queries.q = { ask = 'values', weights.a = 1 }";
    assert_answers(scenario, json!({ "q": { "rows": [[4, 4, 4, 2, 0.5, 0]] } }));
}

#[test]
fn with_no_ticks_sources_are_in_place_and_nothing_has_diffused() {
    let more = "
        ticks = 0
        layers.d = { kind = 'diffusion', sources = [{ at = [1, 0], strength = 2 }] }
        queries.a = { ask = 'values', weights.a = 1 }
        queries.d = { ask = 'values', weights.d = 1 }";
    let expected = json!({
        "a": { "rows": [[6, 8, 6, 5, 4, 3, 4, 3]] }, "d": { "rows": [[0, 2, 0, 0, 0, 0, 0, 0]] },
    });
    assert_answers(&format!("{PEAKS}{more}"), expected);
}

#[test]
fn a_door_between_two_rooms_is_a_choke() {
    let rows = ".....#.....\n".repeat(2);
    let scenario =
        format!("map.rows = '''\n{rows}...........\n{rows}'''\nqueries.q.ask = 'chokes'");
    assert_answers(&scenario, json!({ "q": { "chokes": [{ "cells": [[5, 2]], "width": 1 }] } }));
}

#[test]
fn a_tiled_map_gives_walls_and_places_sources() {
    let scenario = format!(
        "map = {{ file = {:?}, walls.layer = 'Walls', grid = 'square4' }}
        templates.t = {{ curve = 'constant', radius = 0 }}
        layers.towers = {{ kind = 'influence', sources = [{{ objects = 'Tower', template = 't' }}] }}
        queries.towers = {{ ask = 'values', weights.towers = 1 }}
        queries.walk = {{ ask = 'distances', goals = [[3, 17]] }}",
        bundled("maps/outpost.tmx")
    );
    let found = answers(scenario);
    let cells = |name: &str| -> Vec<Value> {
        serde_json::from_value::<Vec<Vec<_>>>(found[name]["rows"].clone()).unwrap().concat()
    };
    // The objects are at pixels (200, 104) and (568, 472), and a tile has 16.
    assert_eq!([&found["towers"]["rows"][6][12], &found["towers"]["rows"][29][35]], [1.0, 1.0]);
    assert_eq!(cells("towers").iter().filter(|&value| value != 0.0).count(), 2);
    assert!(cells("walk").iter().any(Value::is_null));
    assert_eq!(found["walk"]["rows"][18][4], 2.0);
}

#[test]
fn the_manuals_scenarios_run() {
    let manual = std::fs::read_to_string(bundled("../docs/scenarios.md")).unwrap();
    let blocks = manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let found: Vec<_> = blocks.map(answers).collect();
    assert_eq!(found.len(), 6);
    assert_eq!(found[0]["retreat"]["cells"][0]["score"], 0.0);
    assert_eq!(found[2]["flak"]["rows"][0][9], 4.0);
    assert_eq!(found[3]["retreat"]["cells"][0]["at"], json!([2, 0]));
    assert_eq!(found[4]["engage"]["winner"], "ours");
    assert_eq!(found[5]["mine"]["cells"][0]["at"], json!([7, 0]));
}

#[test]
fn the_front_pages_scenario_runs() {
    let block = include_str!("../../README.md").split("```toml").nth(1).unwrap();
    let found = answers(block.split("```").next().unwrap());
    assert_eq!(found["retreat"]["cells"][0]["score"], 0.0);
}
