//! Each edit ends up in the text, and changes nothing else there.

use std::collections::BTreeMap;

use defilade::grid::ThinWall;
use defilade::prelude::*;
use defilade_demos::playground::{EXAMPLES, Edge, Ground, MAX_TEXT_BYTES, Session};

use super::{YARD, answers, assert_saves, board, example, session, tile};

fn drag(session: &mut Session, from: [i32; 2], to: [i32; 2]) {
    let pieces = session.grab(from).unwrap();
    session.drag(&pieces, to).unwrap();
    session.end_gesture();
}

#[test]
fn every_example_answers_each_question_and_has_a_slider() {
    for example in EXAMPLES {
        let mut session = Session::new(example.document());
        let answers = answers(board(&mut session)).to_string();
        assert!(!answers.contains("error") && !answers.contains("[]"), "{}", example.name);
        assert!(session.knobs().iter().any(|knob| knob.is_weight), "{}", example.name);
    }
    let mut crowd = Session::new(example("crowd"));
    let board = board(&mut crowd);
    assert_eq!((board.units().len(), board.terrain().grid().frame().area()), (400, 256 * 256));
}

#[test]
fn a_slider_rewrites_its_number_alone_and_one_drag_is_one_undo() {
    let mut session = session(YARD);
    let labels: Vec<_> = session.knobs().iter().map(|it| (&*it.owner, &*it.label)).collect();
    assert_eq!(labels, [("hide", "walk"), ("hide", "threat"), ("gun", "radius")]);
    [-0.25, 0.0, 1.5].into_iter().for_each(|value| session.set_knob(1, value).unwrap());
    let moved = YARD.replace("threat = -1 }", "threat = 1.5 }");
    assert_eq!(session.document().text(), moved);
    assert_eq!(answers(board(&mut session))["hide"]["cells"][0]["score"], 9.0);

    session.undo();
    assert_eq!((session.document().text(), session.history()), (YARD, [false, true]));
    session.redo();
    assert_eq!(session.document().text(), moved);
}

#[test]
fn a_mistake_has_its_line_and_keeps_the_last_run() {
    let mut session = session(YARD);
    for (wrong, line) in [(YARD.replace("walk", "wlak"), 21), (YARD.replace("[6, 2]", "[6 2]"), 27)]
    {
        session.set_text(wrong.clone()).unwrap();
        session.refresh();
        assert_eq!(session.mistake().unwrap().line(), Some(line));
        assert_eq!(session.run().unwrap().replies.len(), 2);
        assert!(
            session.paint_cells(&[[0, 0]], Ground::Wall).is_err() && session.grab([5, 1]).is_err()
        );
        assert!(session.set_text("#".repeat(MAX_TEXT_BYTES + 1)).is_err());
        assert_eq!(session.document().text(), wrong);
    }
}

#[test]
fn rules_that_would_stall_the_window_are_refused() {
    let mut session = session(YARD);
    let slow = "layers.smoke = { kind = \"diffusion\", step = 0.1 }";
    session.set_text(format!("ticks = 1000000\nmap.rows = \"....\"\n{slow}")).unwrap();
    session.refresh();
    assert!(session.mistake().unwrap().cause().contains("over the limit of 2147483648"));
}

#[test]
fn a_drag_moves_one_source_or_the_asker_of_every_question() {
    let mut session = session(YARD);
    drag(&mut session, [4, 0], [5, 1]);
    drag(&mut session, [5, 1], [0, 2]);
    drag(&mut session, [5, 1], [1, 1]);
    drag(&mut session, [6, 2], [6, 0]);
    let moved =
        YARD.replace("[4, 0]", "[0, 2]").replace("[5, 1]", "[1, 1]").replace("[6, 2]", "[6, 0]");
    assert_eq!(session.document().text(), moved);
    assert_saves(&mut session);
}

#[test]
fn a_drag_moves_a_world_point_and_the_present_step_of_a_track() {
    let text = r#"ticks = 3
        map = { rows = "......", cell_size = 2 }
        kinds.post = {}
        units.a = { kind = "post", point = [1.2, 0.7] }
        units.b = { kind = "post", at = [1, 0], track = [[2, 0], [3, 0], [4, 0]] }"#;
    let mut session = session(text);
    drag(&mut session, [3, 0], [5, 0]);
    drag(&mut session, [0, 0], [2, 0]);
    let moved = text.replace("[3, 0]", "[5, 0]").replace("[1.2, 0.7]", "[5.0, 1.0]");
    assert_eq!(session.document().text(), moved);
}

#[test]
fn each_step_of_a_drag_gives_what_loading_its_text_gives() {
    let text = r#"ticks = 2
        map.rows = "....#......."
        templates.gun = { curve = "linear", radius = 4, reach = "sight" }
        kinds.post.layers.fire.template = "gun"
        units.a = { kind = "post", point = [1.2, 0.7], strength = 3 }
        units.b = { kind = "post", at = [5, 0], track = [[6, 0], [7, 0]] }
        layers.fire.kind = "influence"
        queries.all = { ask = "values", weights.fire = 1 }"#;
    let with_memory = text.replace("weights.fire", "weights.old")
        + "\nlayers.old = { kind = \"memory\", of = \"fire\", half_life = 2 }";
    for text in [text, &with_memory] {
        let mut dragged = session(text);
        let check = |dragged: &mut Session| {
            let loaded = answers(board(&mut session(dragged.document().text())));
            assert_eq!(answers(board(dragged)), loaded);
        };
        for (from, way) in [(6, [10, 11, 9]), (1, [2, 10, 0])] {
            let pieces = dragged.grab([from, 0]).unwrap();
            for x in way {
                dragged.drag(&pieces, [x, 0]).unwrap();
                check(&mut dragged);
            }
        }
        dragged.set_ticks(3).unwrap();
        check(&mut dragged);
        assert!(dragged.document().text().contains("[[9, 0], [7, 0]]"));
    }
}

