//! Tiled's JSON, against its XML twins.

use defilade_maps::{Cause, Reader, Tiles, Value};

use super::{base64, sketch, zlib};
use crate::{on_disk, resaved};

const MAP_XML: &str = r##"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
 <properties>
  <property name="story">&lt;a&gt; "b"
é</property>
  <property name="loot" type="list"><item type="float" value="2"/><item value="x"/></property>
 </properties>
 <tileset firstgid="1" source="tiles"/>
 <layer name="Ground" width="4" height="2"><data encoding="csv">1,2,2147483650,0,1,1,1,1</data></layer>
 <imagelayer name="Sky"/>
 <group name="Upper" offsetx="16">
  <objectgroup name="Things" class="Props">
   <object id="1" template="tree" x="0" y="32"/>
   <object id="2" name="pond" type="Mud" x="16" y="16" width="16" height="16"><ellipse/></object>
   <object id="3" x="1.5" y="2" rotation="30"><polyline points="0,0 -4.5,6"/></object>
   <object id="4" x="1" y="2"><point/></object>
   <object id="5" width="9" height="9"><text>Hi</text></object>
  </objectgroup>
 </group>
</map>"##;

const MAP_JSON: &str = r##"{ "compressionlevel":-1, "height":2, "infinite":false,
 "layers":[
  { "data":[1, 2, 2147483650, 0,
      1, 1, 1, 1], "height":2, "name":"Ground", "type":"tilelayer", "width":4, "x":0, "y":0 },
  { "image":"sky.png", "name":"Sky", "type":"imagelayer" },
  { "layers":[{ "class":"Props", "name":"Things", "objects":[
     { "id":1, "template":"tree", "x":0, "y":32 },
     { "ellipse":true, "height":16, "id":2, "name":"pond", "type":"Mud", "width":16, "x":16, "y":16 },
     { "id":3, "polyline":[{ "x":0, "y":0 }, { "x":-4.5, "y":6 }], "rotation":30, "x":1.5, "y":2 },
     { "ellipse":false, "id":4, "point":true, "x":1, "y":2 },
     { "height":9, "id":5, "text":{ "text":"Hi" }, "width":9 }],
    "type":"objectgroup" }], "name":"Upper", "offsetx":16, "type":"group" }],
 "orientation":"orthogonal",
 "properties":[
  { "name":"story", "type":"string", "value":"<a> \"b\"\n\u00e9" },
  { "name":"loot", "type":"list", "value":[{ "type":"float", "value":2 }, { "type":"string", "value":"x" }] }],
 "tileheight":16, "tilesets":[{ "firstgid":1, "source":"tiles" }], "tilewidth":16, "type":"map", "width":4
}"##;

const TILES_XML: &str = r#"<tileset tilewidth="16" tileheight="32" tilecount="3"><tileoffset x="0" y="1"/>
 <tile id="1" type="Mud"><properties><property name="Biome" type="class" propertytype="Biome">
  <properties><property name="cost" type="int" value="3"/></properties></property></properties></tile>
 <tile id="2"><image source="tree.png" width="16" height="16"/>
  <objectgroup><object><polygon points="0,0 16,0 8,16"/></object></objectgroup></tile>
</tileset>"#;

const TILES_JSON: &str = r#"{ "tilecount":3, "tileheight":32, "tileoffset":{ "x":0, "y":1 }, "tiles":[
 { "id":1, "properties":[{ "name":"Biome", "propertytype":"Biome", "type":"class", "value":{ "cost":3 } }], "type":"Mud" },
 { "id":2, "image":"tree.png", "imageheight":16, "imagewidth":16, "objectgroup":{ "objects":[
   { "polygon":[{ "x":0, "y":0 }, { "x":16, "y":0 }, { "x":8, "y":16 }] }], "type":"objectgroup" } }],
 "tilewidth":16, "type":"tileset" }"#;

const TREE_XML: &str =
    r#"<template><tileset firstgid="1" source="tiles"/><object name="oak" gid="3"/></template>"#;
const TREE_JSON: &str = r#"{ "object":{ "gid":3, "name":"oak" }, "tileset":{ "firstgid":1, "source":"tiles" }, "type":"template" }"#;

