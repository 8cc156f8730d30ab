//! The ring method's known results.

use defilade_grid::{Hex, Stagger};
use defilade_vision::{Method, Sight, field_of_view, line_of_sight};

use crate::maps::{STAGGERS, hexagon};

fn ring(range: u8) -> Sight {
    Sight::new(range.into()).with_method(Method::Ring)
}

#[test]
fn one_wall_hides_12_of_91_hexes() {
    for stagger in STAGGERS {
        let count = |walls| field_of_view(&hexagon(7, stagger, walls), [0, 0], ring(5)).unwrap();
        assert_eq!(count(&[]).len(), 91);
        assert_eq!(count(&[Hex::new(1, 0)]).len(), 79);
    }
}

#[test]
fn a_hex_comes_and_goes_as_the_range_grows() {
    // On the smaller map, most of each ring is off the edge.
    for (stagger, size) in STAGGERS.into_iter().flat_map(|stagger| [(stagger, 3), (stagger, 8)]) {
        let terrain = hexagon(size, stagger, &[Hex::new(1, 1)]);
        let target = stagger.position(Hex::new(2, 1));
        let shows =
            |&range: &u8| field_of_view(&terrain, [0, 0], ring(range)).unwrap().contains(&target);
        assert_eq!(Vec::from_iter((3..=8).filter(shows)), [4, 5, 6, 8]);
    }
}

#[test]
fn sight_may_go_one_way() {
    let terrain = hexagon(5, Stagger::OddR, &[Hex::new(1, 1)]);
    let other = Stagger::OddR.position(Hex::new(2, 1));
    assert_eq!(line_of_sight(&terrain, [0, 0], other, ring(5)), Ok(true));
    assert_eq!(line_of_sight(&terrain, other, [0, 0], ring(5)), Ok(false));
}
