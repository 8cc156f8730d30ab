//! Runs the game in `games/hex_vision.rs`.

use defilade_demos::games::hex_vision::HexVision;

fn main() -> std::process::ExitCode {
    defilade_demos::run::<HexVision>()
}
