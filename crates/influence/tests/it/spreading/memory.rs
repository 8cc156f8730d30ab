use std::time::Duration;

use defilade_grid::{Field, Grid, Terrain, Topology};
use defilade_influence::{Memory, Stack};
use defilade_testkit::{any_grid, config, pick};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Web, assert_near, at_every_level, cells};
use crate::reference::bits;

fn play<T: Topology>(map: &T, frames: &[(usize, f32, u64)]) -> Vec<u32> {
    let terrain = Terrain::new(map.clone());
    let mut stack = Stack::new(&terrain);
    let input = stack.add("input", Field::new(map.frame())).unwrap();
    let memory = Memory::new(&terrain, input, Duration::from_millis(700));
    let memory = stack.add("memory", memory).unwrap();
    let mut expected = vec![0.0f64; map.frame().slots()];
    for &(place, value, millis) in frames {
        stack[input].set(map.cell(pick(map, place)).unwrap(), value);
        stack.update(&terrain, Duration::from_millis(millis)).unwrap();
        for cell in cells(map) {
            let faded = expected[cell.index()] * 0.5f64.powf(millis as f64 / 700.0);
            let now = f64::from(stack[input].get(cell));
            expected[cell.index()] = if faded.abs() > now.abs() { faded } else { now };
            assert_near(stack[memory].view().get(cell), expected[cell.index()], 1e-5);
        }
    }
    bits(map, &stack[memory].view())
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn peaks_fade_by_the_half_life(
        grid in any_grid(40),
        frames in vec((0..6usize, prop_oneof![Just(0.0), -5.0..5.0f32], 0..2000u64), 1..20),
    ) {
        let frames: Vec<_> = frames.iter().map(|it| (it.0 * 37, it.1, it.2)).collect();
        at_every_level(|| play(&grid, &frames));
        play(&Web, &frames);
    }
}

/// What is left of a 3 that was seen once, after these frames.
fn left(half_life: Duration, frames: impl IntoIterator<Item = Duration>) -> f32 {
    let terrain = Terrain::new(Grid::squares(1, 1).unwrap());
    let mut stack = Stack::new(&terrain);
    let input = stack.add("input", Field::from_fn(terrain.grid(), |_| 3.0)).unwrap();
    let memory = stack.add("memory", Memory::new(&terrain, input, half_life)).unwrap();
    for millis in [123, 0, 0] {
        stack.update(&terrain, Duration::from_millis(millis)).unwrap();
        assert_eq!(stack[memory].get([0, 0]), Some(3.0));
    }
    stack[input].fill(0.0);
    frames.into_iter().for_each(|elapsed| stack.update(&terrain, elapsed).unwrap());
    stack[memory].get([0, 0]).unwrap()
}

#[test]
fn the_frame_rate_changes_no_bit() {
    for half_life in [1, 3600].map(Duration::from_secs) {
        let at_once = left(half_life, [Duration::from_millis(3500)]);
        assert_near(at_once, 3.0 * 0.5f64.powf(3.5 / half_life.as_secs_f64()), 1e-6);
        assert_eq!(left(half_life, [Duration::from_millis(1); 3500]), at_once);
    }
}

#[test]
fn extreme_times_are_safe() {
    assert_eq!(left(Duration::ZERO, [Duration::ZERO]), 0.0);
    assert_eq!(left(Duration::from_nanos(1), [Duration::MAX]), 0.0);
    assert_near(left(Duration::MAX, [Duration::MAX]), 1.5, 1e-6);
}
