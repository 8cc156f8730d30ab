//! Entities with a sight of their own.

use std::borrow::Cow;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use defilade::layers::{self, ViewerId, Visibility};
use defilade::vision::Sight;
use defilade_scenario::{Board, unknown};

use crate::Plane;
use crate::plane::Compass;
use crate::pose::locate;
use crate::problem::{Culprit, Fault};

/// Lets a faction see from an entity, in a `visibility` layer.
///
/// It suits sight that differs from one entity to the next, such as a flare's or a camera's. A
/// [`Unit`](crate::Unit) whose kind lists the layer sees without one.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Viewer {
    /// The name of a `visibility` layer in the rules.
    pub layer: Cow<'static, str>,
    /// A name from the rules' `[factions]`.
    pub faction: Cow<'static, str>,
    /// How far it sees, in cells.
    pub radius: f32,
    /// The width in degrees of a cone that turns with the transform, if it does not see all round.
    pub cone: Option<f32>,
}

impl Viewer {
    /// A viewer that sees all round.
    pub fn new(
        layer: impl Into<Cow<'static, str>>,
        faction: impl Into<Cow<'static, str>>,
        radius: f32,
    ) -> Self {
        Self { layer: layer.into(), faction: faction.into(), radius, cone: None }
    }

    /// Sets its [`cone`](Self::cone).
    #[must_use]
    pub fn with_cone(self, width: f32) -> Self {
        Self { cone: Some(width), ..self }
    }
}

/// A blank for an editor to fill in.
impl Default for Viewer {
    fn default() -> Self {
        Self::new("", "", 0.0)
    }
}

/// The viewers that are in the board's layers.
#[derive(Clone, Default)]
pub(crate) struct Viewers(EntityHashMap<Tracked>);

#[derive(Clone)]
struct Tracked {
    layer: Cow<'static, str>,
    id: ViewerId,
    /// What the layer was last given. Giving it again would cost a new look.
    given: (layers::Faction, [i32; 2], Sight),
}

impl Viewers {
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.keys().copied()
    }

    pub(super) fn place(
        &mut self,
        board: &mut Board,
        entity: Entity,
        viewer: &Viewer,
        pose: &Transform,
        plane: Plane,
        compass: &Compass,
    ) -> Result<(), Fault> {
        let at = locate(pose, plane, board.terrain().grid())?;
        let faction = find_faction(board, &viewer.faction)?;
        let all_round = Sight::new(viewer.radius);
        let sight =
            viewer.cone.map_or(all_round, |it| all_round.with_cone(compass.facing(pose), it));
        if self.0.get(&entity).is_some_and(|tracked| tracked.layer != viewer.layer) {
            self.remove(board, entity);
        }
        let layer = board.layer_mut::<Visibility>(&viewer.layer).ok_or_else(|| {
            Fault::new(Culprit::Viewer, format!("no visibility layer is named {:?}", viewer.layer))
        })?;
        let (given, placed) = ((faction, at, sight), layers::Viewer::new(faction, at, sight));
        let outcome = match self.0.get_mut(&entity) {
            Some(tracked) if tracked.given == given => Ok(()),
            Some(tracked) => layer.replace(tracked.id, placed).map(|()| tracked.given = given),
            None => layer.insert(placed).map(|id| {
                self.0.insert(entity, Tracked { layer: viewer.layer.clone(), id, given });
            }),
        };
        outcome.map_err(|error| Fault::new(Culprit::Viewer, error))
    }

    pub(super) fn remove(&mut self, board: &mut Board, entity: Entity) {
        if let Some(Tracked { layer, id, .. }) = self.0.remove(&entity) {
            // This fails only if the viewer is gone already, which is as good.
            _ = board.layer_mut::<Visibility>(&layer).map(|layer| layer.remove(id));
        }
    }

    pub(crate) fn remove_all(&mut self, board: &mut Board) {
        let mut entities: Vec<_> = self.entities().collect();
        entities.sort_unstable();
        entities.into_iter().for_each(|entity| self.remove(board, entity));
    }
}

fn find_faction(board: &Board, name: &str) -> Result<layers::Faction, Fault> {
    board.factions().and_then(|factions| factions.find(name)).ok_or_else(|| {
        let known =
            board.factions().into_iter().flat_map(|all| all.iter().filter_map(|it| all.name(it)));
        Fault::new(Culprit::Viewer, unknown("faction", name, known))
    })
}
