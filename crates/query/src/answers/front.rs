//! Who holds which ground, and where they meet.

use defilade_grid::{Edge, Topology};
use defilade_influence::{LayerRef, Stack};

use super::POSITIVE;
use crate::{Area, QueryError, Recipe, Term};

/// The front line as cells, in reading order: those that we hold, one step from one that they hold.
///
/// We hold a cell if we have some strength there and they have no more. They hold it if they have
/// more. So there is no front along a wall, or across ground that neither side reaches.
///
/// # Errors
/// As for [`Recipe::scores`].
pub fn front_cells<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    ours: impl Into<Term>,
    theirs: impl Into<Term>,
) -> Result<Vec<T::Pos>, QueryError> {
    let (terrain, map) = (area.terrain(), area.terrain().topology());
    let lead = lead(ours.into(), theirs.into()).scores(stack, area)?;
    let is_open = |cell| terrain.is_open(map.position(cell), area.class());
    let mut front = Vec::new();
    for held in lead.iter().filter(|spot| spot.score >= 0.0) {
        let mut faces_them = false;
        map.steps_out(map.locate(held.at)?, is_open, |next, _| {
            faces_them |= lead.get(map.position(next)).is_some_and(|lead| lead < 0.0);
        });
        front.extend(faces_them.then_some(held.at));
    }
    Ok(front)
}

/// The front line to draw: chains of world points along the sides where a cell that we hold meets
/// one that they hold, as for [`front_cells`]. A chain round a pocket ends at its first point.
///
/// # Errors
/// As for [`Recipe::scores`].
pub fn front_lines(
    stack: &Stack,
    area: &Area<'_>,
    ours: impl Into<Term>,
    theirs: impl Into<Term>,
) -> Result<Vec<Vec<[f32; 2]>>, QueryError> {
    let grid = area.terrain().grid();
    let lead = lead(ours.into(), theirs.into()).scores(stack, area)?;
    let is_quiet = |edge: &Edge| {
        let beyond = grid.wrapped_cell(edge.outside);
        beyond.and_then(|cell| lead.get(grid.position(cell))).is_none_or(|lead| lead >= 0.0)
    };
    let border = grid.border(lead.iter().filter(|spot| spot.score >= 0.0).map(|spot| spot.at));
    let (mut edges, mut lines) = (border.edges().iter().copied(), Vec::new());
    for corners in border.loops() {
        // Start each loop where there is no front, so that its start cuts no line in two.
        let mut ring: Vec<_> = edges.by_ref().take(corners.len()).collect();
        let start = ring.iter().position(is_quiet).unwrap_or(0);
        ring.rotate_left(start);
        for stretch in ring.split(is_quiet) {
            let Some(last) = stretch.last() else { continue };
            lines.push(stretch.iter().map(|edge| edge.from).chain([last.to]).collect());
        }
    }
    Ok(lines)
}

/// Our strength less theirs, in the cells where either side has any.
fn lead(ours: Term, theirs: Term) -> Recipe {
    let strongest = Recipe::of(ours.clone()).max(theirs.clone());
    Recipe::of(ours).plus(theirs, -1.0).require(strongest, POSITIVE)
}

/// Who controls how much: for each side, the number of cells where its strength is above 0 and
/// above that of every other side. A tied cell is nobody's.
///
/// # Errors
/// As for [`Recipe::scores`].
pub fn control<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    sides: impl IntoIterator<Item: Into<LayerRef>>,
) -> Result<Vec<usize>, QueryError> {
    let sides: Vec<LayerRef> = sides.into_iter().map(Into::into).collect();
    let cells_of = |side: usize| {
        let rivals = sides[..side].iter().chain(&sides[side + 1..]);
        let strongest_rival = rivals.fold(Recipe::new(), |most, &rival| most.max(rival));
        let lead = Recipe::of(sides[side]).plus(strongest_rival, -1.0);
        Ok(Recipe::new().require(lead, POSITIVE).scores(stack, area)?.len())
    };
    (0..sides.len()).map(cells_of).collect()
}
