//! Tests the lines of a [`Table`] against a scene, in all four quadrants at once.
//!
//! Each cell in range is read once, into a word that has a lane of [`Facts`] for each quadrant's
//! mirror image of it. A probe is then one load and one mask.

use defilade_grid::{Cell, Opacity, Topology};

use super::table::{
    Facts, Nudged, OPAQUE, PARTIAL_COVER, Probe, SEALED, SIDE, SLAB, THIN_WALLS, Table, slot,
};
use crate::Scene;
use crate::lattice::{Lattice, Offset, Quadrant};
use crate::ray_table::MAX_DEPTH;
use crate::viewer::Viewer;

/// A 16-bit lane for each [`Quadrant`].
type Lanes = u64;

/// The lowest bit of each lane.
const EACH: Lanes = 0x0001_0001_0001_0001;

#[derive(Clone, Debug, Default)]
pub(super) struct Prober {
    /// By [`slot`].
    facts: Vec<[Facts; 4]>,
    /// For each slot of level 0 that is in reach: bit 0 of a lane is set if the line there is clear,
    /// and bit 1 if that is known.
    verdicts: Vec<Lanes>,
    /// The lattice and the greatest length of the lines that were tested, if any were.
    reach: Option<(Lattice, u32)>,
}

impl Prober {
    /// Tests the lines to the floor that is so many `floors` above the viewer's.
    pub(super) fn test(&mut self, viewer: &Viewer<impl Scene>, floors: i32) {
        self.reach = None;
        let Some(table) = Table::get(viewer.lattice, floors.abs()) else { return };
        let across = (viewer.grid.width() + viewer.grid.floor_height()) as usize;
        let radius = viewer.sight.radius().min(across.min(MAX_DEPTH) as f32);
        let (lattice, max_length) = (viewer.lattice, viewer.lattice.max_length(radius));
        self.read(viewer, radius, floors);
        self.verdicts.resize(SIDE * SIDE, 0);
        for (end, lines) in table.lines.iter().take_while(|it| lattice.length(it.0) <= max_length) {
            let verdicts = lines.iter().map(|line| self.follow(line));
            let [clear, open] = verdicts.fold([0; 2], |a, b| [a[0] | b[0], a[1] | b[1]]);
            self.verdicts[slot(*end, 0)] = clear | (clear | open ^ EACH) << 1;
        }
        self.reach = Some((lattice, max_length));
    }

    /// Whether the line to `end` is clear, or `None` if it must be walked to tell.
    #[inline(always)]
    pub(super) fn verdict(&self, end: Offset) -> Option<bool> {
        self.reach.filter(|&(lattice, max_length)| lattice.length(end) <= max_length)?;
        let lane = self.verdicts[slot(end.map(i32::abs), 0)] >> (16 * Quadrant::of(end).index());
        (lane & 2 != 0).then_some(lane & 1 != 0)
    }

    /// Reads the cells within `radius` on each level.
    fn read(&mut self, viewer: &Viewer<impl Scene>, radius: f32, floors: i32) {
        let (lattice, levels) = (viewer.lattice, floors.unsigned_abs() as usize + 1);
        let [columns, rows] = lattice.halving().map(|half| (radius as i32) << half);
        let row = |y, level| slot([-1, y], level)..slot([columns, y], level) + 1;
        self.facts.resize(self.facts.len().max(levels * SIDE * SIDE), [0; 4]);
        let own = viewer.grid.floor_of(viewer.grid.position(viewer.home));
        for level in 0..levels {
            // What is not read is off the map.
            (-1..=rows).for_each(|y| self.facts[row(y, level)].fill([OPAQUE | SLAB; 4]));
            let up = level as i32 * floors.signum();
            viewer.for_each_run(own.saturating_add_signed(up), radius, |run| {
                for (cell, offset) in viewer.offsets(run, up) {
                    self.write(lattice, offset, level, facts_of(viewer.scene, cell));
                }
            });
        }
        if floors < 0 {
            // A slab was read with the floor above it, which a falling line leaves as it meets it.
            for (level, y) in (1..levels).rev().flat_map(|it| (-1..=rows).map(move |y| (it, y))) {
                for slot in row(y, level) {
                    let (above, own) = (self.facts[slot - SIDE * SIDE], self.facts[slot]);
                    self.facts[slot] = [0, 1, 2, 3].map(|it| own[it] & !SLAB | above[it] & SLAB);
                }
            }
        }
        if viewer.seals_corners {
            for (level, y) in (0..levels).flat_map(|it| (1..=rows).map(move |y| (it, y))) {
                for slot in row(y, level).skip(2) {
                    let beside = [self.facts[slot - 1], self.facts[slot - SIDE]];
                    for (lane, facts) in self.facts[slot].iter_mut().enumerate() {
                        *facts |=
                            SEALED * Facts::from(beside[0][lane] & beside[1][lane] & OPAQUE != 0);
                    }
                }
            }
        }
    }

