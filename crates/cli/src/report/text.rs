//! The heat map and the answers, for a terminal or a pipe.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use defilade::army::Side;
use defilade::draw::{Colors, printable};
use defilade::prelude::*;
use defilade_scenario::{Answer, Board, Outcome};

/// The columns and rows to fill when there is no terminal to measure.
const PIPE_SIZE: (usize, usize) = (160, 100);
const LISTED: usize = 10;

pub(crate) fn text(
    out: &mut impl Write,
    heat: Heat,
    board: &Board,
    outcomes: &[Outcome],
) -> io::Result<()> {
    let colors = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Colors::None,
        // A Windows console shows escape codes as they are until it is told otherwise.
        _ if io::stdout().is_terminal()
            && anstyle_query::windows::enable_ansi_colors() == Some(false) =>
        {
            Colors::None
        }
        _ if anstyle_query::truecolor() => Colors::Rgb,
        _ => Colors::Ansi256,
    };
    let (columns, rows) = terminal_size::terminal_size_of(io::stdout()).map_or(PIPE_SIZE, |size| {
        let rows = usize::from(size.1.0);
        // The answers and the next prompt should fit below the map.
        (size.0.0.into(), rows.saturating_sub(outcomes.len() + 3).max(rows / 2))
    });
    writeln!(out, "{}", heat.with_colors(colors).with_text_size(columns, rows))?;

    let bold = if colors == Colors::None { Style::new() } else { Style::new().bold() };
    for (index, Outcome { name, answer, reason, explanations, .. }) in outcomes.iter().enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        let reason = reason.as_ref().map_or(String::new(), |it| format!(": {}", printable(it)));
        writeln!(
            out,
            "{gap}{bold}{}{bold:#}: {}{reason}",
            printable(name),
            summary(board, answer)
        )?;
        for explanation in explanations {
            let table = explanation.to_string();
            table.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
    }
    Ok(())
}

fn summary(board: &Board, answer: &Answer) -> String {
    let (grid, written) = (board.terrain().grid(), |at| board.coordinates().written(at));
    let who = |id| board.unit_name(id).map_or_else(|| format!("unit {id}"), printable);
    match answer {
        Answer::Values(field) => range(grid, field, "values"),
        Answer::Distances(field) => range(grid, field, "distances"),
        Answer::Flow(flow) => range(grid, &flow.to_field(f32::NAN), "distances"),
        Answer::Spot(_) | Answer::Spots(_) => listed(answer.spots(), |spot| {
            format!("{} scores {}", written(spot.at), short(spot.score))
        }),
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
        Answer::Impossible("no-wall") => "no wall".into(),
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
        Answer::Targets(shots) if shots.is_empty() => "no shot".into(),
        Answer::Targets(shots) => {
            listed(shots, |&(id, target, _)| format!("{} shoots {}", who(id), who(target)))
        }
        Answer::Places(places) => listed(places, |&(id, point)| {
            format!("{} to {}", who(id), written(grid.position_at(point).unwrap_or_default()))
        }),
        Answer::Squads(squads) => counted(squads.len(), "squad"),
        Answer::Lines(lines) => counted(lines.len(), "line"),
        Answer::Counts(counts) => listed(counts, |&count| counted(count, "cell")),
        Answer::Total { sum, cells } => format!("{} in {}", short(*sum), counted(*cells, "cell")),
        Answer::Gradient(Some([x, y])) => format!("uphill is [{}, {}]", short(*x), short(*y)),
        Answer::Gradient(None) => "no score here".into(),
        Answer::Shot { line: None, .. } => "no shot".into(),
        Answer::Shot { line: Some([from, to]), cover } => {
            format!("a shot from {} to {}; cover: {cover:?}", written(*from), written(*to))
                .to_lowercase()
        }
        Answer::Sees(sees) => if *sees { "in sight" } else { "out of sight" }.into(),
        _ => "see --json".into(),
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
