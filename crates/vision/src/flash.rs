//! Shadowcasting near the viewer, where the lines fit in tables. It finds what a [`Sweep`] would.

use std::hint::select_unpredictable;

use defilade_grid::{Cell, Opacity, Topology};

use crate::Scene;
use crate::beam::Aim;
use crate::fan::{Fan, MAX_DEPTH, Rays, Spot, Wedge};
use crate::lattice::Sector;
use crate::losses::Losses;
use crate::sweep::Sweep;
use crate::tally::Tally;
use crate::viewer::Viewer;
use crate::window::Window;

/// More than the spots of the deepest fan in all eight sectors.
const CAPACITY: usize = 8 * MAX_DEPTH * MAX_DEPTH;

/// Scratch for casting a [`Fan`] into each sector.
#[derive(Clone, Debug)]
pub(crate) struct Flash {
    window: Window,
    /// Every cell met is written after the first `count`, and stays only if it is seen. Among
    /// scattered walls, that is much faster than a branch.
    found: [Cell; CAPACITY],
    count: usize,
    /// Whether there are heights, or some ray has met partial cover.
    has_losses: bool,
}

impl Default for Flash {
    fn default() -> Self {
        let found = [Cell::from_index(0); CAPACITY];
        Self { window: Window::default(), found, count: 0, has_losses: false }
    }
}

impl Flash {
    /// Adds the cells that are seen, with the help of `sweep` beyond the deepest fan. `None` means
    /// that the sweep must do it all, and that what was added is incomplete.
    pub(crate) fn run(
        &mut self,
        viewer: &Viewer<impl Scene>,
        sweep: &mut Sweep,
        seen: &mut Tally,
    ) -> Option<()> {
        let fan = Fan::for_depth(viewer.lattice, viewer.depth);
        let (depth, goes_on) = (viewer.depth.min(fan.depth), viewer.depth > fan.depth);
        let is_ring = viewer.open_aim != Aim::Center;
        if (is_ring && goes_on) || viewer.meets_itself_within(depth) {
            return None;
        }
        self.window.center_on(viewer, depth);
        (self.count, self.has_losses) = (0, viewer.eye.is_some());
        let is_plain = !is_ring && viewer.cone.is_none() && !viewer.grid.is_masked();
        for sector in viewer.sectors() {
            sweep.clear();
            for wedge in &fan.wedges {
                let (scene, reach) = (viewer.scene, viewer.reach);
                let plain = match viewer.wall_aim {
                    _ if !is_plain || self.has_losses => None,
                    Aim::Center => self.cast_plain::<false>(scene, reach, wedge, sector),
                    _ => self.cast_plain::<true>(scene, reach, wedge, sector),
                };
                let clear = plain.unwrap_or_else(|| self.cast(viewer, wedge, sector));
                if goes_on && self.has_losses {
                    return None;
                } else if goes_on {
                    sweep.extend(wedge.beams(clear));
                }
            }
            if goes_on {
                sweep.run_beyond(depth as i32, viewer, *sector, seen);
            }
        }
        // A ring or losses leave gaps among the rays that show a cell, so it may be found twice.
        if (is_ring || self.has_losses) && viewer.wall_aim != Aim::Center && fan.wedges.len() > 1 {
            seen.guard(viewer.grid.frame());
        }
        seen.add_all(&self.found[..self.count]);
        Some(())
    }

    /// Finds the cells that a wedge shows in a sector, and returns the rays that are not blocked.
    #[inline(never)]
    fn cast(&mut self, viewer: &Viewer<impl Scene>, wedge: &Wedge, sector: &Sector) -> Rays {
        let (mut clear, mut losses) = (wedge.rays(viewer.open_aim), Losses::NONE);
        let (mut count, shared) = (self.count, wedge.shared_ray(sector));
        for spot in wedge.spots_within(viewer.reach) {
            let (step, mut stopped) = (spot.step(sector), spot.crossing);
            if let Some(cell) = self.window.cell(step).filter(|&cell| viewer.keeps(cell)) {
                let opacity = viewer.scene.opacity(cell);
                let [open, wall] = [viewer.open_aim, viewer.wall_aim]
                    .map(|aim| if aim == Aim::Center { spot.central } else { spot.crossing });
                let mut showing = select_unpredictable(opacity == Opacity::OPAQUE, wall, open);
                let ground = viewer.ground(cell, spot.depth);
                if let Some((ground, target)) = ground.zip(viewer.target(ground)) {
                    showing = losses.showing(showing, target);
                    losses.pass_over(spot.crossing, ground);
                }
                self.found[count] = cell;
                count +=
                    usize::from(is_ours(clear & showing, shared) & viewer.faces(step.offset()));
                stopped = select_unpredictable(opacity == Opacity::CLEAR, 0, stopped);
                if is_partial(opacity) {
                    self.has_losses = true;
                    stopped = losses.dim(spot.crossing, opacity);
                }
            }
            clear &= !stopped;
            if clear == 0 {
                break;
            }
        }
        self.count = count;
        clear
    }

    /// [`cast`](Self::cast) for exact sight all round, on level ground with no mask. If it meets
    /// partial cover, it finds nothing and returns `None`.
    #[inline(never)]
    fn cast_plain<const ANY_RAY_SHOWS_WALLS: bool>(
        &mut self,
        scene: &impl Scene,
        reach: u32,
        wedge: &Wedge,
        sector: &Sector,
    ) -> Option<Rays> {
        let mut clear = wedge.rays(Aim::Center);
        let (mut count, shared) = (self.count, wedge.shared_ray(sector));
        let mut pass = |clear: Rays, spot: &Spot| {
            let crossing = clear & spot.crossing;
            let Some(cell) = self.window.cell(spot.step(sector)) else {
                return Some(clear ^ crossing);
            };
            let opacity = scene.opacity(cell);
            if is_partial(opacity) {
                return None;
            }
            let stopped = select_unpredictable(opacity == Opacity::CLEAR, 0, crossing);
            let showing = clear & spot.central | if ANY_RAY_SHOWS_WALLS { stopped } else { 0 };
            self.found[count] = cell;
            count += usize::from(is_ours(showing, shared));
            Some(clear ^ stopped)
        };
        // Two spots a turn halve the loop's own work.
        let (pairs, last) = wedge.spots_within(reach).as_chunks::<2>();
        for pair in pairs {
            clear = pair.iter().try_fold(clear, &mut pass)?;
            if clear == 0 {
                break;
            }
        }
        if clear != 0 {
            clear = last.iter().try_fold(clear, pass)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lattice::Lattice;

    #[test]
    fn there_is_room_for_every_spot() {
        let wedges = &Fan::for_depth(Lattice::Squares, MAX_DEPTH).wedges;
        let spots: usize = wedges.iter().map(|wedge| wedge.spots_within(u32::MAX).len()).sum();
        assert!(8 * spots < CAPACITY);
    }
}
