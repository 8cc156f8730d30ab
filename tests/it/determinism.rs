//! One seeded game gives one checksum, however it is run.

use defilade::prelude::*;

use crate::war::{Outcome, War};

/// FNV-1a over every value of every tick. The game is saved and loaded in every `reload`th tick.
fn checksum(reload: Option<usize>) -> Outcome<u64> {
    let mut sum = 0xcbf2_9ce4_8422_2325_u64;
    for kind in [Kind::Square8, Kind::Hex(Stagger::OddR)] {
        let mut war = War::new(kind, 7)?;
        for tick in 0..40 {
            war.play()?;
            if reload.is_some_and(|period| tick % period == 0) {
                war = war.reloaded()?;
            }
            war.wait()?;
            for value in war.readings().into_iter().flat_map(|(_, values)| values) {
                sum = (sum ^ u64::from(value.to_bits())).wrapping_mul(0x0100_0000_01b3);
            }
        }
    }
    Ok(sum)
}

/// CI runs this in debug and release. It changes if tied routes do, as they may between releases.
#[test]
fn the_checksum_is_the_same_in_every_build() -> Outcome {
    insta::assert_snapshot!(format!("{:016x}", checksum(None)?));
    Ok(())
}

#[test]
fn it_is_the_same_at_every_simd_level_on_one_and_two_threads() -> Outcome {
    let expected = checksum(None)?;
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        for level in defilade_simd::levels() {
            let found =
                pool.install(|| defilade_simd::with_level(level, || checksum(None).unwrap()));
            assert_eq!(found, expected, "{level:?} on {threads} threads");
        }
    }
    Ok(())
}

#[test]
fn it_is_the_same_across_saves_and_loads() -> Outcome {
    let expected = checksum(None)?;
    for period in [1, 7] {
        assert_eq!(checksum(Some(period))?, expected);
    }
    Ok(())
}
