//! Rules and maps load from files, and reload.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use bevy_asset::AssetLoadFailedEvent;
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use defilade::prelude::Influence;
use defilade_bevy::RulesAsset;
use tempfile::TempDir;

use crate::game::*;

const MAP: &str = "map.file = '../maps/yard.txt'\n";

type Notify = Box<dyn Fn(AssetSourceEvent) + Send>;

struct Watcher;

impl AssetWatcher for Watcher {}

/// A game with a folder of assets. The test plays the part of the file watcher.
struct Studio {
    game: Game,
    folder: TempDir,
    notify: Arc<Mutex<Notify>>,
}

impl Studio {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        ["ai", "maps"].iter().for_each(|it| fs::create_dir(folder.path().join(it)).unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let notify = Arc::new(Mutex::new(Box::new(|_| {}) as Notify));
        let shared = notify.clone();
        let source = AssetSourceBuilder::platform_default(folder.path().to_str().unwrap(), None)
            .with_watcher(move |sender| {
                *shared.lock().unwrap() = Box::new(move |event| sender.try_send(event).unwrap());
                Some(Box::new(Watcher))
            });
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source).add_plugins((
            TaskPoolPlugin::default(),
            AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() },
            DefiladePlugin::load("ai/rules.toml"),
        ));
        Self { game: Game(app), folder, notify }
    }

    /// Runs frames until a file has been loaded or has failed to, and then one tick.
    fn load(&mut self) {
        let start = Instant::now();
        loop {
            self.game.0.update();
            let world = self.game.0.world_mut();
            let is_news =
                |it: &_| matches!(it, AssetEvent::Added { .. } | AssetEvent::Modified { .. });
            let loads = world
                .resource_mut::<Messages<AssetEvent<RulesAsset>>>()
                .drain()
                .filter(is_news)
                .count();
            let failures =
                world.resource_mut::<Messages<AssetLoadFailedEvent<RulesAsset>>>().drain().count();
            if loads + failures > 0 {
                return self.game.tick();
            }
            assert!(start.elapsed() < Duration::from_secs(60), "nothing was loaded");
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn save(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), bytes).unwrap();
        self.notify.lock().unwrap()(AssetSourceEvent::ModifiedAsset(name.into()));
        self.load();
    }

    fn only_problem(&mut self) -> String {
        (0..3).for_each(|_| self.game.tick());
        let mut problems = self.game.problems();
        assert_eq!(problems.len(), 1, "{problems:?}");
        problems.remove(0).1
    }

    /// The usual rules on a map with one wall, and an entity of each sort.
    fn running() -> Self {
        let rules = format!("{MAP}{RULES}");
        let mut studio = Self::new(&[("ai/rules.toml", &rules), ("maps/yard.txt", "......#.")]);
        studio.game.spawn((Unit::new("wolf"), Viewer::new("eyes", "red", 1.0), at(0, 0)));
        studio.game.spawn((Obstacle::default(), at(4, 0)));
        studio.game.tick();
        studio.load();
        assert_eq!(studio.look(), (8.0, 1.0, vec![[4, 0], [6, 0]]));
        studio
    }

    fn look(&self) -> (f32, f32, Vec<[i32; 2]>) {
        let game = &self.game;
        (game.value("threat", [0, 0]), game.value("eyes.red.visible", [1, 0]), game.walls())
    }
}

#[test]
fn rules_and_their_map_reload_under_the_entities() {
    let mut studio = Studio::running();
    let stronger = RULES
        .replace("strength = 8", "strength = 3")
        .replace("'visibility'", "'visibility'\nlayers.eyes.shared = false");
    studio.save("ai/rules.toml", format!("{MAP}{stronger}"));
    assert_eq!(studio.look(), (3.0, 1.0, vec![[4, 0], [6, 0]]));
    studio.save("maps/yard.txt", "....5..#.");
    assert_eq!(studio.look(), (3.0, 1.0, vec![[4, 0], [7, 0]]));

    let world = studio.game.0.world_mut();
    let obstacle = world.query_filtered::<Entity, With<Obstacle>>().single(world).unwrap();
    world.despawn(obstacle);
    studio.game.tick();
    assert_eq!(studio.game.board().terrain().get([4, 0]), Some(Tile::OPEN.with_cost(5.0)));
    assert_eq!(studio.game.problems(), []);
}

#[test]
fn a_bad_file_is_reported_once_and_the_old_one_runs_on() {
    let (mut studio, good) = (Studio::running(), format!("{MAP}{RULES}"));
    let before = studio.look();
    for (name, text, message) in [
        ("ai/rules.toml", good.replace("walk =", "wlak ="), "ai/rules.toml:18:51: "),
        ("ai/rules.toml", good.replace("wolf.", "fox."), "unknown kind `wolf`"),
        ("ai/rules.toml", good.replace("yard", "lawn"), "lawn.txt"),
        ("ai/rules.toml", good.replace("../", "../../"), "outside the folder of assets"),
        ("maps/yard.txt", "..?".into(), "yard.txt"),
    ] {
        studio.save("ai/rules.toml", &good);
        studio.save(name, text);
        let problem = studio.only_problem();
        assert!(problem.contains(message), "{problem}");
        assert_eq!(studio.look(), before);
    }
    studio.save("ai/rules.toml", b"# caf\xe9");
    assert!(studio.only_problem().contains("not UTF-8"));
    assert_eq!(studio.look(), before);
    fs::write(studio.folder.path().join("maps/yard.txt"), "..#.....").unwrap();
    studio.save("ai/rules.toml", &good);
    assert_eq!(studio.game.walls(), [[2, 0], [4, 0]]);
}

