//! Rules and their maps as assets.
//!
//! The loader only gathers bytes. Whether they are good is for the board to say when it takes them,
//! since that also depends on the game's terrain, layers and units.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadError, AssetLoader, AssetPath, LoadContext, LoadState};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use defilade::grid::Terrain;
use defilade_scenario::{Board, Rules, ScenarioError};

use crate::GameBoard;
use crate::problem::Reporter;

/// A scenario file, with its map and any tilesets. A change to any of them reloads it.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct RulesAsset(Arc<Rules>);

impl From<Rules> for RulesAsset {
    fn from(rules: Rules) -> Self {
        Self(Arc::new(rules))
    }
}

/// Which rules to run. Insert another to start a new level, on a fresh board, once that has loaded.
#[derive(Resource, Clone, Debug)]
pub struct BoardRules {
    handle: Handle<RulesAsset>,
    terrain: Option<Terrain>,
    add_layers: fn(Rules) -> Rules,
}

impl BoardRules {
    /// Rules on their own `[map]`. Their `[units]` and `ticks` are passed over.
    pub fn new(handle: Handle<RulesAsset>) -> Self {
        Self { handle, terrain: None, add_layers: |rules| rules }
    }

    /// Runs them on the game's terrain instead.
    #[must_use]
    pub fn with_terrain(self, terrain: Terrain) -> Self {
        Self { terrain: Some(terrain), ..self }
    }

    /// Lets the file name layers of your own, which `add_layers` adds by [`Rules::with_layer`].
    #[must_use]
    pub fn with_layers(self, add_layers: fn(Rules) -> Rules) -> Self {
        Self { add_layers, ..self }
    }

    fn build(&self, rules: &Rules) -> Result<GameBoard, ScenarioError> {
        let rules = (self.add_layers)(rules.clone());
        let board = match &self.terrain {
            Some(terrain) => Board::new(&rules, terrain.clone()),
            None => Board::load_without_scene(&rules),
        };
        board.map(GameBoard::new)
    }
}

/// Written when the board has taken rules from an asset. Bad rules give a
/// [`Problem`](crate::Problem) instead.
///
/// This is the time to read the game's own settings again, with [`Rules::game`].
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RulesLoaded {
    /// Whether the running board took them. If not, it is a fresh board for a new level.
    pub is_reload: bool,
}

pub(crate) fn register(app: &mut App, path: Option<AssetPath<'static>>) {
    let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
        if let Some(path) = path {
            log::error!("cannot load {path}: add DefiladePlugin after Bevy's AssetPlugin");
        }
        return;
    };
    app.init_asset::<RulesAsset>().register_asset_loader(RulesLoader);
    if let Some(path) = path {
        app.insert_resource(BoardRules::new(server.load(path)));
    }
}

#[derive(Default)]
pub(crate) struct Loading {
    /// Whether the next rules are to have a fresh board.
    is_new_level: bool,
    /// The last rules that were refused, so as not to try them in every tick.
    refused: Option<Arc<Rules>>,
}

/// Compares the asset with what is running, and reads no asset events, so that a board which has
/// been rolled back to older rules takes up the new ones again.
pub(crate) fn apply_rules(
    If(wanted): If<Res<BoardRules>>,
    If(assets): If<Res<Assets<RulesAsset>>>,
    board: Option<ResMut<GameBoard>>,
    mut loading: Local<Loading>,
    mut reporter: Reporter,
    mut loaded: MessageWriter<RulesLoaded>,
    mut commands: Commands,
) {
    if wanted.is_changed() {
        *loading = Loading { is_new_level: true, refused: None };
    }
    let Some(RulesAsset(rules)) = assets.get(&wanted.handle) else { return };
    let is_same =
        |other: &Option<Arc<Rules>>| other.as_ref().is_some_and(|it| Arc::ptr_eq(it, rules));
    let running = board.filter(|_| !loading.is_new_level);
    let is_reload = running.is_some();
    let outcome = match running {
        _ if is_same(&loading.refused) => return,
        Some(board) if is_same(&board.source) => return,
        Some(mut board) => board.reload(rules).map(|()| board.source = Some(rules.clone())),
        None => wanted.build(rules).map(|board| {
            commands.insert_resource(GameBoard { source: Some(rules.clone()), ..board });
        }),
    };
    match outcome {
        Ok(()) => {
            *loading = Loading::default();
            reporter.note_new_rules();
            loaded.write(RulesLoaded { is_reload });
        }
        Err(error) => {
            loading.refused = Some(rules.clone());
            reporter.of_board(&error);
        }
    }
}

/// Reports rules that never reach the board, because their file is missing or is not text.
pub(crate) fn report_unreadable_rules(
    If(wanted): If<Res<BoardRules>>,
    If(server): If<Res<AssetServer>>,
    mut reported: Local<Option<Arc<AssetLoadError>>>,
    mut reporter: Reporter,
) {
    if let LoadState::Failed(error) = server.load_state(&wanted.handle)
        && !reported.as_ref().is_some_and(|last| Arc::ptr_eq(last, &error))
    {
        reporter.of_board(&error.to_string().trim_end());
        *reported = Some(error);
    }
}

/// It claims no extension, so that other `.toml` assets keep their loaders. Bevy finds it by type.
#[derive(TypePath)]
struct RulesLoader;

impl AssetLoader for RulesLoader {
    type Asset = RulesAsset;
    type Settings = ();
    type Error = BevyError;

    /// Map readers ask for files as they meet them and cannot wait, while assets arrive in their own
    /// time. So the map is read again and again, and each try shows which file to fetch next.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<RulesAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = Rules::from_bytes(context.path().path(), &bytes)?;
        let mut fetched = BTreeMap::<PathBuf, Result<Arc<[u8]>, String>>::new();
        loop {
            let (files, (ask_for, asked_for)) = (fetched.clone(), mpsc::channel());
            let rules = text.clone().with_files(move |path| match files.get(path) {
                Some(file) => file.as_deref().map(Vec::from).map_err(|it| io::Error::other(&**it)),
                None => {
                    _ = ask_for.send(path.to_owned());
                    Err(io::ErrorKind::NotFound.into())
                }
            });
            if rules.map_path().is_some() {
                _ = Board::load_without_scene(&rules);
            }
            let Ok(path) = asked_for.try_recv() else { return Ok(rules.into()) };
            let file = fetch(context, &path).await;
            fetched.insert(path, file);
        }
    }
}

/// Reads a file from the rules' own asset source, and has Bevy watch it.
async fn fetch(context: &mut LoadContext<'_>, path: &Path) -> Result<Arc<[u8]>, String> {
    let root = AssetPath::default().with_source(context.path().source().clone_owned());
    // Resolving removes each `..`, so that the path is the one that a watcher reports.
    let path = root.resolve(&AssetPath::from_path(path));
    if path.is_unapproved() {
        return Err("it is outside the folder of assets".into());
    }
    context.read_asset_bytes(path).await.map(Arc::from).map_err(|error| error.to_string())
}
