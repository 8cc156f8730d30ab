//! Sight between the floors of a building.
//!
//! Eyes are half way up their storey, so a line to another floor passes through each slab between
//! at a fixed share of its length. It needs open air there, and each stretch of it is stopped by the
//! walls of the floor that it is on.
//!
//! ```text
//!   floor 1      A - _
//!   its slab   =======  - _  =======     A sees B if the cell of floor 1 that lies half way
//!   floor 0                 - B          between them is open air.
//! ```
//!
//! Heights play no part, and walls are seen by their centres, so this sight is always symmetric.
//!
//! A line of sight walks its one line. A look takes its lines from a [`table`], tests them with
//! [`probe`], and walks only those that are beyond the table or that cross partial cover.

mod probe;
mod table;

use defilade_grid::{Cell, Footprint, Opacity, Run, Strip, Topology};
use probe::Prober;

use crate::Scene;
use crate::lattice::{Lattice, Offset, Place, Sector, add};
use crate::line::steps_to;
use crate::viewer::Viewer;

/// Scratch for a look at other floors.
#[derive(Clone, Debug, Default)]
pub(crate) struct FloorScratch {
    own_floor: Footprint,
    lines: Prober,
}

impl<S: Scene> Viewer<'_, S> {
    /// How many floors above the viewer a cell is.
    #[inline]
    pub(crate) fn floors_up_to(&self, cell: Cell) -> i32 {
        let floor = |cell| self.grid.floor_of(self.grid.position(cell)) as i32;
        if self.grid.floors() == 1 { 0 } else { floor(cell) - floor(self.home) }
    }

    /// Visits the cells in range on a floor, in order.
    pub(crate) fn for_each_in_range(&self, floor: u32, mut visit: impl FnMut(Cell)) {
        self.for_each_run(floor, self.sight.radius(), |run| run.cells().for_each(&mut visit));
    }

    fn for_each_run(&self, floor: u32, radius: f32, visit: impl FnMut(Run)) {
        let (frame, grid) = (self.grid.frame(), self.grid);
        let row = grid.on_floor(grid.position(self.home), floor)[1] - grid.first()[1];
        let center = frame.cell(frame.column_row(self.home)[0], row as usize);
        grid.disc(center, radius, visit);
    }

    /// Adds to `seen`, which holds what is seen on the viewer's own floor, the cells on the others.
    pub(crate) fn add_other_floors(&self, seen: &mut Footprint, scratch: &mut FloorScratch) {
        let own = self.grid.floor_of(self.grid.position(self.home));
        let has_air = |&floor: &u32| {
            let mut found = false;
            self.for_each_in_range(floor, |cell| found = found || self.scene.is_air(cell));
            found
        };
        // The slab under a floor belongs to that floor, and a whole one hides all beyond it.
        let lowest = (1..=own).rev().take_while(has_air).last().map_or(own, |floor| floor - 1);
        let highest = (own + 1..self.grid.floors()).take_while(has_air).last().unwrap_or(own);
        if lowest == highest {
            return;
        }
        let FloorScratch { own_floor, lines } = scratch;
        own_floor.clone_from(seen);
        seen.clear();
        for floor in lowest..=highest {
            let floors = floor as i32 - own as i32;
            if floors == 0 {
                own_floor.strips().iter().for_each(|strip| seen.push(strip.start, strip.bits));
                continue;
            }
            // Where a look can meet itself round a seam, a cell may have several offsets.
            if self.meets_itself_within(self.depth.saturating_add(1)) {
                self.for_each_in_range(floor, |cell| {
                    if self.sees_on_other_floor(cell, floors) {
                        seen.push_cell(self.grid.frame(), cell, None);
                    }
                });
                continue;
            }
            lines.test(self, floors);
            self.for_each_run(floor, self.sight.radius(), |run| {
                for strip in Strip::covering(run) {
                    let mut bits = 0;
                    for (bit, (_, end)) in self.offsets(strip.run(), floors).enumerate() {
                        let is_clear =
                            || lines.verdict(end).unwrap_or_else(|| self.walk(end, floors));
                        bits |= u32::from(self.faces(end) && is_clear()) << bit;
                    }
                    seen.push(strip.start, bits);
                }
            });
        }
    }

    /// Whether the viewer sees a cell that is so many `floors` above its own.
    pub(crate) fn sees_on_other_floor(&self, cell: Cell, floors: i32) -> bool {
        self.scene.has_air()
            && self.any_way(self.offset_from_above(cell, floors), |end| {
                self.faces(end) && self.walk(end, floors)
            })
    }

    /// Whether the line is clear to the place that is so many `floors` above an offset.
    #[inline(never)]
    fn walk(&self, end: Offset, floors: i32) -> bool {
        let (slabs, up, storey) = (floors.abs(), floors > 0, self.storey());
        let line = Climb { viewer: self, end, slabs, up, storey };
        line.may_find_air() && line.is_clear()
    }

    /// The offset in y from a cell to the one above it.
    #[inline]
    fn storey(&self) -> i32 {
        let rows = self.grid.on_floor(self.grid.first(), 1)[1] - self.grid.first()[1];
        rows << self.lattice.halving()[1]
    }

    /// The offset, as seen from above, of a cell that is so many `floors` above the viewer's.
    #[inline]
    fn offset_from_above(&self, cell: Cell, floors: i32) -> Offset {
        add(self.offset_of(cell), [0, -floors * self.storey()])
    }

    /// The cells of a run on such a floor, with their offsets from above. The run must be less than
    /// half way round a wrapped map from the viewer.
    #[inline(always)]
    fn offsets(&self, run: Run, floors: i32) -> impl Iterator<Item = (Cell, Offset)> + use<S> {
        let [x, y] = self.shortest(self.offset_from_above(run.start(), floors));
        let [across, down] = self.lattice.halving();
        // Every other flat hex is half a row up or down from the first.
        let zigzag = down as i32 * (1 - 2 * ((self.origin[1] + y) & 1));
        run.cells().zip(0..).map(move |(cell, n)| (cell, [x + (n << across), y + (n & 1) * zigzag]))
    }
}

