//! The cells, and their values.

use std::cell::OnceCell;
use std::sync::Arc;

use defilade::draw::Scale;
use defilade::grid::Cell;
use defilade::prelude::*;
use eframe::egui::epaint::Vertex;
use eframe::egui::{
    Align2, Color32, ColorImage, FontId, Mesh, Painter, Pos2, Shape, Stroke, TextureHandle,
    TextureOptions, lerp, vec2,
};

use super::camera::Camera;
use super::overlays::{self, Named};
use super::{terrain, theme};

/// Cells at least this wide, in points, are drawn one by one, with a border. Smaller ones are the
/// pixels of a texture.
const BORDER_PITCH: f32 = 11.0;
/// Cells at least this wide show their values.
pub(crate) const NUMBER_PITCH: f32 = 34.0;
/// How many colours of the scale are worked out. Looking one up is far quicker.
const SHADES: usize = 1024;

/// A terrain coloured by some values. Keep it for as long as neither changes.
pub(crate) struct Map {
    pub(crate) scale: Scale,
    pub(crate) values: Field,
    /// Edges and portals, and the legend's entries for unusual ground.
    pub(super) details: Vec<Named<&'static str>>,
    class: Class,
    shows_costs: bool,
    /// A pixel for each position, which is clear where there is no cell.
    colors: Arc<ColorImage>,
    texture: OnceCell<TextureHandle>,
}

impl Map {
    /// Walls and costs are those of `class`.
    pub(crate) fn new(
        terrain: &Terrain,
        class: Class,
        values: Field,
        scale: Scale,
        shows_costs: bool,
    ) -> Self {
        let (grid, costs, [low, high]) = (terrain.grid(), terrain.costs(class), scale.range());
        let last = (SHADES - 1) as f32;
        let shade = |nth| theme::color(scale.color(lerp(low..=high, nth as f32 / last)));
        let shades: Vec<_> = (0..SHADES).map(shade).collect();
        let (no_value, mut barriers) = (theme::color(scale.color(f32::NAN)), Vec::new());
        let mut color = |cell: Cell| match (costs[cell.index()], values.get(cell)) {
            (f32::INFINITY, _) => {
                let ink = terrain::barrier(terrain, cell);
                if !barriers.contains(&ink) {
                    barriers.push(ink);
                }
                theme::color(ink.1)
            }
            (_, value) if value.is_nan() => no_value,
            (_, value) => {
                shades[(((value - low) / (high - low) * last + 0.5) as usize).min(SHADES - 1)]
            }
        };
        let ([left, top], size) = (grid.first(), [grid.width(), grid.height()]);
        let mut pixels = Vec::with_capacity((size[0] * size[1]) as usize);
        for row in top..top + size[1] as i32 {
            let cells = (left..left + size[0] as i32).map(|column| grid.cell([column, row]));
            pixels.extend(cells.map(|cell| cell.map_or(Color32::TRANSPARENT, &mut color)));
        }
        Self {
            details: terrain::details(terrain, class, barriers),
            colors: Arc::new(ColorImage::new(size.map(|side| side as usize), pixels)),
            texture: OnceCell::new(),
            scale,
            values,
            class,
            shows_costs,
        }
    }

    pub(crate) fn paint(&self, painter: &Painter, camera: &Camera, terrain: &Terrain) {
        painter.rect_filled(painter.clip_rect(), 0, theme::STAGE);
        let most = painter.ctx().input(|input| input.max_texture_side);
        if camera.pitch() < BORDER_PITCH
            && self.colors.resolution().iter().all(|&side| side <= most)
        {
            self.paint_texture(painter, camera, terrain);
        } else {
            self.paint_cells(painter, camera, terrain);
        }
        overlays::paint(painter, camera, terrain.grid(), &self.details);
    }

