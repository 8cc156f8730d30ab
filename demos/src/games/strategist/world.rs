//! The map: a river with bridges and a ford, lakes, and ridges with passes.

use anyhow::Result;
use defilade::prelude::*;
use fastrand::Rng;

pub(super) const WIDTH: i32 = 64;
pub(super) const HEIGHT: i32 = 40;
/// Blue's first base, and red's.
pub(super) const HOMES: [[i32; 2]; 2] = [[6, HEIGHT / 2], [WIDTH - 7, HEIGHT / 2]];
/// Where there is ore.
pub(super) const DEPOSITS: [[i32; 2]; 8] =
    [[7, 5], [8, 34], [23, 10], [22, 29], [41, 8], [42, 30], [56, 5], [55, 35]];

/// Only fliers cross it, but all see across.
pub const WATER: Tile = Tile::OPEN.with_cost(f32::INFINITY).with_cost_for(Class::FLYING, 1.0);
/// Walkers wade it slowly, and tracks cannot.
pub const FORD: Tile = WATER.with_cost_for(Class::WALKING, 3.0);
/// It blocks sight, and only fliers pass over it.
pub const WALL: Tile = Tile::WALL.with_cost_for(Class::FLYING, 1.0);

pub(super) fn generate(rng: &mut Rng) -> Result<Terrain> {
    let mut bank = WIDTH / 2 - 2;
    let mut meander = |_| {
        bank = (bank + rng.i32(-2..=2) / 2).clamp(WIDTH / 2 - 4, WIDTH / 2);
        bank
    };
    let banks: Vec<_> = (0..HEIGHT).map(&mut meander).collect();
    let [north, ford, south] = [4, 17, 30].map(|row| row + rng.i32(0..4));
    let passes = [(); 2].map(|()| [rng.i32(6..13), rng.i32(25..32)]);
    let lakes = [[21, rng.i32(17..22)], [42, rng.i32(17..22)]];
    let tile = |[x, y]: [i32; 2]| {
        let within = |first: i32, count: i32| (first..first + count).contains(&y);
        let is_lake = lakes.iter().any(|[lx, ly]| (x - lx).pow(2) + (y - ly).pow(2) < 8);
        let is_river = (0..4).contains(&(x - banks[y as usize]));
        let is_ridge = |column: i32, passes: [i32; 2]| {
            (column..column + 2).contains(&x) && !passes.iter().any(|&pass| within(pass, 3))
        };
        if is_river && within(ford, 3) {
            FORD
        } else if is_lake || is_river && !within(north, 2) && !within(south, 2) {
            WATER
        } else if is_ridge(14, passes[0]) || is_ridge(WIDTH - 16, passes[1]) {
            WALL
        } else {
            Tile::OPEN
        }
    };
    Ok(Terrain::from_fn(Grid::squares(WIDTH as u32, HEIGHT as u32)?, tile)?)
}
