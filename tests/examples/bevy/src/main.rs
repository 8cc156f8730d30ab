//! A headless Bevy app. The stack is a resource, and its sources follow entities as they spawn,
//! move and despawn.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
// By name, as both preludes have a `Template` and an `Update`.
use defilade::prelude::{
    Area, Grid, Influence, LayerId, Recipe, Scorer, Source, SourceId, Stack, Template, Terrain,
    Topology,
};

const FRAME: Duration = Duration::from_millis(16);

#[derive(Resource)]
struct Tactics {
    terrain: Terrain,
    stack: Stack,
    threat: LayerId<Influence>,
    bite: Template,
    /// Not a component, since it is needed once the entity has gone.
    sources: EntityHashMap<SourceId>,
}

/// A world point, as in a `Transform`.
#[derive(Component)]
struct Position([f32; 2]);

/// Something to run from, and how strong it is.
#[derive(Component)]
struct Wolf(f32);

#[derive(Component)]
struct Sheep;

fn follow_wolves(
    mut tactics: ResMut<Tactics>,
    wolves: Query<(Entity, Ref<Position>, Ref<Wolf>)>,
    mut gone: RemovedComponents<Wolf>,
) -> Result {
    let Tactics { terrain, stack, threat, bite, sources } = &mut *tactics;
    let layer = &mut stack[*threat];
    for id in gone.read().filter_map(|entity| sources.remove(&entity)) {
        layer.remove(id)?;
    }
    for (entity, position, wolf) in &wolves {
        let source = Source::at_point(bite, position.0).with_strength(wolf.0);
        match sources.get(&entity) {
            Some(&id) if position.is_changed() || wolf.is_changed() => layer.replace(id, source)?,
            Some(_) => {}
            None => _ = sources.insert(entity, layer.insert(source)?),
        }
    }
    Ok(stack.update(terrain, FRAME)?)
}

/// A question only reads the resource, so systems like this one can run side by side.
fn flee(
    tactics: Res<Tactics>,
    mut scorer: Local<Scorer>,
    mut flock: Query<&mut Position, With<Sheep>>,
) -> Result {
    let Tactics { terrain, stack, threat, .. } = &*tactics;
    let safest = Recipe::new().plus(*threat, -1.0);
    for mut position in &mut flock {
        let Some(at) = terrain.grid().position_at(position.0) else { continue };
        if let Some(spot) = scorer.best(&safest, stack, &Area::walk(terrain, at, 1.5))? {
            position.0 = terrain.grid().center_of(spot.at);
        }
    }
    Ok(())
}

/// A meadow of 32 by 32 cells, each 10 world units wide.
fn meadow() -> Result<App> {
    let terrain = Terrain::new(Grid::squares(32, 32)?.with_cell_size(10.0)?);
    let mut stack = Stack::new(&terrain);
    let threat = stack.add("threat", Influence::new(&terrain))?;
    let bite = Template::threat(60.0)?.with_world_units();

    let mut app = App::new();
    app.insert_resource(Tactics { terrain, stack, threat, bite, sources: EntityHashMap::new() });
    app.add_systems(Update, (follow_wolves, flee).chain());
    Ok(app)
}

fn main() -> Result {
    let mut app = meadow()?;
    let wolf = app.world_mut().spawn(Wolf(8.0)).id();
    let sheep = app.world_mut().spawn((Sheep, Position([145.0, 165.0]))).id();
    for frame in 0..8 {
        let prowl = [105.0 + 7.0 * frame as f32, 165.0];
        app.world_mut().entity_mut(wolf).insert(Position(prowl));
        app.update();
        let Position(refuge) = app.world().get(sheep).ok_or("the sheep is gone")?;
        println!("the wolf is at {prowl:?}, and the sheep at {refuge:?}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a frame, and reads the threat in two cells that are far apart.
    fn west_and_east(app: &mut App) -> [Option<f32>; 2] {
        app.update();
        let tactics = app.world().resource::<Tactics>();
        [[5, 5], [25, 5]].map(|at| tactics.stack[tactics.threat].get(at))
    }

    #[test]
    fn a_source_follows_its_entity() -> Result {
        let mut app = meadow()?;
        let wolf = app.world_mut().spawn((Wolf(8.0), Position([55.0, 55.0]))).id();
        assert_eq!(west_and_east(&mut app), [Some(8.0), Some(0.0)]);

        app.world_mut().entity_mut(wolf).insert(Position([255.0, 55.0]));
        assert_eq!(west_and_east(&mut app), [Some(0.0), Some(8.0)]);

        app.world_mut().entity_mut(wolf).insert(Wolf(3.0));
        assert_eq!(west_and_east(&mut app), [Some(0.0), Some(3.0)]);

        app.world_mut().despawn(wolf);
        assert_eq!(west_and_east(&mut app), [Some(0.0), Some(0.0)]);
        Ok(())
    }

    #[test]
    fn a_sheep_runs_until_it_is_safe() -> Result {
        let mut app = meadow()?;
        app.world_mut().spawn((Wolf(8.0), Position([165.0, 165.0])));
        let sheep = app.world_mut().spawn((Sheep, Position([175.0, 165.0]))).id();
        for _ in 0..12 {
            app.update();
        }
        let Position([x, y]) = app.world().get(sheep).ok_or("the sheep is gone")?;
        let gap = (x - 165.0).hypot(y - 165.0);
        assert!((60.0..75.0).contains(&gap), "it stopped {gap} away");
        Ok(())
    }
}
