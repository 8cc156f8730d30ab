//! The labels on the border of each [block](crate::block), laid out as block A* reads them.
//!
//! The main table has a cell's labels side by side, which suits a search that visits one cell at a
//! time. A block would have to gather 28 of those from all over it.

use defilade_grid::Frame;

use super::{COUNT, Distances};
use crate::block::{self, BORDER_COLUMNS, BORDER_ROWS, Block, PITCH, blocks_of};

/// For each landmark, the label of each lane of a [`Border`](block::Border).
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct BorderLabels(pub(crate) [[u16; 32]; COUNT]);

#[derive(Clone, Debug, Default)]
pub(super) struct Borders {
    counts: [usize; 2],
    blocks: Vec<BorderLabels>,
}

/// The column and row of each lane in its block.
fn places() -> impl Iterator<Item = [usize; 2]> {
    let lanes = BORDER_COLUMNS.as_flattened().iter().zip(BORDER_ROWS.as_flattened());
    lanes.map(|(&column, &row)| [column as usize, row as usize])
}

impl Borders {
    pub(super) fn new(frame: Frame, distances: &[Distances]) -> Self {
        let counts @ [across, down] = block::counts(frame);
        let labels = |number: usize| {
            let block = Block::new(frame, [number % across, number / across]);
            let mut labels = BorderLabels([[0; _]; _]);
            for (lane, [column, row]) in places().enumerate() {
                let own = distances[block.cell(column, row).index()];
                labels.0.iter_mut().zip(own).for_each(|(lanes, label)| lanes[lane] = label);
            }
            labels
        };
        Self { counts, blocks: (0..across * down).map(labels).collect() }
    }

    pub(super) fn all(&self) -> &[BorderLabels] {
        &self.blocks
    }

    /// Changes one label of the cell at a column and row.
    #[inline]
    pub(super) fn set(&mut self, at: [usize; 2], landmark: usize, label: u16) {
        if !at.iter().any(|line| line.is_multiple_of(PITCH)) {
            return;
        }
        for [x, y] in blocks_of(at) {
            if x < self.counts[0] && y < self.counts[1] {
                let lanes = &mut self.blocks[y * self.counts[0] + x].0[landmark];
                for (lane, [column, row]) in lanes.iter_mut().zip(places()) {
                    if [x * PITCH + column, y * PITCH + row] == at {
                        *lane = label;
                    }
                }
            }
        }
    }
}
