//! A small seeded game that uses every layer.

use std::error::Error;
use std::time::Duration;

use defilade::influence::{Coarse, Coarsening, Memory, Overlap, Spread};
use defilade::layers::{
    Assets, BodyCount, Combat, DepositId, Faction, Factions, Fog, Occupancy, OccupantId,
    Passability, Resources, Stance, Strength, Unit, UnitId, Viewer, ViewerId, Visibility,
};
use defilade::prelude::*;
use defilade::query::{Batch, RecipeLayer};
use defilade::save::Format;
use serde::{Deserialize, Serialize};

pub(crate) type Outcome<V = ()> = Result<V, Box<dyn Error>>;

const TICK: Duration = Duration::from_millis(250);
const SIZE: [i32; 2] = [24, 16];

/// One of each kind.
const CHANNELS: [&str; 10] = [
    "ground.flying.open",
    "combat.red.enemy.against-flying",
    "combat.blue.vulnerability.with-allies",
    "sight.red.explored",
    "sight.blue.seen-for",
    "sight.blue.unseen-for",
    "fog.balance",
    "dead.red.friendly",
    "assets.red.at-risk",
    "crowd.green.enemy",
];

pub(crate) struct War {
    pub(crate) terrain: Terrain,
    pub(crate) stack: Stack,
    pub(crate) state: State,
}

/// The saves in `tests/saves` hold this, so it must not change.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    seed: u64,
    combat: LayerId<Combat>,
    sight: LayerId<Visibility>,
    crowd: LayerId<Occupancy>,
    dead: LayerId<BodyCount>,
    gold: LayerId<Resources>,
    noise: LayerId<Influence>,
    front: LayerId<Diffusion>,
    mine: DepositId,
    soldiers: Vec<Soldier>,
}

#[derive(Serialize, Deserialize)]
struct Soldier {
    faction: Faction,
    class: Class,
    at: [i32; 2],
    unit: UnitId,
    viewer: ViewerId,
    occupant: OccupantId,
    noise: SourceId,
    propagator: SourceId,
}

pub(crate) fn format() -> Outcome<Format> {
    Ok(Format::new().with_layer::<Coarse<Influence>>("war/coarse-influence")?)
}

/// `Rng::usize` gives other numbers on a 32-bit machine.
fn below(random: &mut fastrand::Rng, end: usize) -> usize {
    random.u64(0..end as u64) as usize
}

fn anywhere(random: &mut fastrand::Rng) -> [i32; 2] {
    SIZE.map(|side| random.i32(0..side))
}

fn any_tile(random: &mut fastrand::Rng) -> Tile {
    match random.u8(0..20) {
        0 | 1 => Tile::WALL,
        2 => Tile::WALL.with_opacity(Opacity::CLEAR).with_cost_for(Class::FLYING, 1.0),
        3 => Tile::OPEN.with_cost(2.5).with_opacity(Opacity::from_percent(40)),
        4 => Tile::OPEN.with_height(2),
        _ => Tile::OPEN,
    }
}

