//! The lines of a sector as bits, tabulated once for all maps.
//!
//! The sides of the cells near a viewer cut a sector into rays: beams so thin that all their lines
//! cross the same cells. Up to 64 neighbouring rays make a wedge, so one word says which of them
//! are still clear, and a wall casts its shadow by clearing some bits.

use std::sync::LazyLock;

use crate::beam::{Aim, Beam, Slope};
use crate::lattice::{Lattice, Place};

/// The most rows that a fan covers.
pub(crate) const MAX_DEPTH: usize = 32;
/// A deeper fan has more wedges, each of which crosses the nearest cells again. These are the
/// most rows that fit 1, 2, 4 and 7 wedges.
const DEPTHS: [usize; 4] = [12, 17, 24, MAX_DEPTH];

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
    pub(crate) spots: Vec<Spot>,
}

/// A cell that a wedge crosses.
#[derive(Debug)]
pub(crate) struct Spot {
    /// The rays that cross it.
    pub(crate) crossing: Rays,
    /// Those beside the line to its centre.
    pub(crate) central: Rays,
    /// Its offset in each sector.
    pub(crate) offsets: [[i8; 2]; 8],
    /// Its [`Lattice::length`].
    pub(crate) length: u16,
    /// Its [`Place::number`].
    pub(crate) number: u16,
    /// A bit for each sector that [owns](crate::lattice::Sector::owns) it.
    pub(crate) owners: u8,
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
        let places: Vec<_> = (1..=depth as i32).flat_map(row).collect();
        let mut edges = vec![Beam::WHOLE.low];
        edges.extend(places.iter().map(|&place| Beam::through(place).high));
        edges.sort_by(Slope::compare);
        edges.dedup_by(|a, b| a.compare(b).is_eq());
        let (rays, width) = (edges.len() - 1, Rays::BITS as usize);
        let wedge = |first| Wedge::new(lattice, &edges[first..=rays.min(first + width)], &places);
        Self { depth, wedges: (0..rays).step_by(width).map(wedge).collect() }
    }
}

impl Wedge {
    fn new(lattice: Lattice, edges: &[Slope], places: &[Place]) -> Self {
        let mut wedge =
            Self { edges: edges.to_vec(), rings: vec![0; MAX_DEPTH + 1], spots: vec![] };
        let (sectors, rays) = (lattice.sectors(), edges.len() - 1);
        for &place in places {
            let sides = Beam::through(place);
            let first = edges[1..].partition_point(|high| high.at_most(sides.low));
            let end = edges[..rays].partition_point(|&low| !sides.high.at_most(low));
            let is_central = |&ray: &usize| Aim::Center.is_met(wedge.beam(ray, ray + 1), place);
            let mut spot = Spot {
                crossing: (first..end).map(|ray| 1 << ray).sum(),
                central: (first..end).filter(is_central).map(|ray| 1 << ray).sum(),
                offsets: [[0; 2]; 8],
                length: lattice.length(sectors[0].offset(place)) as u16,
                number: place.number() as u16,
                owners: 0,
            };
            for (turn, sector) in sectors.iter().enumerate() {
                spot.offsets[turn] = sector.offset(place).map(|steps| steps as i8);
                spot.owners |= u8::from(sector.owns(place)) << turn;
            }
            wedge.rings[place.depth as usize] |= spot.central;
            wedge.spots.extend((spot.crossing != 0).then_some(spot));
        }
        wedge.spots.sort_by_key(|spot| spot.length);
        wedge
    }

    /// The rays that a viewer with this aim casts. A ring must be within the fan.
    #[inline]
    pub(crate) fn rays(&self, aim: Aim) -> Rays {
        match aim {
            Aim::Ring(depth) => self.rings[depth as usize],
            Aim::Center | Aim::Anywhere => {
                Rays::MAX >> (Rays::BITS as usize + 1 - self.edges.len())
            }
        }
    }

    /// Each run of neighbours among `rays`, in order of slope.
    pub(crate) fn beams(&self, mut rays: Rays) -> impl Iterator<Item = Beam> {
        std::iter::from_fn(move || {
            let first = (rays != 0).then(|| rays.trailing_zeros())?;
            let end = first + (rays >> first).trailing_ones();
            rays &= Rays::MAX.unbounded_shl(end);
            Some(self.beam(first as usize, end as usize))
        })
    }

    fn beam(&self, first: usize, end: usize) -> Beam {
        Beam { low: self.edges[first], high: self.edges[end] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fan_is_as_deep_as_its_wedges_allow() {
        let wedges = |depth| Fan::new(Lattice::Pointy, depth).wedges.len();
        assert_eq!(DEPTHS.map(wedges), [1, 2, 4, 7]);
        assert!(DEPTHS[..3].iter().all(|&depth| wedges(depth + 1) > wedges(depth)));
    }
}
