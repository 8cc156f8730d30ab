//! What lies on top of the cells.

use defilade::draw::Shape as Token;
use defilade::prelude::*;
use eframe::egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::camera::Camera;
use super::map::{NUMBER_PITCH, add_polygon};
use super::theme;
use crate::Color;
use crate::scene::Overlay;

/// More tokens of one kind than this are drawn as plain specks.
const CROWD: usize = 1500;

/// An overlay, with its name in the legend and its colour.
pub(crate) type Named<N> = ((N, Color), Overlay);

pub(crate) fn paint<N>(painter: &Painter, camera: &Camera, grid: &Grid, overlays: &[Named<N>]) {
    let pitch = camera.pitch();
    let width = (0.14 * pitch).clamp(1.5, 4.0);
    let on_screen = |points: &[[f32; 2]]| -> Vec<Pos2> {
        points.iter().map(|&point| camera.to_screen(point)).collect()
    };
    let center = |at: &[i32; 2]| camera.to_screen(grid.center_of(*at));
    for ((_, color), overlay) in overlays {
        let color = theme::color(*color);
        match overlay {
            Overlay::Tokens { shape, radius, points } => {
                let radius = radius * pitch.max(8.0);
                let mut points = on_screen(points);
                points.retain(|&point| painter.clip_rect().expand(2.0 * radius).contains(point));
                tokens(painter, *shape, color, radius, &points);
            }
            Overlay::Area(cells) => {
                tint(painter, camera, grid, cells, color.gamma_multiply(0.1));
                for corners in grid.border(cells.iter().copied()).loops() {
                    painter.add(Shape::closed_line(on_screen(&corners), (0.7 * width, color)));
                }
            }
            Overlay::Route(cells) => {
                cased(painter, cells.iter().map(center).collect(), width, color)
            }
            Overlay::Line(points) => cased(painter, on_screen(points), 0.8 * width, color),
            Overlay::Edges { weight, ends } => {
                let ends = ends.iter().map(|ends| ends.map(|end| camera.to_screen(end)));
                // A light stroke needs a rim to show on light ground.
                if theme::ink_on(color) == theme::STAGE {
                    edges(
                        painter,
                        ends.clone(),
                        weight * width + 1.6,
                        theme::STAGE.gamma_multiply(0.7),
                    );
                }
                edges(painter, ends, weight * width, color);
            }
            Overlay::Shade { opacity, cells } => {
                tint(painter, camera, grid, cells, color.gamma_multiply(*opacity));
            }
            Overlay::Arrows(steps) => {
                for [from, to] in steps {
                    arrow(painter, center(from), center(to), pitch, color.gamma_multiply(0.3));
                }
            }
            Overlay::Gauges(bars) => {
                for &(point, share) in bars {
                    gauge(painter, camera.to_screen(point), pitch.max(10.0), share, color);
                }
            }
            Overlay::Label { at, text } => {
                label(painter, center(at) - vec2(0.0, 0.7 * pitch + 6.0), text, color);
            }
        }
    }
}

/// Marks the cell or the edge under the mouse.
pub(crate) fn cursor(painter: &Painter, outline: Vec<Pos2>) {
    for stroke in [Stroke::new(3.5, theme::STAGE), Stroke::new(1.5, Color32::WHITE)] {
        match outline[..] {
            [from, to] => painter.line_segment([from, to], (2.0 * stroke.width, stroke.color)),
            _ => painter.add(Shape::closed_line(outline.clone(), stroke)),
        };
    }
}

fn edges(painter: &Painter, ends: impl Iterator<Item = [Pos2; 2]>, width: f32, color: Color32) {
    let in_view = painter.clip_rect().expand(width);
    let shown = ends.filter(|&[from, to]| in_view.intersects(Rect::from_two_pos(from, to)));
    painter.extend(shown.map(|[from, to]| {
        // Each stroke overshoots, so that two leave no notch where they meet.
        let cap = (to - from).normalized() * 0.4 * width;
        Shape::line_segment([from - cap, to + cap], (width, color))
    }));
}

