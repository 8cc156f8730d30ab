//! Where objects lie in the world, and what they inherit.

use std::sync::Arc;

use defilade_grid::{Grid, Topology};
use tiled::{ObjectAlignment, ObjectShape, Orientation};

use super::budget::{Budget, weight};
use super::geometry::to_world;
use super::layers::Layer;
use super::{Object, Properties, Shape};
use crate::Cause;

type Point = [f64; 2];

/// An object in the world, before its rotation and its layer's offset.
struct Figure {
    shape: Shape,
    outline: Vec<Point>,
    stands_at: Point,
}

pub(super) fn objects(
    map: &tiled::Map,
    layers: &[Layer<'_>],
    grid: &Grid,
    budget: &mut Budget,
) -> Result<Vec<Object>, Cause> {
    let mut objects = Vec::new();
    for layer in layers {
        let Some(members) = layer.source.as_object_layer() else { continue };
        let name: Arc<str> = layer.source.name.as_str().into();
        for source in members.objects() {
            let mut object = place(map, grid, source, layer.offset, name.clone())?;
            if let Some(tile) = source.get_tile().and_then(|tile| tile.get_tile()) {
                let inherited = Properties::new(&tile.properties).weight();
                budget.spend_elements(inherited + weight(tile.user_type.len()) - 1)?;
                object.properties =
                    Properties::new(source.properties.iter().chain(&tile.properties));
                if object.class.is_empty() {
                    object.class.clone_from(&tile.user_type);
                }
            }
            objects.push(object);
        }
    }
    Ok(objects)
}

fn place(
    map: &tiled::Map,
    grid: &Grid,
    source: tiled::Object<'_>,
    offset: Point,
    layer: Arc<str>,
) -> Result<Object, Cause> {
    let [x, y] = [source.x, source.y].map(f64::from);
    let project = |[dx, dy]: Point| to_world(map, grid.layout(), [x + dx, y + dy]);
    let anchor = project([0.0; 2]);
    let figure = match source.get_tile() {
        Some(tile) => image(map, tile.get_tileset(), &source.shape, anchor),
        None => drawing(&source.shape, project),
    };
    let (sin, cos) = libm::sincos(f64::from(source.rotation).to_radians());
    let turn = |[x, y]: Point| {
        let [x, y] = [x - anchor[0], y - anchor[1]];
        let turned = [x * cos - y * sin, x * sin + y * cos];
        [0, 1].map(|axis| (anchor[axis] + turned[axis] + offset[axis]) as f32)
    };
    let point = turn(figure.stands_at);
    let outline: Vec<_> = figure.outline.into_iter().map(turn).collect();
    if let Some(stray) = outline.iter().chain([&point]).flatten().find(|n| !n.is_finite()) {
        let expected = format!("finite coordinates in object {}", source.id());
        return Err(Cause::expected(expected, stray.to_string()));
    }
    Ok(Object {
        id: source.id(),
        name: source.name.clone(),
        class: source.user_type.clone(),
        layer,
        position: grid.position_at(point),
        point,
        shape: figure.shape,
        outline,
        properties: Properties::new(&source.properties),
    })
}

/// A shape, which lies on the ground.
fn drawing(shape: &ObjectShape, project: impl Fn(Point) -> Point) -> Figure {
    let frame = |width: f32, height: f32| corners([0.0; 2], [width, height].map(f64::from));
    let line = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| [x.into(), y.into()]).collect();
    let (shape, points): (_, Vec<Point>) = match *shape {
        ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. } => {
            (Shape::Rectangle, frame(width, height))
        }
        ObjectShape::Ellipse { width, height } => (Shape::Ellipse, frame(width, height)),
        ObjectShape::Capsule { width, height } => (Shape::Capsule, frame(width, height)),
        ObjectShape::Polygon { ref points } => (Shape::Polygon, line(points)),
        ObjectShape::Polyline { ref points } => (Shape::Polyline, line(points)),
        ObjectShape::Point(..) => (Shape::Point, vec![[0.0; 2]]),
    };
    let outline: Vec<_> = points.into_iter().map(project).collect();
    let mean = |axis: usize| outline.iter().map(|at| at[axis]).sum::<f64>() / outline.len() as f64;
    Figure { shape, stands_at: [0, 1].map(mean), outline }
}

/// A tile, which stands upright on the screen whatever the map's slant.
fn image(map: &tiled::Map, tileset: &tiled::Tileset, shape: &ObjectShape, anchor: Point) -> Figure {
    let size = match *shape {
        ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => {
            [width, height].map(f64::from)
        }
        _ => [tileset.tile_width, tileset.tile_height].map(f64::from),
    };
    let pivot = match tileset.object_alignment {
        ObjectAlignment::Unspecified if map.orientation == Orientation::Isometric => [0.5, 1.0],
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    };
    let [left, top] = [0, 1].map(|axis| anchor[axis] - pivot[axis] * size[axis]);
    let foot = size[1] - size[1].min(map.tile_height.into()) / 2.0;
    let stands_at = [left + size[0] / 2.0, top + foot];
    Figure { shape: Shape::Tile, outline: corners([left, top], size), stands_at }
}

fn corners([x, y]: Point, [width, height]: Point) -> Vec<Point> {
    vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
}
