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
    let explained = Folder::with_scenario(
        r#"map.rows = ".."
        layers."\u202e".kind = "influence"
        queries.q = { ask = "best", weights."\u202e" = 1 }"#,
    );
    assert!(explained.text(&["run", "s.toml", "--explain"]).contains("add \\u{202e}"));
    let refusal = Folder::with_scenario(r#""\u001b[2J\n" = 1"#).refusal(&["run", "s.toml"]);
    assert!(!refusal.contains('\u{1b}'));
}

#[test]
fn a_picture_replaces_only_a_picture() {
    let folder = Folder::with_scenario("map.file = 'm.txt'").with("m.txt", "..").with("notes", "x");
    for other in ["s.toml", "./m.txt", "notes"] {
        let before = fs::read(folder.path(other)).unwrap();
        assert!(folder.refusal(&["run", "s.toml", "--png", other]).contains("would overwrite"));
        assert_eq!(fs::read(folder.path(other)).unwrap(), before);
    }
    for unwritable in [".", "gone/a.png"] {
        assert!(folder.refusal(&["run", "s.toml", "--png", unwritable]).contains("cannot write"));
    }
    let folder = folder.with("old.png", "old").with("shot", b"\x89PNG");
    for picture in ["old.png", "shot", "new"] {
        folder.text(&["run", "s.toml", "--png", picture]);
        assert!(fs::read(folder.path(picture)).unwrap().starts_with(b"\x89PNG\r\n"));
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 6);
}

#[cfg(unix)]
#[test]
fn a_picture_that_does_not_fit_leaves_the_old_one() {
    let folder = Folder::with_scenario("map.rows = '.#'").with("a.png", "old");
    let mut full = std::process::Command::new("sh");
    full.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" run s.toml --png a.png"#]);
    let full = full.arg(env!("CARGO_BIN_EXE_defilade")).current_dir(folder.path(""));
    assert_eq!(full.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read(folder.path("a.png")).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_doubt_about_the_map_is_a_warning_beside_the_answers() {
    let map = "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>
        <objectgroup><object type='Rock'/>
        <object><properties><property name='solid' value='yes'/></properties></object>
        </objectgroup></map>";
    let scenario = "map = { file = 'm.tmx', walls.property = 'solid' }";
    let folder = Folder::with_scenario(scenario).with("m.tmx", map);
    let output = folder.command(&["run", "s.toml", "--json"]).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!((output.status.code(), out.trim()), (Some(0), "{}"));
    assert!(error.starts_with("warning: m.tmx: the property \"solid\" is missed if"), "{error}");
}
