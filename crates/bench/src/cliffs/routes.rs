//! Cliffs in routes, on the race's Aftershock with its danger.

use anyhow::{Context, Result, ensure};
use defilade_grid::{Class, Grid, Kind, Mix, Terrain, Tile, Topology, Wrap};
use defilade_influence::{Source, Template};
use defilade_layers::{Combat, Faction, Factions, Strength, Unit};
use defilade_path::{Atlas, FnGround, Mover, Request, Router};
use fastrand::Rng;

use super::{Cliff, cliff, compare};
use crate::inputs::{self, Pos};
use crate::jobs::astar::{RouteJob, find_all};
use crate::timing::{Pace, Side, seconds, timed};

pub(super) const CLIFFS: &[Cliff] = &[
    cliff("A route avoids enemies of 8 factions and 12 kinds, not 2 and 1", |p| kinds(p, false)),
    cliff("The same, once all units are removed", |pace| kinds(pace, true)),
    cliff("A route has 17 goals with a range, not 16", |pace| goals(pace, 17)),
    cliff("A route has 1,700 goals with a range, not 16", |pace| goals(pace, 1_700)),
    cliff("Danger on a route runs to 10,000, not 1", great_danger),
    cliff("A route round danger: one distant cell costs 0.01", |p| edited(p, true, cheap_cell)),
    cliff("A route round danger: the map has a toll", |pace| edited(pace, true, toll)),
    cliff("A route round danger: the map has a portal", |pace| edited(pace, true, portal)),
    cliff("A route round danger: the map has a seam", |pace| edited(pace, true, seam)),
    cliff("A route round danger: the map is read through a closure", |p| closure(p, false)),
    cliff("The same, once the closure is baked", |pace| closure(pace, true)),
    cliff("A plain route: one distant cell costs 0.01", |pace| edited(pace, false, cheap_cell)),
    cliff("A plain route: the map has a toll", |pace| edited(pace, false, toll)),
    cliff("A plain route: the map has a portal", |pace| edited(pace, false, portal)),
    cliff("A plain route: the map has a seam", |pace| edited(pace, false, seam)),
    cliff("A route round danger is for a body of radius 0.875", |p| body(p, true)).within(3.0),
    cliff("A plain route is for such a body", |p| body(p, false)).within(3.0),
    cliff("`Atlas::update` after 300 edits on an open 1620² map, not a new atlas", atlas)
        .within(1.5),
];

const TRIPS: usize = 12;

fn job() -> Result<RouteJob> {
    RouteJob::new("sc1/Aftershock", Kind::Square8, TRIPS)
}

fn requests(job: &RouteJob) -> Vec<Request> {
    job.trips.iter().map(|&[from, to]| Request::new(from, to)).collect()
}

/// The side that finds all these routes, through an atlas.
fn routing<'a>(terrain: Terrain, requests: Vec<Request>, danger: Mix<'a>) -> impl Side + 'a {
    let (atlas, mut router) = (Atlas::new(&terrain, Class::WALKING), Router::new());
    timed(move || find_all(&mut router, &atlas.over(&terrain), &requests, &danger))
}

/// The same 1,000 enemies stand in the same places in both cases.
fn kinds(pace: Pace, are_removed: bool) -> Result<[f64; 2]> {
    let (job, gun) = (job()?, Template::threat(10.0)?);
    let army = |factions: usize, kinds: usize| -> Result<_> {
        let (mut combat, mut ids) =
            (Combat::new(&job.terrain, &Factions::new(factions)?), Vec::new());
        let rng = &mut Rng::with_seed(17);
        for number in 0..1_000 {
            let (faction, kind) = (1 + number % (factions - 1), number / (factions - 1) % kinds);
            let source = Source::new(&gun, inputs::open_place(rng, &job.terrain));
            let unit = Unit::new(Faction(faction as u8), source).with_class(Class::ALL[kind % 3]);
            ids.push(combat.insert(unit.with_targets(Class::ALL.into_iter().take(1 + kind / 3)))?);
        }
        combat.refresh(&job.terrain)?;
        for id in ids.into_iter().filter(|_| are_removed) {
            combat.remove(id)?;
        }
        combat.refresh(&job.terrain)?;
        Ok(combat)
    };
    let armies = [army(2, 1)?, army(8, 12)?];
    compare(pace, TRIPS, |are_many| {
        let danger = armies[usize::from(are_many)].channel(Strength::enemy(Faction(0)));
        Ok(routing(job.terrain.clone(), requests(&job), danger.context("no such faction")?))
    })
}

/// The goals lie within 40 cells of each trip's end, so that the routes stay long.
fn goals(pace: Pace, count: usize) -> Result<[f64; 2]> {
    let job = job()?;
    compare(pace, TRIPS, |are_more| {
        let request = |&[from, to]: &[Pos; 2]| -> Result<_> {
            let mut near = job.terrain.grid().within(to, 40.0)?;
            Rng::with_seed(18).shuffle(&mut near);
            let goals = [to].into_iter().chain(near).take(if are_more { count } else { 16 });
            Ok(Request::to_nearest(from, goals).with_range(3.0))
        };
        let requests = job.trips.iter().map(request).collect::<Result<_>>()?;
        Ok(routing(job.terrain.clone(), requests, job.danger.view()))
    })
}

