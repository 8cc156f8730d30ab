//! The heat map and the answers, for a terminal or a pipe.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use defilade::draw::{Colors, printable};
use defilade::prelude::*;
use defilade_scenario::{Board, Outcome};

/// The columns and rows to fill when there is no terminal to measure.
const PIPE_SIZE: (usize, usize) = (160, 100);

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
        writeln!(out, "{gap}{bold}{}{bold:#}: {}{reason}", printable(name), board.summary(answer))?;
        for explanation in explanations {
            let table = explanation.to_string();
            table.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
    }
    Ok(())
}
