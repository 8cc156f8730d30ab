//! Waypoints through serde.

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use defilade_graph::Waypoints;
use defilade_grid::{Terrain, Tile};
use defilade_testkit::{config, pick};
use insta::assert_snapshot;
use proptest::prelude::*;

use crate::graphs::any_map;

proptest! {
    #![proptest_config(config(50))]

    #[test]
    fn terrain_on_a_graph_survives_bincode_and_json((map, _) in any_map(20), wall: usize) {
        let mut terrain = Terrain::new(map.clone());
        terrain.set(pick(&map, wall), Tile::WALL)?;
        let bytes = encode_to_vec(&terrain, standard())?;
        let (loaded, _): (Terrain<Waypoints>, _) = decode_from_slice(&bytes, standard())?;
        prop_assert_eq!(loaded, terrain);
        prop_assert_eq!(serde_json::from_str::<Waypoints>(&serde_json::to_string(&map)?)?, map);
    }
}

#[test]
fn a_damaged_graph_is_refused() {
    let refusal = |steps| {
        let json = format!(r#"{{"points": [[0, 0], [1, 0]], "steps": [{steps}]}}"#);
        serde_json::from_str::<Waypoints>(&json).unwrap_err()
    };
    assert_snapshot!(refusal("[0, 2, 1]"), @"an edge joins node 2, but there are only 2 nodes");
    assert_snapshot!(
        refusal("[0, 1, -1]"),
        @"the edge from node 0 to node 1 has length -1, but it must be from 0.001 to 1000000"
    );
}
