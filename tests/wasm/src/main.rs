//! Checks that another platform gives the native checksum, and opens a native save.
//!
//! `.ci/web` runs it as WebAssembly, through `run.mjs`, and on ARM under QEMU.

#[path = "../../it/war.rs"]
mod war;

use war::{Outcome, State, War, checksum, format};

type Readings = Vec<(String, Vec<f32>)>;

const SNAPSHOT: &str = include_str!(
    "../../it/snapshots/it__determinism__the_checksum_is_the_same_in_every_build.snap"
);
const SAVE: &[u8] = include_bytes!("../../saves/format-1-hexes.defilade");

fn main() -> Outcome {
    // Without this, a lost compiler flag would leave the vector code untested.
    if let Some(expected) = option_env!("DEFILADE_EXPECTED_SIMD") {
        let level = format!("{:?}", defilade_simd::level());
        assert!(level.contains(expected), "the SIMD level is {level}");
    }
    for reload in [None, Some(7)] {
        assert_eq!(SNAPSHOT.lines().last(), Some(&*format!("{:016x}", checksum(reload)?)));
    }

    let (terrain, stack, (state, saved, next)) =
        format()?.from_bytes::<(State, Readings, Readings)>(SAVE)?;
    let mut war = War { terrain, stack, state };
    assert_eq!(war.readings(), saved);
    war.wait()?;
    assert_eq!(war.readings(), next);
    Ok(())
}
