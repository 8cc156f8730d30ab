//! What is drawn on top of the values.

use std::collections::{BTreeMap, BTreeSet};

use defilade_grid::Cell;
use unicode_width::UnicodeWidthChar;

use crate::palette::{self, Rgb};
use crate::{Key, Shape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlays {
    pub(crate) sets: Vec<Set>,
    pub(crate) sources: Vec<Cell>,
    pub(crate) routes: Vec<Vec<Cell>>,
    pub(crate) chosen: Vec<Cell>,
    /// How many positions were left out.
    pub(crate) off_map: usize,
    /// The colour of each name that was given none.
    colors: BTreeMap<String, Rgb>,
}

/// A named set of cells.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(crate) symbol: char,
    pub(crate) name: String,
    pub(crate) color: Rgb,
    pub(crate) look: Look,
    pub(crate) cells: Vec<Cell>,
}

/// How a set shows in a picture.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "png"), expect(dead_code))]
pub(crate) enum Look {
    Outline,
    Markers(Shape),
    Trail,
    /// A line through these world points. It has no cells.
    Line(Vec<[f32; 2]>),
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
        // Colour behind a whole area would hide its values.
        let ground = (!matches!(self.look, Look::Outline)).then_some(self.color);
        Mark { symbol: self.symbol, ground }
    }
}

impl Overlays {
    pub(crate) fn add_set(&mut self, look: Look, symbol: char, key: Key, cells: Vec<Cell>) {
        let shows = symbol.width() == Some(1) && !symbol.is_whitespace() && !symbol.is_control();
        let symbol = if shows { symbol } else { '+' };
        let next = palette::accent(self.colors.len());
        let color =
            key.color.unwrap_or_else(|| *self.colors.entry(key.name.clone()).or_insert(next));
        self.sets.push(Set { symbol, name: key.name, color, look, cells });
    }

    /// The sets that the legend lists: those with a name, and the first of any that look alike.
    pub(crate) fn keyed_sets(&self) -> impl Iterator<Item = &Set> {
        let mut seen = BTreeSet::new();
        let named = self.sets.iter().filter(|set| !set.name.is_empty());
        named.filter(move |&set| seen.insert((&set.name, set.symbol, set.color)))
    }

    /// The cells whose middle a picture covers.
    #[cfg(feature = "png")]
    pub(crate) fn covered(&self) -> BTreeSet<Cell> {
        let sets = self.sets.iter().filter(|set| !matches!(set.look, Look::Outline));
        let lists = sets.map(|set| &set.cells).chain(&self.routes);
        lists.chain([&self.sources, &self.chosen]).flatten().copied().collect()
    }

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
