//! Results as JSON and as tables.

mod chart;
mod page;
mod table;

pub(crate) use page::Page;
use serde_json::{Value, json};
pub(crate) use table::Table;

use crate::jobs::{Outcome, SET_UP_LIMIT};

/// Each job's worst case.
pub(crate) fn json(outcomes: &[Outcome]) -> Value {
    let entry = |outcome: &Outcome| {
        let case = outcome.worst();
        let figures = json!({
            "ours_us": case.ours * 1e6, "peer": outcome.job.peer, "peer_us": case.peer * 1e6,
            "ratio": case.ratio(),
        });
        (outcome.job.name, figures)
    };
    outcomes.iter().map(entry).collect()
}

pub(crate) fn tables(outcomes: &[Outcome]) -> Vec<Table> {
    let mut race =
        Table::new("The race", "job | peer | ours> | peer's> | ratio> | target> | result");
    let mut cases =
        Table::new("Every case", "job | case | ours> | peer's> | ratio> | the peer's fastest way");
    let mut set_up = Table::new("Set-up for a map", "job | set-up> | limit>");
    for outcome @ Outcome { job, .. } in outcomes {
        let worst = outcome.worst();
        let (name, target) = (&job.name, format!("{}×", job.target));
        let [ours, peer] = [worst.ours, worst.peer].map(time);
        race.row(&[
            name,
            &job.peer,
            &ours,
            &peer,
            &times(worst.ratio()),
            &target,
            &outcome.verdict(),
        ]);
        for case in &outcome.cases {
            let [ours, peer] = [case.ours, case.peer].map(time);
            cases.row(&[name, &case.name, &ours, &peer, &times(case.ratio()), &case.way]);
        }
        if let Some(seconds) = worst.set_up {
            set_up.row(&[name, &time(seconds), &time(SET_UP_LIMIT)]);
        }
    }
    [race, cases, set_up].into_iter().filter(|it| !it.is_empty()).collect()
}

/// How far the jobs that stream memory are from a plain pass over it.
pub(crate) fn limits(outcomes: &[Outcome]) -> Table {
    let mut table = Table::new("The machine's limit", "job | ours> | plain pass> | ours ÷ pass>");
    for outcome in outcomes {
        let (name, case) = (&outcome.job.name, outcome.worst());
        if let Some(limit) = case.limit {
            table.row(&[name, &time(case.ours), &time(limit), &times(case.ours / limit)]);
        }
    }
    table
}

pub(crate) fn text(tables: &[Table]) -> String {
    tables.iter().map(Table::to_string).collect::<Vec<_>>().join("\n")
}

/// Seconds, in the unit that suits them.
pub(crate) fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", figure(seconds / size))
}

pub(crate) fn times(ratio: f64) -> String {
    format!("{}×", figure(ratio))
}

/// A number to about three digits.
pub(crate) fn figure(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
