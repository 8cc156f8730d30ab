//! Adds stamps to a field that holds their sum, and takes them out.

use std::mem;

use defilade_grid::Topology;

use super::context::StampContext;
use super::stamp::Stamp;
use super::stencil::{self, StencilStamp};
use super::tile_sort::TileSort;
use crate::band::{self, Band};
use crate::kernel::SMALL_AMOUNT;
use crate::parallel;
use crate::weights::WeightBuffer;

/// How many stamps are looked at to choose bands that are equally busy.
const SAMPLE: usize = 256;

/// A stamp that has no stencil.
#[derive(Clone, Copy, Debug)]
struct Weighed<'a> {
    stamp: &'a Stamp,
    amount: f32,
    /// A copy of the stamp's column and row, so that sorting need not fetch it.
    place: [u16; 2],
}

/// Some stamps to add.
#[derive(Debug, Default)]
struct Load<'a> {
    stencils: TileSort<StencilStamp>,
    others: TileSort<Weighed<'a>>,
}

/// Scratch for adding stamps. Its loads are empty between uses.
#[derive(Debug, Default)]
pub(super) struct Adder {
    all: Load<'static>,
    /// For each band, the stamps that stand in it.
    by_band: Vec<Load<'static>>,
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
        let (frame, mut radius, mut all) =
            (context.topology.frame(), None, mem::take(&mut self.all));
        stamps.for_each(|(stamp, sign)| {
            let (at, amount) = (&stamp.placement, context.amount(stamp) * sign);
            let (column, row, template) = (at.column as u16, at.row as u16, at.template);
            radius.get_or_insert_with(|| context.radius(stamp));
            let has_stencil = context.templates.get(template).stencil.is_some();
            if has_stencil && at.point.is_none() && amount.abs() < SMALL_AMOUNT {
                all.stencils.items.push(StencilStamp { column, row, template, amount });
            } else {
                all.others.items.push(Weighed { stamp, amount, place: [column, row] });
            }
        });
        let (mut whole, count) =
            (Band::whole(frame, values), all.stencils.items.len() + all.others.items.len());
        // Every line between two bands cuts some stamps, so there are fewer bands than other parts.
        match parallel::parts(count, radius.unwrap_or(0.0)).div_ceil(2).min(frame.height()) {
            1 => all.add_to(&mut whole, context, wipe),
            parts => {
                let step = count.div_ceil(SAMPLE);
                let stencils = all.stencils.items.iter().step_by(step).map(|it| it.row);
                let others = all.others.items.iter().step_by(step).map(|it| it.place[1]);
                let mut rows = Vec::from_iter(stencils.chain(others).map(usize::from));
                self.share(&all, whole.divide(frame, parts, &mut rows), context, wipe);
            }
        }
        self.all = all.emptied();
    }

    /// Each band first takes the stamps that stand in it. A few of those reach beyond it, and are
    /// then handed to the other bands.
    fn share<T: Topology>(
        &mut self,
        all: &Load<'_>,
        mut bands: Vec<Band>,
        context: &StampContext<T>,
        wipe: bool,
    ) {
        self.by_band.resize_with(bands.len(), Load::default);
        let mut loads: Vec<Load<'_>> = mem::take(&mut self.by_band);
        parallel::for_each(bands.iter_mut().zip(&mut loads), |(band, load)| {
            let rows = band.rows.clone();
            let is_own = |row: u16| usize::from(row).wrapping_sub(rows.start) < rows.len();
            load.stencils.choose_from(&all.stencils.items, |it| is_own(it.row));
            load.others.choose_from(&all.others.items, |it| is_own(it.place[1]));
            load.add_to(band, context, wipe);
            load.stencils.items.retain(|it| {
                let stencil = context.templates.get(it.template).stencil.as_ref();
                (context.topology.as_grid().zip(stencil)).is_some_and(|(grid, stencil)| {
                    !band::holds(grid, &rows, it.row.into(), stencil.radius)
                })
            });
            load.others.items.retain(|it| !context.weights(it.stamp).lies_in(&rows));
        });
        parallel::for_each(bands.iter_mut().enumerate(), |(own, band)| {
            for (_, load) in loads.iter().enumerate().filter(|&(other, _)| other != own) {
                add(band, context, &load.stencils.items, &load.others.items);
            }
        });
        self.by_band = loads.into_iter().map(Load::emptied).collect();
    }
}

impl Load<'_> {
    fn add_to<T: Topology>(&mut self, band: &mut Band, context: &StampContext<T>, wipe: bool) {
        let frame = context.topology.frame();
        self.stencils.sort(frame, |it| [it.column, it.row]);
        self.others.sort(frame, |it| it.place);
        let add_all =
            |band: &mut Band| add(band, context, &self.stencils.items, &self.others.items);
        if wipe { band.afresh(add_all) } else { add_all(band) }
    }

    fn emptied(mut self) -> Load<'static> {
        self.stencils.items.clear();
        Load { stencils: self.stencils, others: self.others.emptied() }
    }
}

fn add<T: Topology>(
    band: &mut Band,
    context: &StampContext<T>,
    stencils: &[StencilStamp],
    others: &[Weighed<'_>],
) {
    match context.topology.as_grid() {
        Some(grid) => stencil::add(band, grid, &context.templates, stencils),
        // A graph's discs come in any order, so all of it is wiped first.
        None => _ = band.values_before(usize::MAX),
    }
    if others.is_empty() {
        return;
    }
    let mut buffer = WeightBuffer::new();
    for (number, &Weighed { stamp, amount, .. }) in others.iter().enumerate() {
        // Stamps and footprints lie all over memory, and each is found only through the one before.
        let ahead = |by: usize| others.get(number + by).map(|it| it.stamp);
        let footprint = |by: usize| ahead(by).and_then(|stamp| stamp.footprint.as_ref());
        ahead(4).inspect(|&stamp| defilade_simd::prefetch(std::slice::from_ref(stamp)));
        footprint(2).inspect(|footprint| footprint.prefetch());
        footprint(1).inspect(|footprint| defilade_simd::prefetch(footprint.cells().values()));
        context.weights(stamp).add_to(band, &mut buffer, amount);
    }
}
