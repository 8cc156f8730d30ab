//! Shadowcasting on bits, for level ground near the viewer.

use std::hint::select_unpredictable;

use defilade_grid::{Cell, Opacity, Topology};

use crate::Scene;
use crate::beam::Aim;
use crate::fan::{Fan, MAX_DEPTH, Rays, Wedge};
use crate::sweep::Sweep;
use crate::tally::Tally;
use crate::viewer::Viewer;
use crate::window::Window;

/// More than all the wedges round a viewer can report, with their repeats.
const CAPACITY: usize = 8 * MAX_DEPTH * MAX_DEPTH;

/// Scratch for casting a [`Fan`] into each sector.
#[derive(Clone, Debug)]
pub(crate) struct Flash {
    window: Window,
    /// Every cell met is written after the first `count`, and stays only if it is seen. Among
    /// scattered walls, that is much faster than a branch.
    found: [Cell; CAPACITY],
    count: usize,
    has_met_cover: bool,
}

impl Default for Flash {
    fn default() -> Self {
        let found = [Cell::from_index(0); CAPACITY];
        Self { window: Window::default(), found, count: 0, has_met_cover: false }
    }
}

impl Flash {
    /// Adds the cells that are seen, with the help of `sweep` beyond the deepest fan. `None` means
    /// that bits cannot tell, and that what was added is incomplete.
    pub(crate) fn run(
        &mut self,
        viewer: &Viewer<impl Scene>,
        sweep: &mut Sweep,
        seen: &mut Tally,
    ) -> Option<()> {
        let fan = Fan::for_depth(viewer.lattice, viewer.depth);
        let (depth, goes_on) = (viewer.depth.min(fan.depth), viewer.depth > fan.depth);
        let is_ring = viewer.open_aim != Aim::Center;
        if viewer.eye.is_some() || (is_ring && goes_on) || viewer.meets_itself_within(depth) {
            return None;
        }
        self.window.center_on(viewer, depth);
        (self.count, self.has_met_cover) = (0, false);
        let is_plain = !is_ring && viewer.cone.is_none() && !viewer.grid.is_masked();
        for (turn, sector) in viewer.sectors() {
            sweep.clear();
            for wedge in &fan.wedges {
                let shared = wedge.shared_ray(sector);
                let plain = match viewer.wall_aim {
                    _ if !is_plain || self.has_met_cover => None,
                    Aim::Center => {
                        self.cast_plain::<false, _>(viewer.scene, viewer.reach, wedge, turn, shared)
                    }
                    _ => {
                        self.cast_plain::<true, _>(viewer.scene, viewer.reach, wedge, turn, shared)
                    }
                };
                let clear = plain.unwrap_or_else(|| self.cast(viewer, wedge, turn, shared));
                if goes_on {
                    sweep.extend(wedge.beams(clear));
                }
            }
            if goes_on && self.has_met_cover {
                return None;
            } else if goes_on {
                sweep.run_beyond(depth as i32, viewer, sector, seen);
            }
        }
        // A ring and partial cover leave gaps among the rays, so two wedges may report one cell.
        if (is_ring || self.has_met_cover) && viewer.wall_aim != Aim::Center && fan.wedges.len() > 1
        {
            seen.guard(viewer.grid.frame());
        }
        seen.add_all(&self.found[..self.count]);
        Some(())
    }

    /// Finds the cells that a wedge shows in the sector numbered `turn`, but not those that its
    /// `shared` ray shows. It returns the rays that stay clear.
    #[inline(never)]
    fn cast(
        &mut self,
        viewer: &Viewer<impl Scene>,
        wedge: &Wedge,
        turn: usize,
        shared: u32,
    ) -> Rays {
        let mut clear = wedge.rays(viewer.open_aim);
        let mut losses = [0; Rays::BITS as usize];
        let mut count = self.count;
        for spot in wedge.spots_within(viewer.reach) {
            let (step, reaching) = (&spot.steps[turn % 8], clear & spot.crossing);
            let mut stopped = reaching;
            if let Some(cell) = self.window.cell(step).filter(|&cell| viewer.keeps(cell)) {
                let opacity = viewer.scene.opacity(cell);
                stopped = if is_partial(opacity) {
                    self.has_met_cover = true;
                    dim(&mut losses, spot.crossing, opacity) & clear
                } else {
                    select_unpredictable(opacity == Opacity::CLEAR, 0, reaching)
                };
                let [open, wall] = [viewer.open_aim, viewer.wall_aim]
                    .map(|aim| if aim == Aim::Center { clear & spot.central } else { reaching });
                let showing = select_unpredictable(opacity == Opacity::OPAQUE, wall, open);
                self.found[count] = cell;
                count += usize::from(is_ours(showing, shared) & viewer.faces(step.offset()));
            }
            clear ^= stopped;
            if clear == 0 {
                break;
            }
        }
        self.count = count;
        clear
    }

    /// [`cast`](Self::cast) for exact sight all round on an unmasked map. If it meets partial
    /// cover, it finds nothing and returns `None`.
    #[inline(never)]
    fn cast_plain<const ANY_RAY_SHOWS_WALLS: bool, S: Scene>(
        &mut self,
        scene: &S,
        reach: u32,
        wedge: &Wedge,
        turn: usize,
        shared: u32,
    ) -> Option<Rays> {
        let (mut clear, mut count) = (wedge.rays(Aim::Center), self.count);
        for spot in wedge.spots_within(reach) {
            let mut stopped = clear & spot.crossing;
            if let Some(cell) = self.window.cell(&spot.steps[turn % 8]) {
                let opacity = scene.opacity(cell);
                if is_partial(opacity) {
                    return None;
                }
                stopped = select_unpredictable(opacity == Opacity::CLEAR, 0, stopped);
                let showing = clear & spot.central | if ANY_RAY_SHOWS_WALLS { stopped } else { 0 };
                self.found[count] = cell;
                count += usize::from(is_ours(showing, shared));
            }
            clear ^= stopped;
            if clear == 0 {
                break;
            }
        }
        self.count = count;
        Some(clear)
    }
}

/// Whether some ray shows a cell, and the `shared` one does not.
#[inline]
fn is_ours(showing: Rays, shared: u32) -> bool {
    let shared_as_sign = showing.rotate_right(shared + 1).cast_signed();
    shared_as_sign > 0
}

#[inline]
fn is_partial(opacity: Opacity) -> bool {
    (1..Opacity::OPAQUE.percent()).contains(&opacity.percent())
}

/// Adds partial cover to the losses of a run of rays, and returns those that it leaves blocked.
fn dim(losses: &mut [u8], run: Rays, opacity: Opacity) -> Rays {
    let mut blocked = 0;
    for ray in run.trailing_zeros()..Rays::BITS - run.leading_zeros() {
        let loss = &mut losses[ray as usize];
        *loss = loss.saturating_add(opacity.percent());
        blocked |= Rays::from(*loss >= Opacity::OPAQUE.percent()) << ray;
    }
    blocked
}
