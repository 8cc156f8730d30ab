//! Counts the bytes that layers and search contexts hold once they have been used.
//!
//! For `defilade-bench --extras`, it prints JSON rows of a side, thousands of sources, and the
//! bytes a cell of a stamped layer, a diffusing layer, a search context and an atlas.

use anyhow::{Context, Result};
use defilade_grid::{Class, Grid, Mix, Terrain, Tile};
use defilade_influence::{Curve, Diffusion, Influence, Source, Template};
use defilade_path::{Atlas, Request, Router};
use fastrand::Rng;

fn main() -> Result<()> {
    let mut rows = Vec::new();
    for (side, thousands) in [(256, 1), (1024, 1), (4096, 1), (4096, 10), (4096, 100)] {
        let cells = f64::from(side * side);
        rows.push((side, thousands, bytes(side, thousands * 1_000)?.map(|it| it as f64 / cells)));
    }
    println!("{}", serde_json::to_string(&rows)?);
    Ok(())
}

fn bytes(side: u32, sources: usize) -> Result<[i64; 4]> {
    let mut rng = Rng::with_seed(10);
    let last = side as i32 - 1;
    // A clear rim joins the corners.
    let terrain = Terrain::from_fn(Grid::squares(side, side)?, |at| {
        if at.contains(&0) || at.contains(&last) || rng.u8(..10) > 0 {
            Tile::OPEN
        } else {
            Tile::WALL
        }
    })?;
    let places: Vec<_> = (0..sources).map(|_| [rng.i32(0..=last), rng.i32(0..=last)]).collect();

    let (danger, stamped) = held(|| {
        let (mut layer, template) = (Influence::new(&terrain), Template::new(Curve::Linear, 10.0)?);
        for &at in &places {
            layer.insert(Source::new(&template, at))?;
        }
        layer.refresh(&terrain)?;
        Ok(layer)
    })?;
    let (_, diffusing) = held(|| {
        let mut layer = Diffusion::new(&terrain);
        for &at in &places {
            layer.insert(at, 1.0)?;
        }
        layer.step(&terrain)?;
        Ok(layer)
    })?;
    let (atlas, charted) = held(|| Ok(Atlas::new(&terrain, Class::WALKING)))?;
    let (_, search) = held(|| {
        let (mut router, across) = (Router::new(), Request::new([0, 0], [last, last]));
        router.find(&atlas.over(&terrain), &across, &danger)?;
        router.find(&atlas.over(&terrain), &across, Mix::new())?;
        Ok(router)
    })?;
    Ok([stamped, diffusing, search, charted])
}

/// A new value, and the bytes of heap that it holds.
fn held<T>(make: impl FnOnce() -> Result<T>) -> Result<(T, i64)> {
    let mut made = None;
    let counts = allocation_counter::measure(|| made = Some(make()));
    Ok((made.context("nothing was made")??, counts.bytes_current))
}
