//! The moves into each cell, kept up to date with the terrain.

use defilade_grid::{Cell, Class, Frame, Grid, Revision, Terrain, Topology};

use super::kernel::{blended, falloff};

/// A byte for each cell of a grid: whether it is open, and which diagonals lead into it.
///
/// Four rows share a row of words, so that a vector of flags lines up with a vector of values.
#[derive(Clone, Default)]
pub(super) struct Flags(Vec<u32>);

impl Flags {
    pub(super) const OPEN: u32 = 1 << 4;

    /// The flag for the step from the neighbour at this offset.
    #[inline]
    pub(super) const fn diagonal([x, y]: [i32; 2]) -> u32 {
        1 << ((x + 1) / 2 + y + 1)
    }

    /// The words that hold a row, and how far up in them its bytes are.
    #[inline]
    pub(super) fn row(&self, frame: Frame, row: usize) -> (&[u32], u32) {
        (&self.0[row / 4 * frame.stride()..], row as u32 % 4 * 8)
    }

    fn mend(&mut self, grid: &Grid, costs: &[f32], cell: Cell) {
        let is_open = |cell: Cell| costs[cell.index()].is_finite();
        let mut flags = 0;
        if is_open(cell) {
            let [x, y] = grid.position(cell);
            let beside = |at| grid.wrapped_cell(at).is_some_and(is_open);
            let passes = |&&[right, down]: &&[i32; 2]| {
                right * down != 0
                    && (grid.kind().stagger().is_some()
                        || grid.corners().allows(beside([x + right, y]), beside([x, y + down])))
            };
            let diagonals = grid.directions([x, y]).iter().filter(passes);
            flags = diagonals.fold(Self::OPEN, |flags, &by| flags | Self::diagonal(by));
        }
        let [column, row] = grid.frame().column_row(cell);
        let (word, shift) = (&mut self.0[row / 4 * grid.frame().stride() + column], row % 4 * 8);
        *word = *word & !(0xFF << shift) | flags << shift;
    }
}

/// Flags for the vector pass, and lists of moves for the cells that it cannot serve: those behind
/// a barrier or a portal, and every place of a map that is not a grid.
#[derive(Clone, Default)]
pub(super) struct Ways {
    seen: Option<Revision>,
    flags: Flags,
    listed: Vec<Listed>,
    /// Where each move starts, and its falloff.
    moves: Vec<(Cell, f32)>,
}

#[derive(Clone)]
struct Listed {
    cell: Cell,
    /// How many of the moves, taken in order, lead here.
    moves: u32,
    next: f32,
}

impl Ways {
    pub(super) fn flags(&self) -> &Flags {
        &self.flags
    }

    /// Catches up with the terrain, and empties the cells that have become walls.
    pub(super) fn follow<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        class: Class,
        decay: f32,
        values: &mut [f32],
    ) {
        let (topology, costs) = (terrain.topology(), terrain.costs(class));
        let edits = self.seen.replace(terrain.revision()).and_then(|it| terrain.edits_since(it));
        if edits.clone().is_some_and(|mut edits| !edits.any(|edit| edit.movement)) {
            return;
        }
        if let Some(grid) = topology.as_grid() {
            self.flags.0.resize(grid.frame().height().div_ceil(4) * grid.frame().stride(), 0);
        }
        let mut mend = |cell: Cell| {
            if !costs[cell.index()].is_finite() {
                values[cell.index()] = 0.0;
            }
            if let Some(grid) = topology.as_grid() {
                self.flags.mend(grid, costs, cell);
            }
        };
        match edits {
            None => topology.frame().runs().flat_map(|run| run.cells()).for_each(mend),
            Some(edits) => edits.filter(|edit| edit.movement).for_each(|edit| {
                mend(edit.cell);
                topology.steps_out(edit.cell, |_| true, |neighbor, _| mend(neighbor));
            }),
        }
        self.list(terrain, class, decay);
    }

    fn list<T: Topology>(&mut self, terrain: &Terrain<T>, class: Class, decay: f32) {
        let mut cells = Vec::new();
        if terrain.topology().as_grid().is_some() {
            let barriers = terrain.tolls().filter(|(.., toll)| toll.is_infinite());
            cells.extend(barriers.chain(terrain.portals()).map(|(_, to, _)| to));
            cells.sort_unstable();
            cells.dedup();
        } else {
            terrain.topology().for_each_cell(|cell| cells.push(cell));
        }
        self.moves.clear();
        self.listed.clear();
        for cell in cells {
            let before = self.moves.len();
            terrain.moves_in(cell, class, |from| {
                self.moves.push((from.cell, falloff(decay, from.length)));
            });
            if terrain.costs(class)[cell.index()].is_finite() {
                let moves = (self.moves.len() - before) as u32;
                self.listed.push(Listed { cell, moves, next: 0.0 });
            }
        }
    }

    /// Works out the next value of each listed cell.
    pub(super) fn plan_listed(&mut self, blend: f32, values: &[f32]) {
        let mut moves = self.moves.iter();
        for listed in &mut self.listed {
            let moves = moves.by_ref().take(listed.moves as usize);
            let offers = moves.map(|&(from, falloff)| values[from.index()] * falloff);
            let extremes = offers.fold([0.0f32; 2], |[high, low], it| [high.max(it), low.min(it)]);
            listed.next = blended(values[listed.cell.index()], extremes, blend);
        }
    }

    pub(super) fn write_listed(&self, values: &mut [f32]) {
        self.listed.iter().for_each(|listed| values[listed.cell.index()] = listed.next);
    }
}
