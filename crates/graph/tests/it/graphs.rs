//! Random graphs, and answers about them that owe nothing to Defilade.

use defilade_graph::Waypoints;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use proptest::collection::vec;
use proptest::prelude::*;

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
