//! Landmarks: lower bounds on the cost of a route, by the triangle inequality.
//!
//! See Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory",
//! MSR-TR-2004-24. If a cell is 90 from a landmark and the goal is 30 from it, no route between the
//! two costs under 60.
//!
//! ```text
//!   landmark ------- 30 ------- goal ---- at least 60 ---- cell
//! ```
//!
//! Ours need not be true distances. The invariant is only that across any legal move, in either
//! direction, the labels differ by no more than the move costs. A new wall cannot break that, so it
//! needs no work. After an edit that opens or cheapens a move, labels are lowered until it holds
//! again. Danger, tolls and the size of a mover only add to a cost, so the bounds hold for them
//! too.

mod borders;

use std::hint::select_unpredictable;

pub(crate) use borders::BorderLabels;
use borders::Borders;
use defilade_grid::{Cell, Class, Mix, Terrain, Topology, Wrap};

use crate::Components;
use crate::bucket_queue::SlotQueue;
use crate::components::brushes;
use crate::cost::Units;
use crate::mover_table::MoverTables;
use crate::moves::{Moves, Step};
use crate::steps::{Steps, has_bit, is_on_seam, neighborhood};

pub(crate) const COUNT: usize = 8;

/// A cell's label for each landmark. They fill one vector.
pub(crate) type Distances = [u16; COUNT];

/// The label of a wall, and of a cell that is too far away to count or on another island.
const FAR: u16 = u16::MAX;

/// Labels for one straight step over the median ground. Each times √2 is just over a whole number,
/// so that little is lost by rounding a diagonal step down.
const SCALES: [f32; 3] = [17.0, 5.0, 1.0];

#[derive(Clone, Debug)]
pub(crate) struct Landmarks {
    distances: Vec<Distances>,
    /// A second copy of the labels that block A* reads. It is empty on a graph.
    borders: Borders,
    spreader: Spreader,
    /// Whether an edit may open a step anywhere.
    brushes: bool,
}

impl Landmarks {
    /// Puts each landmark as far from the others as can be, on the largest island.
    pub(crate) fn new<T: Topology>(terrain: &Terrain<T>, components: &Components<T>) -> Self {
        let (class, frame) = (components.class(), terrain.topology().frame());
        let median = median_cost(terrain, class);
        let mut spreader = Spreader {
            class,
            per_cost: 1.0,
            queue: SlotQueue::default(),
            batch: Vec::new(),
            changed: Vec::new(),
        };
        let mut labels: [_; COUNT] = std::array::from_fn(|_| vec![FAR; frame.slots()]);
        // The first cell in reading order is on the rim of its island, as a landmark should be.
        if let Some(first) = components.cell_of_largest() {
            for scale in SCALES {
                // A hair more keeps rounding from taking a whole label off each step.
                spreader.per_cost = scale / median * (1.0 + 4.0 * f32::EPSILON);
                spreader.spread_from(terrain, first, &mut labels[0]);
                if labels[0][farthest(&labels[0]).index()] < FAR / 8 * 7 {
                    break;
                }
            }
            let mut to_nearest = labels[0].clone();
            for labels in &mut labels[1..] {
                spreader.spread_from(terrain, farthest(&to_nearest), labels);
                to_nearest
                    .iter_mut()
                    .zip(&*labels)
                    .for_each(|(nearest, &label)| *nearest = label.min(*nearest));
            }
        }
        let distances: Vec<Distances> = (0..frame.slots())
            .map(|slot| std::array::from_fn(|landmark| labels[landmark][slot]))
            .collect();
        let borders = terrain
            .topology()
            .as_grid()
            .map_or_else(Borders::default, |_| Borders::new(frame, &distances));
        Self { distances, borders, spreader, brushes: brushes(terrain.topology()) }
    }

