//! The input is a map, a tileset and a template, with `|` between them.
#![no_main]

use defilade_fuzz::checked;
use defilade_grid::Topology;
use defilade_maps::{Reader, Tiles};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [map, tileset, template] = [0, 1, 2].map(|part| text.split('|').nth(part).unwrap_or(""));
    let read = |reader: Reader| {
        checked(reader.tiled_with(map, |path| {
            Ok(if path.ends_with("a.tx") { template } else { tileset }.into())
        }))
    };
    let Some(plain) = read(Reader::new()) else { return };
    let grid = plain.terrain().grid();
    for object in plain.objects() {
        assert!(!object.outline().is_empty());
        assert!(object.position().is_none_or(|at| grid.cell(at).is_some()));
    }
    if grid.frame().area() < 1000 {
        let reader = Reader::new()
            .with_walls(Tiles::layer("G/W"))
            .with_walls(Tiles::ids([3]))
            .with_cost(Tiles::class("Mud"), 2.0)
            .with_cost(Tiles::collision(), 3.0)
            .with_cost_property("b.cost")
            .with_opacity_property("cover");
        assert!(read(reader).is_none_or(|ruled| ruled.terrain().grid() == grid));
    }
});
