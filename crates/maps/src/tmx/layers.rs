//! A map's tree of layers as a list, from the bottom up.

use tiled::LayerType;

use super::data::Block;

pub(super) struct Layer<'a> {
    pub(super) source: tiled::Layer<'a>,
    /// The place in the list of the group that holds it, which is earlier.
    pub(super) group: Option<usize>,
    /// In pixels, with those of its groups.
    pub(super) offset: [f64; 2],
    pub(super) blocks: Vec<Block>,
}

impl Layer<'_> {
    /// The position and id of each tile.
    pub(super) fn tiles(&self) -> impl Iterator<Item = ([i32; 2], u32)> {
        self.blocks.iter().flat_map(Block::tiles)
    }
}

pub(super) fn flatten(map: &tiled::Map, tile_layers: Vec<Vec<Block>>) -> Vec<Layer<'_>> {
    let mut tile_layers = tile_layers.into_iter();
    let mut layers: Vec<Layer<'_>> = Vec::new();
    let mut waiting: Vec<_> = map.layers().map(|source| (source, None::<usize>)).collect();
    waiting.reverse();
    while let Some((source, group)) = waiting.pop() {
        let mut blocks = Vec::new();
        match source.layer_type() {
            LayerType::Tiles(_) => blocks = tile_layers.next().unwrap_or_default(),
            LayerType::Group(members) => {
                let members: Vec<_> = members.layers().collect();
                waiting.extend(members.into_iter().rev().map(|inner| (inner, Some(layers.len()))));
            }
            LayerType::Objects(_) | LayerType::Image(_) => {}
        }
        let [x, y] = group.map_or([0.0; 2], |group| layers[group].offset);
        let offset = [x + f64::from(source.offset_x), y + f64::from(source.offset_y)];
        layers.push(Layer { source, group, offset, blocks });
    }
    layers
}
