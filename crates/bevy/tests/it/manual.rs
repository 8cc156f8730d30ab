//! Runs the manual's program, with stand-ins for the parts of Bevy that need a window.

mod bevy {
    pub(crate) mod prelude {
        pub(crate) use bevy_app::prelude::*;
        pub(crate) use bevy_ecs::prelude::*;
        pub(crate) use bevy_math::prelude::*;
        pub(crate) use bevy_time::prelude::*;
        pub(crate) use bevy_transform::prelude::*;

        pub(crate) use crate::manual::headless::{Camera2d, Color, DefaultPlugins, Sprite};
    }
}

mod headless {
    use std::time::{Duration, Instant};

    use bevy_asset::AssetPlugin;
    use bevy_time::{TimePlugin, TimeUpdateStrategy};

    use crate::game::*;

    #[derive(Component)]
    pub(crate) struct Camera2d;

    #[derive(Component)]
    pub(crate) struct Sprite;

    impl Sprite {
        pub(crate) fn from_color(_: Color, _: Vec2) -> Self {
            Self
        }
    }

    pub(crate) struct Color;

    impl Color {
        pub(crate) const BLACK: Self = Self;
        pub(crate) const WHITE: Self = Self;
    }

    pub(crate) struct DefaultPlugins;

    impl Plugin for DefaultPlugins {
        fn build(&self, app: &mut App) {
            let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/example/assets").into();
            let assets = AssetPlugin { file_path, ..Default::default() };
            app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
                .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
                .set_runner(watch_the_scout);
        }
    }

    fn watch_the_scout(app: App) -> AppExit {
        let (mut game, start) = (Game(app), Instant::now());
        while !game.0.world().contains_resource::<GameBoard>() {
            assert!(start.elapsed() < Duration::from_secs(60), "{:?}", game.problems());
            game.0.update();
        }
        let world = game.0.world_mut();
        let scout = world.query_filtered::<Entity, With<RouteRequest>>().single(world).unwrap();
        let threat =
            |game: &Game| game.value("threat", game.board().position(scout.to_bits()).unwrap());
        assert_eq!(threat(&game), 6.0);
        (0..250).for_each(|_| game.0.update());
        assert_eq!(threat(&game), 0.0);
        assert!(game.get::<Directions>(scout).has_arrived());
        AppExit::Success
    }
}

mod program {
    use super::bevy;

    include!("../../example/src/bin/retreat.rs");

    #[test]
    fn the_scout_retreats_out_of_the_turrets_sight() {
        main();
    }
}

#[test]
fn the_manual_shows_that_program_and_its_rules() {
    let manual = include_str!("../../../../docs/bevy.md");
    assert!(manual.contains(include_str!("../../example/src/bin/retreat.rs")));
    assert!(manual.contains(include_str!("../../example/assets/retreat.toml")));
}
