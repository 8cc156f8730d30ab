//! Scenarios with known answers, and the main job on a public map.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::command::{Folder, agrees, answers_of};

#[test]
fn every_case_gives_its_answers() {
    let Some(folder) = defilade_testkit::cases() else { return };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        paths.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(scenarios.len() >= 17);
    for scenario in scenarios {
        let expected = fs::read(scenario.with_extension("json")).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let found = answers_of(&scenario);
        assert!(agrees(&found, &expected), "{scenario:?} gave {found}, not {expected}");
    }
}

#[test]
fn a_scenario_with_the_first_releases_keys_gives_that_releases_answers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/release-api");
    let expected = fs::read(folder.join("scenario.json")).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    let found = answers_of(&folder.join("scenario.toml"));
    assert!(agrees(&found, &expected), "it gave {found}");
}

#[test]
fn ten_thousand_sources_give_a_best_cell_a_safe_route_and_a_picture() {
    let Some(corpus) = defilade_testkit::corpus() else { return };
    let map = corpus.join("movingai/sc1/Aftershock.map");
    let problems = defilade::maps::Problems::open(map.with_extension("map.scen")).unwrap();
    let from = problems.last().unwrap().start();
    let mut random = fastrand::Rng::with_seed(2);
    let mut scenario = format!(
        "map.file = {map:?}
        templates.gun = {{ curve = 'linear', radius = 10 }}
        queries.safest = {{ ask = 'best', weights.threat = -1, from = {from:?}, walk = 400 }}
        queries.safe = {{ ask = 'path', from = {from:?}, to = 'safest', avoid.threat = 1 }}
        queries.all = {{ ask = 'values', weights.threat = 1 }}
        queries.short = {{ ask = 'path', from = {from:?}, to = 'safest' }}
        layers.threat.kind = 'influence'
        layers.threat.sources = ["
    );
    for _ in 0..10_000 {
        let at = [random.i32(0..512), random.i32(0..512)];
        writeln!(scenario, "{{ at = {at:?}, template = 'gun' }},").unwrap();
    }
    let folder = Folder::with_scenario(scenario + "]");
    let answers = folder.json(&["run", "s.toml", "--png", "out.png"]);
    assert!(fs::read(folder.path("out.png")).unwrap().starts_with(b"\x89PNG"));

    let cells = |name: &str| -> Vec<[usize; 2]> {
        serde_json::from_value(answers[name]["cells"].clone()).unwrap()
    };
    let price = |cells: &[[usize; 2]]| -> f64 {
        let steps = cells.windows(2).map(|step| {
            let [[x, y], [column, row]] = [step[0], step[1]];
            let length = (x.abs_diff(column) as f64).hypot(y.abs_diff(row) as f64);
            length * (1.0 + answers["all"]["rows"][row][column].as_f64().unwrap())
        });
        steps.sum()
    };
    let (safe, short) = (cells("safe"), cells("short"));
    assert_eq!(serde_json::json!(safe.last()), answers["safest"]["cells"][0]["at"]);
    assert!(agrees(&answers["safe"]["cost"], &price(&safe).into()));
    assert!(price(&safe) < price(&short));
}
