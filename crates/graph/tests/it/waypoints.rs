//! The topology itself.

use defilade_graph::Waypoints;
use defilade_grid::Topology;
use defilade_testkit::{config, pick};
use insta::assert_snapshot;
use petgraph::graph::NodeIndex;
use proptest::prelude::*;

use crate::graphs::{Roads, any_map, costs_from, line};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn steps_are_the_shortest_edges_between_different_nodes((map, roads) in any_map(12)) {
        let shortest = |from, to| {
            let lengths = roads.edges_connecting(from, to).map(|edge| *edge.weight());
            lengths.reduce(f32::min).filter(|_| from != to)
        };
        for node in roads.node_indices() {
            let (cell, mut out, mut into) = (map.locate(node)?, Vec::new(), Vec::new());
            map.steps_out(cell, |_| true, |to, length| out.push((map.position(to), length)));
            map.steps_in(cell, |_| true, |from, length| into.push((map.position(from), length)));
            let leaving = roads.node_indices().filter_map(|to| Some((to, shortest(node, to)?)));
            let entering = roads.node_indices().filter_map(|by| Some((by, shortest(by, node)?)));
            prop_assert_eq!(out, leaving.collect::<Vec<_>>());
            prop_assert_eq!(into, entering.collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_disc_holds_the_nodes_up_to_its_very_rim(
        (map, roads) in any_map(150),
        picks: [usize; 2],
    ) {
        let [center, rim] = picks.map(|number| pick(&map, number));
        let exact = line(roads[center], roads[rim]);
        for radius in [exact, exact.next_down(), 0.0, -1.0, f32::NAN, f32::MAX, f32::INFINITY] {
            let inside = |&node: &NodeIndex| line(roads[center], roads[node]) <= radius;
            let expected: Vec<_> = roads.node_indices().filter(inside).collect();
            prop_assert_eq!(map.within(center, radius)?, expected);
        }
    }

    #[test]
    fn a_point_finds_the_first_nearest_node(
        (map, roads) in any_map(150),
        halves in [-40..40i8, -40..40i8],
    ) {
        let point = halves.map(|half| f32::from(half) * 0.35);
        let nearest = roads.node_indices().min_by_key(|&node| line(point, roads[node]).to_bits());
        prop_assert_eq!(map.position_at(point), nearest);
    }

    #[test]
    fn no_route_is_shorter_than_the_bound((map, roads) in any_map(10)) {
        for from in roads.node_indices() {
            for (to, cost) in roads.node_indices().zip(costs_from(&roads, from, |_| 1.0)) {
                prop_assert!(map.least_length(map.locate(from)?, map.locate(to)?) <= cost);
            }
        }
    }
}

fn pair(points: [[f32; 2]; 2], length: f32) -> Roads {
    let mut roads = Roads::new();
    let [from, to] = points.map(|point| roads.add_node(point));
    roads.add_edge(from, to, length);
    roads
}

#[test]
fn the_bound_is_tight_along_the_least_stretched_edge() {
    for length in [0.5, 5.0, 50.0] {
        let roads = pair([[0.0, 0.0], [3.0, 4.0]], length);
        let map = Waypoints::with_lengths(&roads, |&p| p, |&l| l).unwrap();
        let [from, to] = [0, 1].map(|node| map.locate(node.into()).unwrap());
        assert!((length * 0.9999..=length).contains(&map.least_length(from, to)));
    }
}

#[test]
fn what_is_off_the_map_is_no_node() {
    let map = Waypoints::new(&pair([[0.0, 0.0], [3.0, 4.0]], 1.0), |&p| p).unwrap();
    assert_eq!(map.cell(2.into()), None);
    assert_eq!(map.cell(NodeIndex::end()), None);
    assert_eq!(map.position_at([f32::NAN, 0.0]), None);
    assert_eq!(map.position_at([0.0, f32::INFINITY]), None);
    assert!(map.position_at([f32::MAX, f32::MIN]).is_some());
}

#[test]
fn bad_graphs_are_refused_with_the_cause() {
    let refusal = |roads| Waypoints::new(&roads, |&p| p).unwrap_err();
    assert_snapshot!(refusal(Roads::new()), @"a graph must have from 1 to 67108864 nodes, not 0");
    assert_snapshot!(
        refusal(pair([[0.0, 0.0], [f32::NAN, 1.0]], 1.0)),
        @"node 1 is at [NaN, 1.0], but each coordinate must be within 1000000000 of 0"
    );
    assert_snapshot!(
        refusal(pair([[2.0, 2.0]; 2], 1.0)),
        @"the edge from node 0 to node 1 has length 0, but it must be from 0.001 to 1000000"
    );
    for length in [0.0, -1.0, 2e6, f32::NAN, f32::INFINITY] {
        let roads = pair([[0.0, 0.0], [3.0, 4.0]], length);
        assert!(Waypoints::with_lengths(&roads, |&p| p, |&l| l).is_err(), "{length}");
    }
}
