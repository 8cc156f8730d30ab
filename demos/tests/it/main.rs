//! The demos' rules, their command lines and their windows.

mod breach;
mod command;
mod damage_zones;
mod front_line;
mod hex_vision;
#[cfg(feature = "window")]
mod playground;
mod skirmish;
mod skirmish_kiter;
mod skirmish_rules;
#[cfg(feature = "window")]
mod skirmish_window;
mod strategist;
mod tower_defense;
#[cfg(feature = "window")]
mod window;

use defilade_demos::{Demo, Playback};

/// A game that has played itself for some ticks.
fn played<D: Demo<Flags: Default>>(seed: u64, ticks: u32) -> Playback<D> {
    let mut playback = Playback::new(seed, &D::Flags::default()).unwrap();
    playback.autoplay(ticks).unwrap();
    playback
}

/// The summary and the map at the end of a headless run with no flags.
fn headless_run<D: Demo<Flags: Default>>() -> String {
    let playback = played::<D>(1, D::ABOUT.ticks);
    let scene = playback.game.scene(D::ABOUT.layers[0]).unwrap();
    format!("{}\n{}", playback.report(), scene.heat())
}

/// One figure of a game's summary.
fn figure(game: &impl Demo, name: &str) -> String {
    game.summary().into_iter().find(|figure| figure.0 == name).expect("no such figure").1
}

fn distance(from: [i32; 2], to: [i32; 2]) -> f32 {
    ((from[0] - to[0]) as f32).hypot((from[1] - to[1]) as f32)
}
