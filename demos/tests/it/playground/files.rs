//! Opening, saving and drafts.

use std::fs;

use defilade::prelude::*;
use defilade_demos::playground::{Document, Ground, MAX_FILE_BYTES, MAX_TEXT_BYTES, Session};

use super::{YARD, answers, assert_saves, board, session, tile};

const OUTPOST: &[u8] = include_bytes!("../../../maps/outpost.tmx");

fn choose(session: &mut Session, files: &[(&str, &[u8])]) -> Result<(), String> {
    let files = files.iter().map(|&(name, bytes)| (name.into(), bytes.into()));
    session.open_files(files).map_err(|error| format!("{error:#}"))
}

#[test]
fn a_map_gets_rules_that_are_saved_anywhere_and_is_itself_left_alone() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session(YARD));
    let map = folder.path().join("outpost.tmx");
    fs::write(&map, OUTPOST).unwrap();
    session.open_path(&map).unwrap();
    assert!(session.document().text().contains("walls = { layer = \"Walls\" }"));

    let before = answers(board(&mut session));
    let step = serde_json::from_value(before["way"]["cells"][3].clone()).unwrap();
    session.paint_cells(&[step], Ground::Wall).unwrap();
    assert_ne!(answers(board(&mut session)), before);
    assert_saves(&mut session);
    assert!(!session.document().is_modified());
    assert_eq!(fs::read(map).unwrap(), OUTPOST);

    session.undo();
    assert_eq!(answers(board(&mut session)), before);
    assert!(session.document().is_modified() && session.document().name() == "saved.toml");
}

#[test]
fn rules_find_a_map_that_is_chosen_with_them_or_after_them_and_a_draft_keeps_both() {
    let rules = ("a.toml", &b"map.file = '../maps/strip.txt'"[..]);
    let map = ("strip.txt", &b".#."[..]);
    for choices in [&[&[rules, map][..]][..], &[&[rules], &[map]]] {
        let mut session = session(YARD);
        choices.iter().for_each(|files| choose(&mut session, files).unwrap());
        session.paint_cells(&[[0, 0]], Ground::Open(4)).unwrap();

        let draft = Document::from_draft(&session.document().to_draft(true)).unwrap();
        assert!(draft.is_modified() && draft.name() == "a.toml");
        let mut reloaded = Session::new(draft);
        let tiles = [0, 1].map(|x| tile(&mut reloaded, [x, 0]));
        assert_eq!(tiles, [Tile::OPEN.with_cost(4.0), Tile::WALL]);
    }
    assert_eq!(Document::from_draft("[{\"path\":"), None);
}

#[test]
fn a_file_from_windows_is_edited_and_keeps_its_line_ends() {
    let (mut session, crlf) = (session(YARD), YARD.replace('\n', "\r\n"));
    choose(&mut session, &[("b.TOML", format!("\u{feff}{crlf}").as_bytes())]).unwrap();
    session.paint_cells(&[[3, 1]], Ground::Open(2)).unwrap();
    assert_eq!(session.document().contents(), crlf.replace("...#...", "...2..."));
}

#[test]
fn a_file_that_cannot_be_opened_gets_a_message_and_changes_nothing() {
    let mut session = session(YARD);
    let wide = format!("{}\n", ".".repeat(1100)).repeat(1000);
    for (name, bytes, cause) in [
        ("long.toml", &vec![b'#'; MAX_TEXT_BYTES + 1][..], "limit of 512 KiB"),
        ("latin.toml", b"# caf\xe9", "not UTF-8"),
        ("huge.png", &vec![0; MAX_FILE_BYTES + 1], "limit of 16 MiB"),
        ("cut.tmx", &OUTPOST[..2000], "cut.tmx"),
        ("wide.txt", wide.as_bytes(), "1100 by 1000"),
        ("rock.txt", b"###", "no open cell"),
        ("notes.pdf", b"%PDF", "choose rules"),
    ] {
        let message = choose(&mut session, &[(name, bytes)]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(session.open_path(&folder.path().join("none.toml")).is_err());
    assert!(session.save_to(&folder.path().join("no/folder.toml")).is_err());
    assert_eq!(session.document(), &Document::new("yard.toml", YARD));
    assert_eq!(session.history(), [false; 2]);
}
