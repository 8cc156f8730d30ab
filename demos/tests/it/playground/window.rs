//! The widgets, with no display.

use defilade::grid::ThinWall;
use defilade::prelude::*;
use defilade_demos::playground::{Document, Playground};
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{YARD, board, tile};

struct Window(Harness<'static, Playground>);

impl Window {
    fn open() -> Self {
        let playground = Playground::new(Document::new("yard.toml", YARD));
        let builder = Harness::builder().with_size([1366.0, 768.0]).with_step_dt(0.05);
        Self(builder.build_ui_state(|ui, playground| playground.show(ui), playground))
    }

    fn text(&self) -> &str {
        self.0.state().session.document().text()
    }

    fn press(&mut self, label: &str) {
        self.0.get_by_label_contains(label).click();
        self.0.run_steps(2);
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Drags between two world points, in a single move.
    fn drag(&mut self, button: PointerButton, ends: [[f32; 2]; 2]) {
        for (point, pressed) in ends.into_iter().zip([true, false]) {
            let pos = self.0.state().to_screen(point);
            self.0.hover_at(pos);
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.0.run_steps(2);
    }

    fn undo(&mut self) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::Z);
        self.0.run_steps(2);
    }
}

#[test]
fn the_mouse_drags_and_paints_and_each_stroke_is_undone_whole() {
    let mut window = Window::open();
    window.drag(PointerButton::Primary, [[5.5, 1.5], [1.5, 1.5]]);
    let dragged = YARD.replace("[5, 1]", "[1, 1]");
    assert_eq!(window.text(), dragged);

    window.press("Wall");
    window.drag(PointerButton::Primary, [[0.5, 2.5], [4.5, 2.5]]);
    window.drag(PointerButton::Secondary, [[1.5, 2.5]; 2]);
    assert!(window.text().contains("#.###.."), "{}", window.text());
    window.press("Cost");
    window.drag(PointerButton::Primary, [[0.5, 0.5]; 2]);
    assert_eq!(tile(&mut window.0.state_mut().session, [0, 0]), Tile::OPEN.with_cost(4.0));
    window.press("Edge");
    window.drag(PointerButton::Primary, [[2.05, 0.5], [1.95, 1.5]]);
    let terrain = board(&mut window.0.state_mut().session).terrain();
    assert_eq!(terrain.thin_walls().len(), 2);
    assert_eq!([0, 1].map(|y| terrain.thin_wall([1, y], [2, y])), [ThinWall::SOLID; 2]);
    window.press("Hexes");
    assert!(window.text().contains("grid = \"odd-r\""));

    (0..5).for_each(|_| window.undo());
    assert_eq!(window.text(), dragged);
}

#[test]
fn a_slider_writes_the_text_and_typing_a_mistake_shows_its_line() {
    let mut window = Window::open();
    window.0.get_by_role_and_label(Role::Slider, "hide threat").set_value_accesskit(1.5);
    window.0.run_steps(3);
    assert_eq!(window.text(), YARD.replace("= -1 }", "= 1.5 }"));
    assert!(window.shows("[5, 1] scores 9"));

    window.0.get_by_role(Role::MultilineTextInput).focus();
    window.0.run_steps(2);
    for letters in ["o", "ops", " = 1"] {
        window.0.event(Event::Text(letters.into()));
        window.0.run_steps(3);
    }
    assert!(window.text().ends_with("oops = 1"), "the text keeps the focus");
    assert!(window.shows("Line 28: ") && window.shows("[5, 1] scores 9"));
    window.undo();
    assert!(!window.shows("Line 28: ") && window.text().contains("= 1.5 }"));
}

#[test]
fn it_explains_a_cell_of_each_subject_plays_time_and_opens_examples() {
    let mut window = Window::open();
    let explains = |window: &mut Window, text| {
        window.0.hover_at(window.0.state().to_screen([5.5, 0.5]));
        window.0.run_steps(3);
        assert!(window.shows(text), "{text}");
    };
    explains(&mut window, "add -1 × threat      4      -4     -4");
    window.0.get_by_role_and_label(Role::Button, "threat").click();
    explains(&mut window, "[5, 0] costs 1 to walk on");
    assert!(window.shows("LEGEND: THREAT") && window.shows("4.000"));

    window.press("Step");
    assert_eq!(window.0.state().session.ticks(), Some(2));
    window.press("Play");
    window.0.run_steps(10);
    window.press("Pause");
    assert!(window.0.state().session.ticks() > Some(4));

    let unsaved = window.text().to_owned();
    window.press("Examples");
    window.press("hex-vision");
    assert!(window.shows("sneak") && window.shows("Undo brings back your unsaved yard.toml"));
    window.undo();
    assert_eq!(window.text(), unsaved);
}
