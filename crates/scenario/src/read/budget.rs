//! Limits on what a scenario may ask for, checked before the work is done.
//!
//! Sizes in bytes are upper estimates of what the library reserves, spare capacity included.

use std::collections::BTreeSet;

use defilade::prelude::*;

use toml_parser::lexer::TokenKind;

use super::terms::Terms;
use crate::error::Fault;

/// Leaves room for the program itself in 2 GiB.
const MAX_MEMORY: u64 = 1792 << 20;

/// For [interactive](crate::Rules::interactive) rules: the most columns times rows, and how many
/// times each of the [`LIMITS`] is halved.
const INTERACTIVE_CELLS: u64 = 1024 * 1024;
const INTERACTIVE_HALVINGS: u32 = 5;

const MAX_TOKENS: u64 = 8_000_000;
/// Brackets, braces and dots. Each may start a table, which takes a kilobyte to hold.
const MAX_OPENERS: u64 = 750_000;

/// What is counted, and the power of two that it may come to.
const LIMITS: [(&str, u32); 7] = [
    ("the cells within the radii of all sources", 33),
    ("the cells within the radii of walking and seeing sources", 27),
    ("the cells of all changing layers, times the ticks,", 36),
    ("the cells of the map, times the questions,", 32),
    ("the cells of the map, times the terms of all weights and recipes,", 34),
    (
        "the cells within the radii of sources with `after_move`, times those within their moves,",
        29,
    ),
    ("the cells that questions test for sight, blast, range or width", 32),
];
const STAMPED: usize = 0;
const TRACED: usize = 1;
const STEPPED: usize = 2;
const ASKED: usize = 3;
const SCORED: usize = 4;
const MOVED: usize = 5;
const TESTED: usize = 6;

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
    cell_size: f32,
    /// A walk may start afresh at the far end of each portal.
    walk_starts: u64,
    /// Whether sight has heights, floors or thin walls to reckon with, which make a look cost more than its area.
    has_hard_sight: bool,
    ticks: u64,
    /// How many times each of the [`LIMITS`] is halved.
    halvings: u32,
    spent: Cost,
    /// The most bytes that one job needs for a while.
    scratch: u64,
    /// The most cells that one source walks or sees.
    widest_trace: u64,
    channels: BTreeSet<String>,
    /// While this is set, nothing is counted.
    pub(super) is_suspended: bool,
}

impl Budget {
    pub(super) const MAX_TICKS: usize = 1_000_000;

    /// `parsed` is the size of the parsed file, in bytes.
    pub(super) fn new(terrain: &Terrain, ticks: usize, parsed: u64) -> Result<Self, String> {
        let frame = terrain.grid().frame();
        // Even on a tiny map, a layer or a step costs something.
        let [cells, slots] = [frame.area(), frame.slots()].map(|count| count.max(1024) as u64);
        let least_costs = Class::ALL.into_iter().filter_map(|it| Some(terrain.cost_range(it)?[0]));
        let mut budget = Self {
            cells,
            slots,
            size: [frame.width(), frame.height()].map(|side| side as u64),
            pace: 1.0 / least_costs.fold(1.0, f32::min),
            cell_size: terrain.grid().cell_size(),
            walk_starts: 1 + Class::ALL
                .map(|it| terrain.links(it).portals().len() as u64)
                .into_iter()
                .fold(0, u64::max),
            has_hard_sight: terrain.heights().is_some()
                || terrain.grid().floors() > 1
                || terrain.has_thin_walls(),
            ticks: ticks as u64,
            halvings: 0,
            spent: Cost::default(),
            // Drawing takes this.
            scratch: 16 * slots,
            widest_trace: 0,
            channels: BTreeSet::new(),
            is_suspended: false,
        };
        budget.hold(parsed + 6 * slots).map(|()| budget)
    }

    /// The lower limits of [interactive](crate::Rules::interactive) rules.
    pub(super) fn interactive(self) -> Result<Self, String> {
        if self.cells > INTERACTIVE_CELLS {
            let [width, height] = self.size;
            return Err(format!(
                "the map is {width} by {height}, which is over the limit of {INTERACTIVE_CELLS} cells"
            ));
        }
        Ok(Self { halvings: INTERACTIVE_HALVINGS, ..self })
    }