    /// Draws a strip for each row, or for each column of flat-topped hexes, which makes hexes bricks.
    fn paint_texture(&self, painter: &Painter, camera: &Camera, terrain: &Terrain) {
        let grid = terrain.grid();
        let texture = self.texture.get_or_init(|| {
            painter.ctx().load_texture("map", self.with_costs(terrain), TextureOptions::NEAREST)
        });
        let is_by_column = grid.kind().stagger().is_some_and(|stagger| !stagger.is_pointy());
        let flip = |[a, b]: [f32; 2]| if is_by_column { [b, a] } else { [a, b] };
        let center = |along: f32, strip: f32| {
            let ([column, row], [left, top]) = (flip([along, strip]), grid.first());
            camera.to_screen(grid.center_of([left + column as i32, top + row as i32]))
        };
        let [length, strips] = flip(self.colors.resolution().map(|side| side as f32));
        let along = center(length, 0.0) - center(0.0, 0.0);
        // Strips overlap a little, so that rounding leaves no crack between them.
        let aside = (center(0.0, 2.0) - center(0.0, 0.0)) / 3.96;
        let mut mesh = Mesh::with_texture(texture.id());
        for strip in (0..strips as u32).map(|strip| strip as f32) {
            let (start, first) = (center(0.0, strip) - along / (2.0 * length), mesh.vertices.len());
            for (end, side) in [(0.0, -1.0), (0.0, 1.0), (1.0, 1.0), (1.0, -1.0)] {
                let (pos, uv) = (start + end * along + side * aside, [end, (strip + 0.5) / strips]);
                mesh.vertices.push(Vertex { pos, uv: flip(uv).into(), color: Color32::WHITE });
            }
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first as u32 + corner));
        }
        painter.add(mesh);
    }

    /// The colours, darker where the ground is dear, as such small cells have no room for hatching.
    fn with_costs(&self, terrain: &Terrain) -> Arc<ColorImage> {
        let (mut colors, costs) = (self.colors.clone(), terrain.costs(self.class));
        if self.shows_costs && terrain.cost_range(self.class).is_some_and(|[_, most]| most > 1.0) {
            let image = Arc::make_mut(&mut colors);
            terrain.grid().for_each_cell(|cell| {
                if costs[cell.index()] > 1.0 && costs[cell.index()].is_finite() {
                    let pixel = &mut image[pixel_of(terrain.grid(), terrain.grid().position(cell))];
                    *pixel = pixel.lerp_to_gamma(theme::STAGE, 0.2);
                }
            });
        }
        colors
    }

    fn paint_cells(&self, painter: &Painter, camera: &Camera, terrain: &Terrain) {
        let (grid, pitch) = (terrain.grid(), camera.pitch());
        let in_view = painter.clip_rect().expand(pitch);
        let has_slopes = grid.kind().stagger().is_some();
        let border = Stroke::new(1.0, Color32::from_black_alpha(if has_slopes { 45 } else { 11 }));
        let (mut cells, mut on_top) = (Mesh::default(), Vec::new());
        let mut numbers = Vec::new();
        grid.for_each_cell(|cell| {
            let (at, center) = (grid.position(cell), camera.to_screen(grid.center(cell)));
            if !in_view.contains(center) {
                return;
            }
            let (value, fill) = (self.values.get(cell), self.colors[pixel_of(grid, at)]);
            let (cost, outline) =
                (terrain.costs(self.class)[cell.index()], camera.outline(grid, at));
            add_polygon(&mut cells, outline.iter().copied(), fill);
            if pitch < BORDER_PITCH {
                return;
            }
            // Meshes are not anti-aliased, so an outline of the same colour smooths the edges.
            if has_slopes {
                on_top.push(Shape::closed_line(outline.clone(), Stroke::new(1.0, fill)));
            }
            on_top.push(Shape::closed_line(outline, border));
            if self.shows_costs && cost != 1.0 && cost.is_finite() {
                on_top.extend(hatching(center, pitch, cost, theme::ink_on(fill)));
            }
            if pitch >= NUMBER_PITCH
                && cost.is_finite()
                && value.is_finite()
                && value.abs() >= 0.005
            {
                numbers.push((center, value, theme::ink_on(fill)));
            }
        });
        painter.add(cells);
        painter.extend(on_top);
        let font = FontId::proportional((0.3 * pitch).min(18.0).round());
        for (center, value, ink) in numbers {
            painter.text(center, Align2::CENTER_CENTER, number(value), font.clone(), ink);
        }
    }
}

fn pixel_of(grid: &Grid, [column, row]: [i32; 2]) -> (usize, usize) {
    ((column - grid.first()[0]) as usize, (row - grid.first()[1]) as usize)
}

/// More strokes for dearer ground. That of ground that costs less than 1 slants the other way.
fn hatching(center: Pos2, pitch: f32, cost: f32, ink: Color32) -> impl Iterator<Item = Shape> {
    let offsets: &[f32] = match cost {
        ..3.0 => &[0.0],
        ..6.0 => &[-0.1, 0.1],
        _ => &[-0.16, 0.0, 0.16],
    };
    let way = vec2(1.0, if cost < 1.0 { 1.0 } else { -1.0 }) * pitch;
    offsets.iter().map(move |&offset| {
        let (middle, half) = (center + offset * way.rot90(), (0.36 - offset.abs()) * way);
        Shape::line_segment([middle - half, middle + half], (1.0, ink.gamma_multiply(0.4)))
    })
}

/// Adds a polygon, all of which can be seen from its first corner.
pub(crate) fn add_polygon(mesh: &mut Mesh, corners: impl Iterator<Item = Pos2>, fill: Color32) {
    let first = mesh.vertices.len() as u32;
    corners.for_each(|corner| mesh.colored_vertex(corner, fill));
    for next in first + 2..mesh.vertices.len() as u32 {
        mesh.add_triangle(first, next - 1, next);
    }
}

/// A value in about three digits.
fn number(value: f32) -> String {
    let decimals = match value.abs() {
        size if size >= 100.0 || value.fract() == 0.0 => 0,
        1.0.. => 1,
        _ => 2,
    };
    format!("{value:.decimals$}")
}