impl War {
    pub(crate) fn new(kind: Kind, seed: u64) -> Outcome<Self> {
        let mut random = fastrand::Rng::with_seed(seed);
        let grid = Grid::new(kind, SIZE[0] as u32, SIZE[1] as u32)?.with_wrap(Wrap::X)?;
        let mut terrain = Terrain::from_fn(grid, |_| any_tile(&mut random))?;
        terrain.set_portal([2, 2], [12, 13], 3.0)?;
        terrain.set_toll([5, 5], [6, 5], 4.0)?;
        let mut factions = Factions::named(["red", "blue", "green"])?;
        let [red, _, green] = [0, 1, 2].map(Faction);
        factions.set_stance(red, green, Stance::Allied)?;
        let (near, seconds) = (Template::interest(3.0)?, Duration::from_secs);

        let mut stack = Stack::new(&terrain);
        stack.add("ground", Passability::new(&terrain))?;
        stack.add("slope", Field::from_fn(terrain.grid(), |[x, y]| (x * y) as f32 / 64.0))?;
        let combat = stack.add("combat", Combat::new(&terrain, &factions))?;
        let sight =
            stack.add("sight", Visibility::new(&terrain, &factions).with_shared_sight(true))?;
        let fog = Fog::new(&stack, red, combat, sight)?.with_dead_reckoning(seconds(2));
        let fog = stack.add("fog", fog.with_memory(seconds(5)))?;
        let dead = BodyCount::new(&terrain, &factions).with_spread(Curve::Linear, 2.0)?;
        let dead = stack.add("dead", dead.with_half_life(seconds(3))?)?;
        let mut assets = Assets::new(&terrain, &factions).with_danger(red, [(fog, 1.0)])?;
        assets.insert(red, Source::new(&Template::interest(12.0)?, [8, 8]).with_strength(20.0))?;
        stack.add("assets", assets)?;
        let gold = stack.add("gold", Resources::new(&terrain))?;
        let mine = stack[gold].insert(Source::new(&near, [12, 8]).with_strength(90.0))?;
        let crowd = stack.add("crowd", Occupancy::new(&terrain, &factions))?;
        let noise = stack.add("noise", Influence::new(&terrain).with_overlap(Overlap::Max)?)?;
        stack.set_period(noise, seconds(1))?;
        let front = stack.add("front", Diffusion::new(&terrain))?;
        stack.add("bustle", Spread::new(&terrain, crowd, &near)?)?;
        let echo = stack.add("echo", Memory::new(&terrain, noise, seconds(2)))?;
        let blocks = Coarsening::new(&terrain, 2)?;
        let mut realm = Influence::new(blocks.terrain());
        let bell = Template::new(Curve::Table(vec![1.0, 0.9, 0.2, 0.0]), 9.0)?.with_world_units();
        realm.insert(Source::at_point(&bell, [6.3, 7.1]))?;
        stack.add("realm", blocks.finish(realm)?)?;
        let unrest = Recipe::of(echo).plus(Recipe::of(front).clamp(0.0..), 2.0).normalize();
        stack.add("unrest", RecipeLayer::new(&terrain, unrest)?)?;

        let (seed, soldiers) = (random.u64(..), Vec::new());
        let state = State { seed, combat, sight, crowd, dead, gold, noise, front, mine, soldiers };
        let mut war = Self { terrain, stack, state };
        (0..15).try_for_each(|_| war.enlist(&mut random))?;
        war.wait()?;
        Ok(war)
    }

    fn enlist(&mut self, random: &mut fastrand::Rng) -> Outcome {
        let Self { stack, state, .. } = self;
        let (faction, at) = (Faction(random.u8(0..3)), anywhere(random));
        let class = [Class::WALKING, Class::FLYING][below(random, 2)];
        let weapon = match random.u8(0..3) {
            0 => Template::threat(5.0)?,
            1 => Template::threat(4.0)?.with_reach(Reach::Sight).after_move(class, 1.5)?,
            _ => Template::proximity(4.0)?,
        };
        let source = Source::new(&weapon, at).with_strength(1.0 + random.f32());
        let unit = Unit::new(faction, source).with_class(class).with_velocity([1.0, 0.5]);
        state.soldiers.push(Soldier {
            faction,
            class,
            at,
            unit: stack[state.combat].insert(unit)?,
            viewer: stack[state.sight].insert(Viewer::new(faction, at, Sight::new(4.0)))?,
            occupant: stack[state.crowd].insert(faction, at, random.u64(..))?,
            noise: stack[state.noise].insert(source)?,
            propagator: stack[state.front].insert(at, if faction.0 == 1 { -1.0 } else { 1.0 })?,
        });
        Ok(())
    }

    /// Lets a tick pass with no orders.
    pub(crate) fn wait(&mut self) -> Outcome {
        Ok(self.stack.update(&self.terrain, TICK)?)
    }

