//! A counting sort of stamps by the tile of the map that they stand in. Stamps that follow each
//! other then touch the same part of the field, which stays in the cache.

use std::mem;

use defilade_grid::Frame;

/// The columns and the rows of a tile.
const TILE: [usize; 2] = [Frame::LANES, 32];

/// A list, with the scratch to sort it.
#[derive(Debug)]
pub(super) struct TileSort<I> {
    pub(super) items: Vec<I>,
    spare: Vec<I>,
    starts: Vec<u32>,
}

impl<I> Default for TileSort<I> {
    fn default() -> Self {
        Self { items: Vec::new(), spare: Vec::new(), starts: Vec::new() }
    }
}

impl<I: Copy> TileSort<I> {
    /// The same memory for items with another lifetime. Collecting a vector's own iterator reuses
    /// its allocation.
    pub(super) fn emptied<J>(self) -> TileSort<J> {
        let emptied = |items: Vec<I>| items.into_iter().map_while(|_| None).collect();
        TileSort { items: emptied(self.items), spare: emptied(self.spare), starts: self.starts }
    }

    /// Makes the items those of `all` that pass a test, with no branch on which do.
    #[inline]
    pub(super) fn choose_from(&mut self, all: &[I], passes: impl Fn(&I) -> bool) {
        const CHUNK: usize = 64;
        self.items.clear();
        for chunk in all.chunks(CHUNK) {
            let (mut chosen, mut count) = ([chunk[0]; CHUNK], 0);
            for item in chunk {
                chosen[count % CHUNK] = *item;
                count += usize::from(passes(item));
            }
            self.items.extend_from_slice(&chosen[..count]);
        }
    }

    /// Puts the items from left to right, in one row of tiles after another.
    #[inline]
    pub(super) fn sort(&mut self, frame: Frame, column_row: impl Fn(&I) -> [u16; 2]) {
        let across = frame.width().div_ceil(TILE[0]);
        let tiles = across * frame.height().div_ceil(TILE[1]);
        // So few stamps seldom overlap, and counting tiles would cost more than they do.
        if 4 * self.items.len() < tiles {
            return;
        }
        let tile = |item: &I| {
            let [column, row] = column_row(item).map(usize::from);
            row / TILE[1] * across + column / TILE[0]
        };
        self.starts.clear();
        self.starts.resize(tiles, 0);
        self.items.iter().for_each(|item| self.starts[tile(item)] += 1);
        self.starts.iter_mut().fold(0, |start, count| start + mem::replace(count, start));
        self.spare.resize(self.items.len(), self.items[0]);
        for item in &self.items {
            let next = &mut self.starts[tile(item)];
            self.spare[*next as usize] = *item;
            *next += 1;
        }
        mem::swap(&mut self.items, &mut self.spare);
    }
}
