//! The scores of an area, and the answers that they give.

mod rank;
mod relief;

use std::fmt;
use std::ops::RangeBounds;

use defilade_grid::{Field, Grid, Topology};
use rank::Ranking;

use crate::QueryError;
use crate::error::not_negative;
use crate::interval::Interval;
use crate::scorer::kernel;
use crate::sheet::{Seat, Sheet, set_bits};

/// A position with its score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Spot<P = [i32; 2]> {
    /// Where it is.
    pub at: P,
    /// Its score, which is finite.
    pub score: f32,
}

/// A recipe's score for each cell of an area.
///
/// It holds only the cells that passed the filters and have a finite score. Wherever scores tie,
/// the cell nearer to the asker comes first, and then the first in reading order.
///
/// ```
/// # use defilade_grid::{Field, Grid, Terrain};
/// # use defilade_influence::Stack;
/// use defilade_query::{Area, Recipe};
///
/// # let terrain = Terrain::new(Grid::squares(9, 1)?);
/// # let mut stack = Stack::new(&terrain);
/// # let height = stack.add("height", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
/// let mut scores = Recipe::of(height).scores(&stack, &Area::map(&terrain))?;
/// let towers: Vec<_> = scores.spaced(3.0)?.take(2).map(|spot| spot.at).collect();
/// assert_eq!(towers, [[8, 0], [5, 0]]);
/// assert_eq!(scores.mean(), Some(4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scores<'a, T: Topology = Grid> {
    topology: &'a T,
    work: Held<'a>,
}

/// A sheet, and the scratch that its answers need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub(crate) sheet: Sheet,
    ranking: Ranking,
}

enum Held<'a> {
    Owned(Box<Work>),
    Lent(&'a mut Work),
}

impl<'a, T: Topology> Scores<'a, T> {
    pub(crate) fn owned(topology: &'a T, work: Work) -> Self {
        Self { topology, work: Held::Owned(Box::new(work)) }
    }

    pub(crate) fn lent(topology: &'a T, work: &'a mut Work) -> Self {
        Self { topology, work: Held::Lent(work) }
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.sheet().count()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.sheet().seats().next().is_none()
    }

    /// The score at a position, if it has one.
    pub fn get(&self, at: T::Pos) -> Option<f32> {
        let sheet = self.sheet();
        Some(sheet.scores[sheet.seat(self.topology.cell(at)?)?])
    }

    /// Every cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Spot<T::Pos>> {
        self.sheet().seats().map(|seat| self.spot(seat))
    }

    /// The scores over the whole map, to draw or to route by, with `elsewhere` in the other cells.
    pub fn to_field(&self, elsewhere: f32) -> Field {
        let (sheet, mut field) = (self.sheet(), Field::new(self.topology.frame()));
        let values = field.edit_all();
        values.fill(elsewhere);
        sheet.seats().for_each(|seat| values[sheet.cell(seat).index()] = sheet.scores[seat]);
        field
    }

    /// The cell with the highest score, or `None` if there are no cells.
    pub fn best(&self) -> Option<Spot<T::Pos>> {
        self.first_with(self.extremes()[1])
    }

    /// The cell with the lowest score, or `None` if there are no cells.
    pub fn worst(&self) -> Option<Spot<T::Pos>> {
        self.first_with(self.extremes()[0])
    }

    /// One of the cells that score within `margin` of the best, each as likely as the next. The
    /// same seed picks the same cell, on every machine.
    ///
    /// # Errors
    /// If `margin` is negative or NaN.
    pub fn pick(&self, margin: f32, seed: u64) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let best = self.extremes()[1];
        let near_best = [best - not_negative("a margin", margin)?, best];
        let count = self.within(near_best).count();
        let chosen = (u128::from(scramble(seed)) * count as u128) >> u64::BITS;
        Ok(self.within(near_best).nth(chosen as usize).map(|seat| self.spot(seat)))
    }

    /// The cell nearest to the asker with a score in a range, such as `0.5..`. Of two that are as
    /// near, it is the one with the higher score.
    ///
    /// # Errors
    /// If the area has no asker, or the range has NaN at an end or runs backwards.
    pub fn nearest(
        &self,
        range: impl RangeBounds<f32>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let (sheet, limits) = (self.sheet(), Interval::new(range).checked()?);
        sheet.asker.ok_or(QueryError::NoAsker)?;
        let key = |&seat: &Seat| (self.remoteness(seat), !rank::ordinal(sheet.scores[seat]));
        Ok(self.within(limits).min_by_key(key).map(|seat| self.spot(seat)))
    }

    /// The sum of the scores, added in reading order in double precision.
    pub fn sum(&self) -> f64 {
        let sheet = self.sheet();
        sheet.seats().fold(0.0, |sum, seat| sum + f64::from(sheet.scores[seat]))
    }

    /// The mean score, or `None` if there are no cells.
    pub fn mean(&self) -> Option<f32> {
        (!self.is_empty()).then(|| (self.sum() / self.len() as f64) as f32)
    }

    fn extremes(&self) -> [f32; 2] {
        kernel::extremes(&self.sheet().blocks, &self.sheet().scores)
    }

    /// The cell that wins among those with this score.
    fn first_with(&self, score: f32) -> Option<Spot<T::Pos>> {
        let mut first: Option<(u32, Seat)> = None;
        for seat in self.within([score; 2]) {
            let rival = (self.remoteness(seat), seat);
            first = Some(first.map_or(rival, |first| first.min(rival)));
            if rival.0 == 0 {
                break;
            }
        }
        first.map(|(_, seat)| self.spot(seat))
    }

    /// The cells with scores between two limits, in reading order.
    fn within(&self, limits: [f32; 2]) -> impl Iterator<Item = Seat> {
        let Sheet { blocks, scores, .. } = self.sheet();
        let mut from = 0;
        let found = std::iter::from_fn(move || {
            kernel::next_within(blocks, scores, from, limits).inspect(|found| from = found.0 + 1)
        });
        found.flat_map(|(block, bits)| set_bits(bits.into()).map(move |at| Seat::new(block, at)))
    }

    /// A number that sorts as the distance from the asker does.
    fn remoteness(&self, seat: Seat) -> u32 {
        self.sheet().distance(self.topology, seat).to_bits()
    }

    fn spot(&self, seat: Seat) -> Spot<T::Pos> {
        spot(self.topology, self.sheet(), seat)
    }

    fn sheet(&self) -> &Sheet {
        match &self.work {
            Held::Owned(work) => &work.sheet,
            Held::Lent(work) => &work.sheet,
        }
    }

    fn parts(&mut self) -> (&T, &Sheet, &mut Ranking) {
        let work = match &mut self.work {
            Held::Owned(work) => &mut **work,
            Held::Lent(work) => &mut **work,
        };
        (self.topology, &work.sheet, &mut work.ranking)
    }
}

fn spot<T: Topology>(topology: &T, sheet: &Sheet, seat: Seat) -> Spot<T::Pos> {
    Spot { at: topology.position(sheet.cell(seat)), score: sheet.scores[seat] }
}

/// One step of SplitMix64. It is spelt out so that no update to a dependency changes a replay.
fn scramble(seed: u64) -> u64 {
    let bits = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

impl<T: Topology> fmt::Debug for Scores<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scores").field("len", &self.len()).finish_non_exhaustive()
    }
}
