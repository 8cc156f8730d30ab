//! The answers as one JSON object, written as it goes.

use std::io::{self, Write};

use defilade::prelude::*;
use defilade::query::Explanation;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::answer::Answer;
use crate::scenario::Scenario;

pub(crate) fn json(
    out: &mut impl Write,
    scenario: &Scenario,
    answers: &[Answer],
) -> io::Result<()> {
    let grid = scenario.terrain.grid();
    let names = scenario.queries.iter().map(|query| &query.name);
    let entries = names.zip(answers.iter().map(|answer| Entry { grid, answer }));
    serde_json::Serializer::new(&mut *out).collect_map(entries)?;
    writeln!(out)
}

struct Entry<'a> {
    grid: &'a Grid,
    answer: &'a Answer,
}

/// A list that is made as it is written.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(serde::Serialize)]
struct Scored {
    at: [i32; 2],
    score: f32,
}

#[derive(serde::Serialize)]
struct Choke<'a> {
    cells: &'a [[i32; 2]],
    width: f32,
}

#[derive(serde::Serialize)]
struct Explained<'a> {
    at: [i32; 2],
    score: Option<f32>,
    removed: Option<String>,
    steps: Vec<Step<'a>>,
}

#[derive(serde::Serialize)]
struct Step<'a> {
    step: &'a str,
    depth: usize,
    value: Option<f32>,
    change: f32,
    score: f32,
}

/// Turns -0 into 0. NaN is written as `null`.
fn plain(number: f32) -> f32 {
    number + 0.0
}

fn explained(explanation: &Explanation) -> Explained<'_> {
    let steps = explanation.parts().iter().map(|part| Step {
        step: &part.step,
        depth: part.depth,
        value: part.value.map(plain),
        change: plain(part.change),
        score: plain(part.score),
    });
    Explained {
        at: explanation.at(),
        score: explanation.score().map(plain),
        removed: explanation.removal().map(ToString::to_string),
        steps: steps.collect(),
    }
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        match self.answer {
            Answer::Values(field) | Answer::Distances(field) => {
                if self.grid.first() != [0, 0] {
                    object.serialize_entry("first", &self.grid.first())?;
                }
                let rows = self.grid.frame().runs().map(|run| &field.values()[run.range()]);
                let rows = rows.map(|row| List(row.iter().copied().map(plain)));
                object.serialize_entry("rows", &List(rows))?;
            }
            Answer::Best(spots, explanations) => {
                let cells =
                    spots.iter().map(|spot| Scored { at: spot.at, score: plain(spot.score) });
                object.serialize_entry("cells", &List(cells))?;
                if !explanations.is_empty() {
                    object
                        .serialize_entry("explained", &List(explanations.iter().map(explained)))?;
                }
            }
            Answer::Path(Ok(route)) => {
                object.serialize_entry("cost", &route.cost())?;
                object.serialize_entry("cells", route.positions())?;
            }
            Answer::Path(Err(reason)) => object.serialize_entry("error", reason)?,
            Answer::Visible(cells) => object.serialize_entry("cells", cells)?,
            Answer::Chokes(regions) => {
                let chokes =
                    regions.chokes().map(|it| Choke { cells: it.positions(), width: it.width() });
                object.serialize_entry("chokes", &List(chokes))?;
            }
        }
        object.end()
    }
}
