//! `frame`: every agent moves a cell and restamps, and then each picks its best cell.
//!
//! This is our best case: direct sources at cell centres, on a map with no walls.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use defilade_grid::{Grid, Terrain, Topology};
use defilade_influence::{Curve, Influence, LayerId, Source, SourceId, Stack, Template};
use defilade_query::{Area, Batch, Recipe, Spot};
use fastrand::Rng;
use serde_json::json;

use super::{Bench, Case};
use crate::inputs::{self, Cone, Pos, RADIUS, SIDE};
use crate::reference::layers;
use crate::timing::timed;

const AGENTS: usize = 10_000;
/// How far an agent looks for its best cell.
const REACH: i32 = 8;
/// Of the crowd, the threat and the cover.
const WEIGHTS: [f32; 3] = [-0.5, -1.0, 0.8];
const SOURCES_A_LAYER: usize = 3_000;
const STEPS: [Pos; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// An agent takes this many random steps and then their opposites, so its walk can repeat.
const STEPS_OUT: usize = 4;

/// Agents, the layer that they stamp, and two more that they read.
pub(crate) struct FrameJob {
    terrain: Terrain,
    stack: Stack,
    crowd: LayerId<Influence>,
    /// The values of the layers that stand still.
    still: Vec<Vec<f64>>,
    recipe: Recipe,
    batch: Batch,
    ids: Vec<SourceId>,
    /// For each frame, where each agent stands.
    places: Vec<Vec<Pos>>,
    now: usize,
    spots: Vec<Option<Spot>>,
}

impl FrameJob {
    pub(crate) fn new(agents: usize) -> Result<Self> {
        let rng = &mut Rng::with_seed(4);
        let terrain = Terrain::new(Grid::squares(SIDE, SIDE)?);
        let places = walks(rng, agents);
        let mut stack = Stack::new(&terrain);
        let crowd = stack.add("crowd", Influence::new(&terrain))?;
        let template = Template::new(Curve::Linear, RADIUS)?;
        let ids = places[0].iter().map(|&at| stack[crowd].insert(Source::new(&template, at)));
        let ids = ids.collect::<Result<_, _>>()?;
        let (mut layers, mut still) = (vec![crowd], Vec::new());
        for name in ["threat", "cover"] {
            let cones = Cone::scatter(rng, terrain.grid(), SOURCES_A_LAYER);
            let layer = inputs::stamped(&terrain, &cones)?;
            still.push(inputs::values(terrain.grid(), |at| layer.get(at)));
            layers.push(stack.add(name, layer)?);
        }
        stack.update(&terrain, Duration::ZERO)?;
        let recipe = Recipe::sum(layers.into_iter().zip(WEIGHTS));
        let (batch, spots) = (Batch::new(), Vec::new());
        Ok(Self { terrain, stack, crowd, still, recipe, batch, ids, places, now: 0, spots })
    }

    fn frame(&mut self) -> Result<()> {
        self.restamp()?;
        self.choose()
    }

    pub(crate) fn choose(&mut self) -> Result<()> {
        let Self { terrain, stack, recipe, batch, places, now, spots, .. } = self;
        let area = |&at: &Pos| Area::disc(terrain, at, REACH as f32);
        Ok(batch.best_into(recipe, stack, &places[*now], spots, area)?)
    }

    pub(crate) fn restamp(&mut self) -> Result<()> {
        self.move_agents()?;
        self.update()
    }

    pub(crate) fn move_agents(&mut self) -> Result<()> {
        self.now = (self.now + 1) % self.places.len();
        let layer = &mut self.stack[self.crowd];
        for (&id, &at) in self.ids.iter().zip(&self.places[self.now]) {
            layer.move_to(id, at)?;
        }
        Ok(())
    }

    pub(crate) fn update(&mut self) -> Result<()> {
        Ok(self.stack.update(&self.terrain, Duration::from_micros(16_667))?)
    }

    /// Checks our choices in the latest frame.
    pub(crate) fn check(&self) -> Result<()> {
        let choices: Vec<_> = self.spots.iter().map(|&spot| Some(spot?.at)).collect();
        self.check_choices(&choices).context("our choice is wrong")
    }

    fn check_choices(&self, choices: &[Option<Pos>]) -> Result<()> {
        let (grid, places) = (self.terrain.grid(), &self.places[self.now]);
        let cones = places.iter().map(|&at| Cone { at, radius: RADIUS, strength: 1.0 });
        let crowd = layers::sum_of_cones(grid, &cones.collect::<Vec<_>>());
        let scores = layers::weighted_sum(&[&[crowd], &self.still[..]].concat(), &WEIGHTS);
        let score = |&at: &Pos| scores[inputs::ordinal(grid, at)];
        ensure!(choices.len() == places.len(), "{} agents chose", choices.len());
        for (&at, choice) in places.iter().zip(choices) {
            let within = grid.within(at, REACH as f32)?;
            let best = within.iter().map(score).fold(f64::MIN, f64::max);
            // The crowd's shares are rounded, which may swap cells that nearly tie.
            let is_best = |to| within.contains(&to) && best - score(&to) < 0.02;
            ensure!(choice.is_some_and(is_best), "the agent at {at:?} chose {choice:?}");
        }
        Ok(())
    }
}

fn walks(rng: &mut Rng, agents: usize) -> Vec<Vec<Pos>> {
    let mut places = vec![Vec::new(); 2 * STEPS_OUT];
    for _ in 0..agents {
        let mut at = [(); 2].map(|()| rng.usize(STEPS_OUT..SIDE as usize - STEPS_OUT) as i32);
        let out = [(); STEPS_OUT].map(|()| STEPS[rng.usize(..STEPS.len())]);
        let steps = out.into_iter().chain(out.map(|[right, down]| [-right, -down]));
        for (frame, [right, down]) in places.iter_mut().zip(steps) {
            frame.push(at);
            at = [at[0] + right, at[1] + down];
        }
    }
    places
}

pub(super) fn race(bench: &mut Bench) -> Result<Vec<Case>> {
    let pace = bench.pace;
    let mut crowd = FrameJob::new(AGENTS)?;
    crowd.frame()?;
    crowd.check()?;

    let input = json!({
        "side": SIDE, "radius": RADIUS as u32, "reach": REACH, "weights": WEIGHTS,
        "layers": crowd.still, "places": crowd.places,
    });
    let mut peer = bench.python()?.peer("frame", input)?;
    let span = 2 * REACH + 1;
    let in_window = |(&index, &[column, row]): (&f64, &Pos)| {
        Some([column + index as i32 % span - REACH, row + index as i32 / span - REACH])
    };
    let choices = peer.answers.iter().flatten().zip(&crowd.places[crowd.now]).map(in_window);
    crowd.check_choices(&choices.collect::<Vec<_>>()).context("the peer's choice is wrong")?;

    let times = pace.medians([&mut timed(|| crowd.frame()), &mut peer])?;
    crowd.check()?;
    Ok(vec![Case::new("10,000 agents", peer.way, times)])
}
