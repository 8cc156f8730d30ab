//! Entities that change the terrain under them.
//!
//! Each covered cell keeps its ground, and a count of the obstacles of each kind on it. Its tile
//! follows from those alone, so obstacles may overlap, and come and go in any order.

use std::collections::BTreeMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{IVec2, Mat2, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use defilade::grid::{Class, Cover, Grid, Opacity, Revision, Terrain, Tile, Topology};
use defilade_scenario::Board;

use crate::Plane;
use crate::pose::locate;
use crate::problem::{Culprit, Fault};

/// Blocks the cells whose centres lie in a shape, which moves, turns and scales with the entity.
/// A shape that holds no centre blocks the cell that it stands in.
///
/// The ground comes back when the obstacle goes.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[doc(alias = "wall", alias = "collider")]
#[non_exhaustive]
pub struct Obstacle {
    /// Its outline, in world units.
    pub shape: ObstacleShape,
    /// What it blocks.
    pub kind: ObstacleKind,
}

/// The outline of an [`Obstacle`], centred on its entity.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ObstacleShape {
    /// Only the cell that it stands in.
    #[default]
    Cell,
    /// A rectangle of this whole size, along the [`Plane`]'s two axes.
    Rectangle(Vec2),
    /// A circle of this radius.
    Circle(f32),
}

/// What an [`Obstacle`] blocks.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// All movement, and sight.
    #[default]
    Wall,
    /// All movement but flight. It can be seen over, and gives half cover.
    LowWall,
    /// Only sight.
    Smoke,
}

impl Obstacle {
    /// A rectangular wall.
    pub fn rectangle(width: f32, length: f32) -> Self {
        Self { shape: ObstacleShape::Rectangle(Vec2::new(width, length)), ..Self::default() }
    }

    /// A round wall.
    pub fn circle(radius: f32) -> Self {
        Self { shape: ObstacleShape::Circle(radius), ..Self::default() }
    }

    /// Sets its [`kind`](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: ObstacleKind) -> Self {
        Self { kind, ..self }
    }
}

impl ObstacleShape {
    /// The positions that it covers, of which there is at least one.
    fn cells(self, pose: &Transform, plane: Plane, grid: &Grid) -> Result<Vec<[i32; 2]>, Fault> {
        let half = match self {
            Self::Cell => Vec2::ZERO,
            Self::Rectangle(size) => size / 2.0,
            Self::Circle(radius) => Vec2::splat(radius),
        };
        if !half.is_finite() || half.min_element() < 0.0 {
            return Err(Fault::new(Culprit::Obstacle, "its size must be finite, and not negative"));
        }
        // The shape is the unit square or circle, stretched along these two.
        let [across, along] =
            [[half.x, 0.0], [0.0, half.y]].map(|it| plane.axis(pose, plane.to_world(it, 0.0)));
        let (axes, center) =
            (Mat2::from_cols(across, along), plane.to_board(pose.translation).into());
        let mut cells = Vec::new();
        if pose.is_finite() && axes.determinant() != 0.0 {
            let to_unit = axes.inverse();
            let is_inside = |&at: &[i32; 2]| {
                let point: Vec2 = to_unit * (Vec2::from(grid.center_of(at)) - center);
                match self {
                    Self::Circle(_) => point.length_squared() <= 1.0,
                    // Half open, so that a side of two cells never covers three.
                    _ => point.min_element() >= -1.0 && point.max_element() < 1.0,
                }
            };
            let inside = candidates(center, axes, grid).filter(is_inside);
            cells.extend(inside.filter_map(|at| Some(grid.position(grid.wrapped_cell(at)?))));
        }
        if cells.is_empty() {
            cells.push(locate(pose, plane, grid)?);
        }
        Ok(cells)
    }
}

