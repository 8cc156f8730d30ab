//! The search for one route: it chooses a method, runs it within a budget, and writes the route.
//!
//! | Method | When | Module |
//! |---|---|---|
//! | jump point search | an atlas with jump tables for the mover, one goal and no danger | [`jps`] |
//! | block A* | any other request on a grid | [`block_astar`] |
//! | A* | graphs, and a cost for turning | [`astar`] |
//!
//! The faster methods count in fewer bits. One that meets a cost it cannot count says so, and the
//! search starts again with the next. The choice depends only on the request and the ground.

mod astar;
mod block_astar;
mod finish;
mod g_scores;
mod heuristic;
mod jps;
mod problem;
mod smooth;
mod straighten;
mod targets;
mod trace;

use astar::AStar;
use block_astar::BlockAStar;
use defilade_grid::{Cell, Tile, Topology};
use finish::Finisher;
use heuristic::{Heuristic, is_mostly_dangerous};
use jps::JumpPointSearch;
use problem::{GridProblem, Outcome, Problem, Workspace};
use targets::Targets;

use crate::cost::{LIMIT, UNIT};
use crate::error::{not_negative, within};
use crate::ground::Pos;
use crate::moves::Moves;
use crate::request::Options;
use crate::steps::neighborhood;
use crate::{Atlas, Ground, PathError, Route};

/// With more cells than this to end in, it takes too long to set out from them all.
const MOST_ENDS: usize = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Method {
    #[default]
    AStar,
    /// With this place in [`block_astar::SCALES`].
    BlockAStar(usize),
    JumpPointSearch,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Pending,
    /// The route is written.
    Found,
    /// An edit has spoilt what the search found, so it must begin again.
    Spoilt,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub(crate) expanded: usize,
    options: Options,
    start: Option<Cell>,
    /// Whether the terrain has been edited since the search began.
    has_met_edits: bool,
    targets: Targets,
    heuristic: Heuristic,
    /// The heuristic for the way back to the start, if the search `is_two_sided`.
    heuristic_back: Heuristic,
    is_two_sided: bool,
    workspace: Workspace,
    method: Method,
    astar: AStar,
    block_astar: BlockAStar,
    jps: JumpPointSearch,
    finisher: Finisher,
}

