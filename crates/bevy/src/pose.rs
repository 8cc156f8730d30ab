//! Where entities are in the world, and which of them have moved.
//!
//! `GlobalTransform` is not used. Bevy works it out once a frame, after the fixed ticks, so in a tick
//! it is out of date by an amount that depends on the frame rate, and a new entity's is the origin.

use std::iter::successors;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::prelude::*;
use defilade::grid::{Grid, Topology};

use crate::Plane;
use crate::problem::Fault;

/// An entity's transform, and the parent that it is relative to.
pub(crate) type Link = (Ref<'static, Transform>, Option<Ref<'static, ChildOf>>);

/// The entities that have a component, and a place.
pub(crate) type Placed<'w, 's, C> = Query<'w, 's, (Entity, Ref<'static, C>, Link)>;

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    links: Query<'w, 's, Link, Allow<Disabled>>,
}

impl Poses<'_, '_> {
    /// An entity's transform in the world.
    pub(crate) fn get(&self, entity: Entity) -> Option<Transform> {
        self.lineage(entity).map(|(local, _)| *local).reduce(|pose, parent| parent * pose)
    }

    /// Visits each entity whose component or pose has changed since the system last ran, or each one
    /// if `visits_all`.
    #[inline]
    pub(crate) fn for_each_changed<C: Component>(
        &self,
        entities: &Placed<C>,
        visits_all: bool,
        mut visit: impl FnMut(Entity, &C, &Transform),
    ) {
        // Siblings are often stored side by side, as when a whole level has one root.
        let mut last_parent = (Entity::PLACEHOLDER, false);
        entities.iter().for_each(|(entity, component, (local, child_of))| {
            let is_due = visits_all || local.is_changed() || component.is_changed();
            let Some(child_of) = child_of else {
                if is_due {
                    visit(entity, &component, &local);
                }
                return;
            };
            if last_parent.0 != child_of.parent() {
                last_parent = (child_of.parent(), self.has_moved(child_of.parent()));
            }
            if is_due || child_of.is_changed() || last_parent.1 {
                visit(entity, &component, &self.get(entity).unwrap_or(*local));
            }
        });
    }

    fn has_moved(&self, entity: Entity) -> bool {
        self.lineage(entity).any(|(local, child_of)| {
            local.is_changed() || child_of.is_some_and(|it| it.is_changed())
        })
    }

    /// An entity and its ancestors, as far up as they have transforms.
    fn lineage(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (Ref<'_, Transform>, Option<Ref<'_, ChildOf>>)> {
        successors(self.links.get(entity).ok(), |(_, child_of)| {
            self.links.get(child_of.as_ref()?.parent()).ok()
        })
    }
}

/// The position of the cell that a pose stands in.
pub(crate) fn locate(pose: &Transform, plane: Plane, grid: &Grid) -> Result<[i32; 2], Fault> {
    let at = grid.position_at(plane.to_board(pose.translation));
    at.filter(|_| pose.is_finite()).ok_or_else(|| Fault::misplaced(pose))
}

/// Losing a parent moves an entity, and being enabled brings it back, but neither leaves a changed
/// component behind. So its transform is marked.
pub(crate) fn observe_hidden_moves(app: &mut App) {
    app.add_observer(
        |event: On<Remove, (ChildOf, Disabled)>,
         mut all: Query<&mut Transform, Allow<Disabled>>| {
            if let Ok(mut transform) = all.get_mut(event.entity) {
                transform.set_changed();
            }
        },
    );
}
