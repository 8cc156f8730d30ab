//! What the plugin adds to the board's own time.
//!
//! One game is played in turn through a whole `App::update` and through `Board::sync`, which is the
//! board's quickest way to take every unit. The board is handed its facings ready made.

use std::error::Error;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
use bevy_transform::prelude::*;
use defilade::grid::{Class, Topology};
use defilade_bevy::prelude::*;

type Outcome<V = ()> = Result<V, Box<dyn Error>>;

const UNITS: usize = 10_000;
const FRAMES: usize = 41;
const SIDE: u32 = 512;
const FACTIONS: [&str; 2] = ["red", "blue"];

/// From much work for each unit to little, where the plugin's share is greatest.
const GAMES: [(&str, &str); 3] = [
    (
        "fire by sight, visibility, occupancy",
        "templates.gun = { curve = { power = 4 }, radius = 10, reach = 'sight' }
         layers = { fire.kind = 'combat', eyes.kind = 'visibility', bodies.kind = 'occupancy' }
         kinds.soldier.layers = { fire.template = 'gun', eyes.radius = 12, bodies = {} }",
    ),
    (
        "one direct layer of radius 8",
        "templates.gun = { curve = 'linear', radius = 8 }
         layers.fire.kind = 'influence'
         kinds.soldier.layers.fire.template = 'gun'",
    ),
    (
        "one direct layer of radius 3",
        "templates.gun = { curve = 'linear', radius = 3 }
         layers.fire.kind = 'influence'
         kinds.soldier.layers.fire.template = 'gun'",
    ),
];

struct Soldier {
    entity: Entity,
    faction: &'static str,
    point: Vec2,
    /// In radians.
    heading: f32,
}

impl Soldier {
    fn wander(&mut self, terrain: &Terrain, rng: &mut fastrand::Rng) {
        self.heading += (rng.f32() - 0.5) * 0.2;
        let to = self.point + Vec2::from_angle(self.heading) * 0.25;
        match terrain.grid().position_at(to.into()) {
            Some(at) if terrain.is_open(at, Class::WALKING) => self.point = to,
            _ => self.heading += 3.0,
        }
    }

    fn transform(&self) -> Transform {
        Transform::from_translation(self.point.extend(0.0))
            .with_rotation(Quat::from_rotation_z(self.heading))
    }

    fn unit(&self) -> defilade_scenario::Unit<'static> {
        defilade_scenario::Unit::at_point(self.entity.to_bits(), "soldier", self.point.into())
            .with_faction(self.faction)
            .with_facing(self.heading.to_degrees())
    }
}

fn microseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn play(name: &str, rules: &str) -> Outcome {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut terrain = Terrain::new(Grid::squares(SIDE, SIDE)?);
    for _ in 0..SIDE * SIDE / 200 {
        let [x, y] = [(); 2].map(|()| rng.i32(0..SIDE as i32 - 4));
        (0..16).try_for_each(|it| terrain.set([x + it % 4, y + it / 4], Tile::WALL))?;
    }
    let mut open = terrain.grid().positions();
    open.retain(|&at| terrain.is_open(at, Class::WALKING));

    let rules = Rules::new("rules.toml", &format!("factions.names = {FACTIONS:?}\n{rules}"));
    let mut board = Board::new(&rules, terrain.clone())?;
    let mut app = App::new();
    app.add_plugins(DefiladePlugin::default().in_schedule(Update));
    app.insert_resource(GameBoard::new(board.try_clone()?));
    let spawn = |faction| Soldier {
        entity: app.world_mut().spawn(Unit::new("soldier").with_faction(faction)).id(),
        faction,
        point: terrain.grid().center_of(open[rng.usize(..open.len())]).into(),
        heading: rng.f32() * 6.0,
    };
    let mut soldiers: Vec<_> = FACTIONS.into_iter().cycle().take(UNITS).map(spawn).collect();

    let mut frames = Vec::new();
    for frame in 0..FRAMES {
        for soldier in &mut soldiers {
            soldier.wander(&terrain, &mut rng);
            app.world_mut().entity_mut(soldier.entity).insert(soldier.transform());
        }
        let (mut times, mut outcome) = ([0.0; 2], Ok(()));
        // They take turns to go first, as the other leaves the cache cold.
        for way in [frame % 2, 1 - frame % 2] {
            times[way] = microseconds(|| match way {
                0 => outcome = board.sync(soldiers.iter().map(Soldier::unit), Duration::ZERO),
                _ => app.update(),
            });
        }
        outcome?;
        frames.push(times);
    }
    let [ours, theirs] = [&board, &**app.world().resource::<GameBoard>()].map(|board| {
        let layer = board.view("fire").or_else(|_| board.view("fire.red.own"))?;
        let cells = open.iter().filter_map(|&at| terrain.grid().cell(at));
        Outcome::Ok(cells.map(|cell| layer.get(cell)).collect::<Vec<_>>())
    });
    assert!(ours? == theirs?, "the two games differ");

    let [board, plugin] = [0, 1].map(|way| median(frames.iter().map(|times| times[way])));
    let more = median(frames.iter().map(|[board, plugin]| (plugin / board - 1.0) * 100.0));
    let at_rest = median((0..FRAMES).map(|_| microseconds(|| app.update())));
    println!("{name:38}{board:8.0}{plugin:8.0}{more:+7.1}%{at_rest:9.0}");
    Ok(())
}

fn main() -> Outcome {
    println!("{:38}   board  plugin    more  at rest", "10,000 units on 512², in µs a tick");
    GAMES.iter().try_for_each(|(name, rules)| play(name, rules))
}
