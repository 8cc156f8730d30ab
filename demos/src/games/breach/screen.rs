//! What the player sees.

use anyhow::Result;
use defilade::draw::Shape;
use defilade::prelude::*;

use super::{Breach, Side};
use crate::Scene;
use crate::palette::{BLUE, GREEN, RED, YELLOW};

impl Breach {
    pub(super) fn values(&self, layer: &str) -> Mix<'_> {
        let [squad, guards] = &self.minds;
        match layer {
            "guards-search" => Mix::from(&guards.stack[guards.search]),
            "guards-hear" => Mix::from(&guards.stack[guards.sound]),
            "danger" => Mix::from(&squad.stack[squad.danger]),
            _ => Mix::from(&squad.stack[squad.search]),
        }
    }

    pub(super) fn draw(&self, layer: &str) -> Result<Scene<'_>> {
        let (terrain, grid) = (&self.terrain, self.terrain.grid());
        let (values, mut most) = (self.values(layer), f32::EPSILON);
        grid.for_each_cell(|cell| most = most.max(values.get(cell)));
        // The colours stop short of red, so that the guards stand out.
        let mut scene = Scene::new(terrain, values).with_range(0.0, 2.5 * most);
        if let Some(order) = &self.order {
            // A route is drawn in pieces, so that no line runs from one floor's plan to the other's.
            for piece in order.chunk_by(|&a, &b| grid.floor_of(a) == grid.floor_of(b)) {
                scene.route(("next move", GREEN), piece.iter().copied());
            }
        }
        if let Some(shot) = self.last_shot {
            // A shot between floors shows on both.
            for floor in shot.map(|at| grid.floor_of(at)) {
                scene.line(
                    ("shot", YELLOW),
                    shot.map(|at| grid.center_of(grid.on_floor(at, floor))),
                );
            }
        }
        for (side, ink, shape) in [
            (Side::Squad, ("squad", BLUE), Shape::Circle),
            (Side::Guards, ("guard", RED), Shape::Diamond),
        ] {
            scene.markers(ink, shape, self.positions(side));
            let soldiers = self.soldiers.iter().filter(|it| it.side == side);
            scene.gauges(
                ink.1,
                soldiers.map(|it| (grid.center_of(it.at), it.health as f32 / side.health() as f32)),
            );
        }
        Ok(scene)
    }
}
