//! A small RTS that plays fights out, to judge forecasts by.
//!
//! It shares no logic with the crate, and only reads the fields of its fighters. Units move on a
//! plane, jostle each other, pick targets by a [`Doctrine`], and fire whole shots that may overkill.

use defilade_army::{Body, Fighter, Side, Weapon};
use defilade_grid::Class;
use fastrand::Rng;

use crate::distance;

const GROUND: &[Class] = &[Class::WALKING];
const AIR: &[Class] = &[Class::FLYING];
const LIGHT: u32 = 1;
const ARMORED: u32 = 2;

/// Price, health, armour, radius, speed, attributes, whether it flies, and weapons.
type Kind = (u32, f32, f32, f32, f32, u32, bool, &'static [Weapon]);

/// Numbers like those of StarCraft II's units.
#[rustfmt::skip]
const KINDS: [Kind; 11] = [
    (50, 45.0, 0.0, 0.375, 3.15, LIGHT, false, &[Weapon::new(6.0, 0.61, 5.0)]),
    (125, 125.0, 1.0, 0.56, 3.15, ARMORED, false,
        &[Weapon::new(10.0, 1.07, 6.0).with_targets(GROUND).with_bonus(10.0, ARMORED)]),
    (35, 35.0, 0.0, 0.375, 4.13, LIGHT, false, &[Weapon::new(5.0, 0.5, 0.1).with_targets(GROUND)]),
    (100, 150.0, 1.0, 0.5, 3.15, LIGHT, false,
        &[Weapon::new(8.0, 0.86, 0.1).with_targets(GROUND).with_hits(2)]),
    (175, 160.0, 1.0, 0.625, 4.13, ARMORED, false, &[Weapon::new(13.0, 1.34, 6.0).with_bonus(5.0, ARMORED)]),
    (100, 145.0, 1.0, 0.625, 3.15, ARMORED, false, &[Weapon::new(16.0, 1.43, 4.0).with_targets(GROUND)]),
    (150, 90.0, 0.0, 0.625, 3.15, LIGHT, false, &[Weapon::new(12.0, 0.59, 5.0)]),
    (275, 175.0, 1.0, 0.875, 0.0, ARMORED, false,
        &[Weapon::new(40.0, 2.14, 13.0).with_targets(GROUND).with_bonus(30.0, ARMORED).with_min_range(2.0)]),
    (225, 135.0, 0.0, 0.75, 3.85, ARMORED, true, &[Weapon::new(10.0, 1.43, 9.0).with_targets(AIR).with_hits(2)]),
    (250, 140.0, 0.0, 0.75, 3.85, LIGHT, true, &[Weapon::new(12.0, 0.89, 6.0).with_targets(GROUND).with_hits(2)]),
    (500, 400.0, 1.0, 1.0, 2.62, ARMORED, false, &[
        Weapon::new(30.0, 0.91, 7.0).with_targets(GROUND).with_hits(2),
        Weapon::new(6.0, 2.14, 10.0).with_targets(AIR).with_hits(4).with_bonus(6.0, LIGHT),
    ]),
];

pub(crate) fn unit(kind: usize, point: [f32; 2]) -> Fighter<'static> {
    let (_, health, armor, radius, speed, attributes, flies, weapons) = KINDS[kind];
    Fighter::new(Body::new(point, radius), health, weapons)
        .with_armor(armor)
        .with_speed(speed)
        .with_attributes(attributes)
        .with_class(if flies { Class::FLYING } else { Class::WALKING })
}

/// Two armies of up to four kinds each, partly wounded, one costing up to 1.4 times the other. In
/// half of them, a third of the units lag far behind.
pub(crate) fn any_fight(rng: &mut Rng) -> [Vec<Fighter<'static>>; 2] {
    let (budget, apart) = (rng.u32(800..2000), 5.0 + 6.0 * rng.f32());
    [-1.0, 1.0].map(|side| {
        let kinds: Vec<_> = (0..rng.usize(2..=4)).map(|_| rng.usize(..KINDS.len())).collect();
        let (mut left, mut army) = ((budget * rng.u32(100..=140) / 100) as i32, Vec::new());
        let lag = if rng.bool() { 20.0 * rng.f32() } else { 0.0 };
        while left > 0 {
            let kind = kinds[rng.usize(..kinds.len())];
            let depth = apart + 5.0 * rng.f32() + if rng.u8(..3) == 0 { lag } else { 0.0 };
            let mut fighter = unit(kind, [side * depth, 10.0 * rng.f32()]);
            fighter.health *= (0.4 + rng.f32()).min(1.0);
            army.push(fighter);
            left -= KINDS[kind].0 as i32;
        }
        army
    })
}

/// Which of the enemies in range a side's units shoot. With none in range, they walk at the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doctrine {
    /// The nearest, until it dies or leaves. The forecast assumes this one.
    Nearest,
    /// Any, until it dies or leaves.
    Any,
    /// For each shot, the one with least health.
    Weakest,
    /// For each shot, the one that deals most damage for its health.
    Deadliest,
}

