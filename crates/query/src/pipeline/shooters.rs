//! The terms that depend on an area's shooters: cover, shots and flanks.
//!
//! Each needs to know which candidates have a line of fire with each enemy, peeking included. A
//! field of view from the enemy's cell, and one from each cell that it may lean into, settles that
//! for most of them. Only a candidate that has full cover of its own is then tried line by line.

use std::mem;

use defilade_grid::{Cover, Terrain, Topology};
use defilade_vision::Sight;

use super::visibility::BoundingCircle;
use super::{FixedEnd, Scratch};
use crate::candidates::{LANES, Lanes, cell_in, refill, set_bits};
use crate::cover::{Geometry, Unit, leaning};
use crate::error::QueryError;
use crate::recipe::ShooterTerm;

/// Scratch for one strip.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StripCover {
    /// The sides with half and full cover, of each cell.
    sides: [[u8; 2]; LANES],
    /// The lanes whose cells have full cover on some side, and so may lean.
    may_lean: u32,
    /// The lanes that have a line of fire with the enemy in hand.
    in_line: u32,
}

impl Scratch {
    /// Puts a term's values in [`values`](Self::values).
    pub(super) fn read_shooter_term<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        shooters: &[(T::Pos, Sight)],
        term: ShooterTerm,
    ) -> Result<(), QueryError> {
        let geometry = &Geometry::new(terrain)?;
        let circle = self.bounding_circle(terrain.topology());
        refill(&mut self.covers, self.candidates.strips.len(), StripCover::default());
        for (&strip, cover) in self.candidates.strips.iter().zip(&mut self.covers) {
            for lane in set_bits(strip.bits) {
                cover.sides[lane] = terrain.cover_sides(cell_in(strip, lane));
                cover.may_lean |= u32::from(cover.sides[lane][1] != 0) << lane;
            }
        }
        let with_no_shooters = if term == ShooterTerm::Cover { 1.0 } else { 0.0 };
        refill(&mut self.values, self.candidates.strips.len(), Lanes([with_no_shooters; LANES]));

        for &(at, their_weapon) in shooters {
            let enemy = geometry.locate(at)?;
            let (end, weapon) = match term {
                ShooterTerm::Cover => (FixedEnd::Viewer, their_weapon),
                ShooterTerm::Shots(weapon) | ShooterTerm::Flanks(weapon) => {
                    (FixedEnd::Target, weapon)
                }
            };
            let mut covers = mem::take(&mut self.covers);
            let outcome =
                self.find_lines_of_fire(terrain, circle, (end, enemy), weapon, &mut covers);
            self.covers = covers;
            outcome?;
            let strips = self.candidates.strips.iter().zip(&self.covers);
            for ((&strip, cover), values) in strips.zip(&mut self.values) {
                for lane in set_bits(cover.in_line) {
                    let (cell, value) = (cell_in(strip, lane), &mut values.0[lane]);
                    *value = match term {
                        ShooterTerm::Cover => {
                            let unit = Unit { cell, sides: cover.sides[lane] };
                            value.min(worth(geometry.cover(unit, enemy.cell)))
                        }
                        ShooterTerm::Flanks(_) if geometry.cover(enemy, cell) != Cover::None => {
                            *value
                        }
                        ShooterTerm::Shots(_) | ShooterTerm::Flanks(_) => *value + 1.0,
                    };
                }
            }
        }
        Ok(())
    }

    /// Sets [`StripCover::in_line`] for one enemy, who is at the given end of each shot.
    fn find_lines_of_fire<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        circle: Option<BoundingCircle>,
        (end, enemy): (FixedEnd, Unit),
        weapon: Sight,
        covers: &mut [StripCover],
    ) -> Result<(), QueryError> {
        let geometry = &Geometry::new(terrain)?;
        let fixed = |cell| (end, terrain.topology().position(cell));
        self.visit_sight(terrain, circle, fixed(enemy.cell), weapon, |_, number, lanes| {
            covers[number].in_line = lanes;
        })?;

        for side in set_bits(geometry.lean_sides(enemy, u8::MAX).into()) {
            let leans_to_shoot = |cell| {
                geometry.lean_sides(enemy, geometry.sides_facing(enemy.cell, cell)) >> side & 1 == 1
                    && geometry.is_in_range(enemy.cell, cell, weapon)
            };
            let stance = fixed(geometry.grid.step_targets(enemy.cell)[side]);
            self.visit_sight(
                terrain,
                circle,
                stance,
                leaning(weapon),
                |&mut strip, number, lanes| {
                    let in_line = &mut covers[number].in_line;
                    for lane in set_bits(lanes & !*in_line) {
                        *in_line |= u32::from(leans_to_shoot(cell_in(strip, lane))) << lane;
                    }
                },
            )?;
        }

        for (&strip, cover) in self.candidates.strips.iter().zip(covers) {
            for lane in set_bits(cover.may_lean & !cover.in_line) {
                let unit = Unit { cell: cell_in(strip, lane), sides: cover.sides[lane] };
                let shot = match end {
                    FixedEnd::Viewer => geometry.peek(enemy, unit, weapon),
                    FixedEnd::Target => geometry.peek(unit, enemy, weapon),
                };
                cover.in_line |= u32::from(shot.is_some()) << lane;
            }
        }
        Ok(())
    }
}

fn worth(cover: Cover) -> f32 {
    match cover {
        Cover::None => 0.0,
        Cover::Half => 0.5,
        Cover::Full => 1.0,
    }
}
