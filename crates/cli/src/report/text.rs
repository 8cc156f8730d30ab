//! The heat map and the answers, for a terminal or a pipe.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use defilade::draw::{Colors, printable};
use defilade::prelude::*;

use crate::answer::Answer;
use crate::scenario::Scenario;

/// The columns and rows to fill when there is no terminal to measure.
const PIPE_SIZE: (usize, usize) = (160, 100);
const LISTED: usize = 10;

pub(crate) fn text(
    out: &mut impl Write,
    heat: Heat,
    scenario: &Scenario,
    answers: &[Answer],
) -> io::Result<()> {
    let colors = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Colors::None,
        _ if anstyle_query::truecolor() => Colors::Rgb,
        _ => Colors::Ansi256,
    };
    let (columns, rows) = terminal_size::terminal_size_of(io::stdout()).map_or(PIPE_SIZE, |size| {
        let rows = usize::from(size.1.0);
        // The answers and the next prompt should fit below the map.
        (size.0.0.into(), rows.saturating_sub(answers.len() + 3).max(rows / 2))
    });
    writeln!(out, "{}", heat.with_colors(colors).with_text_size(columns, rows))?;

    let bold = if colors == Colors::None { Style::new() } else { Style::new().bold() };
    for (index, (query, answer)) in scenario.queries.iter().zip(answers).enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        let (name, summary) = (printable(&query.name), summary(scenario.terrain.grid(), answer));
        writeln!(out, "{gap}{bold}{name}{bold:#}: {summary}")?;
        if let Answer::Best(_, explanations) = answer {
            for explanation in explanations {
                explanation
                    .to_string()
                    .lines()
                    .try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
            }
        }
    }
    Ok(())
}

fn summary(grid: &Grid, answer: &Answer) -> String {
    match answer {
        Answer::Values(field) => range(grid, field, "values"),
        Answer::Distances(field) => range(grid, field, "distances"),
        Answer::Best(spots, _) if spots.is_empty() => "no cell".into(),
        Answer::Best(spots, _) => {
            let scored = |spot: &Spot| format!("{:?} scores {}", spot.at, short(spot.score));
            let mut listed: Vec<_> = spots.iter().take(LISTED).map(scored).collect();
            listed.extend((spots.len() > LISTED).then(|| format!("{} more", spots.len() - LISTED)));
            listed.join("; ")
        }
        Answer::Path(Ok(route)) => format!(
            "{} from {:?} to {:?} at a cost of {}, of which {} is danger",
            counted(route.positions().len() - 1, "step"),
            route.positions()[0],
            route.end(),
            short(route.cost()),
            short(route.danger()),
        ),
        Answer::Path(Err(reason)) => format!("no route ({reason})"),
        Answer::Visible(cells) => format!("{} in sight", counted(cells.len(), "cell")),
        Answer::Chokes(regions) => format!(
            "{} among {}",
            counted(regions.chokes().len(), "choke"),
            counted(regions.regions().len(), "region")
        ),
    }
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
fn short(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0 + 0.0
}
