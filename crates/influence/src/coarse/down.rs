//! From fine cells to coarse ones.

use defilade_grid::{Cell, Class, Field, Grid, Layout, Mix, Run, Terrain, Tile, Topology};

use super::CoarseError;
use crate::rows;

/// Which fine cells belong to each coarse one.
pub(super) struct Families {
    pub(super) fine: Grid,
    pub(super) coarse: Grid,
    pub(super) factor: u32,
    /// The two grids with a fine cell as the unit, so that rounding does not depend on the layout.
    plain: [Grid; 2],
    /// Each coarse cell with a run of its fine cells, in the order of the runs.
    by_run: Vec<(Cell, Run)>,
    /// The same, in the order of the coarse cells.
    by_parent: Vec<(Cell, Run)>,
    /// Scratch: each coarse cell's sum and count.
    sums: Vec<(f64, u32)>,
    row: Vec<f32>,
}

impl Families {
    pub(super) fn new(fine: Grid, factor: u32) -> Result<Self, CoarseError> {
        let coarse = coarser(&fine, factor)?;
        let unit = Layout::new([0.0; 2], [1.0, 0.0], [0.0, 1.0])?.with_tip(fine.layout().tip())?;
        let plain =
            [fine.clone().with_layout(unit), coarse.clone().with_layout(enlarged(unit, factor)?)];
        let (by_run, by_parent, sums, row) = Default::default();
        let mut families = Self { fine, coarse, factor, plain, by_run, by_parent, sums, row };
        let mut runs: Vec<(Cell, Run)> = Vec::new();
        families.fine.for_each_cell(|cell| match (families.parent(cell), runs.last_mut()) {
            (Some(parent), Some((last, run)))
                if parent == *last && run.range().end == cell.index() =>
            {
                *run = Run::new(run.start(), run.len() + 1);
            }
            (parent, _) => runs.extend(parent.map(|parent| (parent, cell.into()))),
        });
        families.by_run.clone_from(&runs);
        runs.sort_unstable();
        families.by_parent = runs;
        Ok(families)
    }

    pub(super) fn parent(&self, fine: Cell) -> Option<Cell> {
        self.plain[1].cell_at(self.plain[0].center(fine))
    }

    pub(super) fn children(&self, parent: Cell) -> impl Iterator<Item = Cell> + Clone {
        let runs = &self.by_parent[self.by_parent.partition_point(|it| it.0 < parent)..];
        runs.iter().take_while(move |it| it.0 == parent).flat_map(|it| it.1.cells())
    }

    pub(super) fn tile(&self, fine: &Terrain, parent: Cell) -> Tile {
        let children = self.children(parent);
        let count = children.clone().count();
        let heights =
            children.clone().map(|cell| fine.heights().map_or(0, |all| all[cell.index()]));
        let opacities = children.clone().map(|cell| fine.opacities()[cell.index()]);
        let Some((height, opacity)) = median(heights).zip(median(opacities)) else {
            return Tile::WALL;
        };
        let blank = Tile::WALL.with_height(height).with_opacity(opacity);
        Class::ALL.into_iter().fold(blank, |tile, class| {
            let costs = children.clone().map(|cell| f64::from(fine.costs(class)[cell.index()]));
            let open = costs.filter(|cost| cost.is_finite());
            let (sum, open) = open.fold((0.0, 0), |(sum, open), cost| (sum + cost, open + 1));
            if 2 * open < count {
                tile
            } else {
                tile.with_cost_for(class, (sum / open as f64) as f32)
            }
        })
    }

    /// Gives each coarse cell the mean of its fine cells.
    pub(super) fn average(&mut self, fine: &Mix<'_>, coarse: &mut Field) {
        let Self { by_run, sums, row, .. } = self;
        sums.clear();
        sums.resize(coarse.frame().slots(), (0.0, 0));
        row.resize(self.fine.frame().width(), 0.0);
        let mut runs = by_run.iter().peekable();
        for line in self.fine.frame().runs() {
            rows::read(fine, line.start(), row);
            while let Some((parent, run)) = runs.next_if(|it| it.1.range().end <= line.range().end)
            {
                let values = &row[run.start().index() - line.start().index()..][..run.len()];
                let (sum, count) = &mut sums[parent.index()];
                *sum += values.iter().copied().map(f64::from).sum::<f64>();
                *count += run.len() as u32;
            }
        }
        for line in coarse.frame().runs() {
            let means =
                sums[line.range()].iter().map(|&(sum, count)| sum / f64::from(count.max(1)));
            row.clear();
            row.extend(means.map(|mean| mean as f32));
            rows::write(coarse, line.start(), row);
        }
    }
}

/// The middle value, or the lower of the two.
fn median<V: Copy + Ord>(values: impl Iterator<Item = V>) -> Option<V> {
    let mut values: Vec<V> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable(middle).1)
}

/// An unmasked grid of larger cells that covers `fine`.
fn coarser(fine: &Grid, factor: u32) -> Result<Grid, CoarseError> {
    if !(2..=256).contains(&factor) {
        return Err(CoarseError::Factor(factor));
    }
    let stagger = fine.kind().stagger();
    let (mut first, mut size) = (fine.first(), [fine.width(), fine.height()]);
    for axis in 0..2 {
        let (side, last) = (size[axis], first[axis] + size[axis] as i32 - 1);
        first[axis] = first[axis].div_euclid(factor as i32);
        if fine.wrap().axes()[axis] {
            let pairs_up = stagger.is_some_and(|stagger| usize::from(stagger.is_pointy()) == axis);
            let multiple = factor << u32::from(pairs_up);
            if side % multiple != 0 {
                return Err(CoarseError::Seam { side, multiple });
            }
            size[axis] = side / factor;
        } else {
            // The rim of a hex map is jagged, so it takes one more line on each side to cover it.
            let margin = i32::from(stagger.is_some());
            first[axis] -= margin;
            size[axis] = (last.div_euclid(factor as i32) + margin - first[axis] + 1) as u32;
        }
    }
    let grid =
        Grid::new(fine.kind(), size[0], size[1])?.with_first(first)?.with_wrap(fine.wrap())?;
    Ok(grid.with_corners(fine.corners()).with_layout(enlarged(fine.layout(), factor)?))
}

fn enlarged(layout: Layout, factor: u32) -> Result<Layout, CoarseError> {
    let [column, row] =
        [layout.column_step(), layout.row_step()].map(|step| step.map(|it| it * factor as f32));
    Ok(Layout::new(layout.origin(), column, row)?.with_tip(layout.tip())?)
}
