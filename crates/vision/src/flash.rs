//! Shadowcasting on bits, for the usual case: level ground, and cells that are clear or opaque.

use std::hint::select_unpredictable;

use defilade_grid::{Cell, Opacity};

use crate::Scene;
use crate::beam::Aim;
use crate::fan::{Fan, MAX_WEDGES, Rays};
use crate::sweep::Sweep;
use crate::viewer::Viewer;
use crate::window::Window;

/// Scratch for casting a [`Fan`] into each sector.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flash {
    window: Window,
    /// Every cell met is written after the first `count`, and stays only if it is seen. Among
    /// scattered walls, that is much faster than a branch.
    found: Vec<Cell>,
    count: usize,
}

impl Flash {
    /// Adds the cells that are seen, with the help of `sweep` beyond the deepest fan. `None` means
    /// that bits cannot tell, and that what was added is incomplete.
    pub(crate) fn run<S: Scene>(
        &mut self,
        viewer: &Viewer<S>,
        sweep: &mut Sweep,
        seen: &mut Vec<Cell>,
    ) -> Option<()> {
        let fan = Fan::for_depth(viewer.lattice, viewer.depth);
        let depth = viewer.depth.min(fan.depth);
        // A ring's rays have gaps, so two wedges would report some cells twice.
        let is_ring = viewer.open_aim != Aim::Center;
        if viewer.eye.is_some()
            || (is_ring && fan.wedges.len() > 1)
            || viewer.meets_itself_within(depth)
        {
            return None;
        }
        self.window.center_on(viewer, depth);
        self.found.resize(self.found.len().max((2 * depth + 1).pow(2)), viewer.home);
        self.count = 0;
        let is_plain = !is_ring && viewer.cone.is_none() && !viewer.grid.is_masked();
        let cast = match (is_plain, viewer.wall_aim) {
            (true, Aim::Center) => Self::cast::<true, false, S>,
            (true, _) => Self::cast::<true, true, S>,
            (false, Aim::Center) => Self::cast::<false, false, S>,
            (false, _) => Self::cast::<false, true, S>,
        };
        for (turn, sector) in viewer.sectors() {
            let clear = cast(self, viewer, viewer.scene, fan, turn)?;
            if viewer.depth > depth {
                sweep.clear();
                for (index, (wedge, clear)) in fan.wedges.iter().zip(clear).enumerate() {
                    sweep.extend(wedge.beams(clear & !Rays::from(index > 0)));
                }
                sweep.run_beyond(depth as i32, viewer, sector, seen);
            }
        }
        seen.extend_from_slice(&self.found[..self.count]);
        Some(())
    }

    /// Finds the cells that are seen in the sector numbered `turn`, and returns the rays of each
    /// wedge that stay clear, or `None` on meeting partial cover.
    fn cast<const IS_PLAIN: bool, const ANY_RAY_SHOWS_WALLS: bool, S: Scene>(
        &mut self,
        viewer: &Viewer<S>,
        scene: &S,
        fan: &Fan,
        turn: usize,
    ) -> Option<[Rays; MAX_WEDGES]> {
        let (found, mut count) = (&mut self.found[..], self.count);
        let sector = viewer.lattice.sectors()[turn];
        let mut escaped = [0; MAX_WEDGES];
        for (wedge, escaped) in fan.wedges.iter().zip(&mut escaped) {
            let mut clear = wedge.rays(viewer.open_aim);
            let to_sign = Rays::BITS - 1 - wedge.shared_ray(sector);
            for spot in wedge.spots_within(viewer.reach) {
                let step = &spot.steps[turn];
                let mut stopped = clear & spot.crossing;
                if let Some(cell) = self.window.cell(step)
                    && (IS_PLAIN || viewer.grid.contains(cell))
                {
                    let opacity = scene.opacity(cell);
                    if (1..Opacity::OPAQUE.percent()).contains(&opacity.percent()) {
                        return None;
                    }
                    let by_center = IS_PLAIN || viewer.open_aim == Aim::Center;
                    let mut showing = if by_center { clear & spot.central } else { stopped };
                    stopped = select_unpredictable(opacity == Opacity::CLEAR, 0, stopped);
                    if ANY_RAY_SHOWS_WALLS {
                        showing |= stopped;
                    }
                    // Some ray shows it, and not the shared one.
                    let is_ours = showing.rotate_left(to_sign).cast_signed() > 0;
                    found[count] = cell;
                    count += usize::from(is_ours & (IS_PLAIN || viewer.faces(step.offset())));
                }
                clear ^= stopped;
                if clear == 0 {
                    break;
                }
            }
            *escaped = clear;
        }
        self.count = count;
        Some(escaped)
    }
}
