//! What is drawn on top of the values.

use defilade_grid::Cell;

use crate::palette::{self, Rgb};

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlays {
    pub(crate) sets: Vec<Set>,
    pub(crate) sources: Vec<Cell>,
    pub(crate) routes: Vec<Vec<Cell>>,
    pub(crate) chosen: Vec<Cell>,
    /// How many positions were left out.
    pub(crate) off_map: usize,
}

/// A named set of cells.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(crate) symbol: char,
    pub(crate) name: String,
    pub(crate) cells: Vec<Cell>,
}

/// How an overlay shows in one cell of text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(crate) symbol: char,
    /// The colour behind the symbol, if it is not the cell's own.
    pub(crate) ground: Option<Rgb>,
}

impl Mark {
    pub(crate) const SOURCE: Self = Self { symbol: 'o', ground: None };
    pub(crate) const ROUTE: Self = Self { symbol: '*', ground: Some(palette::ROUTE) };
    pub(crate) const CHOSEN: Self = Self { symbol: 'X', ground: Some(palette::CHOSEN) };
    const START: Self = Self { symbol: 'A', ..Self::ROUTE };
    const END: Self = Self { symbol: 'B', ..Self::ROUTE };
}

impl Set {
    pub(crate) fn mark(&self) -> Mark {
        Mark { symbol: self.symbol, ground: None }
    }
}

impl Overlays {
    /// Every mark, from the bottom up.
    pub(crate) fn marks(&self, with_sources: bool) -> impl Iterator<Item = (Cell, Mark)> {
        let all = |mark: Mark| move |&cell: &Cell| (cell, mark);
        let sets = self.sets.iter().flat_map(move |set| set.cells.iter().map(all(set.mark())));
        let sources = if with_sources { &self.sources[..] } else { &[] };
        sets.chain(sources.iter().map(all(Mark::SOURCE)))
            .chain(self.routes.iter().flatten().map(all(Mark::ROUTE)))
            .chain(self.routes.iter().filter_map(|route| route.last()).map(all(Mark::END)))
            .chain(self.routes.iter().filter_map(|route| route.first()).map(all(Mark::START)))
            .chain(self.chosen.iter().map(all(Mark::CHOSEN)))
    }
}
