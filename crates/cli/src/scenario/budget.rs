//! Limits on what a scenario may ask for, checked before the work is done.

use defilade::prelude::*;

/// What is counted, and the power of two that it may come to.
const LIMITS: [(&str, u32); 5] = [
    ("the cells of all layers and answers", 27),
    ("the cells within the radii of all sources", 33),
    ("the cells within the radii of walking and seeing sources", 27),
    ("the cells of all changing layers, times the ticks,", 36),
    ("the cells of the map, times the questions,", 32),
];
const HELD: usize = 0;
const STAMPED: usize = 1;
const TRACED: usize = 2;
const STEPPED: usize = 3;
const ASKED: usize = 4;

/// An amount for each of the [`LIMITS`].
pub(super) type Cost = [u64; LIMITS.len()];

#[derive(Clone)]
pub(super) struct Budget {
    cells: u64,
    ticks: u64,
    spent: Cost,
}

impl Budget {
    pub(super) const MAX_TICKS: usize = 1_000_000;

    pub(super) fn new(grid: &Grid, ticks: usize) -> Self {
        // Even on a tiny map, a layer or a step costs something.
        let cells = grid.frame().area().max(1024) as u64;
        Self { cells, ticks: ticks as u64, spent: Cost::default() }
    }

    fn spend(&mut self, limit: usize, amount: u64) -> Result<(), String> {
        self.spent[limit] = self.spent[limit].saturating_add(amount);
        let (what, most) = (LIMITS[limit].0, 1u64 << LIMITS[limit].1);
        if self.spent[limit] > most {
            return Err(format!("{what} come to over the limit of {most}"));
        }
        Ok(())
    }

    /// Counts a layer of so many 32-bit values a cell, which may change in every tick.
    pub(super) fn layer(&mut self, fields: usize, is_changing: bool) -> Result<(), String> {
        self.spend(HELD, fields as u64 * self.cells)?;
        self.spend(STEPPED, self.ticks * if is_changing { self.cells } else { 64 })
    }

    /// Counts a layer in which every cell is a source.
    pub(super) fn spread(&mut self, template: &Template) -> Result<(), String> {
        self.layer(2, false)?;
        let work = self.cells * self.within(template.radius());
        self.spend(STEPPED, work.saturating_mul(self.ticks))
    }

    pub(super) fn source(&mut self, template: &Template) -> Result<(), String> {
        let walk = template.first_move().map_or(0.0, |(_, budget)| budget);
        if template.reach() != Reach::Direct || template.first_move().is_some() {
            self.spend(TRACED, self.within(template.radius() + walk))?;
        }
        self.spend(STAMPED, self.within(template.radius()) * self.within(walk))
    }

    /// Counts a question whose answer may hold so many values, or one for each cell.
    pub(super) fn question(&mut self, values: usize) -> Result<(), String> {
        self.spend(HELD, self.cells.min(values as u64))?;
        self.spend(ASKED, self.cells)
    }

    pub(super) fn since(&self, earlier: &Self) -> Cost {
        std::array::from_fn(|limit| self.spent[limit] - earlier.spent[limit])
    }

    pub(super) fn repeat(&mut self, cost: Cost) -> Result<(), String> {
        cost.into_iter().enumerate().try_for_each(|(limit, amount)| self.spend(limit, amount))
    }

    fn within(&self, radius: f32) -> u64 {
        ((2.0 * radius + 1.0).powi(2) as u64).min(self.cells)
    }
}
