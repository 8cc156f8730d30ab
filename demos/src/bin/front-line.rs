//! Runs the game in `games/front_line.rs`.

use defilade_demos::games::front_line::FrontLine;

fn main() -> std::process::ExitCode {
    defilade_demos::run::<FrontLine>()
}
