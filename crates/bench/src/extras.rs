//! Measurements that have no target.

mod growth;
mod landmarks;
mod local;
mod memory;
mod tails;

use anyhow::{Context, Result};
use defilade_grid::{Grid, Kind, Stagger};

use crate::inputs::{self, SIDE};
use crate::jobs::Bench;
use crate::jobs::astar::{ROUTES, RouteJob};
use crate::jobs::diffuse::DiffusionJob;
use crate::jobs::stamp::{SOURCES, StampJob};
use crate::report::{self, Table, time, times};
use crate::timing::timed;

type Extra = fn(&mut Bench) -> Result<Table>;

const EXTRAS: [(&str, Extra); 8] = [
    ("hexes", hexes),
    ("landmarks", landmarks::measure),
    ("the slowest routes and repairs", |_| tails::measure()),
    ("growth with the map", growth::with_map),
    ("growth with the sources", growth::with_sources),
    ("local work", local::measure),
    ("memory", |_| memory::measure()),
    ("memory bandwidth", bandwidth),
];

pub(crate) fn run(bench: &mut Bench) -> Result<Vec<Table>> {
    inputs::moving_ai()?;
    let measure = |(number, (name, extra)): (usize, (&str, Extra))| {
        eprintln!("[{number}/{}] {name}", EXTRAS.len());
        extra(bench).with_context(|| format!("{name} failed"))
    };
    (1..).zip(EXTRAS).map(measure).collect()
}

fn hexes(bench: &mut Bench) -> Result<Table> {
    let (pace, kinds) = (bench.pace, [Kind::Square8, Kind::Hex(Stagger::OddR)]);
    let mut table = Table::new("Hexes", "job | squares> | hexes> | hexes ÷ squares>");
    let mut row = |job: &str, [squares, hexes]: [f64; 2]| {
        table.row(&[&job, &time(squares), &time(hexes), &times(hexes / squares)]);
    };

    let [squares, hexes] = kinds.map(|kind| -> Result<_> {
        let mut stamps = StampJob::new(Grid::new(kind, SIDE, SIDE)?, SOURCES)?;
        stamps.check().map(|_| timed(move || stamps.rebuild()))
    });
    row("stamp", pace.medians([&mut squares?, &mut hexes?])?);

    let [squares, hexes] = kinds.map(|kind| -> Result<_> {
        let mut job = DiffusionJob::new(Grid::new(kind, SIDE, SIDE)?)?;
        job.check().map(|()| timed(move || job.tick()))
    });
    row("diffuse", pace.medians([&mut squares?, &mut hexes?])?);

    for (job, map) in
        [("astar, Berlin_0_256", "cities/Berlin_0_256"), ("astar, Aftershock", "sc1/Aftershock")]
    {
        let [squares, hexes] = kinds.map(|kind| -> Result<_> {
            let mut field = RouteJob::new(map, kind, ROUTES)?;
            field.check().map(|()| timed(move || field.route_all()))
        });
        row(job, pace.medians([&mut squares?, &mut hexes?])?.map(|all| all / ROUTES as f64));
    }
    Ok(table)
}

fn bandwidth(bench: &mut Bench) -> Result<Table> {
    Ok(report::memory_passes(&bench.race(&["diffuse", "combine"].map(String::from))?))
}
