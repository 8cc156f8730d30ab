//! The cells that a walking or seeing source reaches, remembered because the terrain may change.

use defilade_grid::{Cell, Frame, Patch, Run, Terrain, Topology};
use defilade_path::Flood;
use defilade_vision::Vision;

use crate::origin::Origin;
use crate::{Reach, Template};

/// A weight for each cell that a source reaches, those of weight 0 too. Saves depend on this form.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Footprint {
    /// In reading order.
    spans: Vec<Span>,
    weights: Vec<f32>,
    /// The direct distance to the furthest cell that the source could move to first.
    pub(crate) roam: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Span {
    row: u32,
    column: u32,
    len: u32,
    first_weight: u32,
}

impl Span {
    fn run(self, frame: Frame) -> Run {
        Run::new(frame.cell(self.column as usize, self.row as usize), self.len as usize)
    }
}

impl Footprint {
    fn new(frame: Frame, sorted: &[(Cell, f32)], roam: f32) -> Self {
        let mut first_weight = 0;
        let spans = sorted.chunk_by(|a, b| a.0.index() + 1 == b.0.index()).map(|cells| {
            let [column, row] = frame.column_row(cells[0].0).map(|number| number as u32);
            let span = Span { row, column, len: cells.len() as u32, first_weight };
            first_weight += span.len;
            span
        });
        Self { spans: spans.collect(), weights: sorted.iter().map(|pair| pair.1).collect(), roam }
    }

    /// The number of cells.
    pub(crate) fn len(&self) -> usize {
        self.weights.len()
    }

    pub(crate) fn runs(&self, frame: Frame) -> impl Iterator<Item = (Run, &[f32])> {
        self.spans.iter().map(move |span| {
            (span.run(frame), &self.weights[span.first_weight as usize..][..span.len as usize])
        })
    }

    /// The weight in a cell, if it is reached.
    pub(crate) fn weight(&self, frame: Frame, cell: Cell) -> Option<f32> {
        let after = self.spans.partition_point(|span| span.run(frame).start() <= cell);
        let span = self.spans[after.checked_sub(1)?];
        let along = cell.index() - span.run(frame).start().index();
        (along < span.len as usize).then(|| self.weights[span.first_weight as usize + along])
    }

    /// The least rectangle that holds every cell.
    pub(crate) fn bounds(&self, frame: Frame) -> Option<Patch> {
        let left = self.spans.iter().map(|span| span.column).min()?;
        let right = self.spans.iter().map(|span| span.column + span.len).max()?;
        let (top, bottom) = (self.spans.first()?, self.spans.last()?);
        let first = Span { column: left, len: right - left, ..*top };
        Some(Patch::new(first.run(frame), (bottom.row - top.row) as usize + 1))
    }

    /// Whether a loaded footprint keeps the rules that the methods above rely on.
    #[cfg(feature = "serde")]
    pub(crate) fn is_sound(&self, frame: Frame) -> bool {
        let end = |start: u32, len: u32| u64::from(start) + u64::from(len);
        let fits = |span: &Span| {
            span.len > 0
                && (span.row as usize) < frame.height()
                && end(span.column, span.len) <= frame.width() as u64
                && end(span.first_weight, span.len) <= self.weights.len() as u64
        };
        self.spans.iter().all(fits)
            && self.spans.is_sorted_by(|a, b| (a.row, a.column + a.len) <= (b.row, b.column))
            && self.weights.iter().all(|weight| (0.0..=1.0).contains(weight))
    }
}

/// Scratch for working out footprints. It allocates nothing until it is used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracer(Option<Box<Scratch>>);

#[derive(Clone, Debug, Default)]
struct Scratch {
    flood: Flood,
    vision: Vision,
    stands: Vec<Cell>,
    reached: Vec<(Cell, f32)>,
    /// For each slot, one more than its index in `reached`, or 0. All 0 between traces.
    seats: Vec<u32>,
}

impl Tracer {
    /// The footprint of a template that is in cells.
    pub(crate) fn trace<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        template: &Template,
        origin: Origin,
    ) -> Footprint {
        let Scratch { flood, vision, stands, reached, seats } =
            &mut **self.0.get_or_insert_default();
        let topology = terrain.topology();
        reached.clear();
        stands.clear();
        if let Some((class, budget)) = template.first_move() {
            stands.extend(flood.walk(terrain, class, [origin.cell], budget).iter().map(|at| at.0));
            seats.resize(topology.frame().slots(), 0);
            for &cell in stands.iter() {
                let stand = if cell == origin.cell { origin } else { Origin { cell, point: None } };
                spread(flood, vision, terrain, template, stand, |cell, weight| {
                    let seat = &mut seats[cell.index()];
                    if *seat == 0 {
                        reached.push((cell, weight));
                        *seat = reached.len() as u32;
                    }
                    let greatest = &mut reached[*seat as usize - 1].1;
                    *greatest = greatest.max(weight);
                });
            }
            reached.iter().for_each(|(cell, _)| seats[cell.index()] = 0);
        } else {
            spread(flood, vision, terrain, template, origin, |cell, weight| {
                reached.push((cell, weight));
            });
        }
        reached.sort_unstable_by_key(|pair| pair.0);
        let roam = stands.iter().map(|&cell| topology.distance(origin.cell, cell));
        Footprint::new(topology.frame(), reached, roam.fold(0.0, f32::max))
    }
}

/// Visits each cell that is reached from one place, once, with its weight.
fn spread<T: Topology>(
    flood: &mut Flood,
    vision: &mut Vision,
    terrain: &Terrain<T>,
    template: &Template,
    origin: Origin,
    mut visit: impl FnMut(Cell, f32),
) {
    let topology = terrain.topology();
    let radius = origin.radius_from_center(topology, template.radius());
    let mut direct = |cell| visit(cell, origin.weight(topology, template, cell));
    match template.reach() {
        Reach::Direct => {
            topology.disc(origin.cell, radius, |run| run.cells().for_each(&mut direct))
        }
        Reach::Sight => {
            let from = topology.position(origin.cell);
            let seen = vision.look(terrain, from, template.sight(radius));
            seen.iter().flat_map(|seen| seen.cells()).copied().for_each(direct);
        }
        Reach::Walking(class) => {
            for &(cell, cost) in flood.walk(terrain, class, [origin.cell], template.radius()) {
                visit(cell, template.weight(cost));
            }
        }
    }
}