#[test]
fn a_missing_file_is_reported_once() {
    let mut studio = Studio::new(&[]);
    studio.load();
    assert!(studio.only_problem().contains("rules.toml"));
}

#[test]
fn the_game_is_told_of_each_load_that_the_board_accepts() {
    let mut studio = Studio::running();
    let take = |studio: &mut Studio| -> Vec<_> {
        let mut messages = studio.game.0.world_mut().resource_mut::<Messages<RulesLoaded>>();
        messages.drain().map(|it| it.is_reload).collect()
    };
    assert_eq!(take(&mut studio), [false]);
    studio.save("ai/rules.toml", "map.rows = 3");
    assert!(take(&mut studio).is_empty());
    studio.save("ai/rules.toml", format!("{MAP}{RULES}"));
    studio.game.tick();
    assert_eq!(take(&mut studio), [true]);
}

#[test]
fn a_game_starts_once_its_first_file_is_mended_and_a_unit_once_its_kind_is_added() {
    let mut studio = Studio::new(&[("ai/rules.toml", "map.rows = 3")]);
    studio.game.spawn((Unit::new("wolf"), at(0, 0)));
    studio.load();
    assert!(studio.only_problem().starts_with("ai/rules.toml:1:"));
    studio.save("ai/rules.toml", "map.rows = '...'");
    assert!(studio.only_problem().starts_with("unknown kind `wolf`"));
    studio.save("ai/rules.toml", format!("map.rows = '...'{RULES}"));
    assert_eq!(studio.game.value("threat", [0, 0]), 8.0);
}

#[test]
fn a_tiled_map_reloads_when_its_tileset_changes() {
    let map = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8" version="1.10">
        <tileset firstgid="1" source="../stone.tsx"/>
        <layer id="1" name="Ground" width="2" height="1"><data encoding="csv">1,2</data></layer>
    </map>"#;
    let tileset = r#"<tileset name="stone" tilewidth="8" tileheight="8" tilecount="2" columns="2">
        <image source="stone.png" width="16" height="8"/>
        <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
    </tileset>"#;
    let rules = "map = { file = '../maps/yard.tmx', walls.property = 'solid' }";
    let mut studio =
        Studio::new(&[("ai/rules.toml", rules), ("maps/yard.tmx", map), ("stone.tsx", tileset)]);
    studio.load();
    assert_eq!(studio.game.walls(), [[0, 0]]);
    studio.save("stone.tsx", tileset.replace("id=\"0\"", "id=\"1\""));
    assert_eq!(studio.game.walls(), [[1, 0]]);
}

#[test]
fn the_files_test_scene_leaves_no_trace() {
    let scene = "units.guard = { kind = 'soldier', faction = 'red', at = [1, 0] }";
    let rules = format!("map.rows = '...'\n{scene}{RULES}");
    let mut studio = Studio::new(&[("ai/rules.toml", &rules)]);
    studio.load();
    studio.save("ai/rules.toml", &rules);
    assert_eq!(studio.game.board().units().len(), 0);
    assert_eq!(values(studio.game.board(), "eyes.red.explored"), [0.0; 3]);
}

#[test]
fn a_rollback_does_not_undo_a_reload_and_routes_follow_the_new_rules() {
    let mut studio = Studio::running();
    let sheep = studio.game.spawn((RouteRequest::new("try").to(at(7, 0).translation), at(1, 0)));
    studio.game.tick();
    assert_eq!(studio.game.get::<Directions>(sheep).status, RouteStatus::Partial);
    let snapshot = studio.game.board().try_clone().unwrap();
    studio.save(
        "ai/rules.toml",
        format!("{MAP}{}", RULES.replace("partial = true", "partial = false")),
    );
    assert_eq!(studio.game.get::<Directions>(sheep).status, RouteStatus::Unreachable);
    studio.game.board_mut().restore(&snapshot).unwrap();
    studio.game.tick();
    assert!(studio.game.board().rules().text().contains("partial = false"));
}

#[test]
fn a_new_level_has_a_fresh_board_with_the_games_terrain_and_layers() {
    let mut studio = Studio::running();
    let rules = RULES.replace("[kinds]", "layers.trail.kind = 'scent'\n[kinds]");
    fs::write(studio.folder.path().join("ai/cave.toml"), &rules).unwrap();
    let handle = studio.game.0.world().resource::<AssetServer>().load("ai/cave.toml");
    let level = BoardRules::new(handle)
        .with_terrain(Terrain::new(Grid::squares(5, 5).unwrap()))
        .with_layers(|rules| {
            rules.with_layer("scent", |_: BTreeMap<String, f32>, terrain, _| {
                Ok(Influence::new(terrain))
            })
        });
    studio.game.0.insert_resource(level);
    studio.game.tick();
    assert_eq!(studio.game.walls().len(), 2);
    studio.load();
    assert_eq!(studio.look(), (8.0, 1.0, vec![[4, 0]]));
    studio.save("ai/cave.toml", rules.replace("strength = 8", "strength = 3"));
    assert_eq!(
        (studio.look(), studio.game.value("trail", [4, 4])),
        ((3.0, 1.0, vec![[4, 0]]), 0.0)
    );
}
