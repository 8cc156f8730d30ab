#![no_main]

use std::path::Path;

use command::{answer, failure, scenario, suggest};

#[allow(dead_code, unused_imports, reason = "the rest of the command is left out")]
#[path = "../../../crates/cli/src"]
mod command {
    pub(crate) mod answer;
    pub(crate) mod failure;
    pub(crate) mod scenario;
    pub(crate) mod suggest;
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let outcome = scenario::Scenario::load(text, Path::new("no-such-folder"))
        .and_then(|scenario| scenario.answers(answer::Explain::Chosen));
    if let Err(failure::Failure::Input(message)) =
        outcome.map_err(|fault| fault.in_file(Path::new("s.toml"), text))
    {
        assert!(!failure::one_line(&message).contains(char::is_control));
    }
});
