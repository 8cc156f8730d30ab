//! Finds whether some cells are still joined, without visiting the largest piece in full.

use defilade_grid::{Cell, Topology};

use super::Links;

const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Joined,
    Parted,
    TooLong,
}

/// A team spreads from each seed, all at one pace. Teams that meet become one, and a team that
/// runs out of cells has been cut off. The race ends when only one is left.
#[derive(Clone, Debug, Default)]
pub(super) struct Race {
    /// For each slot, the team that came first.
    owners: Vec<u32>,
    /// The cells that have an owner, in the order that they got one.
    queue: Vec<Cell>,
    teams: Vec<Team>,
}

#[derive(Clone, Copy, Debug)]
struct Team {
    /// The team that this one has joined, or itself.
    leader: u32,
    /// For a leader, how many of its cells wait in the queue.
    waiting: u32,
}

impl Race {
    /// Team `n` starts from `seeds[n]`. Gives up after about `allowance` cells.
    pub(super) fn run<T: Topology>(
        &mut self,
        topology: &T,
        links: &Links,
        open: impl Fn(Cell) -> bool + Copy,
        seeds: &[Cell],
        allowance: usize,
    ) -> Outcome {
        self.queue.drain(..).for_each(|cell| self.owners[cell.index()] = NOBODY);
        self.owners.resize(topology.frame().slots(), NOBODY);
        self.teams.clear();
        let mut running = seeds.len();
        for (team, &seed) in (0..).zip(seeds) {
            self.teams.push(Team { leader: team, waiting: 0 });
            running -= usize::from(self.claim(seed, team));
        }
        let (mut outcome, mut head) = (Outcome::Joined, 0);
        while running > 1 {
            if head > allowance {
                return Outcome::TooLong;
            }
            let cell = self.queue[head];
            head += 1;
            let team = self.leader_of(self.owners[cell.index()]);
            links.either_way(topology, cell, open, |next| {
                running -= usize::from(self.claim(next, team));
            });
            self.teams[team as usize].waiting -= 1;
            if self.teams[team as usize].waiting == 0 && running > 1 {
                running -= 1;
                outcome = Outcome::Parted;
            } else if running == 1 {
                // The winner may have finished too, but it is not the one cut off.
                self.teams[team as usize].waiting += 1;
            }
        }
        outcome
    }

    pub(super) fn visited(&self) -> usize {
        self.queue.len()
    }

    /// Whether `team` leads a piece that was cut off.
    pub(super) fn is_cut_off(&self, team: usize) -> bool {
        self.teams[team].leader as usize == team && self.teams[team].waiting == 0
    }

    pub(super) fn cells_of(&self, team: usize) -> impl Iterator<Item = Cell> {
        let leader = move |cell: &Cell| self.leader_of(self.owners[cell.index()]) as usize;
        self.queue.iter().copied().filter(move |cell| leader(cell) == team)
    }

    /// Gives `cell` to the leader `team`, and tells whether another team joined it by that.
    #[inline]
    fn claim(&mut self, cell: Cell, team: u32) -> bool {
        let owner = self.owners[cell.index()];
        if owner == NOBODY {
            self.owners[cell.index()] = team;
            self.teams[team as usize].waiting += 1;
            self.queue.push(cell);
            return false;
        }
        let other = self.leader_of(owner);
        if other != team {
            self.teams[team as usize].waiting += self.teams[other as usize].waiting;
            self.teams[other as usize].leader = team;
        }
        self.teams[owner as usize].leader = team;
        other != team
    }

    #[inline]
    fn leader_of(&self, mut team: u32) -> u32 {
        while self.teams[team as usize].leader != team {
            team = self.teams[team as usize].leader;
        }
        team
    }
}
