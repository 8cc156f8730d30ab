//! Local work, which should not care how large the map is.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use defilade_grid::{Class, Grid, Terrain};
use defilade_influence::{Influence, LayerId, SourceId, Stack};
use defilade_path::{Atlas, Mover, Request, Router};
use defilade_query::answers::flanking_route;
use defilade_query::{Area, Recipe, Scorer};
use defilade_vision::Sight;
use fastrand::Rng;

use crate::inputs::{self, Cone, Pos, RADIUS};
use crate::jobs::Bench;
use crate::report::{Table, time, times};
use crate::timing::timed;

const PLACES: usize = 2_000;
/// From the start of a short route to its goal.
const TRIP: Pos = [16, 8];

/// An open map, with sources and questions in a square at its corner.
struct LocalJob {
    terrain: Terrain,
    atlas: Atlas,
    stack: Stack,
    threat: LayerId<Influence>,
    scout: SourceId,
    places: Vec<Pos>,
    recipe: Recipe,
    scorer: Scorer,
    router: Router,
}

type Work = fn(&mut LocalJob, Pos) -> Result<()>;

impl LocalJob {
    fn new(side: u32, square: u32) -> Result<Self> {
        let (terrain, rng) = (Terrain::new(Grid::squares(side, side)?), &mut Rng::with_seed(9));
        let square = Grid::squares(square - 32, square - 32)?;
        let sources = (square.width() * square.height()) as usize / 200;
        let mut layer = inputs::stamped(&terrain, &Cone::scatter(rng, &square, sources))?;
        let scout = Cone { at: [0, 0], radius: RADIUS, strength: 1.0 }.add_to(&mut layer)?;
        let mut stack = Stack::new(&terrain);
        let threat = stack.add("threat", layer)?;
        Ok(Self {
            atlas: Atlas::new(&terrain, Class::WALKING),
            places: (0..PLACES).map(|_| inputs::anywhere(rng, &square)).collect(),
            recipe: Recipe::new().plus(threat, -1.0),
            scorer: Scorer::new(),
            router: Router::new(),
            terrain,
            stack,
            threat,
            scout,
        })
    }

    fn everywhere(&mut self, work: Work) -> Result<()> {
        (0..PLACES).try_for_each(|place| work(self, self.places[place]))
    }

    fn stamp(&mut self, at: Pos) -> Result<()> {
        self.stack[self.threat].move_to(self.scout, at)?;
        Ok(self.stack.update(&self.terrain, Duration::ZERO)?)
    }

    fn query(&mut self, at: Pos) -> Result<()> {
        black_box(self.scorer.best(
            &self.recipe,
            &self.stack,
            &Area::disc(&self.terrain, at, 8.0),
        )?);
        Ok(())
    }

    fn route(&mut self, at: Pos) -> Result<()> {
        let request = Request::new(at, [at[0] + TRIP[0], at[1] + TRIP[1]]);
        let ground = self.atlas.over(&self.terrain);
        black_box(self.router.find(&ground, &request, &self.stack[self.threat])?);
        Ok(())
    }

    fn easy_walk(&mut self, at: Pos) -> Result<()> {
        let area = Area::walk(&self.terrain, at, 4.0).with_mover(Mover::default().with_radius(0.4));
        black_box(self.recipe.best(&self.stack, &area)?);
        Ok(())
    }

    fn easy_flank(&mut self, at: Pos) -> Result<()> {
        let (area, target) =
            (Area::disc(&self.terrain, at, 12.0), [at[0] + TRIP[0], at[1] + TRIP[1]]);
        black_box(flanking_route(&self.stack, &area, self.threat, target, Sight::new(8.0), 1.0)?);
        Ok(())
    }
}

pub(super) fn measure(bench: &mut Bench) -> Result<Table> {
    let headings = "work | 256²> | the same places on 4096²> | ratio> | all over 4096²>";
    let mut table = Table::new("Local work", headings);
    let mut maps =
        [LocalJob::new(256, 256)?, LocalJob::new(4096, 256)?, LocalJob::new(4096, 4096)?];
    let works: [(&str, Work); 5] = [
        ("move one source and update", LocalJob::stamp),
        ("best cell within 8", LocalJob::query),
        ("route of 16 steps through danger", LocalJob::route),
        ("easy call: best cell of a body's walk of 4", LocalJob::easy_walk),
        ("easy call: flanking route", LocalJob::easy_flank),
    ];
    for (name, work) in works {
        let [mut a, mut b, mut c] = maps.each_mut().map(|map| timed(move || map.everywhere(work)));
        let medians = bench.pace.medians([&mut a, &mut b, &mut c])?;
        let [small, large, all_over] = medians.map(|all| all / PLACES as f64);
        table.row(&[&name, &time(small), &time(large), &times(large / small), &time(all_over)]);
    }
    Ok(table)
}
