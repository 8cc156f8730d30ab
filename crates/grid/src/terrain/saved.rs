//! Terrain as serde sees it. Saves depend on this form.

use std::collections::BTreeMap;
use std::error::Error;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Cell, Class, Opacity, Terrain, Tile, Topology};

/// Infinity is `None` throughout, since JSON has no way to write it.
#[derive(Serialize, Deserialize)]
struct Saved<T> {
    topology: T,
    /// Each distinct tile.
    palette: Vec<SavedTile>,
    /// An index into the palette for each cell of the frame, in reading order.
    tiles: Vec<u32>,
    tolls: Vec<Link>,
    portals: Vec<Link>,
}

#[derive(Serialize, Deserialize)]
struct SavedTile {
    costs: [Option<f32>; Class::COUNT],
    opacity: u8,
    height: i16,
}

/// The ordinals of two cells, and the cost between them.
type Link = (u32, u32, Option<f32>);

fn finite(cost: f32) -> Option<f32> {
    cost.is_finite().then_some(cost)
}

impl<T: Topology + Serialize> Serialize for Terrain<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let frame = self.topology.frame();
        let (mut palette, mut known) = (Vec::new(), BTreeMap::new());
        let tiles = frame.runs().flat_map(|run| run.cells()).map(|cell| {
            let Tile { costs, opacity, height } = self.read(cell);
            *known.entry((costs.map(f32::to_bits), opacity, height)).or_insert_with(|| {
                palette.push(SavedTile {
                    costs: costs.map(finite),
                    opacity: opacity.percent(),
                    height,
                });
                palette.len() as u32 - 1
            })
        });
        let tiles = tiles.collect();
        let link = |(from, to, cost): (Cell, Cell, f32)| {
            (frame.ordinal(from) as u32, frame.ordinal(to) as u32, finite(cost))
        };
        let (tolls, portals) =
            (self.tolls().map(link).collect(), self.portals().map(link).collect());
        Saved { topology: &self.topology, palette, tiles, tolls, portals }.serialize(serializer)
    }
}

impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Terrain<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

impl<T: Topology> Saved<T> {
    fn build(self) -> Result<Terrain<T>, Box<dyn Error>> {
        let Self { topology, palette, tiles, tolls, portals } = self;
        let frame = topology.frame();
        let tiles = frame.pad(&tiles, 0)?;
        if tiles.iter().any(|&tile| tile as usize >= palette.len()) {
            return Err("a cell has a tile that is not in the palette".into());
        }
        let mut terrain = Terrain::from_fn(topology.clone(), |at| {
            let tile = &palette[topology.cell(at).map_or(0, |cell| tiles[cell.index()] as usize)];
            Tile {
                costs: tile.costs.map(|cost| cost.unwrap_or(f32::INFINITY)),
                opacity: Opacity::from_percent(tile.opacity),
                height: tile.height,
            }
        })?;
        let end = |ordinal: u32| {
            let cell = frame.nth(ordinal as usize).ok_or("a toll or portal is off the map");
            cell.map(|cell| topology.position(cell))
        };
        for (from, to, toll) in tolls {
            terrain.set_toll(end(from)?, end(to)?, toll.unwrap_or(f32::INFINITY))?;
        }
        for (from, to, cost) in portals {
            terrain.set_portal(end(from)?, end(to)?, cost.unwrap_or(f32::INFINITY))?;
        }
        Ok(terrain)
    }
}
