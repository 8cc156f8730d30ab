//! Shadowcasting on bits, for the usual case: level ground, and cells that are clear or opaque.

use std::hint::select_unpredictable;

use defilade_grid::{Cell, Opacity};

use crate::Scene;
use crate::beam::Aim;
use crate::fan::{Fan, MAX_DEPTH, Rays, Wedge};
use crate::lattice::Place;
use crate::sweep::Sweep;
use crate::viewer::Viewer;
use crate::window::Window;

/// Scratch for casting a [`Fan`] into each sector.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flash {
    window: Window,
    /// For each [`Place::number`], a bit for each sector that has shown it. A cell may lie in
    /// several wedges.
    shown: Vec<u8>,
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
        let (depth, goes_on) = (viewer.depth.min(fan.depth), viewer.depth > fan.depth);
        let is_ring = viewer.open_aim != Aim::Center;
        let is_far_ring = matches!(viewer.open_aim, Aim::Ring(depth) if depth as usize > fan.depth);
        if viewer.eye.is_some() || is_far_ring || viewer.meets_itself_within(depth) {
            return None;
        }
        self.prepare(viewer, depth);
        let is_plain = !is_ring && viewer.cone.is_none() && !viewer.grid.is_masked();
        for (turn, sector) in viewer.sectors() {
            sweep.clear();
            for wedge in &fan.wedges {
                let clear = if is_plain {
                    self.cast::<true, S>(viewer, viewer.scene, wedge, turn)?
                } else {
                    self.cast::<false, S>(viewer, viewer.scene, wedge, turn)?
                };
                if goes_on {
                    sweep.extend(wedge.beams(clear));
                }
            }
            if goes_on {
                sweep.run_beyond(fan.depth as i32, viewer, sector, seen);
            }
        }
        seen.extend_from_slice(&self.found[..self.count]);
        Some(())
    }

    fn prepare(&mut self, viewer: &Viewer<impl Scene>, depth: usize) {
        self.window.center_on(viewer, depth);
        self.shown.clear();
        self.shown.resize(Place { depth: depth as i32 + 1, column: 0 }.number(), 0);
        self.found.resize((2 * MAX_DEPTH + 1).pow(2), viewer.home);
        self.count = 0;
    }

    /// Finds the cells that a wedge shows in the sector numbered `turn`, and returns the rays that
    /// stay clear, or `None` on meeting partial cover.
    #[inline(never)]
    fn cast<const IS_PLAIN: bool, S: Scene>(
        &mut self,
        viewer: &Viewer<S>,
        scene: &S,
        wedge: &Wedge,
        turn: usize,
    ) -> Option<Rays> {
        let (shown, found, mut count) = (&mut self.shown[..], &mut self.found[..], self.count);
        let [open_aim, wall_aim] = [viewer.open_aim, viewer.wall_aim]
            .map(|aim| if aim == Aim::Center { 0 } else { Rays::MAX });
        let mut clear = wedge.rays(viewer.open_aim);
        for spot in wedge.spots.iter().take_while(|spot| u32::from(spot.length) <= viewer.reach) {
            let offset = spot.offsets[turn % 8];
            let mut stopped = clear & spot.crossing;
            if let Some(cell) = self.window.cell(offset)
                && (IS_PLAIN || viewer.grid.contains(cell))
            {
                let opacity = scene.opacity(cell);
                if (1..Opacity::OPAQUE.percent()).contains(&opacity.percent()) {
                    return None;
                }
                let mut showing = clear & spot.central;
                if !IS_PLAIN {
                    showing |= stopped & open_aim;
                }
                stopped = select_unpredictable(opacity == Opacity::CLEAR, 0, stopped);
                showing |= stopped & wall_aim;
                let is_seen = (showing != 0) & (IS_PLAIN || viewer.faces(offset.map(i32::from)));
                let shown = &mut shown[usize::from(spot.number)];
                let news = select_unpredictable(is_seen, 1 << turn, 0) & spot.owners & !*shown;
                *shown |= news;
                found[count] = cell;
                count += usize::from(news != 0);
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
