//! Limits on what a scenario may ask for, checked before the work is done.
//!
//! Sizes in bytes are upper estimates of what the library reserves, spare capacity included.

use std::collections::BTreeSet;

use defilade::prelude::*;

use super::queries::{Best, Question, Scope};
use super::terms::Terms;

/// Leaves room for the program itself in 2 GiB.
const MAX_MEMORY: u64 = 1792 << 20;

/// What is counted, and the power of two that it may come to.
const LIMITS: [(&str, u32); 5] = [
    ("the cells within the radii of all sources", 33),
    ("the cells within the radii of walking and seeing sources", 27),
    ("the cells of all changing layers, times the ticks,", 36),
    ("the cells of the map, times the questions,", 32),
    ("the cells of the map, times the terms of all weights and recipes,", 34),
];
const STAMPED: usize = 0;
const TRACED: usize = 1;
const STEPPED: usize = 2;
const ASKED: usize = 3;
const SCORED: usize = 4;

/// For each cell that a walk or a look lists and sorts.
const TRACE_BYTES: u64 = 48;

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// An amount for each of the [`LIMITS`].
    work: [u64; LIMITS.len()],
    /// Bytes that are kept to the end.
    held: u64,
}

/// What one field of stamped sources has been counted for.
#[derive(Default)]
pub(super) struct Tally {
    templates: BTreeSet<String>,
    baked: u64,
    strength: f64,
}

pub(super) struct Budget {
    cells: u64,
    /// Cells with their padding, which is most of a narrow map.
    slots: u64,
    size: [u64; 2],
    /// The most cells that a walk crosses for a cost of 1.
    pace: f32,
    ticks: u64,
    spent: Cost,
    /// The most bytes that one job needs for a while.
    scratch: u64,
    /// The most cells that one source walks or sees.
    widest_trace: u64,
    channels: BTreeSet<String>,
}

impl Budget {
    pub(super) const MAX_TICKS: usize = 1_000_000;

    /// `parsed` is the size of the parsed file, in bytes.
    pub(super) fn new(terrain: &Terrain, ticks: usize, parsed: u64) -> Result<Self, String> {
        let frame = terrain.grid().frame();
        // Even on a tiny map, a layer or a step costs something.
        let [cells, slots] = [frame.area(), frame.slots()].map(|count| count.max(1024) as u64);
        let mut budget = Self {
            cells,
            slots,
            size: [frame.width(), frame.height()].map(|side| side as u64),
            pace: terrain.cost_range(Class::WALKING).map_or(1.0, |[least, _]| 1.0 / least.min(1.0)),
            ticks: ticks as u64,
            spent: Cost::default(),
            // Drawing takes this.
            scratch: 16 * slots,
            widest_trace: 0,
            channels: BTreeSet::new(),
        };
        budget.hold(parsed + 6 * slots).map(|()| budget)
    }

    fn spend(&mut self, limit: usize, amount: u64) -> Result<(), String> {
        let spent = &mut self.spent.work[limit];
        *spent = spent.saturating_add(amount);
        let (what, most) = (LIMITS[limit].0, 1u64 << LIMITS[limit].1);
        if *spent > most {
            return Err(format!("{what} come to over the limit of {most}"));
        }
        Ok(())
    }

    fn hold(&mut self, bytes: u64) -> Result<(), String> {
        self.spent.held += bytes;
        if self.spent.held + self.scratch > MAX_MEMORY {
            return Err(too_much_memory());
        }
        Ok(())
    }

    fn borrow(&mut self, bytes: u64) -> Result<(), String> {
        self.scratch = self.scratch.max(bytes);
        self.hold(0)
    }

    /// The bytes that are left for routes, whose lengths cannot be told beforehand.
    pub(super) fn spare(&self) -> u64 {
        MAX_MEMORY - self.spent.held - self.scratch
    }

    /// Counts a layer of so many 32-bit values a cell, which may change in every tick.
    pub(super) fn layer(&mut self, fields: usize, is_changing: bool) -> Result<(), String> {
        self.hold(4 * fields as u64 * self.slots)?;
        self.spend(STEPPED, self.ticks * if is_changing { self.cells } else { 64 })
    }

    /// Counts a layer in which every cell is a source.
    pub(super) fn spread(&mut self, template: &Template) -> Result<(), String> {
        self.layer(2, false)?;
        // A spread that is any wider is refused later, with its own message.
        self.hold(self.baked(template.radius().min(128.0)) + (256 << 10))?;
        let work = self.cells * self.within(template.radius());
        self.spend(STEPPED, work.saturating_mul(self.ticks))
    }

    /// Counts the weights and recipes of a layer, which may be scored in every tick.
    pub(super) fn kept_terms(&mut self, terms: &Terms) -> Result<(), String> {
        self.hold(self.registers(terms))?;
        self.terms(terms, self.ticks)
    }

