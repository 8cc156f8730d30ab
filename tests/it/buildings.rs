//! Thin walls and floors are set once, and every crate obeys them.

use std::path::Path;
use std::time::Duration;

use defilade::grid::ThinWall;
use defilade::layers::{Passability, Search, Sound, TurnThreat};
use defilade::path::{Clearance, Components};
use defilade::prelude::*;
use defilade::save::Format;

use crate::war::Outcome;

const KINDS: [Kind; 4] =
    [Kind::Square4, Kind::Square8, Kind::Hex(Stagger::OddR), Kind::Hex(Stagger::EvenQ)];
const SECOND: Duration = Duration::from_secs(1);
const HERE: [i32; 2] = [4, 5];
const DOOR: [[i32; 2]; 2] = [[5, 5], [6, 5]];

/// Two floors, with a wall east of column 5 on the lower. Nothing joins the three parts yet.
fn house(kind: Kind) -> Outcome<Terrain> {
    let grid = Grid::new(kind, 12, 7)?.with_floors(2)?;
    let mut terrain = Terrain::new(grid.clone());
    let west = grid.positions().into_iter().filter(|&at| at[0] <= 5 && grid.floor_of(at) == 0);
    for edge in grid.border(west).edges().iter().filter(|edge| grid.cell(edge.outside).is_some()) {
        terrain.set_thin_wall(edge.inside, edge.outside, ThinWall::SOLID)?;
    }
    terrain.set_thin_wall(DOOR[0], DOOR[1], ThinWall::DOOR)?;
    Ok(terrain)
}

#[test]
fn nothing_passes_a_wall_or_a_ceiling_until_there_is_a_way() -> Outcome {
    for kind in KINDS {
        let mut terrain = house(kind)?;
        let grid = terrain.grid().clone();
        let mut stack = Stack::new(&terrain);
        for (name, reach) in [
            ("direct", Reach::Direct),
            ("walking", Reach::Walking(Class::WALKING)),
            ("sight", Reach::Sight),
        ] {
            let layer = stack.add(name, Influence::new(&terrain))?;
            stack[layer].insert(Source::new(
                &Template::new(Curve::Constant, 30.0)?.with_reach(reach),
                HERE,
            ))?;
        }
        let diffusion =
            stack.add("diffusion", Diffusion::new(&terrain).with_decay(0.1)?.with_blend(1.0)?)?;
        stack[diffusion].insert(HERE, 1.0)?;
        let mut field = FlowField::new(&terrain, &Goals::new([HERE]), Mix::new())?;
        let mut islands = Components::new(&terrain, Class::WALKING);

        // For each part of the house: west, east and upstairs.
        let mut check = |terrain: &Terrain, on_foot: [bool; 3], in_sight: [bool; 3]| -> Outcome {
            (0..30).try_for_each(|_| stack.update(terrain, SECOND))?;
            field.update(terrain, Mix::new())?;
            islands.update(terrain);
            let parts = |what: &str, right: [bool; 3], is_reached: &dyn Fn([i32; 2]) -> bool| {
                let mut found = [false; 3];
                for at in grid.positions() {
                    found[if grid.floor_of(at) == 1 { 2 } else { usize::from(at[0] > 5) }] |=
                        is_reached(at);
                }
                assert_eq!(found, right, "{what} on {kind:?}");
            };
            let direct = [true, true, false];
            for (name, right) in [
                ("direct", direct),
                ("walking", on_foot),
                ("sight", in_sight),
                ("diffusion", on_foot),
            ] {
                let layer = stack.resolve(name)?;
                parts(name, right, &|at| stack.value(layer, at).is_ok_and(|value| value > 0.0));
            }
            parts("a route", on_foot, &|at| Route::find(terrain, HERE, at, Mix::new()).is_ok());
            parts("a field", on_foot, &|at| field.distance(at).is_some());
            parts("an island", on_foot, &|at| islands.get(at) == islands.get(HERE));
            let range = MoveRange::new(terrain, &Turns::new(HERE, 30.0), Mix::new())?;
            parts("a range", on_foot, &|at| range.get(at).is_some());
            for (what, right, area) in [
                ("a walk", on_foot, Area::walk(terrain, HERE, 30.0)),
                ("a disc", direct, Area::disc(terrain, HERE, 30.0)),
            ] {
                let spots = Recipe::new().top(&stack, &area, 999)?;
                parts(what, right, &|at| spots.iter().any(|spot| spot.at == at));
            }
            let regions = Regions::find(terrain);
            assert_ne!(regions.region_at(HERE), regions.region_at([9, 3]), "{kind:?}");
            Ok(())
        };
        check(&terrain, [true, false, false], [true, false, false])?;
        terrain.set_thin_wall(DOOR[0], DOOR[1], ThinWall::WINDOW)?;
        check(&terrain, [true, false, false], [true, true, false])?;
        terrain.set_thin_wall(DOOR[0], DOOR[1], ThinWall::OPEN_DOOR)?;
        check(&terrain, [true, true, false], [true, true, false])?;
        terrain.set_ladder([9, 1], grid.on_floor([9, 1], 1), 2.0)?;
        check(&terrain, [true; 3], [true, true, false])?;
        for at in grid.within(grid.on_floor(HERE, 1), 1.0)? {
            terrain.set(at, Tile::AIR)?;
        }
        check(&terrain, [true; 3], [true; 3])?;
    }
    Ok(())
}

