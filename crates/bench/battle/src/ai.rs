//! The game's AI, written with Defilade's stock layers and plainest calls.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use defilade::layers::{
    Combat, Faction, Factions, Occupancy, OccupantId, Strength, Unit, UnitId, Viewer, ViewerId,
    Visibility,
};
use defilade::path::{Atlas, Mover, PathError};
use defilade::prelude::*;
use defilade::query::{Batch, answers};
use rayon::prelude::*;

use crate::{Pos, Rules, Soldier, Trip, World};

/// The parts of a frame, in the order in which they run.
pub const PARTS: [&str; 8] =
    ["fire", "reach", "sight", "bodies", "choose", "cover", "routes", "wide"];

const TICK: Duration = Duration::from_millis(16);

/// Times the [`PARTS`] of one frame.
#[derive(Debug)]
pub struct Stopwatch {
    last: Instant,
    /// The seconds of each part so far.
    pub laps: Vec<f64>,
}

impl Stopwatch {
    /// Starts the first part.
    pub fn start() -> Self {
        Self { laps: Vec::with_capacity(PARTS.len()), last: Instant::now() }
    }

    /// Ends a part, and starts the next.
    pub fn lap(&mut self) {
        let now = Instant::now();
        self.laps.push((now - self.last).as_secs_f64());
        self.last = now;
    }
}

/// What an AI decided in a frame. Scores stand for cells, as equal cells are equally right.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// For each soldier, the score of its best cell.
    pub choices: Vec<Option<f32>>,
    /// For each soldier that looked for cover, minus the length of the walk to it.
    pub covers: Vec<Option<f32>>,
    /// The cost of each of the world's trips, if there is a way.
    pub routes: [Vec<Option<f32>>; 2],
}

/// A layer alone in a stack, so that its update can be timed apart.
#[derive(Debug)]
struct Solo<L> {
    stack: Stack,
    id: LayerId<L>,
    /// The seconds that its latest update took.
    update_time: f64,
}

impl<L: Layer> Solo<L> {
    fn new(terrain: &Terrain, layer: L) -> Result<Self> {
        let mut stack = Stack::new(terrain);
        let id = stack.add("layer", layer)?;
        Ok(Self { stack, id, update_time: 0.0 })
    }

    fn update(&mut self, terrain: &Terrain) -> Result<()> {
        let start = Instant::now();
        self.stack.update(terrain, TICK)?;
        self.update_time = start.elapsed().as_secs_f64();
        Ok(())
    }

    fn layer(&self) -> &L {
        &self.stack[self.id]
    }

    fn layer_mut(&mut self) -> &mut L {
        &mut self.stack[self.id]
    }
}

#[derive(Debug)]
struct Handles {
    fire: UnitId,
    reach: UnitId,
    viewer: ViewerId,
    body: OccupantId,
}

/// Both sides' layers and search contexts. It uses the threads of the current rayon pool.
#[derive(Debug)]
pub struct Ai {
    fire: Solo<Combat>,
    reach: Solo<Combat>,
    sight: Solo<Visibility>,
    bodies: Solo<Occupancy>,
    handles: Vec<Handles>,
    /// For each side, how a soldier scores cells.
    recipes: [Recipe; 2],
    scorer: Scorer,
    batch: Batch,
    atlas: Atlas,
    routers: Vec<Router>,
    /// The latest frame's.
    pub answers: Answers,
}

fn faction(side: usize) -> Faction {
    Faction(side as u8)
}

impl Ai {
    /// Enters the world's soldiers into new layers.
    ///
    /// # Errors
    /// If a number of the rules is out of range.
    pub fn new(World { rules, terrain, soldiers, .. }: &World) -> Result<Self> {
        let factions = Factions::new(2)?;
        let mut fire = Solo::new(terrain, Combat::new(terrain, &factions))?;
        let mut reach = Solo::new(terrain, Combat::new(terrain, &factions))?;
        let mut sight = Solo::new(terrain, Visibility::new(terrain, &factions))?;
        let mut bodies = Solo::new(terrain, Occupancy::new(terrain, &factions))?;

        let [fire_curve, reach_curve] = rules.curves()?;
        let gun = Template::new(fire_curve, rules.radius)?.with_reach(Reach::Sight);
        let legs = Template::new(reach_curve, rules.radius)?;
        let legs = legs.with_reach(Reach::Walking(Class::WALKING));
        let eyes = Sight::new(rules.sight_radius());
        let mut handles = Vec::new();
        for (number, &Soldier { side, point, at, .. }) in (0..).zip(soldiers) {
            let side = faction(side);
            let shots = Source::at_point(&gun, point).with_strength(Rules::FIREPOWER);
            handles.push(Handles {
                fire: fire.layer_mut().insert(Unit::new(side, shots))?,
                reach: reach.layer_mut().insert(Unit::new(side, Source::at_point(&legs, point)))?,
                viewer: sight.layer_mut().insert(Viewer::new(side, at, eyes))?,
                body: bodies.layer_mut().insert(side, at, number)?,
            });
        }

        let [enemy, own, walk] = Rules::WEIGHTS;
        let recipes = [0, 1].map(faction).map(|side| {
            Recipe::new()
                .plus(fire.id.channel(Strength::enemy(side)), enemy)
                .plus(fire.id.channel(Strength::own(side)), own)
                .prefer_near(-walk)
        });
        Ok(Self {
            fire,
            reach,
            sight,
            bodies,
            handles,
            recipes,
            scorer: Scorer::new(),
            batch: Batch::new(),
            atlas: Atlas::new(terrain, Class::WALKING),
            routers: Vec::new(),
            answers: Answers::default(),
        })
    }

