//! One seeded game gives one checksum, however it is run.

use crate::war::{Outcome, checksum};
use defilade::layers::{Combat, Faction, Factions, StockError, Strength, Unit};
use defilade::prelude::*;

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

#[test]
fn armies_that_are_updated_side_by_side_give_the_bits_of_one_thread() -> Outcome {
    let mut rng = fastrand::Rng::with_seed(3);
    let tile = |_| if rng.u8(..) < 20 { Tile::WALL } else { Tile::OPEN };
    let terrain = Terrain::from_fn(Grid::squares(80, 80)?, tile)?;
    let (factions, rifle) = (Factions::new(3)?, Template::threat(10.0)?.with_reach(Reach::Sight));
    let play = || -> Result<Vec<f32>, StockError> {
        let (mut rng, mut fire) = (fastrand::Rng::with_seed(4), Combat::new(&terrain, &factions));
        let mut units = Vec::new();
        for number in 0..900 {
            let point = [(); 2].map(|()| 79.0 * rng.f32());
            let unit = Unit::new(Faction((number % 3) as u8), Source::at_point(&rifle, point));
            units.push((fire.insert(unit)?, point));
        }
        fire.refresh(&terrain)?;
        for (id, point) in units {
            fire.move_to_point(id, point.map(|axis| axis + 0.3))?;
        }
        fire.refresh(&terrain)?;
        let balance = |at| fire.get(Strength::balance(Faction(0)), at);
        Ok(terrain.grid().positions().into_iter().filter_map(balance).collect())
    };
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let alone = pool(1)?.install(play)?;
    assert!(alone.iter().any(|&value| value != 0.0));
    assert_eq!(pool(2)?.install(play)?, alone);
    Ok(())
}
