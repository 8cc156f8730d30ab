//! `astar`: routes through danger.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use defilade_grid::{Class, Grid, Kind, Mix, Terrain};
use defilade_influence::Influence;
use defilade_path::{Atlas, Ground, Request, Route, Router};
use fastrand::Rng;
use serde_json::json;

use super::{Bench, Case};
use crate::inputs::{self, Cone, Pos};
use crate::reference::routes::Prices;
use crate::timing::timed;

pub(crate) const ROUTES: usize = 50;
const DANGERS: usize = 100;

/// The maps and neighbourhoods of the jobs with danger.
pub(crate) const CASES: [(&str, Kind); 4] = [
    ("cities/Berlin_0_256", Kind::Square4),
    ("cities/Berlin_0_256", Kind::Square8),
    ("sc1/Aftershock", Kind::Square4),
    ("sc1/Aftershock", Kind::Square8),
];

/// A public map with danger on it, and trips to make across it.
pub(crate) struct RouteJob {
    pub(crate) name: String,
    pub(crate) terrain: Terrain,
    pub(crate) danger: Influence,
    pub(crate) trips: Vec<[Pos; 2]>,
    atlas: Atlas,
    router: Router,
}

impl RouteJob {
    pub(crate) fn new(map: &str, kind: Kind, trips: usize) -> Result<Self> {
        let (terrain, problems) = inputs::public_map(map, kind, trips)?;
        let rng = &mut Rng::with_seed(5);
        let cones: Vec<Cone> = (0..DANGERS).map(|_| Cone::danger(rng, &terrain)).collect();
        let neighbors = match kind {
            Kind::Square4 => 4,
            Kind::Square8 => 8,
            Kind::Hex(_) => 6,
        };
        Ok(Self {
            name: format!("{}, {neighbors} neighbours", map.rsplit('/').next().unwrap_or(map)),
            danger: inputs::stamped(&terrain, &cones)?,
            trips: problems.iter().map(|problem| [problem.start(), problem.goal()]).collect(),
            atlas: Atlas::new(&terrain, Class::WALKING),
            router: Router::new(),
            terrain,
        })
    }

    pub(crate) fn route(&mut self, [from, to]: [Pos; 2]) -> Result<&Route> {
        let ground = self.atlas.over(&self.terrain);
        Ok(self.router.find(&ground, &Request::new(from, to), &self.danger)?)
    }

    pub(crate) fn route_all(&mut self) -> Result<()> {
        for trip in 0..self.trips.len() {
            black_box(self.route(self.trips[trip])?);
        }
        Ok(())
    }

    pub(crate) fn check(&mut self) -> Result<()> {
        let prices = self.prices();
        for trip in self.trips.clone() {
            prices
                .check_route(trip, self.route(trip)?.positions())
                .context("our route is wrong")?;
        }
        Ok(())
    }

    /// What steps cost by our rule.
    pub(super) fn prices(&self) -> Prices {
        Prices::new(&self.terrain, |at| self.danger.get(at).unwrap_or(0.0))
    }
}

pub(crate) fn find_all(
    router: &mut Router,
    ground: &impl Ground<Topology = Grid>,
    requests: &[Request],
    danger: &Mix<'_>,
) -> Result<()> {
    for request in requests {
        black_box(router.find(ground, request, danger)?);
    }
    Ok(())
}

pub(super) fn race(bench: &mut Bench) -> Result<Vec<Case>> {
    CASES.into_iter().map(|(map, kind)| case(bench, map, kind)).collect()
}

fn case(bench: &mut Bench, map: &str, kind: Kind) -> Result<Case> {
    let pace = bench.pace;
    let mut field = RouteJob::new(map, kind, ROUTES)?;
    field.check()?;

    let prices = field.prices().cutting_corners(1.0, 1.0);
    let grid = field.terrain.grid();
    let input = json!({
        "width": grid.width(), "height": grid.height(), "costs": prices.for_peers(),
        "diagonal": kind == Kind::Square8, "trips": field.trips,
    });
    let mut peer = bench.python()?.peer("astar", input)?;
    ensure!(peer.answers.len() == ROUTES, "the peer gave {} routes", peer.answers.len());
    for (&trip, answer) in field.trips.iter().zip(&peer.answers) {
        let position = |&[row, column]: &[f64; 2]| [column as i32, row as i32];
        let cells: Vec<Pos> = answer.as_chunks().0.iter().map(position).collect();
        prices.check_route(trip, &cells).context("the peer's route is wrong")?;
    }

    let times = pace.medians([&mut timed(|| field.route_all()), &mut peer])?;
    Ok(Case::new(field.name, peer.way, times).per(ROUTES))
}