struct Soldier {
    doctrine: Doctrine,
    unit: Fighter<'static>,
    side: usize,
    reload: f32,
    target: Option<usize>,
    is_moving: bool,
}

const TICK: f32 = 0.1;

fn gap(one: &Fighter<'_>, other: &Fighter<'_>) -> f32 {
    let [x, y] = [0, 1].map(|axis| one.body.point[axis] - other.body.point[axis]);
    (x * x + y * y).sqrt() - one.body.radius - other.body.radius
}

/// Moves a unit towards a point, or away from it by a negative length.
fn shift(unit: &mut Fighter<'_>, to: [f32; 2], length: f32) {
    let from = unit.body.point;
    let share = length / distance(from, to).max(0.01);
    unit.body.point = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
}

/// The winner, with the share of its health that is left. `None` if there is none in two minutes.
pub(crate) fn play(
    rng: &mut Rng,
    armies: &[Vec<Fighter<'static>>; 2],
    doctrines: [Doctrine; 2],
) -> Option<(Side, f32)> {
    let soldier = |side: usize, unit| Soldier {
        doctrine: doctrines[side],
        unit,
        side,
        reload: 0.0,
        target: None,
        is_moving: false,
    };
    let mut all: Vec<_> =
        (0..2).flat_map(|side| armies[side].iter().map(move |&it| soldier(side, it))).collect();
    for _ in 0..(120.0 / TICK) as u32 {
        let living: Vec<_> = (0..all.len()).filter(|&it| all[it].unit.health > 0.0).collect();
        let side = all[*living.first()?].side;
        if living.iter().all(|&it| all[it].side == side) {
            let left: f32 = living.iter().map(|&it| all[it].unit.health).sum();
            let whole: f32 = armies[side].iter().map(|it| it.health).sum();
            return Some(([Side::Ours, Side::Theirs][side], left / whole));
        }
        let hits: Vec<_> =
            living.iter().filter_map(|&it| act(rng, &mut all, &living, it)).collect();
        hits.into_iter().for_each(|(target, damage)| all[target].unit.health -= damage);
        jostle(&mut all, &living);
    }
    None
}

/// One soldier's tick. Returns the target and the damage of its shot, if it fires.
fn act(rng: &mut Rng, all: &mut [Soldier], living: &[usize], me: usize) -> Option<(usize, f32)> {
    let unit = all[me].unit;
    let weapon_for = |other: usize| {
        let (target, is_enemy) = (&all[other].unit, all[other].side != all[me].side);
        let weapon = unit.weapons.iter().find(|it| is_enemy && it.can_target(target.class))?;
        let gap = gap(&unit, target).max(0.0);
        (target.health > 0.0 && gap >= weapon.min_range).then_some((other, weapon, gap))
    };
    let kept = all[me].target.and_then(weapon_for).filter(|(_, weapon, gap)| *gap <= weapon.range);
    let doctrine = all[me].doctrine;
    let is_loyal = matches!(doctrine, Doctrine::Nearest | Doctrine::Any) || all[me].reload > TICK;
    let found = kept.filter(|_| is_loyal).or_else(|| {
        let key = |&(other, weapon, gap): &(usize, &Weapon, f32)| {
            let (target, is_far) = (&all[other].unit, gap > weapon.range);
            let rank = match if is_far { Doctrine::Nearest } else { doctrine } {
                Doctrine::Nearest => gap,
                Doctrine::Any => rng.f32(),
                Doctrine::Weakest => target.health,
                Doctrine::Deadliest => target.health / target.worth,
            };
            (is_far, rank.to_bits())
        };
        living.iter().filter_map(|&other| weapon_for(other)).min_by_key(key)
    });
    all[me].reload = all[me].reload.max(0.0) - TICK;
    let (target, weapon, gap) = found?;
    (all[me].target, all[me].is_moving) = (Some(target), gap > weapon.range);
    let enemy = all[target].unit;
    if all[me].is_moving {
        shift(&mut all[me].unit, enemy.body.point, (unit.speed * TICK).min(gap));
        return None;
    }
    (all[me].reload <= 0.0).then(|| {
        all[me].reload += weapon.cooldown * (0.9 + 0.2 * rng.f32());
        let bonus = if weapon.bonus_against & enemy.attributes > 0 { weapon.bonus } else { 0.0 };
        (target, (weapon.damage + bonus - enemy.armor).max(0.5) * f32::from(weapon.hits))
    })
}

/// Pushes each walker that is on the move out of the other walkers.
fn jostle(all: &mut [Soldier], living: &[usize]) {
    for &me in living {
        if all[me].is_moving && all[me].unit.speed > 0.0 && all[me].unit.class == Class::WALKING {
            for &other in living {
                let (gap, them) = (gap(&all[me].unit, &all[other].unit), all[other].unit);
                if other != me && gap < 0.0 && them.class == Class::WALKING {
                    shift(&mut all[me].unit, them.body.point, gap / 2.0);
                }
            }
        }
    }
}
