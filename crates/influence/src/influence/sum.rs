//! Adds stamps to a field that holds their sum, and takes them out.

use defilade_grid::{Frame, Topology};

use super::context::StampContext;
use super::stamp::Stamp;
use super::stencil::{self, StencilStamp};
use crate::band::Band;
use crate::kernel::SMALL_AMOUNT;
use crate::parallel;
use crate::weights::WeightBuffer;

/// How many stamps are looked at to choose bands that are equally busy.
const SAMPLE: usize = 256;

/// Scratch for adding stamps.
#[derive(Debug, Default)]
pub(super) struct Adder {
    stencils: TileSort<StencilStamp>,
    /// The other stamps with their amounts. It is empty between uses.
    others: TileSort<(&'static Stamp, f32)>,
}

impl Adder {
    /// Adds stamps to a field's values, after wiping them if asked to. Each comes with 1 to add it,
    /// or −1 to take it out.
    pub(super) fn add<'a, T: Topology>(
        &mut self,
        values: &mut [i32],
        context: &StampContext<T>,
        wipe: bool,
        stamps: impl Iterator<Item = (&'a Stamp, f32)>,
    ) {
        let (frame, mut radius) = (context.topology.frame(), None);
        let mut sort = std::mem::take(&mut self.others);
        self.stencils.items.clear();
        stamps.for_each(|(stamp, sign)| {
            let (at, amount) = (&stamp.placement, context.amount(stamp) * sign);
            radius.get_or_insert_with(|| context.radius(stamp));
            let has_stencil = context.templates.get(at.template).stencil.is_some();
            if has_stencil && at.point.is_none() && amount.abs() < SMALL_AMOUNT {
                let (column, row, template) = (at.column as u16, at.row as u16, at.template);
                self.stencils.items.push(StencilStamp { column, row, template, amount });
            } else {
                sort.items.push((stamp, amount));
            }
        });
        let stencils = self.stencils.sorted(frame, |it| [it.column.into(), it.row.into()]);
        let others =
            sort.sorted(frame, |(it, _)| [it.placement.column as usize, it.placement.row as usize]);
        let add_all = |band: &mut Band| {
            match context.topology.as_grid() {
                Some(grid) => stencil::add(band, grid, &context.templates, stencils),
                // A graph's discs come in any order, so all of it is wiped first.
                None => _ = band.values_before(usize::MAX),
            }
            if !others.is_empty() {
                add_weighed(band, context, others);
            }
        };
        let add_to = |mut band: Band| if wipe { band.afresh(add_all) } else { add_all(&mut band) };

        let (whole, count) = (Band::whole(frame, values), stencils.len() + others.len());
        let parts = parallel::parts(count, radius.unwrap_or(0.0)).min(frame.height());
        if parts == 1 {
            add_to(whole);
        } else {
            let step = count.div_ceil(SAMPLE);
            let mut rows: Vec<_> = stencils.iter().step_by(step).map(|it| it.row.into()).collect();
            rows.extend(others.iter().step_by(step).map(|(it, _)| it.placement.row as usize));
            parallel::for_each(whole.divide(frame, parts, &mut rows).into_iter(), add_to);
        }
        self.others = sort.emptied();
    }
}

/// Adds stamps that have no stencil, each with its amount.
fn add_weighed<T: Topology>(band: &mut Band, context: &StampContext<T>, stamps: &[(&Stamp, f32)]) {
    let mut buffer = WeightBuffer::new();
    for (number, &(stamp, amount)) in stamps.iter().enumerate() {
        // Footprints lie all over memory, and kept weights are found only through their footprint.
        let ahead = |by: usize| stamps.get(number + by).and_then(|(it, _)| it.footprint.as_ref());
        ahead(2).inspect(|footprint| footprint.prefetch());
        ahead(1).inspect(|footprint| defilade_simd::prefetch(footprint.cells().values()));
        context.weights(stamp).add_to(band, &mut buffer, amount);
    }
}

/// A counting sort of stamps by the tile of the map that they stand in. Stamps that follow each other
/// then touch the same part of the field, which stays in the cache.
#[derive(Debug)]
struct TileSort<I> {
    items: Vec<I>,
    sorted: Vec<I>,
    starts: Vec<u32>,
}

impl<I> Default for TileSort<I> {
    fn default() -> Self {
        Self { items: Vec::new(), sorted: Vec::new(), starts: Vec::new() }
    }
}

impl<I: Copy> TileSort<I> {
    const TILE: [usize; 2] = [Frame::LANES, 32];

    /// The same memory for items with another lifetime. Collecting a vector's own iterator reuses
    /// its allocation.
    fn emptied<J>(self) -> TileSort<J> {
        let emptied = |items: Vec<I>| items.into_iter().map_while(|_| None).collect();
        TileSort { items: emptied(self.items), sorted: emptied(self.sorted), starts: self.starts }
    }

    /// The items from left to right, in one row of tiles after another.
    #[inline]
    fn sorted(&mut self, frame: Frame, column_row: impl Fn(&I) -> [usize; 2]) -> &[I] {
        let across = frame.width().div_ceil(Self::TILE[0]);
        let tiles = across * frame.height().div_ceil(Self::TILE[1]);
        // So few stamps seldom overlap, and counting tiles would cost more than they do.
        if 4 * self.items.len() < tiles {
            return &self.items;
        }
        let tile = |item: &I| {
            let [column, row] = column_row(item);
            row / Self::TILE[1] * across + column / Self::TILE[0]
        };
        self.starts.clear();
        self.starts.resize(tiles, 0);
        self.items.iter().for_each(|item| self.starts[tile(item)] += 1);
        self.starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(self.items.len(), self.items[0]);
        for item in &self.items {
            let next = &mut self.starts[tile(item)];
            self.sorted[*next as usize] = *item;
            *next += 1;
        }
        &self.sorted
    }
}
