//! A scene as it lies round one viewer.

use defilade_grid::{Cell, Grid, Opacity, Topology, Wrap};

use crate::beam::{Aim, Slope};
use crate::cone::Cone;
use crate::lattice::{Lattice, Offset, Sector};
use crate::scene::Pos;
use crate::{Method, Scene, Sight, SightError};

/// A checked question: who looks, from where and how. Wrapped maps are unrolled round the viewer.
pub(crate) struct Viewer<'a, S> {
    pub(crate) scene: &'a S,
    pub(crate) grid: &'a Grid,
    pub(crate) lattice: Lattice,
    pub(crate) sight: Sight,
    pub(crate) cone: Option<Cone>,
    /// The viewer's own cell.
    pub(crate) home: Cell,
    /// The offset of `home` from the map's top left.
    pub(crate) origin: Offset,
    /// The greatest [`Lattice::length`] in range.
    pub(crate) reach: u32,
    /// The last row in range.
    pub(crate) depth: usize,
    /// How opaque cells are aimed at, and how all others are.
    pub(crate) wall_aim: Aim,
    pub(crate) open_aim: Aim,
    /// The height of the eye above 0, if the scene has heights.
    pub(crate) eye: Option<i32>,
}

impl<'a, S: Scene> Viewer<'a, S> {
    #[inline]
    pub(crate) fn new(scene: &'a S, from: Pos<S>, sight: Sight) -> Result<Self, SightError> {
        let grid = scene.topology().as_grid().ok_or(SightError::NotAGrid)?;
        sight.check()?;
        let home = scene.topology().locate(from)?;
        let lattice = Lattice::of(grid.kind());
        let (wall_aim, open_aim) = match sight.method() {
            Method::Ring => (Aim::Ring(sight.radius() as u32), Aim::Ring(sight.radius() as u32)),
            Method::Exact if lattice == Lattice::Squares => (Aim::Anywhere, Aim::Center),
            Method::Exact => (Aim::Center, Aim::Center),
        };
        let eye = || i32::from(scene.height(home)) + i32::from(sight.eye_height());
        Ok(Self {
            scene,
            grid,
            lattice,
            sight,
            cone: sight.cone().and_then(|(facing, width)| Cone::new(lattice, facing, width)),
            home,
            origin: offset_from_corner(grid, lattice, home),
            reach: lattice.reach(sight.radius()),
            depth: sight.radius() as usize,
            wall_aim,
            open_aim,
            eye: scene.has_heights().then(eye),
        })
    }

    /// The cell at an offset. It is `None`, and so blocks unseen, off the map, out of range and
    /// the long way round a seam. No line to a cell that is `Some` crosses the last two kinds.
    #[inline]
    pub(crate) fn cell(&self, offset: Offset) -> Option<Cell> {
        let length = self.lattice.length(offset);
        if length > self.reach
            || (self.wraps() && length != self.lattice.length(self.shortest(offset)))
        {
            return None;
        }
        self.cell_anywhere(offset)
    }

    /// The cell at an offset, at any range and either way round.
    #[inline]
    pub(crate) fn cell_anywhere(&self, offset: Offset) -> Option<Cell> {
        let (first, halving) = (self.grid.first(), self.lattice.halving());
        let at =
            [0, 1].map(|axis| first[axis] + ((self.origin[axis] + offset[axis]) >> halving[axis]));
        if self.wraps() { self.grid.wrapped_cell(at) } else { self.grid.cell(at) }
    }

    /// Whether a cell of the map's rectangle is on the map.
    #[inline]
    pub(crate) fn keeps(&self, cell: Cell) -> bool {
        !self.grid.is_masked() || self.grid.contains(cell)
    }

    #[inline]
    pub(crate) fn wraps(&self) -> bool {
        self.grid.wrap() != Wrap::None
    }

    /// Whether two offsets within `depth` steps may lead to one cell, round a seam.
    #[inline]
    pub(crate) fn meets_itself_within(&self, depth: usize) -> bool {
        let (sizes, wraps) = ([self.grid.width(), self.grid.height()], self.grid.wrap().axes());
        (0..2).any(|axis| wraps[axis] && depth >= sizes[axis].div_ceil(2) as usize)
    }

