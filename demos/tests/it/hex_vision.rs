use std::time::Duration;

use defilade::prelude::*;
use defilade_demos::games::hex_vision::HexVision;
use defilade_demos::{Demo, Input};

use crate::{headless_run, played};

#[test]
fn the_headless_run() {
    insta::assert_snapshot!(headless_run::<HexVision>());
}

#[test]
fn sight_is_symmetric_and_ends_at_range_5_on_a_map_of_radius_11() {
    let mut game = played::<HexVision>(3, 20).game;
    let (viewer, seen, cells) = (game.viewer, game.exact.clone(), game.terrain.grid().positions());
    assert_eq!(cells.len(), 1 + 3 * 11 * 12);
    let steps = |at| Stagger::OddR.hex(at).distance(Stagger::OddR.hex(viewer));
    assert_eq!(seen.iter().map(|&at| steps(at)).max(), Some(5));
    assert!(cells.iter().any(|&at| steps(at) <= 5 && !seen.contains(&at)));
    for at in cells {
        game.input(Input::Left(at)).unwrap();
        game.think(Duration::ZERO).unwrap();
        assert_eq!(game.exact.contains(&viewer), seen.contains(&at), "{at:?}");
    }
}