/// All that format 2 adds, with a noise and a look still pending.
fn game_of_format_2() -> Outcome<(Terrain, Stack)> {
    let mut terrain =
        Terrain::new(Grid::squares(12, 7)?.with_equal_diagonals(true).with_floors(2)?);
    let upstairs = terrain.grid().on_floor([9, 1], 1);
    terrain.set([1, 1], Tile::LOW_WALL)?;
    terrain.set([3, 3], Tile::OPEN.with_cost(4.0))?;
    terrain.set([upstairs[0] + 1, upstairs[1]], Tile::AIR)?;
    terrain.set_ladder([9, 1], upstairs, 2.0)?;
    terrain.set_toll_for([0, 0], [1, 0], Class::TRACKED, 3.0)?;
    terrain.set_thin_wall(DOOR[0], DOOR[1], ThinWall::DOOR)?;
    terrain.set_thin_wall([2, 2], [2, 3], ThinWall::LOW)?;
    let range = MoveRange::new(&terrain, &Turns::new(HERE, 2.0), Mix::new())?;

    let mut stack = Stack::new(&terrain);
    stack.add("ground", Passability::new(&terrain))?;
    stack.add("room", Clearance::new(&terrain, Class::WALKING))?;
    let sound = stack.add("sound", Sound::new(&terrain).with_fade(1.0)?)?;
    let search = stack.add("search", Search::new(&terrain, Class::WALKING, 2.0)?)?;
    let threat = stack.add("threat", TurnThreat::new(&terrain))?;
    stack[threat].add(&terrain, &range, &Template::new(Curve::Constant, 2.0)?, 3.0)?;
    stack[sound].emit(HERE, 8.0)?;
    stack[search].seen_at(HERE)?;
    stack.update(&terrain, SECOND)?;
    stack[sound].emit(upstairs, 5.0)?;
    stack[search].rule_out([HERE])?;
    Ok((terrain, stack))
}

/// The file was saved from [`game_of_format_2`]. Never write it again.
#[test]
fn the_file_of_format_2_opens_whole() -> Outcome {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("saves/format-2-house.defilade");
    let (terrain, mut stack) = game_of_format_2()?;
    let (loaded_terrain, mut loaded, ()): (Terrain, Stack, ()) = Format::new().load(path)?;
    assert_eq!(loaded_terrain, terrain);
    // A unit that walked through the shut door would threaten this cell.
    assert_eq!(loaded.value(loaded.resolve("threat")?, [8, 5])?, 0.0);
    for _ in 0..2 {
        for name in ["ground.walking.hardness", "room", "sound", "search", "threat"] {
            for at in terrain.grid().positions() {
                let [found, right] = [&loaded, &stack].map(|it| it.value(it.resolve(name)?, at));
                assert_eq!(found?, right?, "{name} at {at:?}");
            }
        }
        stack.update(&terrain, SECOND)?;
        loaded.update(&loaded_terrain, SECOND)?;
    }
    Ok(())
}
