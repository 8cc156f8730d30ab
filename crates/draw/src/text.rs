//! Heat maps as text: the choice of a form that fits.

mod cells;
mod legend;
mod list;
mod screen;

use std::fmt;

use defilade_grid::{Grid, Topology};
pub use screen::Colors;

use self::cells::{Form, Plan};
use self::legend::Legend;
use self::screen::{Screen, Style};
use crate::spots::Census;
use crate::{Heat, Scale};

/// A heat map, and what all of its text needs to know.
struct Text<'h, T: Topology> {
    heat: &'h Heat<'h, T>,
    scale: Scale,
    census: Census,
}

/// Writes the title, the map and the legend, with no white space at the end of any line and no
/// last newline. A map that is no grid is written as a list of its places.
impl<T: Topology> fmt::Display for Heat<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = self.scale();
        let text = Text { heat: self, scale, census: self.census(scale) };
        let mut screen = Screen::new(f, self.text_size, self.colors);
        if !self.title.is_empty() {
            screen.put(&self.title, Style::BOLD);
            screen.end_line()?;
        }
        match self.terrain.topology().as_grid() {
            Some(grid) => {
                let (plan, legend) = text.fit(grid);
                text.write_grid(&plan, &mut screen)?;
                legend.write(&mut screen)
            }
            None => text.write_list(&mut screen),
        }
    }
}

impl<T: Topology> Text<'_, T> {
    fn is_colored(&self) -> bool {
        self.heat.colors != Colors::None
    }

    /// The rows that the title and the legend leave. A legend gets half of a low screen at most.
    fn rows_beside(&self, legend: &Legend) -> usize {
        let rows = self.heat.text_size[1].saturating_sub(usize::from(!self.heat.title.is_empty()));
        rows - legend.rows().min(rows / 2)
    }

    /// The most detailed plan that fits, or the smallest if none does.
    fn fit(&self, grid: &Grid) -> (Plan, Legend) {
        let [columns, rows] = self.heat.text_size;
        let numbers = (self.heat.decimals.filter(|_| grid.width() as usize <= columns))
            .map(|decimals| (Form::Numbers { decimals, width: self.number_width(decimals) }, 1));
        let (shrunk, least_side) =
            if self.is_colored() { (Form::HalfBlocks, 1) } else { (Form::Levels, 2) };
        let longest = grid.width().max(grid.height()) as usize;
        let choices = (numbers.into_iter().chain([(Form::Levels, 1)]))
            .chain((least_side..longest).map(|side| (shrunk, side)));
        let with_legend = |plan: Plan| {
            let legend = self.legend(plan.form, plan.side, plan.shows_sources);
            (plan, legend)
        };
        choices
            .map(|(form, side)| self.plan(grid, form, side))
            .filter(|plan| plan.size[0] <= columns && plan.size[1] <= rows)
            .map(with_legend)
            .find(|(plan, legend)| plan.size[1] <= self.rows_beside(legend))
            .unwrap_or_else(|| with_legend(self.plan(grid, shrunk, longest)))
    }
}
