use defilade_draw::Scale;
use defilade_testkit::config;
use proptest::prelude::*;

use crate::any_value;

/// Linear RGB as seen with full colour vision, then with protanopia, deuteranopia and tritanopia
/// (Machado, Oliveira and Fernandes, 2009).
const VISIONS: [[[f32; 3]; 3]; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn seen(vision: [[f32; 3]; 3], color: [u8; 3]) -> [f32; 3] {
    let linear = color.map(|part| (f32::from(part) / 255.0).powf(2.2));
    vision.map(|row| dot(row, linear))
}

#[test]
fn every_reader_sees_it_darken_away_from_zero() {
    let both = Scale::new(-9.0, 9.0);
    let sides =
        [(both, 1.0), (both, -1.0), (Scale::new(0.0, 9.0), 1.0), (Scale::new(0.0, -9.0), -1.0)];
    for vision in VISIONS {
        for (scale, sign) in sides {
            let light = |step: u8| {
                dot(seen(vision, scale.color(sign * f32::from(step))), [0.21, 0.72, 0.07])
            };
            assert!((0..9).all(|step| light(step) > light(step + 1)), "{scale:?} {vision:?}");
        }
    }
}

#[test]
fn every_reader_can_tell_the_signs_apart() {
    for vision in VISIONS {
        for size in [2.0, 5.0, 9.0] {
            let [below, above] =
                [-size, size].map(|value| seen(vision, Scale::new(-9.0, 9.0).color(value)));
            assert!(below[2] > below[0] && above[0] > above[2], "{size} {vision:?}");
        }
    }
}

#[test]
fn zero_is_neutral_however_lopsided_the_range() {
    assert_eq!(Scale::new(-1.0, 100.0).color(0.0), Scale::new(-5.0, 5.0).color(0.0));
    assert_eq!(Scale::new(-1.0, 100.0).color(-1.0), Scale::new(-100.0, 100.0).color(-1.0));
}

#[test]
fn ticks_are_round_and_reach_round_ends() {
    let labels: Vec<_> = Scale::new(0.1, 0.7).ticks(8).into_iter().map(|tick| tick.1).collect();
    assert_eq!(labels, ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"]);
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn any_two_values_make_a_scale(a in any_value(), b in any_value(), most in 3..20usize) {
        let scale = Scale::new(a, b);
        let [low, high] = scale.range();
        prop_assert!(low.is_finite() && high.is_finite() && low < high);
        prop_assert_eq!(scale.color(f32::INFINITY), scale.color(high));
        prop_assert_ne!(scale.color(low), scale.color(high));
        let ticks = scale.ticks(most);
        prop_assert!(ticks.len() <= most && ticks.is_sorted_by(|a, b| a.0 < b.0), "{ticks:?}");
        prop_assert!(ticks.iter().all(|tick| (low..=high).contains(&tick.0)));
    }
}
