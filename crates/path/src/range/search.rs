//! Dijkstra's search, with a clock of turns in place of a cost.

use defilade_grid::{Cell, Topology};

use crate::cost::{self, LIMIT, Units};
use crate::ground::Pos;
use crate::moves::Moves;
use crate::queue::{Entry, Queue};
use crate::turns::Clock;
use crate::{Ground, PathError, Turns};

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub(super) cell: Cell,
    /// The start comes from itself.
    pub(super) from: Cell,
    pub(super) time: Units,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    /// For each slot, one more than its place in `visits`, or 0.
    places: Vec<u32>,
    pub(super) visits: Vec<Visit>,
    /// The positions that the mover may not take, sorted.
    blocked: Vec<Cell>,
    /// The positions that end its turn, sorted.
    zones: Vec<Cell>,
    queue: Queue,
    batch: Vec<Entry>,
}

impl Search {
    /// Lists where the mover may not go, and where it must stop.
    pub(super) fn mark<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        turns: &Turns<Pos<G>>,
    ) -> Result<(), PathError> {
        let topology = moves.topology();
        self.blocked.clear();
        self.zones.clear();
        for &at in turns.blocked.iter().chain(&turns.enemies) {
            moves.positions_over(topology.locate(at)?, |cell| self.blocked.push(cell));
        }
        let mut control = |cell| moves.positions_over(cell, |cell| self.zones.push(cell));
        for &at in &turns.zones {
            control(topology.locate(at)?);
        }
        for &at in &turns.enemies {
            topology.steps_out(topology.locate(at)?, |_| true, |cell, _| control(cell));
        }
        self.blocked.sort_unstable();
        self.zones.sort_unstable();
        Ok(())
    }

    /// Visits each cell that can be reached by the time `end`.
    pub(super) fn run<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        start: Cell,
        clock: Clock,
        end: Units,
    ) -> Result<(), PathError> {
        if !moves.is_open(start) {
            return Err(PathError::StartBlocked);
        }
        let Self { places, visits, blocked, zones, queue, batch } = self;
        visits.drain(..).for_each(|visit| places[visit.cell.index()] = 0);
        if places.len() < moves.topology().frame().slots() {
            *places = vec![0; moves.topology().frame().slots()];
        }
        visits.push(Visit { cell: start, from: start, time: 0 });
        places[start.index()] = 1;
        queue.reset(cost::units(moves.least_cost));
        queue.push(0, Entry { cell: start, mark: 0 });
        while queue.advance().is_some() {
            batch.clear();
            queue.take(usize::MAX, |entry| batch.push(entry));
            for &Entry { cell: from, mark: now } in batch.iter() {
                if visits[places[from.index()] as usize - 1].time != now {
                    continue;
                }
                if now >= LIMIT {
                    return Err(PathError::Overflow);
                }
                moves.out_of(from, |step| {
                    let (cell, price) = (step.cell, step.price(moves.danger(step.cell)));
                    let time = clock.after(now, price, zones.binary_search(&cell).is_ok());
                    let is_allowed =
                        |&time: &Units| time <= end && blocked.binary_search(&cell).is_err();
                    let Some(time) = time.filter(is_allowed) else { return };
                    let (place, visit) = (&mut places[cell.index()], Visit { cell, from, time });
                    match place.checked_sub(1).map(|place| &mut visits[place as usize]) {
                        Some(known) if known.time <= time => return,
                        Some(known) => *known = visit,
                        None => {
                            visits.push(visit);
                            *place = visits.len() as u32;
                        }
                    }
                    queue.push(time, Entry { cell, mark: time });
                });
            }
        }
        Ok(())
    }
}
