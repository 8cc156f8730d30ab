//! Maps that come from memory.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use defilade::prelude::*;
use defilade_scenario::{Board, Rules};

const RULES: &str = r#"map = { file = "yard.tmx", walls = { property = "solid" } }"#;
const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8" version="1.10">
    <tileset firstgid="1" source="tiles/stone.tsx"/>
    <layer id="1" name="Ground" width="2" height="1"><data encoding="csv">1,2</data></layer>
</map>"#;

fn rules(files: &[(&'static str, &str)]) -> Rules {
    let files: Vec<_> = files.iter().map(|&(name, text)| (name, text.to_owned())).collect();
    Rules::new("game/rules.toml", RULES).with_files(move |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        Ok(file.ok_or(ErrorKind::NotFound)?.1.clone().into_bytes())
    })
}

fn with_solid_tile(id: u32) -> Rules {
    let tileset = format!(
        r#"<tileset name="stone" tilewidth="8" tileheight="8" tilecount="2" columns="2">
            <image source="stone.png" width="16" height="8"/>
            <tile id="{id}"><properties><property name="solid" type="bool" value="true"/></properties></tile>
        </tileset>"#
    );
    rules(&[("game/yard.tmx", MAP), ("game/tiles/stone.tsx", &tileset)])
}

#[test]
fn a_map_and_its_tileset_come_from_memory_and_a_reload_sees_them_change() {
    let walls = |board: &Board| [0, 1].map(|x| board.terrain().get([x, 0]) == Some(Tile::WALL));
    let mut board = Board::load(&with_solid_tile(0)).unwrap();
    assert_eq!(walls(&board), [true, false]);
    assert_eq!(board.map_files(), ["game/yard.tmx", "game/tiles/stone.tsx"].map(Path::new));

    board.update(Duration::from_secs(1)).unwrap();
    board.reload(&with_solid_tile(1)).unwrap();
    assert_eq!(walls(&board), [false, true]);
}

#[test]
fn a_missing_file_is_named() {
    for (files, missing) in [(&[][..], "yard.tmx"), (&[("game/yard.tmx", MAP)], "stone.tsx")] {
        let error = Board::load(&rules(files)).unwrap_err();
        assert!(error.cause().contains(missing) && error.line() == Some(1), "{error}");
    }
}

#[test]
fn a_map_whose_classes_are_unknown_is_warned_of() {
    let warnings = |class: &str| {
        let tileset = format!(
            r#"<tileset name="stone" tilewidth="8" tileheight="8" tilecount="2" columns="2">
                <image source="stone.png" width="16" height="8"/>
                <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
                <tile id="1" type="{class}"/>
            </tileset>"#
        );
        let rules = rules(&[("game/yard.tmx", MAP), ("game/tiles/stone.tsx", &tileset)]);
        Board::load(&rules).unwrap().warnings().join("\n")
    };
    assert_eq!(warnings(""), "");
    assert!(["yard.tmx", "solid", "rock"].iter().all(|it| warnings("rock").contains(it)));
}
