//! The skirmish's rules, and its simple AI.

use defilade::maps::Reader;
use defilade::prelude::*;
use defilade_demos::games::skirmish::Order::{Hold, Shoot, Step};
use defilade_demos::games::skirmish::Role::{Melee, Rifle, Sniper};
use defilade_demos::games::skirmish::Side::{Blue, Red};
use defilade_demos::games::skirmish::{
    Battle, Commander, Game, Ground, Order, Outcome, Role, Side, Simple, TIME_LIMIT, Tactics,
};

fn text(rows: &str) -> Terrain {
    Reader::new().text(rows).unwrap()
}

fn field(soldiers: &[(Side, Role, [i32; 2])]) -> Battle {
    let rows = "..............\n...#..........\n3.............";
    Battle::new(text(rows), soldiers.iter().copied(), 1)
}

fn simple_order(battle: &Battle, id: usize) -> Order {
    Simple::new(battle.terrain()).order(battle, &battle.soldiers()[id]).unwrap()
}

#[test]
fn a_shot_needs_range_sight_and_an_enemy_and_a_step_needs_open_ground_next_door() {
    let mut battle = field(&[
        (Blue, Rifle, [2, 1]),
        (Blue, Rifle, [2, 0]),
        (Red, Rifle, [4, 1]),
        (Red, Rifle, [8, 0]),
        (Red, Rifle, [9, 0]),
    ]);
    let before = battle.soldiers().to_vec();
    let behind_a_wall = [Shoot(2), Shoot(3)];
    let too_far = [Hold, Shoot(4)];
    let others = [Shoot(1), Shoot(99), Step([3, 1]), Step([0, 1]), Step([2, 1])];
    for [a, b] in others.map(|order| [order, Shoot(3)]).into_iter().chain([behind_a_wall, too_far])
    {
        assert!(battle.play(&[a, b, Hold, Hold, Hold]).is_err(), "{a:?}, {b:?}");
        assert_eq!((battle.soldiers(), battle.ticks()), (&before[..], 0));
    }
    assert!(battle.play(&[Hold]).is_err());
    battle.play(&[Step([1, 1]), Shoot(3), Hold, Hold, Hold]).unwrap();
    assert_eq!((battle.soldiers()[0].at, battle.soldiers()[3].health), ([1, 1], 88));
}

#[test]
fn a_weapon_fires_once_a_reload_and_a_shot_takes_the_time_of_a_step() {
    for (role, reload) in [(Melee, 10), (Rifle, 10), (Sniper, 25)] {
        let mut battle = field(&[(Blue, role, [6, 0]), (Red, Melee, [7, 0])]);
        let (mut shots, mut ready) = (Vec::new(), Vec::new());
        for tick in 0..=2 * reload {
            ready.extend(battle.clone().play(&[Step([5, 0]), Hold]).map(|()| tick));
            match battle.play(&[Shoot(1), Hold]) {
                Ok(()) => shots.push(tick),
                Err(_) => battle.play(&[Hold, Hold]).unwrap(),
            }
        }
        assert_eq!((&shots[..], &ready[..2]), (&[0, reload, 2 * reload][..], &[0, 3][..]));
    }
}

#[test]
fn shots_land_together_and_where_the_target_stood() {
    let mut battle = field(&[(Blue, Sniper, [0, 0]), (Red, Sniper, [10, 0])]);
    battle.play(&[Shoot(1), Shoot(0)]).unwrap();
    (1..25).for_each(|_| battle.play(&[Hold, Hold]).unwrap());
    let mut flight = battle.clone();
    flight.play(&[Shoot(1), Step([11, 0])]).unwrap();
    assert_eq!((flight.outcome(), flight.soldiers()[1].at), (Some(Outcome::Won(Blue)), [10, 0]));
    battle.play(&[Shoot(1), Shoot(0)]).unwrap();
    assert_eq!(battle.outcome(), Some(Outcome::Draw));
}

#[test]
fn all_have_one_speed_which_follows_the_length_and_cost_of_a_step() {
    let steps_in_300_ticks = |role, ends: [[i32; 2]; 2]| {
        let (mut battle, mut steps) = (field(&[(Blue, role, ends[0]), (Red, role, [13, 0])]), 0);
        for _ in 0..300 {
            let is_ready = battle.soldiers()[0].is_ready();
            steps += usize::from(is_ready);
            battle.play(&[if is_ready { Step(ends[steps % 2]) } else { Hold }, Hold]).unwrap();
        }
        steps
    };
    for role in Role::ALL {
        let walks = [[[0, 0], [1, 0]], [[0, 0], [1, 1]], [[0, 1], [0, 2]]];
        assert_eq!(walks.map(|ends| steps_in_300_ticks(role, ends)), [100, 71, 50]);
    }
}

