//! Fields of view, from their definitions.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use defilade_grid::{Hex, Nudge};

use crate::inputs::Pos;

/// Fails unless `seen` lists the right cells, once each.
pub(crate) fn check_same(
    seen: impl Iterator<Item = Pos>,
    right: impl IntoIterator<Item = Pos>,
) -> Result<()> {
    let mut missing = BTreeSet::from_iter(right);
    for at in seen {
        ensure!(missing.remove(&at), "it shows {at:?}, which is hidden or repeated");
    }
    match missing.first() {
        Some(at) => bail!("it lacks {at:?}"),
        None => Ok(()),
    }
}

/// How shadowcasting works out which cells of a row lie between two slopes.
#[derive(Clone, Copy)]
pub(crate) enum Slopes {
    Exact,
    /// As tcod does: in floats, which settle ties otherwise and show a few more cells.
    Rounded,
}

impl Slopes {
    /// The columns that the slopes touch, and those whose centres lie between them.
    fn row(
        self,
        depth: i32,
        start: [i32; 2],
        end: [i32; 2],
    ) -> (RangeInclusive<i32>, RangeInclusive<i32>) {
        match self {
            Self::Exact => {
                let first = (2 * depth * start[0] + start[1]).div_euclid(2 * start[1]);
                let last = -(end[1] - 2 * depth * end[0]).div_euclid(2 * end[1]);
                let centers =
                    -(-depth * start[0]).div_euclid(start[1])..=(depth * end[0]).div_euclid(end[1]);
                (first..=last, centers)
            }
            Self::Rounded => {
                let [low, high] =
                    [start, end].map(|[rise, run]| depth as f32 * (rise as f32 / run as f32));
                let [first, last] = [low * (1.0 + f32::EPSILON), high * (1.0 - f32::EPSILON)];
                (
                    first.round() as i32..=last.round() as i32,
                    low.ceil() as i32..=high.floor() as i32,
                )
            }
        }
    }
}

/// Albert Ford's symmetric shadowcasting, up to a squared distance. Cells may repeat.
pub(crate) fn shadowcast(
    [x, y]: Pos,
    most: i32,
    slopes: Slopes,
    is_clear: &impl Fn(Pos) -> bool,
) -> Vec<Pos> {
    let mut seen = vec![[x, y]];
    for [right, down] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
        // Each is a depth, and the first and last slopes as fractions.
        let mut rows = vec![(1, [-1, 1], [1, 1])];
        while let Some((depth, mut start, end)) = rows.pop() {
            if depth * depth > most {
                continue;
            }
            let (columns, centers) = slopes.row(depth, start, end);
            let mut was_clear = None;
            for column in columns {
                let at = [x + right * depth + down * column, y + down * depth + right * column];
                let clear = is_clear(at);
                let is_between = centers.contains(&column);
                if (is_between || !clear) && depth * depth + column * column <= most {
                    seen.push(at);
                }
                let edge = [2 * column - 1, 2 * depth];
                match (was_clear.replace(clear), clear) {
                    (Some(false), true) => start = edge,
                    (Some(true), false) => rows.push((depth + 1, start, edge)),
                    _ => {}
                }
            }
            if was_clear == Some(true) {
                rows.push((depth + 1, start, end));
            }
        }
    }
    seen
}

/// The lines from the origin to every hex in range, nudged to each side.
pub(crate) struct HexLines {
    radius: usize,
    lines: Vec<[Vec<Hex>; 2]>,
}

impl HexLines {
    pub(crate) fn new(radius: u32) -> Self {
        let origin = Hex::new(0, 0);
        let both =
            |end| [Nudge::Left, Nudge::Right].map(|side| origin.line_to(end, side).collect());
        Self { radius: radius as usize, lines: origin.spiral(radius).map(both).collect() }
    }

    /// The hexes to which either line has no blocker before its end.
    pub(crate) fn exact(
        &self,
        viewer: Hex,
        is_clear: &impl Fn(Hex) -> bool,
    ) -> impl Iterator<Item = Hex> {
        self.lines.iter().filter_map(move |sides| {
            sides.iter().find_map(|line| {
                let (&end, before) = line.split_last()?;
                before.iter().all(|&step| is_clear(viewer + step)).then_some(viewer + end)
            })
        })
    }

    /// Checks a view by hexx's rule: the clear start of one line to each hex of the outer ring.
    /// Its lines are drawn in floats, so along a hexside each step may fall on either side.
    pub(crate) fn check_rays(
        &self,
        viewer: Hex,
        is_clear: &impl Fn(Hex) -> bool,
        mut seen: HashSet<Hex>,
    ) -> Result<()> {
        let mut possible = Vec::new();
        for [left, right] in self.lines.iter().filter(|[line, _]| line.len() > self.radius) {
            let steps = left.iter().zip(right).map(|(&a, &b)| [viewer + a, viewer + b]);
            for pair in steps.clone().take_while(|pair| pair.iter().all(|&hex| is_clear(hex))) {
                ensure!(pair.iter().any(|hex| seen.contains(hex)), "it lacks {:?}", pair[0]);
            }
            let reached = steps.take_while(|pair| pair.iter().any(|&hex| is_clear(hex)));
            possible.extend(reached.flatten().filter(|&hex| is_clear(hex)));
        }
        for hex in &possible {
            seen.remove(hex);
        }
        ensure!(seen.is_empty(), "it shows {seen:?}, which no line reaches");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_through_a_wall_is_refused() {
        let right = shadowcast([0, 0], 4, Slopes::Exact, &|at| at != [1, 0]);
        let all = BTreeSet::from_iter(shadowcast([0, 0], 4, Slopes::Exact, &|_| true));
        assert_eq!(all.len(), 13);
        assert!(check_same(all.iter().copied(), right.clone()).is_err());
        assert!(check_same(all.iter().copied().filter(|&at| at != [2, 0]), right).is_ok());
    }

    #[test]
    fn rays_must_show_neither_too_much_nor_too_little() {
        let (viewer, wall) = (Hex::new(0, 0), Hex::new(1, 0));
        let passes_without = |hidden: &[Hex]| {
            let seen = viewer.spiral(2).filter(|hex| !hidden.contains(hex)).collect();
            HexLines::new(2).check_rays(viewer, &|hex| hex != wall, seen).is_ok()
        };
        assert!(passes_without(&[wall, wall * 2]));
        assert!(!passes_without(&[wall]));
        assert!(!passes_without(&[wall, wall * 2, -wall]));
    }
}
