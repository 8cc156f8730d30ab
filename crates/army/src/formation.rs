//! The spots of a line, an arc or a ring.

use std::f64::consts::TAU;

use crate::body::{length, offset};
use crate::error::{MAX_NUMBER, MIN_DIVISOR, check_amount, check_count, check_point, check_range};
use crate::{ArmyError, Assigner};

/// The shape of a group's front rank. Those who do not fit in it stand in further ranks behind.
///
/// ```text
///    Line            Arc            Ring
///
///      F              F             o o
///                 o       o       o     o       F is `facing` or `focus`, and C is
///  o o C o o        o   o         o  C  o       `center`. The arc's `from` is below.
///    o o o            o             o o
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Formation {
    /// A straight line.
    Line {
        /// The middle of the front rank.
        center: [f32; 2],
        /// A point straight ahead of it.
        facing: [f32; 2],
        /// The most that a rank may measure, between the centres of the units at its ends.
        width: f32,
    },
    /// A concave, from all of which the focus is equally far.
    #[doc(alias = "concave")]
    Arc {
        /// What it bends round, such as the enemy or the mouth of a choke.
        focus: [f32; 2],
        /// A point on the side where the arc lies, such as where the group is now.
        from: [f32; 2],
        /// The front rank's distance from the focus, such as the weapons' range.
        radius: f32,
        /// The most that a rank may span, in degrees.
        degrees: f32,
    },
    /// A circle, with its units spread evenly. Further ranks lie outside it.
    #[doc(alias = "surround")]
    Ring {
        /// What it surrounds.
        center: [f32; 2],
        /// The first rank's distance from the centre.
        radius: f32,
    },
}

/// How many spots are tried for each that is wanted, before the ground is taken to be full.
const TRIES_PER_SPOT: usize = 64;

impl Formation {
    /// `count` world points, `spacing` apart or more: rank by rank, and each from its middle outward.
    /// [`Assigner::assign_nearest`] then says who goes where.
    ///
    /// Only points that pass `allowed` are taken, so [`Body::fits`](crate::Body::fits) keeps the
    /// formation out of walls. There are fewer than `count` if under one in 64 passes.
    ///
    /// # Errors
    /// If a number is out of range, the two points are the same, or `count` is over
    /// [`Assigner::MAX_SPOTS`].
    pub fn spots(
        &self,
        count: usize,
        spacing: f32,
        mut allowed: impl FnMut([f32; 2]) -> bool,
    ) -> Result<Vec<[f32; 2]>, ArmyError> {
        check_count("spots", count, Assigner::MAX_SPOTS)?;
        check_range("the spacing", spacing, MIN_DIVISOR..=MAX_NUMBER)?;
        let (origin, [x, y]) = self.axes()?;
        let (mut spots, mut tries) = (Vec::with_capacity(count), count * TRIES_PER_SPOT);
        let (mut rank, mut has_fallen_short) = (0, false);
        while spots.len() < count && tries > 0 {
            // A ring spreads its last few evenly, and so might try the same blocked angles for ever.
            let wanted = if has_fallen_short { usize::MAX } else { count - spots.len() };
            let tries_before = tries;
            for [along, across] in self.rank(rank, spacing.into(), wanted).take(tries) {
                let offset = [along * x - across * y, along * y + across * x];
                let spot = [0, 1].map(|axis| (f64::from(origin[axis]) + offset[axis]) as f32);
                tries -= 1;
                spots.extend(allowed(spot).then_some(spot));
                if spots.len() == count {
                    break;
                }
            }
            has_fallen_short |= tries_before - tries >= wanted;
            rank += 1;
        }
        Ok(spots)
    }

    /// Checks the numbers, and returns the origin and the direction from it towards the rear.
    fn axes(&self) -> Result<([f32; 2], [f64; 2]), ArmyError> {
        let (origin, rearward) = match *self {
            Self::Line { center, facing, width } => {
                check_point(facing).and(check_amount("a formation's width", width))?;
                (center, offset(facing, center))
            }
            Self::Arc { focus, from, radius, degrees } => {
                check_point(from).and(check_amount("a radius", radius))?;
                check_range("an arc's degrees", degrees, 0.0..=360.0)?;
                (focus, offset(focus, from))
            }
            Self::Ring { center, radius } => {
                check_amount("a radius", radius)?;
                (center, [1.0, 0.0])
            }
        };
        check_point(origin)?;
        if rearward == [0.0; 2] {
            return Err(ArmyError::NoDirection);
        }
        Ok((origin, rearward.map(|part| part / length(rearward))))
    }

    /// The spots of one rank, at least one, as offsets towards the rear and to the side.
    fn rank(&self, rank: u32, spacing: f64, wanted: usize) -> impl Iterator<Item = [f64; 2]> {
        let depth = f64::from(rank) * spacing;
        // How many whole steps fit in a span. The margin keeps one that fits exactly.
        let steps = |span: f64, step: f64| (span / step + 1e-6).min(1e9) as usize;
        // The angle between two spots that are `spacing` apart on a circle.
        let angle = |radius: f64| match spacing / (2.0 * radius) {
            sine if sine <= 1.0 => 2.0 * libm::asin(sine),
            _ => TAU,
        };
        let (room, step, radius) = match *self {
            Self::Line { width, .. } => (steps(width.into(), spacing) + 1, spacing, None),
            Self::Arc { radius, degrees, .. } => {
                let radius = f64::from(radius) + depth;
                let (span, step) = (f64::from(degrees).to_radians(), angle(radius));
                ((steps(span, step) + 1).min(steps(TAU, step)), step, Some(radius))
            }
            Self::Ring { radius, .. } => {
                let radius = f64::from(radius) + depth;
                let room = steps(TAU, angle(radius)).min(wanted);
                (room, TAU / room as f64, Some(radius))
            }
        };
        // A rank that will not be full is centred on those who are left.
        let is_even = room.min(wanted) % 2 == 0;
        let room = room - usize::from(is_even != (room % 2 == 0));
        (0..room).map(move |place| {
            let out = if is_even { (place / 2) as f64 + 0.5 } else { place.div_ceil(2) as f64 };
            let side = if place % 2 == 0 { out * step } else { -out * step };
            radius.map_or([depth, side], |it| [it * libm::cos(side), it * libm::sin(side)])
        })
    }
}
