//! Which viewers are near an edit to the terrain.

use defilade_grid::{Cell, Grid, Revision, Terrain, Topology};

/// How many rows make a band, as a power of 2.
const BAND: u32 = 4;

/// The cells whose effect on sight has changed, as seen from above. Near a seam a cell is listed
/// again on the far side, so that a search needs to know nothing of seams or floors.
#[derive(Default)]
pub(super) struct SightEdits {
    /// The band of rows, the column and the row of each, sorted.
    places: Vec<[i32; 3]>,
    /// The least column and row among them, and the greatest.
    bounds: [[i32; 2]; 2],
}

impl SightEdits {
    /// `None` if anything may have changed.
    pub(super) fn since<T: Topology>(terrain: &Terrain<T>, seen: Option<Revision>) -> Option<Self> {
        let (edits, mut places) = (terrain.edits_since(seen?)?, Vec::new());
        // On any other map there are only radars, which no edit affects.
        let Some(grid) = terrain.topology().as_grid() else { return Some(Self::default()) };
        let shifts = |axis: usize, size: u32| {
            let turns = i32::from(grid.wrap().axes()[axis]);
            (-turns..=turns).map(move |turn| turn * size as i32)
        };
        for edit in edits.filter(|edit| edit.sight) {
            let [x, y] = grid.on_ground(grid.position(edit.cell));
            for y in shifts(1, grid.height()).map(|down| y + down) {
                places.extend(shifts(0, grid.width()).map(|across| [y >> BAND, x + across, y]));
            }
        }
        places.sort_unstable();
        let bounds =
            [(i32::MAX, i32::min as fn(_, _) -> _), (i32::MIN, i32::max)].map(|(none, pick)| {
                [1, 2].map(|axis| places.iter().map(|place| place[axis]).fold(none, pick))
            });
        Some(Self { places, bounds })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether an edit is within `radius` columns and rows of a cell. No other can change what is
    /// seen from there.
    #[inline]
    pub(super) fn any_near(&self, grid: &Grid, cell: Cell, radius: f32) -> bool {
        let [x, y] = grid.on_ground(grid.position(cell));
        let reach = (radius as u32).min(grid.width().max(grid.height())) as i32;
        let [low, high] = self.bounds;
        // Most frames have few edits, and most viewers are far from them all.
        if (x + reach < low[0])
            | (y + reach < low[1])
            | (x - reach > high[0])
            | (y - reach > high[1])
        {
            return false;
        }
        ((y - reach) >> BAND..=(y + reach) >> BAND).any(|band| {
            let first =
                self.places.partition_point(|place| (place[0], place[1]) < (band, x - reach));
            let near =
                self.places[first..].iter().take_while(|it| it[0] == band && it[1] <= x + reach);
            near.map(|place| place[2]).any(|row| (row - y).abs() <= reach)
        })
    }
}
