//! The input is a layer's compressed data, which mutations of base64 text would seldom reach.
#![no_main]

use base64::Engine;
use defilade_fuzz::checked;
use defilade_maps::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    for compression in ["gzip", "zlib", "zstd"] {
        checked(Reader::new().tiled(&format!(
            "<map orientation='orthogonal' width='16' height='16' tilewidth='1' tileheight='1'>\
             <layer width='16' height='16'>\
             <data encoding='base64' compression='{compression}'>{data}</data></layer></map>"
        )));
    }
});
