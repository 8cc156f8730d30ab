//! The cells of a grid, as text.

use std::collections::BTreeMap;
use std::fmt;

use defilade_grid::{Grid, Stagger, Topology};

use super::Text;
use super::screen::{Screen, Style};
use crate::label::fixed;
use crate::overlays::Mark;
use crate::spots::{Blocks, Spot};

/// Sources are left off a shrunk map that has fewer spots than this for each.
const SPOTS_PER_SOURCE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// Each value in full, in up to `width` characters.
    Numbers { decimals: usize, width: usize },
    /// A sign and a digit for each value, or its colour.
    Levels,
    /// Two spots of colour in each character, one above the other.
    HalfBlocks,
}

/// How a grid is laid out in characters.
pub(super) struct Plan {
    pub(super) form: Form,
    /// The cells along one side of a spot.
    pub(super) side: usize,
    /// Columns and rows of text.
    pub(super) size: [usize; 2],
    pub(super) shows_sources: bool,
    spot_width: usize,
    stagger: Option<Stagger>,
    first: [i32; 2],
}

impl<T: Topology> Text<'_, T> {
    /// The width of the longest number. The range counts too, so a fixed one keeps columns still.
    pub(super) fn number_width(&self, decimals: usize) -> usize {
        let [low, high] = self.scale.range().map(|end| fixed(end, decimals).len());
        let mut width = low.max(high);
        self.heat.for_each_spot(|_, spot| {
            width = width.max(spot.value().map_or(0, |value| number(value, decimals).len()));
        });
        width
    }

    pub(super) fn plan(&self, grid: &Grid, form: Form, side: usize) -> Plan {
        let [columns, rows] = Blocks::new(self.heat, side).size();
        let is_whole = side == 1 && form != Form::HalfBlocks;
        let stagger = grid.kind().stagger().filter(|_| is_whole);
        let pointy = stagger.map(Stagger::is_pointy);
        let spot_width = match (form, pointy) {
            (Form::HalfBlocks, _) => 1,
            (Form::Levels, Some(false)) => 3,
            (Form::Levels, _) => 2,
            (Form::Numbers { width, .. }, Some(true)) => (width + 2).next_multiple_of(2),
            (Form::Numbers { width, .. }, _) => width + 2,
        };
        let size = match pointy {
            Some(true) => [columns * spot_width + spot_width / 2, rows],
            Some(false) => [columns * spot_width, 2 * rows + usize::from(self.is_colored())],
            None if form == Form::HalfBlocks => [columns, rows.div_ceil(2)],
            None => [columns * spot_width, rows],
        };
        let shows_sources =
            is_whole || self.heat.overlays.sources.len() * SPOTS_PER_SOURCE <= columns * size[1];
        Plan { form, side, size, shows_sources, spot_width, stagger, first: grid.first() }
    }

    pub(super) fn write_grid(&self, plan: &Plan, screen: &mut Screen) -> fmt::Result {
        let blocks = Blocks::new(self.heat, plan.side);
        let rows_a_line = if plan.form == Form::HalfBlocks { 2 } else { 1 };
        let mut marks = BTreeMap::new();
        for (cell, mark) in self.heat.overlays.marks(plan.shows_sources) {
            let [column, row] = blocks.holding(cell);
            marks.insert([column, row / rows_a_line], mark);
        }
        let mark = |column, row| marks.get(&[column, row]).copied();
        let is_shifted = |column: usize, row: usize| {
            let at = [plan.first[0] + column as i32, plan.first[1] + row as i32];
            plan.stagger.is_some_and(|stagger| stagger.is_shifted(at))
        };

        for line in 0..plan.size[1] {
            if plan.form == Form::HalfBlocks {
                let pairs = blocks.row(2 * line).into_iter().zip(blocks.row(2 * line + 1));
                for (column, (upper, lower)) in pairs.enumerate() {
                    self.put_half_blocks([upper, lower], mark(column, line), screen);
                }
            } else if plan.stagger.is_some_and(|stagger| !stagger.is_pointy()) {
                // A flat-topped hex is two lines high, and shifted ones start a line lower.
                let [level, lower] =
                    [line / 2, line.saturating_sub(1) / 2].map(|row| blocks.row(row));
                for (column, spots) in level.into_iter().zip(lower).enumerate() {
                    let shift = usize::from(is_shifted(column, 0));
                    let spot = if line < shift { Spot::OffMap } else { [spots.0, spots.1][shift] };
                    if line % 2 == shift {
                        self.put_spot(plan, spot, mark(column, line / 2), screen);
                    } else {
                        screen.repeat(' ', plan.spot_width, Style::on(spot.color(self.scale)));
                    }
                }
            } else {
                let indent = if is_shifted(0, line) { plan.spot_width / 2 } else { 0 };
                screen.repeat(' ', indent, Style::PLAIN);
                for (column, spot) in blocks.row(line).into_iter().enumerate() {
                    self.put_spot(plan, spot, mark(column, line), screen);
                }
            }
            screen.end_line()?;
        }
        Ok(())
    }

    fn put_spot(&self, plan: &Plan, spot: Spot, mark: Option<Mark>, screen: &mut Screen) {
        let width = plan.spot_width;
        let mut text = match (spot, plan.form) {
            (Spot::Open(value), Form::Numbers { decimals, .. }) => number(value, decimals),
            (Spot::OffMap, _) => String::new(),
            _ if self.is_colored() => String::new(),
            (Spot::Open(_), _) if mark.is_some() => String::new(),
            (Spot::Open(value), _) => self.level(value),
            (Spot::Wall | Spot::Gap, _) => {
                let fill = if matches!(spot, Spot::Wall) { "#" } else { "~" };
                let margin = usize::from(plan.form != Form::Levels);
                fill.repeat(width - margin - usize::from(mark.is_some()))
            }
        };
        if let Some(mark) = mark {
            text.insert(if spot.value().is_some() { 0 } else { text.len() }, mark.symbol);
        }
        let style = Style::on(mark.and_then(|mark| mark.ground).or(spot.color(self.scale)));
        screen.put(&format!("{text:>width$}"), Style { bold: mark.is_some(), ..style });
    }

    fn put_half_blocks(&self, spots: [Spot; 2], mark: Option<Mark>, screen: &mut Screen) {
        let [upper, lower] = spots.map(|spot| spot.color(self.scale));
        let (letter, style) = match (mark, upper, lower) {
            (Some(mark), ..) => (mark.symbol, Style::on(mark.ground.or(upper).or(lower)).bold()),
            _ if upper == lower => (' ', Style { ground: upper, ..Style::PLAIN }),
            (_, None, _) => ('▄', Style { ink: lower, ..Style::PLAIN }),
            _ => ('▀', Style { ink: upper, ground: lower, bold: false }),
        };
        screen.put_char(letter, style);
    }

    fn level(&self, value: f32) -> String {
        let [low, high] = self.scale.range();
        match value {
            0.0 => ".".to_owned(),
            _ if value.is_nan() => "?".to_owned(),
            _ if value < low => "<".to_owned(),
            _ if value > high => ">".to_owned(),
            _ => {
                // The margin keeps a value that is on a step from rounding into the next.
                let level = (9.0 * self.scale.depth(value).abs() - 1e-4).ceil().max(1.0);
                level.copysign(value.into()).to_string()
            }
        }
    }
}

pub(super) fn number(value: f32, decimals: usize) -> String {
    match value {
        0.0 => ".".to_owned(),
        _ if value.is_nan() => "?".to_owned(),
        _ => fixed(value, decimals),
    }
}
