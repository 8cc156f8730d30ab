//! The heuristic: a cost that no route from a cell falls short of.
//!
//! At heart it is the octile, Manhattan or hex distance to the goal, times the least cost. Three
//! things would each make that weak or wrong on a whole map, and each is kept local here:
//!
//! - **Many goals.** They are gathered into a few boxes, and the distance is to the nearest box.
//! - **Portals.** A portal that could shorten a route is one more place to aim at, with the least
//!   cost from its mouth onward as a bias.
//! - **A few cheap cells.** Distance is priced at a higher rate, less all that those cells could
//!   save. A route enters each only once.
//!
//! With [landmarks](crate::landmarks), the heuristic is the greater of this bound and theirs.
//!
//! It is admissible, and 0 wherever a route may end. Only a search from both ends needs it to be
//! consistent, because every method lets a cell improve after it was expanded.

use std::f32::consts::SQRT_2;

use defilade_grid::{Cell, Frame, Grid, Kind, Topology};

use super::targets::Targets;
use crate::Ground;
use crate::cost::{LIMIT, Units};
use crate::landmarks::{Distances, GoalBounds, Landmarks};
use crate::moves::Moves;

/// With more boxes than these, measuring to each costs more than it saves.
const MOST_GOAL_BOXES: usize = 16;
const MOST_PORTAL_BOXES: usize = 8;
/// Up to this many portals, the cheapest chain of them is worked out for each.
const MOST_CHAINED_PORTALS: usize = 64;
/// Cheap cells may save at most this share of the distance to be covered.
const MOST_SAVED: f64 = 0.25;
/// How far it is taken to be round an axis that does not wrap.
const NO_PERIOD: i32 = 1 << 20;

/// A box to aim at, in the coordinates of [`Metric::place`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub(super) low: [i32; 2],
    pub(super) high: [i32; 2],
    /// On a graph, the place to measure to. Without one, the distance is taken to be 0.
    pub(super) cell: Option<Cell>,
    /// What to add to the cost of getting there. It is negative for a goal with a range.
    pub(super) extra: f64,
    /// The same in the units of the search, less what cheap cells may save.
    pub(super) bias: Units,
}

/// A goal or the mouth of a portal.
#[derive(Clone, Copy, Debug)]
struct Site {
    cell: Cell,
    place: [i32; 2],
    extra: f64,
    /// For a portal: where it leads, and what it costs.
    exit: Cell,
    toll: f64,
}

/// Distance over open ground on a grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Metric {
    frame: Frame,
    /// On hexes, the axis along which every other line is shifted.
    pub(super) shifted_axis: Option<usize>,
    /// 1 if the first line is shifted.
    pub(super) first_shift: i32,
    /// How far it is round each axis of a [`place`](Self::place): very far, unless it wraps.
    pub(super) periods: [i32; 2],
    /// The length of the way to a diagonal neighbour.
    diagonal: f64,
}

impl Metric {
    fn new(grid: &Grid) -> Self {
        let stagger = grid.kind().stagger();
        let shifted_axis = stagger.map(|stagger| usize::from(!stagger.is_pointy()));
        let period = |axis: usize, units| {
            let side = [grid.width(), grid.height()][axis] as i32;
            if grid.wrap().axes()[axis] { side * units } else { NO_PERIOD }
        };
        Self {
            frame: grid.frame(),
            shifted_axis,
            first_shift: stagger.is_some_and(|stagger| stagger.is_shifted(grid.first())).into(),
            periods: match shifted_axis {
                Some(axis) => [period(axis, 2), period(1 - axis, 1)],
                None => [period(0, 1), period(1, 1)],
            },
            diagonal: if grid.kind() == Kind::Square4 { 2.0 } else { grid.step_length(4).into() },
        }
    }

    /// Whether the cells are squares with no seam, and no two are more than so many straight steps
    /// apart.
    pub(super) fn is_plain_within(&self, steps: i32) -> bool {
        self.shifted_axis.is_none()
            && self.periods == [NO_PERIOD; 2]
            && self.frame.width() + self.frame.height() <= steps as usize
    }

    /// The column and row of a square. Hexes are counted in half cells along their shifted lines,
    /// and then in lines.
    #[inline(always)]
    pub(super) fn place(&self, cell: Cell) -> [i32; 2] {
        let at = self.frame.column_row(cell).map(|number| number as i32);
        let Some(axis) = self.shifted_axis else { return at };
        let (along, line) = if axis == 0 { (at[0], at[1]) } else { (at[1], at[0]) };
        [2 * along + ((line ^ self.first_shift) & 1), line]
    }

