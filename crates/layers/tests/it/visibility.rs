use defilade_grid::Tile;
use defilade_layers::*;
use defilade_vision::{Sight, SightError};

use crate::world::*;

#[test]
fn a_scout_leaves_explored_ground_behind() {
    let mut world = World::new(rooms());
    let scout = world.viewer(RED, [1, 1], 2.0);
    world.tick();
    world.tick();
    world.stack[world.sight].move_to(scout, [4, 1]).unwrap();
    (0..3).for_each(|_| world.tick());

    let sight = &world.stack[world.sight];
    let read = |at| {
        (sight.knowledge(RED, at).unwrap(), sight.seen_for(RED, at), sight.unseen_for(RED, at))
    };
    assert_eq!(read([0, 1]), (Knowledge::Explored, None, Some(2 * SECOND)));
    assert_eq!(read([2, 1]), (Knowledge::Visible, Some(4 * SECOND), None));
    assert_eq!(read([5, 1]), (Knowledge::Visible, Some(2 * SECOND), None));
    assert_eq!(read([9, 1]), (Knowledge::Unknown, None, None));
    assert_eq!(sight.knowledge(BLUE, [4, 1]), Some(Knowledge::Unknown));
    let unseen_for = |at| world.value("sight.red.unseen-for", at);
    assert_eq!([[0, 1], [2, 1], [9, 1]].map(unseen_for), [2.0, 0.0, 5.0]);
    let names = ["sight.red.visible", "sight.red.seen-for", "sight.red.unseen-for"];
    insta::assert_snapshot!(world.draw(&names));
}

#[test]
fn a_change_of_guard_is_no_break_in_sight() {
    let mut world = World::new(rooms());
    let guard = world.viewer(RED, [1, 1], 2.0);
    world.tick();
    world.stack[world.sight].remove(guard).unwrap();
    world.viewer(RED, [2, 1], 2.0);
    world.tick();
    assert_eq!(world.stack[world.sight].seen_for(RED, [1, 1]), Some(SECOND));
}

#[test]
fn allies_share_sight_only_if_asked_and_while_allied() {
    for shared in [false, true] {
        let mut world = World::with(rooms(), shared, |fog| fog);
        world.viewer(GREEN, [9, 1], 2.0);
        world.tick();
        assert_eq!(world.stack[world.sight].is_visible(RED, [9, 1]), shared);
        assert!(!world.stack[world.sight].is_visible(BLUE, [9, 1]));
        world.stack[world.sight].set_factions(&Factions::new(3).unwrap()).unwrap();
        world.tick();
        let kept = if shared { Knowledge::Explored } else { Knowledge::Unknown };
        assert_eq!(world.stack[world.sight].knowledge(RED, [9, 1]), Some(kept));
    }
}

#[test]
fn walls_stop_eyes_until_they_fall_and_never_stop_radar() {
    let mut world = World::new(rooms());
    world.viewer(RED, [4, 1], 5.0);
    world.stack[world.sight].insert(Viewer::radar(BLUE, [4, 1], 5.0)).unwrap();
    world.tick();
    assert_eq!(["sight.red.visible", "sight"].map(|name| world.value(name, [8, 1])), [0.0, 1.0]);
    world.terrain.set([6, 1], Tile::OPEN).unwrap();
    world.tick();
    assert_eq!(["sight.red.visible", "sight"].map(|name| world.value(name, [8, 1])), [1.0, 2.0]);
}

#[test]
fn bad_viewers_and_other_maps_are_refused() {
    let mut sight = Visibility::new(&rooms(), &factions());
    let mut refusal = |viewer| sight.insert(viewer).unwrap_err();
    assert_eq!(refusal(Viewer::radar(RED, [0, 0], -1.0)), SightError::Radius(-1.0).into());
    assert!(matches!(refusal(Viewer::radar(RED, [0, 0], f32::NAN)), StockError::Sight(_)));
    assert!(matches!(refusal(Viewer::new(RED, [0, 5], Sight::new(1.0))), StockError::OffMap(_)));
    assert!(matches!(refusal(Viewer::radar(Faction(64), [0, 0], 1.0)), StockError::Faction(_)));
    let other = defilade_testkit::drawn(defilade_grid::Kind::Square8, "..");
    assert_eq!(sight.refresh(&other, SECOND), Err(StockError::OtherMap));
}
