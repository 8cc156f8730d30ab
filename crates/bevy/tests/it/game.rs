//! A small game for the tests to play.

use std::time::Duration;

pub(crate) use bevy_app::prelude::*;
pub(crate) use bevy_ecs::prelude::*;
pub(crate) use bevy_math::prelude::*;
use bevy_time::Time;
pub(crate) use bevy_transform::prelude::*;
pub(crate) use defilade::grid::{Class, Topology};
pub(crate) use defilade_bevy::prelude::*;

pub(crate) const RULES: &str = "
    factions.names = ['red', 'blue']
    templates.bite = { curve = 'linear', radius = 4 }
    templates.beam = { curve = 'constant', radius = 4, reach = 'sight', cone = 20 }
    layers.threat.kind = 'influence'
    layers.eyes.kind = 'visibility'
    layers.dead = { kind = 'body-count', half_life = 100 }

    [kinds]
    wolf.layers.threat = { template = 'bite', strength = 8 }
    lamp.layers.threat.template = 'beam'
    soldier.layers = { dead = {}, eyes.radius = 3 }
    sheep = {}
    bird.class = 'flying'

    [queries]
    refuge = { ask = 'best', weights.threat = -1, walk = 3 }
    flee = { ask = 'path', to = 'refuge' }
    go = { ask = 'path', avoid.threat = 5 }
    glide = { ask = 'path', avoid.threat = 5, smooth = true }
    try = { ask = 'path', partial = true }
    sees.ask = 'line-of-sight'
";

pub(crate) struct Game(pub(crate) App);

/// The centre of a cell of the usual map.
pub(crate) fn at(column: i32, row: i32) -> Transform {
    Transform::from_xyz(column as f32 + 0.5, row as f32 + 0.5, 0.0)
}

pub(crate) fn board(grid: Grid) -> Board {
    Board::new(&Rules::new("rules.toml", RULES), Terrain::new(grid)).unwrap()
}

/// The values of a layer in reading order.
pub(crate) fn values(board: &Board, layer: &str) -> Vec<f32> {
    let (layer, mut values) = (board.view(layer).unwrap(), Vec::new());
    board.terrain().grid().for_each_cell(|cell| values.push(layer.get(cell)));
    values
}

impl Game {
    /// The usual rules, on 16 by 16 open cells.
    pub(crate) fn new() -> Self {
        Self::on(Grid::squares(16, 16).unwrap(), Plane::XY)
    }

    pub(crate) fn on(grid: Grid, plane: Plane) -> Self {
        let mut app = App::new();
        app.add_plugins(DefiladePlugin::default().with_plane(plane));
        app.insert_resource(GameBoard::new(board(grid)));
        Self(app)
    }

    pub(crate) fn tick(&mut self) {
        self.0.world_mut().resource_mut::<Time>().advance_by(Duration::from_millis(16));
        self.0.world_mut().run_schedule(FixedUpdate);
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    pub(crate) fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub(crate) fn board(&self) -> &GameBoard {
        self.0.world().resource()
    }

    pub(crate) fn board_mut(&mut self) -> Mut<'_, GameBoard> {
        self.0.world_mut().resource_mut()
    }

    pub(crate) fn value(&self, layer: &str, at: [i32; 2]) -> f32 {
        self.board().view(layer).unwrap().get(self.board().terrain().grid().cell(at).unwrap())
    }

    /// The cells that stop walkers, in reading order.
    pub(crate) fn walls(&self) -> Vec<[i32; 2]> {
        let terrain = self.board().terrain();
        let mut positions = terrain.grid().positions();
        positions.retain(|&at| !terrain.is_open(at, Class::WALKING));
        positions
    }

    /// What has been reported since the last call.
    pub(crate) fn problems(&mut self) -> Vec<(Option<Entity>, String)> {
        let mut messages = self.0.world_mut().resource_mut::<Messages<Problem>>();
        messages.drain().map(|it| (it.entity, it.message)).collect()
    }
}
