//! Three ways to tell each creep its next cell.

use anyhow::Result;
use defilade::path::Progress;
use defilade::prelude::*;

use super::{Creep, EXIT};

/// How creeps find their way. All three give routes of the same cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// A search for each creep, at once, when it appears and when the maze changes
    AStar,
    /// The same searches, spread over ticks by a budget
    Interruptible,
    /// One flow field for all, repaired when the maze changes
    #[default]
    Field,
}

/// One creep's own route.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The cells to come, the last first.
    ahead: Vec<[i32; 2]>,
    /// The [`Steering::version`] that it was found for.
    version: u32,
    /// The version that the router is searching in for this creep, if it is.
    searching: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Steering {
    pub(super) method: Method,
    /// The expansions that interruptible searches may take in a tick.
    pub(super) budget: f32,
    pub(super) searches: u64,
    /// Goes up whenever the plans made so far may no longer be the best.
    version: u32,
    router: Router,
    field: FlowField,
}

impl Steering {
    pub(super) fn new(maze: &Terrain, method: Method) -> Result<Self> {
        let field = FlowField::new(maze, &Goals::new([EXIT]), Mix::new())?;
        Ok(Self { method, budget: 5000.0, searches: 0, version: 1, router: Router::new(), field })
    }

    pub(super) fn invalidate(&mut self) {
        self.version += 1;
    }

    /// How many creeps are waiting for a search.
    pub(super) fn backlog(&self, creeps: &[Creep]) -> usize {
        let is_behind = |creep: &&Creep| creep.plan.version != self.version;
        if self.method == Method::Field { 0 } else { creeps.iter().filter(is_behind).count() }
    }

    /// Gives a next cell to each creep that has reached its last.
    pub(super) fn steer(
        &mut self,
        maze: &Terrain,
        danger: &Mix<'_>,
        creeps: &mut [Creep],
    ) -> Result<()> {
        match self.method {
            Method::Field => self.field.update(maze, danger)?,
            Method::AStar => self.search(maze, danger, creeps, usize::MAX)?,
            Method::Interruptible => self.search(maze, danger, creeps, self.budget as usize)?,
        }
        for creep in creeps.iter_mut().filter(|creep| creep.at == creep.to) {
            let next = if self.method == Method::Field {
                creep.plan.ahead.clear();
                self.field.next(creep.at)
            } else {
                // An old plan is followed until a new tower stops it.
                creep.plan.ahead.pop_if(|next| can_step(maze, creep.at, *next))
            };
            creep.to = next.unwrap_or(creep.at);
        }
        Ok(())
    }

    /// Renews the plans that are out of date, oldest creep first, until the budget is spent.
    fn search(
        &mut self,
        maze: &Terrain,
        danger: &Mix<'_>,
        creeps: &mut [Creep],
        mut budget: usize,
    ) -> Result<()> {
        for Creep { to, plan, .. } in
            creeps.iter_mut().filter(|creep| creep.plan.version != self.version)
        {
            if plan.searching != Some(self.version) {
                // With no plan, the creep waits where the search starts.
                plan.ahead.clear();
                plan.searching = Some(self.version);
                self.router.start(&Request::new(*to, EXIT));
                self.searches += 1;
            }
            let before = self.router.expanded();
            let Progress::Found(route) = self.router.resume(maze, danger, budget)? else { break };
            plan.ahead.extend(route.positions()[1..].iter().rev());
            plan.version = self.version;
            budget = budget.saturating_sub(self.router.expanded().saturating_sub(before));
        }
        Ok(())
    }
}

fn can_step(maze: &Terrain, from: [i32; 2], to: [i32; 2]) -> bool {
    [to, [from[0], to[1]], [to[0], from[1]]].iter().all(|&at| maze.is_open(at, Class::WALKING))
}
