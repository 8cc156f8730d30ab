//! What an atlas's landmarks gain on long routes.

use std::hint::black_box;

use anyhow::Result;
use defilade_grid::{Class, Kind, Mix};
use defilade_path::{Atlas, Request, Router};

use crate::jobs::Bench;
use crate::jobs::astar::RouteJob;
use crate::report::{Table, time, times};
use crate::timing::{seconds, timed};

const TRIPS: usize = 100;

pub(super) fn measure(bench: &mut Bench) -> Result<Table> {
    let headings = "map | set-up> | gain with no danger> | with a tenth of the danger> | with all>";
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
        let longest = &job.trips[TRIPS * 3 / 4..];
        let gain = |danger: Mix<'_>| -> Result<_> {
            let [mut without, mut with] = [&bare, &guided].map(|atlas| {
                let (mut router, danger) = (Router::new(), &danger);
                timed(move || {
                    for &[from, to] in longest {
                        let request = Request::new(from, to);
                        black_box(router.find(&atlas.over(terrain), &request, danger)?);
                    }
                    Ok(())
                })
            });
            let [without, with] = bench.pace.medians([&mut without, &mut with])?;
            Ok(times(without / with))
        };
        let danger = job.danger.view();
        let gains = [gain(Mix::new())?, gain(danger.clone().scaled(0.1))?, gain(danger)?];
        table.row(&[&job.name, &time(set_up), &gains[0], &gains[1], &gains[2]]);
    }
    Ok(table)
}