fn tint(painter: &Painter, camera: &Camera, grid: &Grid, cells: &[[i32; 2]], color: Color32) {
    let mut mesh = Mesh::default();
    for &at in cells {
        add_polygon(&mut mesh, grid.outline_of(at).map(|corner| camera.to_screen(corner)), color);
    }
    painter.add(mesh);
}

/// A line with a rim, so that it shows on any ground.
fn cased(painter: &Painter, points: Vec<Pos2>, width: f32, color: Color32) {
    painter
        .line(points.clone(), Stroke::new(width + 2.0, theme::ink_on(color).gamma_multiply(0.6)));
    painter.line(points, Stroke::new(width, color));
}

fn arrow(painter: &Painter, from: Pos2, to: Pos2, pitch: f32, color: Color32) {
    // The arrow moves aside when the cell is large enough to show its value.
    let at = if pitch < NUMBER_PITCH { from } else { from.lerp(to, 0.38) };
    let way = (to - from).normalized() * pitch.min(NUMBER_PITCH);
    let (ahead, aside) = (0.13 * way, 0.12 * way.rot90());
    painter.line(vec![at - ahead + aside, at + ahead, at - ahead - aside], Stroke::new(1.2, color));
}

fn gauge(painter: &Painter, over: Pos2, pitch: f32, share: f32, color: Color32) {
    let mut bar = Rect::from_center_size(over - vec2(0.0, 0.7 * pitch), vec2(0.8, 0.17) * pitch);
    painter.rect_filled(bar.expand(0.6), 1, theme::STAGE);
    bar.set_width(bar.width() * share.clamp(0.0, 1.0));
    painter.rect_filled(bar, 0, color);
}

fn label(painter: &Painter, above: Pos2, text: &str, color: Color32) {
    let ink = theme::ink_on(color);
    let words = painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), ink);
    let mut rect = Align2::CENTER_BOTTOM.anchor_size(above, words.size());
    // A label at the edge is moved inwards to stay readable, unless its cell is out of view.
    let room = painter.clip_rect().shrink2(words.size() / 2.0 + vec2(7.0, 3.0));
    if painter.clip_rect().expand(20.0).contains(above) && room.is_positive() {
        rect.set_center(room.clamp(rect.center()));
    }
    painter.rect_filled(rect.expand2(vec2(5.0, 1.0)), 4, color);
    painter.galley(rect.min, words, ink);
}

pub(crate) fn tokens(
    painter: &Painter,
    shape: Token,
    color: Color32,
    radius: f32,
    points: &[Pos2],
) {
    if points.len() > CROWD {
        let (mut specks, side) = (Mesh::default(), (0.7 * radius).min(6.0));
        for &point in points {
            specks.add_colored_rect(Rect::from_center_size(point, Vec2::splat(side)), color);
        }
        painter.add(specks);
        return;
    }
    let rim = Stroke::new((0.2 * radius).clamp(0.6, 2.0), theme::ink_on(color));
    let corners = corners(shape);
    for &point in points {
        if corners.is_empty() {
            painter.circle(point, radius, color, rim);
            continue;
        }
        let outline: Vec<_> = corners.iter().map(|&corner| point + corner * radius).collect();
        let mut mesh = Mesh::default();
        let fan = std::iter::once(point).chain(outline.iter().copied()).chain([outline[0]]);
        add_polygon(&mut mesh, fan, color);
        painter.add(mesh);
        painter.add(Shape::closed_line(outline, rim));
    }
}

/// The corners of a shape of radius 1. A circle has none.
fn corners(shape: Token) -> Vec<Vec2> {
    let (radii, count, turn): (&[f32], usize, f32) = match shape {
        Token::Square => (&[1.25], 4, 0.5),
        Token::Diamond => (&[1.25], 4, 0.0),
        Token::Triangle => (&[1.35], 3, 0.0),
        Token::Cross => (&[1.45, 0.5], 8, 1.0),
        Token::Star => (&[1.5, 0.68], 10, 0.0),
        _ => return Vec::new(),
    };
    let corner = |nth: usize| {
        let angle = std::f32::consts::TAU * ((nth as f32 + turn) / count as f32 - 0.25);
        Vec2::angled(angle) * radii[nth % radii.len()]
    };
    (0..count).map(corner).collect()
}
