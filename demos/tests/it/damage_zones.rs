use defilade_demos::games::damage_zones::DamageZones;

use crate::{distance, headless_run, played};

#[test]
fn the_headless_run() {
    insta::assert_snapshot!(headless_run::<DamageZones>());
}

fn cells() -> impl Iterator<Item = [i32; 2]> {
    (0..30).flat_map(|y| (0..48).map(move |x| [x, y]))
}

#[test]
fn zones_weaken_with_distance_and_add_up() {
    let game = played::<DamageZones>(2, 0).game;
    for at in cells() {
        let share = |&(enemy, _): &_| 10.0 * (1.0 - distance(enemy, at) / 6.0).max(0.0);
        let sum: f32 = game.enemies.iter().map(share).sum();
        assert!((game.damage_at(at) - sum).abs() < 0.01, "{at:?}");
    }
}

#[test]
fn the_autopilot_takes_no_more_damage_than_any_way_must() {
    let mut harmful_crossings = 0;
    for seed in 0..6 {
        let mut playback = played::<DamageZones>(seed, 0);
        let game = &playback.game;
        // Bellman and Ford's relaxation, over damage alone.
        let mut least = std::collections::BTreeMap::from([(game.ship, 0.0)]);
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            for [x, y] in cells() {
                let beside = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
                let before = beside.iter().filter_map(|at| least.get(at).copied());
                let offer = before.fold(f32::INFINITY, f32::min) + game.damage_at([x, y]);
                if offer < least.get(&[x, y]).copied().unwrap_or(f32::INFINITY) {
                    least.insert([x, y], offer);
                    has_fallen = true;
                }
            }
        }
        let (least, mut entered) = (least[&game.beacon], 0.0);
        while playback.game.beacons == 0 {
            assert!(playback.ticks() < 300);
            playback.tick().unwrap();
            entered += playback.game.damage_at(playback.game.ship);
        }
        assert_eq!(playback.game.taken, entered);
        assert!((entered - least).abs() < 0.01, "seed {seed}: {entered} against {least}");
        harmful_crossings += usize::from(least > 0.0);
    }
    assert!(harmful_crossings > 0);
}
