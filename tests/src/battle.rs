//! The battle that the cookbook asks its questions about. We are red.

use std::time::Duration;

use defilade::layers::{Assets, Combat, Faction, Factions, Occupancy, Resources};
use defilade::layers::{Sighting, Strength, Unit, Viewer, Visibility, Whose};
pub use defilade::prelude::*;
pub use defilade::query::answers;

/// Any error.
pub type Error = Box<dyn std::error::Error>;

/// The unit that asks.
pub const ME: [i32; 2] = [7, 3];
/// Our units.
pub const FRIENDS: [[i32; 2]; 3] = [ME, [2, 2], [3, 5]];
/// Their units.
pub const ENEMIES: [[i32; 2]; 3] = [[11, 3], [12, 2], [13, 4]];
/// Our farms.
pub const OUR_FARMS: [[i32; 2]; 2] = [[1, 1], [8, 5]];
/// Their farms.
pub const THEIR_FARMS: [[i32; 2]; 2] = [[14, 2], [17, 6]];

const MAP: &str = "
    ....................
    .........#..........
    .....#...#..........
    .....#..............
    ....................
    .........#.....#....
    .........#.....#....";

/// The map and its stock layers, with a handle to each channel that the cookbook reads.
#[derive(Debug)]
#[expect(missing_docs, reason = "the cookbook has a table of them")]
pub struct Battle {
    pub terrain: Terrain,
    pub stack: Stack,
    pub ours: LayerRef,
    pub threat: LayerRef,
    pub friends: LayerRef,
    pub enemies: LayerRef,
    pub crowd: LayerRef,
    pub our_worth: LayerRef,
    pub their_worth: LayerRef,
    pub unseen_for: LayerRef,
    pub ore: LayerRef,
}

impl Battle {
    /// The battle as it stands, after our scout has walked in from the west.
    ///
    /// # Errors
    /// If the library refuses any of it.
    pub fn new() -> Result<Self, Error> {
        let terrain = defilade::maps::Reader::new().text(MAP)?;
        let (factions, [red, blue]) = (Factions::named(["red", "blue"])?, [0, 1].map(Faction));
        let mut stack = Stack::new(&terrain);
        let combat = stack.add("combat", Combat::new(&terrain, &factions))?;
        let units = stack.add("units", Occupancy::new(&terrain, &factions))?;
        let assets = stack.add("assets", Assets::new(&terrain, &factions))?;
        let sight = stack.add("sight", Visibility::new(&terrain, &factions))?;
        let ore = stack.add("ore", Resources::new(&terrain))?;
        let crowd = stack.add("crowd", Influence::new(&terrain))?;

        let rifle = Template::threat(7.0)?.with_reach(Reach::Sight);
        let (nearby, one_cell) = (Template::proximity(3.0)?, Template::new(Curve::Constant, 0.0)?);
        for (side, squad, farms) in [(red, FRIENDS, OUR_FARMS), (blue, ENEMIES, THEIR_FARMS)] {
            for at in squad {
                stack[combat].insert(Unit::new(side, Source::new(&rifle, at)))?;
                stack[units].insert(side, at, 0)?;
            }
            for at in farms {
                stack[assets].insert(side, Source::new(&one_cell, at))?;
            }
        }
        for at in ENEMIES {
            stack[crowd].insert(Source::new(&nearby, at))?;
        }
        for (at, amount) in [([2, 4], 2.0), ([12, 5], 3.0)] {
            stack[ore].insert(Source::new(&nearby, at).with_strength(amount))?;
        }
        let scout = stack[sight].insert(Viewer::new(red, [0, 4], Sight::new(5.0)))?;
        for column in 0..16 {
            stack[sight].move_to(scout, [column, 4])?;
            stack.update(&terrain, Duration::from_secs(1))?;
        }
        Ok(Self {
            ours: combat.channel(Strength::own(red)),
            threat: combat.channel(Strength::enemy(red)),
            friends: units.channel(Whose::Own(red)),
            enemies: units.channel(Whose::Enemy(red)),
            crowd: crowd.into(),
            our_worth: assets.channel(Whose::Own(red)),
            their_worth: assets.channel(Whose::Enemy(red)),
            unseen_for: sight.channel(Sighting::UnseenFor(red)),
            ore: ore.into(),
            terrain,
            stack,
        })
    }

    /// The heat map of a layer, with the asker and the enemy on it.
    ///
    /// # Panics
    /// If the layer is not one of the battle's.
    pub fn heat(&self, layer: LayerRef) -> Heat<'_> {
        let values = self.stack.view(layer).expect("the layer is in the stack");
        Heat::new(&self.terrain, values).with_sources(ENEMIES).with_area('@', "me", [ME])
    }
}

/// Asserts that a heat map, less its legend, is this picture.
///
/// # Panics
/// If it is not.
#[track_caller]
pub fn shows(heat: Heat<'_>, picture: &str) {
    let drawn = heat.to_string();
    let rows = drawn.lines().take(MAP.trim().lines().count());
    assert!(rows.map(str::trim).eq(picture.trim().lines().map(str::trim)), "it shows\n{drawn}");
}
