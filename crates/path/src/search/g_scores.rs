//! The least known cost from the start to each node: what A* calls g.

use std::hint::select_unpredictable;

use crate::cost::Units;

/// The score of a node that has not been reached.
pub(super) const UNREACHED: Units = Units::MAX;

/// Past one touched node for this many, it is cheaper to wipe them all than to list them.
const NODES_PER_TOUCH: usize = 8;

/// A score for each node, wiped in time that follows the search and not the map.
#[derive(Clone, Debug, Default)]
pub(super) struct GScores {
    /// [`UNREACHED`] less the score, so that fresh memory, which is zeroed for free, is unreached.
    values: Vec<i64>,
    /// How many of the values this search may use.
    nodes: usize,
    touched: Vec<u32>,
    touched_too_many: bool,
}

impl GScores {
    pub(super) fn reset(&mut self, nodes: usize) {
        if self.values.len() < nodes {
            self.values = vec![0; nodes];
        } else if self.touched_too_many {
            self.values[..self.nodes].fill(0);
        } else {
            self.touched.iter().for_each(|&node| self.values[node as usize] = 0);
        }
        self.touched.clear();
        (self.nodes, self.touched_too_many) = (nodes, false);
    }

    #[inline(always)]
    pub(super) fn get(&self, node: usize) -> Units {
        UNREACHED - self.values[node]
    }

    /// Takes a score if it is lower, and tells whether it was.
    #[inline(always)]
    pub(super) fn relax(&mut self, node: usize, score: Units) -> bool {
        let is_lower = self.relax_untracked(node, score, 0);
        if is_lower {
            self.track(&[node as u32]);
        }
        is_lower
    }

    /// [`relax`](Self::relax) with no branch, for a score that must be lower in more than its
    /// `ignored` low bits. The caller must [`track`](Self::track) the nodes that took one.
    #[inline(always)]
    pub(super) fn relax_untracked(&mut self, node: usize, score: Units, ignored: Units) -> bool {
        let (known, offered) = (self.values[node], UNREACHED - score);
        let is_lower = offered > known | ignored;
        self.values[node] = select_unpredictable(is_lower, offered, known);
        is_lower
    }

    /// Records nodes for the next reset to wipe.
    #[inline(always)]
    pub(super) fn track(&mut self, nodes: &[u32]) {
        if self.touched.len() < self.nodes / NODES_PER_TOUCH {
            self.touched.extend_from_slice(nodes);
        } else {
            self.touched_too_many = true;
        }
    }

    /// The same memory as two arrays of 32-bit zeros, for block A*, which wipes what it writes.
    #[inline(always)]
    pub(super) fn as_narrow(&mut self) -> [&mut [i32]; 2] {
        bytemuck::cast_slice_mut(&mut self.values[..self.nodes]).split_at_mut(self.nodes).into()
    }
}