#[test]
fn paint_goes_into_the_rows() {
    let mut session = session(YARD);
    session.paint_cells(&[[0, 0], [1, 0], [0, 0]], Ground::Wall).unwrap();
    session.end_gesture();
    session.paint_cells(&[[3, 1]], Ground::Open(7)).unwrap();
    let painted = YARD.replace(".......\n    ...#...", "##.....\n    ...7...");
    assert_eq!(session.document().text(), painted);
}

/// The reference is a plain list of what was painted last on each cell and edge.
#[test]
fn random_strokes_give_the_painted_terrain_however_the_map_is_written() {
    let outpost = concat!(env!("CARGO_MANIFEST_DIR"), "/maps/outpost.tmx");
    let maps = [
        "map.rows = '''\n....\n.#..\n...3'''",
        r#"map = { rows = "....\n....\n....", thin_walls = [[[1, 0], [0, 0]]], wrap = "x" }"#,
        "[map]\nrows = '''\n.é..\n..3.\n....'''\nheights = '''\n1200\n0000\n0009'''\n\
         legend.'é'.cost = 2\nlegend.3.opacity = 50\n\
         [[map.tiles]]\ncost = 5\ncells = [[0, 0], [3, 2]]\n\
         [[map.edges]]\nopaque = false\nbetween = [[[1, 1], [1, 2]]]",
        "[map]\ngrid = 'odd-q'\nfloors = ['''\n....\n....\n....''', '''\n##..\n....\n....''']",
        &format!("[map]\nfile = '{outpost}'\nwalls.layer = 'Walls'"),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for map in maps {
        let mut session = session(map);
        let start = board(&mut session).terrain().clone();
        let mut cells = start.grid().positions();
        cells.retain(|&[x, y]| x < 4 && start.grid().on_ground([x, y])[1] < 3);
        let (mut tiles, mut walls) = (BTreeMap::new(), BTreeMap::new());
        for _ in 0..40 {
            let stroke = [0; 3].map(|_| *random.choice(&cells).unwrap());
            let cost = random.u8(0..5);
            let (ground, tile) = match cost {
                0 => (Ground::Wall, Tile::WALL),
                _ => (Ground::Open(cost), Tile::OPEN.with_cost(cost.into())),
            };
            stroke.chunks(2).for_each(|cells| session.paint_cells(cells, ground).unwrap());
            session.end_gesture();
            tiles.extend(stroke.map(|at| (at, tile.with_height(start.get(at).unwrap().height()))));

            let beside = start.grid().neighbors(stroke[0]).take(start.grid().side_count());
            let is_side = |at: &[i32; 2]| {
                start.clone().set_thin_wall(stroke[0], *at, ThinWall::SOLID).is_ok()
            };
            let other = random.choice(Vec::from_iter(beside.filter(is_side))).unwrap();
            let edge = Edge::SOLID.get(random.usize(0..8)).copied().unwrap_or(Edge::None);
            session.paint_edges(&[[stroke[0], other]], edge).unwrap();
            session.end_gesture();
            walls.insert([stroke[0].min(other), stroke[0].max(other)], edge.meaning().1);
        }
        let terrain = board(&mut session).terrain();
        for at in start.grid().positions() {
            assert_eq!(terrain.get(at), tiles.get(&at).copied().or(start.get(at)), "{at:?} {map}");
            for other in start.grid().neighbors(at).filter(|&other| at < other) {
                let wall = walls.get(&[at, other]).copied().unwrap_or(start.thin_wall(at, other));
                assert_eq!(terrain.thin_wall(at, other), wall, "{at:?} {other:?} {map}");
            }
        }
    }
}

#[test]
fn the_grid_switches_and_squares_drop_the_edges_that_they_lack() {
    let mut session = session(YARD);
    assert_eq!(session.set_hexes(true).unwrap(), 0);
    session.paint_edges(&[[[1, 1], [2, 2]], [[1, 1], [1, 2]]], Edge::Door).unwrap();
    assert_eq!(board(&mut session).terrain().grid().kind(), Kind::Hex(Stagger::OddR));
    assert_saves(&mut session);
    assert_eq!(session.set_hexes(false).unwrap(), 1);
    assert_eq!(board(&mut session).terrain().thin_walls().len(), 1);
    assert_eq!(tile(&mut session, [3, 1]), Tile::WALL);

    let only_for_squares = YARD.replace("[map]", "[map]\ndiagonal = \"equal\"");
    session.set_text(only_for_squares.clone()).unwrap();
    assert!(session.set_hexes(true).unwrap_err().to_string().contains("`diagonal`"));
    assert_eq!(session.document().text(), only_for_squares);
}

#[test]
fn stepping_gives_what_loading_that_many_ticks_gives() {
    for name in ["strategist", "front-line", "breach"] {
        let mut stepped = Session::new(example(name));
        let mut seen = Vec::new();
        for ticks in 0..24 {
            stepped.set_ticks(ticks).unwrap();
            seen.push(answers(board(&mut stepped)));
            if ticks % 11 == 1 {
                assert_eq!(seen[ticks], answers(board(&mut session(stepped.document().text()))));
            }
        }
        assert_ne!(seen[1], seen[23], "{name}");
    }
    let mut session = session(YARD);
    session.set_ticks(2).unwrap();
    assert_eq!(session.document().text(), YARD.replace("[map]", "ticks = 2\n\n[map]"));
}
