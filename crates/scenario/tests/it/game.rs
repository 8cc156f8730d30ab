//! A seeded game that the tests share.

use std::time::Duration;

use defilade::prelude::*;
use defilade_scenario::{Board, Explain, Rules, Unit};
use serde_json::Value;

pub(crate) const TICK: Duration = Duration::from_secs(1);

pub(crate) const RULES: &str = "
    factions.names = ['red', 'blue']
    templates.rifle = { curve = 'linear', radius = 5, reach = 'sight', cone = 120 }
    templates.legs = { curve = 'linear', radius = 4, reach = 'walking' }
    templates.near = { curve = 'constant', radius = 2 }
    layers.fire.kind = 'combat'
    layers.noise.kind = 'influence'
    layers.eyes.kind = 'visibility'
    layers.bodies.kind = 'occupancy'
    layers.worth.kind = 'assets'
    layers.loot.kind = 'resources'
    layers.scent.kind = 'diffusion'
    layers.realm = { kind = 'influence', coarse = 2 }
    layers.rumour = { kind = 'diffusion', coarse = 3 }
    layers.room.kind = 'clearance'
    layers.dead = { kind = 'body-count', half_life = 9 }
    layers.known = { kind = 'fog', side = 'red', combat = 'fire', visibility = 'eyes', memory = 5 }
    layers.heard = { kind = 'memory', of = 'noise', half_life = 3 }
    [kinds.soldier.layers]
    fire = { template = 'rifle', strength = 8 }
    noise = { template = 'legs' }
    eyes = { radius = 6, cone = 200 }
    bodies = {}
    scent = {}
    dead = {}
    realm = { template = 'legs' }
    rumour = {}
    [kinds.cart.layers]
    worth = { template = 'near', strength = 3 }
    loot = { template = 'near' }
    noise = { template = 'near', strength = 2 }
    bodies = {}
";

/// The channels whose values follow from where the units stand now.
pub(crate) const PRESENT: [&str; 10] = [
    "fire.red.own",
    "fire.blue.own",
    "noise",
    "eyes.red.visible",
    "eyes.blue.visible",
    "bodies.red.own",
    "worth.blue.own",
    "loot",
    "realm",
    "room",
];
/// Those that also follow from where they have been.
pub(crate) const PAST: [&str; 6] =
    ["eyes.red.unseen-for", "scent", "rumour", "dead", "known.enemy", "heard"];

pub(crate) fn rules(text: &str) -> Rules {
    Rules::new("rules.toml", text)
}

pub(crate) fn terrain() -> Terrain {
    let tile = |[x, y]: [i32; 2]| if (x * 7 + y * 3) % 11 == 0 { Tile::WALL } else { Tile::OPEN };
    Terrain::from_fn(Grid::squares(20, 14).unwrap(), tile).unwrap()
}

pub(crate) fn board() -> Board {
    Board::new(&rules(RULES), terrain()).unwrap()
}

/// The units of one frame. From each frame to the next some come, go, move, turn, weaken or change
/// their kind or side, some stay as they are, and their order changes.
pub(crate) fn frame(number: u64) -> Vec<Unit<'static>> {
    let unit = |id: u64| {
        let draw = |salt: u64, every: u64| {
            fastrand::Rng::with_seed((id << 40) + (salt << 32) + (number + id) / every)
        };
        let (kind, side) =
            (["soldier", "cart"][draw(1, 7).usize(..2)], ["red", "blue"][draw(2, 9).usize(..2)]);
        let (mut place, id) = (draw(3, 1 + id % 3), id * 1000);
        let unit = match place.bool() {
            true => Unit::new(id, kind, [place.i32(0..20), place.i32(0..14)]),
            false => Unit::at_point(id, kind, [place.f32() * 19.9, place.f32() * 13.9]),
        };
        let unit = unit.with_faction(side).with_facing(draw(4, 4).f32() * 360.0);
        (draw(5, 5).u8(..4) > 0).then(|| unit.with_strength(draw(6, 6).f32()))
    };
    let mut units: Vec<_> = (0..24).filter_map(unit).collect();
    fastrand::Rng::with_seed(number / 2).shuffle(&mut units);
    units
}

pub(crate) fn play(board: &mut Board, frames: std::ops::Range<u64>) {
    frames.for_each(|number| board.sync(frame(number), TICK).unwrap());
}

pub(crate) fn values(board: &Board, name: &str) -> Vec<f32> {
    let (view, mut values) = (board.view(name).unwrap(), Vec::new());
    board.terrain().grid().for_each_cell(|cell| values.push(view.get(cell)));
    values
}

#[track_caller]
pub(crate) fn assert_same(one: &Board, other: &Board, names: &[&str]) {
    for name in names {
        assert_eq!(values(one, name), values(other, name), "{name}");
    }
}

/// What the command prints for a scenario.
#[track_caller]
pub(crate) fn answers(text: &str) -> Value {
    let board = Board::load(&rules(text)).unwrap();
    serde_json::to_value(board.run(Explain::Nothing).unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn refusal(text: &str) -> String {
    Board::load(&rules(text))
        .and_then(|it| it.run(Explain::Nothing).map(drop))
        .unwrap_err()
        .to_string()
}