    /// Puts a cell's facts in the lane of each quadrant whose lines may touch it.
    #[inline(always)]
    fn write(&mut self, lattice: Lattice, offset: Offset, level: usize, facts: Facts) {
        let mut write = |quadrant: Quadrant| {
            let image = quadrant.mirror(offset);
            if image[0] >= -1 && image[1] >= -1 {
                self.facts[slot(image, level)][quadrant.index()] = if facts & THIN_WALLS == 0 {
                    facts
                } else {
                    mirrored(facts, lattice, quadrant)
                };
            }
        };
        if offset[0].abs() > 1 && offset[1].abs() > 1 {
            write(Quadrant::of(offset));
        } else {
            Quadrant::ALL.into_iter().for_each(write);
        }
    }

    /// The lanes in which a line is clear, and those in which nothing but partial cover is on it.
    #[inline]
    fn follow(&self, line: &Nudged) -> [Lanes; 2] {
        let any_way = |ways: &Vec<Vec<Probe>>| {
            ways.iter().fold(0, |open, probes| open | empty_lanes(self.met(probes)))
        };
        let open = line.slabs.iter().fold(EACH, |open, ways| open & any_way(ways));
        if open == 0 {
            return [0; 2];
        }
        let met = self.met(&line.rest);
        [met, met & !(EACH * Lanes::from(PARTIAL_COVER))].map(|met| open & empty_lanes(met))
    }

    #[inline]
    fn met(&self, probes: &[Probe]) -> Lanes {
        let found = |probe: &Probe| {
            let [a, b, c, d] = self.facts[usize::from(probe.slot)].map(Lanes::from);
            (a | b << 16 | c << 32 | d << 48) & (EACH * Lanes::from(probe.facts))
        };
        probes.iter().fold(0, |met, probe| met | found(probe))
    }
}

/// The lowest bit of each lane that has no fact. Adding carries any fact into the lane's top bit.
#[inline]
fn empty_lanes(lanes: Lanes) -> Lanes {
    !(lanes + EACH * 0x7FFF) >> 15 & EACH
}

/// Here [`SLAB`] is for the slab under the cell.
#[inline(always)]
fn facts_of(scene: &impl Scene, cell: Cell) -> Facts {
    let percent = scene.opacity(cell).percent();
    let walls = if scene.has_thin_walls() { scene.thin_walls(cell) } else { 0 };
    (Facts::from(walls) & THIN_WALLS)
        | (OPAQUE * Facts::from(percent == Opacity::OPAQUE.percent()))
        | (PARTIAL_COVER * Facts::from(percent > 0))
        | (SLAB * Facts::from(!scene.is_air(cell)))
}

/// The same facts, with each thin wall on the side that is its image in a quadrant.
fn mirrored(facts: Facts, lattice: Lattice, quadrant: Quadrant) -> Facts {
    let walled = lattice.sides().iter().enumerate().filter(|(side, _)| facts >> side & 1 == 1);
    let images = walled.filter_map(|(_, &step)| lattice.side_of(quadrant.mirror(step)));
    images.fold(facts & !THIN_WALLS, |facts, side| facts | 1 << side)
}