    /// Thinks for one frame, and gives the seconds of each of its [`PARTS`].
    ///
    /// # Errors
    /// If the library refuses a call.
    pub fn frame(&mut self, world: &World) -> Result<Vec<f64>> {
        let mut watch = Stopwatch::start();
        self.update_layers(world, &mut watch)?;
        self.choose(world)?;
        watch.lap();
        self.seek_cover(world)?;
        watch.lap();
        self.atlas.update(&world.terrain);
        for width in [1, 2] {
            self.route(world, width)?;
            watch.lap();
        }
        Ok(watch.laps)
    }

    /// The seconds of the latest updates in the first three [`PARTS`], without the calls that moved
    /// the soldiers. A game makes those one at a time, so threads cannot share them.
    pub fn update_times(&self) -> Vec<f64> {
        vec![self.fire.update_time, self.reach.update_time, self.sight.update_time]
    }

    fn update_layers(&mut self, world: &World, watch: &mut Stopwatch) -> Result<()> {
        let army = || self.handles.iter().zip(&world.soldiers);

        let layer = self.fire.layer_mut();
        army().try_for_each(|(id, soldier)| layer.move_to_point(id.fire, soldier.point))?;
        self.fire.update(&world.terrain)?;
        watch.lap();

        let layer = self.reach.layer_mut();
        army().try_for_each(|(id, soldier)| layer.move_to_point(id.reach, soldier.point))?;
        self.reach.update(&world.terrain)?;
        watch.lap();

        let layer = self.sight.layer_mut();
        army().try_for_each(|(id, soldier)| layer.move_to(id.viewer, soldier.at))?;
        self.sight.update(&world.terrain)?;
        watch.lap();

        let layer = self.bodies.layer_mut();
        army().try_for_each(|(id, soldier)| layer.move_to(id.body, soldier.at))?;
        self.bodies.update(&world.terrain)?;
        watch.lap();
        Ok(())
    }

    /// Each soldier's best cell within a short walk, with its own fire left out.
    fn choose(&mut self, world: &World) -> Result<()> {
        let (fire, recipes) = (&self.fire, &self.recipes);
        let (budget, army) = (world.rules.walk_budget(), self.handles.iter().zip(&world.soldiers));
        let best = |scorer: &mut Scorer, &(id, soldier): &(&Handles, &Soldier)| {
            let me = fire.layer().source_id(id.fire).context("a soldier has no fire")?;
            let area = Area::walk(&world.terrain, soldier.at, budget).without(me);
            Ok(scorer.best(&recipes[soldier.side], &fire.stack, &area)?.map(|spot| spot.score))
        };
        self.answers.choices = if rayon::current_num_threads() == 1 {
            army.map(|agent| best(&mut self.scorer, &agent)).collect::<Result<_>>()?
        } else {
            self.batch.map(&Vec::from_iter(army), best).into_iter().collect::<Result<_>>()?
        };
        Ok(())
    }

    /// For some soldiers, the nearest cell that the enemies about them do not see.
    fn seek_cover(&mut self, world: &World) -> Result<()> {
        let (budget, alarm) = (world.rules.walk_budget(), world.rules.alarm_radius());
        let cover = |soldier: &Soldier| {
            let near = self.bodies.layer().within(soldier.at, alarm)?;
            let foes = near.iter().filter(|body| body.faction != faction(soldier.side));
            let foes: Vec<_> =
                foes.take(Rules::FOES).map(|foe| (foe.at, Sight::new(alarm))).collect();
            let area = Area::walk(&world.terrain, soldier.at, budget);
            Ok(answers::cover(&self.fire.stack, &area, &foes)?.map(|spot| spot.score))
        };
        let seekers = world.soldiers.par_iter().step_by(Rules::COVER_EVERY);
        self.answers.covers = seekers.map(cover).collect::<Result<_>>()?;
        Ok(())
    }

    /// Routes round the enemy's fire, for movers of one width.
    fn route(&mut self, world: &World, width: usize) -> Result<()> {
        let (fire, ground) = (&self.fire, self.atlas.over(&world.terrain));
        let mover = Mover::new(Class::WALKING).with_width(width as u32);
        let cost = |router: &mut Router, trip: &Trip| {
            let request = Request::new(trip.from, trip.to).with_snap(Rules::SNAP).with_mover(mover);
            let enemy = fire.id.channel(Strength::enemy(faction(trip.side)));
            match router.find(&ground, &request, fire.stack.mix([(enemy, Rules::CAUTION)])?) {
                Ok(route) => Ok(Some(route.cost())),
                Err(PathError::StartBlocked | PathError::GoalBlocked | PathError::Unreachable) => {
                    Ok(None)
                }
                Err(error) => Err(error.into()),
            }
        };
        let (trips, threads) = (&world.trips[width - 1], rayon::current_num_threads());
        self.routers.resize_with(threads, Router::new);
        let shares = trips.par_chunks(trips.len().div_ceil(threads)).zip(&mut self.routers);
        self.answers.routes[width - 1] = shares
            .flat_map_iter(|(trips, router)| trips.iter().map(move |trip| cost(router, trip)))
            .collect::<Result<_>>()?;
        Ok(())
    }

    /// What a side knows of a cell: the enemy's fire and reach there, whether the side sees it,
    /// and how many soldiers stand in it. These are the results of the first four [`PARTS`].
    pub fn readings(&self, side: usize, at: Pos) -> [f32; 4] {
        let enemy = Strength::enemy(faction(side));
        [
            self.fire.layer().get(enemy, at).unwrap_or(f32::NAN),
            self.reach.layer().get(enemy, at).unwrap_or(f32::NAN),
            self.sight.layer().is_visible(faction(side), at).into(),
            self.bodies.layer().at(at).count() as f32,
        ]
    }
}
