//! The serde form of a report. Lists are made as they are written, since a map may be large.

mod army;

use defilade::prelude::*;
use defilade::query::Explanation;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Outcome, Report};
use crate::{Answer, Board, Coordinates, Written};

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (grid, coordinates) = (self.board.terrain.grid(), self.board.coordinates());
        serializer.collect_map(
            self.outcomes.iter().map(|outcome| {
                (outcome.name, Entry { board: self.board, grid, coordinates, outcome })
            }),
        )
    }
}

struct Entry<'a> {
    board: &'a Board,
    grid: &'a Grid,
    coordinates: &'a Coordinates,
    outcome: &'a Outcome<'a>,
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
    at: Written,
    score: f32,
}

#[derive(serde::Serialize)]
struct Stop {
    at: Written,
    turn: u32,
    left: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    exposure: Option<f32>,
}

#[derive(serde::Serialize)]
struct Building {
    at: Written,
    size: Size,
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Size {
    Side(u32),
    Oblong([u32; 2]),
}

#[derive(serde::Serialize)]
struct Choke<C> {
    cells: C,
    width: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    ramp: Option<Ramp>,
}

#[derive(serde::Serialize)]
struct Ramp {
    top: Written,
    bottom: Written,
}

#[derive(serde::Serialize)]
struct Explained<'a> {
    at: Written,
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

fn explained<'a>(explanation: &'a Explanation, coordinates: &Coordinates) -> Explained<'a> {
    let steps = explanation.parts().iter().map(|part| Step {
        step: &part.step,
        depth: part.depth,
        value: part.value.map(plain),
        change: plain(part.change),
        score: plain(part.score),
    });
    Explained {
        at: coordinates.written(explanation.at()),
        score: explanation.score().map(plain),
        removed: explanation.removal().map(ToString::to_string),
        steps: steps.collect(),
    }
}

