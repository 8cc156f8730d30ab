//! The lines of a sector as bits, tabulated once for all maps.
//!
//! The sides of the cells near a viewer cut a sector into rays: beams so thin that all their lines
//! cross the same cells. Up to 64 neighbouring rays make a wedge, so one word says which of them
//! are still clear, and a wall casts its shadow by clearing some bits.
//!
//! A cell may lie in several wedges, and must be reported once. So each wedge shares a ray with
//! the next, as in effect the sectors do along their spokes, and leaves to its neighbour any cell
//! that this ray shows. That is enough, because the rays that reach a cell have no gap: a nearer
//! wall's shadow is too wide to fit inside it.

use std::sync::LazyLock;

use crate::beam::{Aim, Beam, Slope};
use crate::lattice::{Lattice, Place, Sector};
use crate::window::Step;

/// The most rows that fit in 1 wedge, 2 wedges and so on. Each wedge crosses the nearest cells
/// again, so a look takes the shallowest fan that will do.
const DEPTHS: [usize; 7] = [12, 16, 21, 24, 27, 30, MAX_DEPTH];
pub(crate) const MAX_DEPTH: usize = 32;

/// A set of a wedge's rays. The lowest bit has the lowest slope.
pub(crate) type Rays = u64;

/// The rays of a sector, out to some depth.
#[derive(Debug)]
pub(crate) struct Fan {
    pub(crate) depth: usize,
    pub(crate) wedges: Vec<Wedge>,
}

/// Neighbouring rays, and the cells that they cross.
#[derive(Debug)]
pub(crate) struct Wedge {
    /// Ray `n` lies between the edges `n` and `n + 1`.
    edges: Vec<Slope>,
    /// For each depth, the rays beside the lines to the centres of that row.
    rings: Vec<Rays>,
    /// Nearest first, so each comes after all that can hide it.
    spots: Vec<Spot>,
    /// For each [`Lattice::length`] short of the last spot's, how many spots are within it.
    counts: Vec<u8>,
}

/// A cell that a wedge crosses.
#[derive(Debug)]
pub(crate) struct Spot {
    /// The rays that cross it.
    pub(crate) crossing: Rays,
    /// Those beside the line to its centre.
    pub(crate) central: Rays,
    /// Where it is in each sector.
    steps: [Step; 8],
    /// Its row.
    pub(crate) depth: i32,
}

impl Fan {
    /// The shallowest fan with `depth` rows, or else the deepest.
    #[inline]
    pub(crate) fn for_depth(lattice: Lattice, depth: usize) -> &'static Self {
        type Fans = LazyLock<[Fan; DEPTHS.len()]>;
        static SQUARES: Fans = LazyLock::new(|| Fan::all(Lattice::Squares));
        static POINTY: Fans = LazyLock::new(|| Fan::all(Lattice::Pointy));
        static FLAT: Fans = LazyLock::new(|| Fan::all(Lattice::Flat));
        let [shallow @ .., deepest] = &**match lattice {
            Lattice::Squares => &SQUARES,
            Lattice::Pointy => &POINTY,
            Lattice::Flat => &FLAT,
        };
        shallow.iter().find(|fan| depth <= fan.depth).unwrap_or(deepest)
    }

    fn all(lattice: Lattice) -> [Self; DEPTHS.len()] {
        DEPTHS.map(|depth| Self::new(lattice, depth))
    }

    fn new(lattice: Lattice, depth: usize) -> Self {
        let row = |depth| (0..=depth).map(move |column| Place { depth, column });
        let mut places: Vec<_> = (1..=depth as i32).flat_map(row).collect();
        places.sort_by_key(|&place| lattice.length_at(place));
        let mut edges = vec![Beam::WHOLE.low];
        edges.extend(places.iter().map(|&place| Beam::through(place).high));
        edges.sort_by(Slope::compare);
        edges.dedup_by(|a, b| a.compare(b).is_eq());
        let (rays, width) = (edges.len() - 1, Rays::BITS as usize);
        let wedge = |first| Wedge::new(lattice, &edges[first..=rays.min(first + width)], &places);
        Self { depth, wedges: (0..rays - 1).step_by(width - 1).map(wedge).collect() }
    }
}

impl Wedge {
    fn new(lattice: Lattice, edges: &[Slope], places: &[Place]) -> Self {
        let ray = |number: usize| Beam { low: edges[number], high: edges[number + 1] };
        let (mut rings, mut spots, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for &place in places {
            let sides = Beam::through(place);
            let first = edges[1..].partition_point(|high| high.at_most(sides.low));
            let end = edges[..edges.len() - 1].partition_point(|&low| !sides.high.at_most(low));
            if first == end {
                continue;
            }
            let central = (first..end).filter(|&number| Aim::Center.is_met(ray(number), place));
            let [crossing, central] = [bits(first..end), bits(central)];
            let mut steps = [Step::new([0, 0]); 8];
            for sector in lattice.sectors() {
                steps[sector.number] = Step::new(sector.offset(place));
            }
            rings.resize(rings.len().max(place.depth as usize + 1), 0);
            rings[place.depth as usize] |= central;
            counts.resize(lattice.length_at(place) as usize, spots.len() as u8);
            spots.push(Spot { crossing, central, steps, depth: place.depth });
        }
        Self { edges: edges.to_vec(), rings, spots, counts }
    }

    /// The spots whose [`Lattice::length`] is at most `reach`, nearest first.
    #[inline]
    pub(crate) fn spots_within(&self, reach: u32) -> &[Spot] {
        self.counts.get(reach as usize).map_or(&self.spots, |&count| &self.spots[..count.into()])
    }

    /// The rays that a viewer with this aim casts. A ring must be within the fan.
    #[inline]
    pub(crate) fn rays(&self, aim: Aim) -> Rays {
        match aim {
            Aim::Ring(depth) => self.rings[depth as usize],
            Aim::Center | Aim::Anywhere => Rays::MAX >> (Rays::BITS - 1 - self.last_ray()),
        }
    }

    /// The number of the ray whose cells are left to a neighbour.
    #[inline]
    pub(crate) fn shared_ray(&self, sector: &Sector) -> u32 {
        if sector.owns_first { self.last_ray() } else { 0 }
    }

    /// Each run of neighbours among `rays`, in order of slope, less the ray that the wedge before
    /// this one has too.
    pub(crate) fn beams(&self, mut rays: Rays) -> impl Iterator<Item = Beam> {
        rays &= !Rays::from(self.edges[0] != Beam::WHOLE.low);
        std::iter::from_fn(move || {
            let first = (rays != 0).then(|| rays.trailing_zeros())?;
            let end = first + (rays >> first).trailing_ones();
            rays &= Rays::MAX.unbounded_shl(end);
            Some(Beam { low: self.edges[first as usize], high: self.edges[end as usize] })
        })
    }

    #[inline]
    fn last_ray(&self) -> u32 {
        self.edges.len() as u32 - 2
    }
}

impl Spot {
    /// Where it is from the viewer.
    #[inline]
    pub(crate) fn step(&self, sector: &Sector) -> &Step {
        &self.steps[sector.number % self.steps.len()]
    }
}

fn bits(numbers: impl Iterator<Item = usize>) -> Rays {
    numbers.map(|number| 1 << number).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fan_is_as_deep_as_its_wedges_allow() {
        let wedges = |depth| Fan::new(Lattice::Pointy, depth).wedges.len();
        assert_eq!(DEPTHS.map(wedges), [1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(DEPTHS.map(|depth| wedges(depth + 1)), [2, 3, 4, 5, 6, 7, 8]);
    }
}
