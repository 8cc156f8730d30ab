//! Shadowcasting at any range: beams advance through a sector row by row.

use crate::Scene;
use crate::beam::{Beam, Loss};
use crate::lattice::{Place, Sector};
use crate::tally::Tally;
use crate::viewer::Viewer;

/// The beams that enter a row and those that leave it, each in order of slope.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sweep {
    entering: Vec<(Beam, Loss)>,
    leaving: Vec<(Beam, Loss)>,
}

impl Sweep {
    /// Adds the cells that are seen in a sector.
    pub(crate) fn run(&mut self, viewer: &Viewer<impl Scene>, sector: Sector, seen: &mut Tally) {
        self.clear();
        self.extend([Beam::WHOLE]);
        self.run_beyond(0, viewer, sector, seen);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.leaving.clear();
    }

    /// Adds beams that have lost nothing, in order of slope.
    pub(crate) fn extend(&mut self, beams: impl IntoIterator<Item = Beam>) {
        self.leaving.extend(beams.into_iter().map(|beam| (beam, Loss::NONE)));
    }

    /// Follows the beams from the row at `depth` on, and adds the cells that they show.
    pub(crate) fn run_beyond(
        &mut self,
        mut depth: i32,
        viewer: &Viewer<impl Scene>,
        sector: Sector,
        seen: &mut Tally,
    ) {
        while !self.leaving.is_empty() {
            depth += 1;
            std::mem::swap(&mut self.entering, &mut self.leaving);
            self.leaving.clear();
            self.cross_row(viewer, sector, depth, seen);
        }
    }

    fn cross_row(
        &mut self,
        viewer: &Viewer<impl Scene>,
        sector: Sector,
        depth: i32,
        seen: &mut Tally,
    ) {
        let mut last_seen = None;
        for &(beam, loss) in &self.entering {
            let (first, last) = (beam.low.column_above(depth), beam.high.column_below(depth));
            for column in first..last + 1 {
                let place = Place { depth, column };
                let offset = sector.offset(place);
                let Some(cell) = viewer.cell(offset) else { continue };
                let (opacity, ground) = (viewer.scene.opacity(cell), viewer.ground(cell, depth));
                let sides = Beam::through(place);
                let part = Beam {
                    low: if column == first { beam.low } else { sides.low },
                    high: if column == last { beam.high } else { sides.high },
                };
                if last_seen != Some(column)
                    && sector.owns(place)
                    && viewer.aim(opacity).is_met(part, place)
                    && loss.shows(viewer.target(ground))
                    && viewer.faces(offset)
                {
                    last_seen = Some(column);
                    seen.add(cell);
                }
                let Some(loss) = loss.beyond(opacity, ground) else { continue };
                match self.leaving.last_mut() {
                    Some((beside, its_loss)) if beside.high == part.low && *its_loss == loss => {
                        beside.high = part.high;
                    }
                    _ => self.leaving.push((part, loss)),
                }
            }
        }
    }
}
