//! Runs the game in `games/damage_zones.rs`.

use defilade_demos::games::damage_zones::DamageZones;

fn main() -> std::process::ExitCode {
    defilade_demos::run::<DamageZones>()
}
