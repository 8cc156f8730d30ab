//! The playground: its edits, its files and its window.

mod edits;
mod files;
mod window;

use defilade::prelude::*;
use defilade_demos::playground::{Document, EXAMPLES, Session};
use defilade_scenario::{Board, Explain, Rules};
use serde_json::Value;

const YARD: &str = r#"# A yard.

[map]
rows = """
    .......
    ...#...
    .......
"""

[templates.gun]
curve = "linear"
radius = 3 # cells

[layers.threat]
kind = "influence"
sources = [{ at = [5, 1], template = "gun", strength = 6 }]

[queries.hide]
ask = "best"
from = [4, 0]
walk = 3
weights = { threat = -1 } # keep away

[queries.way]
ask = "path"
from = [4, 0]
to = [6, 2]
"#;

fn session(text: &str) -> Session {
    let session = Session::new(Document::new("yard.toml", text));
    assert_eq!(session.mistake(), None);
    session
}

fn example(name: &str) -> Document {
    EXAMPLES.iter().find(|example| example.name == name).unwrap().document()
}

fn board(session: &mut Session) -> &Board {
    session.refresh();
    assert_eq!(session.mistake(), None, "{}", session.document().text());
    &session.run().unwrap().board
}

fn tile(session: &mut Session, at: [i32; 2]) -> Tile {
    board(session).terrain().get(at).unwrap()
}

/// What `defilade run --json` prints.
fn answers(board: &Board) -> Value {
    serde_json::to_value(board.run(Explain::Nothing).unwrap()).unwrap()
}

/// Saves, and checks that the file gives what is shown when it is loaded as the command loads it.
fn assert_saves(session: &mut Session) {
    let (folder, shown) = (tempfile::tempdir().unwrap(), answers(board(session)));
    let path = folder.path().join("saved.toml");
    session.save_to(&path).unwrap();
    assert_eq!(answers(&Board::load(&Rules::open(path).unwrap()).unwrap()), shown);
}
