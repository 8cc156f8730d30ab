//! Entities that are the board's units.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use defilade_scenario::Board;

use crate::Plane;
use crate::plane::Compass;
use crate::pose::locate;
use crate::problem::Fault;

/// Puts an entity in each layer that its kind lists: a soldier, a fire, a pile of gold.
///
/// Its cones turn with its transform. Despawning it, or removing this, counts as a death in any
/// `body-count` layer. Leaving the map, or being disabled, does not.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[doc(alias = "source", alias = "agent")]
#[non_exhaustive]
pub struct Unit {
    /// The name of a `[kinds.NAME]` table in the rules.
    pub kind: Cow<'static, str>,
    /// A name from the rules' `[factions]`. Stock layers need one.
    pub faction: Option<Cow<'static, str>>,
    /// The share of its health that is left, or any other factor. It multiplies its kind's `health`,
    /// and its strength in each layer where the kind does not say `scaled = false`.
    pub strength: f32,
    /// How it is seen to move, in world units a second, for a fog layer's dead reckoning.
    pub velocity: Vec3,
}

impl Unit {
    /// A unit of a kind, at full strength and in no faction.
    pub fn new(kind: impl Into<Cow<'static, str>>) -> Self {
        Self { kind: kind.into(), faction: None, strength: 1.0, velocity: Vec3::ZERO }
    }

    /// Sets its [`faction`](Self::faction).
    #[must_use]
    pub fn with_faction(self, faction: impl Into<Cow<'static, str>>) -> Self {
        Self { faction: Some(faction.into()), ..self }
    }

    /// Sets its [`strength`](Self::strength).
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Sets its [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }
}

/// A blank for an editor to fill in.
impl Default for Unit {
    fn default() -> Self {
        Self::new("")
    }
}

#[inline]
pub(super) fn place(
    board: &mut Board,
    entity: Entity,
    unit: &Unit,
    pose: &Transform,
    plane: Plane,
    compass: &Compass,
) -> Result<(), Fault> {
    if !pose.is_finite() {
        return Err(Fault::misplaced(pose));
    }
    let point = plane.to_board(pose.translation);
    let mut placed = defilade_scenario::Unit::at_point(entity.to_bits(), &unit.kind, point)
        .with_strength(unit.strength)
        .with_facing(compass.facing(pose))
        .with_velocity(plane.to_board(unit.velocity));
    if let Some(faction) = &unit.faction {
        placed = placed.with_faction(faction);
    }
    // The board finds the cell anyway, so it is looked for here only to tell whose fault it is.
    board.set_unit(placed).map_err(|error| {
        locate(pose, plane, board.terrain().grid()).err().unwrap_or_else(|| Fault::of_unit(&error))
    })
}

/// Removes a unit that has died, if it was on the board.
pub(super) fn remove(board: &mut Board, entity: Entity) -> Result<(), Fault> {
    if board.position(entity.to_bits()).is_none() {
        return Ok(());
    }
    board.remove_unit(entity.to_bits()).map_err(|error| Fault::of_unit(&error))
}
