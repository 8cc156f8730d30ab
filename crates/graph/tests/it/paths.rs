//! Routes and fields on a graph, against petgraph's Dijkstra.

use defilade_graph::Waypoints;
use defilade_grid::{Class, Mix, Terrain, Tile};
use defilade_path::{Atlas, FlowField, Goals, PathError, Route};
use defilade_testkit::config;
use petgraph::graph::NodeIndex;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::graphs::{Roads, World, any_world, costs_from, is_close};

/// What a unit of length costs on the way into a node, with the world's values as danger.
fn rate(world: &World, node: NodeIndex) -> f32 {
    world.costs[node.index()] + world.values[node.index()].max(0.0)
}

fn cheapest(world: &World, from: NodeIndex, to: NodeIndex) -> f32 {
    costs_from(&world.roads, from, |node| rate(world, node))[to.index()]
}

/// Infinite if no edge leads that way.
fn step_cost(world: &World, from: NodeIndex, to: NodeIndex) -> f32 {
    let lengths = world.roads.edges_connecting(from, to).map(|edge| *edge.weight());
    lengths.fold(f32::INFINITY, f32::min) * rate(world, to)
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_route_is_a_cheapest_chain_of_edges(world in any_world(24), ends: [usize; 2]) {
        let ([from, to], danger) = (ends.map(|number| world.node(number)), world.field());
        let expected = cheapest(&world, from, to);
        let atlas = Atlas::new(&world.terrain, Class::WALKING);
        for found in [
            Route::find(&world.terrain, from, to, &danger),
            Route::find(&atlas.over(&world.terrain), from, to, &danger),
        ] {
            if !world.is_open(from) {
                prop_assert_eq!(found, Err(PathError::StartBlocked));
            } else if !world.is_open(to) {
                prop_assert_eq!(found, Err(PathError::GoalBlocked));
            } else if expected.is_infinite() {
                prop_assert_eq!(found, Err(PathError::Unreachable));
            } else {
                let route = found?;
                let steps = route.positions().windows(2).map(|it| step_cost(&world, it[0], it[1]));
                prop_assert_eq!([route.positions()[0], route.end()], [from, to]);
                prop_assert!(is_close(steps.sum(), expected), "{route:?} for {expected}");
                prop_assert!(is_close(route.cost(), expected), "{route:?} for {expected}");
            }
        }
    }

    #[test]
    fn a_field_leads_to_the_nearest_goal_after_every_edit(
        mut world in any_world(16),
        goals: [usize; 2],
        edits in vec(any::<usize>(), 4),
    ) {
        let (goals, danger) = (goals.map(|number| world.node(number)), world.field());
        let mut field = FlowField::new(&world.terrain, &Goals::new(goals), &danger)?;
        for edit in edits {
            for from in world.roads.node_indices() {
                let ways = goals.map(|goal| cheapest(&world, from, goal));
                let expected = if world.is_open(from) { ways[0].min(ways[1]) } else { f32::INFINITY };
                let found = field.distance(from).unwrap_or(f32::INFINITY);
                prop_assert!(is_close(found, expected), "{found} for {expected} at {from:?}");
                if expected > 0.0 && expected.is_finite() {
                    let next = field.next(from).unwrap();
                    let onward = step_cost(&world, from, next) + field.distance(next).unwrap();
                    prop_assert!(is_close(onward, expected));
                }
            }
            world.toggle(world.node(edit));
            field.update(&world.terrain, &danger)?;
        }
    }
}

#[test]
fn the_shortest_and_the_longest_edges_are_priced_truly() {
    for (length, cost) in [
        (Waypoints::MIN_LENGTH, 1.0),
        (Waypoints::MAX_LENGTH, 1.0),
        (Waypoints::MIN_LENGTH, Tile::MAX_COST),
        (Waypoints::MAX_LENGTH, Tile::MIN_COST),
        (Waypoints::MAX_LENGTH, 1_000.0),
    ] {
        let mut roads = Roads::new();
        let [a, b, c] = [0.0, 1e6, 2e6].map(|x| roads.add_node([x, 0.0]));
        roads.extend_with_edges([(a, b, length), (b, c, length)]);
        let map = Waypoints::with_lengths(&roads, |&p| p, |&l| l).unwrap();
        let terrain = Terrain::from_fn(map, |_| Tile::OPEN.with_cost(cost)).unwrap();
        let route = Route::find(&terrain, a, c, Mix::new()).unwrap();
        let field = FlowField::new(&terrain, &Goals::new([c]), Mix::new()).unwrap();
        for found in [route.cost(), field.distance(a).unwrap()] {
            assert!(is_close(found / (length * cost), 2.0), "{found} for {length} × {cost}");
        }
    }
}
