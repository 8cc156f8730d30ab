//! A scene as it lies round one viewer.

use defilade_grid::{Cell, Grid, Opacity, Topology, Wrap};

use crate::cone::Cone;
use crate::lattice::{Lattice, Offset, Sector};
use crate::scene::Pos;
use crate::slope_range::{Aim, Slope};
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
    pub(crate) max_length: u32,
    /// The last row in range.
    pub(crate) depth: usize,
    /// How opaque cells are aimed at, and how all others are.
    pub(crate) wall_aim: Aim,
    pub(crate) open_aim: Aim,
    /// The height of the eye above 0, if lines climb and fall with the ground.
    pub(crate) eye: Option<i32>,
    /// The highest ground that can be seen, if sight goes by cliff levels.
    pub(crate) highest_ground: Option<i16>,
    /// Whether lines are stopped between two opaque squares that touch at a corner.
    pub(crate) seals_corners: bool,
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
        let ground = scene.has_heights().then(|| scene.height(home));
        let by_levels = sight.cliff_levels();
        let eye = |ground| i32::from(ground) + i32::from(sight.eye_height());
        let highest = |ground: i16| ground.saturating_add_unsigned(sight.eye_height().max(1) - 1);
        Ok(Self {
            scene,
            grid,
            lattice,
            sight,
            cone: sight.cone().and_then(|(facing, width)| Cone::new(lattice, facing, width)),
            home,
            origin: offset_from_corner(grid, lattice, home),
            max_length: lattice.max_length(sight.radius()),
            depth: sight.radius() as usize,
            wall_aim,
            open_aim,
            eye: ground.filter(|_| !by_levels).map(eye),
            highest_ground: ground.filter(|_| by_levels).map(highest),
            seals_corners: sight.sealed_corners() && lattice == Lattice::Squares,
        })
    }

    /// The same question, put to another form of the same scene.
    #[inline]
    pub(crate) fn with_scene<'b, R>(&'b self, scene: &'b R) -> Viewer<'b, R> {
        Viewer {
            scene,
            grid: self.grid,
            lattice: self.lattice,
            sight: self.sight,
            cone: self.cone,
            home: self.home,
            origin: self.origin,
            max_length: self.max_length,
            depth: self.depth,
            wall_aim: self.wall_aim,
            open_aim: self.open_aim,
            eye: self.eye,
            highest_ground: self.highest_ground,
            seals_corners: self.seals_corners,
        }
    }

    /// The cell at an offset, or `None` for a place that blocks sight and is never seen: off the
    /// map, up a cliff, out of range or the long way round a seam. The last two hide nothing,
    /// because all that lies behind them is out of range or the long way round as well.
    #[inline]
    pub(crate) fn cell(&self, offset: Offset) -> Option<Cell> {
        let length = self.lattice.length(offset);
        if length > self.max_length
            || (self.wraps() && length != self.lattice.length(self.shortest(offset)))
        {
            return None;
        }
        self.cell_anywhere(offset).filter(|&cell| !self.is_up_cliff(cell))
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
    pub(crate) fn is_on_map(&self, cell: Cell) -> bool {
        !self.grid.is_masked() || self.grid.contains(cell)
    }

    /// Whether a cell is on too high a cliff level to be seen.
    #[inline]
    pub(crate) fn is_up_cliff(&self, cell: Cell) -> bool {
        self.highest_ground.is_some_and(|highest| self.scene.height(cell) > highest)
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

    /// Whether some of a sector is in the cone.
    #[inline]
    pub(crate) fn faces_sector(&self, sector: Sector) -> bool {
        self.cone.is_none_or(|cone| cone.meets(sector))
    }

    /// The offset of a cell without crossing a seam.
    #[inline]
    pub(crate) fn offset_of(&self, cell: Cell) -> Offset {
        let end = offset_from_corner(self.grid, self.lattice, cell);
        [0, 1].map(|axis| end[axis] - self.origin[axis])
    }

    /// Whether the cell at an offset is in range, and one of its shortest offsets passes the `test`.
    #[inline]
    pub(crate) fn any_way(&self, offset: Offset, test: impl Fn(Offset) -> bool) -> bool {
        let nearest = self.shortest(offset);
        self.lattice.length(nearest) <= self.max_length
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
    pub(crate) fn shortest(&self, offset: Offset) -> Offset {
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
