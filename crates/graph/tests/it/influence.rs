//! Influence on a graph, against the formulas worked node by node.

use std::time::Duration;

use defilade_grid::Class;
use defilade_influence::{Curve, Diffusion, Influence, Reach, Source, Stack, Template};
use defilade_testkit::config;
use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use proptest::prelude::*;

use crate::graphs::{any_world, is_close, line};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn sources_fall_off_by_the_straight_line_or_the_walk(
        mut world in any_world(24),
        radius in 0.5..30f32,
        picks: [usize; 3],
        point in [-9.0..9f32, -9.0..9f32],
    ) {
        let [tower, patrol, edited] = picks.map(|number| world.node(number));
        let direct = Template::new(Curve::Linear, radius)?;
        let walking = direct.clone().with_reach(Reach::Walking(Class::WALKING));
        let mut stack = Stack::new(&world.terrain);
        let threat = stack.add("threat", Influence::new(&world.terrain))?;
        let sources = [
            stack[threat].insert(Source::new(&direct, tower).with_strength(3.0))?,
            stack[threat].insert(Source::at_point(&direct, point).with_strength(-2.0))?,
            stack[threat].insert(Source::new(&walking, patrol).with_strength(5.0))?,
        ];
        let curve = |distance: f32| (1.0 - distance / radius).max(0.0);
        for _ in 0..2 {
            stack.update(&world.terrain, Duration::ZERO)?;
            for (node, walk) in world.roads.node_indices().zip(world.walking_from(patrol)) {
                let from = |point| curve(line(point, world.roads[node]));
                let expected = 3.0 * from(world.roads[tower]) - 2.0 * from(point) + 5.0 * curve(walk);
                let found = stack.value(threat, node)?;
                prop_assert!(is_close(found, expected), "{found} for {expected} at {node:?}");
            }
            world.toggle(edited);
        }
        for source in sources {
            stack[threat].remove(source)?;
        }
        stack.update(&world.terrain, Duration::ZERO)?;
        for node in world.roads.node_indices() {
            prop_assert_eq!(stack.value(threat, node)?, 0.0);
        }
    }

    #[test]
    fn diffusion_runs_the_way_that_edges_point(world in any_world(24), source: usize) {
        let (source, roads) = (world.node(source), &world.roads);
        let mut layer = Diffusion::new(&world.terrain).with_decay(0.1)?.with_blend(0.5)?;
        layer.insert(source, 100.0)?;
        let mut values = vec![0.0; roads.node_count()];
        values[source.index()] = 100.0;
        for _ in 0..6 {
            layer.step(&world.terrain)?;
            let last = values.clone();
            for node in roads.node_indices().filter(|&it| it != source && world.is_open(it)) {
                let edges = roads.edges_directed(node, Incoming).filter(|it| it.source() != node);
                let offers = edges.map(|it| last[it.source().index()] * (-0.1 * it.weight()).exp());
                values[node.index()] = f32::midpoint(last[node.index()], offers.fold(0.0, f32::max));
            }
            for (node, &expected) in roads.node_indices().zip(&values) {
                let found = layer.get(node).unwrap();
                prop_assert!(is_close(found, expected), "{found} for {expected} at {node:?}");
            }
        }
    }
}
