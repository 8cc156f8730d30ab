//! Maps that other people drew, against the `tiled` crate's reading and the format's reference.

use std::collections::BTreeSet;
use std::path::PathBuf;

use defilade_grid::{Class, Tile, Topology};
use defilade_maps::{Reader, Tiles, open};
use defilade_testkit::corpus;
use tiled::{LayerType, StaggerAxis, StaggerIndex};

use crate::files;

fn maps(folder: &str) -> Option<Vec<PathBuf>> {
    let mut paths = files(&corpus()?.join("tiled").join(folder), ".tmx");
    paths.retain(|path| cfg!(feature = "zstd") || !path.ends_with("tiled_base64_zstandard.tmx"));
    Some(paths)
}

fn is_painted(layer: tiled::Layer<'_>, [x, y]: [i32; 2]) -> bool {
    match layer.layer_type() {
        LayerType::Tiles(tiles) => tiles.get_tile(x, y).is_some(),
        LayerType::Group(group) => group.layers().any(|layer| is_painted(layer, [x, y])),
        _ => false,
    }
}

#[test]
fn every_map_loads_with_its_tiles_in_place() {
    let Some(paths) = maps("") else { return };
    let mut compared = 0;
    for path in &paths {
        let terrain = open(path).unwrap_or_else(|error| panic!("{error}")).into_terrain();
        let Ok(peer) = tiled::Loader::new().load_tmx_map(path) else { continue };
        for at in (-70..110).flat_map(|x| (-70..110).map(move |y| [x, y])) {
            let expected = peer.layers().any(|layer| is_painted(layer, at));
            assert_eq!(terrain.is_open(at, Class::WALKING), expected, "{path:?} {at:?}");
        }
        compared += 1;
    }
    // The peer reads neither the XML encoding nor, as it is built here, Zstandard.
    assert!(compared >= 40 && compared + 2 >= paths.len(), "{compared} of {}", paths.len());
}

#[test]
fn every_encoding_gives_one_terrain() {
    let Some(mut paths) = maps("rs-tiled") else { return };
    let names = ["csv", "base64", "base64_gzip", "base64_zlib", "base64_zstandard"];
    paths.retain(|path| names.iter().any(|name| path.ends_with(format!("tiled_{name}.tmx"))));
    assert_eq!(paths.len(), 4 + usize::from(cfg!(feature = "zstd")));
    let reader = (1..=84).fold(Reader::new(), |all, id| all.with_cost(Tiles::ids([id]), id as f32));
    let terrains: Vec<_> =
        paths.iter().map(|path| reader.open(path).unwrap().into_terrain()).collect();
    let costs = terrains[0].costs(Class::WALKING);
    assert_eq!(costs.iter().filter(|cost| cost.is_finite()).count(), 161);
    for (terrain, path) in terrains.iter().zip(&paths) {
        assert_eq!(terrain, &terrains[0], "{path:?}");
    }
    // The map in the XML encoding is another one.
    let older = reader.open(paths[0].with_file_name("tiled_xml.tmx")).unwrap().into_terrain();
    let ids = older.costs(Class::WALKING).iter().filter(|cost| cost.is_finite());
    assert_eq!((ids.clone().count(), ids.sum::<f32>()), (70, 3188.0));
}

/// Every other line is shifted by half a tile, and lines overlap by the height of a tip.
fn hex_center(map: &tiled::Map, [x, y]: [i32; 2]) -> [f32; 2] {
    let [width, height] = [map.tile_width as f32, map.tile_height as f32];
    let side = map.hex_side_length.unwrap() as f32;
    let shift = |line: i32| {
        let is_shifted = (line % 2 != 0) == (map.stagger_index == StaggerIndex::Odd);
        if is_shifted { 1.0 } else { 0.5 }
    };
    let across = |line: i32, size: f32| line as f32 * (size + side) / 2.0 + size / 2.0;
    match map.stagger_axis {
        StaggerAxis::X => [across(x, width), (y as f32 + shift(x)) * height],
        StaggerAxis::Y => [(x as f32 + shift(y)) * width, across(y, height)],
    }
}

#[test]
fn hexes_lie_and_touch_as_the_format_says() {
    let Some(paths) = maps("bevy_ecs_tiled/assets/maps/hexagonal") else { return };
    assert_eq!(paths.len(), 8);
    for path in paths {
        let peer = tiled::Loader::new().load_tmx_map(&path).unwrap();
        let terrain = open(&path).unwrap().into_terrain();
        let grid = terrain.grid();
        for at @ [x, y] in grid.positions() {
            let center = hex_center(&peer, at);
            let gap = |[x, y]: [f32; 2]| (x - center[0]).hypot(y - center[1]);
            assert!(gap(grid.center_of(at)) < 0.001, "{path:?} {at:?}");
            assert_eq!(grid.position_at(center), Some(at));
            let touching: BTreeSet<_> = (0..25)
                .map(|n| [x - 2 + n % 5, y - 2 + n / 5])
                .filter(|&other| other != at && grid.cell(other).is_some())
                .filter(|&other| gap(hex_center(&peer, other)) < 1.1 * peer.tile_height as f32)
                .collect();
            assert_eq!(grid.neighbors(at).collect::<BTreeSet<_>>(), touching, "{path:?} {at:?}");
        }
    }
}

#[test]
fn costs_come_from_a_nested_property() {
    let Some(paths) = maps("bevy_ecs_tiled/assets/maps/hexagonal") else { return };
    let path = paths.iter().find(|path| path.ends_with("finite_pointy_top_odd.tmx")).unwrap();
    let map = Reader::new().with_cost_property("Biome.move_cost").open(path).unwrap();
    let tiles = map.terrain().grid().positions().into_iter().flat_map(|at| map.terrain().get(at));
    let costs =
        tiles.filter(|&tile| tile != Tile::WALL).map(|tile| tile.cost(Class::WALKING) as u32);
    assert_eq!(costs.collect::<BTreeSet<_>>(), [1, 2, 3, 99].into());
    let spawn = &map.objects()[0];
    assert_eq!((spawn.name(), spawn.position()), ("Player spawn", Some([6, 10])));
    assert_eq!(spawn.properties().get("SpawnPoint.:variant").unwrap().as_str(), Some("Player"));
}