    fn spend(&mut self, limit: usize, amount: u64) -> Result<(), String> {
        if self.is_suspended {
            return Ok(());
        }
        let spent = &mut self.spent.work[limit];
        *spent = spent.saturating_add(amount);
        let (what, most) = (LIMITS[limit].0, 1u64 << (LIMITS[limit].1 - self.halvings));
        if *spent > most {
            return Err(format!("{what} come to over the limit of {most}"));
        }
        Ok(())
    }

    pub(super) fn hold(&mut self, bytes: u64) -> Result<(), String> {
        if self.is_suspended {
            return Ok(());
        }
        self.spent.held = self.spent.held.saturating_add(bytes);
        if self.spent.held.saturating_add(self.scratch) > MAX_MEMORY {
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

    /// Counts a layer that takes so many more steps in each tick.
    pub(super) fn steps(&mut self, steps: u64) -> Result<(), String> {
        self.spend(STEPPED, steps * self.ticks * self.cells)
    }

    /// Counts a layer in which every cell of a grid is a source.
    pub(super) fn spread(&mut self, template: &Template, grid: &Grid) -> Result<(), String> {
        let template = template.in_cells(self.cell_size);
        self.layer(2, false)?;
        // A spread that is any wider is refused later, with its own message.
        self.hold(self.baked(template.radius().min(128.0)) + (256 << 10))?;
        let work = grid.frame().area().max(1024) as u64 * self.within(template.radius());
        self.spend(STEPPED, work.saturating_mul(self.ticks))
    }

    /// Counts the weights and recipes of a layer, which may be scored in every tick.
    pub(super) fn kept_terms(&mut self, terms: &Terms) -> Result<(), String> {
        self.hold(self.registers(terms))?;
        self.terms(terms, self.ticks)
    }

    pub(super) fn terms(&mut self, terms: &Terms, times: u64) -> Result<(), String> {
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
            let bytes = self.baked(source.template().in_cells(self.cell_size).radius());
            tally.baked += bytes;
            self.hold(bytes)?;
        }
        self.source(source.template())
    }

    /// Counts a source that reaches its cells anew in every tick.
    pub(super) fn recurring(&mut self, template: &Template) -> Result<(), String> {
        let before = self.spent;
        self.source(template)?;
        self.repeat_work(self.since(before), self.ticks - 1)
    }

    /// Counts the cells that a source reaches.
    pub(super) fn source(&mut self, template: &Template) -> Result<(), String> {
        let template = &template.in_cells(self.cell_size);
        let walk = template.first_move().map(|(_, budget)| budget);
        let radius = template.radius();
        let is_walking = matches!(template.reach(), Reach::Walking(_));
        let reached = if is_walking { self.walked(radius) } else { self.within(radius) };
        if let Some(budget) = walk {
            // It spreads from each cell that it can move to, over a square that no edge cuts.
            let square = (2.0 * radius.min(Template::MAX_RADIUS_AFTER_MOVE) + 1.0).powi(2) as u64;
            self.spend(MOVED, reached.max(square).saturating_mul(self.walked(budget)))?;
        }
        if template.reach() != Reach::Direct || walk.is_some() {
            let pace = if is_walking { self.pace } else { 1.0 };
            let starts = if walk.is_some() || is_walking { self.walk_starts } else { 1 };
            let span = radius * pace + walk.unwrap_or(0.0) * self.pace;
            let cells = self.within(span).saturating_mul(starts).min(self.cells);
            let effort =
                if template.reach() == Reach::Sight { self.look_effort(radius) } else { 1 };
            self.spend(TRACED, cells * effort)?;
            // The tracer's scratch is kept, so it adds to that of any question.
            let tracer = |cells| if cells == 0 { 0 } else { 8 * self.slots + TRACE_BYTES * cells };
            let growth = tracer(cells).saturating_sub(tracer(self.widest_trace));
            self.widest_trace = self.widest_trace.max(cells);
            self.hold(growth + 8 * cells + 16 * cells.min(self.size[1]))?;
        }
        self.spend(STAMPED, reached)
    }

    /// Counts a question that keeps so many bytes for each cell of the map, and borrows so many.
    pub(super) fn question(
        &mut self,
        held: u64,
        borrowed: u64,
        terms: &Terms,
    ) -> Result<(), String> {
        self.borrow(borrowed * self.slots + self.registers(terms))?;
        self.hold(held * self.slots)?;
        self.spend(ASKED, self.cells)?;
        self.terms(terms, 1)
    }

    /// Counts the scoring of an area of so many cells, of which it keeps `kept` in its answer.
    pub(super) fn scoring(
        &mut self,
        (cells, is_walked): (u64, bool),
        kept: u64,
        is_ranked: bool,
        terms: &Terms,
    ) -> Result<(), String> {
        let each = if is_walked { TRACE_BYTES } else { 0 } + if is_ranked { 40 } else { 0 };
        self.borrow(16 * self.slots + each * cells + self.registers(terms))?;
        self.hold(24 * cells.min(kept))?;
        self.question(0, 0, terms)
    }

    /// Counts a question whose answer is the cells that a look finds.
    pub(super) fn field_of_view(&mut self, radius: f32) -> Result<(), String> {
        self.borrow(16 * self.within(radius))?;
        self.hold(16 * self.within(radius))?;
        self.looks(1, radius)?;
        self.spend(ASKED, self.cells)
    }

    /// Counts so many fields of view.
    pub(super) fn looks(&mut self, count: u64, radius: f32) -> Result<(), String> {
        self.tests(count, self.within(radius) * self.look_effort(radius))
    }

    /// Counts so many lines of sight.
    pub(super) fn lines(&mut self, count: u64, radius: f32) -> Result<(), String> {
        self.tests(count, 2 * self.length(radius) + 1)
    }

    /// Counts `count` passes of a question over so many cells.
    pub(super) fn tests(&mut self, count: u64, cells: u64) -> Result<(), String> {
        self.spend(TESTED, count.saturating_mul(cells))
    }

    /// Counts so many walks of this budget in a question. A cell walked costs as much as 16 tested.
    pub(super) fn walks(&mut self, count: u64, budget: f32) -> Result<(), String> {
        self.borrow(16 * self.slots + TRACE_BYTES * self.walked(budget))?;
        self.tests(count, 16 * self.walked(budget))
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
        self.repeat_work(cost, 1)
    }

    /// Counts work that is done again so many times, in the same memory.
    pub(super) fn repeat_work(&mut self, cost: Cost, times: u64) -> Result<(), String> {
        let mut amounts = cost.work.into_iter().enumerate();
        amounts.try_for_each(|(limit, work)| self.spend(limit, work.saturating_mul(times)))
    }

    /// The cells of the map.
    pub(super) fn cells(&self) -> u64 {
        self.cells
    }

    /// The most cells that a walk of this cost reaches.
    pub(super) fn walked(&self, budget: f32) -> u64 {
        self.within(budget * self.pace).saturating_mul(self.walk_starts).min(self.cells)
    }

    /// The most cells that a straight line of this length crosses along one axis.
    fn length(&self, radius: f32) -> u64 {
        (radius as u64).min(self.size[0].max(self.size[1]))
    }

    /// How many times its area a look costs. Where sight is hard, a far cell may take a line of its own.
    fn look_effort(&self, radius: f32) -> u64 {
        if self.has_hard_sight { 1 + self.length(radius) / 64 } else { 1 }
    }

    /// The most cells within a direct distance.
    pub(super) fn within(&self, radius: f32) -> u64 {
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

/// An upper estimate of the bytes that parsing takes.
pub(super) fn parsed_size(text: &str) -> Result<u64, Fault> {
    let (mut tokens, mut openers) = (0, 0);
    for token in toml_parser::Source::new(text).lex() {
        use TokenKind::{Dot, LeftCurlyBracket, LeftSquareBracket};
        tokens += 1;
        openers += u64::from(matches!(token.kind(), Dot | LeftCurlyBracket | LeftSquareBracket));
        if tokens > MAX_TOKENS || openers > MAX_OPENERS {
            let cause = format!(
                "the file is over the limit of {MAX_TOKENS} words and marks, or of {MAX_OPENERS} \
                 tables, lists and decimals: that is about 200,000 sources"
            );
            return Err(Fault::new(token.span().start(), cause));
        }
    }
    Ok(2 * text.len() as u64 + 100 * tokens + 1000 * openers)
}