    /// The sectors that the cone meets.
    #[inline]
    pub(crate) fn sectors(&self) -> impl Iterator<Item = &'static Sector> {
        self.lattice
            .sectors()
            .iter()
            .filter(|&&sector| self.cone.is_none_or(|cone| cone.meets(sector)))
    }

    /// The offset of a cell without crossing a seam.
    #[inline]
    pub(crate) fn offset_of(&self, cell: Cell) -> Offset {
        let end = offset_from_corner(self.grid, self.lattice, cell);
        [0, 1].map(|axis| end[axis] - self.origin[axis])
    }

    /// Whether `cell` is in range, and one of its shortest offsets passes the `test`.
    #[inline]
    pub(crate) fn any_way_to(&self, cell: Cell, test: impl Fn(Offset) -> bool) -> bool {
        let nearest = self.shortest(self.offset_of(cell));
        self.lattice.length(nearest) <= self.reach
            && if self.wraps() { self.ties_with(nearest).any(test) } else { test(nearest) }
    }

    /// Each offset that leads to the same cell as `nearest` and is as short, itself included.
    fn ties_with(&self, nearest: Offset) -> impl Iterator<Item = Offset> + use<S> {
        let (lattice, length, periods) =
            (self.lattice, self.lattice.length(nearest), self.periods());
        // Length never falls as either axis leaves its nearest, so each search can stop early.
        let ties = move |start: Offset, axis: usize| {
            let moved = move |sign: i32, turns: i32| {
                let mut offset = start;
                offset[axis] += sign * turns * periods[axis]?;
                (lattice.length(offset) == length).then_some(offset)
            };
            let others = move |sign| (1..).map_while(move |turns| moved(sign, turns));
            std::iter::once(start).chain(others(1)).chain(others(-1))
        };
        ties(nearest, 0).flat_map(move |offset| ties(offset, 1))
    }

    #[inline]
    pub(crate) fn faces(&self, offset: Offset) -> bool {
        self.cone.is_none_or(|cone| cone.holds(offset))
    }

    #[inline]
    pub(crate) fn is_opaque(&self, cell: Cell) -> bool {
        self.scene.opacity(cell) == Opacity::OPAQUE
    }

    #[inline]
    pub(crate) fn aim(&self, opacity: Opacity) -> Aim {
        if opacity == Opacity::OPAQUE { self.wall_aim } else { self.open_aim }
    }

    /// The rise from the eye to the ground of a cell at `depth`, if the scene has heights.
    #[inline]
    pub(crate) fn ground(&self, cell: Cell, depth: i32) -> Option<Slope> {
        self.eye.map(|eye| Slope { rise: i32::from(self.scene.height(cell)) - eye, run: depth })
    }

    /// The rise from the eye to a target that stands on that `ground`.
    #[inline]
    pub(crate) fn target(&self, ground: Option<Slope>) -> Option<Slope> {
        let height = i32::from(self.sight.target_height());
        ground.map(|ground| Slope { rise: ground.rise + height, ..ground })
    }

    /// The offset that leads to the same cell with the least gap on each axis.
    #[inline]
    fn shortest(&self, offset: Offset) -> Offset {
        let periods = self.periods();
        [0, 1].map(|axis| match periods[axis] {
            Some(period) if 2 * offset[axis].abs() > period => {
                (offset[axis] + period / 2).rem_euclid(period) - period / 2
            }
            _ => offset[axis],
        })
    }

    /// After how long an offset each axis comes round again, if it wraps.
    #[inline]
    fn periods(&self) -> [Option<i32>; 2] {
        let (size, halving) = ([self.grid.width(), self.grid.height()], self.lattice.halving());
        let wraps = self.grid.wrap().axes();
        [0, 1].map(|axis| wraps[axis].then_some((size[axis] << halving[axis]) as i32))
    }
}

#[inline]
fn offset_from_corner(grid: &Grid, lattice: Lattice, cell: Cell) -> Offset {
    let (at, first, halving) = (grid.position(cell), grid.first(), lattice.halving());
    let is_shifted = grid.kind().stagger().is_some_and(|stagger| stagger.is_shifted(at));
    [0, 1].map(|axis| {
        ((at[axis] - first[axis]) << halving[axis]) + (i32::from(is_shifted) & halving[axis] as i32)
    })
}
