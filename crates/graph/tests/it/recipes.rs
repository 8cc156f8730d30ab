//! Recipes on a graph, against scores worked node by node.

use std::time::Duration;

use defilade_influence::{Curve, Influence, Source, Stack, Template};
use defilade_query::{Area, Recipe};
use defilade_testkit::config;
use petgraph::graph::NodeIndex;
use proptest::prelude::*;

use crate::graphs::{any_world, is_close, line};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_recipe_scores_the_open_nodes_of_each_area(
        world in any_world(40),
        picks: [usize; 3],
        reach in 0.0..20f32,
    ) {
        let ([me, tower, mine], terrain) = (picks.map(|it| world.node(it)), &world.terrain);
        let template = Template::new(Curve::Linear, 12.0)?;
        let mut stack = Stack::new(terrain);
        let threat = stack.add("threat", Influence::new(terrain))?;
        let gold = stack.add("gold", Influence::new(terrain))?;
        stack[threat].insert(Source::new(&template, tower).with_strength(4.0))?;
        stack[gold].insert(Source::new(&template, mine).with_strength(9.0))?;
        stack.update(terrain, Duration::ZERO)?;
        let recipe = Recipe::of(gold).clamp(..=6.0).plus(threat, -2.0);

        let apart = |from: NodeIndex, to: NodeIndex| line(world.roads[from], world.roads[to]);
        let falloff = |from, to| (1.0 - apart(from, to) / 12.0).max(0.0);
        let score = |node| (9.0 * falloff(mine, node)).min(6.0) - 8.0 * falloff(tower, node);
        let walks = world.walking_from(me);
        let areas: [(_, &dyn Fn(NodeIndex) -> bool); 4] = [
            (Area::map(terrain), &|_| true),
            (Area::disc(terrain, me, reach), &|node| apart(me, node) <= reach),
            (Area::ring(terrain, me, reach, 21.3), &|it| (reach..=21.3).contains(&apart(me, it))),
            (Area::walk(terrain, me, reach), &|node| walks[node.index()] <= reach),
        ];
        for (area, holds) in areas {
            let scores = recipe.scores(&stack, &area)?;
            let expected: Vec<_> =
                world.roads.node_indices().filter(|&it| world.is_open(it) && holds(it)).collect();
            let mut found: Vec<_> = scores.iter().map(|spot| spot.at).collect();
            found.sort_unstable();
            prop_assert_eq!(&found, &expected);
            prop_assert!(scores.iter().all(|spot| is_close(spot.score, score(spot.at))));

            let best = recipe.best(&stack, &area)?;
            prop_assert_eq!(best.is_some(), !expected.is_empty());
            if let Some(best) = best {
                let most = expected.iter().map(|&node| score(node)).fold(f32::MIN, f32::max);
                prop_assert!(expected.contains(&best.at) && is_close(score(best.at), most));
            }
        }
    }
}
