//! How the terrain's details look: what bars a cell, what lies on an edge, and portals.

use std::collections::BTreeMap;

use defilade::draw::Shape;
use defilade::grid::{Cell, ThinWall};
use defilade::prelude::*;

use super::overlays::Named;
use crate::Ink;
use crate::palette::{INK, ORANGE, PURPLE};
use crate::scene::Overlay;

/// The look of a cell that cannot be entered. Only the unusual kinds have a name in the legend.
pub(super) fn barrier(terrain: &Terrain, cell: Cell) -> Ink {
    if terrain.opacities()[cell.index()] == Opacity::OPAQUE {
        return ("", [52, 59, 74]);
    }
    match terrain.get(terrain.grid().position(cell)) {
        Some(tile) if tile.is_air() => ("open air", [48, 66, 116]),
        Some(tile) if tile.is_low() => ("low wall", [150, 110, 70]),
        // Ground that can be seen across is usually water.
        _ => ("", [64, 156, 178]),
    }
}

/// The look of an edge, and its weight.
fn edge(wall: ThinWall, class: Class) -> (Ink, f32) {
    match (wall.is_door(), wall.is_opaque(), wall.is_passable_for(class)) {
        (true, false, true) => (("open door", [255, 200, 130]), 0.6),
        (true, ..) => (("door", ORANGE), 1.5),
        (false, true, true) => (("curtain", PURPLE), 0.6),
        (false, true, false) => (("thin wall", INK), 1.2),
        _ if wall.is_passable_for(Class::FLYING) => (("railing", [150, 110, 70]), 1.0),
        _ => (("window", [70, 185, 240]), 1.5),
    }
}

/// The overlays for a terrain's edges and portals, after a legend's entry for each of `barriers`.
pub(super) fn details(
    terrain: &Terrain,
    class: Class,
    barriers: Vec<Ink>,
) -> Vec<Named<&'static str>> {
    let grid = terrain.grid();
    let mut kinds = BTreeMap::<Ink, (f32, Vec<_>)>::new();
    for (one, other, wall) in terrain.thin_walls() {
        let targets = grid.step_targets(one);
        let corners: Vec<_> = grid.outline_of(grid.position(one)).collect();
        let sides = (0..corners.len()).filter(|&side| targets[side] == other);
        let (ink, weight) = edge(wall, class);
        let (_, ends) = kinds.entry(ink).or_insert((weight, Vec::new()));
        ends.extend(sides.map(|side| [corners[side], corners[(side + 1) % corners.len()]]));
    }
    let key = |ink| (ink, Overlay::Shade { opacity: 1.0, cells: Vec::new() });
    let mut details: Vec<_> = barriers.into_iter().map(key).collect();
    details.extend(
        kinds.into_iter().map(|(ink, (weight, ends))| (ink, Overlay::Edges { weight, ends })),
    );

    let portals = terrain.links(class).portals();
    let points: Vec<_> =
        portals.flat_map(|(from, to, _)| [from, to]).map(|it| grid.center(it)).collect();
    if !points.is_empty() {
        let name = if grid.floors() > 1 { "way up or down" } else { "portal" };
        details.push((
            (name, PURPLE),
            Overlay::Tokens { shape: Shape::Triangle, radius: 0.3, points },
        ));
    }
    details
}
