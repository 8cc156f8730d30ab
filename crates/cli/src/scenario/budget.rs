//! Limits on what a scenario may ask for, checked before the work is done.

use defilade::prelude::*;

/// One limit, and how much of it is spent.
pub(super) struct Allowance {
    what: &'static str,
    power_of_two: u32,
    spent: u64,
}

impl Allowance {
    fn new(what: &'static str, power_of_two: u32) -> Self {
        Self { what, power_of_two, spent: 0 }
    }

    fn spend(&mut self, amount: u64) -> Result<(), String> {
        self.spent = self.spent.saturating_add(amount);
        let limit = 1u64 << self.power_of_two;
        if self.spent > limit {
            return Err(format!("{} come to over the limit of {limit}", self.what));
        }
        Ok(())
    }
}

pub(super) struct Budget {
    cells: u64,
    ticks: u64,
    held: Allowance,
    stamped: Allowance,
    traced: Allowance,
    stepped: Allowance,
    asked: Allowance,
}

impl Budget {
    pub(super) const MAX_TICKS: usize = 1_000_000;

    pub(super) fn new(grid: &Grid, ticks: usize) -> Self {
        Self {
            // Even on a tiny map, a layer or a step costs something.
            cells: grid.frame().area().max(1024) as u64,
            ticks: ticks as u64,
            held: Allowance::new("the cells of all layers and answers", 27),
            stamped: Allowance::new("the cells within the radii of all sources", 33),
            traced: Allowance::new("the cells within the radii of walking and seeing sources", 27),
            stepped: Allowance::new("the cells of all changing layers, times the ticks,", 35),
            asked: Allowance::new("the cells of the map, times the questions,", 32),
        }
    }

    /// Counts a layer of so many 32-bit values a cell, which may change in every tick.
    pub(super) fn layer(&mut self, fields: usize, is_changing: bool) -> Result<(), String> {
        self.hold(fields.saturating_mul(self.cells as usize))?;
        self.stepped.spend(self.ticks * if is_changing { self.cells } else { 64 })
    }

    /// Counts a question whose answer may hold so many values, or one for each cell.
    pub(super) fn question(&mut self, values: usize) -> Result<(), String> {
        self.hold(values.min(self.cells as usize))?;
        self.asked.spend(self.cells)
    }

    fn hold(&mut self, values: usize) -> Result<(), String> {
        self.held.spend(values as u64)
    }

    pub(super) fn source(&mut self, template: &Template) -> Result<(), String> {
        let within = |radius: f32| ((2.0 * radius + 1.0).powi(2) as u64).min(self.cells);
        let walk = template.first_move().map_or(0.0, |(_, budget)| budget);
        let (reached, work) =
            (within(template.radius() + walk), within(template.radius()) * within(walk));
        if template.reach() != Reach::Direct || template.first_move().is_some() {
            self.traced.spend(reached)?;
        }
        self.stamped.spend(work)
    }
}