    /// Gives the orders of one tick. They show after the next [`wait`](Self::wait).
    pub(crate) fn play(&mut self) -> Outcome {
        let mut random = fastrand::Rng::with_seed(self.state.seed);
        let steps = Batch::new().map(&self.state.soldiers, |scorer, it| self.step(scorer, it));
        let Self { terrain, stack, state } = self;
        for (soldier, step) in state.soldiers.iter_mut().zip(steps) {
            soldier.at = step.unwrap_or(soldier.at);
            stack[state.combat].move_to(soldier.unit, soldier.at)?;
            stack[state.sight].move_to(soldier.viewer, soldier.at)?;
            stack[state.crowd].move_to(soldier.occupant, soldier.at)?;
            stack[state.noise].move_to(soldier.noise, soldier.at)?;
            stack[state.front].move_to(soldier.propagator, soldier.at)?;
        }
        let fallen = state.soldiers.swap_remove(below(&mut random, state.soldiers.len()));
        stack[state.combat].remove(fallen.unit)?;
        stack[state.sight].remove(fallen.viewer)?;
        stack[state.crowd].remove(fallen.occupant)?;
        stack[state.noise].remove(fallen.noise)?;
        stack[state.front].remove(fallen.propagator)?;
        stack[state.dead].record(fallen.faction, fallen.at, 1.0)?;
        stack[state.gold].take(state.mine, 0.7)?;
        terrain.set(anywhere(&mut random), any_tile(&mut random))?;
        state.seed = random.u64(..);
        self.enlist(&mut random)
    }

    /// The first step of a safe route to the best cell nearby.
    fn step(&self, scorer: &mut Scorer, soldier: &Soldier) -> Option<[i32; 2]> {
        let Self { terrain, stack, state } = self;
        let enemy = state.combat.channel(Strength::enemy(soldier.faction).against(soldier.class));
        let recipe = Recipe::of(state.gold).plus(enemy, -3.0).plus(state.front, 0.5);
        let area = Area::disc(terrain, soldier.at, 5.0).with_class(soldier.class);
        let goal = scorer.best(&recipe, stack, &area).unwrap()?.at;
        let request = Request::new(soldier.at, goal).with_mover(soldier.class);
        Router::new()
            .find(terrain, &request, stack.view(enemy).unwrap())
            .ok()?
            .positions()
            .get(1)
            .copied()
    }

    /// The values of every layer, and of some channels.
    pub(crate) fn readings(&self) -> Vec<(String, Vec<f32>)> {
        let Self { terrain, stack, .. } = self;
        let names = stack.entries().iter().map(|entry| entry.name()).chain(CHANNELS);
        let read = |name: &str| {
            let (view, mut values) =
                (stack.view(stack.resolve(name).unwrap()).unwrap(), Vec::new());
            terrain.grid().for_each_cell(|cell| values.push(view.get(cell)));
            (name.to_owned(), values)
        };
        names.map(read).collect()
    }

    pub(crate) fn reloaded(self) -> Outcome<Self> {
        let bytes = format()?.to_bytes(&self.terrain, &self.stack, &self.state)?;
        let (terrain, stack, state) = format()?.from_bytes(&bytes)?;
        Ok(Self { terrain, stack, state })
    }
}

/// FNV-1a over every value of every tick. The game is saved and loaded in every `reload`th tick.
pub(crate) fn checksum(reload: Option<usize>) -> Outcome<u64> {
    let mut sum = 0xcbf2_9ce4_8422_2325_u64;
    for kind in [Kind::Square8, Kind::Hex(Stagger::OddR)] {
        let mut war = War::new(kind, 7)?;
        for tick in 0..40 {
            war.play()?;
            if reload.is_some_and(|period| tick % period == 0) {
                war = war.reloaded()?;
            }
            war.wait()?;
            for value in war.readings().into_iter().flat_map(|(_, values)| values) {
                sum = (sum ^ u64::from(value.to_bits())).wrapping_mul(0x0100_0000_01b3);
            }
        }
    }
    Ok(sum)
}