#[test]
fn every_mix_of_json_and_xml_gives_the_same_map() {
    let reader = Reader::new()
        .with_walls(Tiles::collision())
        .with_cost(Tiles::class("Props"), 7.0)
        .with_cost_property("Biome.cost");
    let maps: Vec<_> = (0..8)
        .map(|mix| {
            let file = |bit: usize, twins: [&'static str; 2]| twins[mix >> bit & 1];
            let files = |path: &std::path::Path| {
                let is_tiles = path == "tiles";
                Ok(if is_tiles {
                    file(1, [TILES_XML, TILES_JSON])
                } else {
                    file(2, [TREE_XML, TREE_JSON])
                }
                .into())
            };
            reader.tiled_with(file(0, [MAP_XML, MAP_JSON]), files).unwrap()
        })
        .collect();
    assert_eq!(sketch(maps[0].terrain()), "773# 1#71");
    assert_eq!(maps[0].properties().get("story"), Some(&Value::Text("<a> \"b\"\né".into())));
    assert_eq!(maps[0].files(), ["tiles", "tree"].map(std::path::Path::new));
    maps.iter().for_each(|map| assert_eq!(map, &maps[0]));
}

fn with_layers(infinite: bool, layers: &str) -> String {
    format!(
        "{{\"orientation\":\"orthogonal\", \"width\":2, \"height\":1, \"infinite\":{infinite},\n\
         \"tilewidth\":8, \"tileheight\":8, \"layers\":[\n{layers}]}}\n"
    )
}

fn tile_layer(rest: &str) -> String {
    format!(r#"{{"type":"tilelayer", "width":2, "height":1, {rest}}}"#)
}

#[test]
fn chunks_and_base64_load_however_the_file_is_saved() {
    let packed = base64(&zlib(&[255, 255, 255, 15, 0, 0, 0, 0])).replace('/', "\\/");
    let chunk = format!(r#"{{"x":-2, "y":5, "width":2, "height":1, "data":"{packed}"}}"#);
    let layer =
        tile_layer(&format!(r#""encoding":"base64", "compression":"zlib", "chunks":[{chunk}]"#));
    for (nth, bytes) in resaved(&with_layers(true, &layer)).into_iter().enumerate() {
        let read = on_disk(["é.TMJ", "a.json"][nth % 2], bytes, |path| {
            defilade_maps::open(path).unwrap()
        });
        assert_eq!(read.editor_bounds(), ([-2, 5], [1, 1]));
    }
}

#[test]
fn the_layout_from_before_tiled_1_2_loads() {
    let tiles = r#""tilesets":[{"firstgid":1, "tilewidth":8, "tileheight":8, "tiles":{"0":{"type":"Rock"}},
        "tileproperties":{"1":{"cost":"4"}}, "tilepropertytypes":{"1":{"cost":"string"}}}],
        "properties":{"speed":2}, "propertytypes":{"speed":"float"}, "layers""#;
    let text = with_layers(false, &tile_layer(r#""data":[1, 2]"#)).replace("\"layers\"", tiles);
    let read = Reader::new()
        .with_walls(Tiles::class("Rock"))
        .with_cost_property("cost")
        .tiled(&text)
        .unwrap();
    assert_eq!(sketch(read.terrain()), "#4");
    assert_eq!(read.properties().get("speed"), Some(&Value::Float(2.0)));
}

#[test]
fn errors_give_the_place_in_the_json() {
    let with = |layers: &str| with_layers(false, layers);
    let objects = |object| with(&format!(r#"{{"type":"objectgroup", "objects":[{object}]}}"#));
    let texts = [
        r#"{"name": "package"}"#.into(),
        TILES_JSON.into(),
        with("{\"é\": 1,}"),
        with("7"),
        with("{}"),
        with(r#"{"type":"TileLayer"}"#),
        with(&tile_layer(r#""data":[1]"#)),
        with(&tile_layer(r#""data":[1, -1]"#)),
        with(&tile_layer(r#""data":"</data>", "encoding":"base64""#)),
        with("").replace("\"width\":2", "\"width\":99999"),
        objects(r#"{}, {"x":"left"}"#),
        objects(r#"{"polygon":[{"x":1, "y":"\u001b"}]}"#),
    ];
    let refusals = texts.map(|text| Reader::new().tiled(&text).unwrap_err().to_string());
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn the_limits_of_xml_hold() {
    let groups = |depth| r#"{"type":"group", "layers":["#.repeat(depth) + &"]}".repeat(depth);
    assert!(Reader::new().tiled(&with_layers(false, &groups(63))).is_ok());
    let crowd = format!(r#"{{"type":"objectgroup", "objects":[{}{{}}]}}"#, "{},".repeat(1 << 19));
    let huge = tile_layer(r#""data":[]"#).replace(":2", ":99999").replace(":1", ":99999");
    for (layers, expected) in [(groups(64), 128), (crowd, 1 << 19), (huge, 1 << 26)] {
        let error = Reader::new().tiled(&with_layers(false, &layers)).unwrap_err();
        assert!(
            matches!(error.cause(), &Cause::Limit { limit, .. } if limit == expected),
            "{error}"
        );
    }
}

/// The ends of long lists and objects are looked up, and those of short ones found by scanning.
#[test]
fn values_of_any_length_and_depth_are_passed_over_whole() {
    for (length, depth) in (0..700).step_by(23).zip([0, 1, 5, 40].into_iter().cycle()) {
        let text = r#"]}\"\\"#.repeat(length / 6);
        let junk = format!(r#"[ "{text}", {{"{text}": [{}0]}}, [] ]"#, "[1],".repeat(length / 4));
        let mut layer =
            r#"{"type":"objectgroup","objects":[{"n\u0061me":"key","x":1,"y":1}]}"#.to_owned();
        for _ in 0..depth {
            layer = format!(
                r#"{{"junk": {junk}, "type": "group", "layers": [{layer}], "more": {junk}}}"#
            );
        }
        let map = format!(
            r#" {{"junk": {junk}, "layers": [{layer}], "type": "map", "orientation": "orthogonal",
                "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8}} "#
        );
        let read = Reader::new().tiled(&map).unwrap();
        assert_eq!((read.objects()[0].name(), read.terrain().grid().width()), ("key", 2));
    }
}