    /// Catches up with edits to these cells.
    pub(crate) fn update<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        edited: impl Iterator<Item = Cell> + Clone,
    ) {
        let (topology, class) = (terrain.topology(), self.spreader.class);

        for cell in edited.clone().filter(|cell| terrain.costs(class)[cell.index()].is_infinite()) {
            self.distances[cell.index()] = [FAR; COUNT];
        }
        for landmark in 0..COUNT {
            let labels = &mut self.distances.as_flattened_mut()[landmark..];
            self.spreader.reset(terrain);
            let mut seed = |cell: Cell| match labels[cell.index() * COUNT] {
                FAR => {}
                label => self.spreader.queue.push(label.into(), cell.index() as u32),
            };
            if self.brushes {
                topology.for_each_cell(&mut seed);
            }
            for cell in edited.clone() {
                match topology.as_grid() {
                    Some(grid) => neighborhood(grid, cell).for_each(&mut seed),
                    None => seed(cell),
                }
                terrain.moves_out(cell, class, |step| seed(step.cell));
                terrain.moves_in(cell, class, |step| seed(step.cell));
            }
            self.spreader.spread::<T, COUNT>(terrain, labels);
            let changed =
                self.spreader.changed.drain(..).map(|slot| Cell::from_index(slot as usize));
            for cell in changed.chain(edited.clone()) {
                let label = self.distances[cell.index()][landmark];
                self.borders.set(topology.frame().column_row(cell), landmark, label);
            }
        }
    }

    pub(crate) fn distances(&self) -> &[Distances] {
        &self.distances
    }

    /// The labels round each block, in reading order.
    pub(crate) fn borders(&self) -> &[BorderLabels] {
        self.borders.all()
    }

    /// The bounds for a route that may end in any of these open cells.
    pub(crate) fn bounds(&self, ends: impl Iterator<Item = Cell>) -> GoalBounds {
        let (mut low, mut high) = ([FAR; COUNT], [0; COUNT]);
        for labels in ends.map(|end| self.distances[end.index()]) {
            low = std::array::from_fn(|landmark| low[landmark].min(labels[landmark]));
            high = std::array::from_fn(|landmark| high[landmark].max(labels[landmark]));
        }
        // With no end at all, nothing is known.
        let (low, high) = if low[0] > high[0] { (high, low) } else { (low, high) };
        GoalBounds { low, high, per_cost: self.spreader.per_cost, units_per_label: 0 }
    }
}

/// The first cell with the greatest label short of [`FAR`].
fn farthest(labels: &[u16]) -> Cell {
    let greatest =
        labels.iter().map(|label| label.wrapping_add(1)).max().unwrap_or(0).wrapping_sub(1);
    Cell::from_index(labels.iter().position(|&label| label == greatest).unwrap_or(0))
}

/// The least and the greatest label among the cells that a route may end in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GoalBounds {
    pub(crate) low: Distances,
    pub(crate) high: Distances,
    per_cost: f32,
    pub(crate) units_per_label: Units,
}

impl GoalBounds {
    pub(crate) fn set_scale(&mut self, units_per_cost: f64) {
        self.units_per_label = (units_per_cost / f64::from(self.per_cost)).min(1e13) as Units;
    }

    /// A cost that no route from a cell with these labels falls short of.
    #[inline(always)]
    pub(crate) fn least_cost_from(&self, distances: &Distances) -> Units {
        Units::from(self.least_labels_from(distances)) * self.units_per_label
    }

    /// The same, counted in labels.
    #[inline(always)]
    pub(crate) fn least_labels_from(&self, distances: &Distances) -> u16 {
        let mut most = 0;
        for ((&label, low), high) in distances.iter().zip(self.low).zip(self.high) {
            most = most.max(label.saturating_sub(high) | low.saturating_sub(label));
        }
        most
    }
}

/// Dijkstra's algorithm over the labels of one landmark.
#[derive(Clone, Debug)]
struct Spreader {
    class: Class,
    /// The labels in a cost of 1.
    per_cost: f32,
    queue: SlotQueue,
    /// The current bucket: slots, each with its label and step mask.
    batch: Vec<(u32, u16, u8)>,
    /// The slots whose labels an update may have lowered.
    changed: Vec<u32>,
}

impl Spreader {
    fn reset<T: Topology>(&mut self, terrain: &Terrain<T>) {
        let least = terrain.cost_range(self.class).map_or(1.0, |[least, _]| least);
        self.queue.reset((least * self.per_cost).min(32.0) as Units);
    }