    /// The fewest steps from a place to a box, and how many of them go diagonally.
    #[inline(always)]
    fn steps(&self, from: [i32; 2], low: [i32; 2], high: [i32; 2]) -> [i32; 2] {
        self.steps_over(self.gaps(from, low, high))
    }

    /// How far a place is from a box along each axis, the short way round.
    #[inline(always)]
    pub(super) fn gaps(&self, from: [i32; 2], low: [i32; 2], high: [i32; 2]) -> [i32; 2] {
        let gap = |axis: usize| {
            let gap = (low[axis] - from[axis]).max(from[axis] - high[axis]).max(0);
            gap.min(self.periods[axis] - (high[axis] - low[axis]) - gap)
        };
        [gap(0), gap(1)]
    }

    /// The fewest steps that cover some gaps, and how many of them go diagonally.
    #[inline(always)]
    pub(super) fn steps_over(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        if self.shifted_axis.is_some() { [y.max((x + y) >> 1), 0] } else { [x.max(y), x.min(y)] }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Heuristic {
    /// `None` on a graph.
    metric: Option<Metric>,
    aims: Vec<Aim>,
    /// What a length of 1 is taken to cost, and the most that cheaper cells can take off a route.
    rate: f32,
    saving: f64,
    has_portals: bool,
    goal_bounds: Option<GoalBounds>,
    /// In the units of the search: a straight step, and what a diagonal one costs beyond that.
    straight: Units,
    surcharge: Units,
    sites: Vec<Site>,
}

impl Heuristic {
    /// Prepares for one request. [`set_scale`](Self::set_scale) must follow.
    pub(super) fn aim<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        start: Cell,
        targets: &Targets,
        landmarks: Option<&Landmarks>,
    ) {
        let (topology, metric) = (moves.topology(), moves.topology().as_grid().map(Metric::new));
        // The longest walk over open ground for each unit of direct distance.
        let slack = match topology.as_grid().map(Grid::kind) {
            _ if targets.reach() == 0.0 => 0.0,
            Some(Kind::Square4) => targets.reach() * SQRT_2,
            Some(Kind::Square8) => targets.reach() * 1.0824,
            Some(Kind::Hex(_)) => targets.reach(),
            None => f32::INFINITY,
        };
        let slack = f64::from(slack.min(f32::MAX)) * 1.0001;
        let site = |cell, exit, toll: f32| {
            let place = metric.map_or([0; 2], |metric| metric.place(cell));
            Site { cell, place, extra: 0.0, exit, toll: toll.into() }
        };
        self.metric = metric;
        self.aims.clear();
        self.sites.clear();
        self.sites.extend(targets.goals().iter().map(|&goal| site(goal, goal, 0.0)));
        self.add_boxes(MOST_GOAL_BOXES);
        self.sites.clear();
        if let Some(terrain) = moves.links {
            let links = terrain.links(moves.mover.class());
            self.sites.extend(links.portals().map(|(mouth, exit, cost)| site(mouth, exit, cost)));
        }

        self.choose_rate(moves, start, slack);
        self.aims.iter_mut().for_each(|aim| aim.extra = -slack * f64::from(self.rate));
        self.price_portals(topology);
        self.has_portals = !self.sites.is_empty();
        self.add_boxes(MOST_PORTAL_BOXES);
        let open_ends = targets.ends().filter(|&end| moves.checked.cost(end).is_finite());
        self.goal_bounds = landmarks.map(|landmarks| landmarks.bounds(open_ends));
    }

    /// Becomes the heuristic for the way back to the start, at the rate of the one for the way out.
    pub(super) fn aim_back(&mut self, outward: &Self, start: Cell, landmarks: Option<&Landmarks>) {
        let place = outward.metric.map_or([0; 2], |metric| metric.place(start));
        (self.metric, self.rate) = (outward.metric, outward.rate);
        self.aims.clear();
        self.aims.push(Site { cell: start, place, extra: 0.0, exit: start, toll: 0.0 }.aim());
        self.goal_bounds = landmarks.map(|landmarks| landmarks.bounds([start].into_iter()));
    }

    /// Whether it falls along a move by no more than the move costs, and so does the one for the
    /// [way back](Self::aim_back). Portals spoil that, as does ground that is cheaper than the rate.
    pub(super) fn is_consistent<G: Ground>(&self, moves: &Moves<'_, G>) -> bool {
        let portals = moves.links.map_or(0, |it| it.links(moves.mover.class()).portals().len());
        portals == 0 && self.saving == 0.0
    }

    /// Takes the highest cost as the rate that few enough cells are cheaper than.
    fn choose_rate<G: Ground>(&mut self, moves: &Moves<'_, G>, start: Cell, slack: f64) {
        (self.rate, self.saving) = (moves.least_cost, 0.0);
        let (Some(terrain), Some(grid)) = (moves.ground.as_terrain(), moves.tabled_grid()) else {
            return;
        };
        let counts = terrain.cost_counts(moves.mover.class());
        if counts.len() < 2 {
            return;
        }
        let to_goals = self.aims.iter().map(|aim| self.length_to(grid, start, aim) - slack);
        let to_portals = self.sites.iter().map(|site| self.length_to(grid, start, &site.aim()));
        let distance = to_goals.chain(to_portals).fold(f64::INFINITY, f64::min);
        // The length that a route can cover in cells that are cheaper than the next cost.
        let mut cheap_length = 0.0;
        for (cost, count) in counts {
            self.saving += cheap_length * (f64::from(cost) - f64::from(self.rate));
            self.rate = cost;
            cheap_length += count as f64 * f64::from(grid.step_length(4));
            if cheap_length > distance * MOST_SAVED {
                break;
            }
        }
    }

    /// Gives each portal the least cost from its mouth on, and drops those that save nothing.
    fn price_portals(&mut self, topology: &impl Topology) {
        let mut sites = std::mem::take(&mut self.sites);
        let rate = f64::from(self.rate);
        let on_foot = |cell| {
            let costs =
                self.aims.iter().map(|aim| self.length_to(topology, cell, aim) * rate + aim.extra);
            costs.fold(f64::INFINITY, f64::min).max(0.0)
        };
        sites.iter_mut().for_each(|site| site.extra = site.toll + on_foot(site.exit));
        if sites.len() <= MOST_CHAINED_PORTALS {
            // Dijkstra's algorithm, backward from the goals, over the portals alone.
            for settled in 0..sites.len() {
                let rest = &mut sites[settled..];
                rest.select_nth_unstable_by(0, |a, b| a.extra.total_cmp(&b.extra));
                let next = rest[0].aim();
                for site in &mut rest[1..] {
                    let walk = self.length_to(topology, site.exit, &next) * rate;
                    site.extra = site.extra.min(site.toll + walk + next.extra);
                }
            }
        } else {
            let least = sites.iter().map(|site| site.extra).fold(f64::INFINITY, f64::min);
            sites.iter_mut().for_each(|site| site.extra = site.extra.min(site.toll + least));
        }
        // A graph's bound need not keep to the triangle inequality, so there every portal stays.
        sites.retain(|site| self.metric.is_none() || site.extra < on_foot(site.cell));
        self.sites = sites;
    }

    /// Adds up to `most` aims that cover the sites.
    fn add_boxes(&mut self, most: usize) {
        match self.metric {
            None if self.sites.len() > MOST_GOAL_BOXES => {
                self.aims.extend(bounding_box(&self.sites))
            }
            None => self.aims.extend(self.sites.iter().map(Site::aim)),
            Some(_) => split_into_boxes(&mut self.sites, most, &mut self.aims),
        }
    }

    fn length_to(&self, topology: &impl Topology, from: Cell, aim: &Aim) -> f64 {
        match self.metric {
            Some(metric) => {
                let [steps, diagonals] = metric.steps(metric.place(from), aim.low, aim.high);
                f64::from(steps) + f64::from(diagonals) * (metric.diagonal - 1.0)
            }
            None => aim.cell.map_or(0.0, |to| topology.least_length(from, to).into()),
        }
    }

    /// Sets the units of the search, by what it pays at the [`rate`](Self::rate) for a straight
    /// step and for the way to a diagonal neighbour.
    pub(super) fn set_scale(&mut self, straight: Units, diagonal: Units) {
        (self.straight, self.surcharge) = (straight, diagonal - straight);
        let units_per_cost = straight as f64 / f64::from(self.rate);
        for aim in &mut self.aims {
            let bias = ((aim.extra - self.saving) * units_per_cost).floor();
            aim.bias = (bias as Units).clamp(-LIMIT, LIMIT / 2);
        }
        if let Some(bounds) = &mut self.goal_bounds {
            bounds.set_scale(units_per_cost);
        }
    }

    pub(super) fn rate(&self) -> f32 {
        self.rate
    }

    pub(super) fn metric(&self) -> Option<&Metric> {
        self.metric.as_ref()
    }

    pub(super) fn aims(&self) -> &[Aim] {
        &self.aims
    }

    pub(super) fn goal_bounds(&self) -> Option<GoalBounds> {
        self.goal_bounds
    }

    /// What is paid for a straight step, and beyond that for a diagonal one.
    pub(super) fn step_prices(&self) -> [Units; 2] {
        [self.straight, self.surcharge]
    }

    /// Whether a route could be cheaper than the open way to a goal at the rate, within the frame.
    pub(super) fn has_shortcuts(&self) -> bool {
        let wraps = self.metric.is_some_and(|metric| metric.periods != [NO_PERIOD; 2]);
        self.has_portals || self.saving > 0.0 || wraps
    }

    /// The heuristic on any topology.
    #[inline]
    pub(super) fn estimate(
        &self,
        topology: &impl Topology,
        landmarks: &[Distances],
        cell: Cell,
    ) -> Units {
        if self.metric.is_some() {
            return self.estimate_on_grid(landmarks, cell);
        }
        let through = |aim: &Aim| {
            let walk = self.length_to(topology, cell, aim) * self.straight as f64;
            (walk as Units).clamp(0, LIMIT / 2) + aim.bias
        };
        self.aims
            .iter()
            .map(through)
            .min()
            .unwrap_or(0)
            .max(self.landmark_estimate(landmarks, cell))
    }

    #[inline(always)]
    pub(super) fn estimate_on_grid(&self, landmarks: &[Distances], cell: Cell) -> Units {
        let Some(metric) = &self.metric else { return 0 };
        let place = metric.place(cell);
        let through = |aim: &Aim| {
            let [steps, diagonals] = metric.steps(place, aim.low, aim.high).map(Units::from);
            (steps * self.straight + diagonals * self.surcharge).min(LIMIT / 2) + aim.bias
        };
        self.aims
            .iter()
            .map(through)
            .min()
            .unwrap_or(0)
            .max(self.landmark_estimate(landmarks, cell))
    }

    /// The part of the heuristic that comes from landmarks: 0 if there are none.
    #[inline(always)]
    pub(super) fn landmark_estimate(&self, landmarks: &[Distances], cell: Cell) -> Units {
        match (landmarks.get(cell.index()), &self.goal_bounds) {
            (Some(distances), Some(bounds)) => bounds.least_cost_from(distances),
            _ => 0,
        }
    }
}

/// Whether danger outweighs the ground in over a third of the open cells, by a sample of them.
/// Landmarks then save a search less than they cost to read.
pub(super) fn is_mostly_dangerous<G: Ground>(moves: &Moves<'_, G>) -> bool {
    const SAMPLE: u32 = 128;
    /// Multiples of these, as fractions of 2³², spread evenly over a square: the R2 sequence.
    const STRIDES: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da6];
    let frame = moves.topology().frame();
    let (mut open, mut dangerous) = (0, 0);
    for number in (1..=SAMPLE).take_while(|_| !moves.views.is_empty()) {
        let along = |axis: usize, side: usize| {
            ((u64::from(number.wrapping_mul(STRIDES[axis])) * side as u64) >> 32) as usize
        };
        let cell = frame.cell(along(0, frame.width()), along(1, frame.height()));
        let cost = moves.checked.cost(cell);
        open += u32::from(cost.is_finite());
        dangerous += u32::from(moves.danger(cell) > cost);
    }
    3 * dangerous > open
}

