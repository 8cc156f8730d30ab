//! Measurements that have no target.

mod growth;
mod local;
mod memory;
mod tails;

use anyhow::{Context, Result};
use defilade_grid::{Grid, Kind, Stagger};
use defilade_query::Scorer;
use rayon::ThreadPoolBuilder;

use crate::inputs::{self, SIDE};
use crate::jobs::Bench;
use crate::jobs::astar::{Battlefield, ROUTES};
use crate::jobs::diffuse::Front;
use crate::jobs::frame::{self, Crowd};
use crate::jobs::stamp::{self, SOURCES, Stamps};
use crate::report::{self, Table, time, times};
use crate::timing::timed;

type Extra = fn(&mut Bench) -> Result<Table>;

const EXTRAS: [(&str, Extra); 9] = [
    ("100,000 agents", crowd),
    ("hexes", hexes),
    ("the slowest routes and repairs", |_| tails::measure()),
    ("growth with the map", growth::with_map),
    ("growth with the sources", growth::with_sources),
    ("local work", local::measure),
    ("memory", |_| memory::measure()),
    ("the machine's limit", limits),
    ("other methods", other_methods),
];

pub(crate) fn run(bench: &mut Bench) -> Result<Vec<Table>> {
    inputs::moving_ai()?;
    let measure = |(number, (name, extra)): (usize, (&str, Extra))| {
        eprintln!("[{number}/{}] {name}", EXTRAS.len());
        extra(bench).with_context(|| format!("{name} failed"))
    };
    (1..).zip(EXTRAS).map(measure).collect()
}

fn crowd(bench: &mut Bench) -> Result<Table> {
    let side = |threads| -> Result<_> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut crowd = Crowd::new(100_000)?;
        pool.install(|| crowd.frame())?;
        crowd.check()?;
        Ok(timed(move || pool.install(|| crowd.frame())))
    };
    let mut movers = Crowd::new(100_000)?;
    let (mut loners, mut scorer) = (Crowd::new(100_000)?, Scorer::new());
    let medians = bench.pace.medians([
        &mut side(1)?,
        &mut side(2)?,
        &mut timed(|| loners.frame_one_by_one(&mut scorer)),
        &mut timed(|| movers.restamp()),
    ])?;
    loners.check()?;
    let mut table = Table::new("100,000 agents", "work | time> | of a 60 Hz frame>");
    let names = [
        "frame, one thread",
        "frame, two threads",
        "frame, asking one by one",
        "moving and restamping alone",
    ];
    for (name, seconds) in names.iter().zip(medians) {
        table.row(&[name, &time(seconds), &format!("{:.0}%", seconds * 60.0 * 100.0)]);
    }
    Ok(table)
}

fn hexes(bench: &mut Bench) -> Result<Table> {
    let (pace, kinds) = (bench.pace, [Kind::Square8, Kind::Hex(Stagger::OddR)]);
    let mut table = Table::new("Hexes", "job | squares> | hexes> | hexes ÷ squares>");
    let mut row = |job: &str, [squares, hexes]: [f64; 2]| {
        table.row(&[&job, &time(squares), &time(hexes), &times(hexes / squares)]);
    };

    let [squares, hexes] = kinds.map(|kind| -> Result<_> {
        let mut stamps = Stamps::new(Grid::new(kind, SIDE, SIDE)?, SOURCES)?;
        stamps.check().map(|_| timed(move || stamps.rebuild()))
    });
    row("stamp", pace.medians([&mut squares?, &mut hexes?])?);

    let [squares, hexes] = kinds.map(|kind| -> Result<_> {
        let mut front = Front::new(Grid::new(kind, SIDE, SIDE)?)?;
        front.check().map(|()| timed(move || front.tick()))
    });
    row("diffuse", pace.medians([&mut squares?, &mut hexes?])?);

    for (job, map) in
        [("astar, Berlin_0_256", "cities/Berlin_0_256"), ("astar, Aftershock", "sc1/Aftershock")]
    {
        let [squares, hexes] = kinds.map(|kind| -> Result<_> {
            let mut field = Battlefield::new(map, kind, ROUTES)?;
            field.check().map(|()| timed(move || field.route_all()))
        });
        row(job, pace.medians([&mut squares?, &mut hexes?])?.map(|all| all / ROUTES as f64));
    }
    Ok(table)
}

fn limits(bench: &mut Bench) -> Result<Table> {
    Ok(report::limits(&bench.run(&["diffuse", "combine"].map(String::from))?))
}

/// The same libraries, by methods that take more work to write than those in the race.
fn other_methods(bench: &mut Bench) -> Result<Table> {
    let mut table = Table::new("Other methods", "job | method | ours> | peer's> | ratio>");
    let stamp = stamp::against(bench, "stamp_by_spectrum")?;
    let frame = frame::against(bench, "frame_by_gathering")?;
    for (job, library, case) in [("stamp", "OpenCV", stamp), ("frame", "numpy", frame)] {
        let method = format!("{library}: {}", case.way);
        table.row(&[&job, &method, &time(case.ours), &time(case.peer), &times(case.ratio())]);
    }
    Ok(table)
}
