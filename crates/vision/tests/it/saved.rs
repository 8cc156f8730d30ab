//! Sights survive a save and a load.

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use defilade_vision::{Method, Sight};

#[test]
fn a_sight_comes_back_from_bincode_and_json() {
    let tall = Sight::new(7.5).with_eye_height(9).with_target_height(0).with_wall_faces(true);
    for sight in [Sight::new(f32::INFINITY), tall.with_cone(-30.0, 45.0).with_method(Method::Ring)]
    {
        let bytes = encode_to_vec(sight, standard()).unwrap();
        assert_eq!(decode_from_slice(&bytes, standard()).ok(), Some((sight, bytes.len())));
        let text = serde_json::to_string(&sight).unwrap();
        assert_eq!(serde_json::from_str(&text).ok(), Some(sight));
    }
}
