//! What an atlas's landmarks gain on long routes.

use anyhow::Result;
use defilade_grid::{Class, Kind, Mix};
use defilade_path::{Atlas, Request, Router};
use fastrand::Rng;

use crate::inputs::{Cone, stamped};
use crate::jobs::Bench;
use crate::jobs::astar::{RouteJob, find_all};
use crate::report::{Table, time, times};
use crate::timing::{seconds, timed};

const TRIPS: usize = 100;

pub(super) fn measure(bench: &mut Bench) -> Result<Table> {
    let headings = "map | set-up> | gain with no danger> | ten of the race's sources> | all, a tenth as strong> | all>";
    let mut table = Table::new("Landmarks", headings);
    for map in ["dao/brc202d", "sc1/Aftershock", "mazes/maze512-8-0"] {
        let job = RouteJob::new(map, Kind::Square8, TRIPS)?;
        let (terrain, bare) = (&job.terrain, Atlas::new(&job.terrain, Class::WALKING));
        let [set_up] = bench.pace.medians([&mut || {
            let atlas = bare.clone();
            seconds(|| Ok(atlas.with_landmarks(terrain)))
        }])?;
        let guided = bare.clone().with_landmarks(terrain);

        // The scenarios are listed from the shortest to the longest.
        let longest = job.trips[TRIPS * 3 / 4..].iter();
        let longest = &Vec::from_iter(longest.map(|&[from, to]| Request::new(from, to)));
        let gain = |danger: Mix<'_>| -> Result<_> {
            let [mut without, mut with] = [&bare, &guided].map(|atlas| {
                let (mut router, danger) = (Router::new(), &danger);
                timed(move || find_all(&mut router, &atlas.over(terrain), longest, danger))
            });
            let [without, with] = bench.pace.medians([&mut without, &mut with])?;
            Ok(times(without / with))
        };
        let danger = job.danger.view();
        let rng = &mut Rng::with_seed(5);
        let few = stamped(terrain, &[(); 10].map(|()| Cone::danger(rng, terrain)))?;
        let [none, few] = [gain(Mix::new())?, gain(few.view())?];
        let [weak, all] = [gain(danger.clone().scaled(0.1))?, gain(danger)?];
        table.row(&[&job.name, &time(set_up), &none, &few, &weak, &all]);
    }
    Ok(table)
}
