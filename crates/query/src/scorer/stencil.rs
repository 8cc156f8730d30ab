//! Small discs, worked out once and then moved about.

use defilade_grid::{Cell, Frame, Grid, Kind, Topology};

use crate::sheet::{Block, LANES, Lanes, Sheet};

/// Past this, finding a disc's rows is a small part of the work. It also keeps ranks in range.
const MAX_RADIUS: f32 = 40.0;
/// How many discs are remembered.
const CAPACITY: usize = 16;
/// The low bits of a rank, which hold its seat.
pub(super) const SEAT_BITS: u32 = 14;

/// A disc on an endless grid, with blocks that start relative to its centre.
#[derive(Clone, Debug, Default)]
pub(super) struct Stencil {
    key: Option<Key>,
    /// How many columns and rows it reaches to each side.
    pub(super) reach: usize,
    pub(super) blocks: Vec<Block>,
    /// The column and row of each block's start, from the centre.
    pub(super) corners: Vec<[i32; 2]>,
    pub(super) distances: Vec<Lanes>,
    /// Each cell's squared distance and then its seat: a tie goes to the least.
    pub(super) ranks: Vec<Lanes<i32>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    pub(super) radius: f32,
    pub(super) stride: u32,
    pub(super) kind: Kind,
    pub(super) is_shifted: bool,
}

/// Whether a centre is on a shifted line of hexes.
#[inline]
pub(super) fn is_shifted(grid: &Grid, center: Cell) -> bool {
    grid.kind().stagger().is_some_and(|lines| lines.is_shifted(grid.position(center)))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stencils {
    known: Vec<Stencil>,
    /// The next to be replaced.
    oldest: usize,
    scratch: Sheet,
}

impl Stencils {
    /// The stencil for a disc round a cell, unless the radius is too large or not a length.
    #[inline]
    pub(super) fn get(&mut self, grid: &Grid, center: Cell, radius: f32) -> Option<&Stencil> {
        let (kind, stride) = (grid.kind(), grid.frame().stride() as u32);
        self.find(Key { radius, stride, kind, is_shifted: is_shifted(grid, center) })
    }

    #[inline]
    pub(super) fn find(&mut self, key: Key) -> Option<&Stencil> {
        match self.known.iter().position(|stencil| stencil.key == Some(key)) {
            Some(index) => self.known.get(index),
            None => self.add(key),
        }
    }

    #[cold]
    fn add(&mut self, key: Key) -> Option<&Stencil> {
        if !(0.0..=MAX_RADIUS).contains(&key.radius) {
            return None;
        }
        if self.known.len() < CAPACITY {
            self.known.push(Stencil::default());
        }
        let stencil = &mut self.known[self.oldest];
        self.oldest = (self.oldest + 1) % CAPACITY;
        stencil.cut(key, &mut self.scratch)?;
        Some(stencil)
    }
}

impl Stencil {
    /// Takes the disc from a grid that is just large enough for it.
    fn cut(&mut self, key: Key, sheet: &mut Sheet) -> Option<()> {
        let reach = key.radius as i32;
        let grid = Grid::new(key.kind, 2 * reach as u32 + 2, 2 * reach as u32 + 2).ok()?;
        let is_shifted = key.kind.stagger().is_some_and(|lines| lines.is_shifted([reach; 2]));
        let middle = reach + i32::from(is_shifted != key.is_shifted);
        let center = grid.cell([middle; 2])?;
        sheet.clear(Some(center));
        grid.disc(center, key.radius, |run| sheet.push(grid.frame(), run));
        sheet.measure(&grid);

        (self.key, self.reach) = (Some(key), reach as usize);
        self.distances.clone_from(&sheet.distances);
        self.blocks.clear();
        self.corners.clear();
        self.ranks.clear();
        for (index, (block, distances)) in sheet.blocks.iter().zip(&sheet.distances).enumerate() {
            let [column, row] = grid.position(block.cell(0)).map(|number| number - middle);
            self.corners.push([column, row]);
            self.blocks.push(Block { start: (row * key.stride as i32 + column) as u32, ..*block });
            self.ranks.push(Lanes(std::array::from_fn(|lane| {
                let squared = (distances.0[lane] * distances.0[lane] + 0.5) as i32;
                squared << SEAT_BITS | (index * LANES + lane) as i32
            })));
        }
        Some(())
    }

    /// Like `clone_from`, in the room that it has.
    pub(super) fn copy(&mut self, other: &Self) {
        (self.key, self.reach) = (other.key, other.reach);
        self.blocks.clone_from(&other.blocks);
        self.corners.clone_from(&other.corners);
        self.distances.clone_from(&other.distances);
        self.ranks.clone_from(&other.ranks);
    }

    /// Whether the disc round a cell meets no edge or seam.
    #[inline]
    pub(super) fn fits(&self, grid: &Grid, center: Cell) -> bool {
        let (frame, reach) = (grid.frame(), self.reach);
        let [column, row] = frame.column_row(center);
        column.min(row) >= reach && column + reach < frame.width() && row + reach < frame.height()
    }

    /// The blocks round a cell where the disc [`fits`](Self::fits).
    #[inline]
    pub(super) fn placed(&self, center: Cell) -> impl Iterator<Item = Block> {
        let shift = center.index() as u32;
        self.blocks.iter().map(move |&at| Block { start: at.start.wrapping_add(shift), ..at })
    }

    /// The [`blocks`](Self::blocks), less what is beyond the edges when they lie round a cell. They
    /// can still be read, though they may start in the padding.
    #[inline]
    pub(super) fn clipped(&self, frame: Frame, center: Cell) -> impl Iterator<Item = Block> {
        let [column, row] = frame.column_row(center).map(|number| number as i32);
        let ones = |count: i32| ((1u32 << count.clamp(0, LANES as i32)) - 1) as u16;
        self.blocks.iter().zip(&self.corners).map(move |(block, corner)| {
            let (left, row) = (column + corner[0], row + corner[1]);
            let mask = block.mask & ones(frame.width() as i32 - left) & !ones(-left);
            let is_on_map = mask != 0 && (0..frame.height() as i32).contains(&row);
            if is_on_map { Block { mask, ..*block } } else { Block::default() }
        })
    }
}
