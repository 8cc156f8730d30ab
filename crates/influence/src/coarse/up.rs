//! From coarse values to fine ones.
//!
//! Values are first laid on a rectangular lattice of knots. On hexes it has a knot at each centre
//! and one halfway to the next in its line, so one bilinear loop serves every kind of grid.

use defilade_grid::{Cell, Field, Grid, Mix, MixRevision, Topology};

use super::down::Families;
use crate::rows;

pub(super) struct Lattice {
    /// For each axis and each fine column or row: in a line that is not shifted, and in one that is.
    blends: [[Vec<Blend>; 2]; 2],
    /// The coarse cells that have no fine cell, each with its neighbours that have.
    empty: Vec<(Cell, Vec<Cell>)>,
    seen: Option<MixRevision>,
    coarse: Vec<f32>,
    knots: Vec<f32>,
    /// For each row of knots, whether the last refresh changed it.
    changed: Vec<bool>,
    line: Vec<f32>,
    row: Vec<f32>,
}

/// A place between two knots on one axis.
#[derive(Clone, Copy)]
struct Blend {
    knots: [u32; 2],
    share: f32,
}

impl Blend {
    #[inline]
    fn of(self, [low, high]: [f32; 2]) -> f32 {
        low + (high - low) * self.share
    }
}

/// How many knots there are to a column, and to a row.
fn density(grid: &Grid) -> [i32; 2] {
    grid.kind().stagger().map_or([1, 1], |it| if it.is_pointy() { [2, 1] } else { [1, 2] })
}

/// A number from 0 to under `count`: carried over a seam, or else stopped at the edge.
fn within(grid: &Grid, axis: usize, number: i32, count: i32) -> usize {
    let wraps = grid.wrap().axes()[axis];
    (if wraps { number.rem_euclid(count) } else { number.clamp(0, count - 1) }) as usize
}

fn is_shifted(grid: &Grid, [column, row]: [i32; 2]) -> bool {
    let [left, top] = grid.first();
    grid.kind().stagger().is_some_and(|stagger| stagger.is_shifted([left + column, top + row]))
}

fn size(grid: &Grid) -> [i32; 2] {
    [grid.width() as i32, grid.height() as i32]
}

impl Lattice {
    pub(super) fn new(families: &Families) -> Self {
        let Families { fine, coarse, factor, .. } = families;
        let blends = |axis: usize, shift: f64| {
            let density = density(fine)[axis];
            let (inset, shift) = match fine.kind().stagger() {
                Some(_) if density == 2 => (0.5, shift),
                Some(_) => (f64::midpoint(1.0, fine.layout().tip().into()), 0.0),
                None => (0.5, 0.0),
            };
            let blend = |number: i32| {
                let center = f64::from(fine.first()[axis] + number) + inset + shift;
                let cells = center / f64::from(*factor) - f64::from(coarse.first()[axis]) - inset;
                let place = cells * f64::from(density);
                let knots = [0, 1].map(|next| {
                    within(coarse, axis, place.floor() as i32 + next, size(coarse)[axis] * density)
                });
                Blend {
                    knots: knots.map(|knot| knot as u32),
                    share: (place - place.floor()) as f32,
                }
            };
            (0..size(fine)[axis]).map(blend).collect()
        };
        let has_children = |cell: &Cell| families.children(*cell).next().is_some();
        let cells = coarse.frame().runs().flat_map(|run| run.cells());
        let empty = cells.filter(|cell| !has_children(cell)).map(|cell| {
            let neighbors = coarse.neighbors(coarse.position(cell));
            (cell, neighbors.filter_map(|at| coarse.cell(at)).filter(has_children).collect())
        });
        let [width, height] =
            [0, 1].map(|axis| (size(coarse)[axis] * density(fine)[axis]) as usize);
        Self {
            blends: [0, 1].map(|axis| [0.0, 0.5].map(|shift| blends(axis, shift))),
            empty: empty.collect(),
            seen: None,
            coarse: vec![0.0; coarse.frame().slots()],
            // Unequal to anything, so that the first refresh writes every row.
            knots: vec![f32::NAN; width * height],
            changed: vec![false; height],
            line: vec![0.0; width],
            row: vec![0.0; fine.frame().width()],
        }
    }

    /// Redoes the fine rows that lie by a change.
    pub(super) fn refresh(&mut self, families: &Families, values: &Mix<'_>, field: &mut Field) {
        if self.seen.replace(values.revision()) == self.seen {
            return;
        }
        self.lay(&families.coarse, values);
        let Self { blends: [columns, lines], knots, changed, line, row, .. } = self;
        // Neighbours in a row of flat-topped hexes lie at two heights.
        let passes = density(&families.fine)[1] as usize;
        for (y, run) in field.frame().runs().enumerate() {
            if !lines.iter().flat_map(|all| all[y].knots).any(|knot| changed[knot as usize]) {
                continue;
            }
            for pass in 0..passes {
                let shifted = usize::from(is_shifted(&families.fine, [pass as i32, y as i32]));
                let blend = lines[shifted][y];
                let [low, high] = blend.knots.map(|knot| &knots[knot as usize * line.len()..]);
                for (value, (&low, &high)) in line.iter_mut().zip(low.iter().zip(high)) {
                    *value = blend.of([low, high]);
                }
                let cells = row.iter_mut().zip(&columns[shifted]);
                let fill = |(value, blend): (&mut f32, &Blend)| {
                    let [left, right] = blend.knots;
                    *value = blend.of([line[left as usize], line[right as usize]]);
                };
                // The second pass corrects every other column.
                if pass == 0 {
                    cells.for_each(fill)
                } else {
                    cells.skip(1).step_by(2).for_each(fill)
                }
            }
            rows::write(field, run.start(), row);
        }
    }

    fn lay(&mut self, grid: &Grid, values: &Mix<'_>) {
        let (frame, density) = (grid.frame(), density(grid));
        for run in frame.runs() {
            rows::read(values, run.start(), &mut self.coarse[run.range()]);
        }
        for (cell, neighbors) in &self.empty {
            let sum: f32 = neighbors.iter().map(|it| self.coarse[it.index()]).sum();
            self.coarse[cell.index()] = sum / neighbors.len().max(1) as f32;
        }
        let along = usize::from(density[1] == 2);
        let value = |mut at: [i32; 2]| {
            at[along] = within(grid, along, at[along], size(grid)[along]) as i32;
            self.coarse[frame.cell(at[0] as usize, at[1] as usize).index()]
        };
        let rows = self.knots.chunks_mut(self.line.len()).zip(&mut self.changed);
        for (y, (knots, changed)) in (0..).zip(rows) {
            *changed = false;
            for (x, knot) in (0..).zip(knots) {
                let (mut before, mut after) = ([x, y], [x, y]);
                if density[along] == 2 {
                    let halves = before[along] - i32::from(is_shifted(grid, [x, y]));
                    (before[along], after[along]) = (halves >> 1, (halves + 1) >> 1);
                }
                let new = (value(before) + value(after)) / 2.0;
                *changed |= std::mem::replace(knot, new) != new;
            }
        }
    }
}
