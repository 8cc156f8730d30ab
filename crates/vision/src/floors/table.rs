//! The lines to another floor, worked out once as lists of what would stop each.
//!
//! A table holds the first quadrant, for one number of slabs, and serves lines that climb and lines
//! that fall alike. It counts floors as *levels*: how many slabs lie between them and the viewer.
//!
//! A line is clear if either of its two nudged forms is. Where it meets a slab just as it crosses a
//! side or a corner, it may pass the slab in any of the cells there, and one clear choice is enough.

use std::sync::OnceLock;

use super::{crossings, slabs_by};
use crate::lattice::{Lattice, Offset, Place, Sector};
use crate::line::steps_to;
use crate::ray_table::MAX_DEPTH;

/// What is true of a cell on one level.
pub(super) type Facts = u16;

/// Bit `n` is a thin wall on side `n`.
pub(super) const THIN_WALLS: Facts = 0b11_1111;
pub(super) const OPAQUE: Facts = 1 << 6;
pub(super) const PARTIAL_COVER: Facts = 1 << 7;
/// A slab lies between it and the level before.
pub(super) const SLAB: Facts = 1 << 8;
/// The diagonal step into it passes between two opaque squares, and that counts.
pub(super) const SEALED: Facts = 1 << 9;

/// Lines through more slabs than this have no table.
const MAX_SLABS: usize = 7;

/// The columns and rows of a level. They start at -1, as lines on hexes stray just outside the quadrant.
pub(super) const SIDE: usize = 2 * MAX_DEPTH + 2;

/// The number of the cell at an offset on a level.
#[inline(always)]
pub(super) fn slot([x, y]: Offset, level: usize) -> usize {
    (level * SIDE + (y + 1) as usize) * SIDE + (x + 1) as usize
}

/// Some facts about one cell, any of which stops a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Probe {
    /// See [`slot`].
    pub(super) slot: u16,
    pub(super) facts: Facts,
}

/// A line that is nudged one way.
#[derive(PartialEq)]
pub(super) struct Nudged {
    /// For each slab, the probes of each way to pass it.
    pub(super) slabs: Vec<Vec<Vec<Probe>>>,
    /// The probes of the rest of the line.
    pub(super) rest: Vec<Probe>,
}

pub(super) struct Table {
    /// Each centre, the nearest first, with the lines to it: one if the nudge makes no difference.
    pub(super) lines: Vec<(Offset, Vec<Nudged>)>,
}

impl Table {
    /// `None` if there are too many slabs.
    pub(super) fn get(lattice: Lattice, slabs: i32) -> Option<&'static Self> {
        static TABLES: [[OnceLock<Table>; MAX_SLABS]; 3] =
            [const { [const { OnceLock::new() }; MAX_SLABS] }; 3];
        let table = TABLES[lattice as usize].get(slabs as usize - 1)?;
        Some(table.get_or_init(|| Self::new(lattice, slabs)))
    }

    fn new(lattice: Lattice, slabs: i32) -> Self {
        let is_hex = lattice != Lattice::Squares;
        let range = 0..=2 * MAX_DEPTH as i32;
        let mut cells: Vec<_> = (range.clone().flat_map(|y| range.clone().map(move |x| [x, y])))
            .filter(|&[x, y]| !is_hex || (x + y) % 2 == 0)
            .filter(|&cell| lattice.length(cell) <= lattice.max_length(MAX_DEPTH as f32))
            .collect();
        cells.sort_unstable_by_key(|&cell| lattice.length(cell));
        let lines = cells.iter().map(|&end| {
            let line = Line { lattice, end, slabs };
            let place = lattice.places(end).next();
            let both = place.map(|(sector, at)| [0, 1].map(|lean| line.nudged(sector, at, lean)));
            let mut both: Vec<_> = both.into_iter().flatten().collect();
            both.dedup();
            (end, both)
        });
        Self { lines: lines.collect() }
    }
}

/// The line to one centre, while its table is made.
struct Line {
    lattice: Lattice,
    end: Offset,
    slabs: i32,
}

impl Line {
    fn nudged(&self, sector: Sector, end: Place, lean: i32) -> Nudged {
        let mut rest = Vec::new();
        for (place, turns) in steps_to(end, lean) {
            let mut add_at = |halves: i32, facts| {
                for level in slabs_by(self.slabs, halves.into(), (2 * end.depth).into()) {
                    add(&mut rest, sector.offset(place), level, facts);
                }
            };
            if place.depth < end.depth {
                add_at(2 * place.depth, OPAQUE | PARTIAL_COVER);
            }
            if turns && self.lattice == Lattice::Squares {
                add_at(2 * place.depth - 1, SEALED);
            }
        }
        let sides: Vec<_> =
            crossings(self.lattice, self.end, self.slabs, sector.is_clockwise(lean)).collect();
        for &(cell, side, [level, _]) in sides.iter().filter(|(.., [one, other])| one == other) {
            add(&mut rest, cell, level, 1 << side);
        }
        let slabs = (0..self.slabs).map(|slab| {
            // The sides that the line crosses just at this slab.
            let first = sides.partition_point(|&(.., [_, most])| most <= slab);
            let last = sides.partition_point(|&(.., [least, _])| least <= slab);
            let passing_before = |next: usize| {
                let mut probes = self.hole(sides.get(next).map_or(self.end, |it| it.0), slab);
                for (number, &(cell, side, _)) in sides.iter().enumerate().take(last).skip(first) {
                    add(&mut probes, cell, slab + i32::from(number >= next), 1 << side);
                }
                probes
            };
            (first..=last).map(passing_before).collect()
        });
        Nudged { slabs: slabs.collect(), rest }
    }

    /// A slab is passed through air, with no wall above it or below it but the line's own ends.
    fn hole(&self, cell: Offset, slab: i32) -> Vec<Probe> {
        let mut probes = Vec::new();
        add(&mut probes, cell, slab + 1, SLAB);
        for level in [slab, slab + 1] {
            if ![([0, 0], 0), (self.end, self.slabs)].contains(&(cell, level)) {
                add(&mut probes, cell, level, OPAQUE);
            }
        }
        probes
    }
}

fn add(probes: &mut Vec<Probe>, cell: Offset, level: i32, facts: Facts) {
    let slot = slot(cell, level as usize) as u16;
    match probes.iter_mut().find(|probe| probe.slot == slot) {
        Some(probe) => probe.facts |= facts,
        None => probes.push(Probe { slot, facts }),
    }
}
