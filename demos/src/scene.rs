//! What to draw, for a window, a PNG file or a snapshot alike.

use defilade::draw::{Key, Shape};
use defilade::prelude::*;

/// A colour in sRGB.
pub type Color = [u8; 3];

/// Colours that stand out on a heat map.
#[expect(missing_docs, reason = "the names say it all")]
pub mod palette {
    use super::Color;

    pub const BLUE: Color = [30, 110, 235];
    pub const GREEN: Color = [20, 190, 125];
    pub const GREY: Color = [128, 136, 150];
    pub const INK: Color = [16, 19, 26];
    pub const NIGHT: Color = [18, 28, 62];
    pub const ORANGE: Color = [255, 140, 20];
    pub const PURPLE: Color = [140, 75, 235];
    pub const RED: Color = [220, 40, 55];
    pub const WHITE: Color = [255, 255, 255];
    pub const YELLOW: Color = [255, 215, 45];
}

/// An overlay's name in the legend, and its colour. An empty name stays out of the legend.
pub type Ink = (&'static str, Color);

/// A layer's values over a terrain, with overlays. Later overlays lie on top.
#[derive(Debug)]
#[must_use]
pub struct Scene<'a> {
    pub(crate) terrain: &'a Terrain,
    pub(crate) values: Field,
    pub(crate) range: Option<[f32; 2]>,
    pub(crate) class: Class,
    pub(crate) overlays: Vec<(Ink, Overlay)>,
}

#[derive(Debug)]
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub(crate) enum Overlay {
    Tokens {
        shape: Shape,
        radius: f32,
        points: Vec<[f32; 2]>,
    },
    Area(Vec<[i32; 2]>),
    Route(Vec<[i32; 2]>),
    Line(Vec<[f32; 2]>),
    /// Straight strokes, with their width as a share of a route's.
    Edges {
        weight: f32,
        ends: Vec<[[f32; 2]; 2]>,
    },
    Shade {
        opacity: f32,
        cells: Vec<[i32; 2]>,
    },
    Arrows(Vec<[[i32; 2]; 2]>),
    Gauges(Vec<([f32; 2], f32)>),
    Label {
        at: [i32; 2],
        text: String,
    },
}

impl<'a> Scene<'a> {
    /// The scene of a field, view or mix. A cell that holds NaN has no value.
    pub fn new<'v>(terrain: &'a Terrain, values: impl Into<Mix<'v>>) -> Self {
        let (mix, grid) = (values.into(), terrain.grid());
        let values = Field::from_fn(grid, |at| grid.cell(at).map_or(0.0, |cell| mix.get(cell)));
        Self { terrain, values, range: None, class: Class::WALKING, overlays: Vec::new() }
    }

    /// Fixes the range of the colours. By default it covers the values.
    pub fn with_range(self, low: f32, high: f32) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    /// Sets whose walls are drawn.
    pub fn with_class(self, class: Class) -> Self {
        Self { class, ..self }
    }

    /// Adds a marker on each of some cells.
    pub fn markers(&mut self, ink: Ink, shape: Shape, cells: impl IntoIterator<Item = [i32; 2]>) {
        let grid = self.terrain.grid();
        self.tokens(ink, shape, 0.4, cells.into_iter().map(|at| grid.center_of(at)));
    }

    /// Adds a marker at each of some world points, with a radius in cells.
    pub fn tokens(
        &mut self,
        ink: Ink,
        shape: Shape,
        radius: f32,
        points: impl IntoIterator<Item = [f32; 2]>,
    ) {
        let points = points.into_iter().collect();
        self.overlays.push((ink, Overlay::Tokens { shape, radius, points }));
    }

    /// Adds an outlined area.
    pub fn area(&mut self, ink: Ink, cells: impl IntoIterator<Item = [i32; 2]>) {
        self.overlays.push((ink, Overlay::Area(cells.into_iter().collect())));
    }

    /// Adds a route.
    pub fn route(&mut self, ink: Ink, cells: impl IntoIterator<Item = [i32; 2]>) {
        self.overlays.push((ink, Overlay::Route(cells.into_iter().collect())));
    }

    /// Adds a line through world points, such as a front or a shot.
    pub fn line(&mut self, ink: Ink, points: impl IntoIterator<Item = [f32; 2]>) {
        self.overlays.push((ink, Overlay::Line(points.into_iter().collect())));
    }

    /// Tints some cells, as fog does. Only the window shows it.
    pub fn shade(&mut self, ink: Ink, opacity: f32, cells: impl IntoIterator<Item = [i32; 2]>) {
        self.overlays.push((ink, Overlay::Shade { opacity, cells: cells.into_iter().collect() }));
    }

    /// Adds a faint arrow for each step from one cell to the next. Only the window shows them.
    pub fn arrows(&mut self, color: Color, steps: impl IntoIterator<Item = [[i32; 2]; 2]>) {
        self.overlays.push((("", color), Overlay::Arrows(steps.into_iter().collect())));
    }

    /// Adds a bar over each world point, filled from 0 to 1. Only the window shows them.
    pub fn gauges(&mut self, color: Color, bars: impl IntoIterator<Item = ([f32; 2], f32)>) {
        self.overlays.push((("", color), Overlay::Gauges(bars.into_iter().collect())));
    }

    /// Writes a few words over a cell. Only the window shows them.
    pub fn label(&mut self, color: Color, at: [i32; 2], text: impl Into<String>) {
        self.overlays.push((("", color), Overlay::Label { at, text: text.into() }));
    }

    /// The terrain that is shown.
    pub fn terrain(&self) -> &'a Terrain {
        self.terrain
    }

    /// The value that is shown at a position, or `None` off the map.
    pub fn value(&self, at: [i32; 2]) -> Option<f32> {
        self.terrain.grid().cell(at).map(|cell| self.values.get(cell))
    }

    /// The scene as a heat map, which prints as text and draws as a PNG file.
    pub fn heat(&self) -> Heat<'_> {
        let mut heat = Heat::new(self.terrain, &self.values).with_class(self.class);
        if let Some([low, high]) = self.range {
            heat = heat.with_range(low, high);
        }
        let under = |point: &[f32; 2]| self.terrain.grid().position_at(*point);
        self.overlays.iter().fold(heat, |heat, ((name, color), overlay)| {
            let key = Key::new(name).with_color(*color);
            match overlay {
                Overlay::Tokens { shape, points, .. } => {
                    heat.with_markers(*shape, key, points.iter().filter_map(under))
                }
                Overlay::Area(cells) => heat.with_area(':', key, cells),
                Overlay::Route(cells) => heat.with_trail('*', key, cells),
                Overlay::Line(points) => heat.with_line(key, points),
                Overlay::Edges { .. }
                | Overlay::Shade { .. }
                | Overlay::Arrows(_)
                | Overlay::Gauges(_)
                | Overlay::Label { .. } => heat,
            }
        })
    }
}
