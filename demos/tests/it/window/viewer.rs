//! What all demos share.

use defilade_demos::games::damage_zones::DamageZones;
use eframe::egui::{Event, Key, Shape, vec2};

use super::Window;

#[test]
fn it_pauses_steps_and_plays_at_the_chosen_speed() {
    let mut window = Window::<DamageZones>::open();
    let ticks = |window: &Window<DamageZones>| window.0.state().playback.ticks();
    window.press("Step");
    window.key(Key::N);
    assert_eq!(ticks(&window), 2);
    assert!(window.shows("AI time a frame"));

    // A tick is 100 ms, and a frame 1 ms.
    window.slide("Speed", 8.0);
    window.0.run_steps(14);
    assert_eq!(ticks(&window), 2);
    window.key(Key::Space);
    window.0.run_steps(14);
    assert_eq!(ticks(&window), 3);

    let enemy = window.game().enemies[0].0;
    window.press("Pause");
    window.press("New game");
    assert!(ticks(&window) == 0 && window.game().enemies[0].0 != enemy);
}

#[test]
fn it_pans_zooms_to_show_values_and_fits() {
    let mut window = Window::<DamageZones>::open();
    window.press("Remove all enemies");
    window.slide("Peak damage", 37.0);
    window.click([20, 15]);
    let count_of_37s = |window: &Window<DamageZones>| {
        let is_37 =
            |shape: &Shape| matches!(shape, Shape::Text(text) if text.galley.text() == "37");
        window.0.output().shapes.iter().filter(|clipped| is_37(&clipped.shape)).count()
    };
    let (fitted, before) = (window.point([20, 15]), count_of_37s(&window));
    window.0.event(Event::Zoom(3.0));
    window.0.run_steps(2);
    assert!(window.point([20, 15]).distance(fitted) < 0.1, "the cell stays under the mouse");
    assert_eq!(count_of_37s(&window), before + 1);

    let moved = fitted + vec2(60.0, -40.0);
    window.0.drag_at(fitted);
    window.0.hover_at(moved);
    window.0.drop_at(moved);
    window.0.run_steps(2);
    assert!(window.point([20, 15]).distance(moved) < 0.1);
    assert_eq!(window.game().enemies.len(), 1, "a drag is no click");

    window.press("Fit");
    assert_eq!(window.point([20, 15]), fitted);
}