impl Search {
    /// Sets out from the first of `ends` for the others. Only a search that `expects_edits` may be
    /// told of them with [`absorb_edit`](Self::absorb_edit).
    pub(crate) fn begin<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        ends: &[Pos<G>],
        options: Options,
        expects_edits: bool,
    ) -> Result<(), PathError> {
        // The greatest finite ceiling keeps routes out of infinite danger.
        let ceiling = not_negative("a ceiling on danger", options.ceiling)?.min(f32::MAX);
        within("the cost of a turn", options.turn_cost, 0.0, Tile::MAX_COST)?;
        if (options.smoothing || options.turn_cost > 0.0) && moves.topology().as_grid().is_none() {
            return Err(PathError::NotAGrid);
        }
        let components = atlas.filter(|_| !options.partial).map(Atlas::components);
        let start = self.targets.set(moves, ends, options, components, expects_edits)?;
        let landmarks = atlas.and_then(Atlas::landmarks).filter(|_| !is_mostly_dangerous(moves));
        self.heuristic.aim(moves, start, &self.targets, landmarks);
        (self.options, self.start) = (Options { ceiling, ..options }, Some(start));
        self.has_met_edits = false;

        let can_jump = !expects_edits
            && moves.views.is_empty()
            && self.targets.only().is_some_and(|goal| {
                let is_joined =
                    |map: &crate::Components<_>| map.of_cell(goal) == map.of_cell(start);
                atlas.is_some_and(|it| {
                    it.jump_table(moves.mover)
                        .is_some_and(|it| it.is_worthwhile(self.heuristic.rate()))
                        && is_joined(it.components())
                })
            });
        // A search that may stop short, or goes on across edits, has no fixed end to come back from.
        let has_fixed_ends = !options.partial && !expects_edits;
        self.is_two_sided = !moves.views.is_empty()
            && has_fixed_ends
            && self.heuristic.is_consistent(moves)
            && self.targets.ends().nth(MOST_ENDS).is_none();
        if self.is_two_sided {
            self.heuristic_back.aim_back(&self.heuristic, start, landmarks);
        }
        let method = match moves.topology().as_grid() {
            Some(_) if options.turn_cost == 0.0 && can_jump => Method::JumpPointSearch,
            Some(_) if options.turn_cost == 0.0 => Method::BlockAStar(0),
            _ => Method::AStar,
        };
        self.set_out(moves, start, method);
        Ok(())
    }

    fn set_out<G: Ground>(&mut self, moves: &Moves<'_, G>, start: Cell, method: Method) {
        let Self { heuristic, heuristic_back, workspace, .. } = self;
        self.block_astar.wipe(workspace);
        self.method = method;
        match (method, moves.topology().as_grid()) {
            (Method::JumpPointSearch, Some(grid)) => {
                self.jps.begin(grid, start, heuristic, workspace)
            }
            (Method::BlockAStar(scale), Some(grid)) => {
                let heuristics = (heuristic, self.is_two_sided.then_some(heuristic_back));
                self.block_astar.begin(grid, start, scale, heuristics, workspace);
            }
            _ => self.astar.begin(moves, start, self.options, heuristic, workspace),
        }
    }

    /// The method to try when this one meets a cost that it cannot count.
    fn fallback<G: Ground>(&self, moves: &Moves<'_, G>) -> Method {
        // A coarser scale keeps to the 0.1% that is promised with danger. Without danger, only the
        // second is exact enough, and only where there is one cost, which it holds exactly.
        let has_one_cost = moves.links.is_none() && moves.one_cost.is_some();
        let scales = if moves.views.is_empty() {
            1 + usize::from(has_one_cost)
        } else {
            block_astar::SCALES.len()
        };
        match self.method {
            Method::JumpPointSearch => Method::BlockAStar(0),
            Method::BlockAStar(scale) if scale + 1 < scales => Method::BlockAStar(scale + 1),
            _ => Method::AStar,
        }
    }

    /// Makes the search look again at the moves that an edit may have opened. Moves that it has
    /// closed are caught when the route is traced.
    pub(crate) fn absorb_edit<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        edited: Cell,
    ) {
        self.has_met_edits = true;
        let Self { targets, heuristic, workspace, options, .. } = self;
        let problem = Problem::new(moves, atlas, targets, heuristic, options.ceiling);
        let grid_problem = GridProblem::new(&problem);
        let mut reopen = |cell| match (self.method, &grid_problem) {
            (Method::BlockAStar(_), Some(problem)) => {
                self.block_astar.reopen(problem, workspace, cell)
            }
            _ => self.astar.reopen(&problem, workspace, cell),
        };
        moves.positions_near(edited, |cell| {
            moves.leading_to(cell, |step| reopen(step.cell));
            if let Some(grid) = moves.topology().as_grid() {
                neighborhood(grid, cell).for_each(&mut reopen);
            }
        });
    }

    /// Goes on for at most `budget` expansions, and writes the route if it is found.
    pub(crate) fn run<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        budget: usize,
        route: &mut Route<Pos<G>>,
    ) -> Result<Status, PathError> {
        let (start, mut left) = (self.start.ok_or(PathError::NoSearch)?, budget);
        let outcome = loop {
            match self.explore(moves, atlas, &mut left) {
                Outcome::TooDear if self.method != Method::AStar => {
                    self.set_out(moves, start, self.fallback(moves));
                }
                // Jumps pass most cells by, so they cannot tell which is nearest to the goal.
                Outcome::Exhausted
                    if self.method == Method::JumpPointSearch && self.options.partial =>
                {
                    self.set_out(moves, start, self.fallback(moves));
                }
                outcome => break outcome,
            }
        };
        self.expanded += budget - left;
        let end = match outcome {
            Outcome::Pending => return Ok(Status::Pending),
            Outcome::TooDear => return Err(PathError::Overflow),
            // On a graph, an edit may open a step anywhere.
            Outcome::Exhausted if self.has_met_edits && moves.topology().as_grid().is_none() => {
                return Ok(Status::Spoilt);
            }
            Outcome::Exhausted => return Err(PathError::Unreachable),
            Outcome::Found(end) => end,
        };

        route.partial = self.options.partial && !self.targets.accept(end);
        let Self { targets, heuristic, workspace, finisher, options, .. } = self;
        finisher.clear();
        let is_whole = match self.method {
            Method::AStar => self.astar.trace(moves, workspace, start, &mut finisher.legs),
            Method::BlockAStar(_) => {
                let problem = Problem::new(moves, atlas, targets, heuristic, options.ceiling);
                GridProblem::new(&problem).is_some_and(|problem| {
                    let found = (end, self.has_met_edits);
                    self.block_astar.trace(&problem, workspace, found, &mut finisher.legs)
                })
            }
            Method::JumpPointSearch => {
                let table =
                    atlas.and_then(|it| it.jump_table(moves.mover)).ok_or(PathError::NoSearch)?;
                jps::trace(moves, table, workspace, end, &mut finisher.runs);
                true
            }
        };
        if !is_whole {
            // Without edits, only a closure whose walls have moved leaves no way back.
            return if self.has_met_edits {
                Ok(Status::Spoilt)
            } else {
                Err(PathError::Unreachable)
            };
        }
        finisher.write(moves, *options, start, route);
        if route.totals.cost() >= (LIMIT as f32 / UNIT).into() {
            return Err(PathError::Overflow);
        }
        if self.has_met_edits {
            route.terrain_seen = None;
        }
        Ok(Status::Found)
    }

    fn explore<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        budget: &mut usize,
    ) -> Outcome {
        let Self { targets, heuristic, workspace, options, .. } = self;
        let problem = Problem::new(moves, atlas, targets, heuristic, options.ceiling);
        match (
            self.method,
            GridProblem::new(&problem),
            atlas.and_then(|it| it.jump_table(moves.mover)),
        ) {
            (Method::JumpPointSearch, Some(problem), Some(table)) => {
                self.jps.run(&problem, table, workspace, budget)
            }
            (Method::BlockAStar(_), Some(problem), _) => {
                self.block_astar.run(&problem, options.partial, workspace, budget)
            }
            _ => self.astar.run(&problem, workspace, budget),
        }
    }
}
