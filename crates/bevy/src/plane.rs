//! From Bevy's three axes to the board's two, and back.

use bevy_ecs::prelude::*;
use bevy_math::{Mat2, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use defilade::grid::Grid;

/// Which of Bevy's axes the map lies along. The third is height, which the board ignores.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Plane {
    /// For 2D, where later rows are higher on the screen. An entity faces its local +X.
    #[default]
    XY,
    /// For 2D, where later rows are lower on the screen, so that a map from a file looks as it does
    /// in its editor. An entity faces its local +X.
    XNegY,
    /// For 3D, where later rows lie toward +Z. An entity faces its local −Z, as in
    /// `Transform::forward`.
    XZ,
}

impl Plane {
    /// The board's world point under one of Bevy's.
    #[inline]
    pub fn to_board(self, point: Vec3) -> [f32; 2] {
        match self {
            Self::XY => [point.x, point.y],
            Self::XNegY => [point.x, -point.y],
            Self::XZ => [point.x, point.z],
        }
    }

    /// Bevy's point at a height over one of the board's.
    #[inline]
    pub fn to_world(self, [x, y]: [f32; 2], height: f32) -> Vec3 {
        match self {
            Self::XY => Vec3::new(x, y, height),
            Self::XNegY => Vec3::new(x, -y, height),
            Self::XZ => Vec3::new(x, height, y),
        }
    }

    pub(crate) fn height_of(self, point: Vec3) -> f32 {
        if self == Self::XZ { point.y } else { point.z }
    }

    /// Where one of an entity's own axes points on the board, and how long it is there.
    #[inline]
    pub(crate) fn axis(self, pose: &Transform, local: Vec3) -> Vec2 {
        self.to_board(pose.rotation * (pose.scale * local)).into()
    }
}

/// Turns poses into the facings of cones, which are measured between regular cells however the
/// grid is stretched, mirrored or skewed in the world.
pub(crate) struct Compass {
    plane: Plane,
    forward: Vec3,
    to_regular: Mat2,
}

impl Compass {
    pub(crate) fn new(plane: Plane, grid: &Grid) -> Self {
        /// How far apart the rows of regular hexes are, if neighbours are 1 apart: √3 / 2.
        const HEX_PITCH: f32 = 0.866_025_4;
        let pitch = match grid.kind().stagger() {
            None => Vec2::ONE,
            Some(stagger) if stagger.is_pointy() => Vec2::new(1.0, HEX_PITCH),
            Some(_) => Vec2::new(HEX_PITCH, 1.0),
        };
        let steps =
            Mat2::from_cols_array_2d(&[grid.layout().column_step(), grid.layout().row_step()]);
        Self {
            plane,
            forward: if plane == Plane::XZ { Vec3::NEG_Z } else { Vec3::X },
            to_regular: Mat2::from_diagonal(pitch) * steps.inverse(),
        }
    }

    /// In degrees: 0 is toward later columns, and 90 toward later rows.
    #[inline]
    pub(crate) fn facing(&self, pose: &Transform) -> f32 {
        let ahead = self.to_regular * self.plane.axis(pose, self.forward);
        libm::atan2f(ahead.y, ahead.x).to_degrees()
    }
}

/// The distance from one column to the next, in world units.
pub(crate) fn cell_size(grid: &Grid) -> f32 {
    Vec2::from(grid.layout().column_step()).length()
}
