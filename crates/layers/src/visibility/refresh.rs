//! Brings each faction's view up to date with the viewers and the terrain.
//!
//! First the stale viewers look, and then each view counts the new outlooks in and the old ones out.
//! Looks are independent of each other, and so are views, so threads can share both steps.

use std::time::Duration;
use std::{mem, slice};

use defilade_grid::{Cell, Footprint, Terrain, Topology};
use defilade_influence::parallel;
use defilade_simd::prefetch;
use defilade_vision::Vision;

use super::edits::SightEdits;
use super::faction_view::Version;
use super::viewer::Eyes;
use super::{FactionView, Outlook, Record, Visibility};
use crate::handle_map::Handle;
use crate::map::check_same;
use crate::{Faction, StockError};

/// What an update works in. A clone starts with none.
#[derive(Default)]
pub(super) struct Scratch {
    /// Those of the update under way, and then some that are kept for their memory.
    looks: Vec<Look>,
    /// One for each part of the looks.
    visions: Vec<Vision>,
}

/// A viewer that looks again, and what it sees.
struct Look {
    handle: Handle,
    cell: Cell,
    eyes: Eyes,
    new: Outlook,
}

impl<T: Topology> Visibility<T> {
    /// Moves time on by `elapsed` and updates a layer that is not in a stack.
    ///
    /// # Errors
    /// If the terrain is of another map.
    pub fn refresh(&mut self, terrain: &Terrain<T>, elapsed: Duration) -> Result<(), StockError> {
        check_same(&self.topology, terrain.topology())?;
        self.now = self.now.saturating_add(elapsed.as_nanos().try_into().unwrap_or(u64::MAX));
        self.mark_near_edits(terrain);
        let (count, parts) = self.gather_looks();
        let Self { scratch, topology, views, viewers, retired, now, .. } = self;
        let (looks, visions) = (&mut scratch.looks[..count], &mut scratch.visions);

        visions.resize_with(visions.len().max(parts), Vision::new);
        let size = count.div_ceil(parts).max(1);
        parallel::for_each(looks.chunks_mut(size).zip(visions), |(looks, vision)| {
            for number in 0..looks.len() {
                looks.get(number + 1).inspect(|next| prefetch(slice::from_ref(&*next.new.cells)));
                looks[number].run(topology, terrain, vision);
            }
        });

        let size = views.len().div_ceil(parts);
        let old = looks.iter().filter_map(|look| Some(&viewers.get(look.handle).ok()?.outlook));
        let new = looks.iter().map(|look| &look.new);
        parallel::for_each(views.chunks_mut(size).enumerate(), |(part, views)| {
            for (faction, view) in (part * size..).zip(views) {
                // Old outlooks go last, so a cell handed from one viewer to another stays in sight.
                count_all(new.clone(), (view, faction), true, *now);
                count_all(old.clone().rev().chain(&*retired), (view, faction), false, *now);
            }
        });

        retired.clear();
        for look in looks {
            mem::swap(&mut viewers.get_mut(look.handle)?.outlook, &mut look.new);
        }
        Ok(())
    }

    /// Marks as stale the viewers whose sight an edit to the terrain may have changed.
    fn mark_near_edits(&mut self, terrain: &Terrain<T>) {
        let edits = SightEdits::since(terrain, self.seen.replace(terrain.revision()));
        if edits.as_ref().is_some_and(SightEdits::is_empty) {
            return;
        }
        for (handle, record) in self.viewers.iter_mut().filter(|(_, record)| !record.is_stale) {
            record.is_stale = match (&edits, record.eyes, self.topology.as_grid()) {
                (None, ..) => true,
                (Some(edits), Eyes::Lines(sight), Some(grid)) => {
                    edits.any_near(grid, record.cell, sight.radius())
                }
                _ => false,
            };
            if record.is_stale {
                self.stale.push(handle);
            }
        }
    }

    /// Lists the stale viewers' looks. Returns how many there are, and how many parts to share them
    /// in.
    fn gather_looks(&mut self) -> (usize, usize) {
        let (mut audiences, mut radii, mut count) = ([None; 64], 0.0, 0);
        let mut stale = mem::take(&mut self.stale);
        for handle in stale.drain(..) {
            let Ok(record) = self.viewers.get_mut(handle) else { continue };
            record.is_stale = false;
            let Record { faction: owner, cell, eyes, .. } = *record;
            let audience = *audiences[owner.index()].get_or_insert_with(|| self.audience(owner));
            if count == self.scratch.looks.len() {
                self.scratch.looks.push(Look { handle, cell, eyes, new: Outlook::default() });
            }
            let look = &mut self.scratch.looks[count];
            (look.handle, look.cell, look.eyes, look.new.audience) = (handle, cell, eyes, audience);
            match eyes {
                Eyes::Lines(sight) => radii += sight.radius(),
                Eyes::Radar(radius) => radii += radius,
                Eyes::Reported => (*look.new.cells).clone_from(&self.reports[owner.index()].cells),
            }
            count += 1;
        }
        self.stale = stale;
        (count, parallel::parts(count, radii / count.max(1) as f32))
    }

    /// A bit for each faction that the viewers of `owner` see for.
    fn audience(&self, owner: Faction) -> u64 {
        let audience = self.factions.iter().filter(|&other| self.shares(owner, other));
        audience.fold(0, |bits, other| bits | 1 << other.0)
    }
}

impl Look {
    #[inline]
    fn run<T: Topology>(&mut self, topology: &T, terrain: &Terrain<T>, vision: &mut Vision) {
        let cells: &mut Footprint = &mut self.new.cells;
        match self.eyes {
            Eyes::Lines(sight) => {
                // The sight was checked, so this fails only in a cell that the terrain masks.
                if vision.footprint(terrain, topology.position(self.cell), sight, cells).is_err() {
                    cells.clear();
                }
            }
            Eyes::Radar(radius) => {
                cells.clear();
                topology.disc(self.cell, radius, |run| cells.push_run(run));
            }
            Eyes::Reported => {}
        }
    }
}

/// Adds some outlooks to a faction's view or takes them out, if that faction is in their audience.
#[inline]
pub(super) fn count_all<'a>(
    outlooks: impl Iterator<Item = &'a Outlook> + Clone,
    (view, faction): (&mut FactionView, usize),
    sees: bool,
    now: u64,
) {
    const LOOK_AHEAD: usize = 4;
    let outlooks = outlooks.filter(|outlook| outlook.audience >> faction & 1 == 1);
    let (mut later, version) = (outlooks.clone().skip(LOOK_AHEAD), Version::new());
    for outlook in outlooks {
        later.next().inspect(|it| prefetch(slice::from_ref(&*it.cells)));
        view.count(&outlook.cells, sees, (now, version));
    }
}
