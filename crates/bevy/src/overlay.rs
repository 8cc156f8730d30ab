//! Shows layers, routes and explanations with Bevy's gizmos.

use std::borrow::Cow;
use std::f32::consts::FRAC_PI_2;

use bevy_app::{App, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::GizmoPlugin;
use bevy_gizmos::prelude::*;
use bevy_math::{Isometry3d, Quat, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use defilade_scenario::Asker;

use crate::plane::cell_size;
use crate::pose::Poses;
use crate::sketch::{Ink, Sketch};
use crate::{Directions, Plane, Tactics};

/// Draws what an entity's AI knows, at the entity's height. It needs Bevy's gizmos.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[doc(alias = "debug", alias = "gizmos")]
#[non_exhaustive]
pub struct Overlay {
    /// A layer or channel to draw, with the walls. Each cell's mark grows with its value, and is warm
    /// above 0 and blue below.
    pub layer: Option<Cow<'static, str>>,
    /// How many columns and rows of it to draw on each side of the entity. The default is 64.
    pub radius: u16,
    /// Whether to draw the entity's [`Directions`].
    pub route: bool,
    /// A question with a score. Its area is dotted, and each step's part in one cell's score written.
    pub question: Option<Cow<'static, str>>,
    /// A point in the cell to explain, such as the cursor. The default is the cell that is chosen.
    pub explain_at: Option<Vec3>,
}

impl Default for Overlay {
    fn default() -> Self {
        Self { layer: None, radius: 64, route: false, question: None, explain_at: None }
    }
}

impl Overlay {
    /// Draws a [`layer`](Self::layer).
    #[must_use]
    pub fn with_layer(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// Sets the [`radius`](Self::radius) within which the layer is drawn.
    #[must_use]
    pub fn with_radius(self, radius: u16) -> Self {
        Self { radius, ..self }
    }

    /// Draws the [`route`](Self::route).
    #[must_use]
    pub fn with_route(self) -> Self {
        Self { route: true, ..self }
    }

    /// Explains a [`question`](Self::question).
    #[must_use]
    pub fn with_explanation(self, question: impl Into<Cow<'static, str>>) -> Self {
        Self { question: Some(question.into()), ..self }
    }
}

/// The overlays' group in Bevy's `GizmoConfigStore`, to hide them all or change their lines.
#[derive(GizmoConfigGroup, Reflect, Debug, Default)]
pub struct OverlayGizmos;

pub(crate) fn register(app: &mut App) {
    app.register_type::<Overlay>();
    // A server that is built with the same features has nothing to draw with.
    if app.is_plugin_added::<GizmoPlugin>() {
        app.init_gizmo_group::<OverlayGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(
    tactics: Tactics,
    plane: Res<Plane>,
    poses: Poses,
    overlays: Query<(Entity, &Overlay, Option<&Directions>)>,
    mut gizmos: Gizmos<OverlayGizmos>,
) {
    if !gizmos.config.enabled {
        return;
    }
    for (entity, overlay, directions) in &overlays {
        let Some(pose) = poses.get(entity).filter(Transform::is_finite) else { continue };
        let mut sketch = Sketch::new(tactics.board().terrain());
        let here = plane.to_board(pose.translation);
        if let Some(name) = &overlay.layer
            && let Some(values) = tactics.or_log(name, tactics.board().view(name))
        {
            sketch.layer(&values, here, overlay.radius);
        }
        if let Some(directions) = directions.filter(|_| overlay.route) {
            sketch.route(here, directions.points.iter().map(|&point| plane.to_board(point)));
        }
        if let Some(question) = &overlay.question {
            let from_cell = || tactics.position_at(pose.translation).map(Asker::at);
            if let Some(asker) = tactics.asker(entity).or_else(from_cell) {
                explain(&mut sketch, &tactics, question, asker, overlay.explain_at);
            }
        }
        let to_world = |point| plane.to_world(point, plane.height_of(pose.translation));
        for (points, ink) in sketch.strokes {
            gizmos.linestrip(points.into_iter().map(to_world), color(ink));
        }
        if let Some((point, text)) = sketch.label {
            let lying = if *plane == Plane::XZ {
                Quat::from_rotation_x(-FRAC_PI_2)
            } else {
                Quat::IDENTITY
            };
            let size = cell_size(tactics.board().terrain().grid()) / 2.0;
            let place = Isometry3d::new(to_world(point), lying);
            gizmos.text(place, &text, size, Vec2::new(-0.5, 0.5), color(Ink::Chosen));
        }
    }
}

fn explain(
    sketch: &mut Sketch,
    tactics: &Tactics,
    question: &str,
    asker: Asker,
    at: Option<Vec3>,
) -> Option<()> {
    if let Some(area) = tactics.or_log(question, tactics.board().area(question, asker))? {
        sketch.area(&area);
    }
    let at = match at {
        Some(point) => tactics.position_at(point)?,
        None => tactics.ask_as(question, asker)?.spot()?.at,
    };
    sketch.explanation(&tactics.or_log(question, tactics.board().explain(question, asker, at))??);
    Some(())
}

fn color(ink: Ink) -> Color {
    match ink {
        Ink::Value(share) if share > 0.0 => Color::srgb(1.0, 0.8 - 0.7 * share, 0.1),
        Ink::Value(share) => Color::srgb(0.2, 0.8 + 0.5 * share, 1.0),
        Ink::Wall => Color::srgb(0.55, 0.55, 0.6),
        Ink::Route => Color::srgb(0.3, 1.0, 0.5),
        Ink::Area => Color::srgb(0.4, 0.6, 0.9),
        Ink::Chosen => Color::WHITE,
    }
}
