//! The skirmish's controls, and their effects.

use defilade_demos::games::skirmish::{Side, Skirmish, Soldier};

use crate::window::Window;

fn soldiers(window: &Window<Skirmish>) -> Vec<Soldier> {
    window.game().battle().soldiers().to_vec()
}

#[test]
fn the_layers_follow_the_sliders_the_switches_and_the_mouse() {
    let mut window = Window::<Skirmish>::open();
    let start = soldiers(&window);
    window.visit_layers(start[12].at);
    window.click(start[5].at);
    assert_eq!(window.game().watched().id, 5);

    for slider in ["Caution", "Dread of melee", "Cohesion"] {
        let before = window.values();
        window.slide(slider, 2.0);
        assert_ne!(window.values(), before, "{slider}");
    }
    for (layer, switch) in [
        ("fire", "Read the enemy's fire"),
        ("reach", "Read their melee reach"),
        ("support", "Read our support"),
        ("occupancy", "Read who stands where"),
        ("contact", "Read how near they are"),
    ] {
        window.press(layer);
        let before = window.values();
        window.press(switch);
        assert!(window.values().iter().all(|&value| value == 0.0), "{layer}");
        window.press(switch);
        assert_eq!(window.values(), before);
    }
}

#[test]
fn a_replay_is_the_same_game_unless_blue_is_led_otherwise() {
    let mut window = Window::<Skirmish>::open();
    let start = soldiers(&window);
    let replay = |window: &mut Window<Skirmish>| {
        window.press("Replay");
        assert_eq!(soldiers(window), start);
        window.play(600);
        soldiers(window)
    };
    let ending = replay(&mut window);
    window.press("Step");
    assert!(window.shows("Blue wins"));
    assert_eq!(replay(&mut window), ending);
    window.slide("Nerve", -1.0);
    let timid = replay(&mut window);
    window.press("The simple AI");
    let simple = replay(&mut window);
    assert!(timid != ending && simple != ending && simple != timid);

    window.press("Replay from the other side");
    let blue = window.game().battle().squad(Side::Blue).map(|soldier| soldier.at);
    assert!(blue.eq(start[12..].iter().map(|soldier| soldier.at)));
}
