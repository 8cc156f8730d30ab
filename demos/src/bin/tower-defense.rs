//! Runs the game in `games/tower_defense.rs`.

use defilade_demos::games::tower_defense::TowerDefense;

fn main() -> std::process::ExitCode {
    defilade_demos::run::<TowerDefense>()
}
