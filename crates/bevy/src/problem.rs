//! Tells the game what is wrong, once.

use std::fmt::{self, Display};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::prelude::*;
use defilade_scenario::ScenarioError;

/// Something that the plugin refused, such as a bad file or a unit off the map. It is logged too.
///
/// Each of an entity's components is reported once, and again only under new rules. Its transform
/// is reported only once.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The entity at fault, if one is.
    pub entity: Option<Entity>,
    /// What is wrong, on one line.
    pub message: String,
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(f, "entity {entity}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// The component at fault.
#[derive(Clone, Copy)]
pub(crate) enum Culprit {
    Transform,
    Unit,
    Viewer,
    Obstacle,
    RouteRequest,
}

impl Culprit {
    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// What is wrong with an entity.
pub(crate) struct Fault {
    culprit: Culprit,
    message: String,
}

impl Fault {
    #[cold]
    pub(crate) fn new(culprit: Culprit, message: impl Display) -> Self {
        Self { culprit, message: message.to_string() }
    }

    /// For a pose that is in no cell.
    #[cold]
    pub(crate) fn misplaced(pose: &Transform) -> Self {
        match pose.is_finite() {
            true => Self::new(Culprit::Transform, format!("{} is off the map", pose.translation)),
            false => Self::new(Culprit::Transform, "its transform is not finite"),
        }
    }

    /// The board names a unit by its id, which means nothing to the game.
    #[cold]
    pub(crate) fn of_unit(error: &ScenarioError) -> Self {
        let (cause, prefix) = (error.cause(), format!("unit {}: ", error.unit().unwrap_or(0)));
        Self::new(Culprit::Unit, cause.strip_prefix(&prefix).unwrap_or(&cause))
    }
}

/// A bit for each [`Culprit`] that has been reported. It is no part of the board, so that a rollback
/// does not report the same again.
#[derive(Resource, Default)]
pub(crate) struct Reported(EntityHashMap<u8>);

#[derive(SystemParam)]
pub(crate) struct Reporter<'w> {
    reported: ResMut<'w, Reported>,
    problems: MessageWriter<'w, Problem>,
}

impl Reporter<'_> {
    pub(crate) fn of_entity(&mut self, entity: Entity, Fault { culprit, message }: Fault) {
        let reported = self.reported.0.entry(entity).or_default();
        if *reported & culprit.bit() == 0 {
            *reported |= culprit.bit();
            let problem = Problem { entity: Some(entity), message };
            log::warn!("{problem}");
            self.problems.write(problem);
        }
    }

    pub(crate) fn of_board(&mut self, error: &impl Display) {
        let problem = Problem { entity: None, message: error.to_string() };
        log::error!("{problem}");
        self.problems.write(problem);
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        self.reported.0.remove(&entity);
    }

    /// What was wrong under the old rules may be wrong in another way under the new.
    pub(crate) fn note_new_rules(&mut self) {
        self.reported.0.values_mut().for_each(|bits| *bits &= Culprit::Transform.bit());
    }
}