/// How many of a line's `slabs` are behind it at a share of its length. At a slab it is either number.
fn slabs_by(slabs: i32, part: i64, whole: i64) -> [i32; 2] {
    let halves = 2 * i64::from(slabs) * part + whole;
    [(halves - 1) / (2 * whole), halves / (2 * whole)].map(|slabs| slabs as i32)
}

/// Each cell that the line to `end` leaves, the side that it leaves by, and the slabs behind it there.
fn crossings(
    lattice: Lattice,
    end: Offset,
    slabs: i32,
    is_clockwise: bool,
) -> impl Iterator<Item = (Offset, usize, [i32; 2])> {
    lattice.cells_along(end, is_clockwise).map(move |(offset, side)| {
        let step = lattice.sides()[side];
        let middle = lattice.dot(add(add(offset, offset), step), step);
        (offset, side, slabs_by(slabs, middle, 2 * lattice.dot(end, step)))
    })
}

/// The line from a viewer to a centre on another floor.
struct Climb<'a, S> {
    viewer: &'a Viewer<'a, S>,
    /// The end's offset as seen from above.
    end: Offset,
    /// How many slabs it passes through.
    slabs: i32,
    up: bool,
    /// The offset in y from a cell to the one above it.
    storey: i32,
}

impl<S: Scene> Climb<'_, S> {
    /// The offset, in the frame, of a place on the floor that lies beyond so many slabs.
    fn beyond(&self, offset: Offset, slabs: i32) -> Offset {
        add(offset, [0, if self.up { slabs } else { -slabs } * self.storey])
    }

    fn is_air(&self, offset: Offset, slab: i32) -> bool {
        let upper = self.viewer.cell_anywhere(self.beyond(offset, slab + i32::from(self.up)));
        upper.is_some_and(|cell| self.viewer.scene.is_air(cell))
    }

    /// A quick test that spares most lines their walk: the cell in which the line meets the first
    /// slab is among the four round that point.
    fn may_find_air(&self) -> bool {
        let [x, y] = self.end.map(|along| along.div_euclid(2 * self.slabs));
        let [across, down] = self.viewer.lattice.halving().map(|half| half as i32);
        let mut near = (0..4).map(|corner| [x + corner % 2, y + corner / 2]);
        // On hexes two of these are the middles of sides, which have a hex on either hand.
        near.any(|offset| match self.viewer.lattice {
            Lattice::Pointy | Lattice::Flat if (offset[0] + offset[1]) % 2 != 0 => {
                [1, -1].iter().any(|way| self.is_air(add(offset, [way * across, way * down]), 0))
            }
            _ => self.is_air(offset, 0),
        })
    }

    fn is_clear(&self) -> bool {
        let Some((sector, end)) = self.viewer.lattice.places(self.end).next() else { return false };
        [0, 1].into_iter().any(|lean| {
            self.passes_cells(sector, end, lean) && self.passes_slabs(sector.is_clockwise(lean))
        })
    }

    /// Tests opacity and sealed corners as on one floor. Where the line is at a slab, both floors
    /// count.
    fn passes_cells(&self, sector: Sector, end: Place, lean: i32) -> bool {
        let (viewer, mut percent) = (self.viewer, 0);
        let back = sector.offset(Place { depth: -1, column: -1 });
        steps_to(end, lean).all(|(place, turns)| {
            let on_floors = |halves: i32| {
                let slabs = slabs_by(self.slabs, halves.into(), (2 * end.depth).into());
                slabs.map(|slabs| self.beyond(sector.offset(place), slabs))
            };
            if place.depth < end.depth {
                let [near, far] = on_floors(2 * place.depth).map(|offset| self.opacity(offset));
                percent += near.max(far).percent();
            }
            let is_sealed = |offset| {
                let beside = [[back[0], 0], [0, back[1]]];
                beside.iter().all(|&step| self.opacity(add(offset, step)) == Opacity::OPAQUE)
            };
            percent < Opacity::OPAQUE.percent()
                && !(turns
                    && viewer.seals_corners
                    && on_floors(2 * place.depth - 1).into_iter().any(is_sealed))
        })
    }

    /// Follows the line through every cell that it touches, for air and for thin walls. If it meets
    /// a slab just as it crosses a side, it may pass the slab in the cell before or the one after.
    fn passes_slabs(&self, is_clockwise: bool) -> bool {
        let viewer = self.viewer;
        // The numbers of slabs that the line may have behind it as it enters a cell.
        let mut entering = [Some(0), None];
        let can_pass = |entering: [Option<i32>; 2], offset, slabs| {
            let mut starts = entering.into_iter().flatten().filter(|&behind| behind <= slabs);
            starts.any(|behind| (behind..slabs).all(|slab| self.is_hole(offset, slab)))
        };
        for (offset, side, behind) in crossings(viewer.lattice, self.end, self.slabs, is_clockwise)
        {
            entering = behind.map(|slabs| {
                let passes = can_pass(entering, offset, slabs)
                    && !viewer.has_thin_wall(self.beyond(offset, slabs), side);
                passes.then_some(slabs)
            });
            if entering == [None; 2] {
                return false;
            }
        }
        can_pass(entering, self.end, self.slabs)
    }

    /// Whether the line can pass a slab here: there is air, with no wall above it or below it other
    /// than the line's own ends.
    fn is_hole(&self, offset: Offset, slab: i32) -> bool {
        let is_open = |slabs| {
            [([0, 0], 0), (self.end, self.slabs)].contains(&(offset, slabs))
                || self.opacity(self.beyond(offset, slabs)) != Opacity::OPAQUE
        };
        self.is_air(offset, slab) && is_open(slab) && is_open(slab + 1)
    }

    fn opacity(&self, offset: Offset) -> Opacity {
        let cell = self.viewer.cell_anywhere(offset);
        cell.map_or(Opacity::OPAQUE, |cell| self.viewer.scene.opacity(cell))
    }
}
