//! What shows in each cell, or in each block of cells on a map that must shrink.

use defilade_grid::{Cell, Opacity, Topology};

use crate::palette::{self, Rgb};
use crate::{Heat, Scale};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Spot {
    OffMap,
    Wall,
    /// Impassable but not opaque, as water and chasms are.
    Gap,
    Open(f32),
}

impl Spot {
    pub(crate) fn value(self) -> Option<f32> {
        if let Self::Open(value) = self { Some(value) } else { None }
    }

    pub(crate) fn color(self, scale: Scale) -> Option<Rgb> {
        match self {
            Self::OffMap => None,
            Self::Wall => Some(palette::WALL),
            Self::Gap => Some(palette::GAP),
            Self::Open(value) => Some(scale.color(value)),
        }
    }
}

/// Which of the things that need a key are on the map.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub(crate) wall: bool,
    pub(crate) gap: bool,
    pub(crate) unknown: bool,
    pub(crate) below: bool,
    pub(crate) above: bool,
}

impl Census {
    /// The symbol, colour and name of each kind of cell on the map that has no value.
    pub(crate) fn grounds(self) -> impl Iterator<Item = (char, Rgb, &'static str)> {
        let grounds = [
            self.unknown.then_some(('?', palette::UNKNOWN, "unknown")),
            self.wall.then_some(('#', palette::WALL, "wall")),
            self.gap.then_some(('~', palette::GAP, "impassable")),
        ];
        grounds.into_iter().flatten()
    }
}

/// Many spots, summed up as one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    walls: u32,
    gaps: u32,
    open: u32,
    strongest: f32,
}

impl Tally {
    pub(crate) fn add(&mut self, spot: Spot) {
        match spot {
            Spot::OffMap => {}
            Spot::Wall => self.walls += 1,
            Spot::Gap => self.gaps += 1,
            Spot::Open(value) => {
                self.open += 1;
                if value.is_nan() || value.abs() > self.strongest.abs() {
                    self.strongest = value;
                }
            }
        }
    }

    pub(crate) fn spot(self) -> Spot {
        match self.walls + self.gaps {
            0 if self.open == 0 => Spot::OffMap,
            closed if closed <= self.open => Spot::Open(self.strongest),
            _ if self.gaps > self.walls => Spot::Gap,
            _ => Spot::Wall,
        }
    }
}

impl<T: Topology> Heat<'_, T> {
    /// What shows in a cell of the map.
    pub(crate) fn spot(&self, cell: Cell) -> Spot {
        if self.terrain.costs(self.class)[cell.index()].is_finite() {
            Spot::Open(self.values.as_ref().map_or(f32::NAN, |mix| mix.get(cell)))
        } else if self.terrain.opacities()[cell.index()] == Opacity::OPAQUE {
            Spot::Wall
        } else {
            Spot::Gap
        }
    }

    pub(crate) fn for_each_spot(&self, mut visit: impl FnMut(Cell, Spot)) {
        self.terrain.topology().for_each_cell(|cell| visit(cell, self.spot(cell)));
    }

    pub(crate) fn census(&self, scale: Scale) -> Census {
        let ([low, high], mut census) = (scale.range(), Census::default());
        self.for_each_spot(|_, spot| match spot {
            Spot::OffMap => {}
            Spot::Wall => census.wall = true,
            Spot::Gap => census.gap = true,
            Spot::Open(value) => {
                census.unknown |= value.is_nan();
                census.below |= value < low && value != 0.0;
                census.above |= value > high && value != 0.0;
            }
        });
        census
    }
}

/// A grid seen in square blocks of cells, which are read a row at a time.
pub(crate) struct Blocks<'h, T: Topology> {
    heat: &'h Heat<'h, T>,
    side: usize,
}

impl<'h, T: Topology> Blocks<'h, T> {
    pub(crate) fn new(heat: &'h Heat<'h, T>, side: usize) -> Self {
        Self { heat, side }
    }

    /// The columns and rows of blocks.
    pub(crate) fn size(&self) -> [usize; 2] {
        let frame = self.heat.terrain.topology().frame();
        [frame.width(), frame.height()].map(|cells| cells.div_ceil(self.side))
    }

    /// The column and row of the block that holds a cell.
    pub(crate) fn holding(&self, cell: Cell) -> [usize; 2] {
        self.heat.terrain.topology().frame().column_row(cell).map(|cells| cells / self.side)
    }

    /// A row of blocks. One past the last is all off the map.
    pub(crate) fn row(&self, row: usize) -> Vec<Spot> {
        let topology = self.heat.terrain.topology();
        let (frame, masked) =
            (topology.frame(), topology.as_grid().filter(|grid| grid.is_masked()));
        let mut tallies = vec![Tally::default(); self.size()[0]];
        for row in row * self.side..frame.height().min((row + 1) * self.side) {
            for (block, tally) in tallies.iter_mut().enumerate() {
                for column in block * self.side..frame.width().min((block + 1) * self.side) {
                    let cell = frame.cell(column, row);
                    if masked.is_none_or(|grid| grid.contains(cell)) {
                        tally.add(self.heat.spot(cell));
                    }
                }
            }
        }
        tallies.into_iter().map(Tally::spot).collect()
    }
}