    fn terms(&mut self, terms: &Terms, times: u64) -> Result<(), String> {
        for name in &terms.channels {
            // Some channels are fields that are made when first read.
            if self.channels.insert(name.clone()) {
                self.layer(1, false)?;
            }
        }
        // Each may be a line in ten explanations.
        self.hold(1024 * terms.count)?;
        self.spend(SCORED, (terms.count * self.cells).saturating_mul(times))?;
        self.spend(TRACED, terms.traced * self.cells)
    }

    /// The scratch for scoring a recipe over the whole map.
    fn registers(&self, terms: &Terms) -> u64 {
        let levels = if terms.depth == 0 { 0 } else { terms.depth + 1 };
        (5 * levels + TRACE_BYTES * terms.traced.min(1)) * self.slots
    }

    /// Counts a source in a field of stamped ones. Its template has this name.
    pub(super) fn stamp(
        &mut self,
        tally: &mut Tally,
        name: &str,
        source: Source,
    ) -> Result<(), String> {
        /// Past this sum, a field guards each cell against overflow.
        const GUARDED: f64 = 2e6;
        /// A field bakes no more templates than fill this.
        const MAX_BAKED: u64 = 80 << 20;

        let before = tally.strength;
        tally.strength += f64::from(source.strength().abs());
        if before <= GUARDED && tally.strength > GUARDED {
            self.hold(8 * self.slots)?;
        }
        if tally.baked < MAX_BAKED && tally.templates.insert(name.into()) {
            let bytes = self.baked(source.template().radius());
            tally.baked += bytes;
            self.hold(bytes)?;
        }
        self.source(source.template())
    }

    /// Counts the cells that a source reaches.
    pub(super) fn source(&mut self, template: &Template) -> Result<(), String> {
        let walk = template.first_move().map_or(0.0, |(_, budget)| budget * self.pace);
        let pace = if matches!(template.reach(), Reach::Walking(_)) { self.pace } else { 1.0 };
        let radius = template.radius() * pace;
        if template.reach() != Reach::Direct || template.first_move().is_some() {
            let cells = self.within(radius + walk);
            self.spend(TRACED, cells)?;
            // The tracer's scratch is kept, so it adds to that of any question.
            let tracer = |cells| if cells == 0 { 0 } else { 8 * self.slots + TRACE_BYTES * cells };
            let growth = tracer(cells).saturating_sub(tracer(self.widest_trace));
            self.widest_trace = self.widest_trace.max(cells);
            self.hold(growth + 8 * cells + 16 * cells.min(self.size[1]))?;
        }
        self.spend(STAMPED, self.within(radius) * self.within(walk))
    }

    pub(super) fn question(&mut self, question: &Question, terms: &Terms) -> Result<(), String> {
        let slots = self.slots;
        let (held, scratch) = match question {
            Question::Values(_) => (4 * slots, 12 * slots),
            Question::Best(best) => self.best(best),
            Question::Path { .. } => (0, 16 * slots),
            Question::Distances { .. } => (4 * slots, 24 * slots),
            Question::Visible { radius, .. } => {
                (16 * self.within(*radius), 16 * self.within(*radius))
            }
            Question::Chokes => (24 * slots, 72 * slots),
        };
        self.borrow(scratch + self.registers(terms))?;
        self.hold(held)?;
        self.spend(ASKED, self.cells)?;
        self.terms(terms, 1)
    }

    /// The bytes that a `best` question holds and borrows.
    fn best(&self, best: &Best) -> (u64, u64) {
        let (cells, walked) = match best.scope {
            Scope::Map(_) => (self.cells, 0),
            Scope::Disc(_, radius) => (self.within(radius), 0),
            Scope::Walk(_, budget) => (self.within(budget * self.pace), TRACE_BYTES),
        };
        let ranked = if best.count > 1 || best.spacing.is_some() { 40 } else { 0 };
        (24 * cells.min(best.count as u64), 16 * self.slots + (walked + ranked) * cells)
    }

    pub(super) fn spent(&self) -> Cost {
        self.spent
    }

    pub(super) fn since(&self, earlier: Cost) -> Cost {
        let work = std::array::from_fn(|limit| self.spent.work[limit] - earlier.work[limit]);
        Cost { work, held: self.spent.held - earlier.held }
    }

    pub(super) fn repeat(&mut self, cost: Cost) -> Result<(), String> {
        self.hold(cost.held)?;
        cost.work.into_iter().enumerate().try_for_each(|(limit, work)| self.spend(limit, work))
    }

    fn within(&self, radius: f32) -> u64 {
        ((2.0 * radius + 1.0).powi(2) as u64).min(self.cells)
    }

    /// The bytes of a template as a square of weights, which hexes have two of.
    fn baked(&self, radius: f32) -> u64 {
        let side = 2 * (radius as u64).min(self.size[0].max(self.size[1])).min(512) + 1;
        16 * side * (side + 16)
    }
}

pub(crate) fn too_much_memory() -> String {
    format!(
        "the scenario may need memory over the limit of {} MiB: use a smaller map, or fewer layers \
         or questions",
        MAX_MEMORY >> 20
    )
}
