//! Runs the game in `games/strategist.rs`.

use defilade_demos::games::strategist::Strategist;

fn main() -> std::process::ExitCode {
    defilade_demos::run::<Strategist>()
}
