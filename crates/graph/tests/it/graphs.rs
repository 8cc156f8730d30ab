//! Random graphs, and answers about them that owe nothing to Defilade.

use defilade_graph::Waypoints;
use defilade_grid::{Field, Terrain, Tile};
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub(crate) type Roads = DiGraph<[f32; 2], f32>;

/// A map and the graph that it came from, in which an undirected edge is written out both ways.
///
/// Points lie on a coarse lattice, so that some coincide and distances tie. Lengths owe nothing to
/// the points, and there are loops and parallel edges.
pub(crate) fn any_map(most_nodes: usize) -> impl Strategy<Value = (Waypoints, Roads)> {
    let points = vec([-12..12i8, -12..12i8], 1..=most_nodes);
    let edges = vec((0..most_nodes, 0..most_nodes, 1..80u8), 0..3 * most_nodes);
    (points, edges, any::<bool>()).prop_map(|(points, edges, directed)| {
        let mut roads = Roads::new();
        for point in &points {
            roads.add_node(point.map(|coordinate| f32::from(coordinate) * 0.7));
        }
        for (from, to, quarters) in edges {
            let [from, to] = [from, to].map(|node| NodeIndex::new(node % points.len()));
            roads.add_edge(from, to, f32::from(quarters) / 4.0);
        }
        if directed {
            return (Waypoints::with_lengths(&roads, |&p| p, |&l| l).unwrap(), roads);
        }
        let two_way = roads.clone().into_edge_type::<petgraph::Undirected>();
        for edge in two_way.edge_references() {
            roads.add_edge(edge.target(), edge.source(), *edge.weight());
        }
        (Waypoints::with_lengths(&two_way, |&p| p, |&l| l).unwrap(), roads)
    })
}

pub(crate) fn line(from: [f32; 2], to: [f32; 2]) -> f32 {
    (f64::from(from[0]) - f64::from(to[0])).hypot(f64::from(from[1]) - f64::from(to[1])) as f32
}

/// The cheapest cost to each node, where an edge costs its length times the rate at its end.
pub(crate) fn costs_from(
    roads: &Roads,
    start: NodeIndex,
    rate: impl Fn(NodeIndex) -> f32,
) -> Vec<f32> {
    let costs = dijkstra(roads, start, None, |edge| edge.weight() * rate(edge.target()));
    roads.node_indices().map(|node| costs.get(&node).copied().unwrap_or(f32::INFINITY)).collect()
}

/// Terrain on a random graph, with a value at each node to serve as danger or as a layer.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) terrain: Terrain<Waypoints>,
    pub(crate) roads: Roads,
    /// The cost of each node, which is infinite for a wall.
    pub(crate) costs: Vec<f32>,
    pub(crate) values: Vec<f32>,
}

impl World {
    pub(crate) fn node(&self, number: usize) -> NodeIndex {
        NodeIndex::new(number % self.costs.len())
    }

    pub(crate) fn is_open(&self, node: NodeIndex) -> bool {
        self.costs[node.index()].is_finite()
    }

    pub(crate) fn field(&self) -> Field {
        Field::from_fn(self.terrain.topology(), |node| self.values[node.index()])
    }

    /// Builds a wall on a node, or knocks down the one that is there.
    pub(crate) fn toggle(&mut self, node: NodeIndex) {
        let cost = if self.is_open(node) { f32::INFINITY } else { 1.0 };
        self.costs[node.index()] = cost;
        self.terrain.set(node, Tile::OPEN.with_cost(cost)).unwrap();
    }

    pub(crate) fn walking_from(&self, start: NodeIndex) -> Vec<f32> {
        costs_from(&self.roads, start, |node| self.costs[node.index()])
    }
}

pub(crate) fn any_world(most_nodes: usize) -> impl Strategy<Value = World> {
    let cost = select(&[1.0, 1.0, 1.0, 0.25, 3.5, f32::INFINITY][..]);
    (any_map(most_nodes), vec((cost, -4..12i8), most_nodes)).prop_map(|((map, roads), nodes)| {
        let nodes = nodes[..roads.node_count()].iter();
        let (costs, values): (Vec<_>, _) =
            nodes.map(|&(cost, halves)| (cost, f32::from(halves) / 2.0)).unzip();
        let tile = |node: NodeIndex| Tile::OPEN.with_cost(costs[node.index()]);
        World { terrain: Terrain::from_fn(map, tile).unwrap(), roads, costs, values }
    })
}

/// Whether two numbers agree to one part in a thousand. Infinity agrees only with itself.
pub(crate) fn is_close(found: f32, expected: f32) -> bool {
    found == expected || (found - expected).abs() <= 1e-3 * found.abs().min(expected.abs()).max(2.0)
}
