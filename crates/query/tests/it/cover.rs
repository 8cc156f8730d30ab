//! Cover, peeking and flanking, against geometry in world coordinates.

use defilade_grid::{Class, Cover, Kind, Terrain, ThinWall, Topology};
use defilade_influence::Stack;
use defilade_query::{Area, QueryError, Recipe, Term, cover_against, flanks, line_of_fire};
use defilade_testkit::{config, drawn, pick};
use defilade_vision::{Sight, line_of_sight};
use proptest::prelude::*;

use crate::worlds::any_building;

type Pos = [i32; 2];

/// One side of a cell.
struct Side {
    /// The unit vector from the centre through the middle of the side.
    normal: [f32; 2],
    across: Option<Pos>,
    cover: Cover,
}

fn dot(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

fn offset(terrain: &Terrain, from: Pos, to: Pos) -> [f32; 2] {
    let [from, to] = [from, to].map(|at| terrain.grid().center_of(at));
    [to[0] - from[0], to[1] - from[1]]
}

fn sides(terrain: &Terrain, at: Pos) -> Vec<Side> {
    let grid = terrain.grid();
    let side = |next| {
        let across = grid.wrapped_cell(next).map(|cell| grid.position(cell)).filter(|&it| it != at);
        let cover = across
            .map(|it| terrain.get(it).unwrap().cover().max(terrain.thin_wall(at, it).cover()));
        Side { normal: offset(terrain, at, next), across, cover: cover.unwrap_or(Cover::None) }
    };
    grid.ring(at, 1).map(side).filter(|side| dot(side.normal, side.normal) < 1.1).collect()
}

/// The sides whose lines, half a step from the centre, the other position lies beyond.
fn sides_facing(terrain: &Terrain, at: Pos, other: Pos) -> Vec<Side> {
    let [from, to] = [at, other].map(|at| terrain.grid().on_ground(at));
    let way = offset(terrain, from, terrain.grid().nearest_image(from, to));
    sides(terrain, at).into_iter().filter(|side| dot(side.normal, way) > 0.51).collect()
}

fn slow_cover(terrain: &Terrain, at: Pos, shooter: Pos) -> Cover {
    sides_facing(terrain, at, shooter).iter().map(|side| side.cover).max().unwrap_or(Cover::None)
}

/// A unit's own cell, and those that it may lean into.
fn stances(terrain: &Terrain, at: Pos, other: Pos) -> Vec<Pos> {
    let (grid, facing) = (terrain.grid(), sides_facing(terrain, at, other));
    let mut steps = Vec::new();
    terrain.moves_out(grid.locate(at).unwrap(), Class::WALKING, |step| {
        steps.extend((step.length == 1.0).then(|| grid.position(step.cell)));
    });
    // Sides that meet at a corner are 90° apart on squares, and 60° on hexes.
    let meets = |a: &Side, b: &Side| (-0.1..0.6).contains(&dot(a.normal, b.normal));
    let is_by_cover =
        |side: &Side| facing.iter().any(|it| it.cover == Cover::Full && meets(it, side));
    let leans = sides(terrain, at).into_iter().filter(is_by_cover).filter_map(|side| side.across);
    leans.filter(|to| steps.contains(to)).chain([at]).collect()
}

fn slow_shots(terrain: &Terrain, from: Pos, target: Pos, weapon: Sight) -> Vec<[Pos; 2]> {
    let [start, end] = [from, target].map(|at| terrain.grid().locate(at).unwrap());
    let mut shots = Vec::new();
    if terrain.grid().plan_distance(start, end) <= weapon.radius() {
        for muzzle in stances(terrain, from, target) {
            shots.extend(stances(terrain, target, from).into_iter().map(|aim| [muzzle, aim]));
        }
    }
    shots.retain(|&[from, to]| line_of_sight(terrain, from, to, weapon.with_radius(99.0)).unwrap());
    shots
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn cover_and_lines_of_fire_follow_the_geometry(
        terrain in any_building(10),
        places: [usize; 3],
        ranges in [0f32..12.0, 0f32..12.0],
        radius in 0f32..14.0,
    ) {
        let (terrain, grid) = (&terrain, terrain.grid());
        let [ours, theirs] = ranges.map(Sight::new);
        let [asker, others @ ..] = places.map(|number| pick(grid, number));
        let enemies = others.map(|at| (at, theirs));
        let (stack, area) = (Stack::new(terrain), Area::disc(terrain, asker, radius).with_shooters(&enemies));
        let scores = |term| Recipe::of(term).scores(&stack, &area).unwrap();
        let terms = [Term::cover(), Term::shots(ours), Term::flanks(ours)].map(scores);

        for at in terms[0].iter().map(|spot| spot.at) {
            let (mut worst, mut shots, mut flanked) = (Cover::Full, 0.0, 0.0);
            for enemy in others {
                let (cover, possible) = (slow_cover(terrain, at, enemy), slow_shots(terrain, at, enemy, ours));
                prop_assert_eq!(cover_against(terrain, at, enemy)?, cover);
                let shot = line_of_fire(terrain, at, enemy, ours)?;
                prop_assert!(shot.map_or(possible.is_empty(), |shot| possible.contains(&shot)), "{at:?} at {enemy:?}");
                prop_assert_eq!(shot == Some([at, enemy]), possible.contains(&[at, enemy]));
                let is_flanked = shot.is_some() && slow_cover(terrain, enemy, at) == Cover::None;
                prop_assert_eq!(flanks(terrain, at, enemy, ours)?, is_flanked);

                if !slow_shots(terrain, enemy, at, theirs).is_empty() {
                    worst = worst.min(cover);
                }
                shots += f32::from(shot.is_some());
                flanked += f32::from(is_flanked);
            }
            let expected = [worst as u8 as f32 / 2.0, shots, flanked].map(Some);
            prop_assert_eq!(terms.each_ref().map(|scores| scores.get(at)), expected, "at {:?}", at);
        }
    }
}

#[test]
fn two_units_at_corners_can_shoot_each_other_by_both_leaning() {
    let terrain = drawn(Kind::Square8, ".......\n.#####.");
    let (left, right, rifle) = ([0, 1], [6, 1], Sight::new(6.0));
    assert_eq!(line_of_fire(&terrain, left, right, rifle), Ok(Some([[0, 0], [6, 0]])));
    assert_eq!(line_of_fire(&terrain, right, left, rifle), Ok(Some([[6, 0], [0, 0]])));
    assert_eq!(line_of_fire(&terrain, left, right, Sight::new(5.9)), Ok(None));
    assert_eq!(cover_against(&terrain, right, left), Ok(Cover::Full));
    assert_eq!(
        [left, [6, 0]].map(|from| flanks(&terrain, from, right, rifle)),
        [Ok(false), Ok(true)]
    );
}

#[test]
fn a_unit_cannot_lean_through_a_window() {
    let mut terrain = drawn(Kind::Square8, ".......\n.#####.");
    terrain.set_thin_wall([0, 0], [0, 1], ThinWall::WINDOW).unwrap();
    assert_eq!(line_of_fire(&terrain, [0, 1], [6, 1], Sight::new(9.0)), Ok(None));
}

#[test]
fn terms_need_enemies_on_the_map_and_a_sound_weapon() {
    let terrain = drawn(Kind::Square8, "...");
    let (stack, map) = (Stack::new(&terrain), Area::map(&terrain));
    let best = |term, area: &Area| Recipe::of(term).best(&stack, area).map(|it| it.unwrap().score);
    assert_eq!(best(Term::cover(), &map), Err(QueryError::NoShooters));
    assert_eq!(best(Term::cover(), &map.clone().with_shooters(&[])), Ok(1.0));
    let lost = [([3, 0], Sight::new(1.0))];
    assert!(matches!(best(Term::cover(), &map.with_shooters(&lost)), Err(QueryError::OffMap(_))));
    assert!(Recipe::of(Term::shots(Sight::new(-1.0))).check().is_err());
}
