//! Files that earlier releases saved still open, whole. Never write them again.
//!
//! Each holds a [`War`] with orders pending, and beside it the values that its layers had when it
//! was saved and one tick later.

use std::path::Path;

use defilade::prelude::*;

use crate::war::{Outcome, State, War, format};

type Readings = Vec<(String, Vec<f32>)>;

#[test]
fn files_of_format_1_open_whole() -> Outcome {
    for (name, kind) in [("squares", Kind::Square8), ("hexes", Kind::Hex(Stagger::OddR))] {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("saves/format-1-{name}.defilade"));
        let (terrain, stack, (state, saved, next)) =
            format()?.load::<(State, Readings, Readings)>(path)?;
        assert_eq!((terrain.grid().kind(), terrain.grid().wrap()), (kind, Wrap::X));
        assert_eq!(
            (terrain.portals().len(), terrain.tolls().len(), stack.entries().len()),
            (1, 1, 15)
        );
        assert!(saved.iter().all(|(_, values)| values.iter().any(|&value| value != 0.0)));

        let mut war = War { terrain, stack, state };
        assert_eq!(war.readings(), saved);
        war.wait()?;
        assert_eq!(war.readings(), next);
        // This uses every handle in the file.
        war.play()?;
    }
    Ok(())
}
