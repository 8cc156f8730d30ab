//! What a weapon hits, how hard and how far.

use defilade_grid::Class;
use defilade_influence::{Curve, Template};

use crate::ArmyError;
use crate::error::{MAX_NUMBER, MIN_DIVISOR, check_amount, check_range};

/// One of a [`Fighter`](crate::Fighter)'s weapons. Its numbers are checked where it is used.
///
/// Ranges are in world units, from the edge of one body to the edge of the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Weapon {
    /// The damage of one hit, before bonus and armour.
    pub damage: f32,
    /// The seconds from one shot to the next.
    pub cooldown: f32,
    /// How far it reaches.
    pub range: f32,
    /// How near a target may be.
    pub min_range: f32,
    /// How many hits make a shot. Armour counts against each.
    pub hits: u16,
    /// What each hit adds against a target that has one of `bonus_against`.
    pub bonus: f32,
    /// Bits of the targets' [attributes](crate::Fighter::attributes).
    pub bonus_against: u32,
    /// A bit for each class that it can hit.
    pub(crate) targets: u8,
}

impl Weapon {
    /// A weapon that can hit every class, once a shot, with no bonus and no least range.
    pub const fn new(damage: f32, cooldown: f32, range: f32) -> Self {
        let targets = u8::MAX;
        Self {
            damage,
            cooldown,
            range,
            min_range: 0.0,
            hits: 1,
            bonus: 0.0,
            bonus_against: 0,
            targets,
        }
    }

    /// Sets the classes that it can hit, such as only [`Class::FLYING`] for an anti-air gun.
    #[must_use]
    pub const fn with_targets(mut self, mut classes: &[Class]) -> Self {
        self.targets = 0;
        while let [class, rest @ ..] = classes {
            self.targets |= 1 << class.index();
            classes = rest;
        }
        self
    }

    /// Sets how near a target may be, as for artillery.
    #[must_use]
    pub const fn with_min_range(self, min_range: f32) -> Self {
        Self { min_range, ..self }
    }

    /// Sets how many hits make a shot.
    #[must_use]
    pub const fn with_hits(self, hits: u16) -> Self {
        Self { hits, ..self }
    }

    /// Adds `bonus` to each hit on a target that has one of these attributes.
    #[must_use]
    pub const fn with_bonus(self, bonus: f32, against: u32) -> Self {
        Self { bonus, bonus_against: against, ..self }
    }

    /// Whether it can hit a unit of this class.
    #[inline]
    pub const fn can_target(&self, class: Class) -> bool {
        self.targets >> class.index() & 1 == 1
    }

    /// The classes that it can hit.
    pub fn targets(&self) -> impl Iterator<Item = Class> + use<> {
        let weapon = *self;
        Class::ALL.into_iter().filter(move |&class| weapon.can_target(class))
    }

    /// Its damage a second, before bonus and armour: the usual strength of its threat.
    #[doc(alias = "dps")]
    pub fn rate(&self) -> f32 {
        self.damage * f32::from(self.hits) / self.cooldown
    }

    /// The template of its threat: 1 wherever it can hit, out to its very range, and then falling
    /// evenly to 0 over `fade`. It is in world units.
    ///
    /// `radii` is the shooter's radius plus that of the unit that will read the threat. A layer
    /// holds the values at the centres of cells, so with a `fade` of a cell or more, no part of a
    /// cell that reads 0 is in range. The threat fades inside the least range in the same way.
    ///
    /// ```text
    /// 1 ┤      ┌───────────────┐
    ///   │     ╱                 ╲
    /// 0 ┼────╯ │               │ ╰────  distance between centres
    ///     min_range + radii  range + radii
    /// ```
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn threat(&self, radii: f32, fade: f32) -> Result<Template, ArmyError> {
        self.check().and(check_amount("a radius", radii)).and(check_amount("a fade", fade))?;
        let (near, far) = (self.min_range + radii, self.range + radii);
        let radius = far + fade;
        let curve = if self.min_range == 0.0 {
            Curve::Plateau(far)
        } else if fade == 0.0 {
            Curve::Ring(near)
        } else {
            // A table joins its samples by lines, so the top is widened by one sample to stay at 1.
            let sample = radius / 4096.0;
            Curve::from_fn(|along| {
                let outside = (near - along * radius).max(along * radius - far) - sample;
                (1.0 - outside / fade).clamp(0.0, 1.0)
            })
        };
        Ok(Template::new(curve, radius)?.with_world_units())
    }

    /// Whether a target at this gap is in range.
    #[inline]
    pub(crate) fn reaches(&self, gap: f32) -> bool {
        (self.min_range..=self.range).contains(&gap)
    }

    pub(crate) fn check(&self) -> Result<(), ArmyError> {
        check_amount("a weapon's damage", self.damage)?;
        check_amount("a weapon's bonus", self.bonus)?;
        check_range("a weapon's cooldown", self.cooldown, MIN_DIVISOR..=MAX_NUMBER)?;
        check_amount("a weapon's range", self.range)?;
        check_range("a weapon's least range", self.min_range, 0.0..=self.range)
    }
}
