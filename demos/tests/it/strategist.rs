use defilade::layers::Knowledge;
use defilade::prelude::*;
use defilade_demos::Demo;
use defilade_demos::games::strategist::{BLUE, FORD, Job, Strategist, WALL, WATER};

use crate::{headless_run, played};

#[test]
fn the_headless_run() {
    insta::assert_snapshot!(headless_run::<Strategist>());
}

#[test]
fn each_class_keeps_to_its_ground_and_blue_knows_only_what_it_has_seen() {
    let mut playback = played::<Strategist>(2, 0);
    assert_eq!(playback.game.contacts().count(), 0);
    let (mut overflights, mut sightings, mut guesses) = (0, 0, 0);
    for _ in 0..400 {
        playback.tick().unwrap();
        let game = &playback.game;
        for unit in &game.troopers {
            let tile = game.terrain.get(unit.at).unwrap();
            let is_barred = [WATER, WALL].contains(&tile);
            assert!(unit.job == Job::Scout || !is_barred);
            assert!(unit.job != Job::Attack || tile != FORD);
            overflights += usize::from(is_barred);
        }
        let in_sight = |at| game.knowledge(at) == Knowledge::Visible;
        let seen =
            game.troopers.iter().filter(|unit| unit.side != BLUE && in_sight(unit.at)).count();
        assert_eq!(game.contacts().filter(|contact| contact.in_sight).count(), seen);
        sightings += seen;
        guesses += game.contacts().count() - seen;
    }
    assert!(overflights > 0 && sightings > 0 && guesses > 0);
    assert!(playback.game.ore > 0.0, "blue has expanded");
}

#[test]
fn a_red_base_counts_from_when_blue_first_sees_it() {
    let mut playback = played::<Strategist>(1, 0);
    let home = playback.game.bases.iter().find(|base| base.side != BLUE).unwrap().at;
    let worth = |game: &Strategist| game.scene("assets").unwrap().value(home).unwrap();
    while playback.game.knowledge(home) == Knowledge::Unknown {
        assert!(worth(&playback.game) == 0.0 && playback.ticks() < 1000);
        playback.tick().unwrap();
    }
    playback.tick().unwrap();
    assert_eq!(worth(&playback.game), 2.0);
}

#[test]
fn each_goal_is_the_most_desirable_cell() {
    let game = played::<Strategist>(3, 120).game;
    for (layer, goal) in ["attack", "defend", "expand", "scout"].into_iter().zip(game.goals) {
        let scene = game.scene(layer).unwrap();
        let values = game.terrain.grid().positions().into_iter().filter_map(|at| scene.value(at));
        assert_eq!(scene.value(goal.unwrap()), values.reduce(f32::max), "{layer}");
    }
}

#[test]
fn the_passes_and_crossings_are_chokes() {
    for seed in 0..5 {
        let game = played::<Strategist>(seed, 0).game;
        // The gaps between the lakes and the river are chokes too, but wider ones.
        let count = |columns: std::ops::Range<i32>| {
            let narrow = game.regions().chokes().filter(|choke| choke.positions().len() <= 3);
            narrow.filter(|choke| columns.contains(&choke.center()[0])).count()
        };
        assert_eq!([count(13..17), count(27..37), count(47..51)], [2, 3, 2], "seed {seed}");
    }
}
