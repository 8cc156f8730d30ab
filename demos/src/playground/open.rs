//! Makes a document of the files that a user chose: rules, a map, or both.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use defilade::prelude::*;
use defilade_scenario::{Board, Rules};
use toml_edit::Value;

use super::Document;
use super::document::{Files, check_file_size, check_text_size, name_of};

/// The extensions of maps. A PNG beside another map is its tileset's picture, and JSON may be a
/// tileset too, so those come last.
pub(super) const MAPS: [&str; 8] = ["tmx", "tmj", "ldtk", "ldtkl", "map", "txt", "json", "png"];

/// Ways that a Tiled or LDtk map often marks its walls. The first that the map takes is used.
const WALL_RULES: [&str; 4] = [
    "walls = { layer = \"Walls\" }\n",
    "walls = { layer = \"Collisions\" }\n",
    "walls = \"collision\"\n",
    "",
];

const STARTER: &str = r#"
[templates.cannon]
curve = "linear"
radius = RADIUS
reach = "sight"

[layers.threat]
kind = "influence"
sources = [{ at = MIDDLE, template = "cannon", strength = 5 }]

[queries.way]
ask = "path"
from = FIRST
to = LAST
avoid = { threat = 1 }
"#;

fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn of_rules(path: &Path, bytes: &[u8]) -> Result<Document> {
    check_text_size(&name_of(path), bytes.len() as u64)?;
    Ok(Document::new(path, Rules::from_bytes(path, bytes)?.text()))
}

/// Rules from the disk, or new ones for a map there.
pub(super) fn from_disk(path: &Path) -> Result<Document> {
    if MAPS.iter().any(|extension| has_extension(path, extension)) {
        return starter(path, Files::new());
    }
    let unreadable = || format!("cannot read {}", path.display());
    check_text_size(&name_of(path), path.metadata().with_context(unreadable)?.len())?;
    let mut document = of_rules(path, &fs::read(path).with_context(unreadable)?)?;
    document.is_on_disk = true;
    Ok(document)
}

/// Files from a browser. Without rules among them, they are for the `present` document if it names
/// one of them, or `lacks` one; and otherwise a map to start new rules on.
pub(super) fn from_memory(
    mut files: Files,
    present: &Document,
    lacks: impl Fn(&str) -> bool,
) -> Result<Document> {
    let size = |files: &Files| files.values().map(|bytes| bytes.len() as u64).sum();
    check_file_size(size(&files))?;
    let rules: Vec<_> = files.extract_if(.., |name, _| has_extension(name, "toml")).collect();
    let named = present.rules().map_path().map(|path| name_of(&path));
    let is_wanted = |name: &String| {
        named.as_ref() == Some(name) || present.files.contains_key(name) || lacks(name)
    };
    let mut document = match &rules[..] {
        [(name, bytes)] => of_rules(Path::new(name), bytes)?,
        [_, _, ..] => bail!("choose one .toml file at a time"),
        [] if files.keys().any(is_wanted) && is_for(&files, named.as_deref()) => present.clone(),
        [] => {
            let map = first_map(&files).with_context(|| {
                format!("choose rules (.toml) or a map (.{})", MAPS.join(", ."))
            })?;
            return starter(Path::new(&map.clone()), files);
        }
    };
    Arc::make_mut(&mut document.files).extend(files);
    check_file_size(size(&document.files))?;
    Ok(document)
}

fn first_map(files: &Files) -> Option<&String> {
    MAPS.iter().find_map(|extension| files.keys().find(|name| has_extension(name, extension)))
}

/// Whether files go with the map of this name. Another editor's map does not, though it may share
/// a tileset.
fn is_for(files: &Files, map: Option<&str>) -> bool {
    let is_whole_map = |name: &str| ["tmx", "tmj", "ldtk"].iter().any(|it| has_extension(name, it));
    map.is_some_and(|map| files.contains_key(map)) || !files.keys().any(|name| is_whole_map(name))
}

/// Rules to begin with on a user's map: a cannon in the middle, and a route past it.
fn starter(map: &Path, files: Files) -> Result<Document> {
    let mut head = format!("[map]\nfile = {}\n", Value::from(name_of(map)));
    // The command looks for a project beside the map, which rules in memory cannot.
    if let Some(project) = files.keys().find(|name| has_extension(name, "tiled-project")) {
        head += &format!("project = {}\n", Value::from(project));
    }
    let (files, mut failure) = (Arc::new(files), anyhow!("the map has no open cell"));
    for walls in WALL_RULES {
        let mut document = Document::new(map.with_extension("toml"), &format!("{head}{walls}"));
        document.files = files.clone();
        match Board::load(&document.rules()) {
            Ok(board) => {
                let Some(rules) = starter_rules(&board) else { continue };
                document.text += &rules;
                return Ok(document);
            }
            Err(error) if walls.is_empty() => failure = anyhow!(error.cause()),
            Err(_) => {}
        }
    }
    Err(failure)
}

fn starter_rules(board: &Board) -> Option<String> {
    let (terrain, grid) = (board.terrain(), board.terrain().grid());
    let mut open = grid.positions();
    open.retain(|&at| terrain.is_open(at, Class::WALKING));
    let ([left, top], [width, height]) =
        (grid.first(), [grid.width(), grid.height()].map(i64::from));
    // The open cell nearest to a point that is so many eighths across the map, and halfway down.
    let near = |eighths: i64| {
        let (x, y) = (i64::from(left) + width * eighths / 8, i64::from(top) + height / 2);
        let gap = |at: &&[i32; 2]| (i64::from(at[0]) - x).pow(2) + (i64::from(at[1]) - y).pow(2);
        open.iter().min_by_key(gap).map(|&at| board.coordinates().written(at).to_string())
    };
    let radius = (width.min(height) / 3).clamp(2, 40).to_string();
    let blanks =
        [("RADIUS", radius), ("FIRST", near(1)?), ("MIDDLE", near(4)?), ("LAST", near(7)?)];
    Some(blanks.iter().fold(STARTER.into(), |text: String, (blank, it)| text.replace(blank, it)))
}
