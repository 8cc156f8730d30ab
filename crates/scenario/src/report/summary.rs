//! An answer for people to read, in the command and the playground alike.

use std::borrow::Cow;

use defilade::army::Side;
use defilade::draw::printable;
use defilade::prelude::*;

use crate::{Answer, Asker, Board, Impossible, ScenarioError};

const LISTED: usize = 10;

impl Board {
    /// The values to draw under a question's answer, if it has any, and a word for what they are.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask).
    #[doc(hidden)]
    pub fn backdrop<'a>(
        &self,
        name: &str,
        answer: &'a Answer,
    ) -> Result<(&'static str, Option<Cow<'a, Field>>), ScenarioError> {
        let weighed = || self.scores(name, Asker::default()).map(|it| it.map(Cow::Owned));
        Ok(match answer {
            Answer::Values(field) => ("values", Some(Cow::Borrowed(&**field))),
            Answer::Distances(field) => ("distances", Some(Cow::Borrowed(&**field))),
            Answer::Flow(flow) => ("distances", Some(Cow::Owned(flow.to_field(f32::NAN)))),
            Answer::Route(_) | Answer::Impossible(_) | Answer::Moves(_) => ("danger", weighed()?),
            _ => ("scores", weighed()?),
        })
    }

    /// An answer in one line, with positions as the file writes them.
    #[doc(hidden)]
    pub fn summary(&self, answer: &Answer) -> String {
        let (grid, written) = (self.terrain().grid(), |at| self.coordinates().written(at));
        let who = |id| self.unit_name(id).map_or_else(|| format!("unit {id}"), printable);
        match answer {
            Answer::Values(field) => range(grid, field, "values"),
            Answer::Distances(field) => range(grid, field, "distances"),
            Answer::Flow(flow) => range(grid, &flow.to_field(f32::NAN), "distances"),
            Answer::Spot(_) | Answer::Spots(_) => {
                listed(answer.spots().unwrap_or_default(), |spot| {
                    format!("{} scores {}", written(spot.at), short(spot.score))
                })
            }
            Answer::Cells(cells) => listed(cells, |&at| written(at).to_string()),
            Answer::Visible(cells) => format!("{} in sight", counted(cells.len(), "cell")),
            Answer::Route(route) => format!(
                "{} from {} to {} at a cost of {}, of which {} is danger{}",
                counted(route.positions().len() - 1, "step"),
                written(route.positions()[0]),
                written(route.end()),
                short(route.cost()),
                short(route.danger()),
                if route.is_partial() { "; it stops short" } else { "" },
            ),
            Answer::Impossible(Impossible::NoWall) => "no wall".into(),
            Answer::Impossible(reason) => format!("no route ({reason})"),
            Answer::Moves(stops) => format!("{} in reach", counted(stops.len(), "cell")),
            Answer::Chokes(regions) => format!(
                "{} among {}",
                counted(regions.chokes().len(), "choke"),
                counted(regions.regions().len(), "region")
            ),
            Answer::Wall(wall) if wall.buildings.is_empty() => "the way is closed already".into(),
            Answer::Wall(wall) => listed(&wall.buildings, |it| {
                format!("{}×{} at {}", it.size[0], it.size[1], written(it.at))
            }),
            Answer::Site(None) => "no site".into(),
            Answer::Site(Some((site, score))) => {
                format!("{} scores {}", written(site.at), short(*score))
            }
            Answer::Openings(ways) if ways.is_empty() => "nothing opens".into(),
            Answer::Openings(ways) => listed(ways, |way| {
                let [from, to] = way.ends.map(written);
                let before = way.before.map_or("no way".into(), |cost| short(cost).to_string());
                format!("{from} to {to} would cost {} (now {before})", short(way.after))
            }),
            Answer::Forecast { winner, margin, seconds, .. } => {
                let winner = match winner {
                    Some(Side::Ours) => "we win",
                    Some(Side::Theirs) => "they win",
                    None => "nobody wins",
                };
                format!("{winner} in {} s, with a margin of {}", short(*seconds), short(*margin))
            }
            Answer::Shots(shots) if shots.is_empty() => "no shot".into(),
            Answer::Shots(shots) => {
                listed(shots, |shot| format!("{} shoots {}", who(shot.unit), who(shot.target)))
            }
            Answer::Places(places) => listed(places, |&(id, point)| {
                format!("{} to {}", who(id), written(grid.position_at(point).unwrap_or_default()))
            }),
            Answer::Squads(squads) => counted(squads.len(), "squad"),
            Answer::Lines(lines) => counted(lines.len(), "line"),
            Answer::Counts(counts) => listed(counts, |&count| counted(count, "cell")),
            Answer::Total { sum, count } => {
                format!("{} in {}", short(*sum), counted(*count, "cell"))
            }
            Answer::Gradient(Some([x, y])) => format!("uphill is [{}, {}]", short(*x), short(*y)),
            Answer::Gradient(None) => "no score here".into(),
            Answer::LineOfFire { line: None, .. } => "no shot".into(),
            Answer::LineOfFire { line: Some([from, to]), cover } => {
                format!("a shot from {} to {}; cover: {cover:?}", written(*from), written(*to))
                    .to_lowercase()
            }
            Answer::Sees(sees) => if *sees { "in sight" } else { "out of sight" }.into(),
        }
    }
}

/// The first few of a list.
fn listed<T>(items: &[T], describe: impl Fn(&T) -> String) -> String {
    let mut parts: Vec<_> = items.iter().take(LISTED).map(describe).collect();
    parts.extend((items.len() > LISTED).then(|| format!("{} more", items.len() - LISTED)));
    if parts.is_empty() { "no cell".into() } else { parts.join("; ") }
}

fn range(grid: &Grid, field: &Field, what: &str) -> String {
    let values = grid.frame().runs().flat_map(|run| &field.values()[run.range()]);
    let known = values.copied().filter(|value| !value.is_nan());
    match known.clone().reduce(f32::min).zip(known.clone().reduce(f32::max)) {
        Some((low, high)) => {
            let cells = counted(known.count(), "cell");
            format!("{what} from {} to {} in {cells}", short(low), short(high))
        }
        None => format!("no {what}"),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// To three decimals at most.
fn short(number: impl Into<f64>) -> f64 {
    (number.into() * 1000.0).round() / 1000.0 + 0.0
}
