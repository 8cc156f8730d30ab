#![no_main]

use std::time::Duration;

use defilade::influence::Coarse;
use defilade::prelude::*;
use defilade::save::Format;

/// The header that would make `body` a whole, undamaged save.
fn sealed(body: &[u8]) -> Vec<u8> {
    let mut bytes = b"DEFILADE\x01\0\0\0".to_vec();
    bytes.extend((body.len() as u64).to_le_bytes());
    bytes.extend(crc32fast::hash(body).to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes.extend(body);
    bytes
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let format = Format::new().with_layer::<Coarse<Influence>>("war/coarse-influence").unwrap();
    let _ = format.from_bytes::<()>(file);
    let Ok((mut terrain, mut stack, ())) =
        format.from_bytes(&sealed(file.get(28..).unwrap_or(&[])))
    else {
        return;
    };
    for tile in [Tile::WALL, Tile::OPEN] {
        let _ = terrain.set(terrain.grid().first(), tile);
        let _ = stack.update(&terrain, Duration::from_millis(700));
    }
    for entry in stack.entries() {
        Heat::new(&terrain, entry.layer().view()).scale();
    }
    let again = format.to_bytes(&terrain, &stack, &()).unwrap();
    format.from_bytes::<()>(&again).unwrap();
});
