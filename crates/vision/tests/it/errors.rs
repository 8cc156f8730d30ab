//! Bad questions get a clear error, and change nothing.

use defilade_grid::{Cell, Field, Frame, Grid, Terrain, Topology};
use defilade_vision::{Sight, SightError, Vision, field_of_view, line_of_sight, vantage_points};

const NEAR: Sight = Sight::new(3.0);

fn open() -> Terrain {
    Terrain::new(Grid::squares(4, 4).unwrap())
}

#[test]
fn every_call_names_what_is_wrong() {
    let questions = [
        ([4, 0], NEAR, "[4, 0] is off the map"),
        ([i32::MIN, 0], NEAR, "[-2147483648, 0] is off the map"),
        ([0, 0], Sight::new(-1.0), "a radius of sight must be 0 or more, not -1"),
        ([0, 0], Sight::new(f32::NAN), "a radius of sight must be 0 or more, not NaN"),
        (
            [0, 0],
            NEAR.with_cone(f32::INFINITY, 90.0),
            "a cone must face a finite number of degrees, not inf",
        ),
        ([0, 0], NEAR.with_cone(0.0, 361.0), "a cone must be from 0 to 360 degrees wide, not 361"),
    ];
    for (at, sight, message) in questions {
        let errors = [
            field_of_view(&open(), at, sight).unwrap_err(),
            vantage_points(&open(), at, sight).unwrap_err(),
            line_of_sight(&open(), at, [1, 1], sight).unwrap_err(),
            line_of_sight(&open(), [1, 1], at, sight).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.to_string()), [message; 4]);
    }
}

#[test]
fn a_failed_exposure_keeps_the_counts() {
    let (terrain, mut vision) = (open(), Vision::new());
    let mut counts = Field::from_fn(terrain.grid(), |[x, y]| x + y);
    let before = (counts.values().to_vec(), counts.revision());
    assert!(vision.exposure(&terrain, &[([0, 0], NEAR), ([9, 9], NEAR)], &mut counts).is_err());
    let wider = Terrain::new(Grid::squares(5, 4).unwrap());
    assert_eq!(vision.exposure(&wider, &[], &mut counts), Err(SightError::OtherMap));
    assert_eq!((counts.values().to_vec(), counts.revision()), before);
}

#[test]
fn a_map_that_is_no_grid_is_refused() {
    #[derive(Clone, Debug)]
    struct Island;

    impl Topology for Island {
        type Pos = ();

        fn frame(&self) -> Frame {
            Frame::flat(1).unwrap()
        }
        fn cell(&self, (): ()) -> Option<Cell> {
            Some(Cell::from_index(0))
        }
        fn position(&self, _: Cell) {}
        fn center(&self, _: Cell) -> [f32; 2] {
            [0.0; 2]
        }
        fn steps_out(&self, _: Cell, _: impl Fn(Cell) -> bool, _: impl FnMut(Cell, f32)) {}
        fn steps_in(&self, _: Cell, _: impl Fn(Cell) -> bool, _: impl FnMut(Cell, f32)) {}
    }

    assert_eq!(field_of_view(&Terrain::new(Island), (), NEAR), Err(SightError::NotAGrid));
}
