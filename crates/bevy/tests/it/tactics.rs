//! Questions from systems.

use std::sync::Mutex;

use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy_ecs::system::RunSystemOnce;

use crate::game::*;

#[test]
fn tactics_answer_in_bevys_points() {
    let mut game = Game::on(Grid::squares(16, 1).unwrap().with_cell_size(10.0).unwrap(), Plane::XZ);
    let point = |x| Vec3::new(x, 0.0, 5.0);
    let [wolf, sheep, stray] = [("wolf", 85.0), ("sheep", 65.0), ("sheep", -5.0)]
        .map(|(kind, x)| game.spawn((Unit::new(kind), Transform::from_translation(point(x)))));
    game.spawn((Obstacle::default(), Transform::from_translation(point(125.0))));
    game.tick();
    let ask = move |tactics: Tactics| {
        // The wolf does not run from itself.
        let refuges = [sheep, wolf, stray].map(|it| tactics.best("refuge", it));
        assert_eq!(refuges, [Some(point(45.0)), Some(point(85.0)), None]);
        assert_eq!([65.0, -5.0].map(|x| tactics.value("threat", point(x))), [Some(4.0), None]);
        let sees = |x| tactics.ask_about("sees", sheep, point(x));
        assert!(matches!(
            [115.0, 135.0, 165.0].map(sees),
            [Some(Answer::Sees(true)), Some(Answer::Sees(false)), None]
        ));
        assert_eq!(tactics.ask_as("refuge", [9, 0]).and_then(|it| it.spot()).unwrap().at, [11, 0]);
    };
    game.0.world_mut().run_system_once(ask).unwrap();
}

#[test]
fn systems_and_threads_can_ask_at_once() {
    fn ask(tactics: Tactics, units: Query<Entity, With<Unit>>) {
        let answers = units.iter().map(|unit| tactics.best("refuge", unit));
        std::thread::scope(|scope| {
            let threads: Vec<_> = units
                .iter()
                .map(|unit| {
                    let tactics = &tactics;
                    scope.spawn(move || tactics.best("refuge", unit))
                })
                .collect();
            assert!(threads.into_iter().map(|it| it.join().unwrap()).eq(answers));
        });
    }
    let mut game = Game::new();
    (3..7).for_each(|it| _ = game.spawn((Unit::new("wolf"), at(it, 5))));
    let mover = |_: Tactics, _: Query<&mut Transform>| {};
    game.0.add_systems(FixedUpdate, (ask, ask, mover).in_set(DefiladeSystems::Decide));
    // Bevy refuses the schedule if any two systems that have no order could not run side by side.
    game.0.configure_schedules(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    game.tick();
}

#[test]
fn a_system_waits_for_the_board() {
    #[derive(Resource)]
    struct Asked;
    let mut app = App::new();
    app.add_plugins(DefiladePlugin::default());
    app.add_systems(Update, |_: Tactics, mut commands: Commands| commands.insert_resource(Asked));
    app.update();
    assert!(!app.world().contains_resource::<Asked>());
    app.insert_resource(GameBoard::new(board(Grid::squares(4, 4).unwrap()))).update();
    assert!(app.world().contains_resource::<Asked>());
}

#[test]
fn mistakes_reach_the_log_once() {
    static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());
    struct Logger;
    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            LINES.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let mut game = Game::new();
    let (sheep, yeti) = (game.spawn(Unit::new("sheep")), game.spawn(Unit::new("yeti")));
    game.0.add_systems(
        FixedUpdate,
        (move |tactics: Tactics| assert_eq!(tactics.best("reefuge", sheep), None))
            .in_set(DefiladeSystems::Decide),
    );
    (0..3).for_each(|_| game.tick());
    for start in [
        "unknown question `reefuge`; did you mean `refuge`?",
        &format!("entity {yeti}: unknown kind `yeti`"),
    ] {
        assert_eq!(
            LINES.lock().unwrap().iter().filter(|it| it.starts_with(start)).count(),
            1,
            "{start}"
        );
    }
}
