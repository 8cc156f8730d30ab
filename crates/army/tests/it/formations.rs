//! The shapes of formations.

use defilade_army::{ArmyError, Formation};
use fastrand::Rng;

use crate::{distance, point};

#[test]
fn a_line_fills_its_ranks_from_the_middle() {
    let line = Formation::Line { center: [0.0; 2], facing: [-9.0, 0.0], width: 4.0 };
    let expected = [[0.0, 0.0], [0.0, -2.0], [0.0, 2.0], [2.0, 1.0], [2.0, -1.0]];
    assert_eq!(line.spots(5, 2.0, |_| true).unwrap(), expected);
    assert_eq!(line.spots(5, 2.0, |_| false).unwrap().len(), 0);
    let aimless = Formation::Line { center: [1.0; 2], facing: [1.0; 2], width: 4.0 };
    assert_eq!(aimless.spots(1, 1.0, |_| true), Err(ArmyError::NoDirection));
}

#[test]
fn an_arc_faces_its_focus_and_a_ring_is_even() {
    let arc = Formation::Arc { focus: [0.0; 2], from: [0.0, 30.0], radius: 6.0, degrees: 90.0 };
    let spots = arc.spots(20, 1.0, |_| true).unwrap();
    // A quarter circle of radius 6 is 9.4 long, so ten stand in the front rank.
    for (index, &[x, y]) in spots.iter().enumerate() {
        assert!((x.hypot(y) - if index < 10 { 6.0 } else { 7.0 }).abs() < 1e-5 && y >= x.abs());
    }
    let ring = Formation::Ring { center: [0.0; 2], radius: 5.0 }.spots(6, 1.0, |_| true).unwrap();
    for &spot in &ring {
        assert_eq!(ring.iter().filter(|&&it| (distance(it, spot) - 5.0).abs() < 1e-4).count(), 2);
    }
}

#[test]
fn spots_are_always_spaced_and_allowed() {
    let mut rng = Rng::with_seed(17);
    for round in 0..600 {
        let (one, other, size) =
            (point(&mut rng, 9.0), point(&mut rng, 9.0), f32::from(rng.u8(..9)));
        let formation = [
            Formation::Line { center: one, facing: other, width: size },
            Formation::Arc {
                focus: one,
                from: other,
                radius: size,
                degrees: f32::from(rng.u8(..=4)) * 90.0,
            },
            Formation::Ring { center: one, radius: size },
        ][round % 3];
        let (count, spacing) = (rng.usize(..40), 0.5 + rng.f32());
        let allowed = |at| distance(at, [4.0; 2]) > 2.0;
        let spots = formation.spots(count, spacing, allowed).unwrap();
        assert_eq!(spots.len(), count, "{formation:?}");
        for (index, &spot) in spots.iter().enumerate() {
            assert!(
                allowed(spot)
                    && spots[..index].iter().all(|&it| distance(it, spot) > spacing - 1e-4)
            );
        }
    }
}

#[test]
fn a_ring_that_a_wall_runs_through_is_filled() {
    let ring = Formation::Ring { center: [15.0, 10.0], radius: 3.0 };
    assert_eq!(ring.spots(12, 1.0, |[x, _]| (x - 15.5).abs() >= 0.9).unwrap().len(), 12);
}