#[test]
fn a_cell_that_two_want_goes_to_either_and_a_file_moves_up_together() {
    let gets_it = |seed| {
        let soldiers = [(Blue, Melee, [0, 0]), (Blue, Melee, [1, 0]), (Red, Melee, [3, 0])];
        let mut battle = Battle::new(text("...."), soldiers, seed);
        battle.play(&[Step([1, 0]), Step([2, 0]), Step([2, 0])]).unwrap();
        let columns: Vec<_> = battle.soldiers().iter().map(|soldier| soldier.at[0]).collect();
        assert!(columns == [1, 2, 3] || columns == [0, 1, 2], "{columns:?}");
        columns[1] == 2
    };
    let blue = (0..1000).filter(|&seed| gets_it(seed)).count();
    assert!((450..=550).contains(&blue), "{blue}");
}

#[test]
fn a_game_that_runs_out_of_time_is_a_draw_whoever_leads() {
    let mut battle = field(&[(Blue, Melee, [0, 0]), (Blue, Melee, [1, 0]), (Red, Sniper, [9, 0])]);
    (0..TIME_LIMIT).for_each(|_| battle.play(&[Hold; 3]).unwrap());
    assert_eq!(battle.outcome(), Some(Outcome::Draw));
    assert!(battle.play(&[Hold; 3]).is_err());
}

#[test]
fn the_simple_ai_shoots_the_weakest_that_it_can_hit() {
    let mut battle = field(&[
        (Blue, Rifle, [6, 1]),
        (Red, Melee, [7, 1]),
        (Red, Rifle, [11, 1]),
        (Red, Sniper, [2, 1]),
        (Red, Sniper, [13, 1]),
    ]);
    assert_eq!(simple_order(&battle, 0), Shoot(2));
    battle.play(&[Shoot(2), Hold, Hold, Hold, Hold]).unwrap();
    assert_eq!(simple_order(&battle, 0), Hold);
}

#[test]
fn the_simple_ai_goes_for_the_nearest_on_foot_and_round_its_friends() {
    let soldiers = [(Blue, Melee, [4, 0]), (Red, Melee, [4, 2]), (Red, Melee, [8, 0])];
    let battle = Battle::new(text(".........\n.########\n........."), soldiers, 1);
    assert_eq!(simple_order(&battle, 0), Step([5, 0]));

    let battle = field(&[(Blue, Melee, [6, 0]), (Blue, Rifle, [7, 0]), (Red, Melee, [12, 0])]);
    assert!([Step([7, 1]), Step([6, 1])].contains(&simple_order(&battle, 0)));
}

#[test]
fn squads_are_alike_and_start_apart_on_joined_ground() {
    let islands = Ground::new(text(&"........#..\n".repeat(3))).unwrap();
    for (ground, is_roomy) in [(Ground::outpost().unwrap(), true), (islands, false)] {
        for seed in 0..20 {
            let battle = ground.deploy(seed, Blue).unwrap();
            for (side, role) in [Blue, Red].into_iter().flat_map(|s| Role::ALL.map(|r| (s, r))) {
                assert_eq!(battle.squad(side).filter(|soldier| soldier.role == role).count(), 4);
            }
            let soldiers = battle.soldiers();
            let walk = |to| Route::find(battle.terrain(), soldiers[0].at, to, Mix::new());
            for soldier in soldiers {
                assert_eq!(battle.soldier_at(soldier.at), Some(soldier));
                assert!(walk(soldier.at).is_ok());
            }
            assert!(!is_roomy || walk(soldiers[12].at).unwrap().cost() > 20.0);
        }
    }
}

#[test]
fn with_one_ai_on_both_sides_swapping_the_squads_swaps_every_soldiers_fate() {
    let ground = Ground::outpost().unwrap();
    for seed in 0..6 {
        let [one, mut other] = [Blue, Red].map(|first| {
            let battle = ground.deploy(seed, first).unwrap();
            let mut game = Game::new(battle, Commander::Simple, Tactics::default()).unwrap();
            assert_ne!(game.finish().unwrap(), Outcome::Draw);
            game.battle().soldiers().iter().map(|one| (one.at, one.health)).collect::<Vec<_>>()
        });
        other.rotate_left(12);
        assert_eq!(one, other, "seed {seed}");
    }
}
