//! Properties that are inherited from the classes of a project.

use std::fs;

use defilade_maps::{Cause, Reader, Tiles, Value};

use super::{SQUARES, layer, map, property, sketch, tile, tileset};

const PROJECT: &str = r#"{"folders": ["."], "propertyTypes": [
    {"name": "Side", "type": "enum", "values": ["red"]},
    {"name": "Biome", "type": "class", "members": [
        {"name": "cost", "type": "float", "value": 2}, {"name": "wet", "type": "bool", "value": false}]},
    {"name": "Marsh", "type": "class", "members": [
        {"name": "biome", "type": "class", "propertyType": "Biome", "value": {"cost": 5}}]},
    {"name": "Rock", "type": "class", "members": [{"name": "solid", "type": "bool", "value": true}]}]}"#;

/// A rock, a rock that is not solid, a marsh, a tile with a default biome, and a rock object.
fn quarry() -> String {
    let biome = "<property name='biome' type='class' propertytype='Biome'/>";
    let tiles = [
        tile(0, "Rock", ""),
        tile(1, "Rock", &property("solid", "bool", "false")),
        tile(2, "Marsh", ""),
        tile(3, "", biome),
    ];
    let rock = "<objectgroup><object type='Rock' x='128' width='32' height='16'/></objectgroup>";
    map(SQUARES, [5, 1], &(tileset(1, &tiles.concat()) + &layer("Ground", "1,2,3,4,5") + rock))
}

fn rules() -> Reader {
    Reader::new().with_walls(Tiles::property("solid")).with_cost_property("biome.cost")
}

#[test]
fn defaults_come_from_the_project_above_the_map_or_the_one_that_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [path, project, other] =
        ["maps/a.tmx", "a.tiled-project", "b.tiled-project"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(&path, quarry()).unwrap();
    fs::write(&project, PROJECT).unwrap();
    let read = rules().open(&path).unwrap();
    assert_eq!(sketch(read.terrain()), "#152#");
    assert_eq!(read.objects()[0].properties().get("solid"), Some(&Value::Bool(true)));
    assert_eq!(read.files(), [path.clone(), project.canonicalize().unwrap()]);

    fs::write(&other, "{").unwrap();
    assert!(rules().open(&path).unwrap_err().to_string().ends_with("name one as the project"));
    assert_eq!(rules().with_project(&project).open(&path).unwrap(), read);
    assert_eq!(
        rules().with_project("p").tiled_with(&quarry(), |_| Ok(PROJECT.into())).unwrap(),
        read
    );

    // A broken project matters only to a reader that needs properties.
    fs::remove_file(&project).unwrap();
    assert!(rules().open(&path).unwrap_err().path().unwrap().ends_with("b.tiled-project"));
    assert!(Reader::new().with_walls(Tiles::class("Rock")).open(&path).is_ok());
}

#[test]
fn without_the_project_the_message_says_so() {
    for reader in [rules(), Reader::new().with_cost_property("biome.cost")] {
        let message = reader.tiled(&quarry()).unwrap_err().to_string();
        assert!(message.contains(".tiled-project file, and none was found"), "{message}");
    }
}

#[test]
fn a_default_that_may_have_been_missed_is_warned_of() {
    // The second tile has the property itself, so the rule finds something.
    let tiles = tile(0, "Rock", "") + &tile(1, "", &property("solid", "bool", "true"));
    let text = map(SQUARES, [2, 1], &(tileset(1, &tiles) + &layer("Ground", "1,2")));
    let reader = Reader::new().with_walls(Tiles::property("solid"));
    let read = reader.tiled(&text).unwrap();
    assert_eq!(sketch(read.terrain()), "1#");
    let start = r#"the property "solid" is missed if it comes from "Rock"; a class keeps"#;
    assert!(matches!(read.warnings(), [only] if only.starts_with(start)), "{:?}", read.warnings());

    let read = reader.with_project("p").tiled_with(&text, |_| Ok(PROJECT.into())).unwrap();
    assert_eq!((sketch(read.terrain()).as_str(), read.warnings()), ("##", &[][..]));
    assert!(
        Reader::new().with_walls(Tiles::class("Rock")).tiled(&text).unwrap().warnings().is_empty()
    );
}

#[test]
fn classes_that_hold_themselves_or_multiply_are_refused() {
    let member = |name, class: &str| {
        format!(r#"{{"name": "{name}", "propertyType": "{class}", "value": {{}}}}"#)
    };
    let class = |name: &str, inner: &str| {
        format!(
            r#"{{"name": "{name}", "members": [{}, {}]}}"#,
            member("a", inner),
            member("b", inner)
        )
    };
    let doubling: Vec<_> = (0..40).map(|n| class(&format!("{n}"), &format!("{}", n + 1))).collect();
    for (types, expected) in
        [(class("Rock", "Rock"), 64), (class("Rock", "0") + "," + &doubling.join(","), 1 << 19)]
    {
        let project = |_: &_| Ok(format!(r#"{{"propertyTypes": [{types}]}}"#));
        let error = Reader::new().with_project("p").tiled_with(&quarry(), project).unwrap_err();
        assert!(
            matches!(error.cause(), &Cause::Limit { limit, .. } if limit == expected),
            "{error}"
        );
    }
}
