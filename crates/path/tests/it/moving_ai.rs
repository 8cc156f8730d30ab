//! The published lengths of the Moving AI benchmarks, on an even sample of each map.

use defilade_grid::{Class, Mix};
use defilade_maps::Problems;
use defilade_path::{Atlas, Request, Route, Router};
use defilade_testkit::corpus;

const MAPS: [&str; 11] = [
    "bg512/AR0011SR",
    "cities/Berlin_0_1024",
    "cities/Berlin_0_256",
    "dao/arena",
    "dao/brc000d",
    "dao/brc202d",
    "dao/den312d",
    "mazes/maze512-8-0",
    "random/random512-10-0",
    "rooms/8room_000",
    "sc1/Aftershock",
];

#[test]
fn lengths_are_as_published_with_an_atlas_and_without() {
    let Some(corpus) = corpus() else { return };
    let mut router = Router::new();
    for name in MAPS {
        let path = |ending| corpus.join(format!("movingai/{name}.{ending}"));
        let terrain = defilade_maps::open(path("map")).unwrap().into_terrain();
        let problems = Problems::open(path("map.scen")).unwrap();
        let atlas = Atlas::new(&terrain, Class::WALKING);
        for (number, problem) in problems.iter().step_by(problems.len().div_ceil(100)).enumerate() {
            let request = Request::new(problem.start(), problem.goal());
            let is_right =
                |route: Option<&Route>| problem.accepts(route.map(|route| route.length().into()));
            assert!(
                is_right(router.find(&atlas.over(&terrain), &request, Mix::new()).ok()),
                "{name}: {problem:?}"
            );
            if number % 10 == 9 {
                assert!(
                    is_right(router.find(&terrain, &request, Mix::new()).ok()),
                    "{name}: {problem:?}"
                );
            }
        }
    }
}
