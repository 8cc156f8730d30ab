#![no_main]

use defilade_fuzz::{checked, resaved};
use defilade_maps::Reader;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = |text| checked(Reader::new().moving_ai(text));
    assert_eq!(read(text), read(&resaved(text)));
});