impl Site {
    fn aim(&self) -> Aim {
        Aim { low: self.place, high: self.place, cell: Some(self.cell), extra: self.extra, bias: 0 }
    }
}

fn bounding_box(sites: &[Site]) -> Option<Aim> {
    sites.iter().map(Site::aim).reduce(|a, b| Aim {
        low: [0, 1].map(|axis| a.low[axis].min(b.low[axis])),
        high: [0, 1].map(|axis| a.high[axis].max(b.high[axis])),
        cell: None,
        extra: a.extra.min(b.extra),
        bias: 0,
    })
}

/// Halves the sites along their longer axis, as a k-d tree does, until there are `most` boxes.
fn split_into_boxes(sites: &mut [Site], most: usize, aims: &mut Vec<Aim>) {
    let Some(whole) = bounding_box(sites) else { return };
    if most == 1 || sites.len() == 1 {
        return aims.push(whole);
    }
    let axis = usize::from(whole.high[1] - whole.low[1] > whole.high[0] - whole.low[0]);
    let middle = sites.len() / 2;
    sites.select_nth_unstable_by_key(middle, |site| (site.place[axis], site.cell, site.exit));
    let (before, after) = sites.split_at_mut(middle);
    split_into_boxes(before, most / 2, aims);
    split_into_boxes(after, most / 2, aims);
}
