use defilade_grid::Topology;
use defilade_maps::Reader;
use defilade_testkit::config;
use proptest::prelude::*;

use super::{INFINITE, SQUARES, base64, encoded, layer, map, sketch, zlib};

#[test]
fn cells_lie_on_the_editors_pixels() {
    let hexes = |axis| format!(r#"orientation="hexagonal" hexsidelength="7" staggeraxis="{axis}""#);
    for (attributes, center) in [
        (SQUARES, [112.0, 24.0]),
        // The top corner is at x = 48, half a tile for each of the 3 rows.
        (r#"orientation="isometric""#, [80.0, 40.0]),
        (r#"orientation="oblique" skewx="4" skewy="2""#, [118.0, 31.0]),
        // The editor rounds the tips down, to 4 and to 12.
        (&hexes("y"), [128.0, 18.5]),
        (&hexes("x"), [72.5, 32.0]),
    ] {
        let read = Reader::new().tiled(&map(attributes, [5, 3], "")).unwrap();
        assert_eq!(read.terrain().grid().center_of([3, 1]), center, "{attributes}");
    }
}

#[test]
fn a_layer_of_another_size_is_clipped() {
    let text = map(SQUARES, [2, 2], &layer("Ground", "1,0,1"));
    assert_eq!(sketch(Reader::new().tiled(&text).unwrap().terrain()), "1# ##");
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn an_infinite_map_is_the_box_round_its_tiles(
        painted in prop::collection::btree_set([-9..9_i32, -9..9_i32], 1..12),
        side in prop::sample::select(vec![1, 3, 9, 18]),
        format in 0..4,
    ) {
        let starts = || (-9..9).step_by(side as usize);
        let mut chunks = String::new();
        for (x, y) in starts().flat_map(|x| starts().map(move |y| (x, y))) {
            let ids = (0..side * side).map(|n| u32::from(painted.contains(&[x + n % side, y + n / side])));
            let bytes: Vec<_> = ids.clone().flat_map(u32::to_le_bytes).collect();
            let data = match format {
                0 => ids.map(|id| format!("<tile gid=\"{id}\"/>")).collect(),
                1 => ids.map(|id| format!("{id},")).collect(),
                2 => base64(&bytes),
                _ => base64(&zlib(&bytes)),
            };
            chunks += &format!(r#"<chunk x="{x}" y="{y}" width="{side}" height="{side}">{data}</chunk>"#);
        }
        let formats = ["", "encoding='csv'", "encoding='base64'", "encoding='base64' compression='zlib'"];
        let text = map(INFINITE, [2, 2], &encoded("Ground", [2, 2], formats[format as usize], &chunks));
        let terrain = Reader::new().tiled(&text).unwrap().into_terrain();
        let positions = terrain.grid().positions();
        let along = |axis: usize| painted.iter().map(move |at| at[axis]);
        prop_assert_eq!(positions[0], [0, 1].map(|axis| along(axis).min().unwrap()));
        prop_assert_eq!(positions[positions.len() - 1], [0, 1].map(|axis| along(axis).max().unwrap()));
        for at in positions {
            prop_assert_eq!(terrain.is_open(at, Default::default()), painted.contains(&at));
        }
    }
}
