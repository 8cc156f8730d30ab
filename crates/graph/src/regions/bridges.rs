//! The chokes that have no way round. The search keeps its own stack, as a map can be one long
//! chain of rooms, and it tells parallel edges apart, as two rooms can share two doors.

use std::ops::Range;

use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;

/// A depth-first forest, in which whatever lies beyond a bridge is one range of the order.
#[derive(Clone, Debug)]
pub(super) struct Bridges {
    /// The nodes in the order found.
    order: Vec<NodeIndex>,
    /// Each node's place in the order.
    ranks: Vec<usize>,
    /// The range of each connected component, in order.
    components: Vec<Range<usize>>,
    /// For each edge, the range beyond it. That is empty unless it is a bridge.
    beyond: Vec<Range<usize>>,
}

const UNSEEN: usize = usize::MAX;

impl Bridges {
    pub(super) fn new<N, E>(graph: &UnGraph<N, E>) -> Self {
        let (mut order, mut components, mut stack) = (Vec::new(), Vec::new(), Vec::new());
        let mut ranks = vec![UNSEEN; graph.node_count()];
        let mut beyond = vec![0..0; graph.edge_count()];
        // For each rank, the least rank that its subtree reaches other than by the edge it came by.
        let mut lowest = Vec::new();
        for root in graph.node_indices() {
            let start = order.len();
            let mut found = (ranks[root.index()] == UNSEEN).then_some((root, None));
            loop {
                if let Some((node, came_by)) = found.take() {
                    ranks[node.index()] = order.len();
                    lowest.push(order.len());
                    stack.push((order.len(), came_by, graph.edges(node)));
                    order.push(node);
                }
                let Some(&mut (rank, came_by, ref mut edges)) = stack.last_mut() else { break };
                if let Some(edge) = edges.find(|edge| Some(edge.id()) != came_by) {
                    match ranks[edge.target().index()] {
                        UNSEEN => found = Some((edge.target(), Some(edge.id()))),
                        seen => lowest[rank] = lowest[rank].min(seen),
                    }
                    continue;
                }
                stack.pop();
                let (Some(edge), Some(&(parent, ..))) = (came_by, stack.last()) else {
                    components.push(start..order.len());
                    break;
                };
                lowest[parent] = lowest[parent].min(lowest[rank]);
                if lowest[rank] == rank {
                    beyond[edge.index()] = rank..order.len();
                }
            }
        }
        Self { order, ranks, components, beyond }
    }

    /// Every bridge, in order.
    pub(super) fn all(&self) -> impl Iterator<Item = EdgeIndex> {
        (0..self.beyond.len()).filter(|&edge| !self.beyond[edge].is_empty()).map(EdgeIndex::new)
    }

    /// The nodes on each side of a bridge: first the side with the lowest node.
    pub(super) fn sides(&self, edge: EdgeIndex) -> Option<[Vec<NodeIndex>; 2]> {
        let far = self.beyond.get(edge.index()).filter(|far| !far.is_empty())?;
        let whole = self.component(far.start);
        let near = [&self.order[whole.start..far.start], &self.order[far.end..whole.end]];
        Some([near.concat(), self.order[far.clone()].to_vec()])
    }

    /// The bridges on the way from one node to another, in the order met, if there is a way.
    pub(super) fn between(&self, from: NodeIndex, to: NodeIndex) -> Option<Vec<EdgeIndex>> {
        let (from, to) = (*self.ranks.get(from.index())?, *self.ranks.get(to.index())?);
        self.component(from).contains(&to).then(|| {
            let far = |edge: &EdgeIndex| &self.beyond[edge.index()];
            let parts = |edge: &EdgeIndex| far(edge).contains(&from) != far(edge).contains(&to);
            let mut bridges: Vec<_> = self.all().filter(parts).collect();
            // The way climbs out of ever larger subtrees, and then down into ever smaller ones.
            bridges.sort_unstable_by_key(|edge| {
                let size = far(edge).len();
                if far(edge).contains(&from) { size } else { usize::MAX - size }
            });
            bridges
        })
    }

    fn component(&self, rank: usize) -> &Range<usize> {
        &self.components[self.components.partition_point(|component| component.end <= rank)]
    }
}
