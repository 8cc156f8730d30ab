//! Files as people really save them.

use std::fs;

use crate::command::{Folder, answers, bundled};

#[test]
fn a_scenario_gives_the_same_answers_however_it_was_saved() {
    let clean = fs::read_to_string(bundled("scenarios/raid.toml")).unwrap();
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', " \t\n"),
        format!("{clean}\n\n  \n"),
        clean.trim_end().into(),
        clean.replace('\n', "\n    "),
    ];
    let expected = answers(&clean);
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(answers(bytes), expected);
    }
}

#[test]
fn a_map_is_found_beside_its_scenario_whatever_the_path() {
    let scenario =
        "map.file = 'côte ouest.MAP'\nqueries.q = { ask = 'distances', goals = [[0, 0]] }";
    let folder = Folder::new().with("mes cartes/é.toml", scenario).with(
        "mes cartes/côte ouest.MAP",
        "\u{feff}Type Octile\r\nHeight 1\r\nWidth 3\r\nMap\r\n..@",
    );
    let rows = serde_json::json!([[0.0, 1.0, null]]);
    assert_eq!(folder.json(&["run", "mes cartes/é.toml"])["q"]["rows"], rows);
}

#[test]
fn names_stay_text() {
    let folder = Folder::with_scenario(
        r#"map.rows = ".."
        queries."\u001b[2J\"\n<b>" = { ask = "visible", from = [0, 0], radius = 1 }"#,
    );
    assert!(folder.json(&["run", "s.toml"]).get("\u{1b}[2J\"\n<b>").is_some());
    let text = folder.text(&["run", "s.toml"]);
    assert!(!text.contains('\u{1b}') && text.contains("<b>: 2 cells in sight"), "{text}");
    let refusal = Folder::with_scenario(r#""\u001b[2J\n" = 1"#).refusal(&["run", "s.toml"]);
    assert!(!refusal.contains('\u{1b}'));
}

#[test]
fn a_picture_never_replaces_an_input() {
    let folder = Folder::with_scenario("map.file = 'm.txt'").with("m.txt", "..");
    for input in ["s.toml", "./m.txt"] {
        let before = fs::read(folder.path(input)).unwrap();
        assert!(folder.refusal(&["run", "s.toml", "--png", input]).contains("would overwrite"));
        assert_eq!(fs::read(folder.path(input)).unwrap(), before);
    }
}
