//! Results from Albert Ford's symmetric shadowcasting, and scenarios with known answers.

use std::fs;
use std::path::Path;

use defilade_grid::{Grid, Kind, Stagger, Terrain, Tile, Topology, Wrap};
use defilade_testkit::{cases, corpus, drawn_on};
use defilade_vision::{Sight, field_of_view, line_of_sight};
use serde_json::{Value, from_value};

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn rows_of(case: &Value, corpus: &Path) -> Vec<String> {
    let Some(file) = case["map_file"].as_str() else {
        return from_value(case["map"].clone()).unwrap();
    };
    fs::read_to_string(corpus.join(file)).unwrap().lines().skip(4).map(String::from).collect()
}

#[test]
fn squares_match_symmetric_shadowcasting() {
    let Some(corpus) = corpus() else { return };
    let files = ["fov/symmetric_published.json", "fov/symmetric_generated.json"];
    let cases = files.map(|file| from_value::<Vec<Value>>(json(&corpus.join(file))).unwrap());
    let cases = cases.concat();
    assert_eq!(cases.len(), 20);
    for (number, case) in cases.iter().enumerate() {
        let letter = |rows: &[String], [x, y]: [i32; 2]| rows[y as usize].as_bytes()[x as usize];
        let rows = rows_of(case, &corpus);
        let grid = Grid::squares(rows[0].len() as u32, rows.len() as u32).unwrap();
        let tile = |at| if b".GS".contains(&letter(&rows, at)) { Tile::OPEN } else { Tile::WALL };
        let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
        let from = from_value(case["origin"].clone()).unwrap();
        let visible: Vec<String> = from_value(case["visible"].clone()).unwrap();
        for radius in [5.0, 12.0, 30.0, 60.0, f32::INFINITY] {
            let (sight, mut expected) = (Sight::new(radius), grid.within(from, radius).unwrap());
            expected.retain(|&at| letter(&visible, at) == b'1');
            let mut by_line = grid.positions();
            by_line.retain(|&to| line_of_sight(&terrain, from, to, sight).unwrap());
            assert_eq!(by_line, expected, "case {number} within {radius}");
            let seen = field_of_view(&terrain, from, sight).unwrap();
            assert_eq!(seen, expected, "case {number} within {radius}");
        }
    }
}

fn terrain_of(map: &Value) -> Terrain {
    let kind = match map["grid"].as_str() {
        Some("odd-r") => Kind::Hex(Stagger::OddR),
        None => Kind::Square8,
        Some(other) => panic!("no case had the grid {other}"),
    };
    let wrap = match map["wrap"].as_str() {
        Some("x") => Wrap::X,
        None => Wrap::None,
        Some(other) => panic!("no case had the wrap {other}"),
    };
    let rows = map["rows"].as_str().unwrap();
    let (width, height) = (rows.lines().next().unwrap().len(), rows.lines().count());
    drawn_on(Grid::new(kind, width as u32, height as u32).unwrap().with_wrap(wrap).unwrap(), rows)
}

#[test]
fn scenarios_get_their_known_answers() {
    let Some(cases) = cases() else { return };
    for name in ["hex-sight", "square-sight", "seam", "no-long-way-round"] {
        let path = cases.join(name);
        let text = fs::read_to_string(path.with_extension("toml")).unwrap();
        let scenario: Value = toml::from_str(&text).unwrap();
        let (terrain, answers) = (terrain_of(&scenario["map"]), json(&path.with_extension("json")));
        let mut queries = scenario["queries"].as_object().unwrap().clone();
        queries.retain(|_, query| query["ask"] == "visible");
        assert!(!queries.is_empty());
        for (label, query) in queries {
            let from = from_value(query["from"].clone()).unwrap();
            let sight = Sight::new(from_value(query["radius"].clone()).unwrap());
            let seen = Value::from_iter(field_of_view(&terrain, from, sight).unwrap());
            assert_eq!(seen, answers[&label]["cells"], "{name}: {label}");
        }
    }
}
