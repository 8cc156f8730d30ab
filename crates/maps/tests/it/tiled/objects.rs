use defilade_maps::{Object, Reader, Shape, Tiles, Value};

use super::{SQUARES, map, property, tile, tileset};

fn only(attributes: &str, object: &str) -> Object {
    let tiles =
        tileset(1, "") + &tileset(9, "").replace("columns", "objectalignment='top' columns");
    let text = map(attributes, [4, 4], &format!("{tiles}<objectgroup>{object}</objectgroup>"));
    Reader::new().tiled(&text).unwrap().objects()[0].clone()
}

#[test]
fn an_object_stands_where_the_editor_shows_it() {
    let diamonds = r#"orientation="isometric""#;
    for (attributes, object, point, position) in [
        (SQUARES, "x='32' y='16' width='32' height='16'", [48.0, 24.0], Some([1, 1])),
        (SQUARES, "x='64' y='8' width='32' height='16' rotation='90'", [56.0, 24.0], Some([1, 1])),
        (SQUARES, "x='-0.5' y='8'", [-0.5, 8.0], None),
        // A tile hangs from its bottom left corner, however it is flipped.
        (SQUARES, "gid='2415919105' x='32' y='16'", [48.0, 8.0], Some([1, 0])),
        (SQUARES, "gid='1' x='32' y='64' width='32' height='48'", [48.0, 56.0], Some([1, 3])),
        (SQUARES, "gid='9' x='48' y='16'", [48.0, 24.0], Some([1, 1])),
        // Both axes count in tile heights, and a tile stands on its diamond's bottom corner.
        (diamonds, "x='40' y='8'", [96.0, 24.0], Some([2, 0])),
        (diamonds, "x='32' y='0' width='16' height='16'", [96.0, 24.0], Some([2, 0])),
        (diamonds, "gid='1' x='48' y='16' width='32' height='90'", [96.0, 24.0], Some([2, 0])),
    ] {
        let placed = only(attributes, &format!("<object {object}/>"));
        assert_eq!((placed.point(), placed.position()), (point, position), "{object}");
    }
}

#[test]
fn outlines_take_the_offsets_of_layers_and_groups() {
    let body = r#"<group offsetx="100"><objectgroup name="Routes" offsety="10">
        <object id="7" x="1" y="2"><polyline points="0,0  4,0 2,6 "/></object>
        <object x="1" y="2" width="4" height="2"><ellipse/></object>
        <object x="1" y="2"><point/></object>
    </objectgroup></group>"#;
    let read = Reader::new().tiled(&map(SQUARES, [4, 4], body)).unwrap();
    let [route, pond, spot] = read.objects() else { panic!("{read:?}") };
    assert_eq!((route.id(), route.layer(), route.position()), (7, "Routes", Some([3, 0])));
    assert_eq!(
        [route, pond, spot].map(Object::shape),
        [Shape::Polyline, Shape::Ellipse, Shape::Point]
    );
    assert_eq!(route.outline(), [[101.0, 12.0], [105.0, 12.0], [103.0, 18.0]]);
    assert_eq!(pond.outline(), [[101.0, 12.0], [105.0, 12.0], [105.0, 14.0], [101.0, 14.0]]);
    assert_eq!(spot.outline(), [[101.0, 12.0]]);
}

#[test]
fn an_object_outranks_its_template_and_that_its_tile() {
    let numbers = |names: &str, value| -> String {
        names.split(' ').map(|name| property(name, "int", value)).collect()
    };
    let object = |attributes, all: String| {
        format!("<object {attributes}><properties>{all}</properties></object>")
    };
    let own = object("template='kit/gun.tx'", numbers("a", "1"));
    let body =
        format!("<objectgroup>{own}<object template='kit/gun.tx' class='Ruin'/></objectgroup>");
    let read = Reader::new().tiled_with(&map(SQUARES, [1, 1], &body), |path| {
        Ok(if path == "kit/gun.tx" {
            let gun = object("gid='1' name='Gun'", numbers("a b", "2"));
            format!("<template><tileset firstgid='1' source='kit.tsx'/>{gun}</template>")
        } else {
            assert_eq!(path, "kit/kit.tsx");
            tileset(1, &tile(0, "Tower", &numbers("a b c", "3")))
        })
    });
    let read = read.unwrap();
    let [gun, ruin] = read.objects() else { panic!("{read:?}") };
    assert_eq!([gun.name(), gun.class(), ruin.class()], ["Gun", "Tower", "Ruin"]);
    let values: Vec<_> = gun.properties().iter().collect();
    assert_eq!(values, [("a", &Value::Int(1)), ("b", &Value::Int(2)), ("c", &Value::Int(3))]);
}

#[test]
fn properties_keep_their_types_and_their_text() {
    let body = r##"<properties>
        <property name="tint" type="color" value="#ff102030"/>
        <property name="unset" type="color" value=""/>
        <property name="target" type="object" value="4"/>
        <property name="story">&lt;é&gt;
<![CDATA["&"]]></property>
        <property name="a.b" type="class"><properties>
            <property name="c" type="list"><item type="float" value="1.5"/></property>
        </properties></property>
    </properties>"##;
    let read = Reader::new().tiled(&map(SQUARES, [1, 1], body).replace('\n', "\r\n")).unwrap();
    let get = |name| read.properties().get(name);
    let texts = ["tint", "unset", "story"].map(|name| get(name).unwrap().as_str().unwrap());
    assert_eq!(texts, ["#ff102030", "", "<é>\n\"&\""]);
    assert_eq!(get("target"), Some(&Value::Object(4)));
    assert_eq!((get("a.b.c"), get("c")), (Some(&Value::List(vec![Value::Float(1.5)])), None));
}

#[test]
fn the_bundled_map_is_fair() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../demos/maps/outpost.tmx");
    let reader = Reader::new().with_walls(Tiles::layer("Walls")).with_cost_property("cost");
    let outpost = reader.open(path).unwrap();
    let picture = super::sketch(outpost.terrain());
    assert_eq!(picture, picture.chars().rev().collect::<String>());
    let places: Vec<_> =
        outpost.objects().iter().map(|object| object.position().unwrap()).collect();
    assert_eq!(places[..4], [[4, 18], [44, 18], [12, 6], [35, 29]]);
    assert!(places[..4].iter().all(|&at| outpost.terrain().is_open(at, Default::default())));
}