/// The positions in a box round a shape. The box is cut at the map's edge, or one map past a seam,
/// so no size costs more than the map does.
fn candidates(center: Vec2, axes: Mat2, grid: &Grid) -> impl Iterator<Item = [i32; 2]> {
    let (first, size) =
        (IVec2::from(grid.first()), IVec2::new(grid.width() as i32, grid.height() as i32));
    let past_seams = size * IVec2::from(grid.wrap().axes().map(i32::from));
    let (mut low, mut high) =
        (first.saturating_sub(past_seams), first.saturating_add(size - 1 + past_seams));
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|it| grid.position_under((center + axes * Vec2::from(it)).into()).map(IVec2::from));
    if let [Some(a), Some(b), Some(c), Some(d)] = corners {
        // One more all round, as the rows of hexes are staggered.
        low = low.max(a.min(b).min(c).min(d) - 1);
        high = high.min(a.max(b).max(c).max(d) + 1);
    }
    (low.y..=high.y).flat_map(move |row| (low.x..=high.x).map(move |column| [column, row]))
}

/// The obstacles that are on the terrain.
#[derive(Clone, Default)]
pub(crate) struct Obstacles {
    placed: EntityHashMap<(ObstacleKind, Vec<[i32; 2]>)>,
    covered: BTreeMap<[i32; 2], Covered>,
    /// The terrain as the last tick left it.
    seen: Option<Revision>,
}

#[derive(Clone)]
struct Covered {
    ground: Tile,
    /// What was last written. If the terrain has another tile, the game has edited the ground.
    written: Tile,
    /// By [`ObstacleKind`].
    counts: [i32; 3],
}

impl Covered {
    fn tile(&self) -> Tile {
        let [walls, low_walls, smoke] = self.counts.map(|count| count > 0);
        let mut tile = self.ground;
        if walls {
            return Tile::WALL.with_height(tile.height());
        }
        if low_walls {
            let flight = tile.cost(Class::FLYING);
            let is_low = tile.cover() != Cover::Full;
            tile =
                tile.with_cost(f32::INFINITY).with_cost_for(Class::FLYING, flight).with_low(is_low);
        }
        if smoke { tile.with_opacity(Opacity::OPAQUE) } else { tile }
    }

    fn write(&mut self, terrain: &mut Terrain, at: [i32; 2]) {
        if let Some(edited) = terrain.get(at).filter(|&tile| tile != self.written) {
            self.ground = edited;
        }
        self.written = self.tile();
        // The position is on the map, and the costs are the terrain's own or infinite.
        _ = terrain.set(at, self.written);
    }
}

impl Obstacles {
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.placed.keys().copied()
    }

    pub(super) fn place(
        &mut self,
        board: &mut Board,
        entity: Entity,
        obstacle: &Obstacle,
        pose: &Transform,
        plane: Plane,
    ) -> Result<(), Fault> {
        let new = (obstacle.kind, obstacle.shape.cells(pose, plane, board.terrain().grid())?);
        if self.placed.get(&entity) != Some(&new) {
            // The new cells first, so that those which stay covered are never edited.
            self.count(board, new.0, &new.1, 1);
            self.remove(board, entity);
            self.placed.insert(entity, new);
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, board: &mut Board, entity: Entity) {
        if let Some((kind, cells)) = self.placed.remove(&entity) {
            self.count(board, kind, &cells, -1);
        }
    }

    /// Puts the obstacles back over any cells that the game has edited under them.
    pub(super) fn cover_edits(&mut self, board: &mut Board) {
        let terrain = board.terrain_mut();
        let edited: Vec<_> = match self.seen.and_then(|seen| terrain.edits_since(seen)) {
            Some(edits) => edits.map(|edit| terrain.grid().position(edit.cell)).collect(),
            None => self.covered.keys().copied().collect(),
        };
        for at in edited {
            if let Some(covered) = self.covered.get_mut(&at) {
                covered.write(terrain, at);
            }
        }
        self.seen = Some(terrain.revision());
    }

    fn count(&mut self, board: &mut Board, kind: ObstacleKind, cells: &[[i32; 2]], change: i32) {
        let terrain = board.terrain_mut();
        for &at in cells {
            let Some(tile) = terrain.get(at) else { continue };
            let bare = Covered { ground: tile, written: tile, counts: [0; 3] };
            let covered = self.covered.entry(at).or_insert(bare);
            covered.counts[kind as usize] += change;
            covered.write(terrain, at);
            if covered.counts == [0; 3] {
                self.covered.remove(&at);
            }
        }
    }
}
