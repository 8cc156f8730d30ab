//! Between an editor's columns and rows and those of the grid.
//!
//! They differ only on Tiled's staggered isometric maps. There the editor numbers diamonds in
//! zigzag rows, and the grid numbers the same diamonds along their sides, where they are squares:
//!
//! ```text
//!      the editor                     the grid
//!   0,0     1,0     2,0          0,0     1,-1    2,-2
//!       0,1     1,1     2,1          1,0     2,-1    3,-2
//!   0,2     1,2     2,2          1,1     2,0     3,-1
//! ```
//!
//! Both conversions go through a diamond's centre, counted in half tiles from the top left.

use defilade_grid::Stagger;

/// Converts between the positions that an editor shows and those of a [`Map`](crate::Map)'s grid.
///
/// They are the same except on a staggered isometric map. Its diamonds are loaded as the squares
/// that they are, so that steps, distances and sight are right, and squares cannot be numbered in
/// a zigzag. World points are the editor's pixels in either case. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("staggered", "zigzag"))]
pub struct Numbering {
    /// Which of the editor's rows or columns are shifted by half a diamond.
    pub(crate) stagger: Option<Stagger>,
}

impl Numbering {
    /// The numbering with this [`stagger`](Self::stagger), for a board that is loaded.
    #[doc(hidden)]
    pub fn from_stagger(stagger: Option<Stagger>) -> Self {
        Self { stagger }
    }

    /// Which of the editor's rows or columns are shifted, for a board that is saved.
    #[doc(hidden)]
    pub fn stagger(self) -> Option<Stagger> {
        self.stagger
    }

    /// Whether the editor's positions differ from the grid's.
    pub fn is_staggered(self) -> bool {
        self.stagger.is_some()
    }

    /// The grid's position for the cell that the editor shows at `editor`.
    pub fn to_grid(self, editor: [i32; 2]) -> [i32; 2] {
        let Some(stagger) = self.stagger else { return editor };
        let ([x, y], shift) = (editor.map(i64::from), i64::from(stagger.is_shifted(editor)));
        let [right, down] = if stagger.is_pointy() {
            [2 * x + shift + 1, y + 1]
        } else {
            [x + 1, 2 * y + shift + 1]
        };
        let column = (right - self.origin() + down - 1) / 2;
        [column, down - 1 - column].map(saturate)
    }

    /// The position that the editor shows for the grid's cell `at`.
    pub fn to_editor(self, at: [i32; 2]) -> [i32; 2] {
        let Some(stagger) = self.stagger else { return at };
        let [column, row] = at.map(i64::from);
        let [x, y] = [self.origin() + column - row - 1, column + row];
        if stagger.is_pointy() { [x.div_euclid(2), y] } else { [x, y.div_euclid(2)] }.map(saturate)
    }

    /// How many half tiles from the left the top corner of the grid's cell `[0, 0]` lies.
    pub(crate) fn origin(self) -> i64 {
        1 + i64::from(self.stagger.is_some_and(|stagger| stagger.is_shifted([0, 0])))
    }
}

/// A position that is too far out for an `i32` is off every map, and stays so.
fn saturate(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
