//! The four kinds of unit.

use defilade::prelude::*;

/// What a unit is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Tanks, which cannot hit fliers.
    Attack,
    /// Infantry.
    Defend,
    /// A walker that founds a base where it finds free ore.
    Expand,
    /// A flier.
    Scout,
}

impl Job {
    /// Every job, in order.
    pub const ALL: [Self; 4] = [Self::Attack, Self::Defend, Self::Expand, Self::Scout];

    /// How its units move.
    pub fn class(self) -> Class {
        [Class::TRACKED, Class::WALKING, Class::WALKING, Class::FLYING][self as usize]
    }

    pub(super) fn strength(self) -> f32 {
        [2.0, 1.0, 0.2, 0.4][self as usize]
    }

    /// In cells a second.
    pub(super) fn speed(self) -> f32 {
        [3.0, 2.5, 2.5, 6.0][self as usize]
    }

    pub(super) fn targets(self) -> &'static [Class] {
        if self == Self::Attack { &[Class::WALKING, Class::TRACKED] } else { &Class::ALL }
    }
}