impl Entry<'_> {
    /// Writes a value for each position of the map's rectangle.
    fn rows<M: SerializeMap, V: Serialize>(
        &self,
        object: &mut M,
        key: &str,
        value: impl Fn([i32; 2]) -> V + Copy,
    ) -> Result<(), M::Error> {
        let (coordinates, first) = (self.coordinates, self.coordinates.first());
        if first != [0, 0] {
            object.serialize_entry("first", &first)?;
        }
        let rows = |floor| List(coordinates.rows(floor).map(move |row| List(row.map(value))));
        match self.grid.floors() {
            1 => object.serialize_entry(key, &rows(0)),
            floors => object.serialize_entry("floors", &List((0..floors).map(rows))),
        }
    }

    fn cells<'b>(&'b self, cells: &'b [[i32; 2]]) -> impl Serialize {
        List(cells.iter().map(|&at| self.coordinates.written(at)))
    }

    fn building(
        &self,
        defilade::army::Building { at, size }: defilade::army::Building,
    ) -> Building {
        let size = if size[0] == size[1] { Size::Side(size[0]) } else { Size::Oblong(size) };
        Building { at: self.coordinates.written(at), size }
    }

    fn answer<M: SerializeMap>(&self, object: &mut M) -> Result<(), M::Error> {
        let written = |at| self.coordinates.written(at);
        match &self.outcome.answer {
            Answer::Values(field) | Answer::Distances(field) => {
                let value = |at| self.grid.cell(at).map(|cell| plain(field.get(cell)));
                self.rows(object, "rows", |at| value(at).filter(|it| !it.is_nan()))
            }
            Answer::Flow(flow) => self.rows(object, "next", |at| flow.next(at).map(written)),
            answer @ (Answer::Spot(_) | Answer::Spots(_)) => {
                let cells = answer
                    .spots()
                    .unwrap_or_default()
                    .iter()
                    .map(|it| Scored { at: written(it.at), score: plain(it.score) });
                object.serialize_entry("cells", &List(cells))
            }
            Answer::Cells(cells) | Answer::Visible(cells) => {
                object.serialize_entry("cells", &self.cells(cells))
            }
            Answer::Route(route) => {
                object.serialize_entry("cost", &route.cost())?;
                object.serialize_entry("cells", &self.cells(route.positions()))?;
                if route.waypoints() != route.positions() {
                    object.serialize_entry("waypoints", &self.cells(route.waypoints()))?;
                }
                if !route.points().is_empty() {
                    object.serialize_entry("points", route.points())?;
                }
                if route.is_partial() {
                    object.serialize_entry("partial", &true)?;
                }
                Ok(())
            }
            Answer::Moves(arrivals) => {
                // The library counts the cell that a unit starts in as turn 0.
                let stops = arrivals.iter().map(|it| Stop {
                    at: written(it.at),
                    turn: it.turn.max(1),
                    left: plain(it.points_left),
                    exposure: Some(it.exposure).filter(|&it| it > 0.0),
                });
                object.serialize_entry("cells", &List(stops))
            }
            Answer::Chokes(regions) => {
                let chokes = regions.chokes().map(|it| Choke {
                    cells: self.cells(it.positions()),
                    width: it.width(),
                    ramp: it
                        .ramp()
                        .map(|ramp| Ramp { top: written(ramp.top), bottom: written(ramp.bottom) }),
                });
                object.serialize_entry("chokes", &List(chokes))
            }
            Answer::Wall(wall) => {
                let buildings = wall.buildings.iter().map(|&it| self.building(it));
                object.serialize_entry("buildings", &List(buildings))?;
                wall.gap.map_or(Ok(()), |gap| object.serialize_entry("gap", &written(gap)))
            }
            Answer::Site(site) => {
                let building = site.map(|(building, _)| self.building(building));
                object.serialize_entry("buildings", building.as_slice())?;
                site.map_or(Ok(()), |(_, score)| object.serialize_entry("score", &plain(score)))
            }
            Answer::Openings(openings) => {
                object.serialize_entry("openings", &self.openings(openings))
            }
            Answer::Forecast { winner, margin, seconds, ours, theirs } => {
                object.serialize_entry(
                    "winner",
                    &winner.map(|it| format!("{it:?}").to_lowercase()),
                )?;
                object.serialize_entry("margin", &plain(*margin))?;
                object.serialize_entry("seconds", seconds)?;
                object.serialize_entry("units", &self.survivors(ours.iter().chain(theirs)))
            }
            Answer::Shots(shots) => object.serialize_entry("shots", &self.shots(shots)),
            Answer::Places(places) => object.serialize_entry("places", &self.places(places)),
            Answer::Squads(squads) => object.serialize_entry("squads", &self.squads(squads)),
            Answer::Lines(lines) => object.serialize_entry("lines", lines),
            Answer::Counts(counts) => object.serialize_entry("counts", counts),
            Answer::Total { sum, count } => {
                object.serialize_entry("sum", sum)?;
                object.serialize_entry("count", count)
            }
            Answer::Gradient(gradient) => {
                object.serialize_entry("gradient", &gradient.map(|it| it.map(plain)))
            }
            Answer::LineOfFire { line, cover } => {
                object.serialize_entry("line", &line.map(|ends| ends.map(written)))?;
                object.serialize_entry("cover", &format!("{cover:?}").to_lowercase())
            }
            Answer::Sees(sees) => object.serialize_entry("sees", sees),
            Answer::Impossible(reason) => object.serialize_entry("error", &reason.to_string()),
        }
    }
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Outcome { reason, explanations, .. } = self.outcome;
        let mut object = serializer.serialize_map(None)?;
        self.answer(&mut object)?;
        if let Some(reason) = reason {
            object.serialize_entry("reason", reason)?;
        }
        if !explanations.is_empty() {
            object.serialize_entry(
                "explained",
                &List(explanations.iter().map(|it| explained(it, self.coordinates))),
            )?;
        }
        object.end()
    }
}
