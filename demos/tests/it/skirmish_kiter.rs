//! The kiter's habits.

use defilade::prelude::*;
use defilade_demos::games::skirmish::Order::{Hold, Shoot, Step};
use defilade_demos::games::skirmish::Role::{Melee, Rifle, Sniper};
use defilade_demos::games::skirmish::Side::{Blue, Red};
use defilade_demos::games::skirmish::{Battle, Kiter, Order, Role, Side};

fn corridor(soldiers: &[(Side, Role, i32)]) -> Battle {
    let soldiers = soldiers.iter().map(|&(side, role, column)| (side, role, [column, 0]));
    Battle::new(Terrain::new(Grid::squares(60, 1).unwrap()), soldiers, 1)
}

fn orders(battle: &Battle) -> Vec<Order> {
    let mut orders = vec![Hold; battle.soldiers().len()];
    Kiter::new(battle).command(battle, Red, &mut orders).unwrap();
    orders
}

/// Plays these orders, and then lets some ticks pass.
fn play(battle: &mut Battle, orders: &[Order], ticks: u32) {
    battle.play(orders).unwrap();
    (1..ticks).for_each(|_| battle.play(&vec![Hold; orders.len()]).unwrap());
}

#[test]
fn two_shots_kill_a_sniper_so_the_third_goes_elsewhere() {
    let red = [0, 1, 2].map(|column| (Red, Sniper, column));
    let orders = orders(&corridor(&[&red[..], &[(Blue, Rifle, 9), (Blue, Sniper, 10)]].concat()));
    let shots = [3, 4].map(|enemy| orders.iter().filter(|&&order| order == Shoot(enemy)).count());
    assert_eq!(shots, [1, 2]);
}

#[test]
fn a_rifle_reloads_away_from_a_melee_unit_but_from_a_rifle_only_when_wounded() {
    let after_a_shot = |enemy, hits| {
        let mut battle = corridor(&[(Red, Rifle, 10), (Blue, enemy, 13), (Red, Melee, 0)]);
        (0..hits).for_each(|_| play(&mut battle, &[Hold, Shoot(0), Hold], 10));
        play(&mut battle, &[Shoot(1), Hold, Hold], 3);
        orders(&battle)[0]
    };
    assert_eq!(after_a_shot(Melee, 0), Step([9, 0]));
    assert_eq!(after_a_shot(Rifle, 4), Hold);
    assert_eq!(after_a_shot(Rifle, 5), Step([9, 0]));
}

#[test]
fn the_leader_waits_for_a_straggler() {
    let mut battle = corridor(&[(Red, Rifle, 0), (Red, Rifle, 12), (Blue, Melee, 59)]);
    let mut kiter = Kiter::new(&battle);
    for _ in 0..90 {
        let mut orders = [Hold; 3];
        kiter.command(&battle, Red, &mut orders).unwrap();
        battle.play(&orders).unwrap();
    }
    let [last, first] = [0, 1].map(|id| battle.soldiers()[id].at[0]);
    assert!(last == 30 && first - last <= 4, "{last} and {first}");
}