    fn spread_from<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        landmark: Cell,
        labels: &mut [u16],
    ) {
        labels.fill(FAR);
        labels[landmark.index()] = 0;
        self.reset(terrain);
        self.queue.push(0, landmark.index() as u32);
        self.spread::<T, 1>(terrain, labels);
    }

    /// Lowers labels outward from the queued cells. A slot's label is at `STRIDE` times its index.
    fn spread<T: Topology, const STRIDE: usize>(
        &mut self,
        terrain: &Terrain<T>,
        labels: &mut [u16],
    ) {
        let Self { class, per_cost, queue, batch, changed } = self;
        let (calm, mut tables) = (Mix::new(), MoverTables::default());
        let Ok(moves) = Moves::new(terrain, (*class).into(), &calm, &mut tables) else { return };
        let (costs, masks, links) =
            (terrain.costs(*class), terrain.step_masks(*class), terrain.link_bits());
        let (grid, steps) = (terrain.topology().as_grid(), Steps::inside_seams(terrain.topology()));
        let seams = grid.filter(|grid| grid.wrap() != Wrap::None);
        let weight = |cost: f32| u32::from((cost * *per_cost) as u16);
        let weights =
            |steps: &Steps, ground: f32| [weight(ground), weight(steps.diagonal * ground)];
        let fixed_weights =
            steps.as_ref().zip(moves.one_cost).map(|(steps, cost)| weights(steps, cost));
        while queue.advance().is_some() {
            // Leave out the cells that have moved to a lower bucket, and have had their turn.
            // Reading all about the rest here lets their cache misses overlap.
            let (is_current, mut count) = (queue.is_current(), 0);
            queue.take_chunks(usize::MAX, |slots| {
                batch.resize(batch.len().max(count + slots.len()), (0, 0, 0));
                for &slot in slots {
                    let (label, mask) = (labels[slot as usize * STRIDE], masks.get(slot as usize));
                    batch[count] = (slot, label, mask.copied().unwrap_or(0));
                    count += usize::from(is_current(label.into()));
                }
            });
            if STRIDE > 1 {
                changed.extend(batch[..count].iter().map(|it| it.0));
            }
            for &(slot, label, mask) in &batch[..count] {
                let (slot, label) = (slot as usize, u32::from(label));
                let cell = Cell::from_index(slot);

                let is_plain =
                    !has_bit(links, cell) && seams.is_none_or(|grid| !is_on_seam(grid, cell));
                if let Some(steps) = steps.as_ref().filter(|_| is_plain) {
                    // Every step out of a cell is priced at the cheapest ground beside it, which is
                    // no more than that step costs in either direction.
                    let offsets = steps.offsets(cell);
                    let [straight, diagonal] = fixed_weights.unwrap_or_else(|| {
                        let beside =
                            offsets.iter().map(|&offset| costs[slot.wrapping_add_signed(offset)]);
                        weights(steps, beside.fold(costs[slot], |a, b| if b < a { b } else { a }))
                    });
                    lower_four::<STRIDE>(
                        labels,
                        queue,
                        slot,
                        &offsets[..4],
                        mask,
                        label + straight,
                    );
                    if steps.count > 4 {
                        lower_four::<STRIDE>(
                            labels,
                            queue,
                            slot,
                            &offsets[4..],
                            mask >> 4,
                            label + diagonal,
                        );
                    }
                    continue;
                }
                let mut relax = |step: Step| {
                    let there = step.cell.index();
                    let walk = step.length * costs[slot].min(costs[there]);
                    let offer = label + weight(if step.is_portal() { step.toll } else { walk });
                    if offer < u32::from(labels[there * STRIDE]) && costs[there].is_finite() {
                        labels[there * STRIDE] = offer as u16;
                        queue.push(offer.into(), there as u32);
                    }
                };
                moves.out_of(cell, &mut relax);
                moves.leading_to(cell, relax);
            }
        }
    }
}

/// Offers a label to those of four neighbours that `legal` has a bit for, with no branch on which
/// of them take it.
#[inline(always)]
fn lower_four<const STRIDE: usize>(
    labels: &mut [u16],
    queue: &mut SlotQueue,
    slot: usize,
    offsets: &[isize],
    legal: u8,
    offer: u32,
) {
    let offer = offer.min(FAR.into()) as u16;
    // From a fresh landmark, every cell with a label is queued, and need not be again in one
    // bucket.
    let low_bits = if STRIDE == 1 { queue.low_bits() as u16 } else { 0 };
    let bucket_end = (offer | low_bits).min(FAR - 1).max(offer);
    queue.push_some(
        offer.into(),
        #[inline(always)]
        |room| {
            let mut count = 0;
            for (direction, &offset) in offsets[..4].iter().enumerate() {
                let to = slot.wrapping_add_signed(offset);
                // An illegal step offers `FAR`, which has every bit set.
                let barred = u16::from(legal >> direction & 1).wrapping_sub(1);
                let (offer, known) = (offer | barred, labels[to * STRIDE]);
                labels[to * STRIDE] = select_unpredictable(offer < known, offer, known);
                room[count as usize] = to as u32;
                count += u32::from(bucket_end | barred < known);
            }
            count
        },
    );
}

fn median_cost<T: Topology>(terrain: &Terrain<T>, class: Class) -> f32 {
    let (open, mut cheaper) = (terrain.cost_counts(class).map(|it| it.1).sum::<usize>(), 0);
    let is_past_half = |&(_, count): &(f32, usize)| {
        cheaper += count;
        2 * cheaper >= open
    };
    terrain.cost_counts(class).find(is_past_half).map_or(1.0, |it| it.0)
}
