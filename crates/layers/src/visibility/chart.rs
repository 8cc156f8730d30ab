//! What one faction sees and has seen.

use std::time::Duration;

use defilade_grid::{Cell, Field, Frame, Mix};

use super::{Knowledge, Sighting};
use crate::map::bounds;

#[derive(Clone, Debug)]
pub(super) struct Chart {
    /// How many viewers see each cell.
    viewers: Vec<u32>,
    /// When each cell last came into sight or left it, in nanoseconds. 0 if it is unknown.
    pub(super) since: Field<u64>,
    pub(super) visible: Field,
    pub(super) explored: Field,
    /// `since` in seconds for the cells in sight, and 0 elsewhere. A time channel is the present
    /// less this, so time passes without a write to any cell.
    seen_since: Field,
    unseen_since: Field,
}

pub(super) fn seconds(nanoseconds: u64) -> f32 {
    Duration::from_nanos(nanoseconds).as_secs_f32()
}

impl Chart {
    pub(super) fn new(frame: Frame) -> Self {
        let [visible, explored, seen_since, unseen_since] = [frame; 4].map(Field::new);
        let (viewers, since) = (vec![0; frame.slots()], Field::new(frame));
        Self { viewers, since, visible, explored, seen_since, unseen_since }
    }

    /// Counts one more viewer of some cells, or one fewer. `flipped` is scratch.
    pub(super) fn count(&mut self, cells: &[Cell], sees: bool, now: u64, flipped: &mut Vec<Cell>) {
        flipped.clear();
        flipped.extend(cells.iter().filter(|cell| {
            let viewers = &mut self.viewers[cell.index()];
            *viewers = if sees { *viewers + 1 } else { *viewers - 1 };
            *viewers == u32::from(sees)
        }));
        self.write(flipped, sees, now);
    }

    /// Notes that some cells came into sight, or left it, at `time`.
    pub(super) fn write(&mut self, cells: &[Cell], is_visible: bool, time: u64) {
        let Some(patch) = bounds(self.since.frame(), cells) else { return };
        let since = self.since.edit(patch);
        cells.iter().for_each(|cell| since[cell.index()] = time);
        let fill = |field: &mut Field, value: f32| {
            if cells.iter().any(|&cell| field.get(cell) != value) {
                let values = field.edit(patch);
                cells.iter().for_each(|cell| values[cell.index()] = value);
            }
        };
        fill(&mut self.visible, is_visible.into());
        fill(&mut self.explored, 1.0);
        fill(&mut self.seen_since, if is_visible { seconds(time) } else { 0.0 });
        fill(&mut self.unseen_since, if is_visible { 0.0 } else { seconds(time) });
    }

    pub(super) fn knowledge(&self, cell: Cell) -> Knowledge {
        match (self.visible.get(cell) > 0.0, self.explored.get(cell) > 0.0) {
            (true, _) => Knowledge::Visible,
            (false, true) => Knowledge::Explored,
            (false, false) => Knowledge::Unknown,
        }
    }

    pub(super) fn mix<'a>(&'a self, sighting: Sighting, ones: &'a Field, now: u64) -> Mix<'a> {
        let (ones, visible) = (Mix::from(ones), Mix::from(&self.visible));
        match sighting {
            Sighting::Visible(_) => visible,
            Sighting::Explored(_) => Mix::from(&self.explored),
            Sighting::Unknown(_) => ones.plus(&self.explored, -1.0),
            Sighting::SeenFor(_) => visible.scaled(seconds(now)).plus(&self.seen_since, -1.0),
            Sighting::UnseenFor(_) => {
                ones.plus(visible, -1.0).scaled(seconds(now)).plus(&self.unseen_since, -1.0)
            }
        }
    }
}
