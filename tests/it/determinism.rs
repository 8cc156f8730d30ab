//! One seeded game gives one checksum, however it is run.

use crate::war::{Outcome, checksum};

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
