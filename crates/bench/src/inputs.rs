//! Seeded maps and sources, and the public maps.

use std::env;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use defilade_grid::{Class, Grid, Kind, Terrain, Tile, Topology};
use defilade_influence::{Curve, Influence, Source, SourceId, Template};
use defilade_maps::{Problem, Problems, Reader};
use fastrand::Rng;

pub(crate) type Pos = [i32; 2];

/// The side of the map in the jobs on layers.
pub(crate) const SIDE: u32 = 512;
/// The radius of their sources.
pub(crate) const RADIUS: f32 = 10.0;

pub(crate) fn uniform(rng: &mut Rng, range: Range<f32>) -> f32 {
    range.start + rng.f32() * (range.end - range.start)
}

pub(crate) fn anywhere(rng: &mut Rng, grid: &Grid) -> Pos {
    [grid.width(), grid.height()].map(|length| rng.u32(..length) as i32)
}

pub(crate) fn open_place(rng: &mut Rng, terrain: &Terrain) -> Pos {
    loop {
        let at = anywhere(rng, terrain.grid());
        if terrain.is_open(at, Class::WALKING) {
            return at;
        }
    }
}

/// A map on which each cell has this chance in a hundred of being a wall.
pub(crate) fn scattered(rng: &mut Rng, grid: Grid, percent: u8) -> Result<Terrain> {
    Ok(Terrain::from_fn(grid, |_| if rng.u8(..100) < percent { Tile::WALL } else { Tile::OPEN })?)
}

/// The place of a position in a list of all cells in reading order, which is how peers see a map.
pub(crate) fn ordinal(grid: &Grid, [column, row]: Pos) -> usize {
    row as usize * grid.width() as usize + column as usize
}

/// A layer's values in reading order.
pub(crate) fn values(grid: &Grid, get: impl Fn(Pos) -> Option<f32>) -> Vec<f64> {
    grid.positions().into_iter().map(|at| get(at).map_or(f64::INFINITY, f64::from)).collect()
}

/// A source that falls off in a straight line.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    pub(crate) at: Pos,
    pub(crate) radius: f32,
    pub(crate) strength: f32,
}

impl Cone {
    /// Sources of the usual radius, each with a strength of its own.
    pub(crate) fn scatter(rng: &mut Rng, grid: &Grid, count: usize) -> Vec<Self> {
        let cone =
            |_| Self { at: anywhere(rng, grid), radius: RADIUS, strength: uniform(rng, 0.5..2.0) };
        (0..count).map(cone).collect()
    }

    /// A source of danger on open ground.
    pub(crate) fn danger(rng: &mut Rng, terrain: &Terrain) -> Self {
        let radius = uniform(rng, 0.03..0.08) * terrain.grid().width() as f32;
        Self { at: open_place(rng, terrain), radius, strength: uniform(rng, 2.0..10.0) }
    }

    pub(crate) fn add_to(self, layer: &mut Influence) -> Result<SourceId> {
        let template = Template::new(Curve::Linear, self.radius)?;
        Ok(layer.insert(Source::new(&template, self.at).with_strength(self.strength))?)
    }
}

/// A layer that holds these sources.
pub(crate) fn stamped(terrain: &Terrain, cones: &[Cone]) -> Result<Influence> {
    let mut layer = Influence::new(terrain);
    for cone in cones {
        cone.add_to(&mut layer)?;
    }
    layer.refresh(terrain)?;
    Ok(layer)
}

/// The folder of Moving AI maps.
pub(crate) fn moving_ai() -> Result<PathBuf> {
    let corpus = env::var_os("DEFILADE_CORPUS").filter(|name| !name.is_empty()).context(
        "DEFILADE_CORPUS is not set: routes and fields need it to name a folder that holds the \
         Moving AI maps under movingai/ (see docs/performance.md)",
    )?;
    let folder = PathBuf::from(corpus).join("movingai");
    ensure!(folder.is_dir(), "DEFILADE_CORPUS is wrong: {} is not a folder", folder.display());
    Ok(folder)
}

/// A public map, such as `dao/brc202d`, with `count` of its scenarios, evenly spaced.
pub(crate) fn public_map(name: &str, kind: Kind, count: usize) -> Result<(Terrain, Vec<Problem>)> {
    let path = moving_ai()?.join(format!("{name}.map"));
    let terrain = Reader::new().with_kind(kind).open(&path)?.into_terrain();
    let all = Problems::open(path.with_extension("map.scen"))?;
    all.check(terrain.grid())?;
    ensure!(all.len() >= count, "{name} has fewer than {count} scenarios");
    let middle_of = |part| all[(2 * part + 1) * all.len() / (2 * count)];
    Ok((terrain, (0..count).map(middle_of).collect()))
}
