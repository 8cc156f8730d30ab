//! Smoothed routes, against points sampled along their lines.

use defilade_grid::{Grid, Kind, Mix, Terrain, Topology};
use defilade_path::{Request, Router};
use defilade_testkit::{KINDS, any_terrain, config, drawn, pick};
use proptest::prelude::*;

use crate::faults::find;
use crate::routes::rough;

const SAMPLES: usize = 2000;

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn lines_cost_no_more_and_cross_no_wall(terrain in any_terrain(14), from in 0..999_usize, to in 0..999_usize, weight in 0..3_u8) {
        let (grid, mut router) = (terrain.grid(), Router::new());
        let field = rough(grid, from);
        let danger = Mix::from(&field).scaled(f32::from(weight) / 4.0);
        let request = Request::new(pick(grid, from), pick(grid, to)).with_ceiling(2.2);
        let Ok(steps) = router.find(&terrain, &request, &danger).cloned() else { return Ok(()) };
        let smooth = router.find(&terrain, &request.with_smoothing(true), &danger).unwrap();
        prop_assert_eq!(smooth.positions(), steps.positions());
        prop_assert!(smooth.cost() <= steps.cost() * 1.000_001);
        let corners = smooth.waypoints();
        prop_assert_eq!((corners[0], corners[corners.len() - 1]), (steps.positions()[0], steps.end()));

        let mut total = 0.0;
        for pair in corners.windows(2) {
            let [a, b] = [pair[0], grid.nearest_image(pair[0], pair[1])].map(|at| grid.center_of(at));
            let (x, y) = (b[0] - a[0], b[1] - a[1]);
            // A hair to each side, as a line may run along an edge.
            let rate = |share: f32, side: f32| {
                let cell = grid.cell_at([a[0] + share * x - side * y, a[1] + share * y + side * x])?;
                let at = Some(grid.position(cell)).filter(|&at| at != pair[0]).unwrap_or(pair[1]);
                let danger = danger.get(grid.cell(at)?).max(0.0);
                Some(terrain.get(at)?.cost(Default::default()) + danger).filter(|_| danger <= 2.2)
            };
            for sample in 0..SAMPLES {
                let share = (sample as f32 + 0.47) / SAMPLES as f32;
                let [left, right] = [1e-5, -1e-5].map(|side| rate(share, side).unwrap_or(f32::INFINITY));
                total += f64::from(left.max(right) * x.hypot(y)) / SAMPLES as f64;
            }
        }
        prop_assert!((total - f64::from(smooth.cost())).abs() <= 0.005 * f64::from(smooth.cost()), "{total} {smooth:?}");
    }
}

#[test]
fn open_ground_is_crossed_in_one_line() {
    for kind in KINDS {
        let terrain = Terrain::new(Grid::new(kind, 60, 60).unwrap());
        let route = find(&terrain, &Request::new([2, 3], [50, 21]).with_smoothing(true)).unwrap();
        assert_eq!(route.waypoints(), [[2, 3], [50, 21]]);
    }
}

#[test]
fn a_line_crosses_no_barrier_and_skips_no_portal() {
    let mut terrain = drawn(Kind::Square4, "..... ..... .....");
    (0..2).for_each(|y| terrain.set_toll([1, y], [2, y], f32::INFINITY).unwrap());
    let request = Request::new([0, 0], [4, 0]).with_smoothing(true);
    let route = find(&terrain, &request).unwrap();
    let across = route.waypoints().windows(2).find(|line| line[1][0] >= 2).unwrap();
    let [[x0, y0], [x1, y1]] = [across[0], across[1]].map(|at| at.map(f64::from));
    assert!(y0 + (y1 - y0) * (1.5 - x0) / (x1 - x0) > 1.5, "{route:?}");
    assert!(route.cost() < 8.0);
    terrain.set_portal([1, 0], [3, 0], 0.5).unwrap();
    assert_eq!(find(&terrain, &request).unwrap().waypoints(), [[0, 0], [1, 0], [3, 0], [4, 0]]);
}
