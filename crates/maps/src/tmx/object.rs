//! What a designer places on an object layer.

use std::sync::Arc;

use super::Properties;

/// Something placed on one of Tiled's object layers, such as a spawn point or a patrol route.
///
/// It has what it inherits from its template and its tile. World points are the editor's pixels,
/// with the object's rotation and its layer's offset applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) layer: Arc<str>,
    pub(super) position: Option<[i32; 2]>,
    pub(super) point: [f32; 2],
    pub(super) shape: Shape,
    pub(super) outline: Vec<[f32; 2]>,
    pub(super) properties: Properties,
}

/// What an object's [`outline`](Object::outline) stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// One point.
    Point,
    /// A rectangle or a text box: four corners, clockwise from the top left.
    Rectangle,
    /// An ellipse: the corners of the rectangle round it.
    Ellipse,
    /// A capsule: the corners of the rectangle round it.
    Capsule,
    /// A tile: the corners of its image.
    Tile,
    /// A closed line through the points.
    Polygon,
    /// An open line through the points.
    Polyline,
}

impl Object {
    /// The number that Tiled gave it, or 0 in maps too old to have any.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class, once called its type, which may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The name of its layer.
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// The column and row of the cell under its [`point`](Self::point), or `None` off the map.
    pub fn position(&self) -> Option<[i32; 2]> {
        self.position
    }

    /// The world point where it stands: the mean of its outline's points. A tile that is taller
    /// than a cell stands on its foot, half a cell above the middle of its bottom edge.
    pub fn point(&self) -> [f32; 2] {
        self.point
    }

    /// What kind of figure it is.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Its corners as world points. There is at least one.
    pub fn outline(&self) -> &[[f32; 2]] {
        &self.outline
    }

    /// Its custom properties.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}