fn great_danger(pace: Pace) -> Result<[f64; 2]> {
    let job = job()?;
    let values = inputs::values(job.terrain.grid(), |at| job.danger.get(at));
    let peak = values.into_iter().fold(0.0, f64::max) as f32;
    compare(pace, TRIPS, |is_great| {
        let danger = job.danger.view().scaled(if is_great { 10_000.0 } else { 1.0 } / peak);
        Ok(routing(job.terrain.clone(), requests(&job), danger))
    })
}

fn edited(pace: Pace, has_danger: bool, edit: fn(&mut Terrain) -> Result<()>) -> Result<[f64; 2]> {
    let job = job()?;
    compare(pace, TRIPS, |is_edited| {
        let mut terrain = job.terrain.clone();
        if is_edited {
            edit(&mut terrain)?;
        }
        let danger = if has_danger { job.danger.view() } else { Mix::new() };
        Ok(routing(terrain, requests(&job), danger))
    })
}

/// The first two open cells side by side, in reading order, and the last open cell.
fn far_corners(terrain: &Terrain) -> Result<[Pos; 3]> {
    let mut open = terrain.grid().positions();
    open.retain(|&at| terrain.is_open(at, Class::WALKING));
    let pair = open.windows(2).find(|pair| pair[1] == [pair[0][0] + 1, pair[0][1]]);
    pair.map(|pair| [pair[0], pair[1], open[open.len() - 1]]).context("the map has no open ground")
}

fn cheap_cell(terrain: &mut Terrain) -> Result<()> {
    let [at, ..] = far_corners(terrain)?;
    Ok(terrain.set(at, Tile::OPEN.with_cost(0.01))?)
}

fn toll(terrain: &mut Terrain) -> Result<()> {
    let [from, to, _] = far_corners(terrain)?;
    Ok(terrain.set_toll(from, to, 3.0)?)
}

fn portal(terrain: &mut Terrain) -> Result<()> {
    let [from, _, to] = far_corners(terrain)?;
    Ok(terrain.set_portal(from, to, 1.0)?)
}

fn seam(terrain: &mut Terrain) -> Result<()> {
    let grid = terrain.grid().clone().with_wrap(Wrap::X)?;
    *terrain = Terrain::from_fn(grid, |at| terrain.get(at).unwrap_or(Tile::WALL))?;
    Ok(())
}

/// Only the trips that the body can make are timed.
fn body(pace: Pace, has_danger: bool) -> Result<[f64; 2]> {
    let (job, body) = (job()?, Mover::default().with_radius(0.875));
    let (mut for_points, mut router) = (requests(&job), Router::new());
    let for_body = |request: &Request| request.clone().with_mover(body);
    for_points.retain(|it| router.find(&job.terrain, &for_body(it), Mix::new()).is_ok());
    ensure!(!for_points.is_empty(), "the body can make no trip");
    let terrain = &job.terrain;
    compare(pace, for_points.len(), |is_body| {
        let requests =
            if is_body { for_points.iter().map(for_body).collect() } else { for_points.clone() };
        let danger = if has_danger { job.danger.view() } else { Mix::new() };
        let (mut atlas, mut router) = (Atlas::new(terrain, Class::WALKING), Router::new());
        atlas.add_mover(terrain, body)?;
        Ok(timed(move || find_all(&mut router, &atlas.over(terrain), &requests, &danger)))
    })
}

fn closure(pace: Pace, is_baked: bool) -> Result<[f64; 2]> {
    let job = job()?;
    let (grid, requests, danger) = (job.terrain.grid(), requests(&job), job.danger.view());
    let cost = |at| job.terrain.get(at).map_or(f32::INFINITY, |tile| tile.cost(Class::WALKING));
    let costs: Vec<f32> = grid.positions().into_iter().map(cost).collect();
    let ground = FnGround::new(grid, 1.0, |at| costs[inputs::ordinal(grid, at)]);
    if is_baked {
        return compare(pace, TRIPS, |from_closure| {
            let terrain = if from_closure { ground.bake()? } else { job.terrain.clone() };
            Ok(routing(terrain, requests.clone(), danger.clone()))
        });
    }
    let mut router = Router::new();
    let medians = pace.medians([
        &mut routing(job.terrain.clone(), requests.clone(), danger.clone()),
        &mut timed(|| find_all(&mut router, &ground, &requests, &danger)),
    ])?;
    Ok(medians.map(|all| all / TRIPS as f64))
}

fn atlas(pace: Pace) -> Result<[f64; 2]> {
    compare(pace, 1, |updates| {
        let open = Terrain::new(Grid::squares(1620, 1620)?);
        let mut rng = Rng::with_seed(19);
        Ok(move || {
            let mut terrain = open.clone();
            let old = updates.then(|| Atlas::new(&terrain, Class::WALKING));
            for _ in 0..300 {
                terrain.set(inputs::anywhere(&mut rng, open.grid()), Tile::WALL)?;
            }
            match old {
                Some(mut atlas) => seconds(|| {
                    atlas.update(&terrain);
                    Ok(atlas)
                }),
                None => seconds(|| Ok(Atlas::new(&terrain, Class::WALKING))),
            }
        })
    })
}
