//! What a second thread gains, in updates and in batches of questions.

use anyhow::{Result, ensure};
use defilade_battle::{Ai, PARTS, Rules};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::jobs::battle::{self, Laps};
use crate::jobs::frame::FrameJob;
use crate::report::{Table, time, times};
use crate::timing::{Pace, seconds, timed};

/// The gain that updates and batches should reach.
const TARGET: f64 = 1.6;

pub(crate) fn measure(pace: Pace) -> Result<Table> {
    eprintln!("Two threads against one");
    let [one, two] = [1, 2].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build());
    let pools = [one?, two?];
    let headings = "work | one thread> | two> | gain> | target of 1.6×";
    let mut table = Table::new("Two threads", headings);
    let mut row = |name: &str, [one, two]: [f64; 2], has_target: bool| {
        let verdict = if one / two >= TARGET { "met" } else { "missed" };
        let verdict = if has_target { verdict } else { "" };
        table.row(&[&name, &time(one), &time(two), &times(one / two), &verdict]);
    };

    let [laps, updates] = battle(pace, &pools)?;
    let part = |laps: &[Laps; 2], name| {
        let part = PARTS.iter().position(|it| *it == name).expect("the battle has that part");
        laps.each_ref().map(|laps| laps.part(part))
    };
    for name in ["fire", "reach", "sight"] {
        row(&format!("battle of 10,000: the update of {name}"), part(&updates, name), true);
    }
    row("battle of 10,000: choosing in a batch", part(&laps, "choose"), true);
    row("battle of 10,000: the whole frame", laps.each_ref().map(Laps::frame), false);

    let [mut a, mut b] = [FrameJob::new(100_000)?, FrameJob::new(100_000)?];
    let update = |job: &mut FrameJob, pool: &ThreadPool| {
        job.move_agents()?;
        seconds(|| pool.install(|| job.update()))
    };
    let medians =
        pace.medians([&mut || update(&mut a, &pools[0]), &mut || update(&mut b, &pools[1])])?;
    row("best case of 100,000: the update", medians, true);
    let medians = pace.medians([
        &mut timed(|| pools[0].install(|| a.choose())),
        &mut timed(|| pools[1].install(|| b.choose())),
    ])?;
    b.check()?;
    row("best case of 100,000: choosing in a batch", medians, true);
    Ok(table)
}

/// Plays the same frames on each pool in turn, and checks that the answers have the same bits.
/// Gives each pool's times for the whole parts, and for their updates alone.
fn battle(pace: Pace, pools: &[ThreadPool; 2]) -> Result<[[Laps; 2]; 2]> {
    let mut world = battle::world(Rules { units: 10_000, ..Rules::default() })?;
    let mut ais = [Ai::new(&world)?, Ai::new(&world)?];
    let [mut laps, mut updates] = <[[Laps; 2]; 2]>::default();
    for _ in 0..=pace.frames {
        world.advance()?;
        for (index, (pool, ai)) in pools.iter().zip(&mut ais).enumerate() {
            laps[index].push(pool.install(|| ai.frame(&world))?);
            updates[index].push(ai.update_times());
        }
        ensure!(ais[0].answers == ais[1].answers, "two threads give other answers than one");
    }
    let agree = |&at| (0..2).all(|side| ais[0].readings(side, at) == ais[1].readings(side, at));
    ensure!(world.open.iter().all(agree), "two threads give other layers than one");
    Ok([laps, updates])
}
