//! Runs each example of the manual, and compares what it prints with what its page shows.
//!
//! `build.rs` copies the examples from the Markdown into the file that is included below.

use std::cell::RefCell;

thread_local! {
    static PRINTED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Takes the place of the standard macro in the examples, to keep what they print.
macro_rules! println {
    ($($arguments:tt)*) => {{
        let line = format!($($arguments)*) + "\n";
        $crate::manual::PRINTED.with_borrow_mut(|printed| printed.push_str(&line));
    }};
}

fn check(main: fn() -> Result<(), Box<dyn std::error::Error>>, shown: &str) {
    let result = main();
    let printed = PRINTED.take();
    result.expect("the example runs");
    assert!(printed == shown, "it prints\n{printed}\nbut the page shows\n{shown}");
}

include!(concat!(env!("OUT_DIR"), "/examples.rs"));
