//! The grid of a Tiled map, laid out in the editor's pixels.

use defilade_grid::{Grid, Kind, Layout, Stagger};
use tiled::{Orientation, StaggerAxis, StaggerIndex};

use super::layers::Layer;
use crate::{Cause, Reader};

pub(super) fn grid(map: &tiled::Map, layers: &[Layer<'_>], reader: &Reader) -> Result<Grid, Cause> {
    let (stagger, layout) = cells(map)?;
    let kind = reader.kind.unwrap_or(stagger.map_or(Kind::Square8, Kind::Hex));
    if kind.stagger() != stagger {
        let (actual, asked) = (describe(stagger), describe(kind.stagger()));
        return Err(Cause::Unsupported(format!("the map has {actual}, not {asked} as asked")));
    }
    let (first, [width, height]) =
        if map.infinite() { painted_box(layers)? } else { ([0, 0], [map.width, map.height]) };
    let grid = Grid::new(kind, width, height)?.with_first(first)?;
    Ok(grid.with_layout(layout).with_wrap(reader.wrap)?)
}

/// The world point of an object's coordinates, which on slanted maps run along the grid.
pub(super) fn to_world(map: &tiled::Map, layout: Layout, [x, y]: [f64; 2]) -> [f64; 2] {
    let [width, height] = [map.tile_width, map.tile_height].map(f64::from);
    let [columns, rows] = match map.orientation {
        Orientation::Isometric => [x / height, y / height],
        Orientation::Oblique => [x / width, y / height],
        _ => return [x, y],
    };
    let [origin, column, row] =
        [layout.origin(), layout.column_step(), layout.row_step()].map(|pair| pair.map(f64::from));
    [0, 1].map(|axis| origin[axis] + columns * column[axis] + rows * row[axis])
}

fn cells(map: &tiled::Map) -> Result<(Option<Stagger>, Layout), Cause> {
    let [width, height] = [map.tile_width as f32, map.tile_height as f32];
    if width * height == 0.0 {
        return Err(Cause::expected("tiles of a pixel or more", format!("{width}×{height}")));
    }
    let layout = match map.orientation {
        Orientation::Orthogonal => Layout::new([0.0; 2], [width, 0.0], [0.0, height]),
        Orientation::Oblique => {
            Layout::new([0.0; 2], [width, map.skew_y as f32], [map.skew_x as f32, height])
        }
        Orientation::Isometric => {
            let [x, y] = [width / 2.0, height / 2.0];
            Layout::new([map.height as f32 * x, 0.0], [x, y], [-x, y])
        }
        Orientation::Hexagonal => return hexes(map),
        Orientation::Staggered => {
            let advice = "a staggered isometric map numbers its diamonds in a zigzag, which no \
                          grid does: draw it with the orientation Isometric";
            return Err(Cause::Unsupported(advice.into()));
        }
    };
    Ok((None, layout?))
}

fn hexes(map: &tiled::Map) -> Result<(Option<Stagger>, Layout), Cause> {
    let stagger = match (map.stagger_axis, map.stagger_index) {
        (StaggerAxis::Y, StaggerIndex::Odd) => Stagger::OddR,
        (StaggerAxis::Y, StaggerIndex::Even) => Stagger::EvenR,
        (StaggerAxis::X, StaggerIndex::Odd) => Stagger::OddQ,
        (StaggerAxis::X, StaggerIndex::Even) => Stagger::EvenQ,
    };
    let turned = |[x, y]: [i64; 2]| if stagger.is_pointy() { [x, y] } else { [y, x] };
    let [breadth, length] = turned([map.tile_width, map.tile_height].map(i64::from));
    let side = i64::from(map.hex_side_length.unwrap_or(0));
    if !(0..=length).contains(&side) {
        return Err(Cause::expected(format!("a hexsidelength up to {length}"), side.to_string()));
    }
    // The editor keeps to whole pixels.
    let tip = (length - side) / 2;
    let [x, y] = turned([breadth / 2 * 2, side + tip]).map(|step| step as f32);
    let layout = Layout::new([0.0; 2], [x, 0.0], [0.0, y])?;
    Ok((Some(stagger), layout.with_tip(tip as f32 / (side + tip) as f32)?))
}

/// The first position and the size of the least rectangle that holds every tile.
fn painted_box(layers: &[Layer<'_>]) -> Result<([i32; 2], [u32; 2]), Cause> {
    let (mut low, mut high) = ([i32::MAX; 2], [i32::MIN; 2]);
    layers.iter().flat_map(Layer::tiles).for_each(|([x, y], _)| {
        (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
    });
    if low > high {
        let advice = "an infinite map with no tiles has no size: paint some, or untick Infinite \
                      in Tiled's Map Properties";
        return Err(Cause::Unsupported(advice.into()));
    }
    Ok((low, [0, 1].map(|axis| high[axis].abs_diff(low[axis]).saturating_add(1))))
}

fn describe(stagger: Option<Stagger>) -> &'static str {
    match stagger {
        None => "squares",
        Some(Stagger::OddR) => "odd-r hexes",
        Some(Stagger::EvenR) => "even-r hexes",
        Some(Stagger::OddQ) => "odd-q hexes",
        Some(Stagger::EvenQ) => "even-q hexes",
    }
}
