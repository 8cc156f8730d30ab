//! One side's living fighters, laid out so that vectors can find the nearest.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u32x16};

use crate::least::{LANES, Least};
use crate::{Fighter, Weapon};

#[derive(Default)]
pub(super) struct Targets {
    groups: Vec<Group>,
    /// The index of the fighter in each lane, in ascending order.
    pub(super) fighters: Vec<usize>,
}

/// As many fighters as a vector has lanes.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Group {
    x: [f32; LANES],
    y: [f32; LANES],
    radius: [f32; LANES],
    /// The bit of each one's class, or 0 where there is nobody.
    class: [u32; LANES],
}

impl Targets {
    pub(super) fn clear(&mut self) {
        self.groups.clear();
        self.fighters.clear();
    }

    /// Fighters must come in order of `index`.
    #[inline]
    pub(super) fn push(&mut self, index: usize, fighter: &Fighter<'_>, [x, y]: [f64; 2]) {
        let (group, lane) = (self.fighters.len() / LANES, self.fighters.len() % LANES);
        if lane == 0 {
            self.groups.push(Group::default());
        }
        let group = &mut self.groups[group];
        (group.x[lane], group.y[lane]) = (x as f32, y as f32);
        (group.radius[lane], group.class[lane]) = (fighter.body.radius, 1 << fighter.class.index());
        self.fighters.push(index);
    }

    pub(super) fn remove(&mut self, index: usize) {
        if let Ok(place) = self.fighters.binary_search(&index) {
            self.groups[place / LANES].class[place % LANES] = 0;
        }
    }

    /// The index of the fighter nearest to a body, among those of a class that a weapon can hit and
    /// not within its least range. A tie goes to the first, so that fire is not spread by chance.
    pub(super) fn nearest(&self, point: [f64; 2], radius: f32, weapon: &Weapon) -> Option<usize> {
        let ([x, y], classes) = (point.map(|it| it as f32), u32::from(weapon.targets));
        let (gap, place) = dispatch!(defilade_simd::level().token(), simd => {
            let (mut least, never) = (Least::new(simd), f32x16::splat(simd, f32::INFINITY));
            for group in &self.groups {
                let dx = f32x16::load_array_ref(simd, &group.x) - x;
                let dy = f32x16::load_array_ref(simd, &group.y) - y;
                let radii = f32x16::load_array_ref(simd, &group.radius) + radius;
                let gaps = ((dx * dx + dy * dy).sqrt() - radii).max(0.0);
                let is_immune = (u32x16::load_array_ref(simd, &group.class) & classes).simd_eq(0);
                least.add((is_immune | gaps.simd_lt(weapon.min_range)).select(never, gaps));
            }
            least.first(simd)
        });
        gap.is_finite().then(|| self.fighters[place])
    }
}
